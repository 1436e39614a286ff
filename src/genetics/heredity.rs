//! How a personality is passed on.

use rand::RngExt;

use super::genome::reflect;
use crate::content::{Dimensions, Id, Personality, Seed, Temperaments, TraitId, TraitPool};

pub(super) fn inherit(rules: &Temperaments, parents: [&Personality; 2], seed: Seed) -> Personality {
    Personality {
        traits: inherit_traits(&rules.traits, parents, seed),
        priorities: inherit_priorities(rules, parents, seed),
        dimensions: inherit_dimensions(rules, parents, seed),
    }
}

/// Each is one of either parent's, or else any at all. One that the child cannot have is drawn again.
fn inherit_traits(pool: &TraitPool, parents: [&Personality; 2], seed: Seed) -> Vec<TraitId> {
    const DRAWS: usize = 30;
    let mut random = seed.named("traits").stream();
    let wanted = random.random_range(pool.each.0 as u32..=pool.each.1 as u32) as usize;
    let (inherited, mut traits) = (parents.map(|parent| &parent.traits[..]).concat(), Vec::new());
    for _ in 0..DRAWS {
        let is_new = random.random::<f32>() < pool.mutation;
        let choices = if is_new { pool.clashes.len() } else { inherited.len() };
        if choices == 0 || traits.len() == wanted {
            continue;
        }
        let pick = random.random_range(0..choices as u32) as usize;
        traits.push(if is_new { TraitId::new(pick) } else { inherited[pick] });
        if pool.objection(&traits).is_some() {
            traits.pop();
        }
    }
    traits
}

/// They are taken whole, from one parent or else from any cluster, as a blend of two would be bland.
fn inherit_priorities(rules: &Temperaments, parents: [&Personality; 2], seed: Seed) -> Vec<f32> {
    let (mut random, helpers) = (seed.named("priorities").stream(), &rules.helpers);
    let model = if random.random::<f32>() < rules.traits.mutation && !helpers.clusters.is_empty() {
        &helpers.clusters[Id::new(random.random_range(0..helpers.clusters.len() as u32) as usize)]
    } else {
        &parents[usize::from(random.random::<bool>())].priorities
    };
    let vary = |priority: f32| {
        reflect(priority + helpers.scatter * random.random_range(-1.0..1.0), 0.0, 1.0)
    };
    model.iter().copied().map(vary).collect()
}

/// Each is one of either parent's, or else new, and then more often middling than marked.
fn inherit_dimensions(rules: &Temperaments, parents: [&Personality; 2], seed: Seed) -> Dimensions {
    let mut random = seed.named("dimensions").stream();
    Dimensions(std::array::from_fn(|index| {
        let new = rules.spread * (random.random::<f32>() - random.random::<f32>());
        let inherited = parents[usize::from(random.random::<bool>())].dimensions.0[index];
        if random.random::<f32>() < rules.traits.mutation { new } else { inherited }
    }))
}
