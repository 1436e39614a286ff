//! PECS's Cognition: what a villager knows and believes, how they plan with it, and how they learn.

mod beliefs;
mod explanation;
mod knowledge;
mod methods;
mod planning;
mod reflection;
mod repertoire;
mod telling;

pub use beliefs::OffenceStage;
pub(super) use beliefs::{Belief, Beliefs, Offence};
pub use explanation::{CostedPlan, CostedStep, Explanation, Obstacle, Rejection};
pub(super) use knowledge::Knowledge;
pub(super) use planning::{Deliberation, Steps};
pub use repertoire::Quantity;
pub(super) use repertoire::Repertoire;
