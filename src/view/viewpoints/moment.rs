//! Waits for the moment at which a named view has something to show.

use bevy::platform::collections::HashSet;

use super::{
    named::is_own,
    scout::{Subject, Theme, is_in_lane, people},
};
use crate::{
    content::{HOUR, Id, MINUTE},
    settlement::{BuildingId, Surface},
    sim::Simulation,
};

/// The most looks that are taken during a wait.
const LOOKS: u64 = 100;
/// People in the lanes at once, for a fair chance that one lane is lively.
const PASSERS: usize = 4;
/// People in one hall who make a household.
const HOUSEHOLD: usize = 4;
/// People at a building who make a gathering.
const GATHERING: usize = 2;

pub fn await_life(name: &str, simulation: &mut Simulation) {
    let (site, settlement) = (&simulation.scene().site, simulation.settlement().clone());
    let quarter = &settlement.quarters[0];
    let stages: Vec<_> = (quarter.homes.end..quarter.buildings.end)
        .map(BuildingId::new)
        .filter(|&id| site.buildings.name(settlement.building(id).kind) == name)
        .map(|id| {
            settlement.building(id).platform.map_or(Surface::Room(id, 0), |_| Surface::Platform(id))
        })
        .collect();
    let district = quarter.districts.iter().find(|one| site.districts.name(one.id) == name);
    let busy_on = |people: &[Subject], surface: Surface| {
        people.iter().filter(|one| one.surface == surface && one.theme != Theme::Passing).count()
    };
    if !stages.is_empty() {
        let at_once = |wanted| {
            let stages = &stages;
            move |people: &[Subject]| stages.iter().any(|&stage| busy_on(people, stage) >= wanted)
        };
        // A copy runs ahead, to learn whether a gathering is worth waiting for.
        let mut ahead = simulation.fork();
        let wanted = if wait(&mut ahead, 10 * HOUR, at_once(GATHERING)) { GATHERING } else { 1 };
        wait(simulation, 10 * HOUR, at_once(wanted));
    } else if name == "lane" {
        let is_passing =
            |one: &&Subject| one.surface == Surface::Ground && is_in_lane(&settlement, one.middle);
        wait(simulation, 10 * MINUTE, |people| people.iter().filter(is_passing).count() >= PASSERS);
    } else if name == "interior" {
        let halls = || quarter.homes.clone().map(|home| Surface::Room(BuildingId::new(home), 0));
        let household = HOUSEHOLD.min(quarter.residents.len() / 2);
        wait(simulation, 13 * HOUR, |people| {
            halls().any(|hall| busy_on(people, hall) >= household)
        });
    } else if let Some(district) = district {
        // The work that yields something, at each kind of thing that only this district has.
        let scene = simulation.scene();
        let crafts: HashSet<_> = (scene.objects.iter())
            .filter(|(_, kind)| is_own(district, kind))
            .filter(|(_, kind)| kind.actions.iter().any(|&id| !scene.actions[id].gives.is_empty()))
            .map(|(id, _)| Theme::Work(id))
            .collect();
        wait(simulation, 2 * HOUR, |people| {
            crafts.iter().all(|craft| people.iter().any(|one| one.theme == *craft))
        });
    }
}

/// Returns whether the moment came.
fn wait(simulation: &mut Simulation, longest: u64, is_ready: impl Fn(&[Subject]) -> bool) -> bool {
    let deadline = simulation.now() + longest;
    while !is_ready(&people(simulation)) && simulation.now() < deadline {
        simulation.advance_to(simulation.now() + longest / LOOKS);
    }
    simulation.now() < deadline
}
