//! What one villager passes on to another in conversation, true or not.

use rand::RngExt;
use smallvec::SmallVec;

use crate::settlement::ObjectId;
use crate::sim::VillagerId;
use crate::sim::actor::{AgentItem, Stage};
use crate::sim::connector::Message;
use crate::sim::rules::Chance;

/// How many places come up in one conversation.
const PLACES_MENTIONED: usize = 4;

impl Stage<'_> {
    pub(in crate::sim) fn tell(&mut self, teller: &AgentItem, listener: VillagerId) {
        let (from, now) = (teller.identity.id, self.now());
        let gossip = teller.beliefs.offences(now).map(|offence| Message::Gossip { from, offence });
        let rumours =
            teller.beliefs.empty_objects(now).map(|(object, until)| Message::Rumour(object, until));
        let objects =
            self.rules.settlement.quarters[teller.identity.quarter.index()].objects.clone();
        let mut random = self.rules.random(Chance::Topic, from, now);
        let places = std::iter::repeat_with(|| {
            ObjectId(random.random_range(objects.start as u32..objects.end as u32))
        });
        let directions = places
            .take(PLACES_MENTIONED)
            .filter(|&object| teller.knowledge.knows(object))
            .map(Message::Directions);
        for message in gossip.chain(rumours).chain(directions).collect::<SmallVec<[_; 8]>>() {
            self.send(listener, message);
        }
    }
}
