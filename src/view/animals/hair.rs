//! Locks of hair: slim spikes that take their colour, light and bones from the skin at their roots.

use bevy::prelude::*;

use super::{
    bestiary::Locks,
    sculpture::{Sculpture, Vertex},
};
use crate::view::noise::Dice;

/// How far a lock stands off the skin, for each unit of its length.
const LOFT: f32 = 0.16;

/// Grows a `share` of the locks; the fewer they are, the wider.
pub fn grow(sculpture: &mut Sculpture, locks: &Locks, share: f32) {
    let (centre, radii) = locks.within;
    let mut area = 0.0;
    let patch: Vec<_> = (sculpture.triangles[..sculpture.skin].iter())
        .filter_map(|triangle| {
            let corners = triangle.map(|corner| sculpture.vertices[corner as usize]);
            let [a, b, c] = corners.map(|corner| corner.position);
            (((a + b + c) / 3.0 - centre) / radii).length().lt(&1.0).then(|| {
                area += (b - a).cross(c - a).length();
                (area, corners)
            })
        })
        .collect();
    let mut dice = Dice::at(centre.yz());
    let count = (locks.count as f32 * share) as usize;
    for index in 0..count {
        let reached = area * (index as f32 + 0.5) / count as f32;
        let Some(&(_, [a, b, c])) = patch.get(patch.partition_point(|at| at.0 < reached)) else {
            return;
        };
        let (across, out) = (dice.between(0.0, 1.0), dice.between(0.0, 1.0).sqrt());
        let root = a.position.lerp(b.position.lerp(c.position, across), out);
        let normal = a.normal.lerp(b.normal.lerp(c.normal, across), out).normalize_or(Vec3::Y);
        let lie = locks.lie.normalize_or(normal) + dice.heading() * 0.16;
        let along = (lie - normal * lie.dot(normal).min(0.0)).normalize_or(Vec3::NEG_Z);
        let tip = (along + normal * LOFT) * locks.lie.length() * dice.between(0.6, 1.2);
        let side = along.cross(normal).normalize_or(Vec3::X);
        let width = locks.width / share.sqrt();
        let (ridge, shade) = (side.cross(along) * 0.35 * width, dice.between(0.88, 1.14));
        let first = sculpture.vertices.len() as u32;
        let corners = [
            (side * width, 0.9),
            (ridge + tip * 0.2, shade),
            (-side * width, 0.9),
            (tip, 1.1 * shade),
        ];
        sculpture.vertices.extend(corners.map(|(offset, brightness)| {
            let mut vertex: Vertex = b;
            vertex.position = root + offset;
            vertex.normal = normal;
            vertex.brightness *= brightness;
            vertex
        }));
        let faces = [[0, 3, 1], [1, 3, 2], [2, 3, 0], [0, 1, 2]];
        sculpture.triangles.extend(faces.map(|face| face.map(|corner| first + corner)));
    }
}
