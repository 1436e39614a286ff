//! Each object's model, finer when it is near, and the layers of it that follow the object's state.

use bevy::{light::NotShadowCaster, prelude::*};
use rayon::prelude::*;

use super::{
    Reading, Workshop,
    clutter::{self, Placed},
    yards,
};
use crate::{
    content::Id,
    settlement::{ObjectId, Position, Quarter, Settlement, Surface},
    sim::{Body, Doing},
    view::{
        Eye, Looks, Quality, Village,
        daylight::Daylight,
        lamps::{Glow, Source},
        looks::{Fineness, Model, Showing, Site},
        materials::Materials,
        residents::Resident,
        sketch::INDOORS,
    },
};

/// Metres within which things are drawn, at low quality, for each metre of their size.
const RANGE: f32 = 50.0;
const RANGE_INDOORS: f32 = 16.0;
/// Metres from its footprint within which a thing is finely modelled, at low quality.
const CLOSE: f32 = 7.0;
/// Metres more that it stays so for, so that pacing to and fro rebuilds nothing.
const SLACK: f32 = 2.0;
/// Metres. What is lower casts no shadow worth drawing, and is lost from view sooner.
const FLAT: f32 = 0.09;

/// An object or a piece of scenery. Its layers are its children.
#[derive(Component)]
pub struct Thing {
    /// `None` for scenery.
    object: Option<ObjectId>,
    shape: String,
    position: Position,
    facing: Vec2,
    half: Vec2,
    /// `None` until it is first modelled.
    fineness: Option<Fineness>,
}

#[derive(Component)]
pub struct Layer {
    object: Option<ObjectId>,
    showing: Showing,
    /// Metres, at low quality.
    range: f32,
}

pub fn spawn(parent: &mut ChildSpawnerCommands, quarter: &Quarter, workshop: &Workshop) {
    let simulation = &workshop.village.simulation;
    let (settlement, scene) = (simulation.settlement(), simulation.scene());
    let objects = quarter.objects.clone().map(|index| {
        let object = &settlement.objects[index];
        Thing {
            object: Some(ObjectId::new(index)),
            shape: scene.objects[object.kind].shape.clone(),
            position: object.position,
            facing: object.footprint.axis.perp(),
            half: object.footprint.half,
            fineness: None,
        }
    });
    let scenery = [clutter::scatter(settlement, quarter), yards::scatter(settlement, quarter)];
    let scenery = scenery.into_iter().flatten().map(Thing::scenery);
    for thing in objects.chain(scenery) {
        parent.spawn((thing, Transform::IDENTITY, Visibility::Inherited));
    }
}

#[derive(Component)]
pub struct Grave;

/// Puts a grave in the place of each resident who has been buried.
pub fn dig_graves(
    mut commands: Commands,
    residents: Query<(Entity, &Resident, &ChildOf)>,
    village: Res<Village>,
) {
    for (entity, resident, quarter) in &residents {
        let dead = village.simulation.villager(resident.0).filter(|one| !one.is_alive());
        let body = dead.map(|one| one.body(village.seconds()));
        if let Some(Body { position, facing, doing: Doing::Buried }) = body {
            let grave = (Grave, Thing::scenery(("grave", position, facing)), quarter.clone());
            commands.spawn((grave, Transform::IDENTITY, Visibility::Inherited));
            commands.entity(entity).despawn();
        }
    }
}

impl Thing {
    fn scenery((shape, position, facing): Placed) -> Self {
        Self {
            object: None,
            shape: shape.into(),
            position,
            facing,
            half: Vec2::ONE,
            fineness: None,
        }
    }

    fn is_indoors(&self) -> bool {
        self.position.is_indoors()
    }

    fn compose(&self, fineness: Fineness, settlement: &Settlement, looks: &Looks) -> Model {
        let slots = self.object.iter().flat_map(|&id| &settlement.object(id).slots);
        let ground = |point| settlement.terrain.height(point);
        let site = Site {
            half: self.half,
            slots: slots.map(|slot| (slot.position.point, slot.facing)).collect(),
            ground: (self.position.surface == Surface::Ground)
                .then_some(&ground as &dyn Fn(Vec2) -> f32),
            openness: if self.is_indoors() { INDOORS } else { 1.0 },
            fineness,
            ..Site::level(settlement.locate(self.position), self.facing)
        };
        looks.model(&self.shape, &site)
    }

    fn fineness_from(&self, eye: &Eye, quality: Quality) -> Fineness {
        let distance = self.position.point.distance(eye.position.xz()).hypot(eye.altitude);
        // Through a doorway, little of the other side is seen.
        let reach = if self.is_indoors() == eye.indoors { quality.reach() } else { 0.4 };
        let slack = if self.fineness == Some(Fineness::Near) { SLACK } else { 0.0 };
        let is_close = distance - self.half.max_element() < CLOSE * reach + slack;
        if is_close { Fineness::Near } else { Fineness::Far }
    }
}

/// Models each thing that is new, or that the eye has come near to or left.
pub fn model(
    mut commands: Commands,
    mut things: Query<(Entity, &mut Thing)>,
    mut meshes: ResMut<Assets<Mesh>>,
    materials: Res<Materials>,
    looks: Res<Looks>,
    village: Res<Village>,
    eye: Res<Eye>,
    quality: Res<Quality>,
) {
    let (settlement, looks) = (village.simulation.settlement(), &*looks);
    let mut due = Vec::new();
    for (entity, mut thing) in &mut things {
        let fineness = thing.fineness_from(&eye, *quality);
        if thing.fineness != Some(fineness) {
            thing.fineness = Some(fineness);
            due.push((entity, &*thing.into_inner(), fineness));
        }
    }
    let models: Vec<_> = due
        .par_iter()
        .map(|(_, thing, fineness)| thing.compose(*fineness, settlement, looks))
        .collect();
    for ((entity, thing, _), model) in due.into_iter().zip(models) {
        commands.entity(entity).despawn_related::<Children>().with_children(|parent| {
            spawn_layers(parent, thing, settlement, model, &mut meshes, &materials);
        });
    }
}

fn spawn_layers(
    parent: &mut ChildSpawnerCommands,
    thing: &Thing,
    settlement: &Settlement,
    model: Model,
    meshes: &mut Assets<Mesh>,
    materials: &Materials,
) {
    let (origin, indoors) = (settlement.locate(thing.position), thing.is_indoors());
    let room = match thing.position.surface {
        Surface::Room(id, room) => Some(settlement.building(id).rooms[usize::from(room)]),
        _ => None,
    };
    for (showing, layer) in model.layers {
        let points = layer.solid.vertices.iter().map(|vertex| vertex.position);
        let (size, top) = points.fold((1.0_f32, 0.0_f32), |(size, top), point| {
            (size.max(point.length()), top.max(point.y))
        });
        let common = |range: f32| {
            let range = if indoors { RANGE_INDOORS } else { range };
            let layer = Layer { object: thing.object, showing: showing.clone(), range };
            (layer, Transform::from_translation(origin))
        };
        if let Some(mesh) = layer.solid.mesh() {
            let range = RANGE * if top < FLAT { 0.5 * size } else { size };
            let mut solid =
                parent.spawn((common(range), Mesh3d(meshes.add(mesh)), materials.surface.clone()));
            // A crop has too many blades to draw again into every shadow map.
            let is_crop = matches!(showing, Showing::Stock(_) | Showing::Spent(_)) && size > 3.0;
            if indoors || is_crop || top < FLAT {
                solid.insert(NotShadowCaster);
            }
        }
        if let Some(mesh) = layer.shade.mesh() {
            parent.spawn((common(RANGE), Mesh3d(meshes.add(mesh)), materials.flame.clone()));
        }
        if let Some(mesh) = layer.flames.mesh() {
            let mesh = Mesh3d(meshes.add(mesh));
            let mut flames = parent.spawn((common(f32::INFINITY), mesh, materials.flame.clone()));
            if let Some((offset, strength)) = layer.fire {
                let source = Source::Fire;
                flames.insert(Glow { position: origin + offset, strength, source, room });
            }
        }
    }
}

pub fn show_state(
    mut layers: Query<(&Layer, &Transform, &mut Visibility)>,
    village: Res<Village>,
    daylight: Res<Daylight>,
    eye: Res<Eye>,
    quality: Res<Quality>,
) {
    for (layer, transform, mut visibility) in &mut layers {
        let reading = Reading { simulation: &village.simulation, object: layer.object };
        let is_near = transform.translation.distance(eye.position) < layer.range * quality.reach();
        let shown = is_near && layer.showing.holds(&reading, daylight.night > 0.1);
        visibility.set_if_neq(if shown { Visibility::Inherited } else { Visibility::Hidden });
    }
}
