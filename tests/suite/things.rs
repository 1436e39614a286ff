//! Pots, and objects that show their state, checked on their geometry with nothing drawn.

use std::collections::BTreeSet;

use glam::{Vec2, Vec3, Vec3Swizzles};
use ubaid::{
    content::Id,
    settlement::{ObjectId, Surface},
    sim::{NeedChange, Simulation, Who},
    view::{Fineness, Looks, Reading, Showing, Site},
};

use crate::support::{change, scene};

fn village() -> Simulation {
    Simulation::new(scene("village", &[])).unwrap()
}

fn site(number: u16) -> Site<'static> {
    Site::level(Vec3::X * f32::from(number), Vec2::Y)
}

fn objects_shaped(simulation: &Simulation, shape: &str) -> Vec<ObjectId> {
    let objects = simulation.settlement().objects.iter().enumerate();
    objects
        .filter(|(_, object)| simulation.scene().objects[object.kind].shape == shape)
        .map(|(index, _)| ObjectId::new(index))
        .collect()
}

/// How many of the layers that follow a store are seen on an object.
fn goods_shown(simulation: &Simulation, looks: &Looks, id: ObjectId) -> usize {
    let shape = &simulation.scene().objects[simulation.settlement().object(id).kind].shape;
    let reading = Reading { simulation, object: Some(id) };
    let layers = looks.model(shape, &site(0)).layers.into_keys();
    layers.filter(|it| matches!(it, Showing::Stored(..)) && it.holds(&reading, false)).count()
}

fn set_stores(simulation: &mut Simulation, who: Who, level: f32) {
    let (need, _) = simulation.scene().store_need().unwrap();
    let name = simulation.scene().needs.name(need).to_owned();
    change(simulation, who, &name, NeedChange::Level(level));
}

#[test]
fn no_two_of_many_pots_are_alike() {
    let looks = Looks::built_in().unwrap();
    let (mut outlines, mut paintings) = (BTreeSet::new(), BTreeSet::new());
    for number in 0..300 {
        let model = looks.model("painted_jar", &site(number));
        let vertices = &model.layers[&Showing::Always].solid.vertices;
        // To the millimetre, and to a sixteenth of a frieze's length.
        let radii = vertices.iter().map(|at| (at.position.xz().length() * 1000.0) as i32);
        outlines.insert(radii.collect::<BTreeSet<_>>());
        let bare = vertices[0].layer;
        let painted = vertices.iter().filter(|at| at.layer != bare);
        let strokes = painted.map(|at| (at.layer, (at.uv * 16.0).as_ivec2().to_array()));
        paintings.insert(strokes.collect::<Vec<_>>());
    }
    assert_eq!((outlines.len(), paintings.len()), (300, 300));
}

#[test]
fn pots_keep_their_paint_and_shed_triangles_with_distance() {
    let looks = Looks::built_in().unwrap();
    for number in 0..40 {
        let [far, near] = [Fineness::Far, Fineness::Near].map(|fineness| {
            let model = looks.model("jar_group", &Site { fineness, ..site(number) });
            let solid = &model.layers[&Showing::Always].solid;
            let mut layers: Vec<_> = solid.vertices.iter().map(|at| at.layer).collect();
            layers.dedup();
            (layers, solid.triangles.len())
        });
        assert_eq!(far.0, near.0);
        assert!(2 * far.1 < near.1, "{} triangles from afar, {} close by", far.1, near.1);
    }
}

#[test]
fn a_rack_follows_the_fish_in_store() {
    let (mut simulation, looks) = (village(), Looks::built_in().unwrap());
    let rack = objects_shaped(&simulation, "drying_rack")[0];
    let [empty, low, full] = [0.0, 0.2, 1.0].map(|level| {
        set_stores(&mut simulation, Who::Everyone, level);
        goods_shown(&simulation, &looks, rack)
    });
    assert!(empty == 0 && 0 < low && low < full, "{empty}, {low} and {full} layers of fish");
}

#[test]
fn a_store_room_follows_its_own_household_alone() {
    let (mut simulation, looks) = (village(), Looks::built_in().unwrap());
    let stores = objects_shaped(&simulation, "store");
    let shown = |simulation: &Simulation| -> Vec<_> {
        stores.iter().map(|&store| goods_shown(simulation, &looks, store)).collect()
    };
    set_stores(&mut simulation, Who::Everyone, 0.0);
    let before = shown(&simulation);
    let shepherd = simulation.scene().roles.id("shepherd").unwrap();
    let owner = simulation.villagers().find(|who| who.role() == shepherd).unwrap();
    let (owner, home) = (owner.id(), owner.lodging().unwrap());
    set_stores(&mut simulation, Who::Villager(owner), 1.0);
    for ((&store, before), after) in stores.iter().zip(before).zip(shown(&simulation)) {
        let surface = simulation.settlement().object(store).position.surface;
        assert_eq!(after > before, matches!(surface, Surface::Room(house, _) if house == home));
    }
}
