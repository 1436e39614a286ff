//! One need of one villager: a level and a steady flow, evaluated when read.

use serde::{Deserialize, Serialize};

use crate::content::{DAY, Need};
use crate::genetics::Genome;

/// A goal that ended at the mark that raised it would start again at once.
const LEAST_GAP_BETWEEN_MARKS: f32 = 0.05;
/// Twilight moves a mark while it is being approached, so crossings are not timed more finely.
const LEAST_SECONDS_TO_MARK: u64 = 20;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(in crate::sim) struct Reservoir {
    /// As last settled.
    level: f32,
    /// Seconds for which it had then been empty.
    deprivation: f32,
    /// The net flow in reservoirs a day.
    pub rate: f32,
    pub raised: bool,
    /// The scene's drain or an edit's, before the gene's factor.
    pub drain: f32,
    pub critical: f32,
    satisfied: f32,
    pub drain_factor: f32,
    pub motive_factor: f32,
    pub darkness: f32,
    /// It moves only when the store does.
    pub measures_store: bool,
}

impl Reservoir {
    pub fn new(need: &Need, genome: &Genome, level: f32) -> Self {
        Self {
            level,
            deprivation: 0.0,
            rate: 0.0,
            raised: need.starts_raised,
            drain: need.drain,
            critical: need.critical,
            satisfied: need.satisfied,
            drain_factor: genome.factor(need.drain_gene),
            motive_factor: genome.factor(need.motive_gene),
            darkness: need.darkness * genome.factor(need.darkness_gene),
            measures_store: need.provisions.is_some(),
        }
    }

    /// This villager's drain, in reservoirs a day.
    pub fn own_drain(&self) -> f32 {
        self.drain * self.drain_factor
    }

    /// The mark that ends a goal. An edit can push the critical mark up to it, and it gives way.
    pub fn satisfied(&self) -> f32 {
        self.satisfied.max(self.critical + LEAST_GAP_BETWEEN_MARKS).min(1.0)
    }

    fn unbounded_level_after(&self, seconds: u64) -> f32 {
        self.level + self.rate * (seconds as f32 / DAY as f32)
    }

    pub fn level_after(&self, seconds: u64) -> f32 {
        self.unbounded_level_after(seconds).clamp(0.0, 1.0)
    }

    /// The level integrated over `seconds`, and how many of them were spent at 0.
    pub fn integral(&self, seconds: u64) -> (f32, f32) {
        let (whole, unbounded) = (seconds as f32, self.unbounded_level_after(seconds));
        let end = unbounded.clamp(0.0, 1.0);
        let moving = if end == self.level {
            0.0
        } else {
            whole * (end - self.level) / (unbounded - self.level)
        };
        let resting = whole - moving;
        (moving * (self.level + end) / 2.0 + resting * end, if end == 0.0 { resting } else { 0.0 })
    }

    /// Seconds for which it has been empty without a break.
    pub fn deprivation_after(&self, seconds: u64) -> f32 {
        if self.level_after(seconds) > 0.0 {
            0.0
        } else {
            self.deprivation + self.integral(seconds).1
        }
    }

    pub fn settle(&mut self, seconds: u64) {
        self.deprivation = self.deprivation_after(seconds);
        self.level = self.level_after(seconds);
    }

    /// The reservoir must be settled.
    pub fn set_level(&mut self, level: f32) {
        self.level = level.clamp(0.0, 1.0);
        if self.level > 0.0 {
            self.deprivation = 0.0;
        }
    }

    pub fn is_satisfied(&self, seconds: u64, darkness: f32) -> bool {
        self.level_after(seconds) - self.darkness * darkness >= self.satisfied()
    }

    /// Raises the goal at the critical mark, and ends it at the satisfied one.
    pub fn check_marks(&mut self, seconds: u64, darkness: f32) {
        let is_critical = self.level_after(seconds) - self.darkness * darkness <= self.critical;
        self.raised = (self.raised || is_critical) && !self.is_satisfied(seconds, darkness);
    }

    /// How long until the mark that matters now is reached, if it ever is.
    pub fn seconds_to_mark(&self, seconds: u64, darkness: f32) -> Option<u64> {
        let mark =
            if self.raised { self.satisfied() } else { self.critical } + self.darkness * darkness;
        let approaching = if self.raised { self.rate > 0.0 } else { self.rate < 0.0 };
        let days = (mark - self.level_after(seconds)) / self.rate;
        (approaching && (0.0..=1.0).contains(&mark))
            .then(|| ((days * DAY as f32) as u64).saturating_add(1).max(LEAST_SECONDS_TO_MARK))
    }
}
