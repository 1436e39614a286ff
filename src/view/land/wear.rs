//! What living has done to a quarter's ground: paths, yards and the shade at the feet of walls.

use bevy::prelude::*;

use crate::{
    content::Id,
    settlement::{ObjectId, Quarter, Rect, Settlement, Surface},
    view::noise::ramp,
};

/// Metres between samples.
const CELL: f32 = 0.5;

#[derive(Clone, Copy, Default)]
pub struct Marks {
    /// 1 where feet have worn the ground bare.
    pub trodden: f32,
    /// 1 under a wall or an object, falling to 0 a few metres off.
    pub built: f32,
    /// 1 at the foot of a wall or of a solid object.
    pub shaded: f32,
}

pub struct Wear {
    corner: Vec2,
    side: usize,
    marks: Vec<Marks>,
}

impl Wear {
    /// How far from its centre a quarter leaves marks.
    pub fn reach(quarter: &Quarter) -> f32 {
        quarter.radius + 60.0
    }

    pub fn of(settlement: &Settlement, quarter: &Quarter) -> Self {
        let side = (2.0 * Self::reach(quarter) / CELL) as usize;
        let mut wear = Self {
            corner: quarter.centre - Self::reach(quarter),
            side,
            marks: vec![Marks::default(); side * side],
        };
        let houses = &settlement.buildings[quarter.buildings.clone()];
        for block in houses.iter().flat_map(|house| house.blocks()) {
            wear.stamp(block, 3.0, |marks, distance| {
                marks.built = marks.built.max(ramp(1.0, 0.0, distance));
                marks.shaded = marks.shaded.max(ramp(2.0, -0.3, distance));
            });
        }
        let outdoors: Vec<_> = quarter
            .objects
            .clone()
            .filter(|&index| settlement.objects[index].position.surface == Surface::Ground)
            .collect();
        for (turn, &index) in outdoors.iter().enumerate() {
            let object = &settlement.objects[index];
            // Wide objects are plots of land, on which grass still grows.
            let bare = if object.footprint.half.min_element() > 3.0 { 0.0 } else { 1.0 };
            wear.stamp(object.footprint, 4.0, |marks, distance| {
                marks.built = marks.built.max(ramp(4.0, 0.0, distance) * 0.75 * bare);
                marks.trodden = marks.trodden.max(ramp(1.5, -0.5, distance) * bare);
            });
            if let Some(core) = object.core {
                wear.stamp(core, 0.9, |marks, distance| {
                    marks.shaded = marks.shaded.max(ramp(0.9, -0.2, distance))
                });
            }
            // Each object is tied to one house by the route that villagers really take.
            let homes = &settlement.objects[quarter.objects.clone()];
            let home = homes.iter().filter(|home| home.position.is_indoors()).cycle().nth(turn * 7);
            if let Some(start) =
                home.and_then(|home| home.slots.first()).filter(|_| !object.slots.is_empty())
            {
                let route =
                    settlement.route(start.position, start.via, ObjectId::new(index), 0, 0.4);
                route.points().windows(2).for_each(|leg| wear.tread(leg[0].point, leg[1].point));
            }
        }
        wear
    }

    fn tread(&mut self, from: Vec2, to: Vec2) {
        let half = Vec2::new(from.distance(to) / 2.0, 0.0);
        let line =
            Rect { centre: from.midpoint(to), half, axis: (to - from).normalize_or(Vec2::X) };
        self.stamp(line, 1.2, |marks, distance| {
            marks.trodden += (1.0 - marks.trodden) * 0.5 * ramp(1.2, 0.2, distance)
        });
    }

    /// Visits each sample within `margin` of a rectangle, with its distance.
    fn stamp(&mut self, rect: Rect, margin: f32, mark: impl Fn(&mut Marks, f32)) {
        let cells =
            rect.grown(margin).corners().map(|corner| ((corner - self.corner) / CELL).as_uvec2());
        let low = cells.into_iter().fold(UVec2::MAX, UVec2::min).as_usizevec2();
        let high = cells.into_iter().fold(UVec2::ZERO, UVec2::max).as_usizevec2();
        for y in low.y..self.side.min(high.y + 1) {
            for x in low.x..self.side.min(high.x + 1) {
                let point = self.corner + Vec2::new(x as f32, y as f32) * CELL;
                let distance = rect.nearest(point).distance(point);
                if distance < margin {
                    mark(&mut self.marks[y * self.side + x], distance);
                }
            }
        }
    }

    pub fn at(&self, point: Vec2) -> Marks {
        let cell = ((point - self.corner) / CELL)
            .round()
            .as_usizevec2()
            .min((self.side - 1, self.side - 1).into());
        self.marks[cell.y * self.side + cell.x]
    }
}
