//! What the visitor brings, and the deeds by which they take part.

use serde::{Deserialize, Serialize};

use super::actions::Goods;
use super::minds::Fact;
use super::reader::{Fields, Value};
use super::scene::Vocabulary;
use super::table::{AnswerId, DeedId, FactId, Table};

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Visiting {
    /// What villagers call them to their face.
    pub called: String,
    pub carries: Goods,
    pub deeds: Table<DeedId, VisitorsDeed>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct VisitorsDeed {
    pub label: String,
    /// For a diary: what was done to its owner.
    pub told: String,
    pub states: Vec<FactId>,
    /// The villager gives the one that is worth most to them.
    pub answers: Vec<AnswerId>,
    /// If the answer is willing, the first of each that is there to be had changes hands.
    pub gives: Goods,
    pub gets: Goods,
    /// Metres.
    pub reach: f32,
    /// Seconds before it fits again, with the same villager.
    pub interval: u32,
    /// It is no choice: it happens to someone who has not met the visitor, on first sight.
    pub is_unprompted: bool,
}

impl Visiting {
    pub(super) fn read(f: &mut Fields, names: &Vocabulary, facts: &Table<FactId, Fact>) -> Self {
        let kept_goods =
            |value: Value| value.keyed_among_kept(&names.items, |count| count.whole(1..=100));
        let deed = |f: &mut Fields| VisitorsDeed {
            label: f.required("label").text(),
            told: f.required("told").text(),
            states: Fact::closure(f.optional("states").kept_ids(&names.facts), facts),
            answers: f.required("answers").kept_ids(&names.answers),
            gives: kept_goods(f.optional("gives")),
            gets: kept_goods(f.optional("gets")),
            reach: f.optional("reach").number_or(5.0, 1.0..=50.0),
            interval: f.optional("again_after_minutes").given().map_or(0, Value::minutes),
            is_unprompted: f.optional("unprompted").flag(),
        };
        Self {
            called: f.optional("called").name().unwrap_or("stranger").into(),
            carries: kept_goods(f.optional("carries")),
            deeds: f.optional("deeds").names("deed").read(deed),
        }
    }
}
