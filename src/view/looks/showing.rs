//! When each layer of a model is seen.

use std::sync::Arc;

use super::shapes::Show;

/// A stock is shown in this many steps, and stored goods in at most this many, each a mesh.
const STOCK_STEPS: u8 = 6;
const STORED_STEPS: usize = 12;

/// An item, by its name in the rules, and whose store it is counted in.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Goods {
    Household(Arc<str>),
    Granary(Arc<str>),
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Showing {
    Always,
    InUse,
    AtNight,
    Stock(u8),
    /// While that step of the stock is gone.
    Spent(u8),
    /// While there are more than this many.
    Stored(Goods, u32),
}

/// What the model says of one object.
pub trait Condition {
    fn is_in_use(&self) -> bool;
    /// The stock as a share of the capacity.
    fn stocked(&self) -> f32;
    fn count(&self, goods: &Goods) -> f32;
}

impl Showing {
    /// For one of a part's copies; `None` if it shows with whatever contains it.
    pub(super) fn of(show: &Show, index: usize, copies: usize) -> Option<Self> {
        let step = (index * usize::from(STOCK_STEPS) / copies) as u8;
        let steps = copies.min(STORED_STEPS);
        let before = |full: u16| (index * steps / copies * usize::from(full) / steps) as u32;
        Some(match show {
            Show::Always | Show::Close | Show::Indoors => return None,
            Show::InUse => Self::InUse,
            Show::AtNight => Self::AtNight,
            Show::Stock => Self::Stock(step),
            Show::Spent => Self::Spent(step),
            Show::Stored(item, full) => Self::Stored(Goods::Household(item.clone()), before(*full)),
            Show::Pooled(item, full) => Self::Stored(Goods::Granary(item.clone()), before(*full)),
        })
    }

    pub fn holds(&self, object: &impl Condition, is_night: bool) -> bool {
        let has = |step: u8| object.stocked() > (f32::from(step) + 0.1) / f32::from(STOCK_STEPS);
        match self {
            Self::Always => true,
            Self::InUse => object.is_in_use(),
            Self::AtNight => is_night,
            Self::Stock(step) => has(*step),
            Self::Spent(step) => !has(*step),
            Self::Stored(goods, before) => object.count(goods) > *before as f32,
        }
    }
}
