//! The shape of one quarter's mound: a level top that hugs what is built, and an uneven slope.

use fastnoise_lite::FastNoiseLite;
use glam::{Vec2, vec2};

use super::land::Mound;
use super::{Building, Rect};
use crate::content::Ground;

/// The least and the most level ground outside a wall, in metres.
const VERGE: [f32; 2] = [1.0, 4.5];
/// From the top to the foot, on average.
const SLOPE_WIDTH: f32 = 9.5;
/// The shares by which broad bays and small gullies steepen or ease the slope.
const UNEVENNESS: [f32; 2] = [0.3, 0.12];
/// No slope reaches farther than this from what it carries.
const FOOT: f32 = VERGE[1] + SLOPE_WIDTH / (1.0 - UNEVENNESS[0] - UNEVENNESS[1]);
/// The share of a yard's radius that is carried level with the houses.
const YARD_SHARE: f32 = 0.55;

pub(super) struct Tell {
    centre: Vec2,
    /// Beyond this the plain is untouched.
    reach: f32,
    /// What the top must carry.
    plots: Vec<Rect>,
    /// The middle and radius of each yard on it.
    yards: Vec<(Vec2, f32)>,
}

impl Tell {
    /// It also carries any of the `fixtures` that would be on its slope. A yard or a fixture whose
    /// middle `is_on_bank` stays down by the water.
    pub fn under(
        mound: &Mound,
        mut fixtures: Vec<Rect>,
        is_on_bank: impl Fn(Vec2) -> bool,
    ) -> Self {
        let centre = mound.centre;
        // The ground from each house to the middle is filled, so that no yard is a hollow.
        let infill = mound.buildings.iter().filter(|one| one.is_home()).map(|home| {
            let (axis, length) = (home.outline.centre - centre).normalize_and_length();
            let half = vec2(length / 2.0, home.outline.half.min_element());
            Rect { centre: centre.midpoint(home.outline.centre), half, axis }
        });
        let mut plots: Vec<_> =
            mound.buildings.iter().flat_map(Building::blocks).chain(infill).collect();
        let yards: Vec<_> = (mound.districts.iter())
            .filter(|district| district.ground == Ground::Yard && !is_on_bank(district.centre))
            .map(|district| (district.centre, YARD_SHARE * district.radius))
            .collect();
        fixtures.retain(|fixture| !is_on_bank(fixture.centre));
        while let Some(index) = fixtures.iter().position(|fixture| {
            let around = fixture.grown(FOOT);
            plots.iter().any(|plot| around.overlaps(plot))
                || yards.iter().any(|&(at, radius)| around.distance(at) < radius)
        }) {
            plots.push(fixtures.remove(index));
        }
        let discs = plots.iter().map(|plot| (plot.centre, plot.half.length()));
        let reaches = discs.chain(yards.iter().copied()).map(|(at, r)| at.distance(centre) + r);
        Self { centre, reach: reaches.fold(0.0, f32::max) + FOOT, plots, yards }
    }

    /// From 0 on the top to 1 at the foot of the slope and beyond.
    pub fn descent(&self, point: Vec2, relief: &FastNoiseLite) -> f32 {
        if point.distance_squared(self.centre) > self.reach * self.reach {
            return 1.0;
        }
        let outside = |plot: &Rect| (plot.to_local(point).abs() - plot.half).max(Vec2::ZERO);
        let from_plots =
            self.plots.iter().map(|plot| outside(plot).length_squared()).fold(f32::MAX, f32::min);
        let from_yards = self.yards.iter().map(|&(at, radius)| at.distance(point) - radius);
        let distance = from_yards.fold(from_plots.sqrt(), f32::min);
        if distance <= VERGE[0] {
            return 0.0;
        }
        let [edge, bays, gullies] = [1.9, -2.6, 7.0]
            .map(|fineness| relief.get_noise_2d(fineness * point.x, fineness * point.y));
        let verge = VERGE[0] + (VERGE[1] - VERGE[0]) * (0.5 + 0.5 * edge);
        let steepness = 1.0 + UNEVENNESS[0] * bays + UNEVENNESS[1] * gullies;
        ((distance - verge) * steepness / SLOPE_WIDTH).clamp(0.0, 1.0)
    }
}
