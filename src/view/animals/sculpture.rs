//! A species as meshes: one continuous skin, its trimmings and its hair, at each level of detail.

use bevy::{
    asset::RenderAssetUsages,
    math::Affine3A,
    mesh::{Indices, MeshVertexAttribute, PrimitiveTopology, VertexAttributeValues, VertexFormat},
    prelude::*,
};

use super::{
    bestiary::{Part, Species, Tint, Trimming},
    hair,
    rig::Weights,
};
use crate::view::{
    figure::{
        clay::{Clay, Region, curve, mirrored},
        limb::basis,
        net::{Lattice, Symmetry},
        surface::{Point, gradient},
    },
    finishes::Finish,
    grid::Grid,
    noise::ramp,
    sketch::{Paint, Sketch, column},
};

const TONE: MeshVertexAttribute =
    MeshVertexAttribute::new("Tone", 0x0ba1_d010, VertexFormat::Float32x4);
const RIG: MeshVertexAttribute =
    MeshVertexAttribute::new("BeastRig", 0x0ba1_d011, VertexFormat::Uint32x2);
pub const ATTRIBUTES: [MeshVertexAttribute; 5] =
    [Mesh::ATTRIBUTE_POSITION, Mesh::ATTRIBUTE_NORMAL, Mesh::ATTRIBUTE_COLOR, TONE, RIG];

pub const LEVELS: usize = 3;
/// For each level: the most triangles of skin, the sides of a trimming, and the share of the locks.
const DETAIL: [(usize, usize, f32); LEVELS] = [(3200, 8, 1.0), (900, 5, 0.35), (260, 4, 0.0)];
/// The widest blend between masses, and the width over which parts share a point.
const BLEND: f32 = 0.06;
const SHARING: f32 = 0.09;
/// How far off the skin it is asked whether anything shades it.
const SHELTER: f32 = 0.06;

#[derive(Clone, Copy, Default)]
pub struct Vertex {
    pub position: Vec3,
    pub normal: Vec3,
    /// The colour of what has no hair, multiplied by its share, and that share.
    bare: Vec4,
    /// The shares of the dark colour and of the pale.
    shades: Vec2,
    pub brightness: f32,
    /// Which of an individual's sizes it takes: 1 for the horns', and 2 for the udder's.
    growth: u8,
    rig: [u32; 2],
}

impl Vertex {
    fn paint(&mut self, tint: Tint, share: f32) {
        let (shades, bare) = match tint {
            Tint::Main => (Vec2::ZERO, Vec4::ZERO),
            Tint::Dark => (Vec2::X, Vec4::ZERO),
            Tint::Pale => (Vec2::Y, Vec4::ZERO),
            Tint::Bare(colour) => (self.shades, colour.0.extend(1.0)),
        };
        (self.shades, self.bare) = (self.shades.lerp(shades, share), self.bare.lerp(bare, share));
    }
}

#[derive(Default)]
pub struct Sculpture {
    pub vertices: Vec<Vertex>,
    pub triangles: Vec<[u32; 3]>,
    /// How many of the triangles, from the first, are the skin.
    pub skin: usize,
}

impl Sculpture {
    /// From the finest to the coarsest.
    pub fn levels(species: &Species) -> [Self; LEVELS] {
        let body = Body::of(species);
        let field = |point, limit: f32| body.whole.distance(point, limit + BLEND);
        let Aabb3d { min, max } = body.whole.bounds();
        let bounds = Aabb3d { min: min - 2.0 * species.cell, max: max + 2.0 * species.cell };
        let lattice = Lattice::new(bounds, |_, _| species.cell);
        let mut half = lattice.mesh(&field, &|_| 1.0, Symmetry::Whole);
        DETAIL.map(|(triangles, sides, locks)| {
            half = half.simplified(triangles, |point| point, |point| body.marking(point));
            let surface = half.whole();
            let mut sculpture = Self {
                vertices: surface.points.iter().map(|point| body.vertex(*point)).collect(),
                triangles: surface.triangles.clone(),
                skin: surface.triangles.len(),
            };
            species.locks.iter().for_each(|each| hair::grow(&mut sculpture, each, locks));
            for (part, tint, trimming) in &species.trimmings {
                sculpture.trim(&body, *part, *tint, trimming, sides);
            }
            sculpture
        })
    }

    fn trim(&mut self, body: &Body, part: Part, tint: Tint, trimming: &Trimming, sides: usize) {
        let (grid, place) = match trimming {
            Trimming::Tube(path) => (Grid::tube(&curve(path, sides / 3), sides), default()),
            &Trimming::Leaf(root, tip, half, facing) => {
                let radii = Vec3::new(half.y, root.distance(tip) / 2.0, half.x);
                let turn = basis(tip - root, facing);
                let place = Affine3A::from_rotation_translation(turn, root.midpoint(tip));
                (Grid::ellipsoid(Vec3::ZERO, radii, sides.next_multiple_of(4)), place)
            }
            &Trimming::Stud(near, radius) => {
                let centre = body.at_depth(near, 0.4 * radius);
                (Grid::ellipsoid(centre, Vec3::splat(radius), sides), default())
            }
        };
        let mut sketch = Sketch::default();
        sketch.sheet(&grid, Paint::new(0, Finish::Plain));
        let sides: &[f32] = if trimming.root().x == 0.0 { &[1.0] } else { &[1.0, -1.0] };
        for &side in sides {
            let (first, mirror) = (self.vertices.len() as u32, Vec3::new(side, 1.0, 1.0));
            self.triangles.extend(sketch.triangles.iter().map(|&[a, b, c]| {
                (if side > 0.0 { [a, b, c] } else { [a, c, b] }).map(|corner| first + corner)
            }));
            self.vertices.extend(sketch.vertices.iter().map(|drawn| {
                let position = place.transform_point3(drawn.position) * mirror;
                let mut weights = Weights::default();
                weights.add(body.species, part, position, 1.0);
                let mut vertex = Vertex {
                    position,
                    normal: place.transform_vector3(drawn.normal) * mirror,
                    brightness: 0.92,
                    growth: u8::from(part == Part::Horn) + 2 * u8::from(part == Part::Udder),
                    rig: weights.packed(),
                    ..default()
                };
                vertex.paint(tint, 1.0);
                vertex
            }));
        }
    }

    pub(super) fn mesh(&self) -> Mesh {
        let all = &self.vertices;
        let tones = column(all, |v| [v.shades.x, v.shades.y, v.brightness, v.growth.into()]);
        Mesh::new(PrimitiveTopology::TriangleList, RenderAssetUsages::RENDER_WORLD)
            .with_inserted_attribute(Mesh::ATTRIBUTE_POSITION, column(all, |v| v.position))
            .with_inserted_attribute(Mesh::ATTRIBUTE_NORMAL, column(all, |v| v.normal))
            .with_inserted_attribute(Mesh::ATTRIBUTE_COLOR, column(all, |v| v.bare))
            .with_inserted_attribute(TONE, tones)
            .with_inserted_attribute(RIG, VertexAttributeValues::Uint32x2(column(all, |v| v.rig)))
            .with_inserted_indices(Indices::U32(self.triangles.as_flattened().to_vec()))
    }
}

/// A species' masses, as one distance field and part by part.
struct Body<'a> {
    species: &'a Species,
    whole: Clay,
    parts: Vec<(Part, Clay)>,
}

impl<'a> Body<'a> {
    fn of(species: &'a Species) -> Self {
        let bare = |_: &[String]| Ok::<_, std::convert::Infallible>(Clay(Vec::new()));
        let parts: Vec<_> = (species.body.iter())
            .map(|(part, masses)| {
                let Ok(region) = Region::new(masses, false, &bare);
                (*part, Clay(vec![region]))
            })
            .collect();
        let whole = Clay(parts.iter().flat_map(|(_, clay)| clay.0.clone()).collect());
        Self { species, whole, parts }
    }

    /// The point that lies `depth` under the skin, nearest to another.
    fn at_depth(&self, near: Vec3, depth: f32) -> Vec3 {
        let field = |point, _| self.whole.distance(point, BLEND);
        let step = |at, _| at - gradient(&field, at, 0.003) * (field(at, 0.0) + depth);
        (0..3).fold(near, step)
    }

    fn marks(&self, point: Vec3) -> impl Iterator<Item = (Tint, f32)> {
        self.species.marks.iter().map(move |&(tint, centre, radii)| {
            (tint, ramp(1.15, 0.8, ((mirrored(point) - centre) / radii).length()))
        })
    }

    /// A figure that changes wherever the colour does.
    fn marking(&self, point: Vec3) -> f32 {
        0.3 * self.marks(point).map(|(_, share)| share).sum::<f32>()
    }

    fn vertex(&self, Point { position, normal }: Point) -> Vertex {
        let distances: smallvec::SmallVec<f32, 8> =
            self.parts.iter().map(|(_, clay)| clay.distance(position, SHARING + BLEND)).collect();
        let nearest = distances.iter().copied().fold(f32::MAX, f32::min);
        let mut weights = Weights::default();
        for ((part, _), distance) in self.parts.iter().zip(distances) {
            let share = (1.0 - (distance - nearest) / SHARING).max(0.0).powi(3);
            weights.add(self.species, *part, position, share);
        }
        let room = self.whole.distance(position + normal * SHELTER, SHELTER) / SHELTER;
        let brightness = 0.55 + 0.45 * room.clamp(0.0, 1.0);
        let mut vertex =
            Vertex { position, normal, brightness, rig: weights.packed(), ..default() };
        self.marks(position).for_each(|(tint, share)| vertex.paint(tint, share));
        vertex
    }
}
