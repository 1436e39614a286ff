//! `ubaid evidence`: how well the archaeology supports each building, object and role.

use itertools::Itertools;

use super::scene_args::SceneArgs;
use super::{Failure, output};
use crate::content::{Scene, unknown};

const KEY: &str = "Attested: found at a site of the period. Inferred: follows from finds, or from a close analogy. Conjectural: a guess.
The built-in notes rest on summaries and abstracts, not on excavation reports, so confirm one before quoting it.";

#[derive(clap::Args, Debug)]
pub struct Args {
    #[command(flatten)]
    scene: SceneArgs,
    /// Only what has this in its name, such as oven
    #[arg(long, value_name = "NAME")]
    of: Option<String>,
}

pub fn run(Args { scene: args, of }: Args) -> Result<(), Failure> {
    let scene =
        if args.is_save() { Scene::clone(args.found()?.simulation.scene()) } else { args.load()? };
    let (buildings, objects, roles) = (&scene.site.buildings, &scene.objects, &scene.roles);
    let all: Vec<_> = (buildings.iter().map(|(id, one)| (buildings.name(id), &one.evidence)))
        .chain(objects.iter().map(|(id, one)| (objects.name(id), &one.evidence)))
        .chain(scene.peopled_roles().map(|(id, one)| (roles.name(id), &one.evidence)))
        .collect();
    let wanted = of.unwrap_or_default().to_lowercase().replace(' ', "_");
    let found = all.iter().filter(|(name, _)| name.to_lowercase().contains(&wanted));
    let mut lines = found.map(|(name, evidence)| {
        format!("{name:16} {}", evidence.as_ref().map_or("No note.".into(), ToString::to_string))
    });
    match lines.join("\n") {
        none if none.is_empty() => Err(Failure::input(unknown(
            "building, object or role",
            &wanted,
            all.iter().map(|one| one.0),
        ))),
        lines => output::print(&format!("{lines}\n\n{KEY}")),
    }
}
