//! Saving and opening villages, and exporting tweaks as a scene.

use std::{
    path::PathBuf,
    time::{Duration, Instant},
};

use bevy_egui::egui::Ui;

use super::film;
use crate::{
    panel::{
        Desk,
        widgets::{aside, button, button_if, heading, link, mark},
    },
    report::{capitalised, describe_edit},
    run::{Run, is_save},
};

/// How long a look at the folder is trusted.
const FRESH: Duration = Duration::from_secs(1);
const MOST_LISTED: usize = 30;

/// The saved villages of the current folder, the last by name first.
#[derive(Default)]
pub struct Listing(Option<Instant>, Vec<PathBuf>);

impl Listing {
    fn paths(&mut self) -> &[PathBuf] {
        if self.0.is_none_or(|read| read.elapsed() > FRESH) {
            let entries = std::fs::read_dir(".").into_iter().flatten().flatten();
            let mut paths: Vec<PathBuf> = entries.map(|entry| entry.file_name().into()).collect();
            paths.retain(|path| is_save(path));
            paths.sort_by(|a, b| b.cmp(a));
            *self = Self(Some(Instant::now()), paths);
        }
        &self.1[..self.1.len().min(MOST_LISTED)]
    }
}

pub fn show(ui: &mut Ui, desk: &mut Desk) {
    if desk.is_unlocked() {
        show_files(ui, desk);
    } else {
        aside(ui, "Nothing can be saved or opened here.");
    }
    let simulation = &desk.village.simulation;
    if desk.village.changes().next().is_some() {
        heading(ui, "Changes so far");
    }
    for (_, (time, edit)) in desk.village.changes().rev().take(MOST_LISTED) {
        aside(
            ui,
            format!("{}: {}", capitalised(&time.to_string()), describe_edit(simulation, edit)),
        );
    }
}

fn show_files(ui: &mut Ui, desk: &mut Desk) {
    aside(ui, "Each file gets a new name in the current folder, so none is ever replaced.");
    ui.horizontal(|ui| {
        if button(ui, "Save village", "Everything, as it is this moment (Ctrl+S)") {
            desk.save();
        }
        if button(ui, "Export tweaks", "As a scene: drains, marks, regrowth, norms and founders") {
            export(desk);
        }
    });
    heading(ui, "Open a saved village");
    if let Some(path) = desk.state.drafts.to_open.clone() {
        return offer(ui, desk, path);
    }
    let drafts = &mut desk.state.drafts;
    for path in drafts.saves.paths() {
        let name = path.display().to_string();
        if mark(&name, link(ui, &name)).clicked() {
            drafts.to_open = Some(path.clone());
        }
    }
    aside(ui, "A .ubaid file, or a tour, can also be dropped on the window.");
}

fn offer(ui: &mut Ui, desk: &mut Desk, path: PathBuf) {
    if path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("ron")) {
        desk.state.drafts.to_open = None;
        return film::play(desk, &path.to_string_lossy());
    }
    ui.label(format!(
        "Open {}? What has not been saved of this village will be lost.",
        path.display()
    ));
    ui.horizontal(|ui| {
        let is_opened = button_if(ui, !desk.village.is_awaited(), "Open", "");
        if is_opened {
            let done = format!("Opened {}", path.display());
            desk.village.open(
                move || Run::load(&path).map_err(|error| capitalised(&error.to_string())),
                done,
            );
        }
        if button(ui, "Cancel", "") || is_opened {
            desk.state.drafts.to_open = None;
        }
    });
}

fn export(desk: &mut Desk) {
    match desk.village.export() {
        Ok(export) => {
            let remark = match export.left_out {
                0 => String::new(),
                count => format!(
                    ". A scene holds no levels, events or single people, so {count} of the changes are left out; a save keeps them."
                ),
            };
            desk.write_file(("scene", "ron"), remark, move |file| {
                file.write_all(export.text.as_bytes())
            });
        }
        Err(error) => desk.notice.complain(format!("These tweaks make no scene: {error}")),
    }
}
