//! What a scene's cast did to each other, as lines to read.

use std::collections::BTreeMap;
use std::fmt::Write;
use std::ops::Range;
use std::sync::Arc;

use super::narration::{name_of, recount};
use crate::content::{ActionId, Scene};
use crate::sim::{Event, Happening, Simulation, VillagerId};

/// The rest of a long run is left to its event log.
const MOST_LINES: usize = 200;

pub struct Transcript {
    scene: Arc<Scene>,
    cast: Range<u32>,
    /// Each with whom it was done, where the event does not say.
    events: Vec<(Event, Option<VillagerId>)>,
    /// What each last asked of whom.
    requests: BTreeMap<VillagerId, (ActionId, VillagerId)>,
}

impl Transcript {
    pub fn new(scene: Arc<Scene>) -> Self {
        let cast = scene.population..scene.population + scene.cast.players.len() as u32;
        Self { scene, cast, events: Vec::new(), requests: BTreeMap::new() }
    }

    pub fn add(&mut self, event: &Event) {
        use Happening::*;
        if !self.cast.contains(&event.villager.0) || self.events.len() > MOST_LINES {
            return;
        }
        let partner = match event.what {
            Request { action, partner } => {
                self.requests.insert(event.villager, (action, partner));
                return;
            }
            Action(step) => match self.requests.remove(&event.villager) {
                Some((action, partner)) if action == step.action => Some(partner),
                _ if self.scene.actions[step.action].is_notable => None,
                _ => return,
            },
            PlanFailed { cause: crate::sim::Setback::TimedOut(other), .. }
                if other != event.villager =>
            {
                None
            }
            Emotion { target: Some(_), .. }
            | Answer { .. }
            | Trade { .. }
            | Relief { .. }
            | Game { .. }
            | Moved { .. } => None,
            Lie { .. } | Hearsay { .. } | Violation { .. } | Sanction { .. } | Death(_) => None,
            _ => return,
        };
        self.events.push((event.clone(), partner));
    }

    /// Empty for a scene with no cast.
    pub fn to_text(&self, simulation: &Simulation) -> String {
        let mut text = String::new();
        for (event, partner) in self.events.iter().take(MOST_LINES) {
            let words = match event.what {
                Happening::Action(step) => format!(
                    "went to {}",
                    self.scene.actions[step.action].told(partner.map(|id| name_of(simulation, id)))
                ),
                ref what => recount(simulation, what).unwrap_or_default(),
            };
            writeln!(text, "{}  {} {words}.", event.time, name_of(simulation, event.villager))
                .expect("a string takes any text");
        }
        if self.events.len() > MOST_LINES {
            text += "The rest is in events.csv, with --out.\n";
        }
        text
    }
}
