//! The short lines that people say. They change nothing in a run.

use serde::{Deserialize, Serialize};

use super::reader::{Fields, Value};
use super::scene::Vocabulary;
use super::table::{ActionId, AnswerId, EmotionId, RoleId, TraitId};

/// Ways to say one thing, in which `{other}` stands for whom it is said to, `{deed}` for what the
/// speaker is about, and `{pretence}` for something that they are not.
pub type Lines = Vec<String>;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Speech {
    pub doing: Vec<(ActionId, Lines)>,
    /// What those with a trait say during an action instead.
    pub by_trait: Vec<(TraitId, Vec<(ActionId, Lines)>)>,
    /// Likewise for a role, which comes before any trait.
    pub by_role: Vec<(RoleId, Vec<(ActionId, Lines)>)>,
    pub trading: Lines,
    pub answering: Vec<(AnswerId, Lines)>,
    pub feeling: Vec<(EmotionId, Lines)>,
    /// As a feeling is ended.
    pub relief: Vec<(EmotionId, Lines)>,
}

impl Speech {
    pub(super) fn read(f: &mut Fields, names: &Vocabulary) -> Self {
        let lines = |value: Value| {
            value.list().map(|line| line.template(&["other", "deed", "pretence"])).collect()
        };
        let by_action = |value: Value| value.keyed_among_kept(&names.actions, lines);
        Self {
            doing: by_action(f.optional("doing")),
            by_trait: f.optional("by_trait").keyed_among_kept(&names.traits, by_action),
            by_role: f.optional("by_role").keyed_among_kept(&names.roles, by_action),
            relief: f.optional("relief").keyed_among_kept(&names.emotions, lines),
            trading: lines(f.optional("trading")),
            answering: f.optional("answering").keyed_among_kept(&names.answers, lines),
            feeling: f.optional("feeling").keyed_among_kept(&names.emotions, lines),
        }
    }
}

/// With a capital letter.
pub fn capitalised(words: &str) -> String {
    let mut letters = words.chars();
    letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).collect()
}

/// One of the rules' names, as in "an `elder`".
pub(super) fn one_named(name: &str) -> String {
    let article = if name.starts_with(['a', 'e', 'i', 'o', 'u']) { "an" } else { "a" };
    format!("{article} `{name}`")
}
