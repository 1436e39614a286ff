//! Genomes, and how two make a third.

use rand::RngExt;
use serde::{Deserialize, Serialize};

use crate::content::{Crossover, Founder, GeneId, Genetics, Seed};

/// One value for each of the scene's genes, in that gene's own units.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Genome(Box<[f32]>);

impl Genome {
    pub fn of(founder: &Founder) -> Self {
        Self(founder.values.as_slice().into())
    }

    pub fn value(&self, gene: GeneId) -> f32 {
        self.0[gene.index()]
    }

    /// The factor that `gene` puts on a constant; 1 where no gene is named.
    pub fn factor(&self, gene: Option<GeneId>) -> f32 {
        gene.map_or(1.0, |gene| self.value(gene))
    }

    pub fn breed(rules: &Genetics, mother: &Genome, father: &Genome, seed: Seed) -> Self {
        let split = seed.stream().random_range(0..=rules.genes.len() as u16);
        let inherit = rules.genes.iter().map(|(id, gene)| {
            // A stream for each gene, so that editing one leaves the others as they were.
            let mut random = seed.named(rules.genes.name(id)).stream();
            let fathers_part = match rules.crossover {
                Crossover::Split => f32::from(id.0 >= split),
                Crossover::Exchange => f32::from(random.random::<bool>()),
                Crossover::Blend => random.random(),
            };
            let mut value =
                mother.value(id) * (1.0 - fathers_part) + father.value(id) * fathers_part;
            if random.random::<f32>() < rules.mutation_rate {
                value += random.random_range(-1.0..=1.0)
                    * rules.mutation_strength
                    * (gene.high - gene.low);
            }
            value.clamp(gene.low, gene.high)
        });
        Self(inherit.collect())
    }
}
