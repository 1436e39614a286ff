//! What a villager has lately found out. Every belief expires, and can go stale before it does.

use bevy_ecs::prelude::*;
use serde::{Deserialize, Serialize};
use smallvec::SmallVec;

use crate::content::{ActionId, Tick};
use crate::settlement::ObjectId;
use crate::sim::VillagerId;

/// How many of each sort of belief are kept. The oldest gives way.
const CAPACITY: usize = 14;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(in crate::sim) enum Belief {
    /// It is empty or crowded.
    Useless(ObjectId),
    /// Nobody will do the other half of this trade.
    Unwanted(ActionId),
    Refuses(VillagerId),
    /// It is no longer novel.
    Seen(ObjectId),
}

impl Belief {
    /// Sorts are kept apart so that a run of refusals cannot push out where the fish were gone.
    fn sort(self) -> usize {
        match self {
            Self::Useless(_) | Self::Unwanted(_) => 0,
            Self::Refuses(_) => 1,
            Self::Seen(_) => 2,
        }
    }
}

#[derive(Component, Clone, Default, Serialize, Deserialize)]
pub(in crate::sim) struct Beliefs([SmallVec<[(Belief, Tick); 2]>; 3]);

impl Beliefs {
    pub fn holds(&self, belief: Belief, now: Tick) -> bool {
        self.0[belief.sort()].iter().any(|&(held, until)| held == belief && now < until)
    }

    pub fn adopt(&mut self, belief: Belief, now: Tick, seconds: u32) {
        let held = &mut self.0[belief.sort()];
        held.retain(|&mut (other, until)| other != belief && now < until);
        if held.len() == CAPACITY {
            held.remove(0);
        }
        held.push((belief, now + seconds.into()));
    }
}
