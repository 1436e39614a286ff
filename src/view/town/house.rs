//! A mud-brick house, from the walls that the model itself walks between.

use bevy::{math::Affine3A, prelude::*};

use crate::{
    settlement::{Building, Rect},
    view::{
        finishes::Finish,
        grid::Grid,
        noise::{Dice, ramp, smooth},
        sketch::{INDOORS, Paint, Sketch, Vertex, lift, rgb, turn_to},
    },
};

const ROUNDING: f32 = 0.07;
/// Metres between vertices, which carry the unevenness and the baked shade.
const CELL: f32 = 0.95;
const SLAB: f32 = 0.22;
const BEAM_SPACING: f32 = 0.85;
const STEP_RISE: f32 = 0.22;

fn plaster(house: &Building) -> Paint {
    let mut dice = Dice::at(house.outline.centre);
    let colour = rgb(0xb68e64).lerp(rgb(0xc0a078), dice.between(0.0, 1.0));
    Paint { colour, finish: Finish::Plaster }
}

fn mass(
    sketch: &mut Sketch,
    rect: Rect,
    [bottom, top]: [f32; 2],
    rounding: f32,
    cell: f32,
    paint: Paint,
) {
    let place = Affine3A::from_rotation_translation(
        turn_to(rect.axis.perp()),
        lift(rect.centre, bottom.midpoint(top)),
    );
    sketch.block(place, lift(rect.half, (top - bottom) / 2.0), rounding, cell, paint);
}

/// A quarter's houses as seen from far off.
pub fn silhouettes(houses: &[Building]) -> Sketch {
    let mut sketch = Sketch::default();
    for house in houses {
        mass(
            &mut sketch,
            house.outline,
            [house.floor - 1.0, house.roof + 0.4],
            0.0,
            f32::MAX,
            plaster(house),
        );
    }
    sketch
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

fn stairs(sketch: &mut Sketch, house: &Building, paint: Paint) {
    let flight = house.stairs.flight.grown(0.05);
    let steps = ((house.roof - house.floor) / STEP_RISE).round();
    for step in 0..steps as u32 {
        let [near, far] =
            [step, step + 1].map(|mark| flight.half.y * (2.0 * mark as f32 / steps - 1.0));
        let tread =
            flight.part(Vec2::new(-flight.half.x, near), Vec2::new(flight.half.x, far + 0.1));
        let top = house.stair_height(tread.centre);
        mass(sketch, tread, [top - 0.5, top], 0.0, f32::MAX, paint);
    }
    mass(
        sketch,
        house.stairs.landing.grown(0.1),
        [house.roof - 0.5, house.roof - 0.01],
        0.0,
        f32::MAX,
        paint,
    );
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

/// Makes plaster lean, sag, darken with damp and fall into shade, as a function of place alone, so
/// that overlapping masses stay together.
fn weather(vertex: &mut Vertex, house: &Building) {
    let (point, height) = (vertex.position.xz(), vertex.position.y - house.floor);
    let wander = |scale: f32, salt| smooth(point / scale + height * 0.23, salt) - 0.5;
    let is_outside = vertex.openness > INDOORS + 0.05;
    let damp = ramp(0.9 + wander(1.7, 21), 0.0, height);
    vertex.colour *= (1.0 + 0.34 * wander(2.4, 22)) * (1.0 - 0.3 * damp * f32::from(is_outside));
    vertex.position += lift(Vec2::new(wander(3.1, 23), wander(3.1, 24)) * 0.1, 0.0);
    vertex.position.y +=
        0.2 * wander(2.3, 25) * ramp(house.roof + 0.1, house.roof + 0.4, vertex.position.y);
}

/// Least at the foot of a wall, and of a parapet.
fn openness_outside(house: &Building, vertex: &Vertex) -> f32 {
    let ahead = (vertex.position + vertex.normal * 0.3).xz();
    let from_parapet = (house.outline.half - house.outline.to_local(ahead).abs()).min_element();
    if from_parapet > 0.0 && vertex.position.y > house.roof - 1.0 {
        0.7.lerp(
            1.0,
            ramp(0.2, 1.2, from_parapet).max(ramp(0.0, 0.5, vertex.position.y - house.roof)),
        )
    } else {
        0.62.lerp(1.0, ramp(0.0, 1.6, vertex.position.y - house.floor))
    }
}

fn openness(house: &Building, vertex: &Vertex) -> f32 {
    let point = (vertex.position + vertex.normal * 0.3).xz();
    let height = vertex.position.y - house.floor;
    if !house.outline.grown(-0.25).contains(point) || vertex.position.y > house.roof {
        return openness_outside(house, vertex);
    }
    // Indoors, light gathers in the middle of the hall and dies away in corners and under the roof.
    let from_middle = ramp(8.0, 1.0, point.distance(house.rooms[0].centre));
    INDOORS
        * 0.65.lerp(1.0, from_middle)
        * (1.0 - 0.35 * ramp(1.6, 2.8, height))
        * (1.0 - 0.25 * ramp(0.6, 0.0, height) * (1.0 - vertex.normal.y.abs()))
}

/// Beaten earth underfoot, and matting overhead.
fn floors(sketch: &mut Sketch, house: &Building) {
    let inside = house.outline.grown(-0.35);
    let sheets = [
        (house.floor + 0.006, 1.0, Paint::new(0xa58a66, Finish::Earth)),
        (house.roof - SLAB - 0.02, -1.0, Paint::new(0xa88a52, Finish::Matting)),
    ];
    for (height, up, paint) in sheets {
        let grid = Grid::new(13, 13, |column, row| {
            lift(
                inside.to_world(
                    inside.half
                        * Vec2::new(column as f32 / 6.0 - 1.0, up * (1.0 - row as f32 / 6.0)),
                ),
                height,
            )
        });
        for vertex in sketch.sheet(&grid, paint) {
            vertex.openness = openness(house, vertex).min(INDOORS);
        }
    }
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
                Paint::new(0x2b2119, Finish::Plain),
            );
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
