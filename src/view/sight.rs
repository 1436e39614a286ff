//! Lines of sight among the houses.

use bevy::prelude::*;

use crate::settlement::{Building, Settlement};

/// Whether no wall or roof stands between two points.
pub fn is_in_sight(settlement: &Settlement, from: Vec3, to: Vec3) -> bool {
    let quarter = &settlement.quarters[settlement.quarter_at(to.xz()).index()];
    !settlement.buildings[quarter.buildings.clone()].iter().any(|house| hides(house, from, to))
}

fn hides(house: &Building, from: Vec3, to: Vec3) -> bool {
    if !house.base().grown(2.0).is_crossed(from.xz(), to.xz()) {
        return false;
    }
    let at_height = |height: f32| {
        let share = (height - from.y) / (to.y - from.y + 1e-6);
        from.xz().lerp(to.xz(), share.clamp(0.0, 1.0))
    };
    let through_roof = (from.y < house.roof) != (to.y < house.roof)
        && house.outline.contains(at_height(house.roof));
    through_roof
        || house.walls.iter().any(|wall| {
            from.y.min(to.y) < wall.top
                && from.y.max(to.y) > wall.bottom
                && wall.rect.is_crossed(at_height(wall.bottom), at_height(wall.top))
        })
}
