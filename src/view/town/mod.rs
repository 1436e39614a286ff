//! Buildings and objects, built quarter by quarter as the visitor comes near.

mod awnings;
mod clutter;
mod house;
mod masonry;
mod objects;
mod reading;
mod reed_house;
mod shrine;
mod yards;

use std::collections::BTreeMap;

use bevy::prelude::*;
use rayon::prelude::*;

use super::{
    Eye, Quality, ViewSystems, Village,
    figure::Figure,
    is_resettled,
    materials::Materials,
    residents::{self, Resident},
    sketch::Sketch,
    village::is_revised,
};
use crate::{
    content::{Form, Id},
    settlement::{Building, QuarterId},
};
pub use awnings::booth;
pub use reading::Reading;

/// Metres from a quarter's houses within which it has objects and people, at low quality.
const NEAR: f32 = 150.0;
/// Metres within which its houses are drawn at all.
const FAR: f32 = 1000.0;
/// Metres more that a quarter keeps its detail for, so that pacing to and fro rebuilds nothing.
const SLACK: f32 = 25.0;

pub fn plugin(app: &mut App) {
    app.init_resource::<Built>()
        .add_systems(
            Update,
            (
                raze.run_if(is_resettled),
                repeople.run_if(is_revised),
                build_quarters,
                objects::dig_graves,
                objects::model,
            )
                .chain()
                .in_set(ViewSystems::Stream),
        )
        .add_systems(Update, objects::show_state.in_set(ViewSystems::Show));
}

#[derive(Clone, Copy, PartialEq, PartialOrd)]
enum Presence {
    Absent,
    Silhouette,
    Whole,
}

impl Presence {
    fn at(distance: f32, quality: Quality) -> Self {
        let reach = quality.reach().sqrt();
        if distance < NEAR * reach {
            Self::Whole
        } else if distance < FAR * reach {
            Self::Silhouette
        } else {
            Self::Absent
        }
    }
}

/// Each quarter that is drawn, by index, with the parent of all that it contains.
#[derive(Resource, Default)]
struct Built(BTreeMap<usize, (Presence, Entity)>);

/// What spawning a mesh needs.
struct Workshop<'a> {
    meshes: &'a mut Assets<Mesh>,
    materials: &'a Materials,
    figure: &'a Figure,
    village: &'a Village,
}

fn raze(mut commands: Commands, mut built: ResMut<Built>) {
    for (_, root) in std::mem::take(&mut built.0).into_values() {
        commands.entity(root).despawn();
    }
}

fn repeople(
    mut commands: Commands,
    people: Query<Entity, Or<(With<Resident>, With<objects::Grave>)>>,
    (built, village, figure): (Res<Built>, Res<Village>, Res<Figure>),
) {
    people.iter().for_each(|entity| commands.entity(entity).despawn());
    for (&index, &(_, root)) in built.0.iter().filter(|(_, built)| built.0 == Presence::Whole) {
        commands.entity(root).with_children(|parent| {
            residents::spawn(parent, &village.simulation, QuarterId::new(index), &figure);
        });
    }
}

fn build_quarters(
    mut commands: Commands,
    mut built: ResMut<Built>,
    mut meshes: ResMut<Assets<Mesh>>,
    materials: Res<Materials>,
    figure: Res<Figure>,
    village: Res<Village>,
    eye: Res<Eye>,
    quality: Res<Quality>,
) {
    let mut workshop =
        Workshop { meshes: &mut meshes, materials: &materials, figure: &figure, village: &village };
    for (index, quarter) in village.simulation.settlement().quarters.iter().enumerate() {
        let distance = quarter.centre.distance(eye.position.xz()) - quarter.radius;
        let wanted = Presence::at(distance, *quality);
        let current = built.0.get(&index).map_or(Presence::Absent, |built| built.0);
        if wanted <= current && current <= Presence::at(distance - SLACK, *quality) {
            continue;
        }
        if let Some((_, root)) = built.0.remove(&index) {
            commands.entity(root).despawn();
        }
        if wanted != Presence::Absent {
            let mut root = commands.spawn((Transform::IDENTITY, Visibility::Inherited));
            root.with_children(|parent| {
                build(parent, QuarterId::new(index), wanted, &mut workshop)
            });
            built.0.insert(index, (wanted, root.id()));
        }
    }
}

fn build(
    parent: &mut ChildSpawnerCommands,
    id: QuarterId,
    presence: Presence,
    workshop: &mut Workshop,
) {
    let simulation = &workshop.village.simulation;
    let quarter = &simulation.settlement().quarters[id.index()];
    let buildings = &simulation.settlement().buildings[quarter.buildings.clone()];
    let sketches: Vec<Sketch> = if presence == Presence::Whole {
        objects::spawn(parent, quarter, workshop);
        residents::spawn(parent, simulation, id, workshop.figure);
        for glow in buildings.iter().filter(|one| one.is_home()).flat_map(house::openings) {
            parent.spawn((glow, Visibility::Inherited));
        }
        let awnings = awnings::raise(simulation.settlement(), quarter);
        buildings.par_iter().map(whole).chain(awnings).collect()
    } else {
        vec![silhouettes(buildings)]
    };
    for mesh in sketches.iter().filter_map(Sketch::mesh) {
        parent.spawn((Mesh3d(workshop.meshes.add(mesh)), workshop.materials.surface.clone()));
    }
}

fn whole(building: &Building) -> Sketch {
    match building.form {
        Form::Tripartite => house::whole(building),
        Form::Buttressed { .. } => shrine::whole(building),
        Form::Arched { .. } => reed_house::whole(building),
    }
}

/// A quarter's buildings as seen from far off.
fn silhouettes(buildings: &[Building]) -> Sketch {
    let mut sketch = Sketch::default();
    for building in buildings {
        match building.form {
            Form::Tripartite => house::silhouette(&mut sketch, building),
            Form::Buttressed { .. } => shrine::silhouette(&mut sketch, building),
            Form::Arched { .. } => reed_house::silhouette(&mut sketch, building),
        }
    }
    sketch
}
