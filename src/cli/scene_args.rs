//! The arguments of every command that takes a scene.

use clap::value_parser;

use super::Failure;
use crate::content::{self, MAX_POPULATION, Override, Scene, Seed, Tick, TimeOfDay};
use crate::sim::{Selector, Simulation};

/// The longest run, in days: about 270 years.
pub const MAX_DAYS: u32 = 100_000;

#[derive(clap::Args, Clone, Debug)]
pub struct SceneArgs {
    /// A built-in scene (village, paper, town, madhhur) or the path of a .ron file
    #[arg(default_value = "village")]
    pub scene: String,
    /// The seed that decides the site, the people and every chance [default: the scene's]
    #[arg(long, value_name = "N")]
    pub seed: Option<u64>,
    /// How many villagers [default: the scene's]
    #[arg(long, value_name = "N", value_parser = value_parser!(u32).range(..=i64::from(MAX_POPULATION)))]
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
    /// The village at day 1, 00:00.
    pub fn found(&self) -> Result<Simulation, Failure> {
        self.settle(self.load()?)
    }

    /// Also fixes the number of threads, so it must come before any parallel work.
    pub fn load(&self) -> Result<Scene, Failure> {
        if let Some(threads) = self.threads {
            rayon::ThreadPoolBuilder::new()
                .num_threads(threads.into())
                .build_global()
                .map_err(Failure::running)?;
        }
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
        let mut scene = content::load(&self.scene, &self.set).map_err(Failure::input)?;
        scene.seed = self.seed.map_or(scene.seed, Seed);
        scene.population = self.population.unwrap_or(scene.population);
        Ok(scene)
    }

    /// Founds the village of a scene that [`Self::load`] gave.
    pub fn settle(&self, scene: Scene) -> Result<Simulation, Failure> {
        let mut simulation = Simulation::new(scene).map_err(Failure::input)?;
        simulation.set_selector(self.selector);
        Ok(simulation)
    }

    /// The moment that `--day` and `--at` name.
    pub fn moment(&self, default_time: TimeOfDay) -> Tick {
        Tick::at(self.day.unwrap_or(1), self.at.unwrap_or(default_time))
    }
}
