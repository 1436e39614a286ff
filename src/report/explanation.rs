//! A villager's reasons, in plain sentences and as JSON.

use std::fmt;

use indexmap::IndexMap;
use itertools::Itertools;
use serde::Serialize;

use super::wording::{name_object, spoken};
use crate::content::{MINUTE, NeedId, Scene};
use crate::planner::{Cost, NoPlan, Pddl};
use crate::sim::{
    CostedPlan, Explanation, Goal, NeedState, Obstacle, PassedOver, Rejection, Simulation,
    Villager, VillagerId,
};

#[derive(Clone, Debug, Serialize)]
pub struct Reasons {
    pub villager: VillagerId,
    pub name: String,
    pub role: String,
    pub time_s: u64,
    /// Strongest first.
    pub motives: Vec<Motive>,
    pub goal: String,
    /// Why that goal.
    pub why: String,
    /// Why not each stronger motive.
    pub passed_over: Vec<String>,
    pub plan: Option<PlanReport>,
    /// Where there is no plan: `impossible` or `out_of_budget`.
    pub no_plan: Option<&'static str>,
    pub runner_up: Option<PlanReport>,
    pub rejected: Vec<Refused>,
    #[serde(skip)]
    pub pddl: Option<Pddl>,
}

#[derive(Clone, Debug, Serialize)]
pub struct Motive {
    pub name: String,
    pub intensity: f32,
}

/// Costs are clock seconds.
#[derive(Clone, Debug, Serialize)]
pub struct PlanReport {
    pub steps: Vec<StepReport>,
    pub cost: Cost,
}

#[derive(Clone, Debug, Serialize)]
pub struct StepReport {
    pub action: String,
    pub object: String,
    pub travel: Cost,
    pub time: Cost,
    pub reluctance: i64,
    #[serde(skip)]
    label: String,
}

#[derive(Clone, Debug, Serialize)]
pub struct Refused {
    pub action: String,
    pub reason: String,
    /// Where something is lacking, why each way of getting it fails.
    pub because: Vec<Refused>,
    #[serde(skip)]
    label: String,
}

fn minutes(seconds: Cost) -> String {
    format!("{:.0} min", f64::from(seconds) / MINUTE as f64)
}

struct Narrator<'a> {
    simulation: &'a Simulation,
    scene: &'a Scene,
    villager: Villager<'a>,
}

impl Narrator<'_> {
    fn why(&self, explanation: &Explanation, is_asked: bool) -> String {
        let (who, goal) = (self.villager.name(), explanation.goal);
        let motive = spoken(goal.name(self.scene));
        match goal {
            Goal::Need(need) if self.villager.need(need).is_absent => {
                let role = spoken(self.scene.roles.name(self.villager.role()));
                format!(
                    "The role of {role} has no need of {motive}. If it had, this is what {who} would do."
                )
            }
            _ if is_asked => format!("This is what {who} would do about {motive} now."),
            Goal::Pastime if explanation.motives.is_empty() => {
                format!("Nothing is pressing, so {who} passes the time.")
            }
            Goal::Pastime => format!("No motive is being served, so {who} passes the time."),
            Goal::Need(need) => match self.villager.need(need) {
                NeedState { raised: false, .. } => {
                    format!("{who} is finishing what they began for {motive}.")
                }
                NeedState { level, felt, satisfied, .. } => {
                    let feels = if (felt - level).abs() < 0.005 {
                        String::new()
                    } else {
                        format!(" but feels like {felt:.2}")
                    };
                    format!(
                        "{who} is seeing to {motive}, which is at {level:.2}{feels}, until it feels like {satisfied:.2}."
                    )
                }
            },
            Goal::Emotion(_) => format!("{who} is reacting to {motive}, without planning."),
            Goal::Pleasure(action) => {
                format!(
                    "{who} expects to feel the better for it, and goes to {}.",
                    self.scene.actions[action].label
                )
            }
            Goal::Directed(_) => format!("{who} is following a direction."),
            Goal::Duty(_) => format!("{who} is keeping an obligation: {motive}."),
            Goal::Meeting(_) => {
                let host = self.villager.partner().and_then(|id| self.simulation.villager(id));
                format!(
                    "{who} has accepted an invitation from {}.",
                    host.map_or("a neighbour", |host| host.name())
                )
            }
        }
    }

    fn passed_over(&self, &(goal, why): &(Goal, PassedOver)) -> String {
        let reason = match why {
            PassedOver::PutOff(retry) => format!(
                "it had no plan when last tried, and is put off until {}",
                retry.time_of_day()
            ),
            PassedOver::TooWeak(hold) => {
                format!("it takes more than {hold:.2} to interrupt what is under way")
            }
            PassedOver::NotYetWeighed => "it has not yet been weighed at this strength".into(),
        };
        format!("Not {}: {reason}.", spoken(goal.name(self.scene)))
    }

    fn plan(&self, plan: &CostedPlan) -> PlanReport {
        let steps = plan.steps.iter().map(|costed| StepReport {
            action: self.scene.actions.name(costed.step.action).to_owned(),
            label: match &self.scene.actions[costed.step.action] {
                action if action.until_satisfied => format!("{} until satisfied", action.label),
                action => action.label.clone(),
            },
            object: name_object(self.scene, self.simulation.settlement(), costed.step.object)
                .to_string(),
            travel: costed.travel,
            time: costed.time,
            reluctance: costed.reluctance,
        });
        PlanReport { steps: steps.collect(), cost: plan.cost }
    }

    fn refusal(&self, Rejection { action, obstacle }: &Rejection) -> Refused {
        let scene = self.scene;
        let role = spoken(scene.roles.name(self.villager.role()));
        let object = |id| spoken(&name_object(scene, self.simulation.settlement(), id).to_string());
        let reason = match *obstacle {
            Obstacle::Role => format!("the role of {role} does not include it"),
            Obstacle::Norm { norm, price: None } => format!(
                "the norm of {} forbids it, and cannot be broken",
                spoken(scene.norms.name(norm))
            ),
            Obstacle::Norm { norm, price: Some(price) } => {
                format!(
                    "the norm of {} forbids it, and only a motive above {price:.2} would break that",
                    spoken(scene.norms.name(norm))
                )
            }
            Obstacle::WorthWaiting(id) => {
                format!("it would break a norm, and {} may soon have room", object(id))
            }
            Obstacle::Venue(venue) => format!(
                "the {} does not admit the role of {role}",
                spoken(scene.venues.name(venue))
            ),
            Obstacle::OnlyWhen(cue) => {
                format!("it waits for the cue \"{}\"", spoken(scene.cues.name(cue)))
            }
            Obstacle::NotWhen(cue) => {
                format!("the cue \"{}\" rules it out", spoken(scene.cues.name(cue)))
            }
            Obstacle::NeedsInvitation => "it takes an invitation from someone else".into(),
            Obstacle::NoPartner => "there is nobody to do it with at present".into(),
            Obstacle::NobodyMay(part) => {
                let roles = scene.peopled_roles().filter(|(_, role)| role.can(part));
                match roles.map(|(id, _)| spoken(scene.roles.name(id))).join(" or ") {
                    roles if roles.is_empty() => "no role may take the other part".into(),
                    roles => format!("no {roles} lives here to do it with"),
                }
            }
            Obstacle::NoRoute(kind) => {
                format!("there is no route from here to any {}", spoken(scene.objects.name(kind)))
            }
            Obstacle::Unknown(kind) => {
                format!("they know of no {}", spoken(scene.objects.name(kind)))
            }
            Obstacle::Empty(id) => {
                format!("they believe that {} is empty, and know of no better", object(id))
            }
            Obstacle::Crowded(id) => format!("{} has no free place", object(id)),
            Obstacle::NotNovel => "they have lately seen every place for it".into(),
            Obstacle::UndoesGoal => "a plan to fill the store takes no food out of any".into(),
            Obstacle::Lacks { what, .. } => {
                format!("it needs {}, which they cannot get", spoken(&what.name(scene)))
            }
            Obstacle::NoPlan(NoPlan::Impossible) => "there is too little to be had that way".into(),
            Obstacle::NoPlan(cause) => cause.to_string(),
            Obstacle::Dearer(cost) => format!("the best plan with it costs {}", minutes(cost)),
        };
        let ways = if let Obstacle::Lacks { ways, .. } = obstacle { &ways[..] } else { &[] };
        Refused {
            action: scene.actions.name(*action).to_owned(),
            label: scene.actions[*action].label.clone(),
            reason,
            because: ways.iter().map(|way| self.refusal(way)).collect(),
        }
    }
}

impl Reasons {
    /// For the villager's present goal, or for `need`. `None` if they are not alive.
    pub fn new(simulation: &Simulation, id: VillagerId, need: Option<NeedId>) -> Option<Self> {
        let (scene, villager, explanation) =
            (&**simulation.scene(), simulation.villager(id)?, simulation.explain(id, need)?);
        let narrator = Narrator { simulation, scene, villager };
        Some(Self {
            villager: id,
            name: villager.name().to_owned(),
            role: scene.roles.name(villager.role()).to_owned(),
            time_s: simulation.now().0,
            motives: explanation
                .motives
                .iter()
                .map(|&(goal, intensity)| Motive { name: goal.name(scene).to_owned(), intensity })
                .collect(),
            goal: explanation.goal.name(scene).to_owned(),
            why: narrator.why(&explanation, need.is_some()),
            passed_over: explanation
                .passed_over
                .iter()
                .filter(|_| need.is_none())
                .map(|motive| narrator.passed_over(motive))
                .collect(),
            plan: explanation.plan.as_ref().ok().map(|plan| narrator.plan(plan)),
            no_plan: explanation.plan.as_ref().err().map(|cause| match cause {
                NoPlan::Impossible => "impossible",
                NoPlan::OutOfBudget => "out_of_budget",
            }),
            runner_up: explanation.runner_up.as_ref().map(|plan| narrator.plan(plan)),
            rejected: explanation
                .rejected
                .iter()
                .map(|rejection| narrator.refusal(rejection))
                .collect(),
            pddl: explanation.pddl,
        })
    }

    /// The answer to "why?", a line at a time, each with its depth of indent.
    pub fn why_lines(&self) -> Vec<(usize, String)> {
        let mut lines = vec![(0, self.why.clone())];
        match (&self.plan, self.no_plan) {
            (Some(plan), _) => {
                lines.push((
                    0,
                    format!("The cheapest plan from here costs {}:", minutes(plan.cost)),
                ));
                lines.extend(
                    (1..).zip(&plan.steps).map(|(number, step)| (1, format!("{number}. {step}"))),
                );
            }
            (None, Some("impossible")) => lines.push((
                0,
                "There is no plan: with what they have and believe, it is impossible.".into(),
            )),
            (None, _) => lines.push((
                0,
                "No plan was found within the planning budget, though there may be one.".into(),
            )),
        }
        if let Some(plan) = &self.runner_up {
            let steps: Vec<_> = plan
                .steps
                .iter()
                .map(|step| format!("{} at {}", step.label, spoken(&step.object)))
                .collect();
            lines.push((
                0,
                format!("The runner-up costs {}: {}.", minutes(plan.cost), steps.join(", ")),
            ));
        }
        lines
    }

    /// The answers to "why not?", in the same form.
    pub fn why_not_lines(&self) -> Vec<(usize, String)> {
        fn add(lines: &mut Vec<(usize, String)>, refused: &[Refused], depth: usize) {
            // Several ways often fail alike, as do all those of other roles, and they share a line.
            let mut alike = IndexMap::<_, Vec<_>>::new();
            for (place, one) in refused.iter().enumerate() {
                let apart = (!one.because.is_empty()).then_some(place);
                alike.entry((&one.reason, apart)).or_default().push(one);
            }
            alike.sort_by_key(|_, ways| ways.len());
            for ((reason, _), ways) in alike {
                let labels =
                    ways.iter().map(|way| format!("\"{}\"", way.label)).unique().join(", ");
                lines.push((depth, format!("Not {labels}: {reason}.")));
                add(lines, &ways[0].because, depth + 1);
            }
        }
        let mut lines = self.passed_over.iter().map(|line| (0, line.clone())).collect();
        add(&mut lines, &self.rejected, 0);
        lines
    }
}

impl fmt::Display for StepReport {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} at {} ({}", self.label, spoken(&self.object), minutes(self.time))?;
        for (seconds, what) in [
            (self.travel, "walking"),
            (self.reluctance.max(0) as Cost, "for reluctance"),
            ((-self.reluctance).max(0) as Cost, "less for eagerness"),
        ] {
            if u64::from(seconds) >= MINUTE / 2 {
                write!(f, ", {} {what}", minutes(seconds))?;
            }
        }
        f.write_str(")")
    }
}

impl fmt::Display for Reasons {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(
            f,
            "{}, {}, villager {}, on {}",
            self.name,
            spoken(&self.role),
            self.villager.0,
            crate::content::Tick(self.time_s)
        )?;
        let motives: Vec<_> = self
            .motives
            .iter()
            .map(|motive| format!("{} {:.2}", spoken(&motive.name), motive.intensity))
            .collect();
        write!(
            f,
            "Motives: {}",
            if motives.is_empty() { "none".into() } else { motives.join(", ") }
        )?;
        for (heading, lines) in [("Why?", self.why_lines()), ("Why not?", self.why_not_lines())] {
            if !lines.is_empty() {
                write!(f, "\n\n{heading}")?;
            }
            lines
                .iter()
                .try_for_each(|(depth, line)| write!(f, "\n{}{line}", "  ".repeat(depth + 1)))?;
        }
        Ok(())
    }
}
