//! Why a scene's site cannot be laid out.

use super::terrain::BANK_WIDTH;
use crate::content::Planned;

#[derive(Debug, thiserror::Error)]
pub enum SiteError {
    #[error(
        "{written_at}: there is no room for `objects.{kind}` {place}; place fewer, or give it fewer slots or a tighter layout"
    )]
    NoRoom { kind: String, written_at: String, place: &'static str },
    #[error(
        "{written_at}: there is no room for `site.buildings.{kind}` near `{district}`; place fewer, or make it smaller"
    )]
    NoPlot { kind: String, written_at: String, district: String },
    #[error(
        "{written_at}: nobody could reach an `{}` at {x:.0} m east, {z:.0} m south; place fewer solid objects", .keys.join(".")
    )]
    Unreachable { keys: Vec<String>, written_at: String, x: f32, z: f32 },
    #[error(
        "{written_at}: this plan has room for {room} people, not {population}; lower `population`, or add houses. A house holds `site.household`, and a plan `site.quarter`"
    )]
    Overcrowded { written_at: String, room: u32, population: u32 },
    /// One line for each.
    #[error("{}", .0.iter().map(|(culprit, fault)| format!("{culprit} {fault}")).collect::<Vec<_>>().join("\n"))]
    Misplaced(Vec<Mistake>),
}

impl SiteError {
    /// The keys that lead to the part of the scene that is at fault.
    pub fn keys(&self) -> Vec<&str> {
        match self {
            Self::NoRoom { kind, .. } => vec!["objects", kind],
            Self::Unreachable { keys, .. } => keys.iter().map(String::as_str).collect(),
            Self::NoPlot { kind, .. } => vec!["site", "buildings", kind],
            Self::Overcrowded { .. } | Self::Misplaced(_) => vec!["site", "plan"],
        }
    }
}

pub type Mistake = (Culprit, Fault);

/// What is wrong with the place that a plan gives something.
#[derive(Debug, thiserror::Error)]
pub enum Fault {
    #[error("stands in the river")]
    InRiver,
    #[error(
        "stands on the slope of the bank; keep it {BANK_WIDTH} m south of the water, by moving it {short} m south"
    )]
    OnBank { short: f32 },
    #[error("is north of the river; everything must stand south of it, so turn the whole plan")]
    AcrossRiver,
    #[error("overlaps {0}")]
    Overlaps(Culprit),
    #[error("overlaps {0}, counting stairs and platforms")]
    OverlapsAnnexe(Culprit),
    #[error("is inside {building}, and leaves no room there for `objects.{kind}`")]
    Crowds { kind: String, building: Culprit },
    #[error("has its door or stairs blocked by {0}")]
    Blocked(Culprit),
    #[error("is shut in: nobody could walk to it from the river")]
    ShutIn,
    #[error("does not fit in the room or forecourt that it is in")]
    Cramped,
}

/// A building or object of a plan, as its name, position and `file:line`.
#[derive(Clone, Debug)]
pub struct Culprit(String);

impl<Kind> From<&Planned<Kind>> for Culprit {
    fn from(Planned { name, at, written_at, .. }: &Planned<Kind>) -> Self {
        let across = if at.x < 0.0 { "west" } else { "east" };
        let down = if at.y < 0.0 { "north" } else { "south" };
        Self(format!(
            "`{name}` at {} m {across}, {} m {down} ({written_at})",
            at.x.abs(),
            at.y.abs()
        ))
    }
}

impl std::fmt::Display for Culprit {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(&self.0)
    }
}
