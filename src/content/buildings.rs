//! Kinds of building: their form and size, and where a generated quarter has them.

use glam::{Vec2, vec2};
use serde::{Deserialize, Serialize};

use super::evidence::Evidence;
use super::reader::{Fields, Value};
use super::scene::Vocabulary;
use super::table::DistrictId;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct BuildingKind {
    pub form: Form,
    /// Metres along the front, and from front to back, outside the walls.
    pub size: Vec2,
    pub placed: Vec<Siting>,
    pub evidence: Option<Evidence>,
    /// As `file:line`, to blame if it cannot be placed.
    #[serde(skip)]
    pub written_at: String,
}

/// A way of building. Lengths are metres.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Form {
    /// A hall between two wings, with stairs to a flat roof. People live only in these.
    Tripartite,
    /// One room whose walls have piers, on a platform with a forecourt and steps.
    Buttressed { height: f32, platform: f32 },
    /// One room under bundles of reeds, open at the front.
    Arched { height: f32 },
}

/// How many of a kind each quarter has beside one district.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Siting {
    pub district: DistrictId,
    pub count: u8,
    /// The compass bearing that the door looks along; toward the district if there is none.
    pub facing: Option<f32>,
}

impl Form {
    /// It just holds the usual mat, beds and store.
    pub const SMALLEST_HOUSE: Vec2 = vec2(10.0, 10.2);

    pub const fn usual_size(self) -> Vec2 {
        match self {
            Self::Tripartite => vec2(12.2, 12.4),
            Self::Buttressed { .. } => vec2(12.0, 8.0),
            Self::Arched { .. } => vec2(4.4, 7.6),
        }
    }

    /// A size at which this form's rooms, doors and stairs still fit.
    pub(super) fn read_size(self, size: Value) -> Option<Vec2> {
        let limits = match self {
            Self::Tripartite => [Self::SMALLEST_HOUSE.x..=18.0, Self::SMALLEST_HOUSE.y..=20.0],
            Self::Buttressed { .. } => [6.0..=24.0, 4.0..=24.0],
            Self::Arched { .. } => [3.4..=7.0, 4.0..=20.0],
        };
        size.given().map(|size| size.numbers("(width, depth)", limits).into())
    }
}

impl BuildingKind {
    pub(super) fn read(f: &mut Fields, names: &Vocabulary) -> Self {
        let form = f.required("form").variant(&[
            ("Tripartite", &|_| Form::Tripartite),
            ("Buttressed", &|f| Form::Buttressed {
                height: f.required("height").number(3.2..=7.0),
                platform: f.required("platform").number(0.5..=2.0),
            }),
            ("Arched", &|f| Form::Arched { height: f.required("height").number(2.7..=5.0) }),
        ]);
        let placed = f.optional("placed");
        if form == Some(Form::Tripartite) && placed.given().is_some() {
            placed.reject("the population decides how many houses there are; remove `placed`");
        }
        let siting = |f: &mut Fields| {
            let count = f.required("count").whole(0..=10);
            let facing = f.optional("facing").given().map(|facing| facing.number(0.0..=360.0));
            Some(Siting { district: f.required("near").id(&names.districts)?, count, facing })
        };
        let size = f.optional("size");
        let size = form.map(|form| form.read_size(size).unwrap_or(form.usual_size()));
        Self {
            form: form.unwrap_or(Form::Tripartite),
            size: size.unwrap_or_default(),
            placed: placed.list().filter_map(|place| place.record(siting)).collect(),
            evidence: Evidence::read(f.optional("evidence")),
            written_at: f.whole.location(),
        }
    }
}
