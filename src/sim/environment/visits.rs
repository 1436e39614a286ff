//! Things that turn up at objects by chance, such as a boar in the reeds.

use rand::RngExt;

use crate::content::{DAY, MINUTE, Tick};
use crate::settlement::ObjectId;
use crate::sim::actor::Stage;
use crate::sim::agenda::Agenda;
use crate::sim::rules::Rules;
use crate::sim::sensor::Sighting;

/// How often a visitor shows itself again, to those who have come near since.
const SHOWN_EVERY: u64 = MINUTE;

/// Sets the time of an object's next visit, if it has any.
pub(in crate::sim) fn await_visit(rules: &Rules, agenda: &mut Agenda, object: ObjectId) {
    let kind = &rules.scene.objects[rules.settlement.object(object).kind];
    let Some(visits) = kind.visits.filter(|visits| visits.per_day > 0.0) else { return };
    let mut random =
        rules.scene.seed.named("visits").numbered(object.0.into()).numbered(agenda.now.0).stream();
    let days = -libm::logf(1.0 - random.random::<f32>()) / visits.per_day;
    agenda.stir_at(object, agenda.now + 1 + (days * DAY as f32) as u64);
}

impl Stage<'_> {
    /// Starts, shows or ends the visits that are due.
    pub(in crate::sim) fn stir_objects(&mut self) {
        let now = self.now();
        while let Some(id) = self.agenda.next_stirring() {
            let object = self.rules.settlement.object(id);
            let Some(visits) = self.rules.scene.objects[object.kind].visits else { continue };
            let until: Tick = *self.objects.visit(id).get_or_insert(now + visits.seconds.into());
            if now < until {
                self.sensor.show(Sighting {
                    fact: visits.shows,
                    quarter: object.quarter,
                    position: object.position,
                    actor: None,
                    offence: None,
                });
                self.agenda.stir_at(id, until.min(now + SHOWN_EVERY));
            } else {
                *self.objects.visit(id) = None;
                await_visit(&self.rules, &mut self.agenda, id);
            }
        }
    }
}
