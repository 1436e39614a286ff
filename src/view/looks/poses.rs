//! The grammar of `poses.ron`. A key says where hips, hands and feet are, and not how joints are
//! bent, so that feet meet the ground and hands meet the work whatever the body's proportions.

use bevy::prelude::*;
use indexmap::IndexMap;
use serde::Deserialize;

use super::{LooksError, undefined};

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
    hips: Vec3 = Vec3::new(0.0, 0.855, 0.0),
    /// The forward tilt of the pelvis.
    lean: f32 = 0.0,
    /// The forward bend of the chest, on top of `lean`.
    bend: f32 = 0.0,
    /// The turn of the chest to the left.
    twist: f32 = 0.0,
    /// Down, and to the left.
    head: Vec2 = Vec2::ZERO,
    /// The wrists.
    left_hand: Vec3 = Vec3::new(0.225, 0.82, 0.04),
    right_hand: Vec3 = Vec3::new(-0.225, 0.82, 0.04),
    /// The ankles.
    left_foot: Vec3 = Vec3::new(0.1, 0.07, 0.0),
    right_foot: Vec3 = Vec3::new(-0.1, 0.07, 0.0),
    /// How far each foot points down.
    toes: Vec2 = Vec2::ZERO,
    /// How far the knees splay: 0 is straight ahead and 1 is half a right angle.
    knees: f32 = 0.1,
    /// The way that the prop's +y points.
    tool: Vec3 = Vec3::Y,
    /// 0 holds the prop in the right hand, and 1 between both.
    both_hands: f32 = 0.0,
    /// 1 is open and 0 is shut.
    eyes: f32 = 1.0,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct WrittenPose {
    /// A pose whose first key this one starts from.
    #[serde(default)]
    from: Option<String>,
    #[serde(default = "unhurried")]
    seconds: f32,
    keys: Vec<Key>,
}

fn unhurried() -> f32 {
    5.0
}

/// A loop through evenly spaced keys.
pub struct Pose {
    seconds: f32,
    keys: Vec<Stance>,
}

impl Pose {
    pub fn at(&self, seconds: f64) -> Stance {
        let progress =
            (seconds / f64::from(self.seconds)).rem_euclid(1.0) as f32 * self.keys.len() as f32;
        let key = |ahead: usize| &self.keys[(progress as usize + ahead) % self.keys.len()];
        key(0).blend(key(1), crate::view::noise::ramp(0.0, 1.0, progress.fract()))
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
                poses.get(from).ok_or_else(|| undefined("poses.ron", &name, from))?.keys[0]
            }
            None => Stance::STANDING,
        };
        let mut keys = Vec::new();
        for key in &pose.keys {
            stance = stance.changed_by(key);
            keys.push(stance);
        }
        if keys.is_empty() {
            keys.push(stance);
        }
        poses.insert(name, Pose { seconds: pose.seconds, keys });
    }
    Ok(poses)
}
