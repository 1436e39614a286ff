//! Finds the moment at which there is something to show, by running a copy of the village ahead.

use bevy::platform::collections::HashSet;

use super::{
    named::is_own,
    scout::{Subject, Theme, is_in_lane, people},
};
use crate::{
    content::{HOUR, Id, MINUTE, Tick},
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

/// The first look, within `longest` clock seconds, at which the village is ready.
pub fn first_moment(
    simulation: &Simulation,
    longest: u64,
    mut is_ready: impl FnMut(&Simulation) -> bool,
) -> Option<Tick> {
    if is_ready(simulation) {
        return Some(simulation.now());
    }
    let mut ahead = simulation.fork();
    (1..=LOOKS).map(|look| simulation.now() + look * (longest / LOOKS)).find(|&moment| {
        ahead.advance_to(moment);
        is_ready(&ahead)
    })
}

/// When a named view next has life in it, if that is soon enough to wait for.
pub fn liveliest(name: &str, simulation: &Simulation) -> Option<Tick> {
    let (scene, settlement) = (simulation.scene(), simulation.settlement());
    let (site, quarter) = (&scene.site, &settlement.quarters[0]);
    let wait = |longest, is_ready: &dyn Fn(&[Subject]) -> bool| {
        first_moment(simulation, longest, |ahead| is_ready(&people(ahead)))
    };
    let stages: Vec<_> = (quarter.homes.end..quarter.buildings.end)
        .map(BuildingId::new)
        .filter(|&id| site.buildings.name(settlement.building(id).kind) == name)
        .map(|id| {
            settlement.building(id).platform.map_or(Surface::Room(id, 0), |_| Surface::Platform(id))
        })
        .collect();
    let busy_on = |people: &[Subject], surface: Surface| {
        people.iter().filter(|one| one.surface == surface && one.theme != Theme::Passing).count()
    };
    if !stages.is_empty() {
        [GATHERING, 1].into_iter().find_map(|wanted| {
            wait(10 * HOUR, &|people| stages.iter().any(|&stage| busy_on(people, stage) >= wanted))
        })
    } else if name == "lane" {
        let is_passing =
            |one: &&Subject| one.surface == Surface::Ground && is_in_lane(settlement, one.middle);
        wait(10 * MINUTE, &|people| people.iter().filter(is_passing).count() >= PASSERS)
    } else if name == "interior" {
        let halls = || quarter.homes.clone().map(|home| Surface::Room(BuildingId::new(home), 0));
        let household = HOUSEHOLD.min(quarter.residents.len() / 2);
        wait(13 * HOUR, &|people| halls().any(|hall| busy_on(people, hall) >= household))
    } else {
        // The work that yields something, at each kind of thing that only this district has.
        let district = quarter.districts.iter().find(|one| site.districts.name(one.id) == name)?;
        let crafts: HashSet<_> = (scene.objects.iter())
            .filter(|(_, kind)| is_own(district, kind))
            .filter(|(_, kind)| kind.actions.iter().any(|&id| !scene.actions[id].gives.is_empty()))
            .map(|(id, _)| Theme::Work(id))
            .collect();
        wait(2 * HOUR, &|people| {
            crafts.iter().all(|craft| people.iter().any(|one| one.theme == *craft))
        })
    }
}
