//! The bones of a body 1.65 m tall, and how a stance places them.

use bevy::{math::Affine3A, prelude::*};

use crate::view::looks::Stance;

pub const STATURE: f32 = 1.65;
pub const BONES: usize = 15;
pub const PELVIS: usize = 0;
pub const CHEST: usize = 1;
pub const HEAD: usize = 2;

// Joints as the meshes are modelled: upright, with the limbs straight down, on the left side.
const HIPS: Vec3 = Vec3::new(0.0, 0.86, 0.0);
const WAIST: Vec3 = Vec3::new(0.0, 1.03, 0.0);
const NECK: Vec3 = Vec3::new(0.0, 1.44, 0.0);
pub const ARM: [Vec3; 3] =
    [Vec3::new(0.172, 1.33, 0.0), Vec3::new(0.172, 1.05, 0.0), Vec3::new(0.172, 0.81, 0.0)];
pub const LEG: [Vec3; 3] =
    [Vec3::new(0.08, 0.86, 0.0), Vec3::new(0.08, 0.47, 0.0), Vec3::new(0.08, 0.07, 0.0)];
/// From the wrist to the middle of the palm.
const PALM: Vec3 = Vec3::new(0.0, -0.07, 0.0);

#[derive(Clone, Copy, PartialEq)]
pub enum Side {
    Left,
    Right,
}

impl Side {
    pub const BOTH: [Self; 2] = [Self::Left, Self::Right];

    /// Takes a point of the left side to this one.
    pub fn mirror(self) -> Vec3 {
        Vec3::new(if self == Self::Left { 1.0 } else { -1.0 }, 1.0, 1.0)
    }

    /// The upper arm; forearm and hand follow.
    pub fn arm(self) -> usize {
        3 + 3 * self as usize
    }

    /// The thigh; shin and foot follow.
    pub fn leg(self) -> usize {
        9 + 3 * self as usize
    }
}

/// Multiples of the modelled body.
#[derive(Clone, Copy)]
pub struct Proportions {
    pub girth: f32,
    pub shoulders: f32,
    pub hips: f32,
    pub head: f32,
    pub legs: f32,
}

pub struct Skeleton {
    /// Each takes a point from where it was modelled to where it is now.
    pub bones: [Affine3A; BONES],
    /// Where a prop is held.
    pub grip: Transform,
}

impl Skeleton {
    pub fn new(stance: &Stance, body: &Proportions) -> Self {
        let turn = |pitch: f32, yaw: f32| {
            Quat::from_rotation_y(yaw.to_radians()) * Quat::from_rotation_x(pitch.to_radians())
        };
        let mut bones = [Affine3A::IDENTITY; BONES];

        // Longer legs lift the hips, and the hands' targets with them.
        let lifted = Vec3::Y * (stance.hips.y - LEG[2].y) * (body.legs - 1.0);
        let pelvis = turn(stance.lean, 0.0);
        let chest = pelvis * turn(stance.bend, stance.twist);
        let width = body.girth.sqrt();
        bones[PELVIS] =
            bone(HIPS, stance.hips + lifted, pelvis, Vec3::new(body.hips * width, 1.0, body.girth));
        let waist = bones[PELVIS].transform_point3(WAIST);
        bones[CHEST] =
            bone(WAIST, waist, chest, Vec3::new(body.shoulders * width, 1.0, body.girth));
        let neck = bones[CHEST].transform_point3(NECK);
        bones[HEAD] =
            bone(NECK, neck, chest * turn(stance.head.x, stance.head.y), Vec3::splat(body.head));

        let limbs = [
            (Side::Left, stance.left_hand, stance.left_foot, stance.toes.x),
            (Side::Right, stance.right_hand, stance.right_foot, stance.toes.y),
        ];
        let palms = limbs.map(|(side, hand, foot, toes)| {
            let mirror = side.mirror();
            let joints = ARM.map(|joint| joint * mirror);
            let shoulder = bones[CHEST].transform_point3(joints[0]);
            let elbow = chest * (Vec3::new(0.45, -0.45, -0.75) * mirror);
            let size = Vec3::new(body.girth, 1.0, body.girth);
            let arm = Limb::reach(joints, shoulder, hand + lifted, elbow, -1.0, size);
            let wrist = bone(joints[2], arm.end, arm.lower_turn, Vec3::ONE);
            bones[side.arm()..][..3].copy_from_slice(&[arm.upper, arm.lower, wrist]);

            let joints = LEG.map(|joint| joint * mirror);
            let hip = bones[PELVIS].transform_point3(joints[0]);
            let knee = (foot - hip).normalize_or(Vec3::NEG_Y).cross(Vec3::X)
                + Vec3::X * mirror * stance.knees;
            let leg = Limb::reach(joints, hip, foot, knee, 1.0, size.with_y(body.legs));
            let splay = mirror.x * (6.0 - 30.0 * (stance.knees - 0.5).max(0.0));
            let ankle = bone(joints[2], leg.end, turn(toes, splay), Vec3::ONE);
            bones[side.leg()..][..3].copy_from_slice(&[leg.upper, leg.lower, ankle]);
            arm.end + arm.lower_turn * PALM
        });

        let grip = Transform::from_translation(palms[1].lerp(palms[0], stance.both_hands / 2.0))
            .with_rotation(Quat::from_rotation_arc(Vec3::Y, stance.tool.normalize_or(Vec3::Y)));
        Self { bones, grip }
    }

    /// The middles of head, chest, hips, a thigh and a shin.
    pub fn outline(&self) -> [Vec3; 5] {
        let leg = Side::Left.leg();
        [(HEAD, 1.55), (CHEST, 1.22), (PELVIS, 0.9), (leg, 0.58), (leg + 1, 0.25)]
            .map(|(bone, height)| self.bones[bone].transform_point3(Vec3::Y * height))
    }
}

fn bone(modelled: Vec3, placed: Vec3, turn: Quat, size: Vec3) -> Affine3A {
    Affine3A::from_scale_rotation_translation(size, turn, placed)
        * Affine3A::from_translation(-modelled)
}

/// Two bones and the hinge between them.
struct Limb {
    upper: Affine3A,
    lower: Affine3A,
    lower_turn: Quat,
    end: Vec3,
}

impl Limb {
    /// Reaches from `root` as near to `target` as it can, with the middle joint toward `bulge`.
    /// `front` is 1 for a joint that points forward, as a knee does, and -1 for an elbow.
    fn reach(
        joints: [Vec3; 3],
        root: Vec3,
        target: Vec3,
        bulge: Vec3,
        front: f32,
        size: Vec3,
    ) -> Self {
        let [upper, lower] = [0, 1].map(|index| (joints[index].y - joints[index + 1].y) * size.y);
        let along = (target - root).normalize_or(Vec3::NEG_Y);
        let span = root.distance(target).clamp((upper - lower).abs() + 0.02, upper + lower - 0.001);
        let out = bulge.reject_from_normalized(along).normalize_or(along.any_orthonormal_vector());
        let down = (span * span + upper * upper - lower * lower) / (2.0 * span);
        let middle = root + along * down + out * (upper * upper - down * down).max(0.0).sqrt();
        let end = root + along * span;

        let hinge = out.cross(along) * front;
        let turn = |from: Vec3, to: Vec3| {
            let up = (from - to).normalize();
            Quat::from_mat3(&Mat3::from_cols(hinge, up, hinge.cross(up)))
        };
        let lower_turn = turn(middle, end);
        Self {
            upper: bone(joints[0], root, turn(root, middle), size),
            lower: bone(joints[1], middle, lower_turn, size),
            lower_turn,
            end,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::view::people::gait;

    #[test]
    fn a_planted_foot_does_not_slide_whatever_the_legs() {
        for legs in [0.92, 1.0, 1.08] {
            let body = Proportions { girth: 1.0, shoulders: 1.0, hips: 1.0, head: 1.0, legs };
            let ankle_after = |metres: f32| {
                let foot = Skeleton::new(&gait::walk(metres), &body).bones[Side::Left.leg() + 2];
                foot.transform_point3(LEG[2]) + Vec3::Z * metres
            };
            let planted = ankle_after(0.1);
            for step in 2..10 {
                let moved = ankle_after(step as f32 * 0.05).distance(planted);
                assert!(moved < 0.005, "the foot moved {moved} m with legs of {legs}");
            }
        }
    }
}
