//! A row of faces, drawn into a picture for the panel. They stand under the ground, on a layer of
//! their own and in their own light.

use bevy::{
    camera::{RenderTarget, visibility::RenderLayers},
    prelude::*,
    render::render_resource::TextureFormat,
};

use super::{
    Looks, ViewSystems, Village,
    camera::plain_camera,
    figure::{Figure, Level},
    loading::Compiling,
    people::{Activity, Actor, Appearance, Cue, Likeness},
};

const LAYER: usize = 2;
/// Pixels along a side of one face's square.
const SIDE: u32 = 256;
/// Metres: the middle of the row, the side of a square, and the way to the camera.
const PLACE: Vec3 = Vec3::new(0.0, -60.0, 0.0);
const SQUARE: f32 = 0.44;
const DISTANCE: f32 = 4.0;
/// Frames for which new sitters are drawn. Then the picture is kept.
const EXPOSURE: u8 = 5;

pub fn plugin(app: &mut App) {
    let size = UVec2::new(SIDE * Portraits::MOST as u32, SIDE);
    let image = Image::new_target_texture(size.x, size.y, TextureFormat::Rgba8UnormSrgb, None);
    let picture = app.world_mut().resource_mut::<Assets<Image>>().add(image);
    let lens = PerspectiveProjection { fov: SQUARE / DISTANCE, near: 3.0, far: 6.0, ..default() };
    let clear_color = Color::srgb_u8(84, 98, 98).into();
    app.world_mut().spawn((
        Easel,
        plain_camera(),
        Camera { order: -2, is_active: false, clear_color, ..default() },
        RenderTarget::Image(picture.clone().into()),
        Projection::from(lens),
        Transform::from_translation(PLACE + Vec3::Z * DISTANCE),
        RenderLayers::layer(LAYER),
    ));
    app.insert_resource(Portraits { picture, sitters: Vec::new(), is_new: false, frames_left: 0 })
        .add_systems(Update, seat.in_set(ViewSystems::Show));
}

#[derive(Resource)]
pub struct Portraits {
    pub picture: Handle<Image>,
    sitters: Vec<Likeness>,
    is_new: bool,
    frames_left: u8,
}

impl Portraits {
    pub const MOST: usize = 4;

    /// From left to right. Nothing is drawn again unless they have changed.
    pub fn show(&mut self, sitters: Vec<Likeness>) {
        if self.sitters != sitters {
            (self.sitters, self.is_new) = (sitters, true);
        }
    }
}

#[derive(Component)]
struct Easel;

#[derive(Component)]
struct Sitter;

fn seat(
    mut commands: Commands,
    mut portraits: ResMut<Portraits>,
    mut camera: Single<&mut Camera, With<Easel>>,
    seated: Query<Entity, With<Sitter>>,
    (village, figure, looks): (Res<Village>, Res<Figure>, Res<Looks>),
    compiling: Option<Res<Compiling>>,
) {
    let is_new = std::mem::take(&mut portraits.is_new);
    let is_held_up = portraits.frames_left > 0 && compiling.is_some_and(|it| it.is_under_way());
    portraits.frames_left =
        if is_new || is_held_up { EXPOSURE } else { portraits.frames_left.saturating_sub(1) };
    camera.is_active = portraits.frames_left > 0;
    if is_new || !camera.is_active {
        seated.iter().for_each(|sitter| commands.entity(sitter).despawn());
    }
    for (place, likeness) in portraits.sitters.iter().enumerate().filter(|_| is_new) {
        let mut actor = Actor::new(Appearance::new(likeness, village.simulation.scene(), &figure));
        let across = (place as f32 + 0.5 - Portraits::MOST as f32 / 2.0) * SQUARE;
        let feet = PLACE + Vec3::new(across, 0.035 - actor.appearance().head().0.y, 0.0);
        let (camera, pose) = (PLACE + Vec3::Z * DISTANCE, looks.pose_named("stand"));
        let facing = (camera - feet).xz().normalize();
        let cue = Cue::plain(
            Level(0),
            feet,
            facing,
            Activity::Posed(pose),
            looks.pose(pose).telling.into(),
        );
        actor.cue = Some(Cue { looking_at: Some(camera), is_floodlit: true, ..cue });
        commands.spawn((Sitter, actor, RenderLayers::layer(LAYER)));
    }
}
