//! What life has added to someone's character, and what their neighbours know of them.

use bevy_ecs::prelude::*;
use glam::Vec2;
use serde::{Deserialize, Serialize};
use smallvec::SmallVec;

use crate::content::{EmotionId, FactId, RoleId, Sex, Tick, TraitId};
use crate::settlement::BuildingId;
use crate::sim::VillagerId;
use crate::sim::status::Identity;

/// The most people and places that are remembered.
const BONDS: usize = 24;
const HAUNTS: usize = 3;
/// Metres from where something dreadful was seen within which it is felt again.
const HAUNTED: f32 = 25.0;

#[derive(Component, Clone, Default, Serialize, Deserialize)]
pub(in crate::sim) struct Temper {
    /// Those whom they have met, each with a liking from -1 to 1. The latest is last.
    pub bonds: Vec<(VillagerId, f32)>,
    pub haunts: Vec<Haunt>,
    /// When they may next seek a pleasure.
    pub restless_at: Tick,
}

/// A rule that an experience has added: near this place, this is felt.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub(in crate::sim) struct Haunt {
    pub place: Vec2,
    pub emotion: EmotionId,
    pub strength: f32,
    pub cause: FactId,
}

impl Temper {
    pub fn liking(&self, other: VillagerId) -> Option<f32> {
        self.bonds.iter().find(|bond| bond.0 == other).map(|bond| bond.1)
    }

    /// The faintest bond, and of those the oldest, gives way to a new one.
    pub fn meet(&mut self, other: VillagerId, change: f32) {
        let liking = self.liking(other).unwrap_or(0.0);
        self.bonds.retain(|bond| bond.0 != other);
        if self.bonds.len() == BONDS {
            let faintest = (0..BONDS).min_by_key(|&place| self.bonds[place].1.abs().to_bits());
            self.bonds.remove(faintest.unwrap_or(0));
        }
        // It saturates, so that no run of deeds takes it past its ends.
        self.bonds.push((other, liking + change * (1.0 - liking * change.signum())));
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
    pub sex: Sex,
    pub age: u8,
    pub role: RoleId,
    pub home: BuildingId,
    pub store: u32,
    /// With whom they had their first child.
    pub spouse: Option<VillagerId>,
    pub traits: SmallVec<[TraitId; 5]>,
}

impl Profile {
    pub fn of(who: &Identity) -> Self {
        let (person, traits) = (&who.person, who.person.genome.traits().into());
        Self {
            id: who.id,
            sex: person.sex,
            age: person.age,
            role: who.role,
            home: who.home,
            store: who.store,
            spouse: None,
            traits,
        }
    }
}
