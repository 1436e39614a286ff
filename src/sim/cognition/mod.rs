//! PECS's Cognition: what a villager believes, and how they plan with it.

mod beliefs;
mod planning;
mod repertoire;

pub(super) use beliefs::{Belief, Beliefs};
pub(super) use planning::{Deliberation, Steps};
pub(super) use repertoire::Repertoire;
