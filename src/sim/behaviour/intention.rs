//! What a villager means to do.

use bevy_ecs::prelude::*;
use serde::{Deserialize, Serialize};

use crate::content::{ActionId, EmotionId, NeedId, NormId, ProtocolId, Scene, Tick};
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
    pub is_present: bool,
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
}

impl Intention {
    pub fn none(scene: &Scene) -> Self {
        let retry = vec![Tick(0); scene.needs.len()].into();
        Self { goal: None, strength: 0.0, steps: Steps::new(), next: 0, meeting: None, retry }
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
