//! Genes, and the rules by which they are passed on.

use serde::{Deserialize, Serialize};

use super::founders::{self, Founder, Sex};
use super::links::{self, Link};
use super::personality::Temperaments;
use super::reader::{Fields, Value};
use super::scene::Vocabulary;
use super::seed::Seed;
use super::table::{FounderId, GeneId, Table};

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Genetics {
    pub genes: Table<GeneId, Gene>,
    /// At least one woman and one man.
    pub founders: Table<FounderId, Founder>,
    /// A gene's own link comes before those of the genes that follow it.
    pub links: Vec<Link>,
    pub temperaments: Temperaments,
    pub crossover: Crossover,
    /// The chance that a gene mutates.
    pub mutation_rate: f32,
    /// The largest mutation, as a share of the gene's range.
    pub mutation_strength: f32,
    /// The youngest and oldest age in years.
    pub ages: (f32, f32),
    /// What names are made of.
    pub syllables: Vec<String>,
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Gene {
    /// The values that it can take, in its own units.
    pub low: f32,
    pub high: f32,
    /// The standard deviation of the founders' values: the variety that blending keeps up.
    pub spread: f32,
    /// Picks its random stream. It comes from the name alone, so that adding or removing a gene
    /// changes no other.
    pub key: u64,
    /// Its place on the chromosome: its key, or the place of the gene that it follows. If linked
    /// genes could part, a lopsided link would weed out one founder's value.
    pub locus: u64,
    pub skipping: Option<Skipping>,
}

/// How a gene skips a generation.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Skipping {
    /// The chance that a child shows what a parent only carries.
    pub chance: f32,
    /// Where a genome keeps the carried value, after all the shown ones.
    pub slot: u16,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Crossover {
    /// One parent's genes up to a random point of the chromosome, and the other's after it.
    Split,
    /// Each place of the chromosome whole from either parent.
    Exchange,
    /// Each gene scattered round the middle of the parents' values.
    Blend,
}

impl Genetics {
    pub fn founders_of(&self, sex: Sex) -> impl Iterator<Item = FounderId> {
        self.founders.iter().filter(move |(_, founder)| founder.sex == sex).map(|(id, _)| id)
    }

    pub(super) fn read(
        f: &mut Fields,
        vocabulary: &Vocabulary,
        temperaments: Temperaments,
    ) -> Self {
        let names = &vocabulary.genes;
        let mut genes = names.entries.map(|id, range| {
            let (low, high) = range.span(0.0..=100.0);
            let Seed(key) = Seed(0).named(names.entries.name(id));
            Gene { low, high, spread: 0.0, key, locus: key, skipping: None }
        });
        let chances = f.optional("skipping").keyed(names, |chance| chance.number(0.0..=1.0));
        for (slot, (id, chance)) in (genes.len() as u16..).zip(chances) {
            genes.get_mut(id).skipping = Some(Skipping { chance, slot });
        }
        let links = links::read(f.optional("links"), names, &genes);
        for (link, _) in &links {
            genes.get_mut(link.gene).locus = genes[link.follows].locus;
        }
        let founders =
            founders::read(f.required("founders"), vocabulary, &genes, &links, &temperaments);
        for id in genes.ids() {
            genes.get_mut(id).spread = founders::spread(&founders, id);
        }
        let crossover = f.required("crossover").variant(&[
            ("Split", &|_| Crossover::Split),
            ("Exchange", &|_| Crossover::Exchange),
            ("Blend", &|_| Crossover::Blend),
        ]);
        let syllables = f.required("syllables");
        let genetics = Self {
            genes,
            founders,
            temperaments,
            links: links.into_iter().map(|(link, _)| link).collect(),
            crossover: crossover.unwrap_or(Crossover::Blend),
            mutation_rate: f.required("mutation_rate").number(0.0..=1.0),
            mutation_strength: f.required("mutation_strength").number(0.0..=1.0),
            ages: f.required("ages").span(0.0..=120.0),
            syllables: syllables.list().map(Value::text).collect(),
        };
        if genetics.syllables.is_empty() && syllables.all_sound() {
            syllables.reject("names need at least one syllable");
        }
        genetics
    }
}
