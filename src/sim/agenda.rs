//! The clock, and the one queue of wake-ups that moves it.

use std::cmp::Reverse;
use std::collections::{BTreeSet, BinaryHeap};

use bevy_ecs::prelude::*;
use serde::{Deserialize, Serialize};

use super::VillagerId;
use super::by_villager::ByVillager;
use super::status::Identity;
use crate::content::Tick;
use crate::settlement::ObjectId;

/// Clock seconds over which a quarter's people, and a town's quarters, respond to a change to them all.
const STAGGER: u64 = 30;

/// A villager's next wake-up.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
struct Alarm {
    at: Option<Tick>,
    /// Entries in the queue with an older number are stale.
    generation: u32,
}

#[derive(Resource, Clone, Default, Serialize, Deserialize)]
pub(super) struct Agenda {
    pub now: Tick,
    /// Those who woke at this tick, in id order.
    #[serde(skip)]
    due: Vec<VillagerId>,
    /// Whether they have still to decide.
    #[serde(skip)]
    is_before_decisions: bool,
    alarms: ByVillager<Alarm>,
    /// Objects that have something happen at them.
    stirrings: BTreeSet<(Tick, ObjectId)>,
    /// Made again from the alarms.
    #[serde(skip)]
    queue: BinaryHeap<Reverse<(Tick, VillagerId, u32)>>,
}

impl Agenda {
    pub fn starting_at(now: Tick) -> Self {
        Self { now, ..Self::default() }
    }

    /// Refills the queue, which a snapshot leaves out.
    pub fn restored(self) -> Self {
        let entries = self
            .alarms
            .iter()
            .filter_map(|(id, alarm)| Some(Reverse((alarm.at?, id, alarm.generation))));
        Self { queue: entries.collect(), ..self }
    }

    pub fn due(&self) -> &[VillagerId] {
        &self.due
    }

    /// Sees that `villager` wakes no later than `at`, or than the next tick if that has passed.
    pub fn wake_by(&mut self, villager: VillagerId, at: Tick) {
        let at = at.max(self.now + 1);
        let alarm = self.alarms.entry(villager, Alarm::default);
        if alarm.at.is_none_or(|set| at < set) {
            *alarm = Alarm { at: Some(at), generation: alarm.generation.wrapping_add(1) };
            self.queue.push(Reverse((at, villager, alarm.generation)));
        }
    }

    pub fn wake_soon(&mut self, villager: VillagerId) {
        self.wake_by(villager, self.now);
    }

    /// As one of a crowd, which would otherwise start off in step and do all its thinking in one frame.
    pub fn wake_in_turn(&mut self, who: &Identity) {
        // The first to stir wake their neighbours, so quarters take turns too. Housemates have
        // consecutive numbers, and the factors set such numbers apart.
        let turn = u64::from(who.quarter.0) * 7 % STAGGER + u64::from(who.id.0) * 17 % STAGGER;
        self.wake_by(who.id, self.now + 1 + turn);
    }

    /// Sees that `villager` decides again: at this tick if they are still to, or else at the next.
    pub fn wake_to_decide(&mut self, villager: VillagerId) {
        if !self.is_before_decisions || self.due.binary_search(&villager).is_err() {
            self.wake_soon(villager);
        }
    }

    pub fn close_decisions(&mut self) {
        self.is_before_decisions = false;
    }

    pub fn stir_at(&mut self, object: ObjectId, at: Tick) {
        self.stirrings.insert((at, object));
    }

    /// Brings an object's next stirring forward to now.
    pub fn stir_now(&mut self, object: ObjectId) {
        self.stirrings.retain(|&(_, other)| other != object);
        self.stir_at(object, self.now);
    }

    /// Takes an object whose time has come.
    pub fn next_stirring(&mut self) -> Option<ObjectId> {
        self.stirrings.first().filter(|&&(at, _)| at <= self.now)?;
        self.stirrings.pop_first().map(|(_, object)| object)
    }

    /// Moves the clock to the next tick at which anything is due, if that is no later than `limit`.
    /// Otherwise moves it to `limit` and returns false.
    pub fn advance(&mut self, mut limit: Tick) -> bool {
        self.due.clear();
        self.is_before_decisions = true;
        let stirring = self.stirrings.first().map(|&(at, _)| at).filter(|&at| at <= limit);
        limit = stirring.unwrap_or(limit);
        while let Some(&Reverse((at, villager, generation))) =
            self.queue.peek().filter(|next| next.0.0 <= limit)
        {
            self.queue.pop();
            let alarm = &mut self.alarms[villager];
            if alarm.generation == generation {
                alarm.at = None;
                self.due.push(villager);
                limit = at;
            }
        }
        self.now = self.now.max(limit);
        !self.due.is_empty() || stirring.is_some()
    }
}
