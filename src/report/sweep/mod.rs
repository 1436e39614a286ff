//! Sweeps: every combination of some values, on each of a range of seeds.

mod axes;
mod folder;
mod results;

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::time::Duration;

use itertools::Itertools;
use serde::{Deserialize, Serialize};

pub use axes::{Seeds, Shard, Vary};
pub use folder::Folder;
pub(super) use results::Estimate;
pub use results::{Outcome, Results};

use super::Summary;
use crate::content::{self, DAY, Override, Scene, SceneError, Seed, Tick};
use crate::sim::{Selector, Simulation};

pub const MOST_COMBINATIONS: u64 = 10_000;
pub const MOST_RUNS: u64 = 1_000_000;

/// Runs are numbered from 0, through the seeds of each combination in turn.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Sweep {
    /// A built-in name, or a path.
    pub scene: String,
    /// What every run has, before its own values.
    pub set: Vec<Override>,
    pub vary: Vec<Vary>,
    pub seeds: Seeds,
    pub days: u32,
}

impl Sweep {
    /// Why it is not to be started.
    pub fn objection(&self) -> Option<String> {
        let combinations = self
            .vary
            .iter()
            .fold(1_u64, |count, vary| count.saturating_mul(vary.values.len() as u64));
        let paths = self.vary.iter().map(|vary| &vary.path[..]);
        if combinations > MOST_COMBINATIONS
            || combinations.saturating_mul(self.seeds.count()) > MOST_RUNS
        {
            Some(format!(
                "the limit for a sweep is {MOST_COMBINATIONS} combinations of values, and {MOST_RUNS} runs"
            ))
        } else if paths
            .clone()
            .chain(self.set.iter().map(|change| &change.path[..]))
            .contains("seed")
        {
            Some("give a sweep's seeds with --seeds".into())
        } else {
            let twice = paths
                .clone()
                .chain(self.set.iter().map(|change| &change.path[..]).unique())
                .duplicates()
                .next();
            twice.map(|path| format!("`{path}` is varied, so it cannot be varied or set again"))
        }
    }

    pub fn combinations(&self) -> usize {
        self.vary.iter().map(|vary| vary.values.len()).product()
    }

    pub fn runs(&self) -> usize {
        self.combinations() * self.seeds.count() as usize
    }

    /// A run's combination, and its seed.
    pub fn locate(&self, run: usize) -> (usize, u64) {
        let count = self.seeds.count() as usize;
        (run / count, self.seeds.first + (run % count) as u64)
    }

    /// For each varied path, the place of its value. The last changes fastest.
    pub fn choices(&self, mut combination: usize) -> Vec<usize> {
        let mut choices = vec![0; self.vary.len()];
        for (choice, vary) in choices.iter_mut().zip(&self.vary).rev() {
            (*choice, combination) =
                (combination % vary.values.len(), combination / vary.values.len());
        }
        choices
    }

    pub fn varied(&self, combination: usize) -> Vec<Override> {
        let chosen = self.vary.iter().zip(self.choices(combination));
        chosen
            .map(|(vary, choice)| Override {
                path: vary.path.clone(),
                value: vary.values[choice].clone(),
            })
            .collect()
    }

    fn overrides(&self, combination: usize) -> Vec<Override> {
        [self.set.clone(), self.varied(combination)].concat()
    }

    pub fn load(&self, combination: usize) -> Result<Scene, SceneError> {
        content::load(&self.scene, &self.overrides(combination))
    }

    /// What gives any other command this run, quoted for a POSIX shell.
    pub fn arguments(&self, run: usize) -> String {
        let (combination, seed) = self.locate(run);
        let sets = self
            .overrides(combination)
            .into_iter()
            .flat_map(|change| ["--set".into(), change.to_string()]);
        let words = [self.scene.clone(), "--seed".into(), seed.to_string()]
            .into_iter()
            .chain(sets)
            .collect_vec();
        shlex::try_join(words.iter().map(String::as_str)).unwrap_or_default()
    }

    /// `scene` is that of the run's combination. The error is its cause, in words.
    pub fn run(&self, run: usize, scene: &Scene, selector: Selector) -> Result<Outcome, String> {
        let scene = Scene { seed: Seed(self.locate(run).1), ..scene.clone() };
        let outcome = catch_unwind(AssertUnwindSafe(|| {
            let mut simulation = Simulation::new(scene).map_err(|error| error.to_string())?;
            simulation.set_selector(selector);
            simulation.advance_to(Tick(u64::from(self.days) * DAY));
            Ok(Outcome::of(&Summary::new(&simulation, &[], Duration::ZERO)))
        }));
        outcome.unwrap_or_else(|_| Err("the model panicked".into()))
    }
}
