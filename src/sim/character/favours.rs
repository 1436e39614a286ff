//! Answering a request for help: the answer that best suits someone's goals and feelings wins.

use super::{Appraiser, Deed, Other};
use crate::content::{Answer, AnswerId, ItemId, Reply, Tie};
use crate::sim::actor::{AgentItem, Stage};
use crate::sim::behaviour::Meeting;
use crate::sim::cognition::Deliberation;
use crate::sim::population::Roster;
use crate::sim::status::Store;
use crate::sim::{Happening, VillagerId};

/// What a store could pay for an answer; `None` if it has no price, or the store has none of it.
fn fee(answer: &Answer, store: &Store) -> Option<(ItemId, u32)> {
    let Reply::Charge(price) = &answer.does else { return None };
    price.iter().copied().find(|&(item, count)| store.pile.count(item) >= count)
}

impl Deliberation<'_, '_, '_> {
    /// With its worth to them. `None` if the invitation is no request for help.
    pub(in crate::sim) fn answer_to(&self, invitation: Meeting) -> Option<(AnswerId, f32)> {
        let (scene, me) = (&self.rules.scene, self.agent.identity);
        let (appraiser, asker) = (
            Appraiser::new(self.rules, self.roster, self.agent, self.now),
            self.roster.profile(invitation.host),
        );
        let is_possible = |answer: &Answer| {
            !matches!(answer.does, Reply::Charge(_))
                || asker.store != me.store
                    && fee(answer, self.stores.numbered(asker.store)).is_some()
        };
        let worth = |answer: &Answer| {
            let besides = if self.agent.beliefs.distrusts(asker.id, self.now) {
                &answer.to_offender[..]
            } else if appraiser.is_tied(self.roster.profile(me.id), Tie::Trusted, asker) {
                &answer.to_trusted[..]
            } else {
                &[]
            };
            let (doer, target) = (Other::Known(me.id), Other::Known(asker.id));
            appraiser.pleasure(Deed { facts: &answer.states, doer, target })
                + appraiser.gain(besides)
        };
        let answers = scene.protocols[invitation.protocol].answers.iter().copied();
        let possible = answers.filter(|&id| is_possible(&scene.answers[id]));
        possible.map(|id| (id, worth(&scene.answers[id]))).max_by(|a, b| a.1.total_cmp(&b.1))
    }
}

impl Stage<'_> {
    /// The price goes from the asker's store to the helper's.
    pub(in crate::sim) fn pay_for_help(
        &mut self,
        asker: &AgentItem,
        helper: VillagerId,
        answer: AnswerId,
        roster: &Roster,
    ) {
        let (answer, who) = (&self.rules.scene.answers[answer], asker.identity);
        let Some((item, count)) = fee(answer, self.stores.of(who)) else { return };
        self.stores.of_mut(who).pile.counts[item.0 as usize] -= count;
        self.stores.numbered_mut(roster.profile(helper).store).pile.counts[item.0 as usize] +=
            count;
        self.emit(who, Happening::Trade { item, count, partner: helper });
    }
}
