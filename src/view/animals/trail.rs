//! Ways over the ground, and where the body and each hoof are along them during a walk.

use bevy::prelude::*;

use crate::view::noise::ramp;

/// Corners are rounded over this many metres either side.
const ROUNDING: f32 = 0.45;

pub struct Trail {
    /// Each point, after the metres to it.
    points: Vec<(f32, Vec2)>,
    is_closed: bool,
}

impl Trail {
    /// It goes straight on beyond both ends.
    pub fn open(through: impl IntoIterator<Item = Vec2>) -> Self {
        let mut points: Vec<(f32, Vec2)> = Vec::new();
        for point in through {
            match points.last() {
                None => points.push((0.0, point)),
                Some(&(_, last)) if last.distance(point) < 0.01 => {}
                Some(&(metres, last)) => points.push((metres + last.distance(point), point)),
            }
        }
        Self { points, is_closed: false }
    }

    pub fn closed(through: &[Vec2]) -> Self {
        Self { is_closed: true, ..Self::open(through.iter().chain(through.first()).copied()) }
    }

    pub fn length(&self) -> f32 {
        self.points.last().map_or(0.0, |point| point.0)
    }

    fn point(&self, metres: f32) -> Vec2 {
        let metres = if self.is_closed { metres.rem_euclid(self.length()) } else { metres };
        let next = self.points.partition_point(|point| point.0 < metres);
        let next = next.clamp(1, self.points.len() - 1);
        let (from, to) = (self.points[next - 1], self.points[next]);
        from.1.lerp(to.1, f32::inverse_lerp(from.0, to.0, metres))
    }

    /// The place so far along, and the way that it leads there.
    pub fn at(&self, metres: f32) -> (Vec2, Vec2) {
        let near = [-1.0, -0.5, 0.0, 0.5, 1.0].map(|step| self.point(metres + step * ROUNDING));
        let onward = near[4] + near[3] - near[1] - near[0];
        (near.iter().sum::<Vec2>() / 5.0, onward.normalize_or(Vec2::X))
    }
}

#[derive(Clone, Copy)]
pub enum Gait {
    Walk,
    Trot,
}

impl Gait {
    /// When in a cycle each limb leaves the ground, and the share of the cycle that it swings for.
    fn beats(self) -> ([f32; 4], f32) {
        match self {
            Self::Walk => ([0.235, 0.7, 0.0, 0.465], 0.3),
            Self::Trot => ([0.0, 0.5, 0.5, 0.0], 0.5),
        }
    }

    /// Against the stride of a walk.
    fn reach(self) -> f32 {
        match self {
            Self::Walk => 1.0,
            Self::Trot => 1.4,
        }
    }
}

/// From standing square at one distance along a trail to standing square at another.
#[derive(Clone, Copy)]
pub struct Walk {
    from: f32,
    to: f32,
    gait: Gait,
    /// Of all four legs. The first and the last cover half a stride each.
    pub cycles: f32,
    /// How many of those are done.
    pub done: f32,
}

impl Walk {
    pub fn new(from: f32, to: f32, stride: f32, gait: Gait) -> Self {
        let cycles = ((to - from) / (stride * gait.reach())).ceil().max(1.0) + 1.0;
        Self { from, to, gait, cycles, done: 0.0 }
    }

    pub fn after(self, cycles: f32) -> Self {
        Self { done: cycles.clamp(0.0, self.cycles), ..self }
    }

    fn metres_after(&self, cycles: f32) -> f32 {
        let cycles = cycles.clamp(0.0, self.cycles);
        let (starting, stopping) = (cycles.min(1.0), (cycles + 1.0 - self.cycles).max(0.0));
        let strides = cycles - starting + (starting * starting - stopping * stopping) / 2.0;
        self.from.lerp(self.to, strides / (self.cycles - 1.0))
    }

    /// The metres of one cycle in full stride.
    pub fn stride(&self) -> f32 {
        (self.to - self.from) / (self.cycles - 1.0)
    }

    pub fn metres(&self) -> f32 {
        self.metres_after(self.done)
    }

    /// From 0 at rest to 1 in full stride.
    pub fn vigour(&self) -> f32 {
        ramp(0.0, 1.0, self.done.min(self.cycles - self.done))
    }

    /// Where the body is when it stands over a limb's last footprint and over its next, and how far
    /// the hoof has swung from the one to the other.
    pub fn step(&self, limb: usize) -> ([f32; 2], f32) {
        let (starts, swing) = self.gait.beats();
        let steps = (self.done - starts[limb]).floor().clamp(0.0, self.cycles - 1.0);
        let footprint = |steps: f32| {
            if steps <= 0.0 {
                self.from
            } else if steps >= self.cycles {
                self.to
            } else {
                self.metres_after(steps + starts[limb] - (1.0 - swing) / 2.0)
            }
        };
        let swung = ((self.done - starts[limb] - steps) / swing).clamp(0.0, 1.0);
        ([footprint(steps), footprint(steps + 1.0)], swung)
    }
}
