//! A whole personality, and as much of one as a scene cares to write.

use serde::{Deserialize, Serialize};

use super::character::TraitPool;
use super::dimensions::{Dimension, Dimensions};
use super::goals::Helpers;
use super::reader::Fields;
use super::scene::Vocabulary;
use super::table::{AimId, PersonalityId, Table, TraitId};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Personality {
    pub traits: Vec<TraitId>,
    /// From 0 to 1, for each of the scene's lasting goals.
    pub priorities: Vec<f32>,
    pub dimensions: Dimensions,
}

/// What is left out stays as it was, or as it was bred.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Portrayal {
    /// One of the scene's ready-made personalities, which the rest is laid over.
    after: Option<Personality>,
    traits: Option<Vec<TraitId>>,
    helper: Option<Vec<f32>>,
    priorities: Vec<(AimId, f32)>,
    dimensions: Vec<(Dimension, f32)>,
}

/// What personalities are made from, and how they are passed on.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Temperaments {
    pub traits: TraitPool,
    pub helpers: Helpers,
    /// The farthest from 0 that a dimension lies which comes from neither parent.
    pub spread: f32,
    pub ready_made: Table<PersonalityId, Personality>,
}

impl Temperaments {
    pub(super) fn new(
        traits: TraitPool,
        helpers: Helpers,
        spread: f32,
        names: &Vocabulary,
    ) -> Self {
        let none = Self { traits, helpers, spread, ready_made: Table::from_iter([]) };
        let read = |f: &mut Fields| Portrayal::read_own(f, names, &none).over(none.bland());
        Self { ready_made: names.personalities.read(read), ..none }
    }

    /// No traits, and the middle of everything else.
    pub fn bland(&self) -> Personality {
        Personality { priorities: self.helpers.middling.clone(), ..Personality::default() }
    }
}

impl Portrayal {
    pub(super) fn read(f: &mut Fields, names: &Vocabulary, stock: &Temperaments) -> Self {
        let after = f.optional("personality").id(&names.personalities);
        Self {
            after: after.map(|id| stock.ready_made[id].clone()),
            ..Self::read_own(f, names, stock)
        }
    }

    fn read_own(f: &mut Fields, names: &Vocabulary, stock: &Temperaments) -> Self {
        let traits = f.optional("traits").given().map(|written| {
            let traits = written.kept_ids(&names.traits);
            stock.traits.objection(&traits).into_iter().for_each(|why| written.reject(why));
            traits
        });
        let helper = f.optional("helper").id_if_kept(&names.helpers);
        let dimensions = Dimension::ALL.map(|dimension| (dimension.words().name, dimension));
        Self {
            after: None,
            traits,
            helper: helper.map(|id| stock.helpers.clusters[id].clone()),
            priorities: f
                .optional("priorities")
                .keyed_among_kept(&names.goals, |value| value.number(0.0..=1.0)),
            dimensions: f
                .optional("dimensions")
                .keyed_by("dimension", &dimensions, |value| value.number(-1.0..=1.0)),
        }
    }

    pub fn over(&self, present: Personality) -> Personality {
        let mut whole = self.after.clone().unwrap_or(present);
        whole.traits = self.traits.clone().unwrap_or(whole.traits);
        whole.priorities = self.helper.clone().unwrap_or(whole.priorities);
        self.priorities.iter().for_each(|&(goal, value)| whole.priorities[goal.index()] = value);
        self.dimensions.iter().for_each(|&(dimension, value)| whole.dimensions[dimension] = value);
        whole
    }
}
