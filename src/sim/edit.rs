//! Edits: the only way for a front end to change a run. They are data, and they are logged.

use bevy_ecs::prelude::*;
use serde::{Deserialize, Serialize};

use super::actor::{Agent, AgentItem, Stage};
use super::population::Roster;
use super::{Happening, Simulation, VillagerId};
use crate::content::{MAX_DRAIN, NeedId, RoleId, Tick};

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Edit {
    Need { who: Who, need: NeedId, change: NeedChange },
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Who {
    Villager(VillagerId),
    Role(RoleId),
    Everyone,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum NeedChange {
    /// From 0 to 1. For the need that measures the store, this adds or removes stored food.
    Level(f32),
    /// Reservoirs a day, before each villager's own gene scales it.
    Drain(f32),
    /// From 0 to 1.
    Critical(f32),
}

#[derive(Clone, Copy, Debug, PartialEq, thiserror::Error)]
pub enum EditError {
    #[error("the scene has no such {0}")]
    Unknown(&'static str),
    #[error("{value} is not a number from 0 to {most}")]
    OutOfRange { value: f32, most: f32 },
}

#[derive(Resource, Clone, Default, Serialize, Deserialize)]
pub(super) struct EditLog(Vec<(Tick, Edit)>);

impl Who {
    pub fn includes(self, villager: VillagerId, role: RoleId) -> bool {
        match self {
            Self::Villager(one) => one == villager,
            Self::Role(one) => one == role,
            Self::Everyone => true,
        }
    }
}

impl Simulation {
    /// Applies an edit now. Levels change at once; people respond at the next tick.
    pub fn edit(&mut self, edit: Edit) -> Result<(), EditError> {
        let Edit::Need { who, need, change } = edit;
        let (value, most) = match change {
            NeedChange::Level(value) | NeedChange::Critical(value) => (value, 1.0),
            NeedChange::Drain(value) => (value, MAX_DRAIN),
        };
        match who {
            Who::Villager(id) if self.villager(id).is_none() => Err(EditError::Unknown("villager")),
            Who::Role(role) if role.index() >= self.scene().roles.len() => {
                Err(EditError::Unknown("role"))
            }
            _ if need.index() >= self.scene().needs.len() => Err(EditError::Unknown("need")),
            _ if !(0.0..=most).contains(&value) => Err(EditError::OutOfRange { value, most }),
            _ => {
                self.world
                    .run_system_cached_with(apply, edit)
                    .expect("the world has what edits need");
                Ok(())
            }
        }
    }

    /// Every edit so far, with the time at which it was applied. Advancing to each time and
    /// applying its edit repeats the run.
    pub fn edit_log(&self) -> &[(Tick, Edit)] {
        &self.world.resource::<EditLog>().0
    }
}

fn apply(
    In(edit): In<Edit>,
    mut agents: Query<Agent>,
    roster: Res<Roster>,
    mut log: ResMut<EditLog>,
    mut stage: Stage,
) {
    log.0.push((stage.now(), edit));
    let Edit::Need { who, need, change } = edit;
    let ids = match who {
        Who::Villager(id) => id.0..id.0 + 1,
        _ => 0..roster.entities().len() as u32,
    };
    for id in ids.map(VillagerId) {
        if let Some(mut agent) =
            roster.living(&mut agents, id).filter(|agent| who.includes(id, agent.identity.role))
        {
            stage.change_need(&mut agent, need, change);
        }
    }
}

impl Stage<'_> {
    fn change_need(&mut self, agent: &mut AgentItem, need: NeedId, change: NeedChange) {
        self.wear_goods(agent);
        self.settle(agent);
        self.count_mouth(agent, -1);
        let reservoir = &mut agent.physis.reservoirs[need.index()];
        let mut store_level = None;
        match change {
            NeedChange::Level(level) if reservoir.measures_store => store_level = Some(level),
            NeedChange::Level(level) => reservoir.set_level(level),
            NeedChange::Drain(drain) => reservoir.drain = drain,
            NeedChange::Critical(mark) => reservoir.critical = mark,
        }
        self.count_mouth(agent, 1);
        if let Some(level) = store_level {
            self.set_store(agent, level);
        }
        self.set_flows(agent);
        self.measure_store(agent);
        agent.intention.retry[need.index()] = self.now();
        self.agenda.wake_soon(agent.identity.id);
    }

    fn set_store(&mut self, agent: &mut AgentItem, level: f32) {
        let Some((_, provisions)) = self.rules.store_need else { return };
        let (scene, store) = (&self.rules.scene, self.stores.of_mut(agent.identity));
        let before = store.pile.counts.clone();
        store.restock(scene, scene.roles[agent.identity.role].staple, provisions, level);
        for ((item, had), has) in scene.items.ids().zip(before).zip(store.pile.counts.clone()) {
            if has > had {
                self.emit(agent.identity, Happening::Gain { item, count: has - had });
            } else if has < had {
                self.emit(agent.identity, Happening::Loss { item, count: had - has });
            }
        }
    }
}
