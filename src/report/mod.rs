//! What a run comes to: its summary, and its logs as CSV.

mod logs;
mod summary;
mod wording;

pub use logs::{LOG_FILES, Logs};
pub use summary::{RoleSummary, Summary};
pub use wording::describe_setback;
