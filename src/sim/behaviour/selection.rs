//! One villager's choice: score every motive, then pick the strongest that has a plan.

use smallvec::SmallVec;

use super::{Goal, Meeting};
use crate::content::NeedId;
use crate::planner::NoPlan;
use crate::sim::actor::Activity;
use crate::sim::cognition::{Deliberation, Steps};
use crate::sim::{Refusal, VillagerId};

#[derive(Default)]
pub(in crate::sim) struct Decision {
    pub order: Order,
    /// Stronger needs for which no plan was found.
    pub thwarted: Vec<(NeedId, NoPlan)>,
    /// Requests that were turned down for a reason other than being busy.
    pub refused: Vec<(VillagerId, Refusal)>,
}

/// PECS's execution order.
#[derive(Default)]
pub(in crate::sim) enum Order {
    #[default]
    Continue,
    Adopt {
        goal: Goal,
        strength: f32,
        steps: Steps,
        meeting: Option<Meeting>,
    },
    /// There is nothing to do, and nowhere to pass the time.
    Stop,
}

#[derive(Clone, Copy)]
enum Motive {
    Need(NeedId),
    Request(Meeting),
}

pub(super) fn decide(mind: &Deliberation, requests: impl Iterator<Item = Meeting>) -> Decision {
    let (scene, agent, now) = (&*mind.rules.scene, mind.agent, mind.now);
    let darkness = mind.rules.sun.darkness(now);
    let intensity = |need| agent.physis.intensity(scene, need, now, darkness);
    let intention = agent.intention;
    let is_timed_work =
        matches!(agent.presence.activity, Activity::Performing { until: Some(_), .. });
    let is_running = intention.step().is_some()
        && match intention.goal {
            // Work in hand is finished even if its need has passed, but not if that is silenced.
            Some(Goal::Need(need)) if !agent.physis.reservoir(need).raised => is_timed_work,
            Some(Goal::Need(need)) => agent.physis.is_pressing(scene, need),
            _ => true,
        };
    let is_vital = |need: NeedId| scene.needs[need].fatal_after_days.is_some();
    let serves_life = matches!(intention.goal, Some(Goal::Need(need)) if is_vital(need));

    let mut decision = Decision::default();
    let mut motives = SmallVec::<[(f32, f32, Motive); 8]>::new();
    let mut current = intention.strength;
    for need in scene.needs.ids().filter(|&need| agent.physis.is_pressing(scene, need)) {
        let (strength, is_goal) = (intensity(need), intention.goal == Some(Goal::Need(need)));
        if is_goal && is_running {
            current = current.max(strength);
        } else if now >= intention.retry[need.index()] {
            let bias = if is_goal {
                scene.behaviour.commitment_between_steps
            } else if is_vital(need) && !serves_life && agent.physis.level(need, now) == 0.0 {
                // Nobody is so committed as to die of it.
                scene.behaviour.commitment_mid_step
            } else {
                1.0
            };
            motives.push((strength * bias, strength, Motive::Need(need)));
        }
    }
    for request in requests.filter(|_| !is_running || intention.meeting.is_none()) {
        let gets = &scene.actions[request.action].gives;
        if gets.iter().any(|&(item, _)| {
            scene.items[item]
                .enough
                .is_some_and(|enough| agent.belongings.owned(item) >= enough.into())
        }) {
            decision.refused.push((request.partner, Refusal::HasEnough));
            continue;
        }
        let repertoire = &mind.rules.repertoires[agent.identity.role.index()];
        let served = scene.needs.ids().filter(|&need| repertoire.serves(need, request.action));
        let strength = scene.trade_protocol.appeal + served.map(intensity).fold(0.0, f32::max);
        motives.push((strength, strength, Motive::Request(request)));
    }

    let is_mid_step =
        !matches!(agent.presence.activity, Activity::Standing) || intention.meeting.is_some();
    let to_beat = match (is_running, is_mid_step) {
        (false, _) => 0.0,
        (true, false) => current * scene.behaviour.commitment_between_steps,
        (true, true) => current * scene.behaviour.commitment_mid_step,
    };
    motives.retain(|&mut (weight, ..)| weight > to_beat);
    motives.sort_by(|a, b| b.0.total_cmp(&a.0));
    for (_, strength, motive) in motives {
        let (goal, steps, meeting) = match motive {
            Motive::Need(need) => match mind.plan_for_need(need) {
                Ok(steps) => (Goal::Need(need), steps, None),
                Err(cause) => {
                    decision.thwarted.push((need, cause));
                    continue;
                }
            },
            Motive::Request(request) => match mind.plan_for_meeting(request) {
                Some(steps) => (Goal::Meeting(request.action), steps, Some(request)),
                None => {
                    decision.refused.push((request.partner, Refusal::CannotDeliver));
                    continue;
                }
            },
        };
        decision.order = Order::Adopt { goal, strength, steps, meeting };
        return decision;
    }
    if !is_running {
        let pastime =
            |steps| Order::Adopt { goal: Goal::Pastime, strength: 0.0, steps, meeting: None };
        decision.order = mind.plan_pastime().map_or(Order::Stop, pastime);
    }
    decision
}
