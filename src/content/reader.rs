//! Reads typed, range-checked values from the tree, collecting every problem on the way.
//!
//! A bad value is reported and read as a harmless stand-in, so that reading can go on.

use std::cell::RefCell;
use std::ops::RangeInclusive;

use super::diagnostics::{Origin, Problem, SceneError, nearest, stray_blank, unknown};
use super::table::{Id, Table, ids};
use super::time::{DAY, MINUTE, TimeOfDay};
use super::tree::{Entries, Node, Shape};

/// The most entries in one table or list.
const MAX_ENTRIES: usize = 1000;

ids! {
    /// A place in a map whose entries need no id of their own.
    EntryId(u16);
}

#[derive(Clone, Copy)]
pub(crate) struct Value<'a> {
    /// `None` where a field was left out, or its record could not be read.
    node: Option<&'a Node>,
    problems: &'a RefCell<Vec<Problem>>,
}

/// The entries of one table before they are read: enough to turn names into ids.
pub(crate) struct Names<'a, I> {
    what: &'static str,
    pub entries: Table<I, Value<'a>>,
    removed: Vec<(&'a str, &'a Origin)>,
}

impl<'a, I: Id> Names<'a, I> {
    pub fn read<T>(&self, mut read: impl FnMut(&mut Fields<'a>) -> T) -> Table<I, T> {
        self.entries.map(|id, value| {
            // A slip in the name of an entry that is to be changed makes a new one, which lacks much.
            let hint = || {
                let others: Vec<_> = self.entries.names().take(id.index()).collect();
                let meant = nearest(self.entries.name(id), &others);
                meant.map_or(String::new(), |meant| {
                    format!("; or did you mean to change `{meant}`?")
                })
            };
            value.record_hinting(&mut read, hint)
        })
    }

    /// Whether a scene had this name, and removed it.
    pub fn lost(&self, name: &str) -> bool {
        self.removed.iter().any(|&(removed, _)| removed == name)
    }

    fn find(&self, name: &str) -> Result<I, String> {
        self.entries.id(name).ok_or_else(|| {
            match self.removed.iter().find(|&&(removed, _)| removed == name) {
                Some((_, at)) => format!(
                    "the {} `{name}` is removed at {}, so remove or replace this use of it too",
                    self.what,
                    at.location()
                ),
                None => unknown(self.what, name, self.entries.names()),
            }
        })
    }
}

/// What `read` makes of a whole file, or every problem that it met.
pub(super) fn read_file<T>(
    tree: &Node,
    read: impl for<'a> FnOnce(&mut Fields<'a>) -> T,
) -> Result<T, SceneError> {
    let problems = RefCell::new(Vec::new());
    let value = Value { node: Some(tree), problems: &problems }.record(read);
    let problems = problems.into_inner();
    if problems.is_empty() { Ok(value) } else { Err(problems.into()) }
}

/// The same for a file that is no scene: one on disk, or else the `built_in` text of that name.
#[cfg(feature = "view")]
pub(crate) fn read_document<T>(
    name: &str,
    built_in: Option<&str>,
    read: impl for<'a> FnOnce(&mut Fields<'a>) -> T,
) -> Result<T, SceneError> {
    let source = match built_in {
        Some(text) => {
            super::diagnostics::Source::new(format!("{name}.ron (built in)"), text.into())
        }
        None => super::files::read_source(name.as_ref()).map_err(SceneError::Unreadable)?,
    };
    read_file(&Node::parse(source.into(), 0)?, read)
}

impl<'a> Value<'a> {
    fn child(self, node: &'a Node) -> Self {
        Self { node: Some(node), ..self }
    }

    /// This value, if it was written.
    pub fn given(self) -> Option<Self> {
        self.node.map(|_| self)
    }

    pub fn reject(self, message: impl Into<String>) {
        if let Some(node) = self.node {
            self.problems.borrow_mut().push(node.newest().problem(message));
        }
    }

    /// Whichever of two values that disagree was laid on last.
    pub fn or_newer(self, other: Self) -> Self {
        let layer = |value: Self| value.node.map(|node| node.newest().source.layer.get());
        if layer(other) > layer(self) { other } else { self }
    }

    /// Where it was last changed, as `file:line`.
    pub fn location(self) -> String {
        self.node.map(|node| node.newest().location()).unwrap_or_default()
    }

    /// Whether the scene is sound so far. Checks across values wait for that, so that they
    /// never blame a stand-in.
    pub fn all_sound(self) -> bool {
        self.problems.borrow().is_empty()
    }

    fn expect<T>(self, what: &str, read: impl FnOnce(&'a Node) -> Option<T>) -> Option<T> {
        let value = read(self.node?);
        if value.is_none() {
            self.reject(format!("{what} is expected here"));
        }
        value
    }

    /// A number within `range`; the range's start where it is left out.
    pub fn number(self, range: RangeInclusive<f32>) -> f32 {
        self.number_called("a number", range)
    }

    /// As [`Self::number`], with other words for it in an error.
    pub fn number_called(self, what: &str, range: RangeInclusive<f32>) -> f32 {
        let what = format!("{what} from {} to {}", range.start(), range.end());
        let read = |node: &Node| {
            ron::from_str::<f32>(node.origin.text()).ok().filter(|n| range.contains(n))
        };
        self.expect(&what, read).unwrap_or(*range.start())
    }

    pub fn number_or(self, default: f32, range: RangeInclusive<f32>) -> f32 {
        self.given().map_or(default, |value| value.number(range))
    }

    /// A whole number within `range`; the range's start where it is left out.
    pub fn whole<T>(self, range: RangeInclusive<T>) -> T
    where
        T: Copy + PartialOrd + std::fmt::Display + TryFrom<u64>,
    {
        let what = format!("a whole number from {} to the limit of {}", range.start(), range.end());
        let read = |node: &Node| {
            let digits = node.origin.text();
            let number = ron::from_str::<u64>(digits.strip_suffix(".0").unwrap_or(digits)).ok()?;
            T::try_from(number).ok().filter(|number| range.contains(number))
        };
        self.expect(&what, read).unwrap_or(*range.start())
    }

    /// A time written in minutes, up to a month, as clock seconds. Nothing takes less than a tick.
    pub fn minutes(self) -> u32 {
        ((self.number(0.0..=43_200.0) * MINUTE as f32).round() as u32).max(1)
    }

    /// A time written in days, as clock seconds.
    pub fn days(self) -> u32 {
        (self.number(0.01..=10_000.0) * DAY as f32).round() as u32
    }

    /// `(low, high)`, both within `range`.
    pub fn span(self, range: RangeInclusive<f32>) -> (f32, f32) {
        let ends: Vec<_> = self.list().map(|end| end.number(range.clone())).collect();
        match ends[..] {
            [low, high] if low <= high => (low, high),
            _ => {
                if self.all_sound() {
                    self.reject("two numbers are expected here, the lower first");
                }
                range.into_inner()
            }
        }
    }

    /// A list of numbers, each within its own range. `what` shows their order in an error.
    pub fn numbers<const N: usize>(self, what: &str, ranges: [RangeInclusive<f32>; N]) -> [f32; N] {
        let items = self.expect(&format!("`{what}`"), |node| match &node.shape {
            Shape::List(items) if items.len() == N => Some(items),
            _ => None,
        });
        std::array::from_fn(|index| {
            Self { node: items.map(|items| &items[index]), ..self }.number(ranges[index].clone())
        })
    }

    /// False where it is left out.
    pub fn flag(self) -> bool {
        let read = |node: &Node| if let Shape::Flag(flag) = node.shape { Some(flag) } else { None };
        self.expect("`true` or `false`", read).unwrap_or(false)
    }

    pub fn text(self) -> String {
        self.expect("text in quotes", Node::name).unwrap_or("").to_owned()
    }

    /// Text in which only these words may stand in braces.
    pub fn template(self, blanks: &[&str]) -> String {
        let text = self.text();
        stray_blank(&text, blanks).into_iter().for_each(|stray| self.reject(stray));
        text
    }

    pub fn time_of_day(self) -> Option<TimeOfDay> {
        self.name()?.parse().map_err(|cause| self.reject(cause)).ok()
    }

    /// `None` where it is left out, or is no name.
    pub fn name(self) -> Option<&'a str> {
        self.expect("a name in quotes", Node::name)
    }

    /// The entry of `names` that this names.
    pub fn id<I: Id>(self, names: &Names<I>) -> Option<I> {
        names.find(self.name()?).map_err(|message| self.reject(message)).ok()
    }

    /// The entry that this names in a table that has been read already.
    #[cfg(feature = "view")]
    pub fn id_in<I: Id, T>(self, table: &Table<I, T>, what: &str) -> Option<I> {
        let name = self.name()?;
        let id = table.id(name);
        if id.is_none() {
            self.reject(unknown(what, name, table.names()));
        }
        id
    }

    /// As [`Self::id`], passing over a name that the scene has removed.
    pub fn id_if_kept<I: Id>(self, names: &Names<I>) -> Option<I> {
        self.name().filter(|name| !names.lost(name)).and_then(|_| self.id(names))
    }

    pub fn kept_ids<I: Id>(self, names: &Names<I>) -> Vec<I> {
        self.list().filter_map(|name| name.id_if_kept(names)).collect()
    }

    pub fn ids<I: Id>(self, names: &Names<I>) -> Vec<I> {
        self.list().filter_map(|name| name.id(names)).collect()
    }

    pub fn list(self) -> impl Iterator<Item = Value<'a>> {
        let what = format!("a list in square brackets, of at most {MAX_ENTRIES} entries,");
        let items = self.expect(&what, |node| match &node.shape {
            Shape::List(items) if items.len() <= MAX_ENTRIES => Some(items),
            _ => None,
        });
        items.into_iter().flatten().map(move |item| self.child(item))
    }

    fn entries(self) -> Option<&'a Entries> {
        let what = format!(
            "a record such as (minutes: 5), or a map such as {{\"fish\": 1}} with at most {MAX_ENTRIES} entries,"
        );
        self.expect(&what, |node| match &node.shape {
            Shape::Record { entries, .. } if entries.len() <= MAX_ENTRIES => Some(entries),
            _ => None,
        })
    }

    /// A map whose keys define new names for a `what`.
    pub fn names<I: Id>(self, what: &'static str) -> Names<'a, I> {
        let (absent, present): (Vec<_>, Vec<_>) = self
            .entries()
            .into_iter()
            .flatten()
            .partition(|(_, (_, node))| matches!(node.shape, Shape::Absent { .. }));
        let entries: Table<I, _> =
            present.into_iter().map(|(name, (_, node))| (name.clone(), self.child(node))).collect();
        for (name, (key, node)) in &absent {
            if matches!(node.shape, Shape::Absent { removes: false }) {
                self.problems.borrow_mut().push(key.problem(unknown(what, name, entries.names())));
            }
        }
        let removed =
            absent.into_iter().map(|(name, (_, node))| (name.as_str(), &node.origin)).collect();
        Names { what, entries, removed }
    }

    /// A map of records whose names nothing else refers to.
    pub fn named_records<T>(
        self,
        what: &'static str,
        read: impl Fn(&str, &mut Fields<'a>) -> Option<T>,
    ) -> Vec<T> {
        let table = self.names::<EntryId>(what).entries;
        table.iter().filter_map(|(id, value)| value.record(|f| read(table.name(id), f))).collect()
    }

    /// A map whose keys are among `names`.
    pub fn keyed<I: Id, T>(
        self,
        names: &Names<I>,
        read: impl FnMut(Value<'a>) -> T,
    ) -> Vec<(I, T)> {
        self.keyed_where(|_| true, names, read)
    }

    /// The same, passing over the names that the scene has removed.
    pub fn keyed_among_kept<I: Id, T>(
        self,
        names: &Names<I>,
        read: impl FnMut(Value<'a>) -> T,
    ) -> Vec<(I, T)> {
        self.keyed_where(|name| !names.lost(name), names, read)
    }

    /// A map whose keys are among some fixed words for a `what`.
    pub fn keyed_by<K: Copy, T>(
        self,
        what: &str,
        keys: &[(&str, K)],
        read: impl Fn(Value<'a>) -> T,
    ) -> Vec<(K, T)> {
        let entries = self.entries().into_iter().flatten();
        let given = entries.filter(|(_, (_, node))| !matches!(node.shape, Shape::Absent { .. }));
        let entry = |(name, (key, node)): (&String, &'a (Origin, Node))| {
            let found = keys.iter().find(|(known, _)| known == name);
            if found.is_none() {
                let message = unknown(what, name, keys.iter().map(|&(known, _)| known));
                self.problems.borrow_mut().push(key.problem(message));
            }
            Some((found?.1, read(self.child(node))))
        };
        given.filter_map(entry).collect()
    }

    fn keyed_where<I: Id, T>(
        self,
        is_wanted: impl Fn(&str) -> bool,
        names: &Names<I>,
        mut read: impl FnMut(Value<'a>) -> T,
    ) -> Vec<(I, T)> {
        let mut found = Vec::new();
        let entries = self.entries().into_iter().flatten();
        for (name, (key, node)) in entries.filter(|(name, _)| is_wanted(name)) {
            match names.find(name) {
                _ if matches!(node.shape, Shape::Absent { removes: true }) => {}
                Ok(_) if matches!(node.shape, Shape::Absent { .. }) => {}
                Ok(id) => found.push((id, read(self.child(node)))),
                Err(message) => self.problems.borrow_mut().push(key.problem(message)),
            }
        }
        found
    }

    /// Reads a record, then reports the fields that `read` missed or did not ask for.
    pub fn record<T>(self, read: impl FnOnce(&mut Fields<'a>) -> T) -> T {
        self.record_hinting(read, String::new)
    }

    fn record_hinting<T>(
        self,
        read: impl FnOnce(&mut Fields<'a>) -> T,
        hint: impl FnOnce() -> String,
    ) -> T {
        let mut fields =
            Fields { whole: self, entries: self.entries(), asked: Vec::new(), missing: Vec::new() };
        let value = read(&mut fields);
        for (name, (key, _)) in fields.entries.into_iter().flatten() {
            if !fields.asked.contains(&name.as_str()) {
                let meant = nearest(name, &fields.asked);
                fields.missing.retain(|&missing| Some(missing) != meant);
                let message = unknown("field", name, fields.asked.iter().copied());
                self.problems.borrow_mut().push(key.problem(message));
            }
        }
        if !fields.missing.is_empty() {
            self.reject(format!("missing here: `{}`{}", fields.missing.join("`, `"), hint()));
        }
        value
    }

    /// Reads one of `variants`, each with a reader for its fields.
    pub fn variant<T>(self, variants: &[(&str, &dyn Fn(&mut Fields<'a>) -> T)]) -> Option<T> {
        let names = || variants.iter().map(|&(name, _)| name);
        let what = format!("one of {}", names().collect::<Vec<_>>().join(", "));
        let name = self.expect(&what, |node| match &node.shape {
            Shape::Record { variant, .. } => variant.as_deref(),
            _ => None,
        })?;
        let found = variants.iter().find(|&&(known, _)| known == name);
        if found.is_none() {
            self.reject(unknown("form", name, names()));
        }
        found.map(|(_, read)| self.record(read))
    }
}

pub(crate) struct Fields<'a> {
    /// The record itself, to blame when its fields disagree.
    pub whole: Value<'a>,
    entries: Option<&'a Entries>,
    asked: Vec<&'static str>,
    missing: Vec<&'static str>,
}

impl<'a> Fields<'a> {
    pub fn optional(&mut self, name: &'static str) -> Value<'a> {
        self.asked.push(name);
        let node = self.entries.and_then(|entries| entries.get(name)).map(|(_, node)| node);
        Value {
            node: node.filter(|node| !matches!(node.shape, Shape::Absent { .. })),
            ..self.whole
        }
    }

    pub fn required(&mut self, name: &'static str) -> Value<'a> {
        let value = self.optional(name);
        if value.node.is_none() && self.entries.is_some() {
            self.missing.push(name);
        }
        value
    }
}
