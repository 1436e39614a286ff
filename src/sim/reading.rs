//! Reading a run, which never changes its state.

use std::ops::Range;
use std::sync::Arc;

use glam::Vec3;

use super::actor::{Activity, AgentReadOnly, Presence};
use super::cognition::Deliberation;
use super::environment::Objects;
use super::population::Roster;
use super::rules::Rules;
use super::status::Stores;
use super::villager::goods;
use super::{Explanation, Goal, Simulation, Villager, VillagerId};
use crate::content::{ItemId, NeedId, Scene, Tick};
use crate::settlement::{ObjectId, QuarterId, Settlement};

#[derive(Clone, Copy, Debug)]
pub struct ObjectState {
    pub stock: f32,
    /// Someone is doing an action at it, or something is visiting it.
    pub in_use: bool,
    /// Occupied, or reserved by someone on their way.
    pub slots_held: usize,
}

impl Simulation {
    fn rules(&self) -> &Rules {
        self.world.resource()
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
        self.world.resource::<Roster>().living_count()
    }

    /// Everyone, living and dead, in id order.
    pub fn villagers(&self) -> impl Iterator<Item = Villager<'_>> {
        let (rules, now) = (self.rules(), self.now());
        let entities = self.world.resource::<Roster>().entities().iter();
        entities.map(move |&entity| Villager {
            entity: self.world.entity(entity),
            world: &self.world,
            rules,
            now,
        })
    }

    pub fn villager(&self, id: VillagerId) -> Option<Villager<'_>> {
        let &entity = self.world.resource::<Roster>().entities().get(id.index())?;
        Some(Villager {
            entity: self.world.entity(entity),
            world: &self.world,
            rules: self.rules(),
            now: self.now(),
        })
    }

    /// The numbers of the villagers who live and stay in one quarter.
    pub fn residents(&self, quarter: QuarterId) -> Range<u32> {
        self.settlement().quarters[quarter.index()].residents.clone()
    }

    /// The share of their living neighbours who hold nothing against a villager.
    pub fn reputation(&self, of: Villager) -> f32 {
        let neighbours =
            self.residents(of.identity().quarter).filter_map(|id| self.villager(VillagerId(id)));
        let opinions: Vec<_> = neighbours
            .filter(|other| other.is_alive() && other.id() != of.id())
            .map(|other| other.distrusts(of.id()))
            .collect();
        1.0 - opinions.iter().filter(|&&distrusts| distrusts).count() as f32
            / opinions.len().max(1) as f32
    }

    /// What is in a quarter's common store.
    pub fn granary(&self, quarter: QuarterId) -> impl Iterator<Item = (ItemId, u32)> {
        goods(&self.world.resource::<Stores>().common[quarter.index()].counts)
    }

    /// Why a living villager does what they do, or what they would do about `need` now.
    pub fn explain(&self, id: VillagerId, need: Option<NeedId>) -> Option<Explanation> {
        let villager = self.villager(id).filter(Villager::is_alive)?;
        let agent = villager
            .entity
            .get_components::<AgentReadOnly>()
            .expect("every villager has every part");
        let mind = Deliberation {
            rules: self.rules(),
            objects: self.world.resource(),
            stores: self.world.resource(),
            agent: &agent,
            now: self.now(),
        };
        let mut motives: Vec<_> = mind.motives().collect();
        motives.sort_by(|a, b| b.1.total_cmp(&a.1));
        let goal = need.map(Goal::Need).or(villager.goal()).unwrap_or(Goal::Pastime);
        let intensity = motives
            .iter()
            .find(|&&(motive, _)| motive == goal)
            .map_or(0.0, |&(_, intensity)| intensity);
        // A plan under way was made at the strength that its motive had then.
        let is_under_way = need.is_none() && !matches!(goal, Goal::Meeting(_));
        let strength =
            if is_under_way { intensity.max(agent.intention.strength) } else { intensity };
        if let Goal::Meeting(_) = goal {
            motives.insert(
                motives.partition_point(|&(_, other)| other > agent.intention.strength),
                (goal, agent.intention.strength),
            );
        }
        Some(mind.explain(goal, motives, strength))
    }

    /// When the visit that an object is having will end.
    pub fn visit_ends(&self, id: ObjectId) -> Option<Tick> {
        self.world.resource::<Objects>().visit_ends(id)
    }

    pub fn object(&self, id: ObjectId) -> ObjectState {
        let objects = self.world.resource::<Objects>();
        let mut holders = objects.holders(id).iter().filter_map(|&holder| self.villager(holder?));
        ObjectState {
            stock: objects.stock(self.rules(), id, self.now()),
            slots_held: objects.holders(id).iter().flatten().count(),
            in_use: objects.is_visited(id)
                || holders.any(|holder| {
                    matches!(holder.part::<Presence>().activity, Activity::Performing { .. })
                }),
        }
    }
}
