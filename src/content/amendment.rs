//! Changes to a scene that is already loaded, and the scene written out again.

use std::fmt::Display;
use std::rc::Rc;

use super::diagnostics::{SceneError, Source};
use super::files::assemble;
use super::printing::quoted;
use super::scene::{Scene, read_tree};
use super::tree::{Node, Shape};

/// What an editable copy always says in its own file.
pub(super) const RESTATED: [&str; 3] = ["name", "seed", "population"];

/// One value to lay over a scene, as the RON of a scene that has nothing else.
#[derive(Clone, Debug, PartialEq)]
pub struct Amendment(String);

impl Amendment {
    /// `value` is written as RON.
    pub fn new(keys: &[&str], value: impl Display) -> Self {
        let nest = |inner, key: &&str| format!("{{{}: {inner}}}", quoted(key));
        Self(keys.iter().rfold(value.to_string(), nest))
    }
}

fn parse(name: &str, text: &str) -> Result<Node, SceneError> {
    Ok(Node::parse(Rc::new(Source::new(name.into(), text.into())), 0)?)
}

fn parse_whole(name: &str, text: &str) -> Result<Node, SceneError> {
    let mut tree = parse(name, text)?;
    tree.trust_removals();
    Ok(tree)
}

impl Scene {
    /// Reads what [`Self::to_ron`] wrote. Errors blame a file of this `name`.
    pub fn from_ron(name: &str, text: &str) -> Result<Self, SceneError> {
        read_tree(parse_whole(name, text)?)
    }

    /// One file that needs no other: the rules as they were read, with the present seed and
    /// population.
    pub fn to_ron(&self) -> String {
        self.tree(&[]).expect("it was written from a tree").to_ron(0)
    }

    /// Read again from [`Self::to_ron`] with these laid over it, so every check applies.
    pub fn amended(&self, amendments: &[Amendment]) -> Result<Self, SceneError> {
        read_tree(self.tree(amendments)?)
    }

    /// A file that extends the scene `base`, and says only what differs from it.
    pub fn to_ron_extending(&self, base: &str) -> Result<String, SceneError> {
        let mut file = parse("the export", &format!("(extends: {})", quoted(base)))?;
        if let (Shape::Record { entries, .. }, Some(Shape::Record { entries: changes, .. })) =
            (&mut file.shape, self.beyond(assemble(base, &[])?.tree)?.map(|changes| changes.shape))
        {
            entries.extend(changes);
        }
        Ok(file.to_ron(0))
    }

    /// A short, commented file that extends `files`, whose merged tree is `base`.
    pub(super) fn to_editable<'a>(
        &self,
        base: &Node,
        files: impl Iterator<Item = &'a str>,
    ) -> Result<String, SceneError> {
        let mut base = base.clone();
        if let Shape::Record { entries, .. } = &mut base.shape {
            entries.retain(|key, _| !RESTATED.contains(&&key[..]));
        }
        let own = self.beyond(base)?.expect("it has a name").to_ron(0);
        let files: String = files.map(|file| format!("        {},\n", quoted(file))).collect();
        let example = self.needs.iter().next().map_or(String::new(), |(id, need)| {
            format!("    // needs: {{{}: (drain: {})}},\n", quoted(self.needs.name(id)), need.drain)
        });
        Ok(format!(
            "// Your village. The window reloads it whenever you save, and `ubaid check` finds mistakes.\n\
             (\n    // Each file is laid over those before it. Edit them, or say only what differs below.\n    // A value that a later file replaces is marked OVERRULED, with where to edit it.\n    extends: [\n{files}    ],\n\
             {}\n    // For example, with the slashes taken away:\n{example})\n",
            own.trim_matches(['(', ')'])
        ))
    }

    fn beyond(&self, mut base: Node) -> Result<Option<Node>, SceneError> {
        let mut own = self.tree(&[])?;
        [&mut own, &mut base].into_iter().for_each(Node::prune);
        Ok(own.beyond(&base))
    }

    fn tree(&self, amendments: &[Amendment]) -> Result<Node, SceneError> {
        let mut tree = parse_whole("the rules", &self.text)?;
        let own = [
            Amendment::new(&["seed"], self.seed.0),
            Amendment::new(&["population"], self.population),
        ];
        for Amendment(text) in own.iter().chain(amendments) {
            tree.merge(parse("the change", text)?);
        }
        Ok(tree)
    }
}
