//! Exact routes: polylines that cross no wall and no water.

use glam::Vec2;
use serde::{Deserialize, Serialize};
use smallvec::SmallVec;

use super::navigation::Ways;
use super::{ObjectId, Position, QuarterId, Settlement, Surface, Waypoint};

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Route {
    points: Box<[Position]>,
    length: f32,
}

impl Route {
    pub fn points(&self) -> &[Position] {
        &self.points
    }

    pub fn length(&self) -> f32 {
        self.length
    }

    /// Where someone is after walking this far, and which way they are going.
    pub fn after(&self, mut metres: f32) -> (Position, Vec2) {
        let mut heading = Vec2::X;
        for leg in self.points.windows(2) {
            let (from, to) = (leg[0], leg[1]);
            let length = from.point.distance(to.point);
            heading = (to.point - from.point).normalize_or(heading);
            if metres < length {
                // Stairs reach to both ends of a leg; a doorway's surfaces meet in the middle.
                let surface = match (from.surface, to.surface) {
                    (stairs @ Surface::Stairs(_), _) | (_, stairs @ Surface::Stairs(_)) => stairs,
                    (before, after) => {
                        if metres < length / 2.0 {
                            before
                        } else {
                            after
                        }
                    }
                };
                return (Position { point: from.point + heading * metres, surface }, heading);
            }
            metres -= length;
        }
        (self.points[self.points.len() - 1], heading)
    }
}

impl Settlement {
    pub fn ways(&self, quarter: QuarterId) -> &Ways {
        &self.quarters[quarter.index()].ways
    }

    /// The waypoint by which someone at `position` joins the ways of their quarter.
    pub fn waypoint_near(&self, quarter: QuarterId, position: Position) -> Waypoint {
        self.ways(quarter).nearest(position)
    }

    /// The route from `from`, which is in sight of `via`, to a slot in the same quarter. It
    /// keeps `side` metres to the right of corners where there is room.
    pub fn route(
        &self,
        from: Position,
        via: Waypoint,
        object: ObjectId,
        slot: u8,
        side: f32,
    ) -> Route {
        let object = self.object(object);
        let (ways, slot) = (self.ways(object.quarter), object.slots[usize::from(slot)]);
        let is_clear = |a, b| ways.obstacles.is_clear(a, b);
        let mut path = SmallVec::<Position, 24>::from([from]);
        path.extend(ways.path(via, slot.via));
        path.push(slot.position);

        // Between the waypoints the way is already taut, but both ends have slack.
        let mut first = 1;
        while first + 1 < path.len() && is_clear(from, path[first + 1]) {
            first += 1;
        }
        path.drain(1..first);
        while path.len() > 2 && is_clear(path[path.len() - 3], slot.position) {
            path.remove(path.len() - 2);
        }

        for turn in 1..path.len() - 1 {
            let (before, after) = (path[turn - 1], path[turn + 1]);
            if before.surface == Surface::Ground && after.surface == Surface::Ground {
                let right = (after.point - before.point).normalize_or_zero().perp();
                let aside = Position::on_ground(path[turn].point + right * side);
                if is_clear(before, aside) && is_clear(aside, after) {
                    path[turn] = aside;
                }
            }
        }
        let length = path.windows(2).map(|leg| leg[0].point.distance(leg[1].point)).sum();
        Route { points: path.as_slice().into(), length }
    }
}
