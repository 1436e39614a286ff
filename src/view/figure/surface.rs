//! From a distance field to triangles: meshing, clipping to a cut, and simplifying.

use bevy::{
    math::bounding::Aabb3d,
    platform::collections::{HashMap, HashSet},
    prelude::*,
};
use fast_surface_nets::{SurfaceNetsBuffer, ndshape::RuntimeShape, surface_nets};
use meshopt::{SimplifyOptions, simplify_with_attributes_and_locks_decoder};
use rayon::prelude::*;

/// A distance at a point, which need be exact only up to the limit that it is given.
pub trait Field: Fn(Vec3, f32) -> f32 + Sync {}
impl<F: Fn(Vec3, f32) -> f32 + Sync> Field for F {}

/// Blends and ripples make a field steeper than a true distance, by at most this.
const STEEPEST: f32 = 1.35;
/// Planes of the lattice that one thread fills at a time.
const SLAB: usize = 8;

/// Where the planes of a lattice lie along each axis. Closer planes give finer detail, and the
/// surface is still one piece.
pub struct Lattice(pub [Vec<f32>; 3]);

impl Lattice {
    /// `spacing` is given an axis and a place along it. The right side mirrors the left.
    pub fn new(bounds: Aabb3d, spacing: impl Fn(usize, f32) -> f32) -> Self {
        let planes = |axis: usize, from: f32, to: f32| -> Vec<f32> {
            let next = |&at: &f32| (at < to).then(|| at + spacing(axis, at));
            std::iter::successors(Some(from), next).collect()
        };
        let left = planes(0, spacing(0, 0.0) / 2.0, bounds.max.x.max(-bounds.min.x));
        let across = left.iter().rev().map(|x| -x).chain(left.iter().copied()).collect();
        Self([across, planes(1, bounds.min.y, bounds.max.y), planes(2, bounds.min.z, bounds.max.z)])
    }

    fn point(&self, index: UVec3) -> Vec3 {
        Vec3::from([0, 1, 2].map(|axis| self.0[axis][index[axis] as usize]))
    }

    /// Fills the corners from `low` to `high`, measuring only those near the surface.
    fn fill(&self, field: &impl Field, low: UVec3, high: UVec3, set: &mut impl FnMut(UVec3, f32)) {
        let size = high - low + 1;
        let last = UVec3::from(self.0.each_ref().map(|planes| planes.len() as u32 - 1));
        let (from, to) = (self.point(low.max(UVec3::ONE) - 1), self.point((high + 1).min(last)));
        let reach = from.distance(to) / 2.0 * STEEPEST;
        let corners = || {
            (low.z..=high.z).flat_map(move |z| {
                (low.y..=high.y)
                    .flat_map(move |y| (low.x..=high.x).map(move |x| UVec3::new(x, y, z)))
            })
        };
        let middle = field(from.midpoint(to), reach);
        if middle.abs() > reach {
            corners().for_each(|corner| set(corner, middle));
        } else if size.element_product() <= 12 {
            corners().for_each(|corner| set(corner, field(self.point(corner), 0.0)));
        } else {
            let axis = Vec3::select(size.cmpgt(UVec3::ONE), to - from, Vec3::ZERO).max_position();
            let (mut lower_end, mut upper_start) = (high, low);
            upper_start[axis] += size[axis] / 2;
            lower_end[axis] = upper_start[axis] - 1;
            self.fill(field, low, lower_end, set);
            self.fill(field, upper_start, high, set);
        }
    }
}

/// The box, within `space`, round all of the surface for which `margin` is positive.
pub fn find_bounds(field: &impl Field, margin: &impl Fn(Vec3) -> f32, space: Aabb3d) -> Aabb3d {
    const SMALLEST: f32 = 0.02;
    let mut found = Aabb3d { min: Vec3A::MAX, max: Vec3A::MIN };
    let mut cells = vec![space];
    while let Some(Aabb3d { min, max }) = cells.pop() {
        let (middle, reach) = (min.midpoint(max).into(), min.distance(max) / 2.0 * STEEPEST);
        let is_known = min.cmpge(found.min).all() && max.cmple(found.max).all();
        if is_known || field(middle, reach).abs() > reach || margin(middle) < -reach {
            continue;
        }
        if reach < SMALLEST {
            found = Aabb3d { min: found.min.min(min), max: found.max.max(max) };
        } else {
            let axis = (max - min).max_position();
            let (mut lower_end, mut upper_start) = (max, min);
            (lower_end[axis], upper_start[axis]) = (middle[axis], middle[axis]);
            cells.extend([Aabb3d { min, max: lower_end }, Aabb3d { min: upper_start, max }]);
        }
    }
    found
}

/// The way that a field rises, measured over `step` metres.
pub fn gradient(field: &impl Field, point: Vec3, step: f32) -> Vec3 {
    let corners = [[1.0, 1.0, 1.0], [1.0, -1.0, -1.0], [-1.0, 1.0, -1.0], [-1.0, -1.0, 1.0]];
    let rises = corners.map(Vec3::from).map(|out| out * field(point + out * step, 0.0));
    rises.into_iter().sum::<Vec3>().normalize_or(Vec3::Y)
}

#[derive(Clone, Copy)]
pub struct Point {
    pub position: Vec3,
    pub normal: Vec3,
}

#[derive(Default)]
pub struct Surface {
    pub points: Vec<Point>,
    pub triangles: Vec<[u32; 3]>,
}

impl Surface {
    /// Only the left side of a field that `is_symmetric` is measured.
    pub fn of(field: &impl Field, lattice: &Lattice, is_symmetric: bool) -> Self {
        let size = UVec3::from(lattice.0.each_ref().map(|planes| planes.len() as u32));
        let plane = (size.x * size.y) as usize;
        let mut distances = vec![0.0; plane * size.z as usize];
        distances.par_chunks_mut(plane * SLAB).enumerate().for_each(|(index, slab)| {
            let low =
                UVec3::new(if is_symmetric { size.x / 2 } else { 0 }, 0, (index * SLAB) as u32);
            let high = (size - 1).with_z(low.z + (slab.len() / plane) as u32 - 1);
            lattice.fill(field, low, high, &mut |at, distance| {
                let row = size.x * (at.y + size.y * (at.z - low.z));
                slab[(row + at.x) as usize] = distance;
                if is_symmetric {
                    slab[(row + size.x - 1 - at.x) as usize] = distance;
                }
            });
        });
        let mut net = SurfaceNetsBuffer::default();
        let shape = RuntimeShape::<u32, 3>::new(size.into());
        surface_nets(&distances, &shape, [0; 3], (size - 1).into(), &mut net);

        let points = net.surface_points.iter().zip(net.positions.iter().zip(&net.normals));
        let points = points.map(|(&cell, (&position, &normal))| {
            let cell = UVec3::from(cell);
            let (corner, across) = (lattice.point(cell), lattice.point(cell + 1));
            Point {
                position: corner + (across - corner) * (Vec3::from(position) - cell.as_vec3()),
                normal: (Vec3::from(normal) / (across - corner)).normalize_or(Vec3::Y),
            }
        });
        Self { points: points.collect(), triangles: net.indices.as_chunks().0.to_vec() }
    }

    /// What lies where `margin` is positive, with triangles split so that the edge is clean.
    pub fn clipped(mut self, margin: impl Fn(Vec3) -> f32) -> Self {
        let margins: Vec<_> = self.points.iter().map(|point| margin(point.position)).collect();
        let mut crossings = HashMap::new();
        let mut kept = Vec::new();
        for triangle in &self.triangles {
            let mut corners = smallvec::SmallVec::<[u32; 4]>::new();
            for (from, to) in sides(triangle) {
                let [here, there] = [from, to].map(|index| margins[index as usize]);
                if here > 0.0 {
                    corners.push(from);
                }
                if (here > 0.0) != (there > 0.0) {
                    let crossing = crossings.entry((from.min(to), from.max(to)));
                    corners.push(*crossing.or_insert_with(|| {
                        let [a, b] = [from, to].map(|index| self.points[index as usize]);
                        // Points in one place would be taken for a seam, which is never simplified.
                        let share = (here / (here - there)).clamp(0.01, 0.99);
                        self.points.push(Point {
                            position: a.position.lerp(b.position, share),
                            normal: a.normal.lerp(b.normal, share),
                        });
                        self.points.len() as u32 - 1
                    }));
                }
            }
            kept.extend((2..corners.len()).map(|last| [0, last - 1, last].map(|at| corners[at])));
        }
        self.keeping(kept)
    }

    /// With about `count` triangles. `magnified` moves points so that what matters more is larger,
    /// and `feature` is a figure for each point that the triangles should still follow.
    pub fn simplified(
        &self,
        count: usize,
        magnified: impl Fn(Vec3) -> Vec3,
        feature: impl Fn(Vec3) -> f32,
    ) -> Self {
        let places: Vec<[f32; 3]> =
            self.points.iter().map(|point| magnified(point.position).into()).collect();
        let attributes: Vec<[f32; 4]> = (self.points.iter())
            .map(|point| point.normal.extend(feature(point.position)).into())
            .collect();
        let indices = simplify_with_attributes_and_locks_decoder(
            self.triangles.as_flattened(),
            &places,
            attributes.as_flattened(),
            &[0.25, 0.25, 0.25, 1.0],
            size_of::<[f32; 4]>(),
            &vec![false; places.len()],
            count * 3,
            1.0,
            // Triangles of an even size bend better.
            SimplifyOptions::RegularizeLight,
            None,
        );
        self.keeping(indices.as_chunks().0.to_vec())
    }

    /// These triangles, and only the points that they use.
    fn keeping(&self, mut triangles: Vec<[u32; 3]>) -> Self {
        let points = meshopt::optimize_vertex_fetch(triangles.as_flattened_mut(), &self.points);
        Self { points, triangles }
    }

    /// The sides that belong to only one triangle.
    pub fn open_sides(&self) -> Vec<(u32, u32)> {
        let all: HashSet<_> = self.triangles.iter().flat_map(sides).collect();
        let is_open = |&(from, to): &(u32, u32)| !all.contains(&(to, from));
        self.triangles.iter().flat_map(sides).filter(is_open).collect()
    }
}

impl Default for Point {
    fn default() -> Self {
        Self { position: Vec3::ZERO, normal: Vec3::Y }
    }
}

fn sides(&[a, b, c]: &[u32; 3]) -> [(u32, u32); 3] {
    [(a, b), (b, c), (c, a)]
}
