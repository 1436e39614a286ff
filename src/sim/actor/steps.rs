//! One step of a plan: reserve a slot, walk there, find out whether it can be done, and do it.

use rand::RngExt;

use super::{Activity, AgentItem, Stage};
use crate::content::{ActionId, Dimension, MINUTE, SkillId, Tick};
use crate::sim::character::Statement;
use crate::sim::cognition::Belief;
use crate::sim::environment::Seat;
use crate::sim::rules::Chance;
use crate::sim::{Goal, Happening, Setback, Step, VillagerId};

/// Seconds for which an object with no free slot is believed to be crowded.
const CROWD_MEMORY: u32 = 10 * MINUTE as u32;

/// The share of their work that comes out badly, though it still yields its goods.
const BOTCHED_BY_A_NOVICE: f32 = 0.25;

/// The share by which the greatest optimist is sooner in trying again what has failed.
const HOPE: f32 = 0.6;

impl Stage<'_> {
    /// Sets someone who is standing between steps on to the next thing.
    pub(super) fn take_next_step(&mut self, agent: &mut AgentItem) -> Result<(), Setback> {
        let (Activity::Standing, Some(step)) = (&agent.presence.activity, agent.intention.step())
        else {
            return Ok(());
        };
        if let Some(meeting) =
            agent.intention.meeting.filter(|meeting| meeting.action == step.action)
        {
            self.sessions.stir(meeting.session);
            return Ok(());
        }
        self.check_goods(agent, step.action)?;
        if let Some(protocol) = self.rules.scene.actions[step.action].protocol {
            return self.open_session(agent, step, protocol);
        }
        let seat = self.find_seat(agent, step.object, false)?;
        if agent.presence.seat == Some(seat) {
            let until = self.prepare_action(agent, step)?;
            self.begin_action(agent, step, until);
        } else {
            self.walk_to(agent, seat);
        }
        Ok(())
    }

    pub fn check_goods(&self, agent: &AgentItem, action: ActionId) -> Result<(), Setback> {
        let action = &self.rules.scene.actions[action];
        agent.belongings.check(
            &self.rules.scene,
            action,
            self.stores.pile(agent.identity, action.store),
        )
    }

    pub fn walk_to(&mut self, agent: &mut AgentItem, seat: Seat) {
        self.change_seat(agent, Some(seat));
        let (scene, presence, now) = (&self.rules.scene, &agent.presence, self.now());
        let route = self.rules.settlement.route(
            presence.position,
            presence.via,
            seat.object,
            seat.slot,
            agent.identity.side,
        );
        let urge = if let Some(Goal::Emotion(emotion)) = agent.intention.goal {
            scene.emotions[emotion].urge
        } else {
            None
        };
        let speed = scene.walking_speed() * urge.map_or(1.0, |urge| urge.pace);
        let until = now + (route.length() / speed) as u64 + 1;
        self.set_activity(agent, Activity::Walking { route, speed, since: now, until });
    }

    /// Draws on the object's stock, and works out when the action will end.
    pub fn prepare_action(
        &mut self,
        agent: &mut AgentItem,
        step: Step,
    ) -> Result<Option<Tick>, Setback> {
        let (action, now) = (&self.rules.scene.actions[step.action], self.now());
        if action.draws > 0.0 && !self.objects.draw(&self.rules, step.object, action.draws, now) {
            return Err(Setback::Exhausted(step.object));
        }
        let refills_goal = |&(need, _): &_| agent.intention.goal == Some(Goal::Need(need));
        let open_ended = action.until_satisfied && action.exertion.refills.iter().any(refills_goal);
        let left = agent
            .presence
            .unfinished
            .take_if(|(unfinished, _)| *unfinished == step)
            .map(|(_, left)| left);
        Ok((!open_ended).then(|| {
            now + left
                .unwrap_or_else(|| {
                    agent.knowledge.seconds_for(
                        &self.rules.scene,
                        action,
                        &agent.identity.person.genome,
                    )
                })
                .into()
        }))
    }

    pub fn begin_action(&mut self, agent: &mut AgentItem, step: Step, until: Option<Tick>) {
        let action = &self.rules.scene.actions[step.action];
        let (asleep, shows) = (action.asleep, action.shows);
        if asleep {
            self.reflect(agent);
        }
        // They may have turned to the visitor.
        if let Some(seat) = agent.presence.seat {
            agent.presence.facing =
                self.rules.settlement.object(seat.object).slots[usize::from(seat.slot)].facing;
        }
        self.set_activity(
            agent,
            Activity::Performing { action: step.action, since: self.now(), until },
        );
        self.emit(agent.identity, Happening::Action(step));
        self.show(agent, shows, None);
        self.remember_place(agent);
        self.imagine(agent);
    }

    /// Whether the present walk or action has run its course.
    pub fn is_over(&self, agent: &AgentItem) -> bool {
        let now = self.now();
        match (&agent.presence.activity, agent.intention.goal) {
            (Activity::Performing { until: None, .. }, Some(Goal::Need(need))) => {
                agent.physis.felt(need, now) >= agent.physis.reservoir(need).satisfied()
            }
            (activity, _) => activity.end().is_some_and(|end| end <= now),
        }
    }

    /// Goods move only here, at the end, so that an interrupted action loses none.
    pub fn finish_action(&mut self, agent: &mut AgentItem, partners: &[VillagerId]) {
        let Some(step) = agent.intention.step() else { return };
        if let Err(cause) = self.check_goods(agent, step.action) {
            return self.give_up(agent, cause);
        }
        self.set_activity(agent, Activity::Standing);
        self.emit(agent.identity, Happening::Done(step.action));
        agent.intention.next += 1;

        let (scene, who, now) = (&self.rules.scene, agent.identity, self.agenda.now);
        let action = &scene.actions[step.action];
        if matches!(agent.intention.goal, Some(Goal::Directed(brief)) if brief.is_met_by(step.action, action))
        {
            agent.intention.end_direction();
        }
        agent.belongings.apply(action, self.stores.pile_mut(who, action.store));
        agent.knowledge.practise(scene, action, &who.person.genome);
        for &(need, amount) in &action.restores {
            agent.physis.reservoirs[need.index()].add(amount);
        }
        if action.novel {
            agent.beliefs.adopt(Belief::Seen(step.object), now, scene.behaviour.novelty_memory);
        }
        let mut random = self.rules.random(Chance::Breakage, who.id, now);
        let broken: Vec<_> = action
            .tools
            .iter()
            .filter(|&&(_, chance)| random.random::<f32>() < chance)
            .map(|&(tool, _)| tool)
            .collect();
        for item in broken {
            agent.belongings.0.counts[item.index()] -= 1;
            self.emit(who, Happening::Loss { item, count: 1 });
        }
        self.apply_norms(agent, step.action);
        self.state(agent, self.outcome(agent, step.action), partners);
    }

    /// Skilled work that states anything may be botched, the more often the less the skill and care.
    fn outcome(&self, agent: &AgentItem, id: ActionId) -> Statement {
        let (scene, action) = (&self.rules.scene, &self.rules.scene.actions[id]);
        let is_botched = |skill: SkillId| {
            let roll: f32 =
                self.rules.random(Chance::Botch, agent.identity.id, self.now()).random();
            let carelessness = agent.identity.dimensions().factor(Dimension::Diligence, -1.0);
            roll < BOTCHED_BY_A_NOVICE
                * carelessness
                * (1.0 - agent.knowledge.skills[skill.index()])
        };
        let botch = scene
            .character
            .botch
            .filter(|_| !action.states.is_empty() && action.skill.is_some_and(is_botched));
        botch.map_or(Statement::Doing(id), Statement::Fact)
    }

    /// Ends a walk or an action, whether or not it has run its course.
    pub fn halt(&mut self, agent: &mut AgentItem) {
        let now = self.now();
        match (&agent.presence.activity, agent.presence.seat) {
            (&Activity::Walking { until, .. }, Some(seat)) if until <= now => {
                let slot = self.rules.settlement.object(seat.object).slots[usize::from(seat.slot)];
                let presence = &mut *agent.presence;
                (presence.position, presence.facing, presence.via) =
                    (slot.position, slot.facing, slot.via);
                self.look_around(agent);
            }
            (Activity::Walking { .. }, _) => {
                let presence = &mut *agent.presence;
                presence.via = presence.waypoint(&self.rules, agent.identity.quarter, now);
                (presence.position, presence.facing, _) = presence.place(now.0 as f64);
                self.change_seat(agent, None);
            }
            (&Activity::Performing { action: id, until, .. }, _) => {
                // A gesture is not the plan's step, and leaves nothing to put back or take up again.
                if let Some(step) = agent.intention.step().filter(|step| step.action == id) {
                    let action = &self.rules.scene.actions[id];
                    if action.draws > 0.0 {
                        self.objects.draw(&self.rules, step.object, -action.draws, now);
                    }
                    let is_own_work = action.with.is_none()
                        && !action.pastime
                        && !matches!(agent.intention.goal, Some(Goal::Meeting(_)));
                    if let Some(until) = until.filter(|&until| is_own_work && until > now) {
                        agent.presence.unfinished = Some((step, (until - now) as u32));
                    }
                }
            }
            _ => return,
        }
        self.set_activity(agent, Activity::Standing);
    }

    pub fn abandon_plan(&mut self, agent: &mut AgentItem) {
        self.halt(agent);
        self.leave_session(agent);
        agent.intention.drop_plan();
    }

    /// Drops a plan that has failed, and learns from it so that the next is different.
    pub fn give_up(&mut self, agent: &mut AgentItem, cause: Setback) {
        let behaviour = &self.rules.scene.behaviour;
        let unwanted = agent
            .intention
            .step()
            .map(|step| (Belief::Unwanted(step.action), behaviour.refusal_memory));
        let lesson = match cause {
            Setback::Exhausted(object) => Some((Belief::Empty(object), behaviour.empty_memory)),
            Setback::Crowded(object) => Some((Belief::Crowded(object), CROWD_MEMORY)),
            Setback::NoPartner => unwanted,
            Setback::TimedOut(late) if late == agent.identity.id => unwanted,
            Setback::TimedOut(partner) | Setback::PartnerLeft(partner) => {
                Some((Belief::Refuses(partner), behaviour.refusal_memory))
            }
            Setback::NoPlan(_)
            | Setback::Missing(_)
            | Setback::StoreFull
            | Setback::RulesChanged => None,
        };
        if let Some((belief, seconds)) = lesson {
            let gloom = agent.identity.dimensions().factor(Dimension::Optimism, -HOPE);
            agent.beliefs.adopt(belief, self.now(), (seconds as f32 * gloom) as u32);
        }
        if let Setback::Exhausted(object) | Setback::Crowded(object) = cause {
            agent.knowledge.note_setback(object);
        }
        if let Some(goal) = agent.intention.goal {
            self.emit(agent.identity, Happening::PlanFailed { goal, cause });
        }
        if let Some(fact) = self.rules.scene.character.setback {
            self.state(agent, Statement::Fact(fact), &[]);
        }
        let intention = &mut *agent.intention;
        match intention.goal {
            Some(Goal::Directed(_)) => intention.put_off_direction(self.now()),
            Some(Goal::Need(_) | Goal::Duty(_))
                if lesson.is_some() && self.rules.scene.behaviour.tries_other_methods =>
            {
                intention.broken_off = intention.steps[intention.next.into()..].into();
            }
            _ => {}
        }
        self.abandon_plan(agent);
    }
}
