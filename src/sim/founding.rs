//! The start of a run: households are dealt their roles, bred, provisioned and put to bed.

use std::ops::Range;

use bevy_ecs::prelude::*;
use rand::RngExt;

use super::VillagerId;
use super::actor::Presence;
use super::agenda::Agenda;
use super::behaviour::Intention;
use super::cognition::{Beliefs, Knowledge};
use super::emotion::Feelings;
use super::environment::{Objects, Seat, await_visit};
use super::perception::Percepts;
use super::physis::{Physis, Reservoir};
use super::population::VillagerParts;
use super::rules::Rules;
use super::status::{Belongings, Duties, Identity, Pile, Store, Stores};
use crate::content::{Arises, Exertion, Id, RoleId, Scene, Tick};
use crate::genetics::{Person, Sex};
use crate::settlement::{BuildingId, ObjectId, QuarterId};

/// The range of a walker's offset to the right, in metres.
const SIDE: Range<f32> = 0.1..0.7;
/// The years by which a parent is older than their child.
const GENERATION: Range<u8> = 16..45;

/// Deals out choices in turn, each time the one furthest below its share, so that every part of
/// the population has the scene's mix.
struct Dealer<T>(Vec<(T, f32, u32)>);

impl<T: Copy> Dealer<T> {
    fn new(shares: impl Iterator<Item = (T, f32)>) -> Self {
        Self(
            shares
                .filter(|&(_, share)| share > 0.0)
                .map(|(choice, share)| (choice, share, 0))
                .collect(),
        )
    }

    fn deal(&mut self) -> Option<T> {
        let fullness =
            |&(_, share, dealt): &(T, f32, u32)| (f64::from(dealt) + 0.5) / f64::from(share);
        let (choice, _, dealt) =
            self.0.iter_mut().min_by(|a, b| fullness(a).total_cmp(&fullness(b)))?;
        *dealt += 1;
        Some(*choice)
    }
}

struct Casting {
    /// The roles that head households.
    trades: Dealer<RoleId>,
    /// The other roles, and `None` for the house's own trade.
    people: Dealer<Option<RoleId>>,
}

impl Casting {
    fn new(scene: &Scene) -> Self {
        let shares = |heads| {
            scene
                .peopled_roles()
                .filter(move |(_, role)| role.heads_household == heads)
                .filter_map(|(id, role)| Some((id, role.share?)))
        };
        let of_trade = (None, shares(true).map(|(_, share)| share).sum());
        Self {
            trades: Dealer::new(shares(true)),
            people: Dealer::new(
                [of_trade].into_iter().chain(shares(false).map(|(id, share)| (Some(id), share))),
            ),
        }
    }

    /// The house's trade comes first, so that those who may be parents are bred first.
    fn household(&mut self, size: usize) -> Vec<RoleId> {
        let trade = self.trades.deal();
        let mut roles: Vec<_> = (0..size).filter_map(|_| self.people.deal()).collect();
        roles.sort_by_key(Option::is_some);
        roles.into_iter().filter_map(|role| role.or(trade)).collect()
    }
}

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
        let (people, houses) = (quarter.residents.len(), quarter.buildings.len());
        for (rank, home) in quarter.buildings.clone().enumerate() {
            let first = villagers.len();
            for role in casting.household((rank + 1) * people / houses - rank * people / houses) {
                let id = VillagerId::new(villagers.len());
                let store = if scene.site.shared_stores { stores.own.len() as u32 } else { id.0 };
                let (person, parents) = breed(scene, id, role, &villagers[first..]);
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

/// A child of a couple of the household who are of an age for it, or else of the founders. Where
/// people do not live by trades, those in a house are not kin.
fn breed(
    scene: &Scene,
    id: VillagerId,
    role: RoleId,
    household: &[VillagerParts],
) -> (Person, Option<[VillagerId; 2]>) {
    let seed = scene.seed.named("people").numbered(id.0.into());
    let ages = scene.roles[role].ages.unwrap_or(scene.genetics.ages);
    let person = Person::bred(&scene.genetics, ages, None, seed);
    let heads = household
        .iter()
        .map(|other| &other.identity)
        .filter(|other| scene.roles[other.role].heads_household && other.parents.is_none());
    let parent = |sex| {
        heads.clone().find(|other| {
            other.person.sex == sex
                && GENERATION.contains(&other.person.age.saturating_sub(person.age))
        })
    };
    match parent(Sex::Female).zip(parent(Sex::Male)) {
        Some((mother, father)) => (
            Person::bred(
                &scene.genetics,
                ages,
                Some([&mother.person.genome, &father.person.genome]),
                seed,
            ),
            Some([mother.id, father.id]),
        ),
        None => (person, None),
    }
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
