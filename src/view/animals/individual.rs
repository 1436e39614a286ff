//! One animal: what sets it apart from others of its kind, and how it is at a moment.

use std::f32::consts::PI;

use bevy::prelude::*;

use super::{
    bestiary::{Bestiary, Species, SpeciesId},
    trail::{Trail, Walk},
};
use crate::view::{
    noise::{Dice, lattice, ramp},
    sketch::{lift, turn_to},
};

/// How high a hoof is lifted in full stride, as modelled.
const STEP_HEIGHT: f32 = 0.05;
/// Seconds that a spell of feeding, or of looking about, lasts at least.
const SPELL: f64 = 7.0;

/// As modelled: the height of a beast's back, how far ahead of its middle its rump and its head
/// are, and half its width.
const BACK: f32 = 0.62;
const ENDS: [f32; 2] = [-0.22, 0.42];
const HALF_WIDTH: f32 = 0.16;

/// A place on the map, and a facing.
pub type Spot = (Vec2, Vec2);

/// The ground that an animal covers: all within `radius` of the line between two `ends`.
#[derive(Clone, Copy, Debug)]
pub struct Bulk {
    pub ends: [Vec2; 2],
    pub radius: f32,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Individual {
    pub species: SpeciesId,
    pub(super) coat: usize,
    /// Metres for each unit that it is modelled in.
    pub(super) size: f32,
    /// Against their size as modelled.
    pub(super) horns: f32,
    pub(super) udder: f32,
    /// Seeds its patches and its habits.
    pub(super) salt: u32,
}

pub(super) fn pick(count: usize, dice: &mut Dice) -> usize {
    (dice.between(0.0, count as f32) as usize).min(count - 1)
}

impl Individual {
    /// An adult of one of the named species.
    pub(super) fn new(names: &[String], bestiary: &Bestiary, dice: &mut Dice) -> Self {
        let id = bestiary.id(&names[pick(names.len(), dice)]);
        let (species, is_male) = (bestiary.get(id), dice.between(0.0, 1.0) < 0.25);
        let (build, horns) = if is_male { (1.07, 1.15) } else { (0.98, 0.8) };
        Self {
            species: id,
            coat: pick(species.coats.len(), dice),
            size: species.size * (build + dice.about(0.04)),
            horns: horns + dice.about(0.12),
            udder: f32::from(!is_male),
            salt: pick(1 << 16, dice) as u32,
        }
    }

    pub(super) fn young(self) -> Self {
        Self { size: 0.62 * self.size, horns: 0.0, udder: 0.0, ..self }
    }

    /// In metres.
    pub(super) fn stride(&self, bestiary: &Bestiary) -> f32 {
        self.size * bestiary.get(self.species).legs.as_ref().map_or(1.0, |legs| legs.stride)
    }

    /// Glides to a new value of `choose`, which is given a number from 0 to 1, every `spell`
    /// seconds; the glide takes the share `glide` of that time.
    pub(super) fn whim(
        &self,
        habit: i32,
        seconds: f64,
        (spell, glide): (f64, f32),
        choose: impl Fn(f32) -> f32,
    ) -> f32 {
        let spells = seconds / spell + f64::from(lattice(IVec2::new(0, -habit), self.salt));
        let choice = |spell: i32| choose(lattice(IVec2::new(spell, habit), self.salt));
        let now = spells.floor() as i32;
        choice(now - 1).lerp(choice(now), ramp(0.0, glide, (spells - spells.floor()) as f32))
    }
}

/// How an animal is at one moment.
#[derive(Clone, Debug, PartialEq)]
pub struct Animal {
    pub who: Individual,
    /// From the frame that it is modelled in to the world.
    pub place: Transform,
    /// On screen at 1x, which its small movements follow.
    pub(super) seconds: f64,
    /// For each limb, where the fetlock is in its own frame, and how far through a swing; `None`
    /// when it stands square.
    pub(super) steps: Option<[(Vec3, f32); 4]>,
    /// Shares from 0 to 1: in full stride, with the head down, and lying.
    pub(super) vigour: f32,
    pub feeding: f32,
    pub lying: f32,
    /// Radians through a cycle of the legs or the wings.
    pub(super) phase: f32,
}

/// Upright but for the slope, which it follows from nose to tail.
fn stand(point: Vec2, facing: Vec2, size: f32, ground: &impl Fn(Vec2) -> f32) -> Transform {
    let [ahead, behind] = [1.0, -1.0].map(|end| ground(point + facing * end * 0.25 * size));
    Transform {
        translation: lift(point, ahead.midpoint(behind)),
        rotation: turn_to(facing) * Quat::from_rotation_x((behind - ahead).atan2(0.5 * size)),
        scale: Vec3::splat(size),
    }
}

impl Animal {
    pub(super) fn placed(who: Individual, place: Transform, seconds: f64) -> Self {
        Self { who, place, seconds, steps: None, vigour: 0.0, feeding: 0.0, lying: 0.0, phase: 0.0 }
    }

    /// Standing, and feeding now and then.
    pub(super) fn standing(
        who: Individual,
        species: &Species,
        (point, facing): Spot,
        seconds: f64,
        ground: &impl Fn(Vec2) -> f32,
    ) -> Self {
        let feeding = who.whim(1, seconds, (SPELL, 0.2), |roll| f32::from(roll < species.feeding));
        Self { feeding, ..Self::placed(who, stand(point, facing, who.size, ground), seconds) }
    }

    /// On a walk that keeps `aside` metres to the right of a trail. A hoof that is down stays on
    /// its footprint, which is fixed to the ground.
    pub(super) fn walking(
        who: Individual,
        species: &Species,
        (trail, aside): (&Trail, f32),
        walk: Walk,
        seconds: f64,
        ground: &impl Fn(Vec2) -> f32,
    ) -> Self {
        let spot = |metres| {
            let (point, facing) = trail.at(metres);
            (point + facing.perp() * aside, facing)
        };
        let mut animal = Self::standing(who, species, spot(walk.metres()), seconds, ground);
        let to_own = animal.place.compute_affine().inverse();
        animal.vigour = walk.vigour();
        animal.phase = 2.0 * PI * walk.done;
        animal.feeding *= 1.0 - 0.7 * animal.vigour;
        animal.steps = species.legs.as_ref().map(|legs| {
            std::array::from_fn(|limb| {
                let fetlock = legs.joints(limb)[2] * who.size;
                let (stands, swung) = walk.step(limb);
                let [from, to] = stands.map(|metres| {
                    let (point, facing) = spot(metres);
                    let print = point + facing * fetlock.z - facing.perp() * fetlock.x;
                    lift(print, ground(print) + fetlock.y)
                });
                let height = (STEP_HEIGHT * who.size).min(0.3 * from.distance(to));
                let hoof = from.lerp(to, ramp(0.0, 1.0, swung));
                (to_own.transform_point3(hoof + Vec3::Y * height * (PI * swung).sin()), swung)
            })
        });
        animal
    }

    /// Lying by this share, and feeding that much less.
    pub(super) fn resting(self, lying: f32) -> Self {
        Self { lying, feeding: self.feeding * (1.0 - lying), ..self }
    }

    /// Whether it is a beast, and not a bird.
    pub fn is_beast(&self, bestiary: &Bestiary) -> bool {
        bestiary.get(self.who.species).legs.is_some()
    }

    pub fn bulk(&self) -> Bulk {
        let ends = ENDS.map(|ahead| self.place.transform_point(Vec3::Z * ahead).xz());
        Bulk { ends, radius: HALF_WIDTH * self.who.size }
    }

    /// Roughly the metres from the ground to its back.
    pub fn height(&self) -> f32 {
        BACK * self.who.size * (1.0 - 0.5 * self.lying)
    }

    /// Whether a limb bears weight. Limbs are left fore, right fore, left hind, right hind.
    pub fn is_planted(&self, limb: usize) -> bool {
        self.lying == 0.0 && self.steps.is_none_or(|steps| steps[limb].1.fract() == 0.0)
    }
}
