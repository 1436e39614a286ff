//! The silt plain, its channels, and a mound for each quarter.

use fastnoise_lite::FastNoiseLite;
use glam::{FloatExt, Vec2};
use rand::RngExt;

use super::land::Mound;
use super::river::River;
use super::tell::Tell;
use super::waterways::Waterways;
use super::{Rect, smoothstep};
use crate::content::{RiverPoint, Seed, Stream};

/// The height of the river's surface.
pub const WATER_LEVEL: f32 = 0.0;
/// The height of a mound's level top, on which the houses stand.
pub(super) const MOUND_TOP: f32 = 3.2;
/// How far from the water the land reaches its full height.
pub const BANK_WIDTH: f32 = 15.0;
/// The part of the bank that no mound covers, so that there is gentle ground to work on.
const SHELF_WIDTH: f32 = 6.0;
const PLAIN_HEIGHT: f32 = 0.9;
const RIVER_DEPTH: f32 = 2.0;

/// Quarters stand in rows, each row on the south bank of its own channel.
pub struct Terrain {
    pub(super) waterways: Waterways,
    relief: FastNoiseLite,
    /// One for each quarter.
    tells: Vec<Tell>,
}

impl Terrain {
    /// Room for `quarters` mounds, `pitch` metres apart, each to be raised in turn.
    pub(super) fn new(seed: Seed, quarters: usize, pitch: f32) -> Self {
        Self::watered(seed, |random| Waterways::new(quarters, pitch, random))
    }

    /// Room for one mound, beside a river through these points.
    pub(super) fn drawn(seed: Seed, river: &[RiverPoint]) -> Self {
        Self::watered(seed, |_| Waterways::alone(River::Drawn(river.to_vec())))
    }

    fn watered(seed: Seed, waterways: impl FnOnce(&mut Stream) -> Waterways) -> Self {
        let mut random = seed.stream();
        let mut relief = FastNoiseLite::with_seed(random.random());
        relief.set_frequency(Some(0.018));
        Self { waterways: waterways(&mut random), relief, tells: Vec::new() }
    }

    /// `fixtures` are the footprints of objects whose places are already fixed.
    pub(super) fn raise(&mut self, mound: &Mound, fixtures: Vec<Rect>) {
        self.tells
            .push(Tell::under(mound, fixtures, |point| self.shore_distance(point) < BANK_WIDTH));
    }

    /// The z of the water's edge on a quarter's side of its channel.
    pub(super) fn shore(&self, quarter: usize, x: f32) -> f32 {
        self.waterways.shore(quarter, x)
    }

    /// Roughly how far `point` is from the edge of the river or a canal; negative in the water.
    pub fn shore_distance(&self, point: Vec2) -> f32 {
        self.waterways.shore_distance(point)
    }

    /// Roughly how far `point` is from the river alone: positive on the side where people live, 0 in
    /// the water, and negative on the far bank.
    pub fn river_distance(&self, point: Vec2) -> f32 {
        let (middle, half_width) = self.waterways.river.at(point.x);
        point.y - point.y.clamp(middle - half_width, middle + half_width)
    }

    pub fn height(&self, point: Vec2) -> f32 {
        let inland = self.shore_distance(point);
        if inland < 0.0 {
            // A narrow channel never gets deep.
            return WATER_LEVEL
                - RIVER_DEPTH * (1.0 - libm::expf(inland * (0.07 - 0.012 * inland)));
        }
        let up_bank = (inland / BANK_WIDTH).min(1.0);
        let plain = PLAIN_HEIGHT + 0.25 * self.relief.get_noise_2d(point.x, point.y);
        let descent = self.tells[self.waterways.quarter_at(point)].descent(point, &self.relief);
        let to_shelf = (BANK_WIDTH - inland) / (BANK_WIDTH - SHELF_WIDTH);
        WATER_LEVEL
            + MOUND_TOP.lerp(plain * up_bank * (2.0 - up_bank), smoothstep(descent.max(to_shelf)))
    }

    /// The steepest rise for each metre from the middle of `ground` to a corner.
    pub fn grade(&self, ground: Rect) -> f32 {
        let middle = self.height(ground.centre);
        let rises = ground.corners().map(|corner| (self.height(corner) - middle).abs());
        rises.into_iter().fold(0.0, f32::max) / ground.half.length()
    }
}
