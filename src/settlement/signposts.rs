//! What a quarter keeps of its distances: how far apart its destinations are, and at each waypoint
//! a signpost to them all.
//!
//! Destinations that lie together are numbered together, and are mostly reached by the same first
//! step. So a signpost has one arm for each run of numbers, and is far smaller than a row of distances.

use glam::Vec2;
use itertools::Itertools;

use super::distances::{Distances, Link, in_units};
use super::{Position, Waypoint};

/// A destination's number.
type Rank = u16;

#[derive(Default)]
pub(super) struct Signposts {
    /// For each waypoint.
    ranks: Box<[Option<Rank>]>,
    /// Between each destination and every one up to it, in the unit.
    lengths: Box<[u16]>,
    /// Centimetres.
    unit: u32,
    /// The first rank of each run, and the next waypoint towards those.
    arms: Box<[(Rank, Waypoint)]>,
    /// Where each waypoint's arms begin, and then where the last one's end.
    posts: Box<[u32]>,
}

/// The length of a link, which is never 0.
pub(super) fn centimetres(from: Position, to: Position) -> u32 {
    ((100.0 * from.point.distance(to.point)) as u32).max(1)
}

/// Each, from the first, is followed by the nearest of the rest.
fn by_nearness(points: &[Position], mut rest: Vec<Waypoint>) -> Vec<Waypoint> {
    let mut places: Vec<Vec2> = rest.iter().map(|at| points[at.index()].point).collect();
    for done in 1..rest.len() {
        let gap = |&at: &usize| places[at].distance_squared(places[done - 1]).to_bits();
        let nearest = (done..rest.len()).min_by_key(gap).unwrap_or(done);
        rest.swap(done, nearest);
        places.swap(done, nearest);
    }
    rest
}

impl Signposts {
    /// Of equally short ways, that by the earliest of a waypoint's links is taken.
    pub fn new(
        points: &[Position],
        links: &[Vec<Link>],
        distances: &Distances,
        destinations: Vec<Waypoint>,
    ) -> Self {
        let destinations = by_nearness(points, destinations);
        let (table, count) = (distances.to_each(&destinations), destinations.len());
        let row = |from: usize| &table[from * count..][..count];
        let (mut onward, mut arms, mut posts) = (vec![0; count], Vec::new(), vec![0]);
        for (from, links) in links.iter().enumerate() {
            for &(next, length) in links.iter().rev() {
                let length = in_units(length, distances.unit);
                let ways = row(from).iter().zip(row(next.index()));
                for (onward, (&whole, &rest)) in onward.iter_mut().zip(ways) {
                    *onward = if rest.saturating_add(length) == whole { next.0 } else { *onward };
                }
            }
            let signs = (0..).zip(onward.iter().copied().map(Waypoint));
            arms.extend(signs.dedup_by(|one, other| one.1 == other.1));
            posts.push(arms.len() as u32);
        }
        let (mut ranks, mut lengths) = (vec![None; points.len()], Vec::new());
        for (rank, at) in destinations.iter().enumerate() {
            ranks[at.index()] = Some(rank as Rank);
            lengths.extend(&row(at.index())[..=rank]);
        }
        Self {
            ranks: ranks.into(),
            lengths: lengths.into(),
            unit: distances.unit,
            arms: arms.into(),
            posts: posts.into(),
        }
    }

    fn rank(&self, destination: Waypoint) -> Rank {
        self.ranks[destination.index()].expect("journeys end at destinations")
    }

    /// The waypoint after `from` on the shortest way; `None` at its end.
    pub fn onward(&self, from: Waypoint, destination: Waypoint) -> Option<Waypoint> {
        let [first, end] = [0, 1].map(|on| self.posts[from.index() + on] as usize);
        let (arms, rank) = (&self.arms[first..end], self.rank(destination));
        (from != destination).then(|| arms[arms.partition_point(|arm| arm.0 <= rank) - 1].1)
    }

    /// The length of the shortest way. The signs are followed only as far as the first destination.
    #[inline]
    pub fn centimetres(&self, points: &[Position], mut from: Waypoint, to: Waypoint) -> u32 {
        let mut units = 0;
        while self.ranks[from.index()].is_none() {
            let next = self.onward(from, to).expect("it is not a destination");
            units += centimetres(points[from.index()], points[next.index()]).div_ceil(self.unit);
            from = next;
        }
        let [one, other] = [from, to].map(|end| usize::from(self.rank(end)));
        let (low, high) = (one.min(other), one.max(other));
        (units + u32::from(self.lengths[high * (high + 1) / 2 + low])) * self.unit
    }
}
