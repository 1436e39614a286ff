//! What life has added to someone's character, and what their neighbours know of them.

use bevy_ecs::prelude::*;
use glam::Vec2;
use serde::{Deserialize, Serialize};
use smallvec::SmallVec;

use crate::content::{
    Dimensions, EmotionId, FactId, HOUR, Personality, Relation, RoleId, Sex, Tick, TraitId,
};
use crate::sim::VillagerId;
use crate::sim::status::{Home, Identity, StoreId};

/// The most people and places that are remembered.
const BONDS: usize = 24;
const HAUNTS: usize = 3;
/// Metres from where something dreadful was seen within which it is felt again.
const HAUNTED: f32 = 25.0;
/// Seconds in which a mood fades by half.
const MOOD_HALF_LIFE: f32 = 4.0 * HOUR as f32;

#[derive(Component, Clone, Default, Serialize, Deserialize)]
pub(in crate::sim) struct Temper {
    /// With those whom they have met or heard of. The latest is last.
    pub bonds: Vec<(VillagerId, Relation)>,
    pub haunts: Vec<Haunt>,
    /// When they may next seek a pleasure.
    pub restless_at: Tick,
    /// From -1 to 1, as it was when a feeling last moved it.
    mood: (f32, Tick),
}

/// A rule that an experience has added: near this place, this is felt.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub(in crate::sim) struct Haunt {
    pub place: Vec2,
    pub emotion: EmotionId,
    pub strength: f32,
    pub cause: FactId,
}

/// It saturates, so that no run of changes takes a value past -1 or 1.
fn nudged(value: f32, change: f32) -> f32 {
    value + change * (1.0 - value * change.signum())
}

impl Temper {
    pub fn relation(&self, other: VillagerId) -> Option<Relation> {
        self.bonds.iter().find(|bond| bond.0 == other).map(|bond| bond.1)
    }

    pub fn meet(&mut self, other: VillagerId, change: Relation) {
        let Relation { attraction, status } = self.relation(other).unwrap_or_default();
        let (attraction, status) =
            (nudged(attraction, change.attraction), nudged(status, change.status));
        self.relate(other, Relation { attraction, status });
    }

    /// The faintest bond, and of those the oldest, gives way to a new one.
    pub fn relate(&mut self, other: VillagerId, relation: Relation) {
        self.bonds.retain(|bond| bond.0 != other);
        if self.bonds.len() == BONDS {
            let strength = |&place: &usize| {
                let Relation { attraction, status } = self.bonds[place].1;
                attraction.abs().max(status.abs()).to_bits()
            };
            self.bonds.remove((0..BONDS).min_by_key(strength).unwrap_or(0));
        }
        self.bonds.push((other, relation));
    }

    pub fn mood(&self, now: Tick) -> f32 {
        let (mood, since) = self.mood;
        mood * libm::exp2f(-((now - since) as f32) / MOOD_HALF_LIFE)
    }

    pub fn cheer(&mut self, change: f32, now: Tick) {
        self.mood = (nudged(self.mood(now), change), now);
    }

    pub fn haunt_at(&self, point: Vec2) -> Option<&Haunt> {
        self.haunts.iter().find(|haunt| haunt.place.distance(point) < HAUNTED)
    }

    pub fn imprint(&mut self, haunt: Haunt) {
        if self.haunt_at(haunt.place).is_none() {
            self.haunts.truncate(HAUNTS - 1);
            self.haunts.insert(0, haunt);
        }
    }
}

/// Derived from the villagers, and so not part of the lasting state.
#[derive(Clone)]
pub(in crate::sim) struct Profile {
    pub id: VillagerId,
    /// Of the visitor, these three are not known.
    pub sex: Option<Sex>,
    pub role: Option<RoleId>,
    pub store: Option<StoreId>,
    pub age: u8,
    pub home: Home,
    /// With whom they had their first child.
    pub spouse: Option<VillagerId>,
    pub traits: SmallVec<TraitId, 5>,
    pub dimensions: Dimensions,
}

impl Profile {
    /// Someone of no known character, and too young for anyone to fancy.
    pub fn of_visitor() -> Self {
        Self {
            id: VillagerId::VISITOR,
            sex: None,
            role: None,
            store: None,
            age: 0,
            home: Home::Road(u16::MAX),
            spouse: None,
            traits: SmallVec::new(),
            dimensions: Dimensions::default(),
        }
    }

    pub fn of(who: &Identity) -> Self {
        let mut profile = Self {
            id: who.id,
            sex: Some(who.person.sex),
            role: Some(who.role),
            store: Some(who.store),
            age: who.person.age,
            home: who.home,
            ..Self::of_visitor()
        };
        profile.note(who.personality());
        profile
    }

    pub fn note(&mut self, personality: &Personality) {
        (self.traits, self.dimensions) = (personality.traits[..].into(), personality.dimensions);
    }
}
