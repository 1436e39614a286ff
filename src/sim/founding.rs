//! The start of a run: households are dealt their roles, bred, provisioned and put to bed.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::ops::Range;

use rand::RngExt;
use rayon::prelude::*;

use super::actor::Presence;
use super::behaviour::Intention;
use super::casting::Casting;
use super::character::Temper;
use super::cognition::{Beliefs, Knowledge};
use super::emotion::Feelings;
use super::environment::{Objects, Seat};
use super::housing::house;
use super::perception::Percepts;
use super::physis::{Physis, Reservoir};
use super::players::found_cast;
use super::population::VillagerParts;
use super::rules::Rules;
use super::status::{Belongings, Duties, Home, Identity, Parents, Pile, Store, StoreId, Stores};
use super::ward::WardState;
use super::{Tally, VillagerId};
use crate::content::{Arises, Exertion, Id, RoleId, Scene, Seed, Tick};
use crate::genetics::{Genome, Member, Person, family};
use crate::settlement::{BuildingId, ObjectId, QuarterId};

/// The range of a walker's offset to the right, in metres.
const SIDE: Range<f32> = 0.1..0.7;

pub(super) fn found(rules: &Rules) -> impl IndexedParallelIterator<Item = WardState> {
    let (scene, mut casting) = (&rules.scene, Casting::new(&rules.scene));
    let dealt = rules.settlement.quarters.iter().enumerate().map(|(index, quarter)| {
        let homes =
            quarter.homes.start..quarter.homes.end - if index == 0 { scene.cast.houses } else { 0 };
        (QuarterId::new(index), casting.quarter(scene, quarter.residents.len(), homes.len()), homes)
    });
    dealt
        .collect::<Vec<_>>()
        .into_par_iter()
        .map(|(quarter, households, homes)| found_quarter(rules, quarter, households, homes))
}

fn found_quarter(
    rules: &Rules,
    quarter: QuarterId,
    households: Vec<Vec<RoleId>>,
    homes: Range<usize>,
) -> WardState {
    let (scene, residents) = (&rules.scene, &rules.settlement.quarters[quarter.index()].residents);
    let mut random = scene.seed.named("granary").numbered(quarter.0.into()).stream();
    let mut stores = Stores { own: Vec::new(), common: Pile::empty(scene, &mut random, Tick(0)) };
    for &(item, count) in &scene.site.granary {
        stores.common.counts[item.index()] = count * residents.len() as u32 / 100;
    }
    let (mut objects, mut villagers) = (Objects::untouched(rules, quarter), Vec::new());
    for (home, roles) in homes.clone().zip(house(rules, quarter, homes, households)) {
        let (housed, first) = (villagers.len(), residents.start as usize + villagers.len());
        for (place, (&role, (person, parents))) in
            roles.iter().zip(breed(scene, first, &roles)).enumerate()
        {
            let id = VillagerId::new(first + place);
            let identity = Identity {
                id,
                role,
                quarter,
                home: Home::House(BuildingId::new(home)),
                store: StoreId::new(
                    stores.own.len() + if scene.site.shared_stores { 0 } else { place },
                ),
                parents,
                conception: conception(scene, id),
                side: side(scene, id),
                person,
            };
            let presence = settle_in(rules, &mut objects, &identity);
            villagers.push(start_life(rules, identity, presence, Tick(0)));
        }
        let sharing = if scene.site.shared_stores { usize::MAX } else { 1 };
        stores.own.extend(
            villagers[housed..].chunks_mut(sharing).map(|owners| provision(rules, owners, Tick(0))),
        );
    }
    if quarter == QuarterId(0) {
        villagers.extend(found_cast(rules, &mut objects, &mut stores));
    }
    WardState::at_rest(rules, (quarter, Tick(0)), villagers, objects, stores, Tally::new(rules))
}

pub(super) fn conception(scene: &Scene, id: VillagerId) -> Seed {
    scene.seed.named("people").numbered(id.0.into())
}

pub(super) fn side(scene: &Scene, id: VillagerId) -> f32 {
    scene.seed.named("gait").numbered(id.0.into()).stream().random_range(SIDE)
}

/// The places to sleep that a household may use.
fn beds(
    rules: &Rules,
    quarter: QuarterId,
    home: Option<BuildingId>,
) -> impl Iterator<Item = ObjectId> {
    let scene = &rules.scene;
    (scene.objects.iter())
        .filter(|(_, kind)| kind.actions.iter().any(|&action| scene.actions[action].asleep))
        .flat_map(move |(kind, _)| rules.settlement.usable(quarter, home, kind))
        .map(|&(object, _)| object)
}

/// How many people a house can sleep.
pub(super) fn room_in(rules: &Rules, quarter: QuarterId, house: BuildingId) -> u32 {
    let beds = beds(rules, quarter, Some(house)).map(|id| rules.settlement.object(id));
    let own = beds.filter(|bed| bed.position.surface.building() == Some(house));
    rules.scene.site.household.max(own.map(|bed| bed.slots.len() as u32).sum())
}

/// The people of one house, whose ids count from `first`.
fn breed(scene: &Scene, first: usize, roles: &[RoleId]) -> Vec<(Person, Parents)> {
    let rules = &scene.genetics;
    let ages = roles.iter().map(|&role| scene.ages(role));
    let members = family(ages, scene.seed.named("families").numbered(first as u64));
    let mut oldest_first: Vec<_> = members.into_iter().enumerate().collect();
    oldest_first.sort_by_key(|(_, member)| Reverse(member.age));
    let mut bred = BTreeMap::<usize, (Person, Parents)>::new();
    for (place, Member { sex, age, parents }) in oldest_first {
        let seed = conception(scene, VillagerId::new(first + place));
        let (genome, parents) = match parents {
            Some(couple) => {
                let [mother, father] = couple.map(|parent| &bred[&parent].0.genome);
                let ids = couple.map(|parent| VillagerId::new(first + parent));
                (Genome::breed(rules, mother, father, seed), Parents::Villagers(ids))
            }
            None => {
                let (genome, founders) = Genome::from_founders(rules, seed);
                (genome, Parents::Founders(founders))
            }
        };
        bred.insert(place, (Person::named(rules, sex, age, genome, seed.named("name")), parents));
    }
    bred.into_values().collect()
}

/// A run starts at midnight, so people start at a place to sleep if their home has one free.
pub(super) fn settle_in(rules: &Rules, objects: &mut Objects, who: &Identity) -> Presence {
    let (settlement, house) = (&rules.settlement, who.home.house());
    let free = beds(rules, who.quarter, house).find_map(|object| {
        let slot = objects.holders(object).iter().position(Option::is_none)?;
        Some(Seat { object, slot: slot as u8 })
    });
    let slot = match (free, house) {
        (Some(seat), _) => {
            objects.set_holder(seat, Some(who.id));
            settlement.object(seat.object).slots[usize::from(seat.slot)]
        }
        (None, Some(house)) => settlement.hearth(who.quarter, house),
        (None, None) => settlement.doorstep(
            who.quarter,
            BuildingId::new(settlement.quarters[who.quarter.index()].homes.start),
        ),
    };
    Presence::at(slot, free, house)
}

pub(super) fn start_life(
    rules: &Rules,
    identity: Identity,
    presence: Presence,
    now: Tick,
) -> VillagerParts {
    let (scene, genome) = (&rules.scene, &identity.person.genome);
    let seed = scene.seed.named("start").numbered(identity.id.0.into());
    let reservoirs = scene.needs.iter().map(|(id, need)| {
        let level =
            seed.named(scene.needs.name(id)).stream().random_range(need.start.0..=need.start.1);
        Reservoir::new(need, genome, scene.roles[identity.role].drain_factor(id), level)
    });
    let mut physis = Physis { since: now, reservoirs: reservoirs.collect() };
    physis.exert(&Exertion::default());
    // Regular duties start part of the way through, so that they do not all fall due together.
    let mut duties = Duties::default();
    for (norm, terms) in
        rules.obligations(identity.role).filter(|(_, terms)| terms.arises == Arises::Regularly)
    {
        let left = seed
            .named(scene.norms.name(norm))
            .stream()
            .random_range(terms.seconds / 4..=terms.seconds);
        duties.impose(norm, now + left.into(), None);
    }
    VillagerParts {
        percepts: Percepts::none(scene),
        physis,
        feelings: Feelings::calm(scene, genome),
        temper: Temper::default(),
        beliefs: Beliefs::default(),
        knowledge: Knowledge::at_start(rules, &identity, presence.via, seed.named("skills")),
        belongings: Belongings(Pile::empty(scene, &mut seed.stream(), now)),
        duties,
        intention: Intention::none(scene),
        presence,
        identity,
    }
}

/// The store of these people, as full as the first of them drew it to be.
pub(super) fn provision(rules: &Rules, owners: &mut [VillagerParts], now: Tick) -> Store {
    let scene = &rules.scene;
    let mut random = scene.seed.named("store").numbered(owners[0].identity.id.0.into()).stream();
    let appetite = owners.iter().map(|owner| rules.appetite(&owner.physis)).sum();
    let mut store =
        Store { pile: Pile::empty(scene, &mut random, now), mouths: owners.len() as u32, appetite };
    if let Some((need, provisions)) = rules.store_need {
        let staple = owners.iter().find_map(|owner| scene.roles[owner.identity.role].staple);
        store.restock(scene, staple, provisions, owners[0].physis.level(need, now));
        for owner in owners {
            owner.physis.reservoirs[need.index()].set_level(store.level(scene, provisions));
        }
    }
    store
}
