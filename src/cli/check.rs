//! `ubaid check`: every mistake in a scene, and all that it allows but that could never work.

use super::scene_args::SceneArgs;
use super::{Failure, output};
use crate::content::{Inspection, SceneError};
use crate::sim::Simulation;

#[derive(clap::Args, Debug)]
pub struct Args {
    #[command(flatten)]
    scene: SceneArgs,
}

fn counted(count: usize, what: &str) -> String {
    format!("{count} {what}{}", if count == 1 { "" } else { "s" })
}

pub fn run(Args { scene: args }: Args) -> Result<(), Failure> {
    args.claim_threads()?;
    let name = &args.scene;
    if args.is_save() {
        let now = args.open()?.simulation.now();
        return output::print(&format!("{name} is a whole saved village, at {now}."));
    }
    let inspection = match args.inspect()? {
        Ok(inspection) => inspection,
        Err(SceneError::Invalid(mistakes)) => {
            mistakes.iter().for_each(|mistake| tell!("error: {mistake}\n"));
            let count = counted(mistakes.len(), "mistake");
            return Err(Failure::input(format_args!(
                "{name} has {count}. Check again once it loads, to learn whether its rules work together."
            )));
        }
        Err(unreadable) => return Err(Failure::input(unreadable)),
    };
    let (doubts, fault) = (inspection.doubts(), site_fault(&inspection));
    fault.iter().for_each(|fault| tell!("error: {fault}\n"));
    doubts.iter().for_each(|doubt| tell!("warning: {doubt}\n"));
    let scene = &inspection.scene;
    match (fault, doubts.len()) {
        (Some(_), _) => {
            Err(Failure::input(format_args!("{name} cannot be run with seed {}", scene.seed.0)))
        }
        (None, 0) => {
            let sizes = [
                (scene.peopled_roles().count(), "role"),
                (scene.needs.len(), "need"),
                (scene.items.len(), "item"),
                (scene.actions.len(), "action"),
            ];
            output::print(&format!(
                "{name} is sound: {}.",
                sizes.map(|(count, what)| counted(count, what)).join(", ")
            ))
        }
        (None, count) => Err(Failure::input(format_args!(
            "{name} will run, but has {}",
            counted(count, "warning")
        ))),
    }
}

fn site_fault(inspection: &Inspection) -> Option<String> {
    let fault = Simulation::new(inspection.scene.clone()).err()?;
    Some(inspection.point_at(&fault.keys(), &fault.to_string()))
}
