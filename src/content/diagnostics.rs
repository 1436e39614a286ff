//! What is wrong with a scene, and where it was written.

use std::cell::Cell;
use std::ops::Range;
use std::rc::Rc;

use annotate_snippets::{AnnotationKind, Level, Renderer, Snippet};
use itertools::Itertools;

/// The most problems that are kept, and that are shown unless all are asked for.
const MOST_KEPT: usize = 500;
const MOST_SHOWN: usize = 20;
/// A longer line is cut down to the part round the mistake, so that it fits the window too.
const COLUMNS: usize = 80;

/// A file, or the text of one `--set`.
#[derive(Debug)]
pub(super) struct Source {
    pub name: String,
    pub text: String,
    /// Higher for a source that is laid over another.
    pub layer: Cell<usize>,
}

/// A stretch of a source.
#[derive(Clone, Debug)]
pub(super) struct Origin {
    pub source: Rc<Source>,
    pub bytes: Range<usize>,
}

impl Source {
    pub fn new(name: String, text: String) -> Self {
        Self { name, text, layer: Cell::new(usize::MAX) }
    }
}

impl Origin {
    /// As `file:line`.
    pub fn location(&self) -> String {
        let line = 1 + self.source.text[..self.bytes.start].matches('\n').count();
        format!("{}:{line}", self.source.name)
    }

    pub fn text(&self) -> &str {
        &self.source.text[self.bytes.clone()]
    }

    pub fn problem(&self, message: impl Into<String>) -> Problem {
        Problem { origin: self.clone(), message: message.into() }
    }
}

#[derive(Debug)]
pub(super) struct Problem {
    origin: Origin,
    message: String,
}

impl Problem {
    pub fn render(&self) -> String {
        let Origin { source, bytes } = &self.origin;
        let line = self.origin.text().lines().next().unwrap_or("");
        let underline = AnnotationKind::Primary.span(bytes.start..bytes.start + line.len());
        let snippet = Snippet::source(&source.text).path(&source.name).annotation(underline);
        Renderer::plain()
            .term_width(COLUMNS)
            .render(&[Level::ERROR.no_name().primary_title(&self.message).element(snippet)])
    }
}

/// Why a scene could not be loaded.
#[derive(Debug, thiserror::Error)]
pub enum SceneError {
    /// No such file or built-in scene, or one that cannot be read as text.
    #[error("{0}")]
    Unreadable(String),
    /// Each mistake with its file, line and cause, ready to print.
    #[error("{}", first_of(.0))]
    Invalid(Vec<String>),
}

fn first_of(mistakes: &[String]) -> String {
    let more = (mistakes.len() > MOST_SHOWN)
        .then(|| "there are more; `ubaid check` lists them".to_owned());
    mistakes.iter().take(MOST_SHOWN).chain(&more).join("\n\nerror: ")
}

impl From<Vec<Problem>> for SceneError {
    fn from(problems: Vec<Problem>) -> Self {
        Self::Invalid(problems.iter().take(MOST_KEPT).map(Problem::render).collect())
    }
}

impl From<Problem> for SceneError {
    fn from(problem: Problem) -> Self {
        vec![problem].into()
    }
}

/// The known name that `name` is most likely a slip for.
pub(super) fn nearest<'a>(name: &str, known: &[&'a str]) -> Option<&'a str> {
    // Comparing is quadratic in length, and nothing this long is a slip of the hand.
    let name = name.get(..name.floor_char_boundary(64))?.to_lowercase();
    let likeness =
        |other: &str| strsim::normalized_damerau_levenshtein(&name, &other.to_lowercase());
    let best = known.iter().max_by(|a, b| likeness(a).total_cmp(&likeness(b)))?;
    (likeness(best) >= 0.5).then_some(best)
}

/// Says that `name` is no known `what`, and what might have been meant.
pub(crate) fn unknown<'a>(what: &str, name: &str, known: impl Iterator<Item = &'a str>) -> String {
    let known: Vec<_> = known.collect();
    match nearest(name, &known) {
        Some(meant) => format!("unknown {what} `{name}`; did you mean `{meant}`?"),
        None if known.is_empty() => format!("unknown {what} `{name}`; there are none here"),
        None => format!("unknown {what} `{name}`; the choices are {}", known.join(", ")),
    }
}

/// What is wrong with the first `{blank}` in a text that is not one of these.
pub(crate) fn stray_blank(text: &str, blanks: &[&str]) -> Option<String> {
    let mut used = text.split('{').skip(1).filter_map(|rest| Some(rest.split_once('}')?.0));
    let stray = used.find(|word| !blanks.contains(word))?;
    Some(unknown("blank", stray, blanks.iter().copied()))
}
