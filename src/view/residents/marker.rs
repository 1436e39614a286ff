//! The pointer that hangs over the selected villager.

use bevy::{light::NotShadowCaster, prelude::*};

use super::{Guides, Resident};
use crate::view::{
    Eye, Selection,
    finishes::Finish,
    grid::Grid,
    materials::Materials,
    people::Actor,
    sketch::{Paint, Sketch},
};

/// Beyond this many metres it grows, so as to keep its size on screen.
const LIFE_SIZE_WITHIN: f32 = 6.0;

#[derive(Component)]
pub struct Marker;

pub fn spawn(mut commands: Commands, mut meshes: ResMut<Assets<Mesh>>, materials: Res<Materials>) {
    let profile = [(0.001, 0.0), (0.06, 0.14), (0.001, 0.19)];
    let mut sketch = Sketch::default();
    let diamond =
        Grid::around(8, profile.len(), |out, row| out * profile[row].0 + Vec3::Y * profile[row].1);
    sketch.sheet(&diamond, Paint::new(0x40d0ff, Finish::Glow).times(0.6));
    if let Some(mesh) = sketch.mesh() {
        commands.spawn((
            Marker,
            Mesh3d(meshes.add(mesh)),
            materials.surface.clone(),
            NotShadowCaster,
        ));
    }
}

pub fn hover(
    marker: Single<(&mut Transform, &mut Visibility), With<Marker>>,
    actors: Query<(&Resident, &Actor)>,
    selection: Res<Selection>,
    guides: Res<Guides>,
    eye: Res<Eye>,
) {
    let (mut transform, mut visibility) = marker.into_inner();
    let selected = selection
        .0
        .filter(|_| guides.are_shown)
        .and_then(|id| actors.iter().find(|(resident, _)| resident.0 == id)?.1.outline());
    visibility.set_if_neq(if selected.is_some() {
        Visibility::Inherited
    } else {
        Visibility::Hidden
    });
    if let Some([head, ..]) = selected {
        // Clear of a load on the head.
        transform.translation = head + Vec3::Y * 0.55;
        transform.scale = Vec3::splat((head.distance(eye.position) / LIFE_SIZE_WITHIN).max(1.0));
    }
}
