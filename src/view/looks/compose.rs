//! Turns a shape's parts into meshes, fitted to one object's footprint, slots and ground.

use std::{collections::BTreeMap, f32::consts::TAU};

use bevy::{math::Affine3A, prelude::*};

use super::{
    Looks,
    shapes::{Form, Part, Repeat, Show},
};
use crate::view::{
    grid::Grid,
    noise::{Dice, ramp},
    sketch::{Billboard, Paint, Sketch, Vertex, lift, turn_to},
};

/// A stock is shown in this many steps, each a mesh of its own.
const STOCK_STEPS: u8 = 6;

/// Where a shape stands, in the world.
pub struct Site<'a> {
    pub origin: Vec3,
    /// The way that +z points.
    pub facing: Vec2,
    /// Of the footprint, along x and z.
    pub half: Vec2,
    /// Each slot's point and facing.
    pub slots: Vec<(Vec2, Vec2)>,
    /// The height of the ground; `None` on a floor or a roof, which is level.
    pub ground: Option<&'a dyn Fn(Vec2) -> f32>,
    pub openness: f32,
    /// Multiplies the sides of round things, for what is seen from close by.
    pub fineness: usize,
}

impl Site<'_> {
    pub fn level(origin: Vec3, facing: Vec2) -> Self {
        Self {
            origin,
            facing,
            half: Vec2::splat(0.5),
            slots: Vec::new(),
            ground: None,
            openness: 1.0,
            fineness: 1,
        }
    }

    /// A frame that lies on the ground, measured from the origin.
    fn frame(&self, point: Vec2, facing: Vec2) -> Affine3A {
        let height =
            |offset: Vec2| self.ground.map_or(self.origin.y, |ground| ground(point + offset));
        let slope =
            Vec2::from([Vec2::X, Vec2::Y].map(|axis| height(axis * 0.5) - height(axis * -0.5)));
        let tilt =
            Quat::from_rotation_arc(Vec3::Y, lift(-slope.clamp_length_max(0.15), 1.0).normalize());
        Affine3A::from_rotation_translation(
            tilt * turn_to(facing),
            lift(point, height(Vec2::ZERO)) - self.origin,
        )
    }

    fn within(&self, local: Vec2) -> Affine3A {
        self.frame(
            self.origin.xz() + self.facing * local.y - self.facing.perp() * local.x,
            self.facing,
        )
    }
}

/// When a layer of a model is seen.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Showing {
    Always,
    InUse,
    AtNight,
    Stock(u8),
}

impl Showing {
    /// `stocked` is the stock as a share of the capacity.
    pub fn holds(self, in_use: bool, night: bool, stocked: f32) -> bool {
        match self {
            Self::Always => true,
            Self::InUse => in_use,
            Self::AtNight => night,
            Self::Stock(step) => stocked > (f32::from(step) + 0.1) / f32::from(STOCK_STEPS),
        }
    }
}

#[derive(Default)]
pub struct Layer {
    pub solid: Sketch,
    pub flames: Sketch,
    /// The position of its light, and the strength.
    pub fire: Option<(Vec3, f32)>,
}

/// Meshes measured from the site's origin.
#[derive(Default)]
pub struct Model {
    pub layers: BTreeMap<Showing, Layer>,
}

/// What a part inherits from the parts that contain it.
#[derive(Clone, Copy)]
struct Setting {
    frame: Affine3A,
    showing: Showing,
    brightness: f32,
}

struct Composer<'a> {
    looks: &'a Looks,
    site: &'a Site<'a>,
    dice: Dice,
    model: Model,
}

impl Model {
    pub(super) fn compose(looks: &Looks, parts: &[Part], site: &Site) -> Self {
        let mut composer =
            Composer { looks, site, dice: Dice::at(site.origin.xz()), model: Self::default() };
        let setting =
            Setting { frame: site.within(Vec2::ZERO), showing: Showing::Always, brightness: 1.0 };
        parts.iter().for_each(|part| composer.add(part, setting));
        composer.model
    }
}

impl Composer<'_> {
    fn add(&mut self, part: &Part, outer: Setting) {
        let copies = self.copies(part, outer.frame);
        for (index, frame) in copies.iter().enumerate() {
            let [yaw, pitch, roll] = part.turn.to_array().map(f32::to_radians);
            let yaw = yaw + self.dice.about(part.spin.to_radians());
            let own = Affine3A::from_scale_rotation_translation(
                Vec3::splat(part.size * (1.0 + self.dice.about(part.vary))),
                Quat::from_euler(EulerRot::YXZ, yaw, pitch, roll),
                part.at,
            );
            let showing = match part.show {
                Show::Always => outer.showing,
                Show::InUse => Showing::InUse,
                Show::AtNight => Showing::AtNight,
                Show::Stock => {
                    Showing::Stock((index * usize::from(STOCK_STEPS) / copies.len()) as u8)
                }
            };
            let brightness = outer.brightness * (1.0 + self.dice.about(part.vary));
            self.draw(part, Setting { frame: *frame * own, showing, brightness });
        }
    }

    fn copies(&mut self, part: &Part, frame: Affine3A) -> Vec<Affine3A> {
        let site = self.site;
        let shifted = |offset| frame * Affine3A::from_translation(offset);
        match part.repeat {
            Repeat::Once => vec![frame],
            Repeat::Slots => {
                site.slots.iter().map(|&(point, facing)| site.frame(point, facing)).collect()
            }
            Repeat::Corners => [(1.0, 1.0), (1.0, -1.0), (-1.0, 1.0), (-1.0, -1.0)]
                .map(|corner| site.within(site.half * Vec2::from(corner)))
                .into(),
            Repeat::Cover(spacing) => {
                let count = (2.0 * site.half / spacing).as_uvec2().max(UVec2::ONE);
                (0..count.x * count.y)
                    .map(|index| {
                        let cell = UVec2::new(index % count.x, index / count.x).as_vec2();
                        let jitter =
                            Vec2::new(self.dice.between(0.2, 0.8), self.dice.between(0.2, 0.8));
                        site.within(site.half * (2.0 * (cell + jitter) / count.as_vec2() - 1.0))
                    })
                    .collect()
            }
            Repeat::Ring(count, radius) => (0..count)
                .map(|index| {
                    let turn = Quat::from_rotation_y(TAU * f32::from(index) / f32::from(count));
                    frame * Affine3A::from_rotation_translation(turn, turn * Vec3::Z * radius)
                })
                .collect(),
            Repeat::Row(count, spacing) => (0..count)
                .map(|index| {
                    shifted(Vec3::X * spacing * (f32::from(index) - f32::from(count - 1) / 2.0))
                })
                .collect(),
            Repeat::Cluster(count, radius) => (0..count)
                .map(|index| {
                    let reach = radius * ((f32::from(index) + 0.3) / f32::from(count)).sqrt();
                    shifted(Quat::from_rotation_y(f32::from(index) * TAU * 0.382) * Vec3::Z * reach)
                })
                .collect(),
        }
    }

    fn draw(&mut self, part: &Part, setting: Setting) {
        let choices = part.form.uses();
        if !choices.is_empty() {
            let choice = self.dice.between(0.0, choices.len() as f32) as usize;
            let parts = &self.looks.shapes[&choices[choice.min(choices.len() - 1)]];
            return parts.iter().for_each(|part| self.add(part, setting));
        }
        let paint = Paint { colour: part.colour.0, finish: part.finish }.times(setting.brightness);
        let layer = self.model.layers.entry(setting.showing).or_default();
        let foot = Vec3::from(setting.frame.translation);
        let mut solid = Sketch::default();
        match &part.form {
            &Form::Ball(x, y, z) => {
                let sides = if x.max(y).max(z) > 0.14 { 9 } else { 6 } * self.site.fineness;
                solid.sheet(&Grid::ellipsoid(Vec3::ZERO, Vec3::new(x, y, z), sides), paint);
            }
            &Form::Block(x, y, z) => {
                let rounding = if y > 0.04 { 0.03 } else { 0.0 };
                let base = Affine3A::from_translation(Vec3::Y * y / 2.0);
                solid.block(base, Vec3::new(x, y, z) / 2.0, rounding, f32::MAX, paint);
            }
            &Form::Pole(from, to, radius) => {
                solid.pole(from, to, radius, paint);
            }
            Form::Tube(path) => {
                let sides = if path.iter().any(|point| point.w > 0.08) { 8 } else { 5 }
                    * self.site.fineness;
                solid.sheet(&Grid::tube(path, sides), paint);
            }
            Form::Lathe(profile) => {
                let sides = if profile.iter().any(|point| point.x > 0.3) { 16 } else { 11 }
                    * self.site.fineness;
                let point = |out: Vec3, row: usize| {
                    out * profile[row].x.max(0.001) + Vec3::Y * profile[row].y
                };
                solid.sheet(&Grid::around(sides, profile.len(), point), paint);
            }
            &Form::Canopy(height) => {
                canopy(&mut solid, self.site.half + 0.25, height, paint, &mut self.dice)
            }
            Form::Plant(plant) => plant.grow(&mut solid, Vec3::ZERO, 1.0, &mut self.dice),
            &Form::Flame(height) => {
                flames(&mut layer.flames, foot, height, &mut self.dice);
                layer.fire = Some((foot + Vec3::Y * (0.25 + 0.5 * height), 0.3 + 11.0 * height));
            }
            &Form::Smoke(height) => {
                let size = Vec2::new(0.22, 1.0) * height;
                billboard(&mut layer.flames, foot, size, Billboard::Smoke, self.dice.angle());
            }
            Form::Shape(_) | Form::OneOf(_) => {}
        }
        for vertex in layer.solid.append(&solid, setting.frame) {
            vertex.sway += part.sway;
            // Sides that are close to the ground see less sky.
            let low = ramp(0.3, 0.0, vertex.position.y) * (1.0 - vertex.normal.y.max(0.0));
            vertex.openness = self.site.openness * (1.0 - 0.4 * low);
        }
    }
}

fn canopy(sketch: &mut Sketch, half: Vec2, height: f32, paint: Paint, dice: &mut Dice) {
    let top = Grid::new(7, 7, |column, row| {
        let at = Vec2::new(column as f32 / 3.0 - 1.0, 1.0 - row as f32 / 3.0);
        let sag = 0.09 * (2.0 - at.length_squared());
        lift(at * (half + dice.about(0.07)), height - sag + dice.about(0.015))
    });
    let underside =
        Grid::new(7, 7, |column, row| top.points[row * 7 + 6 - column] - Vec3::Y * 0.03);
    sketch.sheet(&top, paint);
    sketch.sheet(&underside, paint);
}

fn flames(sketch: &mut Sketch, foot: Vec3, height: f32, dice: &mut Dice) {
    billboard(
        sketch,
        foot - Vec3::Y * height * 0.8,
        Vec2::new(1.2, 2.4) * height,
        Billboard::Halo,
        0.0,
    );
    for share in [1.25, 0.95, 0.8, 0.7] {
        let base = foot + dice.heading() * height * 0.4 * (1.25 - share);
        billboard(sketch, base, Vec2::new(0.32, share) * height, Billboard::Tongue, dice.angle());
    }
}

/// `size` is half the width, and the height.
fn billboard(sketch: &mut Sketch, foot: Vec3, size: Vec2, kind: Billboard, phase: f32) {
    sketch.quad(|uv| {
        let offset = (uv * size).extend(0.0);
        let drift = if kind == Billboard::Smoke { 0.3 * offset.y } else { 0.0 };
        Vertex {
            position: foot + offset,
            normal: offset,
            colour: Vec3::splat(phase),
            uv,
            layer: kind as u8,
            sway: drift,
            openness: 1.0,
        }
    });
}
