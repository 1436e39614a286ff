//! Each object's model, and the layers of it that follow the object's state.

use bevy::{light::NotShadowCaster, prelude::*};
use rayon::prelude::*;

use super::{Workshop, clutter};
use crate::{
    content::Id,
    settlement::{ObjectId, Position, Quarter, Surface},
    view::{
        Eye, Quality, Village,
        daylight::{Daylight, Firelight},
        looks::{Showing, Site},
        sketch::INDOORS,
    },
};

/// Metres within which things are drawn, at low quality, for each metre of their size.
const RANGE: f32 = 55.0;
const RANGE_INDOORS: f32 = 16.0;

#[derive(Component)]
pub struct Layer {
    /// `None` for scenery.
    object: Option<ObjectId>,
    showing: Showing,
    /// Metres, at low quality.
    range: f32,
}

pub fn spawn(parent: &mut ChildSpawnerCommands, quarter: &Quarter, workshop: &mut Workshop) {
    let simulation = &workshop.village.simulation;
    let (settlement, scene, looks) = (simulation.settlement(), simulation.scene(), workshop.looks);
    let compose = |shape: &str, position: Position, facing, half, slots| {
        let ground = |point| settlement.terrain.height(point);
        let site = Site {
            half,
            slots,
            ground: (position.surface == Surface::Ground)
                .then_some(&ground as &dyn Fn(Vec2) -> f32),
            openness: if matches!(position.surface, Surface::Room(..)) { INDOORS } else { 1.0 },
            ..Site::level(settlement.locate(position), facing)
        };
        (position, looks.model(shape, &site))
    };
    let objects = quarter.objects.clone().into_par_iter().map(|index| {
        let object = &settlement.objects[index];
        let slots = object.slots.iter().map(|slot| (slot.position.point, slot.facing)).collect();
        let (shape, footprint) = (&scene.objects[object.kind].shape, object.footprint);
        (
            Some(ObjectId::new(index)),
            compose(shape, object.position, footprint.axis.perp(), footprint.half, slots),
        )
    });
    let scenery =
        clutter::scatter(settlement, quarter).into_par_iter().map(|(shape, position, facing)| {
            (None, compose(shape, position, facing, Vec2::ONE, Vec::new()))
        });

    for (object, (position, model)) in objects.chain(scenery).collect::<Vec<_>>() {
        let origin = settlement.locate(position);
        let indoors = matches!(position.surface, Surface::Room(..));
        for (showing, layer) in model.layers {
            let size = layer
                .solid
                .vertices
                .iter()
                .map(|vertex| vertex.position.length())
                .fold(1.0, f32::max);
            let common = |range: f32| {
                let range = if indoors { RANGE_INDOORS } else { range };
                (Layer { object, showing, range }, Transform::from_translation(origin))
            };
            if let Some(mesh) = layer.solid.mesh() {
                let mesh = Mesh3d(workshop.meshes.add(mesh));
                let mut solid =
                    parent.spawn((common(RANGE * size), mesh, workshop.materials.surface.clone()));
                // A standing crop has too many blades to draw again into every shadow map.
                if indoors || matches!(showing, Showing::Stock(_)) && size > 3.0 {
                    solid.insert(NotShadowCaster);
                }
            }
            if let Some(mesh) = layer.flames.mesh() {
                let mesh = Mesh3d(workshop.meshes.add(mesh));
                let mut flames =
                    parent.spawn((common(f32::INFINITY), mesh, workshop.materials.flame.clone()));
                if let Some((offset, strength)) = layer.fire {
                    flames.insert(Firelight { position: origin + offset, strength, indoors });
                }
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
    let simulation = &village.simulation;
    for (layer, transform, mut visibility) in &mut layers {
        let holds = || {
            let (in_use, stocked) = layer.object.map_or((false, 1.0), |id| {
                let capacity =
                    simulation.scene().objects[simulation.settlement().object(id).kind].capacity;
                let state = simulation.object(id);
                (state.in_use, if capacity > 0.0 { state.stock / capacity } else { 1.0 })
            });
            layer.showing.holds(in_use, daylight.night > 0.1, stocked)
        };
        let is_near = transform.translation.distance(eye.position) < layer.range * quality.reach();
        let shown = is_near && (layer.showing == Showing::Always || holds());
        visibility.set_if_neq(if shown { Visibility::Inherited } else { Visibility::Hidden });
    }
}
