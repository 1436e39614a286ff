//! The outlying fields: banked plots in strips, and raised canals that feed them from the river.
//!
//! They are laid out on a sheared grid, whose `x` crosses the strips and whose `y` runs along them.

use bevy::prelude::*;

use super::cover::Cover;
use crate::view::{
    finishes::Finish,
    grid::Grid,
    noise::{lattice, smooth},
    sketch::{Paint, Sketch, Vertex, lift, rgb},
};

/// The width of a strip and the length of a plot, in metres.
const PLOT: Vec2 = Vec2::new(24.0, 21.0);
/// A canal runs beside one strip in this many.
const STRIPS_A_CANAL: i32 = 3;
/// Metres: the length of a stretch of canal, the longest canal, and from its middle to a plot.
const STRETCH: f32 = 7.0;
const LONGEST_CANAL: f32 = 230.0;
const CANAL_ROOM: f32 = 2.6;
/// Larger tiles are lost in the haze.
const LAST_LEVEL: u8 = 5;
/// Across a canal and across a plot's bank: metres to the side, metres up, and colour.
const CANAL: [(f32, f32, u32); 7] = [
    (-2.7, -0.1, 0x6f7d48),
    (-1.7, 0.55, 0xa08a66),
    (-1.05, 0.3, 0x5a5238),
    (0.0, 0.1, 0x4a4a34),
    (1.05, 0.3, 0x5a5238),
    (1.7, 0.55, 0x8a8a56),
    (2.7, -0.1, 0x6f7d48),
];
const CANAL_WATER: f32 = 0.36;
const BANK: [(f32, f32, u32); 3] =
    [(-0.6, 0.0, 0x857650), (0.0, 0.3, 0xad9670), (0.6, 0.0, 0x77784a)];

#[derive(Clone, Copy, PartialEq)]
pub enum Crop {
    Young,
    Ripe,
    Stubble,
    Fallow,
    Flooded,
}

/// The wandering of the grid, which differs from seed to seed.
#[derive(Clone, Copy)]
pub struct Survey(pub f32);

impl Survey {
    fn wander(self, along: f32, salt: u32) -> f32 {
        smooth(Vec2::new(along, self.0), salt)
    }

    fn sway(self, y: f32) -> f32 {
        60.0 * self.wander(y / 170.0, 20) + 7.0 * self.wander(y / 45.0, 21)
    }

    fn slant(self, x: f32) -> f32 {
        50.0 * self.wander(x / 130.0, 22) + 8.0 * self.wander(x / 24.0, 23)
    }

    fn to_grid(self, point: Vec2) -> Vec2 {
        let x = point.x + self.sway(point.y);
        Vec2::new(x, point.y + self.slant(x))
    }

    fn to_map(self, at: Vec2) -> Vec2 {
        let y = at.y - self.slant(at.x);
        Vec2::new(at.x - self.sway(y), y)
    }

    /// Metres across the grid to the nearest line that a canal may follow.
    pub fn off_canal(self, point: Vec2) -> f32 {
        let pitch = PLOT.x * STRIPS_A_CANAL as f32;
        (((point.x + self.sway(point.y)) / pitch + 0.5).fract_gl() - 0.5).abs() * pitch
    }
}

/// A strip, and a place along it.
#[derive(Clone, Copy)]
struct Plot(IVec2);

impl Plot {
    fn stagger(strip: i32) -> f32 {
        lattice(IVec2::new(strip, 0), 24)
    }

    fn at(on_grid: Vec2) -> Self {
        let strip = (on_grid.x / PLOT.x).floor() as i32;
        Self(IVec2::new(strip, (on_grid.y / PLOT.y - Self::stagger(strip)).floor() as i32))
    }

    /// On the grid, less the room that a canal takes.
    fn bounds(self) -> Rect {
        let low = (self.0.as_vec2() + Vec2::Y * Self::stagger(self.0.x)) * PLOT;
        let room = |edge: i32| if edge.rem_euclid(STRIPS_A_CANAL) == 0 { CANAL_ROOM } else { 0.0 };
        Rect { min: low + Vec2::X * room(self.0.x), max: low + PLOT - Vec2::X * room(self.0.x + 1) }
    }

    fn point(self, share: Vec2, cover: &Cover) -> Vec2 {
        cover.survey.to_map(self.bounds().min + self.bounds().size() * share)
    }

    fn crop(self, cover: &Cover) -> Option<Crop> {
        let crop = match lattice(self.0, cover.survey.0 as u32) {
            0.0..0.3 => Crop::Young,
            0.3..0.52 => Crop::Ripe,
            0.52..0.66 => Crop::Stubble,
            0.66..0.86 => Crop::Fallow,
            0.86..0.9 => Crop::Flooded,
            _ => return None,
        };
        let places = [Vec2::splat(0.5), Vec2::ZERO, Vec2::X, Vec2::Y, Vec2::ONE];
        places.into_iter().all(|at| cover.is_farmable(self.point(at, cover))).then_some(crop)
    }

    fn draw(self, crop: Crop, level: u8, cover: &Cover, sketches: &mut Sketches) {
        let [dark, light] = match crop {
            Crop::Young => [0x55733c, 0x7a9048],
            Crop::Ripe => [0xb59a52, 0xd0b36a],
            Crop::Stubble => [0xa08c5e, 0xbca878],
            Crop::Fallow => [0x7d664a, 0x9a8260],
            Crop::Flooded => [0x54482f, 0x5a5238],
        }
        .map(rgb);
        let (furrows, rows) = if level <= 3 { (18, 5) } else { (2, 2) };
        let surface = Grid::new(furrows + 1, rows + 1, |column, row| {
            let share = Vec2::new(column as f32 / furrows as f32, 1.0 - row as f32 / rows as f32);
            on_ground(self.point(share, cover), level, cover)
        });
        let own = lattice(self.0, 26);
        let soil = sketches.land.sheet(&surface, Paint::new(0, Finish::Earth));
        for (index, vertex) in soil.iter_mut().enumerate() {
            let (at, furrow) = (vertex.position.xz(), (index % (furrows + 1) % 2) as f32);
            vertex.colour =
                dark.lerp(light, 0.4 * own + 0.35 * smooth(at / 6.0, 27) + 0.25 * furrow);
        }
        if crop == Crop::Flooded {
            flood(sketches.water, &surface, 0.08);
        }
        let corners = [Vec2::ZERO, Vec2::X, Vec2::ONE, Vec2::Y, Vec2::ZERO];
        for side in corners.windows(2) {
            let along = |step| self.point(side[0].lerp(side[1], step as f32 / rows as f32), cover);
            ridge(sketches.land, &(0..=rows).map(along).collect::<Vec<_>>(), &BANK, level, cover);
        }
    }
}

/// What grows at a point, if it is well inside a plot.
pub fn crop_at(point: Vec2, cover: &Cover) -> Option<Crop> {
    let on_grid = cover.survey.to_grid(point);
    let plot = Plot::at(on_grid);
    plot.bounds().inflate(-0.7).contains(on_grid).then(|| plot.crop(cover))?
}

pub struct Sketches<'a> {
    pub land: &'a mut Sketch,
    pub water: &'a mut Sketch,
}

/// Draws the plots and the stretches of canal whose middles are in a tile.
pub fn draw(tile: Rect, level: u8, cover: &Cover, mut sketches: Sketches) {
    if level > LAST_LEVEL {
        return;
    }
    let is_own = |point: Vec2| point.cmpge(tile.min).all() && point.cmplt(tile.max).all();
    // The shear moves a point by less than this.
    let reach = Rect { min: tile.min, max: tile.max + 70.0 };
    let (first, last) = (Plot::at(reach.min).0 - 1, Plot::at(reach.max).0 + 1);
    for strip in first.x..=last.x {
        for plot in (first.y..=last.y).map(|place| Plot(IVec2::new(strip, place))) {
            if is_own(plot.point(Vec2::splat(0.5), cover))
                && let Some(crop) = plot.crop(cover)
            {
                plot.draw(crop, level, cover, &mut sketches);
            }
        }
        if strip.rem_euclid(STRIPS_A_CANAL) != 0 {
            continue;
        }
        let on_canal = |step: i32| {
            let y = step as f32 * STRETCH;
            Vec2::new(strip as f32 * PLOT.x - cover.survey.sway(y), y)
        };
        let steps = (tile.min.y / STRETCH) as i32 - 1..=(tile.max.y / STRETCH) as i32 + 1;
        for step in steps.filter(|&step| is_own(on_canal(step))) {
            // It must run unbroken from the river, which lies to the north.
            let upstream =
                (0..(LONGEST_CANAL / STRETCH) as i32).map(|back| on_canal(step + 1 - back));
            let mut dry = upstream.take_while(|&point| cover.can_carry_canal(point));
            let shore = |point| cover.terrain().shore_distance(point);
            let leads_inland = shore(on_canal(step + 1)) > shore(on_canal(step)).max(0.0);
            if leads_inland && dry.any(|point| shore(point) < 0.0) {
                let path = [on_canal(step), on_canal(step + 1)];
                ridge(sketches.land, &path, &CANAL, level, cover);
                let surface = Grid::new(2, 2, |column, row| {
                    on_ground(path[1 - row], level, cover)
                        + Vec3::X * 1.25 * (2.0 * column as f32 - 1.0)
                });
                flood(sketches.water, &surface, CANAL_WATER);
            }
        }
    }
}

/// Coarse tiles cut across the ground's hollows, so what lies on them must lie higher.
fn on_ground(point: Vec2, level: u8, cover: &Cover) -> Vec3 {
    lift(point, cover.height(point, 0) + 0.02 + 0.006 * f32::from(level * level))
}

/// A bank of earth with this cross-section, along a path.
fn ridge(
    sketch: &mut Sketch,
    path: &[Vec2],
    section: &[(f32, f32, u32)],
    level: u8,
    cover: &Cover,
) {
    let run = path[path.len() - 1] - path[0];
    // Stretches that run north and south share one sideways direction, so that they join.
    let across = if run.y.abs() > run.x.abs() {
        Vec2::NEG_X * run.y.signum()
    } else {
        Vec2::Y * run.x.signum()
    };
    let grid = Grid::new(section.len(), path.len(), |column, row| {
        on_ground(path[row], level, cover) + lift(across * section[column].0, section[column].1)
    });
    let vertices = sketch.sheet(&grid, Paint::new(0, Finish::Earth));
    vertices
        .iter_mut()
        .zip(section.iter().cycle())
        .for_each(|(vertex, at)| vertex.colour = rgb(at.2));
}

/// Shallow water over a sheet, with what `water.wesl` reads.
fn flood(water: &mut Sketch, over: &Grid, depth: f32) {
    water.triangles.extend(over.triangles(water.vertices.len()));
    water.vertices.extend(over.points.iter().map(|&point| Vertex {
        position: point + Vec3::Y * depth,
        colour: Vec3::new(0.8, 30.0, 0.0),
        ..default()
    }));
}
