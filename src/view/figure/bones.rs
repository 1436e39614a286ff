//! The bones of the body as it is modelled, 1.65 m tall with its arms held out, and how much of
//! each point follows each of them. +x is the figure's left, +y is up and +z is ahead.

use bevy::prelude::*;
use serde::Deserialize;

use super::clay::mirrored;
use crate::view::noise::ramp;

pub const STATURE: f32 = 1.65;

/// A place in a skeleton. Where there are two, this is the left, and the right comes next.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Bone(pub u8);

impl Bone {
    pub const PELVIS: Self = Self(0);
    pub const CHEST: Self = Self(1);
    pub const HEAD: Self = Self(2);
    pub const UPPER_ARM: Self = Self(3);
    pub const FOREARM: Self = Self(5);
    pub const THIGH: Self = Self(7);
    pub const SHIN: Self = Self(9);
    pub const FOOT: Self = Self(11);
    /// The bones above are all that a distant figure needs.
    pub const MAJOR: usize = 13;
    pub const WAIST: Self = Self(13);
    pub const NECK: Self = Self(14);
    pub const COLLAR: Self = Self(15);
    /// The forearm, rolled as the hand is.
    pub const WRIST: Self = Self(17);
    pub const HAND: Self = Self(19);
    pub const INDEX: Self = Self(21);
    pub const INDEX_TIP: Self = Self(23);
    pub const FINGERS: Self = Self(25);
    pub const FINGER_TIPS: Self = Self(27);
    pub const THUMB: Self = Self(29);
    pub const TOES: Self = Self(31);
    pub const COUNT: usize = 33;

    pub fn on(self, side: Side) -> Self {
        Self(self.0 + side as u8)
    }

    pub fn index(self) -> usize {
        self.0.into()
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Side {
    Left,
    Right,
}

impl Side {
    pub const BOTH: [Self; 2] = [Self::Left, Self::Right];

    /// Takes a point or a direction of the left side to this one, and back.
    pub fn of(self, point: Vec3) -> Vec3 {
        if self == Self::Left { point } else { point.with_x(-point.x) }
    }

    /// The same for a rotation.
    pub fn turn(self, turn: Quat) -> Quat {
        if self == Self::Left { turn } else { Quat::from_xyzw(turn.x, -turn.y, -turn.z, turn.w) }
    }
}

const SHOULDER: Vec3 = Vec3::new(0.165, 1.322, -0.012);
/// The arm is held out by 42 degrees.
pub const ARM_TURN: Quat = Quat::from_xyzw(0.0, 0.0, 0.358_368, 0.933_580_4);
/// Metres down the arm.
const ELBOW: f32 = 0.285;
const WRIST: f32 = 0.52;
const KNUCKLES: f32 = 0.612;
const MID_FINGER: f32 = 0.65;

/// A point of the left side, in the frame of an arm that hangs straight down from the origin with
/// its palm to -x and its thumb to +z.
pub fn along_arm(point: Vec3) -> Vec3 {
    ARM_TURN.conjugate() * (point - SHOULDER)
}

pub fn from_arm(point: Vec3) -> Vec3 {
    SHOULDER + ARM_TURN * point
}

/// Places on the head that hands and loads go to.
pub const MOUTH: Vec3 = Vec3::new(0.0, 1.467, 0.095);
pub const CROWN: Vec3 = Vec3::new(0.0, STATURE, -0.01);

/// The point that each bone turns about.
pub fn joints() -> [Vec3; Bone::COUNT] {
    let down_arm = |metres: f32| from_arm(Vec3::NEG_Y * metres);
    let mut joints = [Vec3::ZERO; Bone::COUNT];
    for (bone, y, z) in [
        (Bone::PELVIS, 0.86, 0.0),
        (Bone::WAIST, 0.98, -0.015),
        (Bone::CHEST, 1.13, -0.02),
        (Bone::NECK, 1.375, -0.028),
        (Bone::HEAD, 1.475, -0.012),
    ] {
        joints[bone.index()] = Vec3::new(0.0, y, z);
    }
    for (bone, joint) in [
        (Bone::COLLAR, Vec3::new(0.025, 1.335, 0.0)),
        (Bone::UPPER_ARM, SHOULDER),
        (Bone::FOREARM, down_arm(ELBOW)),
        (Bone::WRIST, down_arm(ELBOW)),
        (Bone::HAND, down_arm(WRIST)),
        (Bone::INDEX, down_arm(KNUCKLES)),
        (Bone::FINGERS, down_arm(KNUCKLES)),
        (Bone::INDEX_TIP, down_arm(MID_FINGER)),
        (Bone::FINGER_TIPS, down_arm(MID_FINGER)),
        (Bone::THUMB, from_arm(Vec3::new(-0.005, -0.545, 0.018))),
        (Bone::THIGH, Vec3::new(0.082, 0.86, 0.0)),
        (Bone::SHIN, Vec3::new(0.098, 0.47, 0.0)),
        (Bone::FOOT, Vec3::new(0.112, 0.07, -0.012)),
        (Bone::TOES, Vec3::new(0.112, 0.006, 0.108)),
    ] {
        for side in Side::BOTH {
            joints[bone.on(side).index()] = side.of(joint);
        }
    }
    joints
}

/// How a part of the figure is tied to the bones.
#[derive(Clone, Copy, Default, PartialEq, Deserialize)]
pub enum Follows {
    /// As the skin beneath it does.
    #[default]
    Skin,
    /// The same, but shared between the legs.
    Skirt,
    /// The head, and lower down the chest.
    Hair,
    Head,
}

/// The bones that a point follows, heaviest first, with weights that add up to 1.
#[derive(Clone, Copy)]
pub struct Weights(pub [(Bone, f32); 4]);

impl Weights {
    /// 1 where cloth spans the legs. There it must pull straight, and not bow round a joint.
    pub fn tautness(&self) -> f32 {
        let on = |side: Side| {
            let leg = [Bone::THIGH, Bone::SHIN].map(|bone| bone.on(side));
            self.0
                .iter()
                .filter(|(bone, _)| leg.contains(bone))
                .map(|(_, weight)| weight)
                .sum::<f32>()
        };
        (12.0 * on(Side::Left).min(on(Side::Right))).min(1.0)
    }
}

struct Shares([f32; Bone::COUNT]);

impl Shares {
    fn all(bone: Bone) -> Self {
        let mut shares = Self([0.0; Bone::COUNT]);
        shares.0[bone.index()] = 1.0;
        shares
    }

    /// Hands a share of what one bone has to another.
    fn pass(&mut self, from: Bone, to: Bone, share: f32) {
        let passed = self.0[from.index()] * share;
        self.0[from.index()] -= passed;
        self.0[to.index()] += passed;
    }

    fn heaviest(mut self) -> Weights {
        let four = [(); 4].map(|()| {
            let by_weight = |a: &usize, b: &usize| self.0[*a].total_cmp(&self.0[*b]);
            let index = (0..Bone::COUNT).max_by(by_weight).unwrap_or(0);
            (Bone(index as u8), std::mem::take(&mut self.0[index]))
        });
        let total: f32 = four.iter().map(|bone| bone.1).sum();
        Weights(four.map(|(bone, weight)| (bone, weight / total)))
    }
}

impl Follows {
    /// A smooth function of place, so that layers which lie on one another move together.
    pub fn weights(self, point: Vec3) -> Weights {
        let mut shares = Shares::all(Bone::HEAD);
        match self {
            Self::Head => {}
            Self::Hair => shares.pass(Bone::HEAD, Bone::CHEST, ramp(1.51, 1.36, point.y)),
            Self::Skin => shares = on_body(point, 0.012),
            Self::Skirt => shares = on_body(point, 0.1),
        }
        shares.heaviest()
    }
}

/// `between_legs` is how far either side of the middle a point is shared by both legs.
fn on_body(point: Vec3, between_legs: f32) -> Shares {
    let side = if point.x < 0.0 { Side::Right } else { Side::Left };
    let Vec3 { x, y, z } = mirrored(point);
    let mut shares = Shares::all(Bone::PELVIS);

    let arm = along_arm(mirrored(point));
    let off_arm = arm.xz().length() - 0.3 * (-arm.y - 0.15).max(0.0);
    let of_arm = ramp(0.06, -0.085, arm.y) * ramp(0.115, 0.055, off_arm);
    shares.pass(Bone::PELVIS, Bone::UPPER_ARM.on(side), of_arm);
    share_arm(&mut shares, side, arm);

    // The crease at the hip is higher in front than the fold under the seat.
    let of_legs = ramp(0.94, 0.77, y - 0.3 * z.min(0.0));
    let left = ramp(-between_legs, between_legs, point.x);
    shares.pass(Bone::PELVIS, Bone::THIGH, of_legs);
    shares.pass(Bone::THIGH, Bone::THIGH.on(Side::Right), 1.0 - left);
    for side in Side::BOTH {
        let [thigh, shin, foot, toes] =
            [Bone::THIGH, Bone::SHIN, Bone::FOOT, Bone::TOES].map(|bone| bone.on(side));
        shares.pass(thigh, shin, ramp(0.525, 0.415, y));
        shares.pass(shin, foot, ramp(0.11, 0.045, y));
        shares.pass(foot, toes, ramp(0.09, 0.125, z));
    }

    shares.pass(Bone::PELVIS, Bone::WAIST, ramp(0.92, 1.05, y));
    shares.pass(Bone::WAIST, Bone::CHEST, ramp(1.05, 1.21, y));
    let of_neck = ramp(1.35, 1.41, y + 0.3 * z) * ramp(0.11, 0.055, x).max(ramp(1.41, 1.44, y));
    shares.pass(Bone::CHEST, Bone::NECK, of_neck);
    shares.pass(Bone::NECK, Bone::HEAD, ramp(1.418, 1.452, y + 0.45 * z));
    shares.pass(Bone::CHEST, Bone::COLLAR.on(side), ramp(0.04, 0.15, x) * ramp(1.18, 1.32, y));
    shares
}

fn share_arm(shares: &mut Shares, side: Side, at: Vec3) {
    let past = |joint: f32, softness: f32| ramp(-softness, softness, -at.y - joint);
    let mut pass = |from: Bone, to: Bone, share| shares.pass(from.on(side), to.on(side), share);
    pass(Bone::UPPER_ARM, Bone::FOREARM, past(ELBOW, 0.04));
    pass(Bone::FOREARM, Bone::WRIST, ramp(ELBOW + 0.02, WRIST - 0.02, -at.y));
    pass(Bone::WRIST, Bone::HAND, past(WRIST, 0.018));
    // The thumb lies beyond a plane that slants across the palm.
    let beyond_palm = at.z - 0.6 * at.x - 0.22 * (-at.y - WRIST);
    pass(Bone::HAND, Bone::THUMB, ramp(0.022, 0.04, beyond_palm) * past(WRIST + 0.025, 0.02));
    pass(Bone::HAND, Bone::FINGERS, past(KNUCKLES, 0.013));
    let gap = 0.0195 + 0.06 * (-at.y - KNUCKLES);
    pass(Bone::FINGERS, Bone::INDEX, ramp(gap - 0.002, gap + 0.002, at.z));
    pass(Bone::FINGERS, Bone::FINGER_TIPS, past(MID_FINGER, 0.011));
    pass(Bone::INDEX, Bone::INDEX_TIP, past(MID_FINGER, 0.011));
}
