//! PECS's Connector: messages between villagers, each read one tick after it is sent.

use bevy_ecs::prelude::*;
use serde::{Deserialize, Serialize};

use super::VillagerId;
use super::behaviour::Meeting;
use super::cognition::Offence;
use crate::content::Tick;
use crate::settlement::ObjectId;

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(super) enum Message {
    /// The meeting as the receiver would keep it.
    Invitation(Meeting),
    Gossip {
        from: VillagerId,
        offence: Offence,
    },
    /// That an object is empty, and for how long the teller believes so.
    Rumour(ObjectId, Tick),
    /// What the teller thinks of someone.
    Opinion {
        from: VillagerId,
        about: VillagerId,
        attraction: f32,
    },
    /// Where an object is.
    Directions(ObjectId),
}

#[derive(Resource, Clone, Default, Serialize, Deserialize)]
pub(super) struct Connector {
    posted: Vec<(VillagerId, Message)>,
    /// In order of receiver. Read within the tick, so never part of the lasting state.
    #[serde(skip)]
    delivered: Vec<(VillagerId, Message)>,
}

impl Connector {
    /// The sender must also wake the receiver.
    pub fn post(&mut self, to: VillagerId, message: Message) {
        self.posted.push((to, message));
    }

    pub fn deliver(&mut self) {
        self.delivered.clear();
        self.delivered.append(&mut self.posted);
        self.delivered.sort_by_key(|&(to, _)| to);
    }

    pub fn inbox(&self, villager: VillagerId) -> impl Iterator<Item = Message> {
        let first = self.delivered.partition_point(|&(to, _)| to < villager);
        self.delivered[first..]
            .iter()
            .take_while(move |&&(to, _)| to == villager)
            .map(|&(_, message)| message)
    }

    pub fn invitations(&self, villager: VillagerId) -> impl Iterator<Item = Meeting> {
        self.inbox(villager).filter_map(|message| match message {
            Message::Invitation(meeting) => Some(meeting),
            _ => None,
        })
    }
}
