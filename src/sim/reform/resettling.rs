//! Who everyone is under new rules: their role, their house, their store and their genes.

use std::collections::BTreeMap;

use super::Renaming;
use crate::content::{Id, Personality, RoleId, Scene};
use crate::genetics::Genome;
use crate::settlement::{BuildingId, QuarterId};
use crate::sim::breeding::genomes;
use crate::sim::casting::Casting;
use crate::sim::founding::room_in;
use crate::sim::status::{Home, Identity, Parents, StoreId};
use crate::sim::ward::WardState;

/// In id order.
pub(super) fn identities(before: &[WardState], renaming: &Renaming) -> Vec<Identity> {
    let (scene, mut everyone) = (&renaming.new.scene, Vec::new());
    let mut casting = Casting::new(scene);
    for (index, (quarter, was)) in renaming.new.settlement.quarters.iter().zip(before).enumerate() {
        let mut people: Vec<_> = was.villagers.iter().map(|one| one.identity.clone()).collect();
        let roles = casting.quarter(scene, quarter.residents.len(), quarter.homes.len());
        recast(&mut people, roles.concat(), renaming);
        let living = was.villagers.iter().map(|one| one.presence.is_alive());
        rehouse(people.iter_mut().zip(living), QuarterId::new(index), renaming);
        let mut stores = BTreeMap::new();
        for one in &mut people {
            let owner = (one.home, (!scene.site.shared_stores).then_some(one.id));
            let next = StoreId::new(stores.len());
            one.store = *stores.entry(owner).or_insert(next);
        }
        everyone.extend(people);
    }
    everyone.sort_by_key(|one| one.id);
    breed(&mut everyone, renaming);
    everyone
}

/// As few as can be change their role, so that the mix is the one that a founding would deal.
fn recast(people: &mut [Identity], mut open: Vec<RoleId>, renaming: &Renaming) {
    let scene = &renaming.new.scene;
    let mut spare = Vec::new();
    for one in people.iter_mut().rev() {
        let role =
            renaming.id(|s| &s.roles, one.role).filter(|&role| scene.roles[role].share.is_some());
        let is_newcomer = one.id.0 >= scene.population;
        match (role, open.iter().position(|&place| Some(place) == role)) {
            (Some(role), _) if is_newcomer => one.role = role,
            (_, Some(place)) => one.role = open.swap_remove(place),
            _ => spare.push((one, role)),
        }
    }
    for (one, role) in spare {
        let misfit = |&role: &RoleId| years_outside(scene, role, one.person.age);
        let best = (0..open.len()).min_by_key(|&place| misfit(&open[place]));
        one.role = match best.filter(|&place| misfit(&open[place]) == 0) {
            Some(place) => open.swap_remove(place),
            None => role
                .or(scene.peopled_roles().map(|(id, _)| id).min_by_key(misfit))
                .expect("a scene has a role with people"),
        };
    }
}

fn years_outside(scene: &Scene, role: RoleId, age: u8) -> u8 {
    let (youngest, oldest) = scene.ages(role);
    (youngest as u8).saturating_sub(age).max(age.saturating_sub(oldest.ceil() as u8))
}

/// Each keeps the house of the same number while it has room. The rest go to the emptiest, and
/// kin go together where they can.
fn rehouse<'a>(
    people: impl Iterator<Item = (&'a mut Identity, bool)>,
    quarter: QuarterId,
    renaming: &Renaming,
) {
    let [old, new] = [renaming.old, renaming.new]
        .map(|rules| rules.settlement.quarters[quarter.index()].homes.clone());
    let mut room: Vec<_> = new
        .clone()
        .map(|house| i64::from(room_in(renaming.new, quarter, BuildingId::new(house))))
        .collect();
    let mut unhoused = Vec::new();
    for (one, is_alive) in people {
        let number = one.home.house().map(|house| house.index() - old.start);
        match number.filter(|&number| room.get(number).is_some_and(|&room| room > 0 || !is_alive)) {
            Some(number) => {
                room[number] -= i64::from(is_alive);
                one.home = Home::House(BuildingId::new(new.start + number));
            }
            None => unhoused.push((one, is_alive)),
        }
    }
    let mut moves = BTreeMap::new();
    for (one, is_alive) in unhoused {
        let with_kin = moves.get(&one.home).copied().filter(|&number: &usize| room[number] > 0);
        let number = with_kin
            .or((0..room.len()).max_by_key(|&number| room[number]))
            .expect("a quarter has a house");
        room[number] -= i64::from(is_alive);
        moves.insert(one.home, number);
        one.home = Home::House(BuildingId::new(new.start + number));
    }
}

/// A personality that was given to someone, and not bred, stays theirs as far as it can.
fn breed(people: &mut [Identity], renaming: &Renaming) {
    let [old, new] = [renaming.old, renaming.new]
        .map(|rules| genomes(&rules.scene, &people.iter().collect::<Vec<_>>()));
    for (one, (bred, mut genome)) in people.iter_mut().zip(old.into_iter().zip(new)) {
        if *one.personality() != bred.personality {
            carry_personality(one.personality(), &mut genome.personality, renaming);
        }
        if let Parents::Founders(founders) = &mut one.parents {
            *founders = Genome::from_founders(&renaming.new.scene.genetics, one.conception).1;
        }
        one.person.genome = genome;
    }
}

fn carry_personality(given: &Personality, to: &mut Personality, renaming: &Renaming) {
    let traits: Vec<_> =
        given.traits.iter().filter_map(|&id| renaming.id(|s| &s.traits, id)).collect();
    if renaming.new.scene.genetics.temperaments.traits.objection(&traits).is_none() {
        to.traits = traits;
    }
    renaming.copy(|s| &s.goals, &given.priorities, &mut to.priorities);
    to.dimensions = given.dimensions;
}
