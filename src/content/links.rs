//! Links: rules that keep one gene near another, so that no child is a mismatch of parts.

use serde::{Deserialize, Serialize};

use super::coherence::reachable;
use super::genes::Gene;
use super::reader::{Names, Value};
use super::table::{GeneId, Table};

/// Forgives the rounding of decimals, for a value that is written at the very limit.
const ROUNDING: f32 = 1e-5;

/// Only `gene` gives way: a link never changes the gene that is followed.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Link {
    pub gene: GeneId,
    pub follows: GeneId,
    /// The least and the most that `gene` minus `follows` can be.
    pub within: (f32, f32),
}

impl Link {
    /// The lowest and highest that its `gene` can be, for a value of the one that it follows.
    pub fn range(&self, gene: &Gene, followed: f32) -> [f32; 2] {
        [self.within.0, self.within.1].map(|offset| (followed + offset).clamp(gene.low, gene.high))
    }

    pub(super) fn allows(&self, value: f32, followed: f32) -> bool {
        (self.within.0 - ROUNDING..=self.within.1 + ROUNDING).contains(&(value - followed))
    }

    /// A value of the followed gene that leaves the other none in its own range.
    fn dead_end(&self, genes: &Table<GeneId, Gene>) -> Option<f32> {
        let (own, followed) = (genes[self.gene], genes[self.follows]);
        [followed.low, followed.high].into_iter().find(|end| {
            end + self.within.0 > own.high + ROUNDING || end + self.within.1 < own.low - ROUNDING
        })
    }
}

/// Each link with where it was written, in an order in which one pass makes them all hold.
pub(super) fn read<'a>(
    written: Value<'a>,
    names: &Names<'a, GeneId>,
    genes: &Table<GeneId, Gene>,
) -> Vec<(Link, Value<'a>)> {
    let link = |(gene, written): (GeneId, Value<'a>)| {
        written.record(|f| {
            let within = f.required("within").span(-100.0..=100.0);
            Some((Link { gene, follows: f.required("follows").id(names)?, within }, written))
        })
    };
    let mut links: Vec<_> =
        written.keyed(names, |link| link).into_iter().filter_map(link).collect();
    let mut followed = vec![Vec::new(); genes.len()];
    for (link, _) in &links {
        followed[link.gene.index()].push(link.follows);
    }
    let chain = |gene| reachable(gene, |gene: GeneId| followed[gene.index()].clone());
    let is_sound = written.all_sound();
    for &(link, written) in links.iter().filter(|_| is_sound) {
        let (name, other) = (genes.name(link.gene), genes.name(link.follows));
        let chain = chain(link.gene);
        if chain.contains(&link.gene) {
            let cycle: Vec<_> = chain.iter().map(|&gene| genes.name(gene)).collect();
            written.reject(format!(
                "genes cannot follow each other in a cycle: {name} -> {}",
                cycle.join(" -> ")
            ));
        } else if let Some(end) = link.dead_end(genes) {
            let Gene { low, high, .. } = genes[link.gene];
            let ranges = names.entries[link.gene].or_newer(names.entries[link.follows]);
            written.or_newer(ranges).reject(format!(
                "a link cannot hold: where `{other}` is {end}, no `{name}` from {low} to {high} \
                 is within {:?} of it",
                link.within
            ));
        }
    }
    links.sort_by_cached_key(|(link, _)| chain(link.gene).len());
    links
}
