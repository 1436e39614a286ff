//! Each object's stock, which is raced for, and its slots, which are reserved.

use bevy_ecs::prelude::*;
use serde::{Deserialize, Serialize};

use crate::content::{Id, Tick};
use crate::settlement::ObjectId;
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
pub(in crate::sim) struct Objects(Vec<State>);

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
    pub fn untouched(rules: &Rules) -> Self {
        let states = rules.settlement.objects.iter().map(|object| {
            let kind = &rules.scene.objects[object.kind];
            State {
                stock: kind.capacity,
                since: Tick(0),
                holders: vec![None; kind.slots.into()].into(),
                free_slots: kind.slots,
                visit: None,
            }
        });
        Self(states.collect())
    }

    /// Those that still stand keep their stock, and any drought. Nobody holds a slot.
    pub fn carried_over(old: &Self, renaming: &Renaming, now: Tick) -> Self {
        let mut objects = Self::untouched(renaming.new);
        for (was, state) in (0..).map(ObjectId::new).zip(&old.0) {
            if let Some(object) = renaming.object(was) {
                objects.set_stock(object, old.stock(renaming.old, was, now), now.max(state.since));
            }
        }
        objects
    }

    pub fn stock(&self, rules: &Rules, object: ObjectId, now: Tick) -> f32 {
        let (state, kind) =
            (&self.0[object.index()], &rules.scene.objects[rules.settlement.object(object).kind]);
        (state.stock + kind.regrowth * now.days_since(state.since)).min(kind.capacity)
    }

    /// Takes `units` if they are there; a negative number puts them back.
    pub fn draw(&mut self, rules: &Rules, object: ObjectId, units: f32, now: Tick) -> bool {
        let stock = self.stock(rules, object, now) - units;
        if stock >= 0.0 {
            let state = &mut self.0[object.index()];
            (state.stock, state.since) = (stock, now.max(state.since));
        }
        stock >= 0.0
    }

    pub fn set_stock(&mut self, object: ObjectId, units: f32, regrows_from: Tick) {
        let state = &mut self.0[object.index()];
        (state.stock, state.since) = (units, regrows_from);
    }

    /// Brings every stock up to date, so that the rates of regrowth can change.
    pub fn settle(&mut self, rules: &Rules, now: Tick) {
        for object in (0..self.0.len()).map(ObjectId::new) {
            self.draw(rules, object, 0.0, now);
        }
    }

    pub fn is_visited(&self, object: ObjectId) -> bool {
        self.0[object.index()].visit.is_some()
    }

    pub fn visit_ends(&self, object: ObjectId) -> Option<Tick> {
        self.0[object.index()].visit
    }

    pub(super) fn visit(&mut self, object: ObjectId) -> &mut Option<Tick> {
        &mut self.0[object.index()].visit
    }

    /// Who holds each slot.
    pub fn holders(&self, object: ObjectId) -> &[Option<VillagerId>] {
        &self.0[object.index()].holders
    }

    pub fn holder(&self, seat: Seat) -> Option<VillagerId> {
        self.holders(seat.object)[usize::from(seat.slot)]
    }

    pub fn has_free_slot(&self, object: ObjectId) -> bool {
        self.0[object.index()].free_slots > 0
    }

    pub fn set_holder(&mut self, seat: Seat, holder: Option<VillagerId>) {
        let state = &mut self.0[seat.object.index()];
        let before = std::mem::replace(&mut state.holders[usize::from(seat.slot)], holder);
        state.free_slots =
            state.free_slots + u8::from(before.is_some()) - u8::from(holder.is_some());
    }
}
