//! Lasting knowledge: where things are, skill at work, and the lessons of yesterday.

use bevy_ecs::prelude::*;
use rand::RngExt;
use serde::{Deserialize, Serialize};
use smallvec::SmallVec;

use crate::content::{Action, DAY, Dimension, Flow, Scene, Seed, Tick};
use crate::genetics::Genome;
use crate::settlement::{ObjectId, Waypoint};
use crate::sim::rules::Rules;
use crate::sim::status::Identity;

/// The share by which the greatest perfectionist takes longer over skilled work.
const PAINS: f32 = 0.15;

#[derive(Component, Clone, Serialize, Deserialize)]
pub(in crate::sim) struct Knowledge {
    /// The shared objects of their quarter that they have not seen or been told of: a bit for each,
    /// counting from the quarter's first object.
    unknown: Box<[u64]>,
    first_object: u32,
    /// One level for each skill.
    pub skills: Box<[f32]>,
    /// Objects that have failed them since they last reflected, and that had failed them before that.
    pub(super) setbacks: SmallVec<ObjectId, 4>,
    pub wary_of: SmallVec<ObjectId, 4>,
    pub(super) reflected: Tick,
}

impl Knowledge {
    pub fn at_start(rules: &Rules, who: &Identity, here: Waypoint, seed: Seed) -> Self {
        let (scene, settlement) = (&rules.scene, &rules.settlement);
        let objects = &settlement.quarters[who.quarter.index()].objects;
        let mut unknown = vec![0; objects.len().div_ceil(64)];
        if let Some(knowledge) = scene.behaviour.knowledge {
            let home =
                who.home.house().map_or(here, |house| settlement.hearth(who.quarter, house).via);
            for kind in scene.objects.ids() {
                let mut shared = settlement.shared(who.quarter, kind).to_vec();
                shared.sort_by_key(|&(_, anchor)| {
                    settlement.ways(who.quarter).decimetres(home, anchor)
                });
                for (object, _) in shared.iter().skip(knowledge.at_start.into()) {
                    let place = object.index() - objects.start;
                    unknown[place / 64] |= 1 << (place % 64);
                }
            }
        }
        let skills = scene.skills.iter().map(|(id, skill)| {
            Flow::Logistic.bound(
                seed.named(scene.skills.name(id))
                    .stream()
                    .random_range(skill.start.0..=skill.start.1),
            )
        });
        Self {
            unknown: unknown.into(),
            first_object: objects.start as u32,
            skills: skills.collect(),
            setbacks: SmallVec::new(),
            wary_of: SmallVec::new(),
            reflected: Tick(0),
        }
    }

    pub fn knows(&self, object: ObjectId) -> bool {
        let place = object.0.wrapping_sub(self.first_object) as usize;
        self.unknown.get(place / 64).is_none_or(|word| word >> (place % 64) & 1 == 0)
    }

    pub fn learn(&mut self, object: ObjectId) {
        self.discover(|other| other == object);
    }

    pub fn discover(&mut self, is_seen: impl Fn(ObjectId) -> bool) {
        for (word, first) in self.unknown.iter_mut().zip((self.first_object..).step_by(64)) {
            let mut left = *word;
            while left != 0 {
                let bit = left.trailing_zeros();
                left &= left - 1;
                *word ^= u64::from(is_seen(ObjectId(first + bit))) << bit;
            }
        }
    }

    /// How long an action takes them.
    pub fn seconds_for(&self, scene: &Scene, action: &Action, genome: &Genome) -> u32 {
        action.skill.map_or(action.seconds, |skill| {
            let pains = genome.personality.dimensions.factor(Dimension::Diligence, PAINS);
            ((action.seconds as f32
                * pains
                * scene.skills[skill].time_factor(self.skills[skill.index()])) as u32)
                .max(1)
        })
    }

    /// PECS equations 9 and 10, over the time that the action took.
    pub fn practise(&mut self, scene: &Scene, action: &Action, genome: &Genome) {
        let Some(id) = action.skill else { return };
        let (skill, days) =
            (&scene.skills[id], self.seconds_for(scene, action, genome) as f32 / DAY as f32);
        let level = &mut self.skills[id.index()];
        *level = Flow::Logistic.after(*level, skill.rate * genome.factor(skill.gene), days);
    }

    pub fn note_setback(&mut self, object: ObjectId) {
        if !self.setbacks.contains(&object) && self.setbacks.len() < super::beliefs::CAPACITY {
            self.setbacks.push(object);
        }
    }
}
