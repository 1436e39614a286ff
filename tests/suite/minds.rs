//! PECS's minds: competing motives, the three modes, perception and learning.

use std::assert_matches;

use ubaid::content::{DAY, HOUR, MINUTE, Tick};
use ubaid::settlement::{ObjectId, Surface};
use ubaid::sim::{
    Doing, Goal, Happening, NeedChange, Obstacle, Setback, Simulation, VillagerId, Who,
};

use crate::support::{
    change, days, diary, events_until, finished, need, paper, run_until, village,
};

const BOARS: &str = "objects.wallow.visits.per_day=10";

fn frightened(simulation: &mut Simulation) -> VillagerId {
    let fear = simulation.scene().emotions.id("fear").unwrap();
    run_until(simulation, |_, event| {
        matches!(event.what, Happening::Emotion { emotion, .. } if emotion == fear)
            .then_some(event.villager)
    })
}

#[test]
fn someone_who_sees_a_boar_runs_indoors_without_planning_and_calms_down() {
    let mut simulation = village(&[BOARS]);
    let id = frightened(&mut simulation);
    let (seen, fear) = (simulation.now(), simulation.scene().emotions.id("fear").unwrap());
    let events = events_until(&mut simulation, seen + 11);
    let kinds: Vec<_> = diary(&events, id).iter().map(|event| event.what.kind()).collect();
    assert!(kinds.contains(&"goal") && !kinds.contains(&"plan"), "{kinds:?}");
    let villager = simulation.villager(id).unwrap();
    assert_eq!(villager.goal(), Some(Goal::Emotion(fear)));
    let Doing::Walking { metres, .. } = villager.body(simulation.now().0 as f64).doing else {
        panic!("they stayed")
    };
    assert!(metres > 2.0 * 10.0 * simulation.scene().walking_speed());

    run_until(&mut simulation, |simulation, event| {
        (event.villager == id && finished(simulation.scene(), event) == Some("hide")).then_some(())
    });
    assert_matches!(
        simulation.villager(id).unwrap().body(simulation.now().0 as f64).position.surface,
        Surface::Room(..)
    );
    run_until(&mut simulation, |_, event| {
        (event.villager == id && event.what.kind() == "goal").then_some(())
    });
    assert!(simulation.now() - seen < 2 * HOUR);
}

#[test]
fn fear_masks_hunger() {
    let hunger_felt = |changes: &[&str]| {
        let mut simulation = village(changes);
        let id = frightened(&mut simulation);
        change(&mut simulation, Who::Villager(id), "hunger", NeedChange::Level(0.3));
        simulation.advance_to(simulation.now() + 1);
        simulation.villager(id).unwrap().need(need(&simulation, "hunger")).intensity
    };
    assert_eq!(hunger_felt(&[BOARS]), 0.0);
    assert!(hunger_felt(&[BOARS, "needs.hunger.cues.afraid=0"]) > 0.5);
}

#[test]
fn food_in_sight_sharpens_hunger() {
    let hungry_above_the_mark = |changes: &[&str]| {
        let mut simulation = village(&[changes, &["behaviour.reflection=None"]].concat());
        let hunger = need(&simulation, "hunger");
        let (mut was_raised, mut count) = (vec![false; 120], 0);
        for time in (0..DAY).step_by(60) {
            simulation.advance_to(Tick(time));
            for (villager, was_raised) in simulation.villagers().zip(&mut was_raised) {
                let state = villager.need(hunger);
                count += usize::from(
                    state.raised && !*was_raised && state.level > state.critical + 0.02,
                );
                *was_raised = state.raised;
            }
        }
        count
    };
    assert!(hungry_above_the_mark(&[]) > 10);
    assert_eq!(hungry_above_the_mark(&["facts.food.range=0", "facts.food.imagined=0"]), 0);
}

#[test]
fn a_hierarchy_holds_back_higher_needs_and_flat_competition_does_not() {
    let beauty_while_thirsty = |competition: &str| {
        let mut simulation = village(&[&format!("competition={competition}")]);
        simulation.advance_to(Tick(8 * HOUR));
        for (need, level) in [("thirst", 0.3), ("beauty", 0.0)] {
            change(&mut simulation, Who::Villager(VillagerId(0)), need, NeedChange::Level(level));
        }
        simulation.advance_to(simulation.now() + 1);
        simulation.villager(VillagerId(0)).unwrap().need(need(&simulation, "beauty")).intensity
    };
    let flat = beauty_while_thirsty("Flat");
    let erg = beauty_while_thirsty(
        r#"Hierarchy(levels: [["body", "safety"], ["belonging", "esteem"], ["growth"]], damping: 0.5)"#,
    );
    let maslow = beauty_while_thirsty(
        r#"Hierarchy(levels: [["body"], ["safety"], ["belonging"], ["esteem"], ["growth"]], damping: 0)"#,
    );
    assert!(
        flat > 0.1 && 0.0 < erg && erg <= flat / 2.0 && maslow == 0.0,
        "{flat}, {erg}, {maslow}"
    );
}

#[test]
fn interrupted_work_is_resumed_where_it_stopped() {
    let mut simulation = paper(&["objects.potting_mat.placed.0.count=1", "population=8"]);
    let coil = simulation.scene().actions.id("coil_pot").unwrap();
    let starts = |event: &ubaid::sim::Event| matches!(event.what, Happening::Action(step) if step.action == coil);
    let id = run_until(&mut simulation, |_, event| starts(event).then_some(event.villager));
    for need in ["hunger", "thirst", "rest"] {
        change(&mut simulation, Who::Villager(id), need, NeedChange::Level(1.0));
    }
    simulation.advance_to(simulation.now() + 40 * MINUTE);
    change(&mut simulation, Who::Villager(id), "thirst", NeedChange::Level(0.0));
    let resumed = run_until(&mut simulation, |_, event| {
        (event.villager == id && starts(event)).then_some(event.time)
    });
    let done = run_until(&mut simulation, |_, event| {
        (event.villager == id && event.what == Happening::Done(coil)).then_some(event.time)
    });
    assert_eq!(done - resumed, 20 * MINUTE - 1);
}

#[test]
fn hunger_and_thirst_far_apart_are_both_met_without_dithering() {
    // Water only at the far end of the bank, with room for all, and food only at home.
    let far = [
        "objects.well.placed=[]",
        "objects.river_steps.slots=20",
        "site.districts.clay_pit.at=Bank(east: 100)",
        r#"objects.river_steps.placed=[Bank(near: "clay_pit", count: 4)]"#,
    ];
    for id in (0..120).step_by(17).map(VillagerId) {
        let mut simulation = village(&[&far[..], &["needs.comfort.start=(1, 1)"]].concat());
        simulation.advance_to(Tick(7 * HOUR));
        let needs = ["hunger", "thirst"].map(|name| need(&simulation, name));
        for name in ["hunger", "thirst"] {
            change(&mut simulation, Who::Villager(id), name, NeedChange::Level(0.2));
        }
        let (mut events, mut is_met) = (Vec::new(), [false; 2]);
        while is_met != [true; 2] {
            let next = simulation.now() + 30;
            events.extend(
                events_until(&mut simulation, next)
                    .into_iter()
                    .filter(|event| event.villager == id),
            );
            is_met = [0, 1].map(|index| {
                is_met[index] || !simulation.villager(id).unwrap().need(needs[index]).raised
            });
            assert!(next < Tick(10 * HOUR), "{is_met:?} after {events:?}");
        }
        let goals = events.iter().filter(|event| matches!(event.what, Happening::Goal(Goal::Need(need)) if needs.contains(&need))).count();
        assert!(goals <= 3, "{id:?} took up {goals} goals: {events:?}");
    }
}

#[test]
fn one_fish_for_25_fishers_gives_one_catch_and_24_new_plans() {
    let mut simulation = paper(&[
        "population=25",
        "roles.baker.share=0",
        "roles.shepherd.share=0",
        "roles.potter.share=0",
        "needs.comfort.start=(0, 0)",
        "actions.catch_fish.tools={}",
        "objects.fishing_spot.placed.0.count=1",
        "objects.fishing_spot.slots=25",
        "objects.fishing_spot.capacity=1",
        "objects.fishing_spot.regrowth=0",
    ]);
    change(&mut simulation, Who::Everyone, "hunger", NeedChange::Level(0.0));
    let events = events_until(&mut simulation, Tick(3 * HOUR));
    let catches: Vec<_> = events
        .iter()
        .filter(|event| finished(simulation.scene(), event) == Some("catch_fish"))
        .collect();
    assert_eq!(catches.len(), 1);
    let replanned = (0..25).map(VillagerId).filter(|&id| id != catches[0].villager).filter(|&id| {
        let diary = diary(&events, id);
        let lost = diary.iter().position(|event| {
            matches!(event.what, Happening::PlanFailed { cause: Setback::Exhausted(_), .. })
        });
        lost.is_some_and(|at| {
            diary[at..]
                .iter()
                .any(|event| event.what.kind() == "plan" && event.time - diary[at].time < MINUTE)
        })
    });
    assert_eq!(replanned.count(), 24);
}

#[test]
fn reflection_at_bedtime_changes_the_next_day() {
    // How often someone finds empty an object that they found empty the day before.
    let repeats = |changes: &[&str]| {
        let mut simulation = village(changes);
        let events = events_until(&mut simulation, days(12));
        let failures: Vec<_> = events
            .iter()
            .filter_map(|event| match event.what {
                Happening::PlanFailed { cause: Setback::Exhausted(object), .. } => {
                    Some((event.villager, object, event.time.day()))
                }
                _ => None,
            })
            .collect();
        let repeated = failures
            .iter()
            .filter(|&&(who, object, day)| failures.contains(&(who, object, day - 1)))
            .count();
        (
            repeated,
            events
                .iter()
                .filter(|event| event.what.kind() == "reflection")
                .map(|event| event.time)
                .collect::<Vec<_>>(),
        )
    };
    let ((with, reflections), (without, none)) =
        (repeats(&[]), repeats(&["behaviour.reflection=None"]));
    assert!(2 * with < without, "{with} repeats with reflection, and {without} without");
    assert!(
        none.is_empty()
            && reflections.iter().filter(|time| time.time_of_day().hours() > 18.0).count()
                > reflections.len() * 9 / 10
    );
}

#[test]
fn people_know_only_what_they_have_seen_or_been_told() {
    let known_after = |changes: &[&str], count: u64| {
        let mut simulation = village(changes);
        let mut has_gone_to_the_unknown = false;
        for hour in 0..=24 * count {
            simulation.advance_to(Tick(hour * HOUR));
            let is_own_plan =
                |one: &ubaid::sim::Villager| !matches!(one.goal(), Some(Goal::Meeting(_)));
            has_gone_to_the_unknown |= simulation
                .villagers()
                .filter(is_own_plan)
                .any(|one| one.plan().1.iter().any(|step| !one.knows(step.object)));
        }
        assert!(!has_gone_to_the_unknown);
        let objects = simulation.settlement().objects.len() as u32;
        simulation
            .villagers()
            .map(|one| (0..objects).filter(|&object| one.knows(ObjectId(object))).count())
            .sum::<usize>()
    };
    let (at_first, by_hearsay, by_both) = (
        known_after(&[], 0),
        known_after(&["behaviour.knowledge.sight=0"], 2),
        known_after(&[], 2),
    );
    assert!(at_first < by_hearsay && by_hearsay < by_both, "{at_first}, {by_hearsay}, {by_both}");
}

#[test]
fn a_belief_can_be_wrong() {
    let mut simulation = paper(&[
        "objects.fishing_spot.placed.0.count=1",
        "objects.fishing_spot.capacity=1",
        "objects.fishing_spot.regrowth=24",
    ]);
    let (id, spot) = run_until(&mut simulation, |simulation, event| match event.what {
        Happening::PlanFailed { cause: Setback::Exhausted(object), .. }
            if simulation.scene().roles.name(event.role) == "fisher" =>
        {
            Some((event.villager, object))
        }
        _ => None,
    });
    change(&mut simulation, Who::Everyone, "comfort", NeedChange::Level(1.0));
    change(&mut simulation, Who::Everyone, "hunger", NeedChange::Level(1.0));
    change(&mut simulation, Who::Villager(id), "comfort", NeedChange::Level(0.0));
    run_until(&mut simulation, |simulation, _| {
        (simulation.object(spot).stock == 1.0).then_some(())
    });
    let explanation = simulation.explain(id, Some(need(&simulation, "comfort"))).unwrap();
    assert!(
        format!("{:?}", explanation.rejected).contains(&format!("{:?}", Obstacle::Empty(spot)))
    );
}

#[test]
fn skill_grows_with_practice_and_speeds_up_work() {
    let mut simulation = village(&["skills.herding.rate=10"]);
    let scene = simulation.scene().clone();
    let (herding, milk) =
        (scene.skills.id("herding").unwrap(), scene.actions.id("milk_ewe").unwrap());
    let before: Vec<_> = simulation.villagers().map(|one| one.skill(herding)).collect();
    let events = events_until(&mut simulation, days(8));
    for (villager, before) in simulation.villagers().zip(before) {
        let mut diary = diary(&events, villager.id());
        diary.retain(|event| matches!(event.what, Happening::Action(_) | Happening::Done(_)));
        let is_whole = |pair: &&[&ubaid::sim::Event]| {
            matches!(pair[0].what, Happening::Action(step) if step.action == milk)
                && pair[1].what == Happening::Done(milk)
        };
        let times: Vec<_> =
            diary.windows(2).filter(is_whole).map(|pair| pair[1].time - pair[0].time).collect();
        if scene.roles.name(villager.role()) == "shepherd" {
            assert!(
                villager.skill(herding) > before + 0.2
                    && times[times.len() - 1] < *times.iter().max().unwrap() * 9 / 10,
                "{before} to {}: {times:?}",
                villager.skill(herding)
            );
        } else {
            assert_eq!(villager.skill(herding), before);
        }
    }
}

#[test]
fn a_failed_step_is_tried_by_another_method_before_the_plan_is_made_again() {
    let mendings = |changes: &[&str]| {
        let mut simulation = village(&[changes, &["objects.fishing_spot.regrowth=6"]].concat());
        let events = events_until(&mut simulation, days(3));
        // At another object, by another action, and with later steps done from the old plan.
        let mut counts = [0; 3];
        for id in simulation.villagers().map(|one| one.id()) {
            let mut plan = &[][..];
            let own = diary(&events, id);
            for (index, event) in own.iter().enumerate() {
                match &event.what {
                    Happening::Plan { steps, .. } => plan = steps,
                    Happening::Method { failed, step } => {
                        counts[usize::from(failed.action != step.action)] += 1;
                        let rest = plan.iter().skip_while(|&old| old != failed).skip(1);
                        let after = own[index..]
                            .iter()
                            .take_while(|later| !matches!(later.what, Happening::Plan { .. }));
                        let done = after.filter_map(|later| {
                            if let Happening::Done(action) = later.what {
                                Some(action)
                            } else {
                                None
                            }
                        });
                        counts[2] += usize::from(
                            rest.clone().count() > 0
                                && done
                                    .skip(1)
                                    .take(rest.clone().count())
                                    .eq(rest.map(|old| old.action)),
                        );
                    }
                    _ => {}
                }
            }
        }
        counts
    };
    let counts = mendings(&[]);
    assert!(counts.iter().all(|&count| count >= 10), "{counts:?}");
    assert_eq!(mendings(&["behaviour.other_methods=false"]), [0; 3]);
}
