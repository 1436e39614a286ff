//! Breeding: who in a house is whose child, a genome from two parents, and a person to carry it.

mod family;
mod genome;
mod heredity;
mod person;

pub use family::{ADULTHOOD, Member, Stage, family};
pub use genome::Genome;
pub use person::Person;

pub use crate::content::Sex;
