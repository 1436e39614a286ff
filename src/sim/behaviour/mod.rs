//! PECS's Behaviour: motives compete, and the strongest that has a plan becomes the intention.

mod intention;
mod picker;
mod selection;
#[cfg(feature = "big-brain")]
mod thinker;

use bevy_ecs::prelude::*;

pub(super) use intention::{Direction, Intention, Meeting};
pub use intention::{Goal, Step};
pub use picker::Selector;
pub use selection::PassedOver;
pub(super) use selection::{Decision, Order};

use super::actor::AgentReadOnly;
use super::agenda::Agenda;
use super::cognition::Deliberation;
use super::connector::Connector;
use super::environment::Objects;
use super::institution::Sessions;
use super::population::Roster;
use super::rules::Rules;
use super::status::Stores;

/// This tick's decisions, one for each villager who is due.
#[derive(Resource, Default)]
pub(super) struct Decisions(pub Vec<Decision>);

pub(super) fn decide(
    agents: Query<AgentReadOnly>,
    roster: Res<Roster>,
    rules: Res<Rules>,
    objects: Res<Objects>,
    stores: Res<Stores>,
    sessions: Res<Sessions>,
    selector: Res<Selector>,
    connector: Res<Connector>,
    agenda: Res<Agenda>,
    mut decisions: ResMut<Decisions>,
) {
    let decide_for = |&id| {
        let agent = agents.get(roster.entity(id)).expect("the roster lists only villagers");
        if !agent.presence.is_alive() {
            return Decision::default();
        }
        let deliberation = Deliberation {
            rules: &rules,
            roster: &roster,
            objects: &objects,
            stores: &stores,
            agent: &agent,
            now: agenda.now,
        };
        deliberation.decide(
            *selector,
            connector.invitations(id).filter(|invitation| sessions.is_open(invitation.session)),
        )
    };
    decisions.0.extend(agenda.due().iter().map(decide_for));
}
