//! The grammar of `objects.ron`: a shape is a list of parts.

use bevy::{color::HexColorError, prelude::*};
use serde::Deserialize;

use crate::view::{finishes::Finish, plants::Plant};

/// Lengths are metres; +y is up and +z is the way that the slot or the object faces.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Part {
    pub form: Form,
    #[serde(default)]
    pub colour: Colour,
    #[serde(default)]
    pub finish: Finish,
    #[serde(default)]
    pub at: Vec3,
    /// Yaw, pitch and roll, in degrees.
    #[serde(default)]
    pub turn: Vec3,
    #[serde(default = "life_size")]
    pub size: f32,
    /// How much copies differ in size and shade, as a share.
    #[serde(default)]
    pub vary: f32,
    /// Degrees either way by which each copy is turned at random.
    #[serde(default)]
    pub spin: f32,
    /// Metres that it moves in the wind.
    #[serde(default)]
    pub sway: f32,
    #[serde(default)]
    pub repeat: Repeat,
    #[serde(default)]
    pub show: Show,
}

fn life_size() -> f32 {
    1.0
}

#[derive(Deserialize)]
pub enum Form {
    /// Three radii.
    Ball(f32, f32, f32),
    /// Width, height and depth, standing on its base.
    Block(f32, f32, f32),
    /// From, to and radius.
    Pole(Vec3, Vec3, f32),
    /// Points, each with a radius.
    Tube(Vec<Vec4>),
    /// A profile of radii and heights, turned about the upright.
    Lathe(Vec<Vec2>),
    /// A sagging sheet over the object's footprint, at this height.
    Canopy(f32),
    Plant(Plant),
    /// Flames of this height, which give light.
    Flame(f32),
    /// A plume of this height.
    Smoke(f32),
    /// Another shape, by name.
    Shape(String),
    /// For each copy, one of these shapes at random.
    OneOf(Vec<String>),
}

impl Form {
    /// The names of the shapes that it may stand for.
    pub fn uses(&self) -> &[String] {
        match self {
            Self::Shape(name) => std::slice::from_ref(name),
            Self::OneOf(names) => names,
            _ => &[],
        }
    }
}

#[derive(Deserialize, Default, Clone, Copy)]
pub enum Repeat {
    #[default]
    Once,
    /// At each of the object's slots, turned as the slot faces.
    Slots,
    /// At the corners of the footprint.
    Corners,
    /// All over the footprint, this far apart.
    Cover(f32),
    /// Count and radius; each copy faces outward.
    Ring(u8, f32),
    /// Count and spacing, along x.
    Row(u8, f32),
    /// Count and radius, from the middle outward.
    Cluster(u8, f32),
}

#[derive(Deserialize, Default, Clone, Copy)]
pub enum Show {
    #[default]
    Always,
    InUse,
    AtNight,
    /// As many of its copies as the object's stock is of its capacity.
    Stock,
}

/// Linear colour, written as `"#RRGGBB"` in sRGB.
#[derive(Deserialize, Clone, Copy)]
#[serde(try_from = "String")]
pub struct Colour(pub Vec3);

impl Default for Colour {
    fn default() -> Self {
        Self(Vec3::splat(0.5))
    }
}

impl TryFrom<String> for Colour {
    type Error = HexColorError;

    fn try_from(text: String) -> Result<Self, Self::Error> {
        Ok(Self(LinearRgba::from(Srgba::hex(text)?).to_vec3()))
    }
}
