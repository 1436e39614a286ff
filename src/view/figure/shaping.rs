//! The grammar of `shaping.ron`. A morph is a smooth push on the space round the body, so skin,
//! hair, cloth and joints all move together and no genome can part them.

use bevy::prelude::*;
use indexmap::IndexMap;
use serde::Deserialize;

use super::{bones, clay::mirrored, surface::Point};
use crate::view::noise::ramp;

/// The furthest that a morph goes, in multiples of what is written.
const FURTHEST: f32 = 1.35;
/// The longest offset and the greatest change of normal that `person.wesl` can be given.
const OFFSET_RANGE: f32 = 0.25;
const BEND_RANGE: f32 = 4.0;

/// How much each trait of a person counts for.
pub type Recipe = IndexMap<String, f32>;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Morph {
    /// The traits that drive it beside the one that it is named for.
    #[serde(default)]
    also: Recipe,
    pushes: Vec<Push>,
}

/// Written for the left side, and mirrored.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Push {
    at: Vec3,
    /// With this it is about a line, and not a point.
    #[serde(default)]
    to: Option<Vec3>,
    /// The radii at which it has faded to nothing.
    reach: Vec3,
    /// The share of the reach within which it has its full strength.
    #[serde(default)]
    core: f32,
    /// The heights between which it grows from nothing to its full strength.
    #[serde(default)]
    rising: Option<Vec2>,
    #[serde(default)]
    shift: Vec3,
    /// Growth away from the point or line, as a share.
    #[serde(default)]
    swell: Vec3,
    /// It is in the frame of the arm.
    #[serde(default)]
    on_arm: bool,
}

impl Push {
    fn offset(&self, point: Vec3) -> Vec3 {
        let left = mirrored(point);
        let local = if self.on_arm { bones::along_arm(left) } else { left };
        let nearest = self.to.map_or(self.at, |to| {
            let along = to - self.at;
            let share = (local - self.at).dot(along) / along.length_squared();
            self.at + along * share.clamp(0.0, 1.0)
        });
        let away = local - nearest;
        let out = (away / self.reach).length_squared();
        if out >= 1.0 {
            return Vec3::ZERO;
        }
        let risen = self.rising.map_or(1.0, |y| f32::inverse_lerp(y.x, y.y, local.y));
        let strength = ramp(1.0, self.core, out.sqrt()) * risen.clamp(0.0, 1.0);
        let offset = (self.shift + away * self.swell) * strength;
        let offset = if self.on_arm { bones::ARM_TURN * offset } else { offset };
        // The two sides must agree where they meet.
        let meeting = if self.on_arm { 0.1 } else { nearest.x };
        offset.with_x(offset.x * (point.x / meeting.max(1e-6)).clamp(-1.0, 1.0))
    }
}

impl Morph {
    fn offset(&self, point: Vec3) -> Vec3 {
        self.pushes.iter().map(|push| push.offset(point)).sum()
    }
}

/// One morph's effect on one vertex, as `person.wesl` reads it.
#[derive(Clone, Copy, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C)]
pub struct Nudge {
    offset: [i16; 4],
    bend: [i16; 2],
    bend_z: i16,
    morph: u16,
}

impl Nudge {
    /// What the same morph does on the other side.
    pub fn image(mut self) -> Self {
        self.offset[0] = self.offset[0].saturating_neg();
        self.bend[0] = self.bend[0].saturating_neg();
        self
    }
}

#[derive(Deserialize)]
#[serde(transparent)]
pub struct Shaping(pub IndexMap<String, Morph>);

impl Shaping {
    /// The strength of each morph for someone with these traits.
    pub fn strengths(&self, traits: &impl Fn(&str) -> f32) -> Vec<f32> {
        let strength = |(name, morph): (&String, &Morph)| {
            (traits(name) + follow(&morph.also, traits)).clamp(-FURTHEST, FURTHEST)
        };
        self.0.iter().map(strength).collect()
    }

    /// What each morph does to a point at full strength.
    pub fn offsets(&self, point: Vec3) -> impl Iterator<Item = Vec3> {
        self.0.values().map(move |morph| morph.offset(point))
    }

    /// Where a point of the modelled body is on one with these strengths.
    pub fn shape(&self, point: Vec3, strengths: &[f32]) -> Vec3 {
        point + self.offsets(point).zip(strengths).map(|(by, share)| by * share).sum::<Vec3>()
    }

    /// The morphs that move a point by more than `least` metres.
    pub fn nudges(&self, at: Point, least: f32) -> impl Iterator<Item = Nudge> {
        const STEP: f32 = 0.001;
        self.0.values().zip(0..).filter_map(move |(morph, index)| {
            let offset = morph.offset(at.position);
            if offset.length() <= least {
                return None;
            }
            let outward = |point: Vec3| morph.offset(point).dot(at.normal);
            let rise = Vec3::AXES.map(|axis| {
                outward(at.position + axis * STEP) - outward(at.position - axis * STEP)
            });
            let bend = -(Vec3::from(rise) / (2.0 * STEP)).reject_from_normalized(at.normal);
            let packed = |share: Vec3| (share * f32::from(i16::MAX)).round().as_i16vec3();
            let bend = packed(bend / BEND_RANGE);
            Some(Nudge {
                offset: packed(offset / OFFSET_RANGE).extend(0).into(),
                bend: [bend.x, bend.y],
                bend_z: bend.z,
                morph: index,
            })
        })
    }
}

pub fn follow(recipe: &Recipe, traits: &impl Fn(&str) -> f32) -> f32 {
    recipe.iter().map(|(name, amount)| amount * traits(name)).sum()
}
