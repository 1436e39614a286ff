//! What a run comes to: its summary, its logs as CSV, and a villager's reasons.

mod explanation;
pub mod files;
mod logs;
mod narration;
mod page;
mod search;
mod summary;
mod survey;
pub mod sweep;
mod transcript;
mod wording;

pub use crate::content::capitalised;
pub use explanation::Reasons;
pub use logs::{LOG_FILES, Logs};
pub use narration::{describe_edit, introduce, name_of, narrate, recount};
pub use page::draw_plan;
pub use search::search;
pub use summary::{RoleSummary, Summary};
pub use survey::Survey;
pub use transcript::Transcript;
pub use wording::{counted, describe_setback, list_goods, spoken};
