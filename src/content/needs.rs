//! Needs: reservoirs that drain, and raise goals.

use serde::{Deserialize, Serialize};

use super::forms::{Flow, MotiveCurve};
use super::reader::Fields;
use super::scene::Vocabulary;
use super::table::{CueId, GeneId, NeedId};

/// The fastest that a reservoir can drain, in reservoirs a day.
pub const MAX_DRAIN: f32 = 100.0;

/// A reservoir: 1 is full and 0 is empty.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Need {
    /// Its place in a hierarchy.
    pub tier: String,
    /// What is said of someone whom it moves, such as "is hungry"; empty for plain words.
    pub lack: String,
    pub flow: Flow,
    /// Reservoirs a day. For [`Provisions`], the share of the store that spoils in a day.
    pub drain: f32,
    /// At or below this level the need raises a goal.
    pub critical: f32,
    /// At or above this level the goal ends.
    pub satisfied: f32,
    /// The range that levels are drawn from when a run starts.
    pub start: (f32, f32),
    /// Whether the goal is already raised when a run starts, at midnight.
    pub starts_raised: bool,
    pub motive: MotiveCurve,
    /// How much lower the level feels with each cue at 1; negative where the cue lets it wait.
    pub cues: Vec<(CueId, f32)>,
    /// Needs that silence this one while they are raised.
    pub waits_for: Vec<NeedId>,
    /// Likewise, but only while they are empty.
    pub forgotten_without: Vec<NeedId>,
    /// The most that one plan sets out to refill.
    pub instalment: f32,
    /// Days at level 0 that kill.
    pub fatal_after_days: Option<f32>,
    pub provisions: Option<Provisions>,
    /// Genes that scale the drain, the motive's intensity and the effect of cues.
    pub drain_gene: Option<GeneId>,
    pub motive_gene: Option<GeneId>,
    pub cue_gene: Option<GeneId>,
}

/// Makes a need's level the measure of a villager's store.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Provisions {
    /// The need that the stored goods would meet.
    pub against: NeedId,
    /// How many days' supply counts as full.
    pub days: f32,
}

impl Need {
    pub(super) fn read(f: &mut Fields, names: &Vocabulary) -> Self {
        let (critical, satisfied) = (f.required("critical"), f.required("satisfied"));
        let need = Self {
            drain: f.required("drain").number(0.0..=MAX_DRAIN),
            critical: critical.number(0.0..=1.0),
            satisfied: satisfied.number(0.0..=1.0),
            start: f.optional("start").given().map_or((0.6, 1.0), |start| start.span(0.0..=1.0)),
            starts_raised: f.optional("starts_raised").flag(),
            motive: MotiveCurve::required(f.required("motive")),
            cues: f.optional("cues").keyed(&names.cues, |shift| shift.number(-1.0..=1.0)),
            tier: f.optional("tier").text(),
            lack: f.optional("lack").text(),
            flow: Flow::read(f.optional("flow")),
            waits_for: f.optional("waits_for").ids(&names.needs),
            forgotten_without: f.optional("forgotten_without").kept_ids(&names.needs),
            instalment: f.optional("instalment").number_or(1.0, 0.01..=1.0),
            fatal_after_days: f
                .optional("fatal_after_days")
                .given()
                .map(|days| days.number(0.01..=1000.0)),
            provisions: f.optional("provisions").record(|f| {
                let days = f.required("days").number(0.1..=100.0);
                Some(Provisions { against: f.required("against").id(&names.needs)?, days })
            }),
            drain_gene: f.optional("drain_gene").id(&names.genes),
            motive_gene: f.optional("motive_gene").id(&names.genes),
            cue_gene: f.optional("cue_gene").id(&names.genes),
        };
        if critical.all_sound() && need.critical >= need.satisfied {
            let message = format!(
                "`critical` must be below `satisfied`: they are {} and {}",
                need.critical, need.satisfied
            );
            critical.or_newer(satisfied).reject(message);
        }
        need
    }
}
