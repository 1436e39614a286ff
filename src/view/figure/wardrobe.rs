//! The grammar of `wardrobe.ron`: garments, hair, beards and ornaments, and who wears which.

use bevy::prelude::*;
use indexmap::IndexMap;
use serde::Deserialize;

use super::{
    bones::Follows,
    clay::{Cut, Mass, mirrored},
    net::Symmetry,
    shaping::{Recipe, follow},
};
use crate::view::{
    looks::Colour,
    noise::{ramp, smooth},
};

/// What a surface is made of. `person.wesl` repeats the order.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
pub enum Stuff {
    Skin,
    Hair,
    /// The wearer's three colours of cloth.
    Cloth,
    Trim,
    Wrap,
    Hide,
    Shell,
    Carnelian,
}

impl Stuff {
    pub fn is_sheet(self) -> bool {
        matches!(self, Self::Cloth | Self::Trim | Self::Wrap | Self::Hide)
    }
}

/// Everyone has one of each of the first four, though it may have no pieces.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
pub enum Place {
    Garment,
    Hair,
    Beard,
    Shoulders,
    Ornament,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Wardrobe {
    pub cloths: Vec<Colour>,
    pub trims: Vec<Colour>,
    pub wraps: Vec<Colour>,
    /// Masses that a coat can lie over, as it does over a region of the body.
    pub moulds: IndexMap<String, Vec<Mass>>,
    pub articles: IndexMap<String, Article>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Article {
    pub place: Place,
    /// How much each trait speaks for it.
    #[serde(default)]
    suits: Recipe,
    /// It is worn by whoever has this item, and by nobody else.
    #[serde(default)]
    pub item: Option<String>,
    #[serde(default)]
    pub pieces: Vec<Piece>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Piece {
    pub stuff: Stuff,
    pub masses: Vec<Mass>,
    #[serde(default)]
    pub cuts: Vec<Cut>,
    #[serde(default)]
    pub follows: Follows,
    #[serde(default)]
    pub grain: Grain,
    /// The metres in from its edges that a coloured border reaches.
    #[serde(default)]
    pub border: f32,
    /// At the closest level of detail.
    pub triangles: usize,
    /// Metres between the samples that it is meshed from.
    pub cell: f32,
}

impl Piece {
    pub fn symmetry(&self) -> Symmetry {
        let is_slanted = self.grain.from.x != 0.0 || self.grain.to.x != 0.0;
        if is_slanted || self.masses.iter().any(|mass| mass.once) {
            Symmetry::None
        } else if self.cuts.iter().all(Cut::is_symmetric) {
            Symmetry::Whole
        } else {
            Symmetry::Field
        }
    }
}

/// Folds and locks fan out round a line, and deepen from its first point to its second.
#[derive(Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Grain {
    from: Vec3,
    to: Vec3,
    /// How many there are in a full turn.
    count: f32,
    /// Metres, at the first point and at the second.
    depth: Vec2,
    /// The width and the depth of the lumps of curled hair, in metres.
    curls: Vec2,
}

impl Default for Grain {
    fn default() -> Self {
        let none = Vec2::ZERO;
        Self { from: Vec3::Y * 1.7, to: Vec3::ZERO, count: 0.0, depth: none, curls: none }
    }
}

impl Grain {
    /// Radians round the line, the same on both sides of it, and the share of the way along it.
    pub fn place(&self, point: Vec3) -> Vec2 {
        let line = self.to - self.from;
        let (along, offset) = (line.normalize(), point - self.from);
        let across = Vec3::X.reject_from_normalized(along).normalize();
        let round = offset.dot(across).abs().atan2(offset.dot(across.cross(along)));
        Vec2::new(round, offset.dot(line) / line.length_squared())
    }

    /// The most that [`Self::relief`] gives.
    pub fn deepest(&self) -> f32 {
        self.depth.max_element() + self.curls.y
    }

    /// Metres by which the surface stands out.
    pub fn relief(&self, point: Vec3) -> f32 {
        let mut relief = 0.0;
        if self.count > 0.0 {
            let Vec2 { x: round, y: along } = self.place(point);
            let wander = smooth(Vec2::new(round * self.count * 0.2, along * 1.3 + 9.0), 1);
            let ridge = (round * self.count / 2.0 + 3.0 * wander).sin();
            let rounded = (ridge * ridge + 0.06).sqrt() - 0.25;
            relief += rounded * self.depth.x.lerp(self.depth.y, ramp(0.0, 1.0, along));
        }
        if self.curls.y > 0.0 {
            let at = mirrored(point) / self.curls.x * std::f32::consts::TAU;
            let at = at + 1.2 * (at.yzx() * 0.43).map(f32::sin);
            relief += self.curls.y * at.map(f32::sin).dot(at.yzx().map(f32::cos)) / 1.5;
        }
        relief
    }
}

/// A set of articles, by their places in the wardrobe.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Outfit(u64);

impl Outfit {
    pub const MOST_ARTICLES: usize = u64::BITS as usize;

    pub fn with(self, article: usize) -> Self {
        Self(self.0 | 1 << article)
    }

    pub fn and(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }

    pub fn articles(self) -> impl Iterator<Item = usize> + Clone {
        (0..Self::MOST_ARTICLES).filter(move |&article| self.has(article))
    }

    fn has(self, article: usize) -> bool {
        self.0 >> article & 1 == 1
    }
}

impl Wardrobe {
    /// For each place, the article that suits best, and every ornament that suits at all. `whim`
    /// is a person's own liking for an article, from -1 to 1. Hair and beards that are `taken` by
    /// others are avoided.
    pub fn choose(
        &self,
        traits: &impl Fn(&str) -> f32,
        whim: &impl Fn(&str) -> f32,
        taken: Outfit,
    ) -> Outfit {
        const AVERSION: f32 = 2.5;
        let score = |index: usize, name: &str, article: &Article| {
            let is_copy = matches!(article.place, Place::Hair | Place::Beard)
                && !article.pieces.is_empty()
                && taken.has(index);
            follow(&article.suits, traits) + whim(name) - AVERSION * f32::from(is_copy)
        };
        let scores = |place| {
            let articles = self.articles.iter().enumerate();
            articles
                .filter(move |(_, (_, article))| article.place == place && article.item.is_none())
                .map(move |(index, (name, article))| (index, score(index, name, article)))
        };
        let best = [Place::Garment, Place::Hair, Place::Beard, Place::Shoulders]
            .into_iter()
            .filter_map(|place| scores(place).max_by(|a, b| a.1.total_cmp(&b.1)));
        let ornaments = scores(Place::Ornament).filter(|(_, score)| *score > 0.0);
        best.chain(ornaments).fold(Outfit::default(), |outfit, (index, _)| outfit.with(index))
    }
}
