//! Free walking, for someone who follows no route: walls stop them, and doors and stairs do not.

use glam::Vec2;

use super::{Building, BuildingId, Position, Rect, Settlement, Surface};
use crate::content::Id;

const BODY_RADIUS: f32 = 0.28;
const BODY_HEIGHT: f32 = 1.7;
/// The highest step up or down.
const STEP_HEIGHT: f32 = 0.35;
/// Short enough that no wall is stepped through.
const STRIDE: f32 = 0.1;
/// How far into the river one can wade.
const WADING: f32 = 2.0;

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
        let quarter = &self.quarters[self.quarter_at(from.point).index()];
        let houses = || {
            quarter.buildings.clone().map(|index| (BuildingId::new(index), &self.buildings[index]))
        };
        let walls = houses()
            .filter(|(_, house)| house.outline.grown(3.0).contains(from.point))
            .flat_map(|(_, house)| &house.walls)
            .filter(|wall| wall.top > feet + STEP_HEIGHT && wall.bottom < feet + BODY_HEIGHT)
            .map(|wall| wall.rect);
        let cores = self.objects[quarter.objects.clone()].iter().filter_map(|object| object.core);
        let mut point = walls.chain(cores).fold(from.point + delta, push_out);

        let too_deep = -self.terrain.shore_distance(point) - WADING;
        if too_deep > 0.0 {
            let southward =
                self.terrain.shore_distance(point + Vec2::Y) > self.terrain.shore_distance(point);
            point.y += too_deep.min(STRIDE) * if southward { 1.0 } else { -1.0 };
        }
        let surface = houses().find_map(|(id, house)| surface_of(id, house, point, feet));
        let to = Position { point, surface: surface.unwrap_or(Surface::Ground) };
        ((self.locate(to).y - feet).abs() <= STEP_HEIGHT).then_some(to)
    }
}

fn push_out(point: Vec2, obstacle: Rect) -> Vec2 {
    let nearest = obstacle.nearest(point);
    if obstacle.contains(point) || nearest.distance(point) >= BODY_RADIUS {
        return point;
    }
    nearest + (point - nearest).normalize_or_zero() * BODY_RADIUS
}

/// What is underfoot at `point`, if it is part of this house.
fn surface_of(id: BuildingId, house: &Building, point: Vec2, feet: f32) -> Option<Surface> {
    let [outline, stairs] = house.blocks();
    if stairs.contains(point) {
        Some(Surface::Stairs(id))
    } else if !outline.grown(0.01).contains(point) {
        None
    } else if feet > house.floor.midpoint(house.roof) {
        Some(Surface::Roof(id))
    } else {
        let distance = |room: &usize| house.rooms[*room].nearest(point).distance(point).to_bits();
        (0..house.rooms.len()).min_by_key(distance).map(|room| Surface::Room(id, room as u8))
    }
}
