//! A solid drawn as level cross-sections, as a sculptor's front and side views give them.

use bevy::{math::bounding::Aabb3d, prelude::*};
use serde::Deserialize;

/// Metres between the sections that are worked out in advance.
const STEP: f32 = 0.001;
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
        let rise = point.y.clamp(bottom, top) - bottom;
        let (below, slope) = self.sections[(rise / STEP) as usize];
        let section = below + slope * (rise / STEP).fract() * STEP;
        let scaled = (point.xz() - section.xy()) / section.zw();
        let round = scaled.length().max(1e-6);
        let size = round.lerp((scaled * scaled).length().sqrt(), SQUARENESS);
        let outward = scaled / (round * section.zw());
        let steepness = outward.length().max(1.0 / section.zw().max_element());
        // Where the side slopes, it is nearer than it is along the level.
        let lean = outward.dot(slope.xy() + slope.zw() * scaled / round) / steepness;
        let side = (size - 1.0) / (steepness * (1.0 + lean * lean).sqrt());
        let beyond = Vec2::new(side, (bottom - point.y).max(point.y - top));
        beyond.max(Vec2::ZERO).length() + beyond.max_element().min(0.0)
    }
}
