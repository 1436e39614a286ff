//! Breeding from the founders. Run with `--nocapture` to see the figures in docs/genetics.md.

use std::collections::BTreeSet;

use rand::RngExt;
use ubaid::content::{GeneId, Genetics, Seed};
use ubaid::genetics::{Genome, Sex};

use crate::support::{
    correlation, days, deviation, events_until, load_files, need, paper, scene, village,
};

const CROSSOVERS: [&str; 3] = ["Split", "Exchange", "Blend"];
const NO_MUTATION: &str = "genetics.mutation_rate=0";

fn rules(crossover: &str, changes: &[&str]) -> Genetics {
    scene("village", &[&[format!("genetics.crossover={crossover}").as_str()], changes].concat())
        .genetics
}

fn offspring(rules: &Genetics, count: u64) -> Vec<Genome> {
    (0..count).map(|number| Genome::from_founders(rules, Seed(number)).0).collect()
}

/// As many children of random couples, and each one's parents.
fn next_generation(
    rules: &Genetics,
    people: &[Genome],
    seed: Seed,
) -> (Vec<Genome>, Vec<[usize; 2]>) {
    let (mut random, half) = (seed.stream(), people.len() / 2);
    let child = |_| {
        let couple = [random.random_range(0..half), random.random_range(half..people.len())];
        (
            Genome::breed(rules, &people[couple[0]], &people[couple[1]], Seed(random.random())),
            couple,
        )
    };
    people.iter().map(child).unzip()
}

fn values(people: &[Genome], gene: GeneId) -> Vec<f32> {
    people.iter().map(|genome| genome.value(gene)).collect()
}

fn assert_within_the_rules(rules: &Genetics, genome: &Genome) {
    for (id, gene) in rules.genes.iter() {
        for value in [Some(genome.value(id)), genome.carried(rules, id)].into_iter().flatten() {
            assert!((gene.low..=gene.high).contains(&value), "{}", rules.genes.name(id));
        }
    }
    for link in &rules.links {
        let lead = genome.value(link.gene) - genome.value(link.follows);
        assert!((link.within.0 - 1e-5..=link.within.1 + 1e-5).contains(&lead), "{link:?}");
    }
}

#[test]
fn ten_thousand_offspring_are_all_distinct_and_within_the_rules() {
    let wild = ["genetics.mutation_rate=1", "genetics.mutation_strength=1"];
    for (crossover, changes) in CROSSOVERS.iter().flat_map(|name| [(name, &[][..]), (name, &wild)])
    {
        let rules = rules(crossover, changes);
        assert!(rules.founders.len() == 2 && !rules.links.is_empty());
        let mut seen = BTreeSet::new();
        for child in offspring(&rules, 10_000) {
            assert_within_the_rules(&rules, &child);
            // In hundredths of each range, as a smaller difference could not be seen.
            let looks = rules.genes.iter().map(|(id, gene)| {
                (100.0 * (child.value(id) - gene.low) / (gene.high - gene.low)) as u8
            });
            assert!(seen.insert(looks.collect::<Vec<_>>()), "{crossover} bred twins");
        }
    }
}

#[test]
fn a_chain_of_links_holds_in_whatever_order_it_is_written() {
    let chain = r#"genetics.links={
        "waist": (follows: "belly", within: (0, 0.05)), "belly": (follows: "build", within: (-0.1, 0))}"#;
    let rules = rules("Blend", &[chain]);
    offspring(&rules, 500).iter().for_each(|child| assert_within_the_rules(&rules, child));
}

#[test]
fn split_cuts_once_exchange_shuffles_and_blend_mixes() {
    for crossover in CROSSOVERS {
        let rules = rules(crossover, &[NO_MUTATION, "genetics.links={}"]);
        let [mother, father] = ["nanshara", "ulumdu"]
            .map(|name| Genome::of(&rules.founders[rules.founders.id(name).unwrap()]));
        let mut chromosome: Vec<_> =
            rules.genes.ids().filter(|&id| rules.genes[id].skipping.is_none()).collect();
        chromosome.sort_by_key(|&id| rules.genes[id].locus);
        let mut most_switches = 0;
        for child in offspring(&rules, 200) {
            let shares = |parent: &Genome, id| child.value(id) == parent.value(id);
            let is_whole = chromosome.iter().all(|&id| shares(&mother, id) || shares(&father, id));
            assert_eq!(is_whole, crossover != "Blend");
            let switches = chromosome
                .windows(2)
                .filter(|pair| shares(&mother, pair[0]) != shares(&mother, pair[1]));
            most_switches = most_switches.max(switches.count());
        }
        assert_eq!(most_switches == 1, crossover == "Split");
    }
}

#[test]
fn mutation_has_its_rate_and_its_strength() {
    let changes = ["genetics.mutation_rate=0.3", "genetics.mutation_strength=0.1"];
    let (plain, mutated) = (rules("Exchange", &[NO_MUTATION]), rules("Exchange", &changes));
    let gene = plain.genes.id("stature").unwrap();
    let [before, after] = [&plain, &mutated].map(|rules| values(&offspring(rules, 2000), gene));
    let range = plain.genes[gene].high - plain.genes[gene].low;
    let shifts = before.iter().zip(after).map(|(before, after)| (after - before).abs() / range);
    let shifts: Vec<_> = shifts.filter(|&shift| shift > 0.0).collect();
    assert!((540..660).contains(&shifts.len()), "{}", shifts.len());
    assert!((0.098..0.1001).contains(&shifts.into_iter().fold(0.0, f32::max)));
}

#[test]
fn children_correlate_with_their_parents_and_not_with_strangers() {
    for crossover in CROSSOVERS {
        let rules = rules(crossover, &[]);
        let adults = offspring(&rules, 4000);
        let (children, couples) = next_generation(&rules, &adults, Seed(1));
        let (mut least_kin, mut most_strange) = (1f32, 0f32);
        for gene in rules.genes.ids().filter(|&id| rules.genes[id].skipping.is_none()) {
            let with = |whom: &dyn Fn(usize) -> usize| {
                let pair = |(index, child): (_, &Genome)| {
                    (child.value(gene), adults[whom(index)].value(gene))
                };
                correlation(children.iter().enumerate().map(pair))
            };
            for parent in [0, 1] {
                least_kin = least_kin.min(with(&|child| couples[child][parent]));
            }
            most_strange = most_strange.max(with(&|child| child).abs());
        }
        println!(
            "{crossover}: parents {least_kin:.2} or more, strangers {most_strange:.2} or less"
        );
        assert!(least_kin > 0.3 && most_strange < 0.07);
    }
}

#[test]
fn twenty_generations_keep_their_variety_and_do_not_pile_up_at_the_bounds() {
    for (crossover, changes) in
        CROSSOVERS.iter().flat_map(|name| [(name, &[][..]), (name, &[NO_MUTATION])])
    {
        let rules = rules(crossover, changes);
        let first = offspring(&rules, 500);
        let last = (0..20).fold(first.clone(), |people, generation| {
            next_generation(&rules, &people, Seed(generation)).0
        });
        last.iter().for_each(|genome| assert_within_the_rules(&rules, genome));
        let (mut least_kept, mut most_at_bounds) = (f32::MAX, 0);
        for (id, gene) in rules.genes.iter() {
            let now = values(&last, id);
            least_kept = least_kept.min(deviation(&now) / deviation(&values(&first, id)));
            let edge = 0.02 * (gene.high - gene.low);
            let at_bounds =
                now.iter().filter(|&&one| one < gene.low + edge || one > gene.high - edge);
            most_at_bounds = most_at_bounds.max(at_bounds.count());
        }
        println!(
            "{crossover} {changes:?}: kept {least_kept:.2}, {most_at_bounds} of 500 at the bounds"
        );
        // An even spread would put 20 there.
        assert!(least_kept >= 0.5 && most_at_bounds < 50);
    }
}

#[test]
fn a_skipping_gene_hides_in_the_children_and_shows_again_in_the_grandchildren() {
    for crossover in CROSSOVERS {
        let share_of_redheads = |chance: &str| {
            let rules = rules(
                crossover,
                &[
                    NO_MUTATION,
                    &format!("genetics.skipping.hair_red={chance}"),
                    "genetics.founders.nanshara.genes.hair_red=0.9",
                    "genetics.founders.ulumdu.genes.hair_red=0.9",
                    "genetics.founders.nanshara.carries.hair_red=0.1",
                    "genetics.founders.ulumdu.carries.hair_red=0.1",
                ],
            );
            let children = offspring(&rules, 1000);
            let (grandchildren, _) = next_generation(&rules, &children, Seed(1));
            [children, grandchildren].map(|people| {
                let shown = values(&people, rules.genes.id("hair_red").unwrap());
                shown.iter().filter(|&&value| value == 0.9).count() as f32 / 1000.0
            })
        };
        assert_eq!(share_of_redheads("1"), [0.0, 1.0]);
        assert_eq!(share_of_redheads("0"), [1.0, 1.0]);
        assert!((0.65..0.75).contains(&share_of_redheads("0.3")[0]));
    }
}

#[test]
fn any_woman_and_any_man_among_more_founders_have_children() {
    let simulation = village(&[
        "genetics.crossover=Exchange",
        NO_MUTATION,
        r#"genetics.founders.b=(name: "B", sex: Female, genes: {"ear_size": 0.05})"#,
        r#"genetics.founders.c=(name: "C", sex: Male, genes: {"ear_size": 0.95})"#,
        r#"genetics.founders.d=(name: "D", sex: Female, genes: {})"#,
    ]);
    let rules = &simulation.scene().genetics;
    let ears = rules.genes.id("ear_size").unwrap();
    let mut couples = BTreeSet::new();
    for villager in simulation.villagers() {
        assert_ne!(villager.founders().is_some(), villager.parents().is_some());
        let Some(couple) = villager.founders() else { continue };
        let founders = couple.map(|id| &rules.founders[id]);
        assert_eq!(founders.map(|founder| founder.sex), [Sex::Female, Sex::Male]);
        let theirs = founders.map(|founder| Genome::of(founder).value(ears));
        assert!(theirs.contains(&villager.genome().value(ears)));
        couples.insert(couple);
    }
    assert_eq!(couples.len(), 3 * 2);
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
    let looks = [
        "genetics.founders.nanshara.genes.skin_tone=0",
        "genetics.founders.ulumdu.genes.stature=1.5",
        "genetics.genes.dimples=(0, 1)",
        "genetics.genes.nose_tip=(0.1, 0.9)",
        "genetics.skipping.beard=1",
        "genetics.links={}",
    ];
    for crossover in CROSSOVERS.map(|name| format!("genetics.crossover={name}")) {
        let events = |changes: &[&str]| {
            let changes = [&["population=40", &crossover], changes].concat();
            events_until(&mut village(&changes), days(1))
        };
        let usual = events(&[]);
        assert!(events(&looks) == usual);
        assert!(events(&["genetics.founders.nanshara.genes.metabolism=1.15"]) != usual);
    }
}

#[test]
fn a_gene_that_a_founder_leaves_out_keeps_to_its_link() {
    let founder = |name: &str| {
        let scene = format!(
            r#"(extends: "paper", genetics: (founders: {{
                "own": (name: "{name}", sex: Female, genes: {{"skin_tone": 1.0}}),
            }}))"#
        );
        load_files(&[("scene.ron", scene.as_bytes())]).map(|scene| scene.genetics)
    };
    let rules = founder("Ḫana").unwrap();
    let own = Genome::of(&rules.founders[rules.founders.id("own").unwrap()]);
    assert!((own.value(rules.genes.id("lip_colour").unwrap()) - 0.65).abs() < 1e-5);
    assert!(founder("7").unwrap_err().contains("or a number"));
}
