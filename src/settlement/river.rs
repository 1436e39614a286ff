//! The course of the river, which runs from west to east.

use glam::FloatExt;

use super::smoothstep;
use crate::content::RiverPoint;

/// Metres over which a bend turns through one radian.
const BEND: f32 = 95.0;

pub(super) enum River {
    /// About the line z = 0, with the phases of its bends, its wobble and its width.
    Winding { phases: [f32; 3] },
    /// A smooth curve through these points.
    Drawn(Vec<RiverPoint>),
}

impl River {
    /// The z of its middle, and half its width.
    pub fn at(&self, x: f32) -> (f32, f32) {
        match self {
            &Self::Winding { phases: [bend, wobble, width] } => {
                let meander =
                    24.0 * libm::sinf(x / BEND + bend) + 4.5 * libm::sinf(x / 31.0 + wobble);
                (meander, 13.0 + 2.0 * libm::sinf(x / 23.0 + width))
            }
            Self::Drawn(points) => through(points, x),
        }
    }
}

fn through(points: &[RiverPoint], x: f32) -> (f32, f32) {
    let (next, last) = (points.partition_point(|point| point.middle.x <= x), points.len() - 1);
    if next == 0 || next > last {
        // Beyond the drawing it winds on, and keeps north of where it was last drawn.
        let end = points[next.min(last)];
        let meander = 18.0 * (libm::cosf((x - end.middle.x) / BEND) - 1.0);
        return (end.middle.y + meander, end.width / 2.0);
    }
    let slope = |at: usize| {
        if at == 0 || at == last {
            return 0.0;
        }
        let chord = points[at + 1].middle - points[at - 1].middle;
        chord.y / chord.x
    };
    // A cubic Hermite curve.
    let (from, to) = (points[next - 1], points[next]);
    let length = to.middle.x - from.middle.x;
    let t = (x - from.middle.x) / length;
    let eased = smoothstep(t);
    let bulge = length * t * (1.0 - t) * ((1.0 - t) * slope(next - 1) - t * slope(next));
    (from.middle.y.lerp(to.middle.y, eased) + bulge, from.width.lerp(to.width, eased) / 2.0)
}
