//! Walking and running, as functions of distance, so that a planted foot stays where it was put.

use std::f32::consts::{PI, TAU};

use bevy::prelude::*;

use crate::view::{
    figure::{Side, TOES_OUT},
    looks::Stance,
    noise::ramp,
};

/// Legs of the modelled length break into a run at this many metres a second.
const RUNNING_FROM: f32 = 2.1;
/// From the hip to the ankle, with the knee all but straight.
const REACH: f32 = 0.786;
/// From the ankle to the two points that a foot rocks on.
const HEEL: Vec3 = Vec3::new(0.0, -0.07, -0.04);
const BALL: Vec3 = Vec3::new(0.0, -0.068, 0.12);

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Gait {
    pub is_running: bool,
    /// Each from 0 to 1.
    age: f32,
    tiredness: f32,
    /// The length of the legs in the world, against the modelled ones.
    legs: f32,
}

/// Where a foot would be if it stayed flat, and how far through its swing it is; 0 while planted.
#[derive(Clone, Copy)]
pub struct Tread {
    pub place: Vec3,
    /// Where it is planted, or will be next.
    pub landing: Vec3,
    pub swung: f32,
}

/// The right foot is half a stride behind the left.
fn own_phase(side: Side, phase: f32) -> f32 {
    (phase + 0.5 * f32::from(side as u8)).fract()
}

impl Gait {
    /// `speed` is metres a second.
    pub fn new(speed: f32, legs: f32, age: f32, tiredness: f32) -> Self {
        Self { is_running: speed / legs > RUNNING_FROM, age, tiredness, legs }
    }

    /// That of the modelled body, young and rested.
    pub fn plain(is_running: bool) -> Self {
        Self { is_running, age: 0.0, tiredness: 0.0, legs: 1.0 }
    }

    fn by_pace<T>(&self, walking: T, running: T) -> T {
        if self.is_running { running } else { walking }
    }

    /// Two steps, in the measures of the modelled body.
    fn stride(&self) -> f32 {
        self.by_pace(1.16, 1.85) * (1.0 - 0.2 * self.age) * (1.0 - 0.12 * self.tiredness)
    }

    /// The share of a stride that is done after these metres; the left heel lands at 0.
    pub fn phase(&self, metres: f32) -> f32 {
        (metres / (self.stride() * self.legs)).rem_euclid(1.0)
    }

    pub fn tread(&self, side: Side, phase: f32) -> Tread {
        let (planted, phase) = (self.planted(), own_phase(side, phase));
        let swung = ((phase - planted) / (1.0 - planted)).max(0.0);
        // Over the ground the foot rests, then moves one stride; the body passes at a steady rate.
        let ahead = self.stride() * (0.39 * planted + ramp(0.0, 1.0, swung) - phase);
        let apart = self.by_pace(0.065, 0.05) + 0.025 * self.age;
        let place = side.of(Vec3::new(apart, 0.07, ahead));
        let to_go = if swung > 0.0 { self.stride() * ramp(1.0, 0.0, swung) } else { 0.0 };
        Tread { place, landing: place + Vec3::Z * to_go, swung }
    }

    /// The share of a stride for which a foot is on the ground.
    fn planted(&self) -> f32 {
        self.by_pace(0.6, 0.35)
    }

    /// The ankle, and the degrees by which its foot points down.
    fn foot(&self, side: Side, phase: f32) -> (Vec3, f32) {
        let (tread, phase) = (self.tread(side, phase), own_phase(side, phase));
        let planted = self.planted();
        let spring = 1.0 - 0.45 * self.age.max(self.tiredness);
        let pushing = ramp(0.52 * planted, planted + 0.07, phase) * ramp(0.85, 0.15, tread.swung);
        let landing = ramp(0.15 * planted, 0.0, phase) + ramp(0.55, 1.0, tread.swung);
        let toes =
            (self.by_pace(58.0, 70.0) * pushing - self.by_pace(17.0, 6.0) * landing) * spring;
        let pivot = if toes > 0.0 { BALL } else { HEEL };
        let rocked = pivot - Quat::from_rotation_x(toes.to_radians()) * pivot;
        let lift =
            self.by_pace(0.035, 0.24) * spring * (tread.swung.powf(0.8) * PI).sin().abs().powf(0.7);
        let rocked = side.of(Quat::from_rotation_y(TOES_OUT.to_radians()) * rocked);
        (tread.place + rocked + Vec3::Y * lift, toes)
    }

    pub fn stance(&self, phase: f32) -> Stance {
        let feet = Side::BOTH.map(|side| self.foot(side, phase));
        let (sway, swing) = (phase * TAU).sin_cos();
        let vigour = 1.0 - 0.55 * self.age.max(self.tiredness);
        let bounce = |lowest: f32| ((phase - lowest) * 2.0 * TAU).cos();
        let height = self.by_pace(0.843 - 0.014 * bounce(0.03), 0.825 - 0.03 * bounce(0.16));
        let within_reach =
            |(ankle, _): (Vec3, f32)| ankle.y + (REACH.powi(2) - ankle.z.powi(2)).sqrt();
        let height =
            feet.map(within_reach).into_iter().fold(height - 0.008 * self.tiredness, f32::min);
        let hand = |side: Side| {
            let ahead = -side.of(Vec3::X).x * swing * vigour;
            side.of(self.by_pace(
                Vec3::new(
                    0.205,
                    height - 0.12 + 0.05 * ahead.max(0.0).powi(2),
                    0.05 + 0.16 * ahead,
                ),
                Vec3::new(0.18 - 0.06 * ahead, height + 0.2 + 0.11 * ahead, 0.23 + 0.17 * ahead),
            ))
        };
        let turn = self.by_pace(4.0, 6.0) * swing * vigour;
        Stance {
            hips: Vec3::new(self.by_pace(0.016, 0.008) * (1.0 + self.age) * sway, height, 0.0),
            lean: self.by_pace(2.0, 11.0) + 3.0 * self.tiredness,
            turn: -turn,
            tilt: -2.0 * sway,
            bend: self.by_pace(0.0, 3.0) + 11.0 * self.tiredness,
            twist: 2.3 * turn,
            head: Vec2::new(self.by_pace(1.0, -10.0) + 9.0 * self.tiredness, -1.3 * turn),
            left_hand: hand(Side::Left),
            right_hand: hand(Side::Right),
            curl: Vec2::splat(self.by_pace(0.28, 0.8)),
            left_foot: feet[0].0,
            right_foot: feet[1].0,
            toes: Vec2::new(feet[0].1, feet[1].1),
            knees: Vec2::ZERO,
            mouth: self.by_pace(0.0, 0.3),
            eyes: 1.0 - 0.3 * self.tiredness,
            ..Stance::STANDING
        }
    }
}
