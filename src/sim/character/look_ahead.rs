//! Choosing a move in a game: each player looks ahead over the other's replies, and values each
//! ending by how they would feel about it.

use std::collections::BTreeMap;

use rand::seq::IndexedRandom;
use smallvec::SmallVec;

use crate::content::{Dimension, Dimensions, Game, MOST_CELLS, Stream};

/// Moves whose worth differs by less than this are as good as each other.
const INDIFFERENCE: f32 = 1e-4;
/// Of the endings, the one after each player's win.
const DRAW: usize = 2;

pub(in crate::sim) type Moves = SmallVec<u8, { MOST_CELLS as usize }>;

/// One side of a game.
#[derive(Clone, Copy)]
pub(in crate::sim) struct Contender {
    /// Moves ahead, their own and the other's.
    pub foresight: u8,
    /// What a win of the first player is worth to them, a win of the second, and a draw.
    pub worth: [f32; 3],
    /// The same, as the other guesses it.
    pub supposed: [f32; 3],
}

impl Contender {
    /// The most impulsive see a threat and no more; the most thoughtful see to the end.
    pub fn foresight(dimensions: &Dimensions) -> u8 {
        let share = dimensions[Dimension::Thoughtfulness].midpoint(1.0);
        2 + (share * share * f32::from(MOST_CELLS - 2)).round() as u8
    }
}

/// The cells that each holds, as bits.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
struct Board([u16; 2]);

impl Board {
    fn mover(self) -> usize {
        (self.0[0] | self.0[1]).count_ones() as usize % 2
    }

    fn after(mut self, cell: u8) -> Self {
        self.0[self.mover()] |= 1 << cell;
        self
    }

    fn free(self, game: &Game) -> impl Iterator<Item = u8> + use<> {
        (0..game.cells).filter(move |cell| (self.0[0] | self.0[1]) >> cell & 1 == 0)
    }

    /// An index of [`Contender::worth`], once it is over.
    fn ending(self, game: &Game) -> Option<usize> {
        let winner = self.0.iter().position(|&held| game.is_won_with(held));
        winner.or_else(|| self.free(game).next().is_none().then_some(DRAW))
    }
}

/// A player as the other takes them to be, as they are, and as they would be if they cared for
/// nothing but winning.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Guise {
    Supposed,
    Real,
    Ruthless,
}

struct Search<'a> {
    game: &'a Game,
    players: [Contender; 2],
    known: BTreeMap<(Board, usize, Guise, u8), f32>,
}

impl Search<'_> {
    /// What a board is worth to `viewer`, who sees `depth` moves on. They expect the other to take
    /// any of the moves that they suppose look best to the other.
    fn worth(&mut self, board: Board, viewer: usize, guise: Guise, depth: u8) -> f32 {
        let depth = depth.min(board.free(self.game).count() as u8);
        if let Some(ending) = board.ending(self.game).or((depth == 0).then_some(DRAW)) {
            return match guise {
                Guise::Supposed => self.players[viewer].supposed[ending],
                Guise::Real => self.players[viewer].worth[ending],
                Guise::Ruthless => f32::from(ending == viewer) - f32::from(ending == 1 - viewer),
            };
        }
        if let Some(&worth) = self.known.get(&(board, viewer, guise, depth)) {
            return worth;
        }
        let likely =
            self.best(board, if board.mover() == viewer { guise } else { Guise::Supposed }, depth);
        let sum: f32 = likely
            .iter()
            .map(|&cell| self.worth(board.after(cell), viewer, guise, depth - 1))
            .sum();
        let worth = sum / likely.len() as f32;
        self.known.insert((board, viewer, guise, depth), worth);
        worth
    }

    /// The moves that look best to whoever is to move, seeing no more than `depth` moves on.
    fn best(&mut self, board: Board, guise: Guise, depth: u8) -> Moves {
        let (mover, free) = (board.mover(), board.free(self.game));
        let depth = depth.min(self.players[mover].foresight) - 1;
        let valued: SmallVec<_, 9> =
            free.map(|cell| (cell, self.worth(board.after(cell), mover, guise, depth))).collect();
        let most = valued.iter().map(|one| one.1).fold(f32::MIN, f32::max);
        valued.iter().filter(|one| one.1 > most - INDIFFERENCE).map(|one| one.0).collect()
    }
}

#[derive(Clone, serde::Serialize, serde::Deserialize)]
pub(in crate::sim) struct Match {
    /// The cells in the order in which they were claimed.
    pub moves: Moves,
    pub winner: Option<usize>,
    /// For each player, whether they saw a sure win and passed it by.
    pub held_back: [bool; 2],
}

impl Match {
    pub fn play(game: &Game, players: [Contender; 2], random: &mut Stream) -> Self {
        let mut search = Search { game, players, known: BTreeMap::new() };
        let (mut board, mut moves, mut held_back) = (Board::default(), Moves::new(), [false; 2]);
        loop {
            if let Some(ending) = board.ending(game) {
                return Self { moves, winner: (ending != DRAW).then_some(ending), held_back };
            }
            let (mover, cell) = (
                board.mover(),
                *search
                    .best(board, Guise::Real, MOST_CELLS)
                    .choose(random)
                    .expect("a cell is free"),
            );
            let mut is_sure = |board, depth| {
                search.worth(board, mover, Guise::Ruthless, depth) > 1.0 - INDIFFERENCE
            };
            let foresight = players[mover].foresight;
            held_back[mover] |=
                is_sure(board, foresight) && !is_sure(board.after(cell), foresight - 1);
            moves.push(cell);
            board = board.after(cell);
        }
    }
}
