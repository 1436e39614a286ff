//! How things look, as data: the shapes of objects and props, and the poses of people.

mod compose;
mod forms;
mod poses;
mod pottery;
mod shapes;
mod showing;

use bevy::prelude::*;
use indexmap::IndexMap;
use serde::{Deserialize, de::DeserializeOwned};

pub use compose::{Model, Site};
pub use forms::Fineness;
pub use poses::{Pose, Stance};
pub use shapes::Colour;
use shapes::Part;
pub use showing::{Condition, Goods, Showing};

use super::figure::Grip;

/// In each file, the entry for any name that has none of its own.
const FALLBACK: &str = "general";

#[derive(Debug, thiserror::Error)]
pub enum LooksError {
    #[error("{file}:{source}")]
    Malformed { file: &'static str, source: Box<ron::error::SpannedError> },
    #[error("{file}: `{user}` needs `{name}`, which is not defined before it")]
    Undefined { file: &'static str, user: String, name: String },
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Prop {
    pub grip: Grip,
    /// Metres from its origin to each palm, when it is between both.
    #[serde(default)]
    pub half_width: f32,
    /// The pose whose arms hold it while its owner walks.
    pub carry: String,
    /// How it is held then, if not as at work.
    #[serde(default)]
    pub carried_by: Option<Grip>,
    parts: Vec<Part>,
}

/// A place in `poses.ron`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct PoseId(usize);

/// A place in `props.ron`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct PropId(pub usize);

/// How the state of a mind shows on a body.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Manners {
    /// By the name of an emotion.
    pub feelings: IndexMap<String, Expression>,
    /// The needs whose want shows in the gait.
    pub tiring: Vec<String>,
}

/// What a feeling adds to the face of a stance.
#[derive(Clone, Copy, Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Expression {
    pub eyes: f32,
    pub mouth: f32,
    pub smile: f32,
    pub frown: f32,
    pub brows: f32,
}

#[derive(Resource)]
pub struct Looks {
    shapes: IndexMap<String, Vec<Part>>,
    props: IndexMap<String, Prop>,
    poses: IndexMap<String, Pose>,
    pub(super) manners: Manners,
}

impl Looks {
    pub fn built_in() -> Result<Self, LooksError> {
        Self::parse(
            include_str!("../../../assets/looks/objects.ron"),
            include_str!("../../../assets/looks/props.ron"),
            include_str!("../../../assets/looks/poses.ron"),
        )
    }

    fn parse(objects: &str, props: &str, poses: &str) -> Result<Self, LooksError> {
        let looks = Self {
            shapes: read("objects.ron", objects)?,
            props: read("props.ron", props)?,
            poses: poses::resolve(read("poses.ron", poses)?)?,
            manners: parse("manners.ron", include_str!("../../../assets/looks/manners.ron"))?,
        };
        // A shape may use only those above it, which rules out cycles.
        let check = |file, user: &str, parts: &[Part], above: usize| {
            let mut used = parts.iter().flat_map(|part| part.form.uses());
            used.find(|name| looks.shapes.get_index_of(*name).is_none_or(|index| index >= above))
                .map_or(Ok(()), |name| Err(undefined(file, user, name)))
        };
        for (index, (name, parts)) in looks.shapes.iter().enumerate() {
            check("objects.ron", name, parts, index)?;
        }
        for (name, prop) in &looks.props {
            check("props.ron", name, &prop.parts, usize::MAX)?;
            if !looks.has_pose(&prop.carry) {
                return Err(undefined("props.ron", name, &prop.carry));
            }
        }
        Ok(looks)
    }

    pub fn has_shape(&self, name: &str) -> bool {
        self.shapes.contains_key(name)
    }

    pub fn has_prop(&self, name: &str) -> bool {
        self.props.contains_key(name)
    }

    fn has_pose(&self, name: &str) -> bool {
        self.poses.contains_key(name)
    }

    pub fn pose_named(&self, name: &str) -> PoseId {
        PoseId(index_of(&self.poses, name))
    }

    pub fn name_of_pose(&self, id: PoseId) -> &str {
        self.poses.get_index(id.0).expect("an id is a place among them").0
    }

    pub fn pose(&self, id: PoseId) -> &Pose {
        &self.poses[id.0]
    }

    pub fn prop_named(&self, name: &str) -> PropId {
        PropId(index_of(&self.props, name))
    }

    pub(super) fn prop(&self, id: PropId) -> &Prop {
        &self.props[id.0]
    }

    /// In the order of their ids.
    pub(super) fn prop_models(&self) -> impl Iterator<Item = Model> {
        let in_hand = || Site { fineness: Fineness::InHand, ..Site::level(Vec3::ZERO, Vec2::Y) };
        self.props.values().map(move |prop| Model::compose(self, &prop.parts, &in_hand()))
    }

    pub fn model(&self, shape: &str, site: &Site) -> Model {
        Model::compose(self, &self.shapes[index_of(&self.shapes, shape)], site)
    }
}

fn index_of<T>(entries: &IndexMap<String, T>, name: &str) -> usize {
    entries
        .get_index_of(name)
        .or_else(|| entries.get_index_of(FALLBACK))
        .expect("`read` refuses a file with no fallback")
}

pub(super) fn undefined(file: &'static str, user: &str, name: &str) -> LooksError {
    LooksError::Undefined { file, user: user.into(), name: name.into() }
}

pub(super) fn parse<T: DeserializeOwned>(file: &'static str, text: &str) -> Result<T, LooksError> {
    ron::Options::default()
        .with_default_extension(ron::extensions::Extensions::IMPLICIT_SOME)
        .from_str(text)
        .map_err(|source| LooksError::Malformed { file, source: Box::new(source) })
}

fn read<T: DeserializeOwned>(
    file: &'static str,
    text: &str,
) -> Result<IndexMap<String, T>, LooksError> {
    let entries: IndexMap<String, T> = parse(file, text)?;
    if !entries.contains_key(FALLBACK) {
        return Err(undefined(file, "an unknown name", FALLBACK));
    }
    Ok(entries)
}

#[cfg(test)]
mod tests {
    use std::assert_matches;

    use super::*;

    #[test]
    fn unknown_names_fall_back_on_the_general_look() {
        let looks = Looks::built_in().unwrap();
        assert_eq!(looks.prop_named("lyre"), looks.prop_named(FALLBACK));
        let model = looks.model("sundial", &Site::level(Vec3::ZERO, Vec2::Y));
        assert!(!model.layers[&Showing::Always].solid.triangles.is_empty());
    }

    #[test]
    fn a_shape_that_contains_itself_is_refused() {
        let error = Looks::parse(
            r#"{"general": [(form: Shape("general"))]}"#,
            r#"{"general": (grip: Fist, carry: "general", parts: [])}"#,
            r#"{"general": (keys: [()])}"#,
        );
        assert_matches!(error.err(), Some(LooksError::Undefined { name, .. }) if name == "general");
    }
}
