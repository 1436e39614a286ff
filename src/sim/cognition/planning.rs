//! PECS's deliberative mode: puts one villager's goal, goods and believed objects to the planner.

use std::cell::Cell;

use rand::RngExt;
use smallvec::SmallVec;

use super::repertoire::{Approach, FULL, Quantity};
use super::{Belief, Obstacle, OffenceStage};
use crate::content::{ActionId, KindId, StoreKind, Tick, Whom};
use crate::planner::{Cost, Counter, NoPlan, Offer, Place, Plan, Problem};
use crate::settlement::{ObjectId, Waypoint};
use crate::sim::actor::AgentReadOnlyItem;
use crate::sim::behaviour::Meeting;
use crate::sim::environment::Objects;
use crate::sim::population::Roster;
use crate::sim::rules::{Chance, Rules};
use crate::sim::status::Stores;
use crate::sim::{Goal, Step};

/// A novel thing is picked at random from this many of the nearest.
const NOVEL_CHOICES: usize = 5;
/// Up to this many seconds are added to the cost of a trade. Trades often tie, and the first
/// listed would otherwise get all the custom.
const WHIM: Cost = 8;

/// A need drains while it is being seen to, and a plan that ignored that would fall just short.
const USUAL_PLAN_DAYS: f32 = 1.0 / 24.0;

pub(in crate::sim) type Steps = SmallVec<Step, 8>;

/// One villager's view of a frozen world.
pub(in crate::sim) struct Deliberation<'a, 'w, 's> {
    pub rules: &'a Rules,
    pub roster: &'a Roster,
    pub objects: &'a Objects,
    pub stores: &'a Stores,
    pub agent: &'a AgentReadOnlyItem<'w, 's>,
    pub now: Tick,
}

/// A goal, with the objects that a plan for it may use and what can be done at each.
#[derive(Clone)]
pub(super) struct Question {
    pub goal: Goal,
    pub amount: u16,
    /// The intensity of the motive, which decides whether a norm is worth breaking.
    pub strength: f32,
    pub start: Waypoint,
    /// The object at each place after the start.
    pub objects: SmallVec<(ObjectId, Waypoint), 24>,
    pub offers: SmallVec<Offer, 48>,
}

impl Question {
    pub fn step(&self, offer: Offer) -> Step {
        Step {
            action: ActionId(offer.operator),
            object: self.objects[usize::from(offer.place.0) - 1].0,
        }
    }
}

impl Deliberation<'_, '_, '_> {
    /// Steps towards `goal`. For a meeting, only steps that bring the goods there in time will do.
    pub fn plan(
        &self,
        goal: Goal,
        strength: f32,
        meeting: Option<Meeting>,
    ) -> Result<Steps, NoPlan> {
        let mut question = self.pose(goal, strength, meeting);
        let plan = self.answer(&mut question)?;
        let on_the_way = plan.cost - plan.steps.last().map_or(0, |last| last.cost);
        if meeting
            .and_then(|meeting| meeting.deadline)
            .is_some_and(|deadline| self.now + on_the_way.into() >= deadline)
        {
            return Err(NoPlan::Impossible);
        }
        Ok(plan.steps.iter().map(|&offer| question.step(offer)).collect())
    }

    /// PECS's reactive mode: an emotion's reaction, or a pleasure, at the nearest object that offers
    /// it, with no search.
    pub fn react(&self, goal: Goal) -> Option<Step> {
        let (scene, who) = (&self.rules.scene, self.agent.identity);
        let action = match goal {
            Goal::Emotion(emotion) => scene.emotions[emotion].urge?.reaction,
            Goal::Pleasure(action) => action,
            _ => return None,
        };
        let is_fresh = |object| {
            !scene.actions[action].novel
                || !self.agent.beliefs.holds(Belief::Seen(object), self.now)
        };
        let offering = scene.objects.iter().filter(|&(id, kind)| {
            kind.actions.contains(&action) && scene.closed_venue(id, who.role).is_none()
        });
        let kinds: SmallVec<_, 8> = offering.map(|(id, _)| id).collect();
        let start = self.agent.presence.waypoint(self.rules, who.quarter, self.now);
        let (_, object) = self.ranked::<1>(start, &kinds, is_fresh).next()?;
        scene.roles[who.role].can(action).then_some(Step { action, object })
    }

    /// A plan for the whole amount or, failing that, for any part of it, which the question then asks for.
    pub(super) fn answer(&self, question: &mut Question) -> Result<Plan, NoPlan> {
        match self.search(question) {
            Err(_) if question.amount > 1 => {
                question.amount = 1;
                self.search(question)
            }
            outcome => outcome,
        }
    }

    pub(super) fn approach(&self, goal: Goal) -> &Approach {
        self.rules.repertoires[self.agent.identity.role.index()].approach(&self.rules.scene, goal)
    }

    pub(super) fn search(&self, question: &Question) -> Result<Plan, NoPlan> {
        self.approach(question.goal)
            .domain
            .plan(&self.problem(question, &|counter| self.count(counter)))
    }

    pub(super) fn count(&self, counter: Counter) -> u16 {
        let pile = |kind| self.stores.pile(self.agent.identity, kind);
        let count = match counter.into() {
            Quantity::Progress => 0,
            Quantity::Room => pile(StoreKind::Own).room(&self.rules.scene).max(0) as u32,
            Quantity::Carried(item) => self.agent.belongings.0.count(item),
            Quantity::Stored(kind, item) => pile(kind).count(item),
        };
        count.try_into().unwrap_or(u16::MAX)
    }

    /// Costs are clock seconds.
    pub(super) fn problem<'a>(
        &'a self,
        question: &'a Question,
        start: &'a dyn Fn(Counter) -> u16,
    ) -> Problem<'a, impl Fn(Place, Place) -> Cost> {
        let scene = &self.rules.scene;
        let ways = self.rules.settlement.ways(self.agent.identity.quarter);
        let anchor = |place: Place| question.objects[usize::from(place.0) - 1].1;
        // A long search asks for the same few journeys thousands of times.
        let places = question.objects.len() + 1;
        let known = vec![Cell::new(Cost::MAX); places * places];
        let travel = move |from: Place, to: Place| {
            let known = &known[usize::from(from.0) * places + usize::from(to.0)];
            if known.get() == Cost::MAX {
                let from = if from == Place::START { question.start } else { anchor(from) };
                known.set(scene.walking_seconds(ways.decimetres(from, anchor(to))));
            }
            known.get()
        };
        Problem {
            amount: question.amount,
            start,
            offers: &question.offers,
            travel,
            budget: scene.behaviour.planning_budget,
        }
    }

    /// One instalment of a need; for any other goal, one action that serves it.
    fn amount(&self, goal: Goal) -> u16 {
        let Goal::Need(need) = goal else { return 1 };
        let (physis, rules) = (self.agent.physis, &self.rules.scene.needs[need]);
        let reservoir = physis.reservoir(need);
        let meanwhile = rules.flow.fastest(reservoir.own_drain()) * USUAL_PLAN_DAYS;
        let wanted =
            (reservoir.satisfied() - physis.felt(need, self.now) + meanwhile).min(rules.instalment);
        let scale = rules
            .provisions
            .map_or(1.0, |provisions| self.stores.of(self.agent.identity).full_worth(provisions));
        ((wanted * scale * FULL).ceil() as u16).max(1)
    }

    /// What rules out an action that the role may take, here and now.
    pub(in crate::sim) fn hindrance(&self, id: ActionId, strength: f32) -> Option<Obstacle> {
        let (scene, agent) = (&self.rules.scene, self.agent);
        let action = &scene.actions[id];
        if let Some(norm) = scene.roles[agent.identity.role].prohibition(id) {
            let price = scene.norms[norm]
                .price()
                .map(|price| price.intensity * agent.identity.person.genome.factor(price.gene));
            if price.is_none_or(|price| strength <= price) {
                return Some(Obstacle::Norm { norm, price });
            }
            let mut crowded = agent.beliefs.crowded_objects(self.now);
            if let Some(object) = crowded.find(|&object| self.would_do_instead(object, id)) {
                return Some(Obstacle::WorthWaiting(object));
            }
        }
        if let Some(guest) = action.with.map(|with| with.action) {
            let mut roles = scene.roles.iter().filter(|(_, role)| role.can(guest));
            if roles.all(|(role, _)| self.roster.neighbours(role).is_empty()) {
                return Some(Obstacle::NobodyMay(guest));
            }
        }
        let knows_no_offender =
            || agent.beliefs.offences(self.now).all(|offence| offence.stage != OffenceStage::Open);
        let absent =
            action.only_when.filter(|&cue| !agent.percepts.is_present(cue)).map(Obstacle::OnlyWhen);
        absent
            .or(action
                .not_when
                .filter(|&cue| agent.percepts.is_present(cue))
                .map(Obstacle::NotWhen))
            .or_else(|| {
                action.protocol?;
                let is_hopeless = agent.beliefs.holds(Belief::Unwanted(id), self.now)
                    && agent.intention.directed_partner(scene, id).is_none()
                    || action.with.is_some_and(|with| with.whom == Whom::Offender)
                        && knows_no_offender();
                is_hopeless.then_some(Obstacle::NoPartner)
            })
    }

    /// Whether an object offers another way to a raised need that an action would serve.
    fn would_do_instead(&self, object: ObjectId, action: ActionId) -> bool {
        let (scene, agent) = (&self.rules.scene, self.agent);
        let repertoire = &self.rules.repertoires[agent.identity.role.index()];
        let offered = &scene.objects[self.rules.settlement.object(object).kind].actions;
        let mut raised = scene.needs.ids().filter(|&need| agent.physis.reservoir(need).raised);
        raised.any(|need| {
            repertoire.serves(need, action)
                && offered.iter().any(|&other| repertoire.serves(need, other))
        })
    }

    pub(super) fn pose(&self, goal: Goal, strength: f32, meeting: Option<Meeting>) -> Question {
        let start = self.agent.presence.waypoint(self.rules, self.agent.identity.quarter, self.now);
        let mut question = Question {
            goal,
            amount: self.amount(goal),
            strength,
            start,
            objects: SmallVec::new(),
            offers: SmallVec::new(),
        };
        let approach = self.approach(goal);
        let is_possible = |&action: &ActionId| self.hindrance(action, strength).is_none();
        let mut full = SmallVec::<_, 8>::new();
        for (kind, actions) in &approach.nearest {
            let actions: SmallVec<_, 8> = actions.iter().copied().filter(is_possible).collect();
            if actions.is_empty() {
                continue;
            }
            for (is_full, object) in self.ranked::<2>(start, &[*kind], |_| true) {
                if is_full {
                    full.push((object, actions.clone()));
                } else {
                    self.offer(&mut question, object, &actions);
                }
            }
        }
        // A full object may have room by the time its step comes, so it is better than none.
        for (object, mut actions) in full {
            actions.retain(|action| question.offers.iter().all(|offer| offer.operator != action.0));
            self.offer(&mut question, object, &actions);
        }
        for (action, kinds) in approach.novel.iter().filter(|(action, _)| is_possible(action)) {
            let is_new = |object| !self.agent.beliefs.holds(Belief::Seen(object), self.now);
            let free =
                self.ranked::<NOVEL_CHOICES>(start, kinds, is_new).filter(|&(is_full, _)| !is_full);
            let ranked: SmallVec<_, 8> = free.map(|(_, object)| object).collect();
            if !ranked.is_empty() {
                let mut random =
                    self.rules.random(Chance::Novelty, self.agent.identity.id, self.now);
                self.offer(
                    &mut question,
                    ranked[random.random_range(0..ranked.len() as u32) as usize],
                    &[*action],
                );
            }
        }
        if let Some(meeting) = meeting {
            self.offer(&mut question, meeting.seat.object, &[meeting.action]);
        }
        question
    }

    /// A step costs its time at the villager's skill and any broken norm, coloured by their
    /// character, plus wariness and whim.
    fn offer(&self, question: &mut Question, object: ObjectId, actions: &[ActionId]) {
        if actions.is_empty() {
            return;
        }
        question.objects.push((object, self.rules.settlement.object(object).anchor));
        let place = Place(question.objects.len() as u16);
        let wariness = self.wariness(object);
        for &id in actions {
            // Character colours an action alike wherever it is done, and is slow to consult.
            let earlier = question.offers.iter().find(|offer| offer.operator == id.0);
            let anywhere = earlier.map_or_else(
                || self.cost_anywhere(id),
                |&offer| offer.cost - self.wariness(question.step(offer).object),
            );
            question.offers.push(Offer { operator: id.0, place, cost: anywhere + wariness });
        }
    }

    fn cost_anywhere(&self, id: ActionId) -> Cost {
        let (scene, agent) = (&self.rules.scene, self.agent);
        let action = &scene.actions[id];
        let norm = scene.roles[agent.identity.role]
            .prohibition(id)
            .and_then(|norm| scene.norms[norm].price());
        let whim = action.is_trade.then(|| {
            let mut random = self.rules.random(Chance::Whim, agent.identity.id, self.now);
            random.advance(id.0.into());
            random.random_range(0..WHIM)
        });
        let plain = agent.knowledge.seconds_for(scene, action, &agent.identity.person.genome)
            + norm.map_or(0, |price| price.seconds);
        self.coloured(plain, id) + whim.unwrap_or(0)
    }

    fn wariness(&self, object: ObjectId) -> Cost {
        let reflection = self
            .rules
            .scene
            .behaviour
            .reflection
            .filter(|_| self.agent.knowledge.wary_of.contains(&object));
        reflection.map_or(0, |reflection| reflection.wariness) + self.dread(object)
    }

    /// Why the villager would not go to an object.
    pub(super) fn doubt(&self, object: ObjectId) -> Option<Obstacle> {
        let holds = |belief| self.agent.beliefs.holds(belief, self.now);
        if !self.agent.knowledge.knows(object) {
            Some(Obstacle::Unknown(self.rules.settlement.object(object).kind))
        } else if holds(Belief::Empty(object)) {
            Some(Obstacle::Empty(object))
        } else {
            holds(Belief::Crowded(object)).then_some(Obstacle::Crowded(object))
        }
    }

    /// The `N` nearest objects that are believed to be of use, each with whether it is full. Those
    /// with a free slot come first.
    fn ranked<const N: usize>(
        &self,
        start: Waypoint,
        kinds: &[KindId],
        accept: impl Fn(ObjectId) -> bool,
    ) -> std::iter::Flatten<std::array::IntoIter<Option<(bool, ObjectId)>, N>> {
        let (settlement, identity) = (&self.rules.settlement, self.agent.identity);
        let (ways, scene) = (settlement.ways(identity.quarter), &self.rules.scene);
        let held = self.agent.presence.seat.map(|seat| seat.object);
        let mut best: [Option<(bool, u32, ObjectId)>; N] = [None; N];
        for &kind in kinds {
            for &(object, anchor) in
                settlement.usable(identity.quarter, self.agent.presence.lodging, kind)
            {
                let is_full = !self.objects.has_free_slot(object) && held != Some(object);
                let rank = (
                    is_full,
                    scene.walking_seconds(ways.decimetres(start, anchor)) + self.wariness(object),
                    object,
                );
                let Some(place) =
                    best.iter().position(|other| other.is_none_or(|other| rank < other))
                else {
                    continue;
                };
                if accept(object) && self.doubt(object).is_none() {
                    best[place..].rotate_right(1);
                    best[place] = Some(rank);
                }
            }
        }
        best.map(|rank| rank.map(|(is_full, _, object)| (is_full, object))).into_iter().flatten()
    }
}
