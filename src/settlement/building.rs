//! What every building is made of. One description serves routes, the visitor and the picture.

use glam::{FloatExt, Vec2, vec2};
use smallvec::SmallVec;

use super::house::HouseSize;
use super::terrain::MOUND_TOP;
use super::{BuildingId, Rect, Surface};
use crate::content::{BuildingKindId, Form};

/// How far before a door's middle or the first stair people line up.
pub(super) const APPROACH: f32 = 0.8;

#[derive(Clone, Debug)]
pub struct Building {
    pub kind: BuildingKindId,
    pub form: Form,
    /// The outside of the walls. The door is in the front, at local -y.
    pub outline: Rect,
    /// The height of the land that it stands on.
    pub ground: f32,
    pub floor: f32,
    /// The height of the roof's upper side.
    pub roof: f32,
    /// The floor of each room. Room 0 is the hall.
    pub rooms: Vec<Rect>,
    /// Lintels, parapets, piers, the platform and the sides of the stairs included.
    pub walls: Vec<Wall>,
    pub doors: Vec<Door>,
    pub stairs: Option<Stairs>,
    pub platform: Option<Platform>,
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
    /// The room on the other side, or `None` for the open air.
    pub from: Option<u8>,
}

/// The way up to the platform, if there is one, or else to the roof.
#[derive(Clone, Copy, Debug)]
pub struct Stairs {
    /// Rises along its local +y, from `bottom` to `top`.
    pub flight: Rect,
    /// Level with the top.
    pub landing: Rect,
    /// Both of those, with the walls beside them.
    pub block: Rect,
    pub bottom: f32,
    pub top: f32,
    /// Where one stands after stepping off the landing.
    pub exit: Vec2,
}

/// Its top is level with the floor.
#[derive(Clone, Copy, Debug)]
pub struct Platform {
    pub whole: Rect,
    /// The part between the steps and the door.
    pub forecourt: Rect,
}

impl Stairs {
    pub fn height(&self, point: Vec2) -> f32 {
        let climbed = 0.5 + self.flight.to_local(point).y / (2.0 * self.flight.half.y);
        self.bottom.lerp(self.top, climbed.clamp(0.0, 1.0))
    }

    /// The point this many metres on from the first stair.
    pub(super) fn along(&self, metres: f32) -> Vec2 {
        self.flight.to_world(Vec2::Y * (metres - self.flight.half.y))
    }
}

impl Building {
    pub(super) fn new(kind: BuildingKindId, form: Form, outline: Rect) -> Self {
        match form {
            Form::Tripartite => Self::house(kind, HouseSize::exactly(2.0 * outline.half), outline),
            Form::Buttressed { height, platform } => {
                Self::bare(kind, form, outline, platform, height).buttressed()
            }
            Form::Arched { height } => Self::bare(kind, form, outline, 0.0, height).arched(),
        }
    }

    /// With no walls yet, and its floor `raised` above the ground.
    pub(super) fn bare(
        kind: BuildingKindId,
        form: Form,
        outline: Rect,
        raised: f32,
        height: f32,
    ) -> Self {
        Self {
            kind,
            form,
            outline,
            ground: MOUND_TOP,
            floor: MOUND_TOP + raised,
            roof: MOUND_TOP + raised + height,
            rooms: Vec::new(),
            walls: Vec::new(),
            doors: Vec::new(),
            stairs: None,
            platform: None,
        }
    }

    pub fn is_home(&self) -> bool {
        self.form == Form::Tripartite
    }

    /// Its platform, or else its outline.
    pub fn base(&self) -> Rect {
        self.platform.map_or(self.outline, |platform| platform.whole)
    }

    /// What it takes of the ground: its base, then any stairs.
    pub fn blocks(&self) -> SmallVec<Rect, 2> {
        [self.base()].into_iter().chain(self.stairs.map(|stairs| stairs.block)).collect()
    }

    /// Each place where people leave the ground for it, with the direction that they then go in.
    pub fn entrances(&self) -> impl Iterator<Item = (Vec2, Vec2)> {
        let doors = self.doors.iter().filter(|door| door.from.is_none() && self.platform.is_none());
        let stairs = self.stairs.map(|stairs| (stairs.along(0.0), stairs.flight.axis.perp()));
        doors.map(|door| (door.centre, door.inward)).chain(stairs)
    }

    /// What is underfoot at `point` for feet at this height, if that is part of this building.
    pub fn surface_at(&self, id: BuildingId, point: Vec2, feet: f32) -> Option<Surface> {
        if self.stairs.is_some_and(|stairs| stairs.block.contains(point)) {
            Some(Surface::Stairs(id))
        } else if !self.outline.grown(0.01).contains(point) {
            let platform = self.platform.filter(|one| one.whole.grown(0.01).contains(point));
            platform.map(|_| Surface::Platform(id))
        } else if feet > self.floor.midpoint(self.roof) {
            Some(Surface::Roof(id))
        } else {
            let distance = |room: &usize| self.rooms[*room].distance(point).to_bits();
            (0..self.rooms.len()).min_by_key(distance).map(|room| Surface::Room(id, room as u8))
        }
    }

    pub(super) fn add_wall(&mut self, from: Vec2, to: Vec2, bottom: f32, top: f32) {
        self.walls.push(Wall { rect: self.outline.part(from, to), bottom, top });
    }

    /// A full-height wall between two local corners, with an `opening` of that width and height at
    /// each distance along it.
    pub(super) fn add_pierced_wall(
        &mut self,
        from: Vec2,
        to: Vec2,
        opening: Vec2,
        doorways: &[f32],
    ) {
        let along = (to - from).abs().max_position();
        let at = |mut corner: Vec2, distance: f32| {
            corner[along] = distance;
            corner
        };
        let mut start = from;
        for middle in doorways {
            let (near, far) = (middle - opening.x / 2.0, middle + opening.x / 2.0);
            self.add_wall(start, at(to, near), self.floor, self.roof);
            self.add_wall(at(from, near), at(to, far), self.floor + opening.y, self.roof);
            start = at(from, far);
        }
        self.add_wall(start, to, self.floor, self.roof);
    }

    pub(super) fn add_door(&mut self, centre: Vec2, inward: Vec2, room: usize, from: Option<u8>) {
        let (centre, inward) = (self.outline.to_world(centre), self.outline.axis.rotate(inward));
        self.doors.push(Door { centre, inward, room: room as u8, from });
    }

    /// Four walls round one room, with a doorway in the middle of the front.
    pub(super) fn enclose(&mut self, thickness: f32, opening: Vec2) {
        let (half, inside) = (self.outline.half, self.outline.half - thickness);
        self.rooms.push(self.outline.grown(-thickness));
        self.add_door(vec2(0.0, thickness / 2.0 - half.y), Vec2::Y, 0, None);
        self.add_pierced_wall(-half, vec2(half.x, -inside.y), opening, &[0.0]);
        for (from, to) in [
            (vec2(-half.x, inside.y), half),
            (vec2(-half.x, -inside.y), vec2(-inside.x, inside.y)),
            (vec2(inside.x, -inside.y), vec2(half.x, inside.y)),
        ] {
            self.add_wall(from, to, self.floor, self.roof);
        }
    }
}
