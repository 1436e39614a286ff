//! The people whom a scene names, besides its population.

use indexmap::IndexSet;
use serde::{Deserialize, Serialize};

use super::actions::{Goods, read_goods};
use super::founders::Sex;
use super::personality::{Portrayal, Temperaments};
use super::reader::Fields;
use super::scene::Vocabulary;
use super::table::{PlayerId, RoleId, Table};

/// The most that a scene names, and the most houses that they have.
const MOST_PLAYERS: usize = 40;
const MOST_HOUSES: usize = 12;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Cast {
    pub players: Table<PlayerId, Player>,
    /// How many of the first quarter's houses are theirs.
    pub houses: usize,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Player {
    /// What is left out is left to chance.
    pub name: Option<String>,
    pub sex: Option<Sex>,
    pub age: Option<u8>,
    pub role: RoleId,
    /// Counts the households that have houses, or those that have none.
    pub household: usize,
    pub is_homeless: bool,
    pub portrayal: Portrayal,
    pub relations: Vec<(PlayerId, Relation)>,
    pub carries: Goods,
}

/// One person's side of a relationship. Each is from -1 to 1.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Relation {
    pub attraction: f32,
    /// Above 0 for someone who thinks themself above the other.
    pub status: f32,
}

impl Relation {
    pub(super) fn read(f: &mut Fields) -> Self {
        let [attraction, status] =
            ["attraction", "status"].map(|name| f.optional(name).number_or(0.0, -1.0..=1.0));
        Self { attraction, status }
    }
}

impl Cast {
    pub(super) fn read(names: &Vocabulary, stock: &Temperaments) -> Self {
        let mut households = [IndexSet::new(), IndexSet::new()];
        let players = names.players.entries.map(|id, written| {
            written.record(|f| {
                let is_homeless = f.optional("homeless").flag();
                let key = f.optional("household").name().unwrap_or(names.players.entries.name(id));
                let (household, _) = households[usize::from(is_homeless)].insert_full(key);
                if households[usize::from(!is_homeless)].contains(key) {
                    f.whole.reject(format!(
                        "either all of the household `{key}` are `homeless`, or none"
                    ));
                }
                if id.index() == MOST_PLAYERS || !is_homeless && household == MOST_HOUSES {
                    f.whole.reject(format!(
                        "the limit for a cast is {MOST_PLAYERS} people in {MOST_HOUSES} houses"
                    ));
                }
                let relations =
                    f.optional("relations").keyed(&names.players, |one| one.record(Relation::read));
                if relations.iter().any(|&(other, _)| other == id) {
                    f.whole.reject("`relations` are with other people");
                }
                Player {
                    name: f.optional("name").name().map(String::from),
                    sex: Sex::read(f.optional("sex")),
                    age: f.optional("age").given().map(|age| age.whole(0..=120)),
                    role: f.required("role").id(&names.roles).unwrap_or(RoleId(0)),
                    household,
                    is_homeless,
                    portrayal: Portrayal::read(f, names, stock),
                    relations,
                    carries: read_goods(f.optional("carries"), names),
                }
            })
        });
        Self { players, houses: households[0].len() }
    }
}
