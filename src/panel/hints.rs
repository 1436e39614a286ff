//! The controls, on screen.

use bevy_egui::egui::{Grid, RichText, Ui};

use super::theme;

const CONTROLS: [(&str, &str); 8] = [
    ("W A S D", "walk"),
    ("Shift", "run"),
    ("Right-drag, arrows", "look"),
    ("Tab", "mouse look"),
    ("Click", "choose a villager"),
    ("Space", "pause"),
    ("R", "record a video"),
    ("H", "hide the panel"),
];

pub fn show(ui: &mut Ui) {
    Grid::new("controls").min_row_height(0.0).spacing([8.0, 2.0]).show(ui, |ui| {
        for row in CONTROLS.chunks(2) {
            for &(keys, effect) in row {
                ui.label(RichText::new(keys).small().color(theme::OCHRE));
                ui.small(effect);
            }
            ui.end_row();
        }
    });
}
