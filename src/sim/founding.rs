//! The start of a run: households are dealt their roles, bred, provisioned and put to bed.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::ops::Range;

use bevy_ecs::prelude::*;
use rand::RngExt;

use super::VillagerId;
use super::actor::Presence;
use super::agenda::Agenda;
use super::behaviour::Intention;
use super::casting::Casting;
use super::cognition::{Beliefs, Knowledge};
use super::emotion::Feelings;
use super::environment::{Objects, Seat, await_visit};
use super::housing::house;
use super::perception::Percepts;
use super::physis::{Physis, Reservoir};
use super::population::VillagerParts;
use super::rules::Rules;
use super::status::{Belongings, Duties, Identity, Parents, Pile, Store, Stores};
use crate::content::{Arises, Exertion, Id, RoleId, Scene, Tick};
use crate::genetics::{Genome, Member, Person, family};
use crate::settlement::{BuildingId, ObjectId, QuarterId};

/// The range of a walker's offset to the right, in metres.
const SIDE: Range<f32> = 0.1..0.7;

pub(super) fn found(
    rules: Res<Rules>,
    mut objects: ResMut<Objects>,
    mut stores: ResMut<Stores>,
    mut agenda: ResMut<Agenda>,
) -> Vec<VillagerParts> {
    let scene = &rules.scene;
    let mut casting = Casting::new(scene);
    let mut villagers: Vec<VillagerParts> = Vec::new();
    for (index, quarter) in rules.settlement.quarters.iter().enumerate() {
        let people = quarter.residents.len();
        let households = casting.quarter(scene, people, quarter.homes.len());
        let households = house(&rules, QuarterId::new(index), households);
        for (home, roles) in quarter.homes.clone().zip(households) {
            let first = villagers.len();
            for (&role, (person, parents)) in roles.iter().zip(breed(scene, first, &roles)) {
                let id = VillagerId::new(villagers.len());
                let store = if scene.site.shared_stores { stores.own.len() as u32 } else { id.0 };
                let side =
                    scene.seed.named("gait").numbered(id.0.into()).stream().random_range(SIDE);
                let identity = Identity {
                    id,
                    role,
                    quarter: QuarterId::new(index),
                    home: BuildingId::new(home),
                    store,
                    parents,
                    side,
                    person,
                };
                let presence = settle_in(&rules, &mut objects, &identity);
                villagers.push(start_life(&rules, identity, presence));
                agenda.wake_soon(id);
            }
            let sharing = if scene.site.shared_stores { usize::MAX } else { 1 };
            stores.own.extend(
                villagers[first..].chunks_mut(sharing).map(|owners| provision(&rules, owners)),
            );
        }
        let mut granary =
            Pile::empty(scene, &mut scene.seed.named("granary").numbered(index as u64).stream());
        for &(item, count) in &scene.site.granary {
            granary.counts[item.index()] = count * people as u32 / 100;
        }
        stores.common.push(granary);
    }
    (0..rules.settlement.objects.len())
        .for_each(|object| await_visit(&rules, &mut agenda, ObjectId::new(object)));
    villagers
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
        let seed = scene.seed.named("people").numbered((first + place) as u64);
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
fn settle_in(rules: &Rules, objects: &mut Objects, who: &Identity) -> Presence {
    let (scene, settlement) = (&rules.scene, &rules.settlement);
    let beds = scene
        .objects
        .iter()
        .filter(|(_, kind)| kind.actions.iter().any(|&action| scene.actions[action].asleep));
    let free = beds.flat_map(|(kind, _)| settlement.usable(who.quarter, who.home, kind)).find_map(
        |&(object, _)| {
            let slot = objects.holders(object).iter().position(Option::is_none)?;
            Some(Seat { object, slot: slot as u8 })
        },
    );
    match free {
        Some(seat) => {
            objects.set_holder(seat, Some(who.id));
            Presence::at(settlement.object(seat.object).slots[usize::from(seat.slot)], free)
        }
        None => Presence::at(settlement.hearth(who.quarter, who.home), None),
    }
}

fn start_life(rules: &Rules, identity: Identity, presence: Presence) -> VillagerParts {
    let (scene, genome) = (&rules.scene, &identity.person.genome);
    let seed = scene.seed.named("start").numbered(identity.id.0.into());
    let reservoirs = scene.needs.iter().map(|(id, need)| {
        let level =
            seed.named(scene.needs.name(id)).stream().random_range(need.start.0..=need.start.1);
        Reservoir::new(need, genome, scene.roles[identity.role].drain_factor(id), level)
    });
    let mut physis = Physis { since: Tick(0), reservoirs: reservoirs.collect() };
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
        duties.impose(norm, Tick(left.into()), None);
    }
    VillagerParts {
        percepts: Percepts::none(scene),
        physis,
        feelings: Feelings::calm(scene, genome),
        beliefs: Beliefs::default(),
        knowledge: Knowledge::at_start(rules, &identity, seed.named("skills")),
        belongings: Belongings(Pile::empty(scene, &mut seed.stream())),
        duties,
        intention: Intention::none(scene),
        presence,
        identity,
    }
}

/// The store of these people, as full as the first of them drew it to be.
fn provision(rules: &Rules, owners: &mut [VillagerParts]) -> Store {
    let scene = &rules.scene;
    let mut random = scene.seed.named("store").numbered(owners[0].identity.id.0.into()).stream();
    let appetite = owners.iter().map(|owner| rules.appetite(&owner.physis)).sum();
    let mut store =
        Store { pile: Pile::empty(scene, &mut random), mouths: owners.len() as u32, appetite };
    if let Some((need, provisions)) = rules.store_need {
        let staple = owners.iter().find_map(|owner| scene.roles[owner.identity.role].staple);
        store.restock(scene, staple, provisions, owners[0].physis.level(need, Tick(0)));
        for owner in owners {
            owner.physis.reservoirs[need.index()].set_level(store.level(scene, provisions));
        }
    }
    store
}
