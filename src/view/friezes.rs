//! Generated bands of black-on-buff ornament, which pots combine. They are layers of the finishes'
//! texture, so a painted pot costs the shader no more than a wall does.

use std::f32::consts::TAU;

use bevy::prelude::*;

use super::{
    finishes::Finish,
    noise::{Dice, ramp, tiling},
};

pub const LAYERS: usize = 12;
/// Friezes in one layer, and so also how many times longer than high each is.
const ROWS: usize = 4;

#[derive(Clone, Copy)]
enum Motif {
    Bands,
    Zigzags,
    Lozenges,
    Teeth,
    HatchedTriangles,
    Grid,
    Waves,
    Chevrons,
    Butterflies,
    Swags,
    Leaves,
    Chequers,
}

/// Each layer holds several renderings of one motif.
const MOTIFS: [Motif; LAYERS] = {
    use Motif::*;
    [
        Bands,
        Zigzags,
        Lozenges,
        Teeth,
        HatchedTriangles,
        Grid,
        Waves,
        Chevrons,
        Butterflies,
        Swags,
        Leaves,
        Chequers,
    ]
};

/// One frieze, as it is laid on one surface.
#[derive(Clone, Copy)]
pub struct Frieze {
    index: usize,
    start: f32,
    is_inverted: bool,
    /// Above 1, the motif is drawn closer together.
    crowding: f32,
}

impl Frieze {
    pub fn any(dice: &mut Dice) -> Self {
        Self {
            index: (dice.between(0.0, (LAYERS * ROWS) as f32) as usize).min(LAYERS * ROWS - 1),
            start: dice.between(0.0, 1.0),
            is_inverted: dice.about(1.0) > 0.0,
            crowding: dice.between(0.8, 1.25),
        }
    }

    pub fn layer(self) -> u8 {
        (Finish::ALL.len() + self.index / ROWS) as u8
    }

    /// The texture coordinates at shares along and up a strip of `size` metres. The motif repeats a
    /// whole number of times, so that it meets itself round a pot.
    pub fn uv(self, share: Vec2, size: Vec2) -> Vec2 {
        let repeats = (self.crowding * size.x / (size.y * ROWS as f32)).round().max(1.0);
        let up = if self.is_inverted { 1.0 - share.y } else { share.y };
        Vec2::new(self.start + share.x * repeats, ((self.index % ROWS) as f32 + up) / ROWS as f32)
    }
}

/// How one painter draws a motif. Lengths are heights of the frieze.
struct Hand {
    motif: Motif,
    /// Units of the motif along the frieze.
    units: f32,
    /// Half the width of a stroke.
    stroke: f32,
    border: f32,
    strokes: f32,
}

impl Hand {
    /// How far a point is outside the paint; negative within it.
    fn distance(&self, at: Vec2) -> f32 {
        let Self { units, stroke, border, strokes, .. } = *self;
        let pitch = ROWS as f32 / units;
        let unit = at.x / pitch;
        let is_odd = unit.rem_euclid(2.0) >= 1.0;
        // From 0 in the middle of a unit to 1 at its ends, and from -1 to 1 up the field.
        let across = (unit.rem_euclid(1.0) - 0.5).abs() * 2.0;
        let field = 0.5 - border - 0.05;
        let up = (at.y - 0.5) / field;
        let slant = 1.0 / (2.0 / pitch).hypot(1.0 / field);

        let ruled = |value: f32, gap: f32| ((value / gap).rem_euclid(1.0) - 0.5).abs() * gap;
        let hatch = |lean: f32| 0.7 * (ruled(at.x + lean * at.y, 0.2) - stroke);
        let mesh = hatch(1.0).min(hatch(-1.0));
        let filled = |shape: f32, fill: f32| (shape.abs() - stroke).min(shape.max(fill));
        let parallel = |offset: f32| {
            let gap = 1.1 * field / strokes;
            ruled(offset + 0.5 * gap * strokes, gap).max(offset.abs() - 0.5 * gap * strokes)
        };
        let motif = match self.motif {
            Motif::Bands => parallel(0.6 * up * field) - 1.3 * stroke,
            Motif::Zigzags => parallel((up - across + 0.5) * field) - 1.3 * stroke,
            Motif::Lozenges => filled((across + up.abs() - 1.0) * slant, mesh),
            Motif::Teeth => {
                let flank = (across + 0.5 * up - 0.35) * slant;
                flank.min((flank - 0.11).abs() - 0.6 * stroke)
            }
            Motif::HatchedTriangles => filled((across + 0.5 * up - 0.5) * slant, hatch(1.0)),
            Motif::Grid => mesh,
            Motif::Waves => parallel((up - 0.45 * (unit * TAU).sin()) * field) - 1.2 * stroke,
            Motif::Chevrons => ruled(at.x + up.abs() * field, pitch / 2.0) - 2.2 * stroke,
            Motif::Butterflies if is_odd => ruled(at.x, pitch / 4.0) - stroke,
            Motif::Butterflies => ((up.abs() - across) * slant).max((across - 0.9) * pitch),
            Motif::Swags => {
                let reach = Vec2::new(across, 0.55 * (up - 1.0)).length();
                ((reach - 0.55) * slant).min((reach - 0.95).abs() * slant * 1.3 - stroke)
            }
            Motif::Leaves => {
                let along = 2.0 * unit.rem_euclid(1.0) - 1.0;
                let midrib = if is_odd { along } else { -along };
                ((up - midrib).abs() - 0.65 * (1.0 - along * along)) * slant
            }
            Motif::Chequers => {
                let side = if is_odd { up } else { -up };
                filled((side * field).max((across - 1.0) * pitch / 2.0), mesh)
            }
        };
        motif.min(0.5 - border - (at.y - 0.5).abs())
    }
}

/// The brightness of each texel of a layer that is `size` texels square.
pub fn paint(layer: usize, size: usize) -> Vec<f32> {
    let height = size / ROWS;
    let texel = 1.0 / height as f32;
    let mut brightness = Vec::with_capacity(size * size);
    for row in 0..ROWS {
        let mut dice = Dice::at(Vec2::new(layer as f32, row as f32));
        let hand = Hand {
            motif: MOTIFS[layer],
            units: [4.0, 6.0, 8.0, 4.0][row],
            stroke: dice.between(0.022, 0.036),
            border: dice.between(0.05, 0.15),
            strokes: [3.0, 2.0, 1.0, 2.0][row],
        };
        let salt = (100 + layer * ROWS + row) as u32;
        brightness.extend((0..size * height).map(|index| {
            let at = (Vec2::new((index % size) as f32, (index / size) as f32) + 0.5) * texel;
            // The hand wanders, and the brush runs thick and then thin.
            let wander = tiling(at * 1.5, IVec2::splat(6), salt) - 0.5;
            let load = tiling(at * 4.0, IVec2::splat(16), salt) - 0.5;
            let brushed = at + Vec2::new(0.11, 0.05) * wander + 0.015 * load;
            let ink = ramp(texel, -texel, hand.distance(brushed) - 0.016 * load);
            1.0.lerp(0.075 - 0.07 * load, ink)
        }));
    }
    brightness
}
