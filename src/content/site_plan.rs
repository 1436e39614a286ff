//! A site as drawn by hand: its river, buildings and objects, in metres east and south.

use std::ops::RangeInclusive;

use glam::{Vec2, vec2};
use serde::{Deserialize, Serialize};

use super::buildings::{BuildingKind, Form};
use super::reader::{Fields, Value};
use super::scene::Vocabulary;
use super::table::{BuildingKindId, KindId, Table};

/// Keeps every walk within the length that a route can have.
const COORDINATES: RangeInclusive<f32> = -500.0..=500.0;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct SitePlan {
    /// From west to east; at least two.
    pub river: Vec<RiverPoint>,
    /// Each with its size.
    pub buildings: Vec<(Planned<BuildingKindId>, Vec2)>,
    pub objects: Vec<Planned<KindId>>,
    /// As `file:line`.
    #[serde(skip)]
    pub written_at: String,
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct RiverPoint {
    pub middle: Vec2,
    /// Metres from north to south.
    pub width: f32,
}

/// One building or object of a plan.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Planned<Kind> {
    pub name: String,
    pub kind: Kind,
    /// Its middle.
    pub at: Vec2,
    /// The compass bearing, in degrees, that its front looks along.
    pub facing: f32,
    /// As `file:line`.
    #[serde(skip)]
    pub written_at: String,
}

pub(super) fn read_point(value: Value) -> Vec2 {
    value.numbers("(east, south)", [COORDINATES; 2]).into()
}

impl<Kind> Planned<Kind> {
    fn read(name: &str, f: &mut Fields, kind: Option<Kind>) -> Option<Self> {
        let at = read_point(f.required("at"));
        let facing = f.optional("facing").number(0.0..=360.0);
        Some(Self { name: name.into(), kind: kind?, at, facing, written_at: f.whole.location() })
    }
}

impl SitePlan {
    pub(super) fn read(
        f: &mut Fields,
        kinds: &Table<BuildingKindId, BuildingKind>,
        names: &Vocabulary,
    ) -> Self {
        let river = read_river(f.required("river"));
        let written = f.required("buildings");
        let buildings = written.named_records("building", |name, f| {
            let (kind, size) = (f.required("kind").id(&names.buildings), f.optional("size"));
            let planned = Planned::read(name, f, kind)?;
            let kind = &kinds[planned.kind];
            Some((planned, kind.form.read_size(size).unwrap_or(kind.size)))
        });
        let has_home = buildings.iter().any(|(one, _)| kinds[one.kind].form == Form::Tripartite);
        if !has_home && written.all_sound() {
            written.reject("a plan needs at least one building whose form is `Tripartite`");
        }
        let objects = f.optional("objects").named_records("object", |name, f| {
            let kind = f.required("kind").id(&names.objects);
            Planned::read(name, f, kind)
        });
        Self { river, buildings, objects, written_at: f.whole.location() }
    }
}

fn read_river(written: Value) -> Vec<RiverPoint> {
    let mut river: Vec<RiverPoint> = Vec::new();
    for point in written.list() {
        let [east, south, width] =
            point.numbers("(east, south, width)", [COORDINATES, COORDINATES, 6.0..=100.0]);
        let middle = vec2(east, south);
        // Distances from the water are measured from north to south, which a steeper reach spoils.
        let turns_back = |step: Vec2| step.x < step.y.abs().max(5.0);
        if point.all_sound() && river.last().is_some_and(|last| turns_back(middle - last.middle)) {
            point.reject(
                "each point of the river must lie at least 5 m east of the last, and no farther north or south of it than east; list the points from west to east, and turn the whole plan if its river runs north to south",
            );
        }
        river.push(RiverPoint { middle, width });
    }
    if river.len() < 2 && written.all_sound() {
        written.reject("a river needs at least two points");
    }
    river
}
