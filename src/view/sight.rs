//! Lines of sight among the houses.

use bevy::prelude::*;

use crate::settlement::{Building, Object, Rect, Settlement};

/// A solid object that is this many times longer than it is thick is a screen, and of this height.
const SCREEN: (f32, f32) = (3.0, 1.9);

/// Whether no wall, roof or screen stands between two points.
pub fn is_in_sight(settlement: &Settlement, from: Vec3, to: Vec3) -> bool {
    let quarter = settlement.quarter_around(to.xz());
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

/// How many metres of `offset` a camera can back away from a point that it looks at, and be clear
/// of walls, solid things and the ground.
pub fn clearance(settlement: &Settlement, from: Vec3, offset: Vec3) -> f32 {
    /// Metres round the camera.
    const MARGIN: f32 = 0.22;
    /// Half the width in metres of a thing that hides what is behind it.
    const BULKY: f32 = 0.7;
    let (direction, metres) = offset.normalize_and_length();
    let quarter = settlement.quarter_around(from.xz());
    let near = settlement.objects[quarter.objects.clone()].iter().filter(|object| {
        object.core.is_some() && settlement.locate(object.position).distance(from) < metres + 3.0
    });
    let cores: Vec<_> = near.filter_map(|object| object.core).collect();
    let side = direction.cross(Vec3::Y).normalize_or_zero() * MARGIN;
    let is_clear = |metres: f32| {
        let eye = from + direction * (metres + MARGIN);
        let is_in_the_way = |core: &Rect| {
            core.distance(eye.xz()) < 2.0 * MARGIN
                || core.half.x > BULKY && core.grown(MARGIN).is_crossed(from.xz(), eye.xz())
        };
        eye.y > settlement.terrain.height(eye.xz()) + MARGIN
            && !cores.iter().any(is_in_the_way)
            && [side, -side, Vec3::Y * MARGIN]
                .iter()
                .all(|&off| is_in_sight(settlement, from, eye + off))
    };
    if is_clear(metres) {
        return metres;
    }
    let halves = (1..=6).map(|step| metres / 2.0_f32.powi(step));
    halves.fold(0.0, |clear, more| if is_clear(clear + more) { clear + more } else { clear })
}
