//! The visitor, and the camera at their eye.

use bevy::{
    anti_alias::fxaa::Fxaa,
    camera::{RenderTarget, visibility::RenderLayers},
    core_pipeline::tonemapping::{DebandDither, Tonemapping},
    light::{ShadowFilteringMethod, cluster::ClusterConfig},
    prelude::*,
    render::view::NoIndirectDrawing,
};
use bevy_egui::PrimaryEguiContext;

use super::{Quality, ViewSystems, Village, land::Land, mirror::WATER_LAYER, viewpoints};
use crate::{
    settlement::{Position, Settlement, Surface},
    sim::{Simulation, VillagerId},
};

pub(super) const EYE_HEIGHT: f32 = 1.55;
/// Degrees from the top of the picture to the bottom; about 75 across a wide screen.
const FIELD_OF_VIEW: f32 = 47.0;
/// With the eye higher than this many metres, walls no longer stop the visitor.
const FLYING: f32 = 4.0;

pub fn plugin(app: &mut App) {
    app.add_systems(Update, follow_visitor.in_set(ViewSystems::Look));
}

#[derive(Resource, Clone, Copy, Debug)]
pub struct Visitor {
    pub position: Position,
    /// Radians clockwise from north.
    pub yaw: f32,
    /// Radians above the horizon.
    pub pitch: f32,
    /// Metres above the feet.
    pub(super) eye_height: f32,
}

impl Visitor {
    pub(super) fn standing(position: Position, toward: Vec2, pitch: f32) -> Self {
        Self { position, yaw: toward.x.atan2(-toward.y), pitch, eye_height: EYE_HEIGHT }
    }

    /// Stands a few metres from a villager, with a clear view of them.
    pub fn go_to(&mut self, simulation: &Simulation, id: VillagerId) {
        if let Some(visitor) = viewpoints::beside(simulation, id) {
            *self = visitor;
        }
    }

    /// Moves by metres to the right and ahead; from high up, by more, so that it shows as much.
    pub fn step(&mut self, settlement: &Settlement, metres: Vec2) {
        let delta = self.heading().perp() * metres.x + self.heading() * metres.y;
        if self.eye_height > FLYING {
            self.position.point += delta * self.eye_height / FLYING;
        } else {
            self.position = settlement.walk(self.position, delta);
        }
    }

    pub(super) fn heading(&self) -> Vec2 {
        Vec2::new(self.yaw.sin(), -self.yaw.cos())
    }

    pub(super) fn eye(&self, settlement: &Settlement) -> Vec3 {
        settlement.locate(self.position) + Vec3::Y * self.eye_height
    }
}

/// The camera whose picture is shown.
#[derive(Component)]
pub struct MainCamera;

/// Where this frame is seen from.
#[derive(Resource, Default)]
pub struct Eye {
    pub position: Vec3,
    pub forward: Vec3,
    /// Metres above whatever is underfoot.
    pub altitude: f32,
    pub indoors: bool,
    /// The cosine and sine of the angle from the middle of the picture to a corner.
    pub(super) sides: Vec2,
    /// How much larger things look than with the visitor's field of view.
    pub zoom: f32,
}

impl Eye {
    pub fn new(place: &Transform, lens: &Projection, altitude: f32, indoors: bool) -> Self {
        let (fov, aspect) = match lens {
            Projection::Perspective(lens) => (lens.fov, lens.aspect_ratio),
            _ => (FIELD_OF_VIEW.to_radians(), 1.0),
        };
        let half_height = (fov / 2.0).tan();
        Self {
            position: place.translation,
            forward: *place.forward(),
            altitude,
            indoors,
            sides: Vec2::new(1.0, half_height * aspect.hypot(1.0)).normalize(),
            zoom: (FIELD_OF_VIEW.to_radians() / 2.0).tan() / half_height,
        }
    }

    /// Whether any of a ball may be in the picture.
    pub fn may_see(&self, centre: Vec3, radius: f32) -> bool {
        let offset = centre - self.position;
        let ahead = offset.dot(self.forward);
        let aside = (offset.length_squared() - ahead * ahead).max(0.0).sqrt();
        aside * self.sides.x - ahead * self.sides.y < radius
    }
}

pub(super) fn spawn_camera(world: &mut World, target: RenderTarget) {
    let quality = *world.resource::<Quality>();
    let mut camera = world.spawn((
        Camera3d::default(),
        target,
        Projection::from(PerspectiveProjection {
            fov: FIELD_OF_VIEW.to_radians(),
            near: 0.08,
            far: 10_000.0,
            ..default()
        }),
        // Our shaders apply their own tone curve, and light fires without clusters.
        Tonemapping::None,
        DebandDither::Disabled,
        ClusterConfig::Single,
        // There are few meshes, and a software driver is slow to cull them in compute shaders.
        NoIndirectDrawing,
        PrimaryEguiContext,
        MainCamera,
        RenderLayers::from_layers(&[0, WATER_LAYER]),
    ));
    match quality {
        Quality::Low => {
            camera.insert((Msaa::Off, Fxaa::default(), ShadowFilteringMethod::Hardware2x2))
        }
        Quality::Medium | Quality::High => {
            camera.insert((Msaa::Sample4, ShadowFilteringMethod::Gaussian))
        }
    };
}

fn follow_visitor(
    camera: Single<(&mut Transform, &Projection), With<MainCamera>>,
    mut eye: ResMut<Eye>,
    visitor: Res<Visitor>,
    village: Res<Village>,
    land: Res<Land>,
) {
    let (mut camera, lens) = camera.into_inner();
    camera.translation =
        visitor.eye(village.simulation.settlement()) + Vec3::Y * land.rise(visitor.position.point);
    camera.rotation = Quat::from_euler(EulerRot::YXZ, -visitor.yaw, visitor.pitch, 0.0);
    let indoors = matches!(visitor.position.surface, Surface::Room(..));
    *eye = Eye::new(&camera, lens, visitor.eye_height, indoors);
}
