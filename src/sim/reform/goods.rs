//! Goods under new rules. Only those of an item that is gone are lost.

use super::Renaming;
use crate::sim::population::VillagerParts;
use crate::sim::status::{Pile, Store, Stores};
use crate::sim::ward::WardState;

pub(super) fn pile(old: &Pile, renaming: &Renaming) -> Pile {
    let mut pile = old.clone();
    pile.counts = vec![0; renaming.new.scene.items.len()].into();
    renaming.copy(|s| &s.items, &old.counts, &mut pile.counts);
    pile
}

/// Where a household has parted, each takes a share of its store along.
pub(super) fn stores(before: &WardState, people: &[VillagerParts], renaming: &Renaming) -> Stores {
    let mut owners = vec![Vec::new(); before.stores.own.len()];
    let mut own: Vec<Store> = Vec::new();
    for (was, one) in before.villagers.iter().zip(people) {
        let (store, is_alive) = (one.identity.store, one.presence.is_alive());
        if store.index() == own.len() {
            let mut pile = pile(&before.stores.of(&was.identity).pile, renaming);
            pile.counts.fill(0);
            own.push(Store { pile, mouths: 0, appetite: 0.0 });
        }
        if is_alive {
            own[store.index()].count_mouth(renaming.new.appetite(&one.physis), 1);
        }
        owners[was.identity.store.index()].push((is_alive, store));
    }
    for (old, mut owners) in before.stores.own.iter().zip(owners) {
        if owners.iter().any(|&(is_alive, _)| is_alive) {
            owners.retain(|&(is_alive, _)| is_alive);
        }
        let (goods, shares) = (pile(&old.pile, renaming).counts, owners.len() as u32);
        for (share, (_, store)) in (0..).zip(owners) {
            for (count, whole) in own[store.index()].pile.counts.iter_mut().zip(&goods) {
                *count += (whole + share) / shares;
            }
        }
    }
    Stores { own, common: pile(&before.stores.common, renaming) }
}
