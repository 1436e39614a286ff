//! Norms, and what follows when they are broken.

use std::collections::BTreeSet;

use ubaid::content::{HOUR, Scene, Tick};
use ubaid::sim::{Event, Happening, OffenceStage, Refusal, Setback, Simulation, VillagerId};

use crate::support::{days, diary, events_until, finished, load_files, village};

/// The fishers' households have nothing from the start, and the granary has plenty.
const FAMINE: [&str; 4] = [
    "objects.fishing_spot.placed=[]",
    "needs.comfort.start=(0, 0)",
    "site.granary.bread=1500",
    "seed=2",
];

fn thefts<'a>(scene: &'a Scene, events: &'a [Event]) -> impl Iterator<Item = &'a Event> {
    events.iter().filter(|event| matches!(event.what, Happening::Violation { norm, .. } if scene.norms.name(norm) == "theft"))
}

#[test]
fn thefts_rise_in_a_famine_and_alms_are_no_theft() {
    let run = |changes: &[&str]| {
        let mut simulation = village(changes);
        (events_until(&mut simulation, days(6)), simulation.scene().clone())
    };
    let ((plenty, _), (famine, scene)) = (run(&["seed=2"]), run(&FAMINE));
    assert_eq!(thefts(&scene, &plenty).count(), 0);
    assert!(thefts(&scene, &famine).count() > 50);
    assert!(thefts(&scene, &famine).all(|theft| scene.roles[theft.role].heads_household));
    let takers =
        famine.iter().filter(|event| finished(&scene, event) == Some("take_granary_bread"));
    assert!(takers.map(|event| scene.roles.name(event.role)).any(|role| role == "child"));
}

#[test]
fn a_queue_is_no_reason_to_steal() {
    let one_place_to_drink = [
        "objects.well.placed=[]",
        "objects.river_steps.slots=2",
        "site.granary.milk=500",
        "needs.thirst.start=(0.2, 0.3)",
        "needs.comfort.start=(0.1, 0.1)",
    ];
    let mut simulation = village(&one_place_to_drink);
    let events = events_until(&mut simulation, Tick(HOUR));
    assert!(
        events
            .iter()
            .filter(|event| matches!(
                event.what,
                Happening::PlanFailed { cause: Setback::Crowded(_), .. }
            ))
            .count()
            > 20
    );
    assert_eq!(thefts(simulation.scene(), &events).count(), 0);
}

#[test]
fn without_a_price_the_same_norm_cannot_be_broken_even_to_live() {
    let harsh = [
        "norms.theft.breakable=None",
        "norms.neighbourliness=None",
        "needs.hunger.fatal_after_days=2",
    ];
    let mut simulation = village(&[&FAMINE[..], &harsh].concat());
    let events = events_until(&mut simulation, days(5));
    assert_eq!(thefts(simulation.scene(), &events).count(), 0);
    assert!(simulation.population() < 120);
}

#[test]
fn an_unwitnessed_theft_costs_no_reputation() {
    let mut simulation = village(&[&FAMINE[..], &["facts.theft.range=8"]].concat());
    let events = events_until(&mut simulation, days(1));
    let thieves: BTreeSet<_> =
        thefts(simulation.scene(), &events).map(|theft| theft.villager).collect();
    let is_seen = |thief| {
        events.iter().any(
            |event| matches!(event.what, Happening::Witness { culprit, .. } if culprit == thief),
        )
    };
    let (seen, unseen): (Vec<VillagerId>, Vec<_>) =
        thieves.into_iter().partition(|&thief| is_seen(thief));
    assert!(
        !seen.is_empty() && !unseen.is_empty(),
        "{} seen and {} unseen",
        seen.len(),
        unseen.len()
    );
    let reputation = |&id| simulation.reputation(simulation.villager(id).unwrap());
    assert!(unseen.iter().map(reputation).all(|reputation| reputation == 1.0));
    assert!(seen.iter().map(reputation).all(|reputation| reputation < 1.0));
}

#[test]
fn a_witnessed_theft_reaches_people_who_did_not_see_it_and_only_through_people() {
    let mut simulation = village(&FAMINE);
    let (mut knowers, mut only_told) = (BTreeSet::new(), 0);
    for event in events_until(&mut simulation, days(3)) {
        match event.what {
            Happening::Witness { culprit, .. } => drop(knowers.insert((event.villager, culprit))),
            Happening::Gossip { culprit, from, .. } => {
                assert!(knowers.contains(&(from, culprit)) || from == culprit, "{event:?}");
                only_told += usize::from(knowers.insert((event.villager, culprit)));
            }
            _ => {}
        }
    }
    assert!(only_told > 100, "{only_told}");
    for villager in simulation.villagers() {
        let distrusted = (0..120).map(VillagerId).filter(|&other| villager.distrusts(other));
        assert!(distrusted.into_iter().all(|other| knowers.contains(&(villager.id(), other))));
    }
}

#[test]
fn a_known_thief_is_refused_trade_is_judged_and_makes_restitution() {
    // A hungry first day, after which people can repay what they took.
    let run = |seed| {
        let mut simulation = village(&[
            &format!("seed={seed}"),
            "needs.comfort.start=(0, 0)",
            "needs.hunger.start=(0, 0.1)",
            "objects.fishing_spot.capacity=2",
            "norms.theft.breakable.minutes=1",
        ]);
        (events_until(&mut simulation, days(8)), simulation)
    };
    // A thief seldom happens to ask one of the few who know, so some runs have no such refusal.
    let refused = |event: &Event| match event.what {
        Happening::Refusal { reason: Refusal::Distrust, partner, .. } => Some(partner),
        _ => None,
    };
    let (events, simulation) =
        (1..5).map(run).find(|run| run.0.iter().any(|event| refused(event).is_some())).unwrap();
    for shunned in events.iter().filter_map(refused) {
        assert!(thefts(simulation.scene(), &events).any(|theft| theft.villager == shunned));
    }
    let scene = simulation.scene();
    let mut made_good = 0;
    for event in &events {
        let Happening::Sanction { judge, .. } = event.what else { continue };
        assert_eq!(scene.roles.name(simulation.villager(judge).unwrap().role()), "elder");
        assert!(
            thefts(scene, &events)
                .any(|theft| theft.villager == event.villager && theft.time < event.time)
        );
        let later =
            diary(&events, event.villager).into_iter().filter(|later| later.time > event.time);
        made_good += usize::from(
            later
                .filter_map(|later| finished(scene, later))
                .any(|action| action.starts_with("repay_")),
        );
    }
    assert!(made_good > 3, "{made_good} made restitution");
    assert!(
        events.iter().any(|event| matches!(
            event.what,
            Happening::Gossip { stage: OffenceStage::Repaid, .. }
        ))
    );
}

#[test]
fn an_obligation_is_kept_by_its_deadline_or_is_a_violation() {
    let outcomes = |changes: &[&str]| {
        let mut simulation = village(changes);
        let tithe = simulation.scene().norms.id("tithe").unwrap();
        let events = events_until(&mut simulation, days(7) + 1);
        let count = |what: Happening| {
            events
                .iter()
                .filter(|event| event.what == what)
                .map(|event| event.villager)
                .collect::<BTreeSet<_>>()
                .len()
        };
        (count(Happening::Kept(tithe)), count(Happening::Violation { norm: tithe, action: None }))
    };
    assert_eq!(outcomes(&[]), (72, 0));
    assert_eq!(outcomes(&["objects.altar.placed=[]"]), (0, 72));
}

#[test]
fn a_protocol_is_its_states() {
    let first_trade = |changes: &[&str]| {
        let mut simulation = crate::support::paper(changes);
        events_until(&mut simulation, Tick(20 * HOUR))
            .iter()
            .find(|event| event.what.kind() == "trade")
            .map(|event| event.time)
    };
    let haggling = [
        "protocols.trade.states.meeting.on.arrive=haggling",
        r#"protocols.trade.states.haggling=(does: Gesture(host: "drink", guest: "drink"), on: {"finish": "swapping"})"#,
    ];
    assert_eq!(first_trade(&haggling).unwrap() - first_trade(&[]).unwrap(), 300);
    assert_eq!(first_trade(&["protocols.trade.states.meeting.minutes=0"]), None);
}

#[test]
fn a_protocol_that_always_times_out_is_not_tried_at_every_tick() {
    let mut simulation = village(&["protocols.work.states.going.minutes=0", "population=12"]);
    assert!(events_until(&mut simulation, days(1)).len() < 20_000);
}

#[test]
fn a_brewer_a_vat_and_beer_need_only_data() {
    let brewing = r#"(
        extends: "village",
        items: {"beer": (meets: {"tranquillity": 0.7, "hunger": 0.05}, enough: 6)},
        actions: {
            "brew": (minutes: 20, takes: {"wheat": 2, "water": 1}, gives: {"beer": 6}),
            "drink_beer": (minutes: 2, eats: {"beer": 1}),
        },
        objects: {
            "vat": (actions: ["brew", "drink_beer"], slots: 6, layout: Ring(radius: 1.2), solid: 0.5, placed: [Lanes(count: 5)]),
        },
        roles: {"brewer": (inherits: "adult", heads_household: true, share: 6, staple: "bread", may: ["reap_wheat", "brew"])},
        norms: {"drinking": Permission(roles: ["adult", "elder"], actions: ["drink_beer"])},
        trades: {
            "beer_for_bread": (
                at: "meeting_ground", protocol: "trade", minutes: 3,
                sides: {"sell_beer": (role: "brewer", gives: {"beer": 2}), "buy_beer": (role: "baker", gives: {"bread": 4})},
            ),
        },
    )"#;
    let mut simulation =
        Simulation::new(load_files(&[("beer.ron", brewing.as_bytes())]).unwrap()).unwrap();
    let events = events_until(&mut simulation, days(6));
    let scene = simulation.scene();
    for (role, action) in [
        ("brewer", "brew"),
        ("brewer", "sell_beer"),
        ("baker", "buy_beer"),
        ("baker", "drink_beer"),
    ] {
        let count = events
            .iter()
            .filter(|event| {
                scene.roles.name(event.role) == role && finished(scene, event) == Some(action)
            })
            .count();
        assert!(count >= 5, "{role}s did {action} {count} times");
    }
}
