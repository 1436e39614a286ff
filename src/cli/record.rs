//! `ubaid record`: a frame-exact video of a tour, or of one view while the village runs.

use std::{
    fs::File,
    path::{PathBuf, is_separator},
    sync::atomic::{AtomicBool, Ordering},
};

use bevy::prelude::*;
use indicatif::{ProgressBar, ProgressStyle};

use super::{
    drawing::{DrawingArgs, PanelArgs},
    failure::Failure,
    output::{check_file, check_folder, count_step},
    scene_args::SceneArgs,
};
use crate::{
    capture::{
        Destination, Director, Reel, Studio, Tour, VIDEO_LIMIT,
        tour::{self, Camera, FASTEST, LONGEST_SECONDS, Shot, Subject},
    },
    report::files,
};

/// The length of a video with no tour.
const USUAL_SECONDS: f64 = 10.0;
/// One is being updated, one drawn, one on the device and one on its way back.
const FRAMES_UNDER_WAY: u64 = 4;

/// Set by Ctrl-C.
static IS_INTERRUPTED: AtomicBool = AtomicBool::new(false);

#[derive(clap::Args, Debug)]
pub struct Args {
    #[command(flatten)]
    pub scene: SceneArgs,
    #[command(flatten)]
    pub drawing: DrawingArgs,
    /// A built-in tour (overview, day, crafts, highlights) or a .ron file
    #[arg(long, value_name = "NAME", conflicts_with = "speed")]
    pub tour: Option<String>,
    /// The length of the video; a tour is stretched or squeezed to it [default: the tour's, or 10]
    #[arg(long, value_parser = parse_seconds, allow_negative_numbers = true)]
    pub seconds: Option<f64>,
    /// Frames a second
    #[arg(long, default_value_t = 30, value_parser = clap::value_parser!(u32).range(1..=120))]
    pub fps: u32,
    /// Times the usual pace of the village; 540 shows a whole day in 20 seconds
    #[arg(long, value_name = "N", default_value_t = 1.0, value_parser = parse_speed, allow_negative_numbers = true)]
    pub speed: f32,
    /// The .mp4 to write; a path that ends in / is a folder, and gets PNG frames
    #[arg(long, value_name = "FILE", default_value = "ubaid.mp4")]
    pub out: PathBuf,
    /// Kilobits a second, for a file of a known size [default: an even, high quality]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(50..=200_000))]
    pub bitrate: Option<u32>,
    #[command(flatten)]
    pub panel: PanelArgs,
    /// Replace what is already there
    #[arg(long)]
    pub force: bool,
}

fn parse_seconds(text: &str) -> Result<f64, String> {
    let seconds =
        text.parse().ok().filter(|seconds| *seconds > 0.0 && *seconds <= LONGEST_SECONDS.into());
    seconds.ok_or_else(|| format!("a length is more than 0 seconds and at most {LONGEST_SECONDS}"))
}

fn parse_speed(text: &str) -> Result<f32, String> {
    let speed = text.parse().ok().filter(|speed| *speed > 0.0 && *speed <= FASTEST);
    speed.ok_or_else(|| format!("a speed is a number more than 0 and at most {FASTEST}"))
}

pub fn run(args: Args) -> Result<(), Failure> {
    let out = args.out.display();
    let cannot_write = |error: &dyn std::fmt::Display| super::output::unwritten(&args.out, error);
    let mut size = args.drawing.size.within(VIDEO_LIMIT, "a video")?;
    let as_frames = args.out.to_string_lossy().ends_with(is_separator);
    if as_frames {
        check_folder(&args.out, args.force)?;
    } else if args.out.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("mp4")) {
        check_file(&args.out, args.force)?;
        if size % 2 != UVec2::ZERO {
            size -= size % 2;
            tell!("H.264 needs even sides, so the video will be {}x{}.", size.x, size.y);
        }
    } else {
        return Err(Failure::input(format!(
            "--out {out} must end in .mp4, or in / for a folder of PNG frames"
        )));
    }

    let mut rehearsal = args.drawing.rehearse(&args.scene)?;
    let mut tour = match &args.tour {
        Some(name) => {
            let tour = Tour::load(name, &rehearsal.run.simulation).map_err(Failure::input)?;
            rehearsal.run_to(tour.at.unwrap_or(rehearsal.curtain()))?;
            tour
        }
        None => {
            rehearsal.await_view()?;
            let lead = rehearsal.lead().map(|id| Camera::Follow(Subject::Villager(id)));
            let shot = Shot {
                has_speech: lead.is_some(),
                ..Shot::new(USUAL_SECONDS as f32, lead.unwrap_or(Camera::View(None)))
            };
            Tour { at: None, shots: vec![Shot { speed: args.speed, ..shot }] }
        }
    };
    let seconds = args.seconds.unwrap_or(tour.seconds());
    tour.last(seconds);
    let stage = |app: &mut App| {
        app.add_plugins(tour::plugin);
        args.panel.install(app);
        app.world_mut().resource_mut::<Director>().film(tour);
    };
    let opening = rehearsal.open(args.panel.panel, None)?;
    let mut studio = Studio::open(opening, size, stage).map_err(Failure::running)?;

    // A video that is there already is kept until its successor is whole.
    let aside = (!as_frames && args.out.is_file())
        .then(|| files::unfinished_in(files::folder_of(&args.out), ".mp4"))
        .transpose()
        .map_err(|error| cannot_write(&error))?;
    let destination = if as_frames {
        Destination::Frames(args.out.clone())
    } else {
        let file = File::create(aside.as_ref().map_or(args.out.as_path(), |aside| aside.path()));
        Destination::Video(file.map_err(|error| cannot_write(&error))?, args.bitrate)
    };
    ctrlc::set_handler(|| IS_INTERRUPTED.store(true, Ordering::Relaxed))
        .map_err(Failure::running)?;
    let reel = Reel::start(destination, args.fps);
    let filmed = film(&mut studio, &reel, seconds, args.fps);
    let frames = reel.finish().map_err(|error| cannot_write(&error))?;
    filmed?;
    if IS_INTERRUPTED.load(Ordering::Relaxed) {
        let kept =
            aside.map(|aside| aside.keep()).transpose().map_err(|error| cannot_write(&error))?;
        let path = kept.map_or(args.out.clone(), |(_, path)| path);
        return Err(Failure::running(format!(
            "interrupted; the first {frames} frames are in {}",
            path.display()
        )));
    }
    aside
        .map(|aside| aside.persist(&args.out))
        .transpose()
        .map_err(|error| cannot_write(&error))?;
    tell!("Wrote {frames} frames to {out}");
    Ok(())
}

fn film(studio: &mut Studio, reel: &Reel, seconds: f64, fps: u32) -> Result<(), Failure> {
    let step = 1.0 / f64::from(fps);
    let frames = ((seconds / step).round() as u64).max(1);
    let style = ProgressStyle::with_template("{bar:40} frame {pos} of {len}, {eta} left");
    let progress = ProgressBar::new(frames).with_style(style.expect("a valid template"));
    studio.overlap_frames();
    let mut ordered = 0;
    for frame in 0..frames {
        while ordered < frames.min(frame + FRAMES_UNDER_WAY) {
            studio.order(if ordered == 0 { 0.0 } else { step }).map_err(Failure::running)?;
            ordered += 1;
        }
        reel.push(frame, studio.collect().map_err(Failure::running)?);
        count_step(&progress, "Frame");
        if reel.has_failed() || IS_INTERRUPTED.load(Ordering::Relaxed) {
            break;
        }
    }
    progress.finish_and_clear();
    Ok(())
}
