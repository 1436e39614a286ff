//! Times each part of making the opening view, up to where the driver takes over:
//! `cargo bench --bench opening`. Words after `--` choose scenes and qualities.

use std::{error::Error, time::Instant};

use bevy::{camera::RenderTarget, prelude::*};
use ubaid::{
    capture::windowless,
    content::{self, Seed, Tick, TimeOfDay},
    sim::Simulation,
    view::{
        Adapter, Looks, Opening, Pace, Quality, Selection, Setting, ViewSystems, Viewpoint,
        animals::Bestiary, figure::Figure,
    },
};

/// None of these seeds is used by the scenes or the tests.
const SEEDS: std::ops::Range<u64> = 101..104;
const PARTS: [&str; 9] =
    ["model", "to 07:30", "view", "figure", "textures", "land", "animals", "town", "living"];

fn main() -> Result<(), Box<dyn Error>> {
    let words: Vec<_> = std::env::args().skip(1).filter(|word| !word.starts_with('-')).collect();
    let heads: String = PARTS.iter().map(|part| format!("{part:>9}")).collect();
    println!("median ms     {heads}    total    worst");
    for scene in ["village", "town"] {
        for (name, quality) in [("low", Quality::Low), ("high", Quality::High)] {
            if words.iter().any(|word| word != scene && word != name) {
                continue;
            }
            let runs =
                SEEDS.map(|seed| open(scene, seed, quality)).collect::<Result<Vec<_>, _>>()?;
            print!("{scene:9}{name:5}");
            for part in 0..PARTS.len() {
                print!("{:9.0}", median_and_worst(runs.iter().map(|run| run[part])).0);
            }
            let (total, worst) = median_and_worst(runs.iter().map(|run| run.iter().sum()));
            println!("{total:9.0}{worst:9.0}");
        }
    }
    Ok(())
}

/// The milliseconds of each of the [`PARTS`], one after another.
fn open(name: &str, seed: u64, quality: Quality) -> Result<[f64; 9], Box<dyn Error>> {
    let (mut app, image) = windowless(UVec2::new(640, 360));
    let mut watch = Stopwatch(Instant::now());

    let mut scene = content::load(name, &[])?;
    scene.seed = Seed(seed);
    let mut simulation = Simulation::new(scene)?;
    let model = watch.lap();

    simulation.advance_to(Tick::at(1, TimeOfDay::new(7, 30)));
    let morning = watch.lap();

    let viewpoint: Viewpoint = "lane".parse()?;
    simulation.advance_to(viewpoint.moment(&simulation));
    let visitor = viewpoint.find(&simulation)?;
    let view = watch.lap();

    let figure = Figure::built_in()?;
    let sculpting = watch.lap();

    let (looks, bestiary) = (Looks::built_in()?, Bestiary::built_in()?);
    let adapter = Adapter::Software;
    let setting = Setting { run: simulation.into(), looks, figure, bestiary, adapter, quality };
    Opening { setting, visitor, selection: Selection(None) }
        .install_land(&mut app, RenderTarget::Image(image.into()));
    let textures = watch.lap();

    app.world_mut().resource_mut::<Pace>().fixed = Some(0.0);
    let note = |mut streamed: ResMut<Streamed>| streamed.0 = Instant::now();
    app.insert_resource(Streamed(Instant::now()))
        .add_systems(Update, note.after(ViewSystems::Stream).before(ViewSystems::Show));
    app.finish();
    app.cleanup();
    watch.lap();

    // Only the main world runs, so nothing is compiled or drawn.
    app.main_mut().update();
    let land = watch.lap();

    Opening::install_village(&mut app);
    let animals = watch.lap();

    app.main_mut().update();
    let town = 1000.0 * (app.world().resource::<Streamed>().0 - watch.0).as_secs_f64();
    let living = watch.lap() - town;
    Ok([model, morning, view, sculpting, textures, land, animals, town, living])
}

/// When the last frame had built its land, buildings and objects.
#[derive(Resource)]
struct Streamed(Instant);

struct Stopwatch(Instant);

impl Stopwatch {
    /// Milliseconds since the last lap.
    fn lap(&mut self) -> f64 {
        1000.0 * std::mem::replace(&mut self.0, Instant::now()).elapsed().as_secs_f64()
    }
}

fn median_and_worst(times: impl Iterator<Item = f64>) -> (f64, f64) {
    let mut times: Vec<_> = times.collect();
    times.sort_by(f64::total_cmp);
    (times[times.len() / 2], times[times.len() - 1])
}
