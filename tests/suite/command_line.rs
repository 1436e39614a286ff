//! `ubaid simulate`, run as a user runs it.

use std::fs;

use serde_json::Value;

use crate::support::Installed;

fn summary(ubaid: &Installed, arguments: &str) -> Value {
    serde_json::from_str(&ubaid.succeeds(&format!("simulate {arguments} --json"))).unwrap()
}

/// The header, then the rows.
fn table(ubaid: &Installed, name: &str) -> Vec<csv::StringRecord> {
    let reader = csv::ReaderBuilder::new().has_headers(false).from_path(ubaid.path(name)).unwrap();
    reader.into_records().map(Result::unwrap).collect()
}

#[test]
fn a_reader_that_has_gone_does_not_change_the_exit_status() {
    let (reader, writer) = std::io::pipe().unwrap();
    drop(reader);
    let status = Installed::new().command("simulate nowhere.ron").stderr(writer).status().unwrap();
    assert_eq!(status.code(), Some(2));
}

#[test]
fn the_summary_says_what_was_run_and_the_files_agree_with_it() {
    let ubaid = Installed::new();
    let summary = summary(
        &ubaid,
        "paper --days 2 --seed 7 --population 40 --set needs.hunger.drain=1.5 --out run",
    );
    assert_eq!(
        (&summary["scene"], &summary["seed"], &summary["days"]),
        (&"paper".into(), &7.into(), &2.into())
    );
    assert_eq!((&summary["population"], &summary["deaths"]), (&40.into(), &0.into()));
    assert_eq!(summary["overrides"][0], "needs.hunger.drain=1.5");
    assert_eq!(summary["roles"]["potter"]["count"], 10);
    assert_eq!(
        serde_json::from_slice::<Value>(&fs::read(ubaid.path("run/summary.json")).unwrap())
            .unwrap(),
        summary
    );

    let events = table(&ubaid, "run/events.csv");
    assert_eq!(events[0], vec!["time_s", "villager", "role", "event", "name", "other", "detail"]);
    for (kind, count) in summary["counts"].as_object().unwrap() {
        assert_eq!(*count, events.iter().filter(|row| &row[3] == kind).count());
    }
    assert!(events.iter().any(|row| &row[3] == "action" && &row[4] == "sleep"));
    assert!(
        events.iter().any(|row| &row[3] == "plan" && row[6].contains("catch_fish > cook_fish"))
    );
    assert!(events.iter().any(|row| &row[3] == "trade" && &row[4] == "pot" && !row[5].is_empty()));

    let needs = table(&ubaid, "run/needs.csv");
    assert_eq!(needs[0], vec!["time_s", "villager", "need", "level"]);
    assert_eq!(needs.len(), 1 + 49 * 40 * 6);
    let villagers = table(&ubaid, "run/villagers.csv");
    assert_eq!(
        (villagers.len(), &villagers[0][9], &villagers[0][10]),
        (41, "traits", "gene_stature")
    );
    assert_eq!(fs::read_dir(ubaid.path("run")).unwrap().count(), 5);
}

#[test]
fn levels_are_logged_only_for_the_needs_that_a_role_has() {
    let ubaid = Installed::new();
    ubaid.succeeds("simulate village --population 40 --out run");
    let (villagers, needs) = (table(&ubaid, "run/villagers.csv"), table(&ubaid, "run/needs.csv"));
    let roles_with = |need| -> Vec<&str> {
        let rows = needs.iter().filter(|row| &row[2] == need);
        rows.map(|row| &villagers[1 + row[1].parse::<usize>().unwrap()][2]).collect()
    };
    assert!(roles_with("hunger").contains(&"child"));
    assert!(!roles_with("romance").is_empty() && !roles_with("romance").contains(&"child"));
}

#[test]
fn threads_files_and_a_later_start_leave_the_hash_alone() {
    let ubaid = Installed::new();
    let hash = |arguments| summary(&ubaid, arguments)["state_hash"].clone();
    let expected = hash("--days 2 --threads 1");
    assert_eq!(hash("--days 2 --threads 2"), expected);
    assert_eq!(hash("--days 2 --out run"), expected);
    assert_eq!(hash("village --day 2 --at 00:00 --days 1"), expected);
    assert_ne!(hash("--days 2 --seed 5"), expected);
}

#[test]
fn results_are_replaced_only_with_force() {
    let ubaid = Installed::new();
    ubaid.succeeds("simulate --population 4 --out run");
    let first = fs::read(ubaid.path("run/events.csv")).unwrap();
    ubaid.refuses("simulate --out run", &["events.csv", "--force"]);
    assert_eq!(fs::read(ubaid.path("run/events.csv")).unwrap(), first);
    ubaid.succeeds("simulate --population 8 --out run --force");
    assert_ne!(fs::read(ubaid.path("run/events.csv")).unwrap(), first);
}

#[test]
fn bad_input_exits_with_status_2_and_its_cause() {
    let ubaid = Installed::new();
    fs::write(ubaid.path("bad.ron"), "(\n  extends: \"paper\",\n  population: -4,\n)").unwrap();
    ubaid.refuses("simulate bad.ron", &["bad.ron:3:15", "whole number"]);
    ubaid.refuses("simulate gone.ron", &["gone.ron", "cannot read"]);
    ubaid.refuses("simulate vilage", &["did you mean `village`?"]);
    ubaid.refuses("simulate --set needs.hungr.drain=1", &["--set", "did you mean `hunger`?"]);
    ubaid.refuses("simulate --set needs.hunger.drain=-1", &["--set", "from 0 to 100"]);
    ubaid.refuses("simulate --set needs.hunger.drain", &["PATH=VALUE"]);
    ubaid.refuses("simulate --set objects.bed.slots=9", &["--set:1", "objects.bed", "side room"]);
    ubaid.refuses("simulate --seed 1 --set seed=2", &["not both"]);
    ubaid.refuses("--seed 1 simulate", &["command first"]);
    ubaid.refuses("simulate --population 250001", &["250000"]);
    ubaid.refuses("simulate --at 25:00", &["HH:MM"]);
    ubaid.refuses("simulate --days 90000 --out bad.ron/run", &["bad.ron"]);
}

#[test]
fn names_stay_text_in_a_spreadsheet() {
    let ubaid = Installed::new();
    ubaid.succeeds(
        "simulate --population 2 --out run --set genetics.founders.nanshara.name=\"=1+1\"",
    );
    assert_eq!(&table(&ubaid, "run/villagers.csv")[1][6], "'=1+1");
}

#[test]
#[cfg(target_os = "linux")]
fn with_no_display_the_bare_command_says_so_and_simulates_a_day() {
    let output = Installed::new().command("").output().unwrap();
    assert!(output.status.success());
    assert!(String::from_utf8_lossy(&output.stderr).contains("here is a day without one"));
    assert!(String::from_utf8_lossy(&output.stdout).contains("after 1 day: 120 alive"));
}
