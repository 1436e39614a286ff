//! What ties a body to the ground: feet that follow the slope, and the soft shade beneath it.

use bevy::{camera::visibility::NoFrustumCulling, prelude::*};

use super::Actor;
use crate::view::{
    Eye,
    looks::Stance,
    materials::Materials,
    noise::ramp,
    sketch::{Billboard, Sketch, Vertex, lift},
};

/// Metres within which people darken the ground.
const SHADE_RANGE: f32 = 25.0;
/// Half the side of a patch of shade, and its height, which clears a mat.
const SHADE_REACH: f32 = 0.5;
const SHADE_HEIGHT: f32 = 0.045;

/// Whoever sits or lies tilts with the slope; whoever stands stays upright and bends a knee.
pub fn plant(mut stance: Stance, turn: Quat, slope: Vec2) -> (Stance, Quat) {
    let low = ramp(0.6, 0.3, stance.hips.y);
    let rise = |foot: Vec3| (turn * foot).xz().dot(slope) * (1.0 - low);
    let (left, right) = (rise(stance.left_foot), rise(stance.right_foot));
    stance.left_foot.y += left;
    stance.right_foot.y += right;
    stance.hips.y += left.min(right);
    (stance, Quat::from_rotation_arc(Vec3::Y, lift(-slope * low, 1.0).normalize()) * turn)
}

/// One mesh, rebuilt every frame, holds everyone's shade.
#[derive(Component)]
pub struct GroundShade;

pub fn spawn_shade(mut commands: Commands, meshes: Res<Assets<Mesh>>, materials: Res<Materials>) {
    commands.spawn((
        GroundShade,
        Mesh3d(meshes.reserve_handle()),
        materials.flame.clone(),
        NoFrustumCulling,
    ));
}

pub fn shade_ground(
    shade: Single<(&Mesh3d, &mut Visibility), With<GroundShade>>,
    actors: Query<(&Actor, &Transform)>,
    mut meshes: ResMut<Assets<Mesh>>,
    eye: Res<Eye>,
) -> Result {
    let mut sketch = Sketch::default();
    for (actor, transform) in &actors {
        let feet = transform.translation;
        let strength = ramp(SHADE_RANGE, 0.7 * SHADE_RANGE, feet.distance(eye.position));
        let Some(cue) = actor.cue.as_ref().filter(|_| strength > 0.0) else {
            continue;
        };
        sketch.quad(|uv| {
            let offset = Vec2::new(uv.x, 1.0 - 2.0 * uv.y) * SHADE_REACH;
            let position = feet + lift(offset, SHADE_HEIGHT + offset.dot(cue.slope));
            Vertex {
                position,
                uv,
                colour: Vec3::splat(strength),
                layer: Billboard::Shade as u8,
                ..default()
            }
        });
    }
    let (handle, mut visibility) = shade.into_inner();
    let mesh = sketch.mesh();
    visibility.set_if_neq(if mesh.is_some() { Visibility::Inherited } else { Visibility::Hidden });
    if let Some(mesh) = mesh {
        meshes.insert(handle, mesh)?;
    }
    Ok(())
}
