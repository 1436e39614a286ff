//! The obligations that a villager is under.

use bevy_ecs::prelude::*;
use serde::{Deserialize, Serialize};

use crate::content::{NormId, Obligation, Scene, Tick};
use crate::genetics::Genome;

#[derive(Clone, Copy, Serialize, Deserialize)]
pub(in crate::sim) struct Duty {
    pub norm: NormId,
    pub deadline: Tick,
    /// A regular duty that is kept waits for its deadline, and then arises again.
    pub is_kept: bool,
    /// When it may next be planned for.
    pub retry: Tick,
    /// The broken norm that it is the sanction for.
    pub atones_for: Option<NormId>,
}

#[derive(Component, Clone, Default, Serialize, Deserialize)]
pub(in crate::sim) struct Duties(pub Vec<Duty>);

impl Duty {
    pub fn terms<'a>(&self, scene: &'a Scene) -> &'a Obligation {
        scene.norms[self.norm].obligation().expect("only an obligation makes a duty")
    }

    /// The will to keep it, which grows as the deadline nears.
    pub fn intensity(&self, scene: &Scene, genome: &Genome, now: Tick) -> f32 {
        let terms = self.terms(scene);
        terms.motive.intensity((self.deadline - now) as f32 / terms.seconds as f32)
            * genome.factor(terms.gene)
    }
}

impl Duties {
    pub fn outstanding(&self) -> impl Iterator<Item = &Duty> {
        self.0.iter().filter(|duty| !duty.is_kept)
    }

    /// Does nothing for someone who is under that norm already.
    pub fn impose(&mut self, norm: NormId, deadline: Tick, atones_for: Option<NormId>) {
        if self.0.iter().all(|duty| duty.norm != norm) {
            self.0.push(Duty { norm, deadline, is_kept: false, retry: Tick(0), atones_for });
        }
    }
}
