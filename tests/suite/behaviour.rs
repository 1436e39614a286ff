//! What the paper reports of its villagers, read from the event stream.

use std::sync::{Arc, LazyLock};

use rayon::prelude::*;
use ubaid::content::{DAY, HOUR, MINUTE, Scene, Tick};
use ubaid::sim::{Event, Goal, Happening, Setback, Simulation, VillagerId};

use crate::support::{days, diary, events_until, finished, need, paper, summary_after};

const DAYS: u64 = 10;

struct Log {
    scene: Arc<Scene>,
    events: Vec<Event>,
}

static LOG: LazyLock<Log> = LazyLock::new(|| {
    let mut simulation = paper(&[]);
    Log { events: events_until(&mut simulation, days(DAYS)), scene: simulation.scene().clone() }
});

impl Log {
    fn diaries(&self) -> impl Iterator<Item = (&str, Vec<&Event>)> {
        (0..self.scene.population).map(|id| {
            let diary = diary(&self.events, VillagerId(id));
            (self.scene.roles.name(diary[0].role), diary)
        })
    }

    /// The names of the steps, if the event is a plan for this need.
    fn plan_for(&self, need: &str, event: &Event) -> Option<Vec<&str>> {
        match &event.what {
            Happening::Plan { goal, steps } if goal.name(&self.scene) == need => {
                Some(steps.iter().map(|step| self.scene.actions.name(step.action)).collect())
            }
            _ => None,
        }
    }

    fn starts(&self, name: &str, event: &Event) -> bool {
        matches!(event.what, Happening::Action(step) if self.scene.actions.name(step.action) == name)
    }
}

fn in_order<'a>(wanted: &[&str], mut names: impl Iterator<Item = &'a str>) -> bool {
    wanted.iter().all(|wanted| names.any(|name| name == *wanted))
}

#[test]
fn the_paper_village_thrives_for_100_days_on_five_seeds() {
    (1..=5).into_par_iter().for_each(|seed| {
        let summary = summary_after(paper(&[&format!("seed={seed}")]), 100);
        assert_eq!((summary.population, summary.deaths), (100, 0), "seed {seed}");
        for (name, role) in &summary.roles {
            let (sleep, travel) = (role.hours_per_day["sleep"], role.hours_per_day["travel"]);
            assert_eq!(role.count, 25);
            assert!(role.empty_share["hunger"] <= 0.02, "seed {seed}: {name} goes hungry");
            assert!(role.empty_share["thirst"] <= 0.02, "seed {seed}: {name} goes thirsty");
            assert!(sleep >= 7.0, "seed {seed}: {name} sleeps {sleep} h");
            assert!(travel < (24.0 - sleep) / 4.0, "seed {seed}: {name} travels {travel} h");
            assert!((role.hours_per_day.values().sum::<f64>() - 24.0).abs() < 1e-6);
        }
    });
}

#[test]
fn the_default_village_thrives_at_any_size() {
    for (population, days) in [(16, 40), (400, 10)] {
        let scene = Scene { population, ..ubaid::content::load("village", &[]).unwrap() };
        let summary = summary_after(Simulation::new(scene).unwrap(), days);
        assert_eq!(summary.deaths, 0);
        for (name, role) in &summary.roles {
            assert!(role.empty_share["hunger"] <= 0.02, "{name} goes hungry among {population}");
        }
    }
}

#[test]
fn everyone_sleeps_at_night_and_wakes_in_the_morning() {
    for (_, diary) in LOG.diaries() {
        for day in 2..=DAYS {
            let doing_at = |hour: u64| {
                let time = Tick((day - 1) * DAY + hour * HOUR);
                diary
                    .iter()
                    .rfind(|event| event.time <= time && matches!(event.what, Happening::Action(_)))
                    .unwrap()
            };
            let who = diary[0].villager;
            assert!(
                [0, 2, 4].iter().any(|&hour| LOG.starts("sleep", doing_at(hour))),
                "{who:?} is up all night {day}"
            );
            assert!(!LOG.starts("sleep", doing_at(10)), "{who:?} is in bed on day {day}");
        }
    }
    let wakings = LOG.events.iter().filter(|event| finished(&LOG.scene, event) == Some("sleep"));
    let hours: Vec<_> = wakings.map(|event| event.time.time_of_day().hours()).collect();
    assert!(hours.len() as u64 > 90 * DAYS);
    assert!(hours.iter().filter(|hour| (4.5..8.0).contains(*hour)).count() > hours.len() * 9 / 10);
}

#[test]
fn breakfast_comes_from_the_store_or_through_work() {
    let (mut from_store, mut through_work) = (0, 0);
    for event in
        LOG.events.iter().filter(|event| (4.5..9.0).contains(&event.time.time_of_day().hours()))
    {
        let Some(steps) = LOG.plan_for("hunger", event) else { continue };
        from_store += usize::from(steps[0].starts_with("take_"));
        through_work += usize::from(
            steps.iter().any(|step| ["catch_fish", "bake_bread", "milk_ewe"].contains(step)),
        );
    }
    assert!(from_store > 100, "{from_store} breakfasts from the store");
    assert!(through_work > 5, "{through_work} breakfasts through work");
}

#[test]
fn with_an_empty_store_each_role_meets_hunger_its_own_way() {
    let mut simulation =
        paper(&["needs.comfort.start=(0, 0)", "needs.comfort.motive=Logarithmic(gain: 0)"]);
    let events = events_until(&mut simulation, days(2));
    let scene = simulation.scene();
    for villager in simulation.villagers() {
        let done =
            || diary(&events, villager.id()).into_iter().filter_map(|event| finished(scene, event));
        let way: &[&str] = match scene.roles.name(villager.role()) {
            "fisher" => &["gather_wood", "make_spear", "catch_fish", "cook_fish", "eat_fish"],
            "baker" => &["reap_wheat", "grind_flour", "bake_bread", "eat_bread"],
            "shepherd" => &["milk_ewe", "drink_milk"],
            _ => &["dig_clay", "coil_pot", "fire_pots"],
        };
        assert!(in_order(way, done()), "{:?} did {:?}", villager.id(), done().collect::<Vec<_>>());
    }
}

#[test]
fn producers_work_to_fill_their_stores() {
    for (role, diary) in LOG.diaries() {
        let work: &[&str] = match role {
            "fisher" => &["catch_fish", "cook_fish", "store_fish"],
            "baker" => &["bake_bread", "store_bread"],
            "shepherd" => &["milk_ewe", "store_milk"],
            _ => continue,
        };
        let mut plans = diary.iter().filter_map(|event| LOG.plan_for("comfort", event));
        assert!(plans.any(|steps| in_order(work, steps.into_iter())), "{:?}", diary[0].villager);
        assert!(in_order(work, diary.iter().filter_map(|event| finished(&LOG.scene, event))));
    }
}

#[test]
fn every_role_trades_for_pots_and_stores_them() {
    for (role, purchase) in [
        ("fisher", "buy_pot_with_fish"),
        ("baker", "buy_pot_with_bread"),
        ("shepherd", "buy_pot_with_milk"),
    ] {
        let buyers = LOG.diaries().filter(|(their_role, diary)| {
            *their_role == role
                && in_order(
                    &[purchase, "shelve_pot"],
                    diary.iter().filter_map(|event| finished(&LOG.scene, event)),
                )
        });
        assert!(buyers.count() >= 15, "few of the {role}s bought a pot");
    }
}

#[test]
fn nobody_does_what_their_role_may_not() {
    let mut roles_of_catching = Vec::new();
    for event in &LOG.events {
        if let Happening::Action(step) = event.what {
            assert!(LOG.scene.roles[event.role].may.contains(&step.action));
            roles_of_catching
                .extend(LOG.starts("catch_fish", event).then(|| LOG.scene.roles.name(event.role)));
        }
    }
    roles_of_catching.dedup();
    assert_eq!(roles_of_catching, ["fisher"]);
}

#[test]
fn the_tired_rest_until_they_are_rested() {
    let mut simulation = paper(&[]);
    let rest = need(&simulation, "rest");
    let (mut sat_down, mut got_up) = (0, 0);
    for second in 1..=DAY {
        for event in events_until(&mut simulation, Tick(second)) {
            let state = simulation.villager(event.villager).unwrap().need(rest);
            if event.what == Happening::Goal(Goal::Need(rest)) {
                assert!(state.raised && state.level < state.satisfied);
                sat_down += usize::from(state.level <= state.critical);
            } else if finished(simulation.scene(), &event) == Some("rest") {
                assert!(state.level >= state.satisfied);
                got_up += 1;
            }
        }
    }
    assert!(sat_down > 30 && got_up > 30, "{sat_down} sat down and {got_up} got up");
}

#[test]
fn walking_tires() {
    let resting =
        |changes: &[&str]| summary_after(paper(changes), 3).roles["baker"].hours_per_day["rest"];
    assert!(
        resting(&["behaviour.walking.tires.rest=12"])
            > 1.5 * resting(&["behaviour.walking.tires.rest=0"])
    );
}

#[test]
fn someone_who_finds_the_fish_gone_plans_again_for_another_spot() {
    let mut caught_elsewhere = 0;
    for (_, diary) in LOG.diaries() {
        for (index, event) in diary.iter().enumerate() {
            let Happening::PlanFailed { cause: Setback::Exhausted(empty), .. } = event.what else {
                continue;
            };
            let next_plan =
                diary[index..].iter().find(|event| matches!(event.what, Happening::Plan { .. }));
            let Some(Event { time, what: Happening::Plan { steps, .. }, .. }) = next_plan else {
                continue;
            };
            if *time - event.time < MINUTE {
                assert!(steps.iter().all(|step| step.object != empty), "{event:?}");
                caught_elsewhere += usize::from(
                    steps.iter().any(|step| LOG.scene.actions.name(step.action) == "catch_fish"),
                );
            }
        }
    }
    assert!(caught_elsewhere > 10, "only {caught_elsewhere} new plans to fish");
}

#[test]
fn curiosity_waits_until_the_body_is_satisfied() {
    let mut simulation = paper(&[]);
    let body = ["hunger", "thirst", "sleep", "rest"].map(|name| need(&simulation, name));
    let curious = Goal::Need(need(&simulation, "curiosity"));
    let mut looks = Vec::new();
    for second in 1..=2 * DAY {
        for event in events_until(&mut simulation, Tick(second)) {
            let villager = simulation.villager(event.villager).unwrap();
            if let (Some(goal), Happening::Goal(_) | Happening::Action(_)) =
                (villager.goal(), &event.what)
                && goal == curious
            {
                for state in body.map(|need| villager.need(need)) {
                    assert!(!state.raised && state.level > state.critical, "{event:?}");
                }
                if let Happening::Action(step) = event.what {
                    looks.push((event.villager, step.object));
                }
            }
        }
    }
    let count = looks.len();
    looks.sort();
    looks.dedup();
    assert!(
        count > 500 && looks.len() > count * 2 / 3,
        "{count} looks, {} of them at something new",
        looks.len()
    );
}

#[test]
fn without_regrowth_of_fish_fishers_starve_and_shepherds_do_not() {
    let summary = summary_after(paper(&["objects.fishing_spot.regrowth=0"]), 25);
    assert!(summary.roles["fisher"].empty_share["hunger"] > 0.3);
    assert_eq!(summary.roles["fisher"].deaths, 25);
    assert!(summary.roles["shepherd"].empty_share["hunger"] < 0.02);
    assert_eq!(summary.roles["shepherd"].deaths, 0);
}

#[test]
fn with_hunger_draining_twice_as_fast_people_eat_more() {
    let meals = |changes: &[&str]| {
        let mut simulation = paper(changes);
        let events = events_until(&mut simulation, days(5));
        let eats = |event: &&Event| matches!(event.what, Happening::Done(action) if !simulation.scene().actions[action].eats.is_empty());
        events.iter().filter(eats).count() as f32
    };
    assert!(meals(&["needs.hunger.drain=2"]) > 1.6 * meals(&[]));
}

#[test]
fn thirst_kills_after_its_stated_time_and_the_dead_do_nothing() {
    let dry = [
        "objects.well.placed=[]",
        "objects.river_steps.placed=[]",
        "items.milk.meets.thirst=None",
        "needs.thirst.start=(0, 0)",
    ];
    let mut simulation = paper(&dry);
    let events = events_until(&mut simulation, days(5));
    assert_eq!(simulation.population(), 0);
    for villager in simulation.villagers() {
        let mut life = diary(&events, villager.id());
        // Their goods pass on.
        life.retain(|event| event.what.kind() != "loss");
        let [.., last, burial] = life[..] else { panic!("no life") };
        assert_eq!(burial.what, Happening::Burial);
        assert_eq!(last.what, Happening::Death(need(&simulation, "thirst")));
        assert!((days(3)..days(3) + HOUR).contains(&last.time), "{last:?}");
    }
}

#[test]
fn nobody_rests_themselves_to_death() {
    let summary = summary_after(paper(&["population=20", "actions.rest.refills.rest=0.01"]), 6);
    assert_eq!(summary.deaths, 0);
}

#[test]
fn nobody_shares_a_slot() {
    let mut simulation = paper(&[]);
    for time in (0..2 * DAY).step_by(600) {
        simulation.advance_to(Tick(time));
        let bodies = simulation.villagers().map(|villager| villager.body(time as f64));
        let at_work =
            bodies.filter(|body| matches!(body.doing, ubaid::sim::Doing::Performing { .. }));
        let places: Vec<_> =
            at_work.map(|body| simulation.settlement().locate(body.position)).collect();
        for (index, place) in places.iter().enumerate() {
            assert!(
                places[..index].iter().all(|other| other.distance(*place) > 0.6),
                "two at {place}"
            );
        }
    }
}

#[test]
fn the_totals_agree_with_sampled_levels() {
    let mut simulation = paper(&["objects.flock.regrowth=0"]);
    let (hunger, shepherd) =
        (need(&simulation, "hunger"), simulation.scene().roles.id("shepherd").unwrap());
    let mut levels = Vec::new();
    for time in (0..6 * DAY).step_by(120) {
        simulation.advance_to(Tick(time));
        levels.extend(
            simulation
                .villagers()
                .filter(|one| one.role() == shepherd)
                .map(|one| f64::from(one.level(hunger))),
        );
    }
    let role = &summary_after(simulation, 6).roles["shepherd"];
    let empty = levels.iter().filter(|&&level| level == 0.0).count() as f64 / levels.len() as f64;
    assert!(empty > 0.1 && (empty - role.empty_share["hunger"]).abs() < 0.002);
    assert!(
        (levels.iter().sum::<f64>() / levels.len() as f64 - role.mean_level["hunger"]).abs()
            < 0.002
    );
}
