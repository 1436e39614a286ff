//! Beasts and birds: their meshes, where they go, and how their feet meet the ground.

use std::collections::{BTreeMap, BTreeSet};

use bevy::prelude::*;
use ubaid::{
    content::{DAY, Ground, HOUR, Id, Tick},
    settlement::{ObjectId, WATER_LEVEL},
    sim::Simulation,
    view::animals::{self, Animal, Bestiary, Fauna, Memory, Sculpture},
};

use crate::support::{scene, village};

struct Farm {
    simulation: Simulation,
    bestiary: Bestiary,
    fauna: Fauna,
}

impl Farm {
    fn new(changes: &[&str]) -> Self {
        Self::of(village(changes))
    }

    fn of(simulation: Simulation) -> Self {
        let bestiary = Bestiary::built_in().unwrap();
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

    fn grazing(&self, clock: u64) -> Vec<Animal> {
        self.fauna.grazing_at(clock as f64, &self.simulation, &self.bestiary)
    }

    /// The most that `change` gives from one tick to the next for any of some species, a second on
    /// screen: as they are wanted, and as they are drawn. Their clock is `ahead` of the villagers'.
    fn fastest(
        &mut self,
        names: &[&str],
        ticks: std::ops::Range<u64>,
        ahead: u64,
        change: fn(&Animal, &Animal) -> f32,
    ) -> [f32; 2] {
        let (mut memory, mut last, mut most) = (Memory::default(), [vec![], vec![]], [0.0_f32; 2]);
        for tick in ticks {
            self.simulation.advance_to(Tick(tick));
            for (index, memory) in [&mut Memory::default(), &mut memory].into_iter().enumerate() {
                let (simulation, bestiary) = (&self.simulation, &self.bestiary);
                let mut all = self.fauna.after(
                    memory,
                    (tick + ahead) as f64,
                    simulation,
                    bestiary,
                    &|_, _| true,
                );
                all.retain(|animal| names.contains(&self.name(animal)));
                let pairs = last[index].iter().zip(&all);
                let same = pairs.filter(|(before, after): &(&Animal, _)| before.who == after.who);
                most[index] =
                    same.map(|(before, after)| change(before, after)).fold(most[index], f32::max);
                last[index] = all;
            }
        }
        most.map(|most| most * self.simulation.scene().compression)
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

#[test]
fn a_dog_runs_and_never_jumps_when_its_owner_changes_their_mind() {
    let moved =
        |a: &Animal, b: &Animal| a.place.translation.xz().distance(b.place.translation.xz());
    // Sudden thirst breaks off walks.
    let mut farm = Farm::new(&["needs.thirst.drain=20"]);
    let [wanted, drawn] = farm.fastest(&["dog"], 7 * HOUR..13 * HOUR, 0, moved);
    assert!(wanted > 10.0 && drawn < 4.1, "{wanted} and {drawn} m/s");
}

#[test]
fn a_ewe_that_is_wanted_at_night_takes_a_second_to_rise() {
    // The morning's milkers come and go while it is night for the ewes.
    let mut farm = Farm::new(&[]);
    let rose = |before: &Animal, after: &Animal| (before.lying - after.lying).abs();
    let [wanted, drawn] = farm.fastest(&["sheep", "goat"], 6 * HOUR..9 * HOUR, 15 * HOUR, rose);
    assert!(wanted > 4.0 && drawn < 1.0, "{wanted} and {drawn} of a rise a second");
}

fn pastures() -> impl Iterator<Item = Farm> {
    let villages = (1..=4).map(|seed| Farm::new(&[&format!("seed={seed}")]));
    villages.chain([Farm::of(Simulation::new(scene("madhhur", &[])).unwrap())])
}

#[test]
fn grazing_animals_keep_to_the_pasture_and_out_of_each_other() {
    for farm in pastures() {
        let districts = &farm.simulation.settlement().quarters[0].districts;
        let pasture = districts.iter().find(|district| district.ground == Ground::Pasture).unwrap();
        for clock in (0..DAY).step_by(2999) {
            let all = farm.grazing(clock);
            for (index, animal) in all.iter().enumerate() {
                let at = animal.place.translation;
                let out = at.xz().distance(pasture.centre) / pasture.radius;
                // A ewe stands at her slot, wherever the site has put that.
                let objects = farm.simulation.settlement().objects.iter();
                let mut slots = objects.flat_map(|object| &object.slots);
                let is_tethered = ["sheep", "goat"].contains(&farm.name(animal))
                    && slots.any(|slot| slot.position.point.distance(at.xz()) < 0.8);
                assert!(
                    (out < 1.7 || is_tethered) && at.y > WATER_LEVEL,
                    "a {} is {out} radii out",
                    farm.name(animal)
                );
                for other in &all[..index] {
                    let apart = at.distance(other.place.translation);
                    assert!(apart > 0.4 * animal.place.scale.x, "{animal:?} is in {other:?}");
                }
            }
        }
    }
}

#[test]
fn a_shepherd_stands_among_cattle_and_pigs_with_room_to_work() {
    for farm in pastures() {
        let (all, kinds) = (farm.grazing(9 * HOUR), &farm.simulation.scene().objects);
        let objects = farm.simulation.settlement().objects.iter();
        let (mut folds, mut beside) = (0, BTreeMap::new());
        for fold in objects.filter(|object| kinds[object.kind].shape == "flock") {
            folds += 1;
            let away = |animal: &Animal, point| animal.place.translation.xz().distance(point);
            for animal in all.iter().filter(|animal| away(animal, fold.position.point) < 7.0) {
                *beside.entry(farm.name(animal)).or_insert(0) += 1;
                assert!(fold.slots.iter().all(|slot| away(animal, slot.position.point) > 0.4));
            }
        }
        assert!(beside["cattle"] >= 3 * folds && beside["pig"] >= 3 * folds, "{beside:?}");
        let count =
            |names: [&str; 2]| all.iter().filter(|one| names.contains(&farm.name(one))).count();
        assert!(count(["cattle", "pig"]) > count(["sheep", "goat"]));
    }
}

#[test]
fn a_view_can_learn_where_the_herd_is_and_how_tall() {
    let mut farm = Farm::new(&[]);
    farm.simulation.advance_to(Tick(9 * HOUR));
    let found =
        animals::grazing(&farm.simulation, &farm.simulation.settlement().quarters[0]).unwrap();
    let drawn: Vec<_> = ["cattle", "pig", "sheep", "goat"].map(|name| farm.all(name)).concat();
    assert!(found.len() > 40 && found.iter().any(|(_, height)| *height > 1.1));
    for (at, height) in found {
        assert!(drawn.iter().any(|animal| animal.place.translation == at), "nothing is at {at}");
        assert!((0.15..1.4).contains(&height), "{height} m");
    }
}
