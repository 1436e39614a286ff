//! The grammar of `animals.ron`: the species, and where they are found.
//!
//! A species is modelled facing +z with its left at +x, in lengths that its `size` turns to metres.

use bevy::prelude::*;
use indexmap::IndexMap;
use serde::Deserialize;

use crate::{
    content::Ground,
    view::{
        figure::clay::Mass,
        looks::{Colour, LooksError, parse, undefined},
    },
};

const FILE: &str = "animals.ron";

/// A place in the list of species.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct SpeciesId(pub usize);

#[derive(Resource, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Bestiary {
    pub species: IndexMap<String, Species>,
    pub(super) herds: Vec<Herd>,
    pub(super) gatherings: Vec<Gathering>,
    pub(super) stations: Vec<Station>,
    pub(super) visitors: Vec<Visitor>,
    pub(super) companions: Vec<Companion>,
    pub(super) flocks: Vec<Flock>,
    pub(super) waders: Vec<Wader>,
}

impl Bestiary {
    pub fn built_in() -> Result<Self, LooksError> {
        Self::parse(include_str!("../../../assets/looks/animals.ron"))
    }

    pub fn parse(text: &str) -> Result<Self, LooksError> {
        let bestiary: Self = parse(FILE, text)?;
        let named = (bestiary.herds.iter().map(|herd| ("herds", &herd.species)))
            .chain(bestiary.gatherings.iter().map(|gathering| ("gatherings", &gathering.species)))
            .chain(bestiary.stations.iter().map(|station| ("stations", &station.species)))
            .chain(bestiary.visitors.iter().map(|visitor| ("visitors", &visitor.species)))
            .chain(bestiary.companions.iter().map(|companion| ("companions", &companion.species)))
            .chain(bestiary.flocks.iter().map(|flock| ("flocks", &flock.species)))
            .chain(bestiary.waders.iter().map(|wader| ("waders", &wader.species)));
        for (user, names) in named {
            if names.is_empty() {
                return Err(undefined(FILE, user, "a species"));
            }
            if let Some(name) = names.iter().find(|name| !bestiary.species.contains_key(*name)) {
                return Err(undefined(FILE, user, name));
            }
        }
        match bestiary.species.iter().find(|(_, species)| species.coats.is_empty()) {
            Some((name, _)) => Err(undefined(FILE, name, "a coat")),
            None => Ok(bestiary),
        }
    }

    pub fn get(&self, id: SpeciesId) -> &Species {
        &self.species[id.0]
    }

    pub(super) fn id(&self, name: &str) -> SpeciesId {
        SpeciesId(self.species.get_index_of(name).expect("`parse` refuses an unknown species"))
    }
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Species {
    pub(super) size: f32,
    /// The length between samples of its body.
    pub(super) cell: f32,
    /// The root of the neck, the root of the head, and the tip of the muzzle.
    pub(super) neck: [Vec3; 3],
    /// Birds have none.
    #[serde(default)]
    pub legs: Option<Legs>,
    /// The x of the shoulder and of the wrist.
    #[serde(default)]
    pub(super) wings: Vec2,
    /// Degrees that its tail swings, and swings a second.
    #[serde(default)]
    pub(super) wag: Vec2,
    /// The share of the time that its head is down.
    #[serde(default)]
    pub(super) feeding: f32,
    /// From sleek, 0, to shaggy, 1.
    #[serde(default)]
    pub(super) shag: f32,
    pub(super) coats: Vec<Coat>,
    pub(super) body: Vec<(Part, Vec<Mass>)>,
    pub(super) trimmings: Vec<(Part, Tint, Trimming)>,
    /// Each a centre and three radii, painted in order.
    #[serde(default)]
    pub(super) marks: Vec<(Tint, Vec3, Vec3)>,
    #[serde(default)]
    pub(super) locks: Vec<Locks>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Legs {
    /// The root, the knee or hock, and the fetlock, on the left.
    pub(super) fore: [Vec3; 3],
    pub(super) hind: [Vec3; 3],
    pub(super) stride: f32,
    /// How far the body sinks to lie down, how far ahead the forefeet then are, and the radians
    /// by which the chest is raised.
    pub(super) lying: Vec3,
    /// The hinge of a foreleg is an elbow, which bends back, and not a knee.
    #[serde(default)]
    pub(super) elbows: bool,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Coat {
    pub main: Colour,
    pub dark: Colour,
    pub pale: Colour,
    /// The share of it that has pale patches.
    #[serde(default)]
    pub pied: f32,
}

/// What something moves with.
#[derive(Deserialize, Clone, Copy, PartialEq)]
pub enum Part {
    Trunk,
    Neck,
    Head,
    Fore,
    Hind,
    Tail,
    Ear,
    Horn,
    Udder,
    Wing,
}

/// One of the wearer's three colours, or one that is the same for all.
#[derive(Deserialize, Clone, Copy)]
pub enum Tint {
    Main,
    Dark,
    Pale,
    Bare(Colour),
}

/// What is too thin for the body's distance field. It is mirrored unless it starts at x = 0.
#[derive(Deserialize)]
pub enum Trimming {
    /// Through points, each with a radius.
    Tube(Vec<Vec4>),
    /// From a root to a tip, with half its width and of its thickness, and the way that it faces.
    Leaf(Vec3, Vec3, Vec2, Vec3),
    /// A bead of a radius, half sunk in the skin that is nearest to a point.
    Stud(Vec3, f32),
}

impl Trimming {
    pub fn root(&self) -> Vec3 {
        match self {
            Self::Tube(path) => path.first().map_or(Vec3::ZERO, |point| point.xyz()),
            Self::Leaf(root, ..) | Self::Stud(root, _) => *root,
        }
    }
}

/// Tufts of hair that break the outline.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Locks {
    /// The centre and radii of where they grow.
    pub within: (Vec3, Vec3),
    pub count: usize,
    /// The way that they hang, and how far.
    pub lie: Vec3,
    pub width: f32,
}

/// Bands that each drift round a circuit of their own.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Herd {
    pub species: Vec<String>,
    pub haunt: Haunt,
    pub bands: usize,
    /// The animals in a band, and the share of them that are young.
    pub head: usize,
    #[serde(default)]
    pub young: f32,
    /// Of the circuit, in metres.
    pub radius: f32,
}

#[derive(Deserialize, Clone, Copy)]
pub enum Haunt {
    /// In, and on the verge of, the widest district with this ground.
    On(Ground),
    /// Just outside the houses.
    Edge,
    Lanes,
}

/// A herd that stands among the slots of every object with a shape.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Gathering {
    /// One animal for each name. The first have the nearest places.
    pub species: Vec<String>,
    pub shape: String,
    #[serde(default)]
    pub young: f32,
    /// Metres from the object.
    pub radius: f32,
}

/// A milker that stands at every slot of the objects with a shape.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Station {
    pub species: Vec<String>,
    pub shape: String,
    /// Where its udder is, to the left of the slot and ahead.
    pub udder: Vec2,
}

/// What comes during the `visits` of the objects with a shape.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Visitor {
    pub species: Vec<String>,
    pub shape: String,
    /// To the left of the object and ahead.
    pub path: Vec<Vec2>,
}

/// Animals that each go about with one villager.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Companion {
    pub species: Vec<String>,
    /// Of the owners; with none, anyone.
    #[serde(default)]
    pub role: Option<String>,
    pub count: usize,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Flock {
    pub species: Vec<String>,
    pub head: usize,
    /// Metres.
    pub height: f32,
    pub radius: f32,
    /// Metres and wingbeats a second, and the share of the time that they glide.
    pub speed: f32,
    pub beats: f32,
    pub gliding: f32,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Wader {
    pub species: Vec<String>,
    pub count: usize,
}
