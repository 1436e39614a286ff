//! The model's reasons, in words.

use std::fmt::{self, Display};

use crate::content::{ItemId, Scene};
use crate::settlement::{ObjectId, Settlement};
use crate::sim::{OffenceStage, Refusal, Setback};

/// A name from the rules, as words.
pub fn spoken(name: &str) -> String {
    name.replace('_', " ")
}

/// An object's kind and number, such as `oven 52`.
pub(super) fn name_object(
    scene: &Scene,
    settlement: &Settlement,
    object: ObjectId,
) -> impl Display {
    let kind = scene.objects.name(settlement.object(object).kind);
    fmt::from_fn(move |f| write!(f, "{kind} {}", object.0))
}

pub fn describe_setback(scene: &Scene, settlement: &Settlement, cause: Setback) -> impl Display {
    fmt::from_fn(move |f| match cause {
        Setback::NoPlan(why) => why.fmt(f),
        Setback::Exhausted(object) => {
            write!(f, "{} had run out", name_object(scene, settlement, object))
        }
        Setback::Crowded(object) => {
            write!(f, "{} had no free place", name_object(scene, settlement, object))
        }
        Setback::Missing(item) => write!(f, "the {} was gone", scene.items.name(item)),
        Setback::RulesChanged => f.write_str("the rules changed"),
        Setback::StoreFull => f.write_str("the store had no room"),
        Setback::NoPartner => f.write_str("nobody would take part"),
        Setback::TimedOut(_) => f.write_str("the wait for a partner timed out"),
        Setback::PartnerLeft(_) => f.write_str("the partner left"),
    })
}

pub(super) fn describe_stage(stage: OffenceStage) -> &'static str {
    match stage {
        OffenceStage::Open => "open",
        OffenceStage::Judged => "judged",
        OffenceStage::Repaid => "repaid",
    }
}

pub(super) fn describe_refusal(reason: Refusal) -> &'static str {
    match reason {
        Refusal::HasEnough => "has enough",
        Refusal::Distrust => "knows of an offence",
        Refusal::Unwilling => "unwilling",
        Refusal::Busy => "busy",
        Refusal::CannotDeliver => "cannot be there ready in time",
    }
}

pub fn list_goods(scene: &Scene, goods: impl Iterator<Item = (ItemId, u32)>) -> String {
    let named: Vec<_> =
        goods.map(|(item, count)| format!("{} ×{count}", spoken(scene.items.name(item)))).collect();
    if named.is_empty() { "nothing".into() } else { named.join(", ") }
}

/// "1 key", or "2 keys".
pub fn counted(count: usize, what: &str) -> String {
    format!("{count} {what}{}", if count == 1 { "" } else { "s" })
}
