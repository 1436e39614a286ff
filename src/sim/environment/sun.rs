//! Where the sun is, and how dark that makes it.

use std::f32::consts::TAU;

use glam::{Vec2, Vec3};

use crate::content::{DAY, MINUTE, Site, Tick};

/// The sines of the sun's elevation at which night is complete, and at which it is over.
const TWILIGHT: (f32, f32) = (-0.24, 0.1);

pub(in crate::sim) struct Sun {
    /// The cosine and sine of each angle.
    latitude: Vec2,
    declination: Vec2,
    darkness_by_minute: Box<[f32]>,
}

impl Sun {
    pub fn new(site: &Site) -> Self {
        let mut sun = Self {
            latitude: Vec2::from_angle(site.latitude.to_radians()),
            declination: Vec2::from_angle(site.sun_declination.to_radians()),
            darkness_by_minute: Box::default(),
        };
        let darkness = |minute| {
            (TWILIGHT.1 - sun.direction((minute * MINUTE) as f64).y) / (TWILIGHT.1 - TWILIGHT.0)
        };
        sun.darkness_by_minute =
            (0..DAY / MINUTE).map(|minute| darkness(minute).clamp(0.0, 1.0)).collect();
        sun
    }

    /// The unit vector towards the sun: east is +x, up is +y and south is +z.
    pub fn direction(&self, seconds: f64) -> Vec3 {
        let hour = Vec2::from_angle(TAU * ((seconds / DAY as f64).fract() as f32 - 0.5));
        let (latitude, declination) = (self.latitude, self.declination);
        Vec3::new(
            -declination.x * hour.y,
            latitude.y * declination.y + latitude.x * declination.x * hour.x,
            latitude.y * declination.x * hour.x - latitude.x * declination.y,
        )
    }

    /// 0 by day and 1 by night.
    pub fn darkness(&self, now: Tick) -> f32 {
        self.darkness_by_minute[(now.0 % DAY / MINUTE) as usize]
    }
}
