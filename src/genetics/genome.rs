//! Genomes, and how two make a third.

use rand::RngExt;
use serde::{Deserialize, Serialize};

use super::heredity::inherit;
use crate::content::{
    Crossover, Founder, FounderId, Gene, GeneId, Genetics, Link, Personality, Seed, Sex, Stream,
};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Genome {
    /// The value shown for each of the scene's genes, in that gene's own units, and then the
    /// value carried for each gene that skips.
    values: Box<[f32]>,
    pub personality: Personality,
}

impl Genome {
    pub fn of(founder: &Founder) -> Self {
        Self { values: founder.values.as_slice().into(), personality: founder.personality.clone() }
    }

    /// The same, but showing these values, one for each gene.
    pub fn showing(mut self, values: &[f32]) -> Self {
        self.values[..values.len()].copy_from_slice(values);
        self
    }

    /// The value that shows.
    pub fn value(&self, gene: GeneId) -> f32 {
        self.values[gene.index()]
    }

    /// The value that does not show, but may in a child; `None` unless the gene skips.
    pub fn carried(&self, rules: &Genetics, gene: GeneId) -> Option<f32> {
        rules.genes[gene].skipping.map(|skipping| self.values[usize::from(skipping.slot)])
    }

    /// The factor that `gene` puts on a constant; 1 where no gene is named.
    pub fn factor(&self, gene: Option<GeneId>) -> f32 {
        gene.map_or(1.0, |gene| self.value(gene))
    }

    /// A child of any woman and any man among the founders, and who those two are.
    pub fn from_founders(rules: &Genetics, seed: Seed) -> (Self, [FounderId; 2]) {
        let mut random = seed.named("founders").stream();
        let founders = [Sex::Female, Sex::Male].map(|sex| {
            let rank = random.random_range(0..rules.founders_of(sex).count() as u32);
            rules.founders_of(sex).nth(rank as usize).expect("the rank is below their number")
        });
        let [mother, father] = founders.map(|id| Self::of(&rules.founders[id]));
        (Self::breed(rules, &mother, &father, seed), founders)
    }

    /// A child within every range and link of `rules`.
    pub fn breed(rules: &Genetics, mother: &Genome, father: &Genome, seed: Seed) -> Self {
        let mut random = seed.stream();
        let (cut, mother_leads): (u64, bool) = (random.random(), random.random());
        let coins = seed.named("exchange");
        let either = |slot: usize, is_mothers| {
            if is_mothers { mother.values[slot] } else { father.values[slot] }
        };
        let mut values = mother.values.clone();
        for (id, gene) in rules.genes.iter() {
            // A stream for each gene, so that editing one leaves the others as they were.
            let mut random = seed.numbered(gene.key).stream();
            let mut value = match rules.crossover {
                Crossover::Split => either(id.index(), (gene.locus < cut) == mother_leads),
                Crossover::Exchange => {
                    either(id.index(), coins.numbered(gene.locus).stream().random())
                }
                Crossover::Blend => blend(gene, mother.value(id), father.value(id), &mut random),
            };
            if let Some(skipping) = gene.skipping {
                // Both pass whole, so that what comes back is one grandparent's very trait.
                let slot = usize::from(skipping.slot);
                values[slot] = either(id.index(), random.random());
                if random.random::<f32>() < skipping.chance {
                    value = either(slot, random.random());
                }
            }
            if random.random::<f32>() < rules.mutation_rate {
                value += random.random_range(-1.0..=1.0)
                    * rules.mutation_strength
                    * (gene.high - gene.low);
            }
            values[id.index()] = reflect(value, gene.low, gene.high);
        }
        let parents = [&mother.personality, &father.personality];
        let mut child = Self { values, personality: inherit(&rules.temperaments, parents, seed) };
        for link in &rules.links {
            child.keep_link(link, &rules.genes[link.gene], [mother, father]);
        }
        child
    }

    /// A child who would break a link takes the proportion of the parent whom it is more like in
    /// the followed gene. Moving to the nearest allowed value would wear variety away.
    fn keep_link(&mut self, link: &Link, gene: &Gene, [mother, father]: [&Genome; 2]) {
        let followed = self.value(link.follows);
        let [low, high] = link.range(gene, followed);
        if !(low..=high).contains(&self.value(link.gene)) {
            let shift = |parent: &Genome| followed - parent.value(link.follows);
            let model = if shift(mother).abs() <= shift(father).abs() { mother } else { father };
            self.values[link.gene.index()] =
                reflect(model.value(link.gene) + shift(model), low, high);
        }
    }
}

/// The middle of two parents has half a population's variance, so the scatter must bring back
/// the other half. A quarter comes from the gap between the parents, so that those who are alike
/// have children like them; and a quarter from the founders, so that variety cannot dwindle.
fn blend(gene: &Gene, mother: f32, father: f32, random: &mut Stream) -> f32 {
    let gap = mother - father;
    let variance = gap * gap / 8.0 + gene.spread * gene.spread / 4.0;
    // Triangular, with a variance of 1/6.
    let scatter = random.random::<f32>() - random.random::<f32>();
    mother.midpoint(father) + scatter * libm::sqrtf(6.0 * variance)
}

/// Bounces a value back between two limits. Clamping would pile people up at them.
pub(super) fn reflect(value: f32, low: f32, high: f32) -> f32 {
    let width = high - low;
    if (low..=high).contains(&value) || width == 0.0 {
        return value.clamp(low, high);
    }
    let along = libm::fmodf((value - low).abs(), 2.0 * width);
    (high - (along - width).abs()).clamp(low, high)
}
