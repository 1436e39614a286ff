//! Scores a place to stand in the first quarter by the picture that it gives.

use bevy::prelude::*;

use super::compass;
use crate::{
    content::{Id, KindId, Layout, Scene},
    settlement::{ObjectId, Position, Quarter, QuarterId, Settlement, Surface},
    sim::{Doing, Simulation},
    view::{Pose, Visitor, animals, noise::ramp, sight::is_in_sight, sketch::lift},
};

/// Metres beyond which nothing counts.
const FARTHEST: f32 = 32.0;
/// Metres from the middle of a lane to a wall, at most.
const LANE_REACH: f32 = 2.8;
const HEADINGS: u32 = 32;

/// What a subject is about. A picture of several themes beats one of a crowd at a single task.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Theme {
    Thing(KindId),
    /// Someone at a thing of this kind.
    Work(KindId),
    Passing,
    Herd,
    /// Only ever in the way.
    Post,
}

/// A person, an animal or an object worth having in the picture.
#[derive(Clone, Copy)]
pub struct Subject {
    pub middle: Vec3,
    pub surface: Surface,
    /// Zero for an object.
    pub facing: Vec2,
    pub theme: Theme,
    pub interest: f32,
    /// Whether it would block the view from close by.
    pub bulky: bool,
}

pub struct Scout<'a> {
    pub scene: &'a Scene,
    pub settlement: &'a Settlement,
    pub quarter: &'a Quarter,
    pub subjects: Vec<Subject>,
    /// Toward the sun.
    pub sun: Vec3,
}

impl<'a> Scout<'a> {
    pub fn new(simulation: &'a Simulation) -> Self {
        let (scene, settlement) = (simulation.scene(), simulation.settlement());
        let quarter = &settlement.quarters[0];
        let now = simulation.now().0 as f64;
        let objects = &settlement.objects[quarter.objects.clone()];
        let things = quarter.objects.clone().zip(objects).map(|(index, object)| {
            let busy = object.core.is_some() && simulation.object(ObjectId::new(index)).in_use;
            Subject {
                middle: settlement.locate(object.position) + Vec3::Y * 0.6,
                facing: Vec2::ZERO,
                surface: object.position.surface,
                theme: Theme::Thing(object.kind),
                interest: if busy { 1.4 } else { 0.35 },
                bulky: object.core.is_some(),
            }
        });
        // A ring of seats with nothing in its middle may stand under an awning, on corner posts.
        let awnings = objects.iter().filter(|object| {
            let is_ring = matches!(scene.objects[object.kind].layout, Layout::Ring { .. });
            is_ring && object.core.is_none() && object.position.surface == Surface::Ground
        });
        let posts = awnings.flat_map(|object| object.footprint.corners()).map(|point| Subject {
            middle: lift(point, settlement.terrain.height(point) + 1.0),
            facing: Vec2::ZERO,
            surface: Surface::Ground,
            theme: Theme::Post,
            interest: 0.0,
            bulky: true,
        });
        // A fault in the animals' looks is reported when they are drawn.
        let grazing = animals::grazing(simulation, quarter).unwrap_or_default();
        let herd = grazing.into_iter().map(|(feet, height)| Subject {
            middle: feet + Vec3::Y * 0.6 * height,
            facing: Vec2::ZERO,
            surface: Surface::Ground,
            theme: Theme::Herd,
            interest: height,
            bulky: height > 1.0,
        });
        let mut subjects: Vec<_> =
            people(simulation).into_iter().chain(things).chain(posts).chain(herd).collect();
        subjects.sort_by_key(|subject| subject.theme);
        let sun = simulation.sun(now);
        for subject in &mut subjects {
            let is_lit = is_in_sight(settlement, subject.middle + sun * 25.0, subject.middle);
            subject.interest *= if is_lit { 1.0 } else { 0.65 };
        }
        Self { scene, settlement, quarter, subjects, sun }
    }

    /// Scores each way of facing from `stand`: by the subjects seen, each as much as it is `wanted`,
    /// by the light, and by its `setting`.
    pub fn survey(
        &self,
        stand: Visitor,
        wanted: impl Fn(&Subject) -> f32,
        setting: impl Fn(Vec3, Vec2) -> f32,
    ) -> impl Iterator<Item = (f32, Visitor)> {
        let eye = stand.eye(self.settlement);
        let is_seen = |subject: &&Subject| {
            subject.middle.distance(eye) < FARTHEST
                && is_in_sight(self.settlement, eye, subject.middle)
                && self.is_over_ground(eye.midpoint(subject.middle))
        };
        let seen: Vec<_> = (self.subjects.iter().filter(is_seen))
            .map(|subject| Subject { interest: subject.interest * wanted(subject), ..*subject })
            .collect();
        let is_roomy =
            stand.position.surface == Surface::Ground && !is_in_lane(self.settlement, eye);
        let shut =
            |toward: Vec2| [2.0, 3.5, 5.0].map(|metres| 1.0 - self.is_open(eye, toward * metres));
        let walls: Vec<f32> = compass(HEADINGS).map(|toward| shut(toward).iter().sum()).collect();
        compass(HEADINGS).enumerate().map(move |(index, heading)| {
            // The picture takes in three headings on each side of its own.
            let framed = (0..7).map(|step| walls[(index + walls.len() + step - 3) % walls.len()]);
            let cramped = framed.map(|wall| wall * wall).sum::<f32>() * 0.3 * f32::from(is_roomy);
            let themes = seen.chunk_by(|a, b| a.theme == b.theme).map(|theme| {
                let worth: f32 = theme.iter().map(|subject| subject.worth(eye, heading)).sum();
                worth / (0.5 + worth).sqrt()
            });
            let nuisance: f32 = seen.iter().map(|subject| subject.nuisance(eye, heading)).sum();
            let sidelight = -1.6 * (self.sun.xz().normalize_or_zero().dot(heading) + 0.35).abs();
            let score = 2.0 * themes.sum::<f32>() - nuisance - cramped + sidelight
                - 2.0 * ramp(0.6, 0.9, self.sun.dot(lift(heading, 0.0)))
                + setting(eye, heading);
            (score, Visitor { yaw: Pose::yaw_of(heading), ..stand })
        })
    }

    fn is_over_ground(&self, point: Vec3) -> bool {
        point.y > self.settlement.terrain.height(point.xz()) + 0.5
    }

    /// Standing room within `radius` of `centre`, `spacing` apart.
    pub fn ground(
        &self,
        centre: Vec2,
        radius: f32,
        spacing: f32,
    ) -> impl Iterator<Item = Position> {
        lattice(centre, radius, spacing)
            .filter(|point| self.settlement.is_open_ground(*point, 0.6))
            .map(Position::on_ground)
    }

    /// 1 if nothing stands between an eye and a level `offset` from it, and else 0.
    pub fn is_open(&self, eye: Vec3, offset: Vec2) -> f32 {
        is_in_sight(self.settlement, eye, eye + lift(offset, 0.0)).into()
    }
}

/// Whether there are walls close by on two opposite sides.
pub fn is_in_lane(settlement: &Settlement, point: Vec3) -> bool {
    let is_shut = |offset: Vec2| !is_in_sight(settlement, point, point + lift(offset, 0.0));
    compass(16).take(8).any(|side| is_shut(side * LANE_REACH) && is_shut(-side * LANE_REACH))
}

/// Everyone in the first quarter.
pub fn people(simulation: &Simulation) -> Vec<Subject> {
    let (settlement, now) = (simulation.settlement(), simulation.now().0 as f64);
    let quarter = &settlement.quarters[0];
    let objects = &settlement.objects[quarter.objects.clone()];
    let villagers = simulation.residents(QuarterId(0)).filter(|one| one.is_alive());
    let people = villagers.map(|villager| {
        let body = villager.body(now);
        let mut used = objects.iter().filter(|object| {
            matches!(body.doing, Doing::Performing { .. })
                && object.position.surface == body.position.surface
                && object.footprint.contains(body.position.point)
        });
        Subject {
            middle: settlement.locate(body.position) + Vec3::Y * 0.8,
            surface: body.position.surface,
            facing: body.facing,
            theme: used.next().map_or(Theme::Passing, |object| Theme::Work(object.kind)),
            interest: 1.0,
            bulky: false,
        }
    });
    people.collect()
}

/// Points within `radius` of `centre`, `spacing` apart.
pub fn lattice(centre: Vec2, radius: f32, spacing: f32) -> impl Iterator<Item = Vec2> {
    let steps = (radius / spacing) as i32;
    (-steps..=steps)
        .flat_map(move |x| (-steps..=steps).map(move |y| IVec2::new(x, y).as_vec2() * spacing))
        .filter(move |offset| offset.length() <= radius)
        .map(move |offset| centre + offset)
}

impl Subject {
    /// Metres away, and the cosine of its angle from the middle of the picture, whose edge is at 0.79.
    fn framing(&self, eye: Vec3, heading: Vec2) -> (f32, f32) {
        let (direction, distance) = (self.middle - eye).xz().normalize_and_length();
        (distance, direction.dot(heading))
    }

    fn worth(&self, eye: Vec3, heading: Vec2) -> f32 {
        let (distance, centred) = self.framing(eye, heading);
        let face_on = 1.0 - 0.5 * self.facing.dot(heading);
        self.interest * face_on * ramp(0.82, 0.93, centred) * 1.3 / (1.0 + (distance / 6.0).powi(3))
    }

    /// For hiding the rest, or being cut by the foot or the side of the picture.
    pub fn nuisance(&self, eye: Vec3, heading: Vec2) -> f32 {
        let (distance, centred) = self.framing(eye, heading);
        let is_alive = self.facing != Vec2::ZERO || self.theme == Theme::Herd;
        let blocking = f32::from(self.bulky) * ramp(6.5, 3.0, distance) * ramp(0.6, 0.97, centred);
        let underfoot =
            ramp(if is_alive { 4.0 } else { 2.8 }, 2.0, distance) * ramp(0.4, 0.75, centred);
        let halved = f32::from(is_alive)
            * ramp(8.0, 4.0, distance)
            * ramp(0.07, 0.02, (centred - 0.79).abs());
        3.5 * blocking + 4.0 * underfoot + 0.8 * halved
    }
}
