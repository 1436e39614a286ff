//! Builds the meshes that villagers share, whose vertices name bones, a dye and a morph.

use bevy::{
    asset::RenderAssetUsages,
    mesh::{Indices, MeshVertexAttribute, PrimitiveTopology, VertexFormat},
    prelude::*,
};

use crate::view::grid::Grid;

const MORPH: MeshVertexAttribute =
    MeshVertexAttribute::new("Morph", 0x0ba1_d002, VertexFormat::Float32x4);
const BONES: MeshVertexAttribute =
    MeshVertexAttribute::new("Bones", 0x0ba1_d003, VertexFormat::Float32x3);
pub const ATTRIBUTES: [MeshVertexAttribute; 5] =
    [Mesh::ATTRIBUTE_POSITION, Mesh::ATTRIBUTE_NORMAL, Mesh::ATTRIBUTE_COLOR, MORPH, BONES];

/// Which of a villager's colours a vertex takes. `person.wgsl` textures those from `Hair` on.
#[derive(Clone, Copy)]
pub enum Dye {
    None,
    Skin,
    Hair,
    Cloth,
    Trim,
}

/// Which of a villager's figures moves a vertex.
#[derive(Clone, Copy)]
pub enum Morph {
    None,
    Nose,
    LongHair,
    Beard,
    Stubble,
    ShutEyes,
}

#[derive(Clone, Copy)]
pub struct Trait {
    pub dye: Dye,
    pub tint: Vec3,
    pub bones: [(usize, f32); 3],
    /// The offset at full strength.
    pub morph: (Morph, Vec3),
}

impl Trait {
    pub fn new(dye: Dye, bone: usize) -> Self {
        Self {
            dye,
            tint: Vec3::ONE,
            bones: [(bone, 1.0), (0, 0.0), (0, 0.0)],
            morph: (Morph::None, Vec3::ZERO),
        }
    }

    /// Hands a share of the vertex to another bone. A vertex follows three at most.
    pub fn toward(mut self, bone: usize, share: f32) -> Self {
        self.bones.iter_mut().for_each(|held| held.1 *= 1.0 - share);
        let lightest =
            self.bones.iter_mut().min_by(|a, b| a.1.total_cmp(&b.1)).expect("there are three");
        if share > lightest.1 {
            *lightest = (bone, share);
        }
        self
    }

    pub fn tinted(self, tint: Vec3) -> Self {
        Self { tint, ..self }
    }

    pub fn morphed(self, morph: Morph, offset: Vec3) -> Self {
        Self { morph: (morph, offset), ..self }
    }
}

/// How finely a figure is made; the nearest comes first.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
pub enum Detail {
    Close,
    Middle,
    Far,
}

impl Detail {
    pub const ALL: [Self; 3] = [Self::Close, Self::Middle, Self::Far];

    pub fn sides(self, close: usize) -> usize {
        (close * [6, 3, 2][self as usize] / 6).max(3)
    }
}

/// A cross-section: height, half the width, half the depth, and how far forward its middle is.
pub type Ring = [f32; 4];

/// The cross-section at a height, between rings that run upward.
pub fn ring_at(rings: &[Ring], height: f32) -> Ring {
    let above = rings.iter().position(|ring| ring[0] > height).unwrap_or(rings.len() - 1).max(1);
    let (low, high) = (rings[above - 1], rings[above]);
    Vec4::from(low)
        .lerp(high.into(), f32::inverse_lerp(low[0], high[0], height).clamp(0.0, 1.0))
        .into()
}

pub fn on_ring([height, width, depth, forward]: Ring, out: Vec3) -> Vec3 {
    Vec3::new(out.x * width, height, forward + out.z * depth)
}

#[derive(Default)]
pub struct Figure {
    vertices: Vec<(Vec3, Vec3, Trait)>,
    triangles: Vec<[u32; 3]>,
}

impl Figure {
    pub fn add(&mut self, grid: &Grid, describe: impl Fn(Vec3) -> Trait) {
        self.triangles.extend(grid.triangles(self.vertices.len()));
        let points = grid.points.iter().zip(grid.normals());
        self.vertices.extend(points.map(|(&point, normal)| (point, normal, describe(point))));
    }

    pub fn mesh(&self) -> Mesh {
        let traits = || self.vertices.iter().map(|vertex| vertex.2);
        let packed = |bones: [(usize, f32); 3]| {
            let total: f32 = bones.iter().map(|bone| bone.1).sum();
            bones.map(|(bone, weight)| bone as f32 + 0.5 * weight / total)
        };
        let (positions, normals): (Vec<_>, Vec<_>) =
            self.vertices.iter().map(|vertex| (vertex.0, vertex.1)).unzip();
        let colours: Vec<_> = traits().map(|t| t.tint.extend(f32::from(t.dye as u8))).collect();
        let morphs: Vec<_> =
            traits().map(|t| t.morph.1.extend(f32::from(t.morph.0 as u8))).collect();
        Mesh::new(PrimitiveTopology::TriangleList, RenderAssetUsages::RENDER_WORLD)
            .with_inserted_attribute(Mesh::ATTRIBUTE_POSITION, positions)
            .with_inserted_attribute(Mesh::ATTRIBUTE_NORMAL, normals)
            .with_inserted_attribute(Mesh::ATTRIBUTE_COLOR, colours)
            .with_inserted_attribute(MORPH, morphs)
            .with_inserted_attribute(BONES, traits().map(|t| packed(t.bones)).collect::<Vec<_>>())
            .with_inserted_indices(Indices::U32(self.triangles.as_flattened().to_vec()))
    }
}
