//! PECS's Actor: carries out plans, step by step, and changes the world as it does.

mod presence;
mod seats;
mod stage;
mod steps;

use bevy_ecs::prelude::*;

pub(super) use presence::{Activity, Presence};
pub(super) use stage::{Agent, AgentItem, AgentReadOnly, AgentReadOnlyItem, Stage};

use super::behaviour::{Decision, Decisions, Order};
use super::institution::convene;
use super::population::Roster;
use super::{Goal, Happening, Refusal, Setback};
use crate::content::MINUTE;
use crate::planner::NoPlan;

/// The longest that anyone goes without comparing motives, awake and asleep.
const WAKING_REVIEW: u64 = 15 * MINUTE;
const SLEEPING_REVIEW: u64 = 40 * MINUTE;

pub(super) fn conclude(mut agents: Query<Agent>, roster: Res<Roster>, mut stage: Stage) {
    for turn in 0..stage.agenda.due().len() {
        let Some(mut agent) = roster.living(&mut agents, stage.agenda.due()[turn]) else {
            continue;
        };
        let meeting = agent.intention.meeting;
        if let Some(meeting) = meeting {
            stage.sessions.stir(meeting.session);
        }
        // What someone does in a meeting is for its protocol to end.
        if !meeting.is_some_and(|meeting| meeting.is_present) && stage.is_over(&agent) {
            match agent.presence.activity {
                // A gesture to the visitor is no step of the plan.
                Activity::Performing { action, .. }
                    if agent.intention.step().is_some_and(|step| step.action == action) =>
                {
                    stage.finish_action(&mut agent, &[])
                }
                _ => stage.halt(&mut agent),
            }
        }
    }
    convene(&mut agents, &roster, &mut stage);
}

pub(super) fn commit(
    mut agents: Query<Agent>,
    roster: Res<Roster>,
    mut decisions: ResMut<Decisions>,
    mut stage: Stage,
) {
    stage.agenda.close_decisions();
    for (turn, decision) in decisions.0.drain(..).enumerate() {
        let id = stage.agenda.due()[turn];
        let Some(mut agent) = roster.living(&mut agents, id) else { continue };
        stage.obey(&mut agent, decision);
        if let Err(cause) = stage.take_next_step(&mut agent) {
            stage.give_up(&mut agent, cause);
            stage.agenda.wake_soon(id);
        }
        stage.set_alarm(&agent);
    }
    convene(&mut agents, &roster, &mut stage);
}

impl Stage<'_> {
    fn obey(
        &mut self,
        agent: &mut AgentItem,
        Decision { order, thwarted, refused, answers }: Decision,
    ) {
        for (goal, cause) in thwarted {
            self.put_off(agent, goal, cause);
        }
        let failed = std::mem::take(&mut agent.intention.broken_off).first().copied();
        let accepted = if let Order::Adopt { meeting, .. } = order { meeting } else { None };
        self.answer_invitations(agent, &answers, |invitation| {
            let reason = refused.iter().find(|&&(host, _)| host == invitation.host);
            (Some(invitation) != accepted)
                .then(|| reason.map_or(Refusal::Busy, |&(_, reason)| reason))
        });
        match order {
            Order::Continue => {}
            Order::Stop => {
                self.abandon_plan(agent);
                agent.intention.goal = None;
            }
            Order::Adopt { goal, strength, steps, meeting, is_mended } => {
                self.abandon_plan(agent);
                if goal != Goal::Pastime
                    && (agent.intention.goal != Some(goal) || meeting.is_some())
                {
                    self.emit(agent.identity, Happening::Goal(goal));
                }
                if let Some(failed) = failed.filter(|_| is_mended) {
                    self.emit(agent.identity, Happening::Method { failed, step: steps[0] });
                } else if !matches!(goal, Goal::Pastime | Goal::Emotion(_)) {
                    self.emit(agent.identity, Happening::Plan { goal, steps: steps[..].into() });
                }
                match goal {
                    Goal::Need(need) => agent.physis.reservoirs[need.index()].frustrated = false,
                    Goal::Pleasure(_) => {
                        agent.temper.restless_at =
                            self.now() + self.rules.scene.character.satiety.into();
                    }
                    _ => {}
                }
                let intention = &mut *agent.intention;
                (intention.goal, intention.strength) = (Some(goal), strength);
                (intention.steps, intention.meeting) = (steps, meeting);
            }
        }
    }

    /// Leaves a goal that has no plan until later.
    fn put_off(&mut self, agent: &mut AgentItem, goal: Goal, cause: NoPlan) {
        let retry = self.now() + self.rules.scene.behaviour.retry.into();
        match goal {
            Goal::Need(need) => {
                agent.intention.retry[need.index()] = retry;
                // It no longer holds back the needs above it, so those get a hearing at once.
                if !std::mem::replace(&mut agent.physis.reservoirs[need.index()].frustrated, true) {
                    self.agenda.wake_soon(agent.identity.id);
                }
            }
            Goal::Duty(norm) => agent
                .duties
                .0
                .iter_mut()
                .filter(|duty| duty.norm == norm)
                .for_each(|duty| duty.retry = retry),
            Goal::Pleasure(_) => agent.temper.restless_at = retry,
            Goal::Directed(_) => agent.intention.put_off_direction(self.now()),
            _ => {}
        }
        self.emit(agent.identity, Happening::PlanFailed { goal, cause: Setback::NoPlan(cause) });
    }

    pub(in crate::sim) fn set_alarm(&mut self, agent: &AgentItem) {
        let (now, id) = (self.now(), agent.identity.id);
        let activity = &agent.presence.activity;
        let review = now
            + if agent.presence.is_awake(&self.rules.scene) {
                WAKING_REVIEW
            } else {
                SLEEPING_REVIEW
            };
        let hosted = agent.intention.meeting.filter(|meeting| meeting.host == id);
        let timeout = hosted.and_then(|meeting| self.sessions.timeout(meeting.session));
        let retries = agent
            .intention
            .retry
            .iter()
            .copied()
            .chain(agent.duties.0.iter().map(|duty| duty.deadline))
            .chain(agent.intention.directions.first().map(|direction| direction.retry));
        let reasons = [activity.end(), agent.physis.next_crossing(now), timeout]
            .into_iter()
            .flatten()
            .chain(retries);
        self.agenda.wake_by(id, reasons.filter(|&at| at > now).fold(review, Ord::min));
    }
}
