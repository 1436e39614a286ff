//! The grammar of `objects.ron`: a shape is a list of parts.

use std::sync::Arc;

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
    /// The colour that it turns to, toward its top or the end of its line.
    #[serde(default)]
    pub fade: Option<Colour>,
    #[serde(default)]
    pub finish: Finish,
    #[serde(default)]
    pub at: Vec3,
    /// Yaw, pitch and roll, in degrees.
    #[serde(default)]
    pub turn: Vec3,
    #[serde(default = "life_size")]
    pub size: f32,
    /// Scale along each axis.
    #[serde(default = "unstretched")]
    pub stretch: Vec3,
    /// Metres by which it is dented, as things made by hand are.
    #[serde(default)]
    pub rough: f32,
    /// From close by, a tube or a lathe curves through its points.
    #[serde(default)]
    pub smooth: bool,
    #[serde(default)]
    pub rest: Rest,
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

fn unstretched() -> Vec3 {
    Vec3::ONE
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
    /// A hollow vessel, by the radii and heights of its outside from foot to rim.
    Pot(Vec<Vec2>),
    PaintedPot(Vec<Vec2>),
    /// The width and height of an upright band of painted ornament.
    Frieze(f32, f32),
    /// Straws or reeds that rise from an ellipse of radii `spread`, leaning by up to `splay` metres
    /// for each metre.
    Stems {
        count: u16,
        spread: Vec2,
        height: f32,
        splay: f32,
    },
    /// The width and drop of a cloth that hangs from its top edge.
    Drape(f32, f32),
    Net(f32, f32),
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
    /// Count, radius, and the degrees that they span about +z.
    Arc(u8, f32, f32),
    /// Count, and the step from each to the next.
    Line(u8, Vec3),
    /// Count and radius, from the middle outward.
    Cluster(u8, f32),
}

/// What a part's heights are measured from.
#[derive(Deserialize, Default, Clone, Copy, PartialEq)]
pub enum Rest {
    /// Whatever contains it.
    #[default]
    Frame,
    /// The ground under each of its points.
    Ground,
    /// The river, on which it lies level.
    Water,
}

#[derive(Deserialize, Default)]
pub enum Show {
    #[default]
    Always,
    InUse,
    AtNight,
    /// As many of its copies as the object's stock is of its capacity.
    Stock,
    /// The copies that `Stock` would leave out.
    Spent,
    /// As many of its copies as a household has of this item, out of this many.
    Stored(Arc<str>, u16),
    /// The same for the quarter's granary.
    Pooled(Arc<str>, u16),
    /// Only from close by.
    Close,
    Indoors,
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
