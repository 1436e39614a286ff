//! The one figure that everyone shares: its skin, hair and clothes, the morphs that make it
//! someone in particular, and the skeleton that poses it.

mod assembly;
mod bones;
pub(super) mod clay;
mod hands;
pub(super) mod limb;
mod loft;
mod manikin;
pub(super) mod net;
mod part;
mod shaping;
mod skeleton;
pub(super) mod surface;
mod wardrobe;

use bevy::prelude::*;
use indexmap::IndexMap;
use rayon::prelude::*;
use serde::Deserialize;

pub use assembly::{Assembly, shading_of};
pub use bones::{Bone, STATURE, Side};
pub use hands::{Grip, Hold};
pub use manikin::Silhouette;
pub use shaping::Shaping;
pub use skeleton::{Frame, Skeleton, TOES_OUT};
pub use wardrobe::{Outfit, Place, Stuff, Wardrobe};

use super::looks::{LooksError, parse, undefined};
use clay::{Clay, Mass, Region};
use part::{LEVELS, Part};
use shaping::Nudge;

/// All that is modelled lies in here.
const SPACE: Aabb3d = Aabb3d { min: Vec3A::new(-0.7, -0.03, -0.3), max: Vec3A::new(0.7, 1.8, 0.3) };

/// How finely a figure is drawn, from 0 at arm's length.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Level(pub u8);

impl Level {
    /// From here on, faces and cloth are only sketched.
    const ROUGH: Self = Self(LEVELS as u8 - 1);
    /// From here on, people share one shape and their poses.
    pub const DISTANT: Self = Self(LEVELS as u8);
    pub const COARSEST: Self = Self(LEVELS as u8 + 1);
}

/// All that decides a person's mesh.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Tailoring {
    Own(Level, Outfit),
    Distant(Level, Silhouette),
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct WrittenRegion {
    #[serde(default)]
    on_arm: bool,
    masses: Vec<Mass>,
}

#[derive(Resource)]
pub struct Figure {
    pub shaping: Shaping,
    pub wardrobe: Wardrobe,
    skin: [Part; LEVELS],
    articles: Vec<[Part; LEVELS]>,
    nudges: Vec<Nudge>,
    /// For each of a [`Frame`]'s points, what each morph does to it.
    frame_offsets: Vec<Vec<Vec3>>,
}

impl Figure {
    pub fn built_in() -> Result<Self, LooksError> {
        Self::parse(
            include_str!("../../../assets/looks/body.ron"),
            include_str!("../../../assets/looks/shaping.ron"),
            include_str!("../../../assets/looks/wardrobe.ron"),
        )
    }

    fn parse(body: &str, shaping: &str, wardrobe: &str) -> Result<Self, LooksError> {
        let written: IndexMap<String, WrittenRegion> = parse("body.ron", body)?;
        let shaping: Shaping = parse("shaping.ron", shaping)?;
        let wardrobe: Wardrobe = parse("wardrobe.ron", wardrobe)?;
        assert!(wardrobe.articles.len() <= Outfit::MOST_ARTICLES, "the wardrobe is too full");

        let mut regions = IndexMap::new();
        for (name, region) in &written {
            let under = |names: &[String]| gather(&regions, "body.ron", name, names);
            regions.insert(name.as_str(), Region::new(&region.masses, region.on_arm, &under)?);
        }
        let body = Clay(regions.values().cloned().collect());
        for (name, masses) in &wardrobe.moulds {
            let under = |names: &[String]| gather(&regions, "wardrobe.ron", name, names);
            regions.insert(name.as_str(), Region::new(masses, false, &under)?);
        }
        let mut moulds = Vec::new();
        for (name, article) in &wardrobe.articles {
            let under = |names: &[String]| gather(&regions, "wardrobe.ron", name, names);
            let pieces = (article.pieces.iter())
                .map(|piece| Ok((piece, Clay(vec![Region::new(&piece.masses, false, &under)?]))));
            moulds.push(pieces.collect::<Result<Vec<_>, LooksError>>()?);
        }

        let (mut skin, mut articles): (_, Vec<_>) = rayon::join(
            || Part::skin(&body, &shaping),
            || moulds.par_iter().map(|pieces| Part::article(pieces, &body, &shaping)).collect(),
        );
        articles.par_iter_mut().zip(&moulds).for_each(|(levels, pieces)| {
            levels.iter_mut().zip(&skin).for_each(|(part, skin)| part.lay_over(pieces, skin));
        });

        // All nudges go in one buffer, so each vertex's range moves by those before its part's.
        let mut nudges = Vec::new();
        for part in skin.iter_mut().chain(articles.iter_mut().flatten()) {
            let before = nudges.len() as u32;
            for vertex in &mut part.vertices {
                vertex.nudges = before + vertex.nudges.start..before + vertex.nudges.end;
            }
            nudges.append(&mut part.nudges);
        }
        let frame_offsets = (Frame::modelled().points_mut())
            .map(|point| shaping.offsets(*point).collect())
            .collect();
        Ok(Self { shaping, wardrobe, skin, articles, nudges, frame_offsets })
    }

    /// The buffer that vertices find their morphs in.
    pub fn nudges(&self) -> &[u8] {
        bytemuck::cast_slice(&self.nudges)
    }

    /// The joints of a body with its morphs at these strengths.
    pub fn frame(&self, strengths: &[f32]) -> Frame {
        let mut frame = Frame::modelled();
        for (point, offsets) in frame.points_mut().zip(&self.frame_offsets) {
            *point += offsets.iter().zip(strengths).map(|(by, share)| by * share).sum::<Vec3>();
        }
        frame
    }

    pub fn silhouette(&self, outfit: Outfit) -> Silhouette {
        let is_covered = |place: Vec3| {
            let skin = &self.skin[LEVELS - 1].vertices;
            let away = |index: &usize| skin[*index].point.position.distance(place).to_bits();
            let nearest = (0..skin.len()).min_by_key(away).expect("the skin has vertices");
            (outfit.articles())
                .any(|article| self.articles[article][LEVELS - 1].over_skin[nearest].cloth > 0.0)
        };
        Silhouette {
            bare_chest: !is_covered(Vec3::new(-0.06, 1.18, 0.1)),
            long_skirt: is_covered(Vec3::new(0.1, 0.38, 0.04)),
        }
    }

    pub fn assemble(&self, tailoring: Tailoring) -> Assembly {
        match tailoring {
            Tailoring::Own(Level(level), outfit) => {
                let level = usize::from(level);
                let articles = outfit.articles().map(|article| &self.articles[article][level]);
                Assembly::dressed(&self.skin[level], articles)
            }
            Tailoring::Distant(level, dress) => {
                Assembly::of(dress.manikin(level == Level::COARSEST))
            }
        }
    }
}

/// The named regions of the body, for `user` to lie over.
fn gather(
    regions: &IndexMap<&str, Region>,
    file: &'static str,
    user: &str,
    names: &[String],
) -> Result<Clay, LooksError> {
    let find = |name: &String| {
        regions.get(name.as_str()).cloned().ok_or_else(|| undefined(file, user, name))
    };
    names.iter().map(find).collect::<Result<_, _>>().map(Clay)
}
