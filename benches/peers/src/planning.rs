//! Samples problems from a run, and times each planner on each in a process of its own, as a peer
//! cannot be stopped in any other way.

use std::collections::BTreeMap;
use std::error::Error;
use std::hint::black_box;
use std::process::{Command, Stdio};
use std::sync::mpsc;
use std::time::{Duration, Instant};

use serde_json::{Value, json};
use ubaid::content::{DAY, MINUTE, Scene, Tick};
use ubaid::planner::Task;
use ubaid::sim::Simulation;

use crate::planners::Planner;

const PROBLEMS: usize = 240;
const CAP: Duration = Duration::from_secs(1);
/// A search is repeated in batches of at least this long, and the quickest batch counts.
const BATCH: Duration = Duration::from_millis(2);
const BATCHES: usize = 5;

/// Microseconds, and the plan's cost. It is `None` for a search that met the cap.
type Timing = Option<(f64, Option<u64>)>;

struct Trial {
    steps: usize,
    ours: (f64, Option<u64>),
    peers: [Timing; 2],
}

/// The needs that are raised over three days, taken in turn from each pair of a role and a need.
fn sample(scene: &Scene) -> Result<Vec<(Task, usize)>, Box<dyn Error>> {
    let mut village = Simulation::new(scene.clone())?;
    let mut found = BTreeMap::<_, Vec<_>>::new();
    for time in (0..3 * DAY).step_by(97 * MINUTE as usize) {
        village.advance_to(Tick(time));
        for one in village.villagers() {
            for need in scene.needs.ids().filter(|&need| one.need(need).raised) {
                let Some(explanation) = village.explain(one.id(), Some(need)) else { continue };
                let steps = explanation.plan.map_or(0, |plan| plan.steps.len());
                found
                    .entry((one.role(), need))
                    .or_default()
                    .extend(explanation.task.map(|task| (task, steps)));
            }
        }
    }
    let rounds = PROBLEMS.div_ceil(found.len());
    let spread = found.values().flat_map(|all| {
        (0..rounds).map(|round| all[(2 * round + 1) * all.len() / (2 * rounds)].clone())
    });
    Ok(spread.collect())
}

pub fn work(planner: Planner) -> Result<(), Box<dyn Error>> {
    let task: Task = serde_json::from_str(&std::io::read_to_string(std::io::stdin())?)?;
    let search = planner.prepare(&task);
    let (finished, awaited) = mpsc::channel();
    std::thread::spawn(move || {
        if awaited.recv_timeout(CAP).is_err() {
            println!("null");
            std::process::exit(0);
        }
    });
    let started = Instant::now();
    let (cost, first) = (search(), started.elapsed());
    finished.send(())?;
    let batch = |repeats: u32| {
        let started = Instant::now();
        (0..repeats).for_each(|_| _ = black_box(search()));
        started.elapsed().as_secs_f64() / f64::from(repeats)
    };
    let repeats = (BATCH.as_secs_f64() / batch(1)).ceil() as u32;
    let least = (0..BATCHES)
        .take_while(|_| first < 50 * BATCH)
        .map(|_| batch(repeats))
        .fold(first.as_secs_f64(), f64::min);
    println!("{}", json!((1e6 * least, cost)));
    Ok(())
}

fn time(planner: &str, task: &Task) -> Result<Timing, Box<dyn Error>> {
    let mut worker = Command::new(std::env::current_exe()?);
    let mut worker =
        worker.args(["--worker", planner]).stdin(Stdio::piped()).stdout(Stdio::piped()).spawn()?;
    std::io::Write::write_all(
        &mut worker.stdin.take().ok_or("no pipe")?,
        &serde_json::to_vec(task)?,
    )?;
    Ok(serde_json::from_slice(&worker.wait_with_output()?.stdout)?)
}

fn geometric_mean(values: impl Iterator<Item = f64>) -> f64 {
    let logarithms: Vec<_> = values.map(f64::ln).collect();
    (logarithms.iter().sum::<f64>() / logarithms.len() as f64).exp()
}

/// Against the faster peer on each problem. One on which both met the cap is only counted.
fn figures(trials: &[Trial], steps: std::ops::RangeInclusive<usize>) -> Value {
    let trials: Vec<_> = trials.iter().filter(|trial| steps.contains(&trial.steps)).collect();
    let pair = |trial: &&Trial| {
        Some((trial.ours.0, trial.peers.iter().flatten().map(|peer| peer.0).reduce(f64::min)?))
    };
    let pairs = || trials.iter().filter_map(pair);
    json!({
        "problems": trials.len(),
        "both_peers_capped": trials.len() - pairs().count(),
        "our_microseconds": geometric_mean(pairs().map(|pair| pair.0)),
        "peer_microseconds": geometric_mean(pairs().map(|pair| pair.1)),
        "ratio": geometric_mean(pairs().map(|(ours, peer)| peer / ours)),
    })
}

fn costs(trials: &[Trial], peer: usize) -> Value {
    // Having no plan is dearer than any plan.
    let cost = |cost: Option<u64>| cost.unwrap_or(u64::MAX);
    let pairs =
        || trials.iter().filter_map(|trial| Some((cost(trial.ours.1), cost(trial.peers[peer]?.1))));
    json!({
        "capped": trials.len() - pairs().count(),
        "ours_cheaper": pairs().filter(|(ours, theirs)| ours < theirs).count(),
        "same_cost": pairs().filter(|(ours, theirs)| ours == theirs).count(),
        "ours_dearer": pairs().filter(|(ours, theirs)| ours > theirs).count(),
    })
}

pub fn compare(scene: &Scene) -> Result<Value, Box<dyn Error>> {
    let mut trials = Vec::new();
    for (task, steps) in sample(scene)? {
        let ours = time("ubaid", &task)?.ok_or("our planner met the cap")?;
        trials.push(Trial { steps, ours, peers: [time("dogoap", &task)?, time("goap", &task)?] });
    }
    Ok(json!({
        "all": figures(&trials, 0..=usize::MAX),
        "no_plan": figures(&trials, 0..=0),
        "one_step": figures(&trials, 1..=1),
        "two_or_three_steps": figures(&trials, 2..=3),
        "longer": figures(&trials, 4..=usize::MAX),
        "dogoap": costs(&trials, 0),
        "goap": costs(&trials, 1),
    }))
}
