//! Whether a straight walk is clear, in one quarter.

use std::ops::Range;

use glam::{FloatExt, Vec2, Vec4};

use super::land::Land;
use super::{Building, BuildingId, Object, Position, Rect, Surface};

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
    /// Each building's surfaces, less the clearance.
    floors: Vec<Vec<(Surface, Rect)>>,
    /// The solid objects that stand on those.
    pub furniture: Vec<(Surface, Rect)>,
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

fn floors(id: BuildingId, building: &Building) -> Vec<(Surface, Rect)> {
    let rooms = (0..).zip(&building.rooms).map(|(index, &room)| (Surface::Room(id, index), room));
    let stairs = building.stairs.map(|stairs| {
        let (flight, far_corner) = (stairs.flight, stairs.landing.corners()[2]);
        (Surface::Stairs(id), flight.part(-flight.half, flight.to_local(far_corner)))
    });
    let upper = match building.platform {
        Some(platform) => (Surface::Platform(id), platform.forecourt),
        None => (Surface::Roof(id), building.terrace()),
    };
    let all = rooms.chain(stairs).chain(stairs.map(|_| upper));
    all.map(|(surface, floor)| (surface, floor.grown(-CLEARANCE))).collect()
}

impl Obstacles {
    /// `span` is the stretch of x within which people walk.
    pub fn new(land: &Land, objects: &[Object], span: Range<f32>) -> Self {
        let houses = land.mound.buildings.iter().flat_map(Building::blocks);
        let (outdoors, furniture): (Vec<_>, _) = (objects.iter())
            .filter_map(|object| Some((object.position.surface, object.core?)))
            .partition(|&(surface, _)| surface == Surface::Ground);
        let blocks: Vec<_> = houses.chain(outdoors.into_iter().map(|(_, core)| core)).collect();
        let bound = |block: &Rect| {
            let block = block.grown(CLEARANCE);
            let reach = Vec2::new(block.reach(Vec2::X), block.reach(Vec2::Y));
            Vec4::from((block.centre - reach, -(block.centre + reach)))
        };
        let count = ((span.end - span.start) / SHORE_STEP) as usize + 2;
        let samples: Vec<_> = (0..count)
            .map(|at| land.shore(span.start + at as f32 * SHORE_STEP) + CLEARANCE)
            .collect();
        Self {
            bounds: blocks.iter().map(bound).collect(),
            blocks,
            shore: Shore {
                west: span.start,
                southmost: samples.iter().copied().fold(f32::MIN, f32::max),
                samples,
            },
            first_building: land.first_building,
            floors: land.buildings().map(|(id, building)| floors(id, building)).collect(),
            furniture,
        }
    }

    /// Whether one can walk straight from `from` to `to` without leaving the surface.
    pub fn is_clear(&self, from: Position, to: Position) -> bool {
        self.is_clear_past(from, to, &mut None)
    }

    /// The same, but quicker if `screen`, which is left as the last block in the way, is so again.
    pub fn is_clear_past(&self, from: Position, to: Position, screen: &mut Option<Rect>) -> bool {
        if from.surface != to.surface {
            return false;
        }
        let (a, b) = (from.point, to.point);
        let Some(building) = from.surface.building() else {
            return self.is_clear_outdoors(a, b, screen);
        };
        let holds = |&(surface, floor): &(Surface, Rect)| {
            surface == from.surface && floor.contains(a) && floor.contains(b)
        };
        let blocks = |&(surface, core): &(Surface, Rect)| {
            surface == from.surface && core.grown(CLEARANCE).is_crossed(a, b)
        };
        self.floors[building.index() - self.first_building].iter().any(holds)
            && !self.furniture.iter().any(blocks)
    }

    fn is_clear_outdoors(&self, a: Vec2, b: Vec2, screen: &mut Option<Rect>) -> bool {
        if screen.is_some_and(|screen| screen.is_crossed(a, b)) {
            return false;
        }
        let extent = Vec4::from((a.max(b), -a.min(b)));
        let blocked = |&(bound, block): &(&Vec4, &Rect)| {
            bound.cmplt(extent).all() && block.grown(CLEARANCE).is_crossed(a, b)
        };
        let Some((_, block)) = self.bounds.iter().zip(&self.blocks).find(blocked) else {
            return self.shore.is_dry(a, b);
        };
        *screen = Some(block.grown(CLEARANCE));
        false
    }
}
