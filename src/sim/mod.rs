//! The model: an ECS world for each quarter, in folders named after PECS's components.
//!
//! A front end has three doors: advance to a time, read, and apply an [`Edit`]. The scene, its
//! seed and the edits decide everything.

mod actor;
mod agenda;
mod behaviour;
mod breeding;
mod by_villager;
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
mod ward;

use std::sync::Arc;

use itertools::Itertools;
use rayon::prelude::*;

pub use behaviour::{Goal, PassedOver, Selector, Step};
pub use breeding::Breeding;
pub use character::FELT;
pub use cognition::{
    CostedPlan, CostedStep, Explanation, Obstacle, OffenceStage, Quantity, Rejection,
};
pub use edit::{Edit, EditError, NeedChange, StockChange, Who};
pub use events::{Event, GameResult, Happening, Refusal, Setback};
pub use newcomers::Newcomer;
pub use physis::LEAST_GAP_BETWEEN_MARKS;
pub use reading::ObjectState;
pub use snapshot::{Common, Snapshot, StateHash};
pub use status::Home;
pub use tally::{RoleTally, Tally};
pub use villager::{Body, Doing, NeedState, Villager};
pub use ward::WardState;

use crate::content::{HOUR, Scene, Tick, ids};
use crate::planner::TooManyCounters;
use crate::settlement::{QuarterId, SiteError};
use rules::Rules;
use ward::Ward;

/// Clock seconds that each quarter runs by itself before their events are put in order.
const STRIDE: u64 = HOUR / 2;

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
    rules: Rules,
    /// One for each quarter.
    wards: Vec<Ward>,
    /// Each villager's quarter.
    addresses: Vec<QuarterId>,
    common: Common,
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
        let common = Common {
            now: Tick(0),
            edits: Vec::new(),
            visitor: visitor::Visitor::new(&rules.scene),
            played: 0,
        };
        Ok(Self::resume(rules.clone(), common, founding::found(&rules)))
    }

    /// Chooses who picks among motives. It is not part of the state, as it never changes a run.
    pub fn set_selector(&mut self, selector: Selector) {
        self.wards.iter_mut().for_each(|ward| ward.world.insert_resource(selector));
    }

    pub fn now(&self) -> Tick {
        self.common.now
    }

    /// Runs everything that is due up to and including `time`.
    pub fn advance_to(&mut self, time: Tick) {
        self.advance_sifting(time, |_| false, |_| {});
    }

    /// The same, passing each event to `observe` in order of time, and then of quarter.
    pub fn advance_observing(&mut self, time: Tick, observe: impl FnMut(&Event)) {
        self.advance_sifting(time, |_| true, observe);
    }

    /// The same, for only the events that are `wanted`. Each quarter drops the others at once, so
    /// they take no memory and need not be put in order.
    pub fn advance_sifting(
        &mut self,
        time: Tick,
        wanted: impl Fn(&Event) -> bool + Sync,
        mut observe: impl FnMut(&Event),
    ) {
        loop {
            let beat = self.next_beat().filter(|&beat| beat <= time);
            let end = beat.unwrap_or(time).clamp(self.now(), self.now() + STRIDE);
            let wards = self.wards.par_iter_mut().with_max_len(1);
            let journals: Vec<_> = wards.map(|ward| ward.advance_to(end, &wanted)).collect();
            self.common.now = end;
            (journals.into_iter().enumerate())
                .map(|(rank, events)| events.into_iter().map(move |event| (rank, event)))
                .kmerge_by(|a, b| (a.1.time, a.0) < (b.1.time, b.0))
                .for_each(|(_, event)| observe(&event));
            if beat.is_some_and(|beat| beat <= end) {
                self.play_beat();
            } else if end >= time {
                break;
            }
        }
    }

    fn ward_of(&mut self, id: VillagerId) -> &mut Ward {
        &mut self.wards[self.addresses[id.index()].index()]
    }
}
