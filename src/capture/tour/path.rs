//! Where a shot's camera is at each moment, when it follows nobody.

use std::f32::consts::TAU;

use bevy::prelude::*;

use crate::{
    settlement::Settlement,
    view::{Pose, clearance},
};

/// A drift swings to and fro about its start in this many seconds, so that a long take keeps its subject.
const SWING_SECONDS: f32 = 50.0;
/// Metres to the right and ahead, and radians of turn, at its far end.
const DRIFT: Vec3 = Vec3::new(0.7, 1.4, -0.12);

/// `share` of the way along a curve through every key.
pub fn along(keys: &[Pose], share: f32) -> Pose {
    let mut yaw = keys[0].yaw;
    let angles = keys.iter().map(|key| {
        yaw += Pose::turn(yaw, key.yaw);
        Vec3::new(yaw, key.pitch, 0.0)
    });
    // It sets off and stops gently, but is never quite still.
    let eased = share.lerp(SmoothStepCurve.sample_clamped(share), 0.6);
    let at =
        |points: Vec<Vec3>| match CubicCardinalSpline::new_catmull_rom(points.clone()).to_curve() {
            Ok(curve) => curve.position(eased * curve.segments().len() as f32),
            Err(_) => points[0],
        };
    let angles = at(angles.collect());
    Pose { eye: at(keys.iter().map(|key| key.eye).collect()), yaw: angles.x, pitch: angles.y }
}

/// It keeps clear of walls, and from high up goes farther, so that it shows as much.
pub fn drifted(settlement: &Settlement, start: Pose, seconds: f32) -> Pose {
    let swing = (seconds / SWING_SECONDS * TAU).sin();
    let height = start.eye.y - settlement.terrain.height(start.eye.xz());
    let reach = Quat::from_rotation_y(-start.yaw) * Vec3::new(DRIFT.x, 0.0, -DRIFT.y);
    let reach = reach * (height / 4.0).max(1.0) * swing.signum();
    let room = clearance(settlement, start.eye, reach);
    Pose {
        eye: start.eye + reach.normalize() * room * swing.abs(),
        yaw: start.yaw + DRIFT.z * swing,
        ..start
    }
}

/// Looking at the first quarter along a bearing, with angles in degrees.
pub fn orbiting(settlement: &Settlement, bearing: f32, pitch: f32) -> Pose {
    let quarter = &settlement.quarters[0];
    let middle = quarter.centre.extend(settlement.terrain.height(quarter.centre)).xzy();
    let pose = Pose { eye: middle, yaw: bearing.to_radians(), pitch: pitch.to_radians() };
    // A little above its middle, so that the horizon shows.
    Pose {
        eye: middle - pose.forward() * (1.3 * quarter.radius + 55.0),
        pitch: pose.pitch + 0.06,
        ..pose
    }
}
