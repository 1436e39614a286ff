//! The lie of a generated site: its mound, its channels and its workplaces.

use glam::{Vec2, vec2};
use ubaid::content::{Layout, Scene};
use ubaid::settlement::{Settlement, Surface, Terrain, WATER_LEVEL};

use crate::support::scene;

fn site(seed: u64, population: u32) -> (Scene, Settlement) {
    let scene = scene("village", &[&format!("seed={seed}"), &format!("population={population}")]);
    let settlement = Settlement::generate(&scene).unwrap();
    (scene, settlement)
}

fn spread(values: impl Iterator<Item = f32> + Clone) -> f32 {
    values.clone().fold(f32::MIN, f32::max) - values.fold(f32::MAX, f32::min)
}

#[test]
fn the_mound_stands_well_over_the_plain_and_is_no_circle() {
    for seed in 1..=4 {
        let (_, Settlement { terrain, quarters, .. }) = site(seed, 120);
        let centre = quarters[0].centre;
        let top = terrain.height(centre);
        assert!(top - terrain.height(centre + Vec2::Y * 110.0) > 2.0);
        let fallen = |step: u8, drop: f32| {
            let outward = Vec2::from_angle(f32::from(step) * 0.2);
            let has_fallen =
                |&metres: &u8| terrain.height(centre + outward * f32::from(metres)) < top - drop;
            f32::from((0..120).find(has_fallen).unwrap())
        };
        assert!(spread((0..31).map(|step| fallen(step, 1.0))) > 10.0, "seed {seed}");
        let slope = (0..31).map(|step| fallen(step, 1.8) - fallen(step, 0.2)).sum::<f32>() / 31.0;
        assert!(slope < 10.0, "seed {seed}: {slope} m");
    }
}

#[test]
fn workers_outdoors_stand_out_of_line_but_apart_and_within_reach() {
    let (scene, settlement) = site(1, 120);
    let (mut rows, mut ragged) = (0, 0);
    for object in settlement.objects.iter().filter(|one| one.position.surface == Surface::Ground) {
        let (kind, slots) = (&scene.objects[object.kind], &object.slots);
        let points = slots.iter().map(|slot| object.footprint.to_local(slot.position.point));
        for (index, point) in points.clone().enumerate() {
            assert!(point.abs().cmplt(object.footprint.half).all());
            assert!(points.clone().take(index).all(|other| other.distance(point) > 0.89));
        }
        match kind.layout {
            Layout::Ring { radius } if object.core.is_some() => {
                for slot in slots {
                    let work = slot.position.point + slot.facing * radius;
                    assert!(work.distance(object.position.point) < 0.01);
                }
            }
            Layout::Pairs { .. } => {
                for pair in slots.as_chunks::<2>().0 {
                    let ahead = pair[0].position.point + pair[0].facing;
                    assert!(ahead.distance(pair[1].position.point) < 0.01);
                }
            }
            Layout::Row { .. } if object.core.is_none() && slots.len() > 2 => {
                let turns = slots.iter().map(|slot| slot.facing.dot(object.footprint.axis));
                rows += 1;
                ragged += usize::from(spread(turns) > 0.2 && spread(points.map(|at| at.y)) > 0.1);
            }
            _ => {}
        }
    }
    assert!(3 * ragged > 2 * rows, "{ragged} of {rows}");
}

/// Whether a boat could get from the water at `from` to the river, within `reach` metres of it.
fn is_fed(terrain: &Terrain, from: Vec2, reach: i32) -> bool {
    const STEP: i32 = 2;
    let point = |&(x, z): &(i32, i32)| from + vec2(x as f32, z as f32);
    let onward = |&(x, z): &(i32, i32)| {
        let all = [(x - STEP, z), (x + STEP, z), (x, z - STEP), (x, z + STEP)].into_iter();
        all.filter(|at| at.0.abs() < reach && terrain.height(point(at)) < WATER_LEVEL - 0.2)
    };
    pathfinding::prelude::bfs(&(0, 0), onward, |at| terrain.river_distance(point(at)) == 0.0)
        .is_some()
}

#[test]
fn later_rows_stand_on_narrow_canals_that_the_river_feeds_and_that_end() {
    let (_, Settlement { terrain, quarters, .. }) = site(2, 1300);
    let inland: Vec<_> =
        quarters.iter().filter(|one| terrain.river_distance(one.centre) > 150.0).collect();
    assert!(inland.len() > quarters.len() / 2);
    for quarter in inland {
        let northward = (0..300).map(|step| quarter.centre - Vec2::Y * 0.5 * step as f32);
        let wet: Vec<_> = northward.filter(|&at| terrain.shore_distance(at) < 0.0).collect();
        assert!((14..=20).contains(&wet.len()), "{} half metres", wet.len());
        assert!(is_fed(&terrain, wet[wet.len() / 2], 4000));
    }
    for east in [-1500.0, 2500.0] {
        assert!((100..2000).all(|z| terrain.shore_distance(vec2(east, z as f32)) > 0.0));
    }
}

#[test]
fn the_distance_to_water_never_jumps() {
    let terrain = site(3, 1300).1.terrain;
    for line in (-1500..2500).step_by(83) {
        for step in -1500..2500 {
            let at = vec2(line as f32, step as f32);
            for (from, way) in [(at, Vec2::Y), (vec2(at.y, at.x), Vec2::X)] {
                let change = terrain.shore_distance(from + way) - terrain.shore_distance(from);
                assert!(change.abs() < 1.3, "{change} m at {from}");
            }
        }
    }
}
