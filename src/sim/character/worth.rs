//! What a deed is worth to someone: the feelings that they expect, what it does for their lasting
//! goals, and how well it suits them.

use super::appraisal::Stirring;
use super::{Appraiser, Deed, Other};
use crate::content::{Dimension, Dimensions, FactId, Relation, Scale};

/// By how much the most sensitive feel more, and the most optimistic expect better.
const SENSITIVITY: f32 = 0.8;
const OPTIMISM: f32 = 0.5;

/// How far a feeling jumps in someone, for a rule of this strength.
pub(super) fn jump(strength: f32, dimensions: &Dimensions) -> f32 {
    (strength * dimensions.factor(Dimension::Sensitivity, SENSITIVITY)).min(1.0)
}

impl Appraiser<'_, '_, '_> {
    /// How much better a deed would leave them; negative for worse.
    pub fn pleasure(&self, deed: Deed) -> f32 {
        let Some(me) = self.me.filter(|me| deed.doer == Other::Known(me.id)) else {
            return self.feeling(deed);
        };
        let regard = me.dimensions[Dimension::Unselfishness];
        let for_other = if regard > 0.0 && deed.target != Other::Nobody {
            regard * self.guess_at(deed.target).feeling(deed)
        } else {
            0.0
        };
        self.feeling(deed) + self.gain(deed.facts) + self.fit(deed) + for_other
    }

    /// The sum of the feelings that they expect of it.
    pub fn feeling(&self, deed: Deed) -> f32 {
        let bland = Dimensions::default();
        let dimensions = self.me.map_or(&bland, |me| &me.dimensions);
        let worth = |stirring: &Stirring| {
            let relief =
                || self.mind.map_or(0.0, |mind| -mind.feelings.value(stirring.emotion, self.now));
            let change =
                stirring.strength.map_or_else(relief, |strength| jump(strength, dimensions));
            let worth = self.rules.scene.emotions[stirring.emotion].valence * change;
            worth * dimensions.factor(Dimension::Optimism, OPTIMISM.copysign(worth))
        };
        self.appraise(deed).iter().map(worth).sum()
    }

    /// The side effects of doing something on their lasting goals, each by its priority.
    pub fn gain(&self, facts: &[FactId]) -> f32 {
        let Some(mind) = self.mind else { return 0.0 };
        let priorities = &mind.identity.personality().priorities;
        let effects = facts.iter().flat_map(|&fact| &self.rules.scene.facts[fact].serves);
        effects.map(|&(goal, effect)| effect * priorities[goal.index()]).sum()
    }

    /// How well doing it suits their dimensions, their mood and what its target is to them. With
    /// the target still to be chosen, they think of whoever it would suit best.
    pub fn fit(&self, deed: Deed) -> f32 {
        let Some(mind) = self.mind else { return 0.0 };
        let (mut fit, mut weights) = (0.0, Relation::default());
        for &(scale, weight) in
            deed.facts.iter().flat_map(|&fact| &self.rules.scene.facts[fact].suits)
        {
            match scale {
                Scale::Dimension(dimension) => {
                    fit += weight * mind.identity.dimensions()[dimension]
                }
                Scale::Mood => fit += weight * mind.temper.mood(self.now),
                Scale::Status => weights.status += weight,
                Scale::Attraction => weights.attraction += weight,
            }
        }
        let toward =
            |one: Relation| weights.status * one.status + weights.attraction * one.attraction;
        fit + match deed.target {
            _ if weights == Relation::default() => 0.0,
            Other::Nobody => 0.0,
            Other::Anyone => {
                mind.temper.bonds.iter().map(|bond| toward(bond.1)).fold(0.0, f32::max)
            }
            Other::Known(other) => mind.temper.relation(other).map_or(0.0, toward),
        }
    }
}
