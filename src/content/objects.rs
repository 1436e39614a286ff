//! Kinds of object: what can be done at them, their stock, and where they stand.

use serde::{Deserialize, Serialize};

use super::evidence::Evidence;
use super::reader::{Fields, Value};
use super::scene::Vocabulary;
use super::table::{ActionId, BuildingKindId, DistrictId, FactId};

/// The most units that an object holds, or regrows in a day.
pub const MAX_STOCK: f32 = 1e6;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct ObjectKind {
    pub actions: Vec<ActionId>,
    /// How many people can use one at a time.
    pub slots: u8,
    pub layout: Layout,
    /// Half the width in metres of a core that nobody can walk through: a square inside a ring, or
    /// a strip in front of a row. 0 for none.
    pub solid: f32,
    /// The most units of stock that one holds.
    pub capacity: f32,
    /// Units a day.
    pub regrowth: f32,
    pub placed: Vec<Placement>,
    pub visits: Option<Visits>,
    /// How it is drawn.
    pub shape: String,
    pub evidence: Option<Evidence>,
    /// As `file:line`, to blame if it cannot be placed.
    #[serde(skip)]
    pub written_at: String,
}

/// Something, such as a boar, that turns up at an object at random and stays a while.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Visits {
    pub per_day: f32,
    pub seconds: u32,
    pub shows: FactId,
}

/// Where an object's slots lie. Lengths are metres.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Layout {
    /// Round the centre, facing it.
    Ring { radius: f32 },
    /// Side by side, all facing forward.
    Row { spacing: f32 },
    /// Two rows that face each other: slots 0 and 1 are partners, then 2 and 3.
    Pairs { spacing: f32 },
    /// Spread over a disc, facing every way.
    Scatter { radius: f32 },
}

/// Outdoors, `count` is for each 100 people; indoors it is for each house, whose residents alone
/// use the object.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub enum Placement {
    District {
        district: DistrictId,
        count: u8,
    },
    /// On the water's edge, facing the river.
    Bank {
        near: DistrictId,
        count: u8,
        /// The usual metres of bank between two of the kind.
        apart: f32,
    },
    /// In open ground among the houses.
    Lanes {
        count: u8,
    },
    Hall {
        count: u8,
    },
    SideRoom {
        count: u8,
    },
    Roof {
        count: u8,
    },
    /// In each building of a kind that is not a home, for anyone to use.
    Inside {
        building: BuildingKindId,
        count: u8,
    },
    /// Likewise, on its platform.
    Forecourt {
        building: BuildingKindId,
        count: u8,
    },
}

impl Placement {
    fn read(value: Value, names: &Vocabulary) -> Option<Self> {
        let count = |f: &mut Fields| f.required("count").whole(0..=30);
        let placement = value.variant(&[
            ("District", &|f| {
                let count = count(f);
                Some(Self::District { district: f.required("name").id(&names.districts)?, count })
            }),
            ("Bank", &|f| {
                let (count, apart) = (count(f), f.optional("apart").number(0.0..=20.0));
                Some(Self::Bank { near: f.required("near").id(&names.districts)?, count, apart })
            }),
            ("Lanes", &|f| Some(Self::Lanes { count: count(f) })),
            ("Hall", &|f| Some(Self::Hall { count: count(f) })),
            ("SideRoom", &|f| Some(Self::SideRoom { count: count(f) })),
            ("Roof", &|f| Some(Self::Roof { count: count(f) })),
            ("Inside", &|f| {
                let count = count(f);
                Some(Self::Inside { building: f.required("building").id(&names.buildings)?, count })
            }),
            ("Forecourt", &|f| {
                let count = count(f);
                Some(Self::Forecourt {
                    building: f.required("building").id(&names.buildings)?,
                    count,
                })
            }),
        ]);
        placement.flatten()
    }
}

impl ObjectKind {
    pub(super) fn read(f: &mut Fields, names: &Vocabulary) -> Self {
        let layout = f.required("layout").variant(&[
            ("Ring", &|f| Layout::Ring { radius: f.required("radius").number(0.5..=10.0) }),
            ("Row", &|f| Layout::Row { spacing: f.required("spacing").number(0.6..=4.0) }),
            ("Pairs", &|f| Layout::Pairs { spacing: f.required("spacing").number(0.6..=4.0) }),
            ("Scatter", &|f| Layout::Scatter { radius: f.required("radius").number(0.5..=20.0) }),
        ]);
        let solid = f.optional("solid");
        let kind = Self {
            actions: f.required("actions").ids(&names.actions),
            slots: f.required("slots").whole(1..=32),
            layout: layout.unwrap_or(Layout::Ring { radius: 1.0 }),
            solid: solid.number(0.0..=5.0),
            capacity: f.optional("capacity").number(0.0..=MAX_STOCK),
            regrowth: f.optional("regrowth").number(0.0..=MAX_STOCK),
            placed: f
                .required("placed")
                .list()
                .filter_map(|place| Placement::read(place, names))
                .collect(),
            visits: f.optional("visits").record(|f| {
                let (per_day, seconds) =
                    (f.required("per_day").number(0.0..=100.0), f.required("minutes").minutes());
                Some(Visits { per_day, seconds, shows: f.required("shows").id(&names.facts)? })
            }),
            shape: f.optional("shape").text(),
            evidence: Evidence::read(f.optional("evidence")),
            written_at: f.whole.location(),
        };
        // The corners of the square core must leave standing room.
        let surrounded =
            matches!(kind.layout, Layout::Ring { radius } if radius >= 1.42 * (kind.solid + 0.22));
        let is_screen = matches!(kind.layout, Layout::Row { .. }) && kind.solid <= 0.25;
        if kind.solid > 0.0 && !surrounded && !is_screen && solid.all_sound() {
            let least = 1.42 * (kind.solid + 0.22) + 0.005;
            f.whole.reject(format!(
                "a solid core this wide needs a `Ring` layout of radius {least:.2} or more; a `Row` can have one of up to 0.25"
            ));
        }
        kind
    }
}
