//! The visitor as an actor: the deeds that fit a moment, and a villager's answer in character.

use bevy_ecs::prelude::*;
use serde::{Deserialize, Serialize};

use super::actor::{Activity, Agent, AgentItem, Presence, Stage};
use super::character::{Act, Appraiser, Statement, feel_acts};
use super::cognition::{Belief, Beliefs};
use super::population::Roster;
use super::reform::Renaming;
use super::status::{Belongings, Stores};
use super::villager::goods;
use super::{Edit, Happening, Simulation, Villager, VillagerId};
use crate::content::{ActionId, DeedId, Goods, ItemId, Relation, Reply, Scene, Tick};
use crate::settlement::Position;

/// Seconds after one villager has hailed the visitor before another does.
const BETWEEN_GREETINGS: u64 = 240;

#[derive(Resource, Clone, Serialize, Deserialize)]
pub(super) struct Visitor {
    /// A count for each item.
    bag: Box<[u32]>,
    next_greeting: Tick,
}

impl Visitor {
    pub fn new(scene: &Scene) -> Self {
        let mut bag = vec![0; scene.items.len()];
        scene.visitor.carries.iter().for_each(|&(item, count)| bag[item.index()] = count.into());
        Self { bag: bag.into(), next_greeting: Tick(0) }
    }

    pub fn carried_over(&self, renaming: &Renaming) -> Self {
        let mut visitor =
            Self { next_greeting: self.next_greeting, ..Self::new(&renaming.new.scene) };
        renaming.copy(|s| &s.items, &self.bag, &mut visitor.bag);
        visitor
    }

    fn first_of<N: Copy + Into<u32>>(&self, choices: &[(ItemId, N)]) -> Option<(ItemId, u32)> {
        let mut choices = choices.iter().map(|&(item, count)| (item, count.into()));
        choices.find(|&(item, count)| self.bag[item.index()] >= count)
    }
}

/// The first of these that a villager has in the hand, or else in store.
fn to_be_had(choices: &Goods, hand: &[u32], store: &[u32]) -> Option<(ItemId, u32)> {
    let mut choices = choices.iter().map(|&(item, count)| (item, u32::from(count)));
    choices.find(|&(item, count)| hand[item.index()].max(store[item.index()]) >= count)
}

impl Simulation {
    /// What the visitor carries.
    pub fn visitors_bag(&self) -> impl Iterator<Item = (ItemId, u32)> {
        goods(&self.common.visitor.bag)
    }

    /// What a visitor who stands at `from` can do to a villager now, unprompted deeds included.
    pub fn deeds_that_fit(&self, villager: Villager, from: Position) -> Vec<DeedId> {
        let (scene, now, visitor) = (self.scene(), self.now(), &self.common.visitor);
        let presence = villager.part::<Presence>();
        let (there, ..) = presence.place(now.0 as f64);
        let metres = there.point.distance(from.point);
        let store =
            &self.in_quarter::<Stores>(villager.quarter()).of(villager.identity()).pile.counts;
        let hand = &villager.part::<Belongings>().0.counts;
        let fitting = scene.visitor.deeds.iter().filter(|&(id, deed)| {
            metres <= deed.reach
                && presence.is_awake(scene)
                && !deed.answers.is_empty()
                && (deed.gives.is_empty() || visitor.first_of(&deed.gives).is_some())
                && (deed.gets.is_empty() || to_be_had(&deed.gets, hand, store).is_some())
                && !villager.part::<Beliefs>().holds(Belief::Had(id), now)
                && !(deed.is_unprompted
                    && (now < visitor.next_greeting
                        || villager.relation(VillagerId::VISITOR).is_some()))
                && self.settlement().is_in_sight(villager.quarter(), from, there)
        });
        fitting.map(|(id, _)| id).collect()
    }

    /// The visitor is in the villager's quarter for as long as the deed takes.
    pub(super) fn address(&mut self, deed: DeedId, villager: VillagerId, from: Position) {
        let visitor = self.common.visitor.clone();
        let ward = self.ward_of(villager);
        ward.world.insert_resource(visitor);
        ward.apply(address, (deed, villager, from));
        self.common.visitor = ward.world.remove_resource().expect("it was just put there");
    }

    /// The edit by which someone who has just caught sight of the visitor hails them. It is whoever
    /// would most like to, of those who are free to stop if any are.
    pub fn greeting(&self, from: Position) -> Option<Edit> {
        let (scene, quarter) = (self.scene(), self.settlement().quarter_at(from.point));
        let eagerness = |one: Villager| {
            let deed = self
                .deeds_that_fit(one, from)
                .into_iter()
                .find(|&id| scene.visitor.deeds[id].is_unprompted)?;
            let first = scene.visitor.deeds[deed].answers[0];
            let worth = one
                .deliberate(|mind| {
                    mind.appraiser().best_answer(&[first], VillagerId::VISITOR, |_| true)
                })?
                .1;
            Some((!one.is_in_meeting(), worth, Edit::Deed { deed, villager: one.id(), from }))
        };
        let candidates = self.residents(quarter).filter_map(eagerness);
        candidates.max_by(|a, b| a.0.cmp(&b.0).then(a.1.total_cmp(&b.1))).map(|best| best.2)
    }
}

/// The deed must fit. It is felt first, so that the answer comes out of that feeling.
fn address(
    In((id, villager, from)): In<(DeedId, VillagerId, Position)>,
    mut agents: Query<Agent>,
    roster: Res<Roster>,
    mut visitor: ResMut<Visitor>,
    mut stage: Stage,
) {
    let (scene, now) = (stage.rules.scene.clone(), stage.now());
    let deed = &scene.visitor.deeds[id];
    let targets = [villager][..].into();
    stage.sensor.acts.push(Act {
        statement: Statement::Visiting(id),
        doer: VillagerId::VISITOR,
        targets,
        position: from,
    });
    feel_acts(&mut agents, &roster, &mut stage);

    let mind = agents.get(roster.entity(villager)).expect("it was checked");
    let can_pay = |price: &[_]| visitor.first_of(price).is_some();
    let best = Appraiser::new(&stage.rules, &roster, &mind, now).best_answer(
        &deed.answers,
        VillagerId::VISITOR,
        can_pay,
    );
    let mut agent = roster.living(&mut agents, villager).expect("it was checked");
    agent.temper.meet(VillagerId::VISITOR, Relation::default());
    agent.beliefs.adopt(Belief::Had(id), now, deed.interval);
    if deed.is_unprompted {
        visitor.next_greeting = now + BETWEEN_GREETINGS;
    }
    let Some((answer, _)) = best else { return };
    stage.emit(agent.identity, Happening::Visit { deed: id, answer });
    stage.state(&agent, Statement::Answering(answer), &[VillagerId::VISITOR]);
    let answer = &scene.answers[answer];
    if answer.does.comes() {
        stage.receive(&mut agent, visitor.first_of(&deed.gives), &mut visitor);
        if let Reply::Charge(price) = &answer.does {
            stage.receive(&mut agent, visitor.first_of(price), &mut visitor);
        }
        stage.hand_over(&mut agent, &deed.gets, &mut visitor);
    }
    answer.gesture.into_iter().for_each(|gesture| stage.turn_to(&mut agent, from, gesture));
}

impl Stage<'_> {
    fn receive(
        &mut self,
        agent: &mut AgentItem,
        goods: Option<(ItemId, u32)>,
        visitor: &mut Visitor,
    ) {
        let Some((item, count)) = goods else { return };
        visitor.bag[item.index()] -= count;
        agent.belongings.0.counts[item.index()] += count;
        self.emit(agent.identity, Happening::Gain { item, count });
    }

    fn hand_over(&mut self, agent: &mut AgentItem, choices: &Goods, visitor: &mut Visitor) {
        let (hand, store) = (&mut agent.belongings.0, &mut self.stores.of_mut(agent.identity).pile);
        let Some((item, count)) = to_be_had(choices, &hand.counts, &store.counts) else { return };
        if hand.count(item) >= count {
            hand.counts[item.index()] -= count;
        } else {
            store.counts[item.index()] -= count;
            store.spill(&self.rules.scene, hand);
        }
        visitor.bag[item.index()] += count;
        self.emit(agent.identity, Happening::Loss { item, count });
    }

    /// They break off for a gesture, and then go on. Those at a meeting answer over their part.
    fn turn_to(&mut self, agent: &mut AgentItem, toward: Position, action: ActionId) {
        let intention = &agent.intention;
        if intention.meeting.is_some_and(|meeting| meeting.is_present)
            || intention.step().is_some_and(|step| step.action == action)
        {
            return;
        }
        self.halt(agent);
        let (presence, since) = (&mut *agent.presence, self.now());
        presence.facing = (toward.point - presence.position.point).normalize_or(presence.facing);
        let until = Some(since + self.rules.scene.actions[action].seconds.into());
        self.set_activity(agent, Activity::Performing { action, since, until });
        self.set_alarm(agent);
    }
}
