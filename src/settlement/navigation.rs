//! One quarter's waypoints, and the shortest way from each of them to every destination.
//!
//! Outdoors, waypoints stand off the corners of whatever is in the way and are joined where they
//! see each other. Doors and stairs join the surfaces. Every shortest-path tree is found once,
//! when the settlement is made, so a distance is one look-up and a route is a few.

use glam::Vec2;
use pathfinding::directed::dijkstra::dijkstra_reach;

use super::furnishing::Land;
use super::geometry::CORNER_SIGNS;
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
/// How far before a door's middle or the first stair people line up.
const APPROACH: f32 = 0.8;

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

    fn add_house(&mut self, id: BuildingId, house: &Building) {
        for door in &house.doors {
            let before = door.from.map_or(Surface::Ground, |room| Surface::Room(id, room));
            let step = door.inward * APPROACH;
            self.add_passage(
                (door.centre - step, before),
                (door.centre + step, Surface::Room(id, door.room)),
            );
        }
        let (flight, landing) = (house.stairs.flight, house.stairs.landing);
        let first_stair = |beyond: f32| flight.to_world(Vec2::Y * (beyond - flight.half.y));
        self.add_passage(
            (first_stair(-APPROACH), Surface::Ground),
            (first_stair(0.3), Surface::Stairs(id)),
        );
        let on_roof = landing.to_world(Vec2::NEG_X * (landing.half.x + APPROACH));
        self.add_passage((landing.centre, Surface::Stairs(id)), (on_roof, Surface::Roof(id)));
    }

    fn add_corners(&mut self, obstacles: &Obstacles) {
        for block in &obstacles.blocks {
            for (point, signs) in block.grown(CORNER_ROOM).corners().into_iter().zip(CORNER_SIGNS) {
                if obstacles.is_clear(Position::on_ground(point), Position::on_ground(point)) {
                    self.add(
                        point,
                        Surface::Ground,
                        Kind::Corner(block.axis * signs.x, block.axis.perp() * signs.y),
                    );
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

    fn tree_to(&self, destination: Waypoint) -> Box<[Hop]> {
        let mut tree =
            vec![Hop { next: Waypoint::UNSURVEYED, decimetres: u16::MAX }; self.points.len()];
        let onward = |at: &Waypoint| self.links[at.index()].iter().copied();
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
    /// Also gives each object its anchor and each slot its waypoint. Fails with an object that
    /// is cut off from the rest.
    pub(super) fn survey<'a>(land: &Land, objects: &'a mut [Object]) -> Result<Self, &'a Object> {
        let (west, east) = objects.iter().flat_map(|object| object.footprint.corners()).fold(
            (land.centre.x - land.radius, land.centre.x + land.radius),
            |(west, east), corner| (west.min(corner.x), east.max(corner.x)),
        );
        let obstacles = Obstacles::new(land, objects, west - 4.0..east + 4.0);
        let mut graph = Graph::default();
        land.houses().for_each(|(id, house)| graph.add_house(id, house));
        graph.add_corners(&obstacles);
        // These lead round a bend where the river bites into the bank.
        for x in (0..=((east - west) / 16.0) as u32).map(|step| west + 16.0 * step as f32) {
            graph.add(Vec2::new(x, land.shore(x) + 1.6), Surface::Ground, Kind::Passage);
        }
        for object in objects.iter_mut() {
            let stand =
                if object.core.is_some() { object.slots[0].position } else { object.position };
            object.anchor = graph.add(stand.point, stand.surface, Kind::Passage);
        }
        graph.link_all_in_sight(&obstacles);

        // Waypoint 0 is in the first house; whatever it reaches is joined to all the rest.
        let joined: Vec<_> =
            graph.tree_to(Waypoint(0)).iter().map(|hop| hop.next != Waypoint::UNSURVEYED).collect();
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
                    ways.trees[destination.index()] = graph.tree_to(destination);
                }
            }
        }
        let is_joined =
            |slot: &Slot| ways.obstacles.is_clear(slot.position, ways.position(slot.via));
        let cut_off = |object: &&Object| {
            !ways.joined[object.anchor.index()] || !object.slots.iter().all(is_joined)
        };
        objects.iter().find(cut_off).map_or(Ok(()), Err)?;
        Ok(ways)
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
