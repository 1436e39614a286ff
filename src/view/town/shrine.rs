//! A buttressed hall on its platform, from the walls that the model itself walks between.

use bevy::{math::Affine3A, prelude::*};

use super::masonry::{SLAB, floors, mass, openness, openness_outside, stairs, weather};
use crate::{
    settlement::{Building, Rect, Wall},
    view::{
        finishes::Finish,
        noise::{Dice, ramp},
        sketch::{Paint, Sketch, Vertex, lift},
    },
};

const PLASTER: u32 = 0xd6bf98;
const BRICK: u32 = 0xb59a74;
const OCHRE: u32 = 0xa55a3a;
/// Metres between vertices, which carry the unevenness and the baked shade.
const CELL: f32 = 0.8;
/// The heights above the roof of the wall's crown, and of the piers.
const CROWN: f32 = 0.35;
const PIER_TOP: f32 = 0.62;
/// Metres below the roof at which each recess is bridged.
const RECESS_HEAD: f32 = 0.4;
const BEAM_SPACING: f32 = 0.8;

/// As seen from far off.
pub fn silhouette(sketch: &mut Sketch, shrine: &Building) {
    let [plaster, brick] = [PLASTER, BRICK].map(|colour| Paint::new(colour, Finish::Plaster));
    mass(sketch, shrine.base(), [shrine.ground - 1.0, shrine.floor], 0.0, f32::MAX, brick);
    mass(sketch, shrine.outline, [shrine.floor, shrine.roof + CROWN], 0.0, f32::MAX, plaster);
}

pub fn whole(shrine: &Building) -> Sketch {
    let plaster = Paint::new(PLASTER, Finish::Plaster);
    // Walls have a side indoors; everything else stands in the open.
    let (mut sketch, mut exposed) = (Sketch::default(), Sketch::default());
    for wall in &shrine.walls {
        if wall.bottom < shrine.floor {
            footing(&mut exposed, shrine, wall);
        } else if shrine.outline.contains(wall.rect.centre) {
            let bottom = if wall.bottom > shrine.floor { wall.bottom } else { wall.bottom - 0.2 };
            mass(&mut sketch, wall.rect, [bottom, wall.top - 0.03], 0.0, CELL, plaster.times(0.86));
        } else {
            pier(&mut exposed, shrine, wall, plaster);
        }
    }
    dado(&mut sketch, shrine);
    crown(&mut exposed, shrine, plaster);
    stairs(&mut exposed, shrine, Paint::new(BRICK, Finish::Plaster).times(1.3));
    sketch.vertices.iter_mut().for_each(|vertex| vertex.openness = wall_openness(shrine, vertex));
    for vertex in sketch.append(&exposed, Affine3A::IDENTITY) {
        let height = vertex.position.y;
        vertex.openness = if height < shrine.floor + 0.02 {
            let from_walls = shrine.outline.distance(vertex.position.xz());
            0.65.lerp(1.0, ramp(0.0, 0.9, height - shrine.ground).min(ramp(0.0, 2.0, from_walls)))
        } else {
            openness_outside(shrine, vertex)
        };
    }
    let first_fitting = sketch.vertices.len();
    fittings(&mut sketch, shrine);
    for vertex in &mut sketch.vertices[first_fitting..] {
        vertex.openness = openness(shrine, vertex);
    }
    sketch.vertices.iter_mut().for_each(|vertex| weather(vertex, shrine));
    floors(&mut sketch, shrine);
    sketch
}

/// The ends of an inner face are buried in the next wall, and must be as dark as the room.
fn wall_openness(shrine: &Building, vertex: &Vertex) -> f32 {
    let (room, point) = (shrine.rooms[0], vertex.position.xz());
    let faces_in = vertex.normal.xz().dot(room.centre - point) > 1.0;
    let position =
        if faces_in { lift(room.nearest(point), vertex.position.y) } else { vertex.position };
    openness(shrine, &Vertex { position, ..*vertex })
}

/// The platform or a wall beside the steps: coated with mud, on a wider foot of bare brick.
fn footing(sketch: &mut Sketch, shrine: &Building, wall: &Wall) {
    // Weathering darkens all that lies below the floor.
    let brick = Paint::new(BRICK, Finish::Brick).times(1.2);
    let coat = Paint::new(0xc4a67c, Finish::Plaster).times(1.2);
    mass(sketch, wall.rect, [wall.bottom - 0.3, wall.top - 0.1], 0.08, CELL, coat.times(0.9));
    mass(sketch, wall.rect.grown(0.05), [wall.top - 0.16, wall.top], 0.06, CELL, coat);
    if wall.rect == shrine.base() {
        let heights = [wall.bottom - 0.3, wall.bottom.lerp(wall.top, 0.42)];
        mass(sketch, wall.rect.grown(0.14), heights, 0.08, CELL, brick);
    }
}

/// A pier with a shallower step on each side, so that every recess has a double shadow.
fn pier(sketch: &mut Sketch, shrine: &Building, wall: &Wall, plaster: Paint) {
    let foot = wall.bottom - 0.2;
    mass(
        sketch,
        wall.rect.grown(0.02),
        [foot, wall.top + PIER_TOP],
        0.05,
        CELL,
        plaster.times(1.1),
    );
    let mut step = Rect { centre: shrine.outline.nearest(wall.rect.centre), ..wall.rect };
    // Beside the door a step would narrow the opening.
    if step.centre.distance(shrine.doors[0].centre) < 1.2 {
        return;
    }
    let along = step.half.max_position();
    step.half[along] += 0.14;
    step.centre = step.centre.lerp(wall.rect.centre, 0.4);
    step.half[1 - along] *= 0.6;
    mass(sketch, step, [foot, wall.top], 0.0, CELL, plaster);
}

/// The roof, and the band that bridges the recesses and rises above it.
fn crown(sketch: &mut Sketch, shrine: &Building, plaster: Paint) {
    let (outline, roof) = (shrine.outline, shrine.roof);
    let earth = Paint::new(BRICK, Finish::Earth);
    mass(sketch, outline.grown(-0.12), [roof - SLAB, roof], 0.0, CELL, earth);
    for side in sides(outline) {
        let band = |out: f32| {
            side.part(Vec2::new(-side.half.x - out, -out), Vec2::new(side.half.x + out, 0.15))
        };
        mass(sketch, band(0.2), [roof - RECESS_HEAD, roof + CROWN], 0.04, CELL, plaster);
        let ochre = Paint::new(OCHRE, Finish::Plaster);
        mass(sketch, band(0.215), [roof - 0.24, roof - 0.06], 0.0, CELL, ochre);
    }
}

/// A band of ochre round the inside, but for the wall with the door.
fn dado(sketch: &mut Sketch, shrine: &Building) {
    let ochre = Paint::new(OCHRE, Finish::Plaster);
    for side in &sides(shrine.rooms[0])[1..] {
        let band =
            side.part(Vec2::new(-side.half.x - 0.1, -0.1), Vec2::new(side.half.x + 0.1, 0.05));
        mass(sketch, band, [shrine.floor - 0.1, shrine.floor + 1.1], 0.0, CELL, ochre);
    }
}

/// Each side as a line, from the front round, with its local +y pointing inward.
fn sides(outline: Rect) -> [Rect; 4] {
    let corners = outline.corners();
    std::array::from_fn(|side| {
        let (from, to) = (corners[side], corners[(side + 1) % 4]);
        let (axis, length) = (to - from).normalize_and_length();
        Rect { centre: from.midpoint(to), half: Vec2::new(length / 2.0, 0.0), axis }
    })
}

/// Roof beams, the door's frame, slits in the recesses, and rainspouts.
fn fittings(sketch: &mut Sketch, shrine: &Building) {
    let mut dice = Dice::at(shrine.outline.centre);
    let (outline, wood) = (shrine.outline, Paint::new(0x6e5438, Finish::Wood));
    let at = |x: f32, y: f32, height: f32| lift(outline.to_world(Vec2::new(x, y)), height);
    let reach = outline.half - 0.4;
    let beams = (2.0 * (reach.x - 0.4) / BEAM_SPACING) as u32;
    for beam in 0..=beams {
        let x = (reach.x - 0.4) * (2.0 * beam as f32 / beams as f32 - 1.0) + dice.about(0.06);
        let (height, paint) = (shrine.roof - SLAB - 0.12, wood.times(dice.between(0.75, 1.25)));
        for end in [-reach.y, reach.y] {
            sketch.pole(at(x, end, height), at(x, 0.0, height - 0.02), 0.1, paint);
        }
    }
    let door = shrine.doors[0];
    if let Some(lintel) = shrine.walls.iter().find(|wall| wall.bottom > shrine.floor) {
        let beam = Rect { half: lintel.rect.half + Vec2::new(0.25, 0.2), ..lintel.rect };
        mass(sketch, beam, [lintel.bottom - 0.03, lintel.bottom + 0.17], 0.03, CELL, wood);
        let panel = Rect { half: lintel.rect.half + Vec2::new(0.05, 0.03), ..lintel.rect };
        let ochre = Paint::new(OCHRE, Finish::Plaster);
        mass(sketch, panel, [lintel.bottom + 0.17, lintel.bottom + 0.6], 0.0, CELL, ochre);
    }
    for side in sides(outline) {
        let is_pier = |wall: &&Wall| {
            let middle = side.to_local(wall.rect.centre);
            wall.bottom == shrine.floor && (-0.3..0.0).contains(&middle.y)
        };
        let mut piers: Vec<_> = shrine
            .walls
            .iter()
            .filter(is_pier)
            .map(|wall| side.to_local(wall.rect.centre).x)
            .collect();
        piers.sort_by(f32::total_cmp);
        for (bay, pair) in piers.windows(2).enumerate() {
            let middle = pair[0].midpoint(pair[1]);
            if side.to_world(Vec2::X * middle).distance(door.centre) < 1.0 {
                continue;
            }
            let slit = side.part(Vec2::new(middle - 0.07, -0.03), Vec2::new(middle + 0.07, 0.1));
            let heights = [shrine.roof - 1.35, shrine.roof - 0.8];
            mass(sketch, slit, heights, 0.0, f32::MAX, Paint::new(0x2b2119, Finish::Plain));
            if bay % 4 == 1 {
                let [from, to] = [(-0.15, 0.08), (-0.85, -0.04)]
                    .map(|(out, up)| lift(side.to_world(Vec2::new(middle, out)), shrine.roof + up));
                sketch.pole(from, to, 0.07, Paint::new(0xa5704c, Finish::Plain));
            }
        }
    }
}
