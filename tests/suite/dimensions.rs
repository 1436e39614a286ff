//! Rousseau's sixteen dimensions: one test for each, in the order of his table. In a village with no
//! other character, every second person is at one end of the dimension and the rest at the other.

use std::assert_matches;

use ubaid::content::{Dimension, HOUR, Id, Personality, Relation, Tick};
use ubaid::sim::{Edit, Event, Goal, Happening, Setback, Simulation, VillagerId};

use crate::support::{days, events_until, finished, village};

struct Trial {
    simulation: Simulation,
    events: Vec<Event>,
}

/// 0 for the low end and 1 for the high.
fn end(id: VillagerId) -> usize {
    id.index() % 2
}

fn divided(dimension: Dimension, changes: &[&str]) -> Simulation {
    let mut simulation = village(changes);
    for villager in (0..simulation.headcount()).map(VillagerId::new) {
        let mut personality = Personality {
            priorities: vec![0.0; simulation.scene().goals.len()],
            ..Personality::default()
        };
        personality.dimensions[dimension] = [-1.0, 1.0][end(villager)];
        simulation.edit(Edit::Personality { villager, personality }).unwrap();
    }
    simulation
}

impl Trial {
    fn of(dimension: Dimension, changes: &[&str]) -> Self {
        let mut simulation = divided(dimension, changes);
        Self { events: events_until(&mut simulation, days(4)), simulation }
    }

    /// At the low end, and at the high.
    fn count(&self, is_it: impl Fn(&Event) -> bool) -> [usize; 2] {
        [0, 1].map(|side| {
            self.events.iter().filter(|event| end(event.villager) == side && is_it(event)).count()
        })
    }

    fn did(&self, actions: &[&str]) -> [usize; 2] {
        self.count(|event| {
            finished(self.simulation.scene(), event).is_some_and(|name| actions.contains(&name))
        })
    }

    fn had(&self, kind: &str) -> [usize; 2] {
        self.count(|event| event.what.kind() == kind)
    }

    fn felt(&self, fact: &str) -> [usize; 2] {
        let fact = self.simulation.scene().facts.id(fact);
        self.count(
            |event| matches!(event.what, Happening::Emotion { cause, .. } if Some(cause) == fact),
        )
    }
}

#[track_caller]
fn assert_more(more: usize, less: usize, times: f32) {
    assert!(more >= 10 && more as f32 >= times * less as f32, "{more} against {less}");
}

/// So that there are people to have opinions of.
const BEGUILING: &str =
    r#"character.defaults=[(when: ["chat(x, me)"], feel: "warmth", toward: "x", strength: 0.9)]"#;
/// So that fishers often find the fish gone.
const SCARCE: &str = "objects.fishing_spot.regrowth=6";

#[test]
fn the_absent_minded_miss_what_the_alert_notice() {
    let [absent, alert] =
        Trial::of(Dimension::Alertness, &[r#"facts.food.stirs={"excitement": 0.1}"#]).felt("food");
    assert_more(alert, absent, 2.0);
}

#[test]
fn the_imaginative_see_what_is_not_there_and_run_from_it() {
    let trial = Trial::of(Dimension::Realism, &["objects.wallow.visits.per_day=0"]);
    assert!(
        matches!([trial.had("imagined"), trial.did(&["hide"])], [[(50..), 0], [(10..), 0]]),
        "{:?}",
        trial.did(&["hide"])
    );
}

#[test]
fn the_rational_draw_lessons_from_the_day_and_the_silly_none() {
    assert_matches!(Trial::of(Dimension::Rationality, &[]).had("reflection"), [0, (50..)]);
}

#[test]
fn the_optimist_goes_back_sooner_to_where_the_fish_were_gone() {
    let trial = Trial::of(Dimension::Optimism, &[SCARCE]);
    let mut soonest = [u64::MAX; 2];
    for (index, event) in trial.events.iter().enumerate() {
        let Happening::PlanFailed { cause: Setback::Exhausted(empty), .. } = event.what else {
            continue;
        };
        let mut later =
            trial.events[index..].iter().filter(|later| later.villager == event.villager);
        let back = later.find(|later| matches!(&later.what, Happening::Plan { steps, .. } if steps.iter().any(|step| step.object == empty)));
        let side = &mut soonest[end(event.villager)];
        *side = back.map_or(*side, |back| (back.time - event.time).min(*side));
    }
    assert!(soonest[1] < 4 * HOUR && soonest[0] > soonest[1], "{soonest:?}");
}

#[test]
fn the_curious_seek_to_learn() {
    let trial = Trial::of(Dimension::Curiosity, &[]);
    let is_study = |action| {
        ["look", "learn", "practise"].contains(&trial.simulation.scene().actions.name(action))
    };
    let unprompted = trial.count(
        |event| matches!(event.what, Happening::Goal(Goal::Pleasure(action)) if is_study(action)),
    );
    assert_matches!(unprompted, [0, (100..)], "{unprompted:?}");
    let known = [0, 1].map(|side| {
        let objects = || (0..trial.simulation.settlement().objects.len()).map(Id::new);
        let people = trial.simulation.villagers().filter(|one| end(one.id()) == side);
        people.map(|one| objects().filter(|&object| one.knows(object)).count()).sum::<usize>()
    });
    assert!(known[1] > known[0], "{known:?}");
}

#[test]
fn the_gullible_believe_what_they_hear_and_the_sceptical_do_not() {
    assert_matches!(Trial::of(Dimension::Scepticism, &[BEGUILING]).had("hearsay"), [(100..), 0]);
}

#[test]
fn a_threat_angers_the_confident_and_frightens_the_insecure() {
    let mut simulation = divided(Dimension::Confidence, &[]);
    simulation.advance_to(Tick(10 * HOUR));
    let scene = simulation.scene().clone();
    let deed = scene.visitor.deeds.id("threaten").unwrap();
    for villager in (0..20).map(VillagerId) {
        let from = simulation.villager(villager).unwrap().body(simulation.now().0 as f64).position;
        simulation.edit(Edit::Deed { deed, villager, from }).unwrap();
        let one = simulation.villager(villager).unwrap();
        let felt =
            ["fear", "anger"].map(|name| one.feeling(scene.emotions.id(name).unwrap()) > 0.3);
        let stands_over = one.relation(VillagerId::VISITOR).unwrap().status > 0.0;
        assert_eq!(
            (felt, stands_over),
            [([true, false], false), ([false, true], true)][end(villager)]
        );
    }
}

#[test]
fn the_impulsive_drop_what_they_have_begun() {
    let trial = Trial::of(Dimension::Thoughtfulness, &[]);
    let (begun, done) = (trial.had("action"), trial.had("done"));
    assert_more(begun[0] - done[0], begun[1] - done[1], 1.15);
}

#[test]
fn the_passive_delegate_what_the_active_do_themselves() {
    let trial = Trial::of(Dimension::Activity, &["needs.order.drain=1"]);
    let (delegated, swept) = (trial.did(&["delegate"]), trial.did(&["sweep", "mend_nets"]));
    assert_matches!(delegated, [(10..), 0], "{delegated:?}");
    assert_more(swept[1], swept[0], 1.3);
}

#[test]
fn the_perfectionist_takes_longer_and_botches_nothing() {
    let trial = Trial::of(
        Dimension::Diligence,
        &[r#"character.defaults=[(when: ["bad_work(me)"], feel: "shame")]"#],
    );
    assert_matches!(trial.felt("bad_work"), [(20..), 0]);
    let minutes = [0, 1].map(|side| {
        let own: Vec<_> = trial.events.iter().filter(|event| end(event.villager) == side).collect();
        let baked = (0..own.len())
            .filter(|&index| finished(trial.simulation.scene(), own[index]) == Some("bake_bread"));
        let began = |index: usize| {
            own[..index]
                .iter()
                .rfind(|event| {
                    event.villager == own[index].villager && event.what.kind() == "action"
                })
                .unwrap()
                .time
        };
        let lengths: Vec<_> = baked.map(|index| own[index].time - began(index)).collect();
        lengths.iter().sum::<u64>() as usize / lengths.len() / 60
    });
    assert_more(minutes[1], minutes[0], 1.15);
}

#[test]
fn the_extroverted_talk_more() {
    let [introverted, extroverted] = Trial::of(Dimension::Extroversion, &[]).did(&["talk"]);
    assert_more(extroverted, introverted, 1.3);
}

#[test]
fn the_hostile_snub_a_greeting_that_the_friendly_return() {
    let mut simulation = divided(Dimension::Friendliness, &[]);
    simulation.advance_to(Tick(10 * HOUR));
    let deed = simulation.scene().visitor.deeds.id("greet").unwrap();
    for villager in (0..20).map(VillagerId) {
        let from = simulation.villager(villager).unwrap().body(simulation.now().0 as f64).position;
        simulation.edit(Edit::Deed { deed, villager, from }).unwrap();
        let answer = simulation.scene().answers.id(["snub", "welcome"][end(villager)]).unwrap();
        let now = simulation.now();
        assert!(
            events_until(&mut simulation, now)
                .iter()
                .any(|event| event.what == Happening::Visit { deed, answer })
        );
    }
}

#[test]
fn the_open_pass_on_what_the_secretive_keep() {
    let trial = Trial::of(Dimension::Openness, &[BEGUILING]);
    let told = [0, 1].map(|side| {
        trial
            .count(
                |event| matches!(event.what, Happening::Hearsay { from, .. } if end(from) == side),
            )
            .iter()
            .sum::<usize>()
    });
    assert_matches!(told, [0, (100..)], "{told:?}");
}

#[test]
fn the_dishonest_lie_and_their_listeners_keep_away_from_the_place() {
    let trial = Trial::of(Dimension::Honesty, &[]);
    assert_matches!(trial.had("lie"), [(50..), 0]);
    for (index, event) in trial.events.iter().enumerate() {
        let Happening::Lie { to, object } = event.what else { continue };
        let mut soon =
            trial.events[index..].iter().take_while(|later| later.time - event.time < HOUR - 60);
        let goes = |later: &Event| matches!(&later.what, Happening::Plan { steps, .. } if steps.iter().any(|step| step.object == object));
        assert!(!soon.any(|later| later.villager == to && later.time > event.time && goes(later)));
    }
}

#[test]
fn the_sensitive_flee_a_boar_that_leaves_the_emotionless_at_work() {
    let trial = Trial::of(
        Dimension::Sensitivity,
        &["objects.wallow.visits.per_day=20", "facts.boar.range=60"],
    );
    let fled = trial.count(|event| matches!(event.what, Happening::Goal(Goal::Emotion(_))));
    assert_more(fled[1], fled[0], 5.0);
}

#[test]
fn the_unselfish_give_freely_what_the_selfish_charge_for() {
    let trial = Trial::of(
        Dimension::Unselfishness,
        &["needs.order.drain=1", "answers.refused=None", "answers.deceived=None"],
    );
    let answered = |name| {
        let wanted = trial.simulation.scene().answers.id(name);
        trial.count(|event| matches!(event.what, Happening::Answer { answer, .. } if Some(answer) == wanted))
    };
    assert!(
        matches!([answered("bargained"), answered("given")], [[(10..), 0], [_, (10..)]]),
        "{:?}",
        [answered("bargained"), answered("given")]
    );
}

#[test]
fn a_mood_follows_feelings_fades_and_changes_an_answer() {
    let mut simulation = divided(Dimension::Alertness, &["population=10"]);
    simulation.advance_to(Tick(10 * HOUR));
    let (scene, villager) = (simulation.scene().clone(), VillagerId(1));
    let answer_to = |simulation: &mut Simulation, name| {
        let (deed, now) = (scene.visitor.deeds.id(name).unwrap(), simulation.now());
        let from = simulation.villager(villager).unwrap().body(now.0 as f64).position;
        // So that it is the mood that tells, and no dislike.
        simulation
            .edit(Edit::Relation {
                villager,
                other: VillagerId::VISITOR,
                relation: Relation::default(),
            })
            .unwrap();
        simulation.edit(Edit::Deed { deed, villager, from }).unwrap();
        events_until(simulation, now).iter().find_map(|event| match event.what {
            Happening::Visit { answer, .. } => Some(scene.answers.name(answer)),
            _ => None,
        })
    };
    assert_eq!(answer_to(&mut simulation.fork(), "joke"), Some("laugh"));
    (0..8).for_each(|_| assert!(answer_to(&mut simulation, "insult").is_some()));
    let gloom = simulation.villager(villager).unwrap().mood();
    assert_eq!(answer_to(&mut simulation, "joke"), Some("groan"));
    simulation.advance_to(days(1) + 5 * HOUR);
    assert!(gloom < -0.5 && simulation.villager(villager).unwrap().mood() > gloom / 3.0);
}

#[test]
fn dimensions_are_inherited_and_vary_and_are_kept_in_range() {
    let simulation = village(&["population=600"]);
    let (mut inherited, mut marked) = (0, [0; 2]);
    for one in simulation.villagers() {
        let honesty =
            |id| simulation.villager(id).unwrap().personality().dimensions[Dimension::Honesty];
        inherited += usize::from(
            one.parents().is_some_and(|both| both.map(honesty).contains(&honesty(one.id()))),
        );
        marked[usize::from(honesty(one.id()) > 0.0)] += usize::from(honesty(one.id()).abs() > 0.5);
    }
    assert!(inherited > 80 && marked.iter().all(|&count| count > 25), "{inherited}, {marked:?}");

    let mut simulation = village(&["population=6"]);
    for value in [1.5, f32::NAN] {
        let (villager, mut personality) =
            (VillagerId(0), simulation.scene().genetics.temperaments.bland());
        personality.dimensions[Dimension::Honesty] = value;
        assert!(simulation.edit(Edit::Personality { villager, personality }).is_err());
        let relation = Relation { attraction: value, status: 0.0 };
        assert!(
            simulation.edit(Edit::Relation { villager, other: VillagerId(1), relation }).is_err()
        );
    }
}
