//! The best moments of a day that is still to come, found by running a copy of the village on.

use std::mem::{Discriminant, discriminant};

use itertools::Itertools;

use crate::content::{DAY, MINUTE, Reply, Scene, Tick};
use crate::settlement::QuarterId;
use crate::sim::{Event, Happening, Simulation, VillagerId};

/// Clock seconds of the lead-up to something sudden that belong to its moment.
const LEAD_UP: u64 = 12;
/// What a moment's score is multiplied by for each of its kind that is already chosen.
const REPETITION: f32 = 0.05;

#[derive(Clone, Debug)]
pub struct Highlight {
    /// When to start watching.
    pub time: Tick,
    pub villager: VillagerId,
    pub what: Happening,
}

/// A sort of event, and the number of its action, norm or answer.
type Kind = (Discriminant<Happening>, u16);

/// The kind of an event that is worth seeing, and how much.
fn interest(scene: &Scene, what: &Happening) -> Option<(Kind, f32)> {
    let (number, worth) = match *what {
        Happening::Action(step) if scene.actions[step.action].is_notable => (step.action.0, 1.0),
        Happening::Violation { norm, action: Some(_) } => (norm.0, 12.0),
        Happening::Answer { answer, .. } if scene.answers[answer].does != Reply::Help => {
            (answer.0, 0.2)
        }
        Happening::Game { held_back: true, .. } | Happening::Death(_) => (0, 4.0),
        _ => return None,
    };
    Some(((discriminant(what), number), worth))
}

/// Up to `count` moments of the first quarter from now until the next sunset, in order of time, in
/// daylight and at least `apart` clock seconds apart. The rare are best, and those that stir feelings.
pub fn highlights(village: &Simulation, count: usize, apart: u64) -> Vec<Highlight> {
    let (scene, now) = (village.scene(), village.now());
    let is_day = |time: Tick| village.sun(time.0 as f64).y > 0.05;
    let mut minutes = (now.0..now.0 + DAY).step_by(MINUTE as usize).map(Tick);
    let sunset = minutes.find(|&time| is_day(time) && !is_day(time + MINUTE)).unwrap_or(now + DAY);
    let is_local = |id| village.villager(id).is_some_and(|one| one.quarter() == QuarterId(0));

    let mut found: Vec<(Highlight, Kind, f32)> = Vec::new();
    village.fork().advance_observing(sunset, |&Event { time, villager, ref what, .. }| {
        if let Happening::Emotion { emotion, target: Some(doer), .. } = *what {
            let mut deeds = found.iter_mut().rev().filter(|(one, ..)| one.villager == doer);
            if let Some((Highlight { time: began, what: Happening::Action(step), .. }, _, worth)) =
                deeds.next()
                && time - *began <= scene.actions[step.action].seconds.into()
            {
                *worth += scene.emotions[emotion].valence.abs();
            }
        }
        if let Some((kind, worth)) =
            interest(scene, what).filter(|_| is_day(time) && is_local(villager))
        {
            let lead = match what {
                Happening::Action(_) => 0,
                Happening::Game { .. } => apart,
                _ => LEAD_UP,
            };
            let time = Tick(time.0.saturating_sub(lead)).max(now);
            found.push((Highlight { time, villager, what: what.clone() }, kind, worth));
        }
    });

    let counts = found.iter().counts_by(|&(_, kind, _)| kind);
    let rarity = |kind| (counts[&kind] as f32).sqrt().recip();
    let mut left: Vec<_> =
        found.iter().map(|(one, kind, worth)| (one, *kind, worth * rarity(*kind))).collect();
    let mut chosen = Vec::new();
    while let Some(&(best, kind, _)) =
        left.iter().max_by(|a, b| a.2.total_cmp(&b.2)).filter(|_| chosen.len() < count)
    {
        left.retain(|(other, ..)| other.time.0.abs_diff(best.time.0) >= apart.max(1));
        left.iter_mut().filter(|other| other.1 == kind).for_each(|other| other.2 *= REPETITION);
        chosen.push(best.clone());
    }
    chosen.sort_by_key(|one| one.time);
    chosen
}
