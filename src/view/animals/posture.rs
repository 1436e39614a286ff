//! From how an animal is to where its bones are.

use std::f32::consts::PI;

use bevy::prelude::*;

use super::{
    Animal,
    bestiary::{Legs, Part, Species},
    rig::{BONES, EARS, HEAD, NECK, TAIL, TRUNK, limb_bone, side},
};
use crate::view::{figure::limb::Limb, noise::ramp};

/// Radians below the level that the head points when it feeds, and that the body tips then.
const FEEDING_HEAD: f32 = 1.1;
const FEEDING_TIP: f32 = 0.09;
/// The share of a hoof's travel that its shoulder or hip goes with it.
const SHOULDER_PLAY: f32 = 0.3;

type Bones = [Isometry3d; BONES];

fn about(pivot: Vec3, turn: Quat) -> Isometry3d {
    Isometry3d::new(pivot - turn * pivot, turn)
}

fn moved(bone: Isometry3d, point: Vec3) -> Vec3 {
    bone.transform_point(point).into()
}

/// Radians below the level.
fn droop(direction: Vec3) -> f32 {
    (-direction.y).atan2(direction.z)
}

impl Animal {
    /// What moves each bone from where it is modelled.
    pub(super) fn bones(&self, species: &Species) -> Bones {
        let mut bones = [Isometry3d::IDENTITY; BONES];
        if let Some(legs) = &species.legs {
            let bob = self.vigour * 0.005 * (2.0 + (2.0 * self.phase).sin());
            let breath = 0.002 * (1.0 + self.wave(0.35));
            // It goes down at the front first.
            let tip = FEEDING_TIP * self.feeding + 0.25 * (PI * self.lying).sin()
                - legs.lying.z * self.lying;
            let roll = 0.025 * self.vigour * self.phase.sin();
            bones[TRUNK] =
                about(legs.hind[0].with_x(0.0), Quat::from_euler(EulerRot::YXZ, 0.0, tip, roll));
            bones[TRUNK].translation.y -= bob + breath + legs.lying.x * self.lying;
            (0..4).for_each(|limb| self.bend_leg(legs, limb, &mut bones));
        } else {
            self.beat_wings(species, &mut bones);
        }
        self.carry_head(species, &mut bones);
        self.fidget(species, &mut bones);
        bones
    }

    /// Where a limb's fetlock is drawn, in the world.
    pub fn fetlock(&self, species: &Species, limb: usize) -> Option<Vec3> {
        let modelled = species.legs.as_ref()?.joints(limb)[2];
        Some(self.place.transform_point(moved(self.bones(species)[limb_bone(limb, 1)], modelled)))
    }

    /// From -1 to 1 and back, so many times a second.
    fn wave(&self, rate: f32) -> f32 {
        let turns = self.seconds * f64::from(rate) + f64::from(self.who.salt) * 0.618;
        (2.0 * PI * turns.fract() as f32).sin()
    }

    fn bend_leg(&self, legs: &Legs, limb: usize, bones: &mut Bones) {
        let modelled @ [root, hinge, fetlock] = legs.joints(limb);
        let (standing, swung) = self.steps.map_or((fetlock, 0.0), |steps| steps[limb]);
        let (bulge, tucked, curl) = if limb < 2 {
            let curl = if legs.lying.y > 0.0 { -1.2 } else { 1.5 };
            let bulge = if legs.elbows { Vec3::NEG_Z } else { Vec3::Z };
            (bulge, Vec3::new(1.3 * root.x, 0.03, root.z + legs.lying.y), curl)
        } else {
            (Vec3::NEG_Z, Vec3::new(2.1 * root.x, 0.03, root.z + 0.1), -1.4)
        };
        let target = standing.lerp(tucked, self.lying);
        let root_now = moved(bones[TRUNK], root) + Vec3::Z * SHOULDER_PLAY * (standing - fetlock).z;
        // The shoulder gives, so that a hoof never falls short of its footprint, and a leg that
        // bears weight does not buckle when the body dips.
        let span = root.distance(hinge) + hinge.distance(fetlock) - 0.001;
        let folded = self.lying.max(0.2 * (PI * swung).sin());
        let least = (root.distance(fetlock) * (1.0 - folded)).clamp(0.0, span);
        let root_now = target + (root_now - target).clamp_length(least, span);
        let leg = Limb::reach(modelled, bulge, root_now, target, bulge);
        let flick =
            Quat::from_rotation_x(0.9 * self.vigour * (PI * swung).sin() + curl * self.lying);
        for (joint, turn) in [leg.turns[0], leg.turns[1], flick].into_iter().enumerate() {
            let shift = leg.joints[joint] - turn * modelled[joint];
            bones[limb_bone(limb, joint)] = Isometry3d::new(shift, turn);
        }
    }

    fn beat_wings(&self, species: &Species, bones: &mut Bones) {
        // The hand trails the arm.
        let arm = 0.12 + 0.7 * self.vigour * self.phase.sin();
        let hand = -0.18 + 0.5 * self.vigour * (self.phase - 1.2).sin();
        for wing in 0..2 {
            let out = side(wing).x;
            let raised =
                |x: f32, by: f32| about(Vec3::X * x * out, Quat::from_rotation_z(by * out));
            bones[limb_bone(wing, 0)] = raised(species.wings.x, arm);
            bones[limb_bone(wing, 1)] =
                raised(species.wings.x, arm) * raised(species.wings.y, hand);
        }
    }

    fn carry_head(&self, species: &Species, bones: &mut Bones) {
        let [base, poll, muzzle] = species.neck;
        // The neck drops until the muzzle is on the ground; a bird's, until it is over the water.
        let (height, tip) = match &species.legs {
            Some(legs) => (base.y - FEEDING_TIP * (base.z - legs.hind[0].z) - 0.03, FEEDING_TIP),
            None => (0.0, 0.0),
        };
        let drop = height - poll.distance(muzzle) * FEEDING_HEAD.sin();
        let lowered = (drop / base.distance(poll)).clamp(-1.0, 0.92).asin();
        let nod = 0.05 * self.vigour * (2.0 * self.phase).sin() * f32::from(species.legs.is_some());
        let neck = (lowered - tip - droop(poll - base)) * self.feeding + nod + 0.15 * self.lying;
        let tug = 0.06 * self.wave(1.7) * self.wave(0.23).abs();
        let head = (FEEDING_HEAD - tip - droop(muzzle - poll) + tug) * self.feeding - neck;
        let glance = self.who.whim(2, self.seconds, (3.1, 0.35), |roll| roll - 0.5)
            * (1.0 - 0.55 * self.feeding)
            * (1.0 - 0.8 * self.vigour);
        let turn = |pitch| Quat::from_euler(EulerRot::YXZ, 0.7 * glance, pitch, 0.0);
        bones[NECK] = bones[TRUNK] * about(base, turn(neck));
        let nodded = Quat::from_rotation_x(head) * Quat::from_rotation_y(0.6 * glance);
        bones[HEAD] = bones[NECK] * about(poll, nodded);
    }

    fn fidget(&self, species: &Species, bones: &mut Bones) {
        let awake = 1.0 - 0.8 * self.lying;
        let eager = self.who.whim(3, self.seconds, (2.3, 0.3), |roll| ramp(0.3, 0.7, roll));
        let wag = species.wag.x.to_radians() * self.wave(species.wag.y) * awake * (0.15 + eager);
        // A long tail trails behind on the ground.
        let swing = Quat::from_euler(EulerRot::YXZ, -0.5 * wag, 0.25 * self.lying, wag);
        bones[TAIL] = bones[TRUNK] * about(species.root(Part::Tail), swing);
        for ear in 0..2 {
            let pricked = self.who.whim(4 + ear as i32, self.seconds, (1.3, 0.15), |roll| {
                0.6 * ramp(0.6, 1.0, roll) * awake
            }) * side(ear).x;
            let turn = Quat::from_euler(EulerRot::YXZ, pricked, 0.0, 0.6 * pricked);
            bones[EARS + ear] = bones[HEAD] * about(species.root(Part::Ear) * side(ear), turn);
        }
    }
}
