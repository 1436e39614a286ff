//! What someone is saying at this moment, worked out from what they do and have just felt.

use super::Run;
use crate::content::{Lines, Scene};
use crate::sim::{Doing, Happening, Villager, VillagerId};

/// Clock seconds for which a line is heard: five seconds at the usual pace.
const BEAT: u64 = 40;
/// In a long action each speaks on one beat in this many, so that people take turns.
const TURNS: u64 = 4;

/// With whom it is for, and a number that picks one of the lines and holds while it is heard.
type Prompt<'a> = (&'a Lines, Option<VillagerId>, u64);

fn lines_for<I: PartialEq>(table: &[(I, Lines)], wanted: I) -> Option<&Lines> {
    table.iter().find(|entry| entry.0 == wanted).map(|entry| &entry.1)
}

impl Run {
    pub fn speech(&self, one: Villager) -> Option<String> {
        let scene = self.simulation.scene();
        let (lines, other, pick) = self.outburst(scene, one).or_else(|| self.patter(scene, one))?;
        let other = other.and_then(|id| self.simulation.villager(id)).map(|other| other.name());
        let fitting: Vec<_> =
            lines.iter().filter(|line| other.is_some() || !line.contains("{other}")).collect();
        let pick = (pick + u64::from(one.id().0)).checked_rem(fitting.len() as u64)?;
        Some(fitting[pick as usize].replace("{other}", other.unwrap_or_default()))
    }

    /// An answer, or a feeling, that is only just in their diary. The first is the one that is voiced.
    fn outburst<'a>(&self, scene: &'a Scene, one: Villager) -> Option<Prompt<'a>> {
        let (now, speech) = (self.simulation.now(), &scene.speech);
        let recent =
            self.chronicle.diary(one.id()).rev().take_while(|entry| now - entry.time < BEAT);
        let prompts = recent.filter_map(|entry| {
            let (lines, other) = match entry.what {
                Happening::Answer { answer, asker } => {
                    (lines_for(&speech.answering, answer), Some(asker))
                }
                Happening::Emotion { emotion, target, .. } => {
                    (lines_for(&speech.feeling, emotion), target)
                }
                _ => return None,
            };
            Some((lines?, other, entry.time.0))
        });
        prompts.last().filter(|_| one.is_alive())
    }

    fn patter<'a>(&self, scene: &'a Scene, one: Villager) -> Option<Prompt<'a>> {
        let (now, speech) = (self.simulation.now(), &scene.speech);
        let Doing::Performing { action, since } = one.body(now.0 as f64).doing else { return None };
        let beat = (now - since) / BEAT + u64::from(one.id().0);
        let is_brief = u64::from(scene.actions[action].seconds) <= BEAT;
        if !is_brief && !beat.is_multiple_of(TURNS) {
            return None;
        }
        let own = speech.by_trait.iter().filter(|entry| one.genome().traits().contains(&entry.0));
        let tables = own.map(|entry| &entry.1).chain([&speech.doing]);
        let mut lines = tables.filter_map(|table| lines_for(table, action));
        let lines = lines.next().or(scene.actions[action].is_trade.then_some(&speech.trading))?;
        Some((lines, one.partner(), since.0 + beat / TURNS))
    }
}
