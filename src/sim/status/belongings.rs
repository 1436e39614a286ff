//! What a villager carries, and what they keep in their store at home.

use bevy_ecs::prelude::*;
use rand::RngExt;
use serde::{Deserialize, Serialize};

use crate::content::{Action, ItemId, NeedId, Scene, Stream, Tick};
use crate::sim::Setback;

#[derive(Component, Clone, Serialize, Deserialize)]
pub(in crate::sim) struct Belongings {
    /// A count for each item.
    pub carried: Box<[u32]>,
    pub stored: Box<[u32]>,
    /// The wear, in expected losses, that will cause the next one. It is drawn exponentially,
    /// which gives every item the mean life that the scene asks for.
    pub(super) luck: f32,
    pub(super) worn_until: Tick,
}

pub(super) fn draw_luck(random: &mut Stream) -> f32 {
    -libm::logf(1.0 - random.random::<f32>())
}

impl Belongings {
    pub fn none(scene: &Scene, random: &mut Stream) -> Self {
        let nothing: Box<[u32]> = vec![0; scene.items.len()].into();
        Self {
            carried: nothing.clone(),
            stored: nothing,
            luck: draw_luck(random),
            worn_until: Tick(0),
        }
    }

    pub fn owned(&self, item: ItemId) -> u32 {
        self.carried[item.index()] + self.stored[item.index()]
    }

    /// The room left in the store's containers; negative if they overflow.
    pub fn room(&self, scene: &Scene) -> i64 {
        scene
            .items
            .iter()
            .zip(&self.stored)
            .map(|((_, item), &count)| i64::from(item.room()) * i64::from(count))
            .sum()
    }

    /// How many reservoirs of `need` the stored goods would fill.
    pub fn stored_worth(&self, scene: &Scene, need: NeedId) -> f32 {
        scene
            .items
            .iter()
            .zip(&self.stored)
            .map(|((_, item), &count)| item.worth(need) * count as f32)
            .sum()
    }

    /// Whether the goods and the room for `action` are there.
    pub fn check(&self, scene: &Scene, action: &Action) -> Result<(), Setback> {
        let mut in_hand =
            action.spends().map(|(item, _)| item).chain(action.tools.iter().map(|&(tool, _)| tool));
        let missing = in_hand
            .find(|&item| self.carried[item.index()] < action.requires(item).into())
            .or_else(|| {
                action
                    .fetches
                    .iter()
                    .find(|&&(item, count)| self.stored[item.index()] < count.into())
                    .map(|&(item, _)| item)
            });
        if let Some(item) = missing {
            return Err(Setback::Missing(item));
        }
        let room_taken = -action.room_change(scene);
        if room_taken > 0 && self.room(scene) < room_taken.into() {
            Err(Setback::StoreFull)
        } else {
            Ok(())
        }
    }

    /// Moves the goods of an action that passed [`Self::check`].
    pub fn apply(&mut self, action: &Action) {
        for (item, count) in action.spends() {
            self.carried[item.index()] -= u32::from(count);
        }
        for (item, count) in action.receives() {
            self.carried[item.index()] += u32::from(count);
        }
        for &(item, count) in &action.stores {
            self.stored[item.index()] += u32::from(count);
        }
        for &(item, count) in &action.fetches {
            self.stored[item.index()] -= u32::from(count);
        }
    }

    /// What no longer fits in the store, after a container is lost, goes back to the hand.
    pub(super) fn spill(&mut self, scene: &Scene) {
        let mut room = self.room(scene);
        for (id, item) in scene.items.iter().filter(|(_, item)| item.bulk > 0) {
            while room < 0 && self.stored[id.index()] > 0 {
                self.stored[id.index()] -= 1;
                self.carried[id.index()] += 1;
                room += i64::from(item.bulk);
            }
        }
    }
}
