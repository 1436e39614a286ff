//! A dug channel: narrow, nearly straight, and with two ends.

use std::f32::consts::TAU;

use glam::{Vec2, vec2};
use rand::RngExt;

use crate::content::Stream;

/// How far the long bends and the diggers' wobble stray from the line, in metres.
const BEND: f32 = 24.0;
const WOBBLE: f32 = 1.1;
/// Half the width, and how much that varies.
const HALF_WIDTH: [f32; 2] = [4.3, 0.6];

/// Its points are (along, across), so that one type serves canals that run east or south.
pub(super) struct Canal {
    /// It follows the line across = `offset` + `slant` * along.
    offset: f32,
    slant: f32,
    phases: [f32; 2],
    /// Where along the line it starts and stops.
    pub ends: [f32; 2],
}

impl Canal {
    /// With no length yet.
    pub fn new(offset: f32, slant: f32, random: &mut Stream) -> Self {
        let phases = [(); 2].map(|()| random.random_range(0.0..TAU));
        Self { offset, slant, phases, ends: [0.0; 2] }
    }

    /// How far across its middle is, and half its width.
    pub fn at(&self, along: f32) -> (f32, f32) {
        let bend = libm::sinf(along / 290.0 + self.phases[0]);
        let wobble = libm::sinf(along / 37.0 + self.phases[1]);
        (
            self.offset + self.slant * along + BEND * bend + WOBBLE * wobble,
            HALF_WIDTH[0] + HALF_WIDTH[1] * wobble,
        )
    }

    /// Roughly how far `point` is from its edge, or `nearest` if that is less.
    pub fn nearer(&self, point: Vec2, nearest: f32) -> f32 {
        let along = point.x.clamp(self.ends[0], self.ends[1]);
        // Most canals are ruled out without working out their bends.
        let off_line = (point - vec2(along, self.offset + self.slant * along)).abs().max_element();
        if off_line - (BEND + WOBBLE + HALF_WIDTH[0] + HALF_WIDTH[1]) > nearest {
            return nearest;
        }
        let (middle, half_width) = self.at(along);
        nearest.min(point.distance(vec2(along, middle)) - half_width)
    }
}
