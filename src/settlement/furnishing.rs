//! Gives each object a place, indoors and out, and lays out its slots.

use std::f32::consts::TAU;

use glam::{Vec2, vec2};
use rand::RngExt;

use super::house::ENTRANCE_ROOM;
use super::{
    Building, BuildingId, District, Object, Position, QuarterId, Rect, SiteError, Slot, Surface,
    Terrain, Waypoint,
};
use crate::content::{Id, KindId, Layout, ObjectKind, Placement, Scene, Stream};

/// The way left free between an outdoor object and a wall.
const FROM_WALLS: f32 = 1.3;
/// Near enough for a spear to reach the fish.
const FROM_WATER: f32 = 0.3;
/// From a row of slots to anything solid in front of it.
const ARMS_LENGTH: f32 = 0.6;
const BETWEEN_OBJECTS: f32 = 0.5;
/// How far beyond its district an object may be pushed by a lack of room.
const MOST_SPREAD: f32 = 80.0;
/// From a side room's row of slots to the outer wall that it faces: half a sleeper's length.
const ROW_FROM_WALL: f32 = 1.1;

/// One quarter's ground and houses.
pub(super) struct Land<'a> {
    pub quarter: QuarterId,
    pub centre: Vec2,
    pub radius: f32,
    pub terrain: &'a Terrain,
    pub first_building: usize,
    pub buildings: &'a [Building],
}

impl Land<'_> {
    /// The z of the water's edge.
    pub fn shore(&self, x: f32) -> f32 {
        self.terrain.shore(self.quarter.index(), x)
    }

    pub fn houses(&self) -> impl Iterator<Item = (BuildingId, &Building)> {
        (self.first_building..).map(BuildingId::new).zip(self.buildings)
    }

    fn inland(&self, point: Vec2) -> f32 {
        point.y - self.shore(point.x)
    }
}

/// Each slot's local point and facing.
fn slots(kind: &ObjectKind) -> impl Iterator<Item = (Vec2, Vec2)> {
    const GOLDEN_ANGLE: f32 = 2.399_963;
    let count = f32::from(kind.slots);
    (0..kind.slots).map(move |slot| {
        let index = f32::from(slot);
        match kind.layout {
            Layout::Ring { radius } => {
                let outward = Vec2::from_angle(TAU * index / count).rotate(Vec2::NEG_Y);
                (outward * radius, -outward)
            }
            Layout::Row { spacing } => {
                (vec2((index - (count - 1.0) / 2.0) * spacing, 0.0), Vec2::Y)
            }
            Layout::Pairs { spacing } => {
                let along = f32::from(slot / 2) - f32::from((kind.slots - 1) / 2) / 2.0;
                let side = if slot % 2 == 0 { -1.0 } else { 1.0 };
                (vec2(along * spacing, side * 0.5), Vec2::NEG_Y * side)
            }
            Layout::Scatter { radius } => {
                let point = Vec2::from_angle(index * GOLDEN_ANGLE)
                    * radius
                    * ((index + 0.5) / count).sqrt();
                (point, Vec2::from_angle(index * 4.0))
            }
        }
    })
}

fn half_footprint(kind: &ObjectKind) -> Vec2 {
    let reach = slots(kind).fold(Vec2::ZERO, |reach, (point, _)| reach.max(point.abs()));
    match kind.layout {
        Layout::Ring { radius } | Layout::Scatter { radius } => Vec2::splat(radius + 0.45),
        Layout::Row { .. } => reach + vec2(0.45, 1.0),
        Layout::Pairs { .. } => reach + 0.5,
    }
}

struct Furnisher<'a> {
    scene: &'a Scene,
    land: &'a Land<'a>,
    objects: Vec<Object>,
    /// What outdoor objects must keep off, with its margin.
    taken: Vec<Rect>,
}

/// Every object of one quarter.
pub(super) fn furnish(
    scene: &Scene,
    land: &Land,
    districts: &[District],
    people: usize,
    random: &mut Stream,
) -> Result<Vec<Object>, SiteError> {
    let taken = land
        .buildings
        .iter()
        .flat_map(Building::blocks)
        .map(|block| block.grown(FROM_WALLS))
        .collect();
    let mut furnisher = Furnisher { scene, land, objects: Vec::new(), taken };
    let mut placements: Vec<_> = scene
        .objects
        .iter()
        .flat_map(|(id, kind)| kind.placed.iter().map(move |&place| (id, place)))
        .collect();
    for (id, house) in land.houses() {
        furnisher.furnish_house(id, house, &placements)?;
    }
    // Those with the least choice of ground go first.
    placements.sort_by_key(|(_, place)| match place {
        Placement::Bank { .. } => 0,
        Placement::District { .. } => 1,
        _ => 2,
    });
    let scaled = |count: u8| (usize::from(count) * people.max(1)).div_ceil(100);
    for (kind, place) in placements {
        match place {
            Placement::Bank { near, count } => {
                let east = districts[near.index()].centre.x;
                (0..scaled(count)).try_for_each(|_| furnisher.place_on_bank(kind, east))?;
            }
            Placement::District { district, count } => {
                let District { centre, radius, .. } = districts[district.index()];
                (0..scaled(count))
                    .try_for_each(|_| furnisher.place_near(kind, centre, 0.6 * radius, random))?;
            }
            Placement::Lanes { count } => {
                (0..scaled(count)).try_for_each(|_| {
                    furnisher.place_near(kind, land.centre, 0.85 * land.radius, random)
                })?;
            }
            Placement::Hall { .. } | Placement::SideRoom { .. } | Placement::Roof { .. } => {}
        }
    }
    Ok(furnisher.objects)
}

impl Furnisher<'_> {
    fn no_room(&self, kind: KindId, place: &'static str) -> SiteError {
        let objects = &self.scene.objects;
        SiteError::NoRoom {
            kind: objects.name(kind).to_owned(),
            written_at: objects[kind].written_at.clone(),
            place,
        }
    }

    fn footprint(&self, kind: KindId, centre: Vec2, axis: Vec2) -> Rect {
        Rect { centre, half: half_footprint(&self.scene.objects[kind]), axis }
    }

    fn add(&mut self, kind: KindId, footprint: Rect, surface: Surface) {
        let rules = &self.scene.objects[kind];
        let slot = |(point, facing)| Slot {
            position: Position { point: footprint.to_world(point), surface },
            facing: footprint.axis.rotate(facing),
            via: Waypoint::UNSURVEYED,
        };
        let core = match rules.layout {
            Layout::Row { .. } => footprint.part(
                vec2(-footprint.half.x, ARMS_LENGTH),
                vec2(footprint.half.x, ARMS_LENGTH + 2.0 * rules.solid),
            ),
            _ => Rect { half: Vec2::splat(rules.solid), ..footprint },
        };
        let outdoors = surface == Surface::Ground;
        self.objects.push(Object {
            kind,
            quarter: self.land.quarter,
            position: Position { point: footprint.centre, surface },
            footprint,
            core: (outdoors && rules.solid > 0.0).then_some(core),
            slots: slots(rules).map(slot).collect(),
            anchor: Waypoint::UNSURVEYED,
        });
        if outdoors {
            self.taken.push(footprint.grown(BETWEEN_OBJECTS));
        }
    }

    /// Adds an outdoor object if its ground is free.
    fn claim(&mut self, kind: KindId, footprint: Rect) -> bool {
        let free = !self.taken.iter().any(|taken| taken.overlaps(&footprint));
        if free {
            self.add(kind, footprint, Surface::Ground);
        }
        free
    }

    fn place_near(
        &mut self,
        kind: KindId,
        centre: Vec2,
        radius: f32,
        random: &mut Stream,
    ) -> Result<(), SiteError> {
        const TRIES: u32 = 2000;
        for attempt in 0..TRIES {
            let reach = radius + MOST_SPREAD * attempt as f32 / TRIES as f32;
            let point = centre
                + Vec2::from_angle(random.random_range(0.0..TAU))
                    * reach
                    * random.random::<f32>().sqrt();
            let footprint =
                self.footprint(kind, point, Vec2::from_angle(random.random_range(0.0..TAU)));
            let dry = footprint.corners().into_iter().all(|corner| self.land.inland(corner) > 3.0);
            if dry && self.claim(kind, footprint) {
                return Ok(());
            }
        }
        Err(self.no_room(kind, "on the land round the houses"))
    }

    fn place_on_bank(&mut self, kind: KindId, east: f32) -> Result<(), SiteError> {
        for x in
            (0..MOST_SPREAD as u32).flat_map(|metres| [east + metres as f32, east - metres as f32])
        {
            let upstream =
                -vec2(2.0, self.land.shore(x + 1.0) - self.land.shore(x - 1.0)).normalize();
            let mut footprint = self.footprint(kind, vec2(x, self.land.shore(x)), upstream);
            let standing =
                slots(&self.scene.objects[kind]).map(|(point, _)| footprint.to_world(point));
            let wettest = standing.map(|point| self.land.inland(point)).fold(0.0, f32::min);
            footprint.centre.y += FROM_WATER - wettest;
            if self.claim(kind, footprint) {
                return Ok(());
            }
        }
        Err(self.no_room(kind, "on the river bank"))
    }

    fn furnish_house(
        &mut self,
        id: BuildingId,
        house: &Building,
        placements: &[(KindId, Placement)],
    ) -> Result<(), SiteError> {
        let (mut hall, mut side, mut roof) = (Vec::new(), Vec::new(), Vec::new());
        for &(kind, place) in placements {
            let (list, count) = match place {
                Placement::Hall { count } => (&mut hall, count),
                Placement::SideRoom { count } => (&mut side, count),
                Placement::Roof { count } => (&mut roof, count),
                _ => continue,
            };
            list.extend(std::iter::repeat_n(kind, count.into()));
        }
        self.line_up(&hall, house.rooms[0], Surface::Room(id, 0), "in a hall")?;
        self.line_up(&roof, house.terrace(), Surface::Roof(id), "on a roof")?;

        // The last listed get the rooms nearest to the front.
        let mut rooms: Vec<_> =
            house.doors.iter().filter(|door| usize::from(door.room) != ENTRANCE_ROOM).collect();
        let depth = |point| house.outline.to_local(point).y.round() as i32;
        rooms.sort_by_key(|door| std::cmp::Reverse(depth(door.centre)));
        for &kind in side.iter().rev() {
            let door =
                rooms.pop().ok_or_else(|| self.no_room(kind, "in a house's five side rooms"))?;
            let room = house.rooms[usize::from(door.room)];
            let in_row = matches!(self.scene.objects[kind].layout, Layout::Row { .. });
            let centre =
                room.centre + door.inward * if in_row { room.half.x - ROW_FROM_WALL } else { 0.0 };
            let footprint = self.footprint(kind, centre, -door.inward.perp());
            self.fit(kind, footprint, room, Surface::Room(id, door.room), "in a side room")?;
        }
        Ok(())
    }

    /// Gives each object an equal part of a room's length.
    fn line_up(
        &mut self,
        kinds: &[KindId],
        room: Rect,
        surface: Surface,
        place: &'static str,
    ) -> Result<(), SiteError> {
        let length = 2.0 * room.half.y / kinds.len() as f32;
        for (index, &kind) in kinds.iter().enumerate() {
            let start = vec2(-room.half.x, index as f32 * length - room.half.y);
            let part = room.part(start, start + vec2(2.0 * room.half.x, length));
            self.fit(kind, self.footprint(kind, part.centre, room.axis), part, surface, place)?;
        }
        Ok(())
    }

    fn fit(
        &mut self,
        kind: KindId,
        footprint: Rect,
        space: Rect,
        surface: Surface,
        place: &'static str,
    ) -> Result<(), SiteError> {
        let standing_room = space.grown(-0.3);
        if !slots(&self.scene.objects[kind])
            .all(|(point, _)| standing_room.contains(footprint.to_world(point)))
        {
            return Err(self.no_room(kind, place));
        }
        self.add(kind, footprint, surface);
        Ok(())
    }
}
