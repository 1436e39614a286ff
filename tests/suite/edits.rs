//! Changing a village from outside.

use std::assert_matches;

use glam::Vec2;
use itertools::Itertools;
use ubaid::content::{DAY, HOUR, NeedId, Sex, Tick};
use ubaid::settlement::QuarterId;
use ubaid::sim::{
    Doing, Edit, EditError, Goal, Happening, NeedChange, Simulation, StockChange, VillagerId, Who,
};

use crate::support::{
    Holdings, change, days, diary, events_until, finished, holdings, need, paper, scene, village,
};

fn at_noon() -> Simulation {
    let mut simulation = paper(&[]);
    simulation.advance_to(Tick(12 * HOUR));
    simulation
}

#[test]
fn an_edit_reaches_one_villager_a_role_or_everyone() {
    let potters = at_noon().scene().roles.id("potter").unwrap();
    for (who, count) in
        [(Who::Villager(VillagerId(7)), 1), (Who::Role(potters), 25), (Who::Everyone, 100)]
    {
        let mut simulation = at_noon();
        let thirst = need(&simulation, "thirst");
        change(&mut simulation, who, "thirst", NeedChange::Level(0.0));
        let emptied: Vec<_> =
            simulation.villagers().filter(|one| one.level(thirst) == 0.0).collect();
        assert_eq!(emptied.len(), count);
        assert!(emptied.iter().all(|one| who.includes(one.id(), one.role())));
    }
}

#[test]
fn an_emptied_need_takes_over_at_the_next_tick() {
    for id in (0..100).step_by(7).map(VillagerId) {
        let mut simulation = at_noon();
        change(&mut simulation, Who::Villager(id), "thirst", NeedChange::Level(0.0));
        simulation.advance_to(simulation.now() + 1);
        assert_eq!(
            simulation.villager(id).unwrap().goal(),
            Some(Goal::Need(need(&simulation, "thirst")))
        );
    }
}

#[test]
fn a_crowd_responds_within_a_minute_and_not_in_step() {
    let mut simulation = at_noon();
    let thirst = Goal::Need(need(&simulation, "thirst"));
    change(&mut simulation, Who::Everyone, "thirst", NeedChange::Level(0.0));
    let events = events_until(&mut simulation, Tick(12 * HOUR + 60));
    let moved = events.iter().filter(|event| event.what == Happening::Goal(thirst));
    let at_each_second = moved.counts_by(|event| event.time.0);
    assert!(at_each_second.values().sum::<usize>() > 80);
    assert!(at_each_second.values().all(|&count| count < 10), "{at_each_second:?}");
}

#[test]
fn drain_and_the_critical_mark_take_effect() {
    let mut simulation = at_noon();
    let (thirst, id) = (need(&simulation, "thirst"), VillagerId(0));
    change(&mut simulation, Who::Everyone, "thirst", NeedChange::Level(0.9));
    change(&mut simulation, Who::Villager(id), "thirst", NeedChange::Drain(0.0));
    change(&mut simulation, Who::Villager(VillagerId(1)), "thirst", NeedChange::Critical(0.95));
    simulation.advance_to(simulation.now() + 1);
    let raised: Vec<_> =
        simulation.villagers().filter(|one| one.need(thirst).raised).map(|one| one.id()).collect();
    assert_eq!(raised, [VillagerId(1)]);
    simulation.advance_to(simulation.now() + 8 * HOUR);
    assert_eq!(simulation.villager(id).unwrap().level(thirst), 0.9);
}

#[test]
fn the_level_of_comfort_is_the_food_in_the_store() {
    let mut simulation = at_noon();
    let (comfort, hunger) = (need(&simulation, "comfort"), need(&simulation, "hunger"));
    for level in [1.0, 0.0, 0.5] {
        change(&mut simulation, Who::Everyone, "comfort", NeedChange::Level(level));
        for villager in simulation.villagers() {
            let food: f32 = villager
                .stored()
                .map(|(item, count)| simulation.scene().items[item].worth(hunger) * count as f32)
                .sum();
            let share = food / (3.0 * villager.need(hunger).drain_factor);
            assert!((share - level).abs() < 0.11, "{share} of three days' food for level {level}");
            assert!((villager.level(comfort) - share.min(1.0)).abs() < 1e-5);
        }
    }
}

#[test]
fn an_impossible_edit_is_refused_and_changes_nothing() {
    let mut simulation = at_noon();
    let before = simulation.state_hash();
    let mut edit = |who, need, change| {
        simulation.edit(Edit::Need { who, need: NeedId(need), change }).unwrap_err()
    };
    assert_eq!(
        edit(Who::Villager(VillagerId(100)), 0, NeedChange::Level(0.5)),
        EditError::Unknown("villager")
    );
    assert_eq!(edit(Who::Everyone, 6, NeedChange::Level(0.5)), EditError::Unknown("need"));
    for change in [NeedChange::Level(1.1), NeedChange::Drain(-1.0), NeedChange::Critical(f32::NAN)]
    {
        assert_matches!(edit(Who::Everyone, 0, change), EditError::OutOfRange { .. });
    }
    assert_eq!(simulation.state_hash(), before);
}

fn incident(simulation: &mut Simulation, name: &str) {
    simulation.edit(Edit::Incident(simulation.scene().incidents.id(name).unwrap())).unwrap();
}

#[test]
fn a_drought_stops_regrowth_for_its_days_and_a_new_rate_counts_only_from_now() {
    let mut simulation = paper(&["population=0"]);
    let field = simulation.scene().objects.id("field").unwrap();
    let share_after = |simulation: &mut Simulation, seconds| {
        simulation.advance_to(simulation.now() + seconds);
        simulation.stock_share(field).unwrap()
    };
    incident(&mut simulation, "drought");
    assert_eq!(simulation.river_fall(), 1.4);
    assert_eq!(share_after(&mut simulation, 7 * DAY), 0.05);
    assert_eq!(simulation.river_fall(), 0.0);
    let regrown = share_after(&mut simulation, DAY / 2);
    assert!((regrown - 0.5).abs() < 1e-4, "{regrown}");
    simulation.edit(Edit::Stock { kind: field, change: StockChange::Regrowth(0.0) }).unwrap();
    assert_eq!(share_after(&mut simulation, DAY), regrown);
}

#[test]
fn a_boar_comes_at_once_and_a_feast_brings_households_to_table() {
    let [mut usual, mut feast] = [(); 2].map(|()| village(&["objects.wallow.visits.per_day=0"]));
    let meals = |simulation: &mut Simulation| {
        let events = events_until(simulation, Tick(12 * HOUR));
        events
            .iter()
            .filter(|event| finished(simulation.scene(), event) == Some("share_meal"))
            .count()
    };
    [&mut usual, &mut feast].into_iter().for_each(|village| village.advance_to(Tick(9 * HOUR)));
    incident(&mut feast, "feast");
    let [with, without] = [&mut feast, &mut usual].map(meals);
    assert!(with > 15 && with > 2 * without, "{with} and {without}");

    let wallow =
        usual.settlement().shared(QuarterId(0), usual.scene().objects.id("wallow").unwrap())[0].0;
    assert!(!usual.object(wallow).in_use);
    incident(&mut usual, "boar");
    assert!(usual.object(wallow).in_use);
}

#[test]
fn a_scene_may_remove_what_an_event_names() {
    let scene = scene("village", &["objects.wallow=None"]);
    assert!(scene.incidents[scene.incidents.id("boar").unwrap()].visited.is_empty());
}

#[test]
fn a_lifted_norm_binds_nobody_until_it_is_restored() {
    let mut simulation = village(&[]);
    let norm = simulation.scene().norms.id("tithe").unwrap();
    let bound = |simulation: &Simulation| {
        simulation.villagers().filter(|one| one.duties().any(|(duty, _)| duty == norm)).count()
    };
    simulation.advance_to(Tick(9 * HOUR));
    for is_in_force in [false, true] {
        simulation.edit(Edit::Norm { norm, is_in_force }).unwrap();
        simulation.advance_to(simulation.now() + HOUR);
        assert_eq!(bound(&simulation) > 0, is_in_force);
    }
}

#[test]
fn newcomers_fill_the_spare_beds_share_earlier_edits_and_live() {
    for (name, role) in [("village", "fisher"), ("paper", "baker")] {
        let mut simulation = Simulation::new(scene(name, &[])).unwrap();
        simulation.advance_to(days(1) + 9 * HOUR);
        change(&mut simulation, Who::Everyone, "rest", NeedChange::Drain(0.5));
        let adults =
            |sex| simulation.villagers().filter(move |one| one.sex() == sex && one.age() > 25);
        let parents =
            [adults(Sex::Female).next(), adults(Sex::Male).last()].map(|one| one.unwrap().id());
        let before = simulation.headcount();
        let seen = simulation.child(parents, 3).unwrap().person;
        simulation.edit(Edit::Birth { parents, number: 3, personality: None }).unwrap();
        let child = simulation.villagers().last().unwrap();
        assert_eq!(
            (child.name(), child.genome(), child.parents()),
            (&*seen.name, &seen.genome, Some(parents))
        );
        assert_eq!(child.need(need(&simulation, "rest")).drain, 0.5);
        assert_eq!(
            simulation.edit(Edit::Birth { parents: [parents[0]; 2], number: 0, personality: None }),
            Err(EditError::Parents)
        );

        let (quarter, role) = (QuarterId(0), simulation.scene().roles.id(role).unwrap());
        let count = simulation.spare_beds(quarter);
        assert_eq!(
            simulation.edit(Edit::Arrival { quarter, role, count: count + 1, personality: None }),
            Err(EditError::NoRoom(count))
        );
        simulation.edit(Edit::Arrival { quarter, role, count, personality: None }).unwrap();
        let events = events_until(&mut simulation, days(5));
        assert_eq!(simulation.population(), before + 1 + count as usize);
        for id in (before..simulation.headcount()).map(|id| VillagerId(id as u32)) {
            assert!(
                diary(&events, id)
                    .iter()
                    .any(|event| finished(simulation.scene(), event) == Some("sleep"))
            );
        }
    }
}

#[test]
fn the_dead_are_buried_apart_and_their_goods_pass_on() {
    let changes = ["needs.thirst.fatal_after_days=0.01", "needs.thirst.drain=0", "population=20"];
    let mut simulation = paper(&changes);
    simulation.advance_to(Tick(11 * HOUR));
    let doomed = [2, 3, 11].map(VillagerId);
    for id in doomed {
        for edit in [NeedChange::Drain(100.0), NeedChange::Level(0.0)] {
            change(&mut simulation, Who::Villager(id), "thirst", edit);
        }
    }
    let events = events_until(&mut simulation, days(3));
    let mut graves = Vec::<Vec2>::new();
    for id in doomed {
        let own = diary(&events, id);
        let died = own.iter().find(|event| matches!(event.what, Happening::Death(_))).unwrap().time;
        assert_eq!(
            (&own[own.len() - 1].what, own[own.len() - 1].time),
            (&Happening::Burial, died + 2 * HOUR)
        );
        let at_death = || events.iter().filter(|event| event.time == died);
        let left: u32 = at_death()
            .map(|event| if let Happening::Gain { count, .. } = event.what { count } else { 0 })
            .sum();
        let dead = simulation.villager(id).unwrap();
        assert!(left > 0 && holdings(dead) == Holdings::default());
        let body = dead.body(0.0);
        assert!(
            body.doing == Doing::Buried
                && simulation.settlement().is_open_ground(body.position.point, 1.0)
        );
        assert!(graves.iter().all(|other| other.distance(body.position.point) > 2.0));
        graves.push(body.position.point);
    }
}

#[test]
fn the_starving_do_not_play_or_court() {
    let mut simulation = village(&["population=30"]);
    simulation.advance_to(Tick(14 * HOUR));
    let mut drawn = |hunger| {
        change(&mut simulation, Who::Everyone, "hunger", NeedChange::Level(hunger));
        ["exercise", "romance"].map(|name| {
            change(&mut simulation, Who::Everyone, name, NeedChange::Level(0.1));
            simulation
                .villagers()
                .filter(|one| one.need(need(&simulation, name)).intensity > 0.0)
                .count()
        })
    };
    assert!(drawn(0.2).iter().all(|&count| count > 10));
    assert_eq!(drawn(0.0), [0, 0]);
}

#[test]
fn close_kin_have_no_children() {
    let simulation = village(&[]);
    let grown = simulation.villagers().filter(|one| one.sex() == Sex::Male && one.age() > 25);
    let (mother, son) = grown.filter_map(|one| Some((one.parents()?[0], one.id()))).next().unwrap();
    assert_eq!(simulation.child([mother, son], 0).err(), Some(EditError::Kin));
}

#[test]
fn breeding_again_keeps_a_personality_that_was_given() {
    let (mut simulation, villager) = (village(&["population=20"]), VillagerId(4));
    let ready = &simulation.scene().genetics.temperaments.ready_made;
    let personality = ready[ready.id("bully").unwrap()].clone();
    simulation.edit(Edit::Personality { villager, personality: personality.clone() }).unwrap();
    simulation.edit(Edit::Breed(ubaid::sim::Breeding::of(&simulation.scene().genetics))).unwrap();
    assert_eq!(*simulation.villager(villager).unwrap().personality(), personality);
}

#[test]
fn setting_a_stock_does_not_end_a_drought() {
    let mut simulation = paper(&["population=0"]);
    let kind = simulation.scene().objects.id("field").unwrap();
    incident(&mut simulation, "drought");
    simulation.edit(Edit::Stock { kind, change: StockChange::Level(0.5) }).unwrap();
    simulation.advance_to(days(3));
    assert_eq!(simulation.stock_share(kind), Some(0.5));
}

#[test]
fn nobody_dies_of_a_need_that_their_role_lacks() {
    let mut simulation = paper(&["population=8", r#"roles.baker.needs={"thirst": 0}"#]);
    change(&mut simulation, Who::Everyone, "thirst", NeedChange::Level(0.0));
    simulation.advance_to(days(5));
    assert_eq!(simulation.population(), 8);
}

#[test]
fn a_host_never_takes_the_odd_slot_of_a_row_of_pairs() {
    let mut simulation =
        village(&["objects.corner.slots=3", "objects.corner.layout=Pairs(spacing: 1.5)"]);
    let events = events_until(&mut simulation, days(1));
    assert!(events.iter().any(|event| finished(simulation.scene(), event) == Some("talk")));
}
