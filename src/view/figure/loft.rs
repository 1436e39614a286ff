//! A solid drawn as level cross-sections, as a sculptor's front and side views give them.

use bevy::prelude::*;
use serde::Deserialize;

/// Metres between the sections that are worked out in advance.
const STEP: f32 = 0.001;
/// Within this many metres up or down, the side counts as straight.
const SLIGHT: f32 = 0.003;
/// Between an ellipse, 0, and a rounded square, 1.
const SQUARENESS: f32 = 0.3;

/// Written from the bottom up, each section as its height, the x of its middle, half its width,
/// and the z of its back and of its front.
#[derive(Deserialize, Clone)]
#[serde(try_from = "Vec<(f32, f32, f32, f32, f32)>")]
pub struct Loft {
    pub bounds: Aabb3d,
    /// The middle in x and z, then the radii in x and z; and how those change with height.
    sections: Vec<(Vec4, Vec4)>,
}

impl TryFrom<Vec<(f32, f32, f32, f32, f32)>> for Loft {
    type Error = &'static str;

    fn try_from(written: Vec<(f32, f32, f32, f32, f32)>) -> Result<Self, Self::Error> {
        if written.len() < 2 || written.windows(2).any(|pair| pair[0].0 >= pair[1].0) {
            return Err("a loft needs two sections or more, from the bottom up");
        }
        let last = written.len() - 1;
        let height = |index: usize| written[index].0;
        let section = |index: usize| {
            let (_, x, half_width, back, front) = written[index];
            Vec4::new(x, back.midpoint(front), half_width, (front - back) / 2.0)
        };
        let slope = |index: usize| {
            let (below, above) = (index.saturating_sub(1), (index + 1).min(last));
            (section(above) - section(below)) / (height(above) - height(below))
        };
        let steps = 0..=((height(last) - height(0)) / STEP).ceil() as usize;
        let sections: Vec<_> = steps
            .map(|step| {
                let y = height(0) + step as f32 * STEP;
                let low = written.partition_point(|at| at.0 <= y).clamp(1, last) - 1;
                let span = height(low + 1) - height(low);
                let (from, to) = (section(low), section(low + 1));
                let curve = CubicSegment::new_bezier([
                    from,
                    from + slope(low) * span / 3.0,
                    to - slope(low + 1) * span / 3.0,
                    to,
                ]);
                let share = (y - height(low)) / span;
                (curve.position(share), curve.velocity(share) / span)
            })
            .collect();
        let corners = sections.iter().flat_map(|(at, _)| {
            [(at.xy() - at.zw(), height(0)), (at.xy() + at.zw(), height(last))]
                .map(|(corner, y)| Vec3::new(corner.x, y, corner.y))
        });
        Ok(Self { bounds: Aabb3d::from_point_cloud(Isometry3d::IDENTITY, corners), sections })
    }
}

impl Loft {
    pub fn distance(&self, point: Vec3) -> f32 {
        let (bottom, top) = (self.bounds.min.y, self.bounds.max.y);
        let mut height = point.y.clamp(bottom, top);
        let (mut out, mut lean) = self.across(point.xz(), height);
        if out < 0.0 || (out * lean).abs() < SLIGHT && height == point.y {
            return (out / (1.0 + lean * lean).sqrt()).max(bottom - point.y).max(point.y - top);
        }
        // Where the side slopes, the nearest of it is at another height.
        let mut nearest = out * out + (point.y - height).powi(2);
        for _ in 0..2 {
            let step = (out * lean + point.y - height) / (1.0 + lean * lean);
            height = (height + step).clamp(bottom, top);
            (out, lean) = self.across(point.xz(), height);
            nearest = nearest.min(out * out + (point.y - height).powi(2));
        }
        nearest.sqrt()
    }

    /// How far outside one section a point is, and how fast the side moves toward it with height.
    fn across(&self, point: Vec2, height: f32) -> (f32, f32) {
        let steps = (height - self.bounds.min.y) / STEP;
        let (below, slope) = self.sections[steps as usize];
        let section = below + slope * (steps - (steps as usize) as f32) * STEP;
        let shrink = section.zw().recip();
        let scaled = (point - section.xy()) * shrink + 1e-6;
        let round = scaled.length_squared().sqrt();
        let size = round.lerp((scaled * scaled).length_squared().sqrt().sqrt(), SQUARENESS);
        let outward = scaled * shrink;
        let flatness = outward.length_squared().sqrt().recip();
        let lean = outward.dot(slope.xy() + slope.zw() * scaled / round);
        ((size - 1.0) * round * flatness, lean * flatness)
    }
}
