//! Traits, each a few conditionals, and the constants of how feelings sway a choice.

use serde::{Deserialize, Serialize};

use super::actions::Action;
use super::conditionals::{Conditional, Part};
use super::minds::Fact;
use super::reader::{Fields, Value};
use super::scene::{Scene, Vocabulary};
use super::table::{ActionId, CueId, FactId, Table, TraitId};

/// The most traits that one person has.
pub const MOST_TRAITS: usize = 5;
/// A deed must be worth more than this to someone for them to do it with no trait to tempt them.
pub const KEEN: f32 = 0.5;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Trait {
    /// What a visitor is told.
    pub about: String,
    pub rules: Vec<Conditional>,
    /// The actions that its holder may do for the pleasure alone.
    pub temptations: Vec<ActionId>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Character {
    /// The rules that everyone has, unless a trait's entails them.
    pub defaults: Vec<Conditional>,
    /// Seconds that someone will spend for a whole unit of pleasure, or to avoid one of pain.
    pub worth: u32,
    /// The intensity of the motive that a whole unit of pleasure raises.
    pub pull: f32,
    /// Seconds after seeking a pleasure before the next, and the cue that rules them out.
    pub satiety: u32,
    pub not_when: Option<CueId>,
    /// What is stated by skilled work that goes wrong, and by a plan that fails.
    pub botch: Option<FactId>,
    pub setback: Option<FactId>,
    /// What a step that breaks a norm is weighed as.
    pub transgression: Option<FactId>,
    /// The actions that someone may do because they serve a lasting goal, or suit them.
    pub opportunities: Vec<ActionId>,
    /// The intensity of the motive that a direction raises.
    pub obedience: f32,
}

/// How traits are passed on, and which cannot go together.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct TraitPool {
    /// The fewest and the most that someone is born with.
    pub each: (f32, f32),
    /// The chance that one comes from neither parent.
    pub mutation: f32,
    /// For each trait, those that are incompatible with it.
    pub clashes: Table<TraitId, Vec<TraitId>>,
}

fn read_rules(value: Value, names: &Vocabulary, facts: &Table<FactId, Fact>) -> Vec<Conditional> {
    value.list().filter_map(|rule| rule.record(|f| Conditional::read(f, names, facts))).collect()
}

impl Trait {
    pub(super) fn read(f: &mut Fields, names: &Vocabulary, facts: &Table<FactId, Fact>) -> Self {
        let rules = read_rules(f.required("rules"), names, facts);
        Self { about: f.optional("about").text(), rules, temptations: Vec::new() }
    }

    /// The whims that one of its rules could reward.
    pub(super) fn tempting(&self, scene: &Scene) -> Vec<ActionId> {
        let rewards = |action: &Action, rule: &Conditional| {
            rule.parts.contains(&Part::Doer)
                && (scene.emotions[rule.emotion].valence > 0.0) == rule.strength.is_some()
                && rule.facts.iter().all(|fact| action.states.contains(fact))
        };
        whims(scene, |action| self.rules.iter().any(|rule| rewards(action, rule)))
    }
}

/// Of the actions that an object offers, and that move no goods and ask no favour, those that are `wanted`.
fn whims(scene: &Scene, wanted: impl Fn(&Action) -> bool) -> Vec<ActionId> {
    let is_free = |action: &Action| {
        action.spends().chain(action.receives()).next().is_none() && action.tools.is_empty()
    };
    let all = scene.actions.iter().filter(|(_, action)| !action.asks_help(scene));
    let kept =
        all.filter(|&(id, action)| wanted(action) && is_free(action) && scene.is_offered(id));
    kept.map(|(id, _)| id).collect()
}

impl Character {
    pub(super) fn opportunities(scene: &Scene) -> Vec<ActionId> {
        whims(scene, |action| {
            let most = |fact: &Fact| {
                let served = fact.serves.iter().map(|effect| effect.1.max(0.0));
                served.chain(fact.suits.iter().map(|effect| effect.1.abs())).sum::<f32>()
            };
            action.states.iter().map(|&fact| most(&scene.facts[fact])).sum::<f32>() > KEEN
        })
    }

    pub(super) fn read(
        f: &mut Fields,
        names: &Vocabulary,
        facts: &Table<FactId, Fact>,
        traits: &Table<TraitId, Trait>,
    ) -> (Self, TraitPool) {
        let minutes = |value: Value, usual| value.given().map_or(usual, Value::minutes);
        let character = Self {
            defaults: read_rules(f.optional("defaults"), names, facts),
            worth: minutes(f.optional("worth_minutes"), 1200),
            pull: f.optional("pull").number_or(0.4, 0.0..=100.0),
            satiety: minutes(f.optional("satiety_minutes"), 18_000),
            not_when: f.optional("not_when").id_if_kept(&names.cues),
            botch: f.optional("botch").id_if_kept(&names.facts),
            setback: f.optional("setback").id_if_kept(&names.facts),
            transgression: f.optional("transgression").id_if_kept(&names.facts),
            opportunities: Vec::new(),
            obedience: f.optional("obedience").number_or(2.0, 0.01..=100.0),
        };
        let clash = |a: &Trait, b: &Trait| {
            a.rules.iter().any(|one| b.rules.iter().any(|other| one.clashes_with(other)))
        };
        let pool = TraitPool {
            each: f
                .optional("each")
                .given()
                .map_or((0.0, 0.0), |each| each.span(0.0..=MOST_TRAITS as f32)),
            mutation: f.optional("mutation").number(0.0..=1.0),
            clashes: traits.map(|id, own| {
                traits
                    .iter()
                    .filter(|&(other, rules)| other != id && clash(own, rules))
                    .map(|(other, _)| other)
                    .collect()
            }),
        };
        (character, pool)
    }
}

impl TraitPool {
    /// Why one person cannot have all of these.
    pub fn objection(&self, traits: &[TraitId]) -> Option<String> {
        if traits.len() > MOST_TRAITS {
            let names: Vec<_> = traits.iter().map(|&id| self.clashes.name(id)).collect();
            let names = names.join(", ");
            return Some(format!("nobody has more than {MOST_TRAITS} traits; drop one of {names}"));
        }
        let mut pairs = (0..traits.len())
            .flat_map(|last| traits[..last].iter().map(move |&one| (one, traits[last])));
        pairs.find_map(|(one, other)| {
            let [first, second] = [one, other].map(|id| self.clashes.name(id));
            if one == other {
                return Some(format!("`{first}` is given twice"));
            }
            self.clashes[one].contains(&other).then(|| {
                format!("`{first}` and `{second}` are incompatible: they give different feelings for the same deed")
            })
        })
    }
}
