//! After a deed, its doer, its targets and its witnesses each feel what their rules say.

use bevy_ecs::prelude::*;
use smallvec::SmallVec;

use super::appraisal::{Stirring, Stirrings};
use super::temper::Haunt;
use super::worth::jump;
use super::{Appraiser, Deed, Other};
use crate::content::{ActionId, AnswerId, DeedId, FactId, Relation, Scene};
use crate::settlement::Position;
use crate::sim::actor::{Agent, AgentItem, Stage};
use crate::sim::population::Roster;
use crate::sim::sensor::{Sighting, witnesses};
use crate::sim::{Happening, VillagerId};

/// How far a whole unit of feeling moves a mood, and a relationship with whom it is toward.
const IMPRESSION: f32 = 0.5;
/// A sight that makes a bad feeling jump this far leaves a rule behind.
const OVERWHELMING: f32 = 0.7;

/// Where a deed's facts come from.
#[derive(Clone, Copy)]
pub(in crate::sim) enum Statement {
    Doing(ActionId),
    Refusing(ActionId),
    Answering(AnswerId),
    Visiting(DeedId),
    Fact(FactId),
}

/// A deed that is still to be felt.
pub(in crate::sim) struct Act {
    pub statement: Statement,
    pub doer: VillagerId,
    pub targets: SmallVec<VillagerId, 3>,
    pub position: Position,
}

impl Statement {
    pub fn facts(self, scene: &Scene) -> &[FactId] {
        match self {
            Self::Doing(action) => &scene.actions[action].states,
            Self::Refusing(action) => &scene.actions[action].refusal_states,
            Self::Answering(answer) => &scene.answers[answer].states,
            Self::Visiting(deed) => &scene.visitor.deeds[deed].states,
            Self::Fact(fact) => &scene.facts[fact].implies,
        }
    }
}

impl Stage<'_> {
    /// It is felt at the end of the tick, when everyone can be reached.
    pub(in crate::sim) fn state(
        &mut self,
        agent: &AgentItem,
        statement: Statement,
        targets: &[VillagerId],
    ) {
        if !statement.facts(&self.rules.scene).is_empty() {
            let (doer, position) = (agent.identity.id, agent.presence.place(self.now().0 as f64).0);
            self.sensor.acts.push(Act { statement, doer, targets: targets.into(), position });
        }
    }

    /// Someone who stops where something dreadful was seen feels it again.
    pub(in crate::sim) fn remember_place(&mut self, agent: &mut AgentItem) {
        if let Some(&Haunt { emotion, strength, cause, .. }) =
            agent.temper.haunt_at(agent.presence.position.point)
        {
            self.feel(
                agent,
                &[Stirring { emotion, toward: None, strength: Some(strength), cause }],
            );
        }
    }

    /// A sight stirs what the witness's rules say, or else what it stirs in anyone.
    pub(in crate::sim) fn feel_sight(
        &mut self,
        witness: &mut AgentItem,
        sighting: Sighting,
        own: Stirrings,
    ) {
        let (scene, cause) = (self.rules.scene.clone(), sighting.fact);
        let fact = &scene.facts[cause];
        let usual = |&(emotion, strength)| Stirring {
            emotion,
            toward: sighting.actor,
            strength: Some(strength),
            cause,
        };
        let stirrings = if own.is_empty() { fact.stirs.iter().map(usual).collect() } else { own };
        self.feel(witness, &stirrings);
        let place = sighting.position.point;
        let is_dreadful = |felt: &Stirring| {
            felt.strength >= Some(OVERWHELMING) && scene.emotions[felt.emotion].valence < 0.0
        };
        if let Some((emotion, strength)) = fact.imprints
            && stirrings.iter().any(is_dreadful)
        {
            witness.temper.imprint(Haunt { place, emotion, strength, cause });
        }
    }

    fn feel(&mut self, agent: &mut AgentItem, stirrings: &[Stirring]) {
        let now = self.now();
        for &Stirring { emotion, toward, strength, cause } in stirrings {
            let Some(strength) = strength else {
                if agent.feelings.value(emotion, now) >= super::FELT {
                    let target = agent.feelings.target(emotion);
                    self.emit(agent.identity, Happening::Relief { emotion, target, cause });
                }
                agent.feelings.dissipate(emotion);
                continue;
            };
            let (jump, rules) =
                (jump(strength, agent.identity.dimensions()), &self.rules.scene.emotions[emotion]);
            agent.feelings.stir(emotion, jump, toward, now);
            let [cheer, attraction, status] =
                [rules.valence, rules.fondness, rules.dominance].map(|way| IMPRESSION * way * jump);
            agent.temper.cheer(cheer, now);
            toward
                .into_iter()
                .for_each(|other| agent.temper.meet(other, Relation { attraction, status }));
            if rules.urge.is_some() {
                self.agenda.wake_soon(agent.identity.id);
            }
            self.emit(agent.identity, Happening::Emotion { emotion, target: toward, cause });
        }
    }
}

pub(in crate::sim) fn feel_acts(agents: &mut Query<Agent>, roster: &Roster, stage: &mut Stage) {
    let (scene, now) = (stage.rules.scene.clone(), stage.now());
    for act in std::mem::take(&mut stage.sensor.acts) {
        let (facts, doer) = (act.statement.facts(&scene), Other::Known(act.doer));
        let first = act.targets.first().map_or(Other::Nobody, |&id| Other::Known(id));
        // The doer feels it once, as toward the first of several.
        let mut concerned: SmallVec<_, 8> = SmallVec::from([(act.doer, first)]);
        concerned.extend(act.targets.iter().map(|&id| (id, Other::Known(id))));
        let range = facts.iter().map(|&fact| scene.facts[fact].range).fold(0.0, f32::max);
        if range > 0.0 {
            let quarter = stage.rules.settlement.quarter_at(act.position.point);
            let seen_by = witnesses(agents, roster, stage, (quarter, act.position), range);
            let heeds = |id: &VillagerId| {
                stage.heeds(agents.get(roster.entity(*id)).expect("a villager").identity)
            };
            let others = seen_by
                .into_iter()
                .filter(|id| *id != act.doer && !act.targets.contains(id) && heeds(id));
            concerned.extend(others.map(|id| (id, first)));
        }
        for (id, target) in concerned.into_iter().filter(|&(id, _)| id != VillagerId::VISITOR) {
            let mind = agents.get(roster.entity(id)).expect("a villager");
            let stirrings = Appraiser::new(&stage.rules, roster, &mind, now).appraise(Deed {
                facts,
                doer,
                target,
            });
            let Some(mut agent) = roster.living(agents, id) else { continue };
            stage.feel(&mut agent, &stirrings);
            if id == act.doer && matches!(act.statement, Statement::Doing(_)) {
                act.targets.iter().for_each(|&other| agent.temper.meet(other, Relation::default()));
            }
        }
    }
}
