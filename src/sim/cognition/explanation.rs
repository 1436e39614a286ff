//! Why this, and why not that: a villager's deliberation, done again and laid open.

use super::planning::{Deliberation, Question};
use super::repertoire::{Quantity, operator, progress};
use crate::content::{ActionId, CueId, KindId, NormId, VenueId};
use crate::planner::{Cost, Counter, NoPlan, Operator, Pddl, PddlNames, Place, Plan, Task};
use crate::settlement::ObjectId;
use crate::sim::{Goal, PassedOver, Step};

#[derive(Clone, Debug)]
pub struct Explanation {
    /// Strongest first.
    pub motives: Vec<(Goal, f32)>,
    /// The motives that are stronger than the one being served.
    pub passed_over: Vec<(Goal, PassedOver)>,
    pub goal: Goal,
    /// The plan that would be made for the goal now.
    pub plan: Result<CostedPlan, NoPlan>,
    /// The cheapest plan that leaves out one of its steps.
    pub runner_up: Option<CostedPlan>,
    /// Other ways to the goal, or to something that the plan uses.
    pub rejected: Vec<Rejection>,
    /// The problem that was searched; a reaction has none.
    pub pddl: Option<Pddl>,
    /// The same, as data.
    pub task: Option<Task>,
}

/// Costs are clock seconds.
#[derive(Clone, Debug)]
pub struct CostedPlan {
    pub steps: Vec<CostedStep>,
    pub cost: Cost,
}

#[derive(Clone, Copy, Debug)]
pub struct CostedStep {
    pub step: Step,
    pub travel: Cost,
    pub time: Cost,
    /// For a broken norm, an object that failed them yesterday, whim, or the feeling that they expect.
    /// It is negative for a step that they are eager for.
    pub reluctance: i64,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Rejection {
    pub action: ActionId,
    pub obstacle: Obstacle,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Obstacle {
    /// It is not among the role's actions.
    Role,
    /// With the intensity that would break it, if any would.
    Norm {
        norm: NormId,
        price: Option<f32>,
    },
    /// It would break a norm, and this object is only crowded.
    WorthWaiting(ObjectId),
    Venue(VenueId),
    OnlyWhen(CueId),
    NotWhen(CueId),
    /// It is the guest's part of something that another must host.
    NeedsInvitation,
    NoPartner,
    /// Nobody who lives here has a role that may take this, the guest's part.
    NobodyMay(ActionId),
    /// There is no way from here to an object of the kind.
    NoRoute(KindId),
    Unknown(KindId),
    Empty(ObjectId),
    Crowded(ObjectId),
    /// Every place for it has lately been seen.
    NotNovel,
    /// It would take out of the store what the goal is to put in.
    UndoesGoal,
    /// With why each way of getting that fails.
    Lacks {
        what: Quantity,
        ways: Vec<Rejection>,
    },
    NoPlan(NoPlan),
    /// The cheapest plan with it costs this.
    Dearer(Cost),
}

impl Deliberation<'_, '_, '_> {
    pub(in crate::sim) fn explain(
        &self,
        goal: Goal,
        motives: Vec<(Goal, f32)>,
        strength: f32,
    ) -> Explanation {
        let passed_over = self.passed_over(&motives);
        if matches!(goal, Goal::Emotion(_) | Goal::Pleasure(_)) {
            let plan = self.react(goal).map(|step| {
                let time = self.rules.scene.actions[step.action].seconds;
                CostedPlan {
                    steps: vec![CostedStep { step, travel: 0, time, reluctance: 0 }],
                    cost: time,
                }
            });
            return Explanation {
                motives,
                passed_over,
                goal,
                plan: plan.ok_or(NoPlan::Impossible),
                runner_up: None,
                rejected: Vec::new(),
                pddl: None,
                task: None,
            };
        }
        let meeting =
            self.agent.intention.meeting.filter(|meeting| goal == Goal::Meeting(meeting.action));
        let mut question = self.pose(goal, strength, meeting);
        let plan = self.answer(&mut question);
        let steps = plan.as_ref().map_or(&[][..], |plan| &plan.steps);
        let alternatives = steps.iter().filter_map(|left_out| {
            let mut narrowed = question.clone();
            narrowed.offers.retain(|offer| offer != left_out);
            self.search(&narrowed).ok()
        });
        let runner_up =
            alternatives.min_by_key(|plan| plan.cost).map(|plan| self.cost_out(&question, &plan));
        let scene = &self.rules.scene;
        let operators = scene
            .actions
            .iter()
            .map(|(id, action)| operator(scene, action, progress(scene, goal, id).unwrap_or(0)));
        let mut inquiry = Inquiry {
            mind: self,
            question: &question,
            operators: operators.collect(),
            asked: Vec::new(),
        };
        let rejected = inquiry
            .alternatives(&steps.iter().map(|offer| ActionId(offer.operator)).collect::<Vec<_>>());
        let pddl = Some(self.export(&question));
        Explanation {
            motives,
            passed_over,
            goal,
            plan: plan.map(|plan| self.cost_out(&question, &plan)),
            runner_up,
            rejected,
            pddl,
            task: Some(
                self.approach(goal)
                    .domain
                    .task(&self.problem(&question, &|counter| self.count(counter))),
            ),
        }
    }

    fn cost_out(&self, question: &Question, plan: &Plan) -> CostedPlan {
        let count = |counter| self.count(counter);
        let problem = self.problem(question, &count);
        let places =
            std::iter::once(Place::START).chain(plan.steps.iter().map(|offer| offer.place));
        let steps = plan.steps.iter().zip(places).map(|(&offer, from)| {
            let step = question.step(offer);
            let time = self.agent.knowledge.seconds_for(
                &self.rules.scene,
                &self.rules.scene.actions[step.action],
                &self.agent.identity.person.genome,
            );
            CostedStep {
                step,
                travel: (problem.travel)(from, offer.place),
                time,
                reluctance: i64::from(offer.cost) - i64::from(time),
            }
        });
        CostedPlan { steps: steps.collect(), cost: plan.cost }
    }

    fn export(&self, question: &Question) -> Pddl {
        let (scene, count) = (&self.rules.scene, |counter| self.count(counter));
        let names = PddlNames {
            counter: &|counter| Quantity::from(counter).name(scene),
            operator: &|operator| scene.actions.name(ActionId(operator)).to_owned(),
            place: &|place| match usize::from(place.0).checked_sub(1) {
                Some(index) => scene
                    .objects
                    .name(self.rules.settlement.object(question.objects[index].0).kind)
                    .to_owned(),
                None => "start".to_owned(),
            },
        };
        self.approach(question.goal).domain.to_pddl(&self.problem(question, &count), &names)
    }
}

struct Inquiry<'a, 'w, 's> {
    mind: &'a Deliberation<'a, 'w, 's>,
    question: &'a Question,
    /// For every action, whether or not the villager may take it.
    operators: Vec<Operator>,
    /// What has been looked into, and why it cannot be had. One that is still being looked into
    /// counts as not to be had, which ends any cycle.
    asked: Vec<(Counter, Option<Vec<Rejection>>)>,
}

impl Inquiry<'_, '_, '_> {
    fn producers(&self, counter: Counter) -> Vec<ActionId> {
        self.mind
            .rules
            .scene
            .actions
            .ids()
            .filter(|action| self.operators[action.index()].change(counter) > 0)
            .collect()
    }

    fn alternatives(&mut self, chosen: &[ActionId]) -> Vec<Rejection> {
        let made = |counter: &Counter| {
            chosen.iter().any(|action| self.operators[action.index()].change(*counter) > 0)
        };
        let inputs = chosen
            .iter()
            .rev()
            .flat_map(|action| self.operators[action.index()].inputs())
            .filter(made);
        let wanted: Vec<Counter> =
            std::iter::once(Quantity::Progress.into()).chain(inputs).collect();
        let mut rejected: Vec<Rejection> = Vec::new();
        for counter in wanted {
            let producers = self.producers(counter);
            for &action in &producers {
                if chosen.contains(&action) || rejected.iter().any(|known| known.action == action) {
                    continue;
                }
                let obstacle = self.obstacle(action).unwrap_or_else(|| {
                    let mut forced = self.question.clone();
                    forced.offers.retain(|offer| {
                        offer.operator == action.0 || !producers.contains(&ActionId(offer.operator))
                    });
                    self.mind
                        .search(&forced)
                        .map_or_else(Obstacle::NoPlan, |plan| Obstacle::Dearer(plan.cost))
                });
                rejected.push(Rejection { action, obstacle });
            }
        }
        rejected
    }

    /// What makes the action impossible, if anything does.
    fn obstacle(&mut self, action: ActionId) -> Option<Obstacle> {
        if self.question.offers.iter().all(|offer| offer.operator != action.0) {
            return Some(self.why_not_offered(action));
        }
        let operator = self.operators[action.index()].clone();
        let mut short = operator
            .inputs()
            .filter(|&input| i32::from(self.mind.count(input)) < operator.need(input));
        short.find_map(|input| {
            Some(Obstacle::Lacks { what: input.into(), ways: self.why_lacking(input)? })
        })
    }

    fn why_lacking(&mut self, counter: Counter) -> Option<Vec<Rejection>> {
        if let Some((_, known)) = self.asked.iter().find(|&&(asked, _)| asked == counter) {
            // The reasons are given where they were first met.
            return known.as_ref().map(|_| Vec::new());
        }
        let index = self.asked.len();
        self.asked.push((counter, Some(Vec::new())));
        // A plan never takes from a store what it has put there.
        let producers = if matches!(counter.into(), Quantity::Stored(..)) {
            Vec::new()
        } else {
            self.producers(counter)
        };
        let ways: Option<Vec<_>> = producers
            .into_iter()
            .map(|action| Some(Rejection { action, obstacle: self.obstacle(action)? }))
            .collect();
        self.asked[index].1.clone_from(&ways);
        ways
    }

    fn why_not_offered(&self, id: ActionId) -> Obstacle {
        let (mind, scene) = (self.mind, &self.mind.rules.scene);
        let who = mind.agent.identity;
        let role = &scene.roles[who.role];
        if !role.can(id) && role.prohibition(id).is_none() {
            return Obstacle::Role;
        }
        if let Some(hindrance) = mind.hindrance(id, self.question.strength) {
            return hindrance;
        }
        if progress(scene, self.question.goal, id).is_none() {
            return Obstacle::UndoesGoal;
        }
        let kinds = scene.objects.iter().filter(|(_, kind)| kind.actions.contains(&id));
        let reasons = kinds.map(|(kind, _)| {
            let mut objects = mind
                .rules
                .settlement
                .usable(who.quarter, mind.agent.presence.lodging, kind)
                .peekable();
            let closed = scene.closed_venue(kind, who.role).map(Obstacle::Venue);
            closed
                .or_else(|| objects.peek().is_none().then_some(Obstacle::NoRoute(kind)))
                .unwrap_or_else(|| {
                    let doubts = objects.map(|&(object, _)| {
                        mind.doubt(object).unwrap_or(if scene.actions[id].novel {
                            Obstacle::NotNovel
                        } else {
                            Obstacle::Crowded(object)
                        })
                    });
                    doubts.min_by_key(Obstacle::remoteness).unwrap_or(Obstacle::NoRoute(kind))
                })
        });
        reasons.min_by_key(Obstacle::remoteness).unwrap_or(Obstacle::NeedsInvitation)
    }
}

impl Obstacle {
    /// Of several objects, the one that came nearest to being used tells the most.
    fn remoteness(&self) -> u8 {
        match self {
            Self::Empty(_) => 0,
            Self::Crowded(_) | Self::NotNovel => 1,
            Self::Unknown(_) | Self::Venue(_) => 2,
            _ => 3,
        }
    }
}
