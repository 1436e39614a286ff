//! Character: the same conditionals foretell a feeling while planning, and produce it afterwards.

mod appraisal;
mod deeds;
mod favours;
mod look_ahead;
mod temper;
mod whims;
mod worth;

pub use appraisal::FELT;
pub(super) use appraisal::{Appraiser, Deed, Other};
pub(super) use deeds::{Act, Statement, feel_acts};
pub(super) use look_ahead::{Contender, Match};
pub(super) use temper::{Profile, Temper};
