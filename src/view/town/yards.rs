//! Where the clutter of open ground goes: beside the work that makes it, and off the beaten paths.

use bevy::{platform::collections::HashMap, prelude::*};

use super::clutter::{FROM_WALL, Placed};
use crate::{
    content::{Ground, Id},
    settlement::{ObjectId, Position, Quarter, Rect, Settlement, Surface},
    view::noise::Dice,
};

/// The side of a square of beaten ground, in metres.
const CELL: f32 = 0.5;
/// Journeys traced to each outdoor object.
const JOURNEYS: usize = 8;
/// Places tried for each piece that is wanted.
const TRIES: usize = 30;
/// Metres from the water's edge to anything.
const FROM_WATER: f32 = 1.5;

/// Metres round a platform.
const SWEPT: f32 = 6.0;
/// Metres of rise for each metre across, past which nothing is set down.
const STEEPEST: f32 = 0.14;

/// A shape of `objects.ron`, and the room that it needs.
struct Piece {
    shape: &'static str,
    radius: f32,
    /// The most traced journeys that may cross any cell under it; the lower it is, the more.
    crossings: u16,
}

const PEN: Piece = Piece { shape: "pen", radius: 3.3, crossings: 0 };
const ON_BANK: Piece = Piece { shape: "bank_clutter", radius: 1.2, crossings: 2 };
const STOOKS: Piece = Piece { shape: "stooks", radius: 0.6, crossings: 0 };
const MIDDEN: Piece = Piece { shape: "midden", radius: 1.1, crossings: 1 };
const BRICKS: Piece = Piece { shape: "brick_field", radius: 1.3, crossings: 1 };
const IN_YARD: Piece = Piece { shape: "yard_clutter", radius: 0.6, crossings: 1 };
const LAID_OUT: Piece = Piece { shape: "laid_out", radius: 0.6, crossings: 5 };
const LITTER: Piece = Piece { shape: "ground_litter", radius: 0.4, crossings: u16::MAX };

struct Yards<'a> {
    settlement: &'a Settlement,
    beaten: HashMap<IVec2, u16>,
    /// The ground round each platform, which is kept clear.
    swept: Vec<Rect>,
    /// The middle and radius of each piece.
    taken: Vec<(Vec2, f32)>,
    dice: Dice,
    placed: Vec<Placed>,
}

pub fn scatter(settlement: &Settlement, quarter: &Quarter) -> Vec<Placed> {
    let mut yards = Yards {
        settlement,
        beaten: beaten_ground(settlement, quarter),
        swept: (settlement.buildings[quarter.buildings.clone()].iter())
            .filter_map(|building| Some(building.platform?.whole.grown(SWEPT)))
            .collect(),
        taken: Vec::new(),
        dice: Dice::at(quarter.centre + 1.0),
        placed: Vec::new(),
    };
    for block in settlement.buildings[quarter.buildings.clone()]
        .iter()
        .flat_map(|house| house.blocks().into_iter().skip(1))
    {
        yards.line_stairs(block);
    }
    for district in &quarter.districts {
        let (centre, radius) = (district.centre, district.radius);
        let is_on_bank = settlement.terrain.shore_distance(centre) < radius;
        match (district.ground, is_on_bank) {
            (Ground::Pasture, false) => yards.strew(&PEN, 2, centre, 1.7 * radius),
            (Ground::Yard, true) => yards.strew(&ON_BANK, 12, centre, 2.6 * radius),
            (Ground::Yard, false) => yards.strew(&IN_YARD, 10, centre, 1.3 * radius),
            (Ground::Clay, _) => yards.strew(&BRICKS, 4, centre, 2.0 * radius),
            (Ground::Field, _) => yards.strew(&STOOKS, 8, centre, 1.2 * radius),
            _ => {}
        }
    }
    let houses = quarter.homes.len();
    for (piece, each, beyond) in
        [(MIDDEN, 1, 8.0), (IN_YARD, 8, 6.0), (LAID_OUT, 7, 10.0), (LITTER, 36, 18.0)]
    {
        yards.strew(&piece, each * houses, quarter.centre, quarter.radius + beyond);
    }
    yards.placed
}

fn cell(point: Vec2) -> IVec2 {
    (point / CELL).floor().as_ivec2()
}

/// How often each cell is crossed by a sample of the routes that villagers really take.
fn beaten_ground(settlement: &Settlement, quarter: &Quarter) -> HashMap<IVec2, u16> {
    let objects = &settlement.objects[quarter.objects.clone()];
    let starts: Vec<_> = objects.iter().filter_map(|object| object.slots.first()).collect();
    let mut beaten = HashMap::<_, u16>::default();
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
                for step in 0..steps as usize {
                    let count = beaten.entry(cell(from.lerp(to, step as f32 / steps))).or_default();
                    *count = count.saturating_add(1);
                }
            }
        }
    }
    beaten
}

impl Yards<'_> {
    /// Leans things on the open side of a flight of stairs, toward its high end.
    fn line_stairs(&mut self, stairs: Rect) {
        for (side, along) in
            [-1.0, 1.0].into_iter().flat_map(|side| [-0.15, 0.3, 0.75].map(|along| (side, along)))
        {
            let across = side * (stairs.half.x + FROM_WALL);
            let point = stairs.to_world(Vec2::new(across, along * stairs.half.y));
            if self.settlement.is_open_ground(point, 0.1) {
                self.placed.push(("stair_clutter", Position::on_ground(point), stairs.axis * side));
            }
        }
    }

    /// Sets down up to `count` of a piece, within `reach` of `centre`.
    fn strew(&mut self, piece: &Piece, count: usize, centre: Vec2, reach: f32) {
        let wanted = self.placed.len() + count;
        // Room for a large piece is harder to find.
        for _ in 0..count * TRIES * piece.radius.powi(2).ceil() as usize {
            if self.placed.len() == wanted {
                break;
            }
            let point =
                centre + self.dice.heading().xz() * reach * self.dice.between(0.0, 1.0).sqrt();
            if self.is_free(point, piece) {
                self.taken.push((point, piece.radius));
                self.placed.push((
                    piece.shape,
                    Position::on_ground(point),
                    self.dice.heading().xz(),
                ));
            }
        }
    }

    fn is_free(&self, point: Vec2, &Piece { radius, crossings, .. }: &Piece) -> bool {
        let (low, high) = (cell(point - radius), cell(point + radius));
        let mut cells =
            (low.x..=high.x).flat_map(|x| (low.y..=high.y).map(move |y| IVec2::new(x, y)));
        let is_under = |cell: IVec2| ((cell.as_vec2() + 0.5) * CELL).distance(point) < radius + 0.2;
        !cells.any(|cell| {
            is_under(cell) && self.beaten.get(&cell).is_some_and(|&count| count > crossings)
        }) && self.taken.iter().all(|&(other, room)| other.distance(point) > radius + room)
            && self.settlement.terrain.shore_distance(point) > radius + FROM_WATER
            && self.settlement.is_open_ground(point, radius)
            && self.swept.iter().all(|ground| ground.distance(point) > radius)
            && self.settlement.terrain.grade(Rect {
                centre: point,
                half: Vec2::splat(radius),
                axis: Vec2::X,
            }) < STEEPEST
    }
}
