//! The camera: where the visitor is, the five ways of moving it, and flights between places.

mod controls;
mod eye;
mod flight;
mod follow;
mod heads;
mod rig;
mod visitor;

use bevy::{
    anti_alias::fxaa::Fxaa,
    camera::{RenderTarget, visibility::RenderLayers},
    core_pipeline::tonemapping::{DebandDither, Tonemapping},
    light::{ShadowFilteringMethod, cluster::ClusterConfig},
    prelude::*,
    render::view::NoIndirectDrawing,
};
use bevy_egui::PrimaryEguiContext;

pub use controls::{Pointer, Steering, is_typing, plugin as controls_plugin};
pub use eye::{Eye, FIELD_OF_VIEW};
pub use heads::Heads;
pub use rig::{Outlook, Rig};
pub(super) use visitor::EYE_HEIGHT;
pub use visitor::{Pose, Visitor};

use super::{
    Pace, Preferences, Quality, ViewSystems, Village, land::Land, mirror::WATER_LAYER, noise::ramp,
};

pub fn plugin(app: &mut App) {
    app.init_resource::<Rig>()
        .init_resource::<Steering>()
        .init_resource::<Pointer>()
        .init_resource::<Preferences>()
        .add_systems(Update, (rig::steer, place_camera).chain().in_set(ViewSystems::Look))
        .add_systems(Update, smooth_edges.run_if(resource_changed::<Quality>));
}

/// The camera whose picture is shown.
#[derive(Component)]
pub struct MainCamera;

/// What every camera needs for our own shaders, which apply their own tone curve and light fires
/// without clusters.
pub(super) fn plain_camera() -> impl Bundle {
    (
        Camera3d::default(),
        Tonemapping::None,
        DebandDither::Disabled,
        ClusterConfig::Single,
        // There are few meshes, and a software driver is slow to cull them in compute shaders.
        NoIndirectDrawing,
    )
}

pub(super) fn spawn_camera(world: &mut World, target: RenderTarget) {
    let lens = PerspectiveProjection {
        fov: FIELD_OF_VIEW.to_radians(),
        near: 0.08,
        far: 10_000.0,
        ..default()
    };
    world.spawn((
        plain_camera(),
        target,
        Projection::from(lens),
        PrimaryEguiContext,
        MainCamera,
        RenderLayers::from_layers(&[0, WATER_LAYER]),
    ));
    world.run_system_cached(smooth_edges).expect("the camera is there");
}

fn smooth_edges(
    mut commands: Commands,
    camera: Single<Entity, With<MainCamera>>,
    quality: Res<Quality>,
) {
    let mut camera = commands.entity(*camera);
    match *quality {
        Quality::Low => {
            camera.insert((Msaa::Off, Fxaa::default(), ShadowFilteringMethod::Hardware2x2))
        }
        Quality::Medium | Quality::High => {
            camera.insert((Msaa::Sample4, ShadowFilteringMethod::Gaussian)).remove::<Fxaa>()
        }
    };
}

fn place_camera(
    camera: Single<(&mut Transform, &mut Projection), With<MainCamera>>,
    mut eye: ResMut<Eye>,
    mut rig: ResMut<Rig>,
    visitor: Res<Visitor>,
    village: Res<Village>,
    land: Res<Land>,
    preferences: Res<Preferences>,
    pace: Res<Pace>,
) {
    let ((mut camera, mut lens), settlement) =
        (camera.into_inner(), village.simulation.settlement());
    let pose = rig.show(&visitor, settlement, pace.step as f32);
    let shown = if rig.is_flying() { Visitor::at(settlement, pose) } else { *visitor };
    // From the air, levees are not felt.
    let rise = land.rise(shown.position.point) * ramp(12.0, 3.0, shown.eye_height);
    *camera = Transform::from_translation(pose.eye + Vec3::Y * rise).with_rotation(pose.rotation());
    if let Projection::Perspective(lens) = &mut *lens {
        lens.fov = preferences.field_of_view.to_radians();
    }
    let indoors = shown.position.is_indoors();
    *eye = Eye::new(&camera, &lens, shown.eye_height, indoors);
}
