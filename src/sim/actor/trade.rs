//! The trade protocol. Nobody chases anybody: the asker reserves one of a pair of slots and
//! names it with a deadline. Whoever comes first waits, and the goods swap in one commit.

use rand::RngExt;
use smallvec::SmallVec;

use super::{Activity, AgentItem, Stage};
use crate::sim::behaviour::Meeting;
use crate::sim::cognition::Belief;
use crate::sim::connector::Message;
use crate::sim::environment::Seat;
use crate::sim::population::Roster;
use crate::sim::rules::Chance;
use crate::sim::{Happening, Refusal, Setback, Step};

/// The meeting at whose slot the villager is standing, if any.
pub(super) fn waiting_for(agent: &AgentItem) -> Option<Meeting> {
    agent.intention.meeting.filter(|meeting| {
        matches!(agent.presence.activity, Activity::Standing)
            && agent.presence.seat == Some(meeting.seat)
            && agent.intention.step().is_some_and(|step| step.action == meeting.action)
    })
}

/// Whether `partner` has the other side of the villager's own meeting.
fn keeps_meeting_with(partner: &AgentItem, agent: &AgentItem) -> bool {
    partner.intention.meeting.zip(agent.intention.meeting).is_some_and(|(theirs, own)| {
        theirs.partner == agent.identity.id
            && theirs.seat == own.seat.opposite()
            && theirs.deadline == own.deadline
    })
}

impl Stage<'_> {
    /// The villager's slot for a trade. If no meeting is fixed yet, they pick one and ask someone.
    pub(super) fn meeting_seat(
        &mut self,
        agent: &mut AgentItem,
        step: Step,
        roster: &Roster,
    ) -> Result<Seat, Setback> {
        if let Some(Meeting { seat, partner, asked, .. }) = agent.intention.meeting {
            let is_kept = || {
                self.objects.holder(seat).is_none()
                    && self.objects.holder(seat.opposite()) == Some(partner)
            };
            let stands = asked > 0 || agent.presence.seat == Some(seat) || is_kept();
            return if stands { Ok(seat) } else { Err(Setback::PartnerLeft(partner)) };
        }
        let id = agent.identity.id;
        let is_free = |seat: Seat| self.objects.holder(seat).is_none_or(|holder| holder == id);
        let pairs = self
            .open_seats(agent, step.object)
            .filter(|(_, seat)| seat.slot % 2 == 0 && is_free(seat.opposite()));
        let (_, seat) =
            pairs.min_by_key(|&(distance, _)| distance).ok_or(Setback::Crowded(step.object))?;
        let deadline = self.now() + self.rules.scene.trade_protocol.patience.into();
        self.ask_next(
            agent,
            Meeting { partner: id, action: step.action, seat, deadline, asked: 0 },
            roster,
        )?;
        Ok(seat)
    }

    /// Asks a neighbour in the partner's role who has not lately refused.
    fn ask_next(
        &mut self,
        agent: &mut AgentItem,
        meeting: Meeting,
        roster: &Roster,
    ) -> Result<(), Setback> {
        let (scene, identity, now) = (&self.rules.scene, agent.identity, self.now());
        let side = scene.actions[meeting.action].trade.expect("a meeting is for a trade");
        let neighbours = roster.neighbours(identity.quarter, side.partner);
        if neighbours.is_empty() || meeting.asked == scene.trade_protocol.asks {
            return Err(Setback::NoPartner);
        }
        let first = self
            .rules
            .random(Chance::Partner, identity.id, now)
            .random_range(0..neighbours.len() as u32);
        let (later, sooner) = neighbours.split_at(first as usize);
        let may_agree = |&&other: &&_| {
            other != identity.id && !agent.beliefs.holds(Belief::Refuses(other), now)
        };
        let &partner = sooner.iter().chain(later).find(may_agree).ok_or(Setback::NoPartner)?;

        agent.intention.meeting = Some(Meeting { partner, asked: meeting.asked + 1, ..meeting });
        let theirs = Meeting {
            partner: identity.id,
            action: side.counterpart,
            seat: meeting.seat.opposite(),
            asked: 0,
            ..meeting
        };
        self.send(partner, Message::Request(theirs));
        self.emit(identity, Happening::Request { action: meeting.action, partner });
        Ok(())
    }

    /// Refuses each request for which `objection` gives a reason. Silence is consent.
    pub(in crate::sim) fn answer_requests(
        &mut self,
        agent: &AgentItem,
        objection: impl Fn(Meeting) -> Option<Refusal>,
    ) {
        let requests: SmallVec<[Meeting; 2]> = self.connector.requests(agent.identity.id).collect();
        for request @ Meeting { partner, action, .. } in requests {
            if let Some(reason) = objection(request) {
                self.send(partner, Message::Refusal { from: agent.identity.id });
                self.emit(agent.identity, Happening::Refusal { action, partner, reason });
            }
        }
    }

    /// Acts on a refusal, or on a deadline that has passed.
    pub(super) fn mind_meeting(&mut self, agent: &mut AgentItem, roster: &Roster) {
        let Some(meeting) = agent.intention.meeting else { return };
        let is_refusal =
            |message| matches!(message, Message::Refusal { from } if from == meeting.partner);
        let has_begun = matches!(agent.presence.activity, Activity::Performing { action, .. } if action == meeting.action);
        let outcome = if has_begun {
            Ok(())
        } else if self.now() >= meeting.deadline {
            Err(Setback::TimedOut(meeting.partner))
        } else if meeting.asked > 0 && self.connector.inbox(agent.identity.id).any(is_refusal) {
            agent.beliefs.adopt(
                Belief::Refuses(meeting.partner),
                self.now(),
                self.rules.scene.trade_protocol.refusal_memory,
            );
            self.ask_next(agent, meeting, roster)
        } else {
            Ok(())
        };
        if let Err(cause) = outcome {
            self.give_up(agent, cause);
        }
    }

    /// Starts the handing over, if the partner is waiting too.
    pub(super) fn meet(&mut self, agent: &mut AgentItem, partner: &mut AgentItem) {
        if waiting_for(partner).is_some() && keeps_meeting_with(partner, agent) {
            self.start_handing_over(agent);
            self.start_handing_over(partner);
        }
    }

    fn start_handing_over(&mut self, agent: &mut AgentItem) {
        let Some(step) = agent.intention.step() else { return };
        self.start_action(agent, step).expect("a trade draws on no stock");
        self.set_alarm(agent);
    }

    /// Both give and get, or neither does.
    pub(super) fn swap_goods(&mut self, agent: &mut AgentItem, partner: &mut AgentItem) {
        let scene = &self.rules.scene;
        let readiness = |side: &AgentItem| match side.presence.activity {
            Activity::Performing { action, .. } => {
                side.belongings.check(scene, &scene.actions[action])
            }
            _ => Err(Setback::PartnerLeft(side.identity.id)),
        };
        let outcome = if keeps_meeting_with(partner, agent) && readiness(partner).is_ok() {
            readiness(agent)
        } else {
            Err(Setback::PartnerLeft(partner.identity.id))
        };
        match outcome {
            Ok(()) => {
                self.hand_over(agent);
                self.hand_over(partner);
            }
            Err(cause) => self.give_up(agent, cause),
        }
    }

    fn hand_over(&mut self, agent: &mut AgentItem) {
        let Some(Meeting { action, partner, .. }) = agent.intention.meeting.take() else { return };
        for (item, count) in self.rules.scene.actions[action].takes.clone() {
            self.emit(agent.identity, Happening::Trade { item, count: count.into(), partner });
        }
        self.finish_action(agent);
    }
}
