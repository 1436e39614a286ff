//! One villager's choice: score every motive, then pick the strongest that can be served.

use smallvec::SmallVec;

use super::{Goal, Meeting, Selector};
use crate::content::{AnswerId, Dimension, NeedId, Tick};
use crate::planner::NoPlan;
use crate::sim::actor::Activity;
use crate::sim::cognition::{Deliberation, Steps};
use crate::sim::{Refusal, VillagerId};

/// By how much the most thoughtful hold more to a plan, as a power of everyone's commitment; and
/// the share by which an emotion moves them less.
const STEADINESS: f32 = 0.7;
const RESTRAINT: f32 = 0.5;
/// The share by which the most confident are less drawn by an invitation.
const AUTONOMY: f32 = 0.5;

#[derive(Default)]
pub(in crate::sim) struct Decision {
    pub order: Order,
    /// Stronger motives for which no plan was found.
    pub thwarted: Vec<(Goal, NoPlan)>,
    /// Hosts who were turned down for a reason other than being busy.
    pub refused: Vec<(VillagerId, Refusal)>,
    /// To each host who asked for help. One that means coming holds only if they are free to.
    pub answers: Vec<(VillagerId, AnswerId)>,
}

/// PECS's execution order.
#[derive(Default)]
pub(in crate::sim) enum Order {
    #[default]
    Continue,
    Adopt {
        goal: Goal,
        strength: f32,
        steps: Steps,
        meeting: Option<Meeting>,
        /// It is the plan that has just failed, with another method for one step.
        is_mended: bool,
    },
    /// There is nothing to do, and nowhere to pass the time.
    Stop,
}

/// Why a stronger motive is not the one being served.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum PassedOver {
    /// It had no plan, and will be tried again then.
    PutOff(Tick),
    /// It would take more than this to interrupt the plan under way.
    TooWeak(f32),
    /// It has grown since motives were last compared.
    NotYetWeighed,
}

impl Deliberation<'_, '_, '_> {
    /// The scorers: the intensity of every drive, social desire, emotion, act of will and whim that is stirring.
    pub(in crate::sim) fn motives(&self) -> impl Iterator<Item = (Goal, f32)> {
        let (scene, agent, now) = (&*self.rules.scene, self.agent, self.now);
        let needs = scene
            .needs
            .ids()
            .map(move |need| (Goal::Need(need), agent.physis.intensity(scene, need, now)));
        let emotions = scene.emotions.ids().map(move |emotion| {
            let rashness =
                agent.identity.dimensions().factor(Dimension::Thoughtfulness, -RESTRAINT);
            (Goal::Emotion(emotion), rashness * agent.feelings.intensity(scene, emotion, now))
        });
        let genome = &agent.identity.person.genome;
        let duties = agent
            .duties
            .outstanding()
            .map(move |duty| (Goal::Duty(duty.norm), duty.intensity(scene, genome, now)));
        needs
            .chain(emotions)
            .chain(duties)
            .chain(self.whim())
            .chain(
                agent
                    .intention
                    .directions
                    .first()
                    .map(|direction| (Goal::Directed(direction.brief), scene.character.obedience)),
            )
            .filter(move |&(goal, intensity)| {
                intensity > 0.0
                    && (!agent.intention.is_held
                        || matches!(goal, Goal::Directed(_))
                        || self.is_dying_for(goal))
            })
    }

    fn is_dying_for(&self, goal: Goal) -> bool {
        matches!(goal, Goal::Need(need) if self.is_vital(need) && self.agent.physis.level(need, self.now) == 0.0)
    }

    fn is_vital(&self, need: NeedId) -> bool {
        self.rules.scene.needs[need].fatal_after_days.is_some()
    }

    /// The intensity of an invitation: its appeal, and the strongest need that it would serve.
    fn welcome(&self, invitation: Meeting) -> Result<f32, Refusal> {
        let (scene, agent) = (&*self.rules.scene, self.agent);
        let action = &scene.actions[invitation.action];
        let owned =
            |item| agent.belongings.0.count(item) + self.stores.of(agent.identity).share(item);
        // A norm may have come into force since they were asked.
        if !self.rules.is_open_to(agent.identity.role, Goal::Meeting(invitation.action)) {
            return Err(Refusal::CannotDeliver);
        }
        if action.is_trade && agent.beliefs.distrusts(invitation.host, self.now) {
            return Err(Refusal::Distrust);
        }
        if action.gives.iter().any(|&(item, _)| {
            scene.items[item].enough.is_some_and(|enough| owned(item) >= enough.into())
        }) {
            return Err(Refusal::HasEnough);
        }
        let repertoire = &self.rules.repertoires[agent.identity.role.index()];
        let served = scene.needs.ids().filter(|&need| repertoire.serves(need, invitation.action));
        let strongest =
            served.map(|need| agent.physis.intensity(scene, need, self.now)).fold(0.0, f32::max);
        // A trade is weighed by the goods alone.
        let deference = if action.is_trade {
            1.0
        } else {
            agent.identity.dimensions().factor(Dimension::Confidence, -AUTONOMY)
        };
        let pressure = if invitation.is_directed { scene.character.obedience } else { 0.0 };
        Ok(pressure
            + deference * scene.protocols[invitation.protocol].appeal
            + strongest
            + self.inclination(invitation))
    }

    /// How strong a motive must be to take over; `None` if there is no plan to take over from.
    fn hold(&self, motives: &[(Goal, f32)]) -> Option<f32> {
        let (behaviour, agent) = (&self.rules.scene.behaviour, self.agent);
        let goal = agent.intention.goal.filter(|_| agent.intention.step().is_some())?;
        let intensity =
            motives.iter().find(|&&(motive, _)| motive == goal).map(|&(_, intensity)| intensity);
        // Work in hand is finished even if its motive has passed, but not if that is silenced.
        let is_in_hand =
            matches!(agent.presence.activity, Activity::Performing { until: Some(_), .. });
        let is_live = match goal {
            Goal::Meeting(_) | Goal::Pleasure(_) | Goal::Pastime => true,
            Goal::Need(need) if agent.physis.reservoir(need).raised => intensity.is_some(),
            _ => intensity.is_some() || is_in_hand,
        };
        let is_mid_step = !matches!(agent.presence.activity, Activity::Standing)
            || agent.intention.meeting.is_some();
        let commitment = if is_mid_step {
            behaviour.commitment_mid_step
        } else {
            behaviour.commitment_between_steps
        };
        is_live
            .then(|| agent.intention.strength.max(intensity.unwrap_or(0.0)) * self.own(commitment))
    }

    /// Everyone's commitment, as this villager has it.
    fn own(&self, commitment: f32) -> f32 {
        libm::powf(
            commitment,
            self.agent.identity.dimensions().factor(Dimension::Thoughtfulness, STEADINESS),
        )
    }

    fn put_off_until(&self, goal: Goal) -> Option<Tick> {
        let retry = match goal {
            Goal::Need(need) => Some(self.agent.intention.retry[need.index()]),
            Goal::Duty(norm) => self
                .agent
                .duties
                .outstanding()
                .find(|duty| duty.norm == norm)
                .map(|duty| duty.retry),
            Goal::Directed(_) => {
                self.agent.intention.directions.first().map(|direction| direction.retry)
            }
            _ => None,
        };
        retry.filter(|&retry| self.now < retry)
    }

    /// Of `motives`, strongest first, those that come before the present goal.
    pub(in crate::sim) fn passed_over(&self, motives: &[(Goal, f32)]) -> Vec<(Goal, PassedOver)> {
        let hold = self.hold(motives);
        let stronger =
            motives.iter().take_while(|&&(goal, _)| Some(goal) != self.agent.intention.goal);
        let reason = |&(goal, intensity): &(Goal, f32)| {
            let too_weak =
                hold.filter(|&hold| intensity * self.bias(goal) <= hold).map(PassedOver::TooWeak);
            (
                goal,
                self.put_off_until(goal)
                    .map(PassedOver::PutOff)
                    .or(too_weak)
                    .unwrap_or(PassedOver::NotYetWeighed),
            )
        };
        stronger.map(reason).collect()
    }

    /// What a motive's intensity is multiplied by when it competes.
    fn bias(&self, goal: Goal) -> f32 {
        let (scene, agent) = (&self.rules.scene, self.agent);
        let serves_life =
            matches!(agent.intention.goal, Some(Goal::Need(need)) if self.is_vital(need));
        match goal {
            _ if self.put_off_until(goal).is_some() => 0.0,
            _ if agent.intention.goal == Some(goal) => scene.behaviour.commitment_between_steps,
            // Nobody is so committed as to die of it.
            _ if !serves_life && self.is_dying_for(goal) => {
                self.own(scene.behaviour.commitment_mid_step)
            }
            _ => 1.0,
        }
    }

    fn serve(&self, goal: Goal, strength: f32, meeting: Option<Meeting>) -> Result<Steps, NoPlan> {
        match goal {
            Goal::Emotion(_) | Goal::Pleasure(_) => {
                self.react(goal).map(|step| Steps::from([step])).ok_or(NoPlan::Impossible)
            }
            // Nobody breaks a norm to oblige a neighbour.
            Goal::Meeting(_) => self.plan(goal, 0.0, meeting),
            _ => self.plan(goal, strength, None),
        }
    }

    pub(super) fn decide(
        &self,
        selector: Selector,
        invitations: impl Iterator<Item = Meeting>,
    ) -> Decision {
        let mut decision = Decision::default();
        let motives: SmallVec<_, 16> = self.motives().collect();
        let hold = self.hold(&motives);
        let mut rivals = SmallVec::<(Goal, f32, Option<Meeting>), 8>::new();
        let mut scores = SmallVec::<f32, 16>::new();
        let mut enter = |goal, strength, meeting, score: f32| {
            if score > hold.unwrap_or(0.0) {
                rivals.push((goal, strength, meeting));
                scores.push(score);
            }
        };
        for &(goal, strength) in motives
            .iter()
            .filter(|&&(goal, _)| hold.is_none() || self.agent.intention.goal != Some(goal))
        {
            enter(goal, strength, None, strength * self.bias(goal));
        }
        let is_engaged = hold.is_some()
            && self
                .agent
                .intention
                .meeting
                .is_some_and(|meeting| self.rules.scene.protocols[meeting.protocol].invites());
        let is_held = self.agent.intention.is_held;
        for invitation in invitations.filter(|_| !is_engaged && !is_held) {
            let welcome = self.welcome(invitation).and_then(|strength| {
                let Some((answer, worth)) = self.answer_to(invitation) else { return Ok(strength) };
                decision.answers.push((invitation.host, answer));
                let comes = self.rules.scene.answers[answer].does.comes();
                comes.then_some(strength + worth).ok_or(Refusal::Unwilling)
            });
            match welcome {
                Ok(strength) => {
                    enter(Goal::Meeting(invitation.action), strength, Some(invitation), strength)
                }
                Err(reason) => decision.refused.push((invitation.host, reason)),
            }
        }

        while let Some(index) = selector.pick(&scores) {
            scores[index] = 0.0;
            let (goal, strength, meeting) = rivals[index];
            let mended = self.other_method(goal, strength);
            let is_mended = mended.is_some();
            match (mended.map_or_else(|| self.serve(goal, strength, meeting), Ok), meeting) {
                (Ok(steps), _) => {
                    return Decision {
                        order: Order::Adopt { goal, strength, steps, meeting, is_mended },
                        ..decision
                    };
                }
                (Err(_), Some(invitation)) => {
                    decision.refused.push((invitation.host, Refusal::CannotDeliver))
                }
                (Err(cause), None) => decision.thwarted.push((goal, cause)),
            }
        }
        if hold.is_none() && is_held {
            decision.order = Order::Stop;
        } else if hold.is_none() {
            let pastime = |steps| Order::Adopt {
                goal: Goal::Pastime,
                strength: 0.0,
                steps,
                meeting: None,
                is_mended: false,
            };
            decision.order = self.plan(Goal::Pastime, 0.0, None).map_or(Order::Stop, pastime);
        }
        decision
    }
}
