//! Rectangles at any angle on the map.

use glam::Vec2;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Rect {
    pub centre: Vec2,
    /// Half its size along each local axis.
    pub half: Vec2,
    /// The unit direction of local +x. Local +y is its `perp`.
    pub axis: Vec2,
}

/// The corners of a square round the origin, in order round it.
pub(super) const CORNER_SIGNS: [Vec2; 4] =
    [Vec2::new(-1.0, -1.0), Vec2::new(1.0, -1.0), Vec2::new(1.0, 1.0), Vec2::new(-1.0, 1.0)];

/// The turn, in radians, from each of a sunflower's seeds to the next.
pub(super) const GOLDEN_ANGLE: f32 = 2.399_963;

/// Rises smoothly from 0 to 1 as `share` does, and is level beyond.
#[inline]
pub fn smoothstep(share: f32) -> f32 {
    let share = share.clamp(0.0, 1.0);
    share * share * (3.0 - 2.0 * share)
}

/// The unit direction of a compass bearing in degrees.
pub(super) fn bearing(degrees: f32) -> Vec2 {
    Vec2::from_angle(degrees.to_radians()).rotate(Vec2::NEG_Y)
}

impl Rect {
    /// The ground that is crossed last by someone who arrives at `point` going `onward`.
    pub(super) fn before(point: Vec2, onward: Vec2, depth: f32, width: f32) -> Self {
        Self {
            centre: point - onward * depth / 2.0,
            half: Vec2::new(depth, width) / 2.0,
            axis: onward,
        }
    }

    pub fn to_world(&self, local: Vec2) -> Vec2 {
        self.centre + self.axis.rotate(local)
    }

    pub fn to_local(&self, point: Vec2) -> Vec2 {
        let offset = point - self.centre;
        Vec2::new(self.axis.dot(offset), self.axis.perp_dot(offset))
    }

    /// The rectangle between two local points.
    pub fn part(&self, from: Vec2, to: Vec2) -> Rect {
        Rect {
            centre: self.to_world(from.midpoint(to)),
            half: (to - from).abs() / 2.0,
            axis: self.axis,
        }
    }

    pub fn grown(&self, margin: f32) -> Rect {
        Rect { half: self.half + margin, ..*self }
    }

    pub fn corners(&self) -> [Vec2; 4] {
        CORNER_SIGNS.map(|signs| self.to_world(signs * self.half))
    }

    pub fn contains(&self, point: Vec2) -> bool {
        self.to_local(point).abs().cmple(self.half).all()
    }

    /// The point of this rectangle that is nearest to `point`.
    pub fn nearest(&self, point: Vec2) -> Vec2 {
        self.to_world(self.to_local(point).clamp(-self.half, self.half))
    }

    pub fn distance(&self, point: Vec2) -> f32 {
        self.nearest(point).distance(point)
    }

    /// Its corners, and evenly spaced points between them.
    pub(super) fn perimeter(self) -> impl Iterator<Item = Vec2> {
        const STEPS: usize = 8;
        let corners = self.corners();
        (0..4 * STEPS).map(move |index| {
            let (side, step) = (index / STEPS, index % STEPS);
            corners[side].lerp(corners[(side + 1) % 4], step as f32 / STEPS as f32)
        })
    }

    /// Half its length as seen along a unit `direction`.
    pub(super) fn reach(&self, direction: Vec2) -> f32 {
        self.half.x * self.axis.dot(direction).abs()
            + self.half.y * self.axis.perp_dot(direction).abs()
    }

    pub fn overlaps(&self, other: &Rect) -> bool {
        let apart = other.centre - self.centre;
        // Most pairs are far apart, which this finds cheaply.
        if apart.abs().max_element() > (self.half + other.half).element_sum() {
            return false;
        }
        [self.axis, self.axis.perp(), other.axis, other.axis.perp()].into_iter().all(|direction| {
            apart.dot(direction).abs() < self.reach(direction) + other.reach(direction)
        })
    }

    /// Whether the straight line from `a` to `b` passes through it.
    pub fn is_crossed(&self, a: Vec2, b: Vec2) -> bool {
        let (a, b) = (self.to_local(a), self.to_local(b));
        let (middle, reach) = (a.midpoint(b), (b - a) / 2.0);
        middle.abs().cmplt(self.half + reach.abs()).all()
            && middle.perp_dot(reach).abs()
                <= self.half.x * reach.y.abs() + self.half.y * reach.x.abs()
    }
}
