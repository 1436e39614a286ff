//! Gives each object a place.

use std::f32::consts::TAU;
use std::iter::repeat;

use glam::{Vec2, vec2};
use rand::RngExt;

use super::districts::APRON;
use super::land::{Land, Mound};
use super::vacancy::Vacancy;
use super::{
    Building, District, Object, Position, Rect, SiteError, Slot, Surface, Waypoint, drawn, slots,
};
use crate::content::{KindId, Layout, ObjectKind, Placement, Scene, Seed, Stream};

/// The way left free between an outdoor object and a wall.
const FROM_WALLS: f32 = 1.3;
/// Near enough for a spear to reach the fish.
const FROM_WATER: f32 = 0.3;
/// The strip by the water that is kept for objects on the bank, and the way to them.
const WATERSIDE_PATH: f32 = 2.5;
/// From a row of slots to anything solid in front of it.
const ARMS_LENGTH: f32 = 0.6;
const BETWEEN_OBJECTS: f32 = 0.5;
/// How far beyond its district an object may be pushed by a lack of room.
const MOST_SPREAD: f32 = 80.0;
/// The steepest ground that an object is put on, as rise for each metre.
const STEEPEST: f32 = 0.14;
/// Ground far too steep for an object that reaches less than this is too steep for any.
const SMALL: f32 = 2.5;
/// How far back from their place on the bank someone may stray, and still reach the water.
const BACK_FROM_WATER: f32 = 0.3;

/// Where the users of an object with this footprint are.
pub(super) fn standing_places(kind: &ObjectKind, footprint: Rect) -> impl Iterator<Item = Vec2> {
    slots::even(kind).map(move |(point, _)| footprint.to_world(point))
}

pub(super) struct Furnisher<'a> {
    pub scene: &'a Scene,
    pub land: &'a Land<'a>,
    pub objects: Vec<Object>,
    vacancy: Vacancy,
    /// For the unevenness of slots.
    seed: Seed,
}

/// Every object of one quarter.
pub(super) fn furnish(scene: &Scene, land: &Land, seed: Seed) -> Result<Vec<Object>, SiteError> {
    let random = &mut seed.stream();
    let Mound { centre, radius, ref residents, ref buildings, ref districts } = *land.mound;
    let walls = buildings.iter().flat_map(Building::blocks).map(|block| block.grown(FROM_WALLS));
    let aprons = (buildings.iter().filter(|building| !building.is_home()))
        .flat_map(Building::entrances)
        .map(|(point, inward)| Rect::before(point, inward, APRON, APRON));
    let mut vacancy = Vacancy::around(centre);
    walls.chain(aprons).for_each(|ground| vacancy.take(ground));
    let mut furnisher =
        Furnisher { scene, land, objects: Vec::new(), vacancy, seed: seed.named("slots") };
    if let Some(plan) = &scene.site.plan {
        drawn::place_objects(plan, land, &mut furnisher)?;
    }
    // A kind that the plan places has no other places.
    let mut placements: Vec<_> = (scene.objects.iter())
        .filter(|&(id, _)| furnisher.objects.iter().all(|object| object.kind != id))
        .flat_map(|(id, kind)| kind.placed.iter().map(move |&place| (id, place)))
        .collect();
    for (id, building) in land.buildings() {
        let furnished = if building.is_home() {
            furnisher.furnish_house(id, building, &placements)
        } else {
            furnisher.furnish_shared(id, building, &placements)
        };
        furnished.map_err(|error| drawn::blame_crowding(&furnisher, id, error))?;
    }
    // Those with the least choice of ground go first.
    placements.sort_by_key(|(_, place)| match place {
        Placement::Bank { .. } => 0,
        Placement::District { .. } => 1,
        _ => 2,
    });
    let scaled = |count: u8| (usize::from(count) * residents.len().max(1)).div_ceil(100);
    for (kind, place) in placements {
        match place {
            Placement::Bank { near, count, apart } => {
                let east = districts[near.index()].centre.x;
                (0..scaled(count)).try_for_each(|_| {
                    furnisher.place_on_bank(kind, east, apart * random.random_range(0.5..1.5))
                })?;
            }
            Placement::District { district, count } => {
                let District { centre, radius, .. } = districts[district.index()];
                (0..scaled(count))
                    .try_for_each(|_| furnisher.place_near(kind, centre, 0.6 * radius, random))?;
            }
            Placement::Lanes { count } => {
                (0..scaled(count))
                    .try_for_each(|_| furnisher.place_near(kind, centre, 0.85 * radius, random))?;
            }
            Placement::Hall { .. }
            | Placement::SideRoom { .. }
            | Placement::Roof { .. }
            | Placement::Inside { .. }
            | Placement::Forecourt { .. } => {}
        }
    }
    Ok(furnisher.objects)
}

impl Furnisher<'_> {
    pub fn no_room(&self, kind: KindId, place: &'static str) -> SiteError {
        let objects = &self.scene.objects;
        SiteError::NoRoom {
            kind: objects.name(kind).to_owned(),
            written_at: objects[kind].written_at.clone(),
            place,
        }
    }

    pub fn footprint(&self, kind: KindId, centre: Vec2, axis: Vec2) -> Rect {
        Rect { centre, half: slots::half_footprint(&self.scene.objects[kind]), axis }
    }

    pub fn add(&mut self, kind: KindId, footprint: Rect, surface: Surface) {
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
        let stances = if outdoors {
            let inland = |point| self.land.inland(footprint.to_world(point));
            let suits = |from, to| {
                let (from, to) = (inland(from), inland(to));
                let is_at_water = from < ARMS_LENGTH + FROM_WATER;
                to >= from.min(FROM_WATER) && !(is_at_water && to > from + BACK_FROM_WATER)
            };
            slots::uneven(rules, suits, &mut self.seed.numbered(self.objects.len() as u64).stream())
        } else {
            slots::even(rules).collect()
        };
        // The rooms of a home are too small to walk round anything in.
        let in_home = surface.building().is_some_and(|id| self.land.building(id).is_home());
        self.objects.push(Object {
            kind,
            quarter: self.land.quarter,
            position: Position { point: footprint.centre, surface },
            footprint,
            core: (!in_home && rules.solid > 0.0).then_some(core),
            slots: stances.into_iter().map(slot).collect(),
            anchor: Waypoint::UNSURVEYED,
        });
        if outdoors {
            self.vacancy.take(footprint.grown(BETWEEN_OBJECTS));
        }
    }

    fn place_near(
        &mut self,
        kind: KindId,
        centre: Vec2,
        radius: f32,
        random: &mut Stream,
    ) -> Result<(), SiteError> {
        const TRIES: u32 = 5000;
        let half = slots::half_footprint(&self.scene.objects[kind]);
        for attempt in 0..TRIES {
            let reach = radius + MOST_SPREAD * attempt as f32 / TRIES as f32;
            let offset = 2.0 * vec2(random.random(), random.random()) - 1.0;
            let point = centre + offset * reach;
            if offset.length_squared() > 1.0 || self.vacancy.is_hopeless(point) {
                continue;
            }
            let axis = Vec2::from_angle(random.random_range(0.0..TAU));
            let footprint = Rect { centre: point, half, axis };
            if self.land.inland(point) < WATERSIDE_PATH {
                self.vacancy.give_up_on(point);
            } else if self.vacancy.is_free(&footprint)
                && footprint.corners().into_iter().all(|at| self.land.inland(at) > WATERSIDE_PATH)
            {
                let grade = self.land.terrain.grade(footprint);
                if grade <= STEEPEST {
                    self.add(kind, footprint, Surface::Ground);
                    return Ok(());
                } else if grade > 1.5 * STEEPEST && half.max_element() < SMALL {
                    self.vacancy.give_up_on(point);
                }
            }
        }
        Err(self.no_room(kind, "on the land round the houses"))
    }

    /// Keeps `apart` metres from others of its kind, unless the bank is too crowded for that.
    fn place_on_bank(&mut self, kind: KindId, east: f32, apart: f32) -> Result<(), SiteError> {
        let outward =
            (0..MOST_SPREAD as u32).flat_map(|metres| [east + metres as f32, east - metres as f32]);
        for (x, apart) in [apart, 0.0].into_iter().flat_map(|gap| outward.clone().zip(repeat(gap)))
        {
            let upstream =
                -vec2(2.0, self.land.shore(x + 1.0) - self.land.shore(x - 1.0)).normalize();
            let mut footprint = self.footprint(kind, vec2(x, self.land.shore(x)), upstream);
            let standing = standing_places(&self.scene.objects[kind], footprint);
            let wettest = standing.map(|point| self.land.inland(point)).fold(0.0, f32::min);
            footprint.centre.y += FROM_WATER - wettest;
            let is_too_near = |other: &Object| {
                other.kind == kind && other.footprint.grown(apart).overlaps(&footprint)
            };
            if self.vacancy.is_free(&footprint) && !self.objects.iter().any(is_too_near) {
                self.add(kind, footprint, Surface::Ground);
                return Ok(());
            }
        }
        Err(self.no_room(kind, "on the river bank"))
    }
}
