//! The river's reflection: above low quality, a second camera looks up from under the water.

use bevy::{
    camera::RenderTarget,
    light::{
        Cascades, ShadowFilteringMethod,
        SimulationLightSystems::{UpdateDirectionalLightCascades, UpdateLightFrusta},
    },
    prelude::*,
    render::render_resource::TextureFormat,
};

use super::{
    Eye, Quality, ViewSystems, Village,
    camera::{MainCamera, plain_camera},
    daylight::Daylight,
    materials::{Materials, SceneMaterial, Water},
    noise::ramp,
};
use crate::settlement::WATER_LEVEL;

/// The render layer of water, which the mirror does not see.
pub const WATER_LAYER: usize = 1;
/// Pixels. `water.wesl` repeats the ratio, which is wider than any usual screen.
const SIZE: UVec2 = UVec2::new(1536, 640);
/// Metres from the shore at which the reflection starts to fade, and is gone. The air adds to them.
const RANGE: (f32, f32) = (20.0, 30.0);

pub fn plugin(app: &mut App) {
    app.add_systems(Startup, spawn)
        .add_systems(Update, follow.in_set(ViewSystems::Show))
        .add_systems(
            PostUpdate,
            forgo_shadows.after(UpdateDirectionalLightCascades).before(UpdateLightFrusta),
        );
}

#[derive(Component)]
struct Mirror;

fn spawn(
    mut commands: Commands,
    mut images: ResMut<Assets<Image>>,
    mut waters: ResMut<Assets<SceneMaterial<Water>>>,
    materials: Res<Materials>,
) {
    let picture =
        images.add(Image::new_target_texture(SIZE.x, SIZE.y, TextureFormat::Rgba8UnormSrgb, None));
    if let Some(mut water) = waters.get_mut(&materials.water) {
        water.mirror = Some(picture.clone());
    }
    commands.spawn((
        Mirror,
        plain_camera(),
        Camera { order: -1, is_active: false, ..default() },
        RenderTarget::Image(picture.into()),
        Msaa::Off,
        ShadowFilteringMethod::Hardware2x2,
    ));
}

/// Bevy would draw every shadow map again for each other camera. Ripples hide their lack.
fn forgo_shadows(main: Single<Entity, With<MainCamera>>, mut light: Single<&mut Cascades>) {
    let others = light.cascades.iter_mut().filter(|(camera, _)| **camera != *main);
    others.for_each(|(_, cascades)| cascades.clear());
}

/// The camera stays upright, so that no triangle is turned over; its picture is read upside down.
fn follow(
    mirror: Single<(&mut Transform, &mut Projection, &mut Camera), With<Mirror>>,
    main: Single<(&Transform, &Projection), (With<MainCamera>, Without<Mirror>)>,
    mut daylight: ResMut<Daylight>,
    village: Res<Village>,
    eye: Res<Eye>,
    quality: Res<Quality>,
) {
    let ((mut place, mut lens, mut camera), (main_place, main_lens)) = (mirror.into_inner(), *main);
    let shore = village.simulation.settlement().terrain.shore_distance(eye.position.xz());
    daylight.mirrored = ramp(RANGE.1, RANGE.0, shore - 4.0 * eye.altitude)
        * f32::from(!eye.indoors && *quality != Quality::Low);
    camera.is_active = daylight.mirrored > 0.0;
    let flip = Vec3::new(1.0, -1.0, 1.0);
    *place = Transform::from_translation(eye.position.with_y(2.0 * WATER_LEVEL - eye.position.y))
        .looking_to(*main_place.forward() * flip, *main_place.up() * -flip);
    if let (Projection::Perspective(lens), Projection::Perspective(main)) = (&mut *lens, main_lens)
    {
        (lens.fov, lens.far) = (main.fov, main.far);
    }
}
