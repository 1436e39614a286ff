//! How things look, as data: the shapes of objects and props, and the poses of people.

mod compose;
mod poses;
mod shapes;

use bevy::prelude::*;
use indexmap::IndexMap;
use serde::{Deserialize, de::DeserializeOwned};

pub(super) use compose::{Model, Showing, Site};
pub(super) use poses::{Pose, Stance};
use shapes::Part;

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
    /// The pose whose arms hold it while its owner walks.
    pub carry: String,
    parts: Vec<Part>,
}

#[derive(Resource)]
pub struct Looks {
    shapes: IndexMap<String, Vec<Part>>,
    props: IndexMap<String, Prop>,
    poses: IndexMap<String, Pose>,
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

    pub fn has_pose(&self, name: &str) -> bool {
        self.poses.contains_key(name)
    }

    pub(super) fn pose(&self, name: &str) -> &Pose {
        &self.poses[index_of(&self.poses, name)]
    }

    /// A prop, with its place among [`Self::prop_models`].
    pub(super) fn prop(&self, name: &str) -> (usize, &Prop) {
        let index = index_of(&self.props, name);
        (index, &self.props[index])
    }

    pub(super) fn prop_models(&self) -> impl Iterator<Item = Model> {
        self.props
            .values()
            .map(|prop| Model::compose(self, &prop.parts, &Site::level(Vec3::ZERO, Vec2::Y)))
    }

    pub(super) fn model(&self, shape: &str, site: &Site) -> Model {
        Model::compose(self, &self.shapes[index_of(&self.shapes, shape)], site)
    }
}

fn index_of<T>(entries: &IndexMap<String, T>, name: &str) -> usize {
    entries
        .get_index_of(name)
        .or_else(|| entries.get_index_of(FALLBACK))
        .expect("`read` refuses a file with no fallback")
}

fn undefined(file: &'static str, user: &str, name: &str) -> LooksError {
    LooksError::Undefined { file, user: user.into(), name: name.into() }
}

fn read<T: DeserializeOwned>(
    file: &'static str,
    text: &str,
) -> Result<IndexMap<String, T>, LooksError> {
    let entries: IndexMap<String, T> = ron::Options::default()
        .with_default_extension(ron::extensions::Extensions::IMPLICIT_SOME)
        .from_str(text)
        .map_err(|source| LooksError::Malformed { file, source: Box::new(source) })?;
    if !entries.contains_key(FALLBACK) {
        return Err(undefined(file, "an unknown name", FALLBACK));
    }
    Ok(entries)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn unknown_names_fall_back_on_the_general_look() {
        let looks = Looks::built_in().unwrap();
        assert!(std::ptr::eq(looks.pose("juggle"), looks.pose(FALLBACK)));
        assert_eq!(looks.prop("lyre").0, looks.prop(FALLBACK).0);
        let model = looks.model("loom", &Site::level(Vec3::ZERO, Vec2::Y));
        assert!(!model.layers[&Showing::Always].solid.triangles.is_empty());
    }

    #[test]
    fn a_shape_that_contains_itself_is_refused() {
        let error = Looks::parse(
            r#"{"general": [(form: Shape("general"))]}"#,
            r#"{"general": (carry: "general", parts: [])}"#,
            r#"{"general": (keys: [()])}"#,
        );
        assert!(matches!(error, Err(LooksError::Undefined { name, .. }) if name == "general"));
    }
}
