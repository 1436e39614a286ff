//! Why a command failed, and the exit status that says so.

use std::fmt::Display;
use std::process::ExitCode;

#[derive(Debug, thiserror::Error)]
pub enum Failure {
    #[error("{0}")]
    Input(String),
    #[error("{0}")]
    Running(String),
}

impl Failure {
    /// Bad arguments or a bad scene.
    pub fn input(cause: impl Display) -> Self {
        Self::Input(cause.to_string())
    }

    /// The work itself went wrong.
    pub fn running(cause: impl Display) -> Self {
        Self::Running(cause.to_string())
    }

    pub fn exit_code(&self) -> ExitCode {
        ExitCode::from(match self {
            Self::Running(_) => 1,
            Self::Input(_) => 2,
        })
    }
}
