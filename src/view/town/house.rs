//! A mud-brick house, from the walls that the model itself walks between.

use bevy::{math::Affine3A, prelude::*};

use super::masonry::{SLAB, floors, mass, openness, openness_outside, stairs, weather};
use crate::{
    settlement::{Building, Rect},
    view::{
        finishes::Finish,
        lamps::{Glow, Source},
        noise::Dice,
        sketch::{Paint, Sketch, lift, rgb},
    },
};

const ROUNDING: f32 = 0.07;
/// Metres between vertices, which carry the unevenness and the baked shade.
const CELL: f32 = 0.95;
const BEAM_SPACING: f32 = 0.85;

fn plaster(house: &Building) -> Paint {
    let mut dice = Dice::at(house.outline.centre);
    let colour = rgb(0xa8845c).lerp(rgb(0xc8ac84), dice.between(0.0, 1.0));
    Paint { colour, finish: Finish::Plaster }
}

/// As seen from far off.
pub fn silhouette(sketch: &mut Sketch, house: &Building) {
    let heights = [house.floor - 1.0, house.roof + 0.4];
    mass(sketch, house.outline, heights, 0.0, f32::MAX, plaster(house));
}

pub fn whole(house: &Building) -> Sketch {
    let paint = plaster(house);
    // Walls have a side indoors; everything else that is plastered stands in the open.
    let (mut sketch, mut exposed) = (Sketch::default(), Sketch::default());
    for wall in &house.walls {
        let rect = wall.rect;
        // All but lintels reach down into what they stand on, which leaves no crack.
        let is_lintel = wall.bottom > house.floor && wall.bottom < house.roof;
        let bottom = if is_lintel { wall.bottom } else { wall.bottom - 0.3 };
        if wall.bottom >= house.roof || !house.outline.contains(rect.centre) {
            mass(
                &mut exposed,
                rect.grown(0.025),
                [bottom, wall.top],
                ROUNDING,
                CELL,
                paint.times(1.14),
            );
        } else {
            // The corners of these are hidden in buttresses, and need no rounding.
            mass(&mut sketch, rect, [bottom, wall.top - 0.03], 0.0, CELL, paint);
        }
    }
    let terrace = Paint { finish: Finish::Earth, ..paint };
    mass(
        &mut exposed,
        house.outline.grown(-0.12),
        [house.roof - SLAB, house.roof],
        0.0,
        CELL,
        terrace,
    );
    stairs(&mut exposed, house, paint);
    buttresses(&mut exposed, house, paint);
    footings(&mut exposed, house, paint);
    doorway(&mut exposed, house);
    sketch.vertices.iter_mut().for_each(|vertex| vertex.openness = openness(house, vertex));
    for vertex in sketch.append(&exposed, Affine3A::IDENTITY) {
        vertex.openness = openness_outside(house, vertex);
    }
    sketch.vertices.iter_mut().for_each(|vertex| weather(vertex, house));

    floors(&mut sketch, house);
    let first_timber = sketch.vertices.len();
    timbers(&mut sketch, house);
    for vertex in &mut sketch.vertices[first_timber..] {
        vertex.openness = openness(house, vertex);
    }
    sketch
}

/// Shallow piers, at the corners and along each wall where no door or stair is in the way.
fn buttresses(sketch: &mut Sketch, house: &Building, paint: Paint) {
    let corners = house.outline.grown(-0.1).corners();
    let stairs = house.blocks()[1].grown(0.5);
    for side in 0..4 {
        for pier in 0..4 {
            let centre = corners[side].lerp(corners[(side + 1) % 4], pier as f32 / 4.0);
            if !stairs.contains(centre)
                && house.doors.iter().all(|door| door.centre.distance(centre) > 0.95)
            {
                let rect = Rect { centre, half: Vec2::splat(0.27), axis: house.outline.axis };
                mass(
                    sketch,
                    rect,
                    [house.floor - 0.2, house.roof + 0.6],
                    0.1,
                    1.3,
                    paint.times(1.14),
                );
            }
        }
    }
}

/// The bank of mud that is heaped against the foot of a wall, to keep the rain from cutting it.
fn footings(sketch: &mut Sketch, house: &Building, paint: Paint) {
    let (corners, stairs) = (house.outline.corners(), house.blocks()[1].grown(0.3));
    let mut dice = Dice::at(house.outline.centre);
    for side in 0..4 {
        let (from, to) = (corners[side], corners[(side + 1) % 4]);
        let (axis, length) = (to - from).normalize_and_length();
        for stretch in 0..8 {
            let centre = from.lerp(to, (stretch as f32 + 0.5) / 8.0);
            let rect = Rect { centre, half: Vec2::new(length / 16.0 + 0.2, 0.15), axis };
            let is_at_door = house.doors.iter().any(|door| rect.distance(door.centre) < 0.7);
            if !is_at_door && !stairs.overlaps(&rect) {
                let heights = [house.floor - 0.3, house.floor + dice.between(0.22, 0.42)];
                mass(sketch, rect, heights, 0.14, 2.0, Paint { finish: Finish::Daub, ..paint });
            }
        }
    }
}

/// A raised frame round the street door, washed with gypsum or red ochre, and a reed door set ajar.
fn doorway(sketch: &mut Sketch, house: &Building) {
    let mut dice = Dice::at(house.outline.centre + 1.0);
    let wash = [0xdccfb0, 0xdccfb0, 0xa05c40][dice.between(0.0, 2.99) as usize];
    for door in house.doors.iter().filter(|door| door.from.is_none()) {
        let face =
            Rect { centre: door.centre - door.inward * 0.25, half: Vec2::ZERO, axis: door.inward };
        let part = |from: f32, to: f32| face.part(Vec2::new(-0.08, from), Vec2::new(0.05, to));
        let paint = Paint::new(wash, Finish::Daub);
        for side in [-1.0, 1.0] {
            let heights = [house.floor - 0.1, house.floor + 2.1];
            mass(sketch, part(0.48 * side, 0.7 * side), heights, 0.03, 0.7, paint);
        }
        mass(sketch, part(-0.8, 0.8), [house.floor + 2.04, house.floor + 2.3], 0.03, 0.7, paint);
        let leaf = face.part(Vec2::new(-0.17, 0.56), Vec2::new(-0.11, 1.4));
        let heights = [house.floor + 0.05, house.floor + 1.85];
        mass(sketch, leaf, heights, 0.02, 0.7, Paint::new(0xa08a58, Finish::Reeds));
    }
}

/// Where daylight enters the hall: by the way in from the street, and by the vents at each end.
pub fn openings(house: &Building) -> impl Iterator<Item = Glow> {
    let hall = house.rooms[0];
    let glow = |point, height: f32, strength, room| Glow {
        position: lift(point, house.floor + height),
        strength,
        source: Source::Sky,
        room: Some(room),
    };
    let street = house.doors.iter().filter(|door| door.from.is_none());
    let onward =
        street.flat_map(|street| house.doors.iter().filter(|door| door.room == street.room));
    let doors = onward.map(move |door| match door.from {
        Some(_) => glow(door.centre + door.inward * 0.3, 1.2, 6.0, hall),
        None => glow(door.centre, 1.2, 4.0, house.rooms[usize::from(door.room)]),
    });
    let end = move |side: f32| hall.to_world(Vec2::Y * side * (hall.half.y - 1.2));
    doors.chain([-1.0, 1.0].map(|side| glow(end(side), 1.9, 1.2, hall)))
}

/// Roof beams whose ends show outside, door lintels, vents and rainspouts.
fn timbers(sketch: &mut Sketch, house: &Building) {
    let mut dice = Dice::at(house.outline.centre);
    let (outline, wood) = (house.outline, Paint::new(0x6e5438, Finish::Wood));
    let at = |x: f32, y: f32, height: f32| lift(outline.to_world(Vec2::new(x, y)), height);
    let stairs = house.blocks()[1].grown(0.1);
    let beams = (2.0 * (outline.half.y - 0.7) / BEAM_SPACING) as u32;
    for beam in 0..=beams {
        let y =
            (outline.half.y - 0.7) * (2.0 * beam as f32 / beams as f32 - 1.0) + dice.about(0.08);
        let (height, radius) = (house.roof - SLAB - 0.1, dice.between(0.07, 0.095));
        let (paint, inner) = (wood.times(dice.between(0.75, 1.25)), outline.half.x - 0.4);
        sketch.pole(at(-inner, y, height), at(0.0, y, height - 0.02), radius, paint);
        sketch.pole(at(inner, y, height), at(0.0, y, height - 0.02), radius, paint);
        for side in [-1.0, 1.0] {
            let end = at(side * (outline.half.x + dice.between(0.25, 0.5)), y, height);
            if !stairs.contains(end.xz()) {
                sketch.pole(at(side * (outline.half.x - 0.1), y, height), end, radius, paint);
            }
        }
    }
    for door in &house.doors {
        let rect = Rect { centre: door.centre, half: Vec2::new(0.31, 0.74), axis: door.inward };
        let lintel = house
            .walls
            .iter()
            .find(|wall| wall.rect.contains(door.centre) && wall.bottom < house.roof);
        if let Some(lintel) = lintel {
            mass(sketch, rect, [lintel.bottom - 0.03, lintel.bottom + 0.1], 0.0, f32::MAX, wood);
        }
    }
    for side in [-1.0, 1.0] {
        let wall = side * outline.half.y;
        for share in [-0.3, -0.18, 0.18, 0.3, 0.72] {
            let vent = Rect {
                centre: outline.to_world(Vec2::new(share * outline.half.x, wall)),
                half: Vec2::new(0.09, 0.045),
                ..outline
            };
            mass(
                sketch,
                vent,
                [house.floor + 2.1, house.floor + 2.42],
                0.0,
                f32::MAX,
                Paint::new(0x5a4430, Finish::Plain),
            );
            let lintel = Rect { half: Vec2::new(0.19, 0.07), ..vent };
            mass(sketch, lintel, [house.floor + 2.42, house.floor + 2.47], 0.0, f32::MAX, wood);
        }
        for share in [-0.18, 0.18] {
            let centre = outline.to_world(Vec2::new(share * outline.half.x, wall - side * 0.52));
            let vent = Rect { centre, half: Vec2::new(0.09, 0.05), ..outline };
            let heights = [house.floor + 2.1, house.floor + 2.42];
            mass(sketch, vent, heights, 0.0, f32::MAX, Paint::new(0xffffff, Finish::Sky));
        }
        let x = dice.between(0.55, 0.8) * outline.half.x;
        sketch.pole(
            at(x, wall - side * 0.1, house.roof + 0.04),
            at(x, wall + side * 0.65, house.roof - 0.08),
            0.07,
            Paint::new(0xa5704c, Finish::Plain),
        );
    }
}
