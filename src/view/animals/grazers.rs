//! The herd that stands round whoever herds it: each beast has a patch of its own among the slots
//! of an object, where it feeds, takes a step to and fro, and lies down to rest.

use bevy::prelude::*;

use super::{
    Animal, Bestiary, Individual,
    fauna::Moment,
    herds::{BANK, Band, VERGE, is_within},
    individual::Spot,
    stations::{Milker, shaped},
    trail::{Gait, Trail, Walk},
};
use crate::{
    content::Ground,
    settlement::{Building, Object, Quarter},
    sim::Simulation,
    view::noise::{Dice, lattice},
};

/// Places tried for each, ever farther from the object.
const TRIES: usize = 160;
/// In units of its size: the step that it takes, how far ahead of its middle the discs that make
/// its patch lie, and their radius.
const STEP: f32 = 0.25;
const PATCH: [f32; 4] = [-0.22, 0.08, 0.38, 0.62];
const GIRTH: f32 = 0.29;
/// Metres left free round a slot.
const ELBOW_ROOM: f32 = 0.85;
/// Radians by which they stray from facing the same way.
const SCATTER: f32 = 1.3;
/// Seconds from one step to the next, at least, and for a cycle of the legs at size 1.
const PAUSE: f32 = 11.0;
const CYCLE: f32 = 1.1;
/// Seconds that a rest by day lasts, and the share of the time spent so.
const REST: f64 = 90.0;
const RESTING: f32 = 0.14;

/// A middle and a radius.
type Disc = (Vec2, f32);

fn patch(who: &Individual, (point, facing): Spot) -> [Disc; 4] {
    PATCH.map(|ahead| (point + facing * ahead * who.size, GIRTH * who.size))
}

pub struct Grazer {
    who: Individual,
    point: Vec2,
    trail: Trail,
}

impl Grazer {
    /// One that finds no room is left out.
    pub fn all(
        quarter: &Quarter,
        simulation: &Simulation,
        bestiary: &Bestiary,
        (bands, milkers): (&[Band], &[Milker]),
    ) -> Vec<Self> {
        let settlement = simulation.settlement();
        let mut taken: Vec<Disc> =
            milkers.iter().flat_map(|one| patch(&one.who, one.spot)).collect();
        let mut grazers = Vec::new();
        for gathering in &bestiary.gatherings {
            let folds: Vec<_> =
                shaped(&gathering.shape, quarter, simulation).map(|at| at.1).collect();
            let slots = folds.iter().flat_map(|fold| &fold.slots);
            taken.extend(slots.map(|slot| (slot.position.point, ELBOW_ROOM)));
            let is_fold = |object: &Object| folds.iter().any(|fold| std::ptr::eq(*fold, object));
            let things =
                (settlement.objects[quarter.objects.clone()].iter()).filter_map(|object| {
                    if is_fold(object) { object.core } else { Some(object.footprint) }
                });
            let houses = settlement.buildings[quarter.buildings.clone()].iter();
            let blocked: Vec<_> = houses.flat_map(Building::blocks).chain(things).collect();
            let is_free = |(at, radius): Disc, taken: &[Disc]| {
                taken.iter().all(|other| other.0.distance(at) > other.1 + radius)
                    && !blocked.iter().any(|rect| rect.grown(radius).contains(at))
                    && !bands.iter().any(|band| band.passes(at, radius))
                    && !is_within(at, Ground::Field, |radius| radius, quarter)
                    && settlement.terrain.shore_distance(at) > BANK
            };
            for middle in folds.iter().map(|fold| fold.position.point) {
                let dice = &mut Dice::at(middle);
                let drift = dice.angle();
                // A herd that is gathered on or beside a pasture does not spill past its verge.
                let is_pasture = |at, beyond: f32| {
                    is_within(at, Ground::Pasture, |radius| VERGE * radius + beyond, quarter)
                };
                let keeps_to_ground =
                    |spot: &Spot| is_pasture(spot.0, 0.0) || !is_pasture(middle, gathering.radius);
                for name in gathering.species.chunks(1) {
                    let adult = Individual::new(name, bestiary, dice);
                    let is_young = dice.between(0.0, 1.0) < gathering.young;
                    let who = if is_young { adult.young() } else { adult };
                    let spots = (0..TRIES).map(|tried| {
                        let out = gathering.radius * (tried as f32 / TRIES as f32).sqrt();
                        let facing = Vec2::from_angle(drift + dice.about(SCATTER));
                        (middle + dice.heading().xz() * out, facing)
                    });
                    let fits =
                        |spot: &Spot| patch(&who, *spot).iter().all(|at| is_free(*at, &taken));
                    if let Some((point, facing)) = spots.filter(keeps_to_ground).find(fits) {
                        taken.extend(patch(&who, (point, facing)));
                        grazers.push(Self {
                            who,
                            point,
                            trail: Trail::open([point, point + facing]),
                        });
                    }
                }
            }
        }
        grazers
    }

    pub(super) fn at(&self, now: &Moment) -> Option<Animal> {
        let who = self.who;
        now.may_see_ground(self.point, who.size).then(|| {
            let resting = who.whim(6, now.seconds, (REST, 0.03), |roll| f32::from(roll < RESTING));
            let lying = resting.max(now.sleep(&who));
            let pause = PAUSE * (1.0 + lattice(IVec2::ONE, who.salt));
            let turns = now.seconds / f64::from(pause) + f64::from(lattice(IVec2::X, who.salt));
            let step = STEP * who.size;
            let (from, to) = if turns % 2.0 < 1.0 { (0.0, step) } else { (step, 0.0) };
            // The step shrinks to nothing as it lies down.
            let [from, to] = [from, to].map(|metres| metres * (1.0 - lying));
            let cycles = turns.fract() as f32 * pause / (CYCLE * who.size.sqrt());
            let walk = Walk::new(from, to, step.max(who.stride(now.bestiary)), Gait::Walk);
            let (species, way) = (now.bestiary.get(who.species), (&self.trail, 0.0));
            let animal =
                Animal::walking(who, species, way, walk.after(cycles), now.seconds, &now.ground());
            Animal { vigour: animal.vigour * (1.0 - lying), ..animal }.resting(lying)
        })
    }
}
