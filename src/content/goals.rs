//! Personality as priorities over a few lasting goals, and the answers that it gives to a request
//! for help (Rizzo, Veloso, Miceli and Cesta).

use serde::{Deserialize, Serialize};

use super::minds::Fact;
use super::reader::{Fields, Value};
use super::scene::Vocabulary;
use super::table::{ActionId, FactId, HelperId, ItemId, Table};

/// The priority of a goal that nothing says more about.
const MIDDLING: f32 = 0.5;

/// The marked personalities, between which everyone's lies.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Helpers {
    /// For each, a priority from 0 to 1 for every goal.
    pub clusters: Table<HelperId, Vec<f32>>,
    /// Of a founder who is given no cluster.
    pub middling: Vec<f32>,
    /// The most by which a child's priority differs from the one that it takes after.
    pub scatter: f32,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Answer {
    pub does: Reply,
    /// For a diary, with blanks.
    told: String,
    pub states: Vec<FactId>,
    /// What is acted out in giving it to the visitor.
    pub gesture: Option<ActionId>,
    /// What it is weighed as besides, if the asker is trusted, or is a known offender.
    pub to_trusted: Vec<FactId>,
    pub to_offender: Vec<FactId>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Reply {
    Help,
    /// Helps, for the first of these that the asker has in store.
    Charge(Vec<(ItemId, u32)>),
    /// Accepts, and does not come.
    StayAway,
    Refuse,
}

impl Reply {
    pub fn comes(&self) -> bool {
        matches!(self, Self::Help | Self::Charge(_))
    }
}

impl Helpers {
    pub(super) fn read(scatter: Value, names: &Vocabulary) -> Self {
        let middling = vec![MIDDLING; names.goals.entries.len()];
        let cluster = |_, written: &Value| {
            let mut priorities = middling.clone();
            let given = written.keyed_among_kept(&names.goals, |value| value.number(0.0..=1.0));
            given.into_iter().for_each(|(goal, priority)| priorities[goal.index()] = priority);
            priorities
        };
        let clusters = names.helpers.entries.map(cluster);
        Self { clusters, middling, scatter: scatter.number(0.0..=1.0) }
    }

    pub fn nearest(&self, priorities: &[f32]) -> Option<HelperId> {
        let distance = |id: &HelperId| {
            let gaps = self.clusters[*id].iter().zip(priorities).map(|(a, b)| a - b);
            gaps.map(|gap| gap * gap).sum::<f32>().to_bits()
        };
        self.clusters.ids().min_by_key(distance)
    }
}

impl Answer {
    /// For a diary, given the label of the action that was asked for, if one was.
    pub fn told(&self, asker: &str, request: Option<&str>) -> String {
        self.told.replace("{request}", request.unwrap_or("help")).replace("{asker}", asker)
    }

    pub(super) fn read(f: &mut Fields, names: &Vocabulary, facts: &Table<FactId, Fact>) -> Self {
        let does = f.optional("does").variant(&[
            ("Help", &|_| Reply::Help),
            ("Charge", &|f| {
                let price = f.required("price");
                Reply::Charge(price.keyed_among_kept(&names.items, |count| count.whole(1..=1000)))
            }),
            ("StayAway", &|_| Reply::StayAway),
            ("Refuse", &|_| Reply::Refuse),
        ]);
        let [states, to_trusted, to_offender] = ["states", "to_trusted", "to_offender"]
            .map(|field| Fact::closure(f.optional(field).kept_ids(&names.facts), facts));
        let (told, gesture) = (
            f.required("told").template(&["asker", "request"]),
            f.optional("gesture").id_if_kept(&names.actions),
        );
        Self { does: does.unwrap_or(Reply::Help), told, gesture, states, to_trusted, to_offender }
    }
}
