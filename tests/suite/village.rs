//! A month in the default village.

use std::collections::BTreeSet;
use std::sync::{Arc, LazyLock};

use ubaid::content::{DAY, Force, HOUR, Scene, Tick};
use ubaid::report::Summary;
use ubaid::sim::{Doing, Event, Goal, Happening};

use crate::support::{Holdings, days, events_until, finished, summary_after, village};

const DAYS: u64 = 30;

struct Month {
    scene: Arc<Scene>,
    events: Vec<Event>,
    /// For each hour of the day, the activity of everyone at half past, on every day.
    hours: Vec<Vec<(String, bool)>>,
    /// The needs whose level was seen to rise while they were raised, until their goal ended.
    refilled: BTreeSet<String>,
    summary: Summary,
}

static MONTH: LazyLock<Month> = LazyLock::new(|| {
    let mut simulation = village(&[]);
    let scene = simulation.scene().clone();
    let (mut events, mut hours, mut refilled) = (Vec::new(), vec![Vec::new(); 24], BTreeSet::new());
    let mut raised_at = vec![vec![None; scene.needs.len()]; 120];
    for hour in 0..24 * DAYS {
        events.extend(events_until(&mut simulation, Tick(hour * HOUR + HOUR / 2)));
        for villager in simulation.villagers() {
            let activity = match villager.body(simulation.now().0 as f64).doing {
                Doing::Performing { action, .. } => &scene.actions[action].activity,
                _ => "between",
            };
            hours[(hour % 24) as usize]
                .push((activity.to_owned(), scene.roles[villager.role()].heads_household));
            for need in scene.needs.ids() {
                let (state, before) =
                    (villager.need(need), &mut raised_at[villager.id().index()][need.index()]);
                if !state.raised && before.is_some_and(|level| state.level > level + 0.1) {
                    refilled.insert(scene.needs.name(need).to_owned());
                }
                *before = state
                    .raised
                    .then(|| before.map_or(state.level, |lowest: f32| lowest.min(state.level)));
            }
        }
    }
    Month { scene, events, hours, refilled, summary: summary_after(simulation, DAYS) }
});

impl Month {
    /// The share of people, or of those who follow a trade, who are at an activity in an hour.
    fn share(&self, activity: &str, hour: usize, only_traders: bool) -> f32 {
        let people =
            || self.hours[hour].iter().filter(|(_, has_trade)| *has_trade || !only_traders);
        people().filter(|(theirs, _)| theirs == activity).count() as f32 / people().count() as f32
    }
}

#[test]
fn all_23_needs_raise_goals_and_are_refilled() {
    let scene = &MONTH.scene;
    assert_eq!(scene.needs.len(), 23);
    for need in scene.needs.ids() {
        let name = scene.needs.name(need);
        assert!(
            MONTH.events.iter().any(|event| event.what == Happening::Goal(Goal::Need(need))),
            "{name} raised no goal"
        );
        assert!(MONTH.refilled.contains(name), "{name} was never refilled");
    }
}

#[test]
fn no_hard_norm_is_broken_and_nobody_enters_a_venue_that_bars_them() {
    let (scene, simulation) = (&MONTH.scene, village(&[]));
    let hard: Vec<_> = scene
        .norms
        .iter()
        .filter(|(_, norm)| matches!(norm.force, Force::Prohibition(None)))
        .collect();
    assert!(!hard.is_empty());
    for event in &MONTH.events {
        let Happening::Action(step) = event.what else { continue };
        let role = &scene.roles[event.role];
        assert!(
            !hard
                .iter()
                .any(|(_, norm)| role.is_among(&norm.roles) && norm.actions.contains(&step.action)),
            "{event:?}"
        );
        let kind = simulation.settlement().object(step.object).kind;
        assert!(
            scene
                .venues
                .iter()
                .all(|(_, venue)| !venue.objects.contains(&kind) || role.is_among(&venue.admits)),
            "{event:?}"
        );
    }
}

#[test]
fn a_day_looks_like_a_day() {
    assert!([23, 1, 4].iter().all(|&hour| MONTH.share("sleep", hour, false) > 0.9));
    assert!([7, 8].iter().all(|&hour| MONTH.share("work", hour, true) > 0.5));
    assert!(MONTH.share("work", 15, true) < 0.2);
    assert!(MONTH.share("shelter", 12, false) > 0.6 && MONTH.share("shelter", 8, false) < 0.05);
    assert!(MONTH.share("company", 17, false) > 0.3 && MONTH.share("company", 8, false) < 0.15);
    for (name, role) in &MONTH.summary.roles {
        let (sleep, travel) = (role.hours_per_day["sleep"], role.hours_per_day["travel"]);
        assert!(
            sleep >= 7.0 && travel < (24.0 - sleep) / 4.0 && role.empty_share["hunger"] <= 0.02,
            "{name}"
        );
    }
    assert_eq!(MONTH.summary.deaths, 0);
}

#[test]
fn the_day_follows_the_sky_and_not_the_clock() {
    let shade_at_noon = |changes: &[&str]| {
        let mut simulation = village(changes);
        simulation.advance_to(days(1) + 12 * HOUR);
        let shade = simulation.scene().actions.id("sit_in_shade");
        let doings = simulation.villagers().map(|one| one.body(simulation.now().0 as f64).doing);
        doings
            .filter(
                |doing| matches!(doing, Doing::Performing { action, .. } if Some(*action) == shade),
            )
            .count()
    };
    assert!(shade_at_noon(&[]) > 70);
    assert!(shade_at_noon(&["site.sun_declination=-23"]) < 20);
}

#[test]
fn every_protocol_is_carried_through() {
    let scene = &MONTH.scene;
    let finished = MONTH.events.iter().filter_map(|event| match event.what {
        Happening::Done(action) => Some(scene.protocols.name(scene.actions[action].protocol?)),
        _ => None,
    });
    // Judgement needs a thief, and is tested with one.
    let expected =
        ["confrontation", "conversation", "favour", "household_meal", "offering", "trade", "work"];
    assert_eq!(finished.collect::<BTreeSet<_>>(), expected.into());
}

#[test]
fn every_step_of_every_craft_is_done_every_day() {
    let steps = [
        "cast_net",
        "catch_fish",
        "cook_fish",
        "reap_wheat",
        "grind_flour",
        "knead_dough",
        "bake_bread",
        "herd",
        "milk_ewe",
        "dig_clay",
        "coil_pot",
        "paint_pot",
        "fire_pots",
    ];
    for step in steps {
        let done = MONTH.events.iter().filter(|event| finished(&MONTH.scene, event) == Some(step));
        let on_days: BTreeSet<_> = done.map(|event| event.time.0 / DAY).collect();
        assert_eq!(on_days.len() as u64, DAYS, "{step}");
    }
}

#[test]
fn a_prop_that_is_one_of_the_goods_is_really_in_the_hand() {
    let scene = &MONTH.scene;
    for (id, action) in scene.actions.iter() {
        if action.prop.as_deref().is_some_and(|prop| scene.items.id(prop).is_some()) {
            let goods = action.spends().chain(action.receives()).map(|(item, _)| item);
            let mut held = goods.chain(action.tools.iter().map(|&(tool, _)| tool));
            let name = scene.actions.name(id);
            assert!(held.any(|item| scene.items[item].prop == action.prop), "{name}");
        }
    }
}

#[test]
fn households_are_kin_with_one_trade_and_one_store() {
    let mut simulation = village(&[]);
    simulation.advance_to(days(1));
    let scene = simulation.scene();
    let mut with_parents = 0;
    for villager in simulation.villagers() {
        let (youngest, oldest) = scene.roles[villager.role()].ages.unwrap();
        assert!((youngest..=oldest).contains(&villager.age().into()));
        for other in simulation.villagers().filter(|other| other.home() == villager.home()) {
            assert!(other.stored().eq(villager.stored()));
            let have_trades =
                [villager, other].iter().all(|one| scene.roles[one.role()].heads_household);
            assert!(!have_trades || other.role() == villager.role());
        }
        for parent in
            villager.parents().into_iter().flatten().map(|id| simulation.villager(id).unwrap())
        {
            assert!(parent.home() == villager.home() && parent.age() >= villager.age() + 16);
            with_parents += 1;
        }
    }
    assert!(with_parents > 40);
}

#[test]
fn goods_are_conserved_across_hands_stores_and_the_granary() {
    let mut simulation = village(&["objects.field.regrowth=2", "seed=4"]);
    let total = |simulation: &ubaid::sim::Simulation| {
        let (mut total, mut homes) = (Holdings::default(), BTreeSet::new());
        for villager in simulation.villagers() {
            let stored =
                homes.insert(villager.home()).then(|| villager.stored()).into_iter().flatten();
            villager
                .carried()
                .chain(stored)
                .for_each(|(item, count)| total.add(item, count.into()));
        }
        simulation
            .granary(ubaid::settlement::QuarterId(0))
            .for_each(|(item, count)| total.add(item, count.into()));
        total
    };
    let mut ledger = total(&simulation);
    for event in events_until(&mut simulation, Tick(8 * DAY)) {
        match event.what {
            Happening::Done(action) => {
                let action = &simulation.scene().actions[action];
                action
                    .takes
                    .iter()
                    .chain(&action.eats)
                    .for_each(|&(item, count)| ledger.add(item, -i64::from(count)));
                action.gives.iter().for_each(|&(item, count)| ledger.add(item, count.into()));
            }
            Happening::Loss { item, count } => ledger.add(item, -i64::from(count)),
            _ => {}
        }
    }
    assert_eq!(total(&simulation), ledger);
}

#[test]
fn slots_are_neither_shared_nor_leaked_and_venues_keep_their_capacity() {
    let mut simulation = village(&["venues.sanctuary.capacity=2"]);
    let scene = simulation.scene().clone();
    let mut fullest = 0;
    for time in (0..4 * DAY).step_by(240) {
        simulation.advance_to(Tick(time));
        let is_busy = |one: &ubaid::sim::Villager| {
            matches!(one.body(time as f64).doing, Doing::Performing { .. })
        };
        let busy: Vec<_> = simulation.villagers().filter(is_busy).collect();
        let places: Vec<_> = busy
            .iter()
            .map(|one| simulation.settlement().locate(one.body(time as f64).position))
            .collect();
        assert!(
            (0..places.len()).all(|index| places[..index]
                .iter()
                .all(|other| other.distance(places[index]) > 0.6))
        );
        let kinds =
            busy.iter().map(|one| simulation.settlement().object(one.plan().1[0].object).kind);
        let sanctuary = &scene.venues[scene.venues.id("sanctuary").unwrap()];
        fullest = fullest.max(kinds.filter(|kind| sanctuary.objects.contains(kind)).count());
    }
    assert_eq!(fullest, 2);
    // With everyone in bed, any other slot that is held was never given back.
    simulation.advance_to(days(4) + 3 * HOUR);
    let objects =
        (0..simulation.settlement().objects.len() as u32).map(ubaid::settlement::ObjectId);
    assert_eq!(objects.map(|object| simulation.object(object).slots_held).sum::<usize>(), 120);
}

#[test]
fn no_two_households_would_both_be_nearer_their_work_for_swapping_houses() {
    for seed in 1..=3 {
        let simulation = village(&[&format!("seed={seed}")]);
        let (scene, settlement) = (simulation.scene(), simulation.settlement());
        let quarter = ubaid::settlement::QuarterId(0);
        let walk = |home, kind: &str| {
            let from = settlement.hearth(quarter, home).via;
            let (kind, _) =
                scene.objects.iter().find(|&(id, _)| scene.objects.name(id) == kind).unwrap();
            let places = settlement.shared(quarter, kind).iter();
            places
                .map(|&(_, to)| u32::from(settlement.ways(quarter).decimetres(from, to)))
                .sum::<u32>()
        };
        let homes = |role: &str| -> Vec<_> {
            let workers = simulation.villagers().filter(|one| scene.roles.name(one.role()) == role);
            workers.filter_map(|one| one.home().house()).collect()
        };
        for fisher in homes("fisher") {
            for shepherd in homes("shepherd") {
                assert!(
                    walk(fisher, "fishing_spot") <= walk(shepherd, "fishing_spot")
                        || walk(shepherd, "flock") <= walk(fisher, "flock"),
                    "seed {seed}"
                );
            }
        }
    }
}
