//! Where the scenery goes that the model knows nothing of: jars by walls, and lamps.

use bevy::prelude::*;

use crate::{
    content::Id,
    settlement::{Building, BuildingId, Position, Quarter, Rect, Settlement, Surface},
    view::noise::Dice,
};

/// Metres from a wall to the middle of what leans on it; routes keep farther off than that.
const FROM_WALL: f32 = 0.26;

/// A shape of `objects.ron`, its place, and the way it faces.
pub type Placed = (&'static str, Position, Vec2);

pub fn scatter(settlement: &Settlement, quarter: &Quarter) -> Vec<Placed> {
    let mut dice = Dice::at(quarter.centre);
    let mut placed = Vec::new();
    for index in quarter.buildings.clone() {
        furnish(BuildingId::new(index), &settlement.buildings[index], &mut dice, &mut placed);
    }
    placed
}

/// Points along each side of a rectangle, at shares of its length, each with the outward direction.
fn along(rect: Rect, shares: &'static [f32]) -> impl Iterator<Item = (Vec2, Vec2)> {
    let corners = rect.corners();
    (0..4).flat_map(move |side| {
        let (from, to) = (corners[side], corners[(side + 1) % 4]);
        shares.iter().map(move |share| (from.lerp(to, *share), (from - to).perp().normalize()))
    })
}

fn furnish(id: BuildingId, house: &Building, dice: &mut Dice, placed: &mut Vec<Placed>) {
    let stairs = house.blocks()[1].grown(1.4);
    let is_free = |point: Vec2| {
        !stairs.contains(point) && house.doors.iter().all(|door| door.centre.distance(point) > 1.35)
    };
    // Midway between the buttresses.
    for (point, outward) in along(house.outline.grown(FROM_WALL), &[0.15, 0.38, 0.62, 0.85]) {
        if is_free(point) && dice.between(0.0, 1.0) < 0.6 {
            placed.push(("wall_clutter", Position::on_ground(point), outward));
        }
    }
    for (point, outward) in along(house.terrace().grown(-0.45), &[0.15, 0.85]) {
        if !stairs.contains(point) && dice.between(0.0, 1.0) < 0.4 {
            placed.push(("roof_clutter", Position { point, surface: Surface::Roof(id) }, -outward));
        }
    }
    let hall = house.rooms[0];
    let in_hall = |point| Position { point, surface: Surface::Room(id, 0) };
    for (point, outward) in along(hall.grown(-FROM_WALL), &[0.33, 0.67]) {
        let is_clear = house.doors.iter().all(|door| door.centre.distance(point) > 1.35);
        if is_clear && dice.between(0.0, 1.0) < 0.8 {
            placed.push(("hall_clutter", in_hall(point), -outward));
        }
    }
    placed.push((
        "hall_lamp",
        in_hall(hall.to_world(Vec2::new(hall.half.x, 0.22 * hall.half.y))),
        -hall.axis,
    ));
    for door in house.doors.iter().filter(|door| door.from.is_none()) {
        let beside = door.centre - door.inward * 0.25 - door.inward.perp() * 0.8;
        placed.push(("door_lamp", Position::on_ground(beside), -door.inward));
    }
}
