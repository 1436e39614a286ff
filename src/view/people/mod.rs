//! People on screen: one entity each, drawn from shared meshes with one material.
//!
//! Whoever directs them gives each [`Actor`] in view a [`Cue`]. Each frame those get a record in
//! one buffer, and the vertex shader shapes and skins them. Near people have a skeleton of their
//! own; distant ones share the poses of a plain figure.

mod appearance;
mod crowd;
mod cue;
mod footing;
mod gait;
mod likeness;
mod motion;
mod props;
mod rack;

use bevy::{
    camera::{primitives::Aabb, visibility::NoAutoAabb},
    mesh::MeshTag,
    prelude::*,
    render::storage::ShaderBuffer,
};

pub use appearance::Appearance;
pub use crowd::Headcount;
pub(super) use crowd::make_room;
pub use cue::{Activity, Cue, Holding};
pub use gait::Gait;
pub use likeness::Likeness;
pub use motion::Motion;

use super::{
    Eye, Looks, Pace, Playback, Quality, ViewSystems,
    figure::{Figure, Level, Skeleton, Tailoring},
    materials::Materials,
    sketch::turn_to,
};
use crowd::{Crowd, MOST_NEAR};
use rack::Rack;

/// Metres, at low quality, at which each level of detail ends.
const RANGES: [f32; 5] = [2.8, 8.0, 18.0, 40.0, 190.0];
/// Within this many metres, someone just outside the picture may cast a shadow into it.
const SHADOW_RANGE: f32 = 40.0;
/// Metres from someone's middle to the end of their reach, and of a low sun's shadow.
const BODY_RADIUS: f32 = 1.5;
const SHADOW_LENGTH: f32 = 7.0;

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<Rack>()
        .init_resource::<props::Meshes>()
        .add_observer(clothe)
        .add_systems(Startup, footing::spawn_shade)
        .add_systems(
            Update,
            (animate, props::hand_out, footing::shade_ground).chain().in_set(ViewSystems::Animate),
        );
}

/// How finely someone who stands at `feet` is drawn, if they or their shadow can be seen at all.
pub fn level_at(feet: Vec3, eye: &Eye, quality: Quality) -> Option<Level> {
    let middle = feet + Vec3::Y;
    let distance = middle.distance(eye.position);
    let radius = if distance < SHADOW_RANGE { SHADOW_LENGTH } else { BODY_RADIUS };
    let level = RANGES.iter().position(|range| distance < range * quality.reach() * eye.zoom)?;
    eye.may_see(middle, radius).then_some(Level(level as u8))
}

#[derive(Component)]
#[require(
    Mesh3d,
    MeshTag,
    NoAutoAabb,
    Visibility::Hidden,
    // Wide enough for every pose, since the mesh itself only ever stands upright.
    Aabb::from_min_max(Vec3::new(-0.9, -0.1, -1.1), Vec3::new(0.9, 2.2, 1.1)),
)]
pub struct Actor {
    /// `None` while out of view.
    pub cue: Option<Cue>,
    appearance: Box<Appearance>,
    /// Kept only while they are near.
    near: Option<Box<Near>>,
    tailoring: Option<Tailoring>,
    /// The entities of what is in the left hand and in the right.
    props: [Option<Entity>; 2],
}

struct Near {
    motion: Motion,
    outline: [Vec3; 5],
    held: [Transform; 2],
}

impl Actor {
    pub fn new(appearance: Appearance) -> Self {
        let appearance = Box::new(appearance);
        Self { cue: None, appearance, near: None, tailoring: None, props: [None; 2] }
    }

    pub fn appearance(&self) -> &Appearance {
        &self.appearance
    }

    /// Points of the body in the world, from the head down, while it is drawn.
    pub fn outline(&self) -> Option<[Vec3; 5]> {
        let (feet, height) = (self.cue.as_ref()?.feet, self.appearance.height());
        let upright = || [0.93, 0.75, 0.55, 0.35, 0.15].map(|at| feet + Vec3::Y * height * at);
        Some(self.near.as_ref().map_or_else(upright, |near| near.outline))
    }
}

fn clothe(added: On<Add<Actor>>, mut commands: Commands, materials: Res<Materials>) {
    commands.entity(added.entity).insert(materials.skin.clone());
}

fn animate(
    mut actors: Query<(&mut Actor, &mut Transform, &mut Visibility, &mut Mesh3d, &mut MeshTag)>,
    mut buffers: ResMut<Assets<ShaderBuffer>>,
    mut meshes: ResMut<Assets<Mesh>>,
    mut rack: ResMut<Rack>,
    headcount: Res<Headcount>,
    materials: Res<Materials>,
    figure: Res<Figure>,
    looks: Res<Looks>,
    playback: Res<Playback>,
    pace: Res<Pace>,
) {
    let seconds = pace.step as f32 * playback.speed.max(1.0);
    let mut crowd = Crowd::new(*headcount, &figure);
    let own_below = own_shapes_below(actors.iter().filter_map(|(actor, ..)| actor.cue.as_ref()));
    for (mut actor, mut transform, mut visibility, mut mesh, mut tag) in &mut actors {
        let Actor { cue, appearance, near, tailoring, .. } = &mut *actor;
        let drawn = cue.as_ref().and_then(|cue| {
            let scale = Vec3::splat(appearance.frame.scale);
            if cue.level >= own_below {
                *near = None;
                let place =
                    Transform { translation: cue.feet, rotation: turn_to(cue.facing), scale };
                let cut = appearance.tailoring(cue.level.max(Level::DISTANT));
                return Some((crowd.add_distant(cue, appearance, &looks)?, place, cut));
            }
            let mut motion =
                near.take().map_or_else(|| Motion::settled(cue, appearance), |near| near.motion);
            let (stance, rotation) = motion.follow(cue, appearance, &looks, seconds);
            let place = Transform { translation: cue.feet, rotation, scale };
            let holds = cue.holding.holds(&looks, scale.x);
            let skeleton = Skeleton::new(&stance, &appearance.frame, holds);
            let record = crowd.add_near(cue, appearance, &skeleton, &stance, motion.gaze)?;
            *near = Some(Box::new(Near {
                motion,
                outline: skeleton.outline.map(|point| place.transform_point(point)),
                held: [(0, Vec3::ONE), (1, stance.tool_size)].map(|(hand, size)| {
                    Transform::from_isometry(skeleton.held[hand])
                        .with_scale(size * Holding::size(scale.x))
                }),
            }));
            Some((record, place, Tailoring::Own(cue.level, appearance.outfit.and(cue.adorned))))
        });
        let Some((record, place, cut)) = drawn else {
            *near = None;
            visibility.set_if_neq(Visibility::Hidden);
            continue;
        };
        visibility.set_if_neq(Visibility::Inherited);
        transform.set_if_neq(place);
        tag.set_if_neq(MeshTag::new(record));
        if tailoring.replace(cut) != Some(cut) {
            mesh.0 = rack.mesh(cut, &figure, &mut meshes);
        }
    }
    if let Some(mut buffer) = buffers.get_mut(&materials.crowd) {
        *buffer = crowd.into_buffer();
    }
}

/// The first level that is drawn as distant: in a throng, a whole level gives up its own shapes.
fn own_shapes_below<'a>(cues: impl Iterator<Item = &'a Cue>) -> Level {
    let mut counts = [0; RANGES.len()];
    cues.for_each(|cue| counts[usize::from(cue.level.0)] += 1);
    let fits = |level: &u8| counts[..usize::from(*level)].iter().sum::<usize>() <= MOST_NEAR;
    Level((0..=Level::DISTANT.0).rfind(fits).unwrap_or(0))
}
