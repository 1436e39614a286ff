//! A running village goes on under other rules. Whatever still has its name is carried over.

mod goods;
mod people;
mod renaming;
mod resettling;

use std::sync::Arc;

use bevy_ecs::prelude::*;
use rayon::prelude::*;

pub(super) use renaming::Renaming;

use super::actor::{Agent, Stage};
use super::environment::Objects;
use super::population::Roster;
use super::rules::Rules;
use super::snapshot::Common;
use super::ward::{Ward, WardState};
use super::{EditError, Goal, Happening, Selector, Setback, Simulation, VillagerId};
use crate::content::{Id, Scene};
use crate::settlement::QuarterId;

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

        self.apply_everywhere(stand_still, ());
        let (now, renaming) = (self.now(), Renaming::new(&old, &new));
        let before: Vec<_> = self.wards.iter().map(Ward::state).collect();
        let people = resettling::identities(&before, &renaming);
        let quarters = before.iter().enumerate().map(|(index, was)| {
            let quarter = QuarterId::new(index);
            let (mut objects, mut cancelled) =
                (Objects::carried_over(&was.objects, quarter, &renaming, now), Vec::new());
            let villagers = was.villagers.iter().map(|was| {
                let who = people[was.identity.id.index()].clone();
                people::carry_over(was, who, &renaming, &mut objects, &mut cancelled, now)
            });
            let villagers: Vec<_> = villagers.collect();
            let (stores, tally) =
                (goods::stores(was, &villagers, &renaming), was.tally.carried_over(&renaming));
            (WardState::at_rest(&new, (quarter, now), villagers, objects, stores, tally), cancelled)
        });
        let (quarters, cancelled): (Vec<_>, Vec<_>) = quarters.unzip();
        let common = Common {
            visitor: self.common.visitor.carried_over(&renaming),
            played: new.scene.script.partition_point(|beat| beat.at <= now),
            ..self.common.clone()
        };
        let selector = *self.in_quarter::<Selector>(QuarterId(0));
        *self = Self::resume(new, common, quarters.into_par_iter());
        self.set_selector(selector);
        self.wards
            .iter_mut()
            .zip(cancelled)
            .for_each(|(ward, cancelled)| ward.apply(take_stock, cancelled));
        Ok(())
    }
}

/// Walks and work stop where they are, and can be taken up again.
fn stand_still(In(()): In<()>, mut agents: Query<Agent>, roster: Res<Roster>, mut stage: Stage) {
    for &id in roster.residents() {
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
    for &id in roster.residents() {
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
