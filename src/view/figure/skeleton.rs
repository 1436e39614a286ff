//! How a stance places the bones of one person's body.

use bevy::prelude::*;

use super::{
    bones::{self, ARM_TURN, Bone, CROWN, MOUTH, Side},
    hands::{Grip, Hold, Reach},
    limb::{Limb, basis},
};
use crate::view::{looks::Stance, noise::ramp};

/// The hip joints' height over the ankles, as modelled.
const LEG: f32 = 0.79;
const ANKLE_HEIGHT: f32 = 0.07;
/// Degrees by which a foot points outward.
pub const TOES_OUT: f32 = 7.0;
/// The room that hair takes under a load, in metres.
const PAD: f32 = 0.014;

/// One person's joints before they are posed, in the measures of the modelled body.
#[derive(Clone)]
pub struct Frame {
    joints: [Vec3; Bone::COUNT],
    mouth: Vec3,
    crown: Vec3,
    /// The side of the hips, which hanging hands must clear.
    flank: Vec3,
    /// Degrees by which the back is bowed.
    pub stoop: f32,
    /// Metres in the world for each metre here.
    pub scale: f32,
}

impl Frame {
    pub fn modelled() -> Self {
        let flank = Vec3::new(0.17, 0.85, 0.0);
        Self { joints: bones::joints(), mouth: MOUTH, crown: CROWN, flank, stoop: 0.0, scale: 1.0 }
    }

    pub(super) fn points_mut(&mut self) -> impl Iterator<Item = &mut Vec3> {
        self.joints.iter_mut().chain([&mut self.mouth, &mut self.crown, &mut self.flank])
    }

    pub fn joint(&self, bone: Bone) -> Vec3 {
        self.joints[bone.index()]
    }

    pub fn height(&self) -> f32 {
        self.crown.y
    }

    /// The length of the legs, as a multiple of the modelled ones. A stance's feet are that much
    /// further from its middle.
    pub fn legs(&self) -> f32 {
        (self.joint(Bone::THIGH).y - self.joint(Bone::FOOT).y) / LEG
    }
}

pub struct Skeleton {
    /// Each takes a point from where it is in the frame to where it is now.
    pub bones: [Isometry3d; Bone::COUNT],
    /// Where what each hand holds is.
    pub held: [Isometry3d; 2],
    /// The middles of head, chest, hips, a thigh and a shin.
    pub outline: [Vec3; 5],
}

/// Degrees: forward, to the left, and toward the left shoulder.
fn turn(pitch: f32, yaw: f32, roll: f32) -> Quat {
    Quat::from_euler(EulerRot::YXZ, yaw.to_radians(), pitch.to_radians(), -roll.to_radians())
}

/// Bones as they are being placed, each after the one that it hangs from.
struct Posing<'a> {
    frame: &'a Frame,
    bones: [Isometry3d; Bone::COUNT],
}

impl<'a> Posing<'a> {
    fn place(&mut self, bone: Bone, joint: Vec3, turn: Quat) {
        self.bones[bone.index()] = Isometry3d::new(joint - turn * self.frame.joint(bone), turn);
    }

    fn carried(&self, bone: Bone, point: Vec3) -> Vec3 {
        self.bones[bone.index()].transform_point(point).into()
    }

    fn turn_of(&self, bone: Bone) -> Quat {
        self.bones[bone.index()].rotation
    }

    /// Hangs a bone from its parent, turned further by `by`.
    fn hang(&mut self, bone: Bone, parent: Bone, by: Quat) {
        self.place(bone, self.carried(parent, self.frame.joint(bone)), self.turn_of(parent) * by);
    }

    /// With the bones from pelvis to head placed.
    fn spine(frame: &'a Frame, stance: &Stance) -> Self {
        let mut posing = Self { frame, bones: [Isometry3d::IDENTITY; Bone::COUNT] };
        // Whoever already bends or lies is not bowed further.
        let stoop = frame.stoop * ramp(60.0, 15.0, (stance.lean + stance.bend).abs());
        let sag = Vec3::new(0.0, -0.001, -0.0022) * stoop * ramp(0.5, 0.8, stance.hips.y);
        let pelvis = turn(stance.lean + 0.2 * stoop, stance.turn, stance.tilt)
            * Quat::from_rotation_y(stance.roll.to_radians());
        posing.place(Bone::PELVIS, lengthened(stance.hips, frame) + sag, pelvis);
        let half = |stoop: f32| {
            turn(
                stance.bend / 2.0 + stoop,
                stance.twist / 2.0,
                stance.sway / 2.0 - stance.tilt / 2.0,
            )
        };
        posing.hang(Bone::WAIST, Bone::PELVIS, half(0.2 * stoop));
        posing.hang(Bone::CHEST, Bone::WAIST, half(0.6 * stoop));
        let head = |share: f32, stoop: f32| {
            turn(stance.head.x * share + stoop, stance.head.y * share, stance.cock * share)
        };
        posing.hang(Bone::NECK, Bone::CHEST, head(0.4, 0.1 * stoop));
        posing.hang(Bone::HEAD, Bone::NECK, head(0.6, -0.95 * stoop));
        posing
    }

    /// Where a point that the stance gives for a hand of the `standard` body is on this one.
    fn fit(&self, standard: &Self, side: Side, point: Vec3, anchored: f32) -> Vec3 {
        let shoulder =
            |body: &Self| body.carried(Bone::CHEST, body.frame.joint(Bone::UPPER_ARM.on(side)));
        let mouth = |body: &Self| body.carried(Bone::HEAD, body.frame.mouth);
        let arm =
            |body: &Self| body.frame.joint(Bone::HAND).distance(body.frame.joint(Bone::UPPER_ARM));
        let mut by_shoulder =
            shoulder(self) + (point - shoulder(standard)) * arm(self) / arm(standard);
        let wider = self.frame.flank.x - standard.frame.flank.x;
        let by_hips = ramp(
            0.4,
            0.2,
            point.distance(standard.carried(Bone::PELVIS, side.of(standard.frame.flank))),
        );
        by_shoulder.x = by_shoulder.x.lerp(point.x + side.of(Vec3::X).x * wider, by_hips);
        let by_head = point + mouth(self) - mouth(standard);
        let on_body = by_shoulder.lerp(by_head, ramp(0.3, 0.16, point.distance(mouth(standard))));
        // A hand on the ground stays on it.
        let on_body = on_body.with_y(on_body.y.lerp(point.y, ramp(0.25, 0.1, point.y)));
        on_body.lerp(point / self.frame.scale, anchored)
    }

    fn leg(&mut self, side: Side, stance: &Stance) {
        let bones = [Bone::THIGH, Bone::SHIN, Bone::FOOT].map(|bone| bone.on(side));
        let hip = self.carried(Bone::PELVIS, self.frame.joint(bones[0]));
        let ankle = lengthened([stance.left_foot, stance.right_foot][side as usize], self.frame);
        let across = Quat::from_rotation_y(stance.turn.to_radians())
            * turn(stance.lean, 0.0, 0.0)
            * Quat::from_rotation_y(stance.roll.to_radians())
            * Vec3::X;
        let splay = stance.knees[side as usize];
        let outward = across * side.of(Vec3::X).x;
        let knee = (ankle - hip).normalize_or(Vec3::NEG_Y).cross(across) + outward * splay;
        let leg = Limb::reach(bones.map(|bone| self.frame.joint(bone)), Vec3::Z, hip, ankle, knee);
        self.place(bones[0], hip, leg.turns[0]);
        self.place(bones[1], leg.joints[1], leg.turns[1]);

        // A foot keeps to the ground, unless its leg lies on its side.
        let toes = stance.toes[side as usize];
        let planted =
            side.turn(turn(0.0, TOES_OUT + 22.0 * splay.min(1.0), 0.0)) * turn(toes, 0.0, 0.0);
        let slack = leg.turns[1] * turn(28.0, 0.0, 0.0);
        let on_side = ramp(0.35, 0.7, (leg.turns[1] * Vec3::X).y.abs());
        self.place(bones[2], leg.joints[2], planted.slerp(slack, on_side));
        let tip = self.carried(bones[2], self.frame.joint(Bone::TOES.on(side))).y;
        let pressed = toes.max(0.0) * ramp(110.0, 70.0, toes) * ramp(0.06, 0.025, tip);
        self.hang(Bone::TOES.on(side), bones[2], turn(-pressed * (1.0 - on_side), 0.0, 0.0));
    }

    /// Returns where the hand has got to.
    fn arm(&mut self, side: Side, stance: &Stance, reach: Reach) -> Vec3 {
        let chest = side.turn(self.turn_of(Bone::CHEST));
        let collar = Bone::COLLAR.on(side);
        let at_rest = self.carried(Bone::CHEST, self.frame.joint(Bone::UPPER_ARM.on(side)));
        // The shoulder follows a hand that goes high or far ahead, and drops to one that hangs.
        let toward = chest.conjugate() * (reach.point - side.of(at_rest));
        let raised = 28.0 * ramp(-0.2, 0.45, toward.y) - 9.0 * ramp(-0.2, -0.5, toward.y);
        let ahead = 20.0 * ramp(0.15, 0.6, toward.z) - 12.0 * ramp(0.0, -0.3, toward.z);
        self.hang(collar, Bone::CHEST, side.turn(turn(0.0, -ahead, -raised)));

        // The rest is worked out for the left side, and mirrored.
        let shoulder = side.of(self.carried(collar, self.frame.joint(Bone::UPPER_ARM.on(side))));
        let modelled = [Bone::UPPER_ARM, Bone::FOREARM, Bone::HAND].map(|at| self.frame.joint(at));
        let hanging = Vec3::new(0.3, -0.55, -0.75)
            .lerp(Vec3::new(0.7, -0.7, 0.35), ramp(-0.1, 0.3, toward.y));
        let elbow = chest * hanging.lerp(Vec3::new(1.0, 0.1, -0.25), stance.elbows[side as usize]);
        let solve = |wrist| Limb::reach(modelled, Vec3::NEG_Z, shoulder, wrist, elbow);
        let mut arm = solve(reach.point.move_towards(shoulder, 0.07));
        let mut hand = Quat::IDENTITY;
        for _ in 0..2 {
            hand = reach.turn(arm.turns[1] * ARM_TURN);
            arm = solve(reach.point - hand * reach.contact());
        }
        let forearm = arm.turns[1] * ARM_TURN;
        let rolled = Quat::from_rotation_arc(hand * Vec3::Y, forearm * Vec3::Y) * hand;
        for (bone, joint, turn) in [
            (Bone::UPPER_ARM, 0, arm.turns[0]),
            (Bone::FOREARM, 1, arm.turns[1]),
            (Bone::WRIST, 1, rolled * ARM_TURN.conjugate()),
            (Bone::HAND, 2, hand * ARM_TURN.conjugate()),
        ] {
            self.place(bone.on(side), side.of(arm.joints[joint]), side.turn(turn));
        }

        let (curl, index) = (reach.curl, reach.curl * (1.0 - stance.pointing[side as usize]));
        let closing = |degrees: f32| Quat::from_rotation_z(-degrees.to_radians());
        let opposing = turn(30.0 * curl + 6.0, -32.0 * curl, 0.0) * closing(14.0 * curl);
        for (bone, parent, by) in [
            (Bone::FINGERS, Bone::HAND, closing(74.0 * curl)),
            (Bone::FINGER_TIPS, Bone::FINGERS, closing(104.0 * curl)),
            (Bone::INDEX, Bone::HAND, closing(68.0 * index * index.abs().sqrt())),
            (Bone::INDEX_TIP, Bone::INDEX, closing(100.0 * index)),
            (Bone::THUMB, Bone::HAND, opposing),
        ] {
            self.hang(
                bone.on(side),
                parent.on(side),
                side.turn(ARM_TURN * by * ARM_TURN.conjugate()),
            );
        }
        side.of(arm.joints[2] + hand * reach.contact())
    }
}

/// A point of the hips or legs, for legs of this frame's length.
fn lengthened(point: Vec3, frame: &Frame) -> Vec3 {
    let ground = Vec3::Y * ANKLE_HEIGHT;
    ground + (point - ground) * frame.legs()
}

impl Skeleton {
    /// `holds` has what is in the left hand and in the right.
    pub fn new(stance: &Stance, frame: &Frame, holds: [Option<Hold>; 2]) -> Self {
        static MODELLED: std::sync::LazyLock<Frame> = std::sync::LazyLock::new(Frame::modelled);
        let (standard, mut body) = (Posing::spine(&MODELLED, stance), Posing::spine(frame, stance));
        let points = [(Side::Left, stance.left_hand), (Side::Right, stance.right_hand)]
            .map(|(side, point)| body.fit(&standard, side, point, stance.anchored));
        let reaches = Reach::both(stance, points, holds);
        let hands = Side::BOTH.map(|side| {
            body.leg(side, stance);
            body.arm(side, stance, reaches[side as usize])
        });

        // Things go where the hands have got to, so that nothing floats beyond an arm's reach.
        let held = Side::BOTH.map(|side| {
            let (hand, tool) = (hands[side as usize], stance.tools()[side as usize]);
            let across = body.turn_of(Bone::HAND.on(side)) * side.turn(ARM_TURN) * Vec3::X;
            let (place, turn) = match holds[side as usize].map(|hold| hold.grip) {
                Some(Grip::Head(base)) if stance.both_hands < 0.5 => {
                    let over = frame.crown + Vec3::Y * (PAD + base);
                    (body.carried(Bone::HEAD, over), body.turn_of(Bone::HEAD))
                }
                Some(Grip::Palm(base)) => (hand + tool * base, basis(tool, Vec3::X)),
                _ => (hand, basis(tool, across)),
            };
            let between = hands[0].midpoint(hands[1]);
            let share = if side == Side::Right { stance.both_hands } else { 0.0 };
            let steadied = if side == Side::Right { share.max(stance.haft) } else { 0.0 };
            Isometry3d::new(place.lerp(between, share), turn.slerp(basis(tool, Vec3::X), steadied))
        });
        let outline = [
            (Bone::HEAD, 0.06),
            (Bone::CHEST, 0.1),
            (Bone::PELVIS, 0.04),
            (Bone::THIGH, -0.27),
            (Bone::SHIN, -0.22),
        ]
        .map(|(bone, rise)| body.carried(bone, frame.joint(bone) + Vec3::Y * rise));
        Self { bones: body.bones, held, outline }
    }

    /// Where the head is and how the chest is turned, which is all that a glance needs.
    pub fn outlook(stance: &Stance, frame: &Frame) -> Isometry3d {
        let body = Posing::spine(frame, stance);
        let eyes = frame.mouth + Vec3::new(0.0, 0.07, -0.06);
        Isometry3d::new(body.carried(Bone::HEAD, eyes), body.turn_of(Bone::CHEST))
    }
}
