//! Where the scenery goes that the model knows nothing of: jars by walls, and lamps.

use bevy::prelude::*;

use crate::{
    content::Id,
    settlement::{Building, BuildingId, Position, Quarter, Rect, Settlement, Surface},
    view::noise::Dice,
};

/// Metres from a wall to the middle of what leans on it; routes keep farther off than that.
pub const FROM_WALL: f32 = 0.26;

/// A shape of `objects.ron`, its place, and the way it faces.
pub type Placed = (&'static str, Position, Vec2);

pub fn scatter(settlement: &Settlement, quarter: &Quarter) -> Vec<Placed> {
    let mut dice = Dice::at(quarter.centre);
    let mut placed = Vec::new();
    for index in quarter.homes.clone() {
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
    // Either side of midway between the buttresses.
    for (point, outward) in
        along(house.outline.grown(FROM_WALL), &[0.09, 0.2, 0.33, 0.44, 0.56, 0.67, 0.8, 0.91])
    {
        if is_free(point) && dice.between(0.0, 1.0) < 0.7 {
            placed.push(("wall_clutter", Position::on_ground(point), outward));
        }
    }
    for (point, outward) in along(house.terrace().grown(-0.45), &[0.12, 0.3, 0.7, 0.88]) {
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
    for (index, room) in house.rooms.iter().enumerate() {
        for corner in room.grown(-FROM_WALL - 0.06).corners() {
            if house.doors.iter().all(|door| door.centre.distance(corner) > 1.0) {
                let position = Position { point: corner, surface: Surface::Room(id, index as u8) };
                placed.push(("corner_clutter", position, (room.centre - corner).normalize()));
            }
        }
    }
    placed.push((
        "hall_lamp",
        in_hall(hall.to_world(Vec2::new(hall.half.x, 0.22 * hall.half.y))),
        -hall.axis,
    ));
    for door in house.doors.iter().filter(|door| door.from.is_none()) {
        let beside = door.centre - door.inward * 0.25 - door.inward.perp() * 0.95;
        placed.push(("door_lamp", Position::on_ground(beside), -door.inward));
    }
}
