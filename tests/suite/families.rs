//! Households as families. Run with `--nocapture` to see the figures in docs/genetics.md.

use std::collections::{BTreeMap, BTreeSet};

use ubaid::content::{GeneId, Seed};
use ubaid::genetics::{Sex, family};
use ubaid::sim::{Simulation, Villager};

use crate::support::{Installed, correlation, deviation, paper, village};

fn parents<'a>(simulation: &'a Simulation, one: Villager) -> Vec<Villager<'a>> {
    one.parents().into_iter().flatten().map(|id| simulation.villager(id).unwrap()).collect()
}

fn role<'a>(simulation: &'a Simulation, one: Villager) -> &'a str {
    simulation.scene().roles.name(one.role())
}

fn look_genes(simulation: &Simulation) -> Vec<GeneId> {
    let genes = simulation.scene().genetics.genes.iter();
    genes.filter(|(_, gene)| (gene.low, gene.high) == (0.0, 1.0)).map(|(id, _)| id).collect()
}

#[test]
fn every_child_lives_with_a_mother_and_a_father_and_most_houses_hold_three_generations() {
    for changes in
        [["seed=1", "population=120"], ["seed=2", "population=37"], ["seed=3", "population=500"]]
    {
        let simulation = village(&changes);
        let (mut spouses, mut houses) = (BTreeMap::new(), BTreeMap::new());
        for one in simulation.villagers() {
            let couple = parents(&simulation, one);
            let has_grandparents = couple.iter().any(|parent| parent.parents().is_some());
            *houses.entry(one.home()).or_insert(false) |= has_grandparents;
            let [mother, father] = couple[..] else {
                assert_ne!(role(&simulation, one), "child");
                continue;
            };
            assert_eq!((mother.sex(), father.sex()), (Sex::Female, Sex::Male));
            assert_eq!((mother.home(), father.home()), (one.home(), one.home()));
            assert!((17..=40).contains(&(mother.age() - one.age())));
            assert!((18..=50).contains(&(father.age() - one.age())));
            assert!(mother.parents().is_none() || father.parents().is_none(), "kin have married");
            for (one, other) in [(mother.id(), father.id()), (father.id(), mother.id())] {
                assert_eq!(*spouses.entry(one).or_insert(other), other);
            }
        }
        let elders = || simulation.villagers().filter(|&one| role(&simulation, one) == "elder");
        let childless = elders().filter(|elder| !spouses.contains_key(&elder.id())).count();
        assert!(childless <= simulation.settlement().quarters.len());
        let deep = houses.values().filter(|&&is_deep| is_deep).count();
        println!("{changes:?}: three generations in {deep} of {} houses", houses.len());
        assert!(2 * deep >= houses.len());
    }
}

#[test]
fn families_keep_the_mix_of_roles_and_of_sexes() {
    let simulation = village(&["population=500"]);
    let count = |name| simulation.villagers().filter(|&one| role(&simulation, one) == name).count();
    assert_eq!((count("child"), count("elder")), (140, 60));
    let women = simulation.villagers().filter(|one| one.sex() == Sex::Female).count();
    assert!((220..280).contains(&women));
}

#[test]
fn villagers_vary_widely_and_resemble_their_parents_and_not_their_neighbours() {
    let simulation = village(&[]);
    let people: Vec<_> = simulation.villagers().collect();
    let genes = look_genes(&simulation);
    assert!(genes.len() >= 40);
    let (mut kin, mut strangers, mut spreads) = (0.0, 0.0, Vec::new());
    for &gene in &genes {
        let value = |one: &Villager| one.genome().value(gene);
        let with_parents = people.iter().flat_map(|one| {
            parents(&simulation, *one).into_iter().map(move |parent| (value(one), value(&parent)))
        });
        kin += correlation(with_parents) / genes.len() as f32;
        let houses_apart = people.iter().zip(&people[25..]);
        strangers += correlation(houses_apart.map(|(one, other)| (value(one), value(other))))
            / genes.len() as f32;
        spreads.push(deviation(&people.iter().map(value).collect::<Vec<_>>()));
    }
    spreads.sort_by(f32::total_cmp);
    let [least, median, most] = [0, genes.len() / 2, genes.len() - 1].map(|rank| spreads[rank]);
    println!(
        "parents {kin:.2}, strangers {strangers:.2}; spread {least:.2}, {median:.2}, {most:.2}"
    );
    assert!(kin > 0.35 && strangers.abs() < 0.06);
    assert!(least > 0.15 && (0.2..0.25).contains(&median));
}

#[test]
fn adults_who_share_a_house_are_kin_where_their_ages_allow() {
    let simulation = paper(&[]);
    let with_parents = simulation.villagers().filter(|one| one.parents().is_some());
    assert!(with_parents.map(|one| one.home()).collect::<BTreeSet<_>>().len() >= 8);
    let peers = paper(&["genetics.ages=(20, 30)"]);
    assert!(peers.villagers().all(|one| one.founders().is_some()));
}

#[test]
fn any_household_at_all_makes_a_sound_family() {
    let kinds = [(0.0, 0.0), (0.0, 16.0), (0.0, 120.0), (17.0, 18.0), (18.0, 52.0), (58.0, 120.0)];
    for number in 0..5000 {
        let seed = Seed(number);
        let kind = |place| kinds[(seed.numbered(place).0 % 6) as usize];
        let ages: Vec<_> = (0..number % 31).map(kind).collect();
        let members = family(ages.clone(), seed);
        assert_eq!(members.len(), ages.len());
        for (member, (youngest, oldest)) in members.iter().zip(ages) {
            assert!((youngest..=oldest).contains(&member.age.into()));
            let Some([mother, father]) = member.parents.map(|pair| pair.map(|at| members[at]))
            else {
                continue;
            };
            assert_eq!((mother.sex, father.sex), (Sex::Female, Sex::Male));
            assert!(mother.age.min(father.age) >= member.age + 17);
        }
    }
}

#[test]
fn the_table_of_villagers_names_each_mother_and_father() {
    let ubaid = Installed::new();
    ubaid.succeeds("simulate --population 30 --out run");
    let mut rows = csv::Reader::from_path(ubaid.path("run/villagers.csv")).unwrap();
    let written = rows.records().map(|row| [6, 7].map(|at| row.as_ref().unwrap()[at].to_owned()));
    let simulation = village(&["population=30"]);
    let founders = ["Nanshara", "Ulumdu"].map(String::from);
    let expected = simulation
        .villagers()
        .map(|one| one.parents().map_or(founders.clone(), |ids| ids.map(|id| id.0.to_string())));
    assert_eq!(written.collect::<Vec<_>>(), expected.collect::<Vec<_>>());
}
