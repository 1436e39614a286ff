//! A site laid out from a scene's own plan, with each mistake in the plan named.

use glam::Vec2;

use super::errors::{Culprit, Fault, Mistake};
use super::furnishing::{Furnisher, standing_places};
use super::geometry::bearing;
use super::land::{Land, Mound};
use super::navigation::CutOff;
use super::plan::site_seed;
use super::slots::half_footprint;
use super::terrain::BANK_WIDTH;
use super::{Building, BuildingId, Object, Rect, SiteError, Surface, Terrain};
use crate::content::{KindId, Planned, Scene, SitePlan};

/// The depth of ground before a door or the first stair that must be left free.
const DOORSTEP: f32 = 1.2;

/// A plan as it is written, whether or not it could be built.
pub struct Draft {
    pub terrain: Terrain,
    /// In the plan's order, as are the objects' footprints.
    pub buildings: Vec<Building>,
    pub objects: Vec<Rect>,
}

impl Draft {
    pub fn new(scene: &Scene, plan: &SitePlan) -> Self {
        let buildings = plan.buildings.iter().map(|(planned, size)| {
            let axis = bearing(planned.facing).perp();
            let outline = Rect { centre: planned.at, half: *size / 2.0, axis };
            Building::new(planned.kind, scene.site.buildings[planned.kind].form, outline)
        });
        Self {
            terrain: Terrain::drawn(site_seed(scene).named("terrain"), &plan.river),
            buildings: buildings.collect(),
            objects: plan.objects.iter().map(|one| footprint(scene, one)).collect(),
        }
    }
}

/// The plan's one quarter.
pub(super) fn lay_out(scene: &Scene, plan: &SitePlan) -> Result<(Terrain, Vec<Mound>), SiteError> {
    let (site, Draft { mut terrain, mut buildings, objects }) =
        (&scene.site, Draft::new(scene, plan));
    let drawn: Vec<_> = buildings.iter().zip(plan.buildings.iter().map(|one| &one.0)).collect();
    let mistakes = drawn.iter().enumerate().filter_map(|(index, &(building, planned))| {
        let edges = building.blocks().into_iter().flat_map(|block| block.perimeter());
        let overlap = |&(other, name): &(&Building, &Planned<_>)| {
            let meets = building.blocks().iter().any(|block| is_built_on(other, block));
            meets.then(|| overlap(other, &building.outline, name.into()))
        };
        let blocker = |&(other, name): &(&Building, &Planned<_>)| {
            let is_apart = !building.blocks().iter().any(|block| is_built_on(other, block));
            (is_apart && doorsteps(building).any(|doorstep| is_built_on(other, &doorstep)))
                .then(|| Fault::Blocked(name.into()))
        };
        let fault = (check_dry(&terrain, edges, BANK_WIDTH).err())
            .or_else(|| drawn[..index].iter().find_map(overlap))
            .or_else(|| drawn.iter().find_map(blocker))?;
        Some((planned.into(), fault))
    });
    refuse(mistakes.collect())?;

    buildings.sort_by_key(|building| !building.is_home());
    let homes = &buildings[..buildings.partition_point(Building::is_home)];
    let (room, population) =
        (site.quarter.min(homes.len() as u32 * site.household), scene.population);
    // Each household of the cast takes a whole house.
    let for_cast = scene.cast.houses as u32 * site.household;
    if population > room || population + for_cast > homes.len() as u32 * site.household {
        return Err(SiteError::Overcrowded {
            written_at: plan.written_at.clone(),
            room,
            population: population + for_cast,
        });
    }
    let centre = homes.iter().map(|home| home.outline.centre).sum::<Vec2>() / homes.len() as f32;
    let corners = homes.iter().flat_map(Building::blocks).flat_map(|block| block.corners());
    let radius = corners.map(|corner| corner.distance(centre)).fold(0.0, f32::max);
    let mut mound =
        Mound { centre, radius, residents: 0..population, buildings, districts: Vec::new() };
    mound.lay_out_districts(site, Vec2::ZERO, |x| terrain.shore(0, x));
    terrain.raise(&mound, objects);
    Ok((terrain, vec![mound]))
}

fn footprint(scene: &Scene, planned: &Planned<KindId>) -> Rect {
    let half = half_footprint(&scene.objects[planned.kind]);
    Rect { centre: planned.at, half, axis: -bearing(planned.facing).perp() }
}

/// Adds the plan's objects, in the plan's order, before any others.
pub(super) fn place_objects(
    plan: &SitePlan,
    land: &Land,
    furnisher: &mut Furnisher,
) -> Result<(), SiteError> {
    let mut placed = Vec::new();
    let mistakes = plan.objects.iter().filter_map(|planned| {
        let outcome = place_object(plan, land, furnisher, planned, &placed);
        outcome.map(|()| placed.push(planned)).err()
    });
    refuse(mistakes.collect())
}

fn refuse(mistakes: Vec<Mistake>) -> Result<(), SiteError> {
    if mistakes.is_empty() { Ok(()) } else { Err(SiteError::Misplaced(mistakes)) }
}

fn place_object(
    plan: &SitePlan,
    land: &Land,
    furnisher: &mut Furnisher,
    planned: &Planned<KindId>,
    placed: &[&Planned<KindId>],
) -> Result<(), Mistake> {
    let misplaced = |fault| (planned.into(), fault);
    let footprint = footprint(furnisher.scene, planned);
    let standing = || standing_places(&furnisher.scene.objects[planned.kind], footprint);
    check_dry(land.terrain, standing().chain([planned.at]), 0.25).map_err(misplaced)?;
    let within = land.buildings().find_map(|(id, building)| {
        match building.surface_at(id, planned.at, building.floor)? {
            surface @ Surface::Room(_, room) => Some((surface, building.rooms[usize::from(room)])),
            surface @ Surface::Platform(_) => Some((surface, building.platform?.forecourt)),
            _ => None,
        }
    });
    match within {
        Some((_, space)) if !standing().all(|point| space.grown(-0.3).contains(point)) => {
            return Err(misplaced(Fault::Cramped));
        }
        Some(_) => {}
        None => check_outdoors(plan, land, planned.into(), footprint)?,
    }
    let surface = within.map_or(Surface::Ground, |(surface, _)| surface);
    let is_in_the_way =
        |other: &Object| other.position.surface == surface && other.footprint.overlaps(&footprint);
    if let Some(other) = furnisher.objects.iter().position(is_in_the_way) {
        return Err(misplaced(Fault::Overlaps(placed[other].into())));
    }
    furnisher.add(planned.kind, footprint, surface);
    Ok(())
}

/// Lays a lack of room in a building on what the plan put there, if it put anything.
pub(super) fn blame_crowding(furnisher: &Furnisher, id: BuildingId, error: SiteError) -> SiteError {
    let planned = furnisher.scene.site.plan.iter().flat_map(|plan| &plan.objects);
    let inside = (planned.zip(&furnisher.objects))
        .find(|(_, object)| object.position.surface.building() == Some(id));
    match (inside, error) {
        (Some((planned, _)), SiteError::NoRoom { kind, .. }) => {
            let plan = furnisher.scene.site.plan.as_ref().expect("it has planned objects");
            let building = name_of(plan, furnisher.land.building(id));
            SiteError::Misplaced(vec![(planned.into(), Fault::Crowds { kind, building })])
        }
        (_, error) => error,
    }
}

/// The error for something that is cut off, if the plan put it there.
pub(super) fn blame(plan: &SitePlan, land: &Land, cut_off: CutOff) -> Option<SiteError> {
    let culprit = match cut_off {
        CutOff::Building(id) => name_of(plan, land.building(id)),
        CutOff::Object(index) => plan.objects.get(index)?.into(),
    };
    Some(SiteError::Misplaced(vec![(culprit, Fault::ShutIn)]))
}

fn name_of(plan: &SitePlan, building: &Building) -> Culprit {
    let found = plan.buildings.iter().find(|(planned, _)| planned.at == building.outline.centre);
    (&found.expect("a drawn site has only the plan's buildings").0).into()
}

fn check_outdoors(
    plan: &SitePlan,
    land: &Land,
    object: Culprit,
    footprint: Rect,
) -> Result<(), Mistake> {
    for building in &land.mound.buildings {
        if is_built_on(building, &footprint) {
            return Err((object, overlap(building, &footprint, name_of(plan, building))));
        } else if doorsteps(building).any(|doorstep| doorstep.overlaps(&footprint)) {
            return Err((name_of(plan, building), Fault::Blocked(object)));
        }
    }
    Ok(())
}

/// Checks that every point is at least `margin` south of the water.
fn check_dry(
    terrain: &Terrain,
    points: impl Iterator<Item = Vec2>,
    margin: f32,
) -> Result<(), Fault> {
    let (mut inland, mut from_water) = (f32::MAX, f32::MAX);
    for point in points {
        inland = inland.min(point.y - terrain.shore(0, point.x));
        from_water = from_water.min(terrain.shore_distance(point));
    }
    if from_water < 0.25 {
        Err(Fault::InRiver)
    } else if inland < 0.0 {
        Err(Fault::AcrossRiver)
    } else if inland < margin {
        Err(Fault::OnBank { short: (margin - inland).ceil() })
    } else {
        Ok(())
    }
}

fn overlap(building: &Building, ground: &Rect, name: Culprit) -> Fault {
    let is_on_walls = building.outline.grown(-0.01).overlaps(ground);
    if is_on_walls { Fault::Overlaps(name) } else { Fault::OverlapsAnnexe(name) }
}

/// Neighbours may share a line, as party walls do.
fn is_built_on(building: &Building, ground: &Rect) -> bool {
    building.blocks().iter().any(|block| block.grown(-0.01).overlaps(ground))
}

fn doorsteps(building: &Building) -> impl Iterator<Item = Rect> {
    building.entrances().map(|(point, inward)| Rect::before(point, inward, DOORSTEP, 1.0))
}
