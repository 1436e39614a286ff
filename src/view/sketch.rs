//! Builds coloured, textured meshes out of simple forms.

use bevy::{
    asset::RenderAssetUsages,
    math::Affine3A,
    mesh::{Indices, MeshVertexAttribute, PrimitiveTopology, VertexFormat},
    prelude::*,
};

use super::{finishes::Finish, grid::Grid};

const DETAIL: MeshVertexAttribute =
    MeshVertexAttribute::new("Detail", 0x0ba1_d001, VertexFormat::Float32x4);
pub const ATTRIBUTES: [MeshVertexAttribute; 4] =
    [Mesh::ATTRIBUTE_POSITION, Mesh::ATTRIBUTE_NORMAL, Mesh::ATTRIBUTE_COLOR, DETAIL];

/// The openness to the sky of a thing in a room. The shaders take anything under 0.4 as indoors.
pub const INDOORS: f32 = 0.36;

/// Linear colour from `0xRRGGBB` in sRGB.
pub fn rgb(code: u32) -> Vec3 {
    let [_, red, green, blue] = code.to_be_bytes();
    LinearRgba::from(Srgba::rgb_u8(red, green, blue)).to_vec3()
}

/// One attribute of every vertex.
pub fn column<V, T>(vertices: &[V], read: impl Fn(&V) -> T) -> Vec<T> {
    vertices.iter().map(read).collect()
}

/// A point of the ground plan, at a height.
pub fn lift(point: Vec2, height: f32) -> Vec3 {
    Vec3::new(point.x, height, point.y)
}

/// The turn that points +z along a direction of the ground plan.
pub fn turn_to(facing: Vec2) -> Quat {
    Quat::from_rotation_y(facing.x.atan2(facing.y))
}

#[derive(Clone, Copy)]
pub struct Paint {
    pub colour: Vec3,
    pub finish: Finish,
}

impl Paint {
    pub fn new(code: u32, finish: Finish) -> Self {
        Self { colour: rgb(code), finish }
    }

    pub fn times(self, brightness: f32) -> Self {
        Self { colour: self.colour * brightness, ..self }
    }

    /// `metres` is the distance across and up the surface.
    pub fn vertex(self, position: Vec3, normal: Vec3, metres: Vec2) -> Vertex {
        Vertex {
            position,
            normal,
            colour: self.colour,
            openness: 1.0,
            uv: metres / self.finish.tile(),
            layer: self.finish as u8,
            sway: 0.0,
        }
    }
}

#[derive(Clone, Copy, Default)]
pub struct Vertex {
    pub position: Vec3,
    pub normal: Vec3,
    pub colour: Vec3,
    /// The share of the sky that it sees.
    pub openness: f32,
    pub uv: Vec2,
    pub layer: u8,
    /// Metres that the wind moves it; on the ground, minus its share of turf.
    pub sway: f32,
}

/// What a quad is to `flame.wesl`, which reads it in place of a finish.
#[derive(Clone, Copy, PartialEq)]
pub enum Billboard {
    Tongue,
    Halo,
    Smoke,
    Shade,
}

#[derive(Default, Clone)]
pub struct Sketch {
    pub vertices: Vec<Vertex>,
    pub triangles: Vec<[u32; 3]>,
}

impl Sketch {
    /// Adds a sheet with its finish laid along its rows and columns, and returns its vertices.
    pub fn sheet(&mut self, grid: &Grid, paint: Paint) -> &mut [Vertex] {
        let (first, columns, rows) = (self.vertices.len(), grid.columns, grid.rows());
        let middle = &grid.points[rows / 2 * columns..][..columns];
        let width: f32 = middle.windows(2).map(|pair| pair[0].distance(pair[1])).sum();
        let mut climbed = 0.0;
        for (index, normal) in grid.normals().enumerate() {
            if index >= columns && index % columns == 0 {
                climbed += grid.points[index].distance(grid.points[index - columns]);
            }
            let share = (index % columns) as f32 / (columns - 1) as f32;
            self.vertices.push(paint.vertex(
                grid.points[index],
                normal,
                Vec2::new(share * width, climbed),
            ));
        }
        self.triangles.extend(grid.triangles(first));
        &mut self.vertices[first..]
    }

    /// A straight pole with closed ends.
    pub fn pole(&mut self, from: Vec3, to: Vec3, radius: f32, paint: Paint) -> &mut [Vertex] {
        let cap = (to - from).normalize_or_zero() * radius * 0.2;
        let path = [
            (from - cap).extend(0.0),
            from.extend(radius),
            to.extend(radius * 0.85),
            (to + cap).extend(0.0),
        ];
        if radius < 0.03 {
            self.sheet(&Grid::tube(&path[1..3], 4), paint)
        } else {
            self.sheet(&Grid::tube(&path, 6), paint)
        }
    }

    /// A box with rounded edges, in faces of at most `cell` metres, and returns its vertices. Its
    /// finish is laid by position, so that boxes which overlap read as one mass.
    pub fn block(
        &mut self,
        place: Affine3A,
        half: Vec3,
        rounding: f32,
        cell: f32,
        paint: Paint,
    ) -> &mut [Vertex] {
        let first = self.vertices.len();
        let rounding = rounding.min(half.min_element() * 0.9);
        let core = half - rounding;
        let stops = |axis: usize| -> Vec<f32> {
            let cells = (2.0 * core[axis] / cell).ceil().max(1.0);
            let flat =
                (0..=cells as usize).map(|step| core[axis] * (2.0 * step as f32 / cells - 1.0));
            let edge = |side: f32| (rounding > 0.0).then_some(side * half[axis]);
            edge(-1.0).into_iter().chain(flat).chain(edge(1.0)).collect()
        };
        for (axis, side) in [0, 1, 2].into_iter().flat_map(|axis| [(axis, 1.0), (axis, -1.0)]) {
            let (across, up) = ((axis + 1) % 3, (axis + 2) % 3);
            let (columns, rows) = (stops(across), stops(up));
            let face = Grid::new(columns.len(), rows.len(), |column, row| {
                let mut point = Vec3::ZERO;
                (point[axis], point[across], point[up]) =
                    (side * half[axis], side * columns[column], rows[row]);
                point
            });
            self.triangles.extend(face.triangles(self.vertices.len()));
            let outward = place.transform_vector3(Vec3::AXES[axis] * side);
            for point in face.points {
                let inner = point.clamp(-core, core);
                let normal = (point - inner).normalize_or(Vec3::AXES[axis] * side);
                let position = place.transform_point3(inner + normal * rounding);
                let metres = if outward.y.abs() > 0.7 {
                    position.xz()
                } else {
                    Vec2::new(position.x * outward.z - position.z * outward.x, position.y)
                };
                self.vertices.push(paint.vertex(position, place.transform_vector3(normal), metres));
            }
        }
        &mut self.vertices[first..]
    }

    /// A pointed leaf, seen from both sides, along a spine. `side` is half its width; the sway
    /// grows from the first figure at the root to the second at the tip.
    pub fn blade(&mut self, spine: &[Vec3], side: Vec3, colours: [Vec3; 2], sway: [f32; 2]) {
        let first = self.vertices.len() as u32;
        let last = spine.len() - 1;
        // Leaning the normal to the sky lights a clump as a soft mass.
        let face = side.cross(spine[last] - spine[0]).normalize_or_zero();
        let normal = (face * face.y.signum() * 0.6 + Vec3::Y).normalize();
        for (index, point) in spine.iter().enumerate() {
            let share = index as f32 / last as f32;
            let paint = Paint { colour: colours[0].lerp(colours[1], share), finish: Finish::Leaf };
            let sway = sway[0].lerp(sway[1], share * share);
            let edges: &[f32] = if index == last { &[0.0] } else { &[-1.0, 1.0] };
            self.vertices.extend(edges.iter().map(|edge| Vertex {
                sway,
                ..paint.vertex(point + side * *edge, normal, Vec2::ZERO)
            }));
        }
        for corner in first..self.vertices.len() as u32 - 2 {
            self.triangles
                .extend([[corner, corner + 1, corner + 2], [corner, corner + 2, corner + 1]]);
        }
    }

    /// A quad whose corners run from -1 to 1 across, and from 0 to 1 up.
    pub fn quad(&mut self, corner: impl Fn(Vec2) -> Vertex) {
        let first = self.vertices.len() as u32;
        self.triangles.extend([[first, first + 1, first + 3], [first, first + 3, first + 2]]);
        self.vertices
            .extend([(-1.0, 0.0), (1.0, 0.0), (-1.0, 1.0), (1.0, 1.0)].map(Vec2::from).map(corner));
    }

    /// Copies in another sketch, and returns the copied vertices.
    pub fn append(&mut self, other: &Self, place: Affine3A) -> &mut [Vertex] {
        let first = self.vertices.len();
        self.triangles.extend(
            other.triangles.iter().map(|triangle| triangle.map(|index| index + first as u32)),
        );
        // Unlike the place itself, this keeps normals square to a stretched surface.
        let turn = place.matrix3.inverse().transpose();
        self.vertices.extend(other.vertices.iter().map(|vertex| Vertex {
            position: place.transform_point3(vertex.position),
            normal: (turn * vertex.normal).normalize_or(Vec3::Y),
            ..*vertex
        }));
        &mut self.vertices[first..]
    }

    /// `None` when nothing was drawn.
    pub fn mesh(&self) -> Option<Mesh> {
        let all = &self.vertices;
        (!self.triangles.is_empty()).then(|| {
            Mesh::new(PrimitiveTopology::TriangleList, RenderAssetUsages::RENDER_WORLD)
                .with_inserted_attribute(Mesh::ATTRIBUTE_POSITION, column(all, |v| v.position))
                .with_inserted_attribute(Mesh::ATTRIBUTE_NORMAL, column(all, |v| v.normal))
                .with_inserted_attribute(
                    Mesh::ATTRIBUTE_COLOR,
                    column(all, |v| v.colour.extend(v.openness)),
                )
                .with_inserted_attribute(
                    DETAIL,
                    column(all, |v| [v.uv.x, v.uv.y, v.layer.into(), v.sway]),
                )
                .with_inserted_indices(Indices::U32(self.triangles.as_flattened().to_vec()))
        })
    }
}
