//! Breaking and keeping norms. Only what someone has seen or been told has consequences.

use super::convener::Convener;
use crate::content::{ActionId, Arises, FactId, NormId};
use crate::sim::Happening;
use crate::sim::actor::{AgentItem, Stage};
use crate::sim::cognition::{Offence, OffenceStage};
use crate::sim::connector::Message;
use crate::sim::sensor::Sighting;

impl Stage<'_> {
    /// Lets those nearby see something that the villager does.
    pub(in crate::sim) fn show(
        &mut self,
        agent: &AgentItem,
        fact: Option<FactId>,
        offence: Option<Offence>,
    ) {
        let Some(fact) = fact else { return };
        let (who, position) = (agent.identity, agent.presence.position);
        self.sensor.show(Sighting {
            fact,
            quarter: who.quarter,
            position,
            actor: Some(who.id),
            offence,
        });
    }

    fn offence(&self, agent: &AgentItem, norm: NormId, stage: OffenceStage) -> Offence {
        Offence {
            culprit: agent.identity.id,
            norm,
            forgotten: self.now() + self.rules.scene.behaviour.offence_memory.into(),
            stage,
        }
    }

    /// Reckons with the norms that a finished action breaks or keeps.
    pub(in crate::sim) fn apply_norms(&mut self, agent: &mut AgentItem, action: ActionId) {
        if let Some(norm) = self.rules.scene.roles[agent.identity.role].prohibition(action) {
            self.emit(agent.identity, Happening::Violation { norm, action: Some(action) });
            let shows = self.rules.scene.norms[norm].price().and_then(|price| price.shows);
            self.show(agent, shows, Some(self.offence(agent, norm, OffenceStage::Open)));
        }
        for index in 0..agent.duties.0.len() {
            let duty = agent.duties.0[index];
            if duty.is_kept || !self.rules.scene.norms[duty.norm].actions.contains(&action) {
                continue;
            }
            agent.duties.0[index].is_kept = true;
            self.emit(agent.identity, Happening::Kept(duty.norm));
            if let Some(broken) = duty.atones_for {
                // They remember it too, so that they can tell those who did not see.
                let repaid = self.offence(agent, broken, OffenceStage::Repaid);
                agent.beliefs.learn_of(repaid, self.now());
                self.show(agent, self.rules.scene.actions[action].shows, Some(repaid));
            }
        }
    }

    /// Takes on the duties that have arisen, and ends those that are kept, void or overdue.
    pub(in crate::sim) fn review_duties(&mut self, agent: &mut AgentItem) {
        if self.rules.scene.norms.is_empty() {
            return;
        }
        let (scene, now) = (self.rules.scene.clone(), self.now());
        let knows_of_offence =
            agent.beliefs.offences(now).any(|offence| offence.stage == OffenceStage::Open);
        for index in (0..agent.duties.0.len()).rev() {
            let duty = agent.duties.0[index];
            let (terms, is_due) = (duty.terms(&scene), duty.deadline <= now);
            if is_due && !duty.is_kept {
                self.emit(agent.identity, Happening::Violation { norm: duty.norm, action: None });
                self.drain(agent, &terms.lapse_drains);
            }
            let is_void = terms.arises == Arises::OnLearningOfAnOffence && !knows_of_offence;
            if is_due || is_void || duty.is_kept && terms.arises != Arises::Regularly {
                agent.duties.0.remove(index);
            }
        }
        for (norm, terms) in self.rules.obligations(agent.identity.role) {
            if terms.arises == Arises::Regularly
                || terms.arises == Arises::OnLearningOfAnOffence && knows_of_offence
            {
                agent.duties.impose(norm, now + terms.seconds.into(), None);
            }
        }
    }
}

impl Convener<'_, '_, '_, '_> {
    /// Imposes the sanction on each guest, and proclaims it to everyone else who could judge.
    pub(super) fn pass_judgement(&mut self) {
        let (scene, roster, judge, now) = (self.scene, self.roster, self.host(), self.stage.now());
        for culprit in self.session.members.clone().into_iter().skip(1) {
            let judged = self.with(judge, |stage, agent| {
                let offence = Offence {
                    stage: OffenceStage::Judged,
                    ..agent.beliefs.offence_of(culprit.id, now)?
                };
                agent.beliefs.learn_of(offence, now);
                let judges = scene.roles.iter().filter(|(_, role)| role.can(judge.action));
                for &other in judges.flat_map(|(role, _)| roster.neighbours(role)) {
                    stage.send(other, Message::Gossip { from: judge.id, offence });
                }
                Some(offence.norm)
            });
            let Some(norm) = judged.flatten() else { continue };
            self.with(culprit, |stage, agent| {
                stage.emit(agent.identity, Happening::Sanction { norm, judge: judge.id });
                let sanction = scene.norms[norm].price().and_then(|price| price.sanction);
                if let Some((duty, terms)) = stage
                    .rules
                    .obligations(agent.identity.role)
                    .find(|&(duty, _)| Some(duty) == sanction)
                {
                    agent.duties.impose(duty, now + terms.seconds.into(), Some(norm));
                }
            });
        }
    }
}
