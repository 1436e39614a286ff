//! PECS's Status: a villager's place in the society, what they own, and what they owe.

mod belongings;
mod duties;
mod estate;
mod stores;
mod wear;

use bevy_ecs::prelude::*;
use serde::{Deserialize, Serialize};

pub(super) use belongings::{Belongings, Pile};
pub(super) use duties::Duties;
pub(super) use estate::{bequeath, bury};
pub(super) use stores::{Store, StoreId, Stores};

use super::VillagerId;
use crate::content::{Dimensions, FounderId, Personality, RoleId, Seed};
use crate::genetics::Person;
use crate::settlement::{BuildingId, QuarterId};

#[derive(Component, Clone, Serialize, Deserialize)]
pub(super) struct Identity {
    pub id: VillagerId,
    pub role: RoleId,
    pub quarter: QuarterId,
    pub home: Home,
    /// Their own, or their household's.
    pub store: StoreId,
    pub parents: Parents,
    /// Decides what they took from their parents.
    pub conception: Seed,
    /// How far to the right of corners they walk, in metres.
    pub side: f32,
    pub person: Person,
}

impl Identity {
    pub fn personality(&self) -> &Personality {
        &self.person.genome.personality
    }

    pub fn dimensions(&self) -> &Dimensions {
        &self.personality().dimensions
    }
}

/// A household. Those who share one are kin.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Home {
    House(BuildingId),
    /// Numbers the households that have no house.
    Road(u16),
}

impl Home {
    pub fn house(self) -> Option<BuildingId> {
        if let Self::House(house) = self { Some(house) } else { None }
    }
}

/// The mother and the father.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub(super) enum Parents {
    Villagers([VillagerId; 2]),
    Founders([FounderId; 2]),
}
