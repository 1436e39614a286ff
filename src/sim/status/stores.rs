//! The stores of villagers or households, each quarter's granary, and the need that measures a store.

use std::ops::{Index, IndexMut};

use bevy_ecs::prelude::*;
use serde::{Deserialize, Serialize};

use super::{Identity, Pile};
use crate::content::{ItemId, Provisions, Scene, StoreKind, ids};
use crate::sim::actor::{AgentItem, Stage};

ids! {
    /// Counts within a quarter.
    StoreId(u32);
}

#[derive(Resource, Clone, Serialize, Deserialize)]
pub(in crate::sim) struct Stores {
    pub own: Vec<Store>,
    /// The granary.
    pub common: Pile,
}

#[derive(Clone, Serialize, Deserialize)]
pub(in crate::sim) struct Store {
    pub pile: Pile,
    /// How many living people it feeds, and how many reservoirs a day they drain between them.
    pub mouths: u32,
    pub appetite: f64,
}

impl Index<StoreId> for Stores {
    type Output = Store;

    fn index(&self, id: StoreId) -> &Store {
        &self.own[id.index()]
    }
}

impl IndexMut<StoreId> for Stores {
    fn index_mut(&mut self, id: StoreId) -> &mut Store {
        &mut self.own[id.index()]
    }
}

impl Stores {
    pub fn of(&self, who: &Identity) -> &Store {
        &self[who.store]
    }

    pub fn of_mut(&mut self, who: &Identity) -> &mut Store {
        &mut self[who.store]
    }

    pub fn pile(&self, who: &Identity, kind: StoreKind) -> &Pile {
        match kind {
            StoreKind::Own => &self.of(who).pile,
            StoreKind::Common => &self.common,
        }
    }

    pub fn pile_mut(&mut self, who: &Identity, kind: StoreKind) -> &mut Pile {
        match kind {
            StoreKind::Own => &mut self.of_mut(who).pile,
            StoreKind::Common => &mut self.common,
        }
    }
}

impl Store {
    /// Counts someone among those whom it feeds, or with -1, takes them out.
    pub fn count_mouth(&mut self, appetite: f64, sign: i32) {
        self.mouths = self.mouths.saturating_add_signed(sign);
        self.appetite += f64::from(sign) * appetite;
    }

    /// Its worth, in reservoirs, when full. People who need nothing are still given a measure.
    pub fn full_worth(&self, provisions: Provisions) -> f32 {
        provisions.days * (self.appetite as f32).max(0.01)
    }

    pub fn level(&self, scene: &Scene, provisions: Provisions) -> f32 {
        (self.pile.worth(scene, provisions.against) / self.full_worth(provisions)).min(1.0)
    }

    /// One person's part of an item.
    pub fn share(&self, item: ItemId) -> u32 {
        self.pile.count(item) / self.mouths.max(1)
    }

    /// Adds the staple, and containers for it, or takes food away, until it is as near to `level`
    /// as whole items allow.
    pub fn restock(
        &mut self,
        scene: &Scene,
        staple: Option<ItemId>,
        provisions: Provisions,
        level: f32,
    ) {
        let mut surplus =
            self.pile.worth(scene, provisions.against) - level * self.full_worth(provisions);
        let pile = &mut self.pile;
        for (id, item) in scene.items.iter() {
            let each = item.worth(provisions.against);
            if each > 0.0 && surplus > 0.0 {
                let taken = ((surplus / each).round() as u32).min(pile.count(id));
                pile.counts[id.index()] -= taken;
                surplus -= taken as f32 * each;
            }
        }
        let container = scene.items.iter().find(|(_, item)| item.holds > 0);
        let Some(staple) =
            staple.filter(|&staple| container.is_some() || scene.items[staple].bulk == 0)
        else {
            return;
        };
        pile.counts[staple.index()] +=
            (-surplus / scene.items[staple].worth(provisions.against)).round() as u32;
        if let Some((id, container)) = container {
            let overflow = (-pile.room(scene)).max(0) as u32;
            pile.counts[id.index()] += overflow.div_ceil(container.holds.into());
        }
    }
}

impl Stage<'_> {
    /// Sets the need that measures the store from what is in it now.
    pub(in crate::sim) fn measure_store(&mut self, agent: &mut AgentItem) {
        let Some((need, provisions)) = self.rules.store_need else { return };
        let level = self.stores.of(agent.identity).level(&self.rules.scene, provisions);
        if agent.physis.level(need, self.now()) != level {
            self.settle(agent);
            agent.physis.reservoirs[need.index()].set_level(level);
        }
    }

    pub(in crate::sim) fn count_mouth(&mut self, agent: &AgentItem, sign: i32) {
        let appetite = self.rules.appetite(&agent.physis);
        self.stores.of_mut(agent.identity).count_mouth(appetite, sign);
    }
}
