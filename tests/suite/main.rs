//! Every integration test, in one binary so that Bevy is linked once.

mod behaviour;
mod command_line;
mod determinism;
#[cfg(feature = "view")]
mod drawing;
mod edits;
mod genetics;
mod goods;
mod planner;
mod scenes;
mod settlement;
mod support;
mod trade;
#[cfg(all(feature = "view", target_os = "linux"))]
mod window;
