//! The visitor as an actor, and the day's highlights.

use std::{assert_matches, collections::BTreeSet};

use glam::Vec2;
use ubaid::content::{Brief, HOUR, MINUTE, Tick};
use ubaid::run::{Run, highlights};
use ubaid::settlement::Position;
use ubaid::sim::{
    Doing, Edit, EditError, Goal, Happening, NeedChange, Simulation, VillagerId, Who,
};

use crate::support::{change, days, diary, events_until, finished, village};

fn morning() -> Simulation {
    let mut simulation = village(&[]);
    simulation.advance_to(Tick(9 * HOUR));
    simulation
}

fn place_of(simulation: &Simulation, id: VillagerId) -> Position {
    simulation.villager(id).unwrap().body(simulation.now().0 as f64).position
}

fn deed(simulation: &Simulation, name: &str, villager: VillagerId) -> Edit {
    Edit::Deed {
        deed: simulation.scene().visitor.deeds.id(name).unwrap(),
        villager,
        from: place_of(simulation, villager),
    }
}

fn become_(simulation: &mut Simulation, villager: VillagerId, name: &str) {
    let ready = &simulation.scene().genetics.temperaments.ready_made;
    let personality = ready[ready.id(name).unwrap()].clone();
    simulation.edit(Edit::Personality { villager, personality }).unwrap();
}

fn answer(simulation: &mut Simulation, name: &str, villager: VillagerId) -> String {
    simulation.edit(deed(simulation, name, villager)).unwrap();
    let given =
        events_until(simulation, simulation.now()).into_iter().find_map(|event| match event.what {
            Happening::Visit { answer, .. } => Some(answer),
            _ => None,
        });
    simulation.scene().answers.name(given.unwrap()).into()
}

#[test]
fn one_villager_answers_the_same_deed_as_their_character_changes() {
    let (start, villager) = (morning(), VillagerId(0));
    let cases = [
        ("greet", [("saint", "welcome"), ("timid", "nod"), ("bully", "snub")]),
        ("ask", [("eager", "confide"), ("timid", "evade"), ("rogue", "fib")]),
        ("ask_for_help", [("saint", "share"), ("rogue", "sell"), ("bully", "put_off")]),
        ("give", [("saint", "thank"), ("rogue", "pocket"), ("bully", "spurn")]),
        ("insult", [("timid", "weep"), ("bully", "retort"), ("eager", "retort")]),
        ("praise", [("saint", "thank"), ("timid", "blush"), ("gossip", "preen")]),
    ];
    for (deed, answers) in cases {
        for (personality, expected) in answers {
            let mut simulation = start.fork();
            become_(&mut simulation, villager, personality);
            assert_eq!(
                answer(&mut simulation, deed, villager),
                expected,
                "{personality}, to {deed}"
            );
        }
    }
}

#[test]
fn every_deed_gets_a_spoken_answer_and_goods_only_change_hands() {
    let mut run = Run::from(morning());
    let all_goods = |simulation: &Simulation| {
        let mut goods = simulation.goods();
        simulation.visitors_bag().for_each(|(item, count)| goods[item.index()] += u64::from(count));
        goods
    };
    let (before, bag) =
        (all_goods(&run.simulation), run.simulation.visitors_bag().collect::<Vec<_>>());
    let mut done = BTreeSet::new();
    for villager in (0..60).map(VillagerId) {
        let from = place_of(&run.simulation, villager);
        let fitting =
            run.simulation.deeds_that_fit(run.simulation.villager(villager).unwrap(), from);
        let deed = fitting[villager.index() % fitting.len()];
        run.repeat(Edit::Deed { deed, villager, from }).unwrap();
        run.advance_to(run.simulation.now());
        let line = run.speech(run.simulation.villager(villager).unwrap());
        assert!(line.as_ref().is_some_and(|line| !line.contains('{')), "{deed:?}: {line:?}");
        done.insert(deed);
    }
    assert_eq!(done.len(), run.simulation.scene().visitor.deeds.len());
    assert!(
        all_goods(&run.simulation) == before
            && run.simulation.visitors_bag().collect::<Vec<_>>() != bag
    );
    run.advance_to(days(1));
    assert_eq!(run.replay().run().unwrap().simulation.state_hash(), run.simulation.state_hash());
}

#[test]
fn a_deed_does_not_fit_from_afar_or_with_a_sleeper_or_twice_running() {
    let (mut simulation, villager) = (morning(), VillagerId(0));
    let greeting = deed(&simulation, "greet", villager);
    let Edit::Deed { deed: id, from, .. } = greeting else { unreachable!() };
    for point in [from.point + Vec2::X * 6.0, Vec2::NAN] {
        assert_eq!(
            simulation.edit(Edit::Deed { deed: id, villager, from: Position { point, ..from } }),
            Err(EditError::Untimely)
        );
    }
    assert_eq!(
        [(); 2].map(|()| simulation.edit(greeting.clone())),
        [Ok(()), Err(EditError::Untimely)]
    );
    simulation.advance_to(days(1) + HOUR);
    assert_eq!(simulation.edit(deed(&simulation, "greet", villager)), Err(EditError::Untimely));
}

#[test]
fn those_who_are_insulted_remember_it_and_others_hear_ill_of_the_visitor() {
    let mut simulation = morning();
    for villager in (0..5).map(VillagerId) {
        become_(&mut simulation, villager, "eager");
        assert_eq!(answer(&mut simulation.fork(), "greet", villager), "welcome");
        (0..6).for_each(|_| simulation.edit(deed(&simulation, "insult", villager)).unwrap());
    }
    let events = events_until(&mut simulation, days(1) + 10 * HOUR);
    let heard = events.iter().filter(|event| {
        matches!(event.what, Happening::Hearsay { about: VillagerId::VISITOR, is_good: false, .. })
    });
    assert!(heard.count() >= 3);
    assert_eq!(answer(&mut simulation, "greet", VillagerId(0)), "snub");
}

#[test]
fn a_walker_stops_to_hail_a_new_visitor_once_and_then_goes_on() {
    let mut simulation = morning();
    let walker = simulation.villagers().find(|one| {
        one.route().is_some()
            && one.partner().is_none()
            && matches!(one.goal(), Some(Goal::Need(_)))
    });
    let from = place_of(&simulation, walker.unwrap().id());
    let greeting = simulation.greeting(from).unwrap();
    let Edit::Deed { villager, .. } = greeting else { panic!("{greeting:?}") };
    let plan = simulation.villager(villager).unwrap().plan().1.to_vec();
    simulation.edit(greeting).unwrap();
    let body = simulation.villager(villager).unwrap().body(simulation.now().0 as f64);
    assert_matches!(body.doing, Doing::Performing { action, .. } if action != plan[0].action);
    assert_eq!(simulation.greeting(from), None);

    simulation.advance_to(simulation.now() + 80);
    let one = simulation.villager(villager).unwrap();
    assert_eq!(one.plan().1, plan);
    simulation.advance_to(simulation.now() + 10 * MINUTE);
    let again = simulation.greeting(place_of(&simulation, villager));
    assert!(!matches!(again, Some(Edit::Deed { villager: other, .. }) if other == villager));
}

#[test]
fn someone_who_is_taken_over_does_only_as_told_until_let_go_or_near_death() {
    let mut simulation = morning();
    let scene = simulation.scene().clone();
    let villager =
        simulation.villagers().find(|one| scene.roles.name(one.role()) == "baker").unwrap().id();
    let done_in = |simulation: &mut Simulation, seconds| {
        let events = events_until(simulation, simulation.now() + seconds);
        diary(&events, villager)
            .into_iter()
            .filter_map(|event| finished(&scene, event))
            .collect::<Vec<_>>()
    };
    simulation.edit(Edit::Hold { villager, is_held: true }).unwrap();
    assert_eq!(done_in(&mut simulation, HOUR), [""; 0]);

    let options = simulation.options(simulation.villager(villager).unwrap());
    let [beads, fishing] =
        ["string_beads", "catch_fish"].map(|name| scene.actions.id(name).unwrap());
    assert!(options.contains(&beads) && !options.contains(&fishing));
    simulation.edit(Edit::Direct { villager, brief: Brief::Action(beads), with: None }).unwrap();
    assert_eq!(done_in(&mut simulation, 2 * HOUR), ["gather_shells", "string_beads"]);

    let mut parched = simulation.fork();
    change(&mut parched, Who::Villager(villager), "thirst", NeedChange::Level(0.0));
    assert!(done_in(&mut parched, HOUR).contains(&"drink"));
    simulation.edit(Edit::Hold { villager, is_held: false }).unwrap();
    assert!(!done_in(&mut simulation, 2 * HOUR).is_empty());
}

#[test]
fn highlights_are_varied_come_to_pass_and_include_a_theft_if_there_is_one() {
    let mut simulation = village(&[]);
    simulation.advance_to(days(9) + 8 * HOUR);
    let potter = simulation.scene().roles.id("potter").unwrap();
    for name in ["comfort", "hunger"] {
        change(&mut simulation, Who::Role(potter), name, NeedChange::Level(0.0));
    }
    let (before, best) = (simulation.state_hash(), highlights(&simulation, 6, 120));
    assert_eq!((simulation.state_hash(), best.len()), (before, 6));
    assert!(best.windows(2).all(|pair| pair[1].time - pair[0].time >= 120));
    assert!(best.iter().any(|one| matches!(one.what, Happening::Violation { .. })), "{best:?}");
    let actions = best.iter().filter_map(|one| {
        if let Happening::Action(step) = one.what { Some(step.action) } else { None }
    });
    assert_eq!(actions.clone().collect::<BTreeSet<_>>().len(), actions.count());
    let events = events_until(&mut simulation, days(10));
    for one in best {
        assert!(
            events.iter().any(|event| (event.villager, &event.what) == (one.villager, &one.what)
                && event.time - one.time < 20)
        );
    }
}
