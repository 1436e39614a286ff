//! Scenes: RON files in, checked rules with typed ids out.
//!
//! Files are parsed into one tree that remembers where each value was written. Scenes that
//! extend others and `--set` overrides are merged on that tree, which is then read once.

mod actions;
mod coherence;
mod diagnostics;
mod files;
mod genes;
mod institution;
mod items;
mod needs;
mod objects;
mod reader;
mod scene;
mod seed;
mod site;
mod table;
mod time;
mod tree;

pub use actions::{Action, Exertion, Goods, TradeSide};
pub use diagnostics::SceneError;
pub use files::{MAX_FILE_BYTES, Override, built_in_scenes};
pub use genes::{Crossover, Founder, Gene, Genetics};
pub use institution::{Role, TradeProtocol};
pub use items::Item;
pub use needs::{MAX_DRAIN, MotiveCurve, Need, Provisions};
pub use objects::{Layout, ObjectKind, Placement};
pub use scene::{Behaviour, MAX_POPULATION, Scene, load};
pub use seed::{Seed, Stream};
pub use site::{DistrictPlan, Ground, Site, Whereabouts};
pub(crate) use table::ids;
pub use table::{ActionId, DistrictId, GeneId, Id, ItemId, KindId, NeedId, RoleId, Table};
pub use time::{DAY, HOUR, MINUTE, Tick, TimeOfDay};
