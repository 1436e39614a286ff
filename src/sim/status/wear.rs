//! Goods wear out, and stored food spoils.

use rand::RngExt;
use smallvec::SmallVec;

use super::belongings::{Pile, draw_luck};
use crate::content::{ItemId, MINUTE, StoreKind, Stream, Tick};
use crate::sim::Happening;
use crate::sim::actor::{AgentItem, Stage};
use crate::sim::rules::{Chance, Rules};

/// Wear is reckoned no more often than this, however often the owners wake.
const LEAST_INTERVAL: u64 = 10 * MINUTE;

impl Pile {
    /// Takes out what has been lost since it was last looked at. `spoilage` is food's daily rate.
    fn wear(
        &mut self,
        rules: &Rules,
        spoilage: f32,
        now: Tick,
        stream: impl Fn() -> Stream,
    ) -> SmallVec<ItemId, 4> {
        let mut lost = SmallVec::new();
        if now - self.worn_until < LEAST_INTERVAL {
            return lost;
        }
        let mut days = now.days_since(std::mem::replace(&mut self.worn_until, now));
        let mut random = None;
        loop {
            let hazards = || {
                rules.perishables.iter().map(|&(item, wear, spoils)| {
                    (item, (wear + if spoils { spoilage } else { 0.0 }) * self.count(item) as f32)
                })
            };
            let hazard: f32 = hazards().map(|(_, hazard)| hazard).sum();
            if hazard * days <= self.luck {
                self.luck -= hazard * days;
                return lost;
            }
            let random = random.get_or_insert_with(&stream);
            let mut pick = hazard * random.random::<f32>();
            let unlucky = hazards().find(|&(_, hazard)| {
                pick -= hazard;
                hazard > 0.0 && pick <= 0.0
            });
            days -= self.luck / hazard;
            self.luck = draw_luck(random);
            if let Some((item, _)) = unlucky {
                self.counts[item.index()] -= 1;
                lost.push(item);
            }
        }
    }
}

impl Stage<'_> {
    /// The villager finds what has been lost from their hand, their store and the granary.
    pub(in crate::sim) fn wear_goods(&mut self, agent: &mut AgentItem) {
        let (rules, who, now) = (&*self.rules, agent.identity, self.agenda.now);
        let stream = |purpose| move || rules.random(purpose, who.id, now);
        let (own_rate, common_rate) = rules.store_need.map_or((0.0, 0.0), |(need, _)| {
            (agent.physis.reservoir(need).drain, rules.scene.needs[need].drain)
        });
        let hand = &mut agent.belongings.0;
        let mut lost = hand.wear(rules, 0.0, now, stream(Chance::Wear));
        lost.extend(self.stores.pile_mut(who, StoreKind::Common).wear(
            rules,
            common_rate,
            now,
            stream(Chance::WearInGranary),
        ));
        let store = self.stores.pile_mut(who, StoreKind::Own);
        let from_store = store.wear(rules, own_rate, now, stream(Chance::WearInStore));
        if !from_store.is_empty() {
            store.spill(&rules.scene, hand);
        }
        for item in lost.into_iter().chain(from_store) {
            self.emit(who, Happening::Loss { item, count: 1 });
        }
    }
}
