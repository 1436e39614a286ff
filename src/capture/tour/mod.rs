//! Tours: shots written in RON, and played on a running village.

mod casting;
mod director;
mod path;
mod script;
mod titles;

pub use casting::busy_morning;
pub use director::{Director, plugin};
pub use script::{built_in_tours, tour_text};

use crate::{
    content::{RoleId, TimeOfDay, stray_blank},
    sim::{Edit, VillagerId},
    view::{Pose, Viewpoint},
};

/// The longest video, in seconds.
pub const LONGEST_SECONDS: f32 = 86_400.0;
/// Times the usual pace. At the usual compression, this is a day in about a second.
pub const FASTEST: f32 = 10_000.0;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Tour {
    /// When it starts, unless it is told otherwise.
    pub at: Option<TimeOfDay>,
    pub shots: Vec<Shot>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Shot {
    pub seconds: f32,
    pub camera: Camera,
    /// The village runs on to this time first, and then perhaps until there is something to see.
    pub at: Option<TimeOfDay>,
    pub waits: bool,
    /// Times the usual pace, unless it is to end at a time.
    pub speed: f32,
    pub until: Option<TimeOfDay>,
    /// Seconds of flight from the last shot; 0 is a cut.
    pub fly: f32,
    pub title: String,
    pub caption: String,
    /// What people say is shown in bubbles.
    pub has_speech: bool,
    /// In order of time.
    pub tweaks: Vec<Tweak>,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Camera {
    /// Drifts gently from a view, or from where the camera is.
    View(Option<Viewpoint>),
    /// A smooth curve through these, with equal time between them.
    Path(Vec<Pose>),
    /// Round the first quarter, between two compass bearings of its gaze, in degrees.
    Orbit {
        from: f32,
        to: f32,
        pitch: f32,
    },
    Follow(Subject),
    Eyes(Subject),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Subject {
    /// That of the last shot.
    Same,
    Villager(VillagerId),
    Role(RoleId),
    /// Someone at the work of the scene's first craft, or second, and so on from 0.
    Crafter(usize),
    Trader,
    /// Whoever makes the next of the day's best moments, of which there are as many as such shots.
    Highlight,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Tweak {
    /// The share of its shot that passes first.
    pub after: f32,
    pub edit: Edit,
    /// It changes a need of whomever the camera follows.
    pub is_of_subject: bool,
}

impl Shot {
    fn is_of_highlight(&self) -> bool {
        matches!(self.camera, Camera::Follow(Subject::Highlight) | Camera::Eyes(Subject::Highlight))
    }

    pub fn new(seconds: f32, camera: Camera) -> Self {
        Self {
            seconds,
            camera,
            at: None,
            waits: false,
            speed: 1.0,
            until: None,
            fly: 0.0,
            title: String::new(),
            caption: String::new(),
            has_speech: false,
            tweaks: Vec::new(),
        }
    }
}

impl Tour {
    pub fn seconds(&self) -> f64 {
        self.shots.iter().map(|shot| f64::from(shot.seconds)).sum()
    }

    /// A warning for each title or caption with a `{blank}` that would be shown as it is written.
    pub fn stray_blanks(&self) -> Vec<String> {
        let texts =
            (1..).zip(&self.shots).flat_map(|(n, shot)| [(n, &shot.title), (n, &shot.caption)]);
        let warning = |(number, text): (u32, &String)| {
            Some(format!("shot {number}: {}", stray_blank(text, &titles::BLANKS)?))
        };
        texts.filter_map(warning).collect()
    }

    /// Stretches or squeezes every shot alike.
    pub fn last(&mut self, seconds: f64) {
        let factor = (seconds / self.seconds()) as f32;
        for shot in &mut self.shots {
            (shot.seconds, shot.fly) = (shot.seconds * factor, shot.fly * factor);
        }
    }
}
