//! How much is drawn, and how finely.

use bevy::prelude::*;
use serde::{Deserialize, Serialize};

#[derive(Resource, Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum, Serialize, Deserialize)]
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

    /// How many of the nearest fires and doorways give light.
    pub(super) fn lamps(self) -> usize {
        self.pick(6, 12, super::lamps::MOST_LAMPS)
    }
}

/// The kind of device that draws.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Adapter {
    Software,
    Integrated,
    Discrete,
}

impl Adapter {
    pub fn suited_quality(self) -> Quality {
        match self {
            Self::Software => Quality::Low,
            Self::Integrated => Quality::Medium,
            Self::Discrete => Quality::High,
        }
    }

    /// Debian 12's software driver takes minutes over a frame with anisotropic filtering.
    pub(super) fn anisotropy(self) -> Anisotropy {
        Anisotropy(if self == Self::Software { 1 } else { 8 })
    }
}

/// The most texture samples taken along a surface seen at a slant.
#[derive(Resource, Clone, Copy)]
pub(super) struct Anisotropy(pub u16);
