//! The order of work within one tick. Each system touches only the villagers whom it concerns.

use bevy_ecs::prelude::*;
use bevy_ecs::schedule::{LogLevel, ScheduleBuildSettings, SingleThreadedExecutor};

use super::{actor, behaviour, perception, physis, sensor};

#[derive(SystemSet, Clone, Copy, Debug, PartialEq, Eq, Hash)]
enum TickSystems {
    /// Last tick's messages are heard, and cues are read.
    Perceive,
    /// Walks, actions and protocols' states that are due end, and take effect.
    Conclude,
    /// PECS's F: goods wear, needs cross their marks, duties fall due, and deprivation kills.
    Update,
    /// PECS's H and G: the strongest motive gets a plan. The world is only read.
    Decide,
    /// Decisions are carried out, in id order, and protocols move on.
    Commit,
    /// What has happened reaches its witnesses.
    Sense,
}

pub(super) fn build() -> Schedule {
    use TickSystems::*;
    let mut schedule = Schedule::default();
    schedule
        // The default executor takes longer to start than a tick takes to run.
        .set_executor(SingleThreadedExecutor::new())
        .set_build_settings(ScheduleBuildSettings {
            ambiguity_detection: LogLevel::Error,
            ..Default::default()
        })
        .configure_sets((Perceive, Conclude, Update, Decide, Commit, Sense).chain())
        .add_systems((
            perception::perceive.in_set(Perceive),
            actor::conclude.in_set(Conclude),
            physis::update.in_set(Update),
            behaviour::decide.in_set(Decide),
            actor::commit.in_set(Commit),
            sensor::sense.in_set(Sense),
        ));
    schedule
}
