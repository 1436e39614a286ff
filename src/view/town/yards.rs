//! Where the clutter of open ground goes: beside the work that makes it, and off the beaten paths.

use bevy::{platform::collections::HashSet, prelude::*};

use super::clutter::Placed;
use crate::{
    content::{Ground, Id},
    settlement::{ObjectId, Position, Quarter, Settlement, Surface},
    view::noise::Dice,
};

/// The side of a square of beaten ground, in metres.
const CELL: f32 = 0.5;
/// Journeys traced to each outdoor object.
const JOURNEYS: usize = 8;
/// Places tried for each piece that is wanted.
const TRIES: usize = 12;
/// Metres from the water's edge to anything.
const FROM_WATER: f32 = 1.5;

struct Yards<'a> {
    settlement: &'a Settlement,
    beaten: HashSet<IVec2>,
    /// The middle and radius of each piece.
    taken: Vec<(Vec2, f32)>,
    dice: Dice,
    placed: Vec<Placed>,
}

pub fn scatter(settlement: &Settlement, quarter: &Quarter) -> Vec<Placed> {
    let mut yards = Yards {
        settlement,
        beaten: beaten_ground(settlement, quarter),
        taken: Vec::new(),
        dice: Dice::at(quarter.centre + 1.0),
        placed: Vec::new(),
    };
    for district in &quarter.districts {
        let (centre, radius) = (district.centre, district.radius);
        let is_on_bank = settlement.terrain.shore_distance(centre) < radius;
        match (district.ground, is_on_bank) {
            (Ground::Pasture, false) => yards.strew("pen", 2, 3.4, centre, 1.7 * radius),
            (Ground::Yard, true) => yards.strew("bank_clutter", 12, 1.4, centre, 2.2 * radius),
            (Ground::Yard, false) => yards.strew("yard_clutter", 8, 0.8, centre, 1.3 * radius),
            (Ground::Clay, _) => yards.strew("brick_field", 4, 1.4, centre, 2.0 * radius),
            (Ground::Field, _) => yards.strew("stooks", 8, 0.8, centre, 1.2 * radius),
            _ => {}
        }
    }
    let (houses, reach) = (quarter.buildings.len(), quarter.radius + 10.0);
    yards.strew("midden", houses, 1.4, quarter.centre, reach);
    yards.strew("yard_clutter", 7 * houses, 0.8, quarter.centre, reach);
    // Litter is flat, so it lies on the paths too.
    yards.beaten.clear();
    yards.strew("ground_litter", 22 * houses, 0.5, quarter.centre, reach + 8.0);
    yards.placed
}

fn cell(point: Vec2) -> IVec2 {
    (point / CELL).floor().as_ivec2()
}

/// The cells crossed by a sample of the routes that villagers really take.
fn beaten_ground(settlement: &Settlement, quarter: &Quarter) -> HashSet<IVec2> {
    let objects = &settlement.objects[quarter.objects.clone()];
    let starts: Vec<_> = objects.iter().filter_map(|object| object.slots.first()).collect();
    let mut beaten = HashSet::default();
    let mut dice = Dice::at(quarter.centre);
    for (index, object) in quarter.objects.clone().zip(objects) {
        if object.position.surface != Surface::Ground || object.slots.is_empty() {
            continue;
        }
        for _ in 0..JOURNEYS {
            let start = starts[dice.between(0.0, starts.len() as f32) as usize % starts.len()];
            let route = settlement.route(start.position, start.via, ObjectId::new(index), 0, 0.4);
            for leg in route.points().windows(2) {
                let (from, to) = (leg[0].point, leg[1].point);
                let steps = (from.distance(to) / CELL).ceil().max(1.0);
                beaten
                    .extend((0..=steps as usize).map(|at| cell(from.lerp(to, at as f32 / steps))));
            }
        }
    }
    beaten
}

impl Yards<'_> {
    /// Sets down up to `count` of a shape, each clear for `radius` metres, within `reach` of `centre`.
    fn strew(&mut self, shape: &'static str, count: usize, radius: f32, centre: Vec2, reach: f32) {
        let wanted = self.placed.len() + count;
        // Room for a large piece is harder to find.
        for _ in 0..count * TRIES * (radius * radius).ceil() as usize {
            let point =
                centre + self.dice.heading().xz() * reach * self.dice.between(0.0, 1.0).sqrt();
            if self.placed.len() < wanted && self.is_free(point, radius) {
                self.taken.push((point, radius));
                self.placed.push((shape, Position::on_ground(point), self.dice.heading().xz()));
            }
        }
    }

    fn is_free(&self, point: Vec2, radius: f32) -> bool {
        let (low, high) = (cell(point - radius), cell(point + radius));
        let mut cells =
            (low.x..=high.x).flat_map(|x| (low.y..=high.y).map(move |y| IVec2::new(x, y)));
        let is_under = |cell: IVec2| ((cell.as_vec2() + 0.5) * CELL).distance(point) < radius + 0.2;
        !cells.any(|cell| is_under(cell) && self.beaten.contains(&cell))
            && self.taken.iter().all(|&(other, room)| other.distance(point) > radius + room)
            && self.settlement.terrain.shore_distance(point) > radius + FROM_WATER
            && self.settlement.is_open_ground(point, radius + 0.2)
    }
}
