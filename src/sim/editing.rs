//! What each edit does to a running village.

use std::sync::Arc;

use bevy_ecs::prelude::*;
use rayon::prelude::*;

use super::actor::{self, Agent, AgentItem, Stage};
use super::agenda::Agenda;
use super::environment::Objects;
use super::population::Roster;
use super::{
    Edit, EditError, Happening, NeedChange, Simulation, StockChange, VillagerId, Who, director,
    sensor,
};
use crate::content::{Amendment, Id, IncidentId, KindId, NeedId, NormId, Relation, Scene};
use crate::settlement::ObjectId;

impl Simulation {
    /// Changes rules that leave the site and every id as they are.
    pub(super) fn amend(&mut self, amendments: &[Amendment]) -> Result<(), EditError> {
        let refusal = |cause: &dyn std::fmt::Display| EditError::Rules(cause.to_string());
        let scene = self.scene().amended(amendments).map_err(|cause| refusal(&cause))?;
        let (old, now) = (self.rules().clone(), self.now());
        let new = old.under(Arc::new(scene)).map_err(|cause| refusal(&cause))?;
        for ward in &mut self.wards {
            ward.world.resource_mut::<Objects>().settle(&old, now);
            ward.world.insert_resource(new.clone());
        }
        self.rules = new;
        Ok(())
    }

    /// The edit must have been checked, and the rules amended for it from the `old`.
    pub(super) fn carry_out(&mut self, edit: &Edit, old: &Scene) {
        match *edit {
            Edit::Need { who, need, change } => self.change_need(who, need, change),
            Edit::Stock { kind, change: StockChange::Level(share) } => {
                let full = self.scene().objects[kind].capacity;
                self.restock(kind, |_| share * full, 0);
            }
            Edit::Stock { change: StockChange::Regrowth(_), .. } | Edit::Rules(_) => {}
            Edit::Norm { norm, .. } => self.apply_everywhere(reconsider, norm),
            Edit::Incident(id) => self.bring_about(id),
            Edit::Arrival { quarter, role, count, ref personality } => {
                (0..count).for_each(|_| self.take_in_stranger(quarter, role, personality));
            }
            Edit::Birth { parents, number, ref personality } => {
                self.take_in_child(parents, number, personality)
            }
            Edit::Breed(_) => self.breed_again(old),
            Edit::Personality { villager, ref personality } => {
                let mut genome = self.villager(villager).expect("it was checked").genome().clone();
                genome.personality.clone_from(personality);
                self.set_genome(villager, genome);
                self.ward_of(villager).apply(rouse, (villager, None));
            }
            Edit::Relation { villager, other, relation } => {
                self.ward_of(villager).apply(rouse, (villager, Some((other, relation))))
            }
            Edit::Deed { deed, villager, from } => self.address(deed, villager, from),
            Edit::Direct { villager, brief, with } => {
                self.ward_of(villager).apply(director::direct, (villager, brief, with))
            }
            Edit::Hold { villager, is_held } => {
                self.ward_of(villager).apply(director::hold, (villager, is_held))
            }
        }
        // As in a tick, broken meetings end and facts are seen, so that nothing short-lived is left.
        self.wards.par_iter_mut().for_each(|ward| {
            ward.world.run_system_cached(actor::conclude).expect("the world is whole");
            ward.world.run_system_cached(sensor::sense).expect("the world is whole");
        });
    }

    pub(super) fn apply_everywhere<I: Copy + Sync + 'static, Marker>(
        &mut self,
        system: impl IntoSystem<In<I>, (), Marker> + Copy + Sync + 'static,
        input: I,
    ) {
        self.wards.par_iter_mut().for_each(|ward| ward.apply(system, input));
    }

    pub(super) fn change_need(&mut self, who: Who, need: NeedId, change: NeedChange) {
        match who {
            Who::Villager(id) => self.ward_of(id).apply(change_need, (who, need, change)),
            _ => self.apply_everywhere(change_need, (who, need, change)),
        }
    }

    fn world_with(&mut self, id: ObjectId) -> &mut World {
        &mut self.wards[self.rules.settlement.object(id).quarter.index()].world
    }

    fn objects_of(&self, kind: KindId) -> Vec<ObjectId> {
        let objects = self.settlement().objects.iter().enumerate();
        objects.filter(|(_, one)| one.kind == kind).map(|(index, _)| ObjectId::new(index)).collect()
    }

    fn restock(&mut self, kind: KindId, stock: impl Fn(f32) -> f32, barren_seconds: u32) {
        let (rules, now) = (self.rules().clone(), self.now());
        for id in self.objects_of(kind) {
            let mut objects = self.world_with(id).resource_mut::<Objects>();
            let units = stock(objects.stock(&rules, id, now));
            objects.set_stock(id, units, now + barren_seconds.into());
        }
    }

    fn bring_about(&mut self, id: IncidentId) {
        let incident = self.scene().incidents[id].clone();
        for (kind, share) in incident.stocks {
            self.restock(kind, |stock| share * stock, incident.barren_seconds);
        }
        for (need, level) in incident.levels {
            self.change_need(Who::Everyone, need, NeedChange::Level(level));
        }
        for kind in incident.visited {
            for object in self.objects_of(kind) {
                self.world_with(object).resource_mut::<Agenda>().stir_now(object);
            }
        }
    }
}

fn change_need(
    In((who, need, change)): In<(Who, NeedId, NeedChange)>,
    mut agents: Query<Agent>,
    roster: Res<Roster>,
    mut stage: Stage,
) {
    for &id in roster.residents() {
        if let Some(mut agent) =
            roster.living(&mut agents, id).filter(|agent| who.includes(id, agent.identity.role))
        {
            stage.change_need(&mut agent, need, change);
            match who {
                Who::Villager(_) => stage.agenda.wake_soon(id),
                Who::Role(_) | Who::Everyone => stage.agenda.wake_in_turn(agent.identity),
            }
        }
    }
}

/// So that a change of character, or this new bond, shows at once.
fn rouse(
    In((id, bond)): In<(VillagerId, Option<(VillagerId, Relation)>)>,
    mut agents: Query<Agent>,
    roster: Res<Roster>,
    mut stage: Stage,
) {
    if let Some(mut agent) = roster.living(&mut agents, id) {
        bond.into_iter().for_each(|(other, relation)| agent.temper.relate(other, relation));
        agent.temper.restless_at = stage.now();
        stage.agenda.wake_soon(id);
    }
}

/// After a norm is lifted or restored, its duties lapse, and plans that it bears on are made anew.
fn reconsider(In(id): In<NormId>, mut agents: Query<Agent>, roster: Res<Roster>, mut stage: Stage) {
    let scene = stage.rules.scene.clone();
    let norm = &scene.norms[id];
    for &villager in roster.residents() {
        let Some(mut agent) = roster.living(&mut agents, villager) else { continue };
        if norm.is_suspended {
            agent.duties.0.retain(|duty| duty.norm != id);
        }
        let intention = &agent.intention;
        let is_concerned = intention.steps.iter().any(|step| norm.actions.contains(&step.action))
            || intention
                .goal
                .is_some_and(|goal| !stage.rules.is_open_to(agent.identity.role, goal));
        if is_concerned {
            stage.abandon_plan(&mut agent);
            agent.intention.goal = None;
        }
        agent.intention.retry.fill(stage.now());
        stage.agenda.wake_in_turn(agent.identity);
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
            NeedChange::Satisfied(mark) => reservoir.satisfied = mark,
        }
        self.count_mouth(agent, 1);
        if let Some(level) = store_level {
            self.set_store(agent, level);
        }
        self.set_flows(agent);
        self.measure_store(agent);
        agent.physis.check_marks(&self.rules.scene, self.now());
        agent.intention.retry[need.index()] = self.now();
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
