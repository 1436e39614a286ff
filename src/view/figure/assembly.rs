//! Puts the skin and an outfit's articles together as one mesh, so that a person is one entity.

use bevy::{
    asset::RenderAssetUsages,
    mesh::{
        Indices, MeshVertexAttribute, MeshVertexBufferLayout, PrimitiveTopology,
        VertexAttributeValues, VertexFormat,
    },
    prelude::*,
};

use super::{
    Level,
    part::{Covering, Part, Vertex},
    wardrobe::Stuff,
};

/// Four bones, a byte each; their weights, likewise; the stuff, a count of nudges and the
/// tautness, likewise; and the first of those nudges.
const RIG: MeshVertexAttribute =
    MeshVertexAttribute::new("Rig", 0x0ba1_d002, VertexFormat::Uint32x4);
/// A vertex's pattern and openness. The attribute that holds them tells the shader how finely to
/// paint; distant figures have neither.
const PATTERN: MeshVertexAttribute =
    MeshVertexAttribute::new("Pattern", 0x0ba1_d003, VertexFormat::Float32x4);
const ROUGH_PATTERN: MeshVertexAttribute =
    MeshVertexAttribute::new("RoughPattern", 0x0ba1_d004, VertexFormat::Float32x4);

/// The attributes of a figure's mesh in the order of their shader locations, and what
/// `person.wesl` needs defined to draw it.
pub fn shading_of(
    layout: &MeshVertexBufferLayout,
) -> (Vec<MeshVertexAttribute>, &'static [&'static str]) {
    let (pattern, definitions): (_, &[_]) = if layout.contains(PATTERN) {
        (Some(PATTERN), &["OWN_SHAPE", "PAINTED"])
    } else if layout.contains(ROUGH_PATTERN) {
        (Some(ROUGH_PATTERN), &["OWN_SHAPE"])
    } else {
        (None, &[])
    };
    let common = [Mesh::ATTRIBUTE_POSITION, Mesh::ATTRIBUTE_NORMAL, RIG];
    (common.into_iter().chain(pattern).collect(), definitions)
}

/// Metres inside the edge of cloth beyond which skin is left out.
const WELL_COVERED: f32 = 0.02;
/// Under this height covered skin is kept, and dyed like the cloth: a skirt swings clear of the
/// legs, and a knee that pushes through it must look like a fold.
const SKIRT_LINE: f32 = 0.9;

/// A dressed figure, in the pose in which it is modelled.
#[derive(Default)]
pub struct Assembly {
    pub vertices: Vec<Vertex>,
    pub triangles: Vec<[u32; 3]>,
}

impl Assembly {
    pub fn of(part: Part) -> Self {
        Self { vertices: part.vertices, triangles: part.triangles }
    }

    pub fn dressed<'a>(skin: &Part, articles: impl Iterator<Item = &'a Part> + Clone) -> Self {
        let coverings = (0..skin.vertices.len()).map(|index| {
            articles.clone().fold(Covering::BARE, |all, article| all.and(article.over_skin[index]))
        });
        let vertices = skin.vertices.iter().zip(coverings).map(|(vertex, over)| Vertex {
            pattern: Vec3::new(over.cloth, over.hair, f32::from(over.stuff != Stuff::Cloth)),
            openness: vertex.openness * over.openness,
            ..vertex.clone()
        });
        let vertices: Vec<_> = vertices.collect();
        let shows = |&index: &u32| {
            let vertex = &vertices[index as usize];
            vertex.pattern.x < WELL_COVERED || vertex.point.position.y < SKIRT_LINE
        };
        let triangles = skin.triangles.iter().filter(|at| at.iter().any(shows)).copied().collect();
        let mut assembly = Self { vertices, triangles };
        for article in articles {
            let first = assembly.vertices.len() as u32;
            assembly.vertices.extend_from_slice(&article.vertices);
            assembly.triangles.extend(article.triangles.iter().map(|at| at.map(|at| first + at)));
        }
        assembly
    }

    /// Only the vertices that are used, in the order that draws fastest, and the indices of those.
    pub fn compacted(&self) -> (Vec<&Vertex>, Vec<u32>) {
        let mut indices =
            meshopt::optimize_vertex_cache(self.triangles.as_flattened(), self.vertices.len());
        let all: Vec<_> = (0..self.vertices.len()).collect();
        let used = meshopt::optimize_vertex_fetch(&mut indices, &all);
        (used.into_iter().map(|index| &self.vertices[index]).collect(), indices)
    }

    pub(in crate::view) fn mesh(&self, level: Level) -> Mesh {
        let (used, indices) = self.compacted();
        let vertices = || used.iter().copied();
        let (positions, normals): (Vec<_>, Vec<_>) =
            vertices().map(|vertex| (vertex.point.position, vertex.point.normal)).unzip();
        let byte = |share: f32| (share * 255.0).round() as u8;
        let rigs = vertices().map(|Vertex { weights, stuff, nudges, .. }| {
            [
                u32::from_le_bytes(weights.0.map(|(bone, _)| bone.0)),
                u32::from_le_bytes(weights.0.map(|(_, weight)| byte(weight))),
                u32::from_le_bytes([*stuff as u8, nudges.len() as u8, byte(weights.tautness()), 0]),
                nudges.start,
            ]
        });
        let mut mesh = Mesh::new(PrimitiveTopology::TriangleList, RenderAssetUsages::RENDER_WORLD)
            .with_inserted_attribute(Mesh::ATTRIBUTE_POSITION, positions)
            .with_inserted_attribute(Mesh::ATTRIBUTE_NORMAL, normals)
            .with_inserted_attribute(RIG, VertexAttributeValues::Uint32x4(rigs.collect()))
            .with_inserted_indices(Indices::U32(indices));
        if level < Level::DISTANT {
            let patterns = vertices().map(|vertex| vertex.pattern.extend(vertex.openness));
            let attribute = if level < Level::ROUGH { PATTERN } else { ROUGH_PATTERN };
            mesh.insert_attribute(attribute, patterns.collect::<Vec<_>>());
        }
        mesh
    }
}
