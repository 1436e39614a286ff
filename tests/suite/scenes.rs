//! Loading scenes: users' own files, overrides, and mistakes.

use rand::RngExt;
use ubaid::content::{self, HOUR, MAX_FILE_BYTES, Scene, Seed, Tick};
use ubaid::sim::Simulation;

use crate::support::{days, events_until, finished, load_files, paper_scene};

/// A scene that extends `paper`, with `line` as its third line.
fn load_with(line: &str) -> Result<Scene, String> {
    load_files(&[("mine.ron", format!("(\n    extends: \"paper\",\n    {line}\n)\n").as_bytes())])
}

/// Its rules, without the text that they were read from, and the state that they lead to.
fn bytes_of(scene: &Scene) -> Vec<u8> {
    let mut simulation = Simulation::new(scene.clone()).unwrap();
    simulation.advance_to(Tick(9 * HOUR));
    let rules = Scene { text: String::new(), ..scene.clone() };
    postcard::to_vec(&(rules, simulation.state_hash().to_string())).unwrap()
}

#[test]
fn every_built_in_scene_runs() {
    for name in content::built_in_scenes() {
        let mut simulation = Simulation::new(content::load(name, &[]).unwrap()).unwrap();
        assert_eq!(simulation.scene().name, name);
        assert!(!events_until(&mut simulation, days(1)).is_empty());
    }
}

#[test]
fn a_file_and_an_override_make_the_same_change() {
    let from_file = load_with(r#"needs: {"hunger": (drain: 2, fatal_after_days: None)},"#).unwrap();
    assert_eq!(
        bytes_of(&from_file),
        bytes_of(&paper_scene(&["needs.hunger.drain=2.0", "needs.hunger.fatal_after_days=None"]))
    );
    assert_ne!(bytes_of(&from_file), bytes_of(&paper_scene(&[])));
}

#[test]
fn a_new_role_needs_only_data() {
    let gatherer = r#"(
        items: {"dates": (meets: {"hunger": 0.3})},
        actions: {"pick_dates": (minutes: 20, gives: {"dates": 2}), "eat_dates": (minutes: 5, eats: {"dates": 1})},
        objects: {"palm": (actions: ["look", "pick_dates", "eat_dates"])},
        roles: {"gatherer": (inherits: "villager", share: 10, may: ["pick_dates", "eat_dates"])},
    )"#;
    let scene = load_files(&[
        ("scene.ron", br#"(extends: ["paper", "dates.ron"])"#),
        ("dates.ron", gatherer.as_bytes()),
    ]);
    let mut simulation = Simulation::new(scene.unwrap()).unwrap();
    let events = events_until(&mut simulation, days(2));
    assert!(
        events
            .iter()
            .filter(|event| finished(simulation.scene(), event) == Some("eat_dates"))
            .count()
            > 20
    );
}

#[test]
fn a_file_as_people_save_it_loads_like_a_clean_one() {
    let text =
        "// Деревня\n(\n    extends: \"paper\",\n    name: \"قرية\",\n    population: 40,\n)\n";
    let clean = bytes_of(&load_files(&[("scene.ron", text.as_bytes())]).unwrap());
    let marked = format!("\u{feff}{text}");
    for saved in [
        marked.clone().into_bytes(),
        marked.encode_utf16().flat_map(u16::to_le_bytes).collect(),
        marked.encode_utf16().flat_map(u16::to_be_bytes).collect(),
        text.replace('\n', "\r\n").replace("    ", "\t").into_bytes(),
        text.replace('\n', "\r").into_bytes(),
        text.replace("40", "40.0").into_bytes(),
        text.replace("(\n", "Scene(\n").into_bytes(),
    ] {
        assert_eq!(bytes_of(&load_files(&[("村 1.ron", &saved)]).unwrap()), clean);
    }
}

#[test]
fn a_mistake_is_reported_with_its_file_line_and_cause() {
    for (line, cause) in [
        (r#"needs: {"hunger": (drian: 2)},"#, "unknown field `drian`; did you mean `drain`?"),
        (r#"needs: {"hunger": (drain: -1)},"#, "a number from 0 to 100"),
        (r#"needs: {"hunger": (drain: NaN)},"#, "a number from 0 to 100"),
        (r#"needs: {"hunger": (drain: inf)},"#, "a number from 0 to 100"),
        (r#"needs: {"hunger": (drain: "2")},"#, "a number from 0 to 100"),
        (r#"needs: {"hunger": (drain: 1,5)},"#, "decimals with a point"),
        (r#"needs: {"hunger": (drain: 1, drain: 2)},"#, "`drain` is given twice"),
        (r#"needs: {"hunger": (critical: 0.9)},"#, "`critical` must be below `satisfied`"),
        (r#"needs: {"hunger": (motive: Logistik(max: 1))},"#, "did you mean `Logistic`?"),
        (r#"needs: {"hungr": (drain: 2)},"#, "missing here: `critical`, `satisfied`, `motive`"),
        (r#"name: “mine”,"#, "straight quotes"),
        (r#"population: 250001,"#, "limit of 250000"),
        (r#"population: 2.5,"#, "a whole number"),
        (
            r#"roles: {"fisher": (may: ["catch_fsh"])},"#,
            "unknown action `catch_fsh`; did you mean `catch_fish`?",
        ),
        (r#"actions: {"cook_fish": (gives: {"fsh": 1})},"#, "unknown item `fsh`"),
        (r#"actions: {"cook_fish": (minutes: -5)},"#, "a number from 0 to"),
        (
            r#"genetics: (founders: {"ulumdu": (genes: {"stature": 3})}),"#,
            "for `stature`, a number from 1.5 to 1.79",
        ),
        (
            r#"genetics: (founders: {"ulumdu": (carries: {"balding": 2})}),"#,
            "for `balding`, a number from 0 to 1",
        ),
        (
            r#"genetics: (founders: {"ulumdu": (carries: {"beard": 1})}),"#,
            "`beard` is not among the `skipping` genes",
        ),
        (r#"genetics: (founders: {}),"#, "a woman and a man are needed, and there are none"),
        (r#"genetics: (founders: {"nanshara": None}),"#, "none has `sex: Female`"),
        (r#"genetics: (founders: {"ulumdu": (sex: Female)}),"#, "none has `sex: Male`"),
        (
            r#"genetics: (skipping: {"frekles": 0.5}),"#,
            "unknown gene `frekles`; did you mean `freckles`?",
        ),
        (
            r#"genetics: (links: {"jaw_width": (follows: "face_widht")}),"#,
            "unknown gene `face_widht`; did you mean `face_width`?",
        ),
        (
            r#"genetics: (links: {"ear_sise": (follows: "build", within: (-1, 1))}),"#,
            "unknown gene `ear_sise`",
        ),
        (
            r#"genetics: (links: {"jaw_width": (follows: "stature")}),"#,
            "a link cannot hold: where `stature` is 1.5, no `jaw_width`",
        ),
        (
            r#"genetics: (genes: {"arm_length": (0, 0.5)}),"#,
            "a link cannot hold: where `leg_length` is 1, no `arm_length`",
        ),
        (
            r#"genetics: (links: {"build": (follows: "waist", within: (-1, 1))}),"#,
            "cycle: build -> waist -> build",
        ),
        (
            r#"genetics: (founders: {"nanshara": (genes: {"face_width": 0.9})}),"#,
            "Nanshara breaks the link at rules/bodies.ron",
        ),
        (
            r#"genetics: (links: {"hips": (follows: "build", within: (-0.1, 0.1))}),"#,
            "`hips` is 0.78, which is not within (-0.1, 0.1) of `build`, 0.24",
        ),
        (r#"actions: {"cook_fish": (pose: "cok")},"#, "unknown pose `cok`; did you mean `cook`?"),
        (
            r#"trades: {"pot_for_fish": (pose: "handover")},"#,
            "unknown pose `handover`; did you mean `hand_over`?",
        ),
        (r#"trades: {"pot_for_fish": (at: "well")},"#, "`Pairs` layout"),
        (r#"objects: {"well": (solid: 2)},"#, "radius 3.16 or more"),
        (r#"needs: {"hunger": (satisfied: 0.2)},"#, "`critical` must be below `satisfied`"),
        (r#"roles: {"poter": None},"#, "did you mean `potter`?"),
        (r#"items: {"milk": (meets: {"thurst": None})},"#, "did you mean `thirst`?"),
        (r#"extend: "village","#, "did you mean `extends`?"),
        (r#"needs: {"rest": (waits_for: ["curiosity"])},"#, "would wait for ever"),
        (r#"roles: {"fisher": (staple: "clay")},"#, "must meet `hunger`"),
        (r#"actions: {"catch_fish": (draws: 100)},"#, "more than the `capacity`"),
        (
            r#"actions: {"brew": (minutes: 5)}, roles: {"baker": (may: ["brew"])},"#,
            "no object offers `brew`",
        ),
        (r#"roles: {"villager": (inherits: "baker")},"#, "cycle: villager -> baker -> villager"),
        (
            r#"protocols: {"trade": (states: {"swapping": (on: {"finish": "asking"})})},"#,
            "the protocol `trade` has no exit",
        ),
        (
            r#"protocols: {"trade": (states: {"stuck": (does: Gather, minutes: 1, on: {"arrive": "stuck"})})},"#,
            "state `stuck` of the protocol `trade` has no exit",
        ),
        (
            r#"protocols: {"trade": (states: {"meeting": (on: {"timeout": "deal"})})},"#,
            "`Succeed` follows the `finish` of `Perform`",
        ),
        (
            r#"protocols: {"trade": (states: {"meeting": (on: {"arive": "deal"})})},"#,
            "did you mean `arrive`?",
        ),
        (r#"actions: {"look": (with: (action: "look"))},"#, "a `protocol` that does `Invite`"),
        (
            r#"competition: Hierarchy(levels: [["body"]], damping: 0),"#,
            "no need has the tier `body`",
        ),
        (r#"seed: 1 2,"#, "Expected closing"),
    ] {
        let error = load_with(line).err().unwrap_or_else(|| panic!("`{line}` loaded"));
        assert!(error.contains("mine.ron:3:") && error.contains(cause), "`{line}` gave:\n{error}");
    }
}

#[test]
fn an_action_that_names_no_pose_has_the_general_one() {
    let scene = load_with(r#"actions: {"brew": (minutes: 5)},"#).unwrap();
    assert_eq!(scene.actions[scene.actions.id("brew").unwrap()].pose, "general");
}

#[test]
fn a_society_that_could_not_work_is_refused() {
    for (line, cause) in [
        (
            r#"protocols: {"p": (states: {"a": (does: Perform, on: {"finish": "b"}), "b": (does: Succeed)})}"#,
            "before any `Gather`",
        ),
        (
            r#"protocols: {"work": (states: {"working": (on: {"timeout": "given_up"})})}"#,
            "has no `minutes`",
        ),
        (r#"emotions: {"fear": (reaction: "quarrel")}"#, "a reaction needs no goods"),
        (r#"emotions: {"fear": (reaction: "bow")}"#, "no object offers `bow`"),
        (r#"emotions: {"hunger": (decay: 1)}"#, "another motive is called `hunger`"),
        (r#"venues: {"court": (capacity: 1)}"#, "must hold at least 2"),
        (r#"objects: {"wrestling_ring": (slots: 1)}"#, "at least 2 slots"),
        (r#"norms: {"justice": (roles: ["child"])}"#, "obliges `child`, who may do none"),
        (r#"norms: {"theft": (breakable: (sanction: "tithe"))}"#, "`AsSanction`"),
        (r#"needs: {"hunger": (tier: "bdy")}"#, "exactly one level"),
        (r#"actions: {"warm_up": (not_when: "dark")}"#, "the same cue"),
    ] {
        let scene = format!("(\n    extends: \"village\",\n    {line}\n)");
        let error = load_files(&[("mine.ron", scene.as_bytes())])
            .err()
            .unwrap_or_else(|| panic!("`{line}` loaded"));
        assert!(error.contains("mine.ron:3:") && error.contains(cause), "`{line}` gave:\n{error}");
    }
}

#[test]
fn a_removal_takes_effect_or_says_what_still_needs_the_entry() {
    assert_eq!(
        bytes_of(&load_with("trades: {},").unwrap()),
        bytes_of(&paper_scene(&["trades={}"]))
    );
    assert_eq!(
        load_with(r#"roles: {"potter": None}, trades: {},"#).unwrap().peopled_roles().count(),
        3
    );
    let error = load_with(r#"roles: {"potter": None},"#).unwrap_err();
    assert!(error.contains("`potter` is removed at") && error.contains("mine.ron:3"), "{error}");
}

#[test]
fn several_mistakes_are_reported_together() {
    let error = load_with("populaton: 5,\n    compression: 0,").unwrap_err();
    assert!(error.contains("mine.ron:3:") && error.contains("mine.ron:4:"), "{error}");
}

#[test]
fn a_file_that_is_no_scene_is_refused() {
    let huge = vec![b' '; MAX_FILE_BYTES as usize + 1];
    for (bytes, cause) in [
        (&b""[..], "empty"),
        (b"[1, 2]", "a scene is a list of fields"),
        (b"(name: \"bare\")", "missing here:"),
        (b"(\nname: \"caf\xe9\")", "line 2 is not UTF-8"),
        (b"(extends: \"scene.ron\")", "cannot extend each other"),
        (b"(extends: \"gone.ron\")", "cannot read"),
        (&[b'('; 5000], "recursion"),
        (&huge, "16 MiB"),
    ] {
        let error = load_files(&[("scene.ron", bytes)]).unwrap_err();
        assert!(error.contains("scene.ron") && error.contains(cause), "{error}");
    }
}

#[test]
fn no_damaged_rule_file_panics() {
    let root = std::path::Path::new(env!("CARGO_MANIFEST_DIR"));
    let folders = ["assets/rules", "scenes", "scenes/stories"]
        .map(|name| root.join(name).read_dir().unwrap());
    let mut paths: Vec<_> = folders
        .into_iter()
        .flatten()
        .map(|entry| entry.unwrap().path())
        .filter(|path| path.is_file())
        .collect();
    paths.sort();
    let (mut ran, mut refused) = (0, 0);
    for case in 0..600 {
        let mut random = Seed(case).stream();
        let path = &paths[random.random_range(0..paths.len())];
        let mut text = std::fs::read_to_string(path).unwrap();
        // A rule file is laid over the scene that it was written for.
        let is_in = |scene| {
            std::fs::read_to_string(root.join(scene))
                .unwrap()
                .contains(&format!("\"rules/{}\"", path.file_stem().unwrap().display()))
        };
        let base = match [is_in("scenes/paper.ron"), is_in("scenes/village.ron")] {
            [true, _] => "\"paper\",",
            [_, true] => "\"village\",",
            _ => "",
        };
        let scene = format!(r#"(extends: [{base} "damaged.ron"], population: 8)"#);
        let digits: Vec<_> =
            text.match_indices(|c: char| c.is_ascii_digit()).map(|(at, _)| at).collect();
        let at = if case % 4 == 0 || digits.is_empty() {
            random.random_range(0..text.len())
        } else {
            digits[random.random_range(0..digits.len())]
        };
        let scraps = ["", "0", "9", "30", "99", "-1", "1e9", "None", "(", "\"", "é"];
        text.replace_range(
            text.floor_char_boundary(at)..text.ceil_char_boundary(at + 1),
            scraps[random.random_range(0..scraps.len())],
        );
        // Or a whole line is lost, or pasted twice.
        if case % 5 == 1 {
            let original = std::fs::read_to_string(path).unwrap();
            let mut lines: Vec<_> = original.lines().collect();
            let line = random.random_range(0..lines.len());
            lines.splice(line..=line, vec![lines[line]; random.random_range(0..2) * 2]);
            text = lines.join("\n");
        }
        let scene =
            load_files(&[("scene.ron", scene.as_bytes()), ("damaged.ron", text.as_bytes())]);
        match scene.ok().and_then(|scene| Simulation::new(scene).ok()) {
            Some(mut simulation) => {
                simulation.advance_to(Tick(30 * HOUR));
                ran += 1;
            }
            None => refused += 1,
        }
    }
    assert!(ran > 50 && refused > 50, "{ran} ran and {refused} were refused");
}

#[test]
fn two_scenes_that_extend_each_other_are_both_named() {
    let error =
        load_files(&[("a.ron", b"(extends: \"b.ron\")"), ("b.ron", b"(extends: \"a.ron\")")])
            .unwrap_err();
    assert!(
        ["a.ron", "b.ron", "cannot extend each other"].iter().all(|words| error.contains(words)),
        "{error}"
    );
}

#[test]
fn three_dots_keep_what_a_list_had() {
    let scene = load_with(r#"objects: {"palm": (actions: ["rest", "...", "idle"])},"#).unwrap();
    let actions = &scene.objects[scene.objects.id("palm").unwrap()].actions;
    assert!(actions.iter().map(|&id| scene.actions.name(id)).eq(["rest", "look", "idle"]));
}
