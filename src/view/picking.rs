//! What is pointed at, and choosing a villager with a click.

use bevy::prelude::*;

use super::{
    Eye, MainCamera, Pointer, Selection, ViewSystems, Village, people::Actor, residents::Resident,
    sight::is_in_sight,
};
use crate::{
    content::Id,
    settlement::{BuildingId, ObjectId, Settlement},
    sim::VillagerId,
};

/// How far from a villager's middle the pointer still picks them, in metres and in radians.
const PICK_RADIUS: f32 = 0.3;
const PICK_ANGLE: f32 = 0.012;
/// Metres within which a thing is picked from the ground. Height adds to them.
const THING_RANGE: f32 = 16.0;

pub fn plugin(app: &mut App) {
    app.init_resource::<Pointed>().add_systems(Update, pick.in_set(ViewSystems::Light));
}

#[derive(Resource, Clone, Copy, Debug, Default, PartialEq)]
pub enum Pointed {
    #[default]
    Nothing,
    Villager(VillagerId),
    Object(ObjectId),
    Building(BuildingId),
}

fn pick(
    mut pointed: ResMut<Pointed>,
    mut selection: ResMut<Selection>,
    camera: Single<(&Camera, &GlobalTransform), With<MainCamera>>,
    actors: Query<(&Resident, &Actor)>,
    (pointer, village, eye): (Res<Pointer>, Res<Village>, Res<Eye>),
) {
    let ((camera, place), settlement) = (*camera, village.simulation.settlement());
    let Some(ray) = pointer.aim.and_then(|aim| camera.viewport_to_world(place, aim).ok()) else {
        return *pointed = Pointed::Nothing;
    };
    let hit = |point: Vec3, radius: f32| {
        let along = (point - ray.origin).dot(*ray.direction);
        let is_hit = along > 0.0
            && ray.get_point(along).distance(point) < radius.max(PICK_ANGLE * along)
            && is_in_sight(settlement, ray.origin, point);
        is_hit.then_some(along)
    };
    let person = nearest(actors.iter().filter_map(|(resident, actor)| {
        let along = actor.outline()?.into_iter().find_map(|point| hit(point, PICK_RADIUS))?;
        Some((along, resident.0))
    }));
    // A click that misses keeps the selection, so that a near miss does not close the panel.
    if pointer.is_clicked && person.is_some() {
        selection.0 = person;
    }
    let range = THING_RANGE + 3.0 * eye.altitude;
    let quarter = settlement.quarter_around(ray.origin.xz());
    let thing = || {
        nearest(quarter.objects.clone().map(ObjectId::new).filter_map(|id| {
            let object = settlement.object(id);
            let radius = (0.6 * object.footprint.half.max_element()).clamp(0.6, 1.5);
            let along = hit(settlement.locate(object.position) + Vec3::Y * 0.4 * radius, radius)?;
            (along < range).then_some((along, id))
        }))
    };
    *pointed = (person.map(Pointed::Villager))
        .or_else(|| thing().map(Pointed::Object))
        .or_else(|| {
            building_hit(settlement, ray, range).filter(|_| !eye.indoors).map(Pointed::Building)
        })
        .unwrap_or_default();
}

fn nearest<T>(hits: impl Iterator<Item = (f32, T)>) -> Option<T> {
    hits.min_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, hit)| hit)
}

fn building_hit(settlement: &Settlement, ray: Ray3d, range: f32) -> Option<BuildingId> {
    const STEPS: u32 = 80;
    (1..=STEPS).map(|step| ray.get_point(range * step as f32 / STEPS as f32)).find_map(|point| {
        let quarter = settlement.quarter_around(point.xz());
        quarter.buildings.clone().map(BuildingId::new).find(|&id| {
            let building = settlement.building(id);
            (building.ground..building.roof).contains(&point.y)
                && building.outline.contains(point.xz())
        })
    })
}
