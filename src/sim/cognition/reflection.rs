//! PECS's reflective mode: on lying down to sleep, a villager reviews what failed that day.

use crate::content::HOUR;
use crate::sim::Happening;
use crate::sim::actor::{AgentItem, Stage};

/// Going back to bed in the night is not the end of another day.
const LEAST_INTERVAL: u64 = 12 * HOUR;

impl Stage<'_> {
    /// Tomorrow they will favour other objects than those that failed them, and see earlier to
    /// the needs that gave trouble. Yesterday's lessons give way.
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
        let mut needs = Vec::new();
        for (need, reservoir) in scene.needs.ids().zip(&mut agent.physis.reservoirs) {
            let was_troubled = std::mem::take(&mut reservoir.troubled);
            reservoir.foresight = if was_troubled { reflection.foresight } else { 0.0 };
            needs.extend(was_troubled.then_some(need));
        }
        if !needs.is_empty() || !knowledge.wary_of.is_empty() {
            self.emit(
                agent.identity,
                Happening::Reflection { objects: knowledge.wary_of.to_vec(), needs },
            );
        }
    }
}
