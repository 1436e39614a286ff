//! Places for the objects in rooms, on roofs and in forecourts.

use glam::vec2;

use super::furnishing::{Furnisher, standing_places};
use super::house::ENTRANCE_ROOM;
use super::{Building, BuildingId, Rect, SiteError, Surface};
use crate::content::{KindId, Layout, Placement};

/// From a side room's row of slots to the outer wall that it faces: half a sleeper's length.
const ROW_FROM_WALL: f32 = 1.1;

impl Furnisher<'_> {
    pub fn furnish_house(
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

    /// Furnishes a building that is nobody's home.
    pub fn furnish_shared(
        &mut self,
        id: BuildingId,
        building: &Building,
        placements: &[(KindId, Placement)],
    ) -> Result<(), SiteError> {
        let (mut inside, mut outside) = (Vec::new(), Vec::new());
        for &(kind, place) in placements {
            let (list, count) = match place {
                Placement::Inside { building: of, count } if of == building.kind => {
                    (&mut inside, count)
                }
                Placement::Forecourt { building: of, count } if of == building.kind => {
                    (&mut outside, count)
                }
                _ => continue,
            };
            list.extend(std::iter::repeat_n(kind, count.into()));
        }
        self.arrange(&inside, building.rooms[0], Surface::Room(id, 0), "inside its building")?;
        building.platform.map_or(Ok(()), |platform| {
            self.arrange(&outside, platform.forecourt, Surface::Platform(id), "in a forecourt")
        })
    }

    /// Across a space that is wider than it is deep, in an even number of bays so that the way in
    /// stays clear; otherwise from front to back.
    fn arrange(
        &mut self,
        kinds: &[KindId],
        space: Rect,
        surface: Surface,
        place: &'static str,
    ) -> Result<(), SiteError> {
        if space.half.x <= space.half.y {
            return self.line_up(kinds, space, surface, place);
        }
        let width = 2.0 * space.half.x / kinds.len().next_multiple_of(2) as f32;
        for (index, &kind) in kinds.iter().enumerate() {
            let start = vec2(index as f32 * width, 0.0) - space.half;
            let bay = space.part(start, start + vec2(width, 2.0 * space.half.y));
            self.fit(kind, self.footprint(kind, bay.centre, space.axis), bay, surface, place)?;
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
        let mut standing = standing_places(&self.scene.objects[kind], footprint);
        let planned = self.scene.site.plan.as_ref().map_or(0, |plan| plan.objects.len());
        let is_taken = self.objects[..planned]
            .iter()
            .any(|other| other.position.surface == surface && other.footprint.overlaps(&footprint));
        if is_taken || !standing.all(|point| standing_room.contains(point)) {
            return Err(self.no_room(kind, place));
        }
        self.add(kind, footprint, surface);
        Ok(())
    }
}
