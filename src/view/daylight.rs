//! The light of the hour: sun, moon and sky, as the shaders read them.

use std::f64::consts::TAU;

use bevy::{
    camera::visibility::NoFrustumCulling,
    light::{CascadeShadowConfig, DirectionalLightShadowMap},
    prelude::*,
    render::{
        render_resource::{ShaderType, encase::StorageBuffer},
        storage::ShaderBuffer,
    },
};

use super::{
    Eye, Pace, Playback, Quality, ViewSystems, Village,
    finishes::Finish,
    grid::Grid,
    lamps::{self, Lamp, MOST_LAMPS},
    materials::Materials,
    noise::ramp,
    sketch::{Paint, Sketch},
};
use crate::content::DAY;

/// The shaders' clock wraps at this many seconds, to keep its precision.
const WIND_PERIOD: f32 = 10_000.0;

pub fn plugin(app: &mut App) {
    app.add_systems(Update, size_shadows.run_if(resource_changed::<Quality>))
        .init_resource::<Daylight>()
        .add_systems(Startup, raise_sky)
        .add_systems(
            Update,
            (follow_hour, lamps::gather, fit_shadows, upload).chain().in_set(ViewSystems::Light),
        );
}

/// Mirrors the struct in `scene.wesl`. Colours are linear light.
#[derive(Resource, ShaderType, Clone, Default)]
pub struct Daylight {
    sun: Vec3,
    /// Drives wind, water and flames.
    pub(super) seconds: f32,
    moon: Vec3,
    /// 0 by day and 1 in the dark.
    pub night: f32,
    /// Toward whichever of sun and moon casts the shadows.
    key_direction: Vec3,
    exposure: f32,
    key: Vec3,
    pub(super) lamp_count: u32,
    zenith: Vec3,
    star_turn: f32,
    horizon: Vec3,
    /// 1 while the river has a true reflection to show.
    pub(super) mirrored: f32,
    /// The sky's extra light on the sun's side.
    glow: Vec3,
    /// Radians.
    latitude: f32,
    /// From above, in the shade.
    pub(super) fill: Vec3,
    /// Metres by which the river is low.
    river_fall: f32,
    /// From the sunlit ground.
    bounce: Vec3,
    pub(super) lamps: [Lamp; MOST_LAMPS],
}

impl Daylight {
    pub(super) fn buffer(&self) -> ShaderBuffer {
        let mut bytes = StorageBuffer::new(Vec::<u8>::new());
        bytes.write(self).expect("a vector grows to fit");
        bytes.into_inner().into()
    }
}

/// By the sine of the sun's elevation: sunlight, zenith, horizon, glow, fill and bounce.
#[rustfmt::skip]
const HOURS: [(f32, [[f32; 3]; 6]); 6] = [
    (-0.25, [[0.0, 0.0, 0.0], [0.003, 0.006, 0.018], [0.012, 0.019, 0.04], [0.0, 0.0, 0.0], [0.026, 0.048, 0.12], [0.01, 0.017, 0.038]]),
    (-0.09, [[0.0, 0.0, 0.0], [0.014, 0.025, 0.08], [0.08, 0.07, 0.12], [0.4, 0.11, 0.04], [0.09, 0.1, 0.19], [0.05, 0.045, 0.06]]),
    (0.0, [[0.0, 0.0, 0.0], [0.05, 0.09, 0.23], [0.34, 0.23, 0.23], [1.1, 0.33, 0.07], [0.26, 0.25, 0.36], [0.17, 0.12, 0.11]]),
    (0.08, [[2.0, 0.95, 0.36], [0.07, 0.16, 0.38], [0.66, 0.48, 0.36], [1.1, 0.48, 0.12], [0.36, 0.35, 0.47], [0.3, 0.2, 0.14]]),
    (0.3, [[2.2, 1.66, 1.08], [0.07, 0.24, 0.64], [0.92, 0.85, 0.72], [0.55, 0.4, 0.18], [0.38, 0.43, 0.58], [0.44, 0.31, 0.2]]),
    (0.8, [[1.3, 1.12, 0.85], [0.06, 0.24, 0.7], [0.86, 0.86, 0.84], [0.3, 0.26, 0.18], [0.33, 0.38, 0.52], [0.5, 0.37, 0.25]]),
];
const MOONLIGHT: Vec3 = Vec3::new(0.1, 0.17, 0.32);

fn raise_sky(mut commands: Commands, materials: Res<Materials>, mut meshes: ResMut<Assets<Mesh>>) {
    // Negative radii turn the dome inside out.
    let mut dome = Sketch::default();
    dome.sheet(&Grid::ellipsoid(Vec3::ZERO, -Vec3::ONE, 8), Paint::new(0, Finish::Plain));
    if let Some(mesh) = dome.mesh() {
        commands.spawn((Mesh3d(meshes.add(mesh)), materials.sky.clone(), NoFrustumCulling));
    }
    commands.spawn(DirectionalLight {
        shadow_maps_enabled: true,
        shadow_depth_bias: 0.03,
        shadow_normal_bias: 1.5,
        ..default()
    });
}

/// The full moon stands opposite the sun, and low in the south, where it can be seen with the village.
pub(super) fn moon_opposite(sun: Vec3) -> Vec3 {
    (Vec3::Z * 0.6 - sun * Vec3::new(1.0, 0.36, 1.0)).normalize_or(Vec3::Y)
}

fn follow_hour(
    mut daylight: ResMut<Daylight>,
    mut adaptation: Local<Option<f32>>,
    village: Res<Village>,
    playback: Res<Playback>,
    pace: Res<Pace>,
    eye: Res<Eye>,
) {
    let sun = village.simulation.sun(village.seconds());
    let later = HOURS.iter().position(|hour| hour.0 > sun.y).unwrap_or(HOURS.len() - 1).max(1);
    let (from, to) = (HOURS[later - 1], HOURS[later]);
    let share = f32::inverse_lerp(from.0, to.0, sun.y).clamp(0.0, 1.0);
    let [sunlight, zenith, horizon, glow, fill, bounce] =
        std::array::from_fn(|index| Vec3::from(from.1[index]).lerp(to.1[index].into(), share));
    let moon = moon_opposite(sun);
    let (key_direction, key) =
        if sun.y > 0.0 { (sun, sunlight) } else { (moon, MOONLIGHT * ramp(-0.02, -0.2, sun.y)) };

    // The eye takes about a second to adapt to a room.
    let indoors = f32::from(eye.indoors);
    let adapted = adaptation.unwrap_or(indoors).lerp(indoors, (pace.step as f32 * 2.5).min(1.0));
    *adaptation = Some(adapted);

    let step = if playback.paused { 0.0 } else { pace.step as f32 };
    *daylight = Daylight {
        sun,
        moon,
        key_direction,
        key,
        zenith,
        horizon,
        glow,
        fill,
        bounce,
        seconds: (daylight.seconds + step) % WIND_PERIOD,
        night: ramp(0.0, -0.18, sun.y),
        exposure: 0.62.lerp(1.7, ramp(0.15, -0.2, sun.y)) * 1.0.lerp(2.1, adapted),
        mirrored: daylight.mirrored,
        river_fall: village.simulation.river_fall(),
        latitude: village.simulation.scene().site.latitude.to_radians(),
        star_turn: ((village.seconds() / DAY as f64).fract() * TAU) as f32,
        ..default()
    };
}

fn size_shadows(mut map: ResMut<DirectionalLightShadowMap>, quality: Res<Quality>) {
    map.size = quality.shadow_size();
}

fn fit_shadows(
    light: Single<(&mut Transform, &mut CascadeShadowConfig)>,
    daylight: Res<Daylight>,
    quality: Res<Quality>,
    eye: Res<Eye>,
) {
    let (mut transform, mut cascades) = light.into_inner();
    // Turning in small steps keeps the edges of shadows from crawling on every frame.
    let toward = (daylight.key_direction * 500.0).round();
    transform.look_to(-toward, Vec3::Z);
    // From the air nothing is near, so the shadow maps move outward.
    let aloft = (eye.altitude - 6.0).max(0.0).round();
    cascades.bounds = quality.shadow_bounds().iter().map(|bound| bound + aloft * 3.0).collect();
    cascades.minimum_distance = 0.1 + aloft * 0.7;
    cascades.overlap_proportion = 0.12;
}

fn upload(
    daylight: Res<Daylight>,
    materials: Res<Materials>,
    mut buffers: ResMut<Assets<ShaderBuffer>>,
) {
    if let Some(mut buffer) = buffers.get_mut(&materials.daylight) {
        *buffer = daylight.buffer();
    }
}
