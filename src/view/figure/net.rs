//! Meshes a distance field as a surface net: one point in each cell of a lattice that the surface
//! crosses. It spreads from cell to cell along the surface, so the rest of space is never measured.

use bevy::prelude::*;
use rustc_hash::FxHashMap;

use super::surface::{Field, Point, Surface, gradient};

/// Blends and ripples make a field steeper than a true distance, by at most this.
const STEEPEST: f32 = 1.35;
/// The surface is looked for from the middle of every block near it with at most this many cells.
const BLOCK: u32 = 512;
/// The corners of a cell are numbered with a bit for each axis. These are the corners of its lower
/// face along each axis, a bit for each.
const LOWER_FACES: [u8; 3] = [0x55, 0x33, 0x0f];

/// What is the same on the right as on the left, and so is worked out once.
#[derive(Clone, Copy, PartialEq)]
pub enum Symmetry {
    None,
    /// The field, but not what is cut from it.
    Field,
    /// Everything, so that the surface is a [half](Surface::is_half).
    Whole,
}

/// Where the planes of a lattice lie along each axis. Closer planes give finer detail, and the
/// surface is still one piece.
pub struct Lattice([Vec<f32>; 3]);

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

    /// The surface of a field, where `margin` is positive.
    pub fn mesh(
        &self,
        field: &impl Field,
        margin: &impl Fn(Vec3) -> f32,
        symmetry: Symmetry,
    ) -> Surface {
        let end = UVec3::from(self.0.each_ref().map(|planes| planes.len() as u32 - 1));
        let mut net = Net {
            lattice: self,
            field,
            margin,
            symmetry,
            first: UVec3::X * if symmetry == Symmetry::Whole { end.x / 2 } else { 0 },
            end,
            distances: default(),
            numbers: default(),
            cells: Vec::new(),
            points: Vec::new(),
            margins: Vec::new(),
        };
        net.search(net.first, end);
        let (triangles, is_half) = (net.triangles(), symmetry == Symmetry::Whole);
        Surface { points: net.points, triangles, is_half }.clipped(&net.margins)
    }

    fn point(&self, corner: UVec3) -> Vec3 {
        let [x, y, z] = &self.0;
        Vec3::new(x[corner.x as usize], y[corner.y as usize], z[corner.z as usize])
    }

    fn cell_at(&self, point: Vec3) -> UVec3 {
        let below = |axis: usize| self.0[axis].partition_point(|plane| *plane < point[axis]);
        UVec3::from([0, 1, 2].map(|axis| below(axis).saturating_sub(1) as u32))
    }
}

fn key(at: UVec3) -> u64 {
    u64::from(at.x) | u64::from(at.y) << 20 | u64::from(at.z) << 40
}

fn corner(number: usize) -> UVec3 {
    UVec3::new(number as u32 & 1, number as u32 >> 1 & 1, number as u32 >> 2)
}

/// The maps are only looked up in, so their order decides nothing.
struct Net<'a, F, M> {
    lattice: &'a Lattice,
    field: &'a F,
    margin: &'a M,
    symmetry: Symmetry,
    /// The range of cells that may be meshed.
    first: UVec3,
    end: UVec3,
    /// At each corner that has been measured.
    distances: FxHashMap<u64, f32>,
    /// For each cell found, its place in the three lists.
    numbers: FxHashMap<u64, u32>,
    /// Each with a bit for every corner that is inside.
    cells: Vec<(UVec3, u8)>,
    points: Vec<Point>,
    margins: Vec<f32>,
}

impl<F: Field, M: Fn(Vec3) -> f32> Net<'_, F, M> {
    /// Follows every piece of the surface that is found in a range of cells.
    fn search(&mut self, low: UVec3, high: UVec3) {
        let (from, to) = (self.lattice.point(low), self.lattice.point(high));
        let (middle, reach) = (from.midpoint(to), from.distance(to) / 2.0 * STEEPEST);
        let (size, distance) = (high - low, (self.field)(middle, reach));
        if distance.abs() > reach || (self.margin)(middle) < -reach {
            return;
        }
        if size.as_u64vec3().element_product() > BLOCK.into() {
            let axis = Vec3::select(size.cmpgt(UVec3::ONE), to - from, Vec3::ZERO).max_position();
            let (mut lower_end, mut upper_start) = (high, low);
            upper_start[axis] += size[axis] / 2;
            lower_end[axis] = upper_start[axis];
            self.search(low, lower_end);
            self.search(upper_start, high);
            return;
        }
        let field = |point, _| (self.field)(point, reach);
        let rise = gradient(&field, middle, 0.05 * reach);
        let nearest = (0..2).fold(middle - rise * distance, |at, _| at - rise * field(at, 0.0));
        self.spread(self.lattice.cell_at(nearest));
    }

    fn spread(&mut self, seed: UVec3) {
        let mut next = self.cells.len();
        self.visit(seed);
        while let Some(&(cell, inside)) = self.cells.get(next) {
            // It goes a little past a cut, so that the triangles across the cut are whole.
            let across = self.lattice.point(cell).distance(self.lattice.point(cell + 1));
            if self.margins[next] > -STEEPEST * across {
                for (axis, lower) in UVec3::AXES.into_iter().zip(LOWER_FACES) {
                    for (face, other) in [(lower, cell.wrapping_sub(axis)), (!lower, cell + axis)] {
                        if inside & face != 0 && inside & face != face {
                            self.visit(other);
                        }
                    }
                }
            }
            next += 1;
        }
    }

    fn distance(&mut self, mut corner: UVec3) -> f32 {
        if self.symmetry != Symmetry::None {
            corner.x = corner.x.max(self.end.x - corner.x);
        }
        let measure = || (self.field)(self.lattice.point(corner), 0.0);
        *self.distances.entry(key(corner)).or_insert_with(measure)
    }

    /// Gives a cell its point, if it is new and the surface crosses it.
    fn visit(&mut self, cell: UVec3) {
        let is_beyond = cell.cmplt(self.first).any() || cell.cmpge(self.end).any();
        if is_beyond || self.numbers.contains_key(&key(cell)) {
            return;
        }
        let distances: [f32; 8] = std::array::from_fn(|at| self.distance(cell + corner(at)));
        let inside = (0..8).fold(0, |bits, at| bits | u8::from(distances[at] < 0.0) << at);
        if inside == 0 || inside == u8::MAX {
            return;
        }
        let (low, high) = (self.lattice.point(cell), self.lattice.point(cell + 1));
        let (within, rise) = crossing(&distances);
        let mut position = low + (high - low) * within;
        if self.symmetry == Symmetry::Whole && cell.x == self.first.x {
            position.x = 0.0;
        }
        self.numbers.insert(key(cell), self.cells.len() as u32);
        self.cells.push((cell, inside));
        self.points.push(Point { position, normal: (rise / (high - low)).normalize_or(Vec3::Y) });
        self.margins.push((self.margin)(position));
    }

    /// Two for each edge that the surface crosses, between the four cells round it.
    fn triangles(&self) -> Vec<[u32; 3]> {
        let mut triangles = Vec::with_capacity(2 * self.cells.len());
        for (a, &(cell, inside)) in (0..).zip(&self.cells) {
            for axis in (0..3).filter(|axis| inside & 1 != inside >> (1 << axis) & 1) {
                let [u, v] = [1, 2].map(|turn| UVec3::AXES[(axis + turn) % 3]);
                let number = |back| self.numbers.get(&key(cell.checked_sub(back)?)).copied();
                let [Some(b), Some(c), Some(d)] = [u, v, u + v].map(number) else { continue };
                let (b, c) = if inside & 1 == 1 { (b, c) } else { (c, b) };
                let [p, q, r, s] = [a, b, c, d].map(|at| self.points[at as usize].position);
                // The shorter diagonal.
                triangles.extend(if p.distance_squared(s) < q.distance_squared(r) {
                    [[a, b, d], [a, d, c]]
                } else {
                    [[b, d, c], [b, c, a]]
                });
            }
        }
        triangles
    }
}

/// In a unit cube with these distances at its corners: the middle of where the surface crosses the
/// edges, and how the distance rises there.
fn crossing(distances: &[f32; 8]) -> (Vec3, Vec3) {
    let edges = |axis: usize| {
        let lower = (0..8).filter(move |at| at >> axis & 1 == 0);
        lower.map(move |at| (corner(at).as_vec3(), distances[at], distances[at | 1 << axis]))
    };
    let mut sum = Vec4::ZERO;
    for axis in 0..3 {
        for (start, from, to) in edges(axis).filter(|(_, from, to)| (*from < 0.0) != (*to < 0.0)) {
            sum += (start + Vec3::AXES[axis] * (from / (from - to))).extend(1.0);
        }
    }
    let within = sum.xyz() / sum.w;
    let rise = |axis: usize| {
        let rises = edges(axis).map(|(start, from, to)| {
            let nearness = 1.0 - (within - start).abs();
            nearness[(axis + 1) % 3] * nearness[(axis + 2) % 3] * (to - from)
        });
        rises.sum()
    };
    (within, Vec3::new(rise(0), rise(1), rise(2)))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn lattice() -> Lattice {
        Lattice::new(Aabb3d::new(Vec3::ZERO, Vec3::splat(0.5)), |_, _| 0.013)
    }

    /// A large ball, and a bead two cells wide to each side of it.
    fn balls(point: Vec3, _: f32) -> f32 {
        let bead = point.with_x(point.x.abs()).distance(Vec3::new(0.4, 0.11, -0.07)) - 0.014;
        bead.min(point.length() - 0.3)
    }

    #[test]
    fn every_cell_that_the_surface_crosses_has_a_point_and_the_surface_is_closed() {
        let lattice = lattice();
        let [x, y, z] = lattice.0.each_ref().map(|planes| planes.len() as u32 - 1);
        let cells = (0..x * y * z).map(|at| UVec3::new(at % x, at / x % y, at / x / y));
        let crossed = cells.filter(|&cell| {
            let inside = (0..8).filter(|&at| balls(lattice.point(cell + corner(at)), 0.0) < 0.0);
            inside.count() % 8 != 0
        });
        let crossed = crossed.count();
        for symmetry in [Symmetry::None, Symmetry::Field, Symmetry::Whole] {
            let surface = lattice.mesh(&balls, &|_| 1.0, symmetry).whole();
            assert_eq!(surface.points.len(), crossed);
            assert!(surface.open_sides().is_empty());
            for triangle in &surface.triangles {
                let [a, b, c] = triangle.map(|at| surface.points[at as usize]);
                assert!(
                    (b.position - a.position).cross(c.position - a.position).dot(a.normal) > 0.0
                );
            }
        }
    }

    #[test]
    fn a_simplified_half_joins_its_image_and_is_open_only_along_the_cut() {
        let half = lattice().mesh(&balls, &|point| -0.1 - point.y, Symmetry::Whole);
        let surface = half.simplified(60, |point| point, |_| 0.0).whole();
        let open = surface.open_sides();
        assert!(!open.is_empty() && surface.triangles.len() <= 60);
        for (from, _) in open {
            assert!((surface.points[from as usize].position.y + 0.1).abs() < 0.001);
        }
    }
}
