//! The clock, and the one queue of wake-ups that moves it.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use bevy_ecs::prelude::*;
use serde::{Deserialize, Serialize};

use super::VillagerId;
use crate::content::Tick;

/// A villager's next wake-up.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub(super) struct Alarm {
    at: Option<Tick>,
    /// Entries in the queue with an older number are stale.
    generation: u32,
}

#[derive(Resource, Default)]
pub(super) struct Agenda {
    pub now: Tick,
    /// Those who woke at this tick, in id order.
    due: Vec<VillagerId>,
    alarms: Vec<Alarm>,
    queue: BinaryHeap<Reverse<(Tick, VillagerId, u32)>>,
}

impl Agenda {
    pub fn restored(now: Tick, alarms: Vec<Alarm>) -> Self {
        let entry = |(id, alarm): (u32, &Alarm)| {
            Some(Reverse((alarm.at?, VillagerId(id), alarm.generation)))
        };
        Self { now, due: Vec::new(), queue: (0..).zip(&alarms).filter_map(entry).collect(), alarms }
    }

    pub fn alarms(&self) -> &[Alarm] {
        &self.alarms
    }

    pub fn due(&self) -> &[VillagerId] {
        &self.due
    }

    /// Sees that `villager` wakes no later than `at`, or than the next tick if that has passed.
    pub fn wake_by(&mut self, villager: VillagerId, at: Tick) {
        let at = at.max(self.now + 1);
        if self.alarms.len() <= villager.index() {
            self.alarms.resize(villager.index() + 1, Alarm::default());
        }
        let alarm = &mut self.alarms[villager.index()];
        if alarm.at.is_none_or(|set| at < set) {
            *alarm = Alarm { at: Some(at), generation: alarm.generation.wrapping_add(1) };
            self.queue.push(Reverse((at, villager, alarm.generation)));
        }
    }

    pub fn wake_soon(&mut self, villager: VillagerId) {
        self.wake_by(villager, self.now);
    }

    /// Moves the clock to the next tick at which anyone wakes, if that is no later than `limit`.
    /// Otherwise moves it to `limit` and returns false.
    pub fn advance(&mut self, mut limit: Tick) -> bool {
        self.due.clear();
        while let Some(&Reverse((at, villager, generation))) =
            self.queue.peek().filter(|next| next.0.0 <= limit)
        {
            self.queue.pop();
            let alarm = &mut self.alarms[villager.index()];
            if alarm.generation == generation {
                alarm.at = None;
                self.due.push(villager);
                limit = at;
            }
        }
        self.now = self.now.max(limit);
        !self.due.is_empty()
    }
}
