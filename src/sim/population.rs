//! Who lives here, and how to find them.

use bevy_ecs::prelude::*;
use serde::{Deserialize, Serialize};

use super::VillagerId;
use super::actor::{Agent, AgentItem, Presence};
use super::behaviour::Intention;
use super::character::{Profile, Temper};
use super::cognition::{Beliefs, Knowledge};
use super::emotion::Feelings;
use super::perception::Percepts;
use super::physis::Physis;
use super::rules::Rules;
use super::sensor::Sensor;
use super::status::{Belongings, Duties, Home, Identity, Parents};
use crate::content::{Personality, RoleId};
use crate::settlement::QuarterId;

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

#[derive(Resource)]
pub(super) struct Roster {
    /// By villager id.
    entities: Vec<Entity>,
    profiles: Vec<Profile>,
    visitor: Profile,
    /// The living and the dead, by quarter.
    residents: Vec<Vec<VillagerId>>,
    /// The living, by quarter and role, in id order.
    neighbours: Vec<Vec<Vec<VillagerId>>>,
}

/// Adds villagers to the world. They must come in id order.
pub(super) fn spawn(
    In(villagers): In<Vec<VillagerParts>>,
    mut commands: Commands,
    rules: Res<Rules>,
    mut roster: ResMut<Roster>,
    mut sensor: ResMut<Sensor>,
) {
    let mut couples = Vec::new();
    for villager in villagers {
        let Identity { id, quarter, role, parents, .. } = villager.identity;
        if villager.presence.is_alive() {
            roster.neighbours[quarter.index()][role.index()].push(id);
        }
        sensor.track(&rules, id, &villager.presence);
        roster.profiles.push(Profile::of(&villager.identity));
        if let Parents::Villagers(couple) = parents {
            couples.push(couple);
        }
        roster.residents[quarter.index()].push(id);
        roster.entities.push(commands.spawn(villager).id());
    }
    for [wife, husband] in couples {
        roster.profiles[wife.index()].spouse.get_or_insert(husband);
        roster.profiles[husband.index()].spouse.get_or_insert(wife);
    }
}

impl Roster {
    pub fn empty(rules: &Rules) -> Self {
        let roles = vec![Vec::new(); rules.scene.roles.len()];
        Self {
            entities: Vec::new(),
            profiles: Vec::new(),
            visitor: Profile::of_visitor(),
            residents: vec![Vec::new(); rules.settlement.quarters.len()],
            neighbours: vec![roles; rules.settlement.quarters.len()],
        }
    }

    pub fn strike_off(&mut self, dead: &Identity) {
        self.neighbours[dead.quarter.index()][dead.role.index()].retain(|&id| id != dead.id);
    }

    pub fn living_count(&self) -> usize {
        self.neighbours.iter().flatten().map(Vec::len).sum()
    }

    pub fn entities(&self) -> &[Entity] {
        &self.entities
    }

    pub fn entity(&self, id: VillagerId) -> Entity {
        self.entities[id.index()]
    }

    pub fn home(&self, id: VillagerId) -> Home {
        self.profile(id).home
    }

    pub fn profile(&self, id: VillagerId) -> &Profile {
        if id == VillagerId::VISITOR { &self.visitor } else { &self.profiles[id.index()] }
    }

    pub fn note(&mut self, id: VillagerId, personality: &Personality) {
        self.profiles[id.index()].note(personality);
    }

    pub fn residents(&self, quarter: QuarterId) -> &[VillagerId] {
        &self.residents[quarter.index()]
    }

    pub fn neighbours(&self, quarter: QuarterId, role: RoleId) -> &[VillagerId] {
        &self.neighbours[quarter.index()][role.index()]
    }

    pub fn living<'a, 's>(
        &self,
        agents: &'a mut Query<'_, 's, Agent>,
        id: VillagerId,
    ) -> Option<AgentItem<'a, 's>> {
        agents.get_mut(self.entity(id)).ok().filter(|agent| agent.presence.is_alive())
    }
}
