//! The picker: of the scored motives, which is the strongest.

use bevy_ecs::prelude::*;

/// Who picks. Every selector gives the same run.
#[derive(Resource, Clone, Copy, Debug, Default, PartialEq, Eq, clap::ValueEnum)]
pub enum Selector {
    /// A plain comparison.
    #[default]
    BuiltIn,
    /// A Thinker of the big-brain crate.
    #[cfg(feature = "big-brain")]
    BigBrain,
}

impl Selector {
    /// The index of the highest score above 0; of equals, the first.
    #[inline]
    pub fn pick(self, scores: &[f32]) -> Option<usize> {
        match self {
            Self::BuiltIn => {
                let higher = |best: (Option<usize>, f32), (index, &score): (usize, &f32)| {
                    if score > best.1 { (Some(index), score) } else { best }
                };
                scores.iter().enumerate().fold((None, 0.0), higher).0
            }
            #[cfg(feature = "big-brain")]
            Self::BigBrain => super::thinker::pick(scores),
        }
    }
}
