//! What minds are made of besides needs: cues, facts, emotions, skills, and how motives compete.

use indexmap::IndexSet;
use serde::{Deserialize, Serialize};

use super::dimensions::Scale;
use super::forms::{Fading, MotiveCurve};
use super::needs::Need;
use super::reader::{Fields, Value};
use super::scene::Vocabulary;
use super::table::{ActionId, AimId, EmotionId, FactId, GeneId, NeedId, Table};

/// A circumstance, from 0 to 1, that is coupled to needs and allows or rules out actions.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub enum Cue {
    /// 0 with the sun at `from` degrees and 1 at `to`; always 0 on the other `side` of the sky.
    Sun {
        from: f32,
        to: f32,
        side: Option<SkySide>,
    },
    /// 1 for a while after the fact is noticed.
    Sight(FactId),
    Feeling(EmotionId),
    /// 1 for someone with no house to go to.
    Homeless,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum SkySide {
    East,
    West,
}

impl Cue {
    pub(super) fn read(value: Value, names: &Vocabulary) -> Self {
        let cue = value.variant(&[
            ("Sun", &|f| {
                let (from, to) = (
                    f.required("from").number(-90.0..=90.0),
                    f.required("to").number(-90.0..=90.0),
                );
                let side = f
                    .optional("side")
                    .variant(&[("East", &|_| SkySide::East), ("West", &|_| SkySide::West)]);
                if from == to && f.whole.all_sound() {
                    f.whole.reject("`from` and `to` must differ");
                }
                Some(Self::Sun { from, to, side })
            }),
            ("Sight", &|f| f.required("fact").id(&names.facts).map(Self::Sight)),
            ("Feeling", &|f| f.required("emotion").id(&names.emotions).map(Self::Feeling)),
            ("Homeless", &|_| Some(Self::Homeless)),
        ]);
        cue.flatten().unwrap_or(Self::Sun { from: 0.0, to: 1.0, side: None })
    }
}

/// Something that a deed makes true, or that can be seen to happen.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Fact {
    /// Itself, and all that is true whenever it is.
    pub implies: Vec<FactId>,
    /// What doing it does for each of the doer's lasting goals, or against it.
    pub serves: Vec<(AimId, f32)>,
    /// How much more it is worth to a doer at the high end of each scale, and less at the low.
    pub suits: Vec<(Scale, f32)>,
    /// The chance that the most imaginative see it, on starting anything out of doors.
    pub imagined: f32,
    /// What someone whom it overwhelms feels near that place ever after, and how strongly.
    pub imprints: Option<(EmotionId, f32)>,
    /// Metres by day.
    pub range: f32,
    /// The chance that someone with a clear view notices it.
    pub noticed: f32,
    /// The emptier this need, the nearer that chance comes to 1.
    pub sharpened_by: Option<NeedId>,
    /// Seconds for which it stays in mind.
    pub seconds: u32,
    /// Jumps in a witness's emotions.
    pub stirs: Vec<(EmotionId, f32)>,
    /// Taken from a witness's reservoirs.
    pub drains: Vec<(NeedId, f32)>,
}

impl Fact {
    /// These, then all that they imply.
    pub(super) fn closure(
        stated: impl IntoIterator<Item = FactId>,
        facts: &Table<FactId, Fact>,
    ) -> Vec<FactId> {
        let mut all: IndexSet<_> = stated.into_iter().collect();
        let mut next = 0;
        while let Some(&fact) = all.get_index(next) {
            all.extend(&facts[fact].implies);
            next += 1;
        }
        all.into_iter().collect()
    }

    pub(super) fn read(f: &mut Fields, names: &Vocabulary) -> Self {
        let scales: Vec<_> = Scale::all().map(|scale| (scale.words().name, scale)).collect();
        Self {
            suits: f.optional("suits").keyed_by("scale", &scales, |by| by.number(-100.0..=100.0)),
            imagined: f.optional("imagined").number(0.0..=1.0),
            range: f.optional("range").number(0.0..=200.0),
            noticed: f.optional("noticed").number_or(1.0, 0.0..=1.0),
            implies: f.optional("implies").kept_ids(&names.facts),
            serves: f
                .optional("serves")
                .keyed_among_kept(&names.goals, |by| by.number(-100.0..=100.0)),
            imprints: f.optional("imprints").record(|f| {
                let strength = f.optional("strength").number_or(0.5, 0.01..=1.0);
                Some((f.required("feel").id_if_kept(&names.emotions)?, strength))
            }),
            sharpened_by: f.optional("sharpened_by").id(&names.needs),
            seconds: f.optional("minutes").given().map_or(600, Value::minutes),
            stirs: f.optional("stirs").keyed(&names.emotions, |jump| jump.number(0.0..=1.0)),
            drains: f.optional("drains").keyed(&names.needs, |amount| amount.number(0.0..=1.0)),
        }
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Emotion {
    /// How good it feels, from -1 to 1.
    pub valence: f32,
    /// How far it draws someone to whom they feel it toward, from -1 to 1.
    pub fondness: f32,
    /// How far it raises someone over whom they feel it toward, from -1 to 1.
    pub dominance: f32,
    pub fading: Fading,
    pub decay_gene: Option<GeneId>,
    /// Without one it acts only through cues.
    pub urge: Option<Urge>,
}

/// An emotion's motive, and the reaction that serves it with no planning.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Urge {
    pub motive: MotiveCurve,
    /// Below this the emotion moves nobody.
    pub calm: f32,
    /// Done at the nearest object that offers it.
    pub reaction: ActionId,
    /// Times the walking speed, on the way there.
    pub pace: f32,
}

impl Emotion {
    pub(super) fn read(f: &mut Fields, names: &Vocabulary) -> Self {
        let (motive, reaction) = (f.optional("motive"), f.optional("reaction"));
        if motive.given().is_some() != reaction.given().is_some() {
            f.whole.reject("an emotion has both a `motive` and a `reaction`, or neither");
        }
        let calm = f.optional("calm").number_or(0.2, 0.01..=1.0);
        let valence = f.optional("valence").number_or(0.0, -1.0..=1.0);
        let pace = f.optional("pace").number_or(1.0, 0.5..=4.0);
        Self {
            fading: Fading {
                max: f.optional("max").number_or(1.0, 0.0..=1.0),
                decay: f.required("decay").number(0.0..=1000.0),
            },
            valence,
            fondness: f.optional("fondness").number_or(valence, -1.0..=1.0),
            dominance: f.optional("dominance").number_or(0.0, -1.0..=1.0),
            decay_gene: f.optional("decay_gene").id(&names.genes),
            urge: MotiveCurve::read(motive)
                .zip(reaction.id(&names.actions))
                .map(|(motive, reaction)| Urge { motive, calm, reaction, pace }),
        }
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Skill {
    /// The logistic rate of learning, for each whole day of practice.
    pub rate: f32,
    pub gene: Option<GeneId>,
    /// The range that skills are drawn from when a run starts.
    pub start: (f32, f32),
    /// The share of an action's time by which no skill and full skill differ.
    pub speed_up: f32,
}

impl Skill {
    /// The factor on an action's time; 1 at a middling `level`.
    pub fn time_factor(&self, level: f32) -> f32 {
        1.0 - self.speed_up * (level - 0.5)
    }

    pub(super) fn read(f: &mut Fields, names: &Vocabulary) -> Self {
        Self {
            rate: f.required("rate").number(0.0..=1000.0),
            gene: f.optional("gene").id(&names.genes),
            start: f.optional("start").given().map_or((0.2, 0.6), |start| start.span(0.0..=1.0)),
            speed_up: f.required("speed_up").number(0.0..=1.5),
        }
    }
}

/// How the motives of needs compete. With no levels they are all equal.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Competition {
    /// The needs at each level of a hierarchy, lowest first.
    pub levels: Vec<Vec<NeedId>>,
    /// What each lower level with an unmet need multiplies a motive by.
    pub damping: f32,
}

impl Competition {
    pub(super) fn read(value: Value, needs: &Table<NeedId, Need>, names: &Vocabulary) -> Self {
        let hierarchy = |f: &mut Fields| {
            let in_tier = |tier: Value| {
                let name = tier.text();
                let members: Vec<_> =
                    needs.iter().filter(|(_, need)| need.tier == name).map(|(id, _)| id).collect();
                if members.is_empty() && tier.all_sound() {
                    tier.reject(format!("no need has the tier `{name}`"));
                }
                members
            };
            let written = f.required("levels");
            let levels: Vec<Vec<_>> =
                written.list().map(|level| level.list().flat_map(in_tier).collect()).collect();
            let misplaced = needs
                .ids()
                .find(|need| levels.iter().flatten().filter(|&other| other == need).count() != 1);
            if let Some(need) = misplaced.filter(|_| written.all_sound()) {
                let (name, tier) = (needs.name(need), &needs[need].tier);
                written.or_newer(names.needs.entries[need]).reject(format!(
                    "the tier of `{name}`, \"{tier}\", must be in exactly one level"
                ));
            }
            Self { levels, damping: f.required("damping").number(0.0..=1.0) }
        };
        value
            .variant(&[("Flat", &|_| Self::default()), ("Hierarchy", &hierarchy)])
            .unwrap_or_default()
    }
}
