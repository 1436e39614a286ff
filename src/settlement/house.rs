//! The tripartite house: a hall between two wings of rooms, with stairs to a flat roof.

use glam::{FloatExt, Vec2, vec2};
use rand::RngExt;

use super::building::APPROACH;
use super::{Building, Rect, Stairs};
use crate::content::{BuildingKindId, Form, Stream};

const WALL: f32 = 0.5;
const HEIGHT: f32 = 2.9;
/// Wider and taller than the excavated ones, so that a visitor need not stoop.
const DOOR: Vec2 = vec2(1.0, 1.95);
const PARAPET: Vec2 = vec2(0.25, 0.5);
/// The hall's share of the width of the rooms.
const HALL_SHARE: f32 = 0.39;
const ROOMS_IN_WING: usize = 3;
const STAIR_WIDTH: f32 = 1.1;
/// Where the flight starts, and where it and the landing end, from the front of the house.
const STAIR_MARKS: [f32; 3] = [1.2, 5.6, 6.8];
/// The outside door opens into this room. The others, but for the hall, can be furnished.
pub(super) const ENTRANCE_ROOM: usize = 1;

/// A house's measurements, before it has a place.
#[derive(Clone, Copy)]
pub(super) struct HouseSize {
    hall: f32,
    wing: f32,
    depth: f32,
}

impl HouseSize {
    /// The usual proportions, at this size outside the walls.
    pub fn exactly(size: Vec2) -> Self {
        let rooms = size.x - 4.0 * WALL;
        Self { hall: HALL_SHARE * rooms, wing: (1.0 - HALL_SHARE) / 2.0 * rooms, depth: size.y }
    }

    /// Within about a fifteenth of `size`, and no smaller than a house can be.
    pub fn random(size: Vec2, random: &mut Stream) -> Self {
        let walls = vec2(4.0 * WALL, 0.0);
        let scale = (size - walls) / (Form::Tripartite.usual_size() - walls);
        let least = Self::exactly(Form::SMALLEST_HOUSE);
        Self {
            hall: least.hall.max(scale.x * random.random_range(3.6..4.4)),
            wing: least.wing.max(scale.x * random.random_range(2.9..3.3)),
            depth: least.depth.max(scale.y * random.random_range(11.6..13.2)),
        }
    }

    fn half(self) -> Vec2 {
        vec2(self.hall / 2.0 + self.wing + 2.0 * WALL, self.depth / 2.0)
    }

    /// Half the size of the house with its stairs.
    pub fn half_plot(self) -> Vec2 {
        self.half() + vec2(STAIR_WIDTH + PARAPET.x, 0.0) / 2.0
    }

    /// The walls of the house that fills `plot`.
    pub fn outline(self, plot: Rect) -> Rect {
        plot.part(-plot.half, 2.0 * self.half() - plot.half)
    }
}

impl Building {
    pub(super) fn house(kind: BuildingKindId, size: HouseSize, outline: Rect) -> Self {
        let [foot, head, end] = STAIR_MARKS.map(|mark| mark - outline.half.y);
        let (inner, outer) = (outline.half.x, outline.half.x + STAIR_WIDTH);
        let mut house = Self::bare(kind, Form::Tripartite, outline, 0.0, HEIGHT);
        house.stairs = Some(Stairs {
            flight: outline.part(vec2(inner, foot), vec2(outer, head)),
            landing: outline.part(vec2(inner, head), vec2(outer, end)),
            block: outline.part(vec2(inner, foot), vec2(outer, end) + PARAPET.x),
            bottom: house.floor,
            top: house.roof,
            exit: outline.to_world(vec2(inner - APPROACH, head.midpoint(end))),
        });
        house.build_rooms(size);
        house.build_parapets([foot, head, end]);
        house.walls.shrink_to_fit();
        house
    }

    /// The part of a house's roof inside the parapet.
    pub fn terrace(&self) -> Rect {
        self.outline.grown(-PARAPET.x)
    }

    fn build_rooms(&mut self, size: HouseSize) {
        let half = self.outline.half;
        let inside = half - WALL;
        let hall = size.hall / 2.0;
        let bay = (size.depth - WALL) / ROOMS_IN_WING as f32;
        self.rooms.push(self.outline.part(vec2(-hall, -inside.y), vec2(hall, inside.y)));
        for side in [-1.0, 1.0] {
            let (near, far) = (side * (hall + WALL), side * inside.x);
            let mut doorways = Vec::new();
            for index in 0..ROOMS_IN_WING {
                let front = index as f32 * bay - inside.y;
                let back = front + bay - WALL;
                let middle = front.midpoint(back);
                doorways.push(middle);
                self.add_door(
                    vec2(side * (hall + WALL / 2.0), middle),
                    Vec2::X * side,
                    self.rooms.len(),
                    Some(0),
                );
                self.rooms.push(self.outline.part(vec2(near, front), vec2(far, back)));
                if index > 0 {
                    self.add_pierced_wall(vec2(near, front - WALL), vec2(far, front), DOOR, &[]);
                }
            }
            self.add_pierced_wall(
                vec2(side * hall, -inside.y),
                vec2(near, inside.y),
                DOOR,
                &doorways,
            );
            self.add_pierced_wall(vec2(far, -inside.y), vec2(side * half.x, inside.y), DOOR, &[]);
        }
        let entrance = size.wing / 2.0 - inside.x;
        self.add_door(vec2(entrance, WALL / 2.0 - half.y), Vec2::Y, ENTRANCE_ROOM, None);
        self.add_pierced_wall(-half, vec2(half.x, -inside.y), DOOR, &[entrance]);
        self.add_pierced_wall(vec2(-half.x, inside.y), half, DOOR, &[]);
    }

    fn build_parapets(&mut self, [foot, head, end]: [f32; 3]) {
        let half = self.outline.half;
        let inside = half - PARAPET.x;
        let top = self.roof + PARAPET.y;
        for (from, to) in [
            (-half, vec2(half.x, -inside.y)),
            (vec2(-half.x, inside.y), half),
            (vec2(-half.x, -inside.y), vec2(-inside.x, inside.y)),
            (vec2(inside.x, -inside.y), vec2(half.x, head)),
            (vec2(inside.x, end), vec2(half.x, inside.y)),
        ] {
            self.add_wall(from, to, self.roof, top);
        }

        // The stairs' outer wall climbs with them in stages.
        let (inner, outer) = (half.x + STAIR_WIDTH, half.x + STAIR_WIDTH + PARAPET.x);
        let stages = 5;
        for stage in 0..stages {
            let [low, high] = [stage, stage + 1].map(|mark| mark as f32 / stages as f32);
            let far = if stage + 1 == stages { end } else { foot.lerp(head, high) };
            let top = self.floor.lerp(self.roof, high) + PARAPET.y;
            self.add_wall(vec2(inner, foot.lerp(head, low)), vec2(outer, far), self.floor, top);
        }
        self.add_wall(vec2(half.x, end), vec2(outer, end + PARAPET.x), self.floor, top);
    }
}
