//! Where the visitor stands, and which way they look.

use std::f32::consts::{PI, TAU};

use bevy::prelude::*;

use crate::{
    content::Id,
    settlement::{BuildingId, Position, Settlement, Surface},
};

pub(in crate::view) const EYE_HEIGHT: f32 = 1.55;

/// A camera in the world.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Pose {
    pub eye: Vec3,
    /// Radians clockwise from north.
    pub yaw: f32,
    /// Radians above the horizon.
    pub pitch: f32,
}

impl Pose {
    /// Of a direction on the map.
    pub fn yaw_of(heading: Vec2) -> f32 {
        heading.x.atan2(-heading.y)
    }

    pub fn rotation(&self) -> Quat {
        Quat::from_euler(EulerRot::YXZ, -self.yaw, self.pitch, 0.0)
    }

    pub fn forward(&self) -> Vec3 {
        self.rotation() * Vec3::NEG_Z
    }

    /// The shortest turn from one yaw to another, in radians.
    pub fn turn(from: f32, to: f32) -> f32 {
        (to - from + PI).rem_euclid(TAU) - PI
    }
}

#[derive(Resource, Clone, Copy, Debug)]
pub struct Visitor {
    pub position: Position,
    /// As in a [`Pose`].
    pub yaw: f32,
    pub pitch: f32,
    /// Metres above the feet.
    pub(in crate::view) eye_height: f32,
}

impl Visitor {
    pub(in crate::view) fn standing(position: Position, toward: Vec2, pitch: f32) -> Self {
        Self { position, yaw: Pose::yaw_of(toward), pitch, eye_height: EYE_HEIGHT }
    }

    /// Over whatever is under the eye.
    pub fn at(settlement: &Settlement, Pose { eye, yaw, pitch }: Pose) -> Self {
        let point = eye.xz();
        let quarter = settlement.quarter_around(point);
        let within = quarter.buildings.clone().map(BuildingId::new).find_map(|id| {
            // Anyone whose eyes are under the roof is indoors.
            let building = settlement.building(id);
            let feet = if eye.y > building.roof { building.roof } else { building.floor };
            building.surface_at(id, point, feet)
        });
        let position = Position { point, surface: within.unwrap_or(Surface::Ground) };
        Self { position, yaw, pitch, eye_height: eye.y - settlement.locate(position).y }
    }

    /// Standing on the dry, open ground that is nearest to a point.
    pub fn landed(self, settlement: &Settlement, near: Vec2) -> Self {
        let spiral = (0..4000)
            .map(|step| near + Vec2::from_angle(2.4 * step as f32) * 0.7 * (step as f32).sqrt());
        let point = { spiral }.find(|&point| settlement.is_open_ground(point, 0.6));
        let position = Position::on_ground(point.unwrap_or(near));
        Self { position, pitch: 0.0, eye_height: EYE_HEIGHT, ..self }
    }

    /// Whether they are where a villager could meet them.
    pub fn is_afoot(&self) -> bool {
        self.eye_height < 2.0 * EYE_HEIGHT
    }

    pub fn heading(&self) -> Vec2 {
        Vec2::new(self.yaw.sin(), -self.yaw.cos())
    }

    pub fn eye(&self, settlement: &Settlement) -> Vec3 {
        settlement.locate(self.position) + Vec3::Y * self.eye_height
    }

    pub fn pose(&self, settlement: &Settlement) -> Pose {
        Pose { eye: self.eye(settlement), yaw: self.yaw, pitch: self.pitch }
    }
}
