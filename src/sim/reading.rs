//! Read-only views of a run. Reading never changes its state.

use std::ops::Range;
use std::sync::Arc;

use bevy_ecs::prelude::*;
use glam::{Vec2, Vec3};

use super::actor::{Activity, Presence};
use super::behaviour::Intention;
use super::environment::Objects;
use super::physis::Physis;
use super::population::Roster;
use super::rules::Rules;
use super::status::{Belongings, Identity};
use super::{Goal, Simulation, Step, VillagerId};
use crate::content::{ActionId, Id, ItemId, NeedId, RoleId, Scene, Tick};
use crate::genetics::{Genome, Sex};
use crate::settlement::{BuildingId, ObjectId, Position, QuarterId, Route, Settlement};

#[derive(Clone, Copy)]
pub struct Villager<'a> {
    entity: EntityRef<'a>,
    rules: &'a Rules,
    now: Tick,
}

#[derive(Clone, Copy, Debug)]
pub struct Body {
    pub position: Position,
    pub facing: Vec2,
    pub doing: Doing,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Doing {
    Standing,
    /// With the distance covered on this walk.
    Walking {
        metres: f32,
    },
    Performing {
        action: ActionId,
        since: Tick,
    },
    Dead,
}

#[derive(Clone, Copy, Debug)]
pub struct NeedState {
    pub level: f32,
    /// Reservoirs a day, before `drain_factor`.
    pub drain: f32,
    /// What the villager's genes multiply the drain by.
    pub drain_factor: f32,
    pub critical: f32,
    pub satisfied: f32,
    /// It has fallen to its critical mark and not yet been satisfied.
    pub raised: bool,
    /// Of its motive.
    pub intensity: f32,
}

#[derive(Clone, Copy, Debug)]
pub struct ObjectState {
    pub stock: f32,
    /// Someone is doing an action at it.
    pub in_use: bool,
}

impl Simulation {
    fn rules(&self) -> &Rules {
        self.world.resource()
    }

    pub fn scene(&self) -> &Arc<Scene> {
        &self.rules().scene
    }

    pub fn settlement(&self) -> &Arc<Settlement> {
        &self.rules().settlement
    }

    /// The unit vector towards the sun, at a time in clock seconds.
    pub fn sun(&self, seconds: f64) -> Vec3 {
        self.rules().sun.direction(seconds)
    }

    /// How many are alive.
    pub fn population(&self) -> usize {
        self.world.resource::<Roster>().living_count()
    }

    /// Everyone, living and dead, in id order.
    pub fn villagers(&self) -> impl Iterator<Item = Villager<'_>> {
        let (rules, now) = (self.rules(), self.now());
        let entities = self.world.resource::<Roster>().entities().iter();
        entities.map(move |&entity| Villager { entity: self.world.entity(entity), rules, now })
    }

    pub fn villager(&self, id: VillagerId) -> Option<Villager<'_>> {
        let &entity = self.world.resource::<Roster>().entities().get(id.index())?;
        Some(Villager { entity: self.world.entity(entity), rules: self.rules(), now: self.now() })
    }

    /// The numbers of the villagers who live and stay in one quarter.
    pub fn residents(&self, quarter: QuarterId) -> Range<u32> {
        self.settlement().quarters[quarter.index()].residents.clone()
    }

    pub fn object(&self, id: ObjectId) -> ObjectState {
        let objects = self.world.resource::<Objects>();
        let mut holders = objects.holders(id).iter().filter_map(|&holder| self.villager(holder?));
        ObjectState {
            stock: objects.stock(self.rules(), id, self.now()),
            in_use: holders.any(|holder| {
                matches!(holder.part::<Presence>().activity, Activity::Performing { .. })
            }),
        }
    }
}

fn goods(counts: &[u32]) -> impl Iterator<Item = (ItemId, u32)> {
    counts
        .iter()
        .enumerate()
        .filter(|&(_, &count)| count > 0)
        .map(|(item, &count)| (ItemId::new(item), count))
}

impl<'a> Villager<'a> {
    pub(super) fn part<T: Component>(&self) -> &'a T {
        self.entity.get().expect("every villager has every part")
    }

    fn identity(&self) -> &'a Identity {
        self.part()
    }

    pub fn id(&self) -> VillagerId {
        self.identity().id
    }

    pub fn name(&self) -> &'a str {
        &self.identity().person.name
    }

    pub fn role(&self) -> RoleId {
        self.identity().role
    }

    pub fn sex(&self) -> Sex {
        self.identity().person.sex
    }

    /// Years.
    pub fn age(&self) -> u8 {
        self.identity().person.age
    }

    pub fn home(&self) -> BuildingId {
        self.identity().home
    }

    pub fn genome(&self) -> &'a Genome {
        &self.identity().person.genome
    }

    /// A gene's value in its own units, if the scene has that gene.
    pub fn gene(&self, name: &str) -> Option<f32> {
        self.rules.scene.genetics.genes.id(name).map(|gene| self.genome().value(gene))
    }

    pub fn is_alive(&self) -> bool {
        self.part::<Presence>().is_alive()
    }

    pub fn level(&self, need: NeedId) -> f32 {
        self.part::<Physis>().level(need, self.now)
    }

    pub fn need(&self, need: NeedId) -> NeedState {
        let physis = self.part::<Physis>();
        let reservoir = physis.reservoir(need);
        NeedState {
            level: physis.level(need, self.now),
            drain: reservoir.drain,
            drain_factor: reservoir.drain_factor,
            critical: reservoir.critical,
            satisfied: reservoir.satisfied(),
            raised: reservoir.raised,
            intensity: physis.intensity(
                &self.rules.scene,
                need,
                self.now,
                self.rules.sun.darkness(self.now),
            ),
        }
    }

    pub fn goal(&self) -> Option<Goal> {
        self.part::<Intention>().goal
    }

    /// The plan's steps that are done, and those that are left, the present one first.
    pub fn plan(&self) -> (&'a [Step], &'a [Step]) {
        let intention = self.part::<Intention>();
        intention.steps.split_at(intention.next.into())
    }

    /// Whom they have asked, or agreed, to trade with.
    pub fn partner(&self) -> Option<VillagerId> {
        self.part::<Intention>().meeting.map(|meeting| meeting.partner)
    }

    pub fn carried(&self) -> impl Iterator<Item = (ItemId, u32)> + use<'a> {
        goods(&self.part::<Belongings>().carried)
    }

    pub fn stored(&self) -> impl Iterator<Item = (ItemId, u32)> + use<'a> {
        goods(&self.part::<Belongings>().stored)
    }

    /// The whole of the walk that they are on.
    pub fn route(&self) -> Option<&'a Route> {
        match &self.part::<Presence>().activity {
            Activity::Walking { route, .. } => Some(route),
            _ => None,
        }
    }

    /// At a time in clock seconds, which may fall between this tick and the next.
    pub fn body(&self, seconds: f64) -> Body {
        let presence = self.part::<Presence>();
        let (position, facing, metres) = presence.place(self.rules, seconds);
        let doing = match presence.activity {
            Activity::Standing => Doing::Standing,
            Activity::Walking { .. } => Doing::Walking { metres },
            Activity::Performing { action, since, .. } => Doing::Performing { action, since },
            Activity::Dead => Doing::Dead,
        };
        Body { position, facing, doing }
    }
}
