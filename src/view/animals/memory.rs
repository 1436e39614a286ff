//! What villagers do can change at a stroke, so the animals that answer to them are eased from how
//! they were last drawn toward how they should be.

use std::{collections::BTreeMap, f32::consts::TAU};

use bevy::prelude::*;

use super::{
    Animal,
    fauna::Moment,
    trail::{Gait, Trail, Walk},
};
use crate::view::{noise::ramp, sketch::turn_to};

/// Seconds that getting up or lying down takes, at least.
const RISING: f32 = 1.3;
/// Metres and radians a second, at most.
const RUNNING: f32 = 4.0;
const TURNING: f32 = 9.0;
/// Over the last so many metres, one that has fallen behind goes over to the gait that it should have.
const ARRIVAL: f32 = 0.6;
/// Strides of a straight run, in the middle of which it is in full stride.
const RUN_UP: f32 = 12.0;

/// How the animals of a [`super::Fauna`] were in the last frame. One that was out of sight is
/// forgotten.
#[derive(Default)]
pub struct Memory {
    /// On screen at 1x.
    seconds: f64,
    /// By their places in the list that [`Self::ease`] is given.
    drawn: BTreeMap<usize, Animal>,
}

impl Memory {
    pub(super) fn ease(
        &mut self,
        wanted: impl Iterator<Item = Option<Animal>>,
        now: &Moment,
    ) -> Vec<Animal> {
        let seconds = (now.seconds - self.seconds).abs() as f32;
        let eased = wanted.enumerate().filter_map(|(index, wanted)| match self.drawn.get(&index) {
            Some(last) => Some((index, approach(last, wanted?, seconds, now))),
            None => Some((index, wanted?)),
        });
        *self = Self { seconds: now.seconds, drawn: eased.collect() };
        self.drawn.values().cloned().collect()
    }
}

fn approach(last: &Animal, wanted: Animal, seconds: f32, now: &Moment) -> Animal {
    let (from, to) = (last.place.translation.xz(), wanted.place.translation.xz());
    let rise = seconds / RISING;
    let risen = (last.lying - rise).max(0.0);
    let point = from.move_towards(to, RUNNING * seconds * (1.0 - risen));
    let (lying, mut animal) = if from.distance(to) <= point.distance(from) + 1e-4 {
        (wanted.lying.clamp(risen, last.lying + rise), wanted)
    } else {
        (risen, catch_up(last, wanted, point, now))
    };
    let turn = TURNING * seconds * (1.0 - risen);
    animal.place.rotation = last.place.rotation.rotate_towards(animal.place.rotation, turn);
    let feeding = animal.feeding.clamp(last.feeding - 2.0 * rise, last.feeding + 2.0 * rise);
    Animal { lying, feeding: feeding.min(1.0 - lying), ..animal }
}

/// At `point`, trotting straight for where it should be.
fn catch_up(last: &Animal, wanted: Animal, point: Vec2, now: &Moment) -> Animal {
    let (who, species) = (wanted.who, now.bestiary.get(wanted.who.species));
    let (from, to) = (last.place.translation.xz(), wanted.place.translation.xz());
    let (heading, stride) = ((to - from).normalize_or(Vec2::X), who.stride(now.bestiary));
    let run = Walk::new(0.0, RUN_UP * stride, stride, Gait::Trot);
    let cycle = last.phase / TAU + from.distance(point) / run.stride();
    let run = run.after((run.cycles / 2.0).floor() + cycle.fract());
    let start = point - heading * run.metres();
    let trail = Trail::open([start, start + heading]);
    let mut animal = Animal::walking(who, species, (&trail, 0.0), run, now.seconds, &now.ground());

    let arrived = ramp(ARRIVAL, 0.0, point.distance(to));
    animal.place.rotation = turn_to(heading).slerp(wanted.place.rotation, arrived);
    if let (Some(steps), Some(legs)) = (&mut animal.steps, &species.legs) {
        for (limb, step) in steps.iter_mut().enumerate() {
            let own = wanted.steps.map_or(legs.joints(limb)[2], |steps| steps[limb].0);
            step.0 = step.0.lerp(own, arrived);
        }
    }
    Animal { vigour: 1.0.lerp(wanted.vigour, arrived), feeding: 0.0, ..animal }
}
