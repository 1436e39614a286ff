//! The whole state of a run as one value, to hash, keep and continue from.

use std::fmt;
use std::sync::Arc;

use rayon::prelude::*;
use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::xxh3_64;

use super::rules::Rules;
use super::visitor::Visitor;
use super::ward::{Ward, WardState};
use super::{Edit, SetupError, Simulation};
use crate::content::{Id, Scene, Tick};
use crate::settlement::QuarterId;

/// The settlement is not in it, as the scene's seed makes that again.
#[derive(Clone, Serialize, Deserialize)]
pub struct Snapshot {
    /// The scene before any edit, and now.
    pub original: Arc<Scene>,
    pub scene: Arc<Scene>,
    pub common: Common,
    pub quarters: Vec<WardState>,
}

/// The part of the state that is no one quarter's.
#[derive(Clone, Serialize, Deserialize)]
pub struct Common {
    pub(super) now: Tick,
    pub(super) edits: Vec<(Tick, Edit)>,
    pub(super) visitor: Visitor,
    /// How many beats of the script have been played.
    pub(super) played: usize,
}

/// Equal for two runs only if all their state is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct StateHash(u64);

impl fmt::Display for StateHash {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:016x}", self.0)
    }
}

fn hash(value: &impl Serialize) -> u64 {
    xxh3_64(&postcard::to_vec(value).expect("the state is plain data"))
}

impl Simulation {
    pub fn snapshot(&self) -> Snapshot {
        let Rules { original, scene, .. } = &self.rules;
        Snapshot {
            original: original.clone(),
            scene: scene.clone(),
            common: self.common.clone(),
            quarters: self.wards.par_iter().map(Ward::state).collect(),
        }
    }

    /// The scene as it was before any edit.
    pub fn original_scene(&self) -> &Arc<Scene> {
        &self.rules.original
    }

    /// A simulation that continues exactly as the one that the snapshot was taken from.
    pub fn restore(
        Snapshot { original, scene, common, quarters }: Snapshot,
    ) -> Result<Self, SetupError> {
        let mut rules = Rules::new(scene)?;
        rules.original = original;
        Ok(Self::resume(rules, common, quarters.into_par_iter()))
    }

    /// A copy that runs on by itself. It shares the settlement, so it is quick to make.
    pub fn fork(&self) -> Self {
        Self::resume(
            self.rules.clone(),
            self.common.clone(),
            self.wards.par_iter().map(Ward::state),
        )
    }

    pub(super) fn resume(
        rules: Rules,
        common: Common,
        quarters: impl IndexedParallelIterator<Item = WardState>,
    ) -> Self {
        let wards: Vec<_> = quarters.map(|state| Ward::new(&rules, state)).collect();
        let mut addresses = Vec::new();
        for (index, ward) in wards.iter().enumerate() {
            for id in ward.world.resource::<super::population::Roster>().residents() {
                addresses.resize(addresses.len().max(id.index() + 1), QuarterId(0));
                addresses[id.index()] = QuarterId::new(index);
            }
        }
        Self { rules, wards, addresses, common }
    }

    pub fn state_hash(&self) -> StateHash {
        let quarters: Vec<_> = self.wards.par_iter().map(|ward| hash(&ward.state())).collect();
        StateHash(hash(&(&self.common, quarters)))
    }
}
