//! The reed house: one room under a vault, with a wide opening in the front.

use glam::vec2;

use super::Building;

/// The ribs and the mats over them.
const WALL: f32 = 0.4;
/// The opening's share of the width, and its height in metres.
const OPEN_SHARE: f32 = 0.42;
const OPEN_HEIGHT: f32 = 2.1;

impl Building {
    pub(super) fn arched(mut self) -> Self {
        self.enclose(WALL, vec2(2.0 * self.outline.half.x * OPEN_SHARE, OPEN_HEIGHT));
        self
    }
}
