//! Character: the same conditionals foretell a feeling while planning, and produce it afterwards.

mod appraisal;
mod deeds;
mod favours;
mod temper;
mod whims;

pub(super) use appraisal::{Appraiser, Deed, Other};
pub(super) use deeds::{Act, Statement, feel_acts};
pub(super) use temper::{Profile, Temper};
