//! Where the dead are buried: on open ground east of the houses.

use glam::Vec2;

use super::geometry::{GOLDEN_ANGLE, bearing};
use super::{Position, QuarterId, Settlement};

/// The compass bearing of the graveyard, and the metres from the houses to its middle.
const PLACE: (f32, f32) = (100.0, 14.0);
/// Plots spiral outward as a sunflower's seeds do, which leaves about 2.6 m between them.
const SPIRAL: f32 = 1.5;
/// Metres from the middle of a grave to anything else, and to the water.
const ROOM: (f32, f32) = (1.2, 6.0);
/// Plots tried before one is taken whatever stands near it.
const TRIES: u32 = 2000;

impl Settlement {
    /// The first usable plot from `first` on, with its place and the way that it lies.
    pub fn grave(&self, quarter: QuarterId, first: u32) -> (u32, Position, Vec2) {
        let home = &self.quarters[quarter.index()];
        let middle = home.centre + bearing(PLACE.0) * (home.radius + PLACE.1);
        let point = |plot: u32| {
            let turn = Vec2::from_angle(GOLDEN_ANGLE * plot as f32);
            middle + turn * SPIRAL * libm::sqrtf(plot as f32 + 0.5)
        };
        let is_usable = |&plot: &u32| {
            self.terrain.shore_distance(point(plot)) > ROOM.1
                && self.is_open_ground(point(plot), ROOM.0)
        };
        let plot = (first..first + TRIES).find(is_usable).unwrap_or(first);
        (plot, Position::on_ground(point(plot)), bearing(135.0))
    }
}
