//! Reads from the model what an object's look follows: its use, its stock and the goods in store.

use smallvec::SmallVec;

use crate::{
    content::ItemId,
    settlement::{ObjectId, Surface},
    sim::Simulation,
    view::looks::{Condition, Goods},
};

/// The share of a stock that shows while the last of it is being taken, so that nobody reaps thin air.
const BEING_WORKED: f32 = 0.4;

pub struct Reading<'a> {
    pub simulation: &'a Simulation,
    /// `None` for scenery, which is never in use, always full, and has no store.
    pub object: Option<ObjectId>,
}

impl Reading<'_> {
    /// What an object's own house has; outdoors, what the quarter's houses have on average.
    fn in_households(&self, id: ObjectId, item: ItemId) -> f32 {
        let object = self.simulation.settlement().object(id);
        let house = match object.position.surface {
            Surface::Room(house, _) | Surface::Roof(house) | Surface::Stairs(house) => Some(house),
            Surface::Ground | Surface::Platform(_) => None,
        };
        let is_shared = self.simulation.scene().site.shared_stores;
        let (mut total, mut homes) = (0, SmallVec::<_, 32>::new());
        let residents = self.simulation.residents(object.quarter);
        for resident in
            residents.filter(|one| house.is_none_or(|house| Some(house) == one.lodging()))
        {
            let is_first = !homes.iter().rev().any(|&home| home == resident.home());
            homes.extend(is_first.then(|| resident.home()));
            if is_first || !is_shared {
                total += count_of(item, resident.stored());
            }
        }
        total as f32 / homes.len().max(1) as f32
    }
}

fn count_of(item: ItemId, mut goods: impl Iterator<Item = (ItemId, u32)>) -> u32 {
    goods.find(|&(other, _)| other == item).map_or(0, |(_, count)| count)
}

impl Condition for Reading<'_> {
    fn is_in_use(&self) -> bool {
        self.object.is_some_and(|id| self.simulation.object(id).in_use)
    }

    fn stocked(&self) -> f32 {
        let Some(id) = self.object else { return 1.0 };
        let kind = self.simulation.settlement().object(id).kind;
        let capacity = self.simulation.scene().objects[kind].capacity;
        let state = self.simulation.object(id);
        let least = BEING_WORKED * f32::from(state.is_drawn_on);
        if capacity > 0.0 { least.max(state.stock / capacity) } else { 1.0 }
    }

    /// A scene that has no such item has none of it in store.
    fn count(&self, goods: &Goods) -> f32 {
        let (Goods::Household(name) | Goods::Granary(name)) = goods;
        let item = self.simulation.scene().items.id(name);
        let Some((id, item)) = self.object.zip(item) else { return 0.0 };
        match goods {
            Goods::Household(_) => self.in_households(id, item),
            Goods::Granary(_) => {
                let quarter = self.simulation.settlement().object(id).quarter;
                count_of(item, self.simulation.granary(quarter)) as f32
            }
        }
    }
}
