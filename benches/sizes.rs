//! Times every command, and what the panel's actions cost the model, at four sizes of village:
//! `cargo bench --bench sizes`. Numbers after `--` choose other sizes.

use std::error::Error;
use std::hint::black_box;
use std::process::{Command, Stdio};
use std::time::Instant;

use indexmap::IndexMap;
use ubaid::content::{self, HOUR, MINUTE, Seed, Tick};
use ubaid::report::files;
use ubaid::report::search;
use ubaid::run::Run;
use ubaid::sim::{Edit, NeedChange, Simulation, VillagerId, Who};

/// No scene or test uses it.
const SEED: u64 = 106;
const SIZES: [u32; 4] = [100, 1_000, 10_000, 100_000];

const COMMANDS: [&str; 6] = [
    "simulate --days 0",
    "check",
    "simulate",
    "simulate --out run",
    "explain --villager 3 --at 08:00",
    "sweep --vary needs.hunger.drain=1,2 --days 1 --out sweep",
];
const DRAWING: [&str; 3] = [
    "shot --quality low --size 640x360",
    "record --quality low --size 640x360 --seconds 1 --out film.mp4",
    "portraits --quality low --faces --count 12",
];

/// Milliseconds at each size.
#[derive(Default)]
struct Table(IndexMap<String, Vec<f64>>);

impl Table {
    fn time<T>(&mut self, row: &str, work: impl FnOnce() -> T) -> T {
        let (milliseconds, outcome) = timed(work);
        self.add(row, milliseconds);
        outcome
    }

    fn add(&mut self, row: &str, milliseconds: f64) {
        self.0.entry(row.into()).or_default().push(milliseconds);
    }
}

fn timed<T>(work: impl FnOnce() -> T) -> (f64, T) {
    let started = Instant::now();
    let outcome = black_box(work());
    (1e3 * started.elapsed().as_secs_f64(), outcome)
}

fn commands(table: &mut Table, population: u32) -> Result<(), Box<dyn Error>> {
    let folder = tempfile::tempdir()?;
    for words in COMMANDS.iter().chain(DRAWING.iter().filter(|_| cfg!(feature = "view"))) {
        let mut command = Command::new(env!("CARGO_BIN_EXE_ubaid"));
        command.args(words.split(' ')).current_dir(&folder).stdout(Stdio::null());
        command.args([format!("--seed={SEED}"), format!("--population={population}")]);
        let output = table.time(&format!("`{words}`"), || command.output())?;
        if !output.status.success() {
            return Err(String::from_utf8_lossy(&output.stderr).into());
        }
    }
    Ok(())
}

/// At noon on the first day.
fn panel(table: &mut Table, population: u32) -> Result<(), Box<dyn Error>> {
    let mut scene = content::load("village", &[])?;
    (scene.seed, scene.population) = (Seed(SEED), population);
    let need = scene.needs.id("hunger").ok_or("there is no hunger")?;
    let mut run = Run::from(Simulation::new(scene)?);
    run.advance_to(Tick(12 * HOUR - 1));
    table.time("The hour's figures for the plots", || run.advance_to(Tick(12 * HOUR)));
    table.time("A search that finds nobody", || search(&run.simulation, "zz").count());
    table.time("Why this, and why not that", || run.simulation.explain(VillagerId(3), None));

    let file = tempfile::NamedTempFile::new()?.into_temp_path();
    table.time("Save", || files::replace(&file, &|file| run.save(file)))?;
    table.time("Load", || Run::load(&file))?;

    let empty = Edit::Need { who: Who::Everyone, need, change: NeedChange::Level(0.0) };
    table.time("Emptying everyone's hunger", || run.edit(empty))?;
    // A frame at the usual speed takes no more than a second of the clock.
    let seconds = (0..10 * MINUTE).map(|_| timed(|| run.advance_to(run.simulation.now() + 1)).0);
    table.add("The slowest second in the next ten minutes", seconds.fold(0.0, f64::max));
    table.time("Undo", || run.rewind(0));
    Ok(())
}

fn main() -> Result<(), Box<dyn Error>> {
    let chosen: Vec<u32> = std::env::args().filter_map(|word| word.parse().ok()).collect();
    let sizes = if chosen.is_empty() { &SIZES[..] } else { &chosen };
    let mut table = Table::default();
    for &population in sizes {
        commands(&mut table, population)?;
        panel(&mut table, population)?;
    }
    println!("{:68}{}", "ms", sizes.iter().map(|size| format!("{size:10}")).collect::<String>());
    for (row, times) in table.0 {
        println!("{row:68}{}", times.iter().map(|time| format!("{time:10.1}")).collect::<String>());
    }
    Ok(())
}
