//! The constants of deciding and remembering that everyone shares.

use serde::{Deserialize, Serialize};

use super::actions::Exertion;
use super::reader::{Fields, Value};
use super::scene::Vocabulary;
use super::time::DAY;

/// Times are clock seconds.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Behaviour {
    pub walking: Exertion,
    /// How many times stronger a motive must be to take over between two steps of a plan.
    pub commitment_between_steps: f32,
    /// The same in the middle of a step.
    pub commitment_mid_step: f32,
    /// Before a motive with no plan is tried again.
    pub retry: u32,
    /// For which an object found empty is believed to be so.
    pub empty_memory: u32,
    /// Before a thing that has been looked at is novel again.
    pub novelty_memory: u32,
    pub refusal_memory: u32,
    pub offence_memory: u32,
    /// The most states that one search for a plan may expand.
    pub planning_budget: u32,
    /// A step that fails is first tried in another way, before the whole plan is made again.
    pub tries_other_methods: bool,
    /// With none, everyone knows where everything is.
    pub knowledge: Option<Knowledge>,
    pub reflection: Option<Reflection>,
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Knowledge {
    /// How many objects of each kind, the nearest to home, are known when a run starts.
    pub at_start: u8,
    /// Metres within which objects are discovered.
    pub sight: f32,
}

/// What the review at the end of a day changes for the next.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Reflection {
    /// Seconds added to the cost of using an object that failed the villager.
    pub wariness: u32,
    /// What is added to the critical mark of a need that ran empty or had no plan.
    pub foresight: f32,
}

impl Behaviour {
    pub(super) fn read(f: &mut Fields, names: &Vocabulary) -> Self {
        Self {
            walking: f.required("walking").record(|f| Exertion::read(f, names)),
            commitment_between_steps: f.required("commitment_between_steps").number(1.0..=100.0),
            commitment_mid_step: f.required("commitment_mid_step").number(1.0..=100.0),
            retry: f.required("retry_minutes").minutes(),
            empty_memory: f.required("empty_memory_minutes").minutes(),
            novelty_memory: f.required("novelty_memory_minutes").minutes(),
            refusal_memory: f.required("refusal_memory_minutes").minutes(),
            offence_memory: f
                .optional("offence_memory_days")
                .given()
                .map_or(7 * DAY as u32, Value::days),
            planning_budget: f.required("planning_budget").whole(1..=20_000),
            tries_other_methods: f.optional("other_methods").flag(),
            knowledge: f.optional("knowledge").given().map(|value| {
                value.record(|f| Knowledge {
                    at_start: f.required("at_start").whole(0..=100),
                    sight: f.required("sight").number(0.0..=200.0),
                })
            }),
            reflection: f.optional("reflection").given().map(|value| {
                value.record(|f| Reflection {
                    wariness: f.required("wariness_minutes").minutes(),
                    foresight: f.required("foresight").number(0.0..=1.0),
                })
            }),
        }
    }
}
