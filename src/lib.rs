//! A living Mesopotamian village of 5000 BC.
//!
//! Needs drain, PECS turns them into motives, and a planner finds a way through annotated objects
//! within the norms of a role. Start with [`content::load`] and [`sim::Simulation`]; the
//! [`planner`] also stands alone.
//!
//! Each module imports only those above it here.

/// Says a line on stderr. Unlike `eprintln!`, it does not panic if the reader has gone.
macro_rules! tell {
    ($($words:tt)*) => {{
        use std::io::Write;
        writeln!(std::io::stderr(), $($words)*).ok();
    }};
}

pub mod content;

pub mod genetics;

pub mod settlement;

pub mod planner;

pub mod sim;

pub mod report;

pub mod run;

#[cfg(feature = "view")]
pub mod view;

#[cfg(feature = "view")]
pub mod capture;

#[cfg(feature = "view")]
pub mod panel;

pub mod cli;
