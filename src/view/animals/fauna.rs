//! All the animals of one quarter, and the hours that they keep.

use bevy::prelude::*;

use super::{
    Animal, Bestiary, Individual, Memory,
    birds::{Flight, Wading},
    companions::Follower,
    grazers::Grazer,
    herds::{self, Band},
    stations::{Caller, Milker},
};
use crate::{
    content::{DAY, MINUTE},
    settlement::Quarter,
    sim::Simulation,
    view::noise::{Dice, lattice, ramp},
};

/// The sine of the sun's elevation at which animals are up.
const FIRST_LIGHT: f32 = -0.04;
/// Seconds on screen that lying down takes, and the most that any waits after dusk.
const LYING_DOWN: f32 = 2.5;
const LINGERING: f32 = 60.0;

pub struct Fauna {
    /// Clock seconds from midnight to first light, and from last light to midnight.
    dawn: f64,
    bands: Vec<Band>,
    grazers: Vec<Grazer>,
    milkers: Vec<Milker>,
    callers: Vec<Caller>,
    followers: Vec<Follower>,
    flights: Vec<Flight>,
    waders: Vec<Wading>,
}

/// What animals are worked out from, at one moment.
pub(super) struct Moment<'a> {
    pub simulation: &'a Simulation,
    pub bestiary: &'a Bestiary,
    /// Whether any of a ball may be in the picture.
    pub may_see: &'a dyn Fn(Vec3, f32) -> bool,
    pub clock: f64,
    /// All of these are seconds on screen at 1x: since the run began, since first light today, and
    /// from first light to last.
    pub seconds: f64,
    pub awake: f64,
    pub daytime: f64,
}

impl Moment<'_> {
    pub fn ground(&self) -> impl Fn(Vec2) -> f32 {
        |point| self.simulation.settlement().terrain.height(point)
    }

    pub fn may_see_ground(&self, point: Vec2, radius: f32) -> bool {
        (self.may_see)(Vec3::new(point.x, self.ground()(point), point.y), radius)
    }

    /// Seconds into the night from its nearer end; negative by day.
    pub fn night(&self) -> f32 {
        (-self.awake).max(self.awake - self.daytime) as f32
    }

    /// From 0 by day to 1 once it has lain down.
    pub fn sleep(&self, who: &Individual) -> f32 {
        ramp(0.0, LYING_DOWN, self.night() - LINGERING * lattice(IVec2::ZERO, who.salt))
    }
}

impl Fauna {
    pub fn of(quarter: &Quarter, simulation: &Simulation, bestiary: &Bestiary) -> Self {
        let dice = &mut Dice::at(quarter.centre);
        let mut morning = (0..DAY / 2).step_by(MINUTE as usize).map(|second| second as f64);
        let dawn = morning.find(|&second| simulation.sun(second).y > FIRST_LIGHT);
        let settlement = simulation.settlement();
        let bands = herds::settle(quarter, settlement, bestiary, dice);
        let milkers = Milker::all(quarter, simulation, bestiary);
        Self {
            dawn: dawn.unwrap_or(DAY as f64 / 2.0),
            grazers: Grazer::all(quarter, simulation, bestiary, (&bands, &milkers)),
            bands,
            milkers,
            callers: Caller::all(quarter, simulation, bestiary, dice),
            followers: Follower::all(quarter, simulation, bestiary, dice),
            flights: Flight::all(quarter, settlement, bestiary, dice),
            waders: Wading::all(quarter, settlement, bestiary, dice),
        }
    }

    /// Those that may be seen at a time in clock seconds, between the model's tick and its next.
    pub fn at(
        &self,
        clock: f64,
        simulation: &Simulation,
        bestiary: &Bestiary,
        may_see: &dyn Fn(Vec3, f32) -> bool,
    ) -> Vec<Animal> {
        self.after(&mut Memory::default(), clock, simulation, bestiary, may_see)
    }

    /// Likewise, but following on from the last frame.
    pub fn after(
        &self,
        memory: &mut Memory,
        clock: f64,
        simulation: &Simulation,
        bestiary: &Bestiary,
        may_see: &dyn Fn(Vec3, f32) -> bool,
    ) -> Vec<Animal> {
        let now = &self.moment(clock, simulation, bestiary, may_see);
        let attentive = (self.milkers.iter().map(|milker| milker.at(now)))
            .chain(self.followers.iter().map(|follower| follower.at(now)));
        (self.bands.iter().flat_map(|band| band.at(now)))
            .chain(self.grazers.iter().filter_map(|grazer| grazer.at(now)))
            .chain(memory.ease(attentive, now))
            .chain(self.callers.iter().filter_map(|caller| caller.at(now)))
            .chain(self.flights.iter().flat_map(|flight| flight.at(now)))
            .chain(self.waders.iter().filter_map(|wader| wader.at(now)))
            .collect()
    }

    /// Those that go their own way, which is the same whatever the villagers do.
    pub fn herds_at(
        &self,
        clock: f64,
        simulation: &Simulation,
        bestiary: &Bestiary,
    ) -> Vec<Animal> {
        let now = &self.moment(clock, simulation, bestiary, &|_, _| true);
        self.bands.iter().flat_map(|band| band.at(now)).collect()
    }

    /// The bands that go out to graze, and the animals that stand round the shepherds.
    pub fn grazing_at(
        &self,
        clock: f64,
        simulation: &Simulation,
        bestiary: &Bestiary,
    ) -> Vec<Animal> {
        let now = &self.moment(clock, simulation, bestiary, &|_, _| true);
        (self.bands.iter().filter(|band| band.is_at_grass).flat_map(|band| band.at(now)))
            .chain(self.grazers.iter().filter_map(|grazer| grazer.at(now)))
            .chain(self.milkers.iter().filter_map(|milker| milker.at(now)))
            .collect()
    }

    fn moment<'a>(
        &self,
        clock: f64,
        simulation: &'a Simulation,
        bestiary: &'a Bestiary,
        may_see: &'a dyn Fn(Vec3, f32) -> bool,
    ) -> Moment<'a> {
        let (compression, day) = (f64::from(simulation.scene().compression), DAY as f64);
        Moment {
            simulation,
            bestiary,
            may_see,
            clock,
            seconds: clock / compression,
            awake: (clock % day - self.dawn) / compression,
            daytime: (day - 2.0 * self.dawn) / compression,
        }
    }
}
