//! Tours: their files, and what they film.

use std::{fs, process::Command, time::Duration};

use glam::Vec3;
use ubaid::capture::tour::{Camera, Shot, Subject, Tour, built_in_tours, busy_morning};
use ubaid::content::{HOUR, Tick};
use ubaid::sim::{Doing, Simulation, VillagerId};
use ubaid::view::Pose;

use crate::support::{Installed, scene, village};

fn load(bytes: &[u8]) -> Result<Tour, String> {
    let file = tempfile::Builder::new().suffix(".ron").tempfile().unwrap();
    fs::write(file.path(), bytes).unwrap();
    Tour::load(file.path().to_str().unwrap(), &village(&["population=10"]))
        .map_err(|error| error.to_string())
}

/// The codec, width, height and number of frames that ffprobe finds.
pub fn probe(path: &std::path::Path) -> Vec<String> {
    let options = "-v error -count_frames -show_entries stream=codec_name,width,height,nb_read_frames -of csv=p=0";
    let report = Command::new("ffprobe").args(options.split(' ')).arg(path).output().unwrap();
    String::from_utf8(report.stdout).unwrap().trim().split(',').map(String::from).collect()
}

#[test]
fn every_built_in_tour_fits_every_scene() {
    for name in ["village", "paper", "madhhur"] {
        let simulation = Simulation::new(scene(name, &[])).unwrap();
        for tour in built_in_tours() {
            assert!(Tour::load(tour, &simulation).unwrap().seconds() > 25.0, "{tour} on {name}");
        }
    }
}

#[test]
fn a_draft_reads_back_as_it_was_made_however_it_is_saved() {
    let key = Pose {
        eye: Vec3::new(1.5, 4.25, -3.0),
        yaw: 90_f32.to_radians(),
        pitch: -10_f32.to_radians(),
    };
    let path = Shot {
        caption: "\"Ḫa\" \\ {time}".into(),
        speed: 64.0,
        ..Shot::new(3.5, Camera::Path(vec![key; 2]))
    };
    let follow = Shot::new(2.0, Camera::Follow(Subject::Villager(VillagerId(4))));
    let draft = Tour { at: "09:15".parse().ok(), shots: vec![path, follow] };
    let text = draft.to_ron();
    let notepad = format!("\u{feff}{}", text.replace('\n', "\r\n"));
    let wide: Vec<_> = notepad.encode_utf16().flat_map(u16::to_le_bytes).collect();
    for bytes in [text.as_bytes(), notepad.as_bytes(), &wide] {
        assert_eq!(load(bytes).unwrap(), draft);
    }
}

#[test]
fn a_faulty_tour_is_refused_with_its_line_and_cause() {
    for (shot, cause) in [
        ("(seconds: 0)", "a number from 0.1"),
        ("(seconds: 2, captoin: \"a\")", "did you mean `caption`"),
        ("(seconds: 2, camera: View(name: \"harbour\"))", "no view called `harbour`"),
        ("(seconds: 2, camera: Path(keys: []))", "at least one key"),
        ("(seconds: 2, camera: Follow(who: Villager(id: 10)))", "no villager 10"),
        ("(seconds: 2, at: \"25:00\")", "HH:MM"),
        ("(seconds: 2, tweaks: [Need(name: \"hungr\", level: 0)])", "did you mean `hunger`"),
        ("(seconds: 2, tweaks: [Need(name: \"hunger\")])", "exactly one of"),
        ("(seconds: 2, tweaks: [Event(name: \"boar\", after: 3)])", "from 0 to 2"),
    ] {
        let error = load(format!("(shots: [\n{shot}\n])").as_bytes()).unwrap_err();
        assert!(error.contains(cause) && error.contains(".ron:2"), "{shot}: {error}");
    }
    assert!(load(b"(shots: [])").unwrap_err().contains("has a shot"));
}

#[test]
fn on_any_seed_the_window_opens_to_three_crafts_and_a_trade_within_a_minute() {
    for seed in 1..=20 {
        let mut simulation = village(&[&format!("seed={seed}")]);
        simulation.advance_to(Tick(7 * HOUR + HOUR / 2));
        let opening = busy_morning(&simulation);
        assert!(opening < Tick(11 * HOUR), "seed {seed} opens at {opening}");
        // The seconds on screen at which the welcome turns to the first craft, and to the trade.
        let [crafts, trades] = [(6, false), (38, true)].map(|(seconds, is_trade)| {
            simulation.advance_to(opening + 8 * seconds);
            let is_busy = |doing| match doing {
                Doing::Performing { action, .. } => {
                    let action = &simulation.scene().actions[action];
                    action.is_trade == is_trade
                        && (is_trade || action.skill.is_some() || action.draws > 0.0)
                }
                _ => false,
            };
            let busy = simulation
                .villagers()
                .filter(|one| is_busy(one.body(simulation.now().0 as f64).doing));
            busy.map(|one| one.role()).collect::<std::collections::BTreeSet<_>>().len()
        });
        assert!(crafts >= 3 && trades >= 2, "seed {seed}: {crafts} crafts, {trades} trading roles");
    }
}

#[test]
#[ignore = "needs a Vulkan driver"]
fn a_tour_cuts_on_its_frame_lapses_time_and_makes_its_tweaks() {
    let ubaid = Installed::new();
    let tour = r#"(at: "10:00", shots: [
        (seconds: 1, camera: Orbit(from: 0, to: 20), until: "11:00"),
        (seconds: 1, at: "12:00", camera: Follow(who: Role(name: "potter")), caption: "{name} {doing}",
         tweaks: [Need(after: 0.25, name: "thirst", who: Same, level: 0)]),
    ])"#;
    fs::write(ubaid.path("tour.ron"), tour).unwrap();
    let mut record = ubaid.command(
        "record --population 20 --tour tour.ron --fps 4 --size 320x180 --panel --out tour.mp4",
    );
    assert!(record.env("UBAID_TRACE", "trace.jsonl").status().unwrap().success());
    assert_eq!(probe(&ubaid.path("tour.mp4")), ["h264", "320", "180", "8"]);
    let trace = fs::read_to_string(ubaid.path("trace.jsonl")).unwrap();
    let frames: Vec<serde_json::Value> =
        trace.lines().map(|line| serde_json::from_str(line).unwrap()).collect();
    let frames = &frames[frames.len() - 8..];
    let seconds: Vec<_> =
        frames.iter().map(|frame| frame["time_s"].as_u64().unwrap() - 10 * HOUR).collect();
    assert_eq!(seconds, [0, 900, 1800, 2700, 7200, 7202, 7204, 7206]);
    assert!(frames[3]["camera"] == "Walk" && frames[4]["camera"] == "Follow");
    assert!(frames[4]["edits"] == 0 && frames[5]["edits"] == 1 && frames[7]["goal"] == "thirst");
}

#[test]
#[ignore = "needs a Vulkan driver"]
#[cfg(target_os = "linux")]
fn an_interrupted_or_killed_recording_plays_and_a_full_disk_is_reported() {
    let ubaid = Installed::new();
    fs::write(ubaid.path("old.mp4"), "precious").unwrap();
    let record = |out: &str| {
        ubaid.command(&format!(
            "record --population 4 --seconds 9000 --fps 2 --size 96x64 --force --out {out}"
        ))
    };
    let videos = || {
        let paths = fs::read_dir(ubaid.path("")).unwrap().map(|entry| entry.unwrap().path());
        paths.filter(|path| {
            path.extension().is_some_and(|it| it == "mp4") && !path.ends_with("old.mp4")
        })
    };
    for (signal, out) in [("-INT", "old.mp4"), ("-KILL", "new.mp4")] {
        let mut child = record(out).spawn().unwrap();
        while !videos().any(|path| path.metadata().unwrap().len() > 4000) {
            assert!(child.try_wait().unwrap().is_none());
            std::thread::sleep(Duration::from_millis(100));
        }
        Command::new("kill").args([signal, &child.id().to_string()]).status().unwrap();
        assert!(!child.wait().unwrap().success());
        let take = videos().next().unwrap();
        assert!(probe(&take)[3].parse::<u32>().unwrap() >= 2);
        fs::remove_file(take).unwrap();
    }
    assert_eq!(fs::read(ubaid.path("old.mp4")).unwrap(), b"precious");

    std::os::unix::fs::symlink("/dev/full", ubaid.path("full.mp4")).unwrap();
    let outcome = record("full.mp4").output().unwrap();
    assert_eq!(outcome.status.code(), Some(1));
    assert!(String::from_utf8_lossy(&outcome.stderr).contains("No space left"));
}

#[test]
fn a_built_in_tour_can_be_copied_reworded_as_notepad_would_and_checked() {
    let ubaid = crate::support::Installed::new();
    ubaid.succeeds("new lesson --tour day");
    let text = std::fs::read_to_string(ubaid.path("lesson/day.ron")).unwrap();
    let reworded = format!("\u{feff}{}", text.replace("{doing}", "’s café").replace('\n', "\r\n"));
    std::fs::write(ubaid.path("mine.ron.txt"), reworded).unwrap();
    ubaid.refuses("record --tour mine.ron --out film.mp4", &["saved as mine.ron.txt"]);
    assert!(ubaid.succeeds("check mine.ron.txt").contains("sound tour"));
    std::fs::write(ubaid.path("bad.ron"), text.replace("caption", "captoin")).unwrap();
    ubaid.refuses("check bad.ron", &["did you mean `caption`"]);
    std::fs::write(ubaid.path("bad.ron"), r#"(shots: [(seconds: 1, caption: "{naem}")])"#).unwrap();
    ubaid.refuses("check bad.ron", &["shot 1", "`naem`", "name", "will play"]);
    ubaid.refuses("new lesson --tour day", &["exists"]);
    ubaid.refuses("new lesson --tour dya", &["unknown tour"]);
}
