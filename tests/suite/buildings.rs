//! The buildings that are nobody's home.

use std::collections::BTreeMap;

use ubaid::content::{self, DAY, Tick};
use ubaid::settlement::{Settlement, Surface};
use ubaid::sim::Doing;

use crate::support::{scene, village};

#[test]
fn each_quarter_has_the_buildings_that_the_scene_lists() {
    let scene = scene("village", &["population=500", "site.buildings.reed_house.placed.0.count=3"]);
    let settlement = Settlement::generate(&scene).unwrap();
    for quarter in &settlement.quarters {
        let buildings = &settlement.buildings[quarter.buildings.clone()];
        let count = |name| {
            buildings.iter().filter(|one| scene.site.buildings.name(one.kind) == name).count()
        };
        assert_eq!(["house", "shrine", "reed_house"].map(count), [quarter.homes.len(), 1, 5]);
    }
}

#[test]
fn villagers_use_the_platform_the_shrine_and_the_reed_houses() {
    let mut simulation = village(&[]);
    let mut minutes = BTreeMap::<_, u32>::new();
    for time in (0..4 * DAY).step_by(60) {
        simulation.advance_to(Tick(time));
        for body in simulation.villagers().map(|one| one.body(time as f64)) {
            let surface = body.position.surface;
            if let (Some(id), Doing::Performing { .. }) = (surface.building(), body.doing) {
                let kind = simulation.settlement().building(id).kind;
                let name = simulation.scene().site.buildings.name(kind).to_owned();
                *minutes.entry((name, matches!(surface, Surface::Room(..)))).or_default() += 1;
            }
        }
    }
    println!("{minutes:?}");
    for (name, inside, least) in
        [("shrine", false, 60), ("shrine", true, 60), ("reed_house", true, 1200)]
    {
        assert!(minutes.get(&(name.into(), inside)) >= Some(&least), "{minutes:?}");
    }
}

#[test]
fn a_building_that_could_not_work_is_refused() {
    for (change, words) in [
        ("site.buildings.house=None", "people need houses"),
        (r#"site.buildings.house.placed=[(near: "square", count: 1)]"#, "the population decides"),
        ("site.buildings.shrine.size=(2, 8)", "a number from 6 to 24"),
        ("site.buildings.shrine.size=8", "(width, depth)"),
        (r#"objects.altar.placed=[Forecourt(building: "reed_house", count: 1)]"#, "no forecourt"),
        (r#"objects.altar.placed=[Inside(building: "house", count: 1)]"#, "is a house"),
    ] {
        let error = content::load("village", &[change.parse().unwrap()]).unwrap_err().to_string();
        assert!(error.contains(words), "{change}: {error}");
    }
}
