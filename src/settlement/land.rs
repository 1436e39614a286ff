//! One quarter's ground and buildings, before it has objects or ways.

use std::ops::Range;

use glam::Vec2;

use super::{Building, BuildingId, District, QuarterId, Terrain};
use crate::content::Id;

/// A quarter as generated or as drawn.
pub(super) struct Mound {
    pub centre: Vec2,
    pub radius: f32,
    pub residents: Range<u32>,
    /// Homes come first.
    pub buildings: Vec<Building>,
    pub districts: Vec<District>,
}

pub(super) struct Land<'a> {
    pub quarter: QuarterId,
    pub terrain: &'a Terrain,
    pub mound: &'a Mound,
    /// The id of the mound's first building.
    pub first_building: usize,
}

impl Land<'_> {
    /// The z of the water's edge.
    pub fn shore(&self, x: f32) -> f32 {
        self.terrain.shore(self.quarter.index(), x)
    }

    /// Metres south of the water's edge.
    pub fn inland(&self, point: Vec2) -> f32 {
        point.y - self.shore(point.x)
    }

    pub fn buildings(&self) -> impl Iterator<Item = (BuildingId, &Building)> {
        (self.first_building..).map(BuildingId::new).zip(&self.mound.buildings)
    }

    pub fn building(&self, id: BuildingId) -> &Building {
        &self.mound.buildings[id.index() - self.first_building]
    }
}
