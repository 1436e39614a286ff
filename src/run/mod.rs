//! A run as a person holds it: the model with its recent past, which can be undone, saved and
//! exported.

mod chronicle;
mod export;
mod highlights;
mod save;
mod speech;

pub use chronicle::{Chronicle, Entry, News, Sample, Story};
pub use export::Export;
pub use highlights::{Highlight, highlights};
pub use save::{LoadError, SAVE_EXTENSION, is_save};

use crate::content::{Scene, Tick};
use crate::sim::{Edit, EditError, Event, SetupError, Simulation};
use save::site_hash;

/// Villagers in all the checkpoints together, which bounds their memory at about 200 MB.
const CHECKPOINT_ROOM: usize = 20_000;

pub struct Run {
    pub simulation: Simulation,
    pub chronicle: Chronicle,
    /// The scene that it was founded from, by name or path, for an export to extend.
    pub base: Option<String>,
    /// The run as it was just before some of its edits, oldest first.
    checkpoints: Vec<(Simulation, Chronicle)>,
}

/// A scene and edits, which together decide a run.
pub struct Replay {
    pub scene: Scene,
    pub edits: Vec<(Tick, Edit)>,
    pub until: Tick,
    base: Option<String>,
}

#[derive(Debug, thiserror::Error)]
pub enum ReplayError {
    #[error(transparent)]
    Setup(#[from] SetupError),
    #[error("an edit could not be made: {0}")]
    Edit(#[from] EditError),
}

impl From<Simulation> for Run {
    fn from(simulation: Simulation) -> Self {
        Self { simulation, chronicle: Chronicle::default(), base: None, checkpoints: Vec::new() }
    }
}

impl Run {
    pub fn advance_to(&mut self, time: Tick) {
        self.advance_observing(time, |_| {});
    }

    pub fn advance_observing(&mut self, time: Tick, mut observe: impl FnMut(&Event)) {
        loop {
            let stop = time.min(self.chronicle.next_sample(self.simulation.now()));
            let (played, mut events) = (self.simulation.beats_played().len(), Vec::new());
            self.simulation.advance_observing(stop, |event| {
                observe(event);
                events.extend(Chronicle::keeps(&event.what).then(|| event.clone()));
            });
            self.chronicle.add_beats(&self.simulation.beats_played()[played..]);
            self.chronicle.add(&self.simulation, events);
            if stop == time {
                break;
            }
        }
    }

    /// Applies an edit so that it can be undone.
    pub fn edit(&mut self, edit: Edit) -> Result<(), EditError> {
        let before = (self.simulation.fork(), self.chronicle.clone());
        self.repeat(edit)?;
        // The first is kept, for undoing everything.
        let room = (CHECKPOINT_ROOM / self.simulation.headcount().max(100)).max(2);
        if self.checkpoints.len() >= room {
            self.checkpoints.remove(1);
        }
        self.checkpoints.push(before);
        Ok(())
    }

    /// Applies an edit with no checkpoint, so that undoing it takes a replay.
    pub fn repeat(&mut self, edit: Edit) -> Result<(), EditError> {
        let (scene, site) = (self.simulation.scene().clone(), self.simulation.settlement().clone());
        self.simulation.edit(edit.clone())?;
        // The past is told in ids, which must still mean what they did.
        if matches!(edit, Edit::Rules(_))
            && !(scene.is_numbered_as(self.simulation.scene())
                && site_hash(&site) == site_hash(self.simulation.settlement()))
        {
            self.chronicle = Chronicle::default();
        }
        self.chronicle.add_edit(self.simulation.now(), &edit);
        Ok(())
    }

    /// The edits that someone chose to make, each with its place in the log. They go back to
    /// the last reloading of the scene; undoing that brings back the earlier ones.
    pub fn changes(&self) -> impl DoubleEndedIterator<Item = (usize, &(Tick, Edit))> {
        let log = self.simulation.edit_log().iter().enumerate();
        let log = log.skip(self.simulation.first_edit_under_these_rules());
        log.filter(|(_, (_, edit))| !edit.is_unprompted(self.simulation.scene()))
    }

    /// Goes back to the moment before an edit, given by its place in the log. Where no checkpoint
    /// holds that moment, nothing changes and the replay that reaches it is returned.
    #[must_use]
    pub fn rewind(&mut self, edit: usize) -> Option<Replay> {
        let &(until, _) = self.simulation.edit_log().get(edit)?;
        let found = self.checkpoints.iter().position(|(then, _)| then.edit_log().len() == edit);
        let Some(index) = found else {
            let mut replay = Replay { until, ..self.replay() };
            replay.edits.truncate(edit);
            return Some(replay);
        };
        (self.simulation, self.chronicle) = self.checkpoints.drain(index..).next()?;
        None
    }

    /// All that is needed to run it again up to now.
    pub fn replay(&self) -> Replay {
        Replay {
            scene: Scene::clone(self.simulation.original_scene()),
            edits: self.simulation.edit_log().to_vec(),
            until: self.simulation.now(),
            base: self.base.clone(),
        }
    }

    /// The same village under a scene that has been edited. If that has other people, they are
    /// founded and run up to the same moment.
    pub fn reloaded(mut self, scene: Scene) -> Result<Self, ReplayError> {
        if !self.simulation.can_go_on_under(&scene) {
            return Replay { scene, edits: Vec::new(), ..self.replay() }.run();
        }
        self.edit(Edit::Rules(scene.to_ron().into()))?;
        Ok(self)
    }

    /// A copy that runs on by itself.
    pub fn fork(&self) -> Self {
        let (chronicle, base) = (self.chronicle.clone(), self.base.clone());
        Self { chronicle, base, ..self.simulation.fork().into() }
    }
}

impl Replay {
    pub fn run(self) -> Result<Run, ReplayError> {
        let mut run = Run { base: self.base, ..Simulation::new(self.scene)?.into() };
        for (time, edit) in self.edits {
            run.advance_to(time);
            run.repeat(edit)?;
        }
        run.advance_to(self.until);
        Ok(run)
    }
}
