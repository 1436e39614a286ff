//! Every integration test, in one binary so that Bevy is linked once.

#[cfg(feature = "view")]
mod animals;
mod authoring;
mod behaviour;
mod buildings;
mod character;
mod command_line;
mod determinism;
mod dimensions;
#[cfg(feature = "view")]
mod drawing;
mod edits;
mod equations;
mod evidence;
mod experiments;
mod explanations;
mod families;
mod genetics;
mod goals;
mod goods;
mod institution;
mod layers;
mod minds;
#[cfg(feature = "view")]
mod people;
mod planner;
mod reloading;
mod saves;
mod scenes;
mod settlement;
mod site_plans;
mod site_shape;
mod site_sweep;
mod stories;
mod stress;
mod support;
#[cfg(feature = "view")]
mod things;
#[cfg(feature = "view")]
mod tours;
mod trade;
mod village;
mod visitor;
#[cfg(all(feature = "view", target_os = "linux"))]
mod window;
