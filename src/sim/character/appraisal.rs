//! Which of someone's rules a deed meets, and so what they feel or expect to feel.

use rand::RngExt;
use smallvec::SmallVec;

use super::Profile;
use crate::content::{
    Claim, Conditional, EmotionId, FactId, MARKED, Part, Party, Scale, Sieve, Tick, Tie, TraitId,
};
use crate::genetics::ADULTHOOD;
use crate::sim::VillagerId;
use crate::sim::actor::AgentReadOnlyItem;
use crate::sim::population::Roster;
use crate::sim::rules::Rules;

/// An emotion this strong counts as felt.
pub const FELT: f32 = 0.15;
/// A liking above this is trust, and kin are trusted until it is as far below 0.
const TRUST: f32 = 0.25;
/// The share of grown outsiders whom someone finds attractive.
const ATTRACTIVE: f32 = 0.35;

#[derive(Clone, Copy, PartialEq)]
pub(in crate::sim) enum Other {
    Nobody,
    /// Whoever is chosen later, which a plan hopes will be the right one.
    Anyone,
    Known(VillagerId),
}

#[derive(Clone, Copy)]
pub(in crate::sim) struct Deed<'a> {
    pub facts: &'a [FactId],
    pub doer: Other,
    pub target: Other,
}

#[derive(Clone, Copy)]
pub(in crate::sim) struct Stirring {
    pub emotion: EmotionId,
    pub toward: Option<VillagerId>,
    /// `None` where it dissipates.
    pub strength: Option<f32>,
    pub cause: FactId,
}

pub(in crate::sim) type Stirrings = SmallVec<Stirring, 4>;

#[derive(Clone, Copy)]
pub(in crate::sim) struct Appraiser<'a, 'w, 's> {
    pub(super) rules: &'a Rules,
    pub(super) roster: &'a Roster,
    /// `None` for someone not yet chosen, who is taken to have no traits.
    pub(super) me: Option<&'a Profile>,
    /// `None` in guessing at another, whose feelings and memories cannot be seen.
    pub(super) mind: Option<&'a AgentReadOnlyItem<'w, 's>>,
    pub(super) now: Tick,
}

impl<'a, 'w, 's> Appraiser<'a, 'w, 's> {
    pub fn new(
        rules: &'a Rules,
        roster: &'a Roster,
        agent: &'a AgentReadOnlyItem<'w, 's>,
        now: Tick,
    ) -> Self {
        Self { rules, roster, me: Some(roster.profile(agent.identity.id)), mind: Some(agent), now }
    }

    /// Another, as far as their character is known.
    pub fn guess_at(&self, other: Other) -> Self {
        let me = if let Other::Known(id) = other { Some(self.roster.profile(id)) } else { None };
        Self { me, mind: None, ..*self }
    }

    /// A rule gives way to a more specific one of its own trait, and a default to any trait's.
    pub fn appraise(&self, deed: Deed) -> Stirrings {
        let me = self.me.map_or(Other::Anyone, |me| Other::Known(me.id));
        let part = match (deed.doer == me, deed.target == me) {
            (true, _) => Part::Doer,
            (_, true) => Part::Target,
            _ => Part::Witness,
        };
        let scene = &self.rules.scene;
        let (stated, mut met) =
            (Sieve::of(deed.facts), SmallVec::<(Option<TraitId>, &Conditional), 8>::new());
        let traits = self
            .me
            .map_or(&[][..], |me| &me.traits)
            .iter()
            .map(|&id| (Some(id), &scene.traits[id].rules));
        for (source, rules) in traits.chain([(None, &scene.character.defaults)]) {
            for rule in rules {
                if rule.sieve.may_be_among(stated) && self.meets(rule, deed, part) {
                    met.push((source, rule));
                }
            }
        }
        if met.is_empty() {
            return Stirrings::new();
        }
        let prevails = |&&(source, rule): &&(Option<TraitId>, &Conditional)| {
            !met.iter().any(|&(other_source, other)| {
                let is_above = source.is_none() && other_source.is_some();
                other.entails(rule) && (is_above || source == other_source && !rule.entails(other))
            })
        };
        let stirring = |&(_, rule): &(_, &Conditional)| Stirring {
            emotion: rule.emotion,
            toward: rule.toward.and_then(|party| self.profile(party, deed)).map(|one| one.id),
            strength: rule.strength,
            cause: rule.facts[0],
        };
        met.iter().filter(prevails).map(stirring).collect()
    }

    fn meets(&self, rule: &Conditional, deed: Deed, part: Part) -> bool {
        // What turns on a partner who is still to be chosen is hoped for if it is good.
        let hope =
            || (self.rules.scene.emotions[rule.emotion].valence > 0.0) == rule.strength.is_some();
        rule.facts.iter().all(|fact| deed.facts.contains(fact))
            && rule.parts.contains(&part)
            && (!rule.needs_target || deed.target != Other::Nobody)
            && rule.tests.iter().all(|&(claim, wanted)| {
                self.judge(claim, deed).map_or_else(hope, |is| is == wanted)
            })
    }

    fn who(&self, party: Party, deed: Deed) -> Other {
        match party {
            Party::Me => self.me.map_or(Other::Anyone, |me| Other::Known(me.id)),
            Party::Doer => deed.doer,
            Party::Target => deed.target,
        }
    }

    fn profile(&self, party: Party, deed: Deed) -> Option<&'a Profile> {
        if let Other::Known(id) = self.who(party, deed) {
            Some(self.roster.profile(id))
        } else {
            None
        }
    }

    /// `None` where it turns on someone who is still to be chosen.
    fn judge(&self, claim: Claim, deed: Deed) -> Option<bool> {
        let about = |party, test: &dyn Fn(&Profile) -> bool| {
            (self.who(party, deed) != Other::Anyone)
                .then(|| self.profile(party, deed).is_some_and(test))
        };
        match claim {
            Claim::Sex(party, sex) => about(party, &|one| one.sex == Some(sex)),
            Claim::Role(party, role) => about(party, &|one| {
                one.role.is_some_and(|own| self.rules.scene.roles[own].is_among(&[role]))
            }),
            Claim::Tie(party, tie) => {
                about(party, &|one| self.me.is_some_and(|me| self.is_tied(me, tie, one)))
            }
            Claim::Leans(party, scale, is_high) => {
                let is_marked = |value: f32| (if is_high { value } else { -value }) >= MARKED;
                let mut bonds =
                    self.mind.iter().flat_map(|mind| &mind.temper.bonds).filter(|(_, relation)| {
                        is_marked(if scale == Scale::Status {
                            relation.status
                        } else {
                            relation.attraction
                        })
                    });
                match (scale, self.who(party, deed)) {
                    (Scale::Dimension(dimension), _) => {
                        about(party, &|one| is_marked(one.dimensions[dimension]))
                    }
                    (Scale::Mood, _) => {
                        Some(self.mind.is_some_and(|mind| is_marked(mind.temper.mood(self.now))))
                    }
                    // They can hope only for what is true of someone whom they know.
                    (_, Other::Anyone) => match bonds.count() {
                        0 => Some(false),
                        count => {
                            self.mind.filter(|mind| mind.temper.bonds.len() == count).map(|_| true)
                        }
                    },
                    (_, other) => Some(bonds.any(|bond| Other::Known(bond.0) == other)),
                }
            }
            Claim::Cue(cue) => Some(self.mind.is_some_and(|mind| mind.percepts.is_present(cue))),
            Claim::Feels(emotion, toward) => {
                let feelings = self.mind.map(|mind| mind.feelings);
                let Some(feelings) =
                    feelings.filter(|feelings| feelings.value(emotion, self.now) >= FELT)
                else {
                    return Some(false);
                };
                toward.map_or(Some(true), |party| {
                    about(party, &|one| feelings.target(emotion) == Some(one.id))
                })
            }
            // One guess deep: nobody guesses at another's guess.
            Claim::WillFeel(party, emotion) => Some(
                self.mind.is_some() && self.who(party, deed) != Other::Nobody && {
                    self.guess_at(self.who(party, deed))
                        .appraise(deed)
                        .iter()
                        .any(|felt| felt.emotion == emotion && felt.strength.is_some())
                },
            ),
        }
    }

    pub fn is_tied(&self, me: &Profile, tie: Tie, other: &Profile) -> bool {
        let (is_kin, liking) = (
            me.home == other.home,
            self.mind.and_then(|mind| mind.temper.relation(other.id)).map(|one| one.attraction),
        );
        match tie {
            Tie::Kin => is_kin,
            Tie::Spouse => me.spouse == Some(other.id),
            Tie::Stranger => !is_kin && liking.is_none(),
            Tie::Trusted => {
                liking.unwrap_or(0.0) > if is_kin { -TRUST } else { TRUST }
                    && !self.mind.is_some_and(|mind| mind.beliefs.distrusts(other.id, self.now))
            }
            Tie::Attractive => {
                let taste = self.rules.scene.seed.named("attraction").numbered(me.id.0.into());
                !is_kin
                    && me.age.min(other.age) >= ADULTHOOD
                    && taste.numbered(other.id.0.into()).stream().random::<f32>() < ATTRACTIVE
            }
        }
    }
}
