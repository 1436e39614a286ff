//! PECS's Actor: carries out plans, step by step, and changes the world as it does.

mod presence;
mod stage;
mod steps;
mod trade;

use bevy_ecs::prelude::*;

pub(super) use presence::{Activity, Presence};
pub(super) use stage::{Agent, AgentItem, AgentReadOnly, AgentReadOnlyItem, Stage};

use super::behaviour::{Decision, Decisions, Order};
use super::population::Roster;
use super::{Goal, Happening, Refusal, Setback};
use crate::content::MINUTE;

/// The longest that anyone goes without comparing motives, awake and asleep.
const WAKING_REVIEW: u64 = 15 * MINUTE;
const SLEEPING_REVIEW: u64 = 40 * MINUTE;

pub(super) fn conclude(mut agents: Query<Agent>, roster: Res<Roster>, mut stage: Stage) {
    for turn in 0..stage.agenda.due().len() {
        let id = stage.agenda.due()[turn];
        let Some(mut agent) = roster.living(&mut agents, id) else { continue };
        stage.mind_meeting(&mut agent, &roster);
        if !stage.is_over(&agent) {
            continue;
        }
        match (&agent.presence.activity, agent.intention.meeting) {
            (&Activity::Performing { action, .. }, Some(meeting)) if meeting.action == action => {
                let [mut agent, mut partner] = roster.pair(&mut agents, id, meeting.partner);
                stage.swap_goods(&mut agent, &mut partner);
            }
            (Activity::Performing { .. }, _) => stage.finish_action(&mut agent),
            _ => stage.halt(&mut agent),
        }
    }
}

pub(super) fn commit(
    mut agents: Query<Agent>,
    roster: Res<Roster>,
    mut decisions: ResMut<Decisions>,
    mut stage: Stage,
) {
    for (turn, decision) in decisions.0.drain(..).enumerate() {
        let id = stage.agenda.due()[turn];
        let Some(mut agent) = roster.living(&mut agents, id) else { continue };
        stage.obey(&mut agent, decision);
        if let Err(cause) = stage.take_next_step(&mut agent, &roster) {
            stage.give_up(&mut agent, cause);
            stage.agenda.wake_soon(id);
        }
        stage.set_alarm(&agent);
        if let Some(meeting) = trade::waiting_for(&agent) {
            let [mut agent, mut partner] = roster.pair(&mut agents, id, meeting.partner);
            stage.meet(&mut agent, &mut partner);
        }
    }
}

impl Stage<'_> {
    fn obey(&mut self, agent: &mut AgentItem, Decision { order, thwarted, refused }: Decision) {
        for (need, cause) in thwarted {
            agent.intention.retry[need.index()] =
                self.now() + self.rules.scene.behaviour.retry.into();
            self.emit(
                agent.identity,
                Happening::PlanFailed { goal: Goal::Need(need), cause: Setback::NoPlan(cause) },
            );
        }
        let accepted = if let Order::Adopt { meeting, .. } = order { meeting } else { None };
        self.answer_requests(agent, |request| {
            let reason = refused.iter().find(|&&(asker, _)| asker == request.partner);
            (Some(request) != accepted).then(|| reason.map_or(Refusal::Busy, |&(_, reason)| reason))
        });
        match order {
            Order::Continue => {}
            Order::Stop => {
                self.abandon_plan(agent);
                agent.intention.goal = None;
            }
            Order::Adopt { goal, strength, steps, meeting } => {
                self.abandon_plan(agent);
                if goal != Goal::Pastime {
                    if agent.intention.goal != Some(goal) || meeting.is_some() {
                        self.emit(agent.identity, Happening::Goal(goal));
                    }
                    self.emit(agent.identity, Happening::Plan { goal, steps: steps.clone() });
                }
                let intention = &mut *agent.intention;
                (intention.goal, intention.strength) = (Some(goal), strength);
                (intention.steps, intention.meeting) = (steps, meeting);
            }
        }
    }

    fn set_alarm(&mut self, agent: &AgentItem) {
        let now = self.now();
        let activity = &agent.presence.activity;
        let asleep = matches!(*activity, Activity::Performing { action, .. } if self.rules.scene.actions[action].asleep);
        let review = now + if asleep { SLEEPING_REVIEW } else { WAKING_REVIEW };
        let crossing = agent.physis.next_crossing(now, self.rules.sun.darkness(now));
        let deadline = agent.intention.meeting.map(|meeting| meeting.deadline);
        let retries = agent.intention.retry.iter().copied();
        let reasons = [activity.end(), crossing, deadline].into_iter().flatten().chain(retries);
        self.agenda
            .wake_by(agent.identity.id, reasons.filter(|&at| at > now).fold(review, Ord::min));
    }
}
