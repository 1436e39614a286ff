//! The grammar of `poses.ron`. A key says where hips, hands and feet are, and not how joints are
//! bent, so that feet meet the ground and hands meet the work whatever the body's proportions.

use bevy::prelude::*;
use indexmap::IndexMap;
use serde::Deserialize;

use super::{LooksError, PoseId, undefined};

/// Declares [`Stance`], and its twin in which every field may be left out.
macro_rules! stance {
    ($($(#[$doc:meta])* $field:ident: $type:ty = $standing:expr,)*) => {
        /// One moment of a pose, for a body 1.65 m tall, in metres and degrees. +x is the figure's
        /// left, +y is up and +z is ahead; pairs are left, then right.
        #[derive(Clone, Copy, Debug, PartialEq)]
        pub struct Stance {
            $($(#[$doc])* pub $field: $type,)*
        }

        #[derive(Deserialize)]
        #[serde(deny_unknown_fields)]
        struct Key {
            /// The time to the next key, against that of the others.
            #[serde(default)]
            beats: Option<f32>,
            $(#[serde(default)] $field: Option<$type>,)*
        }

        impl Stance {
            pub const STANDING: Self = Self { $($field: $standing,)* };

            pub fn blend(&self, other: &Self, share: f32) -> Self {
                Self { $($field: self.$field + (other.$field - self.$field) * share,)* }
            }

            fn changed_by(&self, key: &Key) -> Self {
                Self { $($field: key.$field.unwrap_or(self.$field),)* }
            }
        }
    };
}

stance! {
    /// Midway between the hip joints.
    hips: Vec3 = Vec3::new(0.0, 0.857, 0.0),
    /// The pelvis: tilted forward, turned to the left, and dropped to the left.
    lean: f32 = 0.0,
    turn: f32 = 0.0,
    tilt: f32 = 0.0,
    /// About the spine, to the left, which lays a lying body on its side.
    roll: f32 = 0.0,
    /// The chest, on top of the pelvis: forward, turned to the left, and over to the left.
    bend: f32 = 0.0,
    twist: f32 = 0.0,
    sway: f32 = 0.0,
    /// Down, and to the left.
    head: Vec2 = Vec2::ZERO,
    /// The head, toward the left shoulder.
    cock: f32 = 0.0,
    /// The middle of each palm, or of each fist.
    left_hand: Vec3 = Vec3::new(0.205, 0.735, 0.045),
    right_hand: Vec3 = Vec3::new(-0.205, 0.735, 0.045),
    /// The way that each palm faces; with no length, as it falls.
    left_palm: Vec3 = Vec3::ZERO,
    right_palm: Vec3 = Vec3::ZERO,
    /// 0 is a flat hand and 1 is a fist.
    curl: Vec2 = Vec2::splat(0.32),
    /// 1 straightens the forefinger.
    pointing: Vec2 = Vec2::ZERO,
    /// 0 lets an elbow hang, and 1 holds it out to the side.
    elbows: Vec2 = Vec2::ZERO,
    /// At 0 the hands' points are fitted to the body; at 1 they stay put, as on a quern.
    anchored: f32 = 0.0,
    /// The ankles.
    left_foot: Vec3 = Vec3::new(0.09, 0.07, -0.01),
    right_foot: Vec3 = Vec3::new(-0.09, 0.07, -0.01),
    /// How far each foot points down.
    toes: Vec2 = Vec2::ZERO,
    /// How far each knee splays: 0 is straight ahead and 1 is half a right angle.
    knees: Vec2 = Vec2::splat(0.1),
    /// The way that +y points, of the prop in the right hand and of that in the left.
    tool: Vec3 = Vec3::Y,
    left_tool: Vec3 = Vec3::Y,
    /// Stretches the prop along its own axes, as a net opens.
    tool_size: Vec3 = Vec3::ONE,
    /// 1 holds the prop between both palms, midway between the hands' points.
    both_hands: f32 = 0.0,
    /// 1 puts the left fist on the prop's shaft too, `left_grip` metres along it.
    haft: f32 = 0.0,
    left_grip: f32 = 0.3,
    /// 1 is open and 0 is shut.
    eyes: f32 = 1.0,
    /// The face, each from 0 to 1; below 0, `smile` turns the mouth down.
    mouth: f32 = 0.0,
    smile: f32 = 0.0,
    frown: f32 = 0.0,
    brows: f32 = 0.0,
    /// How much the mouth moves in speech.
    speech: f32 = 0.0,
    /// How free the head is to turn to a partner or a passer-by.
    attention: f32 = 1.0,
}

impl Stance {
    /// Left for right, with nothing in the hands.
    pub fn mirrored(&self) -> Self {
        let across = |point: Vec3| point.with_x(-point.x);
        Self {
            hips: across(self.hips),
            turn: -self.turn,
            tilt: -self.tilt,
            roll: -self.roll,
            twist: -self.twist,
            sway: -self.sway,
            head: self.head.with_y(-self.head.y),
            cock: -self.cock,
            left_hand: across(self.right_hand),
            right_hand: across(self.left_hand),
            left_palm: across(self.right_palm),
            right_palm: across(self.left_palm),
            left_foot: across(self.right_foot),
            right_foot: across(self.left_foot),
            curl: self.curl.yx(),
            pointing: self.pointing.yx(),
            elbows: self.elbows.yx(),
            toes: self.toes.yx(),
            knees: self.knees.yx(),
            ..*self
        }
    }

    /// The ways that the props point, in the left hand and in the right.
    pub fn tools(&self) -> [Vec3; 2] {
        [self.left_tool, self.tool].map(|tool| tool.normalize_or(Vec3::Y))
    }
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct WrittenPose {
    /// A pose whose first key this one starts from.
    #[serde(default)]
    from: Option<String>,
    #[serde(default = "unhurried")]
    seconds: f32,
    #[serde(default)]
    apart: Option<f32>,
    #[serde(default)]
    shown: usize,
    #[serde(default)]
    room: f32,
    #[serde(default)]
    either_way: bool,
    #[serde(default)]
    or: Vec<String>,
    keys: Vec<Key>,
}

fn unhurried() -> f32 {
    5.0
}

/// A loop through keys.
pub struct Pose {
    pub seconds: f32,
    /// The metres from a partner that it is made for.
    pub apart: Option<f32>,
    /// The seconds at which it is most itself, for a still.
    pub telling: f32,
    /// The metres beyond arm's length that a still must show ahead; if negative, behind.
    pub room: f32,
    /// Half of all people do it as in a mirror.
    pub either_way: bool,
    /// Poses above it that some people take in its place.
    pub or: Vec<PoseId>,
    /// Each with the share of the loop at which it is reached.
    keys: Vec<(f32, Stance)>,
}

impl Pose {
    pub fn at(&self, seconds: f64) -> Stance {
        let share = (seconds / f64::from(self.seconds)).rem_euclid(1.0) as f32;
        let next = self.keys.partition_point(|key| key.0 <= share);
        let (from, left) = &self.keys[next - 1];
        let (to, coming) =
            self.keys.get(next).map_or((1.0, &self.keys[0].1), |(at, stance)| (*at, stance));
        left.blend(coming, crate::view::noise::ramp(*from, to, share))
    }
}

/// Fills in what each key leaves out from the key before it.
pub(super) fn resolve(
    written: IndexMap<String, WrittenPose>,
) -> Result<IndexMap<String, Pose>, LooksError> {
    let mut poses = IndexMap::<String, Pose>::new();
    for (name, pose) in written {
        let mut stance = match &pose.from {
            Some(from) => {
                poses.get(from).ok_or_else(|| undefined("poses.ron", &name, from))?.keys[0].1
            }
            None => Stance::STANDING,
        };
        let beats = |key: &Key| key.beats.unwrap_or(1.0);
        let total: f32 = pose.keys.iter().map(beats).sum();
        let (mut keys, mut share) = (Vec::new(), 0.0);
        for key in &pose.keys {
            stance = stance.changed_by(key);
            keys.push((share, stance));
            share += beats(key) / total;
        }
        let shown = keys.get(pose.shown);
        let shown = shown.ok_or_else(|| undefined("poses.ron", &name, "the key that is shown"))?;
        let telling = shown.0 * pose.seconds;
        let other = |other: &String| {
            poses
                .get_index_of(other)
                .map(PoseId)
                .ok_or_else(|| undefined("poses.ron", &name, other))
        };
        let or = pose.or.iter().map(other).collect::<Result<_, _>>()?;
        poses.insert(
            name,
            Pose {
                seconds: pose.seconds,
                apart: pose.apart,
                room: pose.room,
                either_way: pose.either_way,
                or,
                telling,
                keys,
            },
        );
    }
    Ok(poses)
}
