//! Sites drawn by hand.

use std::assert_matches;

use glam::{Vec2, vec2};
use ubaid::settlement::{Settlement, Surface};
use ubaid::sim::Simulation;

use crate::site_sweep::assert_sound;
use crate::support::{days, load_files, scene};

/// Two houses whose doors look north, with `building` on line 6 and `object` on line 8.
fn drawn(building: &str, object: &str) -> Result<Settlement, String> {
    let text = format!(
        r#"(extends: "village", population: 16, site: (plan: (
            river: [(-80, -50, 20), (0, -40, 20), (80, -50, 30)],
            buildings: {{
                "first": (kind: "house", at: (0, 0)),
                "second": (kind: "house", at: (20, 0)),
                {building}
            }}, objects: {{
                {object}
        }})))"#
    );
    let scene = load_files(&[("dig.ron", text.as_bytes())])?;
    Settlement::generate(&scene).map_err(|error| error.to_string())
}

fn assert_refused(building: &str, object: &str, words: &[&str]) {
    let error = drawn(building, object).err().expect("it was accepted");
    assert!(words.iter().all(|word| error.contains(word)), "{words:?} are not all in: {error}");
}

#[test]
fn things_stand_where_the_plan_puts_them() {
    let settlement = drawn(
        r#""temple": (kind: "shrine", at: (-5, 30), facing: 90, size: (14, 9))"#,
        r#""fire": (kind: "hearth", at: (10, 15)), "loom": (kind: "workbench", at: (-5, 30))"#,
    )
    .unwrap();
    let temple = &settlement.buildings[2];
    assert_eq!((temple.outline.centre, temple.outline.half), (vec2(-5.0, 30.0), vec2(7.0, 4.5)));
    assert!(temple.doors[0].inward.distance(Vec2::NEG_X) < 1e-4);
    let [fire, loom] = [0, 1].map(|index| &settlement.objects[index]);
    assert_eq!(fire.position.point, vec2(10.0, 15.0));
    assert_eq!(settlement.objects.iter().filter(|other| other.kind == fire.kind).count(), 1);
    assert_matches!(loom.position.surface, Surface::Room(..));
    for bank in [vec2(0.0, -30.0), vec2(0.0, -50.0), vec2(80.0, -35.0)] {
        assert!(settlement.terrain.shore_distance(bank).abs() < 0.01);
    }
    assert_sound(&settlement);
}

#[test]
fn a_house_of_any_size_that_is_allowed_holds_its_furniture() {
    for size in ["10, 10.2", "10, 20", "18, 10.2", "18, 20"] {
        let house = format!(r#""third": (kind: "house", at: (0, 30), size: ({size}))"#);
        assert_sound(&drawn(&house, "").unwrap_or_else(|error| panic!("{size}: {error}")));
        let generated = scene("village", &[&format!("site.buildings.house.size=({size})")]);
        assert_sound(&Settlement::generate(&generated).unwrap());
    }
}

#[test]
fn a_building_in_or_by_the_river_is_refused_with_its_name_position_and_line() {
    for (south, fault) in [(-38, "in the river"), (-18, "slope of the bank"), (-80, "north of")] {
        assert_refused(
            &format!(r#""wet": (kind: "house", at: (3, {south}))"#),
            "",
            &[&format!("`wet` at 3 m east, {} m north", -south), "dig.ron:6", fault],
        );
    }
    assert_refused(
        "",
        r#""pit": (kind: "kiln", at: (0, -40))"#,
        &["`pit`", "dig.ron:8", "in the river"],
    );
}

#[test]
fn two_things_that_overlap_are_both_named() {
    assert_refused(
        r#""third": (kind: "reed_house", at: (22, 8))"#,
        "",
        &["`third` at 22 m east, 8 m south", "dig.ron:6", "overlaps `second`", "dig.ron:5"],
    );
    assert_refused("", r#""pit": (kind: "kiln", at: (0, 7))"#, &["`pit`", "overlaps `first`"]);
    assert_refused(
        "",
        r#""one": (kind: "kiln", at: (0, 20)), "other": (kind: "oven", at: (1, 20))"#,
        &["`other`", "overlaps `one`"],
    );
}

#[test]
fn every_misplaced_thing_is_reported_at_once() {
    assert_refused(
        r#""wet": (kind: "house", at: (3, -38)), "third": (kind: "reed_house", at: (22, 8))"#,
        "",
        &["`wet`", "`third`"],
    );
    assert_refused(
        "",
        r#""wet": (kind: "kiln", at: (0, -40)), "one": (kind: "kiln", at: (0, 20)), "other": (kind: "oven", at: (1, 20))"#,
        &["`wet`", "overlaps `one`"],
    );
}

#[test]
fn an_overlap_of_stairs_and_a_crowded_hall_are_blamed_on_the_plan() {
    assert_refused(r#""third": (kind: "house", at: (32.5, 0))"#, "", &["`second`", "stairs"]);
    assert_refused(
        "",
        r#""bench": (kind: "kiln", at: (0, 0))"#,
        &["`bench` at 0 m east, 0 m south", "dig.ron:8"],
    );
}

#[test]
fn a_blocked_door_is_refused() {
    let words = ["`first` at 0 m east, 0 m south", "dig.ron:4", "blocked by `screen`"];
    assert_refused(r#""screen": (kind: "reed_house", at: (-4, -9), facing: 90)"#, "", &words);
    assert_refused("", r#""screen": (kind: "oven", at: (-4, -8))"#, &words);
}

#[test]
fn a_building_in_a_closed_yard_is_refused() {
    let yard = r#""hut": (kind: "reed_house", at: (0, 50)),
        "north": (kind: "reed_house", at: (-2, 42), facing: 270, size: (4, 16)),
        "east": (kind: "reed_house", at: (8, 48), facing: 0, size: (4, 16)),
        "south": (kind: "reed_house", at: (2, 58), facing: 90, size: (4, 16)),
        "west": (kind: "reed_house", at: (-8, 52), facing: 180, size: (4, 16))"#;
    assert_refused(yard, "", &["`hut` at 0 m east, 50 m south", "dig.ron:6", "shut in"]);
}

#[test]
fn a_plan_that_cannot_hold_its_people_or_whose_river_turns_back_is_refused() {
    let error = Settlement::generate(&scene("madhhur", &["population=51"])).err().unwrap();
    assert!(error.to_string().contains("room for 50 people, not 51"), "{error}");
    let change = "site.plan.river.1=(-130, -48, 12)".parse().unwrap();
    let error = ubaid::content::load("madhhur", &[change]).unwrap_err();
    assert!(error.to_string().contains("east of the last"), "{error}");
}

#[test]
fn the_people_of_the_drawn_hamlet_live() {
    for seed in 1..=3 {
        let mut simulation = Simulation::new(scene("madhhur", &[&format!("seed={seed}")])).unwrap();
        assert_sound(simulation.settlement());
        simulation.advance_to(days(10));
        assert_eq!(simulation.villagers().filter(|one| one.is_alive()).count(), 48);
    }
}

#[test]
fn a_plan_that_cannot_be_built_is_still_drawn_and_its_names_stay_text() {
    let ubaid = crate::support::Installed::new();
    let plan = r#"(extends: "paper", population: 4, site: (plan: (
        river: [(-80, -40, 20), (80, -40, 20)],
        buildings: {"<A>": (kind: "house", at: (0, 0)), "B": (kind: "house", at: (5, 0))},
    )))"#;
    std::fs::write(ubaid.path("tell.ron"), plan).unwrap();
    ubaid.refuses("check tell.ron --map tell.svg", &["overlaps `<A>`"]);
    let map = std::fs::read_to_string(ubaid.path("tell.svg")).unwrap();
    assert!(map.contains(">&lt;A&gt;</text>") && map.contains(">B</text>"));
    ubaid.refuses("check tell.ron --map tell.svg", &["exists"]);
    ubaid.refuses("check --map other.svg", &["site.plan"]);
}
