//! The way from one place to another: up, over the roofs, and down.

use bevy::prelude::*;

use super::Pose;
use crate::view::noise::ramp;

/// Metres above the ground of the mound that clear every roof.
const OVER_ROOFS: f32 = 7.0;

#[derive(Clone, Copy)]
pub struct Flight {
    pub from: Pose,
    pub seconds: f32,
    pub elapsed: f32,
    /// Whether it must go over something; not known until it sets off.
    pub is_blocked: Option<bool>,
}

impl Flight {
    /// On the way to `to`, which may itself be moving. `ground` is the height of the mound.
    pub fn pose(&self, to: Pose, ground: f32) -> Pose {
        let (from, share) = (self.from, self.elapsed / self.seconds);
        let eased = ramp(0.0, 1.0, share);
        let mut eye = from.eye.lerp(to.eye, eased);
        let mut pitch = from.pitch.lerp(to.pitch, eased);
        if self.is_blocked == Some(true) {
            let cruise = ground + OVER_ROOFS + 0.1 * from.eye.distance(to.eye);
            let aloft = ramp(0.0, 0.3, share) * ramp(1.0, 0.7, share);
            let climb = (cruise - eye.y).max(0.0) * aloft;
            eye = from.eye.lerp(to.eye, ramp(0.2, 0.8, share)).with_y(eye.y + climb);
            pitch -= 0.45 * ramp(0.0, OVER_ROOFS, climb);
        }
        Pose { eye, yaw: to.yaw - Pose::turn(from.yaw, to.yaw) * (1.0 - eased), pitch }
    }
}
