//! Writing a village: `new`, `check`, the tutorial, the reference and a second society.

use std::collections::BTreeSet;
use std::fs;
use std::path::Path;

use ubaid::sim::{Happening, Simulation};

use crate::support::{Installed, days, events_until, scene, summary_after};

const ROOT: &str = env!("CARGO_MANIFEST_DIR");

fn hash(ubaid: &Installed, scene: &str) -> String {
    let summary: serde_json::Value =
        serde_json::from_str(&ubaid.succeeds(&format!("simulate {scene} --json"))).unwrap();
    summary["state_hash"].to_string()
}

#[test]
fn a_new_copy_runs_as_its_original_keeps_its_comments_and_can_be_edited_and_moved() {
    let ubaid = Installed::new();
    ubaid.succeeds("new копия --seed 4 --population 30 --set needs.hunger.drain=2");
    fs::rename(ubaid.path("копия"), ubaid.path("村")).unwrap();
    let original = hash(&ubaid, "village --seed 4 --population 30 --set needs.hunger.drain=2");
    assert_eq!(hash(&ubaid, "村/scene.ron"), original);

    let goods = ubaid.path("村/rules/goods.ron");
    let text = fs::read_to_string(&goods).unwrap();
    assert!(text.starts_with("// What can be carried"));
    fs::write(&goods, text.replace("0.547", "0.4")).unwrap();
    assert_ne!(hash(&ubaid, "村/scene.ron"), original);
    let roles = fs::read_to_string(ubaid.path("村/rules/institution.ron")).unwrap();
    assert!(
        roles
            .lines()
            .any(|line| line.contains("share: 25") && line.contains("share in households.ron"))
    );
    ubaid.refuses("check 村", &["did you mean `村/scene.ron`?"]);
    ubaid.refuses("new 村", &["scene.ron", "--force"]);
    assert!(fs::read_to_string(&goods).unwrap().contains("0.4}"));
    ubaid.succeeds("new again --from 村/scene.ron");
    assert_eq!(hash(&ubaid, "again/scene.ron"), hash(&ubaid, "村/scene.ron"));
}

#[test]
fn every_built_in_scene_is_sound() {
    let ubaid = Installed::new();
    for name in ubaid::content::built_in_scenes() {
        assert!(ubaid.succeeds(&format!("check {name}")).contains("is sound"));
    }
}

fn checked(lines: &str, words: &[&str]) {
    let ubaid = Installed::new();
    fs::write(ubaid.path("mine.ron"), format!("(\nextends: \"paper\",\n{lines}\n)")).unwrap();
    ubaid.refuses("check mine.ron", words);
}

#[test]
fn check_gives_every_mistake_at_once_with_its_place_and_the_nearest_name() {
    checked(
        "populaton: 5,\nroles: {\"fisher\": (may: [\"catch_fsh\"])},\nneeds: {\"hunger\": (drain: -1)},",
        &[
            "mine.ron:3:1",
            "`population`?",
            "^^^^^^^^^",
            "mine.ron:4:",
            "`catch_fish`?",
            "mine.ron:5:",
            "3 mistakes",
        ],
    );
}

#[test]
fn check_reasons_about_what_could_never_work() {
    checked(
        r#"roles: {"fisher": (may: ["make_spear", "catch_fish", "cook_fish"])},"#,
        &[
            "a `fisher` with empty hands cannot meet `hunger`",
            "mine.ron:3:",
            "no role may take `gather_wood`",
            "nobody makes `spear`",
        ],
    );
    checked(
        r#"roles: {"potter": (share: 0)},"#,
        &[
            "there is no `potter`",
            "mine.ron:3:",
            "a `baker` with empty hands cannot meet `comfort`",
            "needs room in the store",
        ],
    );
    checked("population: 2,", &["there is no `", "add people"]);
    Installed::new().refuses("check village --population 6", &["a house has one trade"]);
    checked(
        r#"items: {"salt": ()},"#,
        &["nobody makes `salt`: no action `gives` it", "mine.ron:3:9"],
    );
    checked(
        r#"objects: {"kiln": (placed: [])},"#,
        &["nobody can reach `kiln`", "a `potter` with empty hands"],
    );
    checked(
        r#"venues: {"yard": (objects: ["palm"], admits: [], capacity: 3)},"#,
        &["nobody can reach `palm`: a venue shuts out every role"],
    );
    checked(
        r#"genetics: (genes: {"statur": (1, 2)}),"#,
        &["the gene `statur`; did you mean `stature`?"],
    );
    checked(r#"objects: {"bed": (slots: 9)},"#, &["side room", "mine.ron:3:", "cannot be run"]);
}

#[test]
fn founders_may_leave_most_genes_out() {
    let ubaid = Installed::new();
    let founders = r#""nanshara": None, "ulumdu": None,
        "ama": (name: "Ama", sex: Female, genes: {"stature": 1.5}), "abu": (name: "Abu", sex: Male)"#;
    let text = format!(r#"(extends: "paper", genetics: (founders: {{{founders}}}))"#);
    fs::write(ubaid.path("mine.ron"), text).unwrap();
    assert!(ubaid.succeeds("check mine.ron").contains("is sound"));
}

/// Its `ron` blocks are saved, or added to the file, and its `console` blocks are run.
#[test]
fn following_the_tutorial_gives_weavers_who_live_by_their_cloth() {
    let ubaid = Installed::new();
    let page = fs::read_to_string(format!("{ROOT}/docs/tutorial.md")).unwrap();
    let mut file = String::new();
    for (language, text) in
        page.split("```").skip(1).step_by(2).filter_map(|block| block.split_once('\n'))
    {
        match language.trim() {
            "ron" if text.starts_with('(') => file = text.into(),
            "ron" => file.insert_str(file.rfind(')').unwrap(), text),
            "console" => {
                fs::write(ubaid.path("weavers.ron"), &file).unwrap();
                for (command, shown) in
                    text.split("$ ubaid ").filter_map(|one| one.split_once('\n'))
                {
                    let output = ubaid.command(command).output().unwrap();
                    let said = String::from_utf8([output.stdout, output.stderr].concat()).unwrap();
                    assert!(
                        shown.lines().all(|line| said.contains(line)),
                        "`{command}` said: {said}"
                    );
                }
            }
            _ => {}
        }
    }
    let events = fs::read_to_string(ubaid.path("run/events.csv")).unwrap();
    for deed in
        ["weaver,done,pull_flax", "weaver,done,weave", "weaver,trade,cloth", "baker,trade,bread"]
    {
        assert!(events.matches(deed).count() >= 20, "{deed}");
    }
    assert!(!events.contains(",violation,theft"));
}

fn texts_under(folder: &Path, extension: &str) -> String {
    let files = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    let wanted = files.filter(|path| path.extension().is_some_and(|own| own == extension));
    wanted.map(|path| fs::read_to_string(path).unwrap()).collect()
}

/// The reader takes each field by its name, so its source is the list of them.
#[test]
fn the_reference_names_every_field_and_form_that_a_scene_can_have() {
    let source = texts_under(&Path::new(ROOT).join("src/content"), "rs");
    let pages = [
        "scenes",
        "sites",
        "genetics",
        "character",
        "dimensions",
        "stories",
        "visitor",
        "institution",
        "model",
    ];
    let reference: String =
        pages.map(|page| fs::read_to_string(format!("{ROOT}/docs/{page}.md")).unwrap()).concat();
    let code = reference.replace("```", "`");
    let code = code.split('`').skip(1).step_by(2);
    let documented: BTreeSet<_> =
        code.flat_map(|span| span.split(|c: char| !c.is_alphanumeric() && c != '_')).collect();

    let fields =
        [".optional(\"", ".required(\""].into_iter().flat_map(|call| source.split(call).skip(1));
    let fields = fields.filter_map(|rest| rest.split('"').next());
    let forms = source.split("\", &|").filter_map(|before| before.rsplit('"').next());
    let names: BTreeSet<_> =
        fields.chain(forms.filter(|form| form.chars().all(char::is_alphabetic))).collect();
    let missing: Vec<_> = names.difference(&documented).collect();
    assert!(
        names.len() > 200 && missing.is_empty(),
        "of {}, these are missing: {missing:?}",
        names.len()
    );
}

#[test]
fn the_camp_is_another_society_and_it_thrives() {
    let (camp, village) = (scene("camp", &[]), scene("village", &[]));
    assert!(camp.roles.names().all(|name| village.roles.id(name).is_none()));
    assert!(camp.norms.names().all(|name| village.norms.id(name).is_none()));
    assert!(
        camp.genetics.founders.names().all(|name| village.genetics.founders.id(name).is_none())
    );
    for seed in 1..=3 {
        let mut simulation = Simulation::new(scene("camp", &[&format!("seed={seed}")])).unwrap();
        let events = events_until(&mut simulation, days(10));
        assert!(
            events.iter().filter(|event| matches!(event.what, Happening::Trade { .. })).count()
                > 50
        );
        let summary = summary_after(simulation, 40);
        assert!(summary.deaths == 0 && summary.counts["kept"] > 50);
        assert!(summary.roles.values().all(|role| role.empty_share["hunger"] < 0.01));
    }
}

#[test]
fn check_names_the_cause_of_a_slip_in_typing() {
    checked("name: \"mine,\n// a \"comment\"\npopulation: 4,", &["is not closed", "mine.ron:3:1"]);
    checked("name: \"two\nlines\",\n# mine", &["a comment starts with //"]);
    checked(r#"name: "my "own" tell","#, &["a quote inside text"]);
    checked("name: “mine\",", &["straight quotes"]);
    checked("# mine", &["a comment starts with //"]);
    checked(")\npopulation: 4,", &["already closed"]);
    checked(r#"needs: {"hungre": (drain: 1)},"#, &["did you mean to change `hunger`?"]);
    checked(r#"actions: {"cook_fish": (takes: ["fish"])},"#, &[r#"{"fish": 1}"#]);
    checked(r#"objects: {"oven": (shape: "lom")},"#, &["general look", "did you mean `loom`?"]);
}
