//! A vault of reed bundles and mats, which stands in the walls that the model walks between.

use std::f32::consts::PI;

use bevy::prelude::*;

use crate::{
    settlement::{Building, Wall},
    view::{
        finishes::Finish,
        grid::Grid,
        noise::{Dice, ramp, smooth},
        sketch::{INDOORS, Paint, Sketch, Vertex, lift},
    },
};

const REED: u32 = 0xc4a565;
const MAT: u32 = 0xb99f68;
const ROPE: u32 = 0x8d7143;
const RIB_SPACING: f32 = 1.45;
/// A rib's radius at the ground and at the crown.
const RIB: [f32; 2] = [0.19, 0.09];
/// Metres from the outline to the middle of the ribs and of the end screens.
const INSET: f32 = 0.2;
/// The courses of mats from one foot of the arch to the other.
const COURSES: usize = 7;

struct Vault<'a> {
    house: &'a Building,
    /// Half its width and half its length, between the middles of the ribs.
    half: Vec2,
    height: f32,
}

impl<'a> Vault<'a> {
    fn of(house: &'a Building) -> Self {
        Self { house, half: house.outline.half - INSET, height: house.roof - house.floor - INSET }
    }

    fn at(&self, x: f32, y: f32, height: f32) -> Vec3 {
        lift(self.house.outline.to_world(Vec2::new(x, y)), self.house.floor + height)
    }

    /// `round` runs from 0 at one foot to 1 at the other, and `out` is metres outside the ribs' line.
    fn arch(&self, round: f32, y: f32, out: f32) -> Vec3 {
        let (sin, cos) = (PI * round).sin_cos();
        self.at(
            (self.half.x + out) * cos,
            y,
            (self.height + out + 0.05) * sin.abs().powf(0.8) - 0.05,
        )
    }

    /// The arch's height above a point across the floor.
    fn headroom(&self, x: f32) -> f32 {
        self.height * (1.0 - (x / self.half.x).powi(2)).max(0.0).powf(0.4)
    }

    fn bays(&self) -> usize {
        (2.0 * self.half.y / RIB_SPACING).round() as usize
    }

    /// Inside, the light dies away from the open end.
    fn shade(&self, vertex: &mut Vertex) {
        let ahead = vertex.position + vertex.normal * 0.25;
        let (local, height) = (self.house.outline.to_local(ahead.xz()), ahead.y - self.house.floor);
        let is_inside = local.abs().cmplt(self.half).all() && height < self.headroom(local.x);
        vertex.openness =
            if is_inside { self.indoors(local.y) } else { 0.62.lerp(1.0, ramp(0.0, 1.4, height)) };
    }

    fn indoors(&self, y: f32) -> f32 {
        INDOORS * 0.7.lerp(1.0, ramp(self.half.y, -self.half.y, y))
    }
}

/// As seen from far off.
pub fn silhouette(sketch: &mut Sketch, house: &Building) {
    let vault = Vault::of(house);
    // The first and last rows close the ends.
    let shell = Grid::new(7, 4, |column, row| {
        let y = if row < 2 { vault.half.y } else { -vault.half.y };
        if row % 3 == 0 { vault.at(0.0, y, 0.0) } else { vault.arch(column as f32 / 6.0, y, 0.1) }
    });
    sketch.sheet(&flipped(&shell), Paint::new(MAT, Finish::Matting));
}

pub fn whole(house: &Building) -> Sketch {
    let (vault, mut dice) = (Vault::of(house), Dice::at(house.outline.centre));
    let mut sketch = Sketch::default();
    frame(&mut sketch, &vault, &mut dice);
    let is_screen =
        |wall: &&Wall| house.outline.to_local(wall.rect.centre).y.abs() > vault.half.y - 0.1;
    for wall in house.walls.iter().filter(is_screen) {
        screen(&mut sketch, &vault, wall, &mut dice);
    }
    columns(&mut sketch, &vault, &mut dice);
    sketch.vertices.iter_mut().for_each(|vertex| vault.shade(vertex));
    covering(&mut sketch, &vault, &mut dice);
    let floor = Grid::new(2, 5, |column, row| {
        let share = Vec2::new(2.0 * column as f32 - 1.0, 1.0 - row as f32 / 2.0);
        vault.at(share.x * vault.half.x, share.y * vault.half.y, 0.008)
    });
    for vertex in sketch.sheet(&floor, Paint::new(0xa58a58, Finish::Matting)) {
        vertex.openness = vault.indoors(house.outline.to_local(vertex.position.xz()).y);
    }
    sketch
}

/// The same sheet, seen from its other side.
fn flipped(grid: &Grid) -> Grid {
    Grid::new(grid.columns, grid.rows(), |column, row| {
        grid.points[(row + 1) * grid.columns - 1 - column]
    })
}

/// Reeds tied together along a path, whose points have their radius in `w`.
fn bundle(sketch: &mut Sketch, path: &[Vec4], dice: &mut Dice) {
    const SIDES: usize = 10;
    let stalks: [f32; SIDES] = std::array::from_fn(|_| dice.between(0.75, 1.2));
    let vertices = sketch.sheet(&Grid::tube(path, SIDES), Paint::new(REED, Finish::Wood));
    for (index, vertex) in vertices.iter_mut().enumerate() {
        vertex.colour *= stalks[index % (SIDES + 1) % SIDES];
    }
    for leg in path.windows(2) {
        let reach = 0.022 / leg[0].xyz().distance(leg[1].xyz());
        let tie =
            [0.5 - reach, 0.5 + reach].map(|share| leg[0].lerp(leg[1], share) + Vec4::W * 0.012);
        sketch.sheet(&Grid::tube(&tie, SIDES), Paint::new(ROPE, Finish::Plain));
    }
}

/// The ribs, and the thin bundles that run along them to carry the mats.
fn frame(sketch: &mut Sketch, vault: &Vault, dice: &mut Dice) {
    const JOINTS: usize = 20;
    let bays = vault.bays();
    for rib in 0..=bays {
        let y = vault.half.y * (2.0 * rib as f32 / bays as f32 - 1.0);
        // Those at the ends frame the mats; the others lie under them.
        let (out, girth) = if rib % bays == 0 { (0.04, 1.15) } else { (-0.06, 0.9) };
        let joint = |joint| {
            let round = joint as f32 / JOINTS as f32;
            vault.arch(round, y, out).extend(girth * RIB[0].lerp(RIB[1], (PI * round).sin()))
        };
        bundle(sketch, &(0..=JOINTS).map(joint).collect::<Vec<_>>(), dice);
    }
    for purlin in 1..22 {
        let [from, to] = [-1.0, 1.0].map(|end| {
            vault.arch(purlin as f32 / 22.0, end * (vault.half.y + dice.between(0.2, 0.45)), 0.01)
        });
        let paint = Paint::new(REED, Finish::Wood).times(dice.between(0.7, 1.0));
        sketch.pole(from, to, 0.028, paint);
    }
}

/// Mats of different ages that lap over the course below and sag between the ribs, with a lining.
fn covering(sketch: &mut Sketch, vault: &Vault, dice: &mut Dice) {
    let bays = vault.bays();
    let along = |bay: f32| vault.half.y * (2.0 * bay / bays as f32 - 1.0);
    for (course, bay) in (0..COURSES).flat_map(|course| (0..bays).map(move |bay| (course, bay))) {
        let (lap, proud) = (dice.between(0.08, 0.25), dice.between(0.0, 0.025));
        let mat = Grid::new(5, 5, |column, row| {
            let (across, up) = (column as f32 / 4.0, row as f32 / 4.0);
            let round =
                ((course as f32 + (-lap).lerp(1.0 + lap, up)) / COURSES as f32).clamp(0.0, 1.0);
            let from_crown = (round - 0.5).abs() * COURSES as f32;
            let below_middle = from_crown - (course as f32 - (COURSES / 2) as f32).abs();
            let out = 0.15 + proud + 0.05 * below_middle - 0.045 * (PI * across).sin();
            vault.arch(round, along(bay as f32 + (-0.03).lerp(1.03, across)), out)
        });
        let mut paint = Paint::new(MAT, Finish::Matting).times(dice.between(0.75, 1.3));
        paint.colour = paint.colour.lerp(Vec3::splat(paint.colour.y), dice.between(0.0, 0.25));
        for vertex in sketch.sheet(&flipped(&mat), paint) {
            let height = vertex.position.y - vault.house.floor;
            let splashed = ramp(0.5 + 0.6 * smooth(vertex.position.xz(), 31), 0.0, height);
            vertex.colour *= 1.0 - 0.4 * splashed;
            vertex.openness = 0.62.lerp(1.0, ramp(0.0, 1.4, height));
        }
    }
    // Thin bundles hold the mats down, over each rib and along each lap.
    for rib in 1..bays {
        let hoop: Vec<_> = (0..=16)
            .map(|joint| vault.arch(joint as f32 / 16.0, along(rib as f32), 0.2).extend(0.05))
            .collect();
        sketch.sheet(
            &Grid::tube(&hoop, 6),
            Paint::new(REED, Finish::Wood).times(dice.between(0.8, 1.1)),
        );
    }
    for course in 1..COURSES {
        let stop = |stop| {
            let round = course as f32 / COURSES as f32 + dice.about(0.004);
            vault.arch(round, along(stop as f32) * 1.05, 0.18).extend(0.035)
        };
        let path: Vec<_> = (0..=bays).map(stop).collect();
        sketch.sheet(&Grid::tube(&path, 5), Paint::new(REED, Finish::Wood).times(0.7));
    }
    let lining = Grid::new(bays + 1, 21, |column, row| {
        vault.arch(row as f32 / 20.0, along(column as f32), 0.05)
    });
    for vertex in sketch.sheet(&lining, Paint::new(MAT, Finish::Matting).times(0.85)) {
        vertex.openness = vault.indoors(vault.house.outline.to_local(vertex.position.xz()).y);
    }
}

/// Fills a part of an end wall up to the arch: matting below, and an open lattice above.
fn screen(sketch: &mut Sketch, vault: &Vault, wall: &Wall, dice: &mut Dice) {
    const MATTED: f32 = 1.35;
    const MESH: f32 = 0.17;
    let middle = vault.house.outline.to_local(wall.rect.centre);
    let [left, right] = [-1.0, 1.0]
        .map(|side| (middle.x + side * wall.rect.half.x).clamp(-vault.half.x, vault.half.x));
    let bottom = wall.bottom - vault.house.floor;
    let reed = Paint::new(REED, Finish::Wood);
    if bottom < MATTED {
        let panel = Grid::new(13, 3, |column, row| {
            let x = left.lerp(right, column as f32 / 12.0);
            vault.at(x, middle.y, vault.headroom(x).min(MATTED) * row as f32 / 2.0)
        });
        for face in [flipped(&panel), panel] {
            let mat = Paint::new(MAT, Finish::Matting);
            // Laid by position, as the arch cuts the panel's rows short.
            for vertex in sketch.sheet(&face, mat) {
                let across = vault.house.outline.to_local(vertex.position.xz()).x;
                *vertex = mat.vertex(
                    vertex.position,
                    vertex.normal,
                    Vec2::new(across, vertex.position.y),
                );
            }
        }
    }
    let sill = bottom.max(MATTED);
    let is_within =
        |point: &Vec2| (left..=right).contains(&point.x) && point.y <= vault.headroom(point.x);
    let mut cane = |start: Vec2, direction: Vec2, radius: f32| {
        let mut points =
            (0..200).map(|step| start + direction * 0.04 * step as f32).filter(is_within);
        if let (Some(from), Some(to)) = (points.next(), points.next_back()) {
            let [from, to] =
                [from, to].map(|end| vault.at(end.x, middle.y + 0.012 * direction.x, end.y));
            sketch.pole(from, to, radius, reed.times(dice.between(0.8, 1.15)));
        }
    };
    cane(Vec2::new(left, sill), Vec2::X, 0.06);
    let reach = ((vault.half.x + vault.height) / MESH) as i32;
    for (slant, index) in
        [-1.0, 1.0].into_iter().flat_map(|slant| (-reach..=reach).map(move |index| (slant, index)))
    {
        // Every part of the wall shares one lattice, so that its canes run on across the joins.
        let start = Vec2::new(index as f32 * MESH + slant * 0.6 * (sill - MATTED), sill);
        cane(start, Vec2::new(slant * 0.6, 1.0), 0.017);
    }
}

/// Tall bundles at both ends, as far apart as the doorway is wide, whose heads stand above the vault.
fn columns(sketch: &mut Sketch, vault: &Vault, dice: &mut Dice) {
    let house = vault.house;
    let lintel = house.walls.iter().find(|wall| wall.bottom > house.floor);
    let aside = lintel.map_or(0.0, |lintel| lintel.rect.half.x) + RIB[0];
    for (side, end) in [(-1.0, -1.0), (1.0, -1.0), (-1.0, 1.0), (1.0, 1.0)] {
        let (top, lean) = (vault.height + dice.between(0.45, 0.7), dice.about(0.06));
        let joint = |joint| {
            let up = joint as f32 / 9.0;
            let point = vault.at(
                side * aside + lean * up,
                end * (vault.half.y + 0.1 * up),
                top * up - 0.05,
            );
            point.extend(RIB[0].lerp(RIB[1], up))
        };
        let path: Vec<_> = (0..=9).map(joint).collect();
        bundle(sketch, &path, dice);
        for _ in 0..26 {
            let outward = dice.heading() * dice.between(0.2, 1.0);
            let root = path[9].xyz() + outward * 0.07 - Vec3::Y * 0.1;
            let tip = root + outward * 0.17 + Vec3::Y * dice.between(0.35, 0.65);
            sketch.pole(
                root,
                tip,
                0.014,
                Paint::new(REED, Finish::Plain).times(dice.between(0.8, 1.25)),
            );
        }
    }
}
