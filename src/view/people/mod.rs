//! Villagers: one entity each, drawn from a few shared meshes and one material.
//!
//! Each frame, everyone in view gets a record of bones, colours and morphs in one buffer, and the
//! vertex shader does the rest. Only the residents of nearby quarters have entities at all.

mod appearance;
mod body;
mod figure;
mod footing;
mod gait;
mod head;
mod marker;
mod motion;
mod skeleton;

use std::ops::Range;

use bevy::{
    camera::{primitives::Aabb, visibility::NoAutoAabb},
    mesh::MeshTag,
    prelude::*,
    render::storage::ShaderBuffer,
};

pub use figure::ATTRIBUTES;

use super::{
    Eye, Looks, Pace, Playback, Quality, ViewSystems, Village,
    looks::Showing,
    materials::Materials,
    sketch::{INDOORS, turn_to},
};
use crate::{
    settlement::Surface,
    sim::{Simulation, VillagerId},
};
use appearance::Appearance;
use body::Outfit;
use figure::{Detail, Morph};
use motion::{Cue, Motion};
use skeleton::{BONES, Skeleton};

/// The most villagers drawn at once; the nearest come first.
const MOST_DRAWN: usize = 4096;
/// Metres, at low quality, at which each level of detail ends.
const RANGES: [f32; 3] = [7.0, 24.0, 170.0];
const PROP_RANGE: f32 = 35.0;
/// Within this many metres, someone behind the eye may still cast a shadow into view.
const SHADOW_RANGE: f32 = 12.0;
/// Someone who walks this near to the eye is not drawn, which would show them from inside.
const PERSONAL_SPACE: f32 = 0.4;

pub fn plugin(app: &mut App) {
    app.init_resource::<Wardrobe>()
        .add_systems(Startup, (marker::spawn, footing::spawn_shade))
        .add_systems(
            Update,
            (animate, hand_out_props, footing::shade_ground, marker::hover)
                .chain()
                .in_set(ViewSystems::Show),
        );
}

/// Mirrors the struct in `person.wgsl`.
#[derive(Clone, Copy, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C)]
struct Person {
    bones: [[[f32; 4]; 3]; BONES],
    looks: [[f32; 4]; 6],
    setting: [f32; 4],
}

pub fn crowd_bytes(village: &Village) -> usize {
    (village.simulation.scene().population as usize).clamp(1, MOST_DRAWN) * size_of::<Person>()
}

#[derive(Resource)]
struct Wardrobe {
    /// By outfit, then detail.
    figures: [[Handle<Mesh>; 3]; 3],
    props: Vec<Option<Handle<Mesh>>>,
}

impl FromWorld for Wardrobe {
    fn from_world(world: &mut World) -> Self {
        let models = world.resource::<Looks>().prop_models();
        let props: Vec<_> =
            models.map(|model| model.layers.get(&Showing::Always)?.solid.mesh()).collect();
        let mut meshes = world.resource_mut::<Assets<Mesh>>();
        Self {
            figures: Outfit::ALL.map(|outfit| {
                Detail::ALL.map(|detail| meshes.add(body::figure(outfit, detail).mesh()))
            }),
            props: props.into_iter().map(|mesh| Some(meshes.add(mesh?))).collect(),
        }
    }
}

#[derive(Component)]
pub struct Actor {
    pub id: VillagerId,
    appearance: Appearance,
    /// `None` while out of view.
    drawn: Option<Drawn>,
    prop_entity: Option<Entity>,
}

struct Drawn {
    motion: Motion,
    outline: [Vec3; 5],
    slope: Vec2,
    /// The index of its mesh, its place in the hand, and whether it is indoors.
    prop: Option<(usize, Transform, bool)>,
}

impl Actor {
    /// Points of the body in the world, from the head down, while it is drawn.
    pub fn outline(&self) -> Option<[Vec3; 5]> {
        self.drawn.as_ref().map(|drawn| drawn.outline)
    }
}

pub fn spawn(
    parent: &mut ChildSpawnerCommands,
    simulation: &Simulation,
    residents: Range<u32>,
    materials: &Materials,
) {
    for villager in residents.filter_map(|id| simulation.villager(VillagerId(id))) {
        parent.spawn((
            Actor {
                id: villager.id(),
                appearance: Appearance::of(&villager),
                drawn: None,
                prop_entity: None,
            },
            Mesh3d::default(),
            materials.skin.clone(),
            MeshTag(0),
            Visibility::Hidden,
            // Wide enough for every pose, since the mesh itself only ever stands upright.
            Aabb::from_min_max(Vec3::new(-0.8, -0.1, -1.1), Vec3::new(0.8, 2.1, 1.1)),
            NoAutoAabb,
        ));
    }
}

fn animate(
    mut actors: Query<(&mut Actor, &mut Transform, &mut Visibility, &mut Mesh3d, &mut MeshTag)>,
    mut buffers: ResMut<Assets<ShaderBuffer>>,
    wardrobe: Res<Wardrobe>,
    materials: Res<Materials>,
    village: Res<Village>,
    looks: Res<Looks>,
    eye: Res<Eye>,
    quality: Res<Quality>,
    playback: Res<Playback>,
    pace: Res<Pace>,
) {
    let settlement = village.simulation.settlement();
    let mut in_view = Vec::new();
    for (mut actor, transform, mut visibility, mesh, tag) in &mut actors {
        let seen = village.simulation.villager(actor.id).and_then(|villager| {
            let body = villager.body(village.seconds());
            let feet = settlement.locate(body.position);
            let offset = feet + Vec3::Y * 1.3 - eye.position;
            let behind_walls =
                matches!(body.position.surface, Surface::Room(..)) && offset.length() > RANGES[1];
            let hidden = behind_walls
                || offset.length() < PERSONAL_SPACE
                || offset.length() > RANGES[2] * quality.reach()
                || offset.length() > SHADOW_RANGE && offset.dot(eye.forward) < 0.0;
            (!hidden).then(|| (offset.length() / quality.reach(), villager, body, feet))
        });
        match seen {
            Some(seen) => in_view.push((seen, actor, transform, visibility, mesh, tag)),
            None => {
                actor.drawn = None;
                visibility.set_if_neq(Visibility::Hidden);
            }
        }
    }
    in_view.sort_by(|a, b| a.0.0.total_cmp(&b.0.0));

    let seconds = pace.step as f32 * playback.speed.max(1.0);
    let mut crowd = Vec::with_capacity(crowd_bytes(&village));
    for (index, (seen, mut actor, mut transform, mut visibility, mut mesh, mut tag)) in
        in_view.into_iter().enumerate()
    {
        let (distance, villager, body, feet) = seen;
        let last_drawn = actor.drawn.take();
        visibility.set_if_neq(if index < MOST_DRAWN {
            Visibility::Inherited
        } else {
            Visibility::Hidden
        });
        if index >= MOST_DRAWN {
            continue;
        }
        let appearance = &actor.appearance;
        let cue = Cue::new(&village, &looks, &villager, &body.doing, appearance.scale);
        let turn = turn_to(body.facing);
        let mut motion =
            last_drawn.map_or_else(|| Motion::settled(&cue, turn), |drawn| drawn.motion);
        motion.follow(&cue, turn, seconds);

        let slope = footing::slope(settlement, body.position);
        let (stance, rotation) = footing::plant(motion.stance, motion.turn, slope);
        *transform =
            Transform { translation: feet, rotation, scale: Vec3::splat(appearance.scale) };
        let detail = RANGES[..2].iter().filter(|range| distance > **range).count();
        mesh.set_if_neq(Mesh3d(wardrobe.figures[appearance.outfit as usize][detail].clone()));
        tag.set_if_neq(MeshTag(index as u32));

        let skeleton = Skeleton::new(&stance, &appearance.proportions);
        let indoors = matches!(body.position.surface, Surface::Room(..));
        let mut person = Person {
            bones: skeleton.bones.map(|bone| [0, 1, 2].map(|row| Mat4::from(bone).row(row).into())),
            looks: appearance.looks.map(Into::into),
            setting: [if indoors { INDOORS } else { 1.0 }, 0.0, 0.0, 0.0],
        };
        person.looks[Morph::ShutEyes as usize][3] = 1.0 - motion.stance.eyes;
        crowd.extend_from_slice(bytemuck::bytes_of(&person));
        actor.drawn = Some(Drawn {
            outline: skeleton.outline().map(|point| transform.transform_point(point)),
            prop: cue
                .prop
                .filter(|_| distance < PROP_RANGE)
                .map(|prop| (prop, skeleton.grip, indoors)),
            motion,
            slope,
        });
    }
    // A buffer that keeps its size is rewritten in place, so the material stays bound to it.
    crowd.resize(crowd_bytes(&village), 0);
    if let Some(mut buffer) = buffers.get_mut(&materials.crowd) {
        buffer.data = Some(crowd);
    }
}

fn hand_out_props(
    mut commands: Commands,
    mut actors: Query<(Entity, &mut Actor)>,
    mut props: Query<(&mut Mesh3d, &mut Transform, &mut MeshTag), Without<Actor>>,
    wardrobe: Res<Wardrobe>,
    materials: Res<Materials>,
) {
    for (owner, mut actor) in &mut actors {
        let held = actor.drawn.as_ref().and_then(|drawn| {
            let (index, grip, indoors) = drawn.prop?;
            Some((Mesh3d(wardrobe.props[index].clone()?), grip, MeshTag(indoors.into())))
        });
        match (held, actor.prop_entity) {
            (Some(held), Some(entity)) => {
                if let Ok((mut mesh, mut transform, mut tag)) = props.get_mut(entity) {
                    mesh.set_if_neq(held.0);
                    *transform = held.1;
                    tag.set_if_neq(held.2);
                }
            }
            (Some(held), None) => {
                actor.prop_entity =
                    Some(commands.spawn((held, materials.surface.clone(), ChildOf(owner))).id());
            }
            (None, Some(entity)) => {
                commands.entity(entity).despawn();
                actor.prop_entity = None;
            }
            (None, None) => {}
        }
    }
}
