//! Saving, loading, replaying, undoing and exporting a run.

use std::fs;
use std::path::Path;

use itertools::Itertools;
use serde_json::Value;
use ubaid::content::{self, Crossover, DAY, HOUR, Id, Scene, Tick};
use ubaid::report::files;
use ubaid::report::{narrate, search};
use ubaid::run::Run;
use ubaid::sim::{Breeding, Edit, Happening, NeedChange, Simulation, StockChange, VillagerId, Who};

use crate::support::{Installed, days, load_files, need, run_until, scene, village};

fn hash_of(ubaid: &Installed, arguments: &str) -> Value {
    let summary: Value =
        serde_json::from_str(&ubaid.succeeds(&format!("simulate {arguments} --json"))).unwrap();
    summary["state_hash"].clone()
}

fn save(run: &Run, path: &Path) {
    files::replace(path, &|file| run.save(file)).unwrap();
}

#[test]
fn a_run_saved_and_continued_in_a_new_process_equals_an_unbroken_one() {
    let ubaid = Installed::new();
    ubaid.succeeds("simulate --days 2 --seed 5 --save two.ubaid");
    assert_eq!(hash_of(&ubaid, "two.ubaid --days 3"), hash_of(&ubaid, "--days 5 --seed 5"));

    let mut run = Run::from(village(&[]));
    let trader = run_until(&mut run.simulation, |simulation, event| {
        let is_trade = matches!(event.what, Happening::Action(step) if simulation.scene().actions[step.action].is_trade);
        is_trade.then_some(event.villager)
    });
    run.advance_to(run.simulation.now() + 60);
    assert!(run.simulation.villager(trader).unwrap().partner().is_some());
    save(&run, &ubaid.path("mid_trade.ubaid"));
    assert_eq!(hash_of(&ubaid, "mid_trade.ubaid --day 3 --days 0"), hash_of(&ubaid, "--days 2"));
}

/// Its figures are of the release that saved it. The file is never made again.
#[test]
fn a_save_of_format_1_opens_whole_and_goes_on() {
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures/format-1.ubaid");
    let mut run = Run::load(&path).unwrap();
    let expected = fs::read_to_string(path.with_extension("txt")).unwrap();
    assert_eq!(inventory(&run).lines().collect::<Vec<_>>(), expected.lines().collect::<Vec<_>>());
    let alive = run.simulation.population();
    run.advance_to(run.simulation.now() + 3 * DAY);
    assert_eq!(run.simulation.population(), alive);
}

/// What a person would miss if it were lost, by name.
fn inventory(run: &Run) -> String {
    let (village, scene) = (&run.simulation, run.simulation.scene());
    let (edits, news) = (village.edit_log().len(), run.chronicle.news().count());
    let mut lines = vec![format!("{}: {edits} edits, {news} news", village.now())];
    lines.extend(
        scene.items.names().zip(village.goods()).map(|(item, count)| format!("{item} {count}")),
    );
    for one in village.villagers() {
        let traits = one.personality().traits.iter().map(|&id| scene.traits.name(id)).join(" ");
        let steps = one.plan().1.iter().map(|step| scene.actions.name(step.action)).join(" ");
        let (role, diary) = (scene.roles.name(one.role()), run.chronicle.diary(one.id()).count());
        let point = one.body(village.now().0 as f64).position.point;
        let hunger = one.level(need(village, "hunger"));
        lines.push(format!(
            "{}, {role}, {}; {traits}; at {point:.1}; hunger {hunger:.2}; {diary} entries; to {steps}.",
            one.name(),
            one.age()
        ));
    }
    lines.join("\n")
}

#[test]
fn a_damaged_save_is_refused_and_no_file_is_harmed() {
    let ubaid = Installed::new();
    ubaid.succeeds("simulate paper --save good.ubaid");
    let good = fs::read(ubaid.path("good.ubaid")).unwrap();
    let mut flipped = good.clone();
    flipped[good.len() / 2] ^= 1;
    for bytes in [&good[..good.len() / 2], &good[..good.len() - 1], &flipped, b"", b"(seed: 1)"] {
        fs::write(ubaid.path("bad.ubaid"), bytes).unwrap();
        ubaid.refuses("simulate bad.ubaid --save good.ubaid --force", &["bad.ubaid", "damaged"]);
    }
    ubaid.refuses("simulate --save good.ubaid", &["exists"]);
    ubaid.refuses("simulate --save good.txt", &[".ubaid"]);
    ubaid.refuses("simulate good.ubaid --seed 2", &["--seed"]);
    ubaid.refuses("simulate good.ubaid --day 1", &["saved at day 2"]);
    let full_disk = |file: &mut dyn std::io::Write| {
        file.write_all(b"half")?;
        Err(std::io::ErrorKind::StorageFull.into())
    };
    assert!(files::replace(&ubaid.path("good.ubaid"), &full_disk).is_err());
    assert_eq!(fs::read(ubaid.path("good.ubaid")).unwrap(), good);
    assert_eq!(fs::read_dir(ubaid.path("")).unwrap().count(), 3);
}

#[test]
fn undoing_brings_back_those_whom_an_edit_killed() {
    let mut run = Run::from(village(&["population=30", "needs.thirst.fatal_after_days=0.01"]));
    run.advance_to(Tick(9 * HOUR));
    let [thirst, rest] = ["thirst", "rest"].map(|name| need(&run.simulation, name));
    let start = run.simulation.state_hash();
    run.edit(Edit::Need { who: Who::Everyone, need: rest, change: NeedChange::Level(0.5) })
        .unwrap();
    run.advance_to(Tick(10 * HOUR));
    let (before, alive) = (run.simulation.state_hash(), run.simulation.population());
    run.edit(Edit::Need { who: Who::Everyone, need: thirst, change: NeedChange::Drain(100.0) })
        .unwrap();
    run.advance_to(days(2));
    assert!(run.simulation.population() < alive / 2);

    // A copy has no checkpoints, as after loading, so it goes back by a replay.
    let replayed = run.fork().rewind(1).unwrap().run().unwrap();
    assert!(run.rewind(1).is_none());
    for run in [&run, &replayed] {
        assert_eq!((run.simulation.state_hash(), run.simulation.population()), (before, alive));
        assert!(run.chronicle.news().all(|news| news.time <= Tick(10 * HOUR)));
    }
    assert!(run.rewind(0).is_none());
    assert_eq!(run.simulation.state_hash(), start);
}

fn rules(scene: &Scene) -> Vec<u8> {
    postcard::to_vec(&Scene { text: String::new(), ..scene.clone() }).unwrap()
}

#[test]
fn every_scene_reads_back_as_it_is_written() {
    for name in content::built_in_scenes() {
        let scene = scene(name, &["name=\"a \\\"b\\\" ü\\\\\"", "cues.dark.to=-1.25e1"]);
        assert!(rules(&Scene::from_ron(name, &scene.to_ron()).unwrap()) == rules(&scene), "{name}");
        let short = scene.to_ron_extending(name).unwrap();
        assert!(
            rules(&load_files(&[("short.ron", short.as_bytes())]).unwrap()) == rules(&scene),
            "{short}"
        );
    }
}

#[test]
fn tweaks_export_as_a_scene_that_founds_the_same_people() {
    let mut run = Run::from(village(&["seed=4"]));
    let old = run.simulation.scene().clone();
    let (hunger, potter) = (old.needs.id("hunger").unwrap(), old.roles.id("potter").unwrap());
    let (field, theft) = (old.objects.id("field").unwrap(), old.norms.id("theft").unwrap());
    let mut breeding = Breeding::of(&old.genetics);
    breeding.set_gene(&old.genetics, Id::new(0), old.genetics.genes.id("build").unwrap(), 1.0);
    breeding.crossover = Crossover::Split;
    let first_genome = run.simulation.villager(VillagerId(0)).unwrap().genome().clone();
    for edit in [
        Edit::Need { who: Who::Everyone, need: hunger, change: NeedChange::Drain(2.0) },
        Edit::Need { who: Who::Role(potter), need: hunger, change: NeedChange::Drain(3.0) },
        Edit::Need { who: Who::Everyone, need: hunger, change: NeedChange::Critical(0.9) },
        Edit::Need { who: Who::Everyone, need: hunger, change: NeedChange::Level(0.1) },
        Edit::Stock { kind: field, change: StockChange::Regrowth(7.0) },
        Edit::Norm { norm: theft, is_in_force: false },
        Edit::Breed(breeding),
    ] {
        run.edit(edit).unwrap();
    }
    assert!(*run.simulation.villager(VillagerId(0)).unwrap().genome() != first_genome);
    for (base, most_lines) in [(Some("village"), 40), (None, 10_000)] {
        run.base = base.map(String::from);
        let export = run.export().unwrap();
        assert!(
            export.left_out == 1 && export.text.lines().count() < most_lines,
            "{}",
            export.text
        );
        let anew = Simulation::new(load_files(&[("export.ron", export.text.as_bytes())]).unwrap())
            .unwrap();
        assert!(
            anew.scene().objects[field].regrowth == 7.0 && anew.scene().norms[theft].is_suspended
        );
        for (one, tweaked) in anew.villagers().zip(run.simulation.villagers()) {
            let (own, theirs) = (one.need(hunger), tweaked.need(hunger));
            assert!(one.genome() == tweaked.genome() && own.critical == theirs.critical);
            assert!(
                (own.drain * own.drain_factor - theirs.drain * theirs.drain_factor).abs() < 1e-5
            );
        }
    }
}

#[test]
fn the_chronicle_changes_nothing_stays_bounded_and_can_be_searched_and_told() {
    let (mut run, mut plain) =
        (Run::from(village(&["population=40"])), village(&["population=40"]));
    let noon = days(15) + 10 * HOUR;
    run.advance_to(noon);
    plain.advance_to(noon);
    assert_eq!(run.simulation.state_hash(), plain.state_hash());
    let chronicle = &run.chronicle;
    assert_eq!(
        (
            chronicle.samples().len(),
            chronicle.news().count(),
            chronicle.diary(VillagerId(3)).count()
        ),
        (14 * 24, 60, 32)
    );
    assert_eq!(chronicle.samples().back().unwrap().goods, plain.goods());

    let potters = plain.villagers().filter(|one| plain.scene().roles.name(one.role()) == "potter");
    let potter = potters.last().unwrap();
    let label = &plain.scene().actions[potter.plan().1[0].action].label;
    for query in
        [potter.name().to_uppercase(), format!("potter {label}"), potter.id().0.to_string()]
    {
        let found: Vec<_> = search(&plain, &query).map(|one| one.id()).collect();
        assert!(found.contains(&potter.id()) && found.len() < 10, "{query}: {found:?}");
    }
    assert!(narrate(&plain, potter).contains(label));
}

#[test]
fn a_scene_that_removes_something_can_be_changed_saved_exported_and_copied() {
    for removal in ["objects.wallow=None", "answers.refused=None", "traits.shy=None", "traits={}"] {
        let (ubaid, mut run) = (Installed::new(), Run::from(village(&["population=20", removal])));
        let theft = run.simulation.scene().norms.id("theft").unwrap();
        run.edit(Edit::Norm { norm: theft, is_in_force: false }).unwrap();
        run.advance_to(Tick(9 * HOUR));
        save(&run, &ubaid.path("lean.ubaid"));
        assert_eq!(hash_of(&ubaid, "lean.ubaid --days 0"), run.simulation.state_hash().to_string());
        ubaid.succeeds("new copy --from lean.ubaid");
        let copy = fs::read_to_string(ubaid.path("copy/scene.ron")).unwrap();
        run.base = Some("village".into());
        for text in [copy, run.export().unwrap().text] {
            let scene = load_files(&[("again.ron", text.as_bytes())]).unwrap();
            assert!(rules(&scene) == rules(run.simulation.scene()), "{removal}");
        }
    }
}

#[test]
fn an_event_of_the_script_makes_the_news_even_at_the_very_start() {
    let mut run =
        Run::from(village(&["population=0", r#"script=[Event(at: "00:00", name: "drought")]"#]));
    run.advance_to(Tick(HOUR));
    assert_eq!(run.chronicle.news().count(), 1);
}
