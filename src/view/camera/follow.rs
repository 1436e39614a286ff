//! A camera on an arm that swings round walls, and shortens where there is no room.

use std::f32::consts::TAU;

use bevy::prelude::*;

use super::Pose;
use crate::{
    settlement::Settlement,
    sim::{Body, Doing},
    view::sight::clearance,
};

const BEARINGS: u32 = 20;
/// Metres from the subject within which the camera cuts to a better place.
const TOO_NEAR: f32 = 0.9;
/// Radians a second at which it swings by itself.
const SWING: f32 = 1.4;
/// Radians from straight in front at which someone at work is best seen.
const THREE_QUARTERS: f32 = 0.7;
/// The most metres above an indoor floor, which keeps it under beams and lintels.
const HEADROOM: f32 = 1.75;

#[derive(Clone, Copy)]
pub struct Arm {
    yaw: f32,
    pitch: f32,
    /// Metres: as asked for, and as walls allow.
    wanted: f32,
    length: f32,
    /// Metres above the subject's feet of the point that it looks at.
    aim: f32,
    /// From the subject to the middle between them and their partner.
    aside: Vec3,
    /// Seconds for which it keeps the angle that it was given by hand.
    held: f32,
    is_placed: bool,
}

impl Default for Arm {
    fn default() -> Self {
        Self {
            yaw: 0.0,
            pitch: -0.2,
            wanted: 3.4,
            length: 0.0,
            aim: 0.0,
            aside: Vec3::ZERO,
            held: 0.0,
            is_placed: false,
        }
    }
}

impl Arm {
    /// `turn` is radians of yaw and pitch, and `zoom` a factor on the distance.
    pub fn adjust(&mut self, turn: Vec2, zoom: f32) {
        self.yaw += turn.x;
        self.pitch = (self.pitch + turn.y).clamp(-1.2, 0.1);
        self.wanted = (self.wanted * zoom).clamp(1.4, 25.0);
        if turn != Vec2::ZERO {
            self.held = 4.0;
        }
    }

    /// `eyes` is the height of the subject's eyes above their feet; `others` is where people stand.
    /// Two who are doing something together are seen from the side.
    pub fn follow(
        &mut self,
        settlement: &Settlement,
        (body, eyes): (Body, f32),
        (partner, others): (Option<Vec3>, &[Vec3]),
        seconds: f32,
    ) -> Pose {
        let aim = (0.75 * eyes).max(0.45);
        self.aim = if self.is_placed { self.aim.lerp(aim, (4.0 * seconds).min(1.0)) } else { aim };
        self.held -= seconds;
        let feet = settlement.locate(body.position);
        let aside = partner.map_or(Vec3::ZERO, |partner| (partner - feet) / 2.0);
        self.aside =
            if self.is_placed { self.aside.lerp(aside, (2.0 * seconds).min(1.0)) } else { aside };
        let pivot = feet + self.aside + Vec3::Y * self.aim;
        // The lower the subject, the more steeply it looks down.
        let mut pitch = self.pitch - 0.25 * (1.2 - self.aim).max(0.0);
        if body.position.is_indoors() {
            pitch =
                pitch.max(-((HEADROOM - self.aim) / self.wanted.min(3.4)).clamp(0.0, 1.0).asin());
        }
        let back = |yaw| -Pose { eye: pivot, yaw, pitch }.forward();
        let wanted = self.wanted;
        let room = |yaw| clearance(settlement, pivot, back(yaw) * wanted);

        let facing = aside.xz().normalize_or(body.facing);
        let facing = Pose::yaw_of(facing);
        let is_walking = matches!(body.doing, Doing::Walking { .. });
        let worth = |yaw: f32, inertia: f32| {
            let off = Pose::turn(facing, yaw).abs();
            let awkward = match partner {
                _ if is_walking => off,
                Some(_) => 2.0 * (TAU / 4.0 + 0.2 - off).abs(),
                None => (TAU / 2.0 - THREE_QUARTERS - off).abs(),
            };
            let (metres, ray) = (room(yaw), back(yaw).xz().normalize_or_zero());
            let is_between = |other: &&Vec3| {
                let offset = (**other - pivot).xz();
                (0.3..metres + 0.3).contains(&offset.dot(ray)) && offset.perp_dot(ray).abs() < 0.55
            };
            let screened = if is_walking { 0 } else { others.iter().filter(is_between).count() };
            3.0 * metres / wanted
                - 0.55 * awkward
                - 1.2 * screened as f32
                - inertia * Pose::turn(self.yaw, yaw).abs()
        };
        let must_cut = !self.is_placed || room(self.yaw) < TOO_NEAR;
        let inertia = if must_cut { 0.0 } else { 0.35 };
        let bearings = (0..BEARINGS).map(|step| self.yaw + TAU * step as f32 / BEARINGS as f32);
        let scored = bearings.map(|yaw| (worth(yaw, inertia), yaw));
        let best = scored.max_by(|a, b| a.0.total_cmp(&b.0)).map_or(self.yaw, |best| best.1);
        if must_cut {
            (self.yaw, self.length, self.is_placed) = (best, wanted, true);
        } else if self.held <= 0.0 {
            let swing = 2.5 * Pose::turn(self.yaw, best);
            self.yaw += swing.clamp(-SWING, SWING) * seconds.min(0.3);
        }
        // It comes in at once, and goes out again gently.
        self.length = (self.length + 1.5 * wanted.max(2.0) * seconds / 2.0).min(room(self.yaw));
        Pose { eye: pivot + back(self.yaw) * self.length, yaw: self.yaw, pitch }
    }
}
