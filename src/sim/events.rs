//! The one stream of typed events that logs and front ends read.

use bevy_ecs::prelude::*;
use serde::{Deserialize, Serialize};

use super::{Goal, OffenceStage, Step, VillagerId};
use crate::content::{
    ActionId, AnswerId, DeedId, EmotionId, FactId, GameId, ItemId, Lodging, NeedId, NormId, RoleId,
    Tick,
};
use crate::planner::NoPlan;
use crate::settlement::ObjectId;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Event {
    pub time: Tick,
    pub villager: VillagerId,
    pub role: RoleId,
    pub what: Happening,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Happening {
    /// A motive has taken over.
    Goal(Goal),
    Plan {
        goal: Goal,
        steps: Box<[Step]>,
    },
    PlanFailed {
        goal: Goal,
        cause: Setback,
    },
    /// An action starts.
    Action(Step),
    /// An action has run to its end and taken effect.
    Done(ActionId),
    /// Asks `partner` to meet; `action` is the host's part.
    Request {
        action: ActionId,
        partner: VillagerId,
    },
    /// Turns `partner` down; `action` is the part that was not done.
    Refusal {
        action: ActionId,
        partner: VillagerId,
        reason: Refusal,
    },
    /// To a request for help, from someone who was free to give one.
    Answer {
        answer: AnswerId,
        asker: VillagerId,
        /// The part that they were asked to take. A saved diary may not say.
        #[serde(default)]
        request: Option<ActionId>,
    },
    /// Hands goods over. The partner's own event tells what came back, unless it was help.
    Trade {
        item: ItemId,
        count: u32,
        partner: VillagerId,
    },
    /// Goods broke or spoiled, an edit took them, or their owner died.
    Loss {
        item: ItemId,
        count: u32,
    },
    /// An edit gave goods, or they were inherited.
    Gain {
        item: ItemId,
        count: u32,
    },
    /// A fact has stirred a feeling, about whoever did it.
    Emotion {
        emotion: EmotionId,
        target: Option<VillagerId>,
        cause: FactId,
    },
    /// A forbidden action was done or, with none, a deadline was missed. Nobody need have seen it.
    Violation {
        norm: NormId,
        action: Option<ActionId>,
    },
    /// An obligation was met.
    Kept(NormId),
    /// The villager saw an offence, or saw it repaid.
    Witness {
        norm: NormId,
        culprit: VillagerId,
        stage: OffenceStage,
    },
    /// The villager heard news of an offence.
    Gossip {
        norm: NormId,
        culprit: VillagerId,
        stage: OffenceStage,
        from: VillagerId,
    },
    /// The villager was judged for breaking this norm.
    Sanction {
        norm: NormId,
        judge: VillagerId,
    },
    /// The day's lessons: objects to be wary of, and needs to see to earlier.
    Reflection {
        objects: Box<[ObjectId]>,
        needs: Box<[NeedId]>,
    },
    /// Of this need.
    Death(NeedId),
    Burial,
    /// An edit has brought them into the village.
    Arrival,
    /// A step has failed, and its task is tried in another way.
    Method {
        failed: Step,
        step: Step,
    },
    /// A deed has ended a feeling.
    Relief {
        emotion: EmotionId,
        target: Option<VillagerId>,
        cause: FactId,
    },
    /// They saw what was not there.
    Imagined(FactId),
    /// They said, falsely, that nothing was left at an object.
    Lie {
        to: VillagerId,
        object: ObjectId,
    },
    /// They took up another's opinion of someone whom they did not know.
    Hearsay {
        from: VillagerId,
        about: VillagerId,
        is_good: bool,
    },
    /// The visitor did something to them.
    Visit {
        deed: DeedId,
        answer: AnswerId,
    },
    /// With whether they saw a sure win, and passed it by.
    Game {
        game: GameId,
        other: VillagerId,
        result: GameResult,
        held_back: bool,
    },
    /// Their household was taken into a house, or turned out of it.
    Moved {
        how: Lodging,
        by: VillagerId,
    },
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum GameResult {
    Won,
    Drew,
    Lost,
}

impl Happening {
    /// Every kind's name in logs and summaries.
    pub const KINDS: [&str; 29] = [
        "goal",
        "plan",
        "plan_failed",
        "action",
        "done",
        "request",
        "refusal",
        "trade",
        "loss",
        "gain",
        "death",
        "emotion",
        "violation",
        "kept",
        "witness",
        "gossip",
        "sanction",
        "reflection",
        "burial",
        "arrival",
        "help",
        "method",
        "relief",
        "imagined",
        "lie",
        "hearsay",
        "visit",
        "game",
        "moved",
    ];

    pub fn kind(&self) -> &'static str {
        Self::KINDS[self.kind_index()]
    }

    pub(super) fn kind_index(&self) -> usize {
        match self {
            Self::Goal(_) => 0,
            Self::Plan { .. } => 1,
            Self::PlanFailed { .. } => 2,
            Self::Action(_) => 3,
            Self::Done(_) => 4,
            Self::Request { .. } => 5,
            Self::Refusal { .. } => 6,
            Self::Trade { .. } => 7,
            Self::Loss { .. } => 8,
            Self::Gain { .. } => 9,
            Self::Death(_) => 10,
            Self::Emotion { .. } => 11,
            Self::Violation { .. } => 12,
            Self::Kept(_) => 13,
            Self::Witness { .. } => 14,
            Self::Gossip { .. } => 15,
            Self::Sanction { .. } => 16,
            Self::Reflection { .. } => 17,
            Self::Burial => 18,
            Self::Arrival => 19,
            Self::Answer { .. } => 20,
            Self::Method { .. } => 21,
            Self::Relief { .. } => 22,
            Self::Imagined(_) => 23,
            Self::Lie { .. } => 24,
            Self::Hearsay { .. } => 25,
            Self::Visit { .. } => 26,
            Self::Game { .. } => 27,
            Self::Moved { .. } => 28,
        }
    }
}

/// Why there is no plan, or why one was given up.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Setback {
    NoPlan(NoPlan),
    /// The stock was gone on arrival.
    Exhausted(ObjectId),
    /// Every slot is taken.
    Crowded(ObjectId),
    /// It was lost or taken after the plan was made.
    Missing(ItemId),
    StoreFull,
    /// Everyone who was asked refused.
    NoPartner,
    /// They did not come by the deadline.
    TimedOut(VillagerId),
    /// They gave up the meeting.
    PartnerLeft(VillagerId),
    /// An edit took away an action or an object that it needed.
    RulesChanged,
}

/// Why an invitation was turned down.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Refusal {
    HasEnough,
    /// They know of an offence that the host has not made good.
    Distrust,
    /// A stronger motive, or another meeting.
    Busy,
    /// Could not be there with the goods by the deadline.
    CannotDeliver,
    /// They were asked for help, and chose not to give it.
    Unwilling,
}

/// Events that the caller has not yet been given.
#[derive(Resource, Default)]
pub(super) struct Journal(pub Vec<Event>);
