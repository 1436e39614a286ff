//! One quarter's own ECS world. Quarters do not meet, so each runs on by itself, on any thread, and
//! it touches no more memory in a large town than in a small one.

use bevy_ecs::prelude::*;
use serde::{Deserialize, Serialize};

use super::agenda::Agenda;
use super::behaviour::Decisions;
use super::connector::Connector;
use super::environment::{Objects, await_visit};
use super::events::{Event, Journal};
use super::institution::Sessions;
use super::population::{self, Roster, VillagerParts};
use super::rules::Rules;
use super::sensor::Sensor;
use super::status::Stores;
use super::{Selector, Tally, schedule};
use crate::content::{Id, Tick};
use crate::settlement::{ObjectId, QuarterId};

pub(super) struct Ward {
    pub world: World,
    schedule: Schedule,
}

/// All of a quarter that lasts from tick to tick.
#[derive(Clone, Serialize, Deserialize)]
pub struct WardState {
    agenda: Agenda,
    /// In id order.
    pub(super) villagers: Vec<VillagerParts>,
    pub(super) objects: Objects,
    pub(super) stores: Stores,
    sessions: Sessions,
    connector: Connector,
    pub(super) tally: Tally,
}

impl WardState {
    /// Nothing is under way, and everyone is about to wake.
    pub(super) fn at_rest(
        rules: &Rules,
        (quarter, now): (QuarterId, Tick),
        villagers: Vec<VillagerParts>,
        objects: Objects,
        stores: Stores,
        tally: Tally,
    ) -> Self {
        let mut agenda = Agenda::starting_at(now);
        villagers.iter().for_each(|one| agenda.wake_soon(one.identity.id));
        for object in rules.settlement.quarters[quarter.index()].objects.clone() {
            await_visit(rules, &mut agenda, ObjectId::new(object));
        }
        Self {
            agenda,
            villagers,
            objects,
            stores,
            tally,
            sessions: Sessions::default(),
            connector: Connector::default(),
        }
    }
}

impl Ward {
    pub fn new(rules: &Rules, state: WardState) -> Self {
        let mut world = World::new();
        world.insert_resource(rules.clone());
        world.insert_resource(state.agenda.restored());
        world.insert_resource(state.objects);
        world.insert_resource(state.stores);
        world.insert_resource(state.sessions);
        world.insert_resource(state.connector);
        world.insert_resource(state.tally);
        // These are derived, or short-lived.
        world.insert_resource(Roster::empty(rules));
        world.init_resource::<Journal>();
        world.init_resource::<Selector>();
        world.init_resource::<Sensor>();
        world.init_resource::<Decisions>();
        population::spawn(In(state.villagers), &mut world);
        Self { world, schedule: schedule::build() }
    }

    pub fn state(&self) -> WardState {
        let (world, roster) = (&self.world, self.world.resource::<Roster>());
        WardState {
            villagers: roster
                .residents()
                .iter()
                .map(|&id| VillagerParts::of(world.entity(roster.entity(id))))
                .collect(),
            agenda: world.resource::<Agenda>().clone(),
            objects: world.resource::<Objects>().clone(),
            stores: world.resource::<Stores>().clone(),
            sessions: world.resource::<Sessions>().clone(),
            connector: world.resource::<Connector>().clone(),
            tally: world.resource::<Tally>().clone(),
        }
    }

    /// Runs everything that is due up to and including `time`, and gives the events that are wanted.
    pub fn advance_to(&mut self, time: Tick, wanted: impl Fn(&Event) -> bool) -> Vec<Event> {
        while self.world.resource_mut::<Agenda>().advance(time) {
            self.schedule.run(&mut self.world);
        }
        let mut events = std::mem::take(&mut self.world.resource_mut::<Journal>().0);
        events.retain(wanted);
        events.shrink_to_fit();
        events
    }

    pub fn apply<I: 'static, Marker>(
        &mut self,
        system: impl IntoSystem<In<I>, (), Marker> + 'static,
        input: I,
    ) {
        self.world.run_system_cached_with(system, input).expect("the world is whole");
    }
}
