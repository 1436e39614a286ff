//! Bands of animals that graze their way round a circuit of open ground. The leader moves on, the
//! rest follow in turn, and all stop to feed; so none ever overtakes another.

use std::f32::consts::TAU;

use bevy::prelude::*;

use super::{
    Animal, Bestiary, Individual,
    bestiary::{Haunt, Herd},
    fauna::Moment,
    trail::{Gait, Trail, Walk},
};
use crate::{
    content::{DAY, Ground},
    settlement::{Quarter, Settlement},
    view::noise::{Dice, lattice},
};

/// Places tried for each band, ever farther from its haunt.
const TRIES: usize = 300;
const CORNERS: usize = 24;
/// In units of a species' size: the room that a body needs round its middle, the distance between
/// files, the distance between neighbours in a file, and the usual move.
const BODY: f32 = 0.62;
const FILES: f32 = 0.8;
const SPACING: f32 = 1.75;
const MOVE: f32 = 1.3;
/// Metres that they keep from the water.
pub const BANK: f32 = 2.0;
/// Each is tried if the last has no room: metres of grazing beyond the houses, and the share of its
/// radius that a circuit keeps.
const FALLBACKS: [(f32, f32); 4] = [(7.0, 1.0), (10.0, 0.85), (14.0, 0.7), (28.0, 0.55)];
/// The least radius of a circuit, in units of a species' size.
const TIGHTEST: f32 = 1.05;
/// How far from a district's middle its grazing goes, against its radius.
pub const VERGE: f32 = 1.6;
/// For a species of size 1: seconds from one move to the next, and for a cycle of the legs.
const ROUND: f32 = 24.0;
const CYCLE: f32 = 0.95;
/// The share of a round over which a band sets off.
const STRAGGLE: f32 = 0.62;

pub struct Band {
    /// Its haunt is a kind of ground, and not the houses.
    pub is_at_grass: bool,
    centre: Vec2,
    /// No part of any member is ever farther from the centre.
    reach: f32,
    trail: Trail,
    /// Of its largest species.
    size: f32,
    members: Vec<Member>,
    salt: u32,
}

struct Member {
    who: Individual,
    /// Metres behind the leader, and to the right of the trail.
    behind: f32,
    aside: f32,
    /// The share of a round that it waits before it follows.
    delay: f32,
}

pub fn settle(
    quarter: &Quarter,
    settlement: &Settlement,
    bestiary: &Bestiary,
    dice: &mut Dice,
) -> Vec<Band> {
    let mut bands: Vec<Band> = Vec::new();
    for herd in &bestiary.herds {
        let Some((middle, inner, outer)) = range(herd.haunt, quarter) else { continue };
        let sizes = herd.species.iter().map(|name| bestiary.get(bestiary.id(name)).size);
        let size = sizes.fold(0.0, f32::max);
        let is_at_grass = matches!(herd.haunt, Haunt::On(_));
        let files = if herd.head > 2 { 2 } else { 1 };
        let margin = size * (BODY + FILES * 0.6 * (files - 1) as f32);
        let is_free = |point: Vec2, common: f32| {
            settlement.terrain.shore_distance(point) > BANK + margin
                && is_grazing(point, herd.haunt, common, quarter)
                && settlement.is_open_ground(point, margin)
        };
        let tries = || FALLBACKS.into_iter().flat_map(|how| (0..TRIES).map(move |at| (how, at)));
        for _ in 0..herd.bands {
            let found = tries().find_map(|((common, kept), tried)| {
                let radius = (herd.radius * kept).max(herd.radius.min(TIGHTEST * size));
                let reach = radius + margin;
                let beyond = if is_at_grass { 0.0 } else { common };
                let out = inner.lerp(outer + beyond, (tried as f32 / TRIES as f32).sqrt());
                let centre = middle + dice.heading().xz() * out;
                let corners = circuit(centre, radius, dice);
                let is_apart = |other: &Band| other.centre.distance(centre) > other.reach + reach;
                (bands.iter().all(is_apart) && corners.into_iter().all(|at| is_free(at, common)))
                    .then(|| (centre, reach, Trail::closed(&corners)))
            });
            if let Some((centre, reach, trail)) = found {
                // The leader may be a whole move ahead, and must not run into the last.
                let ranks = (trail.length() / size - 1.6 * MOVE) / SPACING;
                let head = herd.head.min(files * (ranks as usize).max(1));
                let members = muster(herd, (head, files), size, bestiary, dice);
                let salt = members.first().map_or(0, |leader| leader.who.salt);
                bands.push(Band { is_at_grass, centre, reach, trail, size, members, salt });
            }
        }
    }
    bands
}

/// Whether a point is in a district with this ground, given how far one of a radius reaches.
pub fn is_within(
    point: Vec2,
    ground: Ground,
    reach: impl Fn(f32) -> f32,
    quarter: &Quarter,
) -> bool {
    let mut districts = quarter.districts.iter().filter(|district| district.ground == ground);
    districts.any(|district| district.centre.distance(point) < reach(district.radius))
}

/// Whether a point is on a haunt's ground or its verge, or, for a haunt with none, within `common`
/// metres of the houses. No herd goes in a field.
fn is_grazing(point: Vec2, haunt: Haunt, common: f32, quarter: &Quarter) -> bool {
    let is_near = match haunt {
        Haunt::On(ground) => is_within(point, ground, |radius| VERGE * radius, quarter),
        Haunt::Edge | Haunt::Lanes => quarter.centre.distance(point) < quarter.radius + common,
    };
    is_near && !is_within(point, Ground::Field, |radius| radius, quarter)
}

/// The middle of a haunt, and the metres from it at which it begins and ends.
fn range(haunt: Haunt, quarter: &Quarter) -> Option<(Vec2, f32, f32)> {
    match haunt {
        Haunt::On(ground) => (quarter.districts.iter())
            .filter(|district| district.ground == ground)
            .max_by(|a, b| a.radius.total_cmp(&b.radius))
            .map(|district| (district.centre, 0.0, VERGE * district.radius)),
        Haunt::Edge => Some((quarter.centre, 0.85 * quarter.radius, quarter.radius)),
        Haunt::Lanes => Some((quarter.centre, 0.1 * quarter.radius, quarter.radius)),
    }
}

/// An uneven ring within `radius`, run either way.
fn circuit(centre: Vec2, radius: f32, dice: &mut Dice) -> [Vec2; CORNERS] {
    let (oval, dent, way) = (dice.angle(), dice.angle(), dice.angle().signum());
    std::array::from_fn(|corner| {
        let angle = way * TAU * corner as f32 / CORNERS as f32;
        let out = 0.82 + 0.11 * (2.0 * angle + oval).sin() + 0.06 * (3.0 * angle + dent).sin();
        centre + Vec2::from_angle(angle) * radius * out
    })
}

fn muster(
    herd: &Herd,
    (head, files): (usize, usize),
    size: f32,
    bestiary: &Bestiary,
    dice: &mut Dice,
) -> Vec<Member> {
    let member = |index: usize| {
        let who = Individual::new(&herd.species, bestiary, dice);
        let is_young = index > 0 && dice.between(0.0, 1.0) < herd.young;
        let file = (index % files) as f32 - (files - 1) as f32 / 2.0;
        Member {
            who: if is_young { who.young() } else { who },
            behind: size * (SPACING * index as f32 / files as f32 + dice.about(0.15)),
            aside: size * FILES * file * dice.between(0.75, 1.2),
            delay: STRAGGLE * (index as f32 + dice.between(0.0, 0.8)) / head as f32,
        }
    };
    (0..head).map(member).collect()
}

impl Band {
    /// Whether any member ever comes within `radius` of a point.
    pub fn passes(&self, point: Vec2, radius: f32) -> bool {
        self.centre.distance(point) < self.reach + radius
    }

    pub(super) fn at<'a>(&'a self, now: &'a Moment) -> impl Iterator<Item = Animal> + 'a {
        let seen =
            if now.may_see_ground(self.centre, self.reach) { &self.members[..] } else { &[] };
        // Whole rounds fill the day, so that night finds everyone standing, and dawn moves them on.
        let usual = ROUND * self.size.sqrt() * (1.0 + 0.4 * lattice(IVec2::ONE, self.salt));
        let daily = (now.daytime / f64::from(usual)).floor();
        let today = (now.awake / f64::from(usual)).clamp(0.0, daily);
        let rounds = (now.clock / DAY as f64).floor() * daily + today;
        let uneven = |round: f64| 0.6 * lattice(IVec2::new(round as i32, 2), self.salt);
        let (round, pace) = (rounds.floor(), MOVE * self.size);
        let start = (round * f64::from(pace) % f64::from(self.trail.length())) as f32;
        let (from, to) = (start + pace * uneven(round), start + pace * (1.0 + uneven(round + 1.0)));
        seen.iter().map(move |&Member { who, behind, aside, delay }| {
            let walk = Walk::new(from - behind, to - behind, who.stride(now.bestiary), Gait::Walk);
            let pace = (CYCLE * who.size.sqrt()).min((1.0 - STRAGGLE) * usual / walk.cycles);
            let walk = walk.after((rounds.fract() as f32 - delay) * usual / pace);
            let species = now.bestiary.get(who.species);
            Animal::walking(who, species, (&self.trail, aside), walk, now.seconds, &now.ground())
                .resting(now.sleep(&who))
        })
    }
}
