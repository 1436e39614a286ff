//! PECS's Perception: what a villager makes of what reaches them. It is selective, by their needs
//! and by what they are busy with.

use bevy_ecs::prelude::*;
use rand::RngExt;
use serde::{Deserialize, Serialize};
use smallvec::SmallVec;

use super::Happening;
use super::actor::{Activity, Agent, AgentItem, Stage};
use super::population::Roster;
use super::rules::Chance;
use super::sensor::Sighting;
use super::status::Identity;
use crate::content::{Cue, CueId, Dimension, FactId, Scene, Tick};
use crate::settlement::{ObjectId, Surface};

/// How much of their usual chance of noticing is left to someone who is absorbed in a task.
const ABSORBED: f32 = 0.6;
/// The share of what is in plain sight that the most absent-minded miss, and the share of what
/// others overlook that the most alert catch.
const ABSENT: f32 = 0.85;
const ALERT: f32 = 0.6;
/// A cue this strong counts as present for `only_when` and `not_when`.
const PRESENT: f32 = 0.3;

#[derive(Component, Clone, Serialize, Deserialize)]
pub(super) struct Percepts {
    /// Facts that have been seen, and until when each is in mind.
    in_mind: Vec<(FactId, Tick)>,
    /// Each cue as it was at the last wake-up.
    pub cues: Box<[f32]>,
}

impl Percepts {
    pub fn none(scene: &Scene) -> Self {
        Self { in_mind: Vec::new(), cues: vec![0.0; scene.cues.len()].into() }
    }

    fn has_in_mind(&self, fact: FactId, now: Tick) -> bool {
        self.in_mind.iter().any(|&(other, until)| other == fact && now < until)
    }

    pub fn is_present(&self, cue: CueId) -> bool {
        self.cues[cue.index()] >= PRESENT
    }
}

pub(super) fn perceive(mut agents: Query<Agent>, roster: Res<Roster>, mut stage: Stage) {
    stage.connector.deliver();
    for turn in 0..stage.agenda.due().len() {
        let id = stage.agenda.due()[turn];
        let Some(mut agent) = roster.living(&mut agents, id) else { continue };
        for (turn, message) in stage.connector.inbox(id).enumerate().collect::<SmallVec<_, 2>>() {
            stage.hear(&mut agent, message, turn);
        }
        stage.read_cues(&mut agent);
    }
}

impl Stage<'_> {
    /// Couplings are held at these values until the next wake-up.
    pub(super) fn read_cues(&self, agent: &mut AgentItem) {
        let (scene, now) = (&self.rules.scene, self.now());
        let percepts = &mut *agent.percepts;
        for (id, cue) in scene.cues.iter() {
            percepts.cues[id.index()] = match *cue {
                Cue::Sun { .. } => self.rules.sun.cue(id, now),
                Cue::Sight(fact) => f32::from(percepts.has_in_mind(fact, now)),
                Cue::Feeling(emotion) => agent.feelings.value(emotion, now),
                Cue::Homeless => f32::from(agent.presence.lodging.is_none()),
            };
        }
        for (reservoir, (_, need)) in agent.physis.reservoirs.iter_mut().zip(scene.needs.iter()) {
            let shift: f32 =
                need.cues.iter().map(|&(cue, by)| by * percepts.cues[cue.index()]).sum();
            reservoir.shift = shift * reservoir.cue_factor;
        }
    }

    /// Out of doors, the imaginative may see what is not there. Nobody else sees it.
    pub(super) fn imagine(&mut self, agent: &mut AgentItem) {
        let (who, position) = (agent.identity, agent.presence.position);
        let fancy = who.dimensions().lack(Dimension::Realism);
        if fancy == 0.0
            || position.surface != Surface::Ground
            || !agent.presence.is_awake(&self.rules.scene)
        {
            return;
        }
        let mut random = self.rules.random(Chance::Imagining, who.id, self.now());
        let is_seen = |&&fact: &&FactId| {
            random.random::<f32>() < fancy * fancy * self.rules.scene.facts[fact].imagined
        };
        if let Some(&fact) = self.rules.figments.iter().find(is_seen) {
            self.emit(who, Happening::Imagined(fact));
            let sighting =
                Sighting { fact, quarter: who.quarter, position, actor: None, offence: None };
            self.sensor.figments.push((who.id, sighting));
        }
    }

    /// Whether someone has their wits about them, which only the absent-minded ever have not.
    pub(super) fn heeds(&self, who: &Identity) -> bool {
        let absence = ABSENT * who.dimensions().lack(Dimension::Alertness);
        absence == 0.0
            || self.rules.random(Chance::Heeding, who.id, self.now()).random::<f32>() >= absence
    }

    /// A fact is in plain sight, which does not mean that it is noticed.
    pub(super) fn notices(&self, witness: &AgentItem, sighting: Sighting) -> bool {
        let (scene, now) = (&self.rules.scene, self.now());
        let fact = &scene.facts[sighting.fact];
        let is_absorbed = matches!(witness.presence.activity, Activity::Performing { action, .. } if !scene.actions[action].pastime);
        let plain = fact.noticed * if is_absorbed { ABSORBED } else { 1.0 };
        let craving = fact.sharpened_by.map_or(0.0, |need| 1.0 - witness.physis.level(need, now));
        let mut random = self.rules.random(Chance::Noticing, witness.identity.id, now);
        random.advance(sighting.fact.0.into());
        let keenness = craving.max(ALERT * witness.identity.dimensions()[Dimension::Alertness]);
        random.random::<f32>() < plain + (1.0 - plain) * keenness && self.heeds(witness.identity)
    }

    /// Takes in a sight. Returns whether it is news.
    pub(super) fn take_in(&mut self, witness: &mut AgentItem, sighting: Sighting) -> bool {
        let (scene, now) = (self.rules.scene.clone(), self.now());
        let fact = &scene.facts[sighting.fact];
        let is_new = !witness.percepts.has_in_mind(sighting.fact, now);
        let in_mind = &mut witness.percepts.in_mind;
        in_mind.retain(|&(other, until)| other != sighting.fact && now < until);
        in_mind.push((sighting.fact, now + fact.seconds.into()));
        if let Some(offence) =
            sighting.offence.filter(|&offence| witness.beliefs.learn_of(offence, now))
        {
            self.emit(
                witness.identity,
                Happening::Witness {
                    norm: offence.norm,
                    culprit: offence.culprit,
                    stage: offence.stage,
                },
            );
        } else if !is_new {
            return false;
        }
        self.drain(witness, &fact.drains);
        self.agenda.wake_soon(witness.identity.id);
        true
    }

    /// Learns of the objects that can be seen from where the villager stands.
    pub(super) fn look_around(&self, agent: &mut AgentItem) {
        let Some(knowledge) = self.rules.scene.behaviour.knowledge else { return };
        let (settlement, here) = (&self.rules.settlement, agent.presence.position);
        let is_seen = |object: ObjectId| {
            let there = settlement.frontage(object);
            there.point.distance(here.point) <= knowledge.sight
                && settlement.is_in_sight(agent.identity.quarter, here, there)
        };
        agent.knowledge.discover(is_seen);
    }
}
