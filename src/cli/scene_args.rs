//! The arguments of every command that takes a scene.

use std::path::Path;

use clap::{builder::TypedValueParser, value_parser};

use super::Failure;
use crate::content::{
    self, Inspection, MAX_POPULATION, Override, Scene, SceneError, Seed, Tick, TimeOfDay,
};
use crate::run::{Run, is_save};
use crate::sim::{Selector, Simulation};

/// The longest run, in days: about 270 years.
pub const MAX_DAYS: u32 = 100_000;

pub fn population() -> impl TypedValueParser<Value = u32> {
    value_parser!(u32).range(..=i64::from(MAX_POPULATION))
}

#[derive(clap::Args, Clone, Debug, Default)]
pub struct SceneArgs {
    /// A built-in scene (village, paper, town, madhhur, camp), a story (favour, hosts, board_game, wanderers, reversal), a .ron file, or a saved .ubaid
    #[arg(default_value = "village")]
    pub scene: String,
    /// The seed that decides the site, the people and every chance [default: the scene's]
    #[arg(long, value_name = "N")]
    pub seed: Option<u64>,
    /// How many villagers [default: the scene's]
    #[arg(long, value_name = "N", value_parser = population())]
    pub population: Option<u32>,
    /// Threads for the model; they never change a result [default: one for each core]
    #[arg(long, value_name = "N", value_parser = value_parser!(u16).range(1..=1024))]
    pub threads: Option<u16>,
    /// Who picks among motives; it never changes a result. The big-brain feature adds big-brain
    #[arg(long, value_enum, default_value_t)]
    pub selector: Selector,
    /// Replace a value of the scene, such as needs.hunger.drain=2; may be repeated
    #[arg(long, value_name = "PATH=VALUE")]
    pub set: Vec<Override>,
    /// Run on to this day first, counting from 1
    #[arg(long, value_name = "N", value_parser = value_parser!(u32).range(1..=i64::from(MAX_DAYS)))]
    pub day: Option<u32>,
    /// Run on to this time of that day first
    #[arg(long, value_name = "HH:MM")]
    pub at: Option<TimeOfDay>,
}

impl SceneArgs {
    /// The village at day 1, 00:00, or as it was saved.
    pub fn found(&self) -> Result<Run, Failure> {
        self.claim_threads()?;
        self.open()
    }

    /// It must come before any parallel work.
    pub fn claim_threads(&self) -> Result<(), Failure> {
        let Some(threads) = self.threads else { return Ok(()) };
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads.into());
        pool.build_global().map_err(Failure::running)
    }

    /// As [`Self::found`], once the threads are claimed.
    pub fn open(&self) -> Result<Run, Failure> {
        let mut run = if self.is_save() { self.resume()? } else { self.start()? };
        run.simulation.set_selector(self.selector);
        Ok(run)
    }

    pub fn is_save(&self) -> bool {
        is_save(Path::new(&self.scene))
    }

    fn resume(&self) -> Result<Run, Failure> {
        if self.seed.is_some() || self.population.is_some() || !self.set.is_empty() {
            return Err(Failure::input(
                "a saved village has its own rules, so it takes no --seed, --population or --set",
            ));
        }
        Run::load(Path::new(&self.scene)).map_err(Failure::input)
    }

    /// The outer error is of the arguments, and the inner of the scene.
    pub fn inspect(&self) -> Result<Result<Inspection, SceneError>, Failure> {
        for (name, is_given) in
            [("seed", self.seed.is_some()), ("population", self.population.is_some())]
        {
            if is_given && self.set.iter().any(|change| change.path == name) {
                return Err(Failure::input(format_args!(
                    "give --{name} or --set {name}, not both"
                )));
            }
        }
        if <super::Command as clap::Subcommand>::has_subcommand(&self.scene) {
            return Err(Failure::input(format_args!(
                "put the command first: ubaid {} ...",
                self.scene
            )));
        }
        Ok(Inspection::new(&self.scene, &self.set).map(|mut inspection| {
            let scene = &mut inspection.scene;
            scene.seed = self.seed.map_or(scene.seed, Seed);
            scene.population = self.population.unwrap_or(scene.population);
            inspection
        }))
    }

    /// It must not be a save.
    pub fn load(&self) -> Result<Scene, Failure> {
        Ok(self.inspect()?.map_err(Failure::input)?.scene)
    }

    fn start(&self) -> Result<Run, Failure> {
        let mut run = Run::from(Simulation::new(self.load()?).map_err(Failure::input)?);
        // An export may be moved, so it names a file in full.
        let is_built_in = content::built_in_scenes().any(|name| name == self.scene);
        let path =
            std::path::absolute(&self.scene).ok().and_then(|path| path.to_str().map(String::from));
        run.base = if is_built_in { Some(self.scene.clone()) } else { path };
        Ok(run)
    }

    /// The moment that `--day` and `--at` name. With neither, a saved village stays where it is.
    pub fn moment(&self, now: Tick, default_time: TimeOfDay) -> Result<Tick, Failure> {
        let moment = match (self.day, self.at) {
            (None, None) if self.is_save() => now,
            (None, Some(time)) if now.time_of_day() == time => now,
            (None, Some(time)) => now.next(time),
            (day, time) => Tick::at(day.unwrap_or(1), time.unwrap_or(default_time)),
        };
        if moment < now {
            return Err(Failure::input(format_args!(
                "it was saved at {now}, which is past {moment}"
            )));
        }
        Ok(moment)
    }
}
