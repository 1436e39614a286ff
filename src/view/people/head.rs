//! The head: skull, face, hair and beard.

use bevy::prelude::*;

use super::{
    figure::{Detail, Dye, Figure, Morph, Ring, Trait, on_ring, ring_at},
    skeleton::{CHEST, HEAD, Side},
};
use crate::view::{grid::Grid, noise::ramp, sketch::rgb};

#[rustfmt::skip]
const SKULL: [Ring; 13] = [
    [1.428, 0.004, 0.004, 0.06], [1.434, 0.026, 0.03, 0.052], [1.45, 0.046, 0.056, 0.033], [1.47, 0.058, 0.073, 0.019],
    [1.495, 0.066, 0.084, 0.01], [1.52, 0.072, 0.089, 0.003], [1.545, 0.073, 0.091, -0.004], [1.568, 0.074, 0.097, -0.004],
    [1.595, 0.072, 0.095, -0.006], [1.618, 0.063, 0.084, -0.009], [1.637, 0.046, 0.063, -0.012], [1.648, 0.024, 0.034, -0.014],
    [1.651, 0.001, 0.001, -0.014],
];
const CROWN: f32 = 1.651;
const EYE_HEIGHT: f32 = 1.545;

fn on_head(dye: Dye) -> Trait {
    Trait::new(dye, HEAD)
}

/// A point of the skull, raised from it by `proud` metres.
fn scalp(height: f32, out: Vec3, proud: f32) -> Vec3 {
    let top = ramp(1.59, CROWN, height);
    on_ring(ring_at(&SKULL, height), out) + out.lerp(Vec3::Y, top) * proud
}

/// The point of the face at `x` and `height`, brought forward by `proud` metres.
fn face(x: f32, height: f32, proud: f32) -> Vec3 {
    let across = x / ring_at(&SKULL, height)[1];
    scalp(height, Vec3::new(across, 0.0, (1.0 - across * across).max(0.0).sqrt()), 0.0)
        + Vec3::Z * proud
}

pub fn add(figure: &mut Figure, detail: Detail) {
    let step = [1, 2, 3][detail as usize];
    let rings: Vec<_> = SKULL.into_iter().step_by(step).collect();
    let skull = Grid::around(detail.sides(24), rings.len(), |out, row| on_ring(rings[row], out));
    figure.add(&skull, |point| {
        let near = |x: f32, y: f32, reach| {
            ramp(reach, 0.0, Vec2::new(point.x.abs() - x, point.y - y).length())
                * ramp(0.0, 0.04, point.z)
        };
        let cheek = Vec3::ONE.lerp(Vec3::new(1.08, 0.92, 0.88), near(0.045, 1.51, 0.035));
        on_head(Dye::Skin).tinted(cheek * (1.0 - 0.32 * near(0.028, EYE_HEIGHT, 0.028)))
    });
    hair(figure, detail);
    beard(figure, detail);
    if detail < Detail::Far {
        nose_and_mouth(figure, detail);
        Side::BOTH.into_iter().for_each(|side| eye_and_ear(figure, side, detail));
    }
}

fn nose_and_mouth(figure: &mut Figure, detail: Detail) {
    let rings = [
        [1.499, 0.004, 0.003, 0.093],
        [1.503, 0.017, 0.016, 0.094],
        [1.512, 0.015, 0.022, 0.094],
        [1.53, 0.01, 0.017, 0.089],
        [1.552, 0.008, 0.009, 0.086],
        [1.568, 0.012, 0.004, 0.087],
    ];
    let nose = Grid::around(detail.sides(10), rings.len(), |out, row| on_ring(rings[row], out));
    figure.add(&nose, |point| {
        let growth = Vec3::new(point.x, 0.4 * (point.y - 1.54), (point.z - 0.088).max(0.0));
        on_head(Dye::Skin).morphed(Morph::Nose, growth * 2.0)
    });
    let lips = [
        (1.4835, 0.0042, Vec3::new(0.8, 0.56, 0.54)),
        (1.4755, 0.005, Vec3::new(0.95, 0.66, 0.63)),
    ];
    for (height, radius, tint) in lips {
        let path = [-1.0, -0.5, 0.0, 0.5, 1.0].map(|across: f32| {
            let corner = across * across;
            face(across * 0.023, height.lerp(1.481, corner), 0.0005)
                .extend(radius * (1.0 - 0.8 * corner))
        });
        figure.add(&Grid::tube(&path, detail.sides(6)), |_| on_head(Dye::Skin).tinted(tint));
    }
}

fn eye_and_ear(figure: &mut Figure, side: Side, detail: Detail) {
    let sign = side.mirror().x;
    // A patch that lies on the face; shutting the eye sinks it out of sight.
    let mut patch = |radii: Vec2, proud: f32, colour: u32| {
        let grid = Grid::around(detail.sides(12), 2, |out, row| {
            let rim = (1 - row) as f32 + 0.01;
            face(
                sign * 0.031 + out.x * radii.x * rim,
                EYE_HEIGHT - out.z * radii.y * rim,
                proud + 0.0012 * row as f32,
            )
        });
        figure.add(&grid, |_| {
            on_head(Dye::None).tinted(rgb(colour)).morphed(Morph::ShutEyes, Vec3::NEG_Z * 0.008)
        });
    };
    patch(Vec2::new(0.0135, 0.0058), 0.001, 0xcfc4b2);
    patch(Vec2::splat(0.0062), 0.0022, 0x24160e);

    let arc = |middle: Vec2, half: f32, rise: f32, radius: f32| {
        let path = [-1.0, -0.5, 0.0, 0.5, 1.0].map(|across: f32| {
            let bow = 1.0 - across * across;
            face(sign * (middle.x + across * half), middle.y + rise * bow, 0.0012)
                .extend(radius * (0.45 + 0.55 * bow))
        });
        Grid::tube(&path, detail.sides(4))
    };
    figure.add(&arc(Vec2::new(0.031, EYE_HEIGHT), 0.015, 0.006, 0.0019), |point| {
        on_head(Dye::Hair).morphed(Morph::ShutEyes, Vec3::Y * 1.5 * (EYE_HEIGHT - point.y))
    });
    figure.add(&arc(Vec2::new(0.033, 1.561), 0.02, 0.005, 0.003), |_| on_head(Dye::Hair));
    let ear = Grid::ellipsoid(
        Vec3::new(sign * 0.074, 1.533, -0.004),
        Vec3::new(0.008, 0.026, 0.015),
        detail.sides(8),
    );
    figure.add(&ear, |_| on_head(Dye::Skin).tinted(Vec3::new(0.95, 0.85, 0.82)));
}

fn hair(figure: &mut Figure, detail: Detail) {
    let sides = detail.sides(24);
    let lock = |point: Vec3| (point.x.atan2(point.z) * 9.0).sin();
    let rows = [9, 6, 4][detail as usize];
    let cap = Grid::around(sides, rows, |out, row| {
        let hairline = 1.485 + 0.07 * ramp(-0.5, -0.05, out.z) + 0.045 * ramp(0.3, 0.8, out.z);
        let up =
            (row.saturating_sub(1) as f32 / (rows - 2) as f32 * std::f32::consts::FRAC_PI_2).sin();
        let proud = if row == 0 { -0.002 } else { 0.011 + 0.005 * up + 0.002 * lock(out) };
        scalp(hairline.lerp(CROWN, up) + 0.004 * f32::from(row == 1), out, proud)
    });
    figure.add(&cap, |point| on_head(Dye::Hair).tinted(Vec3::splat(1.0 + 0.25 * lock(point))));

    // Long hair is modelled tucked inside the cap, and its morph lets it down the back.
    let tucked = [
        [1.5, 0.01, 0.01, -0.04],
        [1.51, 0.05, 0.035, -0.045],
        [1.52, 0.066, 0.05, -0.045],
        [1.54, 0.076, 0.062, -0.045],
        [1.59, 0.076, 0.07, -0.04],
    ];
    let fall = [
        Vec3::new(0.0, -0.27, -0.09),
        Vec3::new(0.2, -0.21, -0.07),
        Vec3::new(0.2, -0.11, -0.035),
        Vec3::new(0.16, -0.04, -0.006),
        Vec3::ZERO,
    ];
    let mane = Grid::around(detail.sides(16), tucked.len(), |out, row| on_ring(tucked[row], out));
    figure.add(&mane, |point| {
        let row = tucked.iter().position(|ring| ring[0] >= point.y).unwrap_or(0);
        on_head(Dye::Hair)
            .toward(CHEST, [0.6, 0.5, 0.2, 0.0, 0.0][row])
            .tinted(Vec3::splat(1.0 + 0.25 * lock(point)))
            .morphed(Morph::LongHair, fall[row] * Vec3::new(point.x, 1.0, 1.0))
    });
}

/// Modelled just under the skin. `Stubble` brings its upper edge out, and `Beard` its body.
fn beard(figure: &mut Figure, detail: Detail) {
    let (columns, rows) = (detail.sides(18) + 1, 5);
    let outward = |column: usize| {
        Quat::from_rotation_y((column as f32 / (columns - 1) as f32 - 0.5) * 3.1) * Vec3::Z
    };
    let jaw = Grid::new(columns, rows, |column, row| {
        let out = outward(column);
        let top = 1.466 + 0.03 * ramp(0.2, 0.6, out.x.abs()) + 0.05 * ramp(0.85, 1.0, out.x.abs());
        scalp(1.428.lerp(top, [0.0, 0.12, 0.45, 0.85, 1.0][row]), out, -0.004) + Vec3::Y * 0.003
    });
    figure.add(&jaw, |point| {
        let index = jaw.points.iter().position(|other| *other == point).unwrap_or(0);
        let (out, row) = (outward(index % columns), index / columns);
        let grown = out * [0.008, 0.02, 0.02, 0.014, 0.005][row]
            - Vec3::Y * [0.06, 0.048, 0.018, 0.0, 0.0][row];
        on_head(Dye::Hair).morphed(if row < 3 { Morph::Beard } else { Morph::Stubble }, grown)
    });
    if detail < Detail::Far {
        let path = [-1.0, -0.55, 0.0, 0.55, 1.0].map(|across: f32| {
            face(across * 0.029, 1.493 - 0.016 * across * across, -0.008).extend(0.005)
        });
        figure.add(&Grid::tube(&path, 4), |_| {
            on_head(Dye::Hair).morphed(Morph::Stubble, Vec3::Z * 0.009)
        });
    }
}
