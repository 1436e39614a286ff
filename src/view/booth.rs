//! A bare plane under the village's sky, where people are drawn apart from the village.

use bevy::{camera::RenderTarget, light::NotShadowCaster, prelude::*};
use bevy_egui::{EguiContexts, EguiPrimaryContextPass, egui};

use super::{
    Eye, Looks, Setting, Spectacle, ViewSystems, Village,
    figure::{Figure, Level},
    finishes::Finish,
    grid::Grid,
    looks::{Showing, Site},
    materials::Materials,
    people::{Activity, Actor, Appearance, Cue, Headcount, Holding, Likeness},
    residents::Repertoire,
    sketch::{Paint, Sketch, lift},
};
use crate::{
    content::{Action, ActionId, ItemId},
    settlement::Object,
};

/// Metres from the middle of the ground to its edge.
const GROUND: f32 = 400.0;
/// Radians by which the sun stands to the left of the camera.
const SUN_ASIDE: f32 = 0.6;
/// Metres from a sitter to the backcloth.
const BACKCLOTH: f32 = 7.0;

pub struct Booth {
    pub setting: Setting,
    /// The most people that it will hold.
    pub headcount: usize,
}

impl Spectacle for Booth {
    fn install(self, app: &mut App, target: RenderTarget) {
        self.setting.install(app, target, Headcount(self.headcount));
        app.init_resource::<Repertoire>()
            .init_resource::<Caption>()
            .add_systems(Startup, lay_ground)
            .add_systems(Update, follow_camera.in_set(ViewSystems::Look))
            .add_systems(EguiPrimaryContextPass, write_caption);
    }
}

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
    Doing(ActionId),
}

#[derive(Clone, Copy, PartialEq)]
pub enum Framing {
    Face,
    /// The same for everyone, so that heights can be compared.
    Figure,
    /// The figure and what it works at.
    Work,
}

#[derive(Resource, Clone, Default)]
pub struct Caption {
    pub title: String,
    pub detail: String,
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
) {
    fittings.iter().for_each(|fitting| commands.entity(fitting).despawn());
    let scene = village.simulation.scene();
    let sun = village.simulation.sun(village.seconds());
    let to_camera = Vec2::from_angle(-SUN_ASIDE).rotate(sun.xz().normalize_or(Vec2::X));
    let facing = Vec2::from_angle(-sitting.turn.to_radians()).rotate(to_camera);

    let cue = |act: Act, feet: Vec2, facing: Vec2| {
        let posed = |pose| {
            let seconds = sitting.moment.unwrap_or(looks.pose(pose).telling.into());
            Cue::plain(Level(0), lift(feet, 0.0), facing, Activity::Posed(pose), seconds)
        };
        match act {
            Act::Standing => posed(repertoire.standing),
            Act::Doing(action) => Cue {
                holding: Holding::using(repertoire.prop(action)),
                ..posed(repertoire.pose(action))
            },
            Act::Going(speed, load) => {
                let seconds = sitting.moment.unwrap_or(0.0);
                let metres = speed * seconds as f32;
                let load = load.and_then(|item| repertoire.carried(item));
                Cue {
                    feet: lift(facing * (metres - 0.5 * f32::from(sitting.moment.is_some())), 0.0),
                    activity: Activity::Moving { metres, speed },
                    holding: Holding::carrying(load.into_iter(), &looks),
                    ..posed(repertoire.standing)
                }
            }
        }
    };
    let mut actor = Actor::new(Appearance::new(&sitting.sitter, scene, &figure));
    let height = actor.appearance().height();
    let mut own = cue(sitting.act, Vec2::ZERO, facing);
    let (mut middle, mut low) = (Vec2::ZERO, false);
    let mut scenery = backcloth(-to_camera);
    if let Act::Doing(action) = sitting.act {
        let pose = looks.pose(repertoire.pose(action));
        low = pose.at(pose.telling.into()).hips.y < 0.5 && sitting.moment.is_none();
        middle = facing * 0.25;
        if let Some((partner, apart)) = sitting.partner.as_ref().zip(pose.apart) {
            let is_host =
                |(_, other): &(_, &Action)| other.with.is_some_and(|with| with.action == action);
            let host = scene.actions.iter().find(is_host).map_or(action, |(host, _)| host);
            let part = scene.actions[action].with.map_or(host, |with| with.action);
            let mut other = Actor::new(Appearance::new(partner, scene, &figure));
            let mut theirs = cue(Act::Doing(part), facing * apart, -facing);
            theirs.seconds += 0.4 * f64::from(pose.seconds) * f64::from(part == action);
            other.cue = Some(theirs);
            commands.spawn((Fitting, other));
            (middle, low) = (facing * apart / 2.0, false);
        } else if let Some(object) = (village.simulation.settlement().objects.iter())
            .filter(|object| scene.objects[object.kind].actions.contains(&action))
            .min_by_key(|object| object.kind)
        {
            let (solid, flames) =
                workplace(object, &scene.objects[object.kind].shape, facing, &looks);
            scenery.append(&solid, default());
            if let Some(mesh) = flames.mesh() {
                commands.spawn((Fitting, Mesh3d(meshes.add(mesh)), materials.flame.clone()));
            }
        }
    }
    if let Some(mesh) = scenery.mesh() {
        let mesh = Mesh3d(meshes.add(mesh));
        commands.spawn((Fitting, mesh, materials.surface.clone(), NotShadowCaster));
    }

    let (at, half_height, distance, rise) = match sitting.framing {
        Framing::Face => {
            let (eyes, size) = actor.appearance().head();
            (lift(facing * eyes.z, eyes.y - 0.1 * size), 0.82 * size, 1.3, 0.02)
        }
        Framing::Figure => (Vec3::Y * 0.82, 1.06, 4.5, 0.4),
        Framing::Work if low => (lift(middle, 0.42), 0.78, 4.0, 1.1),
        Framing::Work => (lift(middle, 0.57 * height), 0.74 * height, 4.5, 0.9),
    };
    let (mut place, mut lens) = camera.into_inner();
    *place =
        Transform::from_translation(at + lift(to_camera * distance, rise)).looking_at(at, Vec3::Y);
    if let Projection::Perspective(lens) = &mut *lens {
        lens.fov = 2.0 * (half_height / distance).atan();
    }
    if matches!(sitting.act, Act::Standing) && sitting.turn.abs() < 30.0 {
        own.looking_at = Some(place.translation);
    }
    actor.cue = Some(own);
    commands.spawn((Fitting, actor));
}

/// An object in use, as it stands before someone at the origin who has its first slot.
fn workplace(object: &Object, shape: &str, facing: Vec2, looks: &Looks) -> (Sketch, Sketch) {
    let slot = object.slots[0];
    let turn = Vec2::from_angle(slot.facing.angle_to(facing));
    let origin = lift(turn.rotate(object.position.point - slot.position.point), 0.0);
    let site = Site {
        half: object.footprint.half,
        slots: vec![(Vec2::ZERO, facing)],
        ..Site::level(origin, turn.rotate(object.footprint.axis.perp()))
    };
    let (mut solid, mut flames) = (Sketch::default(), Sketch::default());
    let place = bevy::math::Affine3A::from_translation(origin);
    for (showing, mut layer) in looks.model(shape, &site).layers {
        // Of a stock, only what is close ahead is kept, or a crop would hide its reaper.
        let is_ahead = |index: u32| {
            let at = (origin + layer.solid.vertices[index as usize].position).xz();
            at.dot(facing) > 0.55 && at.length() < 1.6 && at.perp_dot(facing) < 0.3
        };
        let mut kept = layer.solid.triangles.clone();
        kept.retain(|triangle| !matches!(showing, Showing::Stock(_)) || is_ahead(triangle[0]));
        layer.solid.triangles = kept;
        if showing != Showing::AtNight {
            solid.append(&layer.solid, place);
            // A flame's normal is its offset from its foot, which must keep its length.
            let first = flames.vertices.len() as u32;
            flames
                .triangles
                .extend(layer.flames.triangles.iter().map(|at| at.map(|at| first + at)));
            layer.flames.vertices.iter_mut().for_each(|vertex| vertex.position += origin);
            flames.vertices.append(&mut layer.flames.vertices);
        }
    }
    (solid, flames)
}

fn backcloth(toward: Vec2) -> Sketch {
    let mut sketch = Sketch::default();
    let cloth = Grid::new(2, 2, |column, row| {
        lift(toward * BACKCLOTH + toward.perp() * 40.0 * (column as f32 - 0.5), 9.0 * row as f32)
    });
    sketch.sheet(&cloth, Paint::new(0x55686a, Finish::Plain));
    sketch
}

fn lay_ground(mut commands: Commands, mut meshes: ResMut<Assets<Mesh>>, materials: Res<Materials>) {
    const CELLS: usize = 16;
    let along = |index: usize| GROUND * (2.0 * index as f32 / CELLS as f32 - 1.0);
    let plane =
        Grid::new(CELLS + 1, CELLS + 1, |east, north| Vec3::new(along(east), 0.0, -along(north)));
    let mut sketch = Sketch::default();
    sketch.sheet(&plane, Paint::new(0xb09a78, Finish::Earth));
    if let Some(mesh) = sketch.mesh() {
        commands.spawn((Mesh3d(meshes.add(mesh)), materials.surface.clone(), NotShadowCaster));
    }
}

fn follow_camera(camera: Single<(&Transform, &Projection), With<Camera3d>>, mut eye: ResMut<Eye>) {
    let (place, lens) = *camera;
    *eye = Eye::new(place, lens, place.translation.y, false);
}

fn write_caption(mut contexts: EguiContexts, caption: Res<Caption>) -> Result {
    let context = contexts.ctx_mut()?;
    let (screen, painter) =
        (context.content_rect(), context.layer_painter(egui::LayerId::background()));
    let size = (screen.width() * 0.062).clamp(10.0, 20.0);
    // A small picture is better without.
    if caption.title.is_empty() || screen.size().min_elem() < 8.0 * size {
        return Ok(());
    }
    let band = screen.with_min_y(screen.bottom() - 1.55 * size);
    painter.rect_filled(band, 0.0, egui::Color32::from_rgb(38, 30, 23));
    let text = |at, align, text: &str, share: f32, [r, g, b]: [u8; 3]| {
        let font = egui::FontId::proportional(size * share);
        painter.text(at, align, text, font, egui::Color32::from_rgb(r, g, b))
    };
    let start = band.left_center() + egui::vec2(0.35 * size, 0.0);
    let title = text(start, egui::Align2::LEFT_CENTER, &caption.title, 1.0, [238, 226, 198]);
    let after = title.right_center() + egui::vec2(0.45 * size, 0.0);
    text(after, egui::Align2::LEFT_CENTER, &caption.detail, 0.85, [188, 172, 144]);
    Ok(())
}
