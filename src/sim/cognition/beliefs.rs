//! What a villager has lately seen or heard. Every belief expires, and can be wrong before it does.

use bevy_ecs::prelude::*;
use serde::{Deserialize, Serialize};
use smallvec::SmallVec;

use crate::content::{ActionId, DeedId, NormId, Tick};
use crate::settlement::ObjectId;
use crate::sim::VillagerId;

/// How many of each sort of belief are kept. The oldest gives way.
pub(super) const CAPACITY: usize = 14;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(in crate::sim) enum Belief {
    Empty(ObjectId),
    Crowded(ObjectId),
    /// Its protocol will not go through: nobody will be the guest, or the way is too long.
    Unwanted(ActionId),
    Refuses(VillagerId),
    /// It is no longer novel.
    Seen(ObjectId),
    /// The visitor has just done this to them.
    Had(DeedId),
}

impl Belief {
    /// Sorts are kept apart so that a run of refusals cannot push out where the fish were gone.
    fn sort(self) -> usize {
        match self {
            Self::Empty(_) | Self::Crowded(_) | Self::Unwanted(_) => 0,
            Self::Refuses(_) | Self::Had(_) => 1,
            Self::Seen(_) => 2,
        }
    }
}

/// The latest that is known of one culprit.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(in crate::sim) struct Offence {
    pub culprit: VillagerId,
    pub norm: NormId,
    /// A fixed time after the deed, however late it is heard of.
    pub forgotten: Tick,
    pub stage: OffenceStage,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum OffenceStage {
    Open,
    Judged,
    Repaid,
}

#[derive(Component, Clone, Default, Serialize, Deserialize)]
pub(in crate::sim) struct Beliefs {
    sorts: [SmallVec<(Belief, Tick), 2>; 3],
    offences: Vec<Offence>,
}

impl Beliefs {
    /// What is known of offences against the norms that `rename` still knows.
    pub fn offences_only(&self, rename: impl Fn(NormId) -> Option<NormId>) -> Self {
        let offences = self
            .offences
            .iter()
            .filter_map(|&old| Some(Offence { norm: rename(old.norm)?, ..old }));
        Self { offences: offences.collect(), ..Self::default() }
    }

    pub fn holds(&self, belief: Belief, now: Tick) -> bool {
        self.sorts[belief.sort()].iter().any(|&(held, until)| held == belief && now < until)
    }

    pub fn adopt(&mut self, belief: Belief, now: Tick, seconds: u32) {
        let held = &mut self.sorts[belief.sort()];
        held.retain(|&(other, until)| other != belief && now < until);
        if held.len() == CAPACITY {
            held.remove(0);
        }
        held.push((belief, now + seconds.into()));
    }

    /// Each with the time until which it is believed.
    pub fn empty_objects(&self, now: Tick) -> impl Iterator<Item = (ObjectId, Tick)> {
        self.sorts.iter().flatten().filter_map(move |&(belief, until)| match belief {
            Belief::Empty(object) if now < until => Some((object, until)),
            _ => None,
        })
    }

    pub fn crowded_objects(&self, now: Tick) -> impl Iterator<Item = ObjectId> {
        self.sorts.iter().flatten().filter_map(move |&(belief, until)| match belief {
            Belief::Crowded(object) if now < until => Some(object),
            _ => None,
        })
    }

    pub fn offences(&self, now: Tick) -> impl Iterator<Item = Offence> {
        self.offences.iter().copied().filter(move |offence| now < offence.forgotten)
    }

    pub fn offence_of(&self, culprit: VillagerId, now: Tick) -> Option<Offence> {
        self.offences(now).find(|offence| offence.culprit == culprit)
    }

    /// Whether they hold something against this villager.
    pub fn distrusts(&self, other: VillagerId, now: Tick) -> bool {
        self.offence_of(other, now).is_some_and(|offence| offence.stage < OffenceStage::Repaid)
    }

    /// False if it is no news.
    pub fn learn_of(&mut self, offence: Offence, now: Tick) -> bool {
        let is_known = self.offence_of(offence.culprit, now).is_some_and(|known| {
            (known.forgotten, known.stage) >= (offence.forgotten, offence.stage)
        });
        if is_known {
            return false;
        }
        self.offences.retain(|other| other.culprit != offence.culprit && now < other.forgotten);
        let place = self.offences.partition_point(|other| other.forgotten <= offence.forgotten);
        self.offences.insert(place, offence);
        let is_full = self.offences.len() > CAPACITY;
        if is_full {
            self.offences.remove(0);
        }
        !is_full || place > 0
    }
}
