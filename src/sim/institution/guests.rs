//! Whom a host asks, and where each is to sit.

use rand::RngExt;
use smallvec::SmallVec;

use super::convener::Convener;
use super::sessions::{Member, Status};
use crate::content::{Company, Lodging, Whom};
use crate::sim::behaviour::Meeting;
use crate::sim::character::{Appraiser, Deed, Other};
use crate::sim::cognition::{Belief, OffenceStage};
use crate::sim::connector::Message;
use crate::sim::environment::Seat;
use crate::sim::rules::Chance;
use crate::sim::{Goal, Happening, VillagerId};

/// Metres added to every distance before chance scales it, so that the nearest is not always asked.
const REACH: f32 = 25.0;
/// How strongly the pleasure that a guest would bring, or a liking for a helper, outweighs distance and chance.
const PARTIALITY: f32 = 7.0;

impl Convener<'_, '_, '_, '_> {
    /// Asks as many as the action has room for. False if there is nobody to ask.
    pub(super) fn invite(&mut self) -> bool {
        let host = self.host();
        let Some(company) = self.scene.actions[host.action].with else { return false };
        let wanted = (usize::from(company.guests) + 1).saturating_sub(self.session.members.len());
        let patience = self.scene.protocols[self.session.protocol].patience(self.session.state);
        let before = self.session.members.len();
        let is_directed = self.is_directed();
        self.session.asked += 1;
        for guest in self.candidates(company).into_iter().take(wanted) {
            let Some(seat) = self.seat_for(guest) else { break };
            self.stage.objects.set_holder(seat, Some(guest));
            self.session.members.push(Member {
                id: guest,
                action: company.action,
                seat,
                status: Status::Invited,
                answer: None,
            });
            let meeting = Meeting {
                session: self.id,
                protocol: self.session.protocol,
                host: host.id,
                action: company.action,
                seat,
                deadline: Some(self.stage.now() + patience.into()),
                is_directed,
                is_present: false,
            };
            self.with(host, |stage, agent| {
                stage.send(guest, Message::Invitation(meeting));
                stage.emit(
                    agent.identity,
                    Happening::Request { action: host.action, partner: guest },
                );
            });
        }
        self.session.members.len() > before
    }

    /// Those who are awake, may come and have not lately refused, the likeliest to be asked first.
    fn candidates(&self, company: Company) -> SmallVec<VillagerId, 16> {
        let (scene, now, member) = (self.scene, self.stage.now(), self.host());
        let host = self
            .agents
            .get(self.roster.entity(member.id))
            .expect("the roster lists only villagers");
        let object = self.stage.rules.settlement.object(member.seat.object);
        let roles = scene.roles.iter().filter(|&(id, role)| {
            role.can(company.action) && scene.closed_venue(object.kind, id).is_none()
        });
        let mut random = self.stage.rules.random(Chance::Partner, member.id, now);
        let appraiser = Appraiser::new(&self.stage.rules, self.roster, &host, now);
        let asks_help = scene.actions[member.action].asks_help(scene);
        let liking = |other| {
            host.temper.relation(other).filter(|_| asks_help).map_or(0.0, |one| one.attraction)
        };
        let (action, named) =
            (&scene.actions[member.action], host.intention.directed_partner(scene, member.action));
        let pleasure = |other| match &action.states[..] {
            [] => 0.0,
            facts => appraiser.pleasure(Deed {
                facts,
                doer: Other::Known(member.id),
                target: Other::Known(other),
            }),
        };
        let is_whim = matches!(host.intention.goal, Some(Goal::Pleasure(_)));
        let mut ranked = SmallVec::<(u32, VillagerId), 64>::new();
        for &other in roles.flat_map(|(role, _)| self.roster.neighbours(role)) {
            let is_kin = self.roster.home(other) == host.identity.home;
            let offence = host.beliefs.offence_of(other, now).map(|offence| offence.stage);
            let is_suspect = offence.is_some_and(|stage| stage < OffenceStage::Repaid);
            let lodges =
                || self.agents.get(self.roster.entity(other)).expect("a villager").presence.lodging;
            let suits = match company.whom {
                _ if action.lodging == Some(Lodging::MoveIn)
                    && self.roster.home(other).house().is_none() =>
                {
                    false
                }
                Whom::Lodger => {
                    !is_kin
                        && host.identity.home.house().is_some_and(|house| lodges() == Some(house))
                }
                Whom::Offender => offence == Some(OffenceStage::Open),
                Whom::Neighbour => true,
                Whom::Kin => is_kin,
                Whom::Outsider => !is_kin,
                Whom::Rival => is_suspect || !is_kin,
            };
            let is_ruled_out = || {
                is_suspect && action.is_trade
                    || named.map_or_else(
                        || host.beliefs.holds(Belief::Refuses(other), now),
                        |named| named != other || self.session.asked > 1,
                    )
                    || self.session.members.iter().any(|member| member.id == other)
            };
            if let Some(metres) = self
                .stage
                .sensor
                .least_distance(other, object.position.point)
                .filter(|_| suits && !is_ruled_out())
            {
                let is_first_choice = company.whom == Whom::Rival && is_suspect;
                let pleasure = pleasure(other);
                let aversion = libm::expf(-PARTIALITY * (pleasure + liking(other)));
                let score = if is_first_choice {
                    0.0
                } else {
                    (metres + REACH) * random.random_range(1.0..3.0_f32) * aversion
                };
                // A whim is for the pleasure alone.
                ranked.extend((!is_whim || pleasure > 0.0).then_some((score.to_bits(), other)));
            }
        }
        ranked.sort_unstable();
        ranked.into_iter().take(company.guests.into()).map(|(_, other)| other).collect()
    }

    /// The slot that they are in already, or the free one nearest to the host's.
    fn seat_for(&self, guest: VillagerId) -> Option<Seat> {
        let (stage, host) = (&self.stage, self.host().seat);
        let agent =
            self.agents.get(self.roster.entity(guest)).expect("the roster lists only villagers");
        let held = agent.presence.seat.filter(|seat| seat.object == host.object);
        if held.is_none() && !stage.has_room(agent.presence, host.object, 1) {
            return None;
        }
        if stage.is_in_pairs(host.object) {
            return Some(host.opposite())
                .filter(|&seat| stage.objects.holder(seat).is_none() || held == Some(seat));
        }
        let beside =
            stage.rules.settlement.object(host.object).slots[usize::from(host.slot)].position.point;
        held.or_else(|| {
            stage
                .free_seats(host.object, beside)
                .min_by_key(|&(distance, _)| distance)
                .map(|(_, seat)| seat)
        })
    }
}
