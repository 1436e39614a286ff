//! Who someone is, apart from what they need and do.

use rand::RngExt;
use serde::{Deserialize, Serialize};

use super::Genome;
use crate::content::{Genetics, Seed};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Sex {
    Female,
    Male,
}

impl Sex {
    pub fn name(self) -> &'static str {
        match self {
            Self::Female => "female",
            Self::Male => "male",
        }
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Person {
    pub name: String,
    pub sex: Sex,
    /// Years.
    pub age: u8,
    pub genome: Genome,
}

impl Person {
    /// Aged within `ages`, and the child of `parents` (the mother first) or else of the two founders.
    pub fn bred(
        rules: &Genetics,
        ages: (f32, f32),
        parents: Option<[&Genome; 2]>,
        seed: Seed,
    ) -> Self {
        let mut random = seed.named("person").stream();
        let sex = if random.random() { Sex::Female } else { Sex::Male };
        let age = random.random_range(ages.0..=ages.1).round() as u8;
        let syllable = |_| {
            rules.syllables[random.random_range(0..rules.syllables.len() as u32) as usize].chars()
        };
        let mut letters = (0..3).flat_map(syllable);
        let initial = letters.next().into_iter().flat_map(char::to_uppercase);
        let founders = [&rules.mother, &rules.father].map(Genome::of);
        let [mother, father] = parents.unwrap_or(founders.each_ref());
        Self {
            name: initial.chain(letters).collect(),
            sex,
            age,
            genome: Genome::breed(rules, mother, father, seed.named("genome")),
        }
    }
}
