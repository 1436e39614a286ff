//! A conditional: from a conjunction of facts with variables to an emotion (Evans, section 4).
//!
//! Its facts are all of one deed, so each variable stands for the deed's doer or its target.

use serde::{Deserialize, Serialize};

use super::diagnostics::unknown;
use super::dimensions::Scale;
use super::founders::Sex;
use super::minds::Fact;
use super::reader::{Fields, Value};
use super::scene::Vocabulary;
use super::table::{CueId, EmotionId, FactId, RoleId, Table};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Conditional {
    /// What the deed must state, with all that this implies. The first is as written.
    pub facts: Vec<FactId>,
    pub sieve: Sieve,
    /// Where the holder of the rule may stand to the deed.
    pub parts: Vec<Part>,
    pub needs_target: bool,
    /// Each claim, with whether it must be true.
    pub tests: Vec<(Claim, bool)>,
    pub emotion: EmotionId,
    pub toward: Option<Party>,
    /// The jump in the emotion; `None` if the rule dissipates it.
    pub strength: Option<f32>,
}

/// A bit for each fact, shared past the 64th: most rules are ruled out of most deeds by one test.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Sieve(u64);

impl Sieve {
    pub fn of(facts: &[FactId]) -> Self {
        Self(facts.iter().fold(0, |bits, fact| bits | 1 << (fact.0 % 64)))
    }

    pub fn may_be_among(self, stated: Self) -> bool {
        self.0 & !stated.0 == 0
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Part {
    Doer,
    Target,
    Witness,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Party {
    Me,
    Doer,
    Target,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Claim {
    Sex(Party, Sex),
    Role(Party, RoleId),
    /// What they are to the holder.
    Tie(Party, Tie),
    /// The holder feels this already, perhaps toward them.
    Feels(EmotionId, Option<Party>),
    /// The deed makes them feel this.
    WillFeel(Party, EmotionId),
    Cue(CueId),
    /// They are markedly toward the high end of a scale, or the low.
    Leans(Party, Scale, bool),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Tie {
    Kin,
    Spouse,
    Stranger,
    Trusted,
    Attractive,
}

const TIES: [(&str, Tie); 5] = [
    ("kin", Tie::Kin),
    ("spouse", Tie::Spouse),
    ("stranger", Tie::Stranger),
    ("trusted", Tie::Trusted),
    ("attractive", Tie::Attractive),
];
const OTHER_WORDS: [&str; 4] = ["female", "male", "feels", "will_feel"];

pub(super) fn built_in_conditions<'a>() -> impl Iterator<Item = &'a str> {
    let ends = Scale::all().flat_map(|scale| [scale.words().low, scale.words().high]);
    TIES.iter().map(|tie| tie.0).chain(OTHER_WORDS).chain(ends)
}

/// `not name(a, b)`.
struct Atom<'a> {
    holds: bool,
    name: &'a str,
    terms: Vec<&'a str>,
    written: Value<'a>,
}

impl<'a> Atom<'a> {
    fn read(written: Value<'a>) -> Option<Self> {
        let text = written.name()?.trim();
        let (holds, text) = text.strip_prefix("not ").map_or((true, text), |rest| (false, rest));
        let (name, terms) = text.split_once('(').unwrap_or((text, ")"));
        let Some(terms) = terms.strip_suffix(')') else {
            written.reject("write a condition as `name(a, b)`, with its closing bracket");
            return None;
        };
        let terms: Vec<_> =
            terms.split(',').map(str::trim).filter(|term| !term.is_empty()).collect();
        if terms.iter().any(|term| term.contains(|c: char| c.is_whitespace() || "()".contains(c))) {
            written.reject("write one condition in each string, with a comma between its terms");
            return None;
        }
        Some(Self { holds, name: name.trim(), terms, written })
    }

    /// Whether it is a condition other than a fact.
    fn is_known(&self, names: &Vocabulary) -> bool {
        built_in_conditions().any(|word| word == self.name)
            || names.roles.entries.id(self.name).is_some()
            || names.cues.entries.id(self.name).is_some()
    }

    /// Whether it speaks of something that the scene has removed.
    fn is_void(&self, names: &Vocabulary) -> bool {
        names.facts.lost(self.name)
            || names.roles.lost(self.name)
            || names.cues.lost(self.name)
            || self.terms.iter().any(|term| names.emotions.lost(term))
    }
}

/// The terms that stand for a deed's doer and its target.
struct Binding<'a>([Option<&'a str>; 2]);

impl Binding<'_> {
    fn party(&self, term: &str) -> Result<Party, String> {
        match self.0.iter().position(|&bound| bound == Some(term)) {
            _ if term == "me" => Ok(Party::Me),
            Some(place) => Ok([Party::Doer, Party::Target][place]),
            None => Err(format!(
                "the variable `{term}` is unbound: it must be the doer or the target of one of this rule's facts"
            )),
        }
    }

    fn claim(&self, atom: &Atom, names: &Vocabulary) -> Result<Claim, String> {
        let emotions = &names.emotions.entries;
        let emotion =
            |name| emotions.id(name).ok_or_else(|| unknown("emotion", name, emotions.names()));
        let tie = TIES.iter().find(|(name, _)| *name == atom.name).map(|tie| tie.1);
        let (role, cue) = (names.roles.entries.id(atom.name), names.cues.entries.id(atom.name));
        Ok(match (atom.name, &atom.terms[..], tie, role, cue) {
            ("female", &[one], ..) => Claim::Sex(self.party(one)?, Sex::Female),
            ("male", &[one], ..) => Claim::Sex(self.party(one)?, Sex::Male),
            ("feels", &[felt], ..) => Claim::Feels(emotion(felt)?, None),
            ("feels", &[felt, one], ..) => Claim::Feels(emotion(felt)?, Some(self.party(one)?)),
            ("will_feel", &[one, felt], ..) if one != "me" => {
                Claim::WillFeel(self.party(one)?, emotion(felt)?)
            }
            (_, &[one], Some(tie), ..) => Claim::Tie(self.party(one)?, tie),
            (_, &[one], _, Some(role), _) => Claim::Role(self.party(one)?, role),
            (_, &[], .., Some(cue)) => Claim::Cue(cue),
            (name, &[one], ..) if let Some((scale, is_high)) = Scale::with_end(name) => {
                match (scale, self.party(one)?) {
                    (Scale::Mood, Party::Doer | Party::Target) => {
                        return Err(format!("only the holder's mood is known: write `{name}(me)`"));
                    }
                    (Scale::Status | Scale::Attraction, Party::Me) => {
                        return Err(format!(
                            "`{name}` says what another is to the holder, so it cannot be of `me`"
                        ));
                    }
                    (_, party) => Claim::Leans(party, scale, is_high),
                }
            }
            (name, ..) if !atom.is_known(names) => {
                let known = (names.facts.entries.names().chain(names.roles.entries.names()))
                    .chain(names.cues.entries.names())
                    .chain(built_in_conditions());
                return Err(unknown("fact", name, known));
            }
            (name, ..) => {
                return Err(format!(
                    "`{name}` does not take these terms; the forms are `female(x)`, `kin(x)`, `ROLE(x)`, `CUE`, \
                     `feels(EMOTION)`, `feels(EMOTION, x)` and `will_feel(x, EMOTION)`"
                ));
            }
        })
    }
}

impl Conditional {
    /// `None` if it is faulty, or speaks of something that the scene has removed.
    pub(super) fn read(
        f: &mut Fields,
        names: &Vocabulary,
        facts: &Table<FactId, Fact>,
    ) -> Option<Self> {
        let (when, feel, end, toward) =
            (f.required("when"), f.optional("feel"), f.optional("end"), f.optional("toward"));
        let strength = f.optional("strength").number_or(0.5, 0.01..=1.0);
        let atoms: Vec<_> = when.list().filter_map(Atom::read).collect();
        if feel.given().is_some() == end.given().is_some() {
            f.whole.reject("a rule has either `feel` or `end`");
        }
        let written = feel.given().unwrap_or(end);
        if atoms.iter().any(|atom| atom.is_void(names)) || names.emotions.lost(written.name()?) {
            return None;
        }

        let (deeds, others): (Vec<_>, Vec<_>) =
            atoms.iter().partition(|atom| facts.id(atom.name).is_some());
        let mut binding = Binding([None; 2]);
        for deed in &deeds {
            let mut named = binding.0.iter_mut().zip(&deed.terms).filter(|(_, term)| **term != "_");
            let is_same_deed = named.all(|(bound, term)| bound.get_or_insert(term) == term);
            let is_reflexive = binding.0[0].is_some() && binding.0[0] == binding.0[1];
            let is_no_variable = |term: &&&str| {
                names.roles.entries.id(term).is_some()
                    || **term != "me" && term.eq_ignore_ascii_case("me")
            };
            if let Some(term) = deed.terms.iter().find(is_no_variable) {
                deed.written.reject(format!("`{term}` would be a variable here: write `me` for the holder, and a role as a condition of its own, as in `ROLE(x)`"));
            } else if !deed.holds || !(1..=2).contains(&deed.terms.len()) {
                deed.written
                    .reject("write a fact as `fact(doer)` or `fact(doer, target)`, with no `not`");
            } else if is_reflexive {
                deed.written.reject("a deed's doer and target must differ");
            } else if !is_same_deed {
                deed.written.reject(
                    "a rule's facts are all of one deed, so they need the same doer and target",
                );
            }
        }
        if deeds.is_empty() && when.all_sound() && others.iter().all(|atom| atom.is_known(names)) {
            when.reject("a rule needs at least one fact, such as `joke(x, me)`");
            return None;
        }
        if toward.name() == Some("me") {
            toward.reject(
                "a feeling is toward someone else; leave `toward` out for one about oneself",
            );
        }
        let report = |value: Value, cause| value.reject(cause);
        let tests = others.iter().filter_map(|atom| {
            Some((
                binding.claim(atom, names).map_err(|cause| report(atom.written, cause)).ok()?,
                atom.holds,
            ))
        });
        let tests = tests.collect();
        let stated = deeds.iter().filter_map(|deed| facts.id(deed.name));
        let facts = Fact::closure(stated, facts);
        Some(Self {
            sieve: Sieve::of(&facts),
            facts,
            parts: match binding.0 {
                [Some("me"), _] => vec![Part::Doer],
                [_, Some("me")] => vec![Part::Target],
                [_, Some(_)] => vec![Part::Witness],
                [_, None] => vec![Part::Target, Part::Witness],
            },
            needs_target: binding.0[1].is_some(),
            tests,
            toward: toward
                .name()
                .and_then(|term| binding.party(term).map_err(|cause| report(toward, cause)).ok()),
            strength: feel.given().map(|_| strength),
            emotion: written.id(&names.emotions)?,
        })
    }

    /// Whether `other`'s condition holds wherever this one's does.
    pub fn entails(&self, other: &Self) -> bool {
        other.facts.iter().all(|fact| self.facts.contains(fact))
            && self.parts.iter().all(|part| other.parts.contains(part))
            && (self.needs_target || !other.needs_target)
            && other.tests.iter().all(|test| self.tests.contains(test))
    }

    /// Whether one person could not hold both: one condition entails the other, for another feeling.
    pub fn clashes_with(&self, other: &Self) -> bool {
        self.strength.is_some()
            && other.strength.is_some()
            && self.emotion != other.emotion
            && (self.entails(other) || other.entails(self))
    }
}
