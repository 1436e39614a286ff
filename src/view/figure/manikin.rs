//! The figure for people who are a few pixels tall: prisms, each vertex on one bone.

use bevy::prelude::*;

use super::{
    bones::{Bone, Side, Weights, joints},
    part::{Part, Vertex},
    surface::Point,
    wardrobe::Stuff,
};
use crate::view::grid::Grid;

/// A cross-section: its middle, its radius, and the bone and stuff of its vertices.
type Ring = (Vec3, f32, Bone, Stuff);

/// What can still be told of someone's dress from far away.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Silhouette {
    pub bare_chest: bool,
    pub long_skirt: bool,
}

impl Silhouette {
    pub fn manikin(self, is_coarsest: bool) -> Part {
        let joints = joints();
        let top = if self.bare_chest { Stuff::Skin } else { Stuff::Cloth };
        let knee = if self.long_skirt { Stuff::Cloth } else { Stuff::Skin };
        let middle = |y: f32, z: f32| Vec3::new(0.0, y, z);
        let mut part = Part::default();
        if is_coarsest {
            let trunk = [
                (middle(0.72, 0.0), 0.23, Bone::PELVIS, Stuff::Cloth),
                (middle(1.36, 0.0), 0.21, Bone::CHEST, top),
                (middle(1.46, 0.0), 0.0, Bone::HEAD, Stuff::Skin),
            ];
            prism(&mut part, &trunk, 3, 0.8);
            let head = [
                (middle(1.38, 0.0), 0.0, Bone::HEAD, Stuff::Skin),
                (middle(1.57, 0.0), 0.13, Bone::HEAD, Stuff::Hair),
                (middle(1.67, 0.0), 0.0, Bone::HEAD, Stuff::Hair),
            ];
            prism(&mut part, &head, 3, 1.0);
        } else {
            let trunk = [
                (middle(0.84, 0.0), 0.185, Bone::PELVIS, Stuff::Cloth),
                (middle(1.04, 0.0), 0.15, Bone::PELVIS, top),
                (middle(1.34, -0.01), 0.185, Bone::CHEST, top),
                (middle(1.42, -0.02), 0.0, Bone::CHEST, Stuff::Skin),
            ];
            prism(&mut part, &trunk, 5, 0.72);
            let head = [
                (middle(1.36, 0.0), 0.0, Bone::HEAD, Stuff::Skin),
                (middle(1.5, 0.005), 0.095, Bone::HEAD, Stuff::Skin),
                (middle(1.6, -0.015), 0.1, Bone::HEAD, Stuff::Hair),
                (middle(1.67, -0.01), 0.0, Bone::HEAD, Stuff::Hair),
            ];
            prism(&mut part, &head, 4, 1.2);
        }
        for side in Side::BOTH {
            let ring = |joint: Bone, radius, bone: Bone, stuff| {
                (joints[joint.on(side).index()], radius, bone.on(side), stuff)
            };
            let hand = ring(Bone::FINGER_TIPS, 0.0, Bone::FOREARM, Stuff::Skin);
            let shoulder = ring(Bone::UPPER_ARM, 0.06, Bone::UPPER_ARM, Stuff::Skin);
            let hip = ring(Bone::THIGH, 0.115, Bone::THIGH, Stuff::Cloth);
            let toes = ring(Bone::TOES, 0.0, Bone::FOOT, Stuff::Skin);
            if is_coarsest {
                prism(&mut part, &[hand, shoulder], 3, 1.0);
                prism(&mut part, &[toes, (hip.0, 0.16, hip.2, knee)], 3, 1.0);
            } else {
                let elbow = ring(Bone::FOREARM, 0.05, Bone::UPPER_ARM, Stuff::Skin);
                prism(&mut part, &[hand, elbow, shoulder], 3, 1.0);
                let ankle = ring(Bone::FOOT, 0.045, Bone::SHIN, Stuff::Skin);
                let calf = (ankle.0.with_y(0.5), 0.075, ankle.2, knee);
                let hem = ring(Bone::SHIN, 0.11, Bone::THIGH, Stuff::Cloth);
                prism(&mut part, &[toes, ankle, calf], 3, 1.0);
                prism(&mut part, &[hem, hip], 4, 1.0);
            }
        }
        part
    }
}

/// `depth` is from front to back, as a share of the width. A ring of no radius is one vertex.
fn prism(part: &mut Part, rings: &[Ring], sides: usize, depth: f32) {
    let first = part.vertices.len();
    let grid = Grid::around(sides, rings.len(), |out, _| out);
    for (index, &out) in grid.points.iter().enumerate() {
        let (middle, radius, bone, stuff) = rings[index / grid.columns];
        let is_top = index / grid.columns == rings.len() - 1 && radius == 0.0;
        part.vertices.push(Vertex {
            point: Point {
                position: middle + out * Vec3::new(1.0, 1.0, depth) * radius,
                normal: if is_top { Vec3::Y } else { out },
            },
            weights: Weights([1.0, 0.0, 0.0, 0.0].map(|weight| (bone, weight))),
            stuff,
            pattern: Vec3::ZERO,
            openness: 1.0,
            nudges: 0..0,
        });
    }
    let welded = |index: u32| {
        let (row, column) = ((index as usize - first) / grid.columns, index as usize - first);
        let column = if rings[row].1 == 0.0 { 0 } else { column % grid.columns % sides };
        (first + row * grid.columns + column) as u32
    };
    let triangles = grid.triangles(first).map(|triangle| triangle.map(welded));
    part.triangles.extend(triangles.filter(|&[a, b, c]| a != b && b != c && c != a));
}
