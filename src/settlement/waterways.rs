//! The river and a town's canals, and the quarters' places along them.
//!
//! The first row of quarters stands on the river, and each other row on a canal. A feeder leaves the
//! river west of the town and runs south-east past the heads of the canals.

use std::f32::consts::TAU;

use glam::{Vec2, Vec2Swizzles, vec2};
use rand::RngExt;

use super::canal::Canal;
use super::river::River;
use crate::content::Stream;

/// Metres east that the feeder, and so each row, moves for each metre south.
const SLANT: f32 = 0.42;
/// In pitches: from the feeder to a row's first quarter, and from its last to the canal's end.
const HEAD: f32 = 0.75;
const TAIL: f32 = 0.6;
/// In pitches, how far a quarter may lie from the middle of its land.
const STRAY: f32 = 0.11;
/// In pitches, how much of a quarter's land lies north of its channel's line.
const FAR_BANK: f32 = 0.15;

pub(super) struct Waterways {
    pub river: River,
    /// One for each row but the first.
    canals: Vec<Canal>,
    /// Its points are (z, x).
    feeder: Option<Canal>,
    columns: usize,
    /// The usual distance between neighbouring quarters, and between channels.
    pitch: f32,
    /// The x of each quarter.
    easts: Vec<f32>,
}

impl Waterways {
    pub fn new(quarters: usize, pitch: f32, random: &mut Stream) -> Self {
        let columns = if quarters <= 4 { quarters } else { quarters.isqrt() + 1 };
        let river = River::Winding { phases: [(); 3].map(|()| random.random_range(0.0..TAU)) };
        // The first quarter marks the origin.
        let stray = |quarter| if quarter == 0 { 0.0 } else { random.random_range(-STRAY..STRAY) };
        let easts: Vec<_> = ((0..quarters).map(stray).enumerate())
            .map(|(at, stray)| (at % columns) as f32 + SLANT * (at / columns) as f32 + stray)
            .map(|pitches| pitches * pitch)
            .collect();
        let mut feeder = Canal::new(-HEAD * pitch, SLANT, random);
        feeder.ends = [junction(&feeder, |x| river.at(x).0).y; 2];
        let dig = |(row, easts): (usize, &[f32])| {
            let mut canal = Canal::new(row as f32 * pitch, 0.0, random);
            let head = junction(&feeder, |x| canal.at(x).0);
            canal.ends = [head.x, easts[easts.len() - 1] + TAIL * pitch];
            feeder.ends[1] = head.y;
            canal
        };
        let canals: Vec<_> = easts.chunks(columns).enumerate().skip(1).map(dig).collect();
        let feeder = (!canals.is_empty()).then_some(feeder);
        Self { river, canals, feeder, columns, pitch, easts }
    }

    /// For one quarter, which has all the land.
    pub fn alone(river: River) -> Self {
        Self { river, canals: Vec::new(), feeder: None, columns: 1, pitch: 1.0, easts: vec![0.0] }
    }

    /// How far east a quarter lies.
    pub fn quarter_east(&self, quarter: usize) -> f32 {
        self.easts[quarter]
    }

    /// The quarter whose land `point` is on, or one near it at the edge of a town.
    pub fn quarter_at(&self, point: Vec2) -> usize {
        let row = ((point.y / self.pitch + FAR_BANK) as usize).min(self.canals.len());
        let column = (point.x / self.pitch - SLANT * row as f32 + 0.5) as usize;
        (row * self.columns + column.min(self.columns - 1)).min(self.easts.len() - 1)
    }

    /// The z of the water's edge on a quarter's side of its channel.
    pub fn shore(&self, quarter: usize, x: f32) -> f32 {
        let (middle, half_width) = match quarter / self.columns {
            0 => self.river.at(x),
            row => self.canals[row - 1].at(x),
        };
        middle + half_width
    }

    /// Roughly how far `point` is from any water's edge; negative in the water.
    pub fn shore_distance(&self, point: Vec2) -> f32 {
        let (middle, half_width) = self.river.at(point.x);
        let from_river = (point.y - middle).abs() - half_width;
        let Some(feeder) = &self.feeder else { return from_river };
        // Starting with the likeliest rules out the rest cheaply.
        let likeliest = ((point.y / self.pitch - 0.5) as usize).min(self.canals.len() - 1);
        let (north, south) = self.canals.split_at(likeliest);
        let nearest =
            south.iter().chain(north.iter().rev()).fold(from_river, |d, one| one.nearer(point, d));
        feeder.nearer(point.yx(), nearest)
    }
}

/// Where the feeder meets a channel whose middle is at this z for each x.
fn junction(feeder: &Canal, middle: impl Fn(f32) -> f32) -> Vec2 {
    // They cross steeply, so each round cuts the error to a fifth or less.
    (0..8).fold(Vec2::ZERO, |guess, _| {
        let x = feeder.at(guess.y).0;
        vec2(x, middle(x))
    })
}
