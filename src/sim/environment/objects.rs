//! Each object's stock, which is raced for, and its slots, which are reserved.

use bevy_ecs::prelude::*;
use serde::{Deserialize, Serialize};

use crate::content::{Id, Tick};
use crate::settlement::{ObjectId, QuarterId};
use crate::sim::VillagerId;
use crate::sim::reform::Renaming;
use crate::sim::rules::Rules;

/// One slot of one object.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(in crate::sim) struct Seat {
    pub object: ObjectId,
    pub slot: u8,
}

impl Seat {
    /// The slot that faces this one, where slots are laid out in pairs.
    pub fn opposite(self) -> Seat {
        Seat { slot: self.slot ^ 1, ..self }
    }
}

#[derive(Resource, Clone, Serialize, Deserialize)]
pub(in crate::sim) struct Objects {
    /// The number of the quarter's first.
    first: usize,
    states: Vec<State>,
}

#[derive(Clone, Serialize, Deserialize)]
struct State {
    /// The stock as it was at `since`; it regrows from then on. In a drought that is still to come.
    stock: f32,
    since: Tick,
    holders: Box<[Option<VillagerId>]>,
    free_slots: u8,
    /// When the present visit ends.
    visit: Option<Tick>,
}

impl Objects {
    pub fn untouched(rules: &Rules, quarter: QuarterId) -> Self {
        let own = rules.settlement.quarters[quarter.index()].objects.clone();
        let states = rules.settlement.objects[own.clone()].iter().map(|object| {
            let kind = &rules.scene.objects[object.kind];
            State {
                stock: kind.capacity,
                since: Tick(0),
                holders: vec![None; kind.slots.into()].into(),
                free_slots: kind.slots,
                visit: None,
            }
        });
        Self { first: own.start, states: states.collect() }
    }

    /// Those that still stand keep their stock, and any drought. Nobody holds a slot.
    pub fn carried_over(old: &Self, quarter: QuarterId, renaming: &Renaming, now: Tick) -> Self {
        let mut objects = Self::untouched(renaming.new, quarter);
        for (was, state) in (old.first..).map(ObjectId::new).zip(&old.states) {
            if let Some(object) = renaming.object(was) {
                objects.set_stock(object, old.stock(renaming.old, was, now), now.max(state.since));
            }
        }
        objects
    }

    pub fn stock(&self, rules: &Rules, object: ObjectId, now: Tick) -> f32 {
        let (state, kind) = (
            &self.states[object.index() - self.first],
            &rules.scene.objects[rules.settlement.object(object).kind],
        );
        (state.stock + kind.regrowth * now.days_since(state.since)).min(kind.capacity)
    }

    /// Takes `units` if they are there; a negative number puts them back.
    pub fn draw(&mut self, rules: &Rules, object: ObjectId, units: f32, now: Tick) -> bool {
        let stock = self.stock(rules, object, now) - units;
        if stock >= 0.0 {
            let state = &mut self.states[object.index() - self.first];
            (state.stock, state.since) = (stock, now.max(state.since));
        }
        stock >= 0.0
    }

    /// It never cuts a drought short.
    pub fn set_stock(&mut self, object: ObjectId, units: f32, regrows_from: Tick) {
        let state = &mut self.states[object.index() - self.first];
        (state.stock, state.since) = (units, regrows_from.max(state.since));
    }

    /// Brings every stock up to date, so that the rates of regrowth can change.
    pub fn settle(&mut self, rules: &Rules, now: Tick) {
        for object in (self.first..self.first + self.states.len()).map(ObjectId::new) {
            self.draw(rules, object, 0.0, now);
        }
    }

    pub fn is_visited(&self, object: ObjectId) -> bool {
        self.states[object.index() - self.first].visit.is_some()
    }

    pub fn visit_ends(&self, object: ObjectId) -> Option<Tick> {
        self.states[object.index() - self.first].visit
    }

    pub(super) fn visit(&mut self, object: ObjectId) -> &mut Option<Tick> {
        &mut self.states[object.index() - self.first].visit
    }

    /// Who holds each slot.
    pub fn holders(&self, object: ObjectId) -> &[Option<VillagerId>] {
        &self.states[object.index() - self.first].holders
    }

    pub fn holder(&self, seat: Seat) -> Option<VillagerId> {
        self.holders(seat.object)[usize::from(seat.slot)]
    }

    pub fn has_free_slot(&self, object: ObjectId) -> bool {
        self.states[object.index() - self.first].free_slots > 0
    }

    pub fn set_holder(&mut self, seat: Seat, holder: Option<VillagerId>) {
        let state = &mut self.states[seat.object.index() - self.first];
        let before = std::mem::replace(&mut state.holders[usize::from(seat.slot)], holder);
        state.free_slots =
            state.free_slots + u8::from(before.is_some()) - u8::from(holder.is_some());
    }
}
