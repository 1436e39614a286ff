//! What all buildings of mud brick share: masses, steps, floors, weathering and baked shade.

use bevy::{math::Affine3A, prelude::*};

use crate::{
    settlement::{Building, Rect},
    view::{
        finishes::Finish,
        grid::Grid,
        noise::{ramp, smooth},
        sketch::{INDOORS, Paint, Sketch, Vertex, lift, turn_to},
    },
};

/// The thickness of a flat roof.
pub const SLAB: f32 = 0.22;
const STEP_RISE: f32 = 0.22;

pub fn mass(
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

pub fn stairs(sketch: &mut Sketch, building: &Building, paint: Paint) {
    let Some(stairs) = building.stairs else { return };
    let flight = stairs.flight.grown(0.05);
    let steps = ((stairs.top - stairs.bottom) / STEP_RISE).round();
    for step in 0..steps as u32 {
        let [near, far] =
            [step, step + 1].map(|mark| flight.half.y * (2.0 * mark as f32 / steps - 1.0));
        let tread =
            flight.part(Vec2::new(-flight.half.x, near), Vec2::new(flight.half.x, far + 0.1));
        let top = stairs.height(tread.centre);
        mass(sketch, tread, [top - 0.5, top], 0.0, f32::MAX, paint);
    }
    mass(
        sketch,
        stairs.landing.grown(0.1),
        [stairs.top - 0.5, stairs.top - 0.01],
        0.0,
        f32::MAX,
        paint,
    );
}

/// Makes plaster lean, sag, darken with damp and fall into shade, as a function of place alone, so
/// that overlapping masses stay together.
pub fn weather(vertex: &mut Vertex, building: &Building) {
    let (point, height) = (vertex.position.xz(), vertex.position.y - building.floor);
    let wander = |scale: f32, salt| smooth(point / scale + height * 0.23, salt) - 0.5;
    let is_outside = vertex.openness > INDOORS + 0.05;
    let damp = ramp(0.9 + wander(1.7, 21), 0.0, height);
    vertex.colour *= (1.0 + 0.34 * wander(2.4, 22)) * (1.0 - 0.3 * damp * f32::from(is_outside));
    vertex.position += lift(Vec2::new(wander(3.1, 23), wander(3.1, 24)) * 0.1, 0.0);
    vertex.position.y +=
        0.2 * wander(2.3, 25) * ramp(building.roof + 0.1, building.roof + 0.4, vertex.position.y);
}

/// Least at the foot of a wall, and of a parapet.
pub fn openness_outside(building: &Building, vertex: &Vertex) -> f32 {
    let ahead = (vertex.position + vertex.normal * 0.3).xz();
    let from_parapet =
        (building.outline.half - building.outline.to_local(ahead).abs()).min_element();
    if from_parapet > 0.0 && vertex.position.y > building.roof - 1.0 {
        0.7.lerp(
            1.0,
            ramp(0.2, 1.2, from_parapet).max(ramp(0.0, 0.5, vertex.position.y - building.roof)),
        )
    } else {
        0.62.lerp(1.0, ramp(0.0, 1.6, vertex.position.y - building.floor))
    }
}

pub fn openness(building: &Building, vertex: &Vertex) -> f32 {
    let point = (vertex.position + vertex.normal * 0.3).xz();
    let height = vertex.position.y - building.floor;
    if !building.outline.grown(-0.25).contains(point) || vertex.position.y > building.roof {
        return openness_outside(building, vertex);
    }
    // Indoors, light gathers in the middle of the hall and dies away in corners and under the roof.
    let from_middle = ramp(8.0, 1.0, point.distance(building.rooms[0].centre));
    INDOORS
        * 0.65.lerp(1.0, from_middle)
        * (1.0 - 0.35 * ramp(1.6, 2.8, height))
        * (1.0 - 0.25 * ramp(0.6, 0.0, height) * (1.0 - vertex.normal.y.abs()))
}

/// Beaten earth underfoot, and matting overhead.
pub fn floors(sketch: &mut Sketch, building: &Building) {
    let inside = building.outline.grown(-0.35);
    let sheets = [
        (building.floor + 0.006, 1.0, Paint::new(0xa58a66, Finish::Earth)),
        (building.roof - SLAB - 0.02, -1.0, Paint::new(0xa88a52, Finish::Matting)),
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
            vertex.openness = openness(building, vertex).min(INDOORS);
        }
    }
}
