//! The skin and each article, meshed once at every level of detail and shared by everyone.

use std::ops::Range;

use bevy::prelude::*;
use rayon::prelude::*;

use super::{
    SPACE,
    bones::{self, Follows, Weights},
    clay::{Clay, Cut, mirrored},
    net::{Lattice, Symmetry},
    shaping::{Nudge, Shaping},
    surface::{Field, Point, Surface, gradient},
    wardrobe::{Piece, Stuff},
};
use crate::view::noise::ramp;

/// The levels of detail at which people have a shape of their own.
pub const LEVELS: usize = 3;
const SKIN_TRIANGLES: [usize; LEVELS] = [15_000, 3_400, 760];
/// What an article's triangles are divided by.
const THINNING: [usize; LEVELS] = [1, 4, 16];
/// A piece with fewer triangles than this is too small to be seen, and is left out.
const FEWEST_TRIANGLES: usize = 24;
/// Metres: morphs that move a vertex less than this are left out.
const LEAST_NUDGE: [f32; LEVELS] = [0.00005, 0.0004, 0.003];
/// Metres under the skin at which hair and ornaments are trimmed away.
const BURIED: f32 = 0.002;
/// How thick cloth is at its edges, in metres.
const HEM: f32 = 0.006;
/// The metres in from an edge that a border can be drawn to.
const WIDEST_BORDER: f32 = 0.09;

#[derive(Clone)]
pub struct Vertex {
    pub point: Point,
    pub weights: Weights,
    pub stuff: Stuff,
    /// What `person.wesl` textures it by, which depends on the stuff.
    pub pattern: Vec3,
    /// The share of the sky that the figure itself leaves it.
    pub openness: f32,
    /// Within its part's.
    pub nudges: Range<u32>,
}

/// One level of detail of the skin or of an article.
#[derive(Default)]
pub struct Part {
    pub vertices: Vec<Vertex>,
    pub triangles: Vec<[u32; 3]>,
    pub nudges: Vec<Nudge>,
    /// For an article, what it does to each vertex of the skin.
    pub over_skin: Vec<Covering>,
    /// The vertices that have an image. In the skin, those images come last, in this order.
    mirrored: Vec<u32>,
}

#[derive(Clone, Copy)]
pub struct Covering {
    /// Metres inside the edge of the cloth over it; negative where it is bare.
    pub cloth: f32,
    pub stuff: Stuff,
    /// Metres to the nearest hair.
    pub hair: f32,
    /// The share of its sky that is left.
    pub openness: f32,
}

impl Covering {
    pub const BARE: Self = Self { cloth: -0.05, stuff: Stuff::Cloth, hair: 0.03, openness: 1.0 };

    pub fn and(self, other: Self) -> Self {
        Self {
            hair: self.hair.min(other.hair),
            openness: self.openness.min(other.openness),
            ..if other.cloth > self.cloth { other } else { self }
        }
    }
}

/// Samples are closest on the head and the hands.
fn skin_spacing(axis: usize, at: f32) -> f32 {
    match axis {
        0 if at.abs() < 0.095 => 0.0024,
        0 if at.abs() > 0.52 => 0.003,
        0 if at.abs() < 0.17 => 0.005,
        1 if (1.44..1.57).contains(&at) => 0.0018,
        1 if (0.79..0.94).contains(&at) => 0.0032,
        1 if !(0.03..1.4).contains(&at) => 0.004,
        2 if (-0.05..0.125).contains(&at) => 0.003,
        2 => 0.007,
        _ => 0.011,
    }
}

/// Makes the head and the hands larger, so that they keep more of the triangles.
fn magnified(point: Vec3) -> Vec3 {
    let neck = Vec3::new(0.0, 1.37, -0.02);
    let of_head = ramp(1.37, 1.44, point.y) * (1.4 + 1.6 * ramp(-0.02, 0.06, point.z));
    let wrist = bones::from_arm(Vec3::NEG_Y * 0.48);
    let hand = (mirrored(point) - wrist) * ramp(0.47, 0.53, point.x.abs()) * 0.8;
    point + (point - neck) * of_head + hand.with_x(hand.x * point.x.signum())
}

/// How much of the sky a point of a surface sees, from how soon the field closes in over it.
fn openness(field: &impl Field, at: Point) -> f32 {
    let hidden = [(0.004, 0.3), (0.011, 0.28), (0.028, 0.2), (0.06, 0.1)].map(|(out, share)| {
        share * (1.0 - field(at.position + at.normal * out, out) / out).clamp(0.0, 1.0)
    });
    1.0 - hidden.iter().sum::<f32>()
}

/// What the vertices of a surface are made with.
struct Finishing<'a, F, P> {
    field: &'a F,
    body: &'a Clay,
    shaping: &'a Shaping,
    stuff: Stuff,
    follows: Follows,
    /// Metres over which normals are smoothed at the closest level.
    softness: f32,
    pattern: P,
}

impl Part {
    pub fn skin(body: &Clay, shaping: &Shaping) -> [Self; LEVELS] {
        let field = &|point, limit| body.distance(point, limit);
        let mut surface = Lattice::new(SPACE, skin_spacing).mesh(field, &|_| 1.0, Symmetry::Whole);
        let (stuff, follows, pattern) = (Stuff::Skin, Follows::Skin, |_| Vec3::ZERO);
        let finishing =
            Finishing { field, body, shaping, stuff, follows, softness: 0.0009, pattern };
        std::array::from_fn(|level| {
            surface = surface.simplified(SKIN_TRIANGLES[level], magnified, |_| 0.0);
            let mut part = Self::default();
            part.add(&surface, level, &finishing);
            part
        })
    }

    pub fn article(pieces: &[(&Piece, Clay)], body: &Clay, shaping: &Shaping) -> [Self; LEVELS] {
        let mut parts: [Self; LEVELS] = default();
        for (piece, clay) in pieces {
            let field = &|point, limit| piece_distance(piece, clay, point, limit);
            let edge = |point| Cut::margin(&piece.cuts, point);
            let margin = |point| match piece.stuff {
                stuff if stuff.is_sheet() => edge(point),
                _ => edge(point).min(body.distance(point, 0.0) + BURIED),
            };
            let lattice = Lattice::new(SPACE, |_, _| piece.cell);
            let mut surface = lattice.mesh(field, &margin, piece.symmetry());
            let bordered = piece.cuts.iter().filter(|cut| !matches!(cut, Cut::Holes(..)));
            let hem = |point| Cut::margin(bordered.clone(), point);
            let border = |point| hem(point).min(WIDEST_BORDER) * f32::from(piece.border > 0.0);
            let pattern = |point| match piece.stuff {
                Stuff::Hair => {
                    piece.grain.place(point).extend(body.distance(point, 0.01).min(0.01))
                }
                _ => Vec3::new(piece.grain.place(point).x, hem(point), piece.border),
            };
            let (stuff, follows, softness) = (piece.stuff, piece.follows, piece.cell * 0.35);
            let finishing = Finishing { field, body, shaping, stuff, follows, softness, pattern };
            for (level, part) in parts.iter_mut().enumerate() {
                let count = piece.triangles / THINNING[level];
                if count >= FEWEST_TRIANGLES {
                    surface = surface.simplified(count, |point| point, |point| 8.0 * border(point));
                    part.add(&surface, level, &finishing);
                }
            }
        }
        parts
    }

    fn add(
        &mut self,
        surface: &Surface,
        level: usize,
        finishing: &Finishing<impl Field, impl Fn(Vec3) -> Vec3 + Sync>,
    ) {
        let &Finishing { field, body, shaping, stuff, follows, softness, .. } = finishing;
        let with_body = |point, limit| field(point, limit).min(body.distance(point, limit));
        let made = surface.points.par_iter().map(|&Point { position, .. }| {
            let mut normal = gradient(field, position, softness * 2.5_f32.powi(level as i32));
            if surface.is_half && position.x == 0.0 {
                normal = normal.with_x(0.0).normalize_or(Vec3::Y);
            }
            // Coarse cloth would sag into the body between its vertices.
            let lift = if stuff == Stuff::Skin { 0.0 } else { [0.0, 0.0015, 0.005][level] };
            let point = Point { position: position + normal * lift, normal };
            let vertex = Vertex {
                point,
                weights: follows.weights(position),
                stuff,
                pattern: (finishing.pattern)(position),
                openness: openness(&with_body, point),
                nudges: 0..0,
            };
            (vertex, shaping.nudges(point, LEAST_NUDGE[level]).collect::<Vec<_>>())
        });
        let mut made: Vec<_> = made.collect();
        let first = self.vertices.len() as u32;
        for (index, point) in surface.points.iter().enumerate().filter(|_| surface.is_half) {
            let Some(Point { position, .. }) = point.image() else { continue };
            let (vertex, nudges) = &made[index];
            let point = vertex.point.image().unwrap_or(vertex.point);
            let image = Vertex { point, weights: follows.weights(position), ..vertex.clone() };
            made.push((image, nudges.iter().map(|nudge| nudge.image()).collect()));
            self.mirrored.push(first + index as u32);
        }
        let surface = surface.whole();
        for (vertex, nudges) in made {
            let start = self.nudges.len() as u32;
            self.nudges.extend(nudges);
            self.vertices.push(Vertex { nudges: start..self.nudges.len() as u32, ..vertex });
        }
        self.triangles.extend(surface.triangles.iter().map(|at| at.map(|index| first + index)));
        if stuff.is_sheet() && level == 0 {
            for (from, to) in surface.open_sides() {
                self.turn_hem(first + from, first + to);
            }
        }
    }

    /// Gives an open side a thickness, which also closes the gap to the skin.
    fn turn_hem(&mut self, from: u32, to: u32) {
        let inner = self.vertices.len() as u32;
        for outer in [from, to] {
            let mut vertex = self.vertices[outer as usize].clone();
            vertex.point.position -= vertex.point.normal * HEM;
            vertex.openness *= 0.5;
            self.vertices.push(vertex);
        }
        self.triangles.extend([[to, from, inner], [to, inner, inner + 1]]);
    }

    /// Works out what this article does to each vertex of the skin at the same level.
    pub fn lay_over(&mut self, pieces: &[(&Piece, Clay)], skin: &Self) {
        let covering = |vertex: &Vertex| {
            let at = vertex.point.position;
            pieces.iter().fold(Covering::BARE, |all, (piece, clay)| {
                let distance = clay.distance(at, 0.03).min(0.03);
                if distance >= 0.03 {
                    return all;
                }
                let margin = Cut::margin(&piece.cuts, at);
                let outside = distance.max(-margin);
                let mut one = Covering::BARE;
                if piece.stuff.is_sheet() {
                    one.cloth = (margin - 0.012).min(-8.0 * (distance + 0.001));
                    one.stuff = piece.stuff;
                    // The shade lies along the edge; further in, skin stands in for the cloth.
                    one.openness =
                        0.65.lerp(1.0, ramp(0.0, 0.02, outside).max(ramp(0.01, 0.04, one.cloth)));
                } else if piece.stuff == Stuff::Hair {
                    one.hair = hair_distance(clay, vertex.point);
                    one.openness = 0.8.lerp(1.0, ramp(0.0, 0.02, one.hair));
                }
                all.and(one)
            })
        };
        let is_symmetric = pieces.iter().all(|(piece, _)| piece.symmetry() == Symmetry::Whole);
        let mirrored = if is_symmetric { &skin.mirrored[..] } else { &[] };
        let measured = &skin.vertices[..skin.vertices.len() - mirrored.len()];
        self.over_skin = measured.iter().map(covering).collect();
        for &original in mirrored {
            self.over_skin.push(self.over_skin[original as usize]);
        }
    }
}

/// Roughly the metres along the skin to where hair rises out of it; negative under hair.
fn hair_distance(hair: &Clay, at: Point) -> f32 {
    const AROUND: f32 = 0.008;
    let middle = hair.distance(at.position, 0.03);
    let beyond = (middle - 0.005).clamp(0.0, 0.022);
    if middle > 2.5 * AROUND {
        return AROUND + beyond;
    }
    let (across, along) = at.normal.any_orthonormal_pair();
    let ring = (0..8).map(|step| {
        let (sin, cos) = (step as f32 * std::f32::consts::TAU / 8.0).sin_cos();
        let point = at.position + (across * sin + along * cos) * AROUND;
        hair.distance(point, 0.01).clamp(-0.003, 0.003)
    });
    let nearness = ring.sum::<f32>() / (8.0 * 0.003);
    nearness * AROUND + beyond
}

fn piece_distance(piece: &Piece, clay: &Clay, point: Vec3, limit: f32) -> f32 {
    let deepest = piece.grain.deepest();
    let plain = clay.distance(point, limit + deepest);
    if plain.abs() > deepest + 2.0 * piece.cell {
        return plain - deepest * plain.signum();
    }
    let relief = piece.grain.relief(point);
    // Locks are cut into hair, so that none rises from the skin beyond the hairline.
    if piece.stuff == Stuff::Hair { plain + 0.75 * deepest - relief } else { plain - relief }
}
