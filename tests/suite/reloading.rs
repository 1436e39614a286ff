//! A running village takes on rules that have been edited.

use rand::RngExt;
use ubaid::content::{DAY, HOUR, Scene, Seed, Sex, Tick};
use ubaid::run::Run;
use ubaid::settlement::QuarterId;
use ubaid::sim::{Edit, Happening, Setback, Simulation, Villager, VillagerId};

use crate::support::{Installed, days, events_until, load_files, summary_after, village};

const MORNING: Tick = Tick(DAY + 8 * HOUR);

fn edited(lines: &str) -> Scene {
    load_files(&[("mine.ron", format!("(extends: \"village\", {lines})").as_bytes())]).unwrap()
}

fn morning() -> Simulation {
    let mut simulation = village(&[]);
    simulation.advance_to(MORNING);
    simulation
}

fn reload(simulation: &mut Simulation, lines: &str) {
    simulation.edit(Edit::Rules(edited(lines).to_ron().into())).unwrap();
}

fn goods(simulation: &Simulation) -> Vec<(String, u64)> {
    let counts = simulation.scene().items.names().map(String::from).zip(simulation.goods());
    counts.filter(|&(_, count)| count > 0).collect()
}

fn cancelled(simulation: &mut Simulation) -> Vec<VillagerId> {
    let events = events_until(simulation, simulation.now());
    let is_cancelled =
        |what: &_| matches!(what, Happening::PlanFailed { cause: Setback::RulesChanged, .. });
    events.iter().filter(|event| is_cancelled(&event.what)).map(|event| event.villager).collect()
}

#[test]
fn a_new_rate_takes_effect_and_everyone_is_who_and_where_they_were() {
    let (before, mut after) = (morning(), morning());
    reload(&mut after, r#"needs: {"hunger": (drain: 3)}"#);
    let hunger = after.scene().needs.id("hunger").unwrap();
    let life = |one: Villager| {
        let place = one.body(MORNING.0 as f64).position;
        (
            one.name().to_owned(),
            one.role(),
            one.home(),
            one.genome().clone(),
            one.level(hunger),
            place,
            one.bonds().to_vec(),
        )
    };
    assert!(before.villagers().map(life).eq(after.villagers().map(life)));
    assert!(after.villagers().all(|one| one.need(hunger).drain == 3.0));
    assert_eq!((goods(&after), cancelled(&mut after)), (goods(&before), vec![]));
    assert!(after.villagers().filter(|one| !one.plan().1.is_empty()).count() > 90);
}

#[test]
fn removing_what_is_in_use_cancels_only_the_plans_that_needed_it() {
    let mut simulation = morning();
    let herd = simulation.scene().actions.id("herd").unwrap();
    let herders =
        simulation.villagers().filter(|one| one.plan().1.iter().any(|step| step.action == herd));
    let herders: Vec<_> = herders.map(|one| one.id()).collect();
    reload(
        &mut simulation,
        r#"actions: {"herd": None, "milk_ewe": (takes: {})}, objects: {"flock": (actions: ["milk_ewe"])},
           roles: {"shepherd": (may: ["milk_ewe"])}"#,
    );
    assert!(!herders.is_empty());
    assert_eq!(cancelled(&mut simulation), herders);
    assert_eq!(summary_after(simulation, 8).deaths, 0);
}

#[test]
fn people_are_rehoused_and_recast_and_no_goods_are_lost() {
    for lines in [
        "site: (household: 12)",
        "site: (household: 7, shared_stores: false)",
        r#"roles: {"shepherd": (share: 0), "netter": (inherits: "fisher", share: 15)}"#,
    ] {
        let (before, mut after, fresh) =
            (morning(), morning(), Simulation::new(edited(lines)).unwrap());
        reload(&mut after, lines);
        assert_eq!(goods(&after), goods(&before));
        assert!(before.villagers().zip(after.villagers()).all(|(was, is)| was.name() == is.name()));
        let homes = &after.settlement().quarters[0].homes;
        for house in homes.clone() {
            assert!(
                after
                    .villagers()
                    .filter(|one| one.home().house().unwrap().index() == house)
                    .count()
                    <= 12
            );
        }
        assert!(after.villagers().all(|one| homes.contains(&one.home().house().unwrap().index())));
        for role in after.scene().roles.ids() {
            let [count, dealt] = [&after, &fresh]
                .map(|village| village.villagers().filter(|one| one.role() == role).count());
            assert_eq!(count, dealt, "{lines}");
        }
        let summary = summary_after(after, 6);
        assert!(
            summary.deaths == 0
                && summary
                    .roles
                    .values()
                    .all(|role| role.count == 0 || role.empty_share["sleep"] < 0.01)
        );
    }
}

#[test]
fn a_reloading_is_saved_replayed_and_undone_and_a_bad_one_changes_nothing() {
    let mut run = Run::from(morning());
    let before = run.simulation.state_hash();
    let no_room = edited(r#"objects: {"bed": (slots: 9)}"#).to_ron();
    for bad in ["(name: ", &no_room] {
        assert!(
            run.edit(Edit::Rules(bad.into())).is_err() && run.simulation.state_hash() == before
        );
    }
    let mut run = run.reloaded(edited(r#"items: {"salt": ()}, site: (household: 12)"#)).unwrap();
    run.advance_to(days(2));
    let folder = tempfile::TempDir::new().unwrap();
    let path = folder.path().join("one.ubaid");
    run.save(&mut std::fs::File::create(&path).unwrap()).unwrap();
    let mut loaded = Run::load(&path).unwrap();
    [&mut run, &mut loaded].into_iter().for_each(|run| run.advance_to(days(3)));
    assert_eq!(loaded.simulation.state_hash(), run.simulation.state_hash());
    assert_eq!(loaded.replay().run().unwrap().simulation.state_hash(), run.simulation.state_hash());
    assert!(run.rewind(0).is_none() && run.simulation.state_hash() == before);

    let smaller = run.reloaded(edited("population: 20")).unwrap().simulation;
    assert_eq!((smaller.population(), smaller.now()), (20, MORNING));
}

#[test]
fn any_society_can_become_any_other_at_any_moment_with_its_dead() {
    let scenes = ["village", "paper", "camp", "madhhur"];
    for case in 0..16 {
        let mut random = Seed(case).stream();
        let mut next = || {
            let drain = format!("needs.thirst.drain={}", [2, 100][random.random_range(0..2)]);
            let changes =
                ["population=24", "site.quarter=130", &drain, "needs.thirst.fatal_after_days=0.2"];
            (
                crate::support::scene(scenes[random.random_range(0..4)], &changes),
                random.random_range(1..DAY),
            )
        };
        let mut run = Run::from(Simulation::new(next().0).unwrap());
        for _ in 0..4 {
            let (scene, seconds) = next();
            run.advance_to(run.simulation.now() + seconds);
            let (living, goes_on) =
                (run.simulation.population(), run.simulation.can_go_on_under(&scene));
            run = run.reloaded(scene).unwrap();
            assert!(!goes_on || run.simulation.population() == living);
        }
        run.advance_to(run.simulation.now() + DAY);
        assert_eq!(
            run.replay().run().unwrap().simulation.state_hash(),
            run.simulation.state_hash()
        );
    }
}

#[test]
fn a_town_takes_children_of_two_quarters_and_new_rules_and_tells_its_events_in_one_order() {
    let town = "population: 150, site: (quarter: 50, household: 8)";
    let [at_once, by_minutes] = [DAY, 61].map(|stride| {
        let mut simulation = Simulation::new(edited(town)).unwrap();
        let parent = |quarter, sex| {
            simulation
                .residents(QuarterId(quarter))
                .find(|one| one.sex() == sex && one.age() > 25)
                .unwrap()
                .id()
        };
        let parents = [parent(0, Sex::Female), parent(2, Sex::Male)];
        simulation.edit(Edit::Birth { parents, number: 0, personality: None }).unwrap();
        reload(&mut simulation, &format!("{town}, items: {{\"salt\": ()}}"));
        let child = simulation.villager(VillagerId(150)).unwrap();
        assert_eq!((child.quarter(), child.parents()), (QuarterId(0), Some(parents)));
        let stops = (0..DAY).step_by(stride as usize).chain([DAY]);
        let events: Vec<_> =
            stops.flat_map(|stop| events_until(&mut simulation, Tick(stop))).collect();
        assert!(
            events.is_sorted_by_key(|event| event.time)
                && events.iter().any(|event| event.villager.0 == 150)
        );
        (format!("{events:?}"), simulation.state_hash())
    });
    assert!(at_once == by_minutes);
}

#[test]
fn a_save_with_reloadings_replays_into_logs_and_a_report_by_the_names_of_each_time() {
    let mut run = Run::from(Simulation::new(edited("population: 24")).unwrap());
    for name in ["camp", "paper"] {
        run.advance_to(run.simulation.now() + 30 * HOUR + 7);
        run = run
            .reloaded(crate::support::scene(name, &["population=24", "site.quarter=130"]))
            .unwrap();
    }
    run.advance_to(days(4));
    let ubaid = Installed::new();
    run.save(&mut std::fs::File::create(ubaid.path("one.ubaid")).unwrap()).unwrap();
    let said = ubaid.succeeds("simulate one.ubaid --replay --days 0 --out run");
    assert!(said.contains(&run.simulation.state_hash().to_string()));
    let events = std::fs::read_to_string(ubaid.path("run/events.csv")).unwrap();
    assert!(
        ["baker,done,knead_dough", "boatman,done,haul_nets", "the rules changed"]
            .iter()
            .all(|row| events.contains(row))
    );
    assert!(ubaid.path("run/report.html").is_file());
}
