//! The tripartite house: a hall between two wings of rooms, with stairs to a flat roof.

use glam::{FloatExt, Vec2, vec2};
use rand::RngExt;

use super::Rect;
use super::terrain::MOUND_TOP;
use crate::content::Stream;

const WALL: f32 = 0.5;
const HEIGHT: f32 = 2.9;
/// Wider and taller than the excavated ones, so that a visitor need not stoop.
const DOOR: Vec2 = vec2(1.0, 1.95);
const PARAPET: Vec2 = vec2(0.25, 0.5);
const ROOMS_IN_WING: usize = 3;
const STAIR_WIDTH: f32 = 1.1;
/// Where the flight starts, and where it and the landing end, from the front of the house.
const STAIR_MARKS: [f32; 3] = [1.2, 5.6, 6.8];
/// The outside door opens into this room. The others, but for the hall, can be furnished.
pub(super) const ENTRANCE_ROOM: usize = 1;

/// One description of the walls serves routes, the visitor and the picture.
#[derive(Clone, Debug)]
pub struct Building {
    /// The outside of the walls. The door is in the front, at local -y.
    pub outline: Rect,
    pub floor: f32,
    /// The height of the roof's upper side.
    pub roof: f32,
    /// The floor of each room. Room 0 is the hall.
    pub rooms: Vec<Rect>,
    /// Lintels, parapets and the sides of the stairs included.
    pub walls: Vec<Wall>,
    pub doors: Vec<Door>,
    pub stairs: Stairs,
}

#[derive(Clone, Copy, Debug)]
pub struct Wall {
    pub rect: Rect,
    pub bottom: f32,
    pub top: f32,
}

#[derive(Clone, Copy, Debug)]
pub struct Door {
    /// The middle of the opening.
    pub centre: Vec2,
    /// The unit direction through it, into `room`.
    pub inward: Vec2,
    pub room: u8,
    /// The room on the other side, or `None` for the lane.
    pub from: Option<u8>,
}

#[derive(Clone, Copy, Debug)]
pub struct Stairs {
    /// Rises along its local +y, from the floor to the roof.
    pub flight: Rect,
    /// Level with the roof, beside a gap in the parapet.
    pub landing: Rect,
}

/// A house's measurements, before it has a place.
#[derive(Clone, Copy)]
pub(super) struct HouseSize {
    hall: f32,
    wing: f32,
    depth: f32,
}

impl HouseSize {
    pub fn random(random: &mut Stream) -> Self {
        Self {
            hall: random.random_range(3.6..4.4),
            wing: random.random_range(2.9..3.3),
            depth: random.random_range(11.6..13.2),
        }
    }

    fn half(self) -> Vec2 {
        vec2(self.hall / 2.0 + self.wing + 2.0 * WALL, self.depth / 2.0)
    }

    /// Half the size of the house with its stairs.
    pub fn half_plot(self) -> Vec2 {
        self.half() + vec2(STAIR_WIDTH + PARAPET.x, 0.0) / 2.0
    }
}

impl Building {
    pub(super) fn house(size: HouseSize, plot: Rect) -> Self {
        let outline = plot.part(-plot.half, 2.0 * size.half() - plot.half);
        let [foot, head, end] = STAIR_MARKS.map(|mark| mark - outline.half.y);
        let (inner, outer) = (outline.half.x, outline.half.x + STAIR_WIDTH);
        let mut house = Self {
            outline,
            floor: MOUND_TOP,
            roof: MOUND_TOP + HEIGHT,
            rooms: Vec::new(),
            walls: Vec::new(),
            doors: Vec::new(),
            stairs: Stairs {
                flight: outline.part(vec2(inner, foot), vec2(outer, head)),
                landing: outline.part(vec2(inner, head), vec2(outer, end)),
            },
        };
        house.build_rooms(size);
        house.build_parapets([foot, head, end]);
        house
    }

    /// What the house takes of the ground: itself and its stairs.
    pub fn blocks(&self) -> [Rect; 2] {
        let Stairs { flight, landing } = self.stairs;
        [self.outline, flight.part(-flight.half, flight.to_local(landing.corners()[2]) + PARAPET.x)]
    }

    /// The part of the roof inside the parapet.
    pub fn terrace(&self) -> Rect {
        self.outline.grown(-PARAPET.x)
    }

    pub fn stair_height(&self, point: Vec2) -> f32 {
        let flight = self.stairs.flight;
        let climbed = 0.5 + flight.to_local(point).y / (2.0 * flight.half.y);
        self.floor.lerp(self.roof, climbed.clamp(0.0, 1.0))
    }

    fn add_wall(&mut self, from: Vec2, to: Vec2, bottom: f32, top: f32) {
        self.walls.push(Wall { rect: self.outline.part(from, to), bottom, top });
    }

    /// A full-height wall between two local corners, with a doorway at each distance along it.
    fn add_pierced_wall(&mut self, from: Vec2, to: Vec2, doorways: &[f32]) {
        let along = (to - from).abs().max_position();
        let at = |mut corner: Vec2, distance: f32| {
            corner[along] = distance;
            corner
        };
        let mut start = from;
        for middle in doorways {
            let (near, far) = (middle - DOOR.x / 2.0, middle + DOOR.x / 2.0);
            self.add_wall(start, at(to, near), self.floor, self.roof);
            self.add_wall(at(from, near), at(to, far), self.floor + DOOR.y, self.roof);
            start = at(from, far);
        }
        self.add_wall(start, to, self.floor, self.roof);
    }

    fn add_door(&mut self, centre: Vec2, inward: Vec2, room: usize, from: Option<u8>) {
        let (centre, inward) = (self.outline.to_world(centre), self.outline.axis.rotate(inward));
        self.doors.push(Door { centre, inward, room: room as u8, from });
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
                    self.add_pierced_wall(vec2(near, front - WALL), vec2(far, front), &[]);
                }
            }
            self.add_pierced_wall(vec2(side * hall, -inside.y), vec2(near, inside.y), &doorways);
            self.add_pierced_wall(vec2(far, -inside.y), vec2(side * half.x, inside.y), &[]);
        }
        let entrance = size.wing / 2.0 - inside.x;
        self.add_door(vec2(entrance, WALL / 2.0 - half.y), Vec2::Y, ENTRANCE_ROOM, None);
        self.add_pierced_wall(-half, vec2(half.x, -inside.y), &[entrance]);
        self.add_pierced_wall(vec2(-half.x, inside.y), half, &[]);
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
