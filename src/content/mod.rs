//! Scenes: RON files in, checked rules with typed ids out.
//!
//! Files are parsed into one tree that remembers where each value was written. Scenes that
//! extend others and `--set` overrides are merged on that tree, which is then read once.

mod actions;
mod amendment;
mod behaviour;
mod buildings;
mod cast;
mod character;
mod coherence;
mod conditionals;
mod diagnostics;
mod dimensions;
mod doubts;
mod evidence;
mod files;
mod forms;
mod founders;
mod games;
mod genes;
mod goals;
mod incidents;
mod inspection;
mod items;
mod links;
mod looks;
mod minds;
mod needs;
mod norms;
mod objects;
mod personality;

mod printing;
mod protocols;
mod reader;
mod roles;
mod scene;
mod script;
mod seed;
mod site;
mod site_plan;
mod speech;
mod table;
mod time;
mod trades;
mod tree;
mod visitor;

pub use actions::{Action, Company, Exertion, Goods, Lodging, StoreKind, Whom};
pub use amendment::Amendment;
pub use behaviour::{Behaviour, Knowledge, Reflection};
pub use buildings::{BuildingKind, Form, Siting};
pub use cast::{Cast, Player, Relation};
pub use character::{Character, KEEN, MOST_TRAITS, Trait, TraitPool};
pub use conditionals::{Claim, Conditional, Part, Party, Sieve, Tie};
pub use diagnostics::SceneError;
#[cfg(feature = "view")]
pub(crate) use diagnostics::stray_blank;
pub(crate) use diagnostics::unknown;
pub use dimensions::{Dimension, Dimensions, MARKED, Scale, Words};
pub use evidence::{Evidence, Grade};
pub use files::{MAX_FILE_BYTES, Override, built_in_scenes, files_of, has_field};
pub use forms::{Fading, Flow, MotiveCurve};
pub use founders::{Founder, Sex};
pub use games::{Game, MOST_CELLS};
pub use genes::{Crossover, Gene, Genetics, Skipping};
pub use goals::{Answer, Helpers, Reply};
pub use incidents::Incident;
pub use inspection::Inspection;
pub use items::Item;
pub use links::Link;
pub use minds::{Competition, Cue, Emotion, Fact, Skill, SkySide, Urge};
pub use needs::{MAX_DRAIN, Need, Provisions};
pub use norms::{Arises, Force, Norm, Obligation, Price, Venue};
pub use objects::{Layout, MAX_STOCK, ObjectKind, Placement, Visits};
pub use personality::{Personality, Portrayal, Temperaments};
pub use protocols::{Phase, Protocol, Signal, State};
#[cfg(feature = "view")]
pub(crate) use reader::{Fields, Value, read_document};
pub use roles::Role;
pub use scene::{MAX_POPULATION, Scene, load};
pub use script::{Beat, Brief, Business};
pub use seed::{Seed, Stream};
pub use site::{DistrictPlan, Ground, Site, Whereabouts};
pub use site_plan::{Planned, RiverPoint, SitePlan};
pub use speech::{Lines, Speech, capitalised};
pub(crate) use table::ids;
pub use table::{
    ActionId, AimId, AnswerId, BuildingKindId, CueId, DeedId, DistrictId, EmotionId, FactId,
    FounderId, GameId, GeneId, HelperId, Id, IncidentId, ItemId, KindId, NeedId, NormId,
    PersonalityId, PlayerId, ProtocolId, RoleId, SkillId, StateId, Table, TraitId, VenueId,
};
pub use time::{DAY, HOUR, MINUTE, Tick, TimeOfDay};
pub use visitor::{Visiting, VisitorsDeed};
