//! Writes a tree back as RON, whole or as what differs from another.

use super::tree::{Entries, Node, Shape};

/// Columns within which a value stays on one line.
const WIDTH: usize = 100;

impl Node {
    /// Forgets the entries that are `None`.
    pub fn prune(&mut self) {
        self.sift(&|_| false);
    }

    /// Of those, keeps the ones that removed something, whose uses are passed over for that reason.
    pub fn keep_removals(&mut self) {
        self.sift(&|removes| *removes);
    }

    /// For a file that stands on no other: its `None`s record what was removed in making it.
    pub fn trust_removals(&mut self) {
        self.sift(&|removes| {
            *removes = true;
            true
        });
    }

    fn sift(&mut self, keep: &impl Fn(&mut bool) -> bool) {
        match &mut self.shape {
            Shape::List(items) => items.iter_mut().for_each(|item| item.sift(keep)),
            Shape::Record { entries, .. } => entries.retain(|_, (_, node)| {
                node.sift(keep);
                if let Shape::Absent { removes } = &mut node.shape { keep(removes) } else { true }
            }),
            _ => {}
        }
    }

    /// What must be laid over `base` to give this; `None` if they are the same. Both are pruned.
    pub fn beyond(&self, base: &Node) -> Option<Node> {
        match (&self.shape, &base.shape) {
            (Shape::Record { variant, entries }, Shape::Record { variant: was, entries: old })
                if variant == was =>
            {
                let changed = entries.iter().filter_map(|(key, (origin, node))| {
                    let node = old.get(key).map_or(Some(node.clone()), |old| node.beyond(&old.1));
                    Some((key.clone(), (origin.clone(), node?)))
                });
                let removed = old.iter().filter(|(key, _)| !entries.contains_key(*key));
                let removed = removed.map(|(key, (origin, node))| {
                    let absent = Node { shape: Shape::Absent { removes: true }, ..node.clone() };
                    (key.clone(), (origin.clone(), absent))
                });
                let entries: Entries = changed.chain(removed).collect();
                let is_changed = !entries.is_empty();
                let shape = Shape::Record { variant: variant.clone(), entries };
                is_changed.then(|| Node { origin: self.origin.clone(), shape })
            }
            _ => (self.to_ron(0) != base.to_ron(0)).then(|| self.clone()),
        }
    }

    /// As it is written `depth` levels in.
    pub fn to_ron(&self, depth: usize) -> String {
        let (opening, parts, closing): (String, Vec<_>, _) = match &self.shape {
            Shape::Absent { .. } => return "None".into(),
            Shape::Flag(flag) => return flag.to_string(),
            Shape::Number => return self.origin.text().into(),
            Shape::Text(text) => return quoted(text),
            Shape::Record { variant: Some(word), entries } if entries.is_empty() => {
                return word.clone();
            }
            Shape::List(items) => {
                let parts = items.iter().map(|item| item.to_ron(depth + 1)).collect();
                let is_tuple = items.len() > 1 && self.origin.text().starts_with('(');
                if is_tuple { ("(".into(), parts, ')') } else { ("[".into(), parts, ']') }
            }
            Shape::Record { variant, entries } => {
                let is_map = variant.is_none()
                    && (depth > 0 && self.origin.text().starts_with('{')
                        || !entries.keys().all(|key| is_word(key)));
                let parts = entries.iter().map(|(key, (_, node))| {
                    let key = if is_map { quoted(key) } else { key.clone() };
                    format!("{key}: {}", node.to_ron(depth + 1))
                });
                let name = variant.as_deref().unwrap_or("");
                let (opening, closing) =
                    if is_map { ("{".into(), '}') } else { (format!("{name}("), ')') };
                (opening, parts.collect(), closing)
            }
        };
        let indent = "    ".repeat(depth);
        let length: usize = parts.iter().map(|part| part.len() + 2).sum();
        if depth > 0 && indent.len() + length <= WIDTH && !parts.iter().any(|p| p.contains('\n')) {
            return format!("{opening}{}{closing}", parts.join(", "));
        }
        let lines: String = parts.iter().map(|part| format!("{indent}    {part},\n")).collect();
        format!("{opening}\n{lines}{indent}{closing}")
    }
}

pub(super) fn quoted(text: &str) -> String {
    ron::to_string(text).expect("any text can be written")
}

fn is_word(key: &str) -> bool {
    key.starts_with(|first: char| first.is_ascii_alphabetic())
        && key.chars().all(|letter| letter.is_ascii_alphanumeric() || letter == '_')
}
