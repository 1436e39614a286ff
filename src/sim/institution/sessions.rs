//! Runs of protocols, and what a villager can do to one: open it, answer it and leave it.

use std::collections::BTreeMap;

use bevy_ecs::prelude::*;
use serde::{Deserialize, Serialize};
use smallvec::SmallVec;

use crate::content::{ActionId, AnswerId, ProtocolId, Reply, StateId, Tick};
use crate::sim::actor::{AgentItem, Stage};
use crate::sim::behaviour::Meeting;
use crate::sim::character::{Match, Statement};
use crate::sim::environment::Seat;
use crate::sim::{Happening, Refusal, Setback, Step, VillagerId};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub(in crate::sim) struct SessionId(u64);

#[derive(Resource, Clone, Default, Serialize, Deserialize)]
pub(in crate::sim) struct Sessions {
    pub(super) open: BTreeMap<SessionId, Session>,
    opened: u64,
    /// Those in which something has happened. Emptied within the tick.
    #[serde(skip)]
    pub(super) stirred: Vec<SessionId>,
}

#[derive(Clone, Serialize, Deserialize)]
pub(super) struct Session {
    pub protocol: ProtocolId,
    pub state: StateId,
    /// How many states it has entered.
    pub moves: u8,
    /// Rounds of invitations so far.
    pub asked: u8,
    pub timeout: Option<Tick>,
    /// Someone who was asked has given an answer that asking again would not change.
    pub is_answered: bool,
    pub game: Option<Match>,
    /// The host, then the guests.
    pub members: SmallVec<Member, 2>,
}

#[derive(Clone, Copy, Serialize, Deserialize)]
pub(super) struct Member {
    pub id: VillagerId,
    pub action: ActionId,
    /// Reserved in their name.
    pub seat: Seat,
    pub status: Status,
    /// Of a guest who has said that they will help.
    pub answer: Option<AnswerId>,
}

#[derive(Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub(super) enum Status {
    Invited,
    Refused,
    /// As far as the others know.
    Coming,
    Present,
    Left,
}

impl Sessions {
    pub fn stir(&mut self, id: SessionId) {
        if self.stirred.last() != Some(&id) {
            self.stirred.push(id);
        }
    }

    pub fn is_open(&self, id: SessionId) -> bool {
        self.open.contains_key(&id)
    }

    pub fn timeout(&self, id: SessionId) -> Option<Tick> {
        self.open.get(&id)?.timeout
    }

    /// The first of the others who take part, or have been asked to.
    pub fn partner(&self, id: SessionId, of: VillagerId) -> Option<VillagerId> {
        self.open.get(&id)?.members.iter().map(|member| member.id).find(|&other| other != of)
    }

    /// The cells of its game, in the order in which they are claimed.
    pub fn moves(&self, id: SessionId) -> Option<&[u8]> {
        Some(&self.open.get(&id)?.game.as_ref()?.moves)
    }

    fn change(&mut self, id: SessionId, villager: VillagerId, change: impl FnOnce(&mut Member)) {
        let members = self.open.get_mut(&id).into_iter().flat_map(|session| &mut session.members);
        if let Some(member) = members.into_iter().find(|member| member.id == villager) {
            change(member);
            self.stir(id);
        }
    }
}

impl Stage<'_> {
    /// The villager becomes the host of a run of the step's protocol.
    pub(in crate::sim) fn open_session(
        &mut self,
        agent: &mut AgentItem,
        step: Step,
        protocol: ProtocolId,
    ) -> Result<(), Setback> {
        let host = agent.identity.id;
        let seat = self.find_seat(
            agent,
            step.object,
            self.rules.scene.actions[step.action].with.is_some(),
        )?;
        self.objects.set_holder(seat, Some(host));
        let id = SessionId(self.sessions.opened);
        self.sessions.opened += 1;
        let members = SmallVec::from([Member {
            id: host,
            action: step.action,
            seat,
            status: Status::Coming,
            answer: None,
        }]);
        self.sessions.open.insert(
            id,
            Session {
                protocol,
                state: StateId(0),
                moves: 0,
                asked: 0,
                timeout: None,
                is_answered: false,
                game: None,
                members,
            },
        );
        self.sessions.stir(id);
        agent.intention.meeting = Some(Meeting {
            session: id,
            protocol,
            host,
            action: step.action,
            seat,
            deadline: None,
            is_directed: false,
            is_present: false,
        });
        Ok(())
    }

    /// Accepts each invitation to which `objection` gives no reason, and refuses the rest.
    pub(in crate::sim) fn answer_invitations(
        &mut self,
        agent: &AgentItem,
        answers: &[(VillagerId, AnswerId)],
        objection: impl Fn(Meeting) -> Option<Refusal>,
    ) {
        let guest = agent.identity.id;
        for invitation in self.connector.invitations(guest).collect::<SmallVec<_, 2>>() {
            let Meeting { session, host, action, .. } = invitation;
            let mut reason = objection(invitation);
            let given = answers.iter().find(|answer| answer.0 == host).map(|answer| answer.1);
            let answer = given.filter(|_| matches!(reason, None | Some(Refusal::Unwilling)));
            if let Some(answer) = answer {
                let request = Some(action);
                self.emit(agent.identity, Happening::Answer { answer, asker: host, request });
                reason =
                    reason.filter(|_| self.rules.scene.answers[answer].does != Reply::StayAway);
            }
            if let Some(session) = self.sessions.open.get_mut(&session) {
                session.is_answered |= answer.is_some()
                    || matches!(reason, Some(Refusal::HasEnough | Refusal::Distrust));
            }
            self.sessions.change(session, guest, |member| match reason {
                Some(_) => member.status = Status::Refused,
                None => (member.status, member.answer) = (Status::Coming, answer),
            });
            if let Some(reason) = reason {
                self.emit(agent.identity, Happening::Refusal { action, partner: host, reason });
                let statement = answer.map_or(Statement::Refusing(action), Statement::Answering);
                self.state(agent, statement, &[host]);
            }
        }
    }

    /// A guest who has not yet come leaves unseen, and is waited for.
    pub(in crate::sim) fn leave_session(&mut self, agent: &AgentItem) {
        let id = agent.identity.id;
        if let Some(meeting) =
            agent.intention.meeting.filter(|meeting| meeting.is_present || meeting.host == id)
        {
            self.sessions.change(meeting.session, id, |member| member.status = Status::Left);
        }
    }
}
