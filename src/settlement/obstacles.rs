//! Whether a straight walk is clear, in one quarter.

use std::ops::Range;

use glam::{FloatExt, Vec2, Vec4};

use super::furnishing::Land;
use super::{Building, Object, Position, Rect, Surface};

/// How near a route may come to a wall or the water.
pub(super) const CLEARANCE: f32 = 0.2;
/// Metres between samples of the shoreline.
const SHORE_STEP: f32 = 2.0;

pub(super) struct Obstacles {
    /// What stands on the ground.
    pub blocks: Vec<Rect>,
    /// The box round each block and its clearance, as (min, -max), so one comparison rules it out.
    bounds: Vec<Vec4>,
    shore: Shore,
    first_building: usize,
    /// Each house's rooms, terrace and stairs, less the clearance.
    floors: Vec<(Vec<Rect>, Rect, Rect)>,
}

struct Shore {
    west: f32,
    /// The z of the water's edge, plus the clearance.
    samples: Vec<f32>,
    southmost: f32,
}

impl Shore {
    fn is_dry(&self, a: Vec2, b: Vec2) -> bool {
        if a.y.min(b.y) > self.southmost {
            return true;
        }
        let (a, b) = if a.x < b.x { (a, b) } else { (b, a) };
        let [first, last] = [a, b].map(|end| {
            ((end.x - self.west) / SHORE_STEP).clamp(0.0, self.samples.len() as f32 - 1.01)
        });
        let edge = |at: f32| {
            self.samples[at as usize].lerp(self.samples[at as usize + 1], at - (at as usize) as f32)
        };
        let slope = (b.y - a.y) / (last - first);
        a.y > edge(first)
            && b.y > edge(last)
            && (first as usize + 1..=last as usize)
                .all(|at| a.y + slope * (at as f32 - first) > self.samples[at])
    }
}

impl Obstacles {
    /// `span` is the stretch of x within which people walk.
    pub fn new(land: &Land, objects: &[Object], span: Range<f32>) -> Self {
        let houses = land.buildings.iter().flat_map(Building::blocks);
        let blocks: Vec<_> =
            houses.chain(objects.iter().filter_map(|object| object.core)).collect();
        let bound = |block: &Rect| {
            let block = block.grown(CLEARANCE);
            let reach = Vec2::new(block.reach(Vec2::X), block.reach(Vec2::Y));
            Vec4::from((block.centre - reach, -(block.centre + reach)))
        };
        let count = ((span.end - span.start) / SHORE_STEP) as usize + 2;
        let samples: Vec<_> = (0..count)
            .map(|at| land.shore(span.start + at as f32 * SHORE_STEP) + CLEARANCE)
            .collect();
        let floors = land.buildings.iter().map(|house| {
            let rooms = house.rooms.iter().map(|room| room.grown(-CLEARANCE)).collect();
            let flight = house.stairs.flight;
            let stairs =
                flight.part(-flight.half, flight.to_local(house.stairs.landing.corners()[2]));
            (rooms, house.terrace().grown(-CLEARANCE), stairs.grown(-CLEARANCE))
        });
        Self {
            bounds: blocks.iter().map(bound).collect(),
            blocks,
            shore: Shore {
                west: span.start,
                southmost: samples.iter().copied().fold(f32::MIN, f32::max),
                samples,
            },
            first_building: land.first_building,
            floors: floors.collect(),
        }
    }

    /// Whether one can walk straight from `from` to `to` without leaving the surface.
    pub fn is_clear(&self, from: Position, to: Position) -> bool {
        if from.surface != to.surface {
            return false;
        }
        let (a, b) = (from.point, to.point);
        let floor = match from.surface {
            Surface::Ground => return self.is_clear_outdoors(a, b),
            Surface::Room(house, room) => {
                self.floors[house.index() - self.first_building].0[usize::from(room)]
            }
            Surface::Roof(house) => self.floors[house.index() - self.first_building].1,
            Surface::Stairs(house) => self.floors[house.index() - self.first_building].2,
        };
        floor.contains(a) && floor.contains(b)
    }

    fn is_clear_outdoors(&self, a: Vec2, b: Vec2) -> bool {
        let extent = Vec4::from((a.max(b), -a.min(b)));
        let blocked = |(bound, block): (&Vec4, &Rect)| {
            bound.cmplt(extent).all() && block.grown(CLEARANCE).is_crossed(a, b)
        };
        !self.bounds.iter().zip(&self.blocks).any(blocked) && self.shore.is_dry(a, b)
    }
}
