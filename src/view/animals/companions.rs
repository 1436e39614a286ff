//! Dogs that go about with a villager. Where one waits depends only on where its owner is, so the
//! walk from one such place to the next needs no memory.

use bevy::prelude::*;

use super::{
    Animal, Bestiary, Individual,
    fauna::Moment,
    individual::pick,
    trail::{Gait, Trail, Walk},
};
use crate::{
    settlement::{Position, Quarter, Route, Settlement, Surface},
    sim::{Doing, Simulation, VillagerId},
    view::noise::{Dice, lattice, ramp},
};

/// Metres: behind a walking owner, from anything while it waits, and from its owner at most.
const HEEL: f32 = 1.6;
const ROOM: f32 = 0.55;
const FARTHEST: f32 = 9.0;
/// Places tried for somewhere to wait.
const TRIES: usize = 48;
/// Metres that it goes straight on as it sets off and arrives.
const RUN_IN: f32 = 0.6;

pub struct Follower {
    who: Individual,
    owner: VillagerId,
}

impl Follower {
    pub fn all(
        quarter: &Quarter,
        simulation: &Simulation,
        bestiary: &Bestiary,
        dice: &mut Dice,
    ) -> Vec<Self> {
        let mut followers: Vec<Self> = Vec::new();
        for companion in &bestiary.companions {
            let roles = &simulation.scene().roles;
            let mut owners: Vec<_> = (quarter.residents.clone())
                .filter_map(|id| simulation.villager(VillagerId(id)))
                .filter(|one| companion.role.as_ref().is_none_or(|is| is == roles.name(one.role())))
                .filter(|one| followers.iter().all(|follower| follower.owner != one.id()))
                .collect();
            for _ in 0..companion.count.min(owners.len()) {
                let owner = owners.swap_remove(pick(owners.len(), dice)).id();
                let who = Individual::new(&companion.species, bestiary, dice);
                followers.push(Self { who, owner });
            }
        }
        followers
    }

    pub(super) fn at(&self, now: &Moment) -> Option<Animal> {
        let (who, settlement) = (self.who, now.simulation.settlement());
        let owner = now.simulation.villager(self.owner)?;
        let body = owner.body(now.clock);
        if !now.may_see_ground(body.position.point, 2.0 * FARTHEST) {
            return None;
        }
        let (species, ground) = (now.bestiary.get(who.species), now.ground());
        let lazing = who.whim(6, now.seconds, (40.0, 0.05), |roll| f32::from(roll < 0.4));
        let lying = lazing.max(now.sleep(&who));
        let wait = |position| {
            let spot = self.waiting_place(position, settlement)?;
            Some(Animal::standing(who, species, spot, now.seconds, &ground).resting(lying))
        };
        let (Doing::Walking { metres, .. }, Some(route)) = (body.doing, owner.route()) else {
            return wait(body.position);
        };
        let points = route.points();
        let Some((out, back)) = outdoors(route) else { return wait(points[0]) };
        let (start, leaving) = self.waiting_place(points[0], settlement)?;
        let (end, arriving) = self.waiting_place(points[points.len() - 1], settlement)?;
        let way = points.iter().filter(|at| at.surface == Surface::Ground).map(|at| at.point);
        // It does not go to where its owner stood or will stand, unless it has to turn there.
        let way = way.filter(|point| point.distance(start).min(point.distance(end)) > 2.0 * RUN_IN);
        let trail = Trail::open(
            [start, start + leaving * RUN_IN]
                .into_iter()
                .chain(way)
                .chain([end - arriving * RUN_IN, end]),
        );
        let (gone, whole) = ((metres - out).clamp(0.0, back - out), back - out);
        let lag = HEEL * ramp(0.0, 2.0 * HEEL, gone) * ramp(0.0, 2.0 * HEEL, whole - gone);
        let walk = Walk::new(0.0, trail.length(), who.stride(now.bestiary), Gait::Trot);
        let walk = walk.after(walk.cycles * (gone - lag) / whole);
        let animal = Animal::walking(who, species, (&trail, 0.0), walk, now.seconds, &ground);
        let feeding = animal.feeding * (1.0 - walk.vigour());
        Some(Animal { feeding, ..animal }.resting(lying * (1.0 - walk.vigour())))
    }

    /// Open ground in sight of its owner, or of the door that they went in by; and its facing.
    fn waiting_place(&self, owner: Position, settlement: &Settlement) -> Option<(Vec2, Vec2)> {
        let near = match owner.surface {
            Surface::Ground => owner.point,
            Surface::Room(house, _)
            | Surface::Stairs(house)
            | Surface::Roof(house)
            | Surface::Platform(house) => {
                let mut doors = settlement.building(house).doors.iter();
                doors.find(|door| door.from.is_none()).map(|door| door.centre - door.inward)?
            }
        };
        let (quarter, first) =
            (settlement.quarter_at(near), 6.0 * lattice(IVec2::X, self.who.salt));
        (0..TRIES).find_map(|tried| {
            let outward = Vec2::from_angle(first + 2.4 * tried as f32);
            let point = near + outward * 1.3.lerp(FARTHEST, (tried as f32 / TRIES as f32).powi(2));
            let [from, to] = [near, point].map(Position::on_ground);
            let is_fit = settlement.terrain.shore_distance(point) > ROOM + RUN_IN
                && settlement.is_open_ground(point, ROOM)
                && settlement.is_in_sight(quarter, from, to);
            is_fit.then_some((point, outward.perp()))
        })
    }
}

/// The metres along a route at which it first comes onto the ground, and last leaves it.
fn outdoors(route: &Route) -> Option<(f32, f32)> {
    let (mut metres, mut span) = (0.0, None);
    for leg in route.points().windows(2) {
        let length = leg[0].point.distance(leg[1].point);
        if length > 0.0 && leg.iter().any(|end| end.surface == Surface::Ground) {
            span = Some((span.map_or(metres, |(out, _)| out), metres + length));
        }
        metres += length;
    }
    span
}
