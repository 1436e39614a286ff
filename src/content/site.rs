//! What a scene says about its site; the settlement is generated from this and the seed.

use glam::Vec2;
use serde::{Deserialize, Serialize};

use super::buildings::{BuildingKind, Form};
use super::reader::Fields;
use super::scene::Vocabulary;
use super::site_plan::{SitePlan, read_point};
use super::table::{BuildingKindId, DistrictId, ItemId, Table};

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Site {
    /// Degrees north.
    pub latitude: f32,
    /// Degrees of the sun north of the equator: 0 at an equinox, 24 at midsummer.
    pub sun_declination: f32,
    /// The most people in one house.
    pub household: u32,
    /// The most people in one quarter. Each quarter has every district and its own resources.
    pub quarter: u32,
    /// Whether a house has one store, or each villager their own.
    pub shared_stores: bool,
    /// What the common store starts with, for each 100 people.
    pub granary: Vec<(ItemId, u32)>,
    pub districts: Table<DistrictId, DistrictPlan>,
    pub buildings: Table<BuildingKindId, BuildingKind>,
    /// Takes the place of the generated river and buildings.
    pub plan: Option<SitePlan>,
}

/// A named part of each quarter, where objects are placed.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct DistrictPlan {
    pub at: Whereabouts,
    /// Metres.
    pub radius: f32,
    pub ground: Ground,
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub enum Whereabouts {
    /// In the middle, with the houses round it.
    Centre,
    /// Just outside the houses, at a compass bearing in degrees. The river lies north.
    Edge { bearing: f32 },
    /// On the river bank, this many metres east of the middle.
    Bank { east: f32 },
    /// Metres east and south of a plan's origin, or of the middle of a generated quarter.
    Point(Vec2),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Ground {
    Yard,
    Field,
    Pasture,
    Clay,
}

impl Site {
    pub(super) fn read(f: &mut Fields, names: &Vocabulary) -> Self {
        let buildings = names.buildings.read(|f| BuildingKind::read(f, names));
        let plan = f.optional("plan").given();
        let site = Self {
            latitude: f.required("latitude").number(-60.0..=60.0),
            sun_declination: f.required("sun_declination").number(-25.0..=25.0),
            household: f.required("household").whole(4..=30),
            quarter: f.required("quarter").whole(50..=200),
            shared_stores: f.optional("shared_stores").flag(),
            granary: f.optional("granary").keyed(&names.items, |count| count.whole(0..=100_000)),
            districts: names.districts.read(DistrictPlan::read),
            plan: plan.map(|plan| plan.record(|f| SitePlan::read(f, &buildings, names))),
            buildings,
        };
        if site.home_kind().is_none() && f.whole.all_sound() {
            f.whole.reject("people need houses: give one of `buildings` the form `Tripartite`");
        }
        site
    }

    /// The kind of the houses of a generated quarter.
    pub fn home_kind(&self) -> Option<BuildingKindId> {
        self.buildings.iter().find(|(_, kind)| kind.form == Form::Tripartite).map(|(id, _)| id)
    }
}

impl DistrictPlan {
    fn read(f: &mut Fields) -> Self {
        let at = f.required("at").variant(&[
            ("Centre", &|_| Whereabouts::Centre),
            ("Edge", &|f| Whereabouts::Edge { bearing: f.required("bearing").number(0.0..=360.0) }),
            ("Bank", &|f| Whereabouts::Bank { east: f.required("east").number(-100.0..=100.0) }),
            ("Point", &|f| Whereabouts::Point(read_point(f.required("at")))),
        ]);
        let ground = f.required("ground").variant(&[
            ("Yard", &|_| Ground::Yard),
            ("Field", &|_| Ground::Field),
            ("Pasture", &|_| Ground::Pasture),
            ("Clay", &|_| Ground::Clay),
        ]);
        Self {
            at: at.unwrap_or(Whereabouts::Centre),
            radius: f.required("radius").number(2.0..=40.0),
            ground: ground.unwrap_or(Ground::Yard),
        }
    }
}
