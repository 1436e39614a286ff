//! The triangles of a distance field: clipping them to a cut, simplifying and mirroring them.

use bevy::{
    platform::collections::{HashMap, HashSet},
    prelude::*,
};
use meshopt::{SimplifyOptions, simplify_with_attributes_and_locks_decoder};

/// A distance at a point, which need be exact only up to the limit that it is given.
pub trait Field: Fn(Vec3, f32) -> f32 + Sync {}
impl<F: Fn(Vec3, f32) -> f32 + Sync> Field for F {}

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

impl Point {
    /// Its image on the other side, unless it lies between the two.
    pub fn image(self) -> Option<Self> {
        let [position, normal] = [self.position, self.normal].map(|at| at.with_x(-at.x));
        (position.x != 0.0).then_some(Self { position, normal })
    }
}

#[derive(Clone)]
pub struct Surface {
    pub points: Vec<Point>,
    pub triangles: Vec<[u32; 3]>,
    /// It is only the left side, and is open along a seam where x is exactly 0.
    pub is_half: bool,
}

impl Surface {
    /// Both sides. The images of a half's points follow those points, in the same order.
    pub fn whole(&self) -> Self {
        if !self.is_half {
            return self.clone();
        }
        let mut points = self.points.clone();
        let image = |(own, point): (u32, &Point)| {
            point.image().map_or(own, |image| {
                points.push(image);
                points.len() as u32 - 1
            })
        };
        let images: Vec<_> = (0..).zip(&self.points).map(image).collect();
        // A triangle that lies in the seam would be a wall between the sides.
        let left = self.triangles.iter().filter(|at| !at.iter().all(|&at| self.is_on_seam(at)));
        let right = left.clone().map(|&[a, b, c]| [a, c, b].map(|at| images[at as usize]));
        Self { triangles: left.copied().chain(right).collect(), points, is_half: false }
    }

    fn is_on_seam(&self, point: u32) -> bool {
        self.is_half && self.points[point as usize].position.x == 0.0
    }

    /// What lies where the points' `margins` are positive, with triangles split so that the edge is
    /// clean.
    pub(super) fn clipped(mut self, margins: &[f32]) -> Self {
        let mut crossings = HashMap::new();
        let mut kept = Vec::new();
        for triangle in &self.triangles {
            let mut corners = smallvec::SmallVec::<u32, 4>::new();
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
        // Errors are weighed against the extent of the points, which must be that of both sides.
        let widest = self.points.iter().max_by(|a, b| a.position.x.total_cmp(&b.position.x));
        let farthest = widest.filter(|_| self.is_half).and_then(|point| point.image());
        let points = || self.points.iter().chain(&farthest);
        let places: Vec<[f32; 3]> =
            points().map(|point| magnified(point.position).into()).collect();
        // Where a hem meets the seam, a point that moved would leave a notch.
        let mut locks = vec![false; places.len()];
        let by_seam = self.triangles.iter().filter(|at| at.iter().any(|&at| self.is_on_seam(at)));
        for (from, to) in open_sides(&by_seam.copied().collect::<Vec<_>>()) {
            for (here, there) in [(from, to), (to, from)] {
                locks[here as usize] |= self.is_on_seam(here) && !self.is_on_seam(there);
            }
        }
        let attributes: Vec<[f32; 4]> =
            points().map(|point| point.normal.extend(feature(point.position)).into()).collect();
        let indices = simplify_with_attributes_and_locks_decoder(
            self.triangles.as_flattened(),
            &places,
            attributes.as_flattened(),
            &[0.25, 0.25, 0.25, 1.0],
            size_of::<[f32; 4]>(),
            &locks,
            3 * if self.is_half { count / 2 } else { count },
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
        Self { points, triangles, is_half: self.is_half }
    }

    /// The sides that belong to only one triangle.
    pub fn open_sides(&self) -> Vec<(u32, u32)> {
        open_sides(&self.triangles)
    }
}

fn open_sides(triangles: &[[u32; 3]]) -> Vec<(u32, u32)> {
    let all: HashSet<_> = triangles.iter().flat_map(sides).collect();
    let is_open = |&(from, to): &(u32, u32)| !all.contains(&(to, from));
    triangles.iter().flat_map(sides).filter(is_open).collect()
}

impl Default for Point {
    fn default() -> Self {
        Self { position: Vec3::ZERO, normal: Vec3::Y }
    }
}

fn sides(&[a, b, c]: &[u32; 3]) -> [(u32, u32); 3] {
    [(a, b), (b, c), (c, a)]
}
