//! Puts one villager's goal, goods and believed objects to the planner.

use rand::RngExt;
use smallvec::SmallVec;

use super::Belief;
use super::repertoire::{Approach, FULL, Quantity};
use crate::content::{ActionId, KindId, NeedId, Tick};
use crate::planner::{Cost, Counter, NoPlan, Offer, Place, Problem};
use crate::settlement::{ObjectId, Waypoint};
use crate::sim::actor::AgentReadOnlyItem;
use crate::sim::behaviour::Meeting;
use crate::sim::environment::Objects;
use crate::sim::rules::{Chance, Rules};
use crate::sim::status::full_store_worth;
use crate::sim::{Goal, Step};

/// A novel thing is picked at random from this many of the nearest.
const NOVEL_CHOICES: usize = 5;

/// Up to this many seconds are added to the cost of a trade. Trades often tie, and the first
/// listed would otherwise get all the custom.
const WHIM: Cost = 8;

pub(in crate::sim) type Steps = SmallVec<[Step; 8]>;

/// One villager's view of a frozen world.
pub(in crate::sim) struct Deliberation<'a> {
    pub rules: &'a Rules,
    pub objects: &'a Objects,
    pub agent: &'a AgentReadOnlyItem<'a, 'a>,
    pub now: Tick,
}

/// The objects that one plan may use, and what can be done at each.
struct Choices {
    start: Waypoint,
    /// The object at each place after the start.
    objects: SmallVec<[(ObjectId, Waypoint); 24]>,
    offers: SmallVec<[Offer; 48]>,
}

impl Deliberation<'_> {
    /// Steps that refill one instalment of `need`, or failing that, any part of it.
    pub fn plan_for_need(&self, need: NeedId) -> Result<Steps, NoPlan> {
        let (physis, rules) = (self.agent.physis, &self.rules.scene.needs[need]);
        let felt = physis.felt(need, self.now, self.rules.sun.darkness(self.now));
        let wanted = (physis.reservoir(need).satisfied() - felt).min(rules.instalment);
        let scale = rules.provisions.map_or(1.0, |provisions| full_store_worth(physis, provisions));
        let amount = ((wanted * scale * FULL).ceil() as u16).max(1);
        let goal = Goal::Need(need);
        let choices = self.choices(goal, None);
        let outcome = match self.search(goal, amount, &choices) {
            Err(_) if amount > 1 => self.search(goal, 1, &choices),
            outcome => outcome,
        };
        outcome.map(|(steps, _)| steps)
    }

    /// Steps that bring the goods to a meeting, if there is time.
    pub fn plan_for_meeting(&self, meeting: Meeting) -> Option<Steps> {
        let goal = Goal::Meeting(meeting.action);
        let (steps, seconds) = self.search(goal, 1, &self.choices(goal, Some(meeting))).ok()?;
        let on_the_way = seconds - self.rules.scene.actions[meeting.action].seconds;
        (self.now + on_the_way.into() < meeting.deadline).then_some(steps)
    }

    pub fn plan_pastime(&self) -> Option<Steps> {
        let plan = self.search(Goal::Pastime, 1, &self.choices(Goal::Pastime, None));
        plan.ok().map(|(steps, _)| steps)
    }

    fn approach(&self, goal: Goal) -> &Approach {
        self.rules.repertoires[self.agent.identity.role.index()].approach(goal)
    }

    /// Costs are clock seconds.
    fn search(&self, goal: Goal, amount: u16, choices: &Choices) -> Result<(Steps, Cost), NoPlan> {
        let (scene, belongings) = (&*self.rules.scene, self.agent.belongings);
        let ways = self.rules.settlement.ways(self.agent.identity.quarter);
        let count = |counter: Counter| {
            let count = match counter.into() {
                Quantity::Progress => 0,
                Quantity::Room => belongings.room(scene).max(0) as u32,
                Quantity::Carried(item) => belongings.carried[item.index()],
                Quantity::Stored(item) => belongings.stored[item.index()],
            };
            count.try_into().unwrap_or(u16::MAX)
        };
        let at = |place: Place| choices.objects[usize::from(place.0) - 1];
        let seconds_a_metre = scene.walking_speed().recip();
        let travel = |from: Place, to: Place| {
            let from = if from == Place::START { choices.start } else { at(from).1 };
            (ways.metres(from, at(to).1) * seconds_a_metre) as Cost
        };
        let problem = Problem {
            amount,
            start: &count,
            offers: &choices.offers,
            travel,
            budget: scene.behaviour.planning_budget,
        };
        let plan = self.approach(goal).domain.plan(&problem)?;
        let step =
            |offer: &Offer| Step { action: ActionId(offer.operator), object: at(offer.place).0 };
        Ok((plan.steps.iter().map(step).collect(), plan.cost))
    }

    fn choices(&self, goal: Goal, meeting: Option<Meeting>) -> Choices {
        let start = self.agent.presence.waypoint(self.rules, self.agent.identity.quarter, self.now);
        let mut choices = Choices { start, objects: SmallVec::new(), offers: SmallVec::new() };
        let approach = self.approach(goal);
        let is_possible = |&action: &ActionId| {
            meeting.is_none_or(|meeting| meeting.action != action)
                && !self.agent.beliefs.holds(Belief::Unwanted(action), self.now)
        };
        let mut full = SmallVec::<[_; 8]>::new();
        for (kind, actions) in &approach.nearest {
            for (is_full, object) in self.ranked::<2>(start, std::slice::from_ref(kind), |_| true) {
                if is_full {
                    full.push((object, actions));
                } else {
                    self.offer(&mut choices, object, actions.iter().copied().filter(is_possible));
                }
            }
        }
        // A full object may have room by the time its step comes, so it is better than none.
        for (object, actions) in full {
            let is_lacking =
                |action: &ActionId| choices.offers.iter().all(|offer| offer.operator != action.0);
            let lacking: SmallVec<[_; 8]> =
                actions.iter().copied().filter(is_possible).filter(is_lacking).collect();
            self.offer(&mut choices, object, lacking);
        }
        for (action, kinds) in &approach.novel {
            let is_new = |object| !self.agent.beliefs.holds(Belief::Seen(object), self.now);
            let free =
                self.ranked::<NOVEL_CHOICES>(start, kinds, is_new).filter(|&(is_full, _)| !is_full);
            let ranked: SmallVec<[_; 8]> = free.map(|(_, object)| object).collect();
            if !ranked.is_empty() {
                let mut random =
                    self.rules.random(Chance::Novelty, self.agent.identity.id, self.now);
                self.offer(
                    &mut choices,
                    ranked[random.random_range(0..ranked.len() as u32) as usize],
                    [*action],
                );
            }
        }
        if let Some(meeting) = meeting {
            self.offer(&mut choices, meeting.seat.object, [meeting.action]);
        }
        choices
    }

    fn offer(
        &self,
        choices: &mut Choices,
        object: ObjectId,
        actions: impl IntoIterator<Item = ActionId>,
    ) {
        choices.objects.push((object, self.rules.settlement.object(object).anchor));
        let place = Place(choices.objects.len() as u16);
        let offer = |id: ActionId| {
            let action = &self.rules.scene.actions[id];
            let whim = action.trade.map_or(0, |_| {
                let mut random = self.rules.random(Chance::Whim, self.agent.identity.id, self.now);
                random.advance(id.0.into());
                random.random_range(0..WHIM)
            });
            Offer { operator: id.0, place, cost: action.seconds + whim }
        };
        choices.offers.extend(actions.into_iter().map(offer));
    }

    /// The `N` nearest objects that are believed to be of use, each with whether it is full. Those
    /// with a free slot come first.
    fn ranked<const N: usize>(
        &self,
        start: Waypoint,
        kinds: &[KindId],
        accept: impl Fn(ObjectId) -> bool,
    ) -> impl Iterator<Item = (bool, ObjectId)> {
        let (settlement, identity) = (&self.rules.settlement, self.agent.identity);
        let ways = settlement.ways(identity.quarter);
        let held = self.agent.presence.seat.map(|seat| seat.object);
        let mut best: [Option<(bool, u32, ObjectId)>; N] = [None; N];
        for &kind in kinds {
            for &(object, anchor) in settlement.usable(identity.quarter, identity.home, kind) {
                let is_full = !self.objects.has_free_slot(object) && held != Some(object);
                let rank = (is_full, ways.metres(start, anchor).to_bits(), object);
                let Some(place) =
                    best.iter().position(|other| other.is_none_or(|other| rank < other))
                else {
                    continue;
                };
                if accept(object) && !self.agent.beliefs.holds(Belief::Useless(object), self.now) {
                    best[place..].rotate_right(1);
                    best[place] = Some(rank);
                }
            }
        }
        best.into_iter().flatten().map(|(is_full, _, object)| (is_full, object))
    }
}
