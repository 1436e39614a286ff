//! The director: plays a scene's script, and passes directions to actors, who improvise the rest.

use bevy_ecs::prelude::*;

use super::actor::{Agent, Stage};
use super::behaviour::Direction;
use super::population::Roster;
use super::{Edit, Goal, NeedChange, Simulation, Villager, VillagerId, Who};
use crate::content::{ActionId, Brief, Business, PlayerId, Tick};

impl Simulation {
    /// Who plays a part of the scene's cast. They are numbered after its population.
    pub fn player(&self, id: PlayerId) -> VillagerId {
        VillagerId(self.scene().population + u32::from(id.0))
    }

    pub(super) fn next_beat(&self) -> Option<Tick> {
        self.scene().script.get(self.common.played).map(|beat| beat.at)
    }

    /// The script is part of the scene, so what it does is not in the edit log.
    pub(super) fn play_beat(&mut self) {
        let scene = self.scene().clone();
        self.common.played += 1;
        let edit = match scene.script[self.common.played - 1].business {
            Business::Incident(id) => Edit::Incident(id),
            Business::Direct { who, brief, with } => Edit::Direct {
                villager: self.player(who),
                brief,
                with: with.map(|id| self.player(id)),
            },
            Business::Level { who, need, level } => {
                let who = who.map_or(Who::Everyone, |id| Who::Villager(self.player(id)));
                Edit::Need { who, need, change: NeedChange::Level(level) }
            }
            Business::Become { who, ref portrayal } => {
                let one = self.villager(self.player(who)).expect("the cast are villagers");
                Edit::Personality {
                    villager: one.id(),
                    personality: portrayal.over(one.personality().clone()),
                }
            }
            Business::Relate { who, to, relation } => {
                Edit::Relation { villager: self.player(who), other: self.player(to), relation }
            }
        };
        self.carry_out(&edit, &scene);
    }

    /// The actions that someone could be directed to now: those for which they can find a plan.
    pub fn options(&self, one: Villager) -> Vec<ActionId> {
        let scene = self.scene();
        let own = scene.roles[one.role()].may.iter().copied().filter(|_| one.is_alive());
        one.deliberate(|mind| {
            own.filter(|&id| {
                mind.plan(Goal::Directed(Brief::Action(id)), scene.character.obedience, None)
                    .is_ok()
            })
            .collect()
        })
    }
}

/// A script's directions wait their turn. The visitor's, to someone whom they hold, do not.
pub(super) fn direct(
    In((id, brief, with)): In<(VillagerId, Brief, Option<VillagerId>)>,
    mut agents: Query<Agent>,
    roster: Res<Roster>,
    mut stage: Stage,
) {
    let Some(mut agent) = roster.living(&mut agents, id) else { return };
    if agent.intention.is_held {
        stage.abandon_plan(&mut agent);
        agent.intention.forget_directions();
    }
    agent.intention.directions.push(Direction::new(brief, with, stage.now()));
    stage.agenda.wake_soon(id);
}

pub(super) fn hold(
    In((id, is_held)): In<(VillagerId, bool)>,
    mut agents: Query<Agent>,
    roster: Res<Roster>,
    mut stage: Stage,
) {
    let Some(mut agent) = roster.living(&mut agents, id) else { return };
    stage.abandon_plan(&mut agent);
    agent.intention.forget_directions();
    agent.intention.is_held = is_held;
    stage.agenda.wake_soon(id);
}
