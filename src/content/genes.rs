//! Genes, the founders who carry them, and how they are passed on.

use serde::{Deserialize, Serialize};

use super::reader::{Fields, Names, Value};
use super::table::{GeneId, Table};

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Genetics {
    pub genes: Table<GeneId, Gene>,
    pub mother: Founder,
    pub father: Founder,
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

/// The values that a gene can take, in its own units.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Gene {
    pub low: f32,
    pub high: f32,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Founder {
    pub name: String,
    /// One value for each gene.
    pub values: Vec<f32>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Crossover {
    /// The mother's genes up to a random point, and the father's after it.
    Split,
    /// Each gene whole from either parent.
    Exchange,
    /// Each gene from anywhere between the parents' values.
    Blend,
}

impl Genetics {
    pub(super) fn read(f: &mut Fields, names: &Names<GeneId>) -> Self {
        let genes = names.entries.map(|_, range| {
            let (low, high) = range.span(0.0..=100.0);
            Gene { low, high }
        });
        let crossover = f.required("crossover").variant(&[
            ("Split", &|_| Crossover::Split),
            ("Exchange", &|_| Crossover::Exchange),
            ("Blend", &|_| Crossover::Blend),
        ]);
        let syllables = f.required("syllables");
        let genetics = Self {
            mother: f.required("mother").record(|f| Founder::read(f, names, &genes)),
            father: f.required("father").record(|f| Founder::read(f, names, &genes)),
            crossover: crossover.unwrap_or(Crossover::Blend),
            mutation_rate: f.required("mutation_rate").number(0.0..=1.0),
            mutation_strength: f.required("mutation_strength").number(0.0..=1.0),
            ages: f.required("ages").span(0.0..=120.0),
            syllables: syllables.list().map(Value::text).collect(),
            genes,
        };
        if genetics.syllables.is_empty() && syllables.all_sound() {
            syllables.reject("names need at least one syllable");
        }
        genetics
    }
}

impl Founder {
    /// A gene that is left out takes the middle of its range.
    fn read(f: &mut Fields, names: &Names<GeneId>, genes: &Table<GeneId, Gene>) -> Self {
        let mut values: Vec<_> =
            genes.iter().map(|(_, gene)| gene.low.midpoint(gene.high)).collect();
        for (id, value) in f.required("genes").keyed(names, |value| value) {
            values[id.index()] = value.number(genes[id].low..=genes[id].high);
        }
        Self { name: f.required("name").text(), values }
    }
}
