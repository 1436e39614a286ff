//! Scene, seed and edit log decide a run, and nothing else does.

use rand::RngExt;
use ubaid::content::{HOUR, Seed, Tick};
use ubaid::sim::{Event, NeedChange, Simulation, Snapshot, StateHash, Who};

use crate::support::{change, days, events_until, paper, village};

fn hash_at(mut simulation: Simulation, end: Tick) -> StateHash {
    simulation.advance_to(end);
    simulation.state_hash()
}

#[test]
fn threads_change_nothing() {
    let hash_with = |threads| {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
        pool.install(|| {
            let mut simulation = village(&["population=400"]);
            // Each edit makes everyone decide at one tick, which is when threads are used.
            for (hour, need) in [(8, "hunger"), (11, "comfort"), (14, "thirst")] {
                simulation.advance_to(Tick(hour * HOUR));
                change(&mut simulation, Who::Everyone, need, NeedChange::Level(0.0));
            }
            hash_at(simulation, days(2))
        })
    };
    assert_eq!(hash_with(1), hash_with(2));
}

#[test]
fn frames_and_reading_change_nothing() {
    let mut watched = paper(&[]);
    let mut random = Seed(1).stream();
    while watched.now() < days(2) {
        watched.advance_to(days(2).min(watched.now() + random.random_range(0..200)));
        let villager = watched.villagers().nth(random.random_range(0..100)).unwrap();
        std::hint::black_box((villager.body(watched.now().0 as f64 + 0.5), watched.tally()));
    }
    assert_eq!(watched.state_hash(), hash_at(paper(&[]), days(2)));
}

#[test]
fn a_restored_snapshot_continues_exactly() {
    let end = days(2);
    let events = events_until(&mut paper(&[]), end);
    let expected = hash_at(paper(&[]), end);
    // Among these are moments with a message in flight, and with two people handing goods over.
    let first = |kind: &str| events.iter().find(|event| event.what.kind() == kind).unwrap().time;
    for moment in
        [Tick(0), first("request"), first("refusal"), Tick(first("trade").0 - 60), Tick(100_000)]
    {
        let mut original = paper(&[]);
        original.advance_to(moment);
        let bytes = postcard::to_vec(&original.snapshot()).unwrap();
        let mut restored =
            Simulation::restore(postcard::from_bytes::<Snapshot>(&bytes).unwrap()).unwrap();
        assert_eq!(restored.state_hash(), original.state_hash());
        let later: Vec<_> = events.iter().filter(|event| event.time > moment).cloned().collect();
        assert!(events_until(&mut restored, end) == later, "from {moment}");
        assert_eq!(restored.state_hash(), expected, "from {moment}");
    }
}

#[test]
fn a_village_in_famine_continues_exactly_from_any_moment() {
    let start = || {
        village(&[
            "objects.field.regrowth=0",
            "objects.field.capacity=2",
            "needs.comfort.start=(0, 0)",
            "objects.wallow.visits.per_day=8",
        ])
    };
    let (mut original, mut random) = (start(), Seed(3).stream());
    while original.now() < days(2) {
        original.advance_to(days(2).min(original.now() + random.random_range(1..3 * HOUR)));
        std::hint::black_box(
            original.explain(ubaid::sim::VillagerId(random.random_range(0..120)), None),
        );
        let bytes = postcard::to_vec(&original.snapshot()).unwrap();
        original = Simulation::restore(postcard::from_bytes(&bytes).unwrap()).unwrap();
    }
    assert_eq!(original.state_hash(), hash_at(start(), days(2)));
}

#[test]
#[cfg(feature = "big-brain")]
fn both_selectors_give_the_same_run() {
    use ubaid::sim::Selector;
    let mut random = Seed(4).stream();
    for _ in 0..2000 {
        let scores: Vec<_> = (0..random.random_range(0..24))
            .map(|_| random.random_range(0..6) as f32 / 2.0)
            .collect();
        assert_eq!(Selector::BigBrain.pick(&scores), Selector::BuiltIn.pick(&scores), "{scores:?}");
    }
    let ubaid = crate::support::Installed::new();
    let hash = |selector| {
        let summary =
            ubaid.succeeds(&format!("simulate --days 3 --threads 2 --json --selector {selector}"));
        serde_json::from_str::<serde_json::Value>(&summary).unwrap()["state_hash"].to_string()
    };
    assert_eq!(hash("big-brain"), hash("built-in"));
}

#[test]
fn the_edit_log_repeats_a_run() {
    let mut visit = paper(&[]);
    let mut random = Seed(2).stream();
    for _ in 0..60 {
        visit.advance_to(visit.now() + random.random_range(0..HOUR));
        let need = ["hunger", "thirst", "sleep", "rest", "comfort", "curiosity"]
            [random.random_range(0..6)];
        let make =
            [NeedChange::Level, NeedChange::Drain, NeedChange::Critical][random.random_range(0..3)];
        change(
            &mut visit,
            Who::Everyone,
            need,
            make([0.0, 1.0, random.random()][random.random_range(0..3)]),
        );
    }
    let mut replay = paper(&[]);
    for (time, edit) in visit.edit_log().to_vec() {
        replay.advance_to(time);
        replay.edit(edit).unwrap();
    }
    assert_eq!(hash_at(replay, days(3)), hash_at(visit, days(3)));
}

#[test]
fn the_hash_sees_the_seed_the_rules_and_the_time() {
    let usual = hash_at(paper(&[]), days(1));
    assert_ne!(usual, hash_at(paper(&["seed=2"]), days(1)));
    assert_ne!(usual, hash_at(paper(&["objects.field.regrowth=44"]), days(1)));
    assert_ne!(usual, hash_at(paper(&[]), days(1) + 1));
}

#[test]
fn sifting_gives_the_wanted_events_in_the_same_order_and_leaves_the_run_alone() {
    let mut whole = village(&["population=300"]);
    let (mut sifted, mut kept) = (whole.fork(), Vec::new());
    let is_wanted = |event: &Event| event.what.kind() == "goal";
    sifted.advance_sifting(days(1), is_wanted, |event| kept.push(event.clone()));
    let mut all = events_until(&mut whole, days(1));
    all.retain(is_wanted);
    assert!(kept.len() > 300 && kept == all);
    assert_eq!(sifted.state_hash(), whole.state_hash());
}
