//! One picture in the booth: who is in it, what they do, and how it is framed.

use bevy::{light::NotShadowCaster, prelude::*};

use super::{Caption, scenery::Scenery};
use crate::{
    content::{Action, ActionId, ItemId, Scene},
    view::{
        Looks, Village,
        animals::{Bestiary, Cast},
        figure::{Figure, Level},
        looks::PoseId,
        materials::Materials,
        people::{Activity, Actor, Appearance, Cue, Holding, Likeness},
        residents::Repertoire,
        sketch::lift,
    },
};

/// Radians by which the sun stands to the side of the camera.
const SUN_ASIDE: f32 = 0.6;
/// Someone who is turned by fewer degrees than this looks at the camera.
const FACING_CAMERA: f32 = 30.0;
/// The metres before the middle of the picture at which a walk begins.
const RUN_UP: f32 = 0.5;

/// One picture of one person.
#[derive(Clone)]
pub struct Sitting {
    pub sitter: Likeness,
    pub act: Act,
    /// Seconds since the act began; with none, its most telling moment.
    pub moment: Option<f64>,
    /// Whoever takes the other part in an act for two.
    pub partner: Option<Likeness>,
    pub framing: Framing,
    /// Degrees by which they are turned to their left.
    pub turn: f32,
    pub caption: Caption,
}

#[derive(Clone, Copy)]
pub enum Act {
    Standing,
    /// At metres a second, with an item or without.
    Going(f32, Option<ItemId>),
    /// In the action's own pose, or one that some take in its place.
    Doing(ActionId, PoseId),
}

#[derive(Clone, Copy, PartialEq)]
pub enum Framing {
    Face,
    /// The same for everyone, so that heights can be compared.
    Figure,
    /// The figure and what it works at.
    Work,
}

/// What a sitting has put in the booth.
#[derive(Component)]
struct Fitting;

impl Sitting {
    /// Clears the booth, and sets this up in it.
    pub fn arrange(&self, world: &mut World) {
        world.insert_resource(self.caption.clone());
        world.run_system_cached_with(arrange, self.clone()).expect("the booth is installed");
    }

    /// For someone at the origin.
    fn cue(&self, act: Act, facing: Vec2, repertoire: &Repertoire, looks: &Looks) -> Cue {
        let posed = |pose| {
            let seconds = self.moment.unwrap_or(looks.pose(pose).telling.into());
            Cue::plain(Level(0), Vec3::ZERO, facing, Activity::Posed(pose), seconds)
        };
        match act {
            Act::Standing => posed(repertoire.standing),
            Act::Doing(action, pose) => {
                Cue { holding: Holding::using(repertoire.prop(action)), ..posed(pose) }
            }
            Act::Going(speed, load) => {
                let metres = self.moment.map(|seconds| speed * seconds as f32);
                let carried = load.and_then(|item| repertoire.carried(item));
                Cue {
                    feet: lift(facing * metres.map_or(0.0, |metres| metres - RUN_UP), 0.0),
                    activity: Activity::Moving { metres: metres.unwrap_or(0.0), speed },
                    holding: Holding::carrying(carried.into_iter(), looks),
                    adorned: repertoire.worn(load.into_iter()),
                    ..posed(repertoire.standing)
                }
            }
        }
    }
}

/// What the other one does in an action for two.
fn other_part(scene: &Scene, action: ActionId) -> ActionId {
    let is_host = |(_, host): &(_, &Action)| host.with.is_some_and(|with| with.action == action);
    let host = scene.actions.iter().find(is_host).map_or(action, |(host, _)| host);
    scene.actions[action].with.map_or(host, |with| with.action)
}

fn arrange(
    In(sitting): In<Sitting>,
    mut commands: Commands,
    camera: Single<(&mut Transform, &mut Projection), With<Camera3d>>,
    fittings: Query<Entity, With<Fitting>>,
    mut meshes: ResMut<Assets<Mesh>>,
    materials: Res<Materials>,
    village: Res<Village>,
    repertoire: Res<Repertoire>,
    looks: Res<Looks>,
    figure: Res<Figure>,
    bestiary: Res<Bestiary>,
    mut cast: ResMut<Cast>,
) {
    fittings.iter().for_each(|fitting| commands.entity(fitting).despawn());
    let scene = village.simulation.scene();
    let sun = village.simulation.sun(village.seconds());
    let to_camera = Vec2::from_angle(-SUN_ASIDE).rotate(sun.xz().normalize_or(Vec2::X));
    let facing = Vec2::from_angle(-sitting.turn.to_radians()).rotate(to_camera);

    let mut actor = Actor::new(Appearance::new(&sitting.sitter, scene, &figure));
    let mut scenery = Scenery::backcloth(-to_camera);
    // The metres ahead of the sitter that the picture is about, and half of its height.
    let (mut ahead, mut half_height) = (0.0, 0.72 * actor.appearance().height());
    if let Act::Doing(action, pose) = sitting.act {
        let pose = looks.pose(pose);
        if pose.at(pose.telling.into()).hips.y < 0.5 {
            half_height = 0.8;
        }
        (ahead, half_height) = (0.25 + 0.45 * pose.room, half_height + 0.25 * pose.room.abs());
        if let Some((partner, apart)) = sitting.partner.as_ref().zip(pose.apart) {
            let part = other_part(scene, action);
            let act = Act::Doing(part, repertoire.pose(part));
            let mut cue = sitting.cue(act, -facing, &repertoire, &looks);
            (cue.feet, ahead) = (lift(facing * apart, 0.0), apart / 2.0);
            cue.seconds += 0.4 * f64::from(pose.seconds) * f64::from(part == action);
            let mut other = Actor::new(Appearance::new(partner, scene, &figure));
            other.cue = Some(cue);
            commands.spawn((Fitting, other));
        } else {
            scenery.furnish(action, facing, &village.simulation, &looks, &bestiary);
        }
    }
    cast.0 = scenery.animals;
    if let Some(mesh) = scenery.solid.mesh() {
        let mesh = Mesh3d(meshes.add(mesh));
        commands.spawn((Fitting, mesh, materials.surface.clone(), NotShadowCaster));
    }
    if let Some(mesh) = scenery.flames.mesh() {
        commands.spawn((Fitting, Mesh3d(meshes.add(mesh)), materials.flame.clone()));
    }

    let (at, half_height, distance, rise) = match sitting.framing {
        Framing::Face => {
            let (eyes, size) = actor.appearance().head();
            (lift(facing * eyes.z, eyes.y - 0.08 * size), 0.84 * size, 1.3, 0.02)
        }
        Framing::Figure => {
            // Only a giant changes the scale.
            let size = (actor.appearance().height() / 1.8).max(1.0);
            (Vec3::Y * 0.82 * size, 1.06 * size, 4.5, 0.4)
        }
        Framing::Work => (lift(facing * ahead, half_height - 0.3), half_height, 4.5, 1.0),
    };
    let (mut place, mut lens) = camera.into_inner();
    let eye = at + lift(to_camera * distance, rise);
    *place = Transform::from_translation(eye).looking_at(at, Vec3::Y);
    if let Projection::Perspective(lens) = &mut *lens {
        lens.fov = 2.0 * (half_height / distance).atan();
    }
    let looking_at = (sitting.turn.abs() < FACING_CAMERA).then_some(eye);
    actor.cue = Some(Cue { looking_at, ..sitting.cue(sitting.act, facing, &repertoire, &looks) });
    commands.spawn((Fitting, actor));
}
