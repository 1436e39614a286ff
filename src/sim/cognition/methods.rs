//! Reactive execution, after Firby's RAPs: a task whose method has failed is tried by another,
//! and the rest of the plan stands.

use super::repertoire::progress;
use super::{Deliberation, Steps};
use crate::content::{Action, ActionId};
use crate::planner::Place;
use crate::sim::Goal;

/// Whether `other` leaves in the hand at least what `failed` would have, so that later steps hold.
fn stands_in_for(other: &Action, failed: &Action) -> bool {
    let net = |action: &Action, item| {
        let sum = |goods: &mut dyn Iterator<Item = (_, u16)>| -> i32 {
            goods.filter(|&(one, _)| one == item).map(|(_, count)| i32::from(count)).sum()
        };
        sum(&mut action.receives()) - sum(&mut action.spends())
    };
    let mut items = failed.receives().chain(other.spends());
    other.stores == failed.stores
        && other.fetches == failed.fetches
        && items.all(|(item, _)| net(other, item) >= net(failed, item))
}

impl Deliberation<'_, '_, '_> {
    /// The plan that has just failed, with the cheapest other way of doing its failed step.
    pub(in crate::sim) fn other_method(&self, goal: Goal, strength: f32) -> Option<Steps> {
        let (scene, agent) = (&self.rules.scene, self.agent);
        let (&failed, rest) = agent
            .intention
            .broken_off
            .split_first()
            .filter(|_| agent.intention.goal == Some(goal))?;
        let advance = |action| progress(scene, goal, action).unwrap_or(0);
        let is_method = |id: ActionId| {
            let action = &scene.actions[id];
            let store = self.stores.pile(agent.identity, action.store);
            (id == failed.action || scene.roles[agent.identity.role].prohibition(id).is_none())
                && advance(id).signum() >= advance(failed.action).signum()
                && (rest.is_empty() || stands_in_for(action, &scene.actions[failed.action]))
                && agent.belongings.check(scene, action, store).is_ok()
        };
        let question = self.pose(goal, strength, None);
        let count = |counter| self.count(counter);
        let travel = self.problem(&question, &count).travel;
        let methods = (question.offers.iter()).filter(|&&offer| {
            question.step(offer) != failed && is_method(ActionId(offer.operator))
        });
        let best = methods.min_by_key(|offer| travel(Place::START, offer.place) + offer.cost)?;
        Some([question.step(*best)].into_iter().chain(rest.iter().copied()).collect())
    }
}
