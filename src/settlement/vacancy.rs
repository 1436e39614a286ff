//! The ground of one quarter that is still free for outdoor objects.

use std::ops::RangeInclusive;

use glam::Vec2;

use super::Rect;

/// The side of the map of hopeless places, in cells of a metre.
const SIDE: usize = 256;
/// Cells to the width of a strip.
const STRIP: usize = 4;

pub(super) struct Vacancy {
    /// For each strip from the west, what objects must keep off there, with its margin.
    taken: Vec<Vec<Rect>>,
    north_west: Vec2,
    /// Where no object could have its middle. Most tries end here, at the cost of one look-up.
    hopeless: Vec<bool>,
}

impl Vacancy {
    pub fn around(centre: Vec2) -> Self {
        let north_west = centre - SIDE as f32 / 2.0;
        Self {
            taken: vec![Vec::new(); SIDE / STRIP],
            north_west,
            hopeless: vec![false; SIDE * SIDE],
        }
    }

    pub fn take(&mut self, ground: Rect) {
        // Even a small object reaches this many metres from its middle.
        let near = ground.grown(0.5);
        let reach = Vec2::new(near.reach(Vec2::X), near.reach(Vec2::Y));
        let [from, to] = [-reach, reach].map(|to| (near.centre + to - self.north_west).as_uvec2());
        for row in from.y..=to.y {
            for column in from.x..=to.x {
                let middle = self.north_west + Vec2::new(column as f32, row as f32) + 0.5;
                if near.contains(middle) {
                    self.give_up_on(middle);
                }
            }
        }
        self.strips(&ground).for_each(|strip| self.taken[strip].push(ground));
    }

    pub fn give_up_on(&mut self, point: Vec2) {
        if let Some(cell) = self.cell(point) {
            self.hopeless[cell] = true;
        }
    }

    pub fn is_hopeless(&self, point: Vec2) -> bool {
        self.cell(point).is_some_and(|cell| self.hopeless[cell])
    }

    pub fn is_free(&self, footprint: &Rect) -> bool {
        !self.taken[self.strips(footprint)].iter().flatten().any(|taken| taken.overlaps(footprint))
    }

    /// The outermost two take in all that lies beyond them.
    fn strips(&self, ground: &Rect) -> RangeInclusive<usize> {
        let (east, reach) = (ground.centre.x - self.north_west.x, ground.reach(Vec2::X));
        let strip = |east: f32| (east as usize).min(SIDE - 1) / STRIP;
        strip(east - reach)..=strip(east + reach)
    }

    fn cell(&self, point: Vec2) -> Option<usize> {
        let at = point - self.north_west;
        (at.min_element() >= 0.0 && at.max_element() < SIDE as f32)
            .then(|| at.y as usize * SIDE + at.x as usize)
    }
}
