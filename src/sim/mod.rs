//! The model: an ECS world of its own, in folders named after PECS's components.
//!
//! A front end has three doors: advance to a time, read, and apply an [`Edit`]. The scene, its
//! seed and the edits decide everything.

mod actor;
mod agenda;
mod behaviour;
mod breeding;
mod casting;
mod character;
mod cognition;
mod connector;
mod director;
mod edit;
mod editing;
mod emotion;
mod environment;
mod events;
mod founding;
mod housing;
mod institution;
mod newcomers;
mod perception;
mod physis;
mod players;
mod population;
mod reading;
mod reform;
mod rules;
mod schedule;
mod sensor;
mod snapshot;
mod status;
mod tally;
mod villager;
mod visitor;

use std::sync::Arc;

use bevy_ecs::prelude::*;
use bevy_ecs::system::RunSystemOnce;

pub use behaviour::{Goal, PassedOver, Selector, Step};
pub use breeding::Breeding;
pub use character::FELT;
pub use cognition::{
    CostedPlan, CostedStep, Explanation, Obstacle, OffenceStage, Quantity, Rejection,
};
pub use edit::{Edit, EditError, NeedChange, StockChange, Who};
pub use events::{Event, GameResult, Happening, Refusal, Setback};
pub use newcomers::Newcomer;
pub use reading::ObjectState;
pub use snapshot::{Snapshot, State, StateHash};
pub use status::Home;
pub use tally::{RoleTally, Tally};
pub use villager::{Body, Doing, NeedState, Villager};

use crate::content::{Scene, Tick, ids};
use crate::planner::TooManyCounters;
use crate::settlement::SiteError;
use agenda::Agenda;
use connector::Connector;
use edit::EditLog;
use environment::Objects;
use events::Journal;
use rules::Rules;

ids! {
    /// Villagers count from 0, and keep their number when others die.
    VillagerId(u32);
}

impl VillagerId {
    /// Stands for the visitor in what villagers feel and say. There is no villager of this number.
    pub const VISITOR: Self = Self(u32::MAX);
}

/// One running village.
///
/// ```
/// use ubaid::content::{DAY, Tick};
///
/// let mut village = ubaid::sim::Simulation::new(ubaid::content::load("paper", &[])?)?;
/// let mut trades = 0;
/// village.advance_observing(Tick(DAY), |event| trades += usize::from(event.what.kind() == "trade"));
/// assert!(trades > 0);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub struct Simulation {
    world: World,
    schedule: Schedule,
}

/// Why a scene that loaded cannot be run.
#[derive(Debug, thiserror::Error)]
pub enum SetupError {
    #[error(transparent)]
    Site(#[from] SiteError),
    #[error("`roles.{role}` cannot plan for {goal}: {cause}")]
    Planning { role: String, goal: String, cause: TooManyCounters },
}

impl SetupError {
    /// The keys that lead to the part of the scene that is at fault.
    pub fn keys(&self) -> Vec<&str> {
        match self {
            Self::Site(error) => error.keys(),
            Self::Planning { role, .. } => vec!["roles", role],
        }
    }
}

impl Simulation {
    /// Lays out the site and breeds the people. It is day 1, 00:00.
    pub fn new(scene: Scene) -> Result<Self, SetupError> {
        let rules = Rules::new(Arc::new(scene))?;
        let mut world = World::new();
        world.insert_resource(Objects::untouched(&rules));
        world.insert_resource(Tally::new(&rules));
        world.insert_resource(visitor::Visitor::new(&rules.scene));
        world.init_resource::<director::Played>();
        world.init_resource::<Agenda>();
        world.init_resource::<Connector>();
        world.init_resource::<EditLog>();
        world.init_resource::<institution::Sessions>();
        world.init_resource::<status::Stores>();
        let mut simulation = Self::assemble(world, rules);
        simulation
            .world
            .run_system_once(founding::found.pipe(population::spawn))
            .expect("its resources were just inserted");
        Ok(simulation)
    }

    /// Adds what is derived or short-lived to a world that holds the lasting state.
    fn assemble(mut world: World, rules: Rules) -> Self {
        world.insert_resource(population::Roster::empty(&rules));
        world.insert_resource(rules);
        world.init_resource::<Journal>();
        world.init_resource::<Selector>();
        world.init_resource::<sensor::Sensor>();
        world.init_resource::<behaviour::Decisions>();
        Self { world, schedule: schedule::build() }
    }

    /// Chooses who picks among motives. It is not part of the state, as it never changes a run.
    pub fn set_selector(&mut self, selector: Selector) {
        self.world.insert_resource(selector);
    }

    pub fn now(&self) -> Tick {
        self.world.resource::<Agenda>().now
    }

    /// Runs everything that is due up to and including `time`.
    pub fn advance_to(&mut self, time: Tick) {
        self.advance_observing(time, |_| {});
    }

    /// The same, passing each event to `observe` in order.
    pub fn advance_observing(&mut self, time: Tick, mut observe: impl FnMut(&Event)) {
        loop {
            self.world.resource_mut::<Journal>().drain(&mut observe);
            let beat = self.next_beat().filter(|&beat| beat <= time);
            if self.world.resource_mut::<Agenda>().advance(beat.unwrap_or(time)) {
                self.schedule.run(&mut self.world);
            } else if beat.is_some() {
                self.play_beat();
            } else {
                break;
            }
        }
    }
}
