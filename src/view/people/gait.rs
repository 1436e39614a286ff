//! The walk, as a function of distance, so that a planted foot stays where it was put.

use std::f32::consts::{PI, TAU};

use bevy::prelude::*;

use crate::view::{looks::Stance, noise::ramp};

/// Metres in two steps.
const STRIDE: f32 = 1.2;
/// The share of a stride for which a foot is on the ground.
const PLANTED: f32 = 0.57;
/// How far ahead of the hips the heel lands, in metres.
const LANDING: f32 = 0.28;

/// The left heel lands at 0 metres.
pub fn walk(metres: f32) -> Stance {
    let phase = (metres / STRIDE).rem_euclid(1.0);
    let (left_foot, left_toes) = foot(phase);
    let (right_foot, right_toes) = foot((phase + 0.5).fract());
    let (sway, swing) = (phase * TAU).sin_cos();
    let hand = |side: f32| {
        let ahead = -side * swing;
        Vec3::new(side * 0.22, 0.82 + 0.04 * ahead.max(0.0), 0.05 + 0.17 * ahead)
    };
    Stance {
        hips: Vec3::new(0.014 * sway, 0.83 - 0.02 * (2.0 * phase * TAU).cos(), 0.0),
        lean: 3.0,
        twist: 6.0 * swing,
        head: Vec2::new(0.0, -5.0 * swing),
        left_hand: hand(1.0),
        right_hand: hand(-1.0),
        left_foot,
        right_foot: right_foot * Vec3::new(-1.0, 1.0, 1.0),
        toes: Vec2::new(left_toes, right_toes),
        knees: 0.03,
        ..Stance::STANDING
    }
}

/// The left ankle, and the degrees by which its foot points down.
fn foot(phase: f32) -> (Vec3, f32) {
    let swung = ((phase - PLANTED) / (1.0 - PLANTED)).max(0.0);
    // Over the ground the foot rests, then moves one stride; the body passes at a steady rate.
    let ahead = LANDING + STRIDE * (ramp(0.0, 1.0, swung) - phase);
    let heel_up = ramp(0.38, PLANTED + 0.05, phase) * ramp(0.9, 0.1, swung);
    let toes_up = ramp(0.08, 0.0, phase) + ramp(0.6, 1.0, swung);
    let height = 0.07 + 0.095 * heel_up + 0.04 * (swung * PI).sin();
    (Vec3::new(0.075, height, ahead + 0.045 * heel_up), 45.0 * heel_up - 14.0 * toes_up)
}
