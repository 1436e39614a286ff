//! What a visitor or a tour can bring about, such as a drought. Scenes list them as `events`.

use serde::{Deserialize, Serialize};

use super::reader::{Fields, Value};
use super::scene::Vocabulary;
use super::table::{KindId, NeedId};

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Incident {
    /// What a visitor is told.
    pub news: String,
    /// The share of its stock that each object of a kind keeps.
    pub stocks: Vec<(KindId, f32)>,
    /// For which those objects then regrow nothing.
    pub barren_seconds: u32,
    /// Metres by which the river is drawn lower meanwhile.
    pub river_falls: f32,
    /// Everyone's levels become these.
    pub levels: Vec<(NeedId, f32)>,
    /// Each object of these kinds has one of its visits now.
    pub visited: Vec<KindId>,
}

impl Incident {
    /// What a scene has removed is passed over, so that removing a thing needs no word on events.
    pub(super) fn read(f: &mut Fields, names: &Vocabulary) -> Self {
        let share = |value: Value| value.number(0.0..=1.0);
        Self {
            visited: f.optional("visited").kept_ids(&names.objects),
            news: f.required("news").text(),
            stocks: f.optional("stocks").keyed_among_kept(&names.objects, share),
            barren_seconds: f.optional("barren_days").given().map_or(0, Value::days),
            river_falls: f
                .optional("river_falls")
                .given()
                .map_or(0.0, |value| value.number(0.0..=2.0)),
            levels: f.optional("levels").keyed_among_kept(&names.needs, share),
        }
    }
}
