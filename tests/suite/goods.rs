//! Goods come only from actions and edits, and go only by them or by wear.

use rand::RngExt;
use ubaid::content::{HOUR, Seed};
use ubaid::settlement::ObjectId;
use ubaid::sim::{Happening, NeedChange, Simulation, Who};

use crate::support::{Holdings, change, days, events_until, holdings, paper};

fn all_holdings(simulation: &Simulation) -> Vec<Holdings> {
    simulation.villagers().map(holdings).collect()
}

#[test]
fn everyone_holds_exactly_what_the_events_account_for() {
    for case in 0..12 {
        let mut random = Seed(case).stream();
        let settings = [
            format!("seed={case}"),
            format!("population={}", random.random_range(4..90)),
            format!("items.pot.lasts_days={}", random.random_range(0.1..6.0)),
            format!("items.raw_fish.lasts_days={}", random.random_range(0.02..2.0)),
            format!("needs.comfort.drain={}", random.random_range(0.0..1.0)),
            format!("needs.hunger.fatal_after_days={}", random.random_range(0.05..1.0)),
            format!("objects.fishing_spot.regrowth={}", random.random_range(0.0..20.0)),
        ];
        let mut simulation = paper(&settings.each_ref().map(String::as_str));
        let scene = simulation.scene().clone();
        let mut ledger = all_holdings(&simulation);
        while simulation.now() < days(4) {
            let need = ["hunger", "thirst", "comfort"][random.random_range(0..3)];
            let role = scene.peopled_roles().nth(random.random_range(0..4)).unwrap().0;
            change(&mut simulation, Who::Role(role), need, NeedChange::Level(random.random()));
            let next = simulation.now() + random.random_range(1..3 * HOUR);
            let mut traded = vec![0; scene.items.len()];
            for event in events_until(&mut simulation, next) {
                let mut book = |item: ubaid::content::ItemId, count: i64| {
                    ledger[event.villager.index()].add(item, count)
                };
                match event.what {
                    Happening::Done(action) => {
                        let action = &scene.actions[action];
                        let used = action
                            .takes
                            .iter()
                            .chain(&action.eats)
                            .map(|&(item, count)| (item, -i64::from(count)));
                        for (item, count) in used
                            .chain(action.gives.iter().map(|&(item, count)| (item, count.into())))
                        {
                            book(item, count);
                            traded[item.index()] += if action.is_trade { count } else { 0 };
                        }
                    }
                    Happening::Loss { item, count } => book(item, -i64::from(count)),
                    Happening::Gain { item, count } => book(item, count.into()),
                    _ => {}
                }
            }
            assert_eq!(all_holdings(&simulation), ledger, "case {case} at {next}");
            assert!(traded.iter().all(|&net| net == 0), "case {case}: trade made or lost goods");
            for villager in simulation.villagers() {
                let room: i32 = villager
                    .stored()
                    .map(|(item, count)| scene.items[item].room() * count as i32)
                    .sum();
                assert!(room >= 0, "case {case}: food is stored outside pots");
            }
        }
    }
}

#[test]
fn what_is_caught_is_missing_from_the_river() {
    for seed in 0..4 {
        let mut simulation = paper(&[&format!("seed={seed}"), "objects.fishing_spot.regrowth=0"]);
        let scene = simulation.scene().clone();
        let spots = (0..).map(ObjectId).zip(&simulation.settlement().objects);
        let spots: Vec<_> = spots
            .filter(|(_, object)| scene.objects.name(object.kind) == "fishing_spot")
            .map(|(id, _)| id)
            .collect();
        let in_river = |simulation: &Simulation| {
            spots.iter().map(|&spot| simulation.object(spot).stock).sum::<f32>()
        };
        let at_first = in_river(&simulation);
        let catch = scene.actions.id("catch_fish").unwrap();
        let mut caught = 0;
        for hour in 1..72 {
            let events = events_until(&mut simulation, days(0) + hour * HOUR);
            caught += events.iter().filter(|event| event.what == Happening::Done(catch)).count();
            let bodies = simulation.villagers().map(|one| one.body((hour * HOUR) as f64).doing);
            let on_spears = bodies.filter(|doing| matches!(doing, ubaid::sim::Doing::Performing { action, .. } if *action == catch));
            assert_eq!(in_river(&simulation) + (caught + on_spears.count()) as f32, at_first);
        }
        assert_eq!(in_river(&simulation), 0.0);
    }
}

#[test]
fn pots_last_as_long_as_the_scene_says() {
    let mut simulation = paper(&["items.pot.lasts_days=4"]);
    let pot = simulation.scene().items.id("pot").unwrap();
    let (mut pot_hours, mut broken) = (0, 0);
    for hour in 1..=24 * 30 {
        let events = events_until(&mut simulation, days(0) + hour * HOUR);
        broken += events
            .iter()
            .filter(|event| matches!(event.what, Happening::Loss { item, .. } if item == pot))
            .count();
        pot_hours += all_holdings(&simulation).iter().map(|counts| counts.of(pot)).sum::<i64>();
    }
    let life = pot_hours as f32 / 24.0 / broken as f32;
    assert!((3.7..4.3).contains(&life), "pots last {life} days");
}
