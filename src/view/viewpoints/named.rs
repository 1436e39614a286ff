//! What each named view looks for.

use bevy::prelude::*;

use super::{
    best, placed,
    scout::{Scout, Subject, Theme, is_in_lane, lattice},
};
use crate::{
    content::{Id, KindId, ObjectKind, Placement},
    settlement::{Building, BuildingId, District, Position, Rect, Surface, WATER_LEVEL},
    view::{
        Pose, Visitor, camera::EYE_HEIGHT, daylight::moon_opposite, noise::ramp,
        sight::is_in_sight, sketch::lift, town::booth,
    },
};

/// Metres from the bank at which a camera may stand in the river, and its height over the water.
const AFLOAT: std::ops::Range<f32> = 6.5..10.0;
const OVER_WATER: f32 = 1.45;

fn standing(position: Position, pitch: f32) -> Visitor {
    Visitor::standing(position, Vec2::Y, pitch)
}

/// Whether a kind of thing stands in this district and nowhere else.
pub fn is_own(district: &District, kind: &ObjectKind) -> bool {
    kind.placed.iter().all(|place| match *place {
        Placement::District { district: id, .. } | Placement::Bank { near: id, .. } => {
            id == district.id
        }
        _ => false,
    })
}

impl<'a> Scout<'a> {
    /// Down a lane with someone in it; failing any lane, among the houses.
    pub fn lane(&self) -> Option<Visitor> {
        let down_lane = |eye: Vec3, heading: Vec2| {
            let rays = [(0.0, 11.0), (0.12, 6.0), (-0.12, 6.0), (0.45, 2.2), (-0.45, 2.2)];
            let shut = rays.map(|(angle, metres)| {
                1.0 - self.is_open(eye, Vec2::from_angle(angle).rotate(heading) * metres)
            });
            if shut[0] > 0.0 {
                return -20.0;
            }
            let ahead = [3.0, 6.0, 9.0].map(|metres| eye + lift(heading * metres, 0.0));
            let flanked = ahead.iter().filter(|&&point| is_in_lane(self.settlement, point)).count();
            let is_company = |one: &Subject| {
                let (direction, metres) = (one.middle - eye).xz().normalize_and_length();
                one.facing != Vec2::ZERO
                    && (3.5..9.0).contains(&metres)
                    && direction.dot(heading) > 0.92
                    && is_in_sight(self.settlement, eye, one.middle)
            };
            let peopled = if self.subjects.iter().any(is_company) { 2.5 } else { 0.6 };
            peopled * flanked as f32
                - self.is_open(eye, heading * 45.0)
                - 2.0 * shut.iter().sum::<f32>()
        };
        let wanted = |subject: &Subject| match subject.theme {
            Theme::Passing => 3.0,
            Theme::Work(_) => 1.0,
            _ => 0.3,
        };
        let (centre, radius) = (self.quarter.centre, self.quarter.radius.max(12.0));
        let is_lane = |position: &Position| {
            is_in_lane(self.settlement, self.settlement.locate(*position) + Vec3::Y)
        };
        let look = |position| self.survey(standing(position, 0.03), wanted, down_lane);
        best(self.ground(centre, radius, 0.7).filter(is_lane).flat_map(look))
            .or_else(|| best(self.ground(centre, radius, 1.5).flat_map(look)))
    }

    /// Its own work. A district with things at the water's edge is seen from the river.
    pub fn district(&self, district: &District) -> Option<Visitor> {
        let terrain = &self.settlement.terrain;
        let wanted = |subject: &Subject| {
            let is_within = subject.middle.xz().distance(district.centre) < 1.3 * district.radius;
            match subject.theme {
                Theme::Work(kind) | Theme::Thing(kind)
                    if is_own(district, &self.scene.objects[kind]) =>
                {
                    1.5
                }
                Theme::Herd if is_within => 1.0,
                _ if is_within => 0.15,
                _ => 0.04,
            }
        };
        let is_waterside = |(_, kind): (KindId, &ObjectKind)| {
            is_own(district, kind) && matches!(kind.placed[..], [Placement::Bank { .. }, ..])
        };
        if self.scene.objects.iter().any(is_waterside) {
            // Along the bank and a little toward it, so that both water and houses show.
            let slant = |eye: Vec3, heading: Vec2| {
                let gain =
                    terrain.shore_distance(eye.xz() + heading) - terrain.shore_distance(eye.xz());
                -12.0 * (gain - 0.55).abs()
            };
            let stands = lattice(district.centre, 2.5 * district.radius + AFLOAT.end, 1.2)
                .filter(|&point| AFLOAT.contains(&-terrain.shore_distance(point)))
                .map(|point| {
                    placed(self.settlement, lift(point, WATER_LEVEL + OVER_WATER), 0.0, -1.0)
                });
            return best(stands.flat_map(|stand| self.survey(stand, wanted, slant)));
        }
        let setting = |eye: Vec3, heading: Vec2| {
            let ahead = [-0.3, 0.0, 0.3]
                .map(|angle| self.is_open(eye, Vec2::from_angle(angle).rotate(heading) * 8.0));
            // With nobody at work in it, a neighbouring district would otherwise steal the view.
            let astray = (eye.xz() + heading * 6.0).distance(district.centre) / district.radius;
            ahead.iter().sum::<f32>()
                - 0.7 * self.is_open(eye, heading * 60.0)
                - 10.0 * (astray - 0.9).max(0.0)
        };
        let places =
            self.ground(district.centre, 1.5 * district.radius + 3.0, 0.6 + district.radius / 20.0);
        best(places.flat_map(|position| self.survey(standing(position, -0.11), wanted, setting)))
    }

    /// One of these buildings from before its entrance and a little aside, far enough off to see it whole.
    pub fn front(&self, buildings: impl Iterator<Item = &'a Building>) -> Option<Visitor> {
        best(buildings.flat_map(|building| {
            let (outline, base) = (building.outline, building.base());
            let door = building.doors[0];
            let distance = 4.0 + 1.9 * (building.roof - building.ground);
            let pitch = (building.floor.midpoint(building.roof) - building.ground - EYE_HEIGHT)
                / distance
                * 0.7;
            let marks = [-1.15, -0.8, -0.4, 0.0, 0.4, 0.8, 1.15].map(|share| {
                let mark =
                    outline.to_world(Vec2::new(share * outline.half.x, -outline.half.y - 0.6));
                lift(mark, building.floor + 1.5)
            });
            let framing = move |eye: Vec3, heading: Vec2| {
                let (toward, metres) = (door.centre - eye.xz()).normalize_and_length();
                let aim = (door.centre.lerp(outline.centre, 0.3) - eye.xz()).normalize();
                if heading.dot(aim) < 0.985 || metres < 0.95 * distance {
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
                3.5 * seen.count() as f32
                    + 4.0
                        * self.subjects.iter().filter(is_on_show).map(nearness).fold(0.0, f32::max)
                    - 3.0 * self.subjects.iter().filter(is_screen).count() as f32
                    - 0.4 * (metres - distance).abs()
                    - 4.0 * (building.ground + EYE_HEIGHT - eye.y).max(0.0)
                    - 9.0 * (toward.angle_to(door.inward).abs() - 0.55).abs()
            };
            let wanted = move |subject: &Subject| {
                if base.grown(3.0).contains(subject.middle.xz()) { 6.0 } else { 0.05 }
            };
            self.ground(door.centre - door.inward * 0.8 * distance, 0.8 * distance, 1.0)
                .flat_map(move |position| self.survey(standing(position, pitch), wanted, framing))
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
                        standing(position, -0.08),
                        |subject| 3.0 * f32::from(subject.facing != Vec2::ZERO),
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
        let on_roofs = (self.subjects.iter())
            .filter(|subject| subject.middle.y > houses[0].roof && subject.facing != Vec2::ZERO);
        let sights: Vec<_> =
            doors.chain(on_roofs.map(|subject| (subject.middle, 2.0 * subject.interest))).collect();
        let stations = houses.iter().flat_map(|house| {
            let corners = house.outline.corners();
            let middles = (0..4).map(move |side| corners[side].midpoint(corners[(side + 1) % 4]));
            corners.into_iter().chain(middles).map(|point| lift(point, house.roof + 2.7))
        });
        let booths: Vec<_> = (self.quarter.homes.clone())
            .filter_map(|home| booth(self.settlement, self.quarter, home))
            .collect();
        best(stations.flat_map(|eye| {
            [-0.4, -0.2, 0.2, 0.4].map(|aside| {
                let heading = Vec2::from_angle(aside).rotate(moon);
                let worth = |&(sight, interest): &(Vec3, f32)| {
                    let (direction, distance) = (sight - eye).normalize_and_length();
                    let framed =
                        direction.y > -0.4 && direction.xz().normalize().dot(heading) > 0.84;
                    f32::from(framed && is_in_sight(self.settlement, eye, sight)) * interest
                        / (1.0 + distance / 8.0)
                };
                let yaw = Pose::yaw_of(heading).to_degrees();
                let trunks = self
                    .subjects
                    .iter()
                    .filter(|subject| subject.bulky && subject.theme != Theme::Post);
                let in_the_way: f32 = trunks
                    .map(|subject| {
                        let (direction, metres) =
                            (subject.middle - eye).xz().normalize_and_length();
                        let on_moon =
                            3.0 * ramp(0.97, 0.995, direction.dot(moon)) * ramp(45.0, 30.0, metres);
                        on_moon + ramp(0.8, 0.97, direction.dot(heading)) * ramp(22.0, 8.0, metres)
                    })
                    .sum();
                let is_near =
                    |booth: &&Rect| booth.grown(2.0).is_crossed(eye.xz(), eye.xz() + heading * 6.0);
                let screened = 3.0 * booths.iter().filter(is_near).count() as f32;
                (
                    sights.iter().map(worth).sum::<f32>() - 0.8 * in_the_way - screened,
                    placed(self.settlement, eye, yaw, -6.0),
                )
            })
        }))
    }

    /// From over the river, with the sun to one side.
    pub fn aerial(&self) -> Visitor {
        let reach = 1.3 * self.quarter.radius + 52.0;
        if self.settlement.quarters.len() > 2 {
            // A town lies to the south-east of its first quarter.
            let position = Position::on_ground(self.quarter.centre - Vec2::new(1.15, 1.0) * reach);
            let over = Visitor::standing(position, Vec2::new(0.8, 0.6), -0.3);
            return Visitor { eye_height: 0.75 * reach, ..over };
        }
        let outward = Vec2::new(0.74 * self.sun.x.signum(), -0.67).normalize();
        let position = Position::on_ground(self.quarter.centre + outward * reach);
        // A little toward the river, so that it and the marsh beyond share the picture.
        let toward = Vec2::NEG_Y * 0.2 - outward;
        Visitor { eye_height: 0.34 * reach, ..Visitor::standing(position, toward, -0.31) }
    }
}
