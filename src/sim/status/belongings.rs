//! Goods in a hand or a store, and how an action moves them.

use bevy_ecs::prelude::*;
use rand::RngExt;
use serde::{Deserialize, Serialize};

use crate::content::{Action, ItemId, NeedId, Scene, Stream, Tick};
use crate::sim::Setback;

/// Goods that are kept together.
#[derive(Clone, Serialize, Deserialize)]
pub(in crate::sim) struct Pile {
    /// One for each item.
    pub counts: Box<[u32]>,
    /// The wear, in expected losses, that will cause the next one. It is drawn exponentially,
    /// which gives every item the mean life that the scene asks for.
    pub(super) luck: f32,
    pub(super) worn_until: Tick,
}

/// What a villager carries.
#[derive(Component, Clone, Serialize, Deserialize)]
pub(in crate::sim) struct Belongings(pub Pile);

pub(super) fn draw_luck(random: &mut Stream) -> f32 {
    -libm::logf(1.0 - random.random::<f32>())
}

impl Pile {
    pub fn empty(scene: &Scene, random: &mut Stream, now: Tick) -> Self {
        Self { counts: vec![0; scene.items.len()].into(), luck: draw_luck(random), worn_until: now }
    }

    pub fn count(&self, item: ItemId) -> u32 {
        self.counts[item.index()]
    }

    /// The room left in its containers; negative if they overflow.
    pub fn room(&self, scene: &Scene) -> i64 {
        scene
            .items
            .iter()
            .zip(&self.counts)
            .map(|((_, item), &count)| i64::from(item.room()) * i64::from(count))
            .sum()
    }

    /// How many reservoirs of `need` it would fill.
    pub fn worth(&self, scene: &Scene, need: NeedId) -> f32 {
        let held = scene.items.iter().zip(&self.counts).filter(|&(_, &count)| count > 0);
        held.map(|((_, item), &count)| item.worth(need) * count as f32).sum()
    }

    /// Moves to the `hand` what no longer fits, after a container is lost.
    pub fn spill(&mut self, scene: &Scene, hand: &mut Pile) {
        let mut room = self.room(scene);
        for (id, item) in scene.items.iter().filter(|(_, item)| item.bulk > 0) {
            while room < 0 && self.count(id) > 0 {
                self.counts[id.index()] -= 1;
                hand.counts[id.index()] += 1;
                room += i64::from(item.bulk);
            }
        }
    }
}

impl Belongings {
    /// Whether the goods and the room for `action` are there.
    pub fn check(&self, scene: &Scene, action: &Action, store: &Pile) -> Result<(), Setback> {
        let mut in_hand = action.inputs();
        let missing =
            in_hand.find(|&item| self.0.count(item) < action.requires(item).into()).or_else(|| {
                action
                    .fetches
                    .iter()
                    .find(|&&(item, count)| store.count(item) < count.into())
                    .map(|&(item, _)| item)
            });
        if let Some(item) = missing {
            return Err(Setback::Missing(item));
        }
        let room_taken = -action.room_change(scene);
        if room_taken > 0 && store.room(scene) < room_taken.into() {
            Err(Setback::StoreFull)
        } else {
            Ok(())
        }
    }

    /// Moves the goods of an action that passed [`Self::check`].
    pub fn apply(&mut self, action: &Action, store: &mut Pile) {
        for (item, count) in action.spends() {
            self.0.counts[item.index()] -= u32::from(count);
        }
        for (item, count) in action.receives() {
            self.0.counts[item.index()] += u32::from(count);
        }
        for &(item, count) in &action.stores {
            store.counts[item.index()] += u32::from(count);
        }
        for &(item, count) in &action.fetches {
            store.counts[item.index()] -= u32::from(count);
        }
    }
}
