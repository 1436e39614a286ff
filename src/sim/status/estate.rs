//! What follows a death: the goods pass on at once, and the body is buried some hours later.

use bevy_ecs::prelude::*;

use super::{Identity, Parents};
use crate::content::{HOUR, Id, ItemId, StoreKind};
use crate::sim::actor::{Activity, Agent, Stage};
use crate::sim::population::Roster;
use crate::sim::{Happening, VillagerId};

/// For which the dead lie where they fell.
const LAYING_OUT: u64 = 2 * HOUR;

/// What they carried goes to their heir's hand, and a store that feeds nobody now to the heir's
/// store. With nobody left in the quarter, it all goes to the granary.
pub(in crate::sim) fn bequeath(
    agents: &mut Query<Agent>,
    roster: &Roster,
    stage: &mut Stage,
    id: VillagerId,
) {
    let identity = |id| agents.get(roster.entity(id)).expect("a villager").identity;
    let dead = identity(id).clone();
    let is_child = |child: &Identity, of: VillagerId| matches!(child.parents, Parents::Villagers(parents) if parents.contains(&of));
    let living = stage.rules.scene.roles.ids().flat_map(|role| roster.neighbours(role));
    let heir = living.map(|&other| identity(other)).min_by_key(|other| {
        (other.home != dead.home, !is_child(other, id), !is_child(&dead, other.id), other.id)
    });
    let heir = heir.cloned();

    let take = |counts: &mut [u32]| counts.iter_mut().map(std::mem::take).collect::<Vec<_>>();
    let mut agent = agents.get_mut(roster.entity(id)).expect("a villager");
    let carried = take(&mut agent.belongings.0.counts);
    let store = stage.stores.of_mut(&dead);
    let stored = if store.mouths == 0 { take(&mut store.pile.counts) } else { Vec::new() };
    for (goods, is_carried) in [(carried, true), (stored, false)] {
        for (index, count) in goods.into_iter().enumerate().filter(|&(_, count)| count > 0) {
            let item = ItemId::new(index);
            stage.emit(&dead, Happening::Loss { item, count });
            let Some(heir) = &heir else {
                stage.stores.pile_mut(&dead, StoreKind::Common).counts[index] += count;
                continue;
            };
            stage.emit(heir, Happening::Gain { item, count });
            if is_carried {
                let mut agent = agents.get_mut(roster.entity(heir.id)).expect("a villager");
                agent.belongings.0.counts[index] += count;
            } else {
                stage.stores.of_mut(heir).pile.counts[index] += count;
            }
        }
    }
    let burial = stage.now() + LAYING_OUT;
    stage.agenda.wake_by(id, burial);
}

/// Buries someone who has lain long enough, in the next plot of their quarter's graveyard.
pub(in crate::sim) fn bury(
    agents: &mut Query<Agent>,
    roster: &Roster,
    stage: &mut Stage,
    id: VillagerId,
) {
    let read = |id| agents.get(roster.entity(id)).expect("a villager");
    let dead = read(id);
    if !matches!(dead.presence.activity, Activity::Dead) {
        return;
    }
    // Their reservoirs were last settled as they died.
    let (due, quarter) = (dead.physis.since + LAYING_OUT, dead.identity.quarter);
    if stage.now() < due {
        return stage.agenda.wake_by(id, due);
    }
    let taken = roster.residents().iter().filter_map(|&other| {
        if let Activity::Buried { plot } = read(other).presence.activity {
            Some(plot)
        } else {
            None
        }
    });
    let first_free = taken.max().map_or(0, |plot| plot + 1);
    let (plot, position, facing) = stage.rules.settlement.grave(quarter, first_free);
    let mut dead = agents.get_mut(roster.entity(id)).expect("a villager");
    (dead.presence.position, dead.presence.facing) = (position, facing);
    dead.presence.activity = Activity::Buried { plot };
    stage.emit(dead.identity, Happening::Burial);
}
