//! Runs a protocol's state machine: does what each state says, and listens for the message that
//! ends it. Nobody chases anybody, and every part takes effect in one commit or not at all.

use bevy_ecs::prelude::*;
use smallvec::SmallVec;

use super::sessions::{Member, Session, SessionId, Status};
use crate::content::{ActionId, Phase, Scene, Signal, StateId};
use crate::sim::actor::{Activity, Agent, AgentItem, Stage};
use crate::sim::character::Statement;
use crate::sim::cognition::Belief;
use crate::sim::population::Roster;
use crate::sim::{Goal, Happening, Setback, Step};

/// A protocol that goes round a loop is ended after this many states.
const MOST_MOVES: u8 = 64;

/// Moves on every session in which something has happened.
pub(in crate::sim) fn convene(agents: &mut Query<Agent>, roster: &Roster, stage: &mut Stage) {
    while let Some(id) = stage.sessions.stirred.pop() {
        if let Some(session) = stage.sessions.open.remove(&id) {
            let scene = stage.rules.scene.clone();
            Convener { agents, roster, stage, scene: &scene, id, session }.run();
        }
    }
}

pub(super) struct Convener<'a, 'q, 's, 'w> {
    pub agents: &'a mut Query<'q, 's, Agent>,
    pub roster: &'a Roster,
    pub stage: &'a mut Stage<'w>,
    pub scene: &'a Scene,
    pub id: SessionId,
    pub session: Session,
}

enum Turn {
    Wait,
    Heard(Signal),
    /// With the host's reason, if it failed.
    Over(Option<Setback>),
}

impl<'w> Convener<'_, '_, '_, 'w> {
    /// Does something with a member, unless they have died or turned to other things.
    pub(super) fn with<T>(
        &mut self,
        member: Member,
        act: impl FnOnce(&mut Stage<'w>, &mut AgentItem) -> T,
    ) -> Option<T> {
        let mut agent = self.roster.living(self.agents, member.id)?;
        agent.intention.meeting.filter(|meeting| meeting.session == self.id)?;
        Some(act(self.stage, &mut agent))
    }

    pub(super) fn host(&self) -> Member {
        self.session.members[0]
    }

    pub(super) fn is_directed(&mut self) -> bool {
        self.with(self.host(), |_, agent| matches!(agent.intention.goal, Some(Goal::Directed(_))))
            == Some(true)
    }

    fn is_deserted(&self) -> bool {
        self.scene.actions[self.host().action].with.is_some() && self.session.members.len() == 1
    }

    fn run(mut self) {
        let states = &self.scene.protocols[self.session.protocol].states;
        let mut last_guest = self.session.members[self.session.members.len() - 1].id;
        let mut turn = if self.session.moves == 0 { self.enter(StateId(0)) } else { self.listen() };
        loop {
            last_guest = self.session.members.get(1).map_or(last_guest, |guest| guest.id);
            turn = match turn {
                Turn::Wait => return drop(self.stage.sessions.open.insert(self.id, self.session)),
                Turn::Over(setback) => return self.close(setback),
                Turn::Heard(signal) => match states[self.session.state].next(signal) {
                    Some(next)
                        if states[next].does != Phase::Fail && self.session.moves < MOST_MOVES =>
                    {
                        self.enter(next)
                    }
                    _ => Turn::Over(Some(match signal {
                        Signal::Timeout => Setback::TimedOut(last_guest),
                        Signal::Leave => Setback::PartnerLeft(last_guest),
                        _ => Setback::NoPartner,
                    })),
                },
            }
        }
    }

    fn enter(&mut self, id: StateId) -> Turn {
        let state = &self.scene.protocols[self.session.protocol].states[id];
        (self.session.state, self.session.moves) = (id, self.session.moves + 1);
        self.session.timeout = state.timeout.map(|seconds| self.stage.now() + seconds.into());
        let host = self.host();
        if state.does == Phase::Succeed {
            return Turn::Over(self.succeed().err());
        }
        for member in self
            .session
            .members
            .clone()
            .into_iter()
            .filter(|member| member.status == Status::Present)
        {
            self.with(member, Stage::halt);
        }
        if let Some(timeout) = self.session.timeout {
            self.stage.agenda.wake_by(host.id, timeout);
        }
        match state.does {
            Phase::Invite if !self.invite() => Turn::Heard(Signal::Nobody),
            Phase::Gesture { host, guest } => self.perform(Some((host, guest))),
            Phase::Perform => self.perform(None),
            _ => self.listen(),
        }
    }

    fn listen(&mut self) -> Turn {
        let protocol = &self.scene.protocols[self.session.protocol];
        let (does, host) = (protocol.states[self.session.state].does, self.host());
        if does != Phase::Invite {
            self.gather();
        }
        if self.host().status == Status::Left {
            return Turn::Over(Some(Setback::Crowded(host.seat.object)));
        }
        self.dismiss(|guest| {
            matches!(guest.status, Status::Refused | Status::Left)
                .then_some(Setback::Crowded(host.seat.object))
        });
        let is_anyone = |status| self.session.members.iter().any(|member| member.status == status);
        let signal = match does {
            Phase::Invite if is_anyone(Status::Invited) => None,
            Phase::Invite if !self.is_deserted() => Some(Signal::Accept),
            Phase::Invite => Some(if self.session.asked < protocol.asks {
                Signal::Refuse
            } else {
                Signal::Nobody
            }),
            _ if self.is_deserted() => Some(Signal::Leave),
            Phase::Gather => (!is_anyone(Status::Coming) && !is_anyone(Status::Invited))
                .then_some(Signal::Arrive),
            _ => self
                .with(host, |stage, host| stage.is_over(host).then_some(Signal::Finish))
                .flatten(),
        };
        let timeout = self
            .session
            .timeout
            .filter(|&timeout| timeout <= self.stage.now())
            .map(|_| Signal::Timeout);
        signal.or(timeout).map_or(Turn::Wait, Turn::Heard)
    }

    /// Sends those who are ready on their way, and notes who has arrived.
    fn gather(&mut self) {
        for index in 0..self.session.members.len() {
            let member = self.session.members[index];
            let go = |stage: &mut Stage, agent: &mut AgentItem| {
                let is_ready = matches!(agent.presence.activity, Activity::Standing)
                    && agent.intention.step().is_some_and(|step| step.action == member.action);
                if !is_ready {
                    Status::Coming
                } else if agent.presence.seat == Some(member.seat) {
                    agent
                        .intention
                        .meeting
                        .iter_mut()
                        .for_each(|meeting| meeting.is_present = true);
                    Status::Present
                } else if stage.objects.holder(member.seat).is_none_or(|holder| holder == member.id)
                {
                    stage.walk_to(agent, member.seat);
                    stage.set_alarm(agent);
                    Status::Coming
                } else {
                    Status::Left
                }
            };
            if member.status == Status::Coming {
                self.session.members[index].status =
                    self.with(member, go).unwrap_or(Status::Coming);
            }
        }
    }

    /// Lets go each guest for whom there is a reason.
    fn dismiss(&mut self, reason: impl Fn(Member) -> Option<Setback>) {
        for index in (1..self.session.members.len()).rev() {
            let guest = self.session.members[index];
            let Some(cause) = reason(guest) else { continue };
            self.session.members.remove(index);
            self.release(guest, Some(cause));
            if guest.status == Status::Refused {
                let memory = self.scene.behaviour.refusal_memory;
                self.with(self.host(), |stage, host| {
                    host.beliefs.adopt(Belief::Refuses(guest.id), stage.now(), memory)
                });
            }
        }
    }

    /// Starts the gestures, or else the parts themselves. All last as long as the host's.
    fn perform(&mut self, gestures: Option<(ActionId, Option<ActionId>)>) -> Turn {
        let host = self.host();
        let absent = self
            .session
            .members
            .iter()
            .rev()
            .find(|member| member.status != Status::Present)
            .map(|member| member.id);
        self.dismiss(|guest| {
            (guest.status != Status::Present).then_some(Setback::TimedOut(host.id))
        });
        if let Some(absent) =
            absent.filter(|_| host.status != Status::Present || self.is_deserted())
        {
            return Turn::Over(Some(Setback::TimedOut(absent)));
        }
        let step = |member: Member| Step { action: member.action, object: member.seat.object };
        let until = match gestures {
            Some((gesture, _)) => {
                Some(Ok(Some(self.stage.now() + self.scene.actions[gesture].seconds.into())))
            }
            None => self.with(host, |stage, agent| stage.prepare_action(agent, step(host))),
        };
        let until = match until.unwrap_or(Err(Setback::PartnerLeft(host.id))) {
            Ok(until) => until,
            Err(cause) => return Turn::Over(Some(cause)),
        };
        if gestures.is_none() {
            self.start_game();
        }
        for member in self.session.members.clone() {
            self.with(member, |stage, agent| {
                match gestures {
                    None => stage.begin_action(agent, step(member), until),
                    Some((for_host, for_guest)) => {
                        if let Some(action) =
                            if member.id == host.id { Some(for_host) } else { for_guest }
                        {
                            stage.set_activity(
                                agent,
                                Activity::Performing { action, since: stage.now(), until },
                            );
                        }
                    }
                }
                stage.set_alarm(agent);
            });
        }
        self.listen()
    }

    fn succeed(&mut self) -> Result<(), Setback> {
        let host = self.host();
        for index in (0..self.session.members.len()).rev() {
            let member = self.session.members[index];
            let readiness =
                self.with(member, |stage, agent| stage.check_goods(agent, member.action));
            let Err(cause) = readiness.unwrap_or(Err(Setback::PartnerLeft(member.id))) else {
                continue;
            };
            if index == 0 {
                return Err(cause);
            }
            self.dismiss(|guest| (guest.id == member.id).then_some(cause));
            if self.is_deserted() {
                return Err(Setback::PartnerLeft(member.id));
            }
        }
        let (members, deed) = (self.session.members.clone(), &self.scene.actions[host.action]);
        if deed.judges {
            self.pass_judgement();
        }
        self.end_game();
        let roster = self.roster;
        for (helper, answer) in members.iter().filter_map(|&one| Some((one, one.answer?))) {
            self.with(host, |stage, asker| stage.pay_for_help(asker, helper.id, answer, roster));
            self.with(helper, |stage, agent| {
                stage.state(agent, Statement::Answering(answer), &[host.id])
            });
        }
        for &member in &members {
            let action = &self.scene.actions[member.action];
            self.with(member, |stage, agent| {
                for other in members.iter().filter(|other| other.id != member.id) {
                    for &(item, count) in action.takes.iter().filter(|_| action.is_trade) {
                        stage.emit(
                            agent.identity,
                            Happening::Trade { item, count: count.into(), partner: other.id },
                        );
                    }
                    if deed.tells {
                        stage.tell(agent, other.id);
                    }
                }
                agent.intention.meeting = None;
                let partners = members.iter().map(|other| other.id).filter(|&id| id != member.id);
                stage.finish_action(agent, &partners.collect::<SmallVec<_, 4>>());
                stage.agenda.wake_to_decide(member.id);
            });
        }
        self.move_household();
        Ok(())
    }

    fn close(mut self, setback: Option<Setback>) {
        let host = self.host();
        let for_guests = setback.map(|cause| match cause {
            Setback::TimedOut(_) => Setback::TimedOut(host.id),
            _ => Setback::PartnerLeft(host.id),
        });
        let is_directed = self.is_directed();
        for member in self.session.members.clone() {
            self.release(member, if member.id == host.id { setback } else { for_guests });
        }
        if is_directed
            && self.session.is_answered
            && let Some(mut agent) = self.roster.living(self.agents, host.id)
        {
            agent.intention.drop_direction(self.stage.now());
        }
    }

    /// Ends a member's part, and frees their slot unless they are on it.
    fn release(&mut self, member: Member, setback: Option<Setback>) {
        if let Some(cause) = setback {
            self.with(member, |stage, agent| {
                stage.give_up(agent, cause);
                stage.agenda.wake_to_decide(member.id);
            });
        }
        // A false promise is felt only now, when it is found out.
        if let Some(answer) = member.answer.filter(|&id| !self.scene.answers[id].does.comes())
            && let (asker, Some(liar)) =
                (self.host().id, self.roster.living(self.agents, member.id))
        {
            self.stage.state(&liar, Statement::Answering(answer), &[asker]);
        }
        let is_on_it = self
            .roster
            .living(self.agents, member.id)
            .is_some_and(|agent| agent.presence.seat == Some(member.seat));
        if !is_on_it && self.stage.objects.holder(member.seat) == Some(member.id) {
            self.stage.objects.set_holder(member.seat, None);
        }
    }
}
