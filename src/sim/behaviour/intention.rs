//! What a villager means to do.

use bevy_ecs::prelude::*;
use serde::{Deserialize, Serialize};

use crate::content::{
    ActionId, Brief, EmotionId, HOUR, MINUTE, NeedId, NormId, ProtocolId, Scene, Tick,
};
use crate::settlement::ObjectId;
use crate::sim::VillagerId;
use crate::sim::cognition::Steps;
use crate::sim::environment::Seat;
use crate::sim::institution::SessionId;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Goal {
    Need(NeedId),
    /// To react to a feeling.
    Emotion(EmotionId),
    /// To meet an obligation.
    Duty(NormId),
    /// To do this part of something that another is hosting.
    Meeting(ActionId),
    /// To do this, for the feeling that it will bring.
    Pleasure(ActionId),
    /// To follow a direction, of the script or the visitor.
    Directed(Brief),
    /// No motive can be served.
    Pastime,
}

impl Goal {
    /// The name of the motive behind it.
    pub fn name(self, scene: &Scene) -> &str {
        match self {
            Self::Need(need) => scene.needs.name(need),
            Self::Emotion(emotion) => scene.emotions.name(emotion),
            Self::Duty(norm) => scene.norms.name(norm),
            Self::Meeting(_) => "request",
            Self::Pleasure(_) => "pleasure",
            Self::Directed(_) => "direction",
            Self::Pastime => "pastime",
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Step {
    pub action: ActionId,
    pub object: ObjectId,
}

/// One member's record of their part in a run of a protocol.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(in crate::sim) struct Meeting {
    pub session: SessionId,
    pub protocol: ProtocolId,
    pub host: VillagerId,
    /// This member's part.
    pub action: ActionId,
    pub seat: Seat,
    /// By when a guest must be there.
    pub deadline: Option<Tick>,
    /// The host is following a direction, which presses the guest as much.
    pub is_directed: bool,
    pub is_present: bool,
}

/// Seconds between tries at a direction, and after which it is given up.
const DIRECTION_RETRY: u64 = 5 * MINUTE;
const DIRECTION_LASTS: u64 = 3 * HOUR;

#[derive(Clone, Copy, Serialize, Deserialize)]
pub(in crate::sim) struct Direction {
    pub brief: Brief,
    /// With none, any partner is the actor's own choice.
    pub with: Option<VillagerId>,
    given: Tick,
    pub retry: Tick,
}

impl Direction {
    pub fn new(brief: Brief, with: Option<VillagerId>, now: Tick) -> Self {
        Self { brief, with, given: now, retry: now }
    }
}

#[derive(Component, Clone, Serialize, Deserialize)]
pub(in crate::sim) struct Intention {
    /// Outlasts a plan: a goal may take several.
    pub goal: Option<Goal>,
    /// The motive's intensity when the plan was made. A motive fades as it is served, and the
    /// plan would otherwise be dropped half done.
    pub strength: f32,
    pub steps: Steps,
    /// The index of the step under way.
    pub next: u16,
    pub meeting: Option<Meeting>,
    /// For each need, when it may next be planned for.
    pub retry: Box<[Tick]>,
    /// What was left of a plan that has just failed, until the next decision.
    pub broken_off: Steps,
    /// The first is the one being followed.
    pub directions: Vec<Direction>,
    /// The visitor has taken them over, and they do nothing unbidden.
    pub is_held: bool,
}

impl Intention {
    pub fn none(scene: &Scene) -> Self {
        let retry = vec![Tick(0); scene.needs.len()].into();
        Self {
            goal: None,
            strength: 0.0,
            steps: Steps::new(),
            next: 0,
            meeting: None,
            retry,
            broken_off: Steps::new(),
            directions: Vec::new(),
            is_held: false,
        }
    }

    /// Whom they have been told to do an action with.
    pub fn directed_partner(&self, scene: &Scene, action: ActionId) -> Option<VillagerId> {
        self.directions
            .first()
            .filter(|direction| direction.brief.is_met_by(action, &scene.actions[action]))?
            .with
    }

    /// It has been followed.
    pub fn end_direction(&mut self) {
        if self.goal.take_if(|goal| matches!(goal, Goal::Directed(_))).is_some() {
            self.directions.remove(0);
        }
    }

    /// It was put off, but was turned down for good.
    pub fn drop_direction(&mut self, now: Tick) {
        if self.directions.first().is_some_and(|direction| now < direction.retry) {
            self.directions.remove(0);
        }
    }

    /// It cannot be followed just now.
    pub fn put_off_direction(&mut self, now: Tick) {
        self.goal.take_if(|goal| matches!(goal, Goal::Directed(_)));
        let Some(direction) = self.directions.first_mut() else { return };
        direction.retry = now + DIRECTION_RETRY;
        if now - direction.given >= DIRECTION_LASTS {
            self.directions.remove(0);
        }
    }

    pub fn forget_directions(&mut self) {
        self.directions.clear();
        self.goal = None;
    }

    pub fn step(&self) -> Option<Step> {
        self.steps.get(usize::from(self.next)).copied()
    }

    pub fn drop_plan(&mut self) {
        self.steps.clear();
        self.next = 0;
        self.meeting = None;
    }
}
