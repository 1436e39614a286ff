//! Torso, limbs and clothes. No skin is made where cloth covers it, so none can poke through.

use bevy::prelude::*;

use super::{
    figure::{Detail, Dye, Figure, Ring, Trait, on_ring, ring_at},
    head,
    skeleton::{ARM, CHEST, HEAD, LEG, PELVIS, Side},
};
use crate::view::{grid::Grid, noise::ramp};

#[derive(Clone, Copy, PartialEq)]
pub enum Outfit {
    /// A wrapped skirt to the knee.
    Kilt,
    /// The kilt, with a cloth over one shoulder.
    Shawl,
    /// From the shoulders to the calf, on a woman's figure.
    Dress,
}

impl Outfit {
    pub const ALL: [Self; 3] = [Self::Kilt, Self::Shawl, Self::Dress];

    fn hem(self) -> f32 {
        if self == Self::Dress { 0.3 } else { 0.53 }
    }
}

#[rustfmt::skip]
const MAN: [Ring; 11] = [
    [0.97, 0.138, 0.098, 0.0], [1.04, 0.13, 0.094, 0.004], [1.12, 0.136, 0.097, 0.005], [1.2, 0.15, 0.104, 0.006],
    [1.25, 0.158, 0.112, 0.01], [1.31, 0.17, 0.1, 0.002], [1.355, 0.172, 0.076, -0.007], [1.385, 0.115, 0.062, -0.012],
    [1.412, 0.058, 0.052, -0.01], [1.44, 0.048, 0.05, -0.004], [1.5, 0.047, 0.05, 0.0],
];
#[rustfmt::skip]
const WOMAN: [Ring; 11] = [
    [0.97, 0.136, 0.098, 0.0], [1.04, 0.118, 0.086, 0.004], [1.12, 0.124, 0.09, 0.006], [1.2, 0.14, 0.116, 0.022],
    [1.25, 0.147, 0.116, 0.02], [1.31, 0.162, 0.092, 0.002], [1.352, 0.168, 0.07, -0.007], [1.38, 0.105, 0.056, -0.012],
    [1.405, 0.05, 0.046, -0.01], [1.44, 0.042, 0.045, -0.004], [1.5, 0.042, 0.046, 0.0],
];
#[rustfmt::skip]
const SKIRT: [Ring; 6] = [
    [0.28, 0.175, 0.115, -0.008], [0.5, 0.178, 0.112, 0.002], [0.7, 0.18, 0.118, 0.0],
    [0.86, 0.172, 0.124, -0.01], [0.96, 0.154, 0.112, -0.002], [1.03, 0.138, 0.102, 0.003],
];
#[rustfmt::skip]
const ARM_RINGS: [Ring; 10] = [
    [0.8, 0.017, 0.024, 0.0], [0.85, 0.02, 0.025, 0.0], [0.93, 0.03, 0.033, 0.0], [1.0, 0.035, 0.039, 0.0], [1.05, 0.032, 0.034, -0.002],
    [1.1, 0.034, 0.038, 0.0], [1.19, 0.039, 0.046, 0.002], [1.29, 0.046, 0.05, 0.0], [1.338, 0.04, 0.046, -0.002], [1.36, 0.012, 0.02, -0.004],
];
#[rustfmt::skip]
const LEG_RINGS: [Ring; 8] = [
    [0.05, 0.027, 0.034, 0.0], [0.13, 0.025, 0.03, 0.0], [0.24, 0.039, 0.044, -0.006], [0.34, 0.049, 0.056, -0.012],
    [0.42, 0.044, 0.048, -0.002], [0.47, 0.047, 0.051, 0.005], [0.53, 0.052, 0.056, 0.003], [0.59, 0.05, 0.054, 0.0],
];

pub fn figure(outfit: Outfit, detail: Detail) -> Figure {
    let mut figure = Figure::default();
    torso(&mut figure, outfit, detail);
    skirt(&mut figure, outfit, detail);
    for side in Side::BOTH {
        arm(&mut figure, side, detail);
        leg(&mut figure, side, outfit, detail);
    }
    head::add(&mut figure, detail);
    figure
}

/// A far figure keeps every other ring, and the last.
fn loft(rings: &[Ring], sides: usize, x: f32, detail: Detail) -> Grid {
    let kept = |index: &usize| {
        detail != Detail::Far || index.is_multiple_of(2) || *index == rings.len() - 1
    };
    let rings: Vec<_> = (0..rings.len()).filter(kept).map(|index| rings[index]).collect();
    Grid::around(detail.sides(sides), rings.len(), |out, row| {
        on_ring(rings[row], out) + Vec3::X * x
    })
}

fn on_spine(dye: Dye, point: Vec3) -> Trait {
    Trait::new(dye, PELVIS)
        .toward(CHEST, ramp(0.98, 1.18, point.y))
        .toward(HEAD, ramp(1.4, 1.48, point.y))
}

fn torso(figure: &mut Figure, outfit: Outfit, detail: Detail) {
    let rings = if outfit == Outfit::Dress { &WOMAN } else { &MAN };
    let sides = detail.sides(20);
    let neckline = |out: Vec3| match outfit {
        Outfit::Kilt => 0.97,
        Outfit::Shawl => 1.27 + 0.125 * out.x,
        Outfit::Dress => 1.375 - 0.05 * out.z.max(0.0).powi(2),
    };
    // Rows keep to the rings' own heights, and gather at the neckline where they would cross it.
    let band = |limit: &dyn Fn(f32, Vec3) -> f32, proud: f32| {
        Grid::around(sides, rings.len(), |out, row| {
            on_ring(ring_at(rings, limit(rings[row][0], out)), out) + (out + Vec3::Y * 0.5) * proud
        })
    };
    let bare = band(&|height, out| height.max(neckline(out) - 0.03), 0.0);
    figure.add(&bare, |point| {
        on_spine(Dye::Skin, point).tinted(Vec3::splat(1.0 - 0.25 * ramp(1.41, 1.47, point.y)))
    });
    if outfit == Outfit::Kilt {
        return;
    }
    let dye = if outfit == Outfit::Shawl { Dye::Trim } else { Dye::Cloth };
    let pleat = |point: Vec3| Vec3::splat(0.92 + 0.08 * (point.x * 50.0 - point.y * 45.0).sin());
    figure.add(&band(&|height, out| height.min(neckline(out)), 0.008), |point| {
        on_spine(dye, point).tinted(pleat(point))
    });
    if detail < Detail::Far {
        let edge = Grid::around(sides, 3, |out, row| {
            let height = neckline(out) + [-0.014, 0.0, 0.003][row];
            on_ring(ring_at(rings, height), out)
                + (out + Vec3::Y * 0.5) * [0.011, 0.012, -0.002][row]
        });
        let dye = if outfit == Outfit::Shawl { Dye::Cloth } else { Dye::Trim };
        figure.add(&edge, |point| on_spine(dye, point));
    }
}

fn skirt(figure: &mut Figure, outfit: Outfit, detail: Detail) {
    let hem = outfit.hem();
    let sides = detail.sides(24);
    let fold = |point: Vec3| {
        (point.x.atan2(point.z) * 8.0 + point.y * 3.0).sin() * ramp(1.0, 0.6, point.y)
    };
    let cloth = |heights: &[f32], proud: f32| {
        Grid::around(sides, heights.len(), |out, row| {
            let point = on_ring(ring_at(&SKIRT, heights[row]), out);
            point + out * (proud + 0.006 * fold(point))
        })
    };
    let hang = |dye: Dye, point: Vec3| {
        let (near, far) =
            if point.x > 0.0 { (Side::Left, Side::Right) } else { (Side::Right, Side::Left) };
        let across = 0.5 * ramp(0.1, 0.0, point.x.abs());
        let (on_legs, on_shins) = (ramp(0.95, 0.74, point.y), ramp(0.52, 0.4, point.y));
        let bones = if on_shins > 0.0 {
            let shin = usize::from(on_shins > 0.5);
            [
                (near.leg(), (1.0 - across) * (1.0 - on_shins)),
                (near.leg() + 1, (1.0 - across) * on_shins),
                (far.leg() + shin, across),
            ]
        } else {
            [
                (PELVIS, 1.0 - on_legs),
                (near.leg(), on_legs * (1.0 - across)),
                (far.leg(), on_legs * across),
            ]
        };
        Trait { bones, ..Trait::new(dye, PELVIS) }.tinted(Vec3::splat(0.9 + 0.1 * fold(point)))
    };
    let all = [0.4, 0.47, 0.54, 0.64, 0.76, 0.86, 0.95, 1.02];
    let step = if detail == Detail::Far { 2 } else { 1 };
    let heights: Vec<_> = [hem]
        .into_iter()
        .chain(all.into_iter().skip(step - 1).step_by(step).filter(|y| *y > hem + 0.05))
        .collect();
    figure.add(&cloth(&heights, 0.0), |point| hang(Dye::Cloth, point));

    // Seen from below, the skirt is closed by a lining.
    let lining = Grid::around(sides, 2, |out, row| {
        on_ring(ring_at(&SKIRT, hem), out) * Vec3::new(1.0, 1.0, row as f32)
            + Vec3::Y * 0.03 * (1 - row) as f32
    });
    figure.add(&lining, |point| hang(Dye::Cloth, point).tinted(Vec3::splat(0.6)));
    figure.add(&cloth(&[0.975, 1.025], 0.01), |point| on_spine(Dye::Trim, point));
    if detail < Detail::Far {
        figure.add(&cloth(&[hem + 0.012, hem + 0.045], 0.004), |point| hang(Dye::Trim, point));
    }
}

fn arm(figure: &mut Figure, side: Side, detail: Detail) {
    let (upper, mirror) = (side.arm(), side.mirror());
    figure.add(&loft(&ARM_RINGS, 10, ARM[0].x * mirror.x, detail), |point| {
        let inner = ramp(0.19, 0.13, point.x.abs()) * ramp(1.24, 1.36, point.y);
        Trait::new(Dye::Skin, upper)
            .toward(upper + 1, ramp(1.09, 1.01, point.y))
            .toward(CHEST, 0.7 * inner)
    });

    // The palm faces the body, with the thumb ahead.
    let hand = |_| Trait::new(Dye::Skin, upper + 2);
    let at = |x: f32, y: f32, z: f32| (ARM[2] + Vec3::new(x, y, z)) * mirror;
    let length = if detail == Detail::Close { 0.055 } else { 0.08 };
    figure.add(
        &Grid::ellipsoid(
            at(0.0, 0.015 - length, 0.0),
            Vec3::new(0.017, length, 0.038),
            detail.sides(9),
        ),
        hand,
    );
    if detail == Detail::Close {
        for (z, reach) in [(-0.024, 0.85), (-0.008, 0.97), (0.008, 1.0), (0.024, 0.95)] {
            let finger = [
                (0.002, -0.06, 0.01),
                (-0.002, -0.11, 0.009),
                (-0.02, -0.145, 0.008),
                (-0.028, -0.152, 0.0),
            ];
            figure.add(
                &Grid::tube(&finger.map(|(x, y, radius)| at(x, y * reach, z).extend(radius)), 4),
                hand,
            );
        }
        let thumb = [
            at(-0.004, -0.02, 0.018).extend(0.014),
            at(-0.016, -0.06, 0.046).extend(0.01),
            at(-0.026, -0.095, 0.048).extend(0.004),
        ];
        figure.add(&Grid::tube(&thumb, 4), hand);
    }
}

fn leg(figure: &mut Figure, side: Side, outfit: Outfit, detail: Detail) {
    let (thigh, x) = (side.leg(), LEG[0].x * side.mirror().x);
    let shown = LEG_RINGS.iter().take_while(|ring| ring[0] < outfit.hem() + 0.14).count();
    figure.add(&loft(&LEG_RINGS[..shown], 10, x, detail), |point| {
        Trait::new(Dye::Skin, thigh)
            .toward(thigh + 1, ramp(0.52, 0.42, point.y))
            .toward(thigh + 2, ramp(0.11, 0.05, point.y))
    });
    // From heel to toes: position, half the width and half the height.
    let sections = [
        (-0.058, 0.002, 0.02),
        (-0.04, 0.027, 0.036),
        (0.02, 0.033, 0.044),
        (0.09, 0.041, 0.022),
        (0.16, 0.04, 0.012),
        (0.18, 0.002, 0.006),
    ];
    let foot = Grid::around(detail.sides(8).max(4), sections.len(), |out, row| {
        let (z, width, height) = sections[row];
        Vec3::new(x + out.x * width, height * (1.0 - out.z), z)
    });
    figure.add(&foot, |_| Trait::new(Dye::Skin, thigh + 2));
}
