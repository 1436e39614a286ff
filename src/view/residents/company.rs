//! How near people behave among others: they step round people and animals, turn and draw near to
//! a partner, and glance at the visitor. All of it is an offset in the picture; the model knows
//! nothing.

use bevy::prelude::*;

use super::{Resident, detour::Course};
use crate::{
    settlement::Surface,
    sim::VillagerId,
    view::{
        Eye, Looks, Pace, Playback, Village,
        animals::{Animal, Bestiary, Cast},
        figure::Level,
        noise::{lattice, ramp},
        people::{Activity, Actor, Cue},
    },
};

/// Metres between the middles of two people as they pass.
const BERTH: f32 = 0.62;
/// Metres ahead at which a walker starts to give way, and the furthest that they do.
const FORESIGHT: f32 = 2.0;
const WIDEST_SIDESTEP: f32 = 0.85;
/// The furthest that someone leaves their slot to be at the right distance from a partner.
const LONGEST_APPROACH: f32 = 0.6;
/// Beyond this many metres, a partner is still on the way.
const TOGETHER: f32 = 3.2;
/// Metres within which the visitor is noticed.
const NOTICED: f32 = 4.5;
/// Every so many seconds, someone makes up their mind again whether to look at the visitor.
const GLANCE: f64 = 2.2;
/// How quickly an offset is taken up, per second.
const SIDESTEP_RATE: f32 = 5.0;

/// How far from the model's place someone is drawn, while they are near.
#[derive(Component, Default)]
pub struct Leeway {
    for_people: Option<Vec2>,
    /// On top of that.
    for_animals: Option<Vec2>,
}

#[derive(Clone, Copy)]
struct Neighbour {
    id: Option<VillagerId>,
    feet: Vec3,
    eyes: Vec3,
    /// The way that they are walking, if they are.
    heading: Option<Vec2>,
    /// Their pose has them come part of the way to a partner.
    approaches: bool,
}

pub fn mingle(
    mut residents: Query<(&Resident, &mut Actor, &mut Leeway)>,
    village: Res<Village>,
    cast: Res<Cast>,
    bestiary: Res<Bestiary>,
    looks: Res<Looks>,
    eye: Res<Eye>,
    playback: Res<Playback>,
    pace: Res<Pace>,
) {
    let is_near = |cue: &&Cue| cue.level < Level::DISTANT;
    let visitor = Neighbour {
        id: None,
        feet: eye.position - Vec3::Y * eye.altitude,
        eyes: eye.position,
        heading: None,
        approaches: false,
    };
    let others = residents.iter().filter_map(|(resident, actor, _)| {
        let cue = actor.cue.as_ref().filter(is_near)?;
        let heading = matches!(cue.activity, Activity::Moving { .. }).then_some(cue.facing);
        let approaches =
            matches!(cue.activity, Activity::Posed(at) if looks.pose(at).apart.is_some());
        Some(Neighbour {
            id: Some(resident.0),
            feet: cue.feet,
            eyes: actor.outline()?[0],
            heading,
            approaches,
        })
    });
    let mut all: Vec<_> = others.chain((eye.altitude < 2.5).then_some(visitor)).collect();
    all.sort_by(|a, b| a.feet.x.total_cmp(&b.feet.x));

    let animals: Vec<_> =
        cast.0.iter().filter(|animal| animal.is_beast(&bestiary)).map(Animal::bulk).collect();

    let (simulation, seconds) = (&village.simulation, pace.step as f32 * playback.speed.max(1.0));
    for (&Resident(id), mut actor, mut leeway) in &mut residents {
        let cue = actor.cue.as_mut().filter(|cue| is_near(&&**cue));
        let Some((cue, villager)) = cue.zip(simulation.villager(id)) else {
            *leeway = default();
            continue;
        };
        let feet = cue.feet;
        let first = all.partition_point(|other| other.feet.x < feet.x - TOGETHER);
        let mut around = (all[first..].iter())
            .take_while(|other| other.feet.x < feet.x + TOGETHER)
            .filter(|other| other.id != Some(id) && other.feet.distance(feet) < TOGETHER)
            .filter(|other| (other.feet.y - feet.y).abs() < 1.0);

        let wanted = match cue.activity {
            Activity::Moving { .. } => sidestep(feet.xz(), cue.facing, around),
            Activity::Posed(pose) => villager
                .partner()
                .and_then(|partner| around.find(|other| other.id == Some(partner)))
                .map_or(Vec2::ZERO, |partner| attend(cue, partner, looks.pose(pose).apart)),
        };
        let is_curious = lattice(IVec2::new((cue.seconds / GLANCE) as i32, id.0 as i32), 7)
            < if cue.looking_at.is_some() { 0.12 } else { 0.45 };
        let is_addressed = village.is_answering_visitor(id);
        if is_addressed || is_curious && feet.distance(eye.position) < NOTICED {
            cue.looking_at = Some(eye.position);
        }

        let offset = leeway.for_people.get_or_insert(wanted);
        offset.smooth_nudge(&wanted, SIDESTEP_RATE, seconds);
        let (offset, body) = (*offset, villager.body(village.seconds()));
        let detour = match (&cue.activity, villager.route()) {
            (Activity::Moving { metres, speed }, Some(route))
                if body.position.surface == Surface::Ground =>
            {
                let (at, left) = (feet.xz() + offset, (route.length() - metres).max(0.0));
                let course = Course { at, heading: cue.facing, left, step: speed * seconds };
                course.detour(leeway.for_animals, &animals)
            }
            _ => leeway.for_animals.unwrap_or_default() * (-SIDESTEP_RATE * seconds).exp(),
        };
        leeway.for_animals = Some(detour);
        if (offset + detour).length() > 0.001 {
            let settlement = simulation.settlement();
            cue.feet = settlement.locate(settlement.walk(body.position, offset + detour));
        }
    }
}

/// The offset that takes a walker clear of those ahead. Two who meet each go half of the way.
fn sidestep<'a>(at: Vec2, heading: Vec2, others: impl Iterator<Item = &'a Neighbour>) -> Vec2 {
    let right = heading.perp();
    let (mut rightward, mut leftward) = (0.0_f32, 0.0_f32);
    for other in others {
        let offset = other.feet.xz() - at;
        let (ahead, aside) = (offset.dot(heading), offset.dot(right));
        let follows = other.heading.is_some_and(|theirs| theirs.dot(heading) > 0.5);
        let foresight = if follows { 1.0 } else { FORESIGHT };
        let urgency = ramp(foresight, 0.4 * foresight, ahead) * ramp(-1.1, -0.4, ahead);
        let share = if other.heading.is_some() { 0.55 } else { 1.15 };
        let overlap = (BERTH - aside.abs()).max(0.0) * urgency * share;
        // Dead ahead, both keep to the right; in file, the one behind passes.
        if aside > 0.0 || aside == 0.0 && follows && ahead < 0.0 {
            leftward = leftward.max(overlap);
        } else {
            rightward = rightward.max(overlap);
        }
    }
    right * (rightward - leftward).clamp(-WIDEST_SIDESTEP, WIDEST_SIDESTEP)
}

/// Turns someone's attention to their partner, and returns the offset that the pose calls for.
fn attend(cue: &mut Cue, partner: &Neighbour, apart: Option<f32>) -> Vec2 {
    cue.looking_at = Some(partner.eyes);
    let toward = partner.feet.xz() - cue.feet.xz();
    let Some(apart) = apart.filter(|_| partner.heading.is_none()) else {
        return Vec2::ZERO;
    };
    cue.facing = toward.normalize_or(cue.facing);
    let share = if partner.approaches { 0.5 } else { 1.0 };
    cue.facing * ((toward.length() - apart) * share).clamp(-LONGEST_APPROACH, LONGEST_APPROACH)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn neighbour(at: Vec2, heading: Option<Vec2>) -> Neighbour {
        let feet = Vec3::new(at.x, 0.0, at.y);
        Neighbour { id: None, feet, eyes: feet, heading, approaches: false }
    }

    #[test]
    fn walkers_clear_those_whom_they_meet_overtake_or_pass() {
        for theirs in [Some(Vec2::NEG_Y), Some(Vec2::Y), None] {
            for aside in [-0.3, -0.02, 0.0, 0.02, 0.3] {
                for ahead in [-0.3, 0.01, 0.3] {
                    let there = Vec2::new(aside, ahead);
                    let me = sidestep(Vec2::ZERO, Vec2::Y, [neighbour(there, theirs)].iter());
                    let seen = [neighbour(Vec2::ZERO, Some(Vec2::Y))];
                    let them = theirs.map_or(Vec2::ZERO, |way| sidestep(there, way, seen.iter()));
                    let gap = (there + them - me).x.abs();
                    assert!(gap >= BERTH, "{gap} m from {there} going {theirs:?}");
                }
            }
        }
    }

    #[test]
    fn a_clear_way_is_kept_to() {
        let others = [Vec2::new(0.8, 0.5), Vec2::new(0.0, -2.0)].map(|at| neighbour(at, None));
        assert_eq!(sidestep(Vec2::ZERO, Vec2::Y, others.iter()), Vec2::ZERO);
    }
}
