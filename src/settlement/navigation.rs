//! One quarter's waypoints, and the shortest way from each of them to every destination.
//!
//! Outdoors, waypoints stand off the corners of whatever is in the way and are joined where they
//! see each other. Doors and stairs join the surfaces. Every distance is found once, when the
//! settlement is made, so a distance is one look-up and a route only follows signposts.

use glam::Vec2;
use itertools::Itertools;

use super::building::APPROACH;
use super::distances::{Distances, Link};
use super::geometry::CORNER_SIGNS;
use super::land::Land;
use super::obstacles::Obstacles;
use super::signposts::{Signposts, centimetres};
use super::{Building, BuildingId, Object, Position, Slot, Surface};
use crate::content::{Id, ids};

ids! {
    /// A turning point on the ways of one quarter.
    Waypoint(u16);
}

impl Waypoint {
    pub(super) const UNSURVEYED: Self = Self(u16::MAX);
}

/// How far off a corner people turn.
const CORNER_ROOM: f32 = 0.55;

/// About the width of a house, in metres.
const STRIP: f32 = 14.0;

/// Something that nobody could walk to.
#[derive(Clone, Copy)]
pub(super) enum CutOff {
    Building(BuildingId),
    /// Its place in the quarter's list.
    Object(usize),
}

pub struct Ways {
    pub(super) obstacles: Obstacles,
    points: Box<[Position]>,
    /// False for a corner that leads nowhere.
    joined: Vec<bool>,
    signposts: Signposts,
}

#[derive(Clone, Copy, PartialEq)]
enum Kind {
    /// The outward directions of the two sides that meet there.
    Corner(Vec2, Vec2),
    Passage,
}

impl Kind {
    /// A shortest way touches a corner only in passing round it.
    fn suits(self, heading: Vec2) -> bool {
        match self {
            Self::Corner(one, other) => {
                heading.dot(one) * heading.dot(other) <= 0.02 * heading.length_squared()
            }
            _ => true,
        }
    }
}

#[derive(Default)]
struct Graph {
    points: Vec<Position>,
    kinds: Vec<Kind>,
    links: Vec<Vec<Link>>,
}

impl Graph {
    fn add(&mut self, point: Vec2, surface: Surface, kind: Kind) -> Waypoint {
        self.points.push(Position { point, surface });
        self.kinds.push(kind);
        self.links.push(Vec::new());
        Waypoint::new(self.points.len() - 1)
    }

    fn link(&mut self, a: Waypoint, b: Waypoint) {
        let length = centimetres(self.points[a.index()], self.points[b.index()]);
        self.links[a.index()].push((b, length));
        self.links[b.index()].push((a, length));
    }

    fn add_passage(&mut self, one: (Vec2, Surface), other: (Vec2, Surface)) {
        let [a, b] = [one, other].map(|(point, surface)| self.add(point, surface, Kind::Passage));
        self.link(a, b);
    }

    fn add_building(&mut self, id: BuildingId, building: &Building) {
        let platform = building.platform.map(|_| Surface::Platform(id));
        for door in &building.doors {
            let before = door.from.map(|room| Surface::Room(id, room)).or(platform);
            let step = door.inward * APPROACH;
            self.add_passage(
                (door.centre - step, before.unwrap_or(Surface::Ground)),
                (door.centre + step, Surface::Room(id, door.room)),
            );
        }
        if let Some(stairs) = building.stairs {
            self.add_passage(
                (stairs.along(-APPROACH), Surface::Ground),
                (stairs.along(0.3), Surface::Stairs(id)),
            );
            self.add_passage(
                (stairs.landing.centre, Surface::Stairs(id)),
                (stairs.exit, platform.unwrap_or(Surface::Roof(id))),
            );
        }
    }

    fn add_corners(&mut self, obstacles: &Obstacles) {
        let outdoors = obstacles.blocks.iter().map(|&block| (Surface::Ground, block));
        for (surface, block) in outdoors.chain(obstacles.furniture.iter().copied()) {
            for (point, signs) in block.grown(CORNER_ROOM).corners().into_iter().zip(CORNER_SIGNS) {
                if obstacles.is_clear(Position { point, surface }, Position { point, surface }) {
                    let sides = Kind::Corner(block.axis * signs.x, block.axis.perp() * signs.y);
                    self.add(point, surface, sides);
                }
            }
        }
    }

    fn link_all_in_sight(&mut self, obstacles: &Obstacles) {
        // Taken strip by strip, one line after another is hidden by the same block.
        let mut order: Vec<_> = (0..self.points.len()).collect();
        order.sort_by_key(|&at| {
            let Position { point, surface } = self.points[at];
            (surface.building(), (point.x / STRIP).floor() as i32, point.y as i32)
        });
        let building = |at: usize| self.points[at].surface.building();
        let mut pairs = Vec::new();
        for together in order.chunk_by(|&a, &b| building(a) == building(b)) {
            let places: Vec<_> =
                together.iter().map(|&at| (at, self.points[at], self.kinds[at])).collect();
            for (earlier, &(a, from, kind)) in places.iter().enumerate() {
                let mut screen = None;
                for &(b, to, other) in &places[..earlier] {
                    let heading = to.point - from.point;
                    if kind.suits(heading) & other.suits(heading)
                        && obstacles.is_clear_past(from, to, &mut screen)
                    {
                        pairs.push((Waypoint::new(a), Waypoint::new(b)));
                    }
                }
            }
        }
        pairs.into_iter().for_each(|(a, b)| self.link(a, b));
        // A way most often goes on to something near.
        self.links.iter_mut().for_each(|links| links.sort_unstable_by_key(|&(to, cm)| (cm, to)));
    }

    fn distances(&self) -> Distances {
        /// A waypoint with fewer links is cheap to take out early.
        const FEW: usize = 24;
        let mut order: Vec<_> = (0..self.points.len()).collect();
        order.sort_by_key(|&at| {
            let Position { point, surface } = self.points[at];
            (surface.building(), self.links[at].len() < FEW, point.x as i32)
        });
        Distances::new(&self.links, &order)
    }
}

impl Ways {
    /// Also gives each object its anchor and each slot its waypoint.
    pub(super) fn survey(land: &Land, objects: &mut [Object]) -> Result<Self, CutOff> {
        let mound = land.mound;
        let blocks = mound.buildings.iter().flat_map(Building::blocks);
        let shapes = objects.iter().map(|object| object.footprint).chain(blocks);
        let (west, east) = shapes.flat_map(|shape| shape.corners()).fold(
            (mound.centre.x - mound.radius, mound.centre.x + mound.radius),
            |(west, east), corner| (west.min(corner.x), east.max(corner.x)),
        );
        let obstacles = Obstacles::new(land, objects, west - 4.0..east + 4.0);
        let mut graph = Graph::default();
        land.buildings().for_each(|(id, building)| graph.add_building(id, building));
        let passages = graph.points.len();
        graph.add_corners(&obstacles);
        // These lead round a bend where the river bites into the bank.
        let waterside = Waypoint::new(graph.points.len());
        for x in (0..=((east - west) / 16.0) as u32).map(|step| west - 1.0 + 16.0 * step as f32) {
            graph.add(Vec2::new(x, land.shore(x) + 1.6), Surface::Ground, Kind::Passage);
        }
        for object in objects.iter_mut() {
            let stand =
                if object.core.is_some() { object.slots[0].position } else { object.position };
            object.anchor = graph.add(stand.point, stand.surface, Kind::Passage);
        }
        graph.link_all_in_sight(&obstacles);

        let distances = graph.distances();
        // The first point by the water is west of everything, so nothing can shut it in.
        let joined: Vec<_> = (0..graph.points.len())
            .map(|at| distances.are_joined(waterside, Waypoint::new(at)))
            .collect();
        let mut lost = graph.points[..passages].iter().zip(&joined).filter(|&(_, &joined)| !joined);
        if let Some(building) = lost.find_map(|(point, _)| point.surface.building()) {
            return Err(CutOff::Building(building));
        }
        let Graph { points, links, .. } = graph;
        let mut ways =
            Self { obstacles, points: points.into(), joined, signposts: Signposts::default() };
        let mut destinations = Vec::new();
        for object in objects.iter_mut() {
            for slot in &mut object.slots {
                let sees_anchor =
                    ways.obstacles.is_clear(slot.position, ways.position(object.anchor));
                slot.via = if sees_anchor { object.anchor } else { ways.nearest(slot.position) };
            }
            destinations.extend(object.slots.iter().map(|slot| slot.via).chain([object.anchor]));
        }
        let destinations = destinations.into_iter().sorted().dedup().collect();
        ways.signposts = Signposts::new(&ways.points, &links, &distances, destinations);
        let is_joined =
            |slot: &Slot| ways.obstacles.is_clear(slot.position, ways.position(slot.via));
        let cut_off = |object: &Object| {
            !ways.joined[object.anchor.index()] || !object.slots.iter().all(is_joined)
        };
        objects.iter().position(cut_off).map_or(Ok(ways), |index| Err(CutOff::Object(index)))
    }

    pub(super) fn position(&self, waypoint: Waypoint) -> Position {
        self.points[waypoint.index()]
    }

    /// The nearest waypoint in plain sight; from inside a doorway, simply the nearest.
    pub(super) fn nearest(&self, position: Position) -> Waypoint {
        let on_surface = self
            .points
            .iter()
            .enumerate()
            .filter(|&(index, point)| point.surface == position.surface && self.joined[index]);
        let mut by_distance: Vec<_> = on_surface
            .map(|(index, point)| {
                (point.point.distance_squared(position.point).to_bits(), Waypoint::new(index))
            })
            .collect();
        let (_, nearest) = *by_distance.iter().min().expect("every surface has a way in");
        let in_sight = |waypoint| self.obstacles.is_clear(position, self.position(waypoint));
        if in_sight(nearest) {
            return nearest;
        }
        by_distance.sort_unstable();
        by_distance
            .into_iter()
            .map(|(_, waypoint)| waypoint)
            .find(|&waypoint| in_sight(waypoint))
            .unwrap_or(nearest)
    }

    /// The length of the shortest way to an object's anchor or a slot's waypoint. It is rounded up,
    /// so that no detour is ever shorter, which the planner relies on.
    #[inline]
    pub fn decimetres(&self, from: Waypoint, destination: Waypoint) -> u16 {
        let centimetres = self.signposts.centimetres(&self.points, from, destination);
        u16::try_from(centimetres.div_ceil(10)).unwrap_or(u16::MAX)
    }

    /// Every waypoint from `from` to `destination`, both included.
    pub(super) fn path(
        &self,
        from: Waypoint,
        destination: Waypoint,
    ) -> impl Iterator<Item = Position> {
        std::iter::successors(Some(from), move |&at| self.signposts.onward(at, destination))
            .map(|waypoint| self.position(waypoint))
    }
}
