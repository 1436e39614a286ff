//! The whole state of a run as one value, to hash, keep and continue from.

use std::fmt;
use std::sync::Arc;

use bevy_ecs::prelude::*;
use bevy_ecs::system::RunSystemOnce;
use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::xxh3_64;

use super::agenda::Agenda;
use super::connector::Connector;
use super::director::Played;
use super::edit::EditLog;
use super::environment::Objects;
use super::institution::Sessions;
use super::population::{self, VillagerParts};
use super::rules::Rules;
use super::status::Stores;
use super::visitor::Visitor;
use super::{SetupError, Simulation, Tally};
use crate::content::Scene;

/// The settlement is not in it, as the scene's seed makes that again.
#[derive(Clone, Serialize, Deserialize)]
pub struct Snapshot {
    original: Arc<Scene>,
    scene: Arc<Scene>,
    state: State,
}

/// All that changes in a run, apart from its rules.
#[derive(Clone, Serialize, Deserialize)]
pub struct State {
    pub(super) agenda: Agenda,
    pub(super) villagers: Vec<VillagerParts>,
    pub(super) objects: Objects,
    pub(super) stores: Stores,
    pub(super) sessions: Sessions,
    pub(super) connector: Connector,
    pub(super) tally: Tally,
    pub(super) edits: EditLog,
    pub(super) visitor: Visitor,
    pub(super) played: Played,
}

/// Equal for two runs only if all their state is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct StateHash(u64);

impl fmt::Display for StateHash {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:016x}", self.0)
    }
}

impl Snapshot {
    pub fn new(original: Scene, scene: Scene, state: State) -> Self {
        Self { original: original.into(), scene: scene.into(), state }
    }
}

impl Simulation {
    pub fn snapshot(&self) -> Snapshot {
        let Rules { original, scene, .. } = self.rules();
        Snapshot { original: original.clone(), scene: scene.clone(), state: self.state() }
    }

    /// The scene as it was before any edit.
    pub fn original_scene(&self) -> &Arc<Scene> {
        &self.rules().original
    }

    pub fn state(&self) -> State {
        let villagers = self.villagers().map(|villager| VillagerParts {
            identity: Clone::clone(villager.part()),
            percepts: Clone::clone(villager.part()),
            feelings: Clone::clone(villager.part()),
            temper: Clone::clone(villager.part()),
            knowledge: Clone::clone(villager.part()),
            duties: Clone::clone(villager.part()),
            physis: Clone::clone(villager.part()),
            belongings: Clone::clone(villager.part()),
            beliefs: Clone::clone(villager.part()),
            intention: Clone::clone(villager.part()),
            presence: Clone::clone(villager.part()),
        });
        State {
            agenda: self.world.resource::<Agenda>().clone(),
            stores: self.world.resource::<Stores>().clone(),
            sessions: self.world.resource::<Sessions>().clone(),
            villagers: villagers.collect(),
            objects: self.world.resource::<Objects>().clone(),
            connector: self.world.resource::<Connector>().clone(),
            tally: self.world.resource::<Tally>().clone(),
            visitor: self.world.resource::<Visitor>().clone(),
            played: self.world.resource::<Played>().clone(),
            edits: self.world.resource::<EditLog>().clone(),
        }
    }

    /// A simulation that continues exactly as the one that the snapshot was taken from.
    pub fn restore(Snapshot { original, scene, state }: Snapshot) -> Result<Self, SetupError> {
        let mut rules = Rules::new(scene)?;
        rules.original = original;
        Ok(Self::resume(rules, state))
    }

    /// A copy that runs on by itself. It shares the settlement, so it is quick to make.
    pub fn fork(&self) -> Self {
        Self::resume(self.rules().clone(), self.state())
    }

    pub(super) fn resume(rules: Rules, state: State) -> Self {
        let mut world = World::new();
        world.insert_resource(state.agenda.restored());
        world.insert_resource(state.stores);
        world.insert_resource(state.sessions);
        world.insert_resource(state.objects);
        world.insert_resource(state.connector);
        world.insert_resource(state.tally);
        world.insert_resource(state.edits);
        world.insert_resource(state.visitor);
        world.insert_resource(state.played);
        let mut simulation = Self::assemble(world, rules);
        simulation
            .world
            .run_system_once_with(population::spawn, state.villagers)
            .expect("its resources were just inserted");
        simulation
    }

    pub fn state_hash(&self) -> StateHash {
        let bytes = postcard::to_stdvec(&self.state()).expect("the state is plain data");
        StateHash(xxh3_64(&bytes))
    }
}
