//! Changing needs from outside.

use ubaid::content::{HOUR, NeedId, Tick};
use ubaid::sim::{Edit, EditError, Goal, NeedChange, Simulation, VillagerId, Who};

use crate::support::{change, need, paper};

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
        assert!(matches!(edit(Who::Everyone, 0, change), EditError::OutOfRange { .. }));
    }
    assert_eq!(simulation.state_hash(), before);
}
