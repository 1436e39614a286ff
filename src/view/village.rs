//! The model, and the clock that drives it from frame to frame.

use std::time::{Duration, Instant};

use bevy::prelude::*;

use super::ViewSystems;
use crate::{
    content::Tick,
    sim::{Simulation, VillagerId},
};

/// The most real time that the model may take out of a frame in a window.
const MODEL_BUDGET: Duration = Duration::from_millis(25);
/// Clock seconds run between looks at the budget.
const SLICE: f64 = 30.0;
/// A longer frame, in seconds, is a stall, which the village sits out.
const LONGEST_FRAME: f32 = 1.0;

pub fn plugin(app: &mut App) {
    app.init_resource::<Playback>()
        .init_resource::<Selection>()
        .init_resource::<Pace>()
        .add_systems(First, measure_frame.after(bevy::time::TimeSystems))
        .add_systems(Update, advance.in_set(ViewSystems::Advance));
}

#[derive(Resource)]
pub struct Village {
    pub simulation: Simulation,
    /// How far past the model's tick the picture is, so that walking is smooth.
    fraction: f64,
}

impl Village {
    pub fn new(simulation: Simulation) -> Self {
        Self { simulation, fraction: 0.0 }
    }

    /// The moment being drawn, in clock seconds.
    pub fn seconds(&self) -> f64 {
        self.simulation.now().0 as f64 + self.fraction
    }

    /// Clock seconds for each second on screen at 1x.
    pub(super) fn compression(&self) -> f64 {
        f64::from(self.simulation.scene().compression)
    }

    fn run(&mut self, seconds: f64) {
        let total = self.fraction + seconds;
        self.fraction = total.fract();
        let until = Tick(self.simulation.now().0 + total as u64);
        self.simulation.advance_to(until);
    }
}

#[derive(Resource)]
pub struct Playback {
    pub paused: bool,
    pub speed: f32,
}

impl Default for Playback {
    fn default() -> Self {
        Self { paused: false, speed: 1.0 }
    }
}

#[derive(Resource, Default)]
pub struct Selection(pub Option<VillagerId>);

/// How long a frame lasts.
#[derive(Resource, Default)]
pub struct Pace {
    /// Seconds a frame, when a recording sets the pace; the model then never falls behind.
    pub fixed: Option<f64>,
    /// Seconds since the last frame.
    pub(super) step: f64,
}

fn measure_frame(mut pace: ResMut<Pace>, time: Res<Time<Real>>) {
    pace.step = pace.fixed.unwrap_or(time.delta_secs().min(LONGEST_FRAME).into());
}

fn advance(mut village: ResMut<Village>, playback: Res<Playback>, pace: Res<Pace>) {
    if playback.paused {
        return;
    }
    let mut owed = pace.step * village.compression() * f64::from(playback.speed);
    let started = Instant::now();
    while owed > 0.0 && (pace.fixed.is_some() || started.elapsed() < MODEL_BUDGET) {
        village.run(owed.min(SLICE));
        owed -= SLICE;
    }
}
