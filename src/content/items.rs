//! Items: what villagers carry, store, eat and trade.

use serde::{Deserialize, Serialize};

use super::reader::Fields;
use super::scene::Vocabulary;
use super::table::NeedId;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Item {
    /// How much of each need one of these refills when it is eaten.
    pub meets: Vec<(NeedId, f32)>,
    /// The room that one takes in a store.
    pub bulk: u16,
    /// The room that one adds to a store.
    pub holds: u16,
    /// The mean life of one that wears out.
    pub lasts_days: Option<f32>,
    /// Someone who owns this many turns down an offer of more.
    pub enough: Option<u16>,
    /// How it looks in the hand.
    pub prop: Option<String>,
}

impl Item {
    pub fn worth(&self, need: NeedId) -> f32 {
        self.meets.iter().find(|&&(met, _)| met == need).map_or(0.0, |&(_, amount)| amount)
    }

    /// What storing one does to the room in a store.
    pub fn room(&self) -> i32 {
        i32::from(self.holds) - i32::from(self.bulk)
    }

    pub(super) fn read(f: &mut Fields, names: &Vocabulary) -> Self {
        let item = Self {
            meets: f.optional("meets").keyed(&names.needs, |amount| amount.number(0.01..=1.0)),
            bulk: f.optional("bulk").whole(0..=100),
            holds: f.optional("holds").whole(0..=100),
            lasts_days: f.optional("lasts_days").given().map(|days| days.number(0.01..=100_000.0)),
            enough: f.optional("enough").given().map(|count| count.whole(0..=10_000)),
            prop: f.optional("prop").given().map(|prop| prop.text()),
        };
        if item.bulk > 0 && item.holds > 0 {
            f.whole.reject("an item either has `bulk` or `holds` others, not both");
        }
        item
    }
}
