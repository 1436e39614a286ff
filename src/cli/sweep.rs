//! `ubaid sweep`: every combination of some values and seeds, on all cores.

use std::path::{Path, PathBuf};

use clap::value_parser;
use indicatif::{ProgressBar, ProgressStyle};
use rayon::prelude::*;

use super::scene_args::{MAX_DAYS, SceneArgs};
use super::{Failure, output};
use crate::content::{Override, Scene, SceneError};
use crate::report::files;
use crate::report::sweep::{Folder, Results, Seeds, Shard, Sweep, Vary};

const FILES: [&str; 2] = ["runs.csv", "report.html"];

#[derive(clap::Args, Debug)]
#[command(mut_arg("day", |arg| arg.hide(true)), mut_arg("at", |arg| arg.hide(true)))]
pub struct Args {
    #[command(flatten)]
    scene: SceneArgs,
    /// Values to try, such as objects.fishing_spot.regrowth=4,8,16; may be repeated
    #[arg(long, value_name = "PATH=A,B,C")]
    vary: Vec<Vary>,
    /// The seeds to run each combination on; both ends count [default: the scene's one]
    #[arg(long, value_name = "A..B", conflicts_with = "seed")]
    seeds: Option<Seeds>,
    /// How many days each run lasts
    #[arg(long, value_name = "N", default_value_t = 1, value_parser = value_parser!(u32).range(1..=i64::from(MAX_DAYS)))]
    days: u32,
    /// Write runs.csv and report.html in this folder. The same command goes on from what is there
    #[arg(long, value_name = "DIR")]
    out: PathBuf,
    /// Do only the Ith of N parts, counting from 1. Run once more without this to merge them
    #[arg(long, value_name = "I/N")]
    shard: Option<Shard>,
    /// Replace another sweep's files
    #[arg(long)]
    force: bool,
}

pub fn run(args: Args) -> Result<(), Failure> {
    let sweep = args.sweep()?;
    let scenes = load_all(&sweep)?;
    let (out, folder) =
        (&args.out, Folder::new(&args.out, &sweep, scenes.iter().map(|scene| scene.as_ref().ok())));
    output::make_folder(out)?;
    FILES
        .iter()
        .try_for_each(|name| output::check_file(&out.join(name), args.force || folder.is_ours()))?;
    if !folder.claim(args.force).map_err(|error| output::unwritten(out, error))? {
        return Err(Failure::input(format_args!(
            "{} holds a sweep with other arguments or rules; choose another --out, or add --force to replace it",
            out.display()
        )));
    }

    let own = (0..sweep.runs()).filter(|&run| args.shard.is_none_or(|shard| shard.has(run)));
    let (done, left): (Vec<_>, Vec<_>) = own.partition(|&run| folder.outcome(run).is_some());
    if !done.is_empty() {
        tell!("{} runs are done already, and {} are left.", done.len(), left.len());
    }
    let failures = work(&sweep, &scenes, &left, &folder, args.scene.selector)
        .map_err(|error| output::unwritten(out, error))?;
    let (failed, finished) = (failures.len(), done.len() + left.len() - failures.len());
    if args.shard.is_some() {
        output::print(&format!(
            "This shard has {finished} runs done. When all have ended, run it again without --shard."
        ))?;
    } else {
        let results = Results::new(
            &sweep,
            (0..sweep.runs()).filter_map(|run| Some((run, folder.outcome(run)?))),
            failures,
        );
        for (name, bytes) in FILES.into_iter().zip([results.to_csv(), results.to_html().into()]) {
            write_result(&out.join(name), &bytes, args.force)?;
        }
        let [table, report] = FILES.map(|name| out.join(name));
        output::print(&format!(
            "Wrote {finished} runs to {}, and {}",
            table.display(),
            report.display()
        ))?;
    }
    if failed > 0 {
        Err(Failure::running(format_args!(
            "{failed} runs failed, as named above; the rest are kept"
        )))
    } else {
        Ok(())
    }
}

impl Args {
    fn sweep(&self) -> Result<Sweep, Failure> {
        let scene = &self.scene;
        if scene.is_save() || scene.day.is_some() || scene.at.is_some() {
            return Err(Failure::input(
                "a sweep runs a scene from its start, so it takes no saved village, --day or --at",
            ));
        }
        scene.claim_threads()?;
        let population = scene
            .population
            .map(|count| Override { path: "population".into(), value: count.to_string() });
        let set = scene.set.iter().cloned().chain(population).collect();
        let seed = scene.load()?.seed.0;
        let seeds = self.seeds.unwrap_or(Seeds { first: seed, last: seed });
        let sweep = Sweep {
            scene: scene.scene.clone(),
            set,
            vary: self.vary.clone(),
            seeds,
            days: self.days,
        };
        sweep.objection().map_or(Ok(sweep), |why| Err(Failure::input(why)))
    }
}

/// A value that fits in no combination is a mistake. One that fits only some makes runs that fail.
fn load_all(sweep: &Sweep) -> Result<Vec<Result<Scene, SceneError>>, Failure> {
    let scenes: Vec<_> = (0..sweep.combinations())
        .into_par_iter()
        .map(|combination| sweep.load(combination))
        .collect();
    let mut is_usable: Vec<_> =
        sweep.vary.iter().map(|vary| vec![false; vary.values.len()]).collect();
    for combination in (0..scenes.len()).filter(|&combination| scenes[combination].is_ok()) {
        is_usable
            .iter_mut()
            .zip(sweep.choices(combination))
            .for_each(|(values, choice)| values[choice] = true);
    }
    let is_hopeless = |&(combination, _): &(usize, _)| {
        is_usable.iter().zip(sweep.choices(combination)).any(|(values, choice)| !values[choice])
    };
    match scenes.iter().enumerate().find(is_hopeless) {
        Some((_, Err(error))) => Err(Failure::input(error)),
        _ => Ok(scenes),
    }
}

/// Returns the runs that failed, in order, each with its cause.
fn work(
    sweep: &Sweep,
    scenes: &[Result<Scene, SceneError>],
    runs: &[usize],
    folder: &Folder,
    selector: crate::sim::Selector,
) -> std::io::Result<Vec<(usize, String)>> {
    let style = ProgressStyle::with_template("{bar:40} run {pos} of {len}, {eta} left");
    let progress = ProgressBar::new(runs.len() as u64).with_style(style.expect("a valid template"));
    let outcomes = runs.iter().par_bridge().map(|&run| {
        let scene = scenes[sweep.locate(run).0].as_ref().map_err(ToString::to_string);
        let failure = match scene.and_then(|scene| sweep.run(run, scene, selector)) {
            Ok(outcome) => folder.keep(run, &outcome).map(|()| None)?,
            Err(cause) => {
                progress.suspend(|| tell!("Failed: {}\n{cause}", sweep.arguments(run)));
                Some((run, cause))
            }
        };
        output::count_step(&progress, "Run");
        Ok(failure)
    });
    let mut failures =
        outcomes.filter_map(Result::transpose).collect::<std::io::Result<Vec<_>>>()?;
    progress.finish_and_clear();
    failures.sort();
    Ok(failures)
}

/// The same sweep gives the same bytes, so a file that differs has been changed by someone.
fn write_result(path: &Path, bytes: &[u8], force: bool) -> Result<(), Failure> {
    if std::fs::read(path).is_ok_and(|present| present == bytes) {
        return Ok(());
    }
    output::check_file(path, force)?;
    files::replace(path, &|file| file.write_all(bytes))
        .map_err(|error| output::unwritten(path, error))
}
