//! The trade protocol, and the society that it holds together.

use ubaid::content::{DAY, StateId, Tick};
use ubaid::sim::{Event, Goal, Happening, NeedChange, Refusal, Setback, Who};

use crate::support::{change, days, events_until, holdings, need, paper, run_until, summary_after};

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
    for role in simulation.scene().peopled_roles().map(|(role, _)| role) {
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
    let (_, protocol) = simulation.scene().protocols.iter().next().unwrap();
    let patience = u64::from(protocol.patience(StateId(0)));
    assert!((patience - 30..=patience).contains(&(ending.time - asked)));
}

#[test]
fn a_partner_who_leaves_sleeps_or_dies_in_mid_trade_costs_nobody_anything() {
    let frail = "needs.rest.fatal_after_days=0.01";
    for (need, setting, is_fatal) in [
        ("thirst", "seed=1", false),
        ("sleep", "needs.sleep.motive.max=9", false),
        ("rest", frail, true),
    ] {
        for side in 0..2 {
            let slow_trades =
                ["fish", "bread", "milk"].map(|food| format!("trades.pot_for_{food}.minutes=40"));
            let mut changes = vec!["items.pot.lasts_days=None", "needs.comfort.drain=0", setting];
            changes.extend(slow_trades.iter().map(String::as_str));
            changes.extend(is_fatal.then_some("needs.rest.motive.max=0"));
            changes.extend(is_fatal.then_some("behaviour.walking.tires={}"));
            let mut simulation = paper(&changes);
            let mut pair = run_until(&mut simulation, |simulation, event| {
                let handing_over = matches!(event.what, Happening::Action(step) if simulation.scene().actions[step.action].is_trade);
                Some([
                    event.villager,
                    simulation.villager(event.villager)?.partner().filter(|_| handing_over)?,
                ])
            });
            pair.rotate_left(side);
            let goods = |simulation: &ubaid::sim::Simulation| {
                pair.map(|id| holdings(simulation.villager(id).unwrap()))
            };
            let mut before = goods(&simulation);
            if is_fatal {
                // It all goes to their heir.
                before[0] = Default::default();
            }
            for (id, need) in
                pair.into_iter().flat_map(|id| ["hunger", "thirst", "rest"].map(|need| (id, need)))
            {
                change(&mut simulation, Who::Villager(id), need, NeedChange::Level(1.0));
            }
            change(&mut simulation, Who::Villager(pair[0]), need, NeedChange::Level(0.0));
            let cause = run_until(&mut simulation, |_, event| match event.what {
                Happening::PlanFailed { cause, .. } if event.villager == pair[1] => Some(cause),
                _ => None,
            });
            assert_eq!(cause, Setback::PartnerLeft(pair[0]), "{need}");
            assert_eq!(goods(&simulation), before, "{need}");
            assert_eq!(simulation.villager(pair[0]).unwrap().is_alive(), !is_fatal);
        }
    }
}

#[test]
fn without_trade_potters_starve_and_the_rest_lose_their_pots() {
    let summary = summary_after(paper(&["trades={}"]), 40);
    assert_eq!((summary.roles["potter"].deaths, summary.deaths), (25, 25));
    assert!(summary.roles["baker"].empty_share["comfort"] > 0.5);
}
