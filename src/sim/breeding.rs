//! Breeding a living village again, from other founders or by other rules.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use bevy_ecs::prelude::*;
use serde::{Deserialize, Serialize};

use super::actor::{Agent, Stage};
use super::population::Roster;
use super::status::{Identity, Parents};
use super::{Simulation, VillagerId};
use crate::content::{Amendment, Crossover, FounderId, GeneId, Genetics, Scene};
use crate::genetics::Genome;

/// The part of a scene's genetics that can be edited.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Breeding {
    /// For each founder, the value that they show of each gene.
    founders: Vec<Vec<f32>>,
    pub crossover: Crossover,
    pub mutation_rate: f32,
    pub mutation_strength: f32,
}

impl Breeding {
    pub fn of(rules: &Genetics) -> Self {
        let shown = |founder| {
            let genome = Genome::of(founder);
            rules.genes.ids().map(|gene| genome.value(gene)).collect()
        };
        Self {
            founders: rules.founders.iter().map(|(_, founder)| shown(founder)).collect(),
            crossover: rules.crossover,
            mutation_rate: rules.mutation_rate,
            mutation_strength: rules.mutation_strength,
        }
    }

    pub fn gene(&self, founder: FounderId, gene: GeneId) -> f32 {
        self.founders[founder.index()][gene.index()]
    }

    /// Linked genes go along with it, and it goes no farther than its own link allows.
    pub fn set_gene(&mut self, rules: &Genetics, founder: FounderId, gene: GeneId, value: f32) {
        let values = &mut self.founders[founder.index()];
        values[gene.index()] = value.clamp(rules.genes[gene].low, rules.genes[gene].high);
        for link in &rules.links {
            let [low, high] = link.range(&rules.genes[link.gene], values[link.follows.index()]);
            values[link.gene.index()] = values[link.gene.index()].clamp(low, high);
        }
    }

    pub fn genome(&self, rules: &Genetics, founder: FounderId) -> Genome {
        Genome::of(&rules.founders[founder]).showing(&self.founders[founder.index()])
    }

    pub(super) fn fits(&self, rules: &Genetics) -> bool {
        self.founders.len() == rules.founders.len()
            && self.founders.iter().all(|values| values.len() == rules.genes.len())
    }

    pub(super) fn amendments(&self, rules: &Genetics) -> Vec<Amendment> {
        let mut amendments = vec![
            Amendment::new(&["genetics", "crossover"], format_args!("{:?}", self.crossover)),
            Amendment::new(&["genetics", "mutation_rate"], self.mutation_rate),
            Amendment::new(&["genetics", "mutation_strength"], self.mutation_strength),
        ];
        let present = Self::of(rules);
        for (founder, name) in rules.founders.ids().zip(rules.founders.names()) {
            for (gene, key) in rules.genes.ids().zip(rules.genes.names()) {
                let value = self.gene(founder, gene);
                if value != present.gene(founder, gene) {
                    let keys = ["genetics", "founders", name, "genes", key];
                    amendments.push(Amendment::new(&keys, value));
                }
            }
        }
        amendments
    }
}

impl Simulation {
    pub(super) fn set_genome(&mut self, id: VillagerId, genome: Genome) {
        let world = &mut self.ward_of(id).world;
        let mut roster = world.resource_mut::<Roster>();
        roster.note(id, &genome.personality);
        let entity = roster.entity(id);
        world.get_mut::<Identity>(entity).expect("a villager").person.genome = genome;
    }

    /// A personality that was given to someone, and not bred under the `old` rules, stays theirs.
    pub(super) fn breed_again(&mut self, old: &Scene) {
        let people: Vec<_> = self.villagers().map(|one| one.identity()).collect();
        let mut bred = genomes(self.scene(), &people);
        for ((one, was), genome) in people.iter().zip(genomes(old, &people)).zip(&mut bred) {
            if *one.personality() != was.personality {
                genome.personality.clone_from(one.personality());
            }
        }
        (0..).map(VillagerId).zip(bred).for_each(|(id, genome)| self.set_genome(id, genome));
        self.apply_everywhere(express_genes, ());
    }
}

/// Each is conceived as before, so a scene with these rules founds the very same people.
pub(super) fn genomes(scene: &Scene, people: &[&Identity]) -> Vec<Genome> {
    let mut parents_first = people.to_vec();
    parents_first.sort_by_key(|one| {
        (one.id.0.saturating_add(1).max(scene.population), Reverse(one.person.age))
    });
    let mut bred = BTreeMap::new();
    for &Identity { id, parents, conception, .. } in parents_first {
        let mut genome = match parents {
            Parents::Founders(_) => Genome::from_founders(&scene.genetics, conception).0,
            Parents::Villagers([mother, father]) => {
                Genome::breed(&scene.genetics, &bred[&mother], &bred[&father], conception)
            }
        };
        let part =
            id.0.checked_sub(scene.population)
                .and_then(|part| scene.cast.players.iter().nth(part as usize));
        if let Some((_, player)) = part {
            genome.personality = player.portrayal.over(genome.personality);
        }
        bred.insert(id, genome);
    }
    bred.into_values().collect()
}

fn express_genes(In(()): In<()>, mut agents: Query<Agent>, roster: Res<Roster>, mut stage: Stage) {
    let (scene, now) = (stage.rules.scene.clone(), stage.now());
    for &id in roster.residents() {
        let Some(mut agent) = roster.living(&mut agents, id) else { continue };
        let (genome, role) = (&agent.identity.person.genome, &scene.roles[agent.identity.role]);
        stage.settle(&mut agent);
        stage.count_mouth(&agent, -1);
        for (reservoir, (id, need)) in agent.physis.reservoirs.iter_mut().zip(scene.needs.iter()) {
            reservoir.express(need, genome, role.drain_factor(id));
        }
        agent.feelings.express(&scene, genome, now);
        stage.count_mouth(&agent, 1);
        stage.set_flows(&mut agent);
        stage.agenda.wake_in_turn(agent.identity);
    }
}
