//! PECS's Environment: the sun, and the changing state of objects.

mod objects;
mod sun;

pub(super) use objects::{Objects, Seat};
pub(super) use sun::Sun;
