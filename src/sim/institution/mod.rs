//! The institution at work: protocols that bring people together, and what follows from norms.

mod convener;
mod guests;
mod norms;
mod sequels;
mod sessions;

pub(super) use convener::convene;
pub(super) use sessions::{SessionId, Sessions};
