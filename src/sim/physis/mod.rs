//! PECS's Physis: the reservoirs of a villager's needs, and the function F that moves them.

mod reservoir;

use bevy_ecs::prelude::*;
use serde::{Deserialize, Serialize};

pub use reservoir::LEAST_GAP_BETWEEN_MARKS;
pub(super) use reservoir::Reservoir;

use super::actor::{Agent, Stage};
use super::population::Roster;
use super::status::{bequeath, bury};
use super::{Happening, Refusal};
use crate::content::{Exertion, NeedId, Scene, Tick};

#[derive(Component, Clone, Serialize, Deserialize)]
pub(super) struct Physis {
    /// When the reservoirs were last settled. Each has flowed at a steady rate since.
    pub since: Tick,
    pub reservoirs: Box<[Reservoir]>,
}

impl Physis {
    pub fn reservoir(&self, need: NeedId) -> &Reservoir {
        &self.reservoirs[need.index()]
    }

    pub fn level(&self, need: NeedId, now: Tick) -> f32 {
        self.reservoir(need).level_after(now - self.since)
    }

    /// The level as the cues make it feel.
    pub fn felt(&self, need: NeedId, now: Tick) -> f32 {
        self.reservoir(need).felt_after(now - self.since)
    }

    /// PECS's H: the intensity of the need's motive, which is 0 unless it is raised.
    pub fn intensity(&self, scene: &Scene, need: NeedId, now: Tick) -> f32 {
        let reservoir = self.reservoir(need);
        if !reservoir.raised {
            return 0.0;
        }
        reservoir.weight
            * reservoir.motive_factor
            * scene.needs[need].motive.intensity(self.felt(need, now))
    }

    /// Raises and ends goals, and weighs each need against those that come before it.
    pub fn check_marks(&mut self, scene: &Scene, now: Tick) {
        for reservoir in &mut self.reservoirs {
            reservoir.check_marks(now - self.since);
        }
        for (id, need) in scene.needs.iter() {
            let is_silenced = need.waits_for.iter().any(|&other| self.reservoir(other).raised)
                || need.forgotten_without.iter().any(|&other| self.level(other, now) == 0.0);
            self.reservoirs[id.index()].weight = f32::from(!is_silenced);
        }
        let mut weight = 1.0;
        for level in &scene.competition.levels {
            let mut is_unmet = false;
            for need in level {
                let reservoir = &mut self.reservoirs[need.index()];
                reservoir.weight *= weight;
                is_unmet |= reservoir.raised && !reservoir.frustrated;
            }
            weight *= if is_unmet { scene.competition.damping } else { 1.0 };
        }
    }

    /// Brings every level up to date, so that levels and rates can be changed from now on.
    pub fn settle(&mut self, now: Tick) {
        for reservoir in &mut self.reservoirs {
            reservoir.settle(now - self.since);
        }
        self.since = now;
    }

    /// Sets each reservoir's flow, which must be settled, for an activity.
    pub fn exert(&mut self, exertion: &Exertion) {
        for reservoir in &mut self.reservoirs {
            reservoir.rate = if reservoir.measures_store { 0.0 } else { -reservoir.own_drain() };
        }
        for &(need, factor) in &exertion.slows {
            self.reservoirs[need.index()].rate *= factor;
        }
        for &(need, rate) in &exertion.refills {
            self.reservoirs[need.index()].rate += rate;
        }
        for &(need, rate) in &exertion.tires {
            self.reservoirs[need.index()].rate -= rate;
        }
    }

    /// When the next need will cross a mark, if nothing changes.
    pub fn next_crossing(&self, now: Tick) -> Option<Tick> {
        let crossings = self
            .reservoirs
            .iter()
            .filter_map(|reservoir| reservoir.seconds_to_mark(now - self.since));
        crossings.min().map(|seconds| now + seconds)
    }

    fn fatal_need(&self, scene: &Scene, now: Tick) -> Option<NeedId> {
        let seconds = now - self.since;
        let index =
            self.reservoirs.iter().zip(scene.needs.iter()).find(|(reservoir, (_, need))| {
                need.fatal_after_days
                    .filter(|_| !reservoir.is_absent)
                    .is_some_and(|days| reservoir.deprivation_after(seconds) >= days)
            });
        index.map(|(_, (id, _))| id)
    }
}

pub(super) fn update(mut agents: Query<Agent>, mut roster: ResMut<Roster>, mut stage: Stage) {
    let now = stage.now();
    for turn in 0..stage.agenda.due().len() {
        let id = stage.agenda.due()[turn];
        let Some(mut agent) = roster.living(&mut agents, id) else {
            bury(&mut agents, &roster, &mut stage, id);
            continue;
        };
        stage.wear_goods(&mut agent);
        stage.measure_store(&mut agent);
        stage.review_duties(&mut agent);
        agent.physis.check_marks(&stage.rules.scene, now);
        if let Some(need) = agent.physis.fatal_need(&stage.rules.scene, now) {
            stage.answer_invitations(&agent, &[], |_| Some(Refusal::CannotDeliver));
            stage.die(&mut agent);
            stage.emit(agent.identity, Happening::Death(need));
            roster.strike_off(agent.identity);
            bequeath(&mut agents, &roster, &mut stage, id);
        }
    }
}
