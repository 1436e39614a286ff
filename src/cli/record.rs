//! `ubaid record`: a frame-exact video, gliding from a view while the village runs.

use std::{
    fs::File,
    path::{PathBuf, is_separator},
};

use bevy::prelude::*;
use indicatif::ProgressBar;

use super::{
    drawing::{DrawingArgs, panel_if},
    failure::Failure,
    output::{check_file, check_folder},
    scene_args::SceneArgs,
};
use crate::{
    capture::{Destination, Reel, Studio, VIDEO_LIMIT},
    view::{Playback, Village, Visitor},
};

const LONGEST_SECONDS: f64 = 86_400.0;
/// Times the usual pace. At the usual compression, this is a day in about a second.
const FASTEST: f32 = 10_000.0;
/// The glide swings to and fro about its start, so that a long take keeps its subject.
const GLIDE_SECONDS: f32 = 50.0;
/// Metres to the right and ahead, and radians of turn, at the far end of the glide.
const GLIDE: Vec3 = Vec3::new(0.7, 1.4, -0.12);

#[derive(clap::Args, Debug)]
pub struct Args {
    #[command(flatten)]
    pub scene: SceneArgs,
    #[command(flatten)]
    pub drawing: DrawingArgs,
    /// The length of the video
    #[arg(long, default_value_t = 10.0, value_parser = parse_seconds, allow_negative_numbers = true)]
    pub seconds: f64,
    /// Frames a second
    #[arg(long, default_value_t = 30, value_parser = clap::value_parser!(u32).range(1..=120))]
    pub fps: u32,
    /// Times the usual pace of the village; 540 shows a whole day in 20 seconds
    #[arg(long, value_name = "N", default_value_t = 1.0, value_parser = parse_speed, allow_negative_numbers = true)]
    pub speed: f32,
    /// The .mp4 to write; a path that ends in / is a folder, and gets PNG frames
    #[arg(long, value_name = "FILE", default_value = "ubaid.mp4")]
    pub out: PathBuf,
    /// Draw the panel too
    #[arg(long)]
    pub panel: bool,
    /// Replace what is already there
    #[arg(long)]
    pub force: bool,
}

fn parse_seconds(text: &str) -> Result<f64, String> {
    let seconds = text.parse().ok().filter(|seconds| *seconds > 0.0 && *seconds <= LONGEST_SECONDS);
    seconds.ok_or_else(|| format!("a length is more than 0 seconds and at most {LONGEST_SECONDS}"))
}

fn parse_speed(text: &str) -> Result<f32, String> {
    let speed = text.parse().ok().filter(|speed| *speed > 0.0 && *speed <= FASTEST);
    speed.ok_or_else(|| format!("a speed is a number more than 0 and at most {FASTEST}"))
}

pub fn run(args: Args) -> Result<(), Failure> {
    let out = args.out.display();
    let cannot_write =
        |error: &dyn std::fmt::Display| Failure::running(format!("cannot write {out}: {error}"));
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

    let opening = args.drawing.open(&args.scene, args.panel)?;
    let mut studio = Studio::open(opening, size, panel_if(args.panel)).map_err(Failure::running)?;
    studio.world_mut().resource_mut::<Playback>().speed = args.speed;
    let destination = if as_frames {
        Destination::Frames(args.out.clone())
    } else {
        Destination::Video(File::create(&args.out).map_err(|error| cannot_write(&error))?)
    };
    let reel = Reel::start(destination, args.fps);
    let filmed = film(&mut studio, &reel, args.seconds, args.fps);
    let frames = reel.finish().map_err(|error| cannot_write(&error))?;
    filmed?;
    tell!("Wrote {frames} frames to {out}");
    Ok(())
}

fn film(studio: &mut Studio, reel: &Reel, seconds: f64, fps: u32) -> Result<(), Failure> {
    let step = 1.0 / f64::from(fps);
    let frames = ((seconds / step).round() as u64).max(1);
    let glided = |frame: u64| {
        GLIDE * (frame as f32 * step as f32 / GLIDE_SECONDS * std::f32::consts::TAU).sin()
    };
    let progress = ProgressBar::new(frames);
    for frame in (0..frames).take_while(|_| !reel.has_failed()) {
        let picture =
            studio.frame(if frame == 0 { 0.0 } else { step }).map_err(Failure::running)?;
        reel.push(frame, picture);
        progress.inc(1);

        let movement = glided(frame + 1) - glided(frame);
        studio.world_mut().resource_scope(|world, mut visitor: Mut<Visitor>| {
            visitor.step(world.resource::<Village>().simulation.settlement(), movement.xy());
            visitor.yaw += movement.z;
        });
    }
    progress.finish_and_clear();
    Ok(())
}
