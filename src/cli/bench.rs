//! `ubaid bench`: frame times along a fixed camera path, with no window.

use std::time::Instant;

use bevy::{prelude::*, render::renderer::RenderAdapterInfo};
use indicatif::ProgressBar;
use serde_json::json;

use super::{drawing::DrawingArgs, failure::Failure, output, scene_args::SceneArgs};
use crate::{
    capture::{
        Director, STILL_LIMIT, Studio, Tour,
        tour::{self, Camera, Shot},
    },
    view::{Costs, Quality},
};

/// Seconds on screen from frame to frame.
const STEP: f64 = 1.0 / 30.0;

#[derive(clap::Args, Debug)]
pub struct Args {
    #[command(flatten)]
    scene: SceneArgs,
    #[command(flatten)]
    drawing: DrawingArgs,
    /// How many frames the path takes
    #[arg(long, value_name = "N", default_value_t = 240, value_parser = clap::value_parser!(u32).range(1..=100_000))]
    frames: u32,
    /// Print the figures as JSON
    #[arg(long)]
    json: bool,
}

/// A third each: at the view, flying up from it, and round the first quarter.
fn path(seconds: f32) -> Tour {
    let third = seconds / 3.0;
    let orbit = Shot::new(2.0 * third, Camera::Orbit { from: 215.0, to: 155.0, pitch: -24.0 });
    Tour {
        at: None,
        shots: vec![Shot::new(third, Camera::View(None)), Shot { fly: third, ..orbit }],
    }
}

pub fn run(args: Args) -> Result<(), Failure> {
    let (started, size) = (Instant::now(), args.drawing.size.within(STILL_LIMIT, "a picture")?);
    let mut rehearsal = args.drawing.rehearse(&args.scene)?;
    rehearsal.await_view()?;
    let (scene, population) =
        (rehearsal.run.simulation.scene().clone(), rehearsal.run.simulation.population());
    let stage = |app: &mut App| {
        app.add_plugins(tour::plugin);
        app.world_mut().resource_mut::<Director>().film(path(STEP as f32 * args.frames as f32));
    };
    let mut studio =
        Studio::open(rehearsal.open(false, None)?, size, stage).map_err(Failure::running)?;
    let start_seconds = started.elapsed().as_secs_f32();
    studio.overlap_frames();

    let progress = ProgressBar::new(args.frames.into());
    // A frame's time is known once the next has begun.
    for frame in 0..=args.frames {
        let mut costs = studio.world_mut().resource_mut::<Costs>();
        (costs.is_wanted, costs.is_unbounded) = (frame < args.frames, true);
        studio.rehearse(STEP).map_err(Failure::running)?;
        progress.inc(1);
    }
    progress.finish_and_clear();

    let world = studio.world_mut();
    let (costs, adapter) = (world.resource::<Costs>(), &world.resource::<RenderAdapterInfo>().name);
    let (median, worst) = (costs.quantile(0.5), costs.quantile(0.99));
    let quality = format!("{:?}", world.resource::<Quality>()).to_lowercase();
    if args.json {
        let figures = json!({
            "scene": scene.name, "seed": scene.seed.0, "population": population, "adapter": adapter, "quality": quality,
            "size": size.to_array(), "frames": costs.frames(), "start_seconds": start_seconds, "median": median, "p99": worst,
        });
        return output::print(&format!("{figures:#}"));
    }
    let rows = median.figures().into_iter().zip(worst.figures());
    let rows: Vec<_> = rows
        .map(|((name, median), (_, worst))| format!("{name:14}{median:>12}{worst:>18}"))
        .collect();
    output::print(&format!(
        "{}, {population} people, {}x{} at {quality} on {adapter}\n{} frames, the first after {start_seconds:.1} s\n\n{:>26}{:>18}\n{}",
        scene.name,
        size.x,
        size.y,
        costs.frames(),
        "median",
        "99th percentile",
        rows.join("\n")
    ))
}
