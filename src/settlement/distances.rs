//! The length of the shortest way between every two waypoints of a quarter.
//!
//! This is the Snowball algorithm (Planken, de Weerdt and van der Krogt 2012). It works on whole
//! rows of a table at once, which is several times quicker than a search from each destination.

use super::Waypoint;

/// A neighbour, and its distance in centimetres, which is never 0.
pub(super) type Link = (Waypoint, u32);

pub(super) struct Distances {
    /// Each waypoint's row and column.
    ranks: Vec<usize>,
    /// Whole centimetres, or infinity. A float holds them exactly, and every processor can take the
    /// least of several at once.
    table: Vec<f32>,
}

/// Centimetres to one destination from each waypoint. These rows are most of a town's memory, so
/// they take half the room wherever no way is as long as 655 m.
#[derive(Clone)]
pub(super) enum Row {
    Near(Box<[u16]>),
    Far(Box<[u32]>),
}

impl Row {
    pub fn new(centimetres: Box<[u32]>) -> Self {
        let is_near =
            centimetres.iter().all(|&length| length < u16::MAX.into() || length == u32::MAX);
        if is_near {
            Self::Near(centimetres.iter().map(|&length| length as u16).collect())
        } else {
            Self::Far(centimetres)
        }
    }

    /// `u32::MAX` where there is no way.
    #[inline]
    pub fn from(&self, waypoint: Waypoint) -> u32 {
        match self {
            Self::Near(row) if row[waypoint.index()] == u16::MAX => u32::MAX,
            Self::Near(row) => row[waypoint.index()].into(),
            Self::Far(row) => row[waypoint.index()],
        }
    }
}

/// Lowers each of `row` to `step` more than its fellow in `beyond`.
fn shorten(row: &mut [f32], step: f32, beyond: &[f32]) {
    for (least, beyond) in row.iter_mut().zip(beyond) {
        *least = if step + beyond < *least { step + beyond } else { *least };
    }
}

impl Distances {
    /// `order` lists every waypoint. It changes only the cost, which is least if those from any
    /// place in it to the end have few links to the rest.
    pub fn new(links: &[Vec<Link>], order: &[usize]) -> Self {
        let count = order.len();
        let mut ranks = vec![0; count];
        order.iter().enumerate().for_each(|(rank, &at)| ranks[at] = rank);
        let mut table = vec![f32::INFINITY; count * count];
        for (row, &at) in table.chunks_mut(count).zip(order) {
            for &(next, length) in &links[at] {
                row[ranks[next.index()]] = row[ranks[next.index()]].min(length as f32);
            }
        }
        let earlier_links = |row: &[f32]| -> Vec<(usize, f32)> {
            row.iter().copied().enumerate().filter(|(_, step)| step.is_finite()).collect()
        };
        // Each is taken out, last first, and its neighbours are linked in its stead.
        for rank in (0..count).rev() {
            let (before, row) = table.split_at_mut(rank * count);
            for (other, step) in earlier_links(&row[..rank]) {
                shorten(&mut before[other * count..][..other], step, row);
            }
        }
        // Then each is put back among those whose distances are all known.
        for rank in 0..count {
            let (before, row) = table.split_at_mut(rank * count);
            for (other, step) in earlier_links(&row[..rank]) {
                // A link that is no shorter than some other way leads nowhere sooner.
                if step <= row[other] {
                    shorten(&mut row[..rank], step, &before[other * count..]);
                }
            }
            row[rank] = 0.0;
            before.chunks_mut(count).zip(&*row).for_each(|(other, &length)| other[rank] = length);
        }
        Self { ranks, table }
    }

    /// Centimetres from each waypoint, or `u32::MAX` where there is no way.
    pub fn to(&self, destination: Waypoint) -> Box<[u32]> {
        let row = &self.table[self.ranks[destination.index()] * self.ranks.len()..];
        self.ranks.iter().map(|&rank| row[rank] as u32).collect()
    }
}

#[cfg(test)]
mod tests {
    use pathfinding::directed::dijkstra::dijkstra_all;
    use rand::RngExt;

    use super::*;
    use crate::content::{Id, Seed};

    #[test]
    fn the_table_has_what_a_search_finds() {
        const COUNT: usize = 80;
        for seed in 0..10 {
            let mut random = Seed(seed).stream();
            let mut links = vec![Vec::new(); COUNT];
            for _ in 0..random.random_range(60..400) {
                let [a, b] = [(); 2].map(|()| random.random_range(0..COUNT));
                let length = random.random_range(1..[50, 50_000][seed as usize % 2]);
                links[a].push((Waypoint::new(b), length));
                links[b].push((Waypoint::new(a), length));
            }
            let order: Vec<_> = (0..COUNT).map(|rank| rank * 7 % COUNT).collect();
            let distances = Distances::new(&links, &order);
            for to in (0..COUNT).map(Waypoint::new) {
                let mut found = dijkstra_all(&to, |at| links[at.index()].clone());
                found.insert(to, (to, 0));
                let row = Row::new(distances.to(to));
                for from in (0..COUNT).map(Waypoint::new) {
                    let cost = found.get(&from).map(|&(_, cost)| cost);
                    assert_eq!(row.from(from), cost.unwrap_or(u32::MAX));
                }
            }
        }
    }
}
