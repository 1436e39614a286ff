//! Turns a shape's parts into meshes, fitted to one object's footprint, slots and ground.

use std::{collections::BTreeMap, f32::consts::TAU};

use bevy::{math::Affine3A, prelude::*};

use super::{
    Fineness, Looks, Showing,
    forms::Modeller,
    shapes::{Form, Part, Repeat, Rest, Show},
};
use crate::{
    settlement::WATER_LEVEL,
    view::{
        noise::{Dice, ramp},
        sketch::{Billboard, INDOORS, Sketch, Vertex, lift, turn_to},
    },
};

/// Metres from a slot to the middle of the ground that is worked from it, and across half of that.
const REACH: f32 = 0.75;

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
    pub fineness: Fineness,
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
            fineness: Fineness::Near,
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

    /// Darkens the ground round a compact part that stands on it.
    fn shade_under(&self, part: &[Vertex], shade: &mut Sketch) {
        let (low, high) = part.iter().fold((Vec3::MAX, Vec3::MIN), |(low, high), vertex| {
            (low.min(vertex.position), high.max(vertex.position))
        });
        let floor = |point: Vec2| {
            self.ground.map_or(0.0, |ground| ground(self.origin.xz() + point) - self.origin.y)
        };
        let (middle, half) = (low.midpoint(high).xz(), (high - low).xz() / 2.0);
        if part.is_empty() || half.min_element() < 0.07 || half.max_element() > 1.4 {
            return;
        }
        let level = floor(middle);
        if low.y < level + 0.05 && high.y > level + 0.1 && level + self.origin.y > WATER_LEVEL {
            shade.quad(|uv| {
                let point = middle + (half * 1.9 + 0.06) * Vec2::new(uv.x, 1.0 - 2.0 * uv.y);
                Vertex {
                    position: lift(point, floor(point) + 0.03),
                    colour: Vec3::splat(1.6),
                    uv,
                    layer: Billboard::Shade as u8,
                    ..default()
                }
            });
        }
    }

    fn within(&self, local: Vec2) -> Affine3A {
        self.frame(
            self.origin.xz() + self.facing * local.y - self.facing.perp() * local.x,
            self.facing,
        )
    }
}

#[derive(Default)]
pub struct Layer {
    pub solid: Sketch,
    pub flames: Sketch,
    /// Soft patches on the ground, where things stand on it.
    pub shade: Sketch,
    /// The position of its light, and the strength.
    pub fire: Option<(Vec3, f32)>,
}

/// Meshes measured from the site's origin.
#[derive(Default)]
pub struct Model {
    pub layers: BTreeMap<Showing, Layer>,
}

/// What a part inherits from the parts that contain it.
#[derive(Clone)]
struct Setting {
    frame: Affine3A,
    showing: Showing,
    brightness: f32,
    /// The normal of the plane that is bent to the ground, for what rests on it.
    plane: Option<Vec3>,
}

struct Composer<'a> {
    looks: &'a Looks,
    site: &'a Site<'a>,
    model: Model,
}

impl Model {
    pub(super) fn compose(looks: &Looks, parts: &[Part], site: &Site) -> Self {
        let mut composer = Composer { looks, site, model: Self::default() };
        let frame = site.within(Vec2::ZERO);
        let setting = Setting { frame, showing: Showing::Always, brightness: 1.0, plane: None };
        composer.add_all(parts, &setting, &mut Dice::at(site.origin.xz()));
        composer.model
    }
}

/// A stream for one part alone, so that drawing it finely, or not at all, changes no other.
fn fork(dice: &mut Dice) -> Dice {
    Dice::at(Vec2::new(dice.angle(), dice.angle()))
}

impl Composer<'_> {
    fn add_all(&mut self, parts: &[Part], outer: &Setting, dice: &mut Dice) {
        for part in parts {
            let mut dice = fork(dice);
            let is_drawn = match part.show {
                Show::Close => self.site.fineness > Fineness::Far,
                Show::Indoors => self.site.openness <= INDOORS,
                _ => true,
            };
            if is_drawn {
                self.add(part, outer, &mut dice);
            }
        }
    }

    fn add(&mut self, part: &Part, outer: &Setting, dice: &mut Dice) {
        let mut copies = self.copies(part, outer.frame, dice);
        if matches!((&part.repeat, &part.show), (Repeat::Cover(_), Show::Stock | Show::Spent)) {
            // What is within reach of a slot is the last to go, so that a reaper has a crop to cut.
            let reaches: Vec<_> = self
                .site
                .slots
                .iter()
                .map(|&(point, facing)| {
                    self.site.frame(point + facing * REACH, facing).translation.xz()
                })
                .collect();
            copies.sort_by_key(|copy| {
                reaches.iter().all(|at| at.distance(copy.translation.xz()) > REACH)
            });
        }
        for (index, &base) in copies.iter().enumerate() {
            let [yaw, pitch, roll] = part.turn.to_array().map(f32::to_radians);
            let yaw = yaw + dice.about(part.spin.to_radians());
            let own = Affine3A::from_scale_rotation_translation(
                part.stretch * part.size * (1.0 + dice.about(part.vary)),
                Quat::from_euler(EulerRot::YXZ, yaw, pitch, roll),
                part.at,
            );
            let frame = if part.rest == Rest::Water { self.afloat(base) } else { base } * own;
            let setting = Setting {
                frame,
                showing: Showing::of(&part.show, index, copies.len())
                    .unwrap_or_else(|| outer.showing.clone()),
                brightness: outer.brightness * (1.0 + dice.about(part.vary)),
                plane: outer.plane.or((part.rest == Rest::Ground).then(|| base.y_axis.into())),
            };
            self.draw(part, &setting, &mut fork(dice));
        }
    }

    /// A frame made level, at the height of the river.
    fn afloat(&self, frame: Affine3A) -> Affine3A {
        let height = self.site.ground.map_or(0.0, |_| WATER_LEVEL - self.site.origin.y);
        let (facing, point) = (frame.z_axis.xz(), frame.translation.xz());
        Affine3A::from_rotation_translation(turn_to(facing), lift(point, height))
    }

    fn copies(&self, part: &Part, frame: Affine3A, dice: &mut Dice) -> Vec<Affine3A> {
        let site = self.site;
        let shifted = |offset| frame * Affine3A::from_translation(offset);
        let turned = |angle: f32, radius: f32| {
            let turn = Quat::from_rotation_y(angle);
            frame * Affine3A::from_rotation_translation(turn, turn * Vec3::Z * radius)
        };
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
                        let jitter = Vec2::new(dice.between(0.2, 0.8), dice.between(0.2, 0.8));
                        site.within(site.half * (2.0 * (cell + jitter) / count.as_vec2() - 1.0))
                    })
                    .collect()
            }
            Repeat::Ring(count, radius) => (0..count)
                .map(|index| turned(TAU * f32::from(index) / f32::from(count), radius))
                .collect(),
            Repeat::Arc(count, radius, degrees) => (0..count)
                .map(|index| (f32::from(index) + 0.5) / f32::from(count) - 0.5)
                .map(|share| turned(share * degrees.to_radians(), radius))
                .collect(),
            Repeat::Line(count, step) => {
                (0..count).map(|index| shifted(step * f32::from(index))).collect()
            }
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

    fn draw(&mut self, part: &Part, setting: &Setting, dice: &mut Dice) {
        let (site, looks, choices) = (self.site, self.looks, part.form.uses());
        if !choices.is_empty() {
            let choice = dice.between(0.0, choices.len() as f32) as usize;
            let parts = &looks.shapes[&choices[choice.min(choices.len() - 1)]];
            return self.add_all(parts, setting, dice);
        }
        let layer = self.model.layers.entry(setting.showing.clone()).or_default();
        let foot = Vec3::from(setting.frame.translation);
        match part.form {
            Form::Flame(height) => {
                flames(&mut layer.flames, foot, height, dice);
                layer.fire = Some((foot + Vec3::Y * (0.25 + 0.5 * height), 0.3 + 11.0 * height));
            }
            Form::Smoke(height) => {
                let size = Vec2::new(0.22, 1.0) * height;
                billboard(&mut layer.flames, foot, size, Billboard::Smoke, dice.angle());
            }
            _ => {}
        }
        let (brightness, fineness) = (setting.brightness, site.fineness);
        let solid = Modeller { part, brightness, fineness, half: site.half, dice }.draw();
        let added = layer.solid.append(&solid, setting.frame);
        for vertex in &mut *added {
            vertex.sway += part.sway;
            // Sides that are close to the ground see less sky.
            let low = ramp(0.3, 0.0, vertex.position.y) * (1.0 - vertex.normal.y.max(0.0));
            vertex.openness = site.openness * (1.0 - 0.4 * low);
            if let Some((plane, ground)) = setting.plane.zip(site.ground) {
                let point = vertex.position.xz();
                vertex.position.y += ground(site.origin.xz() + point) - site.origin.y
                    + plane.xz().dot(point) / plane.y;
            }
        }
        if fineness > Fineness::Far && !matches!(part.form, Form::Plant(_) | Form::Stems { .. }) {
            site.shade_under(added, &mut layer.shade);
        }
    }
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
