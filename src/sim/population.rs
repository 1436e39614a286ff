//! Who lives here, and how to find them.

use bevy_ecs::prelude::*;
use serde::{Deserialize, Serialize};

use super::VillagerId;
use super::actor::{Agent, AgentItem, Presence};
use super::behaviour::Intention;
use super::by_villager::ByVillager;
use super::character::{Profile, Temper};
use super::cognition::{Beliefs, Knowledge};
use super::emotion::Feelings;
use super::perception::Percepts;
use super::physis::Physis;
use super::rules::Rules;
use super::sensor::Sensor;
use super::status::{Belongings, Duties, Home, Identity, Parents};
use crate::content::{Personality, RoleId};

/// Everything that one villager is.
#[derive(Bundle, Clone, Serialize, Deserialize)]
pub(super) struct VillagerParts {
    pub identity: Identity,
    pub percepts: Percepts,
    pub physis: Physis,
    pub feelings: Feelings,
    pub temper: Temper,
    pub beliefs: Beliefs,
    pub knowledge: Knowledge,
    pub belongings: Belongings,
    pub duties: Duties,
    pub intention: Intention,
    pub presence: Presence,
}

impl VillagerParts {
    pub fn of(one: EntityRef) -> Self {
        fn part<T: Component + Clone>(one: EntityRef) -> T {
            one.get::<T>().expect("every villager has every part").clone()
        }
        Self {
            identity: part(one),
            percepts: part(one),
            physis: part(one),
            feelings: part(one),
            temper: part(one),
            beliefs: part(one),
            knowledge: part(one),
            belongings: part(one),
            duties: part(one),
            intention: part(one),
            presence: part(one),
        }
    }
}

/// Of one quarter.
#[derive(Resource)]
pub(super) struct Roster {
    entities: ByVillager<Entity>,
    profiles: ByVillager<Profile>,
    visitor: Profile,
    /// The living and the dead, in id order.
    residents: Vec<VillagerId>,
    /// The living, by role, in id order.
    neighbours: Vec<Vec<VillagerId>>,
}

/// Adds villagers to the world. They must come in id order.
pub(super) fn spawn(In(villagers): In<Vec<VillagerParts>>, world: &mut World) {
    let rules = world.resource::<Rules>().clone();
    let mut sensor = world.resource_mut::<Sensor>();
    villagers.iter().for_each(|one| sensor.track(&rules, one.identity.id, &one.presence));
    world.resource_scope(|world, mut roster: Mut<Roster>| {
        roster.enrol(&villagers);
        let ids: Vec<_> = villagers.iter().map(|one| one.identity.id).collect();
        for (id, entity) in ids.into_iter().zip(world.spawn_batch(villagers)) {
            roster.entities.entry(id, || entity);
        }
        roster.profiles.shrink_to_fit();
    });
}

impl Roster {
    pub fn empty(rules: &Rules) -> Self {
        Self {
            entities: ByVillager::default(),
            profiles: ByVillager::default(),
            visitor: Profile::of_visitor(),
            residents: Vec::new(),
            neighbours: vec![Vec::new(); rules.scene.roles.len()],
        }
    }

    fn enrol(&mut self, villagers: &[VillagerParts]) {
        for VillagerParts { identity, presence, .. } in villagers {
            if presence.is_alive() {
                self.neighbours[identity.role.index()].push(identity.id);
            }
            self.profiles.entry(identity.id, || Profile::of(identity));
            self.residents.push(identity.id);
        }
        for child in villagers {
            let Parents::Villagers([wife, husband]) = child.identity.parents else { continue };
            for (one, other) in [(wife, husband), (husband, wife)] {
                // A father may live in another quarter.
                if let Some(profile) = self.profiles.get_mut(one) {
                    profile.spouse.get_or_insert(other);
                }
            }
        }
    }

    pub fn strike_off(&mut self, dead: &Identity) {
        self.neighbours[dead.role.index()].retain(|&id| id != dead.id);
    }

    pub fn living_count(&self) -> usize {
        self.neighbours.iter().map(Vec::len).sum()
    }

    pub fn entity(&self, id: VillagerId) -> Entity {
        self.entities[id]
    }

    pub fn home(&self, id: VillagerId) -> Home {
        self.profile(id).home
    }

    pub fn profile(&self, id: VillagerId) -> &Profile {
        if id == VillagerId::VISITOR { &self.visitor } else { &self.profiles[id] }
    }

    pub fn note(&mut self, id: VillagerId, personality: &Personality) {
        self.profiles[id].note(personality);
    }

    pub fn residents(&self) -> &[VillagerId] {
        &self.residents
    }

    pub fn neighbours(&self, role: RoleId) -> &[VillagerId] {
        &self.neighbours[role.index()]
    }

    pub fn living<'a, 's>(
        &self,
        agents: &'a mut Query<'_, 's, Agent>,
        id: VillagerId,
    ) -> Option<AgentItem<'a, 's>> {
        agents.get_mut(self.entity(id)).ok().filter(|agent| agent.presence.is_alive())
    }
}
