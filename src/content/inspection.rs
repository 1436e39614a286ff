//! A scene with the files that it was read from, to point into them or to copy them.

use std::collections::BTreeMap;
use std::path::Path;

use super::diagnostics::{Origin, SceneError, unknown};
use super::doubts::doubts;
use super::files::{Assembled, Override, assemble};
use super::printing::quoted;
use super::scene::{Scene, read_tree};
use super::tree::{Node, Shape};

/// The folder of a copy's rule files, beside its scene.
const RULES: &str = "rules";

pub struct Inspection {
    pub scene: Scene,
    assembled: Assembled,
}

impl Inspection {
    /// As [`load`](super::load).
    pub fn new(scene: &str, overrides: &[Override]) -> Result<Self, SceneError> {
        let assembled = assemble(scene, overrides)?;
        Ok(Self { scene: read_tree(assembled.tree.clone())?, assembled })
    }

    /// The deepest of a chain of keys that is written, and its value.
    fn find(&self, keys: &[&str]) -> (&Origin, &Node) {
        let (mut origin, mut node) = (&self.assembled.tree.origin, &self.assembled.tree);
        for key in keys {
            let Shape::Record { entries, .. } = &node.shape else { break };
            let Some((written, child)) = entries.get(*key) else { break };
            // An entry that a later file has changed is shown there.
            let newest = child.newest();
            (origin, node) =
                (if newest.source.layer > written.source.layer { newest } else { written }, child);
        }
        (origin, node)
    }

    /// A message, with the file, the line and the text of the entry that these keys lead to.
    pub fn point_at(&self, keys: &[&str], message: &str) -> String {
        self.find(keys).0.problem(message).render()
    }

    /// What is allowed but could never work, such as an item that nobody makes.
    pub fn doubts(&self) -> Vec<String> {
        let reasoned = doubts(&self.scene)
            .into_iter()
            .map(|one| self.point_at(&[&one.keys[0], &one.keys[1]], &one.message));
        reasoned.chain(self.stray_genes()).collect()
    }

    /// A slip in a gene's name makes a new gene, to which no founder gives a value.
    fn stray_genes(&self) -> impl Iterator<Item = String> {
        let genetics = &self.scene.genetics;
        let is_given = move |gene: &&str| {
            genetics.founders.names().any(|founder| {
                matches!(
                    self.find(&["genetics", "founders", founder, "genes", gene]).1.shape,
                    Shape::Number
                )
            })
        };
        genetics.genes.names().filter(move |gene| !is_given(gene)).map(move |gene| {
            let slip = unknown("gene", gene, genetics.genes.names().filter(is_given));
            let hint = slip
                .split_once("; did")
                .map_or(String::new(), |(_, meant)| format!("; did{meant}"));
            self.point_at(
                &["genetics", "genes", gene],
                &format!("no founder has a value for the gene `{gene}`{hint}"),
            )
        })
    }

    /// Paths and texts for a folder that needs no other: each file with its comments, and first a
    /// short `scene.ron` that extends them all.
    pub fn copy(&self) -> Result<Vec<(String, String)>, SceneError> {
        let mut names = BTreeMap::<&Path, String>::new();
        for file in &self.assembled.files {
            let stem = file.identity.file_stem().unwrap_or_default().to_string_lossy();
            let numbered = (1..).map(|count| {
                if count == 1 { format!("{stem}.ron") } else { format!("{stem}_{count}.ron") }
            });
            let unused = { numbered }
                .find(|name| names.values().all(|taken| !taken.eq_ignore_ascii_case(name)));
            names.insert(&file.identity, unused.expect("the numbers do not end"));
        }
        let copies = self.assembled.files.iter().map(|file| {
            let mut text = file.source.text.clone();
            for (bytes, base) in file.bases.iter().rev() {
                text.replace_range(bytes.clone(), &quoted(&names[base.as_path()]));
            }
            (format!("{RULES}/{}", names[file.identity.as_path()]), text)
        });
        let copies: Vec<_> = copies.collect();
        let top = self
            .scene
            .to_editable(&self.assembled.unchanged, copies.iter().map(|copy| &copy.0[..]))?;
        Ok([("scene.ron".into(), top)].into_iter().chain(copies).collect())
    }
}
