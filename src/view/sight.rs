//! Lines of sight among the houses.

use bevy::prelude::*;

use crate::settlement::{Building, Object, Settlement};

/// A solid object that is this many times longer than it is thick is a screen, and of this height.
const SCREEN: (f32, f32) = (3.0, 1.9);

/// Whether no wall, roof or screen stands between two points.
pub fn is_in_sight(settlement: &Settlement, from: Vec3, to: Vec3) -> bool {
    let quarter = &settlement.quarters[settlement.quarter_at(to.xz()).index()];
    let is_behind = |object: &Object| {
        object.core.is_some_and(|core| {
            core.half.x > SCREEN.0 * core.half.y
                && core.is_crossed(from.xz(), to.xz())
                && from.y.max(to.y) < settlement.locate(object.position).y + SCREEN.1
        })
    };
    !settlement.buildings[quarter.buildings.clone()].iter().any(|house| hides(house, from, to))
        && !settlement.objects[quarter.objects.clone()].iter().any(is_behind)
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
