//! Flocks that wheel over the water, and waders that stand in it.

use std::f64::consts::TAU;

use bevy::prelude::*;

use super::{Animal, Bestiary, Individual, fauna::Moment};
use crate::{
    settlement::{Quarter, Settlement, WATER_LEVEL},
    view::{
        noise::{Dice, ramp},
        sketch::lift,
    },
};

/// Places tried for water, out to so many metres beyond the houses.
const TRIES: usize = 300;
const FARTHEST: f32 = 160.0;
/// Metres of water that a wader stands in, and that it keeps from people's things and other waders.
const WADING: f32 = 0.32;
const SHYNESS: f32 = 3.0;
const TERRITORY: f32 = 8.0;
/// At dusk a flock leaves for a roost so many metres away, over so many seconds on screen.
const ROOST: f32 = 700.0;
const LEAVING: f32 = 160.0;
/// In units of a bird's size, the distance between neighbours.
const SPACING: f32 = 1.5;
const GRAVITY: f32 = 9.8;

/// Some water at least `beyond` metres outside the houses, deeper than a wader stands in.
fn find_water(
    beyond: f32,
    quarter: &Quarter,
    settlement: &Settlement,
    dice: &mut Dice,
) -> Option<Vec2> {
    let out = |tried: usize| quarter.radius + beyond + FARTHEST * tried as f32 / TRIES as f32;
    (0..TRIES)
        .map(|tried| quarter.centre + dice.heading().xz() * out(tried))
        .find(|point| settlement.terrain.height(*point) < WATER_LEVEL - WADING)
}

pub struct Flight {
    /// A place in the bestiary's flocks.
    flock: usize,
    centre: Vec3,
    /// The long axis of its round, and the way to its roost.
    axis: Vec2,
    /// Each with its place beside and above the leader's line, and its seconds behind.
    birds: Vec<(Individual, Vec3, f32)>,
}

impl Flight {
    pub fn all(
        quarter: &Quarter,
        settlement: &Settlement,
        bestiary: &Bestiary,
        dice: &mut Dice,
    ) -> Vec<Self> {
        let flights = bestiary.flocks.iter().enumerate().filter_map(|(index, flock)| {
            let centre = lift(
                find_water(0.8 * flock.radius, quarter, settlement, dice)?,
                WATER_LEVEL + flock.height,
            );
            let start = dice.between(0.0, 60.0);
            let bird = |rank: usize| {
                let who = Individual::new(&flock.species, bestiary, dice);
                let gap = SPACING * who.size;
                let spread = gap * (rank as f32).sqrt();
                let offset = dice.heading() * spread + Vec3::Y * dice.about(0.5 * spread);
                (who, offset, start + 0.6 * gap * rank as f32 / flock.speed)
            };
            let birds = (0..flock.head).map(bird).collect();
            Some(Self { flock: index, centre, axis: dice.heading().xz(), birds })
        });
        flights.collect()
    }

    pub(super) fn at<'a>(&'a self, now: &'a Moment) -> impl Iterator<Item = Animal> + 'a {
        let flock = &now.bestiary.flocks[self.flock];
        let away = ramp(-0.5 * LEAVING, 0.5 * LEAVING, now.night());
        let centre = self.centre + lift(self.axis, 0.05) * ROOST * away * away;
        let is_seen = away < 1.0 && (now.may_see)(centre, 1.6 * flock.radius);
        let place = move |seconds: f64| {
            let angle = seconds * f64::from(flock.speed / flock.radius);
            let wave = |rate: f64, shift: f64| (angle * rate + shift).sin() as f32;
            let round = Vec2::new(wave(1.0, TAU / 4.0), 0.75 * wave(1.0, 0.0));
            let drift = Vec2::new(wave(0.37, 1.0), wave(0.61, 0.0)) * 0.35;
            let climb = 0.25 * flock.height * wave(0.83, 2.0);
            lift(self.axis.rotate(round + drift) * flock.radius, climb)
        };
        self.birds.iter().filter(move |_| is_seen).map(move |&(who, offset, behind)| {
            let seconds = now.seconds - f64::from(behind);
            let [before, here, after] = [-0.5, 0.0, 0.5].map(|step| place(seconds + step));
            // It banks so that its wings bear against both its weight and the turn.
            let up = Vec3::Y * GRAVITY + 8.0 * (before + after - 2.0 * here);
            let bob = who.whim(7, now.seconds, (2.5, 1.0), |roll| roll - 0.5) * who.size;
            let transform = Transform::from_translation(centre + here + offset + Vec3::Y * bob)
                .looking_to(before - after, up)
                .with_scale(Vec3::splat(who.size));
            let beats = now.seconds * f64::from(flock.beats) + f64::from(who.salt) * 0.618;
            Animal {
                vigour: who
                    .whim(8, now.seconds, (2.2, 0.2), |roll| f32::from(roll > flock.gliding)),
                phase: (beats.fract() * TAU) as f32,
                ..Animal::placed(who, transform, now.seconds)
            }
        })
    }
}

pub struct Wading {
    who: Individual,
    point: Vec2,
    facing: Vec2,
}

impl Wading {
    pub fn all(
        quarter: &Quarter,
        settlement: &Settlement,
        bestiary: &Bestiary,
        dice: &mut Dice,
    ) -> Vec<Self> {
        let mut waders: Vec<Self> = Vec::new();
        for wader in &bestiary.waders {
            for _ in 0..wader.count {
                let found = (0..TRIES / 10).find_map(|tried| {
                    let deep = find_water(SHYNESS * tried as f32, quarter, settlement, dice)?;
                    let point = shallows(deep, dice.heading().xz(), settlement)?;
                    let is_alone =
                        waders.iter().all(|other| other.point.distance(point) > TERRITORY);
                    let mut things = settlement.objects[quarter.objects.clone()].iter();
                    let is_quiet =
                        things.all(|object| !object.footprint.grown(SHYNESS).contains(point));
                    (is_alone && is_quiet).then_some(point)
                });
                let who = Individual::new(&wader.species, bestiary, dice);
                waders.extend(found.map(|point| Self { who, point, facing: dice.heading().xz() }));
            }
        }
        waders
    }

    pub(super) fn at(&self, now: &Moment) -> Option<Animal> {
        now.may_see_ground(self.point, self.who.size).then(|| {
            let (species, bed) = (now.bestiary.get(self.who.species), now.ground()(self.point));
            let bird = Animal::standing(
                self.who,
                species,
                (self.point, self.facing),
                now.seconds,
                &|_| bed,
            );
            Animal { feeding: bird.feeding * (1.0 - now.sleep(&self.who)), ..bird }
        })
    }
}

/// Where the water is just deep enough to wade in, going one way from some that is deeper.
fn shallows(deep: Vec2, way: Vec2, settlement: &Settlement) -> Option<Vec2> {
    let mut steps = (0..TRIES).map(|step| deep + way * 0.15 * step as f32);
    steps.find(|point| settlement.terrain.height(*point) > WATER_LEVEL - WADING)
}
