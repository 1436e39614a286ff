//! The things in near people's hands.

use bevy::{mesh::MeshTag, prelude::*};

use super::Actor;
use crate::view::{Looks, looks::Showing, materials::Materials};

/// By prop.
#[derive(Resource)]
pub struct Meshes(Vec<Option<Handle<Mesh>>>);

impl FromWorld for Meshes {
    fn from_world(world: &mut World) -> Self {
        let models = world.resource::<Looks>().prop_models();
        let made: Vec<_> =
            models.map(|model| model.layers.get(&Showing::Always)?.solid.mesh()).collect();
        let mut meshes = world.resource_mut::<Assets<Mesh>>();
        Self(made.into_iter().map(|mesh| Some(meshes.add(mesh?))).collect())
    }
}

pub fn hand_out(
    mut commands: Commands,
    mut actors: Query<(Entity, &mut Actor)>,
    mut props: Query<(&mut Mesh3d, &mut Transform, &mut MeshTag), Without<Actor>>,
    meshes: Res<Meshes>,
    materials: Res<Materials>,
) {
    for (owner, mut actor) in &mut actors {
        for hand in 0..2 {
            let held = actor.near.as_ref().zip(actor.cue.as_ref()).and_then(|(near, cue)| {
                let mesh = meshes.0[cue.holding.props[hand]?.0].clone()?;
                Some((Mesh3d(mesh), near.held[hand], MeshTag::new(cue.indoors.into())))
            });
            match (held, actor.props[hand]) {
                (Some(held), Some(entity)) => {
                    if let Ok((mut mesh, mut transform, mut tag)) = props.get_mut(entity) {
                        mesh.set_if_neq(held.0);
                        *transform = held.1;
                        tag.set_if_neq(held.2);
                    }
                }
                (Some(held), None) => {
                    let prop = commands.spawn((held, materials.surface.clone(), ChildOf(owner)));
                    actor.props[hand] = Some(prop.id());
                }
                (None, Some(entity)) => {
                    commands.entity(entity).despawn();
                    actor.props[hand] = None;
                }
                (None, None) => {}
            }
        }
    }
}
