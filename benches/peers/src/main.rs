//! Our planner against dogoap and goap, and our choice of motives against big-brain, in one run.

mod motives;
mod planners;
mod planning;

use clap::Parser;
use serde_json::json;

#[derive(Parser)]
struct Args {
    /// The seed of the village that problems and levels are taken from
    #[arg(long, default_value_t = 101)]
    seed: u64,
    #[arg(long)]
    json: bool,
    /// Time one planner on the problem in standard input
    #[arg(long, hide = true)]
    worker: Option<planners::Planner>,
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let args = Args::parse();
    if let Some(planner) = args.worker {
        return planning::work(planner);
    }
    let scene = ubaid::content::load("village", &[format!("seed={}", args.seed).parse()?])?;
    let (planning, motives) = (planning::compare(&scene)?, motives::compare(&scene)?);
    let report = json!({
        "seed": args.seed,
        "planner_ratio": planning["all"]["ratio"],
        "motive_ratio": motives["ratio"],
        "planning": planning,
        "motives": motives,
    });
    if args.json {
        println!("{report:#}");
    } else {
        print("", &report);
    }
    Ok(())
}

fn print(indent: &str, figures: &serde_json::Value) {
    for (name, value) in figures.as_object().into_iter().flatten() {
        let name = name.replace('_', " ");
        if value.is_object() {
            println!("{indent}{name}");
            print(&format!("{indent}    "), value);
        } else if let Some(number) = value.as_f64().filter(|_| value.is_f64()) {
            println!("{indent}{name}: {number:.2}");
        } else {
            println!("{indent}{name}: {value}");
        }
    }
}
