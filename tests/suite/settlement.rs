//! The site plan, and walking in it.

use glam::Vec2;
use rand::RngExt;
use rayon::prelude::*;
use ubaid::content::{DAY, Seed, Tick};
use ubaid::settlement::{Building, ObjectId, Position, Route, Settlement, Surface, WATER_LEVEL};
use ubaid::sim::{NeedChange, Who};

use crate::support::{change, paper, scene};

fn settlement(seed: u64, population: u32) -> Settlement {
    let scene = scene(
        ["paper", "village"][seed as usize % 2],
        &[&format!("seed={seed}"), &format!("population={population}")],
    );
    Settlement::generate(&scene)
        .unwrap_or_else(|error| panic!("seed {seed}, {population} people: {error}"))
}

/// Checks one place against the walls that are drawn, not the shapes that routes are found from.
pub fn assert_clear(settlement: &Settlement, position: Position) {
    let feet = settlement.locate(position).y;
    let quarter = &settlement.quarters[settlement.quarter_at(position.point).index()];
    let near = settlement.buildings[quarter.buildings.clone()]
        .iter()
        .filter(|house| house.base().grown(6.0).contains(position.point));
    for wall in near.flat_map(|house| &house.walls) {
        let in_the_way = wall.top > feet + 0.36 && wall.bottom < feet + 1.7;
        assert!(
            !(in_the_way && wall.rect.grown(0.1).contains(position.point)),
            "{position:?} is in {wall:?}"
        );
    }
    let mut cores =
        settlement.objects[quarter.objects.clone()].iter().filter_map(|object| object.core);
    assert!(!cores.any(|core| core.contains(position.point)), "{position:?} is in an object");
}

pub fn assert_walkable(settlement: &Settlement, route: &Route) {
    let mut height = settlement.locate(route.points()[0]).y;
    for step in 0..=(route.length() * 8.0) as u32 + 1 {
        let (position, _) = route.after(step as f32 / 8.0);
        assert_clear(settlement, position);
        let feet = settlement.locate(position).y;
        assert!(feet > WATER_LEVEL, "{position:?} is in the river");
        assert!((feet - height).abs() < 0.12, "{position:?} is a jump from {height} m to {feet} m");
        height = feet;
    }
}

#[test]
fn no_route_between_slots_crosses_a_wall_or_the_river() {
    (0..24).into_par_iter().for_each(|seed| {
        let mut random = Seed(seed).stream();
        let settlement = settlement(seed, [1, 30, 100, 130, 700][seed as usize % 5]);
        let quarter = settlement.quarters.last().unwrap();
        for index in quarter.objects.clone() {
            let start = &settlement.objects[random.random_range(quarter.objects.clone())];
            let from = start.slots[random.random_range(0..start.slots.len())];
            let slots = &settlement.objects[index].slots;
            let slot = random.random_range(0..slots.len());
            let route = settlement.route(
                from.position,
                from.via,
                ObjectId(index as u32),
                slot as u8,
                random.random(),
            );
            assert_eq!(
                (route.points()[0], route.after(route.length() + 0.01).0),
                (from.position, slots[slot].position)
            );
            assert_walkable(&settlement, &route);
        }
    });
}

#[test]
fn no_route_of_a_villager_who_turns_back_crosses_a_wall() {
    let mut simulation = paper(&["seed=9"]);
    let mut random = Seed(9).stream();
    let mut seen = vec![None; 100];
    let mut on_stairs = 0;
    for second in (0..DAY / 4).step_by(90) {
        // Swinging needs about turns people round in doorways, on stairs and in lanes.
        let need = ["thirst", "sleep", "hunger"][random.random_range(0..3)];
        change(
            &mut simulation,
            Who::Everyone,
            need,
            NeedChange::Level([0.0, 1.0][random.random_range(0..2)]),
        );
        let before: Vec<_> = simulation
            .villagers()
            .map(|one| one.body(second as f64 + 1.0).position.point)
            .collect();
        simulation.advance_to(Tick(second + 1));
        for villager in simulation.villagers() {
            assert!(
                villager
                    .body(second as f64 + 1.0)
                    .position
                    .point
                    .distance(before[villager.id().index()])
                    < 0.01
            );
            let Some(route) = villager.route() else { continue };
            if seen[villager.id().index()].replace(route.length()) != Some(route.length()) {
                on_stairs += usize::from(matches!(route.points()[0].surface, Surface::Stairs(_)));
                assert_walkable(simulation.settlement(), route);
            }
        }
        simulation.advance_to(Tick(second + 90));
    }
    assert!(on_stairs > 0);
}

#[test]
fn nothing_overlaps_and_houses_stand_on_level_ground() {
    (100..160).into_par_iter().for_each(|seed| {
        let settlement = settlement(seed, Seed(seed).stream().random_range(0..300));
        let outdoors =
            settlement.objects.iter().filter(|object| object.position.surface == Surface::Ground);
        let shapes: Vec<_> = settlement
            .buildings
            .iter()
            .flat_map(Building::blocks)
            .chain(outdoors.map(|object| object.footprint))
            .collect();
        for (index, shape) in shapes.iter().enumerate() {
            assert!(
                !shapes[..index].iter().any(|other| other.grown(-0.01).overlaps(shape)),
                "seed {seed}"
            );
        }
        for house in &settlement.buildings {
            assert!(house.floor == house.ground || house.platform.is_some());
            for corner in house.blocks().iter().flat_map(|block| block.corners()) {
                assert!(
                    (settlement.terrain.height(corner) - house.ground).abs() < 0.01,
                    "seed {seed}"
                );
            }
        }
        for object in &settlement.objects {
            assert_eq!(settlement.quarter_at(object.position.point), object.quarter);
        }
    });
}

#[test]
fn no_detour_is_quicker_than_going_straight() {
    for seed in 0..4 {
        let (scene, settlement) = (scene("village", &[]), settlement(seed, 100));
        let ways = settlement.ways(ubaid::settlement::QuarterId(0));
        let seconds = |from, to| scene.walking_seconds(ways.decimetres(from, to));
        let anchors: Vec<_> = settlement.objects.iter().map(|object| object.anchor).collect();
        for start in
            settlement.objects.iter().map(|object| object.slots[object.slots.len() / 2].via)
        {
            for &stop in &anchors {
                assert!(
                    anchors.iter().all(
                        |&end| seconds(start, end) <= seconds(start, stop) + seconds(stop, end)
                    ),
                    "seed {seed}"
                );
            }
        }
    }
}

#[test]
fn the_seed_decides_the_plan() {
    let outlines = |seed| {
        settlement(seed, 100).buildings.iter().map(|house| house.outline).collect::<Vec<_>>()
    };
    assert_eq!(outlines(3), outlines(3));
    assert_ne!(outlines(3), outlines(4));
}

#[test]
fn a_visitor_can_walk_wherever_a_villager_can() {
    let settlement = settlement(5, 100);
    let start = settlement.objects.last().unwrap().slots[0];
    let indoors = (0..)
        .map(ObjectId)
        .zip(&settlement.objects)
        .filter(|(_, object)| object.position.surface != Surface::Ground);
    for (id, object) in indoors {
        let mut visitor = start.position;
        for turn in settlement.route(start.position, start.via, id, 0, 0.0).points() {
            for _ in 0..3 {
                visitor = settlement.walk(visitor, turn.point - visitor.point);
            }
        }
        assert_eq!(visitor.surface, object.slots[0].position.surface);
        assert!(visitor.point.distance(object.slots[0].position.point) < 0.1);
    }
}

#[test]
fn a_blundering_visitor_never_enters_a_wall_falls_or_drowns() {
    let settlement = settlement(6, 100);
    let mut random = Seed(6).stream();
    for object in &settlement.objects {
        let mut visitor = object.slots[0].position;
        for _ in 0..25 {
            let heading = Vec2::from_angle(random.random_range(0.0..6.3));
            for _ in 0..random.random_range(1..30) {
                let before = settlement.locate(visitor);
                visitor = settlement.walk(visitor, heading * 0.3);
                let after = settlement.locate(visitor);
                assert_clear(&settlement, visitor);
                assert!(
                    after.distance(before) < 0.7 && after.y > WATER_LEVEL - 0.5,
                    "{before} to {after}"
                );
            }
        }
    }
}
