//! The CSV files of a run, written as it goes.

use std::borrow::Cow;
use std::fmt::Write;
use std::fs::File;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use csv::{Writer, WriterBuilder};

use super::wording::{describe_refusal, describe_setback, describe_stage, name_object};
use crate::content::{Dimension, Lodging, Scene};
use crate::settlement::Settlement;
use crate::sim::{Event, GameResult, Happening, Setback, Simulation, VillagerId};

const EVENTS: &str = "events.csv";
const NEEDS: &str = "needs.csv";
const VILLAGERS: &str = "villagers.csv";

/// The names of the files that [`Logs`] writes.
pub const LOG_FILES: [&str; 3] = [EVENTS, NEEDS, VILLAGERS];

pub struct Logs {
    scene: Arc<Scene>,
    settlement: Arc<Settlement>,
    folder: PathBuf,
    events: Writer<File>,
    needs: Writer<File>,
    /// Reused from row to row.
    detail: String,
}

/// A spreadsheet would run text that starts like a formula.
pub(super) fn as_text(text: &str) -> Cow<'_, str> {
    if text.starts_with(['=', '+', '-', '@', '\t', '\r']) {
        format!("'{text}").into()
    } else {
        text.into()
    }
}

fn create<'a>(
    folder: &Path,
    name: &str,
    header: impl IntoIterator<Item = &'a str>,
) -> csv::Result<Writer<File>> {
    let mut writer = WriterBuilder::new()
        .has_headers(false)
        .buffer_capacity(1 << 16)
        .from_path(folder.join(name))?;
    writer.write_record(header)?;
    Ok(writer)
}

impl Logs {
    pub fn create(folder: &Path, simulation: &Simulation) -> csv::Result<Self> {
        Ok(Self {
            scene: simulation.scene().clone(),
            settlement: simulation.settlement().clone(),
            events: create(
                folder,
                EVENTS,
                ["time_s", "villager", "role", "event", "name", "other", "detail"],
            )?,
            needs: create(folder, NEEDS, ["time_s", "villager", "need", "level"])?,
            folder: folder.into(),
            detail: String::new(),
        })
    }

    /// Takes up the rules that an edit has brought in.
    pub fn follow(&mut self, simulation: &Simulation) {
        (self.scene, self.settlement) =
            (simulation.scene().clone(), simulation.settlement().clone());
    }

    pub fn add_event(&mut self, event: &Event) -> csv::Result<()> {
        let (scene, settlement, detail) = (&*self.scene, &*self.settlement, &mut self.detail);
        detail.clear();
        let mut say =
            |words: std::fmt::Arguments| detail.write_fmt(words).expect("a string takes any text");
        let (name, other) = match event.what {
            Happening::Goal(goal) => (goal.name(scene), None),
            Happening::Plan { goal, ref steps } => {
                for (index, step) in steps.iter().enumerate() {
                    say(format_args!(
                        "{}{}",
                        if index > 0 { " > " } else { "" },
                        scene.actions.name(step.action)
                    ));
                }
                (goal.name(scene), None)
            }
            Happening::PlanFailed { goal, cause } => {
                say(format_args!("{}", describe_setback(scene, settlement, cause)));
                let other = match cause {
                    Setback::TimedOut(partner) | Setback::PartnerLeft(partner) => Some(partner),
                    _ => None,
                };
                (goal.name(scene), other)
            }
            Happening::Action(step) => {
                say(format_args!("{}", name_object(scene, settlement, step.object)));
                (scene.actions.name(step.action), None)
            }
            Happening::Done(action) => (scene.actions.name(action), None),
            Happening::Request { action, partner } => (scene.actions.name(action), Some(partner)),
            Happening::Refusal { action, partner, reason } => {
                say(format_args!("{}", describe_refusal(reason)));
                (scene.actions.name(action), Some(partner))
            }
            Happening::Trade { item, count, partner } => {
                say(format_args!("{count}"));
                (scene.items.name(item), Some(partner))
            }
            Happening::Loss { item, count } | Happening::Gain { item, count } => {
                say(format_args!("{count}"));
                (scene.items.name(item), None)
            }
            Happening::Emotion { emotion, target, cause } => {
                say(format_args!("{}", scene.facts.name(cause)));
                (scene.emotions.name(emotion), target)
            }
            Happening::Violation { norm, action } => {
                say(format_args!(
                    "{}",
                    action.map_or("missed the deadline", |action| scene.actions.name(action))
                ));
                (scene.norms.name(norm), None)
            }
            Happening::Answer { answer, asker, request } => {
                say(format_args!("{}", request.map_or("", |action| scene.actions.name(action))));
                (scene.answers.name(answer), Some(asker))
            }
            Happening::Kept(norm) => (scene.norms.name(norm), None),
            Happening::Witness { norm, culprit, stage } => {
                say(format_args!("{}", describe_stage(stage)));
                (scene.norms.name(norm), Some(culprit))
            }
            Happening::Gossip { norm, culprit, stage, from } => {
                say(format_args!("{}, from {}", describe_stage(stage), from.0));
                (scene.norms.name(norm), Some(culprit))
            }
            Happening::Sanction { norm, judge } => (scene.norms.name(norm), Some(judge)),
            Happening::Reflection { ref objects, ref needs } => {
                let wary = objects
                    .iter()
                    .map(|&object| format!("wary of {}", name_object(scene, settlement, object)));
                let lessons: Vec<_> = wary
                    .chain(needs.iter().map(|&need| format!("{} sooner", scene.needs.name(need))))
                    .collect();
                say(format_args!("{}", lessons.join("; ")));
                ("day", None)
            }
            Happening::Death(need) => (scene.needs.name(need), None),
            Happening::Method { failed, step } => {
                say(format_args!(
                    "at {}, in place of {}",
                    name_object(scene, settlement, step.object),
                    scene.actions.name(failed.action)
                ));
                (scene.actions.name(step.action), None)
            }
            Happening::Relief { emotion, target, cause } => {
                say(format_args!("{}", scene.facts.name(cause)));
                (scene.emotions.name(emotion), target)
            }
            Happening::Imagined(fact) => (scene.facts.name(fact), None),
            Happening::Lie { to, object } => {
                say(format_args!("that {} is empty", name_object(scene, settlement, object)));
                ("rumour", Some(to))
            }
            Happening::Hearsay { from, about, is_good } => {
                say(format_args!("from {}", from.0));
                (if is_good { "good" } else { "ill" }, Some(about))
            }
            Happening::Visit { deed, answer } => {
                say(format_args!("{}", scene.answers.name(answer)));
                (scene.visitor.deeds.name(deed), Some(VillagerId::VISITOR))
            }
            Happening::Game { game, other, result, held_back } => {
                say(format_args!(
                    "{}{}",
                    scene.games.name(game),
                    if held_back { ", held back" } else { "" }
                ));
                let result = match result {
                    GameResult::Won => "won",
                    GameResult::Drew => "drew",
                    GameResult::Lost => "lost",
                };
                (result, Some(other))
            }
            Happening::Moved { how, by } => {
                (if how == Lodging::MoveIn { "taken_in" } else { "turned_out" }, Some(by))
            }
            Happening::Burial | Happening::Arrival => ("", None),
        };
        let role = as_text(scene.roles.name(event.role));
        self.events.serialize((
            event.time,
            event.villager,
            role,
            event.what.kind(),
            as_text(name),
            other.map(|id| if id == VillagerId::VISITOR { -1 } else { i64::from(id.0) }),
            as_text(&self.detail),
        ))
    }

    /// Adds every living villager's levels as they are now.
    pub fn add_levels(&mut self, simulation: &Simulation) -> csv::Result<()> {
        let now = simulation.now();
        for villager in simulation.villagers().filter(|villager| villager.is_alive()) {
            let id = villager.id();
            for (need, level) in villager.levels() {
                let (name, level) = (self.scene.needs.name(need), (level * 1e4).round() / 1e4);
                self.needs.serialize((now, id, as_text(name), level))?;
            }
        }
        Ok(())
    }

    /// Also writes who the villagers are, newcomers included.
    pub fn finish(mut self, simulation: &Simulation) -> csv::Result<()> {
        write_villagers(&self.folder, simulation)?;
        self.events.flush()?;
        Ok(self.needs.flush()?)
    }
}

fn write_villagers(folder: &Path, simulation: &Simulation) -> csv::Result<()> {
    let scene = simulation.scene();
    let genetics = &scene.genetics;
    let dimensions =
        Dimension::ALL.map(|dimension| format!("dimension_{}", dimension.words().name));
    let genes: Vec<_> =
        genetics.genes.names().map(|name| format!("gene_{name}")).chain(dimensions).collect();
    let columns = [
        "villager",
        "name",
        "role",
        "sex",
        "age",
        "household",
        "mother",
        "father",
        "helper",
        "traits",
    ];
    let mut writer =
        create(folder, VILLAGERS, columns.into_iter().chain(genes.iter().map(String::as_str)))?;
    for villager in simulation.villagers() {
        let who =
            (villager.id(), as_text(villager.name()), as_text(scene.roles.name(villager.role())));
        let life = (villager.sex().name(), villager.age(), villager.home().house());
        let founders =
            villager.founders().map(|ids| ids.map(|id| as_text(&genetics.founders[id].name)));
        let parents = villager.parents().map(|ids| ids.map(|id| id.0.to_string().into()));
        let parents = parents.or(founders);
        let values: Vec<_> = genetics
            .genes
            .ids()
            .map(|gene| villager.genome().value(gene))
            .chain(villager.personality().dimensions.0)
            .collect();
        let traits: Vec<_> =
            villager.personality().traits.iter().map(|&id| scene.traits.name(id)).collect();
        let helper = genetics.temperaments.helpers.nearest(&villager.personality().priorities);
        let helper =
            as_text(helper.map_or("", |id| genetics.temperaments.helpers.clusters.name(id)));
        writer.serialize((who, life, parents, (helper, as_text(&traits.join(";"))), values))?;
    }
    Ok(writer.flush()?)
}
