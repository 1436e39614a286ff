//! Free walking, for someone who follows no route: walls stop them, and doors and stairs do not.

use glam::Vec2;

use super::{BuildingId, Position, Rect, Settlement, Surface};
use crate::content::Id;

const BODY_RADIUS: f32 = 0.28;
const BODY_HEIGHT: f32 = 1.7;
/// The highest step up or down.
const STEP_HEIGHT: f32 = 0.35;
/// Short enough that no wall is stepped through.
const STRIDE: f32 = 0.1;
/// How far into the water one can wade.
const WADING: f32 = 2.0;
/// No wall, even beside the longest steps, is felt farther than this from its building's base.
const REACH: f32 = 5.5;

impl Settlement {
    /// Where someone ends up who tries to move by `delta`, sliding along what is in the way.
    pub fn walk(&self, mut position: Position, delta: Vec2) -> Position {
        let strides = (delta.length() / STRIDE).ceil();
        for _ in 0..strides as u32 {
            position = self.stride(position, delta / strides).unwrap_or(position);
        }
        position
    }

    fn stride(&self, from: Position, delta: Vec2) -> Option<Position> {
        let feet = self.locate(from).y;
        let quarter = self.quarter_around(from.point);
        let houses = || {
            quarter.buildings.clone().map(|index| (BuildingId::new(index), &self.buildings[index]))
        };
        let walls = houses()
            .filter(|(_, house)| house.base().grown(REACH).contains(from.point))
            .flat_map(|(_, house)| &house.walls)
            .filter(|wall| wall.top > feet + STEP_HEIGHT && wall.bottom < feet + BODY_HEIGHT)
            .map(|wall| wall.rect);
        let cores = (self.objects[quarter.objects.clone()].iter())
            .filter(|object| object.position.surface == from.surface)
            .filter_map(|object| object.core);
        let mut point = walls.chain(cores).fold(from.point + delta, push_out);

        let too_deep = -self.terrain.shore_distance(point) - WADING;
        if too_deep > 0.0 {
            let gain = |way: Vec2| {
                self.terrain.shore_distance(point + way) - self.terrain.shore_distance(point - way)
            };
            let ashore = Vec2::from(Vec2::AXES.map(|axis| gain(axis * STRIDE)));
            point += too_deep.min(STRIDE) * ashore.normalize_or(Vec2::Y);
        }
        let surface = houses().find_map(|(id, house)| house.surface_at(id, point, feet));
        let to = Position { point, surface: surface.unwrap_or(Surface::Ground) };
        // Only a camera can be put on a roof with no stairs, and it must be able to get down.
        let is_stranded = matches!(from.surface, Surface::Roof(id) if !self.building(id).is_home());
        (is_stranded || (self.locate(to).y - feet).abs() <= STEP_HEIGHT).then_some(to)
    }
}

fn push_out(point: Vec2, obstacle: Rect) -> Vec2 {
    let nearest = obstacle.nearest(point);
    if obstacle.contains(point) || nearest.distance(point) >= BODY_RADIUS {
        return point;
    }
    nearest + (point - nearest).normalize_or_zero() * BODY_RADIUS
}
