//! The run, and the clock that drives it from frame to frame.

use std::{
    sync::Arc,
    thread::JoinHandle,
    time::{Duration, Instant},
};

use bevy::prelude::*;

use super::{Notice, Outlook, Rig, ViewSystems, Viewpoint, Visitor};
use crate::{
    content::Tick,
    run::Run,
    settlement::Settlement,
    sim::{Edit, EditError, VillagerId},
};

/// The real time that the model may take out of a frame in a window: at least, and at most where
/// frames are slow anyway.
const MODEL_BUDGET: (f64, f64) = (0.025, 0.05);
/// The most clock seconds run between looks at the budget.
const LONGEST_SLICE: f64 = 32.0;
/// Real time within which a slice must run for the next to be longer.
const QUICK: Duration = Duration::from_millis(3);
/// A longer frame, in seconds, is a stall, which the village sits out.
const LONGEST_FRAME: f32 = 1.0;

pub fn plugin(app: &mut App) {
    app.init_resource::<Playback>()
        .init_resource::<Selection>()
        .init_resource::<Pace>()
        .init_resource::<Notice>()
        .add_systems(First, measure_frame.after(bevy::time::TimeSystems))
        .add_systems(Update, advance.in_set(ViewSystems::Advance))
        .add_systems(PreUpdate, take_delivery.run_if(|village: Res<Village>| village.is_awaited()));
}

#[derive(Resource, Deref, DerefMut)]
pub struct Village {
    #[deref]
    run: Run,
    /// How far past the model's tick the picture is, so that walking is smooth.
    fraction: f64,
    /// Counts the times that people have come, gone or changed their looks.
    revision: u32,
    /// Another run that is being made on a thread, and what to say when it is here.
    awaited: Option<(JoinHandle<Result<Run, String>>, String)>,
    /// The run as it was before it was last rewound, until it is edited again.
    undone: Option<Box<Run>>,
    /// The real time that running and editing it have taken in this frame.
    pub(super) busy: Duration,
}

impl Village {
    pub fn new(run: Run) -> Self {
        Self { run, fraction: 0.0, revision: 0, awaited: None, undone: None, busy: Duration::ZERO }
    }

    /// The moment being drawn, in clock seconds.
    pub fn seconds(&self) -> f64 {
        self.simulation.now().0 as f64 + self.fraction
    }

    /// Clock seconds for each second on screen at 1x.
    pub fn compression(&self) -> f64 {
        f64::from(self.simulation.scene().compression)
    }

    pub fn revision(&self) -> u32 {
        self.revision
    }

    pub fn edit(&mut self, edit: Edit) -> Result<(), EditError> {
        let is_of_people =
            matches!(edit, Edit::Arrival { .. } | Edit::Birth { .. } | Edit::Breed(_));
        let started = Instant::now();
        let outcome = self.run.edit(edit);
        self.busy += started.elapsed();
        if outcome.is_ok() {
            (self.undone, self.revision) = (None, self.revision + u32::from(is_of_people));
        }
        outcome
    }

    /// Goes back to before an edit, by its place in the log; on another thread if that takes a replay.
    pub fn rewind(&mut self, edit: usize, done: String, notice: &mut Notice) {
        (self.fraction, self.revision) = (0.0, self.revision + 1);
        self.undone = Some(Box::new(self.run.fork()));
        match self.run.rewind(edit) {
            Some(replay) => self.fetch(|| replay.run().map_err(|error| error.to_string()), done),
            None => self.announce(done, notice),
        }
    }

    /// After a change of run. If the buildings have moved, the visitor's place is no more.
    pub fn rehouse(
        &self,
        old: &Settlement,
        visitor: &mut Visitor,
        selection: &mut Selection,
        rig: &mut Rig,
    ) {
        if !old.has_buildings_of(self.simulation.settlement()) {
            *visitor =
                Viewpoint::default().find(&self.simulation).expect("every site has a lane view");
            selection.0 = None;
            rig.leave(Outlook::Walk, 0.0);
        }
    }

    /// Tells of another run's taking this one's place.
    fn announce(&self, done: String, notice: &mut Notice) {
        notice.say(done);
        notice.offers_redo = self.can_redo();
    }

    pub fn can_redo(&self) -> bool {
        self.undone.is_some() && !self.is_awaited()
    }

    /// Takes back the last rewinding.
    pub fn redo(&mut self, notice: &mut Notice) {
        if let Some(run) = self.undone.take() {
            self.swap(*run);
            notice.say(format!("Redone. It is {} again.", self.simulation.now()));
        }
    }

    pub fn forget_undoing(&mut self) {
        self.undone = None;
    }

    /// Leaves this village for another.
    pub fn open(
        &mut self,
        make: impl FnOnce() -> Result<Run, String> + Send + 'static,
        done: String,
    ) {
        self.forget_undoing();
        self.fetch(make, done);
    }

    /// Puts a run in this one's place, and returns this one.
    pub fn swap(&mut self, run: Run) -> Run {
        (self.fraction, self.revision) = (0.0, self.revision + 1);
        std::mem::replace(&mut self.run, run)
    }

    /// Makes another run on a thread. This one waits, and gives way to it unless that fails.
    fn fetch(&mut self, make: impl FnOnce() -> Result<Run, String> + Send + 'static, done: String) {
        self.awaited = Some((std::thread::spawn(make), done));
    }

    pub fn is_awaited(&self) -> bool {
        self.awaited.is_some()
    }

    /// Runs for as many of these clock seconds as the frame has time for, and returns how many.
    pub fn run_for(&mut self, seconds: f64, pace: &Pace) -> f64 {
        let budget =
            Duration::from_secs_f64((pace.step / 2.0).clamp(MODEL_BUDGET.0, MODEL_BUDGET.1));
        let (started, mut left, mut slice) = (Instant::now(), seconds, 1.0);
        while left > 0.0 && (pace.fixed.is_some() || self.busy + started.elapsed() < budget) {
            let (total, slice_started) = (self.fraction + left.min(slice), Instant::now());
            self.fraction = total.fract();
            let until = self.simulation.now() + total as u64;
            self.run.advance_to(until);
            left = (left - slice).max(0.0);
            let growth = if slice_started.elapsed() < QUICK { 2.0 } else { 0.5 };
            slice = (slice * growth).clamp(1.0, LONGEST_SLICE);
        }
        self.busy += started.elapsed();
        seconds - left
    }

    /// Runs on as fast as a frame allows. Returns whether the moment has come.
    pub fn hurry_to(&mut self, moment: Tick, pace: &Pace) -> bool {
        self.run_for((moment - self.simulation.now()) as f64, pace);
        self.simulation.now() >= moment
    }
}

/// A condition that holds once each time that the village is on another site than before.
pub fn is_resettled(village: Res<Village>, mut seen: Local<Option<Arc<Settlement>>>) -> bool {
    let site = village.simulation.settlement();
    seen.replace(site.clone()).is_some_and(|seen| !Arc::ptr_eq(&seen, site))
}

/// Likewise, each time that its people must be dressed again.
pub fn is_revised(village: Res<Village>, mut seen: Local<u32>) -> bool {
    std::mem::replace(&mut *seen, village.revision) != village.revision
}

#[derive(Resource, Clone, Copy)]
pub struct Playback {
    pub paused: bool,
    pub speed: f32,
    /// A moment to hurry to, even while paused.
    pub skips_to: Option<Tick>,
    /// A tour is running the clock.
    pub is_directed: bool,
    /// The speed that recent frames have had time for.
    pub achieved: f32,
}

impl Default for Playback {
    fn default() -> Self {
        Self { paused: false, speed: 1.0, skips_to: None, is_directed: false, achieved: 1.0 }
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
    pub step: f64,
}

fn measure_frame(mut pace: ResMut<Pace>, mut notice: ResMut<Notice>, time: Res<Time<Real>>) {
    pace.step = pace.fixed.unwrap_or(time.delta_secs().min(LONGEST_FRAME).into());
    notice.age += pace.step as f32;
}

fn advance(mut village: ResMut<Village>, mut playback: ResMut<Playback>, pace: Res<Pace>) {
    let (before, usual) = (village.seconds(), pace.step * village.compression());
    if playback.is_directed {
        return playback.achieved = playback.speed;
    } else if village.is_awaited() {
        playback.skips_to = None;
    } else if let Some(moment) = playback.skips_to {
        playback.skips_to = (!village.hurry_to(moment, &pace)).then_some(moment);
    } else if !playback.paused {
        village.run_for(usual * f64::from(playback.speed), &pace);
    }
    if usual > 0.0 {
        let achieved = ((village.seconds() - before) / usual) as f32;
        // A change of speed shows at once, and the jitter of frames does not.
        let is_change = !(0.5..2.0).contains(&(achieved / playback.achieved));
        playback.achieved = playback.achieved.lerp(achieved, if is_change { 1.0 } else { 0.1 });
    }
}

/// Before anything else in the frame, as all that was known of the old site is void.
fn take_delivery(
    mut village: ResMut<Village>,
    mut visitor: ResMut<Visitor>,
    mut selection: ResMut<Selection>,
    mut rig: ResMut<Rig>,
    mut notice: ResMut<Notice>,
) {
    let Some((thread, done)) = village.awaited.take_if(|(thread, _)| thread.is_finished()) else {
        return;
    };
    let run = match thread.join().unwrap_or_else(|_| Err("The village could not be made.".into())) {
        Ok(run) => run,
        Err(cause) => return notice.complain(cause),
    };
    let old = village.swap(run).simulation;
    village.rehouse(old.settlement(), &mut visitor, &mut selection, &mut rig);
    village.announce(done, &mut notice);
}
