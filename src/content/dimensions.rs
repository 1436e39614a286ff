//! Personality as an inclination and a focus for each of a mind's eight processes (Rousseau).

use std::ops::{Index, IndexMut};

use serde::{Deserialize, Serialize};

/// Someone this far from the middle of a scale is called by the word for that end.
pub const MARKED: f32 = 0.3;

/// In the order of the paper's table: each process's inclination, then its focus.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Dimension {
    Alertness,
    Realism,
    Rationality,
    Optimism,
    Curiosity,
    Scepticism,
    Confidence,
    Thoughtfulness,
    Activity,
    Diligence,
    Extroversion,
    Friendliness,
    Openness,
    Honesty,
    Sensitivity,
    Unselfishness,
}

/// Anything from -1 to 1 that a deed can suit, or a rule can ask about.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Scale {
    Dimension(Dimension),
    Mood,
    /// These two are toward someone, and need not be returned.
    Status,
    Attraction,
}

/// What a scale and its two ends are called.
#[derive(Clone, Copy)]
pub struct Words {
    pub name: &'static str,
    pub low: &'static str,
    pub high: &'static str,
}

/// Each from -1 to 1. At 0 it changes nothing.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Dimensions(pub [f32; Dimension::ALL.len()]);

impl Dimension {
    pub const ALL: [Self; 16] = [
        Self::Alertness,
        Self::Realism,
        Self::Rationality,
        Self::Optimism,
        Self::Curiosity,
        Self::Scepticism,
        Self::Confidence,
        Self::Thoughtfulness,
        Self::Activity,
        Self::Diligence,
        Self::Extroversion,
        Self::Friendliness,
        Self::Openness,
        Self::Honesty,
        Self::Sensitivity,
        Self::Unselfishness,
    ];

    pub fn words(self) -> Words {
        let (name, low, high) = match self {
            Self::Alertness => ("alertness", "absent_minded", "alert"),
            Self::Realism => ("realism", "imaginative", "realistic"),
            Self::Rationality => ("rationality", "silly", "rational"),
            Self::Optimism => ("optimism", "pessimistic", "optimistic"),
            Self::Curiosity => ("curiosity", "incurious", "curious"),
            Self::Scepticism => ("scepticism", "gullible", "sceptical"),
            Self::Confidence => ("confidence", "insecure", "confident"),
            Self::Thoughtfulness => ("thoughtfulness", "impulsive", "thoughtful"),
            Self::Activity => ("activity", "passive", "active"),
            Self::Diligence => ("diligence", "indifferent", "perfectionist"),
            Self::Extroversion => ("extroversion", "introverted", "extroverted"),
            Self::Friendliness => ("friendliness", "hostile", "friendly"),
            Self::Openness => ("openness", "secretive", "open"),
            Self::Honesty => ("honesty", "dishonest", "honest"),
            Self::Sensitivity => ("sensitivity", "emotionless", "sensitive"),
            Self::Unselfishness => ("unselfishness", "self_centred", "unselfish"),
        };
        Words { name, low, high }
    }
}

impl Scale {
    pub fn all() -> impl Iterator<Item = Self> + Clone {
        let passing = [Self::Mood, Self::Status, Self::Attraction];
        Dimension::ALL.into_iter().map(Self::Dimension).chain(passing)
    }

    pub fn words(self) -> Words {
        let (name, low, high) = match self {
            Self::Dimension(dimension) => return dimension.words(),
            Self::Mood => ("mood", "gloomy", "cheerful"),
            Self::Status => ("status", "superior", "inferior"),
            Self::Attraction => ("attraction", "disliked", "liked"),
        };
        Words { name, low, high }
    }

    /// The scale that has this word for an end, and whether that is the high one.
    pub(super) fn with_end(word: &str) -> Option<(Self, bool)> {
        Self::all().find_map(|scale| {
            let Words { low, high, .. } = scale.words();
            (word == low || word == high).then_some((scale, word == high))
        })
    }
}

impl Words {
    /// The end that a value is markedly near.
    pub fn end(self, value: f32) -> Option<&'static str> {
        (value.abs() >= MARKED).then_some(if value > 0.0 { self.high } else { self.low })
    }
}

impl Dimensions {
    /// A factor that is 1 in the middle of a dimension, and `reach` more at its high end.
    pub fn factor(&self, dimension: Dimension, reach: f32) -> f32 {
        1.0 + reach * self[dimension]
    }

    /// How far someone is toward the low end, from 0 to 1.
    pub fn lack(&self, dimension: Dimension) -> f32 {
        (-self[dimension]).max(0.0)
    }
}

impl Index<Dimension> for Dimensions {
    type Output = f32;

    fn index(&self, dimension: Dimension) -> &f32 {
        &self.0[dimension as usize]
    }
}

impl IndexMut<Dimension> for Dimensions {
    fn index_mut(&mut self, dimension: Dimension) -> &mut f32 {
        &mut self.0[dimension as usize]
    }
}
