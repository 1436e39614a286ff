//! PECS's reflective mode: on lying down to sleep, a villager reviews what failed that day.

use rand::RngExt;

use crate::content::{Dimension, HOUR};
use crate::sim::Happening;
use crate::sim::actor::{AgentItem, Stage};
use crate::sim::rules::Chance;

/// Going back to bed in the night is not the end of another day.
const LEAST_INTERVAL: u64 = 12 * HOUR;

impl Stage<'_> {
    /// Tomorrow they will favour other objects than those that failed them, and see earlier to
    /// the needs that gave trouble. Yesterday's lessons give way. The silly often draw none.
    pub(in crate::sim) fn reflect(&mut self, agent: &mut AgentItem) {
        let (scene, now) = (&self.rules.scene, self.now());
        let Some(reflection) = scene
            .behaviour
            .reflection
            .filter(|_| now - agent.knowledge.reflected >= LEAST_INTERVAL)
        else {
            return;
        };
        let knowledge = &mut *agent.knowledge;
        (knowledge.reflected, knowledge.wary_of) = (now, std::mem::take(&mut knowledge.setbacks));
        let rationality = agent.identity.dimensions()[Dimension::Rationality];
        let is_pondered =
            self.rules.random(Chance::Reflecting, agent.identity.id, now).random::<f32>()
                >= -rationality;
        knowledge.wary_of.retain(|_| is_pondered);
        let mut needs = Vec::new();
        for (need, reservoir) in scene.needs.ids().zip(&mut agent.physis.reservoirs) {
            let was_troubled = std::mem::take(&mut reservoir.troubled) && is_pondered;
            reservoir.foresight = if was_troubled {
                reflection.foresight * (1.0 + rationality.max(0.0))
            } else {
                0.0
            };
            needs.extend(was_troubled.then_some(need));
        }
        if !needs.is_empty() || !knowledge.wary_of.is_empty() {
            self.emit(
                agent.identity,
                Happening::Reflection {
                    objects: knowledge.wary_of[..].into(),
                    needs: needs.into(),
                },
            );
        }
    }
}
