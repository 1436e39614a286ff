//! The length of the shortest way between every two waypoints of a quarter.
//!
//! This is the Snowball algorithm (Planken, de Weerdt and van der Krogt 2012). It works on whole
//! rows of a table at once, which is several times quicker than a search from each destination.

use super::Waypoint;

/// A neighbour, and its distance in centimetres, which is never 0.
pub(super) type Link = (Waypoint, u32);

/// Where there is no way.
const NO_WAY: u16 = u16::MAX;

pub(super) struct Distances {
    /// Centimetres in the unit of the table. It is 1 unless some way is longer than about 600 m.
    pub unit: u32,
    /// Each waypoint's row and column.
    ranks: Vec<usize>,
    table: Vec<u16>,
}

/// Lowers each of `row` to `step` more than its fellow in `beyond`.
fn shorten(row: &mut [u16], step: u16, beyond: &[u16]) {
    for (least, &beyond) in row.iter_mut().zip(beyond) {
        *least = step.saturating_add(beyond).min(*least);
    }
}

/// A link's length in a table's unit.
pub(super) fn in_units(centimetres: u32, unit: u32) -> u16 {
    centimetres.div_ceil(unit).try_into().unwrap_or(NO_WAY)
}

impl Distances {
    /// `order` lists every waypoint. It changes only the cost, which is least if those from any
    /// place in it to the end have few links to the rest.
    pub fn new(links: &[Vec<Link>], order: &[usize]) -> Self {
        let longest = links.iter().flatten().map(|&(_, length)| length).max().unwrap_or(1);
        // A way that is too long to hold would have a first part that is within a link of it.
        let holds_every_way = |distances: &Self| {
            let farthest = distances.table.iter().map(|length| length.wrapping_add(1)).max();
            farthest.unwrap_or(0).saturating_add(in_units(longest, distances.unit)) < NO_WAY
        };
        let mut tables = (0..u32::BITS).map(|power| Self::measure(links, order, 1 << power));
        tables.find(holds_every_way).expect("no way is 40,000 km long")
    }

    fn measure(links: &[Vec<Link>], order: &[usize], unit: u32) -> Self {
        let count = order.len();
        let mut ranks = vec![0; count];
        order.iter().enumerate().for_each(|(rank, &at)| ranks[at] = rank);
        let mut table = vec![NO_WAY; count * count];
        for (row, &at) in table.chunks_mut(count).zip(order) {
            for &(next, length) in &links[at] {
                row[ranks[next.index()]] = row[ranks[next.index()]].min(in_units(length, unit));
            }
        }
        let mut earlier = Vec::new();
        let list = |links: &mut Vec<(usize, u16)>, row: &[u16]| {
            links.clear();
            links.extend(row.iter().copied().enumerate().filter(|&(_, step)| step < NO_WAY));
        };
        // Each is taken out, last first, and its neighbours are linked in its stead.
        for rank in (0..count).rev() {
            let (before, row) = table.split_at_mut(rank * count);
            list(&mut earlier, &row[..rank]);
            for &(other, step) in &earlier {
                shorten(&mut before[other * count..][..other], step, row);
            }
        }
        // Then each is put back among those whose distances are all known.
        for rank in 0..count {
            let (before, row) = table.split_at_mut(rank * count);
            list(&mut earlier, &row[..rank]);
            for &(other, step) in &earlier {
                // A link that is no shorter than some other way leads nowhere sooner.
                if step <= row[other] {
                    shorten(&mut row[..rank], step, &before[other * count..]);
                }
            }
            row[rank] = 0;
            before.chunks_mut(count).zip(&*row).for_each(|(other, &length)| other[rank] = length);
        }
        Self { unit, ranks, table }
    }

    pub fn are_joined(&self, one: Waypoint, other: Waypoint) -> bool {
        self.row(one.index())[self.ranks[other.index()]] < NO_WAY
    }

    fn row(&self, waypoint: usize) -> &[u16] {
        &self.table[self.ranks[waypoint] * self.ranks.len()..][..self.ranks.len()]
    }

    /// For each waypoint in turn, the units to each of these.
    pub fn to_each(&self, destinations: &[Waypoint]) -> Vec<u16> {
        let columns: Vec<_> = destinations.iter().map(|to| self.ranks[to.index()]).collect();
        let mut table = Vec::with_capacity(self.ranks.len() * columns.len());
        for row in (0..self.ranks.len()).map(|from| self.row(from)) {
            table.extend(columns.iter().map(|&column| row[column]));
        }
        table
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
            assert_eq!(distances.unit > 1, seed % 2 == 1);
            let onward = |at: &Waypoint| -> Vec<_> {
                links[at.index()]
                    .iter()
                    .map(|&(to, cm)| (to, cm.div_ceil(distances.unit)))
                    .collect()
            };
            for to in (0..COUNT).map(Waypoint::new) {
                let mut found = dijkstra_all(&to, onward);
                found.insert(to, (to, 0));
                for (from, units) in (0..).map(Waypoint).zip(distances.to_each(&[to])) {
                    let cost = found.get(&from).map(|&(_, cost)| cost);
                    assert_eq!(distances.are_joined(from, to).then_some(units.into()), cost);
                }
            }
        }
    }
}
