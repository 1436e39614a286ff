//! Breeding: a genome from two parents by crossover and mutation, and a person to carry it.

mod genome;
mod person;

pub use genome::Genome;
pub use person::{Person, Sex};
