//! The trade protocol, and the society that it holds together.

use ubaid::content::{DAY, Tick};
use ubaid::sim::{Event, Goal, Happening, NeedChange, Refusal, Setback, Simulation, Who};

use crate::support::{change, days, events_until, holdings, need, paper, summary_after};

/// Runs until an event passes `pick`.
fn run_until<T>(simulation: &mut Simulation, pick: impl Fn(&Simulation, &Event) -> Option<T>) -> T {
    while simulation.now() < days(5) {
        let events = events_until(simulation, simulation.now() + 1);
        if let Some(found) = events.iter().find_map(|event| pick(simulation, event)) {
            return found;
        }
    }
    panic!("it never happened");
}

#[test]
fn traders_stand_face_to_face_and_swap_at_once() {
    let mut simulation = paper(&[]);
    let scene = simulation.scene().clone();
    let mut trades = 0;
    for second in 1..=2 * DAY {
        let events = events_until(&mut simulation, Tick(second));
        for event in &events {
            let Happening::Trade { item, partner, .. } = event.what else { continue };
            let back = |other: &&Event| matches!(other.what, Happening::Trade { partner, .. } if partner == event.villager);
            assert_eq!(events.iter().find(back).map(|other| other.villager), Some(partner));
            assert_eq!(scene.items.name(item) == "pot", scene.roles.name(event.role) == "potter");
            let [one, other] = [event.villager, partner]
                .map(|id| simulation.villager(id).unwrap().body(second as f64));
            assert!(one.position.point.distance(other.position.point) < 1.2);
            trades += 1;
        }
    }
    assert!(trades > 60);
}

#[test]
fn either_side_asks_and_either_side_refuses() {
    let mut simulation = paper(&[]);
    let events = events_until(&mut simulation, days(20));
    for role in simulation.scene().roles.ids() {
        let theirs = || events.iter().filter(|event| event.role == role);
        assert!(theirs().any(|event| matches!(event.what, Happening::Request { .. })));
        assert!(theirs().any(|event| matches!(event.what, Happening::Refusal { .. })));
    }
    for wanted in [Refusal::HasEnough, Refusal::Busy, Refusal::CannotDeliver] {
        assert!(events.iter().any(
            |event| matches!(event.what, Happening::Refusal { reason, .. } if reason == wanted)
        ));
    }
}

#[test]
fn a_wait_for_a_partner_who_is_called_away_times_out() {
    let mut simulation = paper(&[]);
    let comfort = Goal::Need(need(&simulation, "comfort"));
    let (guest, asker) = run_until(&mut simulation, |simulation, event| {
        let accepted = matches!(event.what, Happening::Goal(Goal::Meeting(_)));
        let asker = simulation.villager(simulation.villager(event.villager)?.partner()?)?;
        (accepted && asker.goal() == Some(comfort)).then_some((event.villager, asker.id()))
    });
    let asked = simulation.now();
    change(&mut simulation, Who::Villager(guest), "thirst", NeedChange::Level(0.0));
    for need in ["hunger", "thirst", "rest"] {
        change(&mut simulation, Who::Villager(asker), need, NeedChange::Level(1.0));
    }
    let ending = run_until(&mut simulation, |_, event| {
        (event.villager == asker && event.what.kind() == "plan_failed").then(|| event.clone())
    });
    assert!(
        matches!(ending.what, Happening::PlanFailed { cause: Setback::TimedOut(partner), .. } if partner == guest)
    );
    let patience = u64::from(simulation.scene().trade_protocol.patience);
    assert!((patience - 30..patience).contains(&(ending.time - asked)));
}

#[test]
fn a_partner_who_leaves_in_mid_trade_costs_nobody_anything() {
    let mut simulation = paper(&["items.pot.lasts_days=None", "needs.comfort.drain=0"]);
    let pair = run_until(&mut simulation, |simulation, event| {
        let handing_over = matches!(event.what, Happening::Action(step) if simulation.scene().actions[step.action].trade.is_some());
        Some([
            event.villager,
            simulation.villager(event.villager)?.partner().filter(|_| handing_over)?,
        ])
    });
    let before = pair.map(|id| holdings(simulation.villager(id).unwrap()));
    change(&mut simulation, Who::Villager(pair[0]), "thirst", NeedChange::Level(0.0));
    let cause = run_until(&mut simulation, |_, event| match event.what {
        Happening::PlanFailed { cause, .. } if event.villager == pair[1] => Some(cause),
        _ => None,
    });
    assert_eq!(cause, Setback::PartnerLeft(pair[0]));
    assert_eq!(pair.map(|id| holdings(simulation.villager(id).unwrap())), before);
}

#[test]
fn without_trade_potters_starve_and_the_rest_lose_their_pots() {
    let summary = summary_after(paper(&["trades={}"]), 40);
    assert_eq!((summary.roles["potter"].deaths, summary.deaths), (25, 25));
    assert!(summary.roles["baker"].empty_share["comfort"] > 0.5);
}
