//! The command line, with one file for each command.

#[cfg(feature = "view")]
mod bench;
mod check;
#[cfg(feature = "view")]
mod drawing;
mod evidence;
mod explain;
#[cfg(feature = "view")]
mod explore;
mod failure;
mod new;
mod output;
#[cfg(feature = "view")]
mod portraits;
#[cfg(feature = "view")]
mod record;
mod scene_args;
#[cfg(feature = "view")]
mod shot;
mod simulate;
mod sweep;
#[cfg(feature = "view")]
mod workshop;

use std::process::ExitCode;

use clap::{Parser, Subcommand};

use failure::Failure;

/// A living Mesopotamian village of 5000 BC. With no command, opens it in first person.
#[derive(Parser)]
#[command(name = "ubaid", version, args_conflicts_with_subcommands = true)]
struct Cli {
    #[command(subcommand)]
    command: Option<Command>,
    #[cfg(feature = "view")]
    #[command(flatten)]
    explore: explore::Args,
    #[cfg(not(feature = "view"))]
    #[command(flatten)]
    scene: scene_args::SceneArgs,
}

#[derive(Subcommand)]
enum Command {
    /// Open the village in first person
    #[cfg(feature = "view")]
    Explore(explore::Args),
    /// Run some days with no renderer, and print a summary
    Simulate(simulate::Args),
    /// Say why a villager does this, and why not that
    Explain(explain::Args),
    /// Run every combination of some values and seeds, and report the means
    Sweep(sweep::Args),
    /// Write an editable copy of a scene with its rule files, or of a tour
    New(new::Args),
    /// List every mistake in a scene, and whatever could never work
    Check(check::Args),
    /// Say how well the archaeology supports each building, object and role
    Evidence(evidence::Args),
    /// Draw one still picture
    #[cfg(feature = "view")]
    Shot(shot::Args),
    /// Record a frame-exact video
    #[cfg(feature = "view")]
    Record(record::Args),
    /// Draw a contact sheet of people: figures, faces, a family tree or poses
    #[cfg(feature = "view")]
    Portraits(portraits::Args),
    /// Time the frames along a fixed camera path
    #[cfg(feature = "view")]
    Bench(bench::Args),
}

impl Cli {
    fn run(self) -> Result<(), Failure> {
        match self.command {
            Some(Command::Simulate(args)) => simulate::run(args),
            Some(Command::Explain(args)) => explain::run(args),
            Some(Command::Sweep(args)) => sweep::run(args),
            Some(Command::New(args)) => new::run(args),
            Some(Command::Check(args)) => check::run(args),
            Some(Command::Evidence(args)) => evidence::run(args),
            #[cfg(feature = "view")]
            Some(Command::Explore(args)) => explore::run(args),
            #[cfg(feature = "view")]
            Some(Command::Shot(args)) => shot::run(args),
            #[cfg(feature = "view")]
            Some(Command::Record(args)) => record::run(args),
            #[cfg(feature = "view")]
            Some(Command::Portraits(args)) => portraits::run(args),
            #[cfg(feature = "view")]
            Some(Command::Bench(args)) => bench::run(args),
            #[cfg(feature = "view")]
            None if explore::has_display() => explore::run(self.explore),
            #[cfg(feature = "view")]
            None => simulate::instead_of_window(
                "There is no display, so here is a day without one. Run this on a desktop to walk through the village, or try `ubaid shot`.",
                self.explore.scene,
            ),
            #[cfg(not(feature = "view"))]
            None => simulate::instead_of_window(
                "This build has no renderer, so here is a day without one. Build with the `view` feature to walk through the village.",
                self.scene,
            ),
        }
    }
}

/// Runs the process's command line.
pub fn run() -> ExitCode {
    match Cli::parse().run() {
        Ok(()) => ExitCode::SUCCESS,
        Err(failure) => {
            tell!("error: {failure}");
            failure.exit_code()
        }
    }
}
