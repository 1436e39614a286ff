//! Animals that belong to an object: those that stand to be milked, and those that visit.

use bevy::prelude::*;

use super::{
    Animal, Bestiary, Individual,
    bestiary::{Part, Station},
    fauna::Moment,
    individual::Spot,
    trail::{Gait, Trail, Walk},
};
use crate::{
    content::Id,
    settlement::{Object, ObjectId, Quarter, Surface},
    sim::Simulation,
    view::noise::{Dice, ramp},
};

/// Metres round a standing animal's middle.
const REACH: f32 = 1.0;
/// The shares of its path at which a visitor stops to feed.
const STOPS: [f32; 7] = [0.0, 0.34, 0.42, 0.5, 0.58, 0.66, 1.0];
/// How far under the ground a visitor starts, in units of its size.
const SUNK: f32 = 0.55;
/// Cycles of the legs a second.
const TROTTING: f32 = 2.2;
const WALKING: f32 = 1.0;

/// The objects on a quarter's ground that have a shape.
pub fn shaped<'a>(
    shape: &'a str,
    quarter: &Quarter,
    simulation: &'a Simulation,
) -> impl Iterator<Item = (ObjectId, &'a Object)> {
    let all = quarter.objects.clone().map(ObjectId::new);
    all.map(|id| (id, simulation.settlement().object(id))).filter(move |(_, object)| {
        object.position.surface == Surface::Ground
            && simulation.scene().objects[object.kind].shape == shape
    })
}

/// A point to the left of a place and ahead of it.
fn beside(point: Vec2, facing: Vec2, offset: Vec2) -> Vec2 {
    point + facing * offset.y - facing.perp() * offset.x
}

/// Side on to a slot, with its udder at the hands of whoever kneels there.
fn tether(station: &Station, point: Vec2, facing: Vec2, bestiary: &Bestiary) -> (Individual, Spot) {
    let dice = &mut Dice::at(point + facing);
    let adult = Individual::new(&station.species, bestiary, dice);
    let species = bestiary.get(adult.species);
    let who = Individual { size: species.size, udder: 1.0, horns: adult.horns.min(1.0), ..adult };
    let heading = -facing.perp();
    let middle =
        beside(point, facing, station.udder) - heading * species.root(Part::Udder).z * who.size;
    (who, (middle, heading))
}

/// What stands, on level ground, before someone at the origin who uses an object with a shape.
pub fn at_slot(shape: &str, facing: Vec2, bestiary: &Bestiary) -> Vec<Animal> {
    let stations = bestiary.stations.iter().filter(|station| station.shape == shape);
    let stand = |station| {
        let (who, spot) = tether(station, Vec2::ZERO, facing, bestiary);
        let animal = Animal::standing(who, bestiary.get(who.species), spot, 0.0, &|_| 0.0);
        Animal { feeding: 0.0, ..animal }
    };
    stations.map(stand).collect()
}

pub struct Milker {
    pub who: Individual,
    pub spot: Spot,
    object: ObjectId,
}

impl Milker {
    pub fn all(quarter: &Quarter, simulation: &Simulation, bestiary: &Bestiary) -> Vec<Self> {
        let mut milkers = Vec::new();
        for station in &bestiary.stations {
            for (id, object) in shaped(&station.shape, quarter, simulation) {
                milkers.extend(object.slots.iter().map(|slot| {
                    let (who, spot) = tether(station, slot.position.point, slot.facing, bestiary);
                    Self { who, spot, object: id }
                }));
            }
        }
        milkers
    }

    pub(super) fn at(&self, now: &Moment) -> Option<Animal> {
        now.may_see_ground(self.spot.0, REACH).then(|| {
            let (species, sleep) = (now.bestiary.get(self.who.species), now.sleep(&self.who));
            let is_wanted = sleep > 0.0 && now.simulation.object(self.object).slots_held > 0;
            Animal::standing(self.who, species, self.spot, now.seconds, &now.ground())
                .resting(if is_wanted { 0.0 } else { sleep })
        })
    }
}

pub struct Caller {
    who: Individual,
    trail: Trail,
    object: ObjectId,
}

impl Caller {
    pub fn all(
        quarter: &Quarter,
        simulation: &Simulation,
        bestiary: &Bestiary,
        dice: &mut Dice,
    ) -> Vec<Self> {
        let mut callers = Vec::new();
        for visitor in &bestiary.visitors {
            for (id, object) in shaped(&visitor.shape, quarter, simulation) {
                let (point, facing) = (object.position.point, object.footprint.axis.perp());
                let trail = Trail::open(visitor.path.iter().map(|at| beside(point, facing, *at)));
                let who = Individual::new(&visitor.species, bestiary, dice);
                callers.extend((trail.length() > 0.0).then_some(Self { who, trail, object: id }));
            }
        }
        callers
    }

    /// It trots out as the visit begins, roots its way along, and trots off as the visit ends.
    pub(super) fn at(&self, now: &Moment) -> Option<Animal> {
        let (simulation, length) = (now.simulation, self.trail.length());
        let ends = simulation.visit_ends(self.object)?;
        let object = simulation.settlement().object(self.object);
        let compression = simulation.scene().compression;
        let lasts = simulation.scene().objects[object.kind].visits?.seconds as f32 / compression;
        let gone = lasts - (ends.0 as f64 - now.clock) as f32 / compression;
        let (stride, last) = (self.who.stride(now.bestiary), STOPS.len() - 2);
        let leg = ((gone / lasts * last as f32).round() as usize).min(last);
        let (gait, rate) =
            if leg == 0 || leg == last { (Gait::Trot, TROTTING) } else { (Gait::Walk, WALKING) };
        let walk = Walk::new(STOPS[leg] * length, STOPS[leg + 1] * length, stride, gait);
        let share = leg as f32 / last as f32;
        let walk = walk.after((gone - share * lasts) * rate + share * walk.cycles);
        now.may_see_ground(object.position.point, length).then(|| {
            let (species, way) = (now.bestiary.get(self.who.species), (&self.trail, 0.0));
            // It heaves itself out of the mud, and sinks there again, so that it never pops.
            let hidden = ramp(0.9, 0.0, walk.metres().min(length - walk.metres()));
            let mut animal =
                Animal::walking(self.who, species, way, walk, now.seconds, &now.ground());
            animal.place.translation.y -= SUNK * self.who.size * hidden * hidden;
            animal.resting(hidden)
        })
    }
}
