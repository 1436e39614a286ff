//! Reloads the scene when one of its files is saved, and shows what is wrong if it cannot.

use std::path::PathBuf;
use std::time::{Duration, Instant, SystemTime};

use bevy::prelude::*;
use bevy_egui::egui::{self, Align2, RichText};

use super::{desk::Desk, theme, widgets::button};
use crate::content::{Scene, Seed, files_of};
use crate::run::Run;

/// A change counts once it has lasted from one look to the next, as editors save in several steps.
const BETWEEN_LOOKS: Duration = Duration::from_millis(250);
/// Points.
const WIDEST: f32 = 760.0;

/// When each file was written, and its size; nothing for one that is missing.
type Stamps = Vec<Option<(SystemTime, u64)>>;

#[derive(Resource)]
pub struct Source {
    name: String,
    /// The run's `base`, which another village that is opened here does not share.
    base: Option<String>,
    load: Box<dyn Fn() -> Result<Scene, String> + Send + Sync>,
    /// The seed and the population that it last gave. The panel may have changed the run's since.
    census: (Seed, u32),
    files: Vec<PathBuf>,
    loaded: Stamps,
    seen: (Instant, Stamps),
    fault: Option<String>,
}

fn stamps(files: &[PathBuf]) -> Stamps {
    let stamp =
        |path: &PathBuf| path.metadata().and_then(|file| Ok((file.modified()?, file.len()))).ok();
    files.iter().map(stamp).collect()
}

impl Source {
    pub fn new(
        name: &str,
        run: &Run,
        load: impl Fn() -> Result<Scene, String> + Send + Sync + 'static,
    ) -> Self {
        let (files, scene) = (files_of(name), run.simulation.scene());
        Self {
            name: name.into(),
            base: run.base.clone(),
            load: Box::new(load),
            census: (scene.seed, scene.population),
            loaded: stamps(&files),
            seen: (Instant::now(), Vec::new()),
            files,
            fault: None,
        }
    }

    pub(super) fn keep_up(&mut self, desk: &mut Desk) {
        if self.seen.0.elapsed() < BETWEEN_LOOKS
            || desk.village.is_awaited()
            || desk.director.is_previewing()
            || desk.village.base != self.base
        {
            return;
        }
        let (_, before) = std::mem::replace(&mut self.seen, (Instant::now(), stamps(&self.files)));
        if before == self.seen.1 && before != self.loaded {
            self.files = files_of(&self.name);
            self.loaded = stamps(&self.files);
            self.fault = (self.load)().map(|scene| self.bring_in(scene, desk)).err();
            if let Some(fault) = &self.fault {
                tell!("error: {fault}");
                desk.notice.text.clear();
            }
        }
    }

    fn bring_in(&mut self, mut scene: Scene, desk: &mut Desk) {
        let (run, census) = (desk.village.fork(), (scene.seed, scene.population));
        if std::mem::replace(&mut self.census, census) == census {
            (scene.seed, scene.population) =
                (run.simulation.scene().seed, run.simulation.scene().population);
        }
        let done = match run.simulation.can_go_on_under(&scene) {
            true => format!("Reloaded {}.", self.name),
            false => format!("Reloaded {}, and ran it again from the start.", self.name),
        };
        let reload = move || {
            run.reloaded(scene)
                .map_err(|fault| format!("The village runs on as it was, for {fault}"))
        };
        desk.village.open(reload, done);
    }

    /// Returns where the card is. It stays until the files are mended, or it is dismissed.
    pub(super) fn show_fault(
        &mut self,
        context: &egui::Context,
        free: egui::Rect,
    ) -> Option<egui::Rect> {
        let (fault, mut is_dismissed) = (self.fault.as_ref()?, false);
        let card = theme::card(context, "fault", (Align2::CENTER_TOP, free.center_top()), |ui| {
            ui.set_width(WIDEST.min(free.width()) - 4.0 * theme::MARGIN);
            ui.horizontal(|ui| {
                is_dismissed = button(ui, "Dismiss", "Hide this until the file is saved again");
                ui.label(
                    RichText::new("The scene has a mistake. The village runs on as it was.")
                        .color(theme::EMBER),
                );
            });
            egui::ScrollArea::both().max_height(free.height() / 2.0).show(ui, |ui| {
                ui.add(egui::Label::new(RichText::new(fault).monospace()).extend());
            });
        });
        self.fault.take_if(|_| is_dismissed);
        Some(card)
    }
}
