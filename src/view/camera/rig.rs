//! The five ways of moving the camera.

use bevy::prelude::*;

use super::{EYE_HEIGHT, Heads, Pose, Steering, Visitor, flight::Flight, follow::Arm};
use crate::{
    settlement::{Object, Settlement, WATER_LEVEL},
    sim::{Doing, Simulation, Villager, VillagerId},
    view::{Pace, Selection, Village, sight::is_in_sight, sketch::lift, viewpoints},
};

/// Metres a second.
const WALKING: f32 = 2.2;
const FLYING: f32 = 6.0;
/// Times as fast, with Shift.
const HURRY: f32 = 2.7;
/// How quickly a speed is taken up, per second.
const RESPONSE: f32 = 12.0;
/// Radians above or below the horizon.
const STEEPEST: f32 = 1.5;
/// With the eye higher than this many metres, a walker is first set down.
const AIRBORNE: f32 = 4.0;
/// Metres from the origin across and up, at most.
const BOUNDS: Vec2 = Vec2::new(20_000.0, 900.0);
/// Metres from which an overview looks.
const ORBITS: (f32, f32) = (14.0, 1200.0);
/// Metres within which two are framed together.
const TOGETHER: f32 = 3.0;
const FLIGHT_SECONDS: f32 = 1.6;
/// A longer frame moves the camera no farther.
pub(super) const LONGEST_STEP: f32 = 0.4;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Outlook {
    #[default]
    Walk,
    Fly,
    Overview,
    /// These two are of the selected villager.
    Follow,
    Eyes,
}

impl Outlook {
    pub const ALL: [Self; 5] = [Self::Walk, Self::Fly, Self::Overview, Self::Follow, Self::Eyes];

    pub fn needs_subject(self) -> bool {
        matches!(self, Self::Follow | Self::Eyes)
    }
}

#[derive(Resource, Default)]
pub struct Rig {
    outlook: Outlook,
    flight: Option<Flight>,
    /// The last frame's camera, and whether it was indoors.
    shown: (Pose, bool),
    velocity: Vec3,
    /// What an overview turns about, and from how many metres.
    orbit: (Vec2, f32),
    arm: Arm,
    subject: Option<VillagerId>,
    /// Seeing through someone's eyes: the eased height, yaw and pitch, and a glance aside.
    gaze: Option<Vec3>,
    glance: Vec2,
}

impl Rig {
    pub fn outlook(&self) -> Outlook {
        self.outlook
    }

    /// Whatever the visitor does next, the camera flies there; with 0 seconds it cuts.
    pub fn leave(&mut self, outlook: Outlook, seconds: f32) {
        let (from, is_indoors) = self.shown;
        let flight = Flight { from, seconds, elapsed: 0.0, is_blocked: None };
        let flight = (seconds > 0.0 && !is_indoors).then_some(flight);
        *self = Self { outlook, flight, shown: self.shown, orbit: self.orbit, ..default() };
    }

    pub fn switch(&mut self, outlook: Outlook, visitor: &mut Visitor, settlement: &Settlement) {
        let was = self.outlook;
        let is_short = outlook == Outlook::Eyes || was == Outlook::Eyes;
        self.leave(outlook, if is_short { 0.0 } else { FLIGHT_SECONDS });
        match outlook {
            _ if outlook == was => self.flight = None,
            Outlook::Walk if was == Outlook::Overview => {
                *visitor = visitor.landed(settlement, self.orbit.0);
            }
            Outlook::Walk if visitor.eye_height > AIRBORNE => {
                *visitor = visitor.landed(settlement, visitor.position.point);
            }
            Outlook::Walk => visitor.eye_height = EYE_HEIGHT,
            Outlook::Fly => self.flight = None,
            Outlook::Overview => {
                let quarter = settlement.quarter_around(visitor.position.point);
                (self.orbit, visitor.pitch) =
                    ((quarter.centre, 1.6 * quarter.radius + 45.0), -0.65);
            }
            Outlook::Follow | Outlook::Eyes => {}
        }
    }

    /// Goes to a point of the map, in the same way of moving where that makes sense.
    pub fn jump(&mut self, point: Vec2, visitor: &mut Visitor, settlement: &Settlement) {
        if self.outlook == Outlook::Overview {
            self.leave(Outlook::Overview, FLIGHT_SECONDS);
            self.orbit.0 = point;
        } else {
            self.leave(Outlook::Walk, FLIGHT_SECONDS);
            *visitor = visitor.landed(settlement, point);
        }
    }

    /// Goes to stand a few metres from a villager, unless it is following them already.
    pub fn visit(&mut self, id: VillagerId, visitor: &mut Visitor, simulation: &Simulation) {
        if let Some(beside) =
            viewpoints::beside(simulation, id).filter(|_| !self.outlook.needs_subject())
        {
            self.leave(Outlook::Walk, FLIGHT_SECONDS);
            *visitor = beside;
        }
    }

    /// Goes to stand before a thing, on the side toward the houses.
    pub fn inspect(&mut self, object: &Object, visitor: &mut Visitor, settlement: &Settlement) {
        let (point, houses) =
            (object.position.point, settlement.quarters[object.quarter.index()].centre);
        let near = point.move_towards(houses, object.footprint.half.max_element() + 6.0);
        let position = visitor.landed(settlement, near).position;
        self.leave(Outlook::Walk, FLIGHT_SECONDS);
        *visitor = Visitor::standing(position, point - position.point, -0.12);
    }

    pub fn is_flying(&self) -> bool {
        self.flight.is_some()
    }

    /// The camera for this frame.
    pub(super) fn show(
        &mut self,
        visitor: &Visitor,
        settlement: &Settlement,
        seconds: f32,
    ) -> Pose {
        let (to, is_indoors) = (visitor.pose(settlement), visitor.position.is_indoors());
        // There is no flying through a roof.
        self.flight.take_if(|flight| is_indoors || flight.elapsed >= flight.seconds);
        let pose = self.flight.as_mut().map_or(to, |flight| {
            let from = flight.from.eye;
            flight.is_blocked.get_or_insert_with(|| {
                from.distance(to.eye) > 25.0 || !is_in_sight(settlement, from, to.eye)
            });
            flight.elapsed = (flight.elapsed + seconds).min(flight.seconds);
            flight.pose(to, settlement.buildings.first().map_or(0.0, |house| house.ground))
        });
        self.shown = (pose, is_indoors);
        pose
    }

    fn walk(&mut self, visitor: &mut Visitor, settlement: &Settlement, seconds: f32) {
        if self.velocity.xz().length() < 0.01 {
            return;
        }
        if visitor.eye_height > AIRBORNE {
            let ahead = visitor.position.point + visitor.heading() * 2.5 * visitor.eye_height;
            return self.jump(ahead, visitor, settlement);
        }
        let delta = across(visitor, self.velocity) * WALKING * seconds;
        visitor.position = settlement.walk(visitor.position, delta);
        visitor.eye_height.smooth_nudge(&EYE_HEIGHT, 2.0, seconds);
    }

    fn fly(&self, visitor: &Visitor, settlement: &Settlement, zoom: f32, seconds: f32) -> Pose {
        let mut pose = visitor.pose(settlement);
        let speed = FLYING + 0.6 * visitor.eye_height;
        let wish = self.velocity * seconds + Vec3::Z * -2.0 * zoom.ln();
        pose.eye += speed * (pose.rotation() * Vec3::new(wish.x, 0.0, -wish.z) + Vec3::Y * wish.y);
        let point = pose.eye.xz().clamp_length_max(BOUNDS.x);
        let lowest = settlement.terrain.height(point).max(WATER_LEVEL) + 0.5;
        Pose { eye: lift(point, pose.eye.y.clamp(lowest, BOUNDS.y)), ..pose }
    }

    fn orbit(
        &mut self,
        visitor: &Visitor,
        settlement: &Settlement,
        zoom: f32,
        seconds: f32,
    ) -> Pose {
        let (centre, metres) = &mut self.orbit;
        *metres = (*metres * zoom * (self.velocity.y * seconds).exp()).clamp(ORBITS.0, ORBITS.1);
        *centre += across(visitor, self.velocity) * 0.5 * *metres * seconds;
        *centre = centre.clamp_length_max(BOUNDS.x);
        // Steep enough to stay over the roofs.
        let pitch = visitor.pitch.min(-(9.0 / *metres).asin().max(0.12));
        let pose = Pose {
            eye: lift(*centre, settlement.terrain.height(*centre)),
            yaw: visitor.yaw,
            pitch,
        };
        Pose { eye: pose.eye - pose.forward() * *metres, ..pose }
    }
}

/// A velocity to the right and ahead, on the map.
fn across(visitor: &Visitor, velocity: Vec3) -> Vec2 {
    visitor.heading().perp() * velocity.x + visitor.heading() * velocity.z
}

pub fn steer(
    mut rig: ResMut<Rig>,
    mut visitor: ResMut<Visitor>,
    heads: Heads,
    (steering, selection, village, pace): (Res<Steering>, Res<Selection>, Res<Village>, Res<Pace>),
) {
    let (simulation, seconds) = (&village.simulation, (pace.step as f32).min(LONGEST_STEP));
    let settlement = simulation.settlement();
    let wish = steering.wish * if steering.is_hurried { HURRY } else { 1.0 };
    rig.velocity.smooth_nudge(&wish, RESPONSE, seconds);
    let subject = selection.0.and_then(|id| simulation.villager(id));
    if rig.outlook.needs_subject() {
        // Walking off lets the villager go.
        match subject.filter(|_| steering.wish.xz() == Vec2::ZERO) {
            Some(one) => {
                let eyes = heads.eyes(one.id(), one.body(village.seconds()).doing);
                let pose = attend(&mut rig, one, eyes, &village, &steering, seconds);
                return *visitor = Visitor::at(settlement, pose);
            }
            None => rig.switch(Outlook::Walk, &mut visitor, settlement),
        }
    }
    visitor.yaw += steering.turn.x;
    visitor.pitch = (visitor.pitch + steering.turn.y).clamp(-STEEPEST, STEEPEST);
    let zoom = steering.zoom.exp();
    let pose = match rig.outlook {
        Outlook::Fly => rig.fly(&visitor, settlement, zoom, seconds),
        Outlook::Overview => rig.orbit(&visitor, settlement, zoom, seconds),
        _ => return rig.walk(&mut visitor, settlement, seconds),
    };
    *visitor = Visitor::at(settlement, pose);
}

/// The camera behind a villager, or in their head.
fn attend(
    rig: &mut Rig,
    one: Villager,
    (eyes, pitch): (Vec3, f32),
    village: &Village,
    steering: &Steering,
    seconds: f32,
) -> Pose {
    if rig.subject.replace(one.id()).is_some_and(|other| other != one.id()) {
        rig.leave(rig.outlook, if rig.outlook == Outlook::Follow { FLIGHT_SECONDS } else { 0.0 });
    }
    let (settlement, now) = (village.simulation.settlement(), village.seconds());
    let body = one.body(now);
    if rig.outlook == Outlook::Follow {
        let is_together = |other: &Villager| {
            let theirs = other.body(now);
            [body.doing, theirs.doing].iter().all(|doing| matches!(doing, Doing::Performing { .. }))
                && theirs.position.surface == body.position.surface
                && theirs.position.point.distance(body.position.point) < TOGETHER
        };
        let partner =
            one.partner().and_then(|id| village.simulation.villager(id)).filter(is_together);
        let pair = [Some(one.id()), partner.map(|other| other.id())];
        let others = village
            .simulation
            .residents(one.quarter())
            .filter(|other| !pair.contains(&Some(other.id())));
        let partner = partner.map(|other| settlement.locate(other.body(now).position));
        let others = others.map(|other| other.body(now).position);
        let others: Vec<_> = (others.filter(|at| at.surface == body.position.surface))
            .map(|at| settlement.locate(at))
            .collect();
        rig.arm.adjust(steering.turn, steering.zoom.exp());
        return rig.arm.follow(settlement, (body, eyes.y), (partner, &others), seconds);
    }
    let yaw = Pose::yaw_of(body.facing);
    let gaze = rig.gaze.get_or_insert(Vec3::new(eyes.y, yaw, pitch));
    gaze.smooth_nudge(&Vec3::new(eyes.y, gaze.y + Pose::turn(gaze.y, yaw), pitch), 4.0, seconds);
    rig.glance = (rig.glance + steering.turn).clamp(Vec2::new(-1.9, -0.7), Vec2::new(1.9, 0.7));
    let eye = settlement.locate(body.position) + Vec3::Y * gaze.x.max(0.3);
    Pose { eye, yaw: gaze.y + rig.glance.x, pitch: gaze.z + rig.glance.y }
}
