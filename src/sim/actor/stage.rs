//! What acting needs: one villager's components, and the shared world that they act on.

use bevy_ecs::prelude::*;
use bevy_ecs::query::QueryData;
use bevy_ecs::system::SystemParam;

use super::{Activity, Presence};
use crate::content::{Exertion, NeedId, Tick};
use crate::sim::agenda::Agenda;
use crate::sim::behaviour::Intention;
use crate::sim::character::Temper;
use crate::sim::cognition::{Beliefs, Knowledge};
use crate::sim::connector::{Connector, Message};
use crate::sim::emotion::Feelings;
use crate::sim::environment::Objects;
use crate::sim::events::Journal;
use crate::sim::institution::Sessions;
use crate::sim::perception::Percepts;
use crate::sim::physis::Physis;
use crate::sim::rules::Rules;
use crate::sim::sensor::Sensor;
use crate::sim::status::{Belongings, Duties, Identity, Stores};
use crate::sim::{Event, Happening, Tally, VillagerId};

#[derive(QueryData)]
#[query_data(mutable)]
pub(in crate::sim) struct Agent {
    pub identity: &'static Identity,
    pub percepts: &'static mut Percepts,
    pub feelings: &'static mut Feelings,
    pub temper: &'static mut Temper,
    pub knowledge: &'static mut Knowledge,
    pub duties: &'static mut Duties,
    pub physis: &'static mut Physis,
    pub belongings: &'static mut Belongings,
    pub beliefs: &'static mut Beliefs,
    pub intention: &'static mut Intention,
    pub presence: &'static mut Presence,
}

#[derive(SystemParam)]
pub(in crate::sim) struct Stage<'w> {
    pub rules: Res<'w, Rules>,
    pub agenda: ResMut<'w, Agenda>,
    pub objects: ResMut<'w, Objects>,
    pub stores: ResMut<'w, Stores>,
    pub sessions: ResMut<'w, Sessions>,
    pub sensor: ResMut<'w, Sensor>,
    pub connector: ResMut<'w, Connector>,
    journal: ResMut<'w, Journal>,
    tally: ResMut<'w, Tally>,
}

impl Stage<'_> {
    pub fn now(&self) -> Tick {
        self.agenda.now
    }

    pub fn emit(&mut self, who: &Identity, what: Happening) {
        self.tally.events[what.kind_index()] += 1;
        self.journal.0.push(Event {
            time: self.agenda.now,
            villager: who.id,
            role: who.role,
            what,
        });
    }

    pub fn send(&mut self, to: VillagerId, message: Message) {
        self.connector.post(to, message);
        self.agenda.wake_soon(to);
    }

    /// Closes the books on the time up to now. Needed before any level, rate or activity changes.
    pub fn settle(&mut self, agent: &mut AgentItem) {
        let now = self.now();
        if agent.physis.since < now {
            self.tally.add(agent.identity.role, &agent.presence, &agent.physis, now);
            agent.physis.settle(now);
        }
    }

    pub fn set_activity(&mut self, agent: &mut AgentItem, activity: Activity) {
        self.settle(agent);
        agent.presence.activity = activity;
        self.sensor.track(&self.rules, agent.identity.id, &agent.presence);
        self.set_flows(agent);
    }

    /// Sets the rates of settled reservoirs for the present activity.
    pub fn set_flows(&self, agent: &mut AgentItem) {
        let scene = &self.rules.scene;
        match agent.presence.activity {
            Activity::Standing => agent.physis.exert(&Exertion::default()),
            Activity::Walking { .. } => agent.physis.exert(&scene.behaviour.walking),
            Activity::Performing { action, .. } => {
                agent.physis.exert(&scene.actions[action].exertion)
            }
            Activity::Dead | Activity::Buried { .. } => {
                agent.physis.reservoirs.iter_mut().for_each(|reservoir| reservoir.rate = 0.0)
            }
        }
    }

    /// Takes amounts from reservoirs.
    pub fn drain(&mut self, agent: &mut AgentItem, amounts: &[(NeedId, f32)]) {
        self.settle(agent);
        for &(need, amount) in amounts {
            agent.physis.reservoirs[need.index()].add(-amount);
        }
    }

    pub fn die(&mut self, agent: &mut AgentItem) {
        self.abandon_plan(agent);
        agent.intention.goal = None;
        self.count_mouth(agent, -1);
        self.change_seat(agent, None);
        self.set_activity(agent, Activity::Dead);
    }
}
