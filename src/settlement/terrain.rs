//! The silt plain, its winding channels, and a mound for each quarter.

use std::f32::consts::TAU;

use fastnoise_lite::FastNoiseLite;
use glam::{FloatExt, Vec2};
use rand::RngExt;

use super::land::Mound;
use super::river::River;
use super::{Building, Rect};
use crate::content::{RiverPoint, Seed};

/// The height of the river's surface.
pub const WATER_LEVEL: f32 = 0.0;
/// The height of a mound's level top, on which the houses stand.
pub(super) const MOUND_TOP: f32 = 2.0;
/// How far from the water the land reaches its full height.
pub(super) const BANK_WIDTH: f32 = 12.0;
const MOUND_SLOPE_WIDTH: f32 = 24.0;
const SPUR_SLOPE_WIDTH: f32 = 14.0;
const PLAIN_HEIGHT: f32 = 0.95;
const RIVER_DEPTH: f32 = 2.0;

/// Quarters stand in rows, each row on the south bank of its own channel.
pub struct Terrain {
    columns: usize,
    rows: usize,
    /// The distance between neighbouring quarters, and between channels.
    pitch: f32,
    /// One for each row.
    rivers: Vec<River>,
    relief: FastNoiseLite,
    /// One for each quarter.
    mounds: Vec<LevelTop>,
}

/// A disc under the homes, and a spur under each other building.
struct LevelTop {
    centre: Vec2,
    radius: f32,
    spurs: Vec<Rect>,
}

impl LevelTop {
    /// From 0 on the top to 1 at the foot of the slope, and more beyond.
    fn descent(&self, point: Vec2) -> f32 {
        let from_disc = (point.distance(self.centre) - self.radius) / MOUND_SLOPE_WIDTH;
        let from_spurs = self.spurs.iter().map(|spur| spur.distance(point) / SPUR_SLOPE_WIDTH);
        from_spurs.fold(from_disc, f32::min)
    }
}

fn smoothstep(t: f32) -> f32 {
    let t = t.clamp(0.0, 1.0);
    t * t * (3.0 - 2.0 * t)
}

impl Terrain {
    /// Room for `quarters` mounds, each to be raised in turn.
    pub(super) fn new(seed: Seed, quarters: usize, pitch: f32) -> Self {
        let columns = if quarters <= 4 { quarters } else { quarters.isqrt() + 1 };
        let rows = quarters.div_ceil(columns);
        let mut random = seed.stream();
        let mut relief = FastNoiseLite::with_seed(random.random());
        relief.set_frequency(Some(0.018));
        let river = |row| River::Winding {
            south: row as f32 * pitch,
            phases: [(); 3].map(|()| random.random_range(0.0..TAU)),
        };
        let rivers = (0..rows).map(river).collect();
        Self { columns, rows, pitch, rivers, relief, mounds: Vec::new() }
    }

    /// Room for one mound, beside a river through these points.
    pub(super) fn drawn(seed: Seed, river: &[RiverPoint]) -> Self {
        Self { rivers: vec![River::Drawn(river.to_vec())], ..Self::new(seed, 1, f32::MAX) }
    }

    pub(super) fn raise(&mut self, mound: &Mound) {
        let others = mound.buildings.iter().filter(|building| !building.is_home());
        self.mounds.push(LevelTop {
            centre: mound.centre,
            radius: mound.radius + 1.0,
            spurs: others.flat_map(Building::blocks).map(|block| block.grown(1.0)).collect(),
        });
    }

    /// How far east a quarter lies.
    pub(super) fn quarter_east(&self, quarter: usize) -> f32 {
        (quarter % self.columns) as f32 * self.pitch
    }

    /// The z of the water's edge on a quarter's side of its channel.
    pub(super) fn shore(&self, quarter: usize, x: f32) -> f32 {
        let (middle, half_width) = self.rivers[quarter / self.columns].at(x);
        middle + half_width
    }

    pub(super) fn mound_index(&self, point: Vec2) -> usize {
        let column = ((point.x / self.pitch).round() as usize).min(self.columns - 1);
        let row = ((point.y / self.pitch + 0.15) as usize).min(self.rows - 1);
        (row * self.columns + column).min(self.mounds.len() - 1)
    }

    /// Roughly how far `point` is from the water's edge; negative in the water.
    pub fn shore_distance(&self, point: Vec2) -> f32 {
        let row = ((point.y / self.pitch).round() as usize).min(self.rows - 1);
        let (middle, half_width) = self.rivers[row].at(point.x);
        (point.y - middle).abs() - half_width
    }

    pub fn height(&self, point: Vec2) -> f32 {
        let inland = self.shore_distance(point);
        if inland < 0.0 {
            return WATER_LEVEL
                - RIVER_DEPTH * (1.0 - libm::expf(inland * (0.07 - 0.012 * inland)));
        }
        let descent = self.mounds[self.mound_index(point)].descent(point);
        let plain = PLAIN_HEIGHT + 0.25 * self.relief.get_noise_2d(point.x, point.y);
        let land = MOUND_TOP.lerp(plain, smoothstep(descent));
        let up_bank = (inland / BANK_WIDTH).min(1.0);
        WATER_LEVEL + land * smoothstep(up_bank).lerp(up_bank * (2.0 - up_bank), 0.5)
    }
}
