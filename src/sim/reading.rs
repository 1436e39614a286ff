//! Reading a run, which never changes its state.

use std::collections::BTreeMap;
use std::sync::Arc;

use bevy_ecs::resource::Resource;
use glam::Vec3;
use itertools::Itertools;

use super::actor::{Activity, Presence};
use super::behaviour::Intention;
use super::environment::Objects;
use super::population::Roster;
use super::rules::Rules;
use super::status::{Belongings, Stores};
use super::villager::goods;
use super::{Edit, Explanation, Goal, Simulation, Villager, VillagerId};
use crate::content::{
    Beat, Business, DAY, IncidentId, ItemId, KindId, MINUTE, NeedId, Scene, Tick,
};
use crate::settlement::{ObjectId, QuarterId, Settlement};

#[derive(Clone, Copy, Debug)]
pub struct ObjectState {
    pub stock: f32,
    /// Someone is doing an action at it, or something is visiting it.
    pub in_use: bool,
    /// Someone is still working on what they have drawn from its stock.
    pub is_drawn_on: bool,
    /// Occupied, or reserved by someone on their way.
    pub slots_held: usize,
}

impl Simulation {
    pub(super) fn rules(&self) -> &Rules {
        &self.rules
    }

    /// One of a quarter's resources.
    pub(super) fn in_quarter<T: Resource>(&self, quarter: QuarterId) -> &T {
        self.wards[quarter.index()].world.resource()
    }

    pub(super) fn in_each_quarter<T: Resource>(&self) -> impl Iterator<Item = &T> {
        self.wards.iter().map(|ward| ward.world.resource())
    }

    fn objects_with(&self, id: ObjectId) -> &Objects {
        self.in_quarter(self.settlement().object(id).quarter)
    }

    pub fn scene(&self) -> &Arc<Scene> {
        &self.rules().scene
    }

    pub fn settlement(&self) -> &Arc<Settlement> {
        &self.rules().settlement
    }

    /// The unit vector towards the sun, at a time in clock seconds.
    pub fn sun(&self, seconds: f64) -> Vec3 {
        self.rules().sun.direction(seconds)
    }

    /// How many are alive.
    pub fn population(&self) -> usize {
        self.in_each_quarter().map(Roster::living_count).sum()
    }

    /// Everyone, living and dead, in id order.
    pub fn villagers(&self) -> impl Iterator<Item = Villager<'_>> {
        (0..self.headcount() as u32).filter_map(|id| self.villager(VillagerId(id)))
    }

    pub fn villager(&self, id: VillagerId) -> Option<Villager<'_>> {
        let world = &self.wards[self.addresses.get(id.index())?.index()].world;
        let entity = world.entity(world.resource::<Roster>().entity(id));
        Some(Villager { entity, world, rules: self.rules(), now: self.now() })
    }

    /// How many there are, living and dead.
    pub fn headcount(&self) -> usize {
        self.addresses.len()
    }

    /// Those who live and stay in one quarter, or did, in id order.
    pub fn residents(&self, quarter: QuarterId) -> impl Iterator<Item = Villager<'_>> {
        let ids = self.in_quarter::<Roster>(quarter).residents();
        ids.iter().filter_map(|&id| self.villager(id))
    }

    /// The share of their living neighbours who hold nothing against a villager.
    pub fn reputation(&self, of: Villager) -> f32 {
        let neighbours = self.residents(of.quarter());
        let opinions: Vec<_> = neighbours
            .filter(|other| other.is_alive() && other.id() != of.id())
            .map(|other| other.distrusts(of.id()))
            .collect();
        1.0 - opinions.iter().filter(|&&distrusts| distrusts).count() as f32
            / opinions.len().max(1) as f32
    }

    /// How many there are of each item, in every hand, store and granary.
    pub fn goods(&self) -> Vec<u64> {
        let hands = self.villagers().map(|one| &one.part::<Belongings>().0);
        let piles = self
            .in_each_quarter::<Stores>()
            .flat_map(|stores| stores.own.iter().map(|store| &store.pile).chain([&stores.common]))
            .chain(hands);
        piles.fold(vec![0; self.scene().items.len()], |mut sums, pile| {
            sums.iter_mut().zip(&pile.counts).for_each(|(sum, &count)| *sum += u64::from(count));
            sums
        })
    }

    /// What is in a quarter's common store.
    pub fn granary(&self, quarter: QuarterId) -> impl Iterator<Item = (ItemId, u32)> {
        goods(&self.in_quarter::<Stores>(quarter).common.counts)
    }

    /// Why a living villager does what they do, or what they would do about `need` now.
    pub fn explain(&self, id: VillagerId, need: Option<NeedId>) -> Option<Explanation> {
        let villager = self.villager(id).filter(Villager::is_alive)?;
        let (mut motives, intention) = (villager.motives(), villager.part::<Intention>());
        motives.sort_by(|a, b| b.1.total_cmp(&a.1));
        let goal = need.map(Goal::Need).or(villager.goal()).unwrap_or(Goal::Pastime);
        let intensity = motives
            .iter()
            .find(|&&(motive, _)| motive == goal)
            .map_or(0.0, |&(_, intensity)| intensity);
        // A plan under way was made at the strength that its motive had then.
        let is_under_way = need.is_none() && !matches!(goal, Goal::Meeting(_));
        let strength = if is_under_way { intensity.max(intention.strength) } else { intensity };
        if let Goal::Meeting(_) = goal {
            motives.insert(
                motives.partition_point(|&(_, other)| other > intention.strength),
                (goal, intention.strength),
            );
        }
        Some(villager.deliberate(|mind| mind.explain(goal, motives, strength)))
    }

    /// The mean stock of the objects of a kind, as a share of their capacity; `None` if they have none.
    pub fn stock_share(&self, kind: KindId) -> Option<f32> {
        let capacity = self.scene().objects[kind].capacity;
        let all = (0..).map(ObjectId).zip(&self.settlement().objects);
        let (count, sum) =
            all.filter(|(_, one)| one.kind == kind).fold((0.0, 0.0), |(count, sum), (id, _)| {
                (count + 1.0, sum + self.objects_with(id).stock(self.rules(), id, self.now()))
            });
        (count * capacity > 0.0).then(|| sum / (count * capacity))
    }

    /// The next sunrise, to the minute.
    pub fn next_dawn(&self) -> Tick {
        let is_up = |time: u64| self.sun(time as f64).y >= 0.0;
        let mut minutes = (self.now().0..self.now().0 + DAY).step_by(MINUTE as usize);
        let night_end = minutes.find(|&time| !is_up(time) && is_up(time + MINUTE));
        night_end.map_or(self.now() + DAY, |time| Tick(time + MINUTE))
    }

    /// The part of the script that is past.
    pub fn beats_played(&self) -> &[Beat] {
        &self.scene().script[..self.common.played]
    }

    /// The events whose barren days have not run out, each with the clock seconds that are left.
    pub fn incidents_under_way(&self) -> impl Iterator<Item = (IncidentId, u64)> {
        let scene = self.scene();
        let edits = self.edit_log()[self.first_edit_under_these_rules()..].iter();
        let edited = edits.filter_map(|(time, edit)| match *edit {
            Edit::Incident(id) => Some((*time, id)),
            _ => None,
        });
        let scripted = self.beats_played().iter().filter_map(|beat| match beat.business {
            Business::Incident(id) => Some((beat.at, id)),
            _ => None,
        });
        let end =
            |(time, id): (Tick, IncidentId)| (id, time + scene.incidents[id].barren_seconds.into());
        let ends = edited.chain(scripted).map(end).filter(|&(_, end)| self.now() < end);
        let latest: BTreeMap<_, _> = ends.sorted_by_key(|&(_, end)| end).collect();
        latest.into_iter().map(|(id, end)| (id, end - self.now()))
    }

    /// Metres by which events have lowered the river. It rises again in an event's last day.
    pub fn river_fall(&self) -> f32 {
        let fall = |(id, left): (IncidentId, u64)| {
            let incident = &self.scene().incidents[id];
            let rising = DAY.min(incident.barren_seconds.into());
            incident.river_falls * left.min(rising) as f32 / rising as f32
        };
        self.incidents_under_way().map(fall).fold(0.0, f32::max)
    }

    /// When the visit that an object is having will end.
    pub fn visit_ends(&self, id: ObjectId) -> Option<Tick> {
        self.objects_with(id).visit_ends(id)
    }

    pub fn object(&self, id: ObjectId) -> ObjectState {
        let objects = self.objects_with(id);
        let holders = || objects.holders(id).iter().filter_map(|&holder| self.villager(holder?));
        let actions = || {
            holders().filter_map(|holder| match holder.part::<Presence>().activity {
                Activity::Performing { action, .. } => Some(&self.scene().actions[action]),
                _ => None,
            })
        };
        ObjectState {
            stock: objects.stock(self.rules(), id, self.now()),
            slots_held: objects.holders(id).iter().flatten().count(),
            in_use: objects.is_visited(id) || actions().next().is_some(),
            is_drawn_on: actions().any(|action| action.draws > 0.0),
        }
    }
}
