//! The silt plain, its winding channels, and a mound for each quarter.

use std::f32::consts::TAU;

use fastnoise_lite::FastNoiseLite;
use glam::{FloatExt, Vec2};
use rand::RngExt;

use crate::content::Seed;

/// The height of the river's surface.
pub const WATER_LEVEL: f32 = 0.0;
/// The height of a mound's level top, on which the houses stand.
pub(super) const MOUND_TOP: f32 = 2.0;
/// How far from the water the land reaches its full height.
pub(super) const BANK_WIDTH: f32 = 12.0;
const MOUND_SLOPE_WIDTH: f32 = 24.0;
const PLAIN_HEIGHT: f32 = 0.95;
const RIVER_DEPTH: f32 = 2.0;

/// Quarters stand in rows, each row on the south bank of its own channel.
pub struct Terrain {
    columns: usize,
    rows: usize,
    /// The distance between neighbouring quarters, and between channels.
    pitch: f32,
    /// Where each channel is in its three waves.
    phases: Vec<[f32; 3]>,
    relief: FastNoiseLite,
    /// Each quarter's centre, and the radius of its level top.
    mounds: Vec<(Vec2, f32)>,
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
        let phases = (0..rows).map(|_| [(); 3].map(|()| random.random_range(0.0..TAU))).collect();
        Self { columns, rows, pitch, phases, relief, mounds: Vec::new() }
    }

    pub(super) fn raise_mound(&mut self, centre: Vec2, radius: f32) {
        self.mounds.push((centre, radius));
    }

    /// How far east a quarter lies.
    pub(super) fn quarter_east(&self, quarter: usize) -> f32 {
        (quarter % self.columns) as f32 * self.pitch
    }

    /// The z of the water's edge on a quarter's side of its channel.
    pub(super) fn shore(&self, quarter: usize, x: f32) -> f32 {
        let (middle, half_width) = self.channel(quarter / self.columns, x);
        middle + half_width
    }

    /// The z of a channel's middle, and half its width.
    fn channel(&self, row: usize, x: f32) -> (f32, f32) {
        let [bend, wobble, width] = self.phases[row];
        let meander = 24.0 * libm::sinf(x / 95.0 + bend) + 4.5 * libm::sinf(x / 31.0 + wobble);
        (row as f32 * self.pitch + meander, 13.0 + 2.0 * libm::sinf(x / 23.0 + width))
    }

    pub(super) fn mound_index(&self, point: Vec2) -> usize {
        let column = ((point.x / self.pitch).round() as usize).min(self.columns - 1);
        let row = ((point.y / self.pitch + 0.15) as usize).min(self.rows - 1);
        (row * self.columns + column).min(self.mounds.len() - 1)
    }

    /// Roughly how far `point` is from the water's edge; negative in the water.
    pub fn shore_distance(&self, point: Vec2) -> f32 {
        let row = ((point.y / self.pitch).round() as usize).min(self.rows - 1);
        let (middle, half_width) = self.channel(row, point.x);
        (point.y - middle).abs() - half_width
    }

    pub fn height(&self, point: Vec2) -> f32 {
        let inland = self.shore_distance(point);
        if inland < 0.0 {
            return WATER_LEVEL
                - RIVER_DEPTH * (1.0 - libm::expf(inland * (0.07 - 0.012 * inland)));
        }
        let (centre, radius) = self.mounds[self.mound_index(point)];
        let plain = PLAIN_HEIGHT + 0.25 * self.relief.get_noise_2d(point.x, point.y);
        let land = MOUND_TOP
            .lerp(plain, smoothstep((point.distance(centre) - radius) / MOUND_SLOPE_WIDTH));
        let up_bank = (inland / BANK_WIDTH).min(1.0);
        WATER_LEVEL + land * smoothstep(up_bank).lerp(up_bank * (2.0 - up_bank), 0.5)
    }
}
