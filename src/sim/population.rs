//! Who lives here: breeding the villagers at the start, and finding them afterwards.

use bevy_ecs::prelude::*;
use rand::RngExt;
use serde::{Deserialize, Serialize};

use super::VillagerId;
use super::actor::{Agent, AgentItem, Presence};
use super::agenda::Agenda;
use super::behaviour::Intention;
use super::cognition::Beliefs;
use super::environment::{Objects, Seat};
use super::physis::{Physis, Reservoir};
use super::rules::Rules;
use super::status::{Belongings, Identity, full_store_worth, restock};
use crate::content::{Exertion, Id, RoleId, Scene, Tick};
use crate::genetics::Person;
use crate::settlement::{BuildingId, QuarterId};

/// The range of a walker's offset to the right, in metres.
const SIDE: std::ops::Range<f32> = 0.1..0.7;

/// Everything that one villager is.
#[derive(Bundle, Clone, Serialize, Deserialize)]
pub(super) struct VillagerParts {
    pub identity: Identity,
    pub physis: Physis,
    pub belongings: Belongings,
    pub beliefs: Beliefs,
    pub intention: Intention,
    pub presence: Presence,
}

#[derive(Resource)]
pub(super) struct Roster {
    /// By villager id.
    entities: Vec<Entity>,
    /// The living, by quarter and role, in id order.
    neighbours: Vec<Vec<Vec<VillagerId>>>,
}

impl Roster {
    pub fn empty(rules: &Rules) -> Self {
        let roles = vec![Vec::new(); rules.scene.roles.len()];
        Self { entities: Vec::new(), neighbours: vec![roles; rules.settlement.quarters.len()] }
    }

    /// Villagers must be spawned in id order.
    pub fn spawn(&mut self, commands: &mut Commands, villager: VillagerParts) {
        let Identity { id, quarter, role, .. } = villager.identity;
        if villager.presence.is_alive() {
            self.neighbours[quarter.index()][role.index()].push(id);
        }
        self.entities.push(commands.spawn(villager).id());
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

    pub fn pair<'a, 's>(
        &self,
        agents: &'a mut Query<'_, 's, Agent>,
        one: VillagerId,
        other: VillagerId,
    ) -> [AgentItem<'a, 's>; 2] {
        agents
            .get_many_mut([self.entity(one), self.entity(other)])
            .expect("nobody meets themselves")
    }
}

/// Roles in turn, each time the one furthest below its share, so that every house and quarter
/// has the scene's mix.
fn roles_in_turn(scene: &Scene) -> impl Iterator<Item = RoleId> {
    let mut filled = vec![0_u32; scene.roles.len()];
    std::iter::from_fn(move || {
        let fullness = |role: &RoleId| {
            (f64::from(filled[role.index()]) + 0.5) / f64::from(scene.roles[*role].share)
        };
        let role = scene.roles.ids().min_by(|a, b| fullness(a).total_cmp(&fullness(b)))?;
        filled[role.index()] += 1;
        Some(role)
    })
}

pub(super) fn breed(
    mut commands: Commands,
    rules: Res<Rules>,
    mut roster: ResMut<Roster>,
    mut objects: ResMut<Objects>,
    mut agenda: ResMut<Agenda>,
) {
    let mut roles = roles_in_turn(&rules.scene);
    for (index, quarter) in rules.settlement.quarters.iter().enumerate() {
        for ((rank, number), role) in quarter.residents.clone().enumerate().zip(&mut roles) {
            let id = VillagerId(number);
            let home =
                quarter.buildings.start + rank * quarter.buildings.len() / quarter.residents.len();
            let mut random = rules.scene.seed.named("gait").numbered(number.into()).stream();
            let identity = Identity {
                id,
                role,
                quarter: QuarterId::new(index),
                home: BuildingId::new(home),
                side: random.random_range(SIDE),
                person: Person::bred(
                    &rules.scene.genetics,
                    rules.scene.seed.named("people").numbered(number.into()),
                ),
            };
            let presence = settle_in(&rules, &mut objects, &identity);
            roster.spawn(&mut commands, start_life(&rules, identity, presence));
            agenda.wake_soon(id);
        }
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
    let scene = &rules.scene;
    let seed = scene.seed.named("start").numbered(identity.id.0.into());
    let reservoirs = scene.needs.iter().map(|(id, need)| {
        let level =
            seed.named(scene.needs.name(id)).stream().random_range(need.start.0..=need.start.1);
        Reservoir::new(need, &identity.person.genome, level)
    });
    let mut physis = Physis { since: Tick(0), reservoirs: reservoirs.collect() };
    physis.exert(&Exertion::default());
    let mut belongings = Belongings::none(scene, &mut seed.stream());
    if let Some((need, provisions)) = rules.store_need {
        let full = full_store_worth(&physis, provisions);
        restock(
            &mut belongings,
            scene,
            identity.role,
            provisions,
            physis.level(need, Tick(0)) * full,
        );
        physis.reservoirs[need.index()]
            .set_level(belongings.stored_worth(scene, provisions.against) / full);
    }
    VillagerParts {
        identity,
        physis,
        belongings,
        beliefs: Beliefs::default(),
        intention: Intention::none(scene),
        presence,
    }
}
