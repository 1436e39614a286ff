//! Where an object's users stand: evenly by its layout, and outdoors a little out of line.

use std::f32::consts::TAU;

use glam::{Vec2, vec2};
use rand::RngExt;

use super::geometry::GOLDEN_ANGLE;
use crate::content::{Layout, ObjectKind, Stream};

/// A point in the object's own frame, and the direction faced there.
pub(super) type Stance = (Vec2, Vec2);

/// Straying brings no two people, nor their work, nearer than this many metres.
const ELBOW_ROOM: f32 = 0.9;
/// How far in front of someone their work lies.
const WORK: f32 = 0.55;
/// From a slot that has strayed to the edge of the footprint, at least.
const INSET: f32 = 0.25;

pub(super) fn even(kind: &ObjectKind) -> impl Iterator<Item = Stance> {
    let count = f32::from(kind.slots);
    (0..kind.slots).map(move |slot| {
        let index = f32::from(slot);
        match kind.layout {
            Layout::Ring { radius } => {
                let outward = Vec2::from_angle(TAU * index / count).rotate(Vec2::NEG_Y);
                (outward * radius, -outward)
            }
            Layout::Row { spacing } => {
                (vec2((index - (count - 1.0) / 2.0) * spacing, 0.0), Vec2::Y)
            }
            Layout::Pairs { spacing } => {
                let along = f32::from(slot / 2) - f32::from((kind.slots - 1) / 2) / 2.0;
                let side = if slot % 2 == 0 { -1.0 } else { 1.0 };
                (vec2(along * spacing, side * 0.5), Vec2::NEG_Y * side)
            }
            Layout::Scatter { radius } => {
                let point = Vec2::from_angle(index * GOLDEN_ANGLE)
                    * radius
                    * ((index + 0.5) / count).sqrt();
                (point, Vec2::from_angle(index * 4.0))
            }
        }
    })
}

pub(super) fn half_footprint(kind: &ObjectKind) -> Vec2 {
    let reach = even(kind).fold(Vec2::ZERO, |reach, (point, _)| reach.max(point.abs()));
    match kind.layout {
        Layout::Ring { radius } | Layout::Scatter { radius } => Vec2::splat(radius + 0.45),
        Layout::Row { .. } => reach + vec2(0.45, 1.0),
        Layout::Pairs { .. } => reach + 0.5,
    }
}

/// The even stances, each moved and turned by chance where there is room. `suits` says whether
/// someone may go from one point to another.
pub(super) fn uneven(
    kind: &ObjectKind,
    suits: impl Fn(Vec2, Vec2) -> bool,
    random: &mut Stream,
) -> Vec<Stance> {
    const TRIES: usize = 12;
    let mut stances: Vec<_> = even(kind).collect();
    // Partners move as one, so that they still face each other.
    let together = match kind.layout {
        Layout::Scatter { .. } => return stances,
        Layout::Ring { .. } if kind.slots == 2 && kind.solid == 0.0 => return stances,
        Layout::Pairs { .. } => 2,
        Layout::Ring { .. } | Layout::Row { .. } => 1,
    };
    let bounds = half_footprint(kind) - INSET;
    let shares_work = matches!(kind.layout, Layout::Ring { .. });
    let gap = |(one, facing): Stance, (other, toward): Stance| {
        let between_work = (one + WORK * facing).distance(other + WORK * toward);
        one.distance(other).min(if shares_work { f32::MAX } else { between_work })
    };
    for first in (0..stances.len()).step_by(together) {
        let group = first..(first + together).min(stances.len());
        let middle = stances[group.clone()].iter().map(|&(point, _)| point).sum::<Vec2>()
            / group.len() as f32;
        let fits = |from: Stance, to: Stance| {
            let mut others = stances[..group.start].iter().chain(&stances[group.end..]);
            to.0.abs().cmple(bounds).all()
                && suits(from.0, to.0)
                && others.all(|&other| gap(to, other) >= gap(from, other).min(ELBOW_ROOM))
        };
        let found = (0..TRIES)
            .map(|_| Stray::draw(kind, middle, random))
            .find(|stray| stances[group.clone()].iter().all(|&from| fits(from, stray.apply(from))));
        if let Some(stray) = found {
            stances[group].iter_mut().for_each(|stance| *stance = stray.apply(*stance));
        }
    }
    stances
}

/// A turn about a pivot, then a step.
struct Stray {
    pivot: Vec2,
    turn: Vec2,
    step: Vec2,
}

impl Stray {
    /// For those at `middle`. Anyone who works at a solid core keeps their distance and faces it.
    fn draw(kind: &ObjectKind, middle: Vec2, random: &mut Stream) -> Self {
        let [along, depth, turn] = [(); 3].map(|()| random.random_range(-1.0_f32..1.0));
        let round = 0.3 * along * TAU / f32::from(kind.slots.max(3));
        // Radians, and metres.
        let (pivot, turn, step) = match (kind.layout, kind.solid > 0.0) {
            (Layout::Ring { .. }, true) => (Vec2::ZERO, round, Vec2::ZERO),
            (Layout::Ring { .. }, false) => {
                let place = Vec2::from_angle(round).rotate(middle) * (1.0 + 0.14 * depth);
                (middle, round + 0.35 * turn, place - middle)
            }
            (Layout::Row { spacing }, true) => (middle, 0.0, Vec2::X * 0.3 * spacing * along),
            // Mostly backward, as the object's own things lie in front.
            (Layout::Row { spacing }, false) => {
                (middle, 0.6 * turn, vec2(0.35 * spacing * along, 0.42 * depth - 0.32))
            }
            (Layout::Pairs { spacing }, _) => {
                (middle, 0.6 * turn, vec2(0.25 * spacing * along, 0.3 * depth))
            }
            (Layout::Scatter { .. }, _) => (middle, 0.0, Vec2::ZERO),
        };
        Self { pivot, turn: Vec2::from_angle(turn), step }
    }

    fn apply(&self, (point, facing): Stance) -> Stance {
        (self.pivot + self.turn.rotate(point - self.pivot) + self.step, self.turn.rotate(facing))
    }
}
