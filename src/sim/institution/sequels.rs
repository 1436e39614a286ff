//! What some meetings bring about besides their parts: a game is played, or a household moves.

use super::convener::Convener;
use crate::content::Lodging;
use crate::sim::character::{Appraiser, Contender, Deed, Match, Other, Statement};
use crate::sim::rules::Chance;
use crate::sim::{GameResult, Happening, VillagerId};

impl Convener<'_, '_, '_, '_> {
    fn pair(&self) -> [VillagerId; 2] {
        [0, 1].map(|place| self.session.members[place].id)
    }

    /// Settles every move as the two sit down. The moves are shown, and the ending felt, later.
    pub(super) fn start_game(&mut self) {
        let Some(game) = self.scene.actions[self.host().action].game else { return };
        let (game, pair, now) = (&self.scene.games[game], self.pair(), self.stage.now());
        let contender = |side: usize| {
            let mind = self.agents.get(self.roster.entity(pair[side])).expect("a villager");
            let appraiser = Appraiser::new(&self.stage.rules, self.roster, &mind, now);
            let endings = [(game.won, 0), (game.won, 1), (game.drawn, side)].map(|(fact, doer)| {
                let facts = fact.map_or(&[][..], |fact| &self.scene.facts[fact].implies);
                let [doer, target] = [doer, 1 - doer].map(|side| Other::Known(pair[side]));
                Deed { facts, doer, target }
            });
            let seen = appraiser.guess_at(Other::Known(pair[side]));
            Contender {
                foresight: Contender::foresight(mind.identity.dimensions()),
                worth: endings.map(|deed| appraiser.pleasure(deed)),
                supposed: endings.map(|deed| seen.feeling(deed)),
            }
        };
        let mut random = self.stage.rules.random(Chance::Play, pair[0], now);
        self.session.game = Some(Match::play(game, [0, 1].map(contender), &mut random));
    }

    pub(super) fn end_game(&mut self) {
        let Some((game, played)) =
            self.scene.actions[self.host().action].game.zip(self.session.game.take())
        else {
            return;
        };
        let (rules, pair) = (&self.scene.games[game], self.pair());
        for side in 0..2 {
            let (result, fact) = match played.winner {
                None => (GameResult::Drew, rules.drawn),
                Some(winner) if winner == side => (GameResult::Won, rules.won),
                Some(_) => (GameResult::Lost, None),
            };
            let (other, held_back) =
                (pair[1 - side], played.held_back[side] && result != GameResult::Won);
            self.with(self.session.members[side], |stage, agent| {
                stage.emit(agent.identity, Happening::Game { game, other, result, held_back });
                fact.into_iter()
                    .for_each(|fact| stage.state(agent, Statement::Fact(fact), &[other]));
            });
        }
    }

    /// The members' parts must be over, as those who are turned out drop what they were doing.
    pub(super) fn move_household(&mut self) {
        let Some(lodging) = self.scene.actions[self.host().action].lodging else { return };
        let [host, guest] = self.pair();
        let (mover, keeper) =
            if lodging == Lodging::MoveIn { (host, guest) } else { (guest, host) };
        let home = self.roster.home(mover);
        let house =
            self.roster.home(if lodging == Lodging::MoveIn { keeper } else { mover }).house();
        for &id in self.roster.residents().iter().filter(|&&id| self.roster.home(id) == home) {
            let Some(mut agent) = self.roster.living(self.agents, id) else { continue };
            agent.presence.lodging = house;
            self.stage.read_cues(&mut agent);
            self.stage.abandon_plan(&mut agent);
            self.stage.agenda.wake_soon(id);
            self.stage.emit(agent.identity, Happening::Moved { how: lodging, by: keeper });
        }
    }
}
