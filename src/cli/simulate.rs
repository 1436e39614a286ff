//! `ubaid simulate`: some days with no renderer.

use std::path::{Path, PathBuf};
use std::time::Instant;

use clap::value_parser;
use indicatif::{ProgressBar, ProgressStyle};

use super::scene_args::{MAX_DAYS, SceneArgs};
use super::{Failure, output};
use crate::content::{DAY, HOUR, Tick, TimeOfDay};
use crate::report::{LOG_FILES, Logs, Summary};
use crate::sim::Simulation;

const SUMMARY: &str = "summary.json";

#[derive(clap::Args, Debug)]
pub struct Args {
    #[command(flatten)]
    scene: SceneArgs,
    /// How many days to run, after --day and --at
    #[arg(long, value_name = "N", default_value_t = 1, value_parser = value_parser!(u32).range(..=i64::from(MAX_DAYS)))]
    days: u32,
    /// Write summary.json, events.csv, needs.csv and villagers.csv in this folder
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    /// Print the summary as JSON
    #[arg(long)]
    json: bool,
    /// Replace files that exist
    #[arg(long)]
    force: bool,
}

pub fn instead_of_window(why: &str, scene: SceneArgs) -> Result<(), Failure> {
    tell!("{why}");
    run(Args { scene, days: 1, out: None, json: false, force: false })
}

pub fn run(args: Args) -> Result<(), Failure> {
    let mut simulation = args.scene.found()?;
    let summary = match &args.out {
        Some(folder) => run_into(folder, &mut simulation, &args)?,
        None => run_days(&mut simulation, &args, None).map_err(Failure::running)?,
    };
    let text = if args.json { summary.to_json() } else { summary.to_string() };
    output::print(&text)
}

/// The files are written aside and moved in at the end, so a run that fails replaces nothing.
fn run_into(folder: &Path, simulation: &mut Simulation, args: &Args) -> Result<Summary, Failure> {
    let files = || LOG_FILES.into_iter().chain([SUMMARY]);
    output::make_folder(folder)?;
    files().try_for_each(|name| output::check_file(&folder.join(name), args.force))?;
    let mut write = || -> csv::Result<Summary> {
        let unfinished = tempfile::Builder::new().prefix("unfinished-").tempdir_in(folder)?;
        let mut logs = Logs::create(unfinished.path(), simulation)?;
        let summary = run_days(simulation, args, Some(&mut logs))?;
        logs.finish()?;
        std::fs::write(unfinished.path().join(SUMMARY), summary.to_json() + "\n")?;
        files().try_for_each(|name| {
            std::fs::rename(unfinished.path().join(name), folder.join(name))
        })?;
        Ok(summary)
    };
    write().map_err(|error| {
        Failure::running(format_args!("cannot write in {}: {error}", folder.display()))
    })
}

fn run_days(
    simulation: &mut Simulation,
    args: &Args,
    mut logs: Option<&mut Logs>,
) -> csv::Result<Summary> {
    let end = args.scene.moment(TimeOfDay::default()) + u64::from(args.days) * DAY;
    let style =
        ProgressStyle::with_template("{bar:40} {percent}%, {eta} left").expect("a valid template");
    let progress = ProgressBar::new(end.0).with_style(style);
    let started = Instant::now();
    for hour in (0..end.0).step_by(HOUR as usize).map(Tick).chain([end]) {
        match &mut logs {
            Some(logs) => {
                let mut written = Ok(());
                simulation.advance_observing(hour, |event| {
                    if written.is_ok() {
                        written = logs.add_event(event);
                    }
                });
                written?;
                logs.add_levels(simulation)?;
            }
            None => simulation.advance_to(hour),
        }
        progress.set_position(hour.0);
    }
    progress.finish_and_clear();
    Ok(Summary::new(simulation, &args.scene.set, started.elapsed()))
}
