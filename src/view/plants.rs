//! Plants made of leaves, at any level of detail.

use std::f32::consts::TAU;

use bevy::prelude::*;
use serde::Deserialize;

use super::{
    finishes::Finish,
    grid::Grid,
    noise::Dice,
    sketch::{Paint, Sketch, rgb},
};

#[derive(Clone, Copy, Debug, PartialEq, Deserialize)]
pub enum Plant {
    Palm,
    Reeds,
    Barley,
    Grass,
    Tamarisk,
    Poplar,
    /// Tussocks at the water's edge.
    Sedge,
    /// Camelthorn, the low scrub of dry ground.
    Thorn,
    /// Dropped straw, clods and potsherds, which are scattered as plants are.
    Litter,
}

impl Plant {
    /// `detail` is 1 close by. As it falls, leaves become fewer and broader.
    pub fn grow(self, sketch: &mut Sketch, root: Vec3, detail: f32, dice: &mut Dice) {
        match self {
            Self::Palm => palm(sketch, root, detail, dice),
            Self::Reeds => reeds(sketch, root, detail, dice),
            Self::Barley => barley(sketch, root, dice),
            Self::Litter => litter(sketch, root, dice),
            Self::Grass => grass(sketch, root, detail, dice),
            Self::Poplar => poplar(sketch, root, detail, dice),
            Self::Sedge => sedge(sketch, root, detail, dice),
            Self::Thorn => thorn(sketch, root, detail, dice),
            Self::Tamarisk => tamarisk(sketch, root, detail, dice),
        }
    }
}

fn palm(sketch: &mut Sketch, root: Vec3, detail: f32, dice: &mut Dice) {
    let height = dice.between(6.5, 12.0);
    let lean = dice.heading() * dice.between(0.3, 1.5);
    let rings = if detail > 0.6 { 22 } else { 3 };
    let trunk: Vec<_> = (0..=rings)
        .map(|ring| {
            let up = ring as f32 / rings as f32;
            let radius =
                0.17 + 0.14 * (1.0 - up).powi(8) + 0.08 * up.powi(10) + 0.025 * (ring % 2) as f32;
            (root + Vec3::Y * (height * up - 0.2) + lean * up * up).extend(radius)
        })
        .collect();
    sketch.sheet(
        &Grid::tube(&trunk, if detail > 0.6 { 7 } else { 4 }),
        Paint::new(0x7d654a, Finish::Scales),
    );

    let crown = trunk[rings].xyz();
    let fronds = if detail > 0.2 { 28 } else { 14 };
    for frond in 0..fronds {
        let age = frond as f32 / fronds as f32;
        let out = Quat::from_rotation_y(frond as f32 * TAU * 0.382 + dice.about(0.2)) * Vec3::Z;
        let (rise, run) = (1.35 - 1.9 * age).sin_cos();
        let length = dice.between(3.0, 3.8);
        let spine = |t: f32| {
            crown
                + (out * run * t + Vec3::Y * (rise * t - 0.38 * t * t) + out * 0.15 * t * t)
                    * length
        };
        let side = out.cross(Vec3::Y);
        let green = if age > 0.9 { rgb(0xa08a55) } else { rgb(0x6f8a45).lerp(rgb(0x4c6535), age) };
        if detail < 0.3 {
            let width = if detail > 0.2 { 0.2 } else { 0.33 };
            sketch.blade(
                &[0.0, 0.4, 0.75, 1.05].map(spine),
                side * width,
                [green * 0.6, green],
                [0.0, 0.12],
            );
            continue;
        }
        let leaflets = (20.0 * detail) as usize;
        for leaflet in 0..leaflets {
            let t = 0.12 + 0.85 * leaflet as f32 / leaflets as f32;
            let along = spine(t + 0.5 / leaflets as f32) - spine(t);
            let reach = 0.62 * (1.0 - (1.45 * t - 0.65).powi(2));
            for hand in [-1.0, 1.0] {
                let tip = spine(t)
                    + (side * hand + along.normalize() * 0.8 + Vec3::Y * dice.about(0.25)) * reach;
                sketch.blade(
                    &[spine(t), tip],
                    along,
                    [green * 0.75, green * 1.15],
                    [0.12 * t * t, 0.14 * t * t],
                );
            }
        }
    }
    if detail > 0.6 {
        for _ in 0..4 {
            let bunch = Grid::ellipsoid(
                crown + dice.heading() * 0.5 - Vec3::Y * 0.5,
                Vec3::new(0.18, 0.3, 0.18),
                5,
            );
            sketch.sheet(&bunch, Paint::new(0xc0802c, Finish::Matting));
        }
    }
}

fn reeds(sketch: &mut Sketch, root: Vec3, detail: f32, dice: &mut Dice) {
    let tallest = dice.between(2.0, 3.2);
    let green = rgb(0x6f8a45).lerp(rgb(0x9aa555), dice.between(0.0, 1.0));
    let close = detail > 0.6;
    for _ in 0..if close { 8 } else { 5 } {
        let foot = root + dice.heading() * dice.between(0.0, 0.55 / detail.sqrt());
        let height = tallest * dice.between(0.65, 1.0);
        let bend = dice.heading() * dice.between(0.1, 0.6);
        let stem = |t: f32| foot + Vec3::Y * height * t + bend * t * t;
        let colours = [green * 0.4, green * 1.1];
        if !close {
            sketch.blade(&[foot, stem(1.0)], dice.heading() * 0.055 / detail, colours, [0.0, 0.1]);
            continue;
        }
        sketch.blade(&[0.0, 0.55, 1.0].map(stem), dice.heading() * 0.014, colours, [0.0, 0.1]);
        for t in [0.25, 0.42, 0.58, 0.74] {
            let out = dice.heading();
            let leaf = [stem(t), stem(t) + out * 0.45 + Vec3::Y * dice.between(0.2, 0.6)];
            let side = out.cross(Vec3::Y) * 0.02 + Vec3::Y * 0.025;
            sketch.blade(
                &leaf,
                side,
                [green * (0.4 + t * 0.6), green * 1.2],
                [0.1 * t * t, 0.14 * t],
            );
        }
        let plume = [stem(1.06) + bend * 0.1, stem(0.88)];
        sketch.blade(&plume, dice.heading() * 0.035, [rgb(0xd8c598), rgb(0xa8945f)], [0.11, 0.08]);
    }
}

fn barley(sketch: &mut Sketch, root: Vec3, dice: &mut Dice) {
    let ripe = rgb(0xcfa858).lerp(rgb(0xb8a052), dice.between(0.0, 1.0));
    for _ in 0..8 {
        let foot = root + dice.heading() * dice.between(0.0, 0.3);
        let top = foot + Vec3::Y * dice.between(0.5, 0.72) + dice.heading() * 0.1;
        sketch.blade(
            &[foot, top + (top - foot) * 0.15],
            dice.heading() * 0.014,
            [rgb(0x7a7a38), ripe],
            [0.0, 0.04],
        );
        let ear = [top - (top - foot) * 0.1, top + (top - foot) * 0.22 + dice.heading() * 0.04];
        sketch.blade(&ear, dice.heading() * 0.012, [ripe * 0.85, ripe * 1.2], [0.035, 0.055]);
    }
}

fn grass(sketch: &mut Sketch, root: Vec3, detail: f32, dice: &mut Dice) {
    let green = rgb(0x66843c).lerp(rgb(0x9a9a52), dice.between(0.0, 1.0));
    let height = 0.1 + 0.3 * dice.between(0.0, 1.0).powi(2);
    for _ in 0..(7.0 * detail * detail.sqrt()) as usize {
        let out = dice.heading();
        let foot = root + out * dice.between(0.0, 0.14 * detail);
        let tip = foot + (out * 0.5 + Vec3::Y) * height * dice.between(0.6, 1.0);
        sketch.blade(
            &[foot, tip],
            out.cross(Vec3::Y) * 0.013 / detail.sqrt(),
            [green * 0.55, green * 1.1],
            [0.0, 0.025],
        );
    }
}

fn sedge(sketch: &mut Sketch, root: Vec3, detail: f32, dice: &mut Dice) {
    let green = rgb(0x4f7036).lerp(rgb(0x869648), dice.between(0.0, 1.0));
    let height = dice.between(0.45, 1.0);
    for _ in 0..(22.0 * detail) as usize {
        let (out, splay) = (dice.heading(), dice.between(0.1, 0.7));
        let reach = height * dice.between(0.6, 1.0);
        let spine = |t: f32| {
            root + (out * (0.1 + splay * t * t) + Vec3::Y * t * (1.0 - 0.35 * splay * t)) * reach
        };
        let side = out.cross(Vec3::Y) * 0.009 / detail;
        sketch.blade(&[0.0, 0.6, 1.0].map(spine), side, [green * 0.4, green * 1.15], [0.0, 0.04]);
    }
}

/// A ball of leaves, which is darker within and below.
fn foliage(
    sketch: &mut Sketch,
    centre: Vec3,
    radius: f32,
    leaf: f32,
    green: Vec3,
    dice: &mut Dice,
) {
    for _ in 0..((9.0 * radius * radius / (leaf * leaf)) as usize).max(4) {
        let (rise, run) = dice.between(-0.7, 1.5).sin_cos();
        let (out, depth) = (dice.heading() * run + Vec3::Y * rise * 0.8, dice.between(0.5, 1.0));
        let from = centre + out * radius * depth;
        let toward = (out + dice.heading() * 0.9).normalize_or(Vec3::Y);
        let side = toward.cross(dice.heading() + Vec3::Y * 0.6).normalize_or(Vec3::X) * 0.33;
        let shade = green * (0.3 + 0.5 * depth + 0.3 * rise);
        let sway = 0.03 * radius;
        sketch.blade(&[from + toward * leaf, from], side * leaf, [shade * 1.15, shade], [sway; 2]);
    }
}

fn thorn(sketch: &mut Sketch, root: Vec3, detail: f32, dice: &mut Dice) {
    let size = dice.between(0.16, 0.36);
    let green = rgb(0x647a48).lerp(rgb(0x969668), dice.between(0.0, 1.0));
    for _ in 0..3 {
        let centre = root + (dice.heading() * 0.7 + Vec3::Y * dice.between(0.4, 1.1)) * size;
        foliage(sketch, centre, size, 0.2 * size / detail, green, dice);
    }
}

fn poplar(sketch: &mut Sketch, root: Vec3, detail: f32, dice: &mut Dice) {
    let height = dice.between(4.5, 8.5);
    let green = rgb(0x5c7c40).lerp(rgb(0x869652), dice.between(0.0, 1.0));
    let fork = root + (Vec3::Y * 0.3 + dice.heading() * 0.06) * height;
    // Leaves draw from a stream of their own, so that the boughs stay put as the detail changes.
    let mut leaves = Dice::at(fork.xz());
    let (bark, sides) = (Paint::new(0x7a6c58, Finish::Wood), if detail > 0.6 { 6 } else { 3 });
    for bough in 0..11 {
        let up = bough as f32 / 10.0;
        let out = Quat::from_rotation_y(bough as f32 * TAU * 0.382 + dice.about(0.4)) * Vec3::Z;
        let end = fork
            + (out * dice.between(0.2, 0.36) * (1.1 - up * up) + Vec3::Y * (0.14 + 0.5 * up))
                * height;
        if detail > 0.25 || bough == 10 {
            let elbow = fork.lerp(end, 0.5) + out * 0.04 * height;
            let foot = root + out * 0.12 - Vec3::Y * 0.2;
            let path = [foot.extend(0.13), fork.extend(0.11), elbow.extend(0.06), end.extend(0.02)];
            sketch.sheet(&Grid::tube(&path, sides), bark);
        }
        foliage(sketch, end, dice.between(0.13, 0.2) * height, 0.2 / detail, green, &mut leaves);
    }
}

fn litter(sketch: &mut Sketch, root: Vec3, dice: &mut Dice) {
    let kind = dice.between(0.0, 1.0);
    if kind < 0.4 {
        for _ in 0..4 {
            let (from, out) =
                (root + dice.heading() * dice.between(0.0, 0.3) + Vec3::Y * 0.008, dice.heading());
            let straw = [from, from + out * dice.between(0.1, 0.24) + Vec3::Y * 0.008];
            sketch.blade(
                &straw,
                out.cross(Vec3::Y) * 0.005,
                [rgb(0xa88c54), rgb(0xc4aa6c)],
                [0.0; 2],
            );
        }
        return;
    }
    let size = 0.014 + 0.04 * dice.between(0.0, 1.0).powi(3);
    let (colour, height) = if kind < 0.52 { (0xa8704c, 0.3) } else { (0x97805f, 0.7) };
    let rings = [(1.2, -0.3), (0.75, 0.8), (0.01, 1.0)];
    let stretch = dice.heading();
    let lump = Grid::around(4, rings.len(), |out, row| {
        root + ((out + stretch * out.dot(stretch) * 0.6) * rings[row].0
            + Vec3::Y * rings[row].1 * height)
            * size
    });
    sketch.sheet(&lump, Paint::new(colour, Finish::Plain).times(dice.between(0.8, 1.3)));
}

fn tamarisk(sketch: &mut Sketch, root: Vec3, detail: f32, dice: &mut Dice) {
    let size = dice.between(1.1, 2.6);
    let green = rgb(0x84927a).lerp(rgb(0x66804a), dice.between(0.0, 1.0));
    for _ in 0..6 {
        let end = root
            + (dice.heading() * dice.between(0.15, 0.6) + Vec3::Y * dice.between(0.5, 1.0)) * size;
        if detail > 0.4 {
            sketch.pole(root, end, 0.02, Paint::new(0x66503c, Finish::Wood));
        }
        for _ in 0..(70.0 * detail * detail).max(4.0) as usize {
            let up = dice.between(0.3, 1.05);
            let from = root.lerp(end, up) + dice.heading() * dice.between(0.0, 0.16) * size;
            let tip = from
                + (dice.heading() + Vec3::Y * dice.between(0.0, 1.2)) * size * 0.15
                    / detail.max(0.2).sqrt();
            let side = (dice.heading() + Vec3::Y * 0.4) * size * 0.013 / detail.max(0.15);
            sketch.blade(&[from, tip], side, [green * 0.65 * up, green * 1.15], [0.02, 0.05]);
        }
    }
}
