//! Solids as distance fields: masses that are blended together or carved away, and the cuts that
//! give cloth its edges. Distances are metres, and negative inside.

use std::f32::consts::TAU;

use bevy::prelude::*;
use serde::Deserialize;

use super::{bones, loft::Loft};

/// The widest blend between masses. A field is followed this much beyond what is asked of it.
const WIDEST_BLEND: f32 = 0.025;
/// How far under the skin a coat lies where it has tapered away: deeper than an eye's socket.
const SUNK: f32 = 0.018;
/// An outline's degrees count as this many metres, which is true on a head.
const METRES_A_DEGREE: f32 = 0.0014;

#[derive(Deserialize)]
pub enum Form {
    /// A centre and three radii.
    Ball(Vec3, Vec3),
    /// Points, each with a radius.
    Limb(Vec<Vec4>),
    /// Two strands wound about a path.
    Braid(Vec<Vec4>),
    /// Balls that touch, along a path.
    Beads(Vec<Vec4>),
    Loft(Loft),
    /// A layer over the named regions of the body, which tapers away outside its cuts.
    Coat {
        over: Vec<String>,
        depth: f32,
        #[serde(default)]
        within: Vec<Cut>,
        #[serde(default)]
        taper: f32,
    },
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Mass {
    pub form: Form,
    /// The radius of the fillet to the masses before it.
    #[serde(default)]
    blend: f32,
    #[serde(default)]
    carve: bool,
    /// It is not mirrored to the right side.
    #[serde(default)]
    pub once: bool,
    /// Yaw, pitch and roll of a ball, in degrees.
    #[serde(default)]
    turn: Vec3,
}

/// Each keeps the side on which its distance is positive.
#[derive(Deserialize, Clone)]
pub enum Cut {
    /// Keeps what a normal points to, from a point.
    Plane(Vec3, Vec3),
    /// Takes out a ball on both sides, as for the arms: a centre and three radii. No border runs
    /// along it, since cloth stretches there.
    Holes(Vec3, Vec3),
    /// Takes out one ball.
    Hole(Vec3, Vec3),
    /// Keeps what is over, or under, heights at degrees round from the front.
    Over(Vec<Vec2>),
    Under(Vec<Vec2>),
}

impl Cut {
    pub fn is_symmetric(&self) -> bool {
        match self {
            Self::Plane(_, normal) => normal.x == 0.0,
            Self::Hole(centre, _) => centre.x == 0.0,
            Self::Holes(..) | Self::Over(_) | Self::Under(_) => true,
        }
    }

    /// How far inside all of the cuts a point is.
    pub fn margin<'a>(cuts: impl IntoIterator<Item = &'a Self>, point: Vec3) -> f32 {
        let margins = cuts.into_iter().map(|cut| match cut {
            Self::Plane(on, normal) => (point - on).dot(normal.normalize()),
            Self::Holes(centre, radii) => ball((mirrored(point) - centre).into(), (*radii).into()),
            Self::Hole(centre, radii) => ball((point - centre).into(), (*radii).into()),
            Self::Over(outline) => height_over(outline, point),
            Self::Under(outline) => -height_over(outline, point),
        });
        margins.fold(1.0, f32::min)
    }
}

fn height_over(outline: &[Vec2], point: Vec3) -> f32 {
    let flat = |at: Vec2| Vec2::new(at.x * METRES_A_DEGREE, at.y);
    let at = flat(Vec2::new(point.x.abs().atan2(point.z).to_degrees(), point.y));
    let (mut nearest, mut side) = (f32::MAX, 1.0);
    for pair in outline.windows(2) {
        let (along, offset) = (flat(pair[1] - pair[0]), at - flat(pair[0]));
        let share = (offset.dot(along) / along.length_squared()).clamp(0.0, 1.0);
        nearest = nearest.min((offset - along * share).length_squared());
        if offset.x >= 0.0 {
            side = along.perp_dot(offset).signum();
        }
    }
    nearest.sqrt() * side
}

pub fn mirrored(point: Vec3) -> Vec3 {
    point.with_x(point.x.abs())
}

fn ball(offset: Vec3A, radii: Vec3A) -> f32 {
    let scaled = offset / radii;
    let (size, slope) = (scaled.length(), (scaled / radii).length());
    if slope > 0.0 { size * (size - 1.0) / slope } else { -radii.min_element() }
}

fn smooth_min(a: f32, b: f32, blend: f32) -> f32 {
    let overlap = (blend - (a - b).abs()).max(0.0);
    a.min(b) - overlap * overlap / (4.0 * blend + 1e-9)
}

/// A form, made ready to be measured many times.
#[derive(Clone)]
enum Shape {
    Ball { centre: Vec3A, radii: Vec3A, unturn: Mat3A },
    Limb(Vec<Vec4>),
    Loft(Loft),
    Coat { over: Clay, depth: f32, within: Vec<Cut>, taper: f32 },
    Union(Clay),
}

#[derive(Clone)]
struct Lump {
    shape: Shape,
    bounds: Aabb3d,
    blend: f32,
    carve: bool,
    once: bool,
}

impl Lump {
    fn of(shape: Shape) -> Self {
        let bounds = match &shape {
            Shape::Ball { centre, radii, .. } => {
                Aabb3d::new(*centre, Vec3A::splat(radii.max_element()))
            }
            Shape::Limb(path) => around(path.iter().map(|at| Aabb3d::new(at.xyz(), at.www()))),
            Shape::Loft(loft) => loft.bounds,
            Shape::Coat { over, depth, .. } => grown(over.bounds(), *depth),
            Shape::Union(clay) => clay.bounds(),
        };
        Self { shape, bounds, blend: 0.0, carve: false, once: true }
    }

    fn distance(&self, point: Vec3, limit: f32) -> f32 {
        match &self.shape {
            Shape::Ball { centre, radii, unturn } => {
                ball(*unturn * (Vec3A::from(point) - centre), *radii)
            }
            Shape::Limb(path) => {
                let segments = path.windows(2).map(|ends| {
                    let (along, offset) = ((ends[1] - ends[0]).xyz(), point - ends[0].xyz());
                    let share = (offset.dot(along) / along.length_squared()).clamp(0.0, 1.0);
                    (offset - along * share).length() - ends[0].w.lerp(ends[1].w, share)
                });
                segments.fold(f32::MAX, f32::min)
            }
            Shape::Loft(loft) => loft.distance(point),
            Shape::Coat { over, depth, within, taper } => {
                let skin = over.distance(point, limit + depth);
                if within.is_empty() || skin > limit + depth + WIDEST_BLEND / 2.0 {
                    return skin - depth;
                }
                // It rises steeply from its edge, and levels off.
                let share = (Cut::margin(within, point) / taper).min(1.0);
                skin - (depth * share * (2.0 - share)).max(-SUNK)
            }
            Shape::Union(clay) => clay.distance(point, limit),
        }
    }
}

fn around(boxes: impl Iterator<Item = Aabb3d>) -> Aabb3d {
    let none = Aabb3d { min: Vec3A::MAX, max: Vec3A::MIN };
    boxes.fold(none, |all, one| Aabb3d { min: all.min.min(one.min), max: all.max.max(one.max) })
}

fn grown(bounds: Aabb3d, by: f32) -> Aabb3d {
    Aabb3d { min: bounds.min - by, max: bounds.max + by }
}

fn is_beyond(bounds: &Aabb3d, point: Vec3A, reach: f32) -> bool {
    let outside = (bounds.min - point).max(point - bounds.max).max(Vec3A::ZERO);
    outside.length_squared() > reach.max(0.0).powi(2)
}

/// Masses that share a frame.
#[derive(Clone)]
pub struct Region {
    lumps: Vec<Lump>,
    /// Of its left side, in its own frame.
    bounds: Aabb3d,
    /// It is modelled hanging straight down from the origin, which is the left shoulder.
    on_arm: bool,
}

impl Region {
    /// `body` finds the regions that a coat lies over.
    pub fn new<E>(
        masses: &[Mass],
        on_arm: bool,
        body: &impl Fn(&[String]) -> Result<Clay, E>,
    ) -> Result<Self, E> {
        let lumps = masses.iter().map(|mass| {
            let shape = match &mass.form {
                &Form::Ball(centre, radii) => {
                    let [yaw, pitch, roll] = mass.turn.to_array().map(f32::to_radians);
                    let unturn = Mat3A::from_euler(EulerRot::YXZ, yaw, pitch, roll).transpose();
                    Shape::Ball { centre: centre.into(), radii: radii.into(), unturn }
                }
                Form::Limb(path) => Shape::Limb(curve(path, 3)),
                Form::Braid(path) => Shape::Union(braid(path)),
                Form::Beads(path) => Shape::Union(beads(path)),
                Form::Loft(loft) => Shape::Loft(loft.clone()),
                Form::Coat { over, depth, within, taper } => Shape::Coat {
                    over: body(over)?,
                    depth: *depth,
                    within: within.clone(),
                    taper: *taper,
                },
            };
            Ok(Lump { blend: mass.blend, carve: mass.carve, once: mass.once, ..Lump::of(shape) })
        });
        Ok(Self::of(lumps.collect::<Result<_, _>>()?, on_arm))
    }

    fn of(lumps: Vec<Lump>, on_arm: bool) -> Self {
        let bounds = around(lumps.iter().map(|lump| {
            let Aabb3d { min, max } = grown(lump.bounds, lump.blend);
            Aabb3d { min, max: if on_arm { max } else { max.with_x(max.x.max(-min.x)) } }
        }));
        Self { lumps, bounds, on_arm }
    }
}

/// A smooth path through points, with this many steps from each to the next.
pub fn curve(path: &[Vec4], steps: usize) -> Vec<Vec4> {
    match CubicCardinalSpline::new_catmull_rom(path.to_vec()).to_curve() {
        Ok(curve) if path.len() > 2 => curve.iter_positions(steps * (path.len() - 1)).collect(),
        _ => path.to_vec(),
    }
}

/// Points along a path, `gap` radii apart, each with the path's direction.
fn spaced(path: &[Vec4], gap: f32) -> impl Iterator<Item = (Vec4, Vec3)> {
    let fine = curve(path, 60);
    let mut last = Vec4::splat(f32::MAX);
    (1..fine.len()).filter_map(move |index| {
        let at = fine[index];
        (at.xyz().distance(last.xyz()) >= gap * at.w).then(|| {
            last = at;
            (at, (at - fine[index - 1]).xyz().normalize())
        })
    })
}

/// Lumps in a row, in short runs, so that most can be passed over a run at a time.
fn string(lumps: &[Lump]) -> Clay {
    let runs = lumps.chunks(lumps.len().isqrt().max(1));
    Clay(runs.map(|run| Region::of(run.to_vec(), false)).collect())
}

fn beads(path: &[Vec4]) -> Clay {
    let bead = |(at, _): (Vec4, Vec3)| {
        let (centre, radii) = (at.xyz().into(), at.www().into());
        Lump::of(Shape::Ball { centre, radii, unturn: Mat3A::IDENTITY })
    };
    string(&spaced(path, 1.7).map(bead).collect::<Vec<_>>())
}

/// Lobes that slant across the path from either side in turn.
fn braid(path: &[Vec4]) -> Clay {
    let lobes = spaced(path, 0.75).enumerate().map(|(index, (at, along))| {
        let side = if index % 2 == 0 { 1.0 } else { -1.0 };
        let outward = at.xyz() - Vec3::Y * at.y.min(1.54);
        let across = along.cross(outward).normalize_or(Vec3::X) * side;
        let slant = Quat::from_axis_angle(along.cross(across), -TAU / 11.0) * along;
        Lump::of(Shape::Ball {
            centre: (at.xyz() + across * at.w * 0.38).into(),
            radii: Vec3A::new(0.62, 1.25, 0.62) * at.w,
            unturn: Mat3A::from_quat(Quat::from_rotation_arc(slant, Vec3::Y)),
        })
    });
    string(&lobes.collect::<Vec<_>>())
}

#[derive(Clone)]
pub struct Clay(pub Vec<Region>);

impl Clay {
    /// Exact enough up to `limit`, and some distance past it beyond that.
    pub fn distance(&self, point: Vec3, limit: f32) -> f32 {
        let mut total = limit + WIDEST_BLEND;
        let (point, left) = (Vec3A::from(point), Vec3A::from(mirrored(point)));
        let mut on_arm = None;
        for region in &self.0 {
            let left = if region.on_arm {
                *on_arm.get_or_insert_with(|| bones::along_arm(left.into()).into())
            } else {
                left
            };
            if is_beyond(&region.bounds, left, total.abs()) {
                continue;
            }
            for lump in &region.lumps {
                let point = if lump.once && !region.on_arm { point } else { left };
                let reach = lump.blend + if lump.carve { -total } else { total };
                if is_beyond(&lump.bounds, point, reach) {
                    continue;
                }
                let distance = lump.distance(point.into(), limit);
                total = if lump.carve {
                    -smooth_min(-total, distance, lump.blend)
                } else {
                    smooth_min(total, distance, lump.blend)
                };
            }
        }
        total
    }

    pub fn bounds(&self) -> Aabb3d {
        around(self.0.iter().map(|region| if region.on_arm { super::SPACE } else { region.bounds }))
    }
}
