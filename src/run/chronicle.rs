//! The recent past, kept from the event stream: diaries, news and figures over time. Every list
//! is bounded, and none of it affects the run.

use std::collections::VecDeque;

use serde::{Deserialize, Serialize};

use crate::content::{Beat, Business, HOUR, IncidentId, MINUTE, Tick};
use crate::settlement::QuarterId;
use crate::sim::{Edit, Event, Goal, Happening, Simulation, VillagerId};

/// The most that are kept of each.
const DIARY_ENTRIES: usize = 32;
const NEWS_ITEMS: usize = 60;
const SAMPLES: usize = 14 * 24;
const MOTIVE_SAMPLES: usize = 72;
/// Clock seconds between looks at motives.
const MOTIVE_INTERVAL: u64 = 10 * MINUTE;

#[derive(Clone, Serialize, Deserialize)]
pub struct Chronicle {
    /// The quarter whose motives are sampled, and whose lesser doings make the news.
    pub watched: QuarterId,
    diaries: Vec<VecDeque<Entry>>,
    news: VecDeque<News>,
    samples: VecDeque<Sample>,
    motives: VecDeque<(Tick, Vec<(VillagerId, Goal, f32)>)>,
    /// For each item, how many have changed hands.
    traded: Vec<u64>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Entry {
    pub time: Tick,
    pub what: Happening,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct News {
    pub time: Tick,
    pub story: Story,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum Story {
    Of(VillagerId, Happening),
    Incident(IncidentId),
}

/// The whole village on the hour.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Sample {
    pub time: Tick,
    /// For each need, the mean over the living who have it.
    pub levels: Vec<f32>,
    /// For each of the tally's activities, the seconds that everyone has spent on it so far.
    pub seconds: Vec<u64>,
    /// For each item, how many there are, and how many have been traded so far.
    pub goods: Vec<u64>,
    pub traded: Vec<u64>,
}

impl Default for Chronicle {
    fn default() -> Self {
        Self {
            watched: QuarterId(0),
            diaries: Vec::new(),
            news: VecDeque::new(),
            samples: VecDeque::new(),
            motives: VecDeque::new(),
            traded: Vec::new(),
        }
    }
}

fn push_bounded<T>(list: &mut VecDeque<T>, most: usize, item: T) {
    if list.len() == most {
        list.pop_front();
    }
    list.push_back(item);
}

impl Chronicle {
    /// Oldest first, as are the others.
    pub fn diary(&self, of: VillagerId) -> impl DoubleEndedIterator<Item = &Entry> {
        self.diaries.get(of.index()).into_iter().flatten()
    }

    pub fn news(&self) -> impl DoubleEndedIterator<Item = &News> {
        self.news.iter()
    }

    pub fn samples(&self) -> &VecDeque<Sample> {
        &self.samples
    }

    /// The intensity of one motive at each look, whoever was being watched then.
    pub fn motive(&self, of: VillagerId, goal: Goal) -> impl Iterator<Item = (Tick, f32)> {
        self.motives.iter().map(move |(time, motives)| {
            let own = &motives[motives.partition_point(|&(who, ..)| who < of)..];
            let mut own = own.iter().take_while(|&&(who, ..)| who == of);
            (*time, own.find(|&&(_, other, _)| other == goal).map_or(0.0, |found| found.2))
        })
    }

    pub(super) fn next_sample(&self, now: Tick) -> Tick {
        Tick((now.0 / MOTIVE_INTERVAL + 1) * MOTIVE_INTERVAL)
    }

    /// Whether it belongs in a diary.
    pub(super) fn keeps(what: &Happening) -> bool {
        use Happening::*;
        !matches!(
            what,
            Goal(_)
                | Plan { .. }
                | Done(_)
                | Request { .. }
                | Refusal { .. }
                | Loss { .. }
                | Gain { .. }
        )
    }

    pub(super) fn add_edit(&mut self, time: Tick, edit: &Edit) {
        if let Edit::Incident(id) = *edit {
            push_bounded(&mut self.news, NEWS_ITEMS, News { time, story: Story::Incident(id) });
        }
    }

    pub(super) fn add_beats(&mut self, played: &[Beat]) {
        for beat in played {
            if let Business::Incident(id) = beat.business {
                self.add_edit(beat.at, &Edit::Incident(id));
            }
        }
    }

    /// Takes the events up to the simulation's present moment.
    pub(super) fn add(&mut self, simulation: &Simulation, events: Vec<Event>) {
        self.diaries.resize(simulation.headcount(), VecDeque::new());
        self.traded.resize(simulation.scene().items.len(), 0);
        for Event { time, villager, what, .. } in events {
            if let Happening::Trade { item, count, .. } = what {
                self.traded[item.index()] += u64::from(count);
            }
            if self.is_news(simulation, villager, &what, time) {
                let story = Story::Of(villager, what.clone());
                push_bounded(&mut self.news, NEWS_ITEMS, News { time, story });
            }
            let diary = &mut self.diaries[villager.index()];
            if matches!(what, Happening::Visit { .. })
                || diary.back().is_none_or(|last| last.what != what)
            {
                push_bounded(diary, DIARY_ENTRIES, Entry { time, what });
            }
        }
        let now = simulation.now();
        if now.0.is_multiple_of(MOTIVE_INTERVAL)
            && self.motives.back().is_none_or(|last| last.0 < now)
        {
            self.sample_motives(simulation);
            if now.0.is_multiple_of(HOUR) {
                let sample = self.sample(simulation);
                push_bounded(&mut self.samples, SAMPLES, sample);
            }
        }
    }

    fn is_news(
        &self,
        simulation: &Simulation,
        who: VillagerId,
        what: &Happening,
        time: Tick,
    ) -> bool {
        let scene = simulation.scene();
        let is_local = || simulation.villager(who).is_some_and(|one| one.quarter() == self.watched);
        // Of those who meet, or take fright together, one is enough.
        let is_told = || {
            let mut recent = self.news.iter().rev().take_while(|news| time - news.time < MINUTE);
            recent.any(|news| match (&news.story, what) {
                (Story::Of(_, Happening::Action(a)), Happening::Action(b)) => a.object == b.object,
                (Story::Of(_, told), _) => told == what,
                _ => false,
            })
        };
        match *what {
            Happening::Death(_) | Happening::Arrival => true,
            Happening::Burial | Happening::Sanction { .. } | Happening::Answer { .. } => is_local(),
            Happening::Game { .. } | Happening::Moved { .. } => is_local(),
            Happening::Violation { action, .. } => action.is_some() && is_local(),
            Happening::Emotion { emotion, .. } => {
                scene.emotions[emotion].urge.is_some() && is_local() && !is_told()
            }
            Happening::Action(step) => {
                let action = &scene.actions[step.action];
                (action.is_trade || action.is_notable) && is_local() && !is_told()
            }
            _ => false,
        }
    }

    fn sample_motives(&mut self, simulation: &Simulation) {
        let watched = simulation.residents(self.watched).filter(|one| one.is_alive());
        let motives = watched.flat_map(|one| {
            one.motives().into_iter().map(move |(goal, intensity)| (one.id(), goal, intensity))
        });
        push_bounded(&mut self.motives, MOTIVE_SAMPLES, (simulation.now(), motives.collect()));
    }

    fn sample(&self, simulation: &Simulation) -> Sample {
        let (scene, tally) = (simulation.scene(), simulation.tally());
        let mut sums = vec![(0.0, 0.0_f32); scene.needs.len()];
        for one in simulation.villagers().filter(|one| one.is_alive()) {
            for (need, level) in one.levels() {
                let (sum, count) = &mut sums[need.index()];
                (*sum, *count) = (*sum + level, *count + 1.0);
            }
        }
        let spent = |activity| tally.roles.iter().map(|role| role.seconds[activity]).sum();
        Sample {
            time: simulation.now(),
            levels: sums.into_iter().map(|(sum, count)| sum / count.max(1.0)).collect(),
            seconds: (0..tally.activities.len()).map(|activity: usize| spent(activity)).collect(),
            goods: simulation.goods(),
            traded: self.traded.clone(),
        }
    }
}
