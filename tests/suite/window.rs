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
use crate::tours::probe;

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
    window: Running,
    _server: Running,
    display: String,
    ubaid: Installed,
}

impl Visit {
    fn open(arguments: &str) -> Self {
        Self::open_in(Installed::new(), arguments)
    }

    fn open_in(ubaid: Installed, arguments: &str) -> Self {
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
        let display = format!(":{number}");
        let mut window =
            ubaid.command(&format!("{arguments} --quality low --size {width}x{height}"));
        let window = Running(
            window.env("DISPLAY", &display).env("UBAID_TRACE", "trace.jsonl").spawn().unwrap(),
        );
        let visit = Self { window, _server: server, display, ubaid };
        visit.wait_for("the panel", |frame| {
            frame["controls"]["Walk"].is_array()
                || frame["touring"] == true && frame["loading"] == false
        });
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
        self.wait_until("more frames", |frames| frames.len() > seen + 2)
    }

    fn move_pointer(&self, x: f64, y: f64) {
        self.input(&format!("mousemove {x:.0} {y:.0}"));
        self.settle();
    }

    /// Points a share of the way across a control of the panel.
    fn point_at(&self, name: &str, share: f64) {
        self.wait_for(name, |frame| frame["controls"][name].is_array());
        let rect = self.settle()["controls"][name].clone();
        let [left, top, right, bottom]: [f64; 4] = serde_json::from_value(rect).unwrap();
        self.move_pointer(left + share * (right - left), top.midpoint(bottom));
    }

    fn click(&self, name: &str) {
        self.point_at(name, 0.5);
        self.input("click 1");
        self.settle();
    }

    fn press(&self, key: &str, field: &str, value: impl Into<Value>) -> Value {
        self.input(&format!("key {key}"));
        let value = value.into();
        self.wait_for(field, |frame| frame[field] == value)
    }

    fn await_notice(&self, words: &str) -> Value {
        self.wait_for(words, |frame| frame["notice"].as_str().unwrap().contains(words))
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
fn a_visitor_picks_a_villager_empties_their_hunger_undoes_saves_loads_and_records() {
    // Someone outdoors, who stays at one task while the window opens and is not yet hungry.
    let [village, later] = [30, 45].map(|minute| village_at(TimeOfDay::new(7, minute)));
    let hunger = village.scene().needs.id("hunger").unwrap();
    let subject = village.villagers().zip(later.villagers()).find_map(|(one, then)| {
        let (body, still) = (one.body(village.now().0 as f64), then.body(later.now().0 as f64));
        let stays = matches!(body.doing, Doing::Performing { .. }) && body.doing == still.doing;
        let is_fed = then.level(hunger) > 0.6 && then.goal() != Some(Goal::Need(hunger));
        (stays && is_fed && body.position.surface == Surface::Ground).then_some(one)
    });
    let (id, name) = subject.map(|one| (one.id().0, one.name())).unwrap();

    let visit = Visit::open(&format!("--view villager:{id}"));
    visit.press("space", "paused", true);
    visit.click("✖");
    visit.move_pointer(f64::from(SIZE[0]) / 2.0, f64::from(SIZE[1]) / 2.0);
    let pointed = visit.settle();
    assert!(
        pointed["villager"].is_null() && pointed["pointed"].as_str().unwrap().starts_with(name)
    );
    visit.input("click 1");
    let before = visit.wait_for("the choice", |frame| frame["villager"] == id);
    assert_ne!(before["goal"], "hunger");

    // The drag strays over the village, and is still one edit that turns nothing.
    let empty = |control| {
        visit.point_at(control, 0.7);
        visit.input("mousedown 1");
        visit.point_at(control, 0.3);
        visit.move_pointer(f64::from(SIZE[0]) / 2.0, 200.0);
        visit.input("mouseup 1");
        let edited = visit.wait_for("the edit", |frame| frame["edits"] == 1);
        assert!(["time_s", "position", "yaw"].iter().all(|key| edited[key] == before[key]));
        visit.input("key space");
        let hungry = visit.wait_for("a new goal", |frame| frame["goal"] == "hunger");
        assert!(hungry["time_s"].as_u64().unwrap() - edited["time_s"].as_u64().unwrap() < 60);
        assert!(hungry["doing"].as_str().unwrap().starts_with("is hungry, so"));
        visit.press("space", "paused", true)
    };
    empty("hunger");
    visit.press("ctrl+z", "state_hash", before["state_hash"].clone());

    let tweaked = empty("level");
    visit.input("key ctrl+s");
    visit.await_notice("ubaid-001.ubaid");
    let replayed = visit.ubaid.succeeds("simulate ubaid-001.ubaid --replay --days 0");
    assert!(replayed.contains(tweaked["state_hash"].as_str().unwrap()));
    visit.click("Reset");
    assert_eq!(visit.settle()["state_hash"], before["state_hash"]);
    visit.click("Redo");
    assert_eq!(visit.settle()["state_hash"], tweaked["state_hash"]);
    // A tap on a slider's track sets it.
    visit.click("drain");
    assert_eq!(visit.settle()["edits"], 2);
    ["Files", "ubaid-001.ubaid", "Open"].into_iter().for_each(|control| visit.click(control));
    assert_eq!(visit.await_notice("Opened")["state_hash"], tweaked["state_hash"]);

    visit.press("r", "recording", true);
    let started = Instant::now();
    visit.input("keydown s");
    visit.wait_for("a walk", |frame| position(frame).distance(position(&before)) > 1.5);
    visit.input("keyup s search --name Ubaid windowsize 701 451");
    visit.settle();
    visit.settle();
    let least = started.elapsed().as_secs_f32();
    visit.input("key r");
    visit.await_notice("ubaid-001.mp4");
    let video = probe(&visit.ubaid.path("ubaid-001.mp4"));
    assert_eq!(video[..3], ["h264", "800", "500"]);
    // It keeps true time, however few frames were drawn.
    assert!(video[3].parse::<f32>().unwrap() > 0.8 * 30.0 * least, "{video:?} for {least} s");
    visit.input("key p");
    visit.await_notice("ubaid-001.png");
}

#[test]
#[ignore = "needs a Vulkan driver, Xvfb and xdotool"]
fn a_visitor_walks_into_a_house_types_in_peace_and_tries_each_camera() {
    let village = village_at(TimeOfDay::new(7, 30));
    let house = &village.settlement().buildings[0];
    let (door, inward) = house.entrances().next().unwrap();
    let (start, yaw) = (door - 1.2 * inward, inward.x.atan2(-inward.y).to_degrees());
    let mut visit =
        Visit::open(&format!("--view={},{},{},{yaw},0", start.x, house.floor + 1.55, start.y));
    assert_eq!(visit.settle()["surface"], "Ground");
    visit.input("keydown Up");
    visit.wait_for("a room", |frame| frame["surface"]["Room"][0] == 0);
    visit.input("keyup Up");

    visit.click("search");
    let before = visit.settle();
    visit.input("type wards3");
    let typed = visit.settle();
    assert!(position(&typed).distance(position(&before)) < 0.01);
    assert!(typed["recording"] == false && typed["camera"] == "Walk");
    visit.input("key Escape");
    visit.settle();

    visit.move_pointer(300.0, 250.0);
    visit.input("mousedown 1");
    visit.settle();
    visit.move_pointer(400.0, 250.0);
    visit.input("mouseup 1");
    assert!(visit.settle()["yaw"].as_f64().unwrap() > before["yaw"].as_f64().unwrap() + 0.2);
    visit.press("Tab", "captured", true);
    visit.press("Escape", "captured", false);
    for (key, camera) in
        [("4", "Follow"), ("5", "Eyes"), ("3", "Overview"), ("2", "Fly"), ("1", "Walk")]
    {
        visit.press(key, "camera", camera);
    }
    // The game hides someone's goals until they are guessed at.
    ["Find", "Guess a character"].into_iter().for_each(|control| visit.click(control));
    assert!(visit.settle()["controls"]["image"].is_null());
    ["Selfish?", "Spiteful"].into_iter().for_each(|control| visit.click(control));
    let revealed = visit.settle();
    assert!(revealed["controls"]["image"].is_array() && revealed["edits"] == 1);
    ["⚙", "invert"].into_iter().for_each(|control| visit.click(control));
    let settings = std::fs::read_to_string(visit.ubaid.path("config/ubaid/settings.ron")).unwrap();
    assert!(settings.contains("inverts_mouse: true"));

    // Ctrl-C in mid-take.
    visit.press("r", "recording", true);
    visit.settle();
    visit.settle();
    Command::new("kill").args(["-INT", &visit.window.0.id().to_string()]).status().unwrap();
    assert!(visit.window.0.wait().unwrap().success());
    assert!(probe(&visit.ubaid.path("ubaid-001.mp4"))[3].parse::<u32>().unwrap() > 2);
}

#[test]
#[ignore = "needs a Vulkan driver, Xvfb and xdotool"]
fn a_kiosk_saves_nothing_and_starts_afresh_when_it_is_left() {
    let visit = Visit::open("--kiosk --idle 6 --population 20");
    visit.press("space", "touring", false);
    ["Village", "World", "Drought"].into_iter().for_each(|control| visit.click(control));
    assert_eq!(visit.settle()["edits"], 1);
    visit.input("key r p ctrl+s h");
    let left = visit.wait_for("the tour", |frame| frame["touring"] == true);
    assert!(left["edits"] == 0 && left["recording"] == false);
    // The program and the trace.
    assert_eq!(std::fs::read_dir(visit.ubaid.path("")).unwrap().count(), 2);
    // The last visitor hid the panel, and the next has it back.
    visit.press("space", "touring", false);
    let next = visit.wait_for("the panel", |frame| frame["controls"]["Walk"].is_array());
    assert_eq!(next["notice"], "");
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

#[test]
#[ignore = "needs a Vulkan driver, Xvfb and xdotool"]
fn a_visitor_is_hailed_talks_changes_a_character_takes_it_over_and_drops_in_another() {
    let mut village = Simulation::new(content::load("hosts", &[]).unwrap()).unwrap();
    village.advance_to(Tick::at(1, TimeOfDay::new(8, 40)));
    let visit = Visit::open("hosts --at 08:40 --view villager:0");
    let hailed = visit
        .wait_until("a greeting", |frames| frames.iter().any(|frame| frame["said"].is_string()));
    assert!(hailed["edits"] == 0 && hailed["time_s"].as_u64().unwrap() < village.now().0 + 60 * 8);
    visit.press("space", "paused", true);

    ["Character", "Ready-made", "Timid", "Threaten"]
        .into_iter()
        .for_each(|control| visit.click(control));
    let threatened = visit.settle();
    assert!(
        ["Please, no!", "Do not hurt me!"].iter().any(|line| threatened["said"] == *line),
        "{threatened}"
    );
    assert_eq!(threatened["edits"], 2);

    ["Take over", "Choose what to do", "Drink"]
        .into_iter()
        .for_each(|control| visit.click(control));
    let directed = visit.press("space", "goal", "direction");
    assert!(
        directed["camera"] == "Follow" && directed["doing"].as_str().unwrap().ends_with("drink")
    );
    ["Let go", "Village", "World", "Give a character", "+ potter"]
        .into_iter()
        .for_each(|control| visit.click(control));
    let added = visit.settle();
    assert!(added["population"] == 6 && added["edits"] == 6, "{added}");
}

#[test]
#[ignore = "needs a Vulkan driver, Xvfb and xdotool"]
fn saving_the_scene_reloads_it_and_a_mistake_keeps_the_village() {
    let ubaid = Installed::new();
    let path = ubaid.path("mine.ron");
    let save = |lines: &str| {
        std::fs::write(&path, format!("(extends: \"village\", population: 30, {lines})")).unwrap()
    };
    save("");
    let visit = Visit::open_in(ubaid, "mine.ron --at 09:00 --view villager:3");
    let before = visit.press("space", "paused", true);

    save("needs: {\"hunger\": (drian: 2)}");
    let kept = visit.wait_for("the mistake", |frame| frame["controls"]["Dismiss"].is_array());
    assert_eq!(kept["state_hash"], before["state_hash"]);

    let hive = r#""hive": (actions: ["look"], slots: 1, layout: Ring(radius: 1), capacity: 9, placed: [Lanes(count: 1)])"#;
    save(&format!("site: (household: 6), objects: {{{hive}}}"));
    visit.await_notice("Reloaded mine.ron.");
    let after = visit.settle();
    assert!(
        after["time_s"] == before["time_s"]
            && after["edits"] == 1
            && after["controls"]["Dismiss"].is_null()
    );
    // It lists a stock that the first rules did not have.
    ["Village", "World"].into_iter().for_each(|control| visit.click(control));
    visit.press("ctrl+z", "state_hash", before["state_hash"].clone());
}
