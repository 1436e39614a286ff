//! Breeding from the two founders.

use ubaid::content::{Genetics, Seed};
use ubaid::genetics::Person;

use crate::support::{days, events_until, need, paper, paper_scene};

fn children(rules: &Genetics) -> Vec<Vec<f32>> {
    let values = |person: Person| rules.genes.ids().map(|gene| person.genome.value(gene)).collect();
    (0..500).map(|number| values(Person::bred(rules, rules.ages, None, Seed(number)))).collect()
}

#[test]
fn children_all_differ_and_stay_within_each_range() {
    let rules = paper_scene(&["genetics.mutation_rate=1", "genetics.mutation_strength=1"]).genetics;
    let children = children(&rules);
    for (index, child) in children.iter().enumerate() {
        assert!(!children[..index].contains(child));
        assert!(
            rules
                .genes
                .iter()
                .zip(child)
                .all(|((_, gene), value)| (gene.low..=gene.high).contains(value))
        );
    }
}

#[test]
fn without_mutation_every_gene_comes_from_the_parents() {
    for crossover in ["Split", "Exchange", "Blend"] {
        let rules =
            paper_scene(&["genetics.mutation_rate=0", &format!("genetics.crossover={crossover}")])
                .genetics;
        let mut most_switches = 0;
        for child in children(&rules) {
            let parents = rules.mother.values.iter().zip(&rules.father.values);
            let fathers_part: Vec<_> = parents
                .zip(child)
                .map(|((mother, father), own)| (own - mother) / (father - mother))
                .collect();
            assert!(fathers_part.iter().all(|part| (-1e-4..=1.0001).contains(part)));
            assert_eq!(
                fathers_part.iter().all(|&part| part == 0.0 || part == 1.0),
                crossover != "Blend"
            );
            most_switches = most_switches
                .max(fathers_part.windows(2).filter(|pair| pair[0] != pair[1]).count());
        }
        assert_eq!(most_switches == 1, crossover == "Split");
    }
}

#[test]
fn mutation_reaches_beyond_the_parents() {
    let rules = paper_scene(&[]).genetics;
    assert!(
        children(&rules)
            .iter()
            .any(|child| child[0] > rules.mother.values[0].max(rules.father.values[0]))
    );
}

#[test]
fn genes_set_the_constants_of_needs() {
    let mut simulation =
        paper(&["needs.hunger.start=(0.3, 0.3)", "needs.hunger.motive_gene=appetite"]);
    simulation.advance_to(days(0) + 1);
    let hunger = need(&simulation, "hunger");
    let plain = simulation.scene().needs[hunger].motive.intensity(0.3);
    for villager in simulation.villagers() {
        assert_eq!(Some(villager.need(hunger).drain_factor), villager.gene("metabolism"));
        assert!(
            (villager.need(hunger).intensity / plain - villager.gene("appetite").unwrap()).abs()
                < 1e-3
        );
    }
}

#[test]
fn looks_do_not_change_behaviour_and_temperament_does() {
    let events = |changes: &[&str]| events_until(&mut paper(changes), days(1));
    assert!(
        events(&["genetics.mother.genes.skin_tone=1", "genetics.father.genes.stature=1.5"])
            == events(&[])
    );
    assert!(events(&["genetics.mother.genes.metabolism=1.15"]) != events(&[]));
}
