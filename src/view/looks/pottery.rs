//! Turns a profile into a hand-built pot, with a wall, a lip and friezes of its own.

use std::f32::consts::TAU;

use bevy::prelude::*;

use super::forms::{Fineness, spline};
use crate::view::{
    friezes::Frieze,
    grid::Grid,
    noise::{Dice, ramp},
    sketch::{Paint, Sketch},
};

/// Metres through the wall.
const WALL: f32 = 0.008;
/// What the coolest and the hottest firing do to the clay's colour: from pinkish to greenish.
const FIRINGS: [Vec3; 2] = [Vec3::new(0.96, 0.85, 0.8), Vec3::new(0.72, 0.79, 0.76)];
/// The brightness of paint beside that of the clay.
const PAINT: f32 = 0.08;

/// A line of radii and heights, measured along its length.
struct Profile {
    points: Vec<Vec2>,
    /// Metres from the start to each point.
    marks: Vec<f32>,
}

impl Profile {
    fn new(points: Vec<Vec2>) -> Self {
        let mut marks = vec![0.0];
        for pair in points.windows(2) {
            marks.push(marks[marks.len() - 1] + pair[0].distance(pair[1]).max(1e-6));
        }
        Self { points, marks }
    }

    fn length(&self) -> f32 {
        self.marks[self.marks.len() - 1]
    }

    fn at(&self, share: f32) -> Vec2 {
        let metres = share.clamp(0.0, 1.0) * self.length();
        let next = self.marks.partition_point(|&mark| mark < metres).clamp(1, self.marks.len() - 1);
        let within = f32::inverse_lerp(self.marks[next - 1], self.marks[next], metres);
        self.points[next - 1].lerp(self.points[next], within)
    }

    fn normal(&self, share: f32) -> Vec2 {
        (self.at(share - 0.02) - self.at(share + 0.02)).perp().normalize_or(Vec2::Y)
    }
}

/// A zone of a profile, between two shares of its length.
struct Register {
    from: f32,
    to: f32,
    frieze: Option<Frieze>,
}

/// Divides a profile into bare zones, and up to three friezes between two shares of it.
fn registers(within: Option<(f32, f32)>, dice: &mut Dice) -> Vec<Register> {
    let mut registers = Vec::new();
    let mut reached = 0.0;
    if let Some((from, to)) = within {
        let count = dice.between(1.0, 3.3).floor();
        let pitch = (to - from) / count;
        for index in 0..count as usize {
            let top = from + pitch * (index + 1) as f32;
            let foot = top - (pitch * dice.between(0.6, 0.92)).min(0.38);
            registers.push(Register { from: reached, to: foot, frieze: None });
            registers.push(Register { from: foot, to: top, frieze: Some(Frieze::any(dice)) });
            reached = top;
        }
    }
    registers.push(Register { from: reached, to: 1.0, frieze: None });
    registers
}

struct Potter<'a> {
    sketch: &'a mut Sketch,
    sides: usize,
    /// Metres that the pot leans for each metre of its height.
    lean: Vec3,
}

impl Potter<'_> {
    /// `step` is metres between rings, and `shade` the brightness at a share of the profile.
    fn turn(
        &mut self,
        profile: &Profile,
        register: &Register,
        step: f32,
        clay: Paint,
        shade: impl Fn(f32) -> f32,
    ) {
        let &Register { from, to, frieze } = register;
        let girth = TAU * profile.at(from.midpoint(to)).x;
        let size = Vec2::new(girth, (to - from) * profile.length());
        let bands = (size.y / step).ceil().max(1.0) as usize;
        let first = self.sketch.vertices.len();
        let grid = Grid::around(self.sides, bands + 1, |out, _| out);
        for (row, ring) in grid.points.chunks(grid.columns).enumerate() {
            let up = row as f32 / bands as f32;
            let share = from.lerp(to, up);
            let (point, normal) = (profile.at(share), profile.normal(share));
            let paint = clay.times(shade(share));
            for (column, out) in ring.iter().enumerate() {
                let along = column as f32 / self.sides as f32;
                let mut vertex = paint.vertex(
                    out * point.x + (Vec3::Y + self.lean) * point.y,
                    out * normal.x + Vec3::Y * normal.y,
                    Vec2::new(along * girth, share * profile.length()),
                );
                if let Some(frieze) = frieze {
                    (vertex.layer, vertex.uv) =
                        (frieze.layer(), frieze.uv(Vec2::new(along, up), size));
                }
                self.sketch.vertices.push(vertex);
            }
        }
        self.sketch.triangles.extend(grid.triangles(first));
    }
}

/// `outline` runs from the foot to the rim, and `vary` is the share by which this pot strays from it.
pub fn build(
    sketch: &mut Sketch,
    outline: &[Vec2],
    is_painted: bool,
    vary: f32,
    clay: Paint,
    fineness: Fineness,
    dice: &mut Dice,
) {
    let scale = Vec2::new(1.0 + dice.about(vary), 1.0 + dice.about(vary));
    let outline: Vec<_> = outline
        .iter()
        .map(|point| point * scale * Vec2::new(1.0 + dice.about(0.6 * vary), 1.0))
        .map(|point| point.extend(0.0).extend(0.0))
        .collect();
    let outside = Profile::new(spline(&outline, 5).iter().map(|point| point.xy()).collect());
    let hollow = (0..=16).rev().map(|step| {
        let share = step as f32 / 16.0;
        (outside.at(share) - outside.normal(share) * WALL).max(Vec2::new(0.001, WALL))
    });
    let inside = Profile::new(hollow.chain([Vec2::Y * WALL]).collect());
    let (foot, rim) = (outside.at(0.0), outside.at(1.0));
    let belly = outside.points.iter().fold(0.0, |widest, point| point.x.max(widest));

    let firing = FIRINGS[0].lerp(FIRINGS[1], dice.between(0.0, 1.0).powi(2));
    let clay = Paint { colour: clay.colour * firing, ..clay };
    // A jar is painted on its shoulder, a cup down its side, and a dish within as well.
    let (is_jar, is_dish) = (rim.x < 0.8 * belly, rim.y < rim.x);
    let field = if is_jar {
        (dice.between(0.3, 0.5), dice.between(0.76, 0.86))
    } else {
        (dice.between(0.15, 0.45), dice.between(0.9, 0.98))
    };
    let outer = registers(is_painted.then_some(field), dice);
    let inner = registers((is_painted && is_dish).then_some((0.0, dice.between(0.4, 0.65))), dice);
    let has_dark_neck = is_painted && dice.between(0.0, 1.0) < 0.6;

    let lean = dice.heading() * 0.25 * vary;
    let mut potter = Potter { sketch, sides: fineness.sides(2.0 * belly), lean };
    let step = TAU * belly / potter.sides as f32 * 0.75;
    for register in &outer {
        let is_dark = has_dark_neck && register.to == 1.0;
        let shade = |share| if is_dark { PAINT } else { 0.72 + 0.28 * ramp(0.0, 0.35, share) };
        potter.turn(&outside, register, step, clay, shade);
    }
    let gloom = if is_jar {
        0.08
    } else if is_dish {
        0.85
    } else {
        0.35
    };
    for register in &inner {
        let step = step * if is_jar { 2.2 } else { 1.4 };
        potter.turn(&inside, register, step, clay, |share| 0.9.lerp(gloom, ramp(0.0, 0.2, share)));
    }
    let whole = Register { from: 0.0, to: 1.0, frieze: None };
    let lip = if is_painted { PAINT } else { 1.0 };
    potter.turn(&Profile::new(vec![rim, inside.at(0.0)]), &whole, 1.0, clay, |_| lip);
    potter.turn(&Profile::new(vec![Vec2::Y * foot.y, foot]), &whole, 1.0, clay, |_| 0.72);
}
