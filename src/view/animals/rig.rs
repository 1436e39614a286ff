//! The bones that every species has, and how much of a point each one moves.

use bevy::prelude::*;

use super::bestiary::{Legs, Part, Species};
use crate::view::noise::ramp;

pub const TRUNK: usize = 0;
pub const NECK: usize = 1;
pub const HEAD: usize = 2;
pub const TAIL: usize = 3;
/// The left, and then the right.
pub const EARS: usize = 4;
/// Three bones for each leg; or two for each wing.
const LIMBS: usize = 6;
pub const BONES: usize = LIMBS + 12;

/// Limbs are numbered left fore, right fore, left hind, right hind.
pub fn limb_bone(limb: usize, joint: usize) -> usize {
    LIMBS + 3 * limb + joint
}

/// What turns a point of the left side into one of this limb's.
pub fn side(limb: usize) -> Vec3 {
    Vec3::new(if limb.is_multiple_of(2) { 1.0 } else { -1.0 }, 1.0, 1.0)
}

impl Legs {
    pub(super) fn joints(&self, limb: usize) -> [Vec3; 3] {
        (if limb < 2 { self.fore } else { self.hind }).map(|joint| joint * side(limb))
    }
}

impl Species {
    /// Where a part that is a trimming is rooted, on the left.
    pub(super) fn root(&self, part: Part) -> Vec3 {
        let first = self.trimmings.iter().find(|(of, ..)| *of == part);
        first.map_or(Vec3::ZERO, |(.., trimming)| trimming.root())
    }
}

#[derive(Clone, Copy, Default)]
pub struct Weights([f32; BONES]);

impl Weights {
    /// Gives `share` of a point to the bones of a part.
    pub fn add(&mut self, species: &Species, part: Part, point: Vec3, share: f32) {
        let right = usize::from(point.x < 0.0);
        let mut give = |bone: usize, part: f32| self.0[bone] += share * part;
        match (part, &species.legs) {
            (Part::Neck, _) => give(NECK, 1.0),
            (Part::Head | Part::Horn, _) => give(HEAD, 1.0),
            (Part::Ear, _) => give(EARS + right, 1.0),
            (Part::Tail, _) => {
                let free = ramp(0.0, 0.12, point.distance(species.root(part)));
                give(TAIL, free);
                give(TRUNK, 1.0 - free);
            }
            (Part::Wing, _) => {
                let outer = ramp(0.8, 1.2, point.x.abs() / species.wings.y);
                give(limb_bone(right, 0), 1.0 - outer);
                give(limb_bone(right, 1), outer);
            }
            (Part::Fore | Part::Hind, Some(legs)) => {
                let limb = right + 2 * usize::from(part == Part::Hind);
                let [root, hinge, fetlock] = legs.joints(limb);
                let free =
                    ramp(root.y + 0.04, root.y - 0.14, point.y) * ramp(0.0, 0.025, point.x.abs());
                let lower = ramp(hinge.y + 0.025, hinge.y - 0.025, point.y);
                let hoof = ramp(fetlock.y + 0.015, fetlock.y - 0.015, point.y);
                give(TRUNK, 1.0 - free);
                give(limb_bone(limb, 0), free * (1.0 - lower));
                give(limb_bone(limb, 1), free * (lower - hoof));
                give(limb_bone(limb, 2), free * hoof);
            }
            _ => give(TRUNK, 1.0),
        }
    }

    /// The four heaviest bones, a byte each, and their weights likewise.
    pub fn packed(&self) -> [u32; 2] {
        let mut bones: [usize; BONES] = std::array::from_fn(|bone| bone);
        bones.sort_unstable_by(|a, b| self.0[*b].total_cmp(&self.0[*a]));
        let heaviest = [0, 1, 2, 3].map(|rank| bones[rank]);
        let total: f32 = heaviest.iter().map(|bone| self.0[*bone]).sum();
        let weights = heaviest.map(|bone| (255.0 * self.0[bone] / total).round() as u8);
        [heaviest.map(|bone| bone as u8), weights].map(u32::from_le_bytes)
    }
}
