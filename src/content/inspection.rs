//! A scene with the files that it was read from, to point into them or to copy them.

use std::cmp::Reverse;
use std::collections::{BTreeMap, VecDeque};
use std::path::Path;
use std::rc::Rc;

use itertools::Itertools;

use super::amendment::RESTATED;
use super::diagnostics::{Origin, SceneError, unknown};
use super::doubts::doubts;
use super::files::{Assembled, Merged, Override, assemble};
use super::looks;
use super::printing::quoted;
use super::scene::{Scene, read_tree};
use super::table::RoleId;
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

    /// What is allowed but could never work, such as an item that nobody makes. `founded` are
    /// the roles that its people turn out to have; with none, or with a cast, shares count too.
    pub fn doubts(&self, founded: &[RoleId]) -> Vec<String> {
        let reasoned = doubts(&self.scene, founded)
            .into_iter()
            .chain(looks::undrawn(&self.scene))
            .map(|one| self.point_at(&[&one.keys[0], &one.keys[1]], &one.message));
        reasoned.chain(self.stray_genes()).collect()
    }

    /// A slip in a gene's name makes a new gene, to which no founder gives a value. That shows
    /// nothing where the founders leave most genes out.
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
        let (given, stray): (Vec<_>, Vec<_>) = genetics.genes.names().partition(is_given);
        let is_telling = stray.len() < given.len();
        stray.into_iter().filter(move |_| is_telling).map(move |gene| {
            let slip = unknown("gene", gene, given.iter().copied());
            let hint = slip
                .split_once("; did")
                .map_or(String::new(), |(_, meant)| format!("; did{meant}"));
            self.point_at(
                &["genetics", "genes", gene],
                &format!("no founder has a value for the gene `{gene}`{hint}"),
            )
        })
    }

    /// By the end of each line of a file, its values that a later file replaces, and where. To edit
    /// one would otherwise do nothing, for no reason that could be seen.
    fn overruled(
        &self,
        file: &Merged,
        names: &BTreeMap<&Path, String>,
    ) -> BTreeMap<usize, Vec<String>> {
        let (text, mut notes) = (&file.source.text, BTreeMap::<_, Vec<_>>::new());
        let own = Node::parse(file.source.clone(), 0).expect("it was read before");
        let mut open = VecDeque::from([(&own, &self.assembled.tree, true)]);
        while let Some((own, whole, is_top)) = open.pop_front() {
            let (Shape::Record { entries: own, .. }, Shape::Record { entries: whole, .. }) =
                (&own.shape, &whole.shape)
            else {
                continue;
            };
            for (key, (origin, value)) in own {
                let Some((_, last)) = whole.get(key) else { continue };
                let is_in_scene = is_top && RESTATED.contains(&&key[..]);
                if Rc::ptr_eq(&last.origin.source, &file.source) && !is_in_scene
                    || last.origin.source.layer < file.source.layer
                {
                    open.push_back((value, last, false));
                } else if !last.origin.text().contains("\"...\"") {
                    let later = self.assembled.files.iter().find(|later| {
                        !is_in_scene && Rc::ptr_eq(&later.source, &last.origin.source)
                    });
                    let place = later.map_or("scene.ron", |later| &names[later.identity.as_path()]);
                    let end = text[origin.bytes.end..]
                        .find('\n')
                        .map_or(text.len(), |at| origin.bytes.end + at);
                    notes
                        .entry(end)
                        .or_default()
                        .push(format!("{} in {place}", key.escape_debug()));
                }
            }
        }
        notes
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
            let bases = file
                .bases
                .iter()
                .map(|(bytes, base)| (bytes.clone(), quoted(&names[base.as_path()])));
            let notes = self
                .overruled(file, &names)
                .into_iter()
                .map(|(end, later)| (end..end, format!("  // OVERRULED: {}", later.join("; "))));
            for (bytes, new) in bases.chain(notes).sorted_by_key(|(bytes, _)| Reverse(bytes.start))
            {
                text.replace_range(bytes, &new);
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
