//! Finding villagers by a few typed words.

use super::wording::spoken;
use crate::sim::{Simulation, Villager};

/// Those of whom every word is found, in any case: in their name or number, role, traits, motive, or the
/// step that they are on.
pub fn search<'a>(
    simulation: &'a Simulation,
    query: &str,
) -> impl Iterator<Item = Villager<'a>> + use<'a> {
    let scene = simulation.scene();
    let words: Vec<_> = query.split_whitespace().map(str::to_lowercase).collect();
    simulation.villagers().filter(move |one| {
        let action = one.plan().1.first().map(|step| &scene.actions[step.action]);
        let (label, activity) = action.map_or(("", ""), |action| (&action.label, &action.activity));
        let (role, motive) =
            (scene.roles.name(one.role()), one.goal().map_or("", |goal| goal.name(scene)));
        let traits = one.personality().traits.iter().map(|&id| scene.traits.name(id));
        let known: Vec<_> =
            [one.name(), role, motive, label, activity].into_iter().chain(traits).collect();
        let about = spoken(&known.join(" ")).to_lowercase();
        words.iter().all(|word| about.contains(word) || word.parse() == Ok(one.id().0))
    })
}
