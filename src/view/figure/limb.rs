//! Two bones and the hinge between them.

use bevy::prelude::*;

/// The least height of a knee or an elbow, in metres.
const THICKNESS: f32 = 0.035;

pub struct Limb {
    /// How each bone has turned from the way that it was modelled.
    pub turns: [Quat; 2],
    /// The root, the hinge and the end.
    pub joints: [Vec3; 3],
}

impl Limb {
    /// Reaches from `root` as near to `target` as it can, with the hinge toward `bulge`. As
    /// `modelled`, the hinge would bulge along `natural`.
    pub fn reach(
        modelled: [Vec3; 3],
        natural: Vec3,
        root: Vec3,
        target: Vec3,
        bulge: Vec3,
    ) -> Self {
        let [upper, lower] = [0, 1].map(|bone| modelled[bone].distance(modelled[bone + 1]));
        let along = (target - root).normalize_or(Vec3::NEG_Y);
        let span = root.distance(target).clamp(0.17 * (upper + lower), upper + lower - 0.0005);
        let out = bulge.reject_from_normalized(along).normalize_or(along.any_orthonormal_vector());
        let down = (span * span + upper * upper - lower * lower) / (2.0 * span);
        let (middle, swing) = (root + along * down, (upper * upper - down * down).max(1e-6).sqrt());
        let out = clear_of_ground(out, along, (THICKNESS - middle.y) / swing);
        let hinge = middle + out * swing;
        let joints = [root, hinge, root + along * span];

        let turns = [0, 1].map(|bone| {
            let was = modelled[bone + 1] - modelled[bone];
            let is = joints[bone + 1] - joints[bone];
            basis(is, out.cross(along)) * basis(was, natural.cross(was)).conjugate()
        });
        Self { turns, joints }
    }
}

/// Swings `out` round `along` until it rises by at least `least`, or as near as it can.
fn clear_of_ground(out: Vec3, along: Vec3, least: f32) -> Vec3 {
    match Vec3::Y.reject_from_normalized(along).try_normalize() {
        Some(up) if out.y < least => {
            let rise = (least / up.y).clamp(-1.0, 1.0);
            up * rise
                + out.reject_from(up).normalize_or(up.cross(along)) * (1.0 - rise * rise).sqrt()
        }
        _ => out,
    }
}

/// The turn that points +y along `y`, and +x as nearly along `x` as it then can.
pub fn basis(y: Vec3, x: Vec3) -> Quat {
    let y = y.normalize_or(Vec3::Y);
    let x = x.reject_from_normalized(y).normalize_or(y.any_orthonormal_vector());
    Quat::from_mat3(&Mat3::from_cols(x, y, x.cross(y)))
}

/// A bone as `skinning.wesl` reads it: the real part, and the dual.
pub fn dual_quaternion(bone: Isometry3d) -> [Vec4; 2] {
    let dual = Quat::from_vec4(bone.translation.extend(0.0) * 0.5) * bone.rotation;
    [bone.rotation, dual].map(Vec4::from)
}
