//! The real window under Xvfb, driven by real key presses and clicks.

use std::io::{BufRead, BufReader};
use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};

use glam::Vec3;
use serde_json::Value;
use ubaid::content::{self, Tick, TimeOfDay};
use ubaid::settlement::Surface;
use ubaid::sim::{Doing, Goal, Simulation};

use crate::support::Installed;

const SIZE: [u32; 2] = [800, 500];
/// A software driver compiles shaders slowly. Nothing waits this long unless it has failed.
const PATIENCE: Duration = Duration::from_secs(180);

struct Running(Child);

impl Drop for Running {
    fn drop(&mut self) {
        self.0.kill().ok();
        self.0.wait().ok();
    }
}

struct Visit {
    _window: Running,
    _server: Running,
    display: String,
    ubaid: Installed,
}

impl Visit {
    fn open(arguments: &str) -> Self {
        let [width, height] = SIZE;
        let mut server = Command::new("Xvfb");
        server.args([
            "-displayfd",
            "1",
            "-nolisten",
            "tcp",
            "-screen",
            "0",
            &format!("{width}x{height}x24"),
        ]);
        let mut server = Running(server.stdout(Stdio::piped()).spawn().expect("Xvfb is installed"));
        let number =
            BufReader::new(server.0.stdout.take().unwrap()).lines().next().unwrap().unwrap();
        let (display, ubaid) = (format!(":{number}"), Installed::new());
        let mut window =
            ubaid.command(&format!("{arguments} --quality low --size {width}x{height}"));
        let window = Running(
            window.env("DISPLAY", &display).env("UBAID_TRACE", "trace.jsonl").spawn().unwrap(),
        );
        let visit = Self { _window: window, _server: server, display, ubaid };
        visit.wait_for("the panel", |frame| frame["sliders"]["level"].is_array());
        // With no window manager, nothing else gives the window the keyboard.
        visit.input("search --name Ubaid windowmove 0 0 windowfocus");
        visit.settle();
        visit
    }

    fn input(&self, words: &str) {
        let status =
            Command::new("xdotool").args(words.split(' ')).env("DISPLAY", &self.display).status();
        assert!(status.expect("xdotool is installed").success());
    }

    fn frames(&self) -> Vec<Value> {
        let trace = std::fs::read_to_string(self.ubaid.path("trace.jsonl")).unwrap_or_default();
        trace.lines().filter_map(|line| serde_json::from_str(line).ok()).collect()
    }

    fn wait_until(&self, what: &str, has_happened: impl Fn(&[Value]) -> bool) -> Value {
        let started = Instant::now();
        loop {
            let mut frames = self.frames();
            if !frames.is_empty() && has_happened(&frames) {
                return frames.pop().unwrap();
            }
            assert!(
                started.elapsed() < PATIENCE,
                "gave up waiting for {what}: {:?}",
                frames.last()
            );
            std::thread::sleep(Duration::from_millis(50));
        }
    }

    fn wait_for(&self, what: &str, shows: impl Fn(&Value) -> bool) -> Value {
        self.wait_until(what, |frames| shows(&frames[frames.len() - 1]))
    }

    /// Lets a few frames pass.
    fn settle(&self) -> Value {
        let seen = self.frames().len();
        self.wait_until("more frames", |frames| frames.len() > seen + 3)
    }

    fn move_pointer(&self, x: f64, y: f64) {
        self.input(&format!("mousemove {x:.0} {y:.0}"));
        self.settle();
    }
}

fn position(frame: &Value) -> Vec3 {
    serde_json::from_value(frame["position"].clone()).unwrap()
}

fn village_at(time: TimeOfDay) -> Simulation {
    let mut simulation = Simulation::new(content::load("village", &[]).unwrap()).unwrap();
    simulation.advance_to(Tick::at(1, time));
    simulation
}

#[test]
#[ignore = "needs a Vulkan driver, Xvfb and xdotool"]
fn a_visitor_picks_a_villager_moves_a_slider_walks_and_records() {
    // Someone outdoors, who stays at one task while the window opens and is not yet hungry.
    let [village, later] = [30, 45].map(|minute| village_at(TimeOfDay::new(7, minute)));
    let hunger = village.scene().needs.id("hunger").unwrap();
    let subject = village.villagers().zip(later.villagers()).find_map(|(one, then)| {
        let (body, still) = (one.body(village.now().0 as f64), then.body(later.now().0 as f64));
        let stays = matches!(body.doing, Doing::Performing { .. }) && body.doing == still.doing;
        let is_fed = then.level(hunger) > 0.6 && then.goal() != Some(Goal::Need(hunger));
        (stays && is_fed && body.position.surface == Surface::Ground).then_some(one)
    });
    let id = subject.unwrap().id().0;

    let visit = Visit::open(&format!("--view villager:{id}"));
    visit.input("key space");
    visit.wait_for("the pause", |frame| frame["paused"] == true);
    visit.move_pointer(f64::from(SIZE[0]) / 2.0, f64::from(SIZE[1]) / 2.0);
    visit.input("click 1");
    visit.wait_for("the choice", |frame| frame["villager"] == id);
    let before = visit.settle();
    assert_ne!(before["goal"], "hunger");

    let [left, top, _, bottom]: [f64; 4] =
        serde_json::from_value(before["sliders"]["level"].clone()).unwrap();
    visit.move_pointer(left + 70.0, top.midpoint(bottom));
    visit.input("mousedown 1");
    visit.settle();
    visit.move_pointer(left - 5.0, top.midpoint(bottom));
    visit.input("mouseup 1");
    let edited = visit.settle();
    assert!(edited["edits"].as_u64() > Some(0));
    assert_eq!(
        (&edited["time_s"], &edited["position"], &edited["yaw"]),
        (&before["time_s"], &before["position"], &before["yaw"])
    );
    visit.input("key space");
    let hungry = visit.wait_for("a new goal", |frame| frame["goal"] == "hunger");
    assert!(hungry["time_s"].as_u64().unwrap() - edited["time_s"].as_u64().unwrap() < 60);

    visit.input("key r");
    visit.wait_for("the recording", |frame| frame["recording"] == true);
    visit.input("keydown s");
    visit.wait_for("a walk", |frame| position(frame).distance(position(&before)) > 1.5);
    visit.input("keyup s");
    visit.settle();
    visit.input("key r");
    visit.wait_for("the end of the recording", |frame| frame["recording"] == false);
    let mut probe = Command::new("ffprobe");
    probe.args(
        "-v error -count_frames -show_entries stream=codec_name,nb_read_frames -of csv=p=0"
            .split(' '),
    );
    let report =
        String::from_utf8(probe.arg(visit.ubaid.path("ubaid-001.mp4")).output().unwrap().stdout)
            .unwrap();
    assert!(
        report
            .trim()
            .strip_prefix("h264,")
            .is_some_and(|frames| frames.parse::<u32>().unwrap() > 2),
        "{report}"
    );
}

#[test]
#[ignore = "needs a Vulkan driver, Xvfb and xdotool"]
fn a_wall_stops_the_visitor() {
    let village = village_at(TimeOfDay::new(7, 30));
    let house = &village.settlement().buildings[0];
    let (hall, ahead) = (house.rooms[0], house.outline.axis.perp());
    let start = hall.to_world(glam::vec2(0.0, hall.half.y - 2.5));
    let yaw = ahead.x.atan2(-ahead.y).to_degrees();
    let visit = Visit::open(&format!(
        "explore --view={},{},{},{yaw},0",
        start.x,
        house.floor + 1.55,
        start.y
    ));

    visit.input("keydown w");
    let from_wall = |frame: &Value| {
        hall.half.y - hall.to_local(glam::vec2(position(frame).x, position(frame).z)).y
    };
    visit.wait_for("the wall", |frame| from_wall(frame) < 0.4);
    visit.settle();
    assert!((0.1..0.4).contains(&from_wall(&visit.settle())));
}
