//! A hall whose walls have piers, on a platform with a forecourt and a flight of steps.

use glam::{Vec2, vec2};

use super::{Building, Platform, Stairs};

const WALL: f32 = 0.5;
const DOOR: Vec2 = vec2(1.0, 2.3);
/// A pier's width, and how far it stands out from the wall.
const PIER: Vec2 = vec2(0.5, 0.28);
/// The least distance between the middles of piers, which leaves a bay wide enough for the door.
const BAY: f32 = 1.55;
/// How far the platform reaches beyond the walls: at the back and sides, and in front.
const LEDGE: f32 = 1.1;
const FORECOURT: f32 = 4.8;
const STAIR_WIDTH: f32 = 2.4;
/// Metres forward for each metre climbed.
const STAIR_RUN: f32 = 2.0;
const LANDING: f32 = 0.6;
/// The thickness of the walls beside the steps, and their height above them.
const CHEEK: Vec2 = vec2(0.45, 0.4);

impl Building {
    pub(super) fn buttressed(mut self) -> Self {
        self.enclose(WALL, DOOR);
        self.build_piers();
        let half = self.outline.half;
        let front_left = -half - vec2(LEDGE, FORECOURT);
        self.add_wall(front_left, half + LEDGE, self.ground, self.floor);
        self.platform = Some(Platform {
            whole: self.outline.part(front_left, half + LEDGE),
            forecourt: self.outline.part(front_left, vec2(half.x + LEDGE, -half.y - PIER.y)),
        });
        self.build_steps(front_left.y);
        self
    }

    /// An odd number of bays in each wall, so that the door has the middle one.
    fn build_piers(&mut self) {
        let half = self.outline.half;
        for (along, side) in [(0, -1.0), (0, 1.0), (1, -1.0), (1, 1.0)] {
            let reach = half[along] - PIER.x / 2.0;
            let bays = ((2.0 * reach / BAY) as u32 - 1) | 1;
            for pier in 0..=bays {
                let middle = reach * (2.0 * pier as f32 / bays as f32 - 1.0);
                let [from, to] = [(-PIER.x, 0.0), (PIER.x, PIER.y)].map(|(aside, out)| {
                    let mut corner = side * (half + out);
                    corner[along] = middle + aside / 2.0;
                    corner
                });
                self.add_wall(from, to, self.floor, self.roof);
            }
        }
    }

    /// `edge` is the local y of the platform's front.
    fn build_steps(&mut self, edge: f32) {
        let head = edge - LANDING;
        let foot = head - STAIR_RUN * (self.floor - self.ground);
        let (inner, outer) = (STAIR_WIDTH / 2.0, STAIR_WIDTH / 2.0 + CHEEK.x);
        let stairs = Stairs {
            flight: self.outline.part(vec2(-inner, foot), vec2(inner, head)),
            landing: self.outline.part(vec2(-inner, head), vec2(inner, edge)),
            block: self.outline.part(vec2(-outer, foot), vec2(outer, edge)),
            bottom: self.ground,
            top: self.floor,
            exit: self.outline.to_world(vec2(0.0, edge + LANDING)),
        };
        let middle = foot.midpoint(head);
        for (near, far) in [(foot, middle), (middle, edge)] {
            let top = stairs.height(self.outline.to_world(vec2(0.0, far))) + CHEEK.y;
            for side in [-1.0, 1.0] {
                self.add_wall(vec2(side * inner, near), vec2(side * outer, far), self.ground, top);
            }
        }
        self.stairs = Some(stairs);
    }
}
