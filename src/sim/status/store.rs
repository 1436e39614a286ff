//! The store over time: wear and spoilage, and the need that measures what is left.

use rand::RngExt;

use super::belongings::{Belongings, draw_luck};
use crate::content::{ItemId, Provisions, RoleId, Scene};
use crate::sim::Happening;
use crate::sim::actor::{AgentItem, Stage};
use crate::sim::physis::Physis;
use crate::sim::rules::Chance;

/// The worth, in reservoirs, of a full store. Someone who needs nothing is still given a measure.
pub(in crate::sim) fn full_store_worth(physis: &Physis, provisions: Provisions) -> f32 {
    provisions.days * physis.reservoir(provisions.against).own_drain().max(0.01)
}

/// Adds the role's staple, and containers for it, or takes food away, until the store's worth
/// is as near to `worth` as whole items allow.
pub(in crate::sim) fn restock(
    belongings: &mut Belongings,
    scene: &Scene,
    role: RoleId,
    provisions: Provisions,
    worth: f32,
) {
    let mut surplus = belongings.stored_worth(scene, provisions.against) - worth;
    for (id, item) in scene.items.iter() {
        let each = item.worth(provisions.against);
        if each > 0.0 && surplus > 0.0 {
            let taken = ((surplus / each).round() as u32).min(belongings.stored[id.index()]);
            belongings.stored[id.index()] -= taken;
            surplus -= taken as f32 * each;
        }
    }
    let Some(staple) = scene.roles[role].staple else { return };
    let each = scene.items[staple].worth(provisions.against);
    if each > 0.0 && surplus < 0.0 {
        belongings.stored[staple.index()] += (-surplus / each).round() as u32;
    }
    if let Some((id, container)) = scene.items.iter().find(|(_, item)| item.holds > 0) {
        let overflow = (-belongings.room(scene)).max(0) as u32;
        belongings.stored[id.index()] += overflow.div_ceil(container.holds.into());
    }
    belongings.spill(scene);
}

impl Stage<'_> {
    /// Sets the need that measures the store from what is in it.
    pub(in crate::sim) fn measure_store(&mut self, agent: &mut AgentItem) {
        let Some((need, provisions)) = self.rules.store_need else { return };
        self.settle(agent);
        let worth = agent.belongings.stored_worth(&self.rules.scene, provisions.against);
        let level = worth / full_store_worth(&agent.physis, provisions);
        agent.physis.reservoirs[need.index()].set_level(level);
    }

    /// Each perishable item's losses a day, from the hand and then from the store.
    fn hazards(&self, agent: &AgentItem) -> impl Iterator<Item = (ItemId, bool, f32)> {
        let spoilage =
            self.rules.store_need.map_or(0.0, |(need, _)| agent.physis.reservoir(need).own_drain());
        self.rules.perishables.iter().flat_map(move |&(item, wear, spoils)| {
            let in_store = wear + if spoils { spoilage } else { 0.0 };
            [
                (item, false, wear * agent.belongings.carried[item.index()] as f32),
                (item, true, in_store * agent.belongings.stored[item.index()] as f32),
            ]
        })
    }

    /// Loses whatever has worn out or spoiled since the villager last woke.
    pub(in crate::sim) fn wear_goods(&mut self, agent: &mut AgentItem) {
        let now = self.now();
        let mut days = now.days_since(std::mem::replace(&mut agent.belongings.worn_until, now));
        let mut random = None;
        loop {
            let hazard: f32 = self.hazards(agent).map(|(.., hazard)| hazard).sum();
            if hazard * days <= agent.belongings.luck {
                agent.belongings.luck -= hazard * days;
                return;
            }
            days -= agent.belongings.luck / hazard;
            let random = random
                .get_or_insert_with(|| self.rules.random(Chance::Wear, agent.identity.id, now));
            agent.belongings.luck = draw_luck(random);
            let mut pick = hazard * random.random::<f32>();
            let unlucky = self.hazards(agent).find(|&(.., hazard)| {
                pick -= hazard;
                hazard > 0.0 && pick <= 0.0
            });
            let Some((item, in_store, _)) = unlucky else { continue };
            let belongings = &mut *agent.belongings;
            let counts = if in_store { &mut belongings.stored } else { &mut belongings.carried };
            counts[item.index()] -= 1;
            belongings.spill(&self.rules.scene);
            self.emit(agent.identity, Happening::Loss { item, count: 1 });
            self.measure_store(agent);
        }
    }
}
