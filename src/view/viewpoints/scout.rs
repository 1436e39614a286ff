//! Finds a named view by trying places in the first quarter and scoring what they show.

use bevy::prelude::*;

use super::{best, compass, placed};
use crate::{
    content::{Id, Layout},
    settlement::{
        Building, BuildingId, District, ObjectId, Position, Quarter, Settlement, Surface,
    },
    sim::{Doing, Simulation, VillagerId},
    view::{
        Visitor, daylight::moon_opposite, noise::ramp, sight::is_in_sight, sketch::lift,
        visitor::EYE_HEIGHT,
    },
};

/// A person or an object worth having in the picture.
#[derive(Clone, Copy)]
struct Subject {
    middle: Vec3,
    /// Zero for an object.
    facing: Vec2,
    interest: f32,
    /// Whether it would block the view from close by.
    bulky: bool,
}

pub struct Scout<'a> {
    settlement: &'a Settlement,
    pub quarter: &'a Quarter,
    subjects: Vec<Subject>,
    /// Toward the sun.
    sun: Vec3,
}

impl<'a> Scout<'a> {
    pub fn new(simulation: &'a Simulation) -> Self {
        let settlement = simulation.settlement();
        let quarter = &settlement.quarters[0];
        let now = simulation.now().0 as f64;
        let people =
            quarter.residents.clone().filter_map(|id| simulation.villager(VillagerId(id))).map(
                |villager| {
                    let body = villager.body(now);
                    let interest =
                        if matches!(body.doing, Doing::Performing { .. }) { 1.0 } else { 0.8 };
                    Subject {
                        middle: settlement.locate(body.position) + Vec3::Y * 0.8,
                        facing: body.facing,
                        interest,
                        bulky: false,
                    }
                },
            );
        let objects = quarter.objects.clone().map(|index| {
            let object = &settlement.objects[index];
            let busy = object.core.is_some() && simulation.object(ObjectId::new(index)).in_use;
            let middle = settlement.locate(object.position) + Vec3::Y * 0.6;
            Subject {
                middle,
                facing: Vec2::ZERO,
                interest: if busy { 1.6 } else { 0.4 },
                bulky: object.core.is_some(),
            }
        });
        // A ring of seats with nothing in its middle may stand under an awning, on corner posts.
        let awnings = settlement.objects[quarter.objects.clone()].iter().filter(|object| {
            let is_ring =
                matches!(simulation.scene().objects[object.kind].layout, Layout::Ring { .. });
            is_ring && object.core.is_none() && object.position.surface == Surface::Ground
        });
        let posts = awnings.flat_map(|object| object.footprint.corners()).map(|point| Subject {
            middle: lift(point, settlement.terrain.height(point) + 1.0),
            facing: Vec2::ZERO,
            interest: 0.0,
            bulky: true,
        });
        Self {
            settlement,
            quarter,
            subjects: people.chain(objects).chain(posts).collect(),
            sun: simulation.sun(now),
        }
    }

    /// Scores each way of facing from one place, by the subjects seen and by `bonus`.
    fn survey(
        &self,
        position: Position,
        pitch: f32,
        wanted: impl Fn(Vec2) -> bool,
        bonus: impl Fn(Vec3, Vec2) -> f32,
    ) -> impl Iterator<Item = (f32, Visitor)> {
        let eye = self.settlement.locate(position) + Vec3::Y * EYE_HEIGHT;
        let is_seen = |subject: &&Subject| {
            subject.middle.distance(eye) < 30.0 && is_in_sight(self.settlement, eye, subject.middle)
        };
        let seen: Vec<_> = self.subjects.iter().filter(is_seen).copied().collect();
        compass(24).map(move |heading| {
            let worth = |subject: &Subject| {
                let offset = subject.middle.xz() - eye.xz();
                let (distance, centred) =
                    (offset.length(), offset.normalize_or(heading).dot(heading));
                let blocking =
                    f32::from(subject.bulky) * ramp(8.0, 4.0, distance) * ramp(0.6, 0.97, centred);
                let crowding = ramp(3.2, 1.5, distance) * ramp(0.3, 0.75, centred) + 1.2 * blocking;
                let face_on = 1.0 - 0.45 * subject.facing.dot(heading);
                let interest =
                    subject.interest * if wanted(subject.middle.xz()) { 1.0 } else { 0.15 };
                interest * face_on * ramp(0.8, 0.9, centred) / (1.0 + (distance / 7.0).powi(2))
                    - 3.0 * crowding
            };
            // A crowd is worth less than the sum of its members, so that the setting counts too.
            let subjects: f32 = seen.iter().map(worth).sum();
            let sidelight = -0.7 * (self.sun.xz().normalize_or_zero().dot(heading) + 0.35).abs();
            let is_company = |subject: &&Subject| {
                let (direction, distance) = (subject.middle - eye).xz().normalize_and_length();
                subject.facing != Vec2::ZERO && distance < 14.0 && direction.dot(heading) > 0.87
            };
            let nearness = |subject: &Subject| ramp(22.0, 6.0, subject.middle.distance(eye));
            let company = 1.5 * seen.iter().filter(is_company).map(nearness).sum::<f32>().min(3.0);
            let score = subjects.min(2.0 * subjects.abs().sqrt())
                + company
                + sidelight
                + bonus(eye, heading);
            (score, Visitor::standing(position, heading, pitch))
        })
    }

    /// Standing room within `radius` of `centre`, `spacing` apart.
    fn ground(&self, centre: Vec2, radius: f32, spacing: f32) -> impl Iterator<Item = Position> {
        let steps = (radius / spacing) as i32;
        (-steps..=steps)
            .flat_map(move |x| {
                (-steps..=steps).map(move |y| centre + IVec2::new(x, y).as_vec2() * spacing)
            })
            .filter(move |point| {
                point.distance(centre) <= radius && self.settlement.is_open_ground(*point, 0.7)
            })
            .map(Position::on_ground)
    }

    fn is_open(&self, eye: Vec3, offset: Vec2) -> f32 {
        is_in_sight(self.settlement, eye, eye + lift(offset, 0.0)).into()
    }

    /// Whether a point lies in a district outside the houses.
    fn is_workplace(&self, point: Vec2) -> bool {
        let outer = |district: &&District| district.centre != self.quarter.centre;
        self.quarter
            .districts
            .iter()
            .filter(outer)
            .any(|district| district.centre.distance(point) < district.radius)
    }

    pub fn lane(&self) -> Option<Visitor> {
        let walled = |eye, heading: Vec2| {
            let shut = |angle: f32, metres: f32| {
                1.0 - self.is_open(eye, Vec2::from_angle(angle).rotate(heading) * metres)
            };
            let flanked = |side: f32| shut(side * 0.45, 12.0).max(shut(side * 0.6, 9.0));
            let rays = [(0.15, 8.0), (0.35, 5.0), (0.6, 3.0)]
                .map(|(angle, metres)| shut(angle, metres) + shut(-angle, metres));
            let cramped = shut(0.0, 12.0) + rays.iter().sum::<f32>();
            0.9 * (flanked(1.0) + flanked(-1.0)).powi(2) + 0.8 * shut(0.0, 45.0) - 2.5 * cramped
        };
        let places = self.ground(self.quarter.centre, self.quarter.radius.max(12.0), 1.5);
        best(places.flat_map(|position| {
            self.survey(position, -0.02, |point| !self.is_workplace(point), walled)
        }))
    }

    pub fn district(&self, district: &District) -> Option<Visitor> {
        let terrain = &self.settlement.terrain;
        let on_bank = terrain.shore_distance(district.centre) < district.radius;
        let wanted = |point: Vec2| point.distance(district.centre) < 1.2 * district.radius;
        let setting = |eye: Vec3, heading: Vec2| {
            let wet = |angle: f32| {
                f32::from(
                    terrain
                        .shore_distance(eye.xz() + Vec2::from_angle(angle).rotate(heading) * 14.0)
                        < 0.0,
                )
            };
            let water = if on_bank { 1.2 * wet(0.4).max(wet(-0.4)) } else { 0.0 };
            water + 2.0 * self.is_open(eye, heading * 7.0) - 0.5 * self.is_open(eye, heading * 60.0)
        };
        let places =
            self.ground(district.centre, 1.3 * district.radius + 2.0, 1.0 + district.radius / 20.0);
        best(places.flat_map(|position| self.survey(position, -0.09, wanted, setting)))
    }

    /// One of these buildings from before its entrance and a little aside, far enough off to see it whole.
    pub fn front(&self, buildings: impl Iterator<Item = &'a Building>) -> Option<Visitor> {
        best(buildings.flat_map(|building| {
            let (outline, base) = (building.outline, building.base());
            let door = building.doors[0];
            let distance = 4.5 + 2.3 * (building.roof - building.ground);
            let pitch = (building.floor.midpoint(building.roof) - building.ground - EYE_HEIGHT)
                / distance
                * 0.7;
            let marks = [-0.8, -0.4, 0.0, 0.4, 0.8].map(|share| {
                let mark =
                    outline.to_world(Vec2::new(share * outline.half.x, -outline.half.y - 0.6));
                lift(mark, building.floor + 1.5)
            });
            let framing = move |eye: Vec3, heading: Vec2| {
                let (toward, metres) = (door.centre - eye.xz()).normalize_and_length();
                let aim = (door.centre.lerp(outline.centre, 0.3) - eye.xz()).normalize();
                if heading.dot(aim) < 0.985 || metres < 0.75 * distance {
                    return -100.0;
                }
                let seen = marks.iter().filter(|&&mark| is_in_sight(self.settlement, eye, mark));
                let is_screen = |subject: &&Subject| {
                    let (direction, away) = (subject.middle - eye).xz().normalize_and_length();
                    subject.bulky
                        && away < metres
                        && direction.dot(heading) > 0.88
                        && !base.contains(subject.middle.xz())
                };
                let is_on_show = |subject: &&Subject| {
                    base.contains(subject.middle.xz()) && !outline.contains(subject.middle.xz())
                };
                let nearness = |subject: &Subject| {
                    ramp(1.3 * distance, 0.6 * distance, subject.middle.distance(eye))
                };
                2.0 * seen.count() as f32
                    + 4.0
                        * self.subjects.iter().filter(is_on_show).map(nearness).fold(0.0, f32::max)
                    - 3.0 * self.subjects.iter().filter(is_screen).count() as f32
                    - 0.7 * (metres - distance).abs()
                    - 9.0 * (toward.angle_to(door.inward).abs() - 0.55).abs()
            };
            let wanted = move |point| base.grown(3.0).contains(point);
            self.ground(door.centre - door.inward * 0.8 * distance, 0.8 * distance, 1.0)
                .flat_map(move |position| self.survey(position, pitch, wanted, framing))
        }))
    }

    pub fn interior(&self) -> Option<Visitor> {
        best(self.quarter.homes.clone().flat_map(|index| {
            let hall = self.settlement.buildings[index].rooms[0];
            [(0.6, 0.9), (-0.6, -0.9), (-0.6, 0.75), (0.6, -0.75)].into_iter().flat_map(
                move |corner| {
                    let point = hall.to_world(hall.half * Vec2::from(corner));
                    let position =
                        Position { point, surface: Surface::Room(BuildingId::new(index), 0) };
                    let inward = (hall.centre - point).normalize();
                    self.survey(
                        position,
                        -0.08,
                        |_| true,
                        move |_, heading| 30.0 * heading.dot(inward),
                    )
                },
            )
        }))
    }

    /// A little above the roofs, toward the moon, with sleepers below and lamplit doors beyond.
    pub fn rooftop(&self) -> Option<Visitor> {
        let houses = &self.settlement.buildings[self.quarter.homes.clone()];
        let moon = moon_opposite(self.sun).xz().normalize_or(Vec2::Y);
        let doors = houses.iter().flat_map(|house| {
            let outer = house.doors.iter().filter(|door| door.from.is_none());
            outer.map(|door| (lift(door.centre - door.inward, house.floor + 1.0), 1.5))
        });
        let on_roofs = self.subjects.iter().filter(|subject| subject.middle.y > houses[0].roof);
        let sights: Vec<_> = doors
            .chain(on_roofs.map(|subject| (subject.middle, 0.25 * subject.interest)))
            .collect();
        let stations = houses
            .iter()
            .flat_map(|house| house.outline.corners().map(|corner| lift(corner, house.roof + 3.4)));
        best(stations.flat_map(|eye| {
            [-0.4, -0.2, 0.2, 0.4].map(|aside| {
                let heading = Vec2::from_angle(aside).rotate(moon);
                let worth = |&(sight, interest): &(Vec3, f32)| {
                    let (direction, distance) = (sight - eye).normalize_and_length();
                    let framed =
                        direction.y > -0.45 && direction.xz().normalize().dot(heading) > 0.84;
                    f32::from(framed && is_in_sight(self.settlement, eye, sight)) * interest
                        / (1.0 + distance / 15.0)
                };
                let yaw = heading.x.atan2(-heading.y).to_degrees();
                (sights.iter().map(worth).sum(), placed(self.settlement, eye, yaw, -6.0))
            })
        }))
    }

    /// From over the river, with the sun to one side.
    pub fn aerial(&self) -> Visitor {
        let reach = 1.4 * self.quarter.radius + 48.0;
        let outward = Vec2::new(0.9 * self.sun.x.signum(), -0.42).normalize();
        let position = Position::on_ground(self.quarter.centre + outward * reach);
        // A little toward the river, so that it and the marsh beyond share the picture.
        let toward = Vec2::NEG_Y * 0.13 - outward;
        Visitor { eye_height: 0.38 * reach, ..Visitor::standing(position, toward, -0.3) }
    }
}
