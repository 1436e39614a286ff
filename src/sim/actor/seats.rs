//! Finding and holding a slot at an object, within the capacity of its venue.

use glam::Vec2;

use super::{AgentItem, Presence, Stage};
use crate::content::Layout;
use crate::settlement::ObjectId;
use crate::sim::Setback;
use crate::sim::environment::Seat;

impl Stage<'_> {
    /// Gives up the slot that the villager holds, and reserves another if there is one.
    pub fn change_seat(&mut self, agent: &mut AgentItem, seat: Option<Seat>) {
        if let Some(left) = std::mem::replace(&mut agent.presence.seat, seat) {
            self.objects.set_holder(left, None);
        }
        if let Some(taken) = seat {
            self.objects.set_holder(taken, Some(agent.identity.id));
        }
    }

    pub fn is_in_pairs(&self, object: ObjectId) -> bool {
        matches!(
            self.rules.scene.objects[self.rules.settlement.object(object).kind].layout,
            Layout::Pairs { .. }
        )
    }

    /// Each with a measure of its distance from `near`.
    pub fn free_seats(&self, object: ObjectId, near: Vec2) -> impl Iterator<Item = (u32, Seat)> {
        let slots =
            self.rules.settlement.object(object).slots.iter().zip(self.objects.holders(object));
        let free = (0..).zip(slots).filter(|(_, (_, holder))| holder.is_none());
        free.map(move |(slot, (place, _))| {
            (place.position.point.distance_squared(near).to_bits(), Seat { object, slot })
        })
    }

    /// Whether every venue that `object` is part of can take this many more.
    pub fn has_room(&self, who: &Presence, object: ObjectId, more: usize) -> bool {
        let settlement = &self.rules.settlement;
        let mut venues = self
            .rules
            .scene
            .venues
            .iter()
            .filter(|(_, venue)| venue.objects.contains(&settlement.object(object).kind));
        venues.all(|(_, venue)| {
            let objects = venue.objects.iter().flat_map(|&kind| {
                settlement.usable(settlement.object(object).quarter, who.lodging, kind)
            });
            objects.flat_map(|&(object, _)| self.objects.holders(object)).flatten().count() + more
                <= venue.capacity.into()
        })
    }

    /// The slot that the villager holds there, or the nearest free one. A host needs one for a guest too.
    pub fn find_seat(
        &self,
        agent: &AgentItem,
        object: ObjectId,
        is_hosting: bool,
    ) -> Result<Seat, Setback> {
        let is_in_pairs = self.is_in_pairs(object);
        let free = || self.free_seats(object, agent.presence.position.point);
        // Even someone on their own leaves the other half of a pair alone.
        let suits = |seat: Seat| match is_in_pairs {
            true => self
                .objects
                .holders(object)
                .get(usize::from(seat.opposite().slot))
                .map_or(!is_hosting, Option::is_none),
            false => !is_hosting || free().any(|(_, other)| other != seat),
        };
        let held = agent
            .presence
            .seat
            .filter(|&seat| seat.object == object && (!is_hosting || suits(seat)));
        let newcomers = usize::from(held.is_none()) + usize::from(is_hosting);
        let nearest = || {
            free()
                .filter(|&(_, seat)| suits(seat))
                .min_by_key(|&(distance, _)| distance)
                .map(|(_, seat)| seat)
        };
        held.or_else(nearest)
            .filter(|_| self.has_room(&agent.presence, object, newcomers))
            .ok_or(Setback::Crowded(object))
    }
}
