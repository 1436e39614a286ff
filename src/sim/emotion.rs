//! PECS's Emotion: feelings that jump when a fact stirs them, and then fade.

use bevy_ecs::prelude::*;
use serde::{Deserialize, Serialize};

use super::VillagerId;
use crate::content::{EmotionId, Fading, Scene, Tick};
use crate::genetics::Genome;

#[derive(Component, Clone, Serialize, Deserialize)]
pub(super) struct Feelings(Box<[Feeling]>);

#[derive(Clone, Serialize, Deserialize)]
struct Feeling {
    /// With this villager's constants.
    fading: Fading,
    /// At whom it was last directed.
    target: Option<VillagerId>,
    value: f32,
    since: Tick,
}

impl Feelings {
    pub fn calm(scene: &Scene, genome: &Genome) -> Self {
        let feelings = scene.emotions.iter().map(|(_, emotion)| {
            let fading = Fading {
                decay: emotion.fading.decay * genome.factor(emotion.decay_gene),
                ..emotion.fading
            };
            Feeling { fading, target: None, value: 0.0, since: Tick(0) }
        });
        Self(feelings.collect())
    }

    /// Takes its constants from other genes, and keeps how it feels.
    pub fn express(&mut self, scene: &Scene, genome: &Genome, now: Tick) {
        let mut fresh = Self::calm(scene, genome);
        for emotion in scene.emotions.ids() {
            fresh.set(emotion, self.value(emotion, now), self.target(emotion), now);
        }
        *self = fresh;
    }

    pub fn set(&mut self, emotion: EmotionId, value: f32, target: Option<VillagerId>, now: Tick) {
        let feeling = &mut self.0[emotion.index()];
        (feeling.value, feeling.since, feeling.target) = (value, now, target);
    }

    pub fn value(&self, emotion: EmotionId, now: Tick) -> f32 {
        let Feeling { fading, value, since, .. } = self.0[emotion.index()];
        fading.after(value, now.days_since(since))
    }

    pub fn target(&self, emotion: EmotionId) -> Option<VillagerId> {
        self.0[emotion.index()].target
    }

    pub fn dissipate(&mut self, emotion: EmotionId) {
        let feeling = &mut self.0[emotion.index()];
        (feeling.value, feeling.target) = (0.0, None);
    }

    pub fn stir(&mut self, emotion: EmotionId, jump: f32, target: Option<VillagerId>, now: Tick) {
        let value = self.value(emotion, now);
        let feeling = &mut self.0[emotion.index()];
        (feeling.value, feeling.since) = (feeling.fading.stirred(value, jump), now);
        feeling.target = target;
    }

    /// PECS's H for an emotion; 0 if it has no motive or has calmed.
    pub fn intensity(&self, scene: &Scene, emotion: EmotionId, now: Tick) -> f32 {
        scene.emotions[emotion].urge.map_or(0.0, |urge| {
            let value = self.value(emotion, now);
            if value < urge.calm { 0.0 } else { urge.motive.intensity(1.0 - value) }
        })
    }
}
