//! The place: terrain, houses and objects generated from the seed, and the ways between them.
//!
//! Lengths are metres. A `Vec2` is a point on the map, world (x, z): east is +x and north is -z.
//! A large population lives in many quarters, each complete in itself.

mod furnishing;
mod geometry;
mod house;
mod navigation;
mod obstacles;
mod plan;
mod route;
mod terrain;
mod visitor;

use std::ops::Range;

use glam::{Vec2, Vec3};
use serde::{Deserialize, Serialize};

pub use geometry::Rect;
pub use house::{Building, Door, Stairs, Wall};
pub use navigation::{Waypoint, Ways};
pub use route::Route;
pub use terrain::{Terrain, WATER_LEVEL};

use crate::content::{DistrictId, Ground, KindId, ids};

ids! {
    QuarterId(u32);
    BuildingId(u32);
    ObjectId(u32);
}

pub struct Settlement {
    pub terrain: Terrain,
    pub quarters: Vec<Quarter>,
    pub buildings: Vec<Building>,
    pub objects: Vec<Object>,
}

/// A mound of houses on a river bank, with its own workplaces and resources.
pub struct Quarter {
    pub centre: Vec2,
    /// The houses all stand within this distance of the centre.
    pub radius: f32,
    pub districts: Vec<District>,
    /// Its part of [`Settlement::buildings`].
    pub buildings: Range<usize>,
    /// Its part of [`Settlement::objects`].
    pub objects: Range<usize>,
    /// The numbers of the villagers who live here.
    pub residents: Range<u32>,
    /// The outdoor objects of each kind.
    outdoors: Vec<Vec<(ObjectId, Waypoint)>>,
    /// The objects in each house.
    furniture: Vec<Vec<(KindId, (ObjectId, Waypoint))>>,
    ways: Ways,
}

#[derive(Clone, Copy, Debug)]
pub struct District {
    pub id: DistrictId,
    pub centre: Vec2,
    pub radius: f32,
    pub ground: Ground,
}

#[derive(Clone, Debug)]
pub struct Object {
    pub kind: KindId,
    pub quarter: QuarterId,
    pub position: Position,
    /// The ground that it and its users take up. Its local +y is the object's front.
    pub footprint: Rect,
    /// The part that cannot be walked through.
    pub core: Option<Rect>,
    pub slots: Vec<Slot>,
    /// Where journeys to and from it are measured.
    pub anchor: Waypoint,
}

/// A place for one person at an object.
#[derive(Clone, Copy, Debug)]
pub struct Slot {
    pub position: Position,
    pub facing: Vec2,
    /// A waypoint in plain sight of the slot.
    pub via: Waypoint,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Position {
    pub point: Vec2,
    pub surface: Surface,
}

impl Position {
    pub fn on_ground(point: Vec2) -> Self {
        Self { point, surface: Surface::Ground }
    }
}

/// What is underfoot.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Surface {
    Ground,
    /// A building, and the index of one of its rooms.
    Room(BuildingId, u8),
    Stairs(BuildingId),
    Roof(BuildingId),
}

/// Why a scene's site cannot be laid out.
#[derive(Debug, thiserror::Error)]
pub enum SiteError {
    #[error(
        "{written_at}: there is no room for `objects.{kind}` {place}; place fewer, or give it fewer slots or a tighter layout"
    )]
    NoRoom { kind: String, written_at: String, place: &'static str },
    #[error(
        "{written_at}: nobody could reach an `objects.{kind}` at {x:.0} m east, {z:.0} m south; place fewer solid objects"
    )]
    Unreachable { kind: String, written_at: String, x: f32, z: f32 },
}

impl Settlement {
    pub fn object(&self, id: ObjectId) -> &Object {
        &self.objects[id.index()]
    }

    pub fn building(&self, id: BuildingId) -> &Building {
        &self.buildings[id.index()]
    }

    /// The quarter whose land `point` is on, or the nearest at the edge of a town.
    pub fn quarter_at(&self, point: Vec2) -> QuarterId {
        QuarterId(self.terrain.mound_index(point) as u32)
    }

    /// The objects of one kind, each with its anchor, that the residents of `home` may use: their
    /// house's, then their quarter's.
    pub fn usable(
        &self,
        quarter: QuarterId,
        home: BuildingId,
        kind: KindId,
    ) -> impl Iterator<Item = &(ObjectId, Waypoint)> {
        let quarter = &self.quarters[quarter.index()];
        let own = quarter.furniture[home.index() - quarter.buildings.start].iter();
        own.filter(move |(other, _)| *other == kind)
            .map(|(_, object)| object)
            .chain(&quarter.outdoors[kind.index()])
    }

    /// The outdoor objects of one kind in a quarter, each with its anchor.
    pub fn outdoors(&self, quarter: QuarterId, kind: KindId) -> &[(ObjectId, Waypoint)] {
        &self.quarters[quarter.index()].outdoors[kind.index()]
    }

    /// A place to stand in the middle of a house's hall.
    pub fn hearth(&self, quarter: QuarterId, house: BuildingId) -> Slot {
        let hall = self.building(house).rooms[0];
        let position = Position { point: hall.centre, surface: Surface::Room(house, 0) };
        Slot { position, facing: hall.axis, via: self.waypoint_near(quarter, position) }
    }

    /// Where the feet of someone at `position` are.
    pub fn locate(&self, position: Position) -> Vec3 {
        let height = match position.surface {
            Surface::Ground => self.terrain.height(position.point),
            Surface::Room(building, _) => self.building(building).floor,
            Surface::Stairs(building) => self.building(building).stair_height(position.point),
            Surface::Roof(building) => self.building(building).roof,
        };
        Vec3::new(position.point.x, height, position.point.y)
    }

    /// Whether two places of a quarter see each other: in one room, or outdoors with no house between.
    pub fn is_in_sight(&self, quarter: QuarterId, from: Position, to: Position) -> bool {
        let above = |surface| match surface {
            Surface::Stairs(house) | Surface::Roof(house) => Some(house.index()),
            _ => None,
        };
        if matches!(from.surface, Surface::Room(..)) || matches!(to.surface, Surface::Room(..)) {
            return from.surface == to.surface;
        }
        let stood_on = [above(from.surface), above(to.surface)];
        let mut houses = self.quarters[quarter.index()]
            .buildings
            .clone()
            .filter(|&house| !stood_on.contains(&Some(house)));
        !houses.any(|house| self.buildings[house].outline.is_crossed(from.point, to.point))
    }

    /// Whether `point` is dry land at least `margin` from every building and object.
    pub fn is_open_ground(&self, point: Vec2, margin: f32) -> bool {
        let quarter = &self.quarters[self.quarter_at(point).index()];
        let plots = self.buildings[quarter.buildings.clone()].iter().flat_map(Building::blocks);
        let footprints =
            self.objects[quarter.objects.clone()].iter().map(|object| object.footprint);
        self.terrain.shore_distance(point) > 0.0
            && !plots.chain(footprints).any(|rect| rect.grown(margin).contains(point))
    }
}
