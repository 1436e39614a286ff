//! What a scene's cast did to each other, as lines to read.

use std::collections::BTreeMap;
use std::ops::Range;
use std::sync::Arc;

use super::narration::{name_of, recount_with};
use crate::content::{ActionId, Scene};
use crate::sim::{Event, Happening, Setback, Simulation, VillagerId};

/// The rest of a long run, but for deaths, is left to its event log; and so is the same thing again.
const MOST_LINES: usize = 200;
const MOST_REPEATS: usize = 3;

pub struct Transcript {
    scene: Arc<Scene>,
    cast: Range<u32>,
    /// Each with whom it was done, where the event does not say.
    events: Vec<(Event, Option<VillagerId>)>,
    lines: Vec<String>,
    /// What each last asked of whom.
    requests: BTreeMap<VillagerId, (ActionId, VillagerId)>,
}

impl Transcript {
    pub fn new(scene: Arc<Scene>) -> Self {
        let cast = scene.population..scene.population + scene.cast.players.len() as u32;
        Self { scene, cast, events: Vec::new(), lines: Vec::new(), requests: BTreeMap::new() }
    }

    /// Whether an event could be of any use to it.
    pub fn sieve(&self) -> impl Fn(&Event) -> bool + use<> {
        let cast = self.cast.clone();
        move |event| cast.contains(&event.villager.0)
    }

    pub fn add(&mut self, event: &Event) {
        use Happening::*;
        let is_early = self
            .scene
            .script
            .first()
            .is_some_and(|beat| beat.at.day() == 1 && event.time < beat.at);
        if !self.cast.contains(&event.villager.0) || is_early {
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
            PlanFailed { cause: Setback::TimedOut(other), .. } if other != event.villager => None,
            Emotion { target: Some(_), .. }
            | Answer { .. }
            | Trade { .. }
            | Relief { .. }
            | Game { .. }
            | Moved { .. } => None,
            PlanFailed { goal: crate::sim::Goal::Directed(_), .. } => None,
            Lie { .. } | Hearsay { .. } | Violation { .. } | Sanction { .. } | Death(_) => None,
            _ => return,
        };
        self.events.push((event.clone(), partner));
    }

    /// Puts what has been added into words. It must come before the rules change, and after.
    pub fn catch_up(&mut self, simulation: &Simulation) {
        for (event, partner) in self.events.drain(..) {
            let words = recount_with(simulation, &event.what, partner).unwrap_or_default();
            let line = format!("{} {words}.", name_of(simulation, event.villager));
            let is_told =
                self.lines.iter().filter(|told| told.ends_with(&line)).count() == MOST_REPEATS;
            if matches!(event.what, Happening::Death(_))
                || !is_told && self.lines.len() < MOST_LINES
            {
                self.lines.push(format!("{}  {line}", event.time));
            }
        }
        if !Arc::ptr_eq(&self.scene, simulation.scene()) {
            *self = Self {
                lines: std::mem::take(&mut self.lines),
                ..Self::new(simulation.scene().clone())
            };
        }
    }

    /// None, for a scene with no cast.
    pub fn lines(&self) -> impl Iterator<Item = &str> {
        self.lines.iter().map(String::as_str)
    }
}
