//! Draws 1,000 and 10,000 walkers on a bare plane: our way, and as stock Bevy skinned meshes.
//!
//! `cargo bench --bench crowd [-- PEOPLE...]`. All ways have the same walkers, camera, meshes,
//! levels of detail, culling and shadow maps. The stock ways are spared morphs, and their poses are
//! worked out in advance. With `CROWD_PICTURES=DIR`, the last frame of each is written there.

use std::{
    collections::HashMap,
    error::Error,
    time::{Duration, Instant},
};

use bevy::{
    asset::RenderAssetUsages,
    camera::{primitives::Aabb, visibility::NoAutoAabb},
    mesh::{
        Indices, PrimitiveTopology, VertexAttributeValues,
        skinning::{SkinnedMesh, SkinnedMeshInverseBindposes},
    },
    prelude::*,
    render::{Render, RenderApp, RenderSystems},
};
use rand::RngExt;
use ubaid::{
    capture::Studio,
    content::{self, Seed, Tick, TimeOfDay},
    sim::Simulation,
    view::{
        Adapter, Eye, Looks, Quality, Setting, ViewSystems, Village,
        animals::Bestiary,
        booth::Booth,
        figure::{Bone, Figure, Frame, Level, Skeleton, Tailoring},
        people::{Activity, Actor, Appearance, Cue, Gait, Likeness, level_at},
    },
};

const SIZE: UVec2 = UVec2::new(1280, 720);
const STEP: f64 = 1.0 / 30.0;
const WARM_UP_FRAMES: usize = 5;
const TIMED_FRAMES: usize = 21;
/// Metres a second.
const SPEED: f32 = 1.3;
/// The walkers fill a wedge of the view: its metres from the eye, and its half angle in radians.
const NEAREST: f32 = 3.0;
const FURTHEST: f32 = 170.0;
const HALF_ANGLE: f32 = 0.6;
/// Moments of the walk that the stock side has ready.
const KEYFRAMES: usize = 32;

#[derive(Resource, Clone, Copy, Debug, PartialEq)]
enum Way {
    Ours,
    /// Each walker has a whole skeleton of joint entities, as a rigged model is loaded.
    Stock,
    /// A distant walker has only the joints that their mesh uses, and no joint has children.
    StockPruned,
}

impl Way {
    fn parent(self, bone: usize) -> Option<usize> {
        /// By the order of `Bone`'s constants.
        const PARENTS: [usize; Bone::COUNT] = [
            0, 13, 14, 15, 16, 3, 4, 0, 0, 7, 8, 9, 10, 0, 1, 1, 1, 5, 6, 17, 18, 19, 20, 21, 22,
            19, 20, 25, 26, 19, 20, 11, 12,
        ];
        (self == Self::Stock && bone != Bone::PELVIS.index()).then_some(PARENTS[bone])
    }
}

/// Medians.
struct Timing {
    frame: Duration,
    /// Until drawing starts. This part is the same whatever draws.
    preparing: Duration,
}

#[derive(Component)]
struct Walker {
    start: Vec3,
    heading: Vec2,
}

impl Walker {
    /// Where they are, and the metres that they have covered.
    fn at(&self, time: &Time) -> (Vec3, f32) {
        let metres = SPEED * time.elapsed_secs();
        (self.start + Vec3::new(self.heading.x, 0.0, self.heading.y) * metres, metres)
    }
}

fn main() -> Result<(), Box<dyn Error>> {
    let mut counts: Vec<usize> = std::env::args().filter_map(|word| word.parse().ok()).collect();
    if counts.is_empty() {
        counts = vec![1_000, 10_000];
    }
    for count in counts {
        let ours = measure(Way::Ours, count)?;
        println!("{count} walkers");
        println!(
            "  Ours        {:>9.1?} a frame, {:>8.1?} before drawing",
            ours.frame, ours.preparing
        );
        for way in [Way::Stock, Way::StockPruned] {
            let Timing { frame, preparing } = measure(way, count)?;
            println!(
                "  {:<11} {frame:>9.1?} a frame, {preparing:>8.1?} before drawing: {:.1} and {:.1} times ours",
                format!("{way:?}"),
                frame.div_duration_f64(ours.frame),
                preparing.div_duration_f64(ours.preparing),
            );
        }
    }
    Ok(())
}

fn measure(way: Way, count: usize) -> Result<Timing, Box<dyn Error>> {
    let mut simulation = Simulation::new(content::load("village", &[])?)?;
    simulation.advance_to(Tick::at(1, TimeOfDay::new(9, 0)));
    let setting = Setting {
        run: simulation.into(),
        looks: Looks::built_in()?,
        figure: Figure::built_in()?,
        bestiary: Bestiary::built_in()?,
        adapter: Adapter::Software,
        quality: Quality::Low,
    };
    let headcount = if way == Way::Ours { count } else { 0 };
    let (report_ready, ready) = std::sync::mpsc::channel();
    let mut studio = Studio::open(Booth { setting, headcount }, SIZE, |app| {
        app.add_systems(Update, (cue, animate_stock).in_set(ViewSystems::Show));
        app.insert_resource(way).init_resource::<StockAssets>();
        let report = move || report_ready.send(Instant::now()).unwrap_or_default();
        let just_before = report.after(RenderSystems::Prepare).before(RenderSystems::Render);
        app.sub_app_mut(RenderApp).add_systems(Render, just_before);
    })?;
    studio.world_mut().run_system_cached_with(populate, count)?;
    studio.settle()?;
    let (mut frames, mut preparing) = (Vec::new(), Vec::new());
    for _ in 0..WARM_UP_FRAMES + TIMED_FRAMES {
        let started = Instant::now();
        studio.rehearse(STEP)?;
        frames.push(started.elapsed());
        preparing.extend(ready.try_iter().last().map(|at: Instant| at - started));
    }
    if let Ok(folder) = std::env::var("CROWD_PICTURES") {
        studio.frame(0.0)?.save(format!("{folder}/{way:?}_{count}.png"))?;
    }
    let [frame, preparing] = [frames, preparing]
        .map(|mut times| *times[WARM_UP_FRAMES..].select_nth_unstable(TIMED_FRAMES / 2).1);
    Ok(Timing { frame, preparing })
}

fn populate(
    In(count): In<usize>,
    way: Res<Way>,
    mut commands: Commands,
    mut camera: Single<&mut Transform, With<Camera3d>>,
    mut materials: ResMut<Assets<StandardMaterial>>,
    village: Res<Village>,
    figure: Res<Figure>,
) {
    **camera = Transform::from_xyz(0.0, 4.0, 0.0).looking_at(Vec3::NEG_Z * 30.0, Vec3::Y);
    let material = materials.add(StandardMaterial { perceptual_roughness: 1.0, ..default() });
    let scene = village.simulation.scene();
    let villagers: Vec<_> = village.simulation.villagers().collect();
    let mut random = Seed(1).stream();
    for villager in villagers.iter().cycle().take(count) {
        let away = random.random_range(NEAREST.powi(2)..FURTHEST.powi(2)).sqrt();
        let (aside, ahead) = random.random_range(-HALF_ANGLE..HALF_ANGLE).sin_cos();
        let heading = Vec2::from_angle(random.random_range(0.0..std::f32::consts::TAU));
        let walker = Walker { start: Vec3::new(aside, 0.0, -ahead) * away, heading };
        let appearance =
            Appearance::new(&Likeness::of(villager, &village.simulation), scene, &figure);
        match *way {
            Way::Ours => commands.spawn((walker, Actor::new(appearance))),
            Way::Stock | Way::StockPruned => commands.spawn((
                walker,
                Stock { appearance, level: None, joints: Vec::new() },
                Mesh3d::default(),
                MeshMaterial3d(material.clone()),
                Aabb::from_min_max(Vec3::new(-0.9, -0.1, -1.1), Vec3::new(0.9, 2.2, 1.1)),
                NoAutoAabb,
            )),
        };
    }
}

fn cue(
    mut walkers: Query<(&Walker, &mut Actor)>,
    eye: Res<Eye>,
    quality: Res<Quality>,
    time: Res<Time>,
) {
    walkers.par_iter_mut().for_each(|(walker, mut actor)| {
        let (feet, metres) = walker.at(&time);
        let activity = Activity::Moving { metres, speed: SPEED };
        actor.cue = level_at(feet, &eye, *quality).map(|level| {
            Cue::plain(level, feet, walker.heading, activity, time.elapsed_secs_f64())
        });
    });
}

#[derive(Component)]
struct Stock {
    appearance: Appearance,
    level: Option<Level>,
    joints: Vec<Entity>,
}

#[derive(Resource)]
struct StockAssets {
    meshes: HashMap<Tailoring, Handle<Mesh>>,
    /// For distant walkers and for near ones.
    bindposes: [Handle<SkinnedMeshInverseBindposes>; 2],
    keyframes: Vec<[Transform; Bone::COUNT]>,
}

impl FromWorld for StockAssets {
    fn from_world(world: &mut World) -> Self {
        let way = *world.resource::<Way>();
        let mut assets = world.resource_mut::<Assets<SkinnedMeshInverseBindposes>>();
        let keyframes = (0..KEYFRAMES).map(|key| {
            let stance = Gait::plain(false).stance(key as f32 / KEYFRAMES as f32);
            let bones = Skeleton::new(&stance, &Frame::modelled(), [None; 2]).bones;
            std::array::from_fn(|bone| {
                let above = way.parent(bone).map_or(Isometry3d::IDENTITY, |parent| bones[parent]);
                Transform::from_isometry(above.inverse_mul(bones[bone]))
            })
        });
        Self {
            meshes: HashMap::new(),
            bindposes: [Bone::MAJOR, Bone::COUNT]
                .map(|count| assets.add(vec![Mat4::IDENTITY; count])),
            keyframes: keyframes.collect(),
        }
    }
}

fn animate_stock(
    mut commands: Commands,
    mut walkers: Query<(Entity, &Walker, &mut Stock, &mut Transform, &mut Visibility, &mut Mesh3d)>,
    mut joints: Query<&mut Transform, Without<Walker>>,
    mut assets: ResMut<StockAssets>,
    way: Res<Way>,
    mut meshes: ResMut<Assets<Mesh>>,
    figure: Res<Figure>,
    eye: Res<Eye>,
    quality: Res<Quality>,
    time: Res<Time>,
) {
    for (entity, walker, mut stock, mut place, mut visibility, mut mesh) in &mut walkers {
        let (feet, metres) = walker.at(&time);
        let level = level_at(feet, &eye, *quality);
        visibility.set_if_neq(level.map_or(Visibility::Hidden, |_| Visibility::Inherited));
        let Some(level) = level else { continue };
        let Stock { appearance, level: last, joints: own } = &mut *stock;
        *place = Transform {
            translation: feet,
            rotation: Quat::from_rotation_y(walker.heading.x.atan2(walker.heading.y)),
            scale: Vec3::splat(appearance.frame.scale),
        };
        if last.replace(level) != Some(level) {
            let cut = appearance.tailoring(level);
            let make = || meshes.add(stock_mesh(&figure, cut, appearance));
            mesh.0 = assets.meshes.entry(cut).or_insert_with(make).clone();
        }
        let is_whole = *way == Way::Stock || level < Level::DISTANT;
        let count = if is_whole { Bone::COUNT } else { Bone::MAJOR };
        if own.len() != count {
            own.drain(..).for_each(|joint| commands.entity(joint).despawn());
            own.extend((0..count).map(|_| commands.spawn(Transform::IDENTITY).id()));
            for (bone, &joint) in own.iter().enumerate() {
                commands
                    .entity(joint)
                    .insert(ChildOf(way.parent(bone).map_or(entity, |at| own[at])));
            }
            let inverse_bindposes = assets.bindposes[usize::from(is_whole)].clone();
            commands.entity(entity).insert(SkinnedMesh { inverse_bindposes, joints: own.clone() });
        }
        let key = appearance.gait(SPEED, 0.0).phase(metres) * KEYFRAMES as f32;
        for (&joint, &bone) in own.iter().zip(&assets.keyframes[key as usize % KEYFRAMES]) {
            if let Ok(mut joint) = joints.get_mut(joint) {
                *joint = bone;
            }
        }
    }
}

/// The same triangles as ours, in the colours of whoever wears them first.
fn stock_mesh(figure: &Figure, cut: Tailoring, wearer: &Appearance) -> Mesh {
    let assembly = figure.assemble(cut);
    let (vertices, indices) = assembly.compacted();
    let (positions, normals): (Vec<_>, Vec<_>) =
        vertices.iter().map(|vertex| (vertex.point.position, vertex.point.normal)).unzip();
    let (bones, weights): (Vec<_>, Vec<_>) = (vertices.iter().map(|vertex| vertex.weights.0))
        .map(|four| (four.map(|(bone, _)| u16::from(bone.0)), four.map(|(_, weight)| weight)))
        .unzip();
    let colours = vertices.iter().map(|vertex| wearer.colour(vertex.stuff).extend(1.0));
    Mesh::new(PrimitiveTopology::TriangleList, RenderAssetUsages::default())
        .with_inserted_attribute(Mesh::ATTRIBUTE_POSITION, positions)
        .with_inserted_attribute(Mesh::ATTRIBUTE_NORMAL, normals)
        .with_inserted_attribute(Mesh::ATTRIBUTE_COLOR, colours.collect::<Vec<_>>())
        .with_inserted_attribute(
            Mesh::ATTRIBUTE_JOINT_INDEX,
            VertexAttributeValues::Uint16x4(bones),
        )
        .with_inserted_attribute(Mesh::ATTRIBUTE_JOINT_WEIGHT, weights)
        .with_inserted_indices(Indices::U32(indices))
}
