//! One step of a plan: reserve a slot, walk there, find out whether it can be done, and do it.

use rand::RngExt;

use super::{Activity, AgentItem, Stage};
use crate::content::{Layout, MINUTE};
use crate::settlement::ObjectId;
use crate::sim::cognition::Belief;
use crate::sim::environment::Seat;
use crate::sim::population::Roster;
use crate::sim::rules::Chance;
use crate::sim::{Goal, Happening, Setback, Step};

/// Seconds for which an object with no free slot is believed to be crowded.
const CROWD_MEMORY: u32 = 10 * MINUTE as u32;

impl Stage<'_> {
    /// Sets someone who is standing between steps on to the next thing.
    pub(super) fn take_next_step(
        &mut self,
        agent: &mut AgentItem,
        roster: &Roster,
    ) -> Result<(), Setback> {
        let (Activity::Standing, Some(step)) = (&agent.presence.activity, agent.intention.step())
        else {
            return Ok(());
        };
        let action = &self.rules.scene.actions[step.action];
        agent.belongings.check(&self.rules.scene, action)?;
        let is_trade = action.trade.is_some();
        let seat = if is_trade {
            self.meeting_seat(agent, step, roster)?
        } else {
            self.nearest_seat(agent, step.object)?
        };
        if agent.presence.seat != Some(seat) {
            self.walk_to(agent, seat);
            Ok(())
        } else if is_trade {
            Ok(())
        } else {
            self.start_action(agent, step)
        }
    }

    /// The slots of `object` that are free or the villager's own, each with a measure of its distance.
    pub(super) fn open_seats(
        &self,
        agent: &AgentItem,
        object: ObjectId,
    ) -> impl Iterator<Item = (u32, Seat)> {
        let (id, here) = (agent.identity.id, agent.presence.position.point);
        let slots =
            self.rules.settlement.object(object).slots.iter().zip(self.objects.holders(object));
        (0..)
            .zip(slots)
            .filter(move |(_, (_, holder))| holder.is_none_or(|holder| holder == id))
            .map(move |(slot, (place, _))| {
                (place.position.point.distance_squared(here).to_bits(), Seat { object, slot })
            })
    }

    fn nearest_seat(&self, agent: &AgentItem, object: ObjectId) -> Result<Seat, Setback> {
        if let Some(held) = agent.presence.seat.filter(|seat| seat.object == object) {
            return Ok(held);
        }
        // Someone who is on their own leaves the other half of a meeting's pair of slots alone.
        let in_pairs = matches!(
            self.rules.scene.objects[self.rules.settlement.object(object).kind].layout,
            Layout::Pairs { .. }
        );
        let seats =
            self.open_seats(agent, object).filter(|(_, seat)| !in_pairs || seat.slot % 2 == 0);
        seats
            .min_by_key(|&(distance, _)| distance)
            .map(|(_, seat)| seat)
            .ok_or(Setback::Crowded(object))
    }

    fn walk_to(&mut self, agent: &mut AgentItem, seat: Seat) {
        self.change_seat(agent, Some(seat));
        let (presence, now) = (&agent.presence, self.now());
        let route = self.rules.settlement.route(
            presence.position,
            presence.via,
            seat.object,
            seat.slot,
            agent.identity.side,
        );
        let seconds = (route.length() / self.rules.scene.walking_speed()) as u64 + 1;
        self.set_activity(agent, Activity::Walking { route, since: now, until: now + seconds });
    }

    pub(super) fn start_action(
        &mut self,
        agent: &mut AgentItem,
        step: Step,
    ) -> Result<(), Setback> {
        let (action, now) = (&self.rules.scene.actions[step.action], self.now());
        if action.draws > 0.0 && !self.objects.draw(&self.rules, step.object, action.draws, now) {
            return Err(Setback::Exhausted(step.object));
        }
        let refills_goal = |&(need, _): &_| agent.intention.goal == Some(Goal::Need(need));
        let open_ended = action.until_satisfied && action.exertion.refills.iter().any(refills_goal);
        let done = agent
            .presence
            .unfinished
            .take_if(|(unfinished, _)| *unfinished == step)
            .map_or(0, |(_, done)| done);
        let until = (!open_ended).then(|| now + (action.seconds - done).into());
        self.set_activity(agent, Activity::Performing { action: step.action, since: now, until });
        self.emit(agent.identity, Happening::Action(step));
        Ok(())
    }

    /// Whether the present walk or action has run its course.
    pub(super) fn is_over(&self, agent: &AgentItem) -> bool {
        let now = self.now();
        match (&agent.presence.activity, agent.intention.goal) {
            (Activity::Performing { until: None, .. }, Some(Goal::Need(need))) => agent
                .physis
                .reservoir(need)
                .is_satisfied(now - agent.physis.since, self.rules.sun.darkness(now)),
            (activity, _) => activity.end().is_some_and(|end| end <= now),
        }
    }

    /// Goods move only here, at the end, so that an interrupted action loses none.
    pub(super) fn finish_action(&mut self, agent: &mut AgentItem) {
        let Some(step) = agent.intention.step() else { return };
        if let Err(cause) =
            agent.belongings.check(&self.rules.scene, &self.rules.scene.actions[step.action])
        {
            return self.give_up(agent, cause);
        }
        self.set_activity(agent, Activity::Standing);
        self.emit(agent.identity, Happening::Done(step.action));
        agent.intention.next += 1;

        let (action, now) = (&self.rules.scene.actions[step.action], self.now());
        agent.belongings.apply(action);
        for &(need, amount) in &action.restores {
            let level = agent.physis.level(need, now);
            agent.physis.reservoirs[need.index()].set_level(level + amount);
        }
        if action.novel {
            agent.beliefs.adopt(
                Belief::Seen(step.object),
                now,
                self.rules.scene.behaviour.novelty_memory,
            );
        }
        let store_changed = !action.stores.is_empty() || !action.fetches.is_empty();
        let mut random = self.rules.random(Chance::Breakage, agent.identity.id, now);
        let broken: Vec<_> = action
            .tools
            .iter()
            .filter(|&&(_, chance)| random.random::<f32>() < chance)
            .map(|&(tool, _)| tool)
            .collect();
        for item in broken {
            agent.belongings.carried[item.index()] -= 1;
            self.emit(agent.identity, Happening::Loss { item, count: 1 });
        }
        if store_changed {
            self.measure_store(agent);
        }
    }

    /// Ends a walk or an action, whether or not it has run its course.
    pub(super) fn halt(&mut self, agent: &mut AgentItem) {
        let now = self.now();
        match (&agent.presence.activity, agent.presence.seat) {
            (&Activity::Walking { until, .. }, Some(seat)) if until <= now => {
                let slot = self.rules.settlement.object(seat.object).slots[usize::from(seat.slot)];
                let presence = &mut *agent.presence;
                (presence.position, presence.facing, presence.via) =
                    (slot.position, slot.facing, slot.via);
            }
            (Activity::Walking { .. }, _) => {
                let presence = &mut *agent.presence;
                presence.via = presence.waypoint(&self.rules, agent.identity.quarter, now);
                (presence.position, presence.facing, _) = presence.place(&self.rules, now.0 as f64);
                self.change_seat(agent, None);
            }
            (&Activity::Performing { action: id, until, .. }, Some(seat)) => {
                let action = &self.rules.scene.actions[id];
                if action.draws > 0.0 {
                    self.objects.draw(&self.rules, seat.object, -action.draws, now);
                }
                let can_resume = action.trade.is_none() && !action.pastime;
                if let Some(until) = until.filter(|&until| can_resume && until > now) {
                    agent.presence.unfinished = Some((
                        Step { action: id, object: seat.object },
                        action.seconds - (until - now) as u32,
                    ));
                }
            }
            _ => return,
        }
        self.set_activity(agent, Activity::Standing);
    }

    pub(super) fn abandon_plan(&mut self, agent: &mut AgentItem) {
        self.halt(agent);
        agent.intention.drop_plan();
    }

    /// Drops a plan that has failed, and learns from it so that the next is different.
    pub(super) fn give_up(&mut self, agent: &mut AgentItem, cause: Setback) {
        let scene = &self.rules.scene;
        let refusal_memory = scene.trade_protocol.refusal_memory;
        let lesson = match cause {
            Setback::Exhausted(object) => {
                Some((Belief::Useless(object), scene.behaviour.empty_memory))
            }
            Setback::Crowded(object) => Some((Belief::Useless(object), CROWD_MEMORY)),
            Setback::NoPartner => {
                agent.intention.step().map(|step| (Belief::Unwanted(step.action), refusal_memory))
            }
            Setback::TimedOut(partner) | Setback::PartnerLeft(partner) => {
                Some((Belief::Refuses(partner), refusal_memory))
            }
            Setback::NoPlan(_) | Setback::Missing(_) | Setback::StoreFull => None,
        };
        if let Some((belief, seconds)) = lesson {
            agent.beliefs.adopt(belief, self.now(), seconds);
        }
        if let Some(goal) = agent.intention.goal {
            self.emit(agent.identity, Happening::PlanFailed { goal, cause });
        }
        self.abandon_plan(agent);
    }
}
