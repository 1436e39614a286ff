//! Running totals of a run: events, time use and the levels of needs.

use std::ops::AddAssign;

use bevy_ecs::prelude::*;
use indexmap::IndexSet;
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use super::actor::{Activity, Presence};
use super::physis::Physis;
use super::reform::Renaming;
use super::rules::Rules;
use super::ward::Ward;
use super::{Happening, Simulation};
use crate::content::{DAY, Id, RoleId, Tick};
use crate::settlement::QuarterId;

/// The model's own activities come first; the scene's actions name the rest.
const TRAVEL: usize = 0;
const WAIT: usize = 1;

#[derive(Resource, Clone, Debug, Serialize, Deserialize)]
pub struct Tally {
    /// In the order of [`Happening::KINDS`].
    pub events: [u64; Happening::KINDS.len()],
    pub activities: IndexSet<String>,
    /// One for each role.
    pub roles: Vec<RoleTally>,
    /// Each action's index in `activities`.
    headings: Vec<usize>,
}

/// Sums over everyone in a role, for as long as they lived.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct RoleTally {
    /// For each activity.
    pub seconds: Vec<u64>,
    /// For each need, its level integrated over time.
    pub level_seconds: Vec<f64>,
    /// For each need, the time spent at level 0.
    pub empty_seconds: Vec<f64>,
}

impl Tally {
    pub(super) fn new(rules: &Rules) -> Self {
        let scene = &rules.scene;
        let mut activities: IndexSet<String> = ["travel".into(), "wait".into()].into();
        let headings = scene
            .actions
            .iter()
            .map(|(_, action)| activities.insert_full(action.activity.clone()).0)
            .collect();
        let role = RoleTally {
            seconds: vec![0; activities.len()],
            level_seconds: vec![0.0; scene.needs.len()],
            empty_seconds: vec![0.0; scene.needs.len()],
        };
        Self {
            events: Default::default(),
            roles: vec![role; scene.roles.len()],
            activities,
            headings,
        }
    }

    pub(super) fn carried_over(&self, renaming: &Renaming) -> Self {
        let mut tally = Self { events: self.events, ..Self::new(renaming.new) };
        // Time that was spent on what is gone was still spent.
        tally.activities.extend(self.activities.iter().cloned());
        tally.roles.iter_mut().for_each(|role| role.seconds.resize(tally.activities.len(), 0));
        for (old, new) in renaming.kept(|s| &s.roles) {
            let (was, sums) = (&self.roles[old], &mut tally.roles[new]);
            for (seconds, name) in sums.seconds.iter_mut().zip(&tally.activities) {
                *seconds = self.activities.get_index_of(name).map_or(0, |old| was.seconds[old]);
            }
            renaming.copy(|s| &s.needs, &was.level_seconds, &mut sums.level_seconds);
            renaming.copy(|s| &s.needs, &was.empty_seconds, &mut sums.empty_seconds);
        }
        tally
    }

    fn and(mut self, other: Self) -> Self {
        fn add<T: AddAssign + Copy>(sums: &mut [T], more: &[T]) {
            sums.iter_mut().zip(more).for_each(|(sum, &more)| *sum += more);
        }
        add(&mut self.events, &other.events);
        for (sums, more) in self.roles.iter_mut().zip(&other.roles) {
            add(&mut sums.seconds, &more.seconds);
            add(&mut sums.level_seconds, &more.level_seconds);
            add(&mut sums.empty_seconds, &more.empty_seconds);
        }
        self
    }

    /// Counts the time since one villager's reservoirs were last settled, all of it spent on
    /// their present activity.
    pub(super) fn add(&mut self, role: RoleId, presence: &Presence, physis: &Physis, now: Tick) {
        let heading = match presence.activity {
            Activity::Dead | Activity::Buried { .. } => return,
            Activity::Walking { .. } => TRAVEL,
            Activity::Standing => WAIT,
            Activity::Performing { action, .. } => self.headings[action.index()],
        };
        let (sums, seconds) = (&mut self.roles[role.index()], now - physis.since);
        sums.seconds[heading] += seconds;
        for (need, reservoir) in physis.reservoirs.iter().enumerate() {
            let (level, empty) = reservoir.integral(seconds);
            sums.level_seconds[need] += f64::from(level) * DAY as f64;
            sums.empty_seconds[need] += f64::from(empty) * DAY as f64;
        }
    }
}

impl Simulation {
    /// The names of the tally's activities.
    pub fn activities(&self) -> impl Iterator<Item = &str> {
        self.in_each_quarter::<Tally>()
            .take(1)
            .flat_map(|tally| &tally.activities)
            .map(String::as_str)
    }

    /// The totals from the start of the run until now.
    pub fn tally(&self) -> Tally {
        let now = self.now();
        let of_quarter = |(index, ward): (usize, &Ward)| {
            let mut tally = ward.world.resource::<Tally>().clone();
            for villager in self.residents(QuarterId::new(index)) {
                tally.add(villager.role(), villager.part(), villager.part(), now);
            }
            tally
        };
        // Summed in order, so that rounding does not depend on the threads.
        let tallies: Vec<_> = self.wards.par_iter().enumerate().map(of_quarter).collect();
        tallies.into_iter().reduce(Tally::and).expect("a site has a quarter")
    }
}
