//! Who someone is, apart from what they need and do.

use rand::RngExt;
use serde::{Deserialize, Serialize};

use super::Genome;
use crate::content::{Genetics, Seed, Sex, capitalised};

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Person {
    pub name: String,
    pub sex: Sex,
    /// Years.
    pub age: u8,
    pub genome: Genome,
}

impl Person {
    /// With a name of three of the scene's syllables.
    pub fn named(rules: &Genetics, sex: Sex, age: u8, genome: Genome, seed: Seed) -> Self {
        let mut random = seed.stream();
        let syllable = |_| {
            rules.syllables[random.random_range(0..rules.syllables.len() as u32) as usize].chars()
        };
        let letters: String = (0..3).flat_map(syllable).collect();
        Self { name: capitalised(&letters), sex, age, genome }
    }
}
