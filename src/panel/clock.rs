//! The clock and its speed, and undoing.

use bevy_egui::egui::{self, Align, Align2, Layout, Rect};

use super::{
    Desk, theme,
    widgets::{button, button_if, toggle},
};
use crate::report::{capitalised, describe_edit, spoken};

/// The last is a day in under three seconds, at the usual compression.
const SPEEDS: [f32; 6] = [1.0, 4.0, 16.0, 64.0, 256.0, 4096.0];
/// Points.
pub const WIDTH: f32 = 272.0;

pub fn show(context: &egui::Context, desk: &mut Desk) -> Rect {
    let corner = context.content_rect().left_top();
    theme::card(context, "clock", (Align2::LEFT_TOP, corner), |ui| {
        ui.set_width(WIDTH);
        ui.spacing_mut().item_spacing.x = 4.0;
        let (now, playback) = (desk.village.simulation.now(), *desk.playback);
        ui.horizontal(|ui| {
            ui.heading(format!("Day {}  {}", now.day(), now.time_of_day()));
            let speed = match playback.achieved {
                _ if playback.paused && playback.skips_to.is_none() => "paused".into(),
                slow @ ..0.95 => format!("{slow:.1}×"),
                achieved => format!("{achieved:.0}×"),
            };
            ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
                let words = format!("{} alive · {speed}", desk.village.simulation.population());
                ui.add(egui::Label::new(egui::RichText::new(words).small().weak()).truncate())
                    .on_hover_text("The speed that is really being reached");
            });
        });
        ui.horizontal(|ui| {
            for speed in SPEEDS {
                let is_on = playback.speed == speed && !playback.paused;
                if toggle(ui, is_on, &format!("{speed}×")).clicked() {
                    let playback = &mut *desk.playback;
                    (playback.speed, playback.paused, playback.skips_to) = (speed, false, None);
                }
            }
        });
        ui.horizontal(|ui| {
            if toggle(ui, playback.paused, "Pause").on_hover_text("Space").clicked() {
                (desk.playback.paused, desk.playback.skips_to) = (!playback.paused, None);
            }
            if button(ui, "Step", "One minute on (.)") {
                desk.step();
            }
            if button(ui, "Dawn", "Skip to the next sunrise") {
                desk.playback.skips_to = Some(desk.village.simulation.next_dawn());
                desk.playback.speed = 1.0;
            }
            let simulation = &desk.village.simulation;
            let last = desk.village.changes().next_back().filter(|_| !desk.village.is_awaited());
            let last = last.map(|(_, (time, edit))| {
                format!("Go back to {time}, before {} (Ctrl+Z)", describe_edit(simulation, edit))
            });
            let tip = last.clone().unwrap_or_default();
            if button_if(ui, last.is_some(), "Undo", &tip) {
                desk.undo();
            } else if button_if(
                ui,
                last.is_some(),
                "Reset",
                "Go back, clock and all, to before every change",
            ) {
                desk.rewind(0);
            }
        });
        show_distress(ui, desk);
    })
}

/// Names any lasting event, and counts those of this quarter who have run out of something that they cannot live without.
fn show_distress(ui: &mut egui::Ui, desk: &Desk) {
    let simulation = &desk.village.simulation;
    let mut warn = |words: String| ui.label(egui::RichText::new(words).small().color(theme::EMBER));
    for (id, left) in simulation.incidents_under_way() {
        let name = capitalised(&spoken(simulation.scene().incidents.name(id)));
        warn(format!("{name}, until {}", simulation.now() + left));
    }
    for (need, rules) in simulation.scene().needs.iter() {
        let Some(days) = rules.fatal_after_days else { continue };
        let living = simulation.residents(desk.quarter()).filter(|one| one.is_alive());
        let count = living.filter(|one| one.level(need) == 0.0).count();
        if count > 0 {
            let name = spoken(simulation.scene().needs.name(need));
            warn(format!("{count} with {name} empty. After {days} days of that, they die."));
        }
    }
}
