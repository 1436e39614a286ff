//! A read-only view of one villager.

use bevy_ecs::prelude::*;
use glam::Vec2;

use super::actor::{Activity, AgentReadOnly, Presence};
use super::behaviour::Intention;
use super::character::Temper;
use super::cognition::{Beliefs, Deliberation, Knowledge};
use super::emotion::Feelings;
use super::institution::Sessions;
use super::physis::Physis;
use super::rules::Rules;
use super::status::{Belongings, Duties, Home, Identity, Parents, Stores};
use super::{Goal, Step, VillagerId};
use crate::content::{
    ActionId, Brief, EmotionId, FactId, FounderId, GameId, Id, ItemId, NeedId, NormId, Personality,
    Relation, RoleId, SkillId, Tick,
};
use crate::genetics::{Genome, Sex};
use crate::settlement::{BuildingId, ObjectId, Position, QuarterId, Route};

#[derive(Clone, Copy)]
pub struct Villager<'a> {
    pub(super) entity: EntityRef<'a>,
    pub(super) world: &'a World,
    pub(super) rules: &'a Rules,
    pub(super) now: Tick,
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
    /// With the distance covered on this walk, and the speed as a multiple of the usual one.
    Walking {
        metres: f32,
        pace: f32,
    },
    Performing {
        action: ActionId,
        since: Tick,
    },
    Dead,
    Buried,
}

#[derive(Clone, Copy, Debug)]
pub struct NeedState {
    pub level: f32,
    /// The level as cues make it feel, which is what the marks are compared with.
    pub felt: f32,
    /// Reservoirs a day, before `drain_factor`.
    pub drain: f32,
    /// What the villager's genes and role multiply the drain by.
    pub drain_factor: f32,
    pub critical: f32,
    pub satisfied: f32,
    /// It has fallen to its critical mark and not yet been satisfied.
    pub raised: bool,
    /// The villager's role does not have this need.
    pub is_absent: bool,
    /// Of its motive.
    pub intensity: f32,
}

pub(super) fn goods(counts: &[u32]) -> impl Iterator<Item = (ItemId, u32)> {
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

    pub(super) fn identity(&self) -> &'a Identity {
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

    pub fn quarter(&self) -> QuarterId {
        self.identity().quarter
    }

    pub fn home(&self) -> Home {
        self.identity().home
    }

    /// The house that they live in: their own, or one that has taken them in.
    pub fn lodging(&self) -> Option<BuildingId> {
        self.part::<Presence>().lodging
    }

    pub fn personality(&self) -> &'a Personality {
        self.identity().personality()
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

    /// Of each need that their role has.
    pub fn levels(&self) -> impl Iterator<Item = (NeedId, f32)> + use<'a> {
        let (physis, now) = (self.part::<Physis>(), self.now);
        let had = self.rules.scene.needs.ids().filter(|&need| !physis.reservoir(need).is_absent);
        had.map(move |need| (need, physis.level(need, now)))
    }

    pub fn need(&self, need: NeedId) -> NeedState {
        let physis = self.part::<Physis>();
        let reservoir = physis.reservoir(need);
        NeedState {
            level: physis.level(need, self.now),
            felt: physis.felt(need, self.now),
            drain: reservoir.drain,
            drain_factor: reservoir.drain_factor,
            critical: reservoir.critical,
            satisfied: reservoir.satisfied(),
            raised: reservoir.raised,
            is_absent: reservoir.is_absent,
            intensity: physis.intensity(&self.rules.scene, need, self.now),
        }
    }

    /// The intensity of each motive that is stirring.
    pub fn motives(&self) -> Vec<(Goal, f32)> {
        self.deliberate(|mind| mind.motives().collect())
    }

    pub(super) fn deliberate<T>(&self, think: impl FnOnce(&Deliberation) -> T) -> T {
        let agent = self.entity.get_components::<AgentReadOnly>().expect("a villager is whole");
        let (objects, stores) = (self.world.resource(), self.world.resource());
        think(&Deliberation {
            rules: self.rules,
            roster: self.world.resource(),
            objects,
            stores,
            agent: &agent,
            now: self.now,
        })
    }

    pub fn goal(&self) -> Option<Goal> {
        self.part::<Intention>().goal
    }

    /// The plan's steps that are done, and those that are left, the present one first.
    pub fn plan(&self) -> (&'a [Step], &'a [Step]) {
        let intention = self.part::<Intention>();
        intention.steps.split_at(intention.next.into())
    }

    /// Their host, or the first of their guests.
    pub fn partner(&self) -> Option<VillagerId> {
        self.world
            .resource::<Sessions>()
            .partner(self.part::<Intention>().meeting?.session, self.id())
    }

    pub fn carried(&self) -> impl Iterator<Item = (ItemId, u32)> + use<'a> {
        goods(&self.part::<Belongings>().0.counts)
    }

    /// What is in their own store, or their household's.
    pub fn stored(&self) -> impl Iterator<Item = (ItemId, u32)> + use<'a> {
        goods(&self.world.resource::<Stores>().of(self.identity()).pile.counts)
    }

    /// The mother and father, where those are villagers and not the founders.
    pub fn parents(&self) -> Option<[VillagerId; 2]> {
        match self.identity().parents {
            Parents::Villagers(parents) => Some(parents),
            Parents::Founders(_) => None,
        }
    }

    /// The mother and father, where those are founders and not villagers.
    pub fn founders(&self) -> Option<[FounderId; 2]> {
        match self.identity().parents {
            Parents::Villagers(_) => None,
            Parents::Founders(founders) => Some(founders),
        }
    }

    pub fn feeling(&self, emotion: EmotionId) -> f32 {
        self.part::<Feelings>().value(emotion, self.now)
    }

    /// At whom an emotion was last directed.
    pub fn feeling_toward(&self, emotion: EmotionId) -> Option<VillagerId> {
        self.part::<Feelings>().target(emotion)
    }

    /// With those whom they remember meeting or hearing of, the visitor included.
    pub fn bonds(&self) -> &'a [(VillagerId, Relation)] {
        &self.part::<Temper>().bonds
    }

    pub fn relation(&self, other: VillagerId) -> Option<Relation> {
        self.part::<Temper>().relation(other)
    }

    /// From -1 to 1: the lingering sum of what they have felt.
    pub fn mood(&self) -> f32 {
        self.part::<Temper>().mood(self.now)
    }

    /// Whether the visitor has taken them over.
    pub fn is_held(&self) -> bool {
        self.part::<Intention>().is_held
    }

    /// What they have been told to do next.
    pub fn direction(&self) -> Option<Brief> {
        Some(self.part::<Intention>().directions.first()?.brief)
    }

    pub(super) fn is_in_meeting(&self) -> bool {
        self.part::<Intention>().meeting.is_some_and(|meeting| meeting.is_present)
    }

    /// The game that they host, and the cells that have been claimed so far, in turn from theirs.
    pub fn board(&self) -> Option<(GameId, &'a [u8])> {
        let meeting =
            self.part::<Intention>().meeting.filter(|meeting| meeting.host == self.id())?;
        let moves = self.world.resource::<Sessions>().moves(meeting.session)?;
        let Activity::Performing { action, since, until } = self.part::<Presence>().activity else {
            return None;
        };
        // The last move stays in view for as long as each of the others.
        let made = (self.now - since) * (moves.len() as u64 + 1) / (until? - since).max(1);
        Some((self.rules.scene.actions[action].game?, &moves[..moves.len().min(made as usize)]))
    }

    /// What they have learnt to feel near some place, and the sight that taught them.
    pub fn haunts(&self) -> impl Iterator<Item = (EmotionId, FactId)> + use<'a> {
        self.part::<Temper>().haunts.iter().map(|haunt| (haunt.emotion, haunt.cause))
    }

    pub fn skill(&self, skill: SkillId) -> f32 {
        self.part::<Knowledge>().skills[skill.index()]
    }

    /// Whether they have seen or been told of an object of their quarter.
    pub fn knows(&self, object: ObjectId) -> bool {
        self.part::<Knowledge>().knows(object)
    }

    /// The obligations that they have still to meet, with the deadlines.
    pub fn duties(&self) -> impl Iterator<Item = (NormId, Tick)> + use<'a> {
        self.part::<Duties>().outstanding().map(|duty| (duty.norm, duty.deadline))
    }

    /// Whether they know of an offence that `other` has not made good.
    pub fn distrusts(&self, other: VillagerId) -> bool {
        self.part::<Beliefs>().distrusts(other, self.now)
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
        let (position, facing, metres) = presence.place(seconds);
        let doing = match presence.activity {
            Activity::Standing => Doing::Standing,
            Activity::Walking { speed, .. } => {
                Doing::Walking { metres, pace: speed / self.rules.scene.walking_speed() }
            }
            Activity::Performing { action, since, .. } => Doing::Performing { action, since },
            Activity::Dead => Doing::Dead,
            Activity::Buried { .. } => Doing::Buried,
        };
        Body { position, facing, doing }
    }
}
