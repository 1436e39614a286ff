//! Ways to set up and watch a run.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::process::{Command, Output};
use std::time::Duration;

use tempfile::TempDir;
use ubaid::content::{self, DAY, ItemId, NeedId, Scene, Tick};
use ubaid::report::Summary;
use ubaid::sim::{Edit, Event, Happening, NeedChange, Simulation, Villager, VillagerId, Who};

/// A built-in scene with each `PATH=VALUE` set.
pub fn scene(name: &str, changes: &[&str]) -> Scene {
    let overrides: Vec<_> = changes.iter().map(|change| change.parse().unwrap()).collect();
    content::load(name, &overrides).unwrap_or_else(|error| panic!("{error}"))
}

pub fn paper_scene(changes: &[&str]) -> Scene {
    scene("paper", changes)
}

pub fn village(changes: &[&str]) -> Simulation {
    Simulation::new(scene("village", changes)).unwrap()
}

/// Loads the first of some files, which are written to a folder of their own.
pub fn load_files(files: &[(&str, &[u8])]) -> Result<Scene, String> {
    let folder = TempDir::new().unwrap();
    for (name, bytes) in files {
        std::fs::write(folder.path().join(name), bytes).unwrap();
    }
    content::load(folder.path().join(files[0].0).to_str().unwrap(), &[])
        .map_err(|error| error.to_string())
}

/// Runs a tick at a time until an event passes `pick`.
pub fn run_until<T>(
    simulation: &mut Simulation,
    pick: impl Fn(&Simulation, &Event) -> Option<T>,
) -> T {
    let limit = simulation.now() + 6 * DAY;
    while simulation.now() < limit {
        let events = events_until(simulation, simulation.now() + 1);
        if let Some(found) = events.iter().find_map(|event| pick(simulation, event)) {
            return found;
        }
    }
    panic!("it never happened");
}

pub fn paper(changes: &[&str]) -> Simulation {
    Simulation::new(paper_scene(changes)).unwrap()
}

pub fn days(count: u64) -> Tick {
    Tick(count * DAY)
}

pub fn events_until(simulation: &mut Simulation, end: Tick) -> Vec<Event> {
    let mut events = Vec::new();
    simulation.advance_observing(end, |event| events.push(event.clone()));
    events
}

pub fn summary_after(mut simulation: Simulation, count: u64) -> Summary {
    simulation.advance_to(days(count));
    Summary::new(&simulation, &[], Duration::ZERO)
}

pub fn need(simulation: &Simulation, name: &str) -> NeedId {
    simulation.scene().needs.id(name).unwrap()
}

pub fn change(simulation: &mut Simulation, who: Who, name: &str, change: NeedChange) {
    simulation.edit(Edit::Need { who, need: need(simulation, name), change }).unwrap();
}

/// A count for each item that someone owns, carried or stored.
#[derive(Debug, Default, PartialEq)]
pub struct Holdings(BTreeMap<ItemId, i64>);

impl Holdings {
    pub fn of(&self, item: ItemId) -> i64 {
        self.0.get(&item).copied().unwrap_or(0)
    }

    pub fn add(&mut self, item: ItemId, count: i64) {
        self.0.insert(item, self.of(item) + count);
        self.0.retain(|_, count| *count != 0);
    }
}

pub fn holdings(villager: Villager) -> Holdings {
    let mut holdings = Holdings::default();
    for (item, count) in villager.carried().chain(villager.stored()) {
        holdings.add(item, count.into());
    }
    holdings
}

/// One villager's events, in order.
pub fn diary(events: &[Event], id: VillagerId) -> Vec<&Event> {
    events.iter().filter(|event| event.villager == id).collect()
}

/// The name of the action that an event finishes.
pub fn finished<'a>(scene: &'a Scene, event: &Event) -> Option<&'a str> {
    match event.what {
        Happening::Done(action) => Some(scene.actions.name(action)),
        _ => None,
    }
}

/// The standard deviation.
pub fn deviation(values: &[f32]) -> f32 {
    let mean = values.iter().sum::<f32>() / values.len() as f32;
    (values.iter().map(|value| (value - mean).powi(2)).sum::<f32>() / values.len() as f32).sqrt()
}

/// Pearson's coefficient.
pub fn correlation(pairs: impl Iterator<Item = (f32, f32)>) -> f32 {
    let (left, right): (Vec<_>, Vec<_>) = pairs.unzip();
    let sums: Vec<_> = left.iter().zip(&right).map(|(left, right)| left + right).collect();
    let [left, right, sums] = [left, right, sums].map(|values| deviation(&values));
    (sums * sums - left * left - right * right) / (2.0 * left * right)
}

/// The binary, copied alone into an empty folder, with no display.
pub struct Installed {
    folder: TempDir,
}

impl Installed {
    pub fn new() -> Self {
        let folder = TempDir::new_in(env!("CARGO_TARGET_TMPDIR")).unwrap();
        let installed = Self { folder };
        // A link is a copy that no thread holds open for writing while another starts a process.
        std::fs::hard_link(env!("CARGO_BIN_EXE_ubaid"), installed.binary()).unwrap();
        installed
    }

    fn binary(&self) -> PathBuf {
        self.path(format!("ubaid{}", std::env::consts::EXE_SUFFIX))
    }

    pub fn path(&self, name: impl AsRef<Path>) -> PathBuf {
        self.folder.path().join(name)
    }

    pub fn command(&self, arguments: &str) -> Command {
        let mut command = Command::new(self.binary());
        command.args(arguments.split_whitespace()).current_dir(self.folder.path());
        command.env("XDG_CONFIG_HOME", self.path("config"));
        for name in ["DISPLAY", "WAYLAND_DISPLAY", "CARGO_MANIFEST_DIR"] {
            command.env_remove(name);
        }
        command
    }

    /// What it prints.
    pub fn succeeds(&self, arguments: &str) -> String {
        let Output { status, stdout, stderr } = self.command(arguments).output().unwrap();
        assert!(status.success(), "`{arguments}` failed: {}", String::from_utf8_lossy(&stderr));
        String::from_utf8(stdout).unwrap()
    }

    /// Checks that it exits with status 2, printing nothing but an error with each of `words`.
    pub fn refuses(&self, arguments: &str, words: &[&str]) {
        let Output { status, stdout, stderr } = self.command(arguments).output().unwrap();
        let error = String::from_utf8_lossy(&stderr);
        assert_eq!(status.code(), Some(2), "`{arguments}`: {error}");
        assert!(stdout.is_empty());
        for word in words {
            assert!(error.contains(word), "`{arguments}` does not say `{word}`: {error}");
        }
    }
}
