//! Where the sun is, and how dark that makes it.

use std::f32::consts::TAU;

use glam::{Vec2, Vec3};

use crate::content::{Cue, CueId, DAY, MINUTE, Scene, SkySide, Tick};

/// The sun's elevations, in degrees, at which the light starts to fail and at which it is gone.
const TWILIGHT: (f32, f32) = (6.0, -14.0);

pub(in crate::sim) struct Sun {
    /// The cosine and sine of each angle.
    latitude: Vec2,
    declination: Vec2,
    darkness_by_minute: Box<[f32]>,
    /// Empty for a cue that is not the sun's.
    cues_by_minute: Vec<Box<[f32]>>,
}

fn minute_of_day(now: Tick) -> usize {
    (now.0 % DAY / MINUTE) as usize
}

impl Sun {
    pub fn new(scene: &Scene) -> Self {
        let site = &scene.site;
        let mut sun = Self {
            latitude: Vec2::from_angle(site.latitude.to_radians()),
            declination: Vec2::from_angle(site.sun_declination.to_radians()),
            darkness_by_minute: Box::default(),
            cues_by_minute: Vec::new(),
        };
        sun.darkness_by_minute = sun.ramp(TWILIGHT, None);
        let cues = scene.cues.iter().map(|(_, cue)| match *cue {
            Cue::Sun { from, to, side } => sun.ramp((from, to), side),
            _ => Box::default(),
        });
        Self { cues_by_minute: cues.collect(), ..sun }
    }

    /// For each minute of the day, how far the sun is from one elevation to another.
    fn ramp(&self, (from, to): (f32, f32), side: Option<SkySide>) -> Box<[f32]> {
        let at_minute = |minute| {
            let sun = self.direction((minute * MINUTE) as f64);
            let is_on_side =
                side.is_none_or(|side| (side == SkySide::East) == (minute * MINUTE < DAY / 2));
            let elevation = libm::asinf(sun.y.clamp(-1.0, 1.0)).to_degrees();
            if is_on_side { ((elevation - from) / (to - from)).clamp(0.0, 1.0) } else { 0.0 }
        };
        (0..DAY / MINUTE).map(at_minute).collect()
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
        self.darkness_by_minute[minute_of_day(now)]
    }

    pub fn cue(&self, cue: CueId, now: Tick) -> f32 {
        self.cues_by_minute[cue.index()][minute_of_day(now)]
    }
}
