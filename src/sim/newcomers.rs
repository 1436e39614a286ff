//! People who join a running village: strangers, and children of two villagers.

use bevy_ecs::prelude::*;
use rand::RngExt;

use super::actor::{Agent, Presence, Stage};
use super::founding::{self, conception};
use super::population::{self, Roster};
use super::status::{Home, Identity, Parents, StoreId, Stores};
use super::{Edit, EditError, Happening, NeedChange, Simulation, Villager, VillagerId, Who};
use crate::content::{Id, Personality, RoleId, Seed};
use crate::genetics::{ADULTHOOD, Genome, Person, Sex};
use crate::settlement::{BuildingId, QuarterId};

/// Someone who could join the village.
pub struct Newcomer {
    pub person: Person,
    pub role: RoleId,
    parents: Parents,
    conception: Seed,
}

impl Simulation {
    /// One of the children that a mother and a father could have, in the scene's youngest role.
    pub fn child(&self, parents: [VillagerId; 2], number: u32) -> Result<Newcomer, EditError> {
        let parent = |id, sex| {
            let one = self.villager(id);
            one.filter(|one| one.is_alive() && one.sex() == sex && one.age() >= ADULTHOOD)
        };
        let (mother, father) = (parent(parents[0], Sex::Female).zip(parent(parents[1], Sex::Male)))
            .ok_or(EditError::Parents)?;
        let line = |one: Villager| one.parents().into_iter().flatten().chain([one.id()]);
        if line(mother).any(|id| line(father).any(|other| other == id)) {
            return Err(EditError::Kin);
        }
        let scene = self.scene();
        let roles = [mother.role()].into_iter().chain(scene.peopled_roles().map(|(id, _)| id));
        let role = roles.min_by_key(|&role| scene.ages(role).0 as u8).unwrap_or(mother.role());
        let seed = [parents[0].0, parents[1].0, number]
            .into_iter()
            .fold(scene.seed.named("children"), |seed, part| seed.numbered(part.into()));
        let genome = Genome::breed(&scene.genetics, mother.genome(), father.genome(), seed);
        let oldest = mother.age().min(father.age()) - ADULTHOOD;
        Ok(self.newcomer(role, genome, Parents::Villagers(parents), seed, oldest))
    }

    fn newcomer(
        &self,
        role: RoleId,
        genome: Genome,
        parents: Parents,
        conception: Seed,
        oldest: u8,
    ) -> Newcomer {
        let (scene, mut random) = (self.scene(), conception.named("life").stream());
        let sex = if random.random() { Sex::Female } else { Sex::Male };
        let (least, most) = scene.ages(role);
        let age = random.random_range(least..=most.min(oldest.into()).max(least)).round() as u8;
        let person = Person::named(&scene.genetics, sex, age, genome, conception.named("name"));
        Newcomer { person, role, parents, conception }
    }

    /// How many more people the houses of a quarter can sleep.
    pub fn spare_beds(&self, quarter: QuarterId) -> u32 {
        self.vacancies(quarter).map(|(_, spare)| spare).sum()
    }

    fn vacancies(&self, quarter: QuarterId) -> impl Iterator<Item = (BuildingId, u32)> {
        self.settlement().quarters[quarter.index()].homes.clone().map(BuildingId::new).map(
            move |home| {
                let room = founding::room_in(self.rules(), quarter, home);
                let living = self
                    .residents(quarter)
                    .filter(|one| one.is_alive() && one.lodging() == Some(home));
                (home, room.saturating_sub(living.count() as u32))
            },
        )
    }

    pub(super) fn take_in_stranger(
        &mut self,
        quarter: QuarterId,
        role: RoleId,
        given: &Option<Personality>,
    ) {
        let seed = conception(self.scene(), VillagerId::new(self.headcount()));
        let (genome, founders) = Genome::from_founders(&self.scene().genetics, seed);
        let stranger = self.newcomer(role, genome, Parents::Founders(founders), seed, u8::MAX);
        let colleagues = self.residents(quarter).filter(|one| one.role() == role);
        let homes: Vec<_> = colleagues.map(|one| one.home()).collect();
        self.take_in(stranger, given, quarter, &homes);
    }

    pub(super) fn take_in_child(
        &mut self,
        parents: [VillagerId; 2],
        number: u32,
        given: &Option<Personality>,
    ) {
        let child = self.child(parents, number).expect("the edit was checked");
        let couple = parents.map(|id| self.villager(id).expect("the edit was checked"));
        let (quarter, homes) = (couple[0].quarter(), couple.map(|one| one.home()));
        self.take_in(child, given, quarter, &homes);
    }

    /// Into the emptiest of the `preferred` houses that has a bed, or else the emptiest of all.
    fn take_in(
        &mut self,
        newcomer: Newcomer,
        given: &Option<Personality>,
        quarter: QuarterId,
        preferred: &[Home],
    ) {
        let (rules, now) = (self.rules().clone(), self.now());
        let (id, Newcomer { mut person, role, parents, conception }) =
            (VillagerId::new(self.headcount()), newcomer);
        person.genome.personality = given.clone().unwrap_or(person.genome.personality);
        let (house, _) = (self.vacancies(quarter).filter(|&(_, spare)| spare > 0))
            .max_by_key(|&(home, spare)| (preferred.contains(&Home::House(home)), spare))
            .expect("the edit was checked");
        let home = Home::House(house);
        let mut housemates = self.residents(quarter).filter(|one| one.home() == home);
        let shared = housemates.next().filter(|_| rules.scene.site.shared_stores);
        let shared = shared.map(|one| one.identity().store);
        drop(housemates);
        let store = shared.unwrap_or(StoreId::new(self.in_quarter::<Stores>(quarter).own.len()));
        let side = founding::side(&rules.scene, id);
        let identity =
            Identity { id, role, quarter, home, store, parents, conception, side, person };
        let presence = Presence::at(rules.settlement.doorstep(quarter, house), None, Some(house));
        let mut parts = [founding::start_life(&rules, identity, presence, now)];
        if shared.is_none() {
            let store = founding::provision(&rules, &mut parts, now);
            self.wards[quarter.index()].world.resource_mut::<Stores>().own.push(store);
        }
        self.addresses.push(quarter);
        self.ward_of(id).apply(population::spawn, parts.into());
        self.ward_of(id).apply(announce, (id, shared.is_some()));

        // What was changed for everyone, or for their role, holds for them too.
        let edits = self.edit_log()[self.first_edit_under_these_rules()..].to_vec();
        for (_, edit) in edits {
            if let Edit::Need { who, need, change } = edit
                && who.includes(id, role)
                && !matches!(change, NeedChange::Level(_))
            {
                self.change_need(Who::Villager(id), need, change);
            }
        }
    }
}

fn announce(
    In((id, shares_store)): In<(VillagerId, bool)>,
    mut agents: Query<Agent>,
    roster: Res<Roster>,
    mut stage: Stage,
) {
    let agent = roster.living(&mut agents, id).expect("they have just come");
    if shares_store {
        stage.count_mouth(&agent, 1);
    }
    stage.emit(agent.identity, Happening::Arrival);
    stage.agenda.wake_soon(id);
}
