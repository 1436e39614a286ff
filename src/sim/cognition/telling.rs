//! What one villager passes on to another in conversation, true or not, and what is believed.

use rand::RngExt;
use rand::seq::IteratorRandom;
use smallvec::SmallVec;

use super::{Belief, OffenceStage};
use crate::content::{Dimension, MARKED, Relation};
use crate::settlement::ObjectId;
use crate::sim::actor::{AgentItem, Stage};
use crate::sim::connector::Message;
use crate::sim::rules::Chance;
use crate::sim::{Happening, VillagerId};

/// How many places come up in one conversation, with someone neither secretive nor open.
const PLACES_MENTIONED: f32 = 4.0;
/// The chance that the most dishonest lie to one listener, and the seconds for which it is believed.
const LYING: f32 = 0.3;
const LIE_LASTS: u64 = 3600;
/// The share of a teller's opinion that is taken up by someone who had none.
const HEARSAY: f32 = 0.5;

impl Stage<'_> {
    pub(in crate::sim) fn tell(&mut self, teller: &AgentItem, listener: VillagerId) {
        let (from, now, dimensions) =
            (teller.identity.id, self.now(), teller.identity.dimensions());
        let (scene, settlement) = (&self.rules.scene, &self.rules.settlement);
        let mut random = self.rules.random(Chance::Topic, from, now);
        let objects = settlement.quarters[teller.identity.quarter.index()].objects.clone();
        let objects = objects.start as u32..objects.end as u32;
        let count =
            (PLACES_MENTIONED * dimensions.factor(Dimension::Openness, 1.0)).round() as usize;
        let places = std::iter::repeat_with(|| ObjectId(random.random_range(objects.clone())));
        let mut messages: SmallVec<_, 8> = places
            .take(count)
            .filter(|&object| teller.knowledge.knows(object))
            .map(Message::Directions)
            .collect();

        let mut random = self.rules.random(Chance::Candour, from, now);
        random.advance(listener.0.into());
        if random.random::<f32>() >= dimensions.lack(Dimension::Openness) {
            messages.extend(
                teller.beliefs.offences(now).map(|offence| Message::Gossip { from, offence }),
            );
            messages.extend(
                teller
                    .beliefs
                    .empty_objects(now)
                    .map(|(object, until)| Message::Rumour(object, until)),
            );
            // Whoever they last had strong feelings about; anything about the visitor is news.
            let is_news = |&&(about, relation): &&(VillagerId, Relation)| {
                let least = if about == VillagerId::VISITOR { f32::EPSILON } else { MARKED };
                about != listener && relation.attraction.abs() >= least
            };
            let opinion = teller
                .temper
                .bonds
                .iter()
                .filter(is_news)
                .max_by_key(|bond| bond.0 == VillagerId::VISITOR);
            messages.extend(opinion.map(|&(about, relation)| Message::Opinion {
                from,
                about,
                attraction: relation.attraction,
            }));
        }
        // To keep it for themselves, they say that a place has nothing left.
        if random.random::<f32>() < LYING * dimensions.lack(Dimension::Honesty) {
            let is_stocked = |&object: &ObjectId| {
                scene.objects[settlement.object(object).kind].capacity > 0.0
                    && teller.knowledge.knows(object)
                    && !teller.beliefs.holds(Belief::Empty(object), now)
            };
            if let Some(object) = objects.map(ObjectId).filter(is_stocked).choose(&mut random) {
                messages.push(Message::Rumour(object, now + LIE_LASTS));
                self.emit(teller.identity, Happening::Lie { to: listener, object });
            }
        }
        for message in messages {
            self.send(listener, message);
        }
    }

    /// `turn` counts their messages at this tick.
    pub(in crate::sim) fn hear(&mut self, agent: &mut AgentItem, message: Message, turn: usize) {
        let (me, now, dimensions) = (agent.identity.id, self.now(), agent.identity.dimensions());
        let mut random = self.rules.random(Chance::Doubt, me, now);
        random.advance(turn as u128);
        let (roll, scepticism) = (random.random::<f32>(), dimensions[Dimension::Scepticism]);
        match message {
            Message::Directions(object) if roll >= dimensions.lack(Dimension::Curiosity) => {
                agent.knowledge.learn(object)
            }
            Message::Rumour(object, until)
                if roll >= scepticism && !agent.beliefs.holds(Belief::Empty(object), now) =>
            {
                agent.beliefs.adopt(Belief::Empty(object), now, (until - now) as u32)
            }
            Message::Gossip { from, offence } => {
                let (norm, culprit, stage) = (offence.norm, offence.culprit, offence.stage);
                // Ill of a friend conflicts with what they know, and only the gullible take it whole.
                let is_of_friend =
                    agent.temper.relation(culprit).is_some_and(|one| one.attraction >= MARKED);
                let doubt = if is_of_friend { scepticism.midpoint(1.0) } else { scepticism };
                if culprit != me
                    && (stage != OffenceStage::Open || roll >= doubt)
                    && agent.beliefs.learn_of(offence, now)
                {
                    self.emit(agent.identity, Happening::Gossip { norm, culprit, from, stage });
                }
            }
            Message::Opinion { from, about, attraction }
                if roll >= scepticism && agent.temper.relation(about).is_none() =>
            {
                agent
                    .temper
                    .relate(about, Relation { attraction: HEARSAY * attraction, status: 0.0 });
                self.emit(
                    agent.identity,
                    Happening::Hearsay { from, about, is_good: attraction > 0.0 },
                );
            }
            _ => {}
        }
    }
}
