//! The geometry of each solid form, about its own origin.

use bevy::{math::Affine3A, prelude::*};

use super::{
    pottery,
    shapes::{Form, Part},
};
use crate::view::{
    friezes::Frieze,
    grid::Grid,
    noise::{Dice, ramp},
    sketch::{Paint, Sketch, lift},
};

/// How closely a thing is seen.
#[derive(Clone, Copy, Debug, PartialEq, PartialOrd)]
pub enum Fineness {
    Far,
    Near,
    InHand,
}

impl Fineness {
    /// For something round. The gap between a side and its arc is then the same at any radius.
    pub(super) fn sides(self, radius: f32) -> usize {
        let (density, least) = match self {
            Self::Far => (14.0, 3),
            Self::Near => (32.0, 4),
            Self::InHand => (52.0, 8),
        };
        ((density * radius.sqrt()).round() as usize).clamp(least, 28)
    }
}

/// A Catmull-Rom curve through the points, with `steps` pieces from each to the next.
pub fn spline(points: &[Vec4], steps: usize) -> Vec<Vec4> {
    let Some(last) = points.len().checked_sub(1) else { return Vec::new() };
    let at = |index: usize| points[index.min(last)];
    (0..=last * steps)
        .map(|step| {
            let (span, t) = (step / steps, (step % steps) as f32 / steps as f32);
            let [a, b, c, d] = [span.saturating_sub(1), span, span + 1, span + 2].map(at);
            let cubic = (3.0 * (b - c) + d - a) * t + 2.0 * a - 5.0 * b + 4.0 * c - d;
            b + 0.5 * t * (c - a + t * cubic)
        })
        .collect()
}

/// Draws one copy of one part.
pub struct Modeller<'a> {
    pub part: &'a Part,
    pub brightness: f32,
    pub fineness: Fineness,
    /// Of the object's footprint.
    pub half: Vec2,
    pub dice: &'a mut Dice,
}

impl Modeller<'_> {
    pub fn draw(mut self) -> Sketch {
        let mut sketch = Sketch::default();
        let (part, paint, fineness) = (self.part, self.paint(), self.fineness);
        match &part.form {
            &Form::Ball(x, y, z) => {
                let radii = Vec3::new(x, y, z);
                let middling = radii.element_sum() - radii.min_element() - radii.max_element();
                let ball = Grid::ellipsoid(Vec3::ZERO, radii, fineness.sides(middling).max(4));
                self.sheet(&mut sketch, ball);
            }
            &Form::Block(x, y, z) => self.block(&mut sketch, Vec3::new(x, y, z)),
            &Form::Pole(from, to, radius) => {
                sketch.pole(from, to, radius, paint);
            }
            Form::Tube(path) => {
                let path = self.curve(path);
                let radius = path.iter().fold(0.0, |widest, point| point.w.max(widest));
                self.sheet(&mut sketch, Grid::tube(&path, fineness.sides(radius)));
            }
            Form::Lathe(profile) => {
                let profile: Vec<_> = profile.iter().map(|at| at.extend(0.0).extend(0.0)).collect();
                let profile = self.curve(&profile);
                let radius = profile.iter().fold(0.0, |widest, point| point.x.max(widest));
                let point = |out: Vec3, row: usize| {
                    out * profile[row].x.max(0.001) + Vec3::Y * profile[row].y
                };
                let sides = fineness.sides(1.4 * radius).max(7);
                self.sheet(&mut sketch, Grid::around(sides, profile.len(), point));
            }
            Form::Pot(outline) | Form::PaintedPot(outline) => {
                let is_painted = matches!(part.form, Form::PaintedPot(_));
                let (vary, dice) = (part.vary, &mut *self.dice);
                pottery::build(&mut sketch, outline, is_painted, vary, paint, fineness, dice);
                let dent = self.dents();
                sketch.vertices.iter_mut().for_each(|at| at.position += dent(at.position));
            }
            &Form::Frieze(width, height) => self.frieze(&mut sketch, Vec2::new(width, height)),
            &Form::Stems { count, spread, height, splay } => {
                self.stems(&mut sketch, count, spread, height, splay);
            }
            &Form::Drape(width, drop) => self.drape(&mut sketch, Vec2::new(width, drop)),
            &Form::Net(width, drop) => self.net(&mut sketch, Vec2::new(width, drop)),
            &Form::Canopy(height) => self.canopy(&mut sketch, height),
            Form::Plant(plant) => plant.grow(&mut sketch, Vec3::ZERO, 1.0, self.dice),
            Form::Flame(_) | Form::Smoke(_) | Form::Shape(_) | Form::OneOf(_) => {}
        }
        sketch
    }

    fn paint(&self) -> Paint {
        Paint { colour: self.part.colour.0, finish: self.part.finish }.times(self.brightness)
    }

    /// The colour at a share of the way from its start to its end.
    fn colour(&self, share: f32) -> Vec3 {
        let (start, end) = (self.part.colour, self.part.fade.unwrap_or(self.part.colour));
        start.0.lerp(end.0, ramp(0.25, 1.0, share)) * self.brightness
    }

    fn curve(&self, points: &[Vec4]) -> Vec<Vec4> {
        spline(points, if self.part.smooth && self.fineness > Fineness::Far { 3 } else { 1 })
    }

    /// How far `rough` moves a point. It depends only on the point, so that seams stay shut.
    fn dents(&mut self) -> impl Fn(Vec3) -> Vec3 + use<> {
        let phase = Vec3::new(self.dice.angle(), self.dice.angle(), self.dice.angle());
        let depth = self.part.rough;
        // Deeper dents are also wider.
        let pitch = (0.32 / depth.max(1e-3)).min(22.0);
        move |point| {
            if depth == 0.0 {
                return Vec3::ZERO;
            }
            let at = point * pitch;
            let broad = (at.yzx() + 0.6 * at.zxy() + phase).map(f32::sin);
            let fine = (2.3 * at.zxy() - 1.1 * at + phase.yzx()).map(f32::sin);
            (0.65 * broad + 0.35 * fine) * depth * Vec3::new(1.0, 0.4, 1.0)
        }
    }

    fn sheet(&mut self, sketch: &mut Sketch, mut grid: Grid) {
        let dent = self.dents();
        grid.points.iter_mut().for_each(|point| *point += dent(*point));
        let last_row = (grid.rows() - 1) as f32;
        for (index, vertex) in sketch.sheet(&grid, self.paint()).iter_mut().enumerate() {
            vertex.colour = self.colour((index / grid.columns) as f32 / last_row);
        }
    }

    /// A sheet that is seen from both sides; `back` leads from its face to its back.
    fn two_sided(&mut self, sketch: &mut Sketch, face: &Grid, back: Vec3) {
        let columns = face.columns;
        let reverse = Grid::new(columns, face.rows(), |column, row| {
            face.points[(row + 1) * columns - 1 - column] + back
        });
        sketch.sheet(face, self.paint());
        sketch.sheet(&reverse, self.paint());
    }

    fn block(&mut self, sketch: &mut Sketch, size: Vec3) {
        let is_near = self.fineness > Fineness::Far;
        let least = size.min_element();
        let is_rounded = least > if is_near { 0.1 } else { 0.5 };
        let rounding = if is_rounded { (0.18 * least).clamp(0.03, 0.07) } else { 0.0 };
        let cell = if is_near && self.part.rough > 0.0 { 0.3 } else { f32::MAX };
        let base = Affine3A::from_translation(Vec3::Y * size.y / 2.0);
        let dent = self.dents();
        for vertex in sketch.block(base, size / 2.0, rounding, cell, self.paint()) {
            vertex.colour = self.colour(vertex.position.y / size.y);
            vertex.position += dent(vertex.position);
        }
    }

    fn frieze(&mut self, sketch: &mut Sketch, size: Vec2) {
        let (frieze, paint) = (Frieze::any(self.dice), self.paint());
        sketch.quad(|corner| {
            let position = (corner * size * Vec2::new(0.5, 1.0)).extend(0.0);
            let mut vertex = paint.vertex(position, Vec3::Z, Vec2::ZERO);
            vertex.uv = frieze.uv(Vec2::new(0.5 + 0.5 * corner.x, corner.y), size);
            vertex.layer = frieze.layer();
            vertex
        });
    }

    fn stems(&mut self, sketch: &mut Sketch, count: u16, spread: Vec2, height: f32, splay: f32) {
        // From afar, a third as many are drawn, and wider.
        let stride = if self.fineness == Fineness::Far { 3 } else { 1 };
        let half_width = (0.005 + 0.006 * height) * stride as f32;
        for index in 0..count {
            let foot = self.dice.heading() * self.dice.between(0.0, 1.0).sqrt() * lift(spread, 0.0);
            let lean = self.dice.heading() * self.dice.between(0.0, splay);
            let tip = foot + (Vec3::Y + lean) * height * self.dice.between(0.65, 1.0);
            let (side, shade) = (self.dice.heading() * half_width, self.dice.between(0.7, 1.15));
            if index % stride == 0 {
                let colours = [0.0, 1.0].map(|share| self.colour(share) * shade);
                sketch.blade(&[foot, tip], side, colours, [0.0; 2]);
            }
        }
    }

    /// Where a point of something hung from its top edge lies, by shares across and down it.
    fn hanging(&mut self, size: Vec2) -> impl Fn(Vec2) -> Vec3 + use<> {
        let phase = self.dice.angle();
        move |share| {
            let across = (share.x - 0.5) * size.x;
            let fold = (across * 17.0 + phase).sin() + 0.6 * (across * 7.0 - phase).sin();
            let hem = 1.0 + 0.06 * (across * 4.0 + phase).sin();
            let depth = 0.03 * fold * (0.15 + share.y);
            Vec3::new(across * (1.0 - 0.1 * share.y), -share.y * size.y * hem, depth)
        }
    }

    fn drape(&mut self, sketch: &mut Sketch, size: Vec2) {
        let point = self.hanging(size);
        let folds = if self.fineness == Fineness::Far { 3 } else { 2 + (size.x * 14.0) as usize };
        let face = Grid::new(folds + 1, 3, |column, row| {
            point(Vec2::new(column as f32 / folds as f32, 1.0 - row as f32 / 2.0))
        });
        self.two_sided(sketch, &face, Vec3::NEG_Z * 0.004);
    }

    fn net(&mut self, sketch: &mut Sketch, size: Vec2) {
        let point = self.hanging(size);
        // Metres between cords, and half their width: both grow with distance, lest they flicker.
        let (mesh, cord) =
            if self.fineness == Fineness::Far { (0.17, 0.018) } else { (0.075, 0.006) };
        let (cords, run) = (((size.x + size.y) / mesh) as usize, size.y / size.x);
        for index in 1..cords {
            let start = (1.0 + run) * index as f32 / cords as f32 - run;
            let (top, bottom) = ((-start / run).max(0.0), ((1.0 - start) / run).min(1.0));
            for mirror in [false, true] {
                let spine = [0.0, 0.25, 0.5, 0.75, 1.0].map(|share| {
                    let down = top.lerp(bottom, share);
                    let across = start + down * run;
                    point(Vec2::new(if mirror { 1.0 - across } else { across }, down))
                });
                let colours = [self.colour(top), self.colour(bottom)];
                sketch.blade(&spine, Vec3::new(cord, 0.0, 0.5 * cord), colours, [0.0; 2]);
            }
        }
    }

    fn canopy(&mut self, sketch: &mut Sketch, height: f32) {
        let (half, dice) = (self.half + 0.25, &mut *self.dice);
        let top = Grid::new(7, 7, |column, row| {
            let at = Vec2::new(column as f32 / 3.0 - 1.0, 1.0 - row as f32 / 3.0);
            let sag = 0.03 * (2.0 - at.length_squared());
            lift(at * (half + dice.about(0.07)), height - sag + dice.about(0.015))
        });
        self.two_sided(sketch, &top, Vec3::NEG_Y * 0.03);
    }
}
