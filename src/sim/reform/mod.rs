//! A running village goes on under other rules. Whatever still has its name is carried over.

mod goods;
mod people;
mod renaming;
mod resettling;

use std::sync::Arc;

use bevy_ecs::prelude::*;

pub(super) use renaming::Renaming;

use super::actor::{Agent, Stage};
use super::agenda::Agenda;
use super::director::Played;
use super::environment::{Objects, await_visit};
use super::population::Roster;
use super::rules::Rules;
use super::{EditError, Goal, Happening, Selector, Setback, Simulation, State, VillagerId};
use crate::content::{Id, Scene};
use crate::settlement::ObjectId;

impl Simulation {
    /// Whether these are still the same people under `scene`, so that [`Edit::Rules`](super::Edit)
    /// can bring it in.
    pub fn can_go_on_under(&self, scene: &Scene) -> bool {
        let census = |scene: &Scene| {
            (scene.seed, scene.population, scene.site.quarter, scene.site.plan.is_some())
        };
        census(scene) == census(self.scene())
            && [scene, self.scene()].iter().all(|scene| scene.cast.players.is_empty())
    }

    pub(super) fn reform(&mut self, text: &str) -> Result<(), EditError> {
        let refusal = |cause: &dyn std::fmt::Display| EditError::Rules(cause.to_string());
        let scene = Scene::from_ron("the new rules", text).map_err(|cause| refusal(&cause))?;
        if !self.can_go_on_under(&scene) {
            return Err(refusal(&"another seed, population or cast makes another village"));
        }
        let mut new = Rules::new(Arc::new(scene)).map_err(|cause| refusal(&cause))?;
        let old = self.rules().clone();
        new.original = old.original.clone();

        self.apply(stand_still, ());
        let (before, now, renaming) = (self.state(), self.now(), Renaming::new(&old, &new));
        let mut objects = Objects::carried_over(&before.objects, &renaming, now);
        let identities = resettling::identities(&before.villagers, &renaming);
        let mut cancelled = Vec::new();
        let mut villagers: Vec<_> = (before.villagers.iter().zip(identities))
            .map(|(was, who)| {
                people::carry_over(was, who, &renaming, &mut objects, &mut cancelled, now)
            })
            .collect();
        let mut agenda = Agenda::starting_at(now);
        villagers.iter().for_each(|one| agenda.wake_soon(one.identity.id));
        (0..new.settlement.objects.len())
            .for_each(|object| await_visit(&new, &mut agenda, ObjectId::new(object)));
        let state = State {
            stores: goods::stores(&before, &mut villagers, &renaming),
            tally: before.tally.carried_over(&renaming),
            visitor: before.visitor.carried_over(&renaming),
            played: Played(new.scene.script.partition_point(|beat| beat.at <= now)),
            sessions: Default::default(),
            connector: Default::default(),
            edits: before.edits,
            agenda,
            villagers,
            objects,
        };
        let selector = *self.world.resource::<Selector>();
        *self = Self::resume(new, state);
        self.set_selector(selector);
        self.apply(take_stock, cancelled);
        Ok(())
    }
}

/// Walks and work stop where they are, and can be taken up again.
fn stand_still(In(()): In<()>, mut agents: Query<Agent>, roster: Res<Roster>, mut stage: Stage) {
    for id in (0..roster.entities().len()).map(VillagerId::new) {
        if let Some(mut agent) = roster.living(&mut agents, id) {
            stage.settle(&mut agent);
            stage.halt(&mut agent);
        }
    }
}

fn take_stock(
    In(cancelled): In<Vec<(VillagerId, Goal)>>,
    mut agents: Query<Agent>,
    roster: Res<Roster>,
    mut stage: Stage,
) {
    for id in (0..roster.entities().len()).map(VillagerId::new) {
        if let Some(mut agent) = roster.living(&mut agents, id) {
            stage.measure_store(&mut agent);
            stage.set_flows(&mut agent);
        }
    }
    for (id, goal) in cancelled {
        let agent = roster.living(&mut agents, id).expect("the dead have no plans");
        stage.emit(agent.identity, Happening::PlanFailed { goal, cause: Setback::RulesChanged });
    }
}
