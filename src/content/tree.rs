//! RON as a tree that keeps variant names and positions, so that it can be merged and blamed.

use std::rc::Rc;

use indexmap::IndexMap;
use ron2::ast::{Expr, StructBody, StructField};

use super::diagnostics::{Origin, Problem, Source, unknown};

/// In a list, it stands for the entries of the list that it is laid over.
const AS_BEFORE: &str = "...";

#[derive(Clone, Debug)]
pub(super) struct Node {
    pub origin: Origin,
    pub shape: Shape,
}

#[derive(Clone, Debug)]
pub(super) enum Shape {
    /// `None`, and whether there was an entry for it to remove.
    Absent {
        removes: bool,
    },
    Flag(bool),
    /// Its digits are the origin's text.
    Number,
    Text(String),
    /// `[a, b]` or `(a, b)`.
    List(Vec<Node>),
    /// `(a: 1)`, `{"a": 1}`, `Variant(a: 1)` or a bare `Variant`.
    Record {
        variant: Option<String>,
        entries: Entries,
    },
}

/// Each key with where it was written, and its value.
pub(super) type Entries = IndexMap<String, (Origin, Node)>;

impl Node {
    /// Parses `source` from byte `start` on.
    pub fn parse(source: Rc<Source>, start: usize) -> Result<Node, Problem> {
        let parser = Parser { source: &source, start };
        let document = ron2::ast::parse_document(&source.text[start..])
            .map_err(|error| parser.syntax_problem(&error))?;
        match &document.value {
            Some(value) => parser.node(value),
            None => Err(parser
                .origin(&Default::default())
                .problem("this is empty; a value is expected")),
        }
    }

    /// Lays `newer` over this: records merge key by key, and anything else is replaced.
    /// So is a map by `{}`, which could mean nothing else.
    pub fn merge(&mut self, newer: Node) {
        let is_map = newer.origin.text().starts_with('{');
        match (&mut self.shape, newer.shape) {
            (
                Shape::Record { variant, entries },
                Shape::Record { variant: new_variant, entries: new },
            ) if (new_variant.is_none() || *variant == new_variant)
                && !(is_map && new.is_empty()) =>
            {
                for (key, (origin, value)) in new {
                    match entries.get_mut(&key) {
                        Some((_, older)) => older.merge(value),
                        None => drop(entries.insert(key, (origin, value))),
                    }
                }
            }
            (_, shape) => self.replace(Node { origin: newer.origin, shape }),
        }
    }

    fn replace(&mut self, mut newer: Node) {
        if let (Shape::List(older), Shape::List(items)) = (&mut self.shape, &mut newer.shape)
            && let Some(place) = items.iter().position(|item| item.name() == Some(AS_BEFORE))
        {
            items.splice(place..=place, std::mem::take(older));
        }
        // `{}` removes each entry, just as naming them one by one would.
        if let (Shape::Record { entries: older, .. }, Shape::Record { entries, variant: None }) =
            (&mut self.shape, &mut newer.shape)
            && entries.is_empty()
            && newer.origin.text().starts_with('{')
        {
            let removal =
                Node { origin: newer.origin.clone(), shape: Shape::Absent { removes: true } };
            entries.extend(
                older.drain(..).map(|(key, _)| (key, (newer.origin.clone(), removal.clone()))),
            );
        }
        *self = newer;
        if let Shape::Absent { removes } = &mut self.shape {
            *removes = true;
        }
    }

    /// The part of this that was laid on last, which is the one to blame if the parts disagree.
    pub fn newest(&self) -> &Origin {
        let parts: Vec<_> = match &self.shape {
            Shape::List(items) => items.iter().collect(),
            Shape::Record { entries, .. } => entries.values().map(|(_, node)| node).collect(),
            _ => Vec::new(),
        };
        let is_newer = |part: &Origin, than: &Origin| part.source.layer > than.source.layer;
        parts
            .into_iter()
            .map(Node::newest)
            .fold(&self.origin, |newest, part| if is_newer(part, newest) { part } else { newest })
    }

    /// Replaces the value at `path`, whose last key may be new. A number picks from a list.
    pub fn set(&mut self, path: &[Origin], value: Node) -> Result<(), Problem> {
        let [key, rest @ ..] = path else {
            self.replace(value);
            return Ok(());
        };
        match &mut self.shape {
            Shape::Record { entries, .. } => match entries.get_mut(key.text()) {
                Some((_, child)) => child.set(rest, value),
                None if rest.is_empty() => {
                    entries.insert(key.text().to_owned(), (key.clone(), value));
                    Ok(())
                }
                None => Err(key.problem(unknown(
                    "name",
                    key.text(),
                    entries.keys().map(String::as_str),
                ))),
            },
            Shape::List(items) => {
                let count = items.len();
                match key.text().parse().ok().and_then(|index: usize| items.get_mut(index)) {
                    Some(item) => item.set(rest, value),
                    None => {
                        Err(key.problem(format!("this list has {count} entries, numbered from 0")))
                    }
                }
            }
            _ => Err(key.problem(format!("the value before `{}` has no parts", key.text()))),
        }
    }
}

struct Parser<'a> {
    source: &'a Rc<Source>,
    start: usize,
}

impl Parser<'_> {
    fn origin(&self, span: &ron2::error::Span) -> Origin {
        let text = &self.source.text;
        let start = text.floor_char_boundary(self.start + span.start_offset);
        let end = text.ceil_char_boundary(self.start + span.end_offset).max(start);
        Origin { source: self.source.clone(), bytes: start..end }
    }

    fn syntax_problem(&self, error: &ron2::error::Error) -> Problem {
        let origin = self.origin(error.span());
        let text = &self.source.text;
        // An open quote swallows all up to the next one, which may be far away. Text can run over
        // several lines, though, so only a quote that is left over at the end is at fault.
        let code = |end| {
            let lines = text[self.start..end].split_inclusive('\n');
            lines.map(|line| line.split("//").next().unwrap_or(line))
        };
        let is_odd = |line: &&str| line.replace("\\\"", "").matches('"').count() % 2 == 1;
        let is_one_left = code(text.len()).filter(is_odd).count() % 2 == 1;
        let mut lines = code(origin.bytes.end).filter(is_odd).filter(|_| is_one_left);
        if let Some(line) = lines.find(|line| line.ends_with('\n') && !line.contains(['“', '„']))
        {
            let start = line.as_ptr().addr() - text.as_ptr().addr();
            let origin = Origin {
                bytes: start + line.len() - line.trim_start().len()..start + line.len(),
                ..origin
            };
            return origin.problem("a quote (\") on this line is not closed");
        }
        let (before, after) = text.split_at(origin.bytes.start);
        let digit = |c: char| c.is_ascii_digit();
        let hint = if after.starts_with(['“', '”', '‘', '’', '„']) {
            "; use straight quotes (\") in place of curly ones"
        } else if after.starts_with(digit)
            && before.strip_suffix(',').is_some_and(|b| b.ends_with(digit))
            || after.strip_prefix(',').is_some_and(|a| a.starts_with(digit))
                && before.ends_with(digit)
        {
            "; write decimals with a point, not a comma"
        } else if self.start > 0 && !text[self.start..].contains(['"', '(', '[', '{']) {
            "; text needs quotes, as in --set 'name=\"lean year\"'"
        } else if before.ends_with('"') && after.starts_with(char::is_alphanumeric) {
            "; a quote inside text is written \\\""
        } else if after.starts_with('#') {
            "; a comment starts with //"
        } else if self.start == 0
            && before.trim_end().ends_with([')', ','])
            && before.matches('(').count() == before.matches(')').count()
        {
            "; the scene's last bracket is already closed, and all must stand before it"
        } else if after.trim().is_empty() {
            "; a bracket is still open at the end"
        } else {
            ""
        };
        origin.problem(format!("{}{hint}", error.kind()))
    }

    fn node(&self, expr: &Expr) -> Result<Node, Problem> {
        let origin = self.origin(expr.span());
        let record = |variant, entries| Shape::Record { variant, entries };
        let shape = match expr {
            Expr::Bool(flag) => Shape::Flag(flag.value),
            Expr::Number(_) => Shape::Number,
            Expr::String(text) => Shape::Text(text.value.clone()),
            Expr::Option(option) => match &option.value {
                Some(some) => return self.node(&some.expr),
                None => Shape::Absent { removes: false },
            },
            Expr::Seq(list) => self.list(list.items.iter().map(|item| &item.expr))?,
            Expr::Tuple(tuple) => self.list(tuple.elements.iter().map(|item| &item.expr))?,
            Expr::Unit(_) => record(None, Entries::new()),
            Expr::AnonStruct(fields) => record(None, self.fields(&fields.fields)?),
            Expr::Struct(named) => {
                let entries = match &named.body {
                    Some(StructBody::Fields(body)) => self.fields(&body.fields)?,
                    Some(StructBody::Tuple(body)) if !body.elements.is_empty() => {
                        return Err(
                            origin.problem("name each field here, as in `Ring(radius: 1.5)`")
                        );
                    }
                    _ => Entries::new(),
                };
                record(Some(named.name.name.to_string()), entries)
            }
            Expr::Map(map) => {
                let mut entries = Entries::new();
                for entry in &map.entries {
                    let key = self.node(&entry.key)?;
                    let Some(name) = key.name() else {
                        return Err(key.origin.problem("a name in quotes is expected here"));
                    };
                    self.insert(&mut entries, name, key.origin.clone(), &entry.value)?;
                }
                record(None, entries)
            }
            _ => return Err(origin.problem("scenes have no use for this kind of value")),
        };
        Ok(Node { origin, shape })
    }

    fn list<'e>(&self, items: impl Iterator<Item = &'e Expr<'e>>) -> Result<Shape, Problem> {
        items.map(|item| self.node(item)).collect::<Result<_, _>>().map(Shape::List)
    }

    fn fields(&self, fields: &[StructField]) -> Result<Entries, Problem> {
        let mut entries = Entries::new();
        for field in fields {
            self.insert(
                &mut entries,
                &field.name.name,
                self.origin(&field.name.span),
                &field.value,
            )?;
        }
        Ok(entries)
    }

    fn insert(
        &self,
        entries: &mut Entries,
        name: &str,
        key: Origin,
        value: &Expr,
    ) -> Result<(), Problem> {
        match entries.insert(name.to_owned(), (key.clone(), self.node(value)?)) {
            Some(_) => Err(key.problem(format!("`{name}` is given twice"))),
            None => Ok(()),
        }
    }
}

impl Node {
    /// Text, or a bare word: a shell strips the quotes from a `--set`.
    pub fn name(&self) -> Option<&str> {
        match &self.shape {
            Shape::Text(text) => Some(text),
            Shape::Record { variant: Some(word), entries } if entries.is_empty() => Some(word),
            _ => None,
        }
    }
}
