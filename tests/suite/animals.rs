//! Beasts and birds: their meshes, where they go, and how their feet meet the ground.

use std::collections::{BTreeMap, BTreeSet};

use bevy::prelude::*;
use ubaid::{
    content::{DAY, HOUR, Id, Tick},
    settlement::{ObjectId, WATER_LEVEL},
    sim::Simulation,
    view::animals::{Animal, Bestiary, Fauna, Sculpture},
};

use crate::support::village;

struct Farm {
    simulation: Simulation,
    bestiary: Bestiary,
    fauna: Fauna,
}

impl Farm {
    fn new(changes: &[&str]) -> Self {
        let (simulation, bestiary) = (village(changes), Bestiary::built_in().unwrap());
        let fauna = Fauna::of(&simulation.settlement().quarters[0], &simulation, &bestiary);
        Self { simulation, bestiary, fauna }
    }

    fn herds(&self, clock: f64) -> Vec<Animal> {
        self.fauna.herds_at(clock, &self.simulation, &self.bestiary)
    }

    /// All of one species, at the model's present tick.
    fn all(&self, name: &str) -> Vec<Animal> {
        let clock = self.simulation.now().0 as f64;
        let mut all = self.fauna.at(clock, &self.simulation, &self.bestiary, &|_, _| true);
        all.retain(|animal| self.name(animal) == name);
        all
    }

    fn name(&self, animal: &Animal) -> &str {
        self.bestiary.species.get_index(animal.who.species.0).unwrap().0
    }
}

#[test]
fn every_species_has_one_closed_skin_and_coarser_levels() {
    for (name, species) in &Bestiary::built_in().unwrap().species {
        let levels = Sculpture::levels(species);
        assert!(levels.is_sorted_by(|a, b| a.triangles.len() > b.triangles.len()), "{name}");
        for vertex in levels.iter().flat_map(|level| &level.vertices) {
            assert!(vertex.position.is_finite() && vertex.normal.is_finite(), "{name}");
        }
        let skin = &levels[0].triangles[..levels[0].skin];
        let sides: BTreeSet<_> =
            skin.iter().flat_map(|&[a, b, c]| [(a, b), (b, c), (c, a)]).collect();
        assert!(sides.iter().all(|&(a, b)| sides.contains(&(b, a))), "{name} has a hole");

        let (mut reached, mut open) = (BTreeSet::new(), vec![skin[0][0]]);
        while let Some(corner) = open.pop() {
            if reached.insert(corner) {
                open.extend(sides.range((corner, 0)..(corner + 1, 0)).map(|side| side.1));
            }
        }
        assert!(sides.iter().all(|side| reached.contains(&side.0)), "{name} is in pieces");
    }
}

#[test]
fn a_herd_of_an_unknown_species_is_refused_by_name() {
    let text = include_str!("../../assets/looks/animals.ron").replacen("[\"pig\"]", "[\"yak\"]", 1);
    let error = Bestiary::parse(&text).err().unwrap().to_string();
    assert!(error.contains("herds") && error.contains("yak"), "{error}");
}

#[test]
fn herds_keep_to_dry_open_ground_and_out_of_each_other() {
    for seed in 1..=4 {
        let farm = Farm::new(&[&format!("seed={seed}")]);
        let settlement = farm.simulation.settlement();
        let first = farm.herds(0.0);
        let kinds: BTreeSet<_> = first.iter().map(|animal| farm.name(animal)).collect();
        assert_eq!(kinds, ["cattle", "dog", "goat", "pig", "sheep"].into(), "seed {seed}");
        for clock in (0..2 * DAY).step_by(997) {
            let herds = farm.herds(clock as f64);
            for (index, animal) in herds.iter().enumerate() {
                let what = format!("a {} at {clock} s on seed {seed}", farm.name(animal));
                for end in [-0.4, 0.0, 0.5] {
                    let at = animal.place.transform_point(Vec3::Z * end).xz();
                    assert!(settlement.is_open_ground(at, 0.0), "{what} is in something");
                    assert!(settlement.terrain.height(at) > WATER_LEVEL, "{what} is wet");
                }
                for other in &herds[..index] {
                    let apart = animal.place.translation.distance(other.place.translation);
                    assert!(apart > 0.4 * animal.place.scale.x, "{what} is in another");
                }
            }
        }
    }
}

#[test]
fn a_planted_hoof_does_not_slide_and_no_hoof_jumps() {
    let farm = Farm::new(&[]);
    let frame = f64::from(farm.simulation.scene().compression) / 30.0;
    let at = |index: u32| farm.herds((9 * HOUR) as f64 + f64::from(index) * frame);
    let mut borne = BTreeMap::new();
    for index in 0..1500 {
        for (before, after) in at(index).iter().zip(&at(index + 1)) {
            let (name, species) = (farm.name(before), farm.bestiary.get(before.who.species));
            for limb in 0..4 {
                let [from, to] = [before, after].map(|now| now.fetlock(species, limb).unwrap());
                let is_planted = before.is_planted(limb) && after.is_planted(limb);
                let most = if is_planted { 0.002 } else { 0.2 };
                assert!(from.distance(to) < most, "a {name}'s limb {limb}: {from} to {to}");
                if is_planted {
                    let moved = before.place.translation.distance(after.place.translation);
                    *borne.entry(name).or_insert(0.0) += moved;
                }
            }
        }
    }
    assert!(borne.len() == 5 && borne.values().all(|metres| *metres > 1.0), "{borne:?}");
}

#[test]
fn herds_graze_by_day_and_lie_still_all_night() {
    let farm = Farm::new(&[]);
    let [noon, late, early] = [12, 22, 27].map(|hour| farm.herds((hour * HOUR) as f64));
    assert!(noon.iter().all(|animal| animal.lying == 0.0));
    assert!(noon.iter().filter(|animal| animal.feeding == 1.0).count() > noon.len() / 4);
    for (late, early) in late.iter().zip(&early) {
        assert!(late.lying == 1.0 && early.lying == 1.0);
        assert!(late.place.translation.distance(early.place.translation) < 0.001);
    }
}

#[test]
fn the_boar_is_out_only_during_a_visit() {
    let mut farm = Farm::new(&["population=12", "objects.wallow.visits.per_day=12"]);
    let (mut seen, mut missed) = (Vec::new(), 0);
    for second in (8 * HOUR..20 * HOUR).step_by(60) {
        farm.simulation.advance_to(Tick(second));
        let objects = (0..farm.simulation.settlement().objects.len()).map(ObjectId::new);
        let visits = objects.filter_map(|id| farm.simulation.visit_ends(id)).count();
        let boars = farm.all("boar");
        assert_eq!(boars.len(), visits);
        missed += usize::from(boars.is_empty());
        seen.extend(boars.iter().map(|boar| boar.place.translation));
    }
    assert!(missed > 0 && seen.iter().any(|at| at.distance(seen[0]) > 2.0));
}

#[test]
fn dogs_stay_out_of_the_water_and_some_travel_with_their_owners() {
    let mut farm = Farm::new(&[]);
    let (mut first, mut farthest) = (Vec::<Animal>::new(), 0.0_f32);
    for second in (8 * HOUR..11 * HOUR).step_by(45) {
        farm.simulation.advance_to(Tick(second));
        for dog in farm.all("dog") {
            assert!(dog.place.translation.y > WATER_LEVEL - 0.2, "at {second} s: {dog:?}");
            match first.iter().find(|known| known.who == dog.who) {
                Some(known) => {
                    farthest =
                        farthest.max(known.place.translation.distance(dog.place.translation));
                }
                None => first.push(dog),
            }
        }
    }
    assert!(farthest > 20.0, "{farthest} m");
}

#[test]
fn herons_stand_in_the_shallows_and_nothing_unseen_is_worked_out() {
    let farm = Farm::new(&[]);
    let herons = farm.all("heron");
    assert!(!herons.is_empty());
    for heron in herons {
        assert!((0.05..0.4).contains(&(WATER_LEVEL - heron.place.translation.y)), "{heron:?}");
    }
    let noon = (12 * HOUR) as f64;
    assert!(farm.fauna.at(noon, &farm.simulation, &farm.bestiary, &|_, _| false).is_empty());
}
