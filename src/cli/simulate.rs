//! `ubaid simulate`: some days with no renderer.

use std::collections::VecDeque;
use std::error::Error;
use std::path::{Path, PathBuf};
use std::time::Instant;

use clap::value_parser;
use indicatif::{ProgressBar, ProgressStyle};
use itertools::Itertools;

use super::scene_args::{MAX_DAYS, SceneArgs};
use super::{Failure, output};
use crate::content::{DAY, HOUR, Tick, TimeOfDay};
use crate::report::files;
use crate::report::{LOG_FILES, Logs, Summary, Survey, Transcript};
use crate::run::{Run, is_save};
use crate::sim::{Edit, Event, Simulation};

const SUMMARY: &str = "summary.json";
const REPORT: &str = "report.html";

#[derive(clap::Args, Debug)]
pub struct Args {
    #[command(flatten)]
    scene: SceneArgs,
    /// How many days to run, after --day and --at
    #[arg(long, value_name = "N", default_value_t = 1, value_parser = value_parser!(u32).range(..=i64::from(MAX_DAYS)))]
    days: u32,
    /// Write report.html, summary.json, events.csv, needs.csv and villagers.csv in this folder
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    /// Save the village at the end, as a .ubaid file that every command can open
    #[arg(long, value_name = "FILE")]
    save: Option<PathBuf>,
    /// Run a saved village again from day 1 with its edits, so that --out covers all of it
    #[arg(long)]
    replay: bool,
    /// Print the summary as JSON
    #[arg(long)]
    json: bool,
    /// Replace files that exist
    #[arg(long)]
    force: bool,
}

pub fn instead_of_window(why: &str, scene: SceneArgs) -> Result<(), Failure> {
    tell!("{why}");
    run(Args { scene, days: 1, out: None, save: None, replay: false, json: false, force: false })
}

/// A run, the edits that are still to be repeated in it, and when it ends.
struct Job {
    run: Run,
    edits: VecDeque<(Tick, Edit)>,
    end: Tick,
    transcript: Transcript,
}

/// What `--out` keeps as the run goes.
type Records = (Logs, Survey);

pub fn run(args: Args) -> Result<(), Failure> {
    if let Some(path) = &args.save {
        if !is_save(path) {
            return Err(Failure::input(format_args!(
                "--save {} must end in .ubaid",
                path.display()
            )));
        }
        // It may be meant for the folder of --out.
        args.out.iter().try_for_each(|folder| output::make_folder(folder))?;
        output::check_file(path, args.force)?;
    }
    if args.replay && !args.scene.is_save() {
        return Err(Failure::input("--replay needs a saved .ubaid as its scene"));
    }
    let run = args.scene.found()?;
    let start = args.scene.moment(run.simulation.now(), TimeOfDay::default())?;
    let transcript = Transcript::new(run.simulation.original_scene().clone());
    let mut job =
        Job { run, transcript, edits: VecDeque::new(), end: start + u64::from(args.days) * DAY };
    if args.replay {
        let replay = job.run.replay();
        job.run = Simulation::new(replay.scene).map_err(Failure::input)?.into();
        job.run.simulation.set_selector(args.scene.selector);
        job.edits = replay.edits.into();
    }
    let summary = match &args.out {
        Some(folder) => run_into(folder, &mut job, &args)?,
        None => job.run_days(&args, None).map_err(Failure::running)?,
    };
    if let Some(path) = &args.save {
        files::replace(path, &|file| job.run.save(file))
            .map_err(|error| output::unwritten(path, error))?;
    }
    let story = job.transcript.lines().join("\n");
    output::print(&match job.run.simulation.scene().population {
        _ if args.json => summary.to_json(),
        _ if story.is_empty() => summary.to_string(),
        // Means over a cast alone say little.
        0 => story,
        _ => format!("{summary}\n\n{story}"),
    })
}

/// The files are written aside and moved in at the end, so a run that fails replaces nothing.
fn run_into(folder: &Path, job: &mut Job, args: &Args) -> Result<Summary, Failure> {
    let files = || LOG_FILES.into_iter().chain([SUMMARY, REPORT]);
    output::make_folder(folder)?;
    files().try_for_each(|name| output::check_file(&folder.join(name), args.force))?;
    let mut write = || -> Result<Summary, Box<dyn Error>> {
        let unfinished = tempfile::Builder::new().prefix("unfinished-").tempdir_in(folder)?;
        let mut records = (
            Logs::create(unfinished.path(), &job.run.simulation)?,
            Survey::new(&job.run.simulation),
        );
        let summary = job.run_days(args, Some(&mut records))?;
        let (logs, survey) = records;
        std::fs::write(
            unfinished.path().join(REPORT),
            survey.to_html(&job.run.simulation, &summary),
        )?;
        logs.finish(&job.run.simulation)?;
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

impl Job {
    fn run_days(
        &mut self,
        args: &Args,
        mut records: Option<&mut Records>,
    ) -> Result<Summary, Box<dyn Error>> {
        let style = ProgressStyle::with_template("{bar:40} {percent}%, {eta} left")
            .expect("a valid template");
        let start = self.run.simulation.now().0;
        let progress = ProgressBar::new(self.end.0 - start).with_style(style);
        let started = Instant::now();
        let hours = (start.next_multiple_of(HOUR)..self.end.0).step_by(HOUR as usize);
        for hour in hours.map(Tick).chain([self.end]) {
            while let Some((time, edit)) = self.edits.pop_front_if(|(time, _)| *time <= hour) {
                self.advance(time, args, records.as_deref_mut())?;
                self.run.repeat(edit)?;
                self.transcript.catch_up(&self.run.simulation);
                if let Some((logs, survey)) = &mut records {
                    logs.follow(&self.run.simulation);
                    survey.follow(&self.run.simulation);
                }
            }
            self.advance(hour, args, records.as_deref_mut())?;
            if let Some((logs, survey)) = &mut records {
                logs.add_levels(&self.run.simulation)?;
                survey.sample(&self.run.simulation);
            }
            progress.set_position(hour.0 - start);
        }
        progress.finish_and_clear();
        Ok(Summary::new(&self.run.simulation, &args.scene.set, started.elapsed()))
    }

    fn advance(
        &mut self,
        time: Tick,
        args: &Args,
        mut records: Option<&mut Records>,
    ) -> csv::Result<()> {
        let mut written = Ok(());
        let (is_logged, is_told) = (records.is_some(), self.transcript.sieve());
        let observe = |event: &Event| {
            self.transcript.add(event);
            if let (Some((logs, survey)), Ok(())) = (&mut records, &written) {
                survey.add(event);
                written = logs.add_event(event);
            }
        };
        // Only a save has any use for diaries and plots.
        if args.save.is_some() {
            self.run.advance_observing(time, observe);
        } else {
            self.run.simulation.advance_sifting(time, |event| is_logged || is_told(event), observe);
        }
        self.transcript.catch_up(&self.run.simulation);
        if let Some((_, survey)) = records {
            survey.catch_up(&self.run.simulation);
        }
        written
    }
}
