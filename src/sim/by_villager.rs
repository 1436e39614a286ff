//! A value for each resident of one quarter.

use std::ops::{Index, IndexMut};

use serde::{Deserialize, Serialize};

use super::VillagerId;

/// A quarter's first people have consecutive numbers, and the few who come later have any.
#[derive(Clone, Serialize, Deserialize)]
pub(super) struct ByVillager<T> {
    first: u32,
    consecutive: Vec<T>,
    /// In id order.
    later: Vec<(VillagerId, T)>,
}

impl<T> Default for ByVillager<T> {
    fn default() -> Self {
        Self { first: 0, consecutive: Vec::new(), later: Vec::new() }
    }
}

impl<T> ByVillager<T> {
    /// New ids must come in order.
    pub fn entry(&mut self, id: VillagerId, make: impl FnOnce() -> T) -> &mut T {
        if self.consecutive.is_empty() {
            self.first = id.0;
        }
        if self.get(id).is_none() {
            match id.0 == self.first + self.consecutive.len() as u32 {
                true => self.consecutive.push(make()),
                false => self.later.push((id, make())),
            }
        }
        &mut self[id]
    }

    pub fn shrink_to_fit(&mut self) {
        self.consecutive.shrink_to_fit();
    }

    fn place_among_later(&self, id: VillagerId) -> Option<usize> {
        self.later.binary_search_by_key(&id, |&(other, _)| other).ok()
    }

    #[inline]
    pub fn get(&self, id: VillagerId) -> Option<&T> {
        let early = self.consecutive.get(id.0.wrapping_sub(self.first) as usize);
        early.or_else(|| Some(&self.later[self.place_among_later(id)?].1))
    }

    #[inline]
    pub fn get_mut(&mut self, id: VillagerId) -> Option<&mut T> {
        let place = id.0.wrapping_sub(self.first) as usize;
        if place < self.consecutive.len() {
            return Some(&mut self.consecutive[place]);
        }
        let place = self.place_among_later(id)?;
        Some(&mut self.later[place].1)
    }

    /// In id order.
    pub fn iter(&self) -> impl Iterator<Item = (VillagerId, &T)> {
        let early = (self.first..).map(VillagerId).zip(&self.consecutive);
        early.chain(self.later.iter().map(|(id, value)| (*id, value)))
    }
}

impl<T> Index<VillagerId> for ByVillager<T> {
    type Output = T;

    fn index(&self, id: VillagerId) -> &T {
        self.get(id).expect("quarters do not meet")
    }
}

impl<T> IndexMut<VillagerId> for ByVillager<T> {
    fn index_mut(&mut self, id: VillagerId) -> &mut T {
        self.get_mut(id).expect("quarters do not meet")
    }
}
