//! Times a day of each built-in scene on one core: `cargo bench --no-default-features`.

use std::time::Instant;

use ubaid::content::{self, DAY, Seed, Tick};
use ubaid::sim::Simulation;

/// None of these seeds is used by the scenes or the tests.
const SEEDS: std::ops::Range<u64> = 101..106;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    rayon::ThreadPoolBuilder::new().num_threads(1).use_current_thread().build_global()?;
    println!("scene    people  days   set-up ms   day ms: median    worst   us a villager-day");
    for (name, population, days) in
        [("paper", 100, 20), ("village", 120, 20), ("village", 1_000, 1), ("village", 10_000, 1)]
    {
        let (mut set_ups, mut day_times) = (Vec::new(), Vec::new());
        for seed in SEEDS {
            let started = Instant::now();
            let mut scene = content::load(name, &[])?;
            (scene.seed, scene.population) = (Seed(seed), population);
            let mut simulation = Simulation::new(scene)?;
            set_ups.push(milliseconds_since(started));
            for day in 1..=days {
                let started = Instant::now();
                simulation.advance_to(Tick(day * DAY));
                day_times.push(milliseconds_since(started));
            }
        }
        let ((set_up, _), (day, worst)) = (median_and_worst(set_ups), median_and_worst(day_times));
        let each = 1000.0 * day / f64::from(population);
        println!(
            "{name:8}{population:7}{:6}{set_up:12.1}{day:17.1}{worst:9.1}{each:20.0}",
            days * SEEDS.count() as u64
        );
    }
    Ok(())
}

fn milliseconds_since(start: Instant) -> f64 {
    1000.0 * start.elapsed().as_secs_f64()
}

fn median_and_worst(mut times: Vec<f64>) -> (f64, f64) {
    times.sort_by(f64::total_cmp);
    (times[times.len() / 2], times[times.len() - 1])
}
