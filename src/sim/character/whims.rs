//! What the feelings that someone expects do to their choices.

use rand::RngExt;

use super::{Appraiser, Deed, Other, Statement};
use crate::content::{ActionId, Dimension, KEEN};
use crate::planner::Cost;
use crate::settlement::ObjectId;
use crate::sim::Goal;
use crate::sim::behaviour::Meeting;
use crate::sim::cognition::Deliberation;
use crate::sim::rules::Chance;

/// A step that is a joy still costs this share of its time, which keeps the search optimal.
const LEAST_SHARE: Cost = 4;

/// The share by which the most confident are keener to act on a whim of their own.
const INITIATIVE: f32 = 0.6;

impl<'a, 'w, 's> Deliberation<'a, 'w, 's> {
    pub(in crate::sim) fn appraiser(&self) -> Appraiser<'a, 'w, 's> {
        Appraiser::new(self.rules, self.roster, self.agent, self.now)
    }

    fn expect(&self, statement: Statement, doer: Other, target: Other) -> f32 {
        let facts = statement.facts(&self.rules.scene);
        if facts.is_empty() {
            return 0.0;
        }
        self.appraiser().pleasure(Deed { facts, doer, target })
    }

    fn me(&self) -> Other {
        Other::Known(self.agent.identity.id)
    }

    /// The pleasure of doing something, with whoever it takes.
    fn relish(&self, action: ActionId) -> f32 {
        let scene = &self.rules.scene;
        let anyone =
            if scene.actions[action].with.is_some() { Other::Anyone } else { Other::Nobody };
        let target =
            self.agent.intention.directed_partner(scene, action).map_or(anyone, Other::Known);
        self.expect(Statement::Doing(action), self.me(), target)
    }

    /// A step's cost, less what its pleasure is worth or plus what its pain is.
    pub(in crate::sim) fn coloured(&self, cost: Cost, action: ActionId) -> Cost {
        let scene = &self.rules.scene;
        let is_forbidden = scene.roles[self.agent.identity.role].prohibition(action).is_some();
        let wrong = scene.character.transgression.filter(|_| is_forbidden);
        let qualm =
            wrong.map_or(0.0, |fact| self.expect(Statement::Fact(fact), self.me(), Other::Nobody));
        let worth = (self.relish(action) + qualm) * scene.character.worth as f32;
        cost.saturating_add_signed(-worth as i32).max(cost.div_ceil(LEAST_SHARE))
    }

    /// The seconds that they would spend to keep away from an object.
    pub(in crate::sim) fn dread(&self, object: ObjectId) -> Cost {
        let (scene, point) =
            (&self.rules.scene, self.rules.settlement.object(object).position.point);
        self.agent.temper.haunt_at(point).map_or(0, |haunt| {
            (-scene.emotions[haunt.emotion].valence * haunt.strength * scene.character.worth as f32)
                as Cost
        })
    }

    /// What accepting adds to an invitation's intensity: their part, the host's, and not refusing.
    pub(in crate::sim) fn inclination(&self, invitation: Meeting) -> f32 {
        let (me, host) = (self.me(), Other::Known(invitation.host));
        let pleasure = self.expect(Statement::Doing(invitation.action), me, host)
            - self.expect(Statement::Refusing(invitation.action), me, host);
        self.rules.scene.character.pull * pleasure
    }

    /// The motive that the most tempting deed raises, need or no need.
    pub(in crate::sim) fn whim(&self) -> Option<(Goal, f32)> {
        let (scene, agent) = (&self.rules.scene, self.agent);
        if self.now < agent.temper.restless_at
            || !agent.presence.is_awake(scene)
            || scene.character.not_when.is_some_and(|cue| agent.percepts.is_present(cue))
        {
            return None;
        }
        let (role, traits) =
            (&scene.roles[agent.identity.role], &agent.identity.personality().traits);
        let tempting = traits.iter().flat_map(|&id| &scene.traits[id].temptations);
        let opportune = scene.character.opportunities.iter().map(|&action| (action, KEEN));
        // Drawn once for each whim, so that the same one is kept until it is acted on.
        let mut random =
            self.rules.random(Chance::Fancy, agent.identity.id, agent.temper.restless_at);
        let weigh = |(action, least): (ActionId, f32)| {
            let fancy: f32 = random.random_range(0.5..1.0);
            let is_open = role.can(action) && self.hindrance(action, 0.0).is_none();
            let pleasure = is_open.then(|| self.relish(action)).filter(|&worth| worth > least)?;
            Some((action, pleasure, fancy))
        };
        let scored = tempting.map(|&action| (action, 0.0)).chain(opportune).filter_map(weigh);
        let (action, pleasure, _) = scored.max_by(|a, b| (a.1 * a.2).total_cmp(&(b.1 * b.2)))?;
        let initiative = agent.identity.dimensions().factor(Dimension::Confidence, INITIATIVE);
        Some((Goal::Pleasure(action), scene.character.pull * initiative * pleasure))
    }
}
