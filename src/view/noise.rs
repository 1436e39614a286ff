//! Repeatable irregularity for shapes and textures.

use bevy::prelude::*;
use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg32;

use crate::settlement::smoothstep;

/// A number from 0 to 1 that depends only on a lattice point and a salt.
pub fn lattice(cell: IVec2, salt: u32) -> f32 {
    let bytes = [cell.x.to_le_bytes(), cell.y.to_le_bytes()];
    let hash = xxhash_rust::xxh3::xxh3_64_with_seed(bytes.as_flattened(), salt.into());
    (hash >> 40) as f32 / (1 << 24) as f32
}

/// Smooth noise from 0 to 1, with features about one unit across, that repeats every `period`.
pub fn tiling(point: Vec2, period: IVec2, salt: u32) -> f32 {
    let cell = point.floor().as_ivec2();
    let ease = (point - point.floor()).map(smoothstep);
    let corner = |x, y| lattice((cell + IVec2::new(x, y)).rem_euclid(period), salt);
    let row = |y| corner(0, y).lerp(corner(1, y), ease.x);
    row(0).lerp(row(1), ease.y)
}

/// Smooth noise from 0 to 1, with features about one unit across.
pub fn smooth(point: Vec2, salt: u32) -> f32 {
    tiling(point, IVec2::splat(1 << 20), salt)
}

/// Rises smoothly from 0 at `from` to 1 at `to`, which may be the smaller.
pub fn ramp(from: f32, to: f32, value: f32) -> f32 {
    smoothstep((value - from) / (to - from))
}

/// A random stream tied to a place, so that a thing looks the same whenever it is rebuilt.
pub struct Dice(Pcg32);

impl Dice {
    pub fn at(point: Vec2) -> Self {
        let seed = u64::from(point.x.to_bits()) << 32 | u64::from(point.y.to_bits());
        Self(Pcg32::seed_from_u64(seed))
    }

    pub fn between(&mut self, low: f32, high: f32) -> f32 {
        low.lerp(high, self.0.random())
    }

    /// Up to `reach` either side of zero.
    pub fn about(&mut self, reach: f32) -> f32 {
        self.between(-reach, reach)
    }

    pub fn angle(&mut self) -> f32 {
        self.about(std::f32::consts::PI)
    }

    /// A level unit vector.
    pub fn heading(&mut self) -> Vec3 {
        Quat::from_rotation_y(self.angle()) * Vec3::Z
    }
}
