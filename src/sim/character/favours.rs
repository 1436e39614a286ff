//! Answering a request for help: the answer that best suits someone's goals and feelings wins.

use super::{Appraiser, Deed, Other};
use crate::content::{Answer, AnswerId, ItemId, Reply, Tie};
use crate::sim::actor::{AgentItem, Stage};
use crate::sim::behaviour::Meeting;
use crate::sim::cognition::Deliberation;
use crate::sim::population::Roster;
use crate::sim::status::Store;
use crate::sim::{Happening, VillagerId};

/// What a store could pay of a price.
fn fee(price: &[(ItemId, u32)], store: &Store) -> Option<(ItemId, u32)> {
    price.iter().copied().find(|&(item, count)| store.pile.count(item) >= count)
}

impl Appraiser<'_, '_, '_> {
    /// With its worth to them. Nobody names a price that the asker cannot pay.
    pub fn best_answer(
        &self,
        answers: &[AnswerId],
        asker: VillagerId,
        can_pay: impl Fn(&[(ItemId, u32)]) -> bool,
    ) -> Option<(AnswerId, f32)> {
        let (scene, me, mind) = (&self.rules.scene, self.me?, self.mind?);
        let worth = |answer: &Answer| {
            let besides = if mind.beliefs.distrusts(asker, self.now) {
                &answer.to_offender[..]
            } else if self.is_tied(me, Tie::Trusted, self.roster.profile(asker)) {
                &answer.to_trusted[..]
            } else {
                &[]
            };
            let (doer, target) = (Other::Known(me.id), Other::Known(asker));
            self.pleasure(Deed { facts: &answer.states, doer, target }) + self.gain(besides)
        };
        let possible = answers.iter().filter(
            |&&id| !matches!(&scene.answers[id].does, Reply::Charge(price) if !can_pay(price)),
        );
        // Of equals the first wins, so it is the answer of someone with no leaning.
        possible.rev().map(|&id| (id, worth(&scene.answers[id]))).max_by(|a, b| a.1.total_cmp(&b.1))
    }
}

impl Deliberation<'_, '_, '_> {
    /// `None` if the invitation is no request for help.
    pub(in crate::sim) fn answer_to(&self, invitation: Meeting) -> Option<(AnswerId, f32)> {
        let store = self
            .roster
            .profile(invitation.host)
            .store
            .filter(|&store| store != self.agent.identity.store);
        let can_pay =
            |price: &[_]| store.is_some_and(|store| fee(price, &self.stores[store]).is_some());
        self.appraiser().best_answer(
            &self.rules.scene.protocols[invitation.protocol].answers,
            invitation.host,
            can_pay,
        )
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
        let who = asker.identity;
        let Reply::Charge(price) = &self.rules.scene.answers[answer].does else { return };
        let Some(((item, count), store)) =
            fee(price, self.stores.of(who)).zip(roster.profile(helper).store)
        else {
            return;
        };
        self.stores.of_mut(who).pile.counts[item.index()] -= count;
        self.stores[store].pile.counts[item.index()] += count;
        self.emit(who, Happening::Trade { item, count, partner: helper });
    }
}
