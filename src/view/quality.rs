//! How much is drawn, and how finely.

use bevy::prelude::*;

#[derive(Resource, Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
pub enum Quality {
    Low,
    Medium,
    High,
}

impl Quality {
    fn pick<T>(self, low: T, medium: T, high: T) -> T {
        match self {
            Self::Low => low,
            Self::Medium => medium,
            Self::High => high,
        }
    }

    /// Scales every distance at which something gives way to a coarser version of itself.
    pub(super) fn reach(self) -> f32 {
        self.pick(1.0, 1.6, 2.4)
    }

    /// Texels along a side of each shadow map.
    pub(super) fn shadow_size(self) -> usize {
        self.pick(1024, 2048, 4096)
    }

    /// How far from the eye each shadow map ends, in metres.
    pub(super) fn shadow_bounds(self) -> &'static [f32] {
        self.pick(&[14.0, 70.0], &[9.0, 35.0, 140.0], &[8.0, 25.0, 80.0, 260.0])
    }

    /// How many of the nearest fires give light.
    pub(super) fn lit_fires(self) -> usize {
        self.pick(6, 12, super::daylight::LIT_FIRES)
    }

    pub(super) fn anisotropy(self) -> u16 {
        self.pick(1, 4, 8)
    }
}
