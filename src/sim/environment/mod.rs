//! PECS's Environment: the sun, the changing state of objects, and what turns up at them.

mod objects;
mod sun;
mod visits;

pub(super) use objects::{Objects, Seat};
pub(super) use sun::Sun;
pub(super) use visits::await_visit;
