//! What must hold of every site. `UBAID_SITE_SEEDS=200` sweeps that many seeds, with up to 10,000
//! people.

use rand::RngExt;
use rayon::prelude::*;
use ubaid::content::Seed;
use ubaid::settlement::{Building, BuildingId, ObjectId, Quarter, QuarterId, Settlement, Surface};

use crate::settlement::assert_walkable;
use crate::support::scene;

pub fn assert_sound(settlement: &Settlement) {
    settlement.quarters.par_iter().enumerate().for_each(|(index, quarter)| {
        assert_apart_and_dry(settlement, QuarterId(index as u32), quarter);
        assert_reachable(settlement, QuarterId(index as u32), quarter);
    });
}

fn assert_apart_and_dry(settlement: &Settlement, id: QuarterId, quarter: &Quarter) {
    let terrain = &settlement.terrain;
    let buildings = &settlement.buildings[quarter.buildings.clone()];
    let objects = &settlement.objects[quarter.objects.clone()];
    let blocks = buildings.iter().flat_map(Building::blocks).map(|block| (Surface::Ground, block));
    let footprints = objects.iter().map(|object| (object.position.surface, object.footprint));
    let shapes: Vec<_> = blocks.chain(footprints).collect();
    for (index, (surface, shape)) in shapes.iter().enumerate() {
        // Keeping to its own quarter's land keeps it clear of every other quarter.
        assert!(shape.corners().iter().all(|&corner| settlement.quarter_at(corner) == id));
        for (_, other) in shapes[..index].iter().filter(|(other, _)| other == surface) {
            assert!(!other.grown(-0.01).overlaps(shape), "{shape:?} overlaps {other:?}");
        }
    }
    for building in buildings {
        for corner in building.blocks().iter().flat_map(|block| block.corners()) {
            assert!((terrain.height(corner) - building.ground).abs() < 0.01, "{corner} slopes");
        }
    }
    for object in objects.iter().filter(|object| object.position.surface == Surface::Ground) {
        let grade = terrain.grade(object.footprint);
        assert!(grade < 0.16, "{:?} has a grade of {grade}", object.footprint);
    }
    // Only the front of something on the bank may reach over the water.
    for object in objects {
        let standing = object.slots.iter().map(|slot| slot.position.point);
        for point in standing.chain(object.core.iter().flat_map(|core| core.corners())) {
            assert!(terrain.shore_distance(point) > 0.0, "{point} is in the river");
        }
    }
}

/// Walks to every object, from each home in turn.
fn assert_reachable(settlement: &Settlement, id: QuarterId, quarter: &Quarter) {
    let ways = settlement.ways(id);
    for (index, home) in quarter.objects.clone().zip(quarter.homes.clone().cycle()) {
        let (start, slots) =
            (settlement.hearth(id, BuildingId(home as u32)), &settlement.objects[index].slots);
        assert!(slots.iter().all(|slot| ways.decimetres(start.via, slot.via) < u16::MAX));
        let slot = index % slots.len();
        let route =
            settlement.route(start.position, start.via, ObjectId(index as u32), slot as u8, 0.4);
        assert_eq!(route.points().last(), Some(&slots[slot].position));
        assert_walkable(settlement, &route);
    }
}

#[test]
fn every_bed_and_workplace_is_reachable_and_nothing_overlaps_or_stands_in_water() {
    let (seeds, most) = match std::env::var("UBAID_SITE_SEEDS") {
        Ok(count) => (count.parse().expect("UBAID_SITE_SEEDS is a number"), 10_000.0_f32),
        Err(_) => (8, 700.0),
    };
    for seed in 0..seeds {
        // Both ends of the range, then as many in each order of magnitude.
        let share = if seed < 2 { seed as f32 } else { Seed(seed).stream().random() };
        let population = most.powf(share).round();
        println!("seed {seed}, {population} people");
        let scene =
            scene("village", &[&format!("seed={seed}"), &format!("population={population}")]);
        assert_sound(&Settlement::generate(&scene).unwrap_or_else(|error| panic!("{error}")));
    }
}
