//! Reports and sweeps.

use std::fs;
use std::process::Stdio;
use std::time::Duration;

use serde_json::Value;

use crate::support::Installed;

const SWEEP: &str = "sweep paper --population 12 --days 2 --seeds 1..30 --vary objects.fishing_spot.regrowth=0,2,4,8,16.5";

fn read(ubaid: &Installed, name: &str) -> String {
    fs::read_to_string(ubaid.path(name)).unwrap()
}

fn finished_runs(ubaid: &Installed, out: &str) -> usize {
    let folders = fs::read_dir(ubaid.path(out)).into_iter().flatten().flatten();
    folders.flat_map(|folder| fs::read_dir(folder.path()).into_iter().flatten()).count()
}

#[test]
fn a_sweep_is_the_same_on_any_threads_in_shards_and_after_being_killed() {
    let ubaid = Installed::new();
    ubaid.succeeds(&format!("{SWEEP} --threads 1 --out one"));
    let runs = read(&ubaid, "one/runs.csv");
    assert!(
        runs.starts_with("seed,objects.fishing_spot.regrowth,state_hash,")
            && runs.lines().count() == 151
    );

    ubaid.succeeds(&format!("{SWEEP} --threads 2 --out two"));
    let shards = [1, 2, 3].map(|shard| {
        let mut command = ubaid.command(&format!("{SWEEP} --out shards --shard {shard}/3"));
        command.stdout(Stdio::null()).stderr(Stdio::null()).spawn().unwrap()
    });
    assert!(shards.into_iter().all(|mut shard| shard.wait().unwrap().success()));
    assert_eq!(finished_runs(&ubaid, "shards"), 150);
    ubaid.succeeds(&format!("{SWEEP} --out shards"));

    let mut victim = ubaid
        .command(&format!("{SWEEP} --threads 1 --out killed"))
        .stderr(Stdio::null())
        .spawn()
        .unwrap();
    while finished_runs(&ubaid, "killed") < 10 && victim.try_wait().unwrap().is_none() {
        std::thread::sleep(Duration::from_millis(2));
    }
    victim.kill().and_then(|()| victim.wait()).unwrap();
    assert!(!ubaid.path("killed/runs.csv").exists());
    let resumed = ubaid.command(&format!("{SWEEP} --out killed")).output().unwrap();
    assert!(String::from_utf8_lossy(&resumed.stderr).contains("are done already"));

    for out in ["two", "shards", "killed"] {
        assert!(read(&ubaid, &format!("{out}/runs.csv")) == runs, "{out}");
        assert!(
            read(&ubaid, &format!("{out}/report.html")) == read(&ubaid, "one/report.html"),
            "{out}"
        );
    }
}

#[test]
fn a_row_runs_again_alone_and_a_failed_run_is_named_while_the_rest_are_kept() {
    let ubaid = Installed::new();
    let vary = "--vary needs.hunger.critical=0.3,0.6 --vary needs.hunger.satisfied=0.5,0.8";
    let output = ubaid
        .command(&format!("sweep paper --population 12 --seeds 4..5 {vary} --out s"))
        .output()
        .unwrap();
    let said = String::from_utf8_lossy(&output.stderr);
    assert!(output.status.code() == Some(1) && said.contains("2 runs failed"), "{said}");
    assert!(said.contains("needs.hunger.critical=0.6") && said.contains("must be below"), "{said}");
    assert!(read(&ubaid, "s/report.html").contains("must be below"));

    let mut table = csv::Reader::from_path(ubaid.path("s/runs.csv")).unwrap();
    let rows: Vec<std::collections::BTreeMap<String, String>> =
        table.deserialize().map(Result::unwrap).collect();
    assert_eq!(rows.len(), 6);
    let arguments = shlex::split(&rows[5]["arguments"]).unwrap().join(" ");
    let alone: Value =
        serde_json::from_str(&ubaid.succeeds(&format!("simulate {arguments} --json"))).unwrap();
    assert_eq!(alone["state_hash"], rows[5]["state_hash"]);
    assert_eq!(alone["counts"]["action"].to_string(), rows[5]["counts.action"]);
}

#[test]
fn a_sweep_refuses_slips_at_once_and_never_mixes_with_another() {
    let ubaid = Installed::new();
    let refuses = |arguments: &str, words: &[&str]| {
        ubaid.refuses(&format!("sweep paper --out s {arguments}"), words)
    };
    refuses("--vary needs.hungr.drain=1,2", &["did you mean `hunger`?"]);
    refuses("--vary needs.hunger.drain=1,-2", &["from 0 to 100"]);
    refuses("--vary needs.hunger.drain", &["PATH=A,B,C"]);
    refuses("--vary population=10,250001", &["250000"]);
    refuses("--seeds 5..1", &["5..1"]);
    refuses("--seeds 1..99999999999", &["1000000"]);
    refuses("--shard 0/3", &["0/3"]);
    refuses("--shard 4/3", &["4/3"]);
    assert!(!ubaid.path("s").exists());

    ubaid.succeeds("sweep paper --out s --vary population=4,8");
    let first = read(&ubaid, "s/runs.csv");
    refuses("--vary population=4,8 --days 2", &["--force"]);
    assert_eq!(read(&ubaid, "s/runs.csv"), first);
    ubaid.succeeds("sweep paper --out s --vary population=4,8 --days 2 --force");
    assert_ne!(read(&ubaid, "s/runs.csv"), first);
}

#[test]
fn reports_stand_alone_label_every_chart_and_keep_names_as_text() {
    let ubaid = Installed::new();
    let scene = r#"(extends: "paper", name: "<script>x", population: 20, roles: {"<img src=x>": (inherits: "fisher", share: 25)})"#;
    fs::write(ubaid.path("=odd.ron"), scene).unwrap();
    ubaid.succeeds("simulate =odd.ron --days 3 --out run");
    ubaid.succeeds(r#"sweep =odd.ron --vary name="=1+1","<script>y" --seeds 1..3 --out sweep"#);
    for (name, least) in [("run/report.html", 14), ("sweep/report.html", 1)] {
        let page = read(&ubaid, name);
        assert!(page.contains("&lt;script&gt;") && page.contains("&lt;img"));
        assert!(
            ["<script", "<img src=x", "<link", "src=\"http", "url(http"]
                .iter()
                .all(|outside| !page.contains(outside))
        );
        let charts: Vec<_> = page
            .split("<figure")
            .skip(1)
            .filter_map(|rest| rest.split("</figure>").next())
            .collect();
        assert!(
            charts.len() >= least
                && charts
                    .iter()
                    .all(|chart| chart.contains("<figcaption") && chart.contains("legend"))
        );
    }
    let mut table = csv::ReaderBuilder::new()
        .has_headers(false)
        .from_path(ubaid.path("sweep/runs.csv"))
        .unwrap();
    assert!(
        table
            .records()
            .all(|row| row.unwrap().iter().all(|cell| !cell.starts_with(['=', '+', '@'])))
    );
}
