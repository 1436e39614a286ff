//! Goal-oriented action planning over counts and places.
//!
//! A world is a set of counters. An [`Operator`] needs some counts and changes some. It is on
//! [`Offer`] at places, and going between places costs too. [`Domain::plan`] finds the cheapest
//! sequence that brings the goal counter up to an amount. For several goals at once, add an operator
//! that needs them all and raises a counter of its own, and offer it where the plan should end.
//!
//! ```
//! use ubaid::planner::{Counter, Domain, Offer, Operator, Place, Problem};
//!
//! let (wheat, bread) = (Counter(0), Counter(1));
//! let reap = Operator { needs: vec![], changes: vec![(wheat, 1)] };
//! let bake = Operator { needs: vec![], changes: vec![(wheat, -2), (bread, 4)] };
//! let domain = Domain::new(&[reap, bake], bread)?;
//! let offers = [
//!     Offer { operator: 0, place: Place(1), cost: 30 },
//!     Offer { operator: 1, place: Place(2), cost: 20 },
//! ];
//! let plan = domain.plan(&Problem {
//!     amount: 4,
//!     start: &|_| 0,
//!     offers: &offers,
//!     travel: |from: Place, to: Place| 5 * u32::from(from.0.abs_diff(to.0)),
//!     budget: 1000,
//! })?;
//! assert_eq!(plan.steps.iter().map(|step| step.operator).collect::<Vec<_>>(), [0, 0, 1]);
//! assert_eq!(plan.cost, 5 + 30 + 30 + 5 + 20);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod bound;
mod domain;
mod pddl;
mod search;
mod shortage;
mod task;

use serde::{Deserialize, Serialize};
use smallvec::SmallVec;

pub use domain::{Domain, MAX_COUNTERS, TooManyCounters};
pub use pddl::{Pddl, PddlNames};
pub use shortage::Shortage;
pub use task::Task;

pub type Cost = u32;

/// Something that can be counted, such as wheat in the hand.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Counter(pub u16);

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Place(pub u16);

impl Place {
    /// Where the one who plans is standing.
    pub const START: Place = Place(0);
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Operator {
    /// Counts that must be there beforehand. No counter goes below 0, so what the operator
    /// uses up need not be listed.
    pub needs: Vec<(Counter, u16)>,
    pub changes: Vec<(Counter, i16)>,
}

/// An operator that can be applied at a place.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Offer {
    /// Its index in the list that the domain was made from.
    pub operator: u16,
    pub place: Place,
    pub cost: Cost,
}

pub struct Problem<'a, T> {
    /// The count that the goal counter must reach.
    pub amount: u16,
    /// Each counter's count now.
    pub start: &'a dyn Fn(Counter) -> u16,
    pub offers: &'a [Offer],
    /// The cost of going from one place to another. For the plan to be the cheapest, no detour
    /// may cost less than going straight. `Cost::MAX` means that there is no way.
    pub travel: T,
    /// The most states to expand.
    pub budget: u32,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Plan {
    pub steps: SmallVec<Offer, 12>,
    /// Of the steps and the travel between them.
    pub cost: Cost,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error, Serialize, Deserialize)]
pub enum NoPlan {
    #[error("no known way")]
    Impossible,
    #[error("no way found within the planning budget")]
    OutOfBudget,
}
