//! `ubaid check`: every mistake in a scene, and all that it allows but that could never work.

use std::path::{Path, PathBuf};

use itertools::Itertools;

use super::scene_args::SceneArgs;
use super::{Failure, output};
use crate::content::{Scene, SceneError};
use crate::report::files;
use crate::report::{counted, draw_plan};
use crate::sim::Simulation;

#[derive(clap::Args, Debug)]
pub struct Args {
    #[command(flatten)]
    scene: SceneArgs,
    /// Draw the scene's own site plan with its names and a grid, mistakes and all, as an .svg
    #[arg(long, value_name = "FILE")]
    map: Option<PathBuf>,
    /// Replace the file if it exists
    #[arg(long)]
    force: bool,
}

pub fn run(Args { scene: args, map, force }: Args) -> Result<(), Failure> {
    args.claim_threads()?;
    let name = &args.scene;
    if let Some(path) = &map {
        if !path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("svg")) {
            return Err(Failure::input(format_args!("--map {} must end in .svg", path.display())));
        }
        output::check_file(path, force)?;
    }
    if args.is_save() {
        let village = args.open()?.simulation;
        map.iter().try_for_each(|path| write_map(village.scene(), path))?;
        let now = village.now();
        return output::print(&format!("{name} is a whole saved village, at {now}."));
    }
    #[cfg(feature = "view")]
    if crate::content::has_field(name, "shots") {
        let village = SceneArgs { scene: "village".into(), ..args.clone() }.open()?.simulation;
        let tour = crate::capture::Tour::load(name, &village).map_err(Failure::input)?;
        let strays = tour.stray_blanks();
        strays.iter().for_each(|stray| tell!("warning: {stray}\n"));
        if !strays.is_empty() {
            let count = counted(strays.len(), "warning");
            return Err(Failure::input(format_args!("{name} will play, but has {count}")));
        }
        return output::print(&format!(
            "{name} is a sound tour of `village`, {} seconds long.",
            tour.seconds()
        ));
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
    map.iter().try_for_each(|path| write_map(&inspection.scene, path))?;
    let (roles, fault) = match Simulation::new(inspection.scene.clone()) {
        Ok(village) => (village.villagers().map(|one| one.role()).unique().collect(), None),
        Err(fault) => (Vec::new(), Some(inspection.point_at(&fault.keys(), &fault.to_string()))),
    };
    let doubts = inspection.doubts(&roles);
    fault.iter().for_each(|fault| tell!("error: {fault}\n"));
    doubts.iter().for_each(|doubt| tell!("warning: {doubt}\n"));
    let scene = &inspection.scene;
    match (fault, doubts.len()) {
        (Some(_), _) if scene.site.plan.is_some() => Err(Failure::input(format_args!(
            "{name} cannot be run. Buildings are checked first, then their room for people, then objects; `--map plan.svg` draws them all."
        ))),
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

fn write_map(scene: &Scene, path: &Path) -> Result<(), Failure> {
    let plan = scene.site.plan.as_ref().ok_or_else(|| {
        Failure::input(
            "--map needs a `site.plan`; the report of `simulate --out` has a map of any site",
        )
    })?;
    files::replace(path, &|file| file.write_all(draw_plan(scene, plan).as_bytes()))
        .map_err(|error| output::unwritten(path, error))?;
    tell!("Wrote {}", path.display());
    Ok(())
}
