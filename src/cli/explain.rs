//! `ubaid explain`: why a villager does this, and not that.

use std::path::PathBuf;

use super::scene_args::SceneArgs;
use super::{Failure, output};
use crate::content::{Tick, TimeOfDay, unknown};
use crate::report::Reasons;
use crate::sim::VillagerId;

const PDDL_FILES: [&str; 2] = ["domain.pddl", "problem.pddl"];

#[derive(clap::Args, Debug)]
pub struct Args {
    #[command(flatten)]
    scene: SceneArgs,
    /// Whom to explain, counting from 0
    #[arg(long, value_name = "ID")]
    villager: u32,
    /// Plan for this need now, in place of the present goal
    #[arg(long, value_name = "NAME")]
    need: Option<String>,
    /// Print the explanation as JSON
    #[arg(long)]
    json: bool,
    /// Write the problem that was searched as domain.pddl and problem.pddl in this folder
    #[arg(long, value_name = "DIR")]
    pddl: Option<PathBuf>,
    /// Replace files that exist
    #[arg(long)]
    force: bool,
}

pub fn run(args: Args) -> Result<(), Failure> {
    let mut simulation = args.scene.found()?.simulation;
    let (scene, id) = (simulation.scene().clone(), VillagerId(args.villager));
    if simulation.villager(id).is_none() {
        return Err(Failure::input(format_args!(
            "there is no villager {}: the scene has {}, counted from 0",
            id.0,
            simulation.headcount()
        )));
    }
    let find = |name: &String| {
        scene
            .needs
            .id(name)
            .ok_or_else(|| Failure::input(unknown("need", name, scene.needs.names())))
    };
    let need = args.need.as_ref().map(find).transpose()?;
    if let Some(folder) = &args.pddl {
        output::make_folder(folder)?;
        PDDL_FILES
            .iter()
            .try_for_each(|name| output::check_file(&folder.join(name), args.force))?;
    }

    // Nobody has decided anything until the first tick.
    let moment = args.scene.moment(simulation.now(), TimeOfDay::default())?;
    simulation.advance_to(moment.max(Tick(1)));
    let reasons = Reasons::new(&simulation, id, need).ok_or_else(|| {
        Failure::running(format_args!("villager {} has died by {}", id.0, simulation.now()))
    })?;
    if let Some(folder) = &args.pddl {
        let pddl = reasons.pddl.as_ref().ok_or_else(|| {
            Failure::running(
                "a reaction or a pleasure is not planned, so there is no problem to export; add --need",
            )
        })?;
        for (path, text) in
            PDDL_FILES.map(|name| folder.join(name)).iter().zip([&pddl.domain, &pddl.problem])
        {
            crate::report::files::replace(path, &|file| file.write_all(text.as_bytes()))
                .map_err(|error| output::unwritten(path, error))?;
        }
    }
    output::print(&if args.json {
        serde_json::to_string_pretty(&reasons).map_err(Failure::running)?
    } else {
        reasons.to_string()
    })
}
