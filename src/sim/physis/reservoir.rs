//! One need of one villager: a level and a steady rate, evaluated when read.

use serde::{Deserialize, Serialize};

use crate::content::{DAY, Flow, Need};
use crate::genetics::Genome;

/// A goal that ended at the mark that raised it would start again at once.
pub const LEAST_GAP_BETWEEN_MARKS: f32 = 0.05;
/// Cues move a mark while it is being approached, so crossings are not timed more finely.
const LEAST_SECONDS_TO_MARK: u64 = 20;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(in crate::sim) struct Reservoir {
    flow: Flow,
    /// As last settled.
    level: f32,
    /// Days for which it had then been empty.
    deprivation: f32,
    /// The net rate a day.
    pub rate: f32,
    /// How much lower than it is the level feels, by the cues.
    pub shift: f32,
    pub raised: bool,
    /// What other needs multiply its motive by; 0 while they silence it.
    pub weight: f32,
    /// It is raised, and the last search for a plan failed.
    pub frustrated: bool,
    /// It has run empty or been frustrated since the last reflection.
    pub troubled: bool,
    /// What that reflection added to the critical mark.
    pub foresight: f32,
    /// The scene's drain or an edit's, before the factor of genes and role.
    pub drain: f32,
    pub critical: f32,
    /// As the scene or an edit gave it; [`Self::satisfied`] is what counts.
    pub satisfied: f32,
    pub drain_factor: f32,
    pub motive_factor: f32,
    pub cue_factor: f32,
    /// It moves only when the store does.
    pub measures_store: bool,
    /// The villager's role does not have this need.
    pub is_absent: bool,
}

fn days(seconds: u64) -> f32 {
    seconds as f32 / DAY as f32
}

impl Reservoir {
    pub fn new(need: &Need, genome: &Genome, role_factor: f32, level: f32) -> Self {
        let is_absent = role_factor == 0.0;
        let mut reservoir = Self {
            flow: need.flow,
            level: need.flow.bound(if is_absent { 1.0 } else { level }),
            deprivation: 0.0,
            rate: 0.0,
            shift: 0.0,
            raised: need.starts_raised && !is_absent,
            weight: 1.0,
            frustrated: false,
            troubled: false,
            foresight: 0.0,
            drain: need.drain,
            critical: need.critical,
            satisfied: need.satisfied,
            drain_factor: 1.0,
            motive_factor: 1.0,
            cue_factor: 1.0,
            measures_store: need.provisions.is_some(),
            is_absent,
        };
        reservoir.express(need, genome, role_factor);
        reservoir
    }

    /// Takes its constants from the genes.
    pub fn express(&mut self, need: &Need, genome: &Genome, role_factor: f32) {
        self.drain_factor = genome.factor(need.drain_gene) * role_factor;
        self.motive_factor = genome.factor(need.motive_gene);
        self.cue_factor = genome.factor(need.cue_gene);
    }

    /// Goes on from where a settled reservoir of the same need stands.
    pub fn take_level_of(&mut self, was: &Self) {
        if !self.is_absent && !was.is_absent {
            self.level = self.flow.bound(was.level);
            (self.deprivation, self.raised) = (was.deprivation, was.raised);
            (self.troubled, self.foresight) = (was.troubled, was.foresight);
        }
    }

    /// This villager's drain, in reservoirs a day.
    pub fn own_drain(&self) -> f32 {
        self.drain * self.drain_factor
    }

    /// The mark that ends a goal. An edit can push the critical mark up to it, and it gives way.
    pub fn satisfied(&self) -> f32 {
        self.flow.bound(self.satisfied.max(self.critical + LEAST_GAP_BETWEEN_MARKS))
    }

    /// The mark that raises a goal.
    fn pressing(&self) -> f32 {
        (self.critical + self.foresight)
            .min(self.satisfied - LEAST_GAP_BETWEEN_MARKS)
            .max(self.critical)
    }

    pub fn level_after(&self, seconds: u64) -> f32 {
        self.flow.after(self.level, self.rate, days(seconds))
    }

    pub fn felt_after(&self, seconds: u64) -> f32 {
        self.level_after(seconds) - self.shift
    }

    /// Days for which it has been empty without a break.
    pub fn deprivation_after(&self, seconds: u64) -> f32 {
        if self.level_after(seconds) > 0.0 {
            0.0
        } else {
            self.deprivation + self.integral(seconds).1
        }
    }

    /// The level integrated over the time, and how much of it was spent at 0, in days.
    pub fn integral(&self, seconds: u64) -> (f32, f32) {
        self.flow.integral(self.level, self.rate, days(seconds))
    }

    pub fn settle(&mut self, seconds: u64) {
        self.deprivation = self.deprivation_after(seconds);
        self.level = self.level_after(seconds);
    }

    /// The reservoir must be settled. A need that the role lacks stays full.
    pub fn set_level(&mut self, level: f32) {
        if self.is_absent {
            return;
        }
        self.level = self.flow.bound(level);
        if self.level > 0.0 {
            self.deprivation = 0.0;
        }
    }

    /// The reservoir must be settled.
    pub fn add(&mut self, amount: f32) {
        self.set_level(self.level + amount);
    }

    /// Raises the goal at the critical mark, and ends it at the satisfied one.
    pub fn check_marks(&mut self, seconds: u64) {
        let level = self.level_after(seconds);
        let felt = level - self.shift;
        self.raised =
            (self.raised || felt <= self.pressing()) && felt < self.satisfied() && !self.is_absent;
        self.frustrated &= self.raised;
        self.troubled |= self.frustrated || self.raised && level == 0.0;
    }

    /// How long from `seconds` until the mark that matters now is reached, if it ever is.
    pub fn seconds_to_mark(&self, seconds: u64) -> Option<u64> {
        if self.raised != (self.rate > 0.0) {
            return None;
        }
        let mark = if self.raised { self.satisfied() } else { self.pressing() };
        let days = self.flow.days_to(self.level, self.rate, mark + self.shift)?;
        Some(
            ((days * DAY as f32) as u64)
                .saturating_add(1)
                .saturating_sub(seconds)
                .max(LEAST_SECONDS_TO_MARK),
        )
    }
}
