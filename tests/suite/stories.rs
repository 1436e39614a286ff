//! The stories, which have no code of their own, and the cast and script that they are written with.

use std::assert_matches;

use ubaid::content::{Brief, Dimension, HOUR, Lodging, Tick};
use ubaid::run::{Run, Story as News};
use ubaid::sim::{Edit, Event, GameResult, Happening, Simulation, VillagerId};

use crate::support::{Installed, days, events_until, finished, load_files, scene};

const SEEDS: [u64; 5] = [1, 2, 3, 4, 5];

struct Story {
    simulation: Simulation,
    events: Vec<Event>,
}

impl Story {
    fn told(name: &str, seed: u64, changes: &[&str]) -> Self {
        let seed = format!("seed={seed}");
        let mut simulation = Simulation::new(scene(name, &[changes, &[&seed]].concat())).unwrap();
        Self { events: events_until(&mut simulation, days(1)), simulation }
    }

    fn part(&self, name: &str) -> VillagerId {
        self.simulation.player(self.simulation.scene().cast.players.id(name).unwrap())
    }

    fn of(&self, part: &str) -> impl Iterator<Item = &Event> {
        let id = self.part(part);
        self.events.iter().filter(move |event| event.villager == id)
    }

    fn times(&self, part: &str, action: &str) -> Vec<Tick> {
        let done =
            self.of(part).filter(|event| finished(self.simulation.scene(), event) == Some(action));
        done.map(|event| event.time).collect()
    }

    fn first(&self, part: &str, is_it: impl Fn(&Happening) -> bool) -> Option<Tick> {
        self.of(part).find(|event| is_it(&event.what)).map(|event| event.time)
    }
}

const FOUR: [&str; 4] = ["first", "second", "third", "fourth"];

/// Gives the four parts these values of a field, starting from the one at `shift`.
fn dealt(field: &str, values: [&str; 4], shift: usize) -> Vec<String> {
    (0..4)
        .map(|place| format!("cast.{}.{field}={}", FOUR[(place + shift) % 4], values[place]))
        .collect()
}

#[test]
fn four_helpers_answer_one_request_in_four_ways_whoever_plays_them() {
    for (shift, seed) in SEEDS.into_iter().enumerate() {
        let changes = dealt("helper", ["altruist", "normative", "selfish", "spiteful"], shift);
        let story =
            Story::told("favour", seed, &changes.iter().map(String::as_str).collect::<Vec<_>>());
        let conduct = [0, 1, 2, 3].map(|place| {
            let part = FOUR[(place + shift) % 4];
            let answers = story.of(part).filter_map(|event| match event.what {
                Happening::Answer { answer, .. } => Some(story.simulation.scene().answers.name(answer)),
                _ => None,
            });
            let is_paid = story.first("asker", |what| matches!(*what, Happening::Trade { partner, .. } if partner == story.part(part)));
            let helped = story.times(part, "give_help");
            (answers.collect::<Vec<_>>(), helped.len(), is_paid.is_some_and(|time| helped.contains(&time)))
        });
        let expected = [
            ("given", 1, false),
            ("given", 1, false),
            ("bargained", 1, true),
            ("deceived", 0, false),
        ];
        assert_eq!(
            conduct,
            expected.map(|(answer, helped, is_paid)| (vec![answer], helped, is_paid)),
            "seed {seed}"
        );
        // The two who help freely differ in that the altruist also offers.
        let offers = [0, 1].map(|place| story.times(FOUR[(place + shift) % 4], "help").len());
        assert_matches!(offers, [(1..), 0], "seed {seed}: {offers:?}");
    }
}

#[test]
fn four_hosts_serve_as_the_four_waiters_would_whoever_plays_them() {
    for (shift, seed) in SEEDS.into_iter().enumerate() {
        let changes = dealt("personality", ["timid", "eager", "gossip", "dutiful"], shift);
        let story =
            Story::told("hosts", seed, &changes.iter().map(String::as_str).collect::<Vec<_>>());
        let conduct = [0, 1, 2, 3].map(|place| {
            ["serve_crust", "serve_meal", "offer_more", "confide", "tattle"]
                .map(|action| story.times(FOUR[(place + shift) % 4], action).len())
        });
        assert!(
            matches!(
                conduct,
                [[1, 0, 0, 0, 0], [0, 1, (1..), (1..), _], [1, 0, 0, 0, (2..)], [0, 1, 0, 0, 0]]
            ),
            "seed {seed}: {conduct:?}"
        );
    }
}

/// The player's results over all the seeds: won, drawn, lost, and games in which she held back.
fn record(changes: &[&str]) -> [usize; 4] {
    let mut record = [0; 4];
    for seed in SEEDS {
        for event in Story::told("board_game", seed, changes).of("player") {
            if let Happening::Game { result, held_back, .. } = event.what {
                record[[GameResult::Won, GameResult::Drew, GameResult::Lost]
                    .iter()
                    .position(|&one| one == result)
                    .unwrap()] += 1;
                record[3] += usize::from(held_back);
            }
        }
    }
    record
}

#[test]
fn the_sympathetic_player_draws_to_spare_a_bad_loser_and_wins_without_either_trait() {
    let spared = record(&[]);
    assert_matches!(spared, [0, 15, 0, (5..)], "{spared:?}");
    let swapped = ["cast.player.traits=[sore_loser]", "cast.opponent.traits=[sympathetic]"];
    for changes in [&["cast.player.traits=[]"][..], &["cast.opponent.traits=[]"], &swapped] {
        let ruthless = record(changes);
        assert_matches!(ruthless, [(12..), _, 0, 0], "{changes:?}: {ruthless:?}");
    }
}

#[test]
fn the_wanderers_are_taken_in_one_quarrels_they_are_turned_out_and_the_other_forgives() {
    let swapped = [
        "script.0.who=daughter",
        "cast.father.traits=[forgiving]",
        "cast.daughter.traits=[irascible]",
        "cast.father.relations.daughter=(attraction: 0.6, status: -0.5)",
        "cast.daughter.relations.father=(attraction: 0.2, status: 0.5)",
    ];
    for seed in SEEDS {
        for (changes, irascible, forgiving) in
            [(&[][..], "father", "daughter"), (&swapped, "daughter", "father")]
        {
            let story = Story::told("wanderers", seed, changes);
            let moved = |way| {
                story.first(
                    forgiving,
                    |what| matches!(*what, Happening::Moved { how, .. } if how == way),
                )
            };
            let forgave = story.of(forgiving).filter(|event| matches!(event.what, Happening::Relief { target, .. } if target == Some(story.part(irascible))));
            let plot = [
                moved(Lodging::MoveIn),
                story.times(irascible, "quarrel").first().copied(),
                moved(Lodging::TurnOut),
                forgave.last().map(|event| event.time),
            ];
            assert!(plot[0].is_some() && plot.is_sorted(), "seed {seed}, {irascible}: {plot:?}");
            assert!(
                story.times(forgiving, "quarrel").is_empty()
                    && story.times(irascible, "forgive").is_empty()
            );
            assert_eq!(story.simulation.villager(story.part(forgiving)).unwrap().lodging(), None);
        }
        // With no temper between them, they sleep under the host's roof.
        let story = Story::told("wanderers", seed, &["cast.father.traits=[forgiving]"]);
        let [father, host] =
            ["father", "host"].map(|part| story.simulation.villager(story.part(part)).unwrap());
        assert_eq!(
            father.body(days(1).0 as f64).position.surface.building(),
            host.home().house(),
            "seed {seed}"
        );
    }
}

#[test]
fn a_confident_servant_and_an_insecure_master_change_places() {
    for seed in SEEDS {
        let story = Story::told("reversal", seed, &[]);
        let [masters, servants] =
            ["master", "servant"].map(|part| story.times(part, "direct_work"));
        assert!(
            !masters.is_empty() && masters.last() < servants.first(),
            "seed {seed}: {masters:?}, {servants:?}"
        );
        let [master, servant] =
            ["master", "servant"].map(|part| story.simulation.villager(story.part(part)).unwrap());
        assert!(
            master.relation(servant.id()).unwrap().status < 0.0
                && servant.relation(master.id()).unwrap().status > 0.0
        );

        let swapped =
            ["cast.master.dimensions.confidence=0.9", "cast.servant.dimensions.confidence=-0.8"];
        assert!(Story::told("reversal", seed, &swapped).times("servant", "direct_work").is_empty());
    }
}

fn village_with(more: &str) -> Result<Simulation, String> {
    let text = format!(r#"(extends: "village", population: 20, {more})"#);
    Ok(Simulation::new(load_files(&[("mine.ron", text.as_bytes())])?).unwrap())
}

#[test]
fn personality_is_set_by_the_user_from_a_repertoire_by_the_script_or_by_the_system() {
    let mut simulation = village_with(
        r#"cast: {"a": (role: "baker"), "b": (role: "baker", personality: "rogue"), "c": (role: "baker")},
        script: [Become(at: "09:00", who: "c", dimensions: {"honesty": 0.75})]"#,
    )
    .unwrap();
    let of = |simulation: &Simulation, id| {
        simulation.villager(VillagerId(id)).unwrap().personality().clone()
    };
    let ready = &simulation.scene().genetics.temperaments.ready_made;
    assert_eq!(of(&simulation, 21), ready[ready.id("rogue").unwrap()]);
    let (mut bred, mut scripted) = (of(&simulation, 20), of(&simulation, 22));
    assert!(!bred.traits.is_empty() && bred != scripted);

    bred.dimensions[Dimension::Optimism] = 1.0;
    simulation
        .edit(Edit::Personality { villager: VillagerId(20), personality: bred.clone() })
        .unwrap();
    simulation.advance_to(Tick(9 * HOUR - 1));
    assert_eq!(of(&simulation, 22), scripted);
    simulation.advance_to(Tick(9 * HOUR));
    scripted.dimensions[Dimension::Honesty] = 0.75;
    assert_eq!([of(&simulation, 20), of(&simulation, 22)], [bred, scripted]);
}

#[test]
fn a_directed_actor_finds_the_steps_and_a_script_goes_on_the_same_from_a_snapshot() {
    let script = r#"cast: {"a": (role: "baker")},
        script: [Event(day: 1, at: "12:00", name: "drought"), Direct(at: "07:00", who: "a", action: "string_beads")]"#;
    let mut run = Run::from(village_with(script).unwrap());
    let mut done = Vec::new();
    let scene = run.simulation.scene().clone();
    run.advance_observing(Tick(10 * HOUR), |event| {
        done.extend(finished(&scene, event).filter(|_| event.villager == VillagerId(20)))
    });
    assert!(done.windows(2).any(|pair| pair == ["gather_shells", "string_beads"]), "{done:?}");

    let (mut restored, mut unbroken) =
        (Simulation::restore(run.simulation.snapshot()).unwrap(), village_with(script).unwrap());
    run.advance_to(days(1));
    restored.advance_to(days(1));
    unbroken.advance_to(days(1));
    assert_eq!([restored.state_hash(), unbroken.state_hash()], [run.simulation.state_hash(); 2]);
    assert!(run.simulation.stock_share(scene.objects.id("field").unwrap()).unwrap() <= 0.05);
    assert_eq!(
        run.chronicle.news().filter(|news| matches!(news.story, News::Incident(_))).count(),
        1
    );

    let brief = Brief::Action(scene.actions.id("judge").unwrap());
    assert!(run.edit(Edit::Direct { villager: VillagerId(20), brief, with: None }).is_err());
}

#[test]
fn a_cast_or_script_that_could_not_be_played_is_refused_with_the_reason() {
    let two = r#"cast: {"a": (role: "baker"), "b": (role: "child")}"#;
    let cases = [
        (r#"cast: {"a": (role: "adult")}"#.into(), "only to inherit from"),
        (r#"cast: {"a": (role: "baker", traits: ["open", "closed"])}"#.into(), "incompatible"),
        (r#"cast: {"a": (role: "baker", dimensions: {"honsty": 1})}"#.into(), "`honesty`"),
        (r#"cast: {"a": (role: "baker", dimensions: {"honesty": 2})}"#.into(), "from -1 to 1"),
        (r#"cast: {"a": (role: "baker", relations: {"a": ()})}"#.into(), "other people"),
        (
            r#"cast: {"a": (role: "baker", homeless: true), "b": (role: "baker", household: "a")}"#
                .into(),
            "`homeless`, or none",
        ),
        (
            format!(r#"{two}, script: [Direct(at: "08:00", who: "c", action: "talk")]"#),
            "unknown member of the cast `c`",
        ),
        (format!(r#"{two}, script: [Direct(at: "8 am", who: "a", action: "talk")]"#), "HH:MM"),
        (format!(r#"{two}, script: [Direct(at: "08:00", who: "a")]"#), "either an `action`"),
        (
            format!(r#"{two}, script: [Direct(at: "08:00", who: "a", action: "judge")]"#),
            "to a `baker`",
        ),
        (
            format!(
                r#"{two}, script: [Direct(at: "08:00", who: "a", action: "court", with: "b")]"#
            ),
            "with a `child`",
        ),
        (
            format!(r#"{two}, script: [Direct(at: "08:00", who: "a", action: "talk", with: "a")]"#),
            "both sides",
        ),
        (r#"answers: {"given": (told: "helped {askr}")}"#.into(), "`asker`"),
        (r#"facts: {"kin": ()}"#.into(), "already means something"),
    ];
    for (text, words) in cases {
        let error = village_with(&text).err().unwrap_or_default();
        assert!(error.contains(words), "{text}: {error}");
    }
}

#[test]
fn a_story_is_told_in_words_by_its_name() {
    let told = Installed::new().succeeds("simulate wanderers");
    assert!(told.contains("Lisi was turned out by Hemi."), "{told}");
}
