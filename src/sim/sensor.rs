//! PECS's Sensor: carries each fact, as it happens, to everyone who is placed to see it.

use bevy_ecs::prelude::*;
use glam::{Vec2, Vec4, Vec4Swizzles};
use smallvec::SmallVec;

use super::VillagerId;
use super::actor::{Activity, Agent, Presence, Stage};
use super::by_villager::ByVillager;
use super::character::{Act, Appraiser, Deed, Other, feel_acts};
use super::cognition::Offence;
use super::population::Roster;
use super::rules::Rules;
use crate::content::FactId;
use crate::settlement::{Position, QuarterId};

/// The share of a fact's range that is lost in full darkness.
const LOST_IN_THE_DARK: f32 = 0.7;

/// A fact, at the place where it happens.
#[derive(Clone, Copy)]
pub(super) struct Sighting {
    pub fact: FactId,
    pub quarter: QuarterId,
    pub position: Position,
    pub actor: Option<VillagerId>,
    pub offence: Option<Offence>,
}

/// Derived from the villagers, and so not part of the lasting state.
#[derive(Resource, Default)]
pub(super) struct Sensor {
    /// For each villager, a box (min, max) round wherever their present activity takes them;
    /// `None` for the sleeping and the dead. A quarter's are side by side and few, so testing them
    /// all is quicker than keeping a grid.
    areas: ByVillager<Option<Vec4>>,
    sightings: Vec<Sighting>,
    /// Each with who alone sees it.
    pub figments: Vec<(VillagerId, Sighting)>,
    pub acts: Vec<Act>,
}

impl Sensor {
    pub fn track(&mut self, rules: &Rules, villager: VillagerId, presence: &Presence) {
        let spot = |position: &Position| Vec4::from((position.point, position.point));
        let area = match &presence.activity {
            _ if !presence.is_awake(&rules.scene) => None,
            Activity::Walking { route, .. } => route
                .points()
                .iter()
                .map(spot)
                .reduce(|a, b| Vec4::from((a.xy().min(b.xy()), a.zw().max(b.zw())))),
            _ => Some(spot(&presence.position)),
        };
        *self.areas.entry(villager, || None) = area;
    }

    /// No more than the distance from `point` to someone who is awake.
    pub fn least_distance(&self, villager: VillagerId, point: Vec2) -> Option<f32> {
        self.areas[villager].map(|area| point.max(area.xy()).min(area.zw()).distance(point))
    }

    pub fn show(&mut self, sighting: Sighting) {
        self.sightings.push(sighting);
    }
}

/// Those who are awake, within `range` metres by day, and have a clear view of a place.
pub(super) fn witnesses(
    agents: &Query<Agent>,
    roster: &Roster,
    stage: &Stage,
    (quarter, position): (QuarterId, Position),
    range: f32,
) -> SmallVec<VillagerId, 16> {
    let now = stage.now();
    let range = range * (1.0 - LOST_IN_THE_DARK * stage.rules.sun.darkness(now));
    let may_be_near = |&id: &VillagerId| {
        stage.sensor.least_distance(id, position.point).is_some_and(|least| least <= range)
    };
    let sees = |&id: &VillagerId| {
        let (eye, ..) =
            agents.get(roster.entity(id)).expect("a villager").presence.place(now.0 as f64);
        eye.point.distance(position.point) <= range
            && stage.rules.settlement.is_in_sight(quarter, eye, position)
    };
    roster.residents().iter().copied().filter(may_be_near).filter(sees).collect()
}

pub(super) fn sense(mut agents: Query<Agent>, roster: Res<Roster>, mut stage: Stage) {
    stage.stir_objects();
    while let Some(sighting) = stage.sensor.sightings.pop() {
        let Sighting { fact, quarter, position, actor, .. } = sighting;
        let range = stage.rules.scene.facts[fact].range;
        for id in witnesses(&agents, &roster, &stage, (quarter, position), range) {
            let witness = roster.living(&mut agents, id).filter(|_| Some(id) != actor);
            if witness.is_some_and(|witness| stage.notices(&witness, sighting)) {
                see(&mut agents, &roster, &mut stage, id, sighting);
            }
        }
    }
    while let Some((id, sighting)) = stage.sensor.figments.pop() {
        see(&mut agents, &roster, &mut stage, id, sighting);
    }
    feel_acts(&mut agents, &roster, &mut stage);
}

fn see(
    agents: &mut Query<Agent>,
    roster: &Roster,
    stage: &mut Stage,
    id: VillagerId,
    sighting: Sighting,
) {
    if !roster.living(agents, id).is_some_and(|mut witness| stage.take_in(&mut witness, sighting)) {
        return;
    }
    let facts = &stage.rules.scene.facts[sighting.fact].implies;
    let deed = Deed {
        facts,
        doer: sighting.actor.map_or(Other::Nobody, Other::Known),
        target: Other::Nobody,
    };
    let mind = agents.get(roster.entity(id)).expect("a villager");
    let own = Appraiser::new(&stage.rules, roster, &mind, stage.now()).appraise(deed);
    stage.feel_sight(&mut agents.get_mut(roster.entity(id)).expect("a villager"), sighting, own);
}
