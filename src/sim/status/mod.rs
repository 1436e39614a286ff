//! PECS's Status: a villager's place in the society, and what they own.

mod belongings;
mod store;

use bevy_ecs::prelude::*;
use serde::{Deserialize, Serialize};

pub(super) use belongings::Belongings;
pub(super) use store::{full_store_worth, restock};

use super::VillagerId;
use crate::content::RoleId;
use crate::genetics::Person;
use crate::settlement::{BuildingId, QuarterId};

#[derive(Component, Clone, Serialize, Deserialize)]
pub(super) struct Identity {
    pub id: VillagerId,
    pub role: RoleId,
    pub quarter: QuarterId,
    pub home: BuildingId,
    /// How far to the right of corners they walk, in metres.
    pub side: f32,
    pub person: Person,
}
