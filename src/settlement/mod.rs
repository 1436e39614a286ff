//! The place: terrain, buildings and objects, generated or drawn, and the ways between them.
//!
//! Lengths are metres. A `Vec2` is a point on the map, world (x, z): east is +x and north is -z.
//! A large population lives in many quarters, each complete in itself.

mod arched;
mod building;
mod buttressed;
mod canal;
mod cluster;
mod distances;
mod districts;
mod drawn;
mod errors;
mod furnishing;
mod geometry;
mod graveyard;
mod house;
mod interiors;
mod land;
mod navigation;
mod obstacles;
mod plan;
mod river;
mod route;
mod signposts;
mod slots;
mod tell;
mod terrain;
mod vacancy;
mod visitor;
mod waterways;

use std::ops::Range;

use glam::{Vec2, Vec3};
use serde::{Deserialize, Serialize};

pub use building::{Building, Door, Platform, Stairs, Wall};
pub use drawn::Draft;
pub use errors::{Culprit, Fault, Mistake, SiteError};
pub use geometry::{Rect, smoothstep};
pub use navigation::{Waypoint, Ways};
pub use route::Route;
pub use terrain::{BANK_WIDTH, Terrain, WATER_LEVEL};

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

/// A mound of houses on the bank of the river or a canal, with its own workplaces and resources.
pub struct Quarter {
    pub centre: Vec2,
    /// The houses all stand within this distance of the centre.
    pub radius: f32,
    pub districts: Vec<District>,
    /// Its part of [`Settlement::buildings`].
    pub buildings: Range<usize>,
    /// The first of those, which people live in.
    pub homes: Range<usize>,
    /// Its part of [`Settlement::objects`].
    pub objects: Range<usize>,
    /// The numbers of the villagers who live here from the start.
    pub residents: Range<u32>,
    /// The objects of each kind that are in no home.
    shared: Vec<Vec<(ObjectId, Waypoint)>>,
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
    /// The part that cannot be walked through, on the object's own surface.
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

    pub fn is_indoors(self) -> bool {
        matches!(self.surface, Surface::Room(..))
    }
}

/// What is underfoot.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Surface {
    Ground,
    /// A building, and the index of one of its rooms.
    Room(BuildingId, u8),
    Stairs(BuildingId),
    Roof(BuildingId),
    Platform(BuildingId),
}

impl Surface {
    pub fn building(self) -> Option<BuildingId> {
        match self {
            Self::Ground => None,
            Self::Room(id, _) | Self::Stairs(id) | Self::Roof(id) | Self::Platform(id) => Some(id),
        }
    }
}

impl Settlement {
    pub fn object(&self, id: ObjectId) -> &Object {
        &self.objects[id.index()]
    }

    /// Whether a place in one is the same place in the other.
    pub fn has_buildings_of(&self, other: &Self) -> bool {
        let plan = |one: &'_ Building| (one.outline, one.rooms.clone(), one.roof);
        self.buildings.iter().map(plan).eq(other.buildings.iter().map(plan))
    }

    pub fn building(&self, id: BuildingId) -> &Building {
        &self.buildings[id.index()]
    }

    /// The quarter whose land `point` is on, or the nearest at the edge of a town.
    pub fn quarter_at(&self, point: Vec2) -> QuarterId {
        QuarterId(self.terrain.waterways.quarter_at(point) as u32)
    }

    /// The same, and not only its number.
    pub fn quarter_around(&self, point: Vec2) -> &Quarter {
        &self.quarters[self.quarter_at(point).index()]
    }

    /// The objects of one kind, each with its anchor, that the residents of `home` may use: their
    /// house's, then their quarter's.
    pub fn usable(
        &self,
        quarter: QuarterId,
        home: Option<BuildingId>,
        kind: KindId,
    ) -> impl Iterator<Item = &(ObjectId, Waypoint)> {
        let quarter = &self.quarters[quarter.index()];
        let own = home
            .map_or(&[][..], |home| &quarter.furniture[home.index() - quarter.homes.start])
            .iter();
        own.filter(move |(other, _)| *other == kind)
            .map(|(_, object)| object)
            .chain(&quarter.shared[kind.index()])
    }

    /// The objects of one kind that all of a quarter may use, each with its anchor.
    pub fn shared(&self, quarter: QuarterId, kind: KindId) -> &[(ObjectId, Waypoint)] {
        &self.quarters[quarter.index()].shared[kind.index()]
    }

    /// What must be seen to learn of an object: itself, or the way into the building that it is in.
    pub fn frontage(&self, object: ObjectId) -> Position {
        let position = self.object(object).position;
        let entrance =
            position.surface.building().and_then(|id| self.building(id).entrances().next());
        entrance.map_or(position, |(point, inward)| Position::on_ground(point - inward))
    }

    /// A place to stand in the middle of a house's hall.
    pub fn hearth(&self, quarter: QuarterId, house: BuildingId) -> Slot {
        let hall = self.building(house).rooms[0];
        let position = Position { point: hall.centre, surface: Surface::Room(house, 0) };
        Slot { position, facing: hall.axis, via: self.waypoint_near(quarter, position) }
    }

    /// A place to stand just outside a house's door.
    pub fn doorstep(&self, quarter: QuarterId, house: BuildingId) -> Slot {
        let (door, inward) = self.building(house).entrances().next().expect("a house has a door");
        let position = Position::on_ground(door - inward * 0.9);
        Slot { position, facing: -inward, via: self.waypoint_near(quarter, position) }
    }

    /// Where the feet of someone at `position` are.
    pub fn locate(&self, position: Position) -> Vec3 {
        let height = match position.surface {
            Surface::Ground => self.terrain.height(position.point),
            Surface::Room(building, _) | Surface::Platform(building) => {
                self.building(building).floor
            }
            Surface::Stairs(building) => {
                let building = self.building(building);
                building.stairs.map_or(building.floor, |stairs| stairs.height(position.point))
            }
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
        if from.is_indoors() || to.is_indoors() {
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
        let quarter = self.quarter_around(point);
        let plots = self.buildings[quarter.buildings.clone()].iter().flat_map(Building::blocks);
        let footprints =
            self.objects[quarter.objects.clone()].iter().map(|object| object.footprint);
        self.terrain.shore_distance(point) > 0.0
            && !plots.chain(footprints).any(|rect| rect.grown(margin).contains(point))
    }
}
