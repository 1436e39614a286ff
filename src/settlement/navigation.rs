//! One quarter's waypoints, and the shortest way from each of them to every destination.
//!
//! Outdoors, waypoints stand off the corners of whatever is in the way and are joined where they
//! see each other. Doors and stairs join the surfaces. Every shortest-path tree is found once,
//! when the settlement is made, so a distance is one look-up and a route is a few.

use std::cell::Cell;

use glam::Vec2;
use pathfinding::directed::dijkstra::dijkstra_reach;

use super::building::APPROACH;
use super::geometry::CORNER_SIGNS;
use super::land::Land;
use super::obstacles::Obstacles;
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

/// Something that nobody could walk to.
#[derive(Clone, Copy)]
pub(super) enum CutOff {
    Building(BuildingId),
    /// Its place in the quarter's list.
    Object(usize),
}

pub struct Ways {
    pub(super) obstacles: Obstacles,
    points: Vec<Position>,
    /// False for a corner that leads nowhere.
    joined: Vec<bool>,
    /// For each waypoint that is a destination, every waypoint's first hop towards it.
    trees: Vec<Box<[Hop]>>,
}

#[derive(Clone, Copy)]
struct Hop {
    next: Waypoint,
    /// The length of the whole way.
    decimetres: u16,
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
    /// Neighbours, with their distances in centimetres.
    links: Vec<Vec<(Waypoint, u32)>>,
}

impl Graph {
    fn add(&mut self, point: Vec2, surface: Surface, kind: Kind) -> Waypoint {
        self.points.push(Position { point, surface });
        self.kinds.push(kind);
        self.links.push(Vec::new());
        Waypoint::new(self.points.len() - 1)
    }

    fn link(&mut self, a: Waypoint, b: Waypoint) {
        let length =
            (100.0 * self.points[a.index()].point.distance(self.points[b.index()].point)) as u32;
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
        for a in 0..self.points.len() {
            for b in 0..a {
                let (from, to) = (self.points[a], self.points[b]);
                let heading = to.point - from.point;
                if self.kinds[a].suits(heading)
                    && self.kinds[b].suits(heading)
                    && obstacles.is_clear(from, to)
                {
                    self.link(Waypoint::new(a), Waypoint::new(b));
                }
            }
        }
    }

    /// `known` is the tree to any other destination. The nearer that is, the less there is to try.
    fn tree_to(&self, destination: Waypoint, known: Option<&[Hop]>) -> Box<[Hop]> {
        let mut tree =
            vec![Hop { next: Waypoint::UNSURVEYED, decimetres: u16::MAX }; self.points.len()];
        // The search hashes every link that it is offered, and few of them shorten a way.
        let too_long = |from: usize| {
            let by_way_of_known = |known: &[Hop]| {
                u32::from(known[from].decimetres) + u32::from(known[destination.index()].decimetres)
            };
            known.map_or(u32::MAX, |known| 10 * by_way_of_known(known) + 1)
        };
        let shortest: Vec<_> = (0..self.points.len()).map(too_long).map(Cell::new).collect();
        shortest[destination.index()].set(0);
        let onward = |at: &Waypoint| {
            let (shortest, so_far) = (&shortest, shortest[at.index()].get());
            self.links[at.index()].iter().copied().filter(move |&(next, length)| {
                let best = &shortest[next.index()];
                let is_shorter = so_far + length < best.get();
                if is_shorter {
                    best.set(so_far + length);
                }
                is_shorter
            })
        };
        for reached in dijkstra_reach(&destination, onward) {
            tree[reached.node.index()] = Hop {
                next: reached.parent.unwrap_or(destination),
                decimetres: u16::try_from(reached.total_cost.div_ceil(10)).unwrap_or(u16::MAX),
            };
        }
        tree.into()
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

        // The first point by the water is west of everything, so nothing can shut it in.
        let joined: Vec<_> = graph
            .tree_to(waterside, None)
            .iter()
            .map(|hop| hop.next != Waypoint::UNSURVEYED)
            .collect();
        let mut lost = graph.points[..passages].iter().zip(&joined).filter(|&(_, &joined)| !joined);
        if let Some(building) = lost.find_map(|(point, _)| point.surface.building()) {
            return Err(CutOff::Building(building));
        }
        let trees = vec![Box::default(); graph.points.len()];
        let mut ways = Self { obstacles, points: graph.points.clone(), joined, trees };
        for object in objects.iter_mut() {
            for slot in &mut object.slots {
                let sees_anchor =
                    ways.obstacles.is_clear(slot.position, ways.position(object.anchor));
                slot.via = if sees_anchor { object.anchor } else { ways.nearest(slot.position) };
            }
            for destination in object.slots.iter().map(|slot| slot.via).chain([object.anchor]) {
                if ways.trees[destination.index()].is_empty() {
                    let known = (ways.trees.iter().filter(|tree| !tree.is_empty()))
                        .min_by_key(|tree| tree[destination.index()].decimetres);
                    ways.trees[destination.index()] =
                        graph.tree_to(destination, known.map(Box::as_ref));
                }
            }
        }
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
        self.trees[destination.index()][from.index()].decimetres
    }

    /// Every waypoint from `from` to `destination`, both included.
    pub(super) fn path(
        &self,
        from: Waypoint,
        destination: Waypoint,
    ) -> impl Iterator<Item = Position> {
        let tree = &self.trees[destination.index()];
        std::iter::successors(Some(from), move |&at| {
            (at != destination).then(|| tree[at.index()].next)
        })
        .map(|waypoint| self.position(waypoint))
    }
}
