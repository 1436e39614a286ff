//! Lasting goals: the plans that they prefer, and the answers that they give to a request for help.

use std::{assert_matches, collections::BTreeMap};

use ubaid::content::{HOUR, Id, Personality};
use ubaid::report::{name_of, recount};
use ubaid::sim::{Edit, Event, Happening, NeedChange, Setback, Simulation, VillagerId, Who};

use crate::support::{change, days, events_until, finished, need, village};

const HELPERS: [&str; 4] = ["altruist", "normative", "selfish", "spiteful"];
/// So that people often want a hand.
const UNTIDY: &str = "needs.order.drain=1";

/// Makes each villager the purest of the kind for their number, with no other character.
fn cast(mut simulation: Simulation, helper: impl Fn(usize) -> &'static str) -> Simulation {
    for number in 0..simulation.headcount() {
        let (villager, clusters) =
            (VillagerId::new(number), &simulation.scene().genetics.temperaments.helpers.clusters);
        let priorities = clusters[clusters.id(helper(number)).unwrap()].clone();
        let personality = Personality { priorities, ..Personality::default() };
        simulation.edit(Edit::Personality { villager, personality }).unwrap();
    }
    simulation
}

fn helper_of(simulation: &Simulation, id: VillagerId) -> &str {
    let helpers = &simulation.scene().genetics.temperaments.helpers;
    let nearest = helpers.nearest(&simulation.villager(id).unwrap().personality().priorities);
    helpers.clusters.name(nearest.unwrap())
}

/// How often each kind of person did each thing: an answer, an action, or `asked`.
fn tally<'a>(
    simulation: &'a Simulation,
    events: &[Event],
) -> impl Fn(&str, &str) -> usize + use<'a> {
    let (scene, mut counts) = (simulation.scene(), BTreeMap::new());
    for event in events {
        let (who, what) = match event.what {
            Happening::Answer { answer, .. } => (event.villager, scene.answers.name(answer)),
            Happening::Done(action) if scene.actions.name(action) == "help" => {
                (event.villager, "offer")
            }
            Happening::Done(action) => (event.villager, scene.actions.name(action)),
            Happening::Request { action, partner }
                if scene.actions.name(action) == "ask_for_help" =>
            {
                (partner, "asked")
            }
            _ => continue,
        };
        *counts.entry((helper_of(simulation, who), what)).or_default() += 1;
    }
    move |helper, what| {
        counts.iter().find(|(key, _)| **key == (helper, what)).map_or(0, |(_, count)| *count)
    }
}

#[test]
fn each_kind_answers_in_its_own_way_and_swapping_them_swaps_the_answers() {
    for shift in 0..2 {
        // Goals alone: no grudge or bad mood sways an answer.
        let mut simulation = cast(village(&[UNTIDY, "facts.meanness.suits=None"]), |number| {
            HELPERS[(number + shift) % 4]
        });
        let events = events_until(&mut simulation, days(3));
        let count = tally(&simulation, &events);
        let answers =
            |helper| ["given", "bargained", "deceived", "refused"].map(|what| count(helper, what));
        let all = HELPERS.map(answers);
        assert_matches!(all[0], [(10..), 0, 0, 0], "{all:?}");
        assert_matches!(all[1], [(10..), 0, 0, 0], "{all:?}");
        assert_matches!(all[2], [0, (10..), 0, _], "{all:?}");
        assert_matches!(all[3], [0, 0, (10..), 0], "{all:?}");
        assert_eq!(count("spiteful", "give_help"), 0);
        // The altruist drops work that the normative would finish.
        let [altruist, normative] = ["altruist", "normative"]
            .map(|helper| count(helper, "given") as f32 / count(helper, "asked") as f32);
        assert!(altruist > normative, "{altruist} against {normative}");
    }
}

#[test]
fn a_price_is_paid_and_a_false_promise_is_waited_for_and_remembered() {
    let mut simulation = cast(village(&[UNTIDY]), |number| HELPERS[number % 4]);
    let events = events_until(&mut simulation, days(8));
    let (scene, mut promises, mut fees) = (simulation.scene(), 0, 0);
    for (index, event) in events.iter().enumerate() {
        match event.what {
            Happening::PlanFailed { cause: Setback::TimedOut(liar), .. } => {
                let is_promise = |earlier: &Event| {
                    earlier.villager == liar
                        && event.time - earlier.time <= 14 * 60
                        && matches!(earlier.what, Happening::Answer { answer, asker, .. } if asker == event.villager && scene.answers.name(answer) == "deceived")
                };
                promises += usize::from(events[..index].iter().rev().take(2000).any(is_promise));
            }
            Happening::Done(_) if finished(scene, event) == Some("give_help") => {
                let is_fee = |other: &Event| matches!(other.what, Happening::Trade { partner, .. } if partner == event.villager);
                let is_paid = events[..index]
                    .iter()
                    .rev()
                    .take_while(|other| other.time == event.time)
                    .any(is_fee);
                assert!(!is_paid || helper_of(&simulation, event.villager) == "selfish");
                fees += usize::from(is_paid);
            }
            _ => {}
        }
    }
    assert!(promises > 20 && fees > 20, "{promises} and {fees}");

    let standing = |helper| {
        let bonds = simulation.villagers().flat_map(|one| one.bonds());
        bonds
            .filter(|bond| helper_of(&simulation, bond.0) == helper)
            .map(|bond| bond.1.attraction)
            .sum::<f32>()
    };
    assert!(standing("spiteful") < 0.0 && standing("altruist") > 0.0);
    let late = tally(&simulation, &events[events.len() / 2..]);
    assert!(late("altruist", "asked") > 2 * late("spiteful", "asked"));
}

#[test]
fn the_news_of_an_answer_says_who_asked_and_for_what() {
    let mut simulation = village(&[UNTIDY]);
    let events = events_until(&mut simulation, days(1));
    let answers = events.iter().filter_map(|event| match event.what {
        Happening::Answer { asker, .. } => Some((asker, recount(&simulation, &event.what)?)),
        _ => None,
    });
    let answers: Vec<_> = answers.collect();
    assert!(answers.len() > 10, "{}", answers.len());
    for (asker, told) in answers {
        assert!(told.contains(name_of(&simulation, asker)), "{told}");
        assert!(told.contains("to help with the sweeping"), "{told}");
    }
}

#[test]
fn the_same_hungry_potters_would_ask_bargain_or_steal_as_their_goals_differ() {
    let mut village = village(&[]);
    let mornings = [7, 8, 9, 10].map(|day| {
        village.advance_to(days(day) + 10 * HOUR);
        village.fork()
    });
    let steps_planned = |morning: &Simulation, helper| -> Vec<String> {
        let mut simulation = cast(morning.fork(), |_| helper);
        let potter = simulation.scene().roles.id("potter").unwrap();
        for name in ["comfort", "hunger"] {
            change(&mut simulation, Who::Role(potter), name, NeedChange::Level(0.0));
        }
        simulation.advance_to(simulation.now() + 1);
        let (scene, hunger) = (simulation.scene(), need(&simulation, "hunger"));
        let potters = simulation.villagers().filter(|one| one.role() == potter);
        let plans = potters.filter_map(|one| simulation.explain(one.id(), Some(hunger))?.plan.ok());
        let steps = plans.flat_map(|plan| plan.steps);
        steps.map(|costed| scene.actions.name(costed.step.action).into()).collect()
    };
    let ways = HELPERS.map(|helper| {
        let steps: Vec<_> =
            mornings.iter().flat_map(|morning| steps_planned(morning, helper)).collect();
        ["beg_", "pot_for_", "take_granary_"]
            .map(|way| steps.iter().filter(|name| name.contains(way)).count())
    });
    let [_, normative, selfish, spiteful] = ways;
    assert_matches!(normative, [0, (1..), 0], "{ways:?}");
    assert!(selfish[2] > 0 && spiteful[0] > 0, "{ways:?}");
}

#[test]
fn unasked_the_altruist_lends_a_hand_and_the_spiteful_play_tricks() {
    let mut simulation = cast(village(&[]), |number| HELPERS[number % 4]);
    let events = events_until(&mut simulation, days(3));
    let count = tally(&simulation, &events);
    let [tricks, offers] =
        ["play_trick", "offer"].map(|what| HELPERS.map(|helper| count(helper, what)));
    assert_matches!(tricks, [0, 0, 0, (20..)], "{tricks:?}");
    assert!(offers[0] > 2 * offers[1..].iter().sum::<usize>(), "{offers:?}");
}

#[test]
fn in_a_month_every_answer_is_given_and_altruists_help_three_times_as_often_as_the_spiteful() {
    let mut simulation = village(&[]);
    let events = events_until(&mut simulation, days(30));
    let count = tally(&simulation, &events);
    for answer in ["given", "bargained", "deceived", "refused"] {
        assert!(HELPERS.iter().any(|helper| count(helper, answer) > 0), "{answer}");
    }
    let rate = |helper| count(helper, "give_help") as f32 / count(helper, "asked") as f32;
    assert!(rate("altruist") > 0.2 && rate("altruist") >= 3.0 * rate("spiteful"));
}

#[test]
fn priorities_out_of_range_or_of_the_wrong_number_are_refused() {
    let mut simulation = village(&["population=6"]);
    for priorities in [vec![0.5; 5], vec![1.5; 6], vec![f32::NAN; 6]] {
        let personality = Personality { priorities, ..Personality::default() };
        assert!(
            simulation.edit(Edit::Personality { villager: VillagerId(0), personality }).is_err()
        );
    }
}
