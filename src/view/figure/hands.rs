//! Where hands go and how they close, so that they meet what they hold.

use bevy::prelude::*;
use serde::Deserialize;

use super::{bones::Side, limb::basis};
use crate::view::looks::Stance;

/// From the wrist, in the frame of the arm: the middle of a closed fist, and of the palm's face.
const FIST: Vec3 = Vec3::new(-0.026, -0.086, 0.0);
const PALM: Vec3 = Vec3::new(-0.016, -0.078, 0.0);
/// The curl of fingers round a shaft, and round a vessel.
const CLENCHED: f32 = 0.92;
const CUPPED: f32 = 0.17;

/// How one hand holds a thing.
#[derive(Clone, Copy, Debug, PartialEq, Deserialize)]
pub enum Grip {
    /// Round its y axis, at its origin.
    Fist,
    /// From beneath, this many metres under its origin.
    Palm(f32),
    /// It stands on the head, this many metres under its origin.
    Head(f32),
}

/// A thing in a hand, in the measures of the modelled body.
#[derive(Clone, Copy, Debug)]
pub struct Hold {
    pub grip: Grip,
    /// From its origin to each palm, when it is between both.
    pub half_width: f32,
}

/// What one hand is to do, as if it were the left.
#[derive(Clone, Copy)]
pub struct Reach {
    pub point: Vec3,
    /// The way that the palm faces; the shorter it is, the more the hand is left as it falls.
    palm: Vec3,
    /// The shaft in the fist, likewise.
    shaft: Vec3,
    pub curl: f32,
}

impl Reach {
    /// For both hands, from where the stance has been found to put them on this body.
    pub fn both(stance: &Stance, points: [Vec3; 2], holds: [Option<Hold>; 2]) -> [Self; 2] {
        let tools = stance.tools();
        let mut reaches = [0, 1].map(|hand| {
            let free = Self {
                point: points[hand],
                palm: [stance.left_palm, stance.right_palm][hand],
                shaft: Vec3::ZERO,
                curl: stance.curl[hand],
            };
            match holds[hand].map(|hold| hold.grip) {
                Some(Grip::Fist) => Self { shaft: tools[hand], curl: CLENCHED, ..free },
                Some(Grip::Palm(_)) => Self { palm: tools[hand], curl: CUPPED, ..free },
                Some(Grip::Head(_)) | None => free,
            }
        });
        if let Some(hold) = holds[1] {
            let on_shaft = points[1] + tools[1] * stance.left_grip;
            let hafted = Self { point: on_shaft, shaft: tools[1], curl: CLENCHED, ..reaches[0] };
            reaches[0].approach(hafted, stance.haft);

            let across = (points[0] - points[1]).reject_from(tools[1]).normalize_or(Vec3::X);
            for (reach, out) in reaches.iter_mut().zip([across, -across]) {
                let point = points[0].midpoint(points[1]) + out * hold.half_width;
                let palm = (tools[1] * 0.3 - out).normalize();
                let curl = CUPPED + (stance.curl.y - Stance::STANDING.curl.y).max(0.0);
                let cradling = Self { point, palm, shaft: Vec3::ZERO, curl };
                reach.approach(cradling, stance.both_hands);
            }
        }
        let Self { point, palm, shaft, curl } = reaches[1];
        let [point, palm, shaft] = [point, palm, shaft].map(|at| Side::Right.of(at));
        [reaches[0], Self { point, palm, shaft, curl }]
    }

    fn approach(&mut self, other: Self, share: f32) {
        self.point = self.point.lerp(other.point, share);
        self.palm = self.palm.lerp(other.palm, share);
        self.shaft = self.shaft.lerp(other.shaft, share);
        self.curl = self.curl.lerp(other.curl, share);
    }

    /// From the wrist to the part of the hand that goes to the point, in the frame of the arm.
    pub fn contact(&self) -> Vec3 {
        PALM.lerp(FIST, self.shaft.length().min(1.0))
    }

    /// The frame of the hand, given the forearm's. The wrist bends no more than it must.
    pub fn turn(&self, forearm: Quat) -> Quat {
        let up_arm = forearm * Vec3::Y;
        let mut hand = forearm;
        if let Some(palm) = self.palm.try_normalize() {
            // A palm that faces straight along the arm has its fingers up.
            let wrist_ward = (up_arm - Vec3::Y * 0.15).reject_from_normalized(palm);
            hand = hand.slerp(basis(wrist_ward, -palm), self.palm.length().min(1.0));
        }
        if let Some(shaft) = self.shaft.try_normalize() {
            let wrist_ward = up_arm.reject_from_normalized(shaft);
            let back = wrist_ward.cross(shaft);
            let back = back * back.dot(hand * Vec3::X).signum();
            // A shaft lies across the palm at a slant, which spares the wrist some of the bend.
            let gripping = basis(wrist_ward.normalize_or_zero() + up_arm * 0.45, back);
            hand = hand.slerp(gripping, self.shaft.length().min(1.0));
        }
        hand
    }
}
