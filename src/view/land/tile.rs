//! One tile's meshes: ground, water and plants.

use bevy::prelude::*;

use super::{
    SMALLEST,
    cover::{Cover, Soil},
    farmland,
};
use crate::{
    settlement::WATER_LEVEL,
    view::{
        Quality,
        finishes::Finish,
        grid::Grid,
        noise::{Dice, lattice},
        plants::Plant,
        sketch::{Paint, Sketch, Vertex, lift},
    },
};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Tile {
    pub level: u8,
    pub x: i32,
    pub z: i32,
}

pub struct TileMeshes {
    /// What casts no shadow.
    pub flat: Option<Mesh>,
    pub tall: Option<Mesh>,
    pub water: Option<Mesh>,
}

/// Each wild plant, the metres between its possible roots, and by tile level the detail that it is
/// drawn in and the number of roots in a row of which one is kept.
const WILD: [(Plant, f32, &[(f32, i32)]); 9] = [
    (Plant::Palm, 7.0, &[(1.0, 1), (0.7, 1), (0.45, 1), (0.25, 1), (0.15, 1), (0.1, 2)]),
    (Plant::Tamarisk, 6.0, &[(1.0, 1), (0.6, 1), (0.35, 1), (0.2, 1), (0.12, 2)]),
    (Plant::Reeds, 0.7, &[(1.0, 1), (0.55, 1), (0.4, 1), (0.18, 2), (0.08, 4)]),
    (Plant::Grass, 0.45, &[(1.0, 1), (1.0, 2)]),
    (Plant::Litter, 0.6, &[(1.0, 1)]),
    (Plant::Barley, 0.5, &[(1.0, 1), (1.0, 2)]),
    (Plant::Poplar, 8.0, &[(1.0, 1), (0.7, 1), (0.45, 1), (0.28, 1), (0.16, 1), (0.1, 1)]),
    (Plant::Sedge, 0.5, &[(1.0, 1), (0.6, 1), (0.4, 2)]),
    (Plant::Thorn, 1.9, &[(1.0, 1), (0.55, 1), (0.3, 1), (0.2, 2)]),
];
/// Larger tiles lie beyond the shadow maps.
const LAST_SHADOWED_LEVEL: u8 = 3;

impl Tile {
    pub fn size(self) -> f32 {
        SMALLEST * f32::from(1_u16 << self.level)
    }

    pub fn corner(self) -> Vec2 {
        IVec2::new(self.x, self.z).as_vec2() * self.size()
    }

    pub fn quarters(self) -> [Self; 4] {
        [(0, 0), (1, 0), (0, 1), (1, 1)].map(|(x, z)| Self {
            level: self.level - 1,
            x: 2 * self.x + x,
            z: 2 * self.z + z,
        })
    }

    pub fn build(self, cover: &Cover, quality: Quality) -> TileMeshes {
        let cells = if quality == Quality::Low || self.level > 5 { 20 } else { 32 };
        let mut flat = self.ground(cover, cells);
        let mut water = water_over(&flat, cover, self.level);
        let bounds = Rect::from_corners(self.corner(), self.corner() + self.size());
        farmland::draw(
            bounds,
            self.level,
            cover,
            farmland::Sketches { land: &mut flat, water: &mut water },
        );
        let mut tall = Sketch::default();
        for (salt, (plant, spacing, levels)) in (100..).step_by(4).zip(WILD) {
            let Some(&(detail, stride)) = levels.get(usize::from(self.level)) else {
                continue;
            };
            let detail = detail * if plant == Plant::Grass { quality.reach() } else { 1.0 };
            let last_shadowed = match plant {
                Plant::Grass | Plant::Barley | Plant::Litter => None,
                Plant::Sedge | Plant::Thorn => (quality != Quality::Low).then_some(0),
                Plant::Reeds => Some(1),
                Plant::Palm | Plant::Poplar | Plant::Tamarisk => Some(LAST_SHADOWED_LEVEL),
            };
            let sketch = if Some(self.level) <= last_shadowed { &mut tall } else { &mut flat };
            for (point, chance) in self.roots(spacing, stride, salt) {
                if chance < cover.abundance(plant, point, self.level) {
                    plant.grow(
                        sketch,
                        lift(point, cover.height(point, 0)),
                        detail,
                        &mut Dice::at(point),
                    );
                }
            }
        }
        TileMeshes { flat: flat.mesh(), tall: tall.mesh(), water: water.mesh() }
    }

    /// Points of a jittered lattice that is the same for every level, each with a random share.
    fn roots(self, spacing: f32, stride: i32, salt: u32) -> impl Iterator<Item = (Vec2, f32)> {
        let step = spacing * stride as f32;
        let [from, to] =
            [0.0, self.size()].map(|offset| ((self.corner() + offset) / step).ceil().as_ivec2());
        (from.y..to.y).flat_map(move |z| {
            (from.x..to.x).map(move |x| {
                let cell = IVec2::new(x, z) * stride;
                let jitter = Vec2::new(lattice(cell, salt), lattice(cell, salt + 1));
                ((cell.as_vec2() + jitter) * spacing, lattice(cell, salt + 2))
            })
        })
    }

    /// An outer ring of vertices hangs below the edge, to hide cracks against coarser tiles.
    fn ground(self, cover: &Cover, cells: usize) -> Sketch {
        let spacing = self.size() / cells as f32;
        let sampled = Grid::new(cells + 3, cells + 3, |column, row| {
            let point = self.corner()
                + Vec2::new(column as f32 - 1.0, (cells + 1) as f32 - row as f32) * spacing;
            lift(point, cover.height(point, self.level))
        });
        let normals: Vec<_> = sampled.normals().collect();
        let vertices = (0..sampled.points.len()).map(|index| {
            let inside = |place: usize| place.clamp(1, cells + 1);
            let own =
                inside(index / sampled.columns) * sampled.columns + inside(index % sampled.columns);
            let point = sampled.points[own];
            let Soil { colour, openness, turf } = cover.soil(point.xz(), self.level);
            let hang = if own == index { 0.0 } else { 0.3 * spacing };
            let paint = Paint { colour, finish: Finish::Earth };
            Vertex {
                openness,
                sway: -turf,
                ..paint.vertex(point - Vec3::Y * hang, normals[own], point.xz())
            }
        });
        Sketch { vertices: vertices.collect(), triangles: sampled.triangles(0).collect() }
    }
}

/// The ground's drowned triangles, raised to the surface, with what `water.wesl` reads.
fn water_over(ground: &Sketch, cover: &Cover, level: u8) -> Sketch {
    let is_wet = |triangle: &[u32; 3]| {
        triangle.iter().any(|&index| ground.vertices[index as usize].position.y < WATER_LEVEL)
    };
    let triangles: Vec<_> = ground.triangles.iter().copied().filter(is_wet).collect();
    if triangles.is_empty() {
        return Sketch::default();
    }
    let shore = |point| cover.terrain().shore_distance(point);
    let vertices = ground.vertices.iter().map(|bed| {
        let point = bed.position.xz();
        let shoreward =
            Vec2::from([Vec2::X, Vec2::Y].map(|axis| shore(point + axis) - shore(point - axis)))
                / 2.0;
        Vertex {
            position: lift(point, WATER_LEVEL),
            normal: lift(shoreward, 0.0),
            colour: Vec3::new(WATER_LEVEL - cover.height(point, level), shore(point).abs(), 0.0),
            ..default()
        }
    });
    Sketch { vertices: vertices.collect(), triangles }
}
