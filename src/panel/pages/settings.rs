//! What the window remembers, and every key.

use bevy_egui::egui::{Grid, RichText, Ui};

use crate::{
    panel::{
        Desk, theme,
        widgets::{button, choice, heading, live_slider, mark, slider},
    },
    view::{Preferences, Quality},
};

const KEYS: [(&str, &str); 12] = [
    ("W A S D, ↑ ↓", "Move; faster with Shift"),
    ("Drag, ← →", "Turn; Page Up and Page Down tilt"),
    ("Tab, Escape", "Look with the mouse, and stop"),
    ("1 2 3 4 5", "Walk, fly, overview, follow, eyes"),
    ("E Q, scroll, + −", "Up and down; nearer and farther"),
    ("Click", "Choose a villager"),
    ("Space, full stop", "Pause; step a minute"),
    ("M, H", "Map; hide the panel"),
    ("R, P, K", "Video; photo; keyframe"),
    ("Ctrl+Z, Ctrl+Y", "Undo; redo"),
    ("Ctrl+S", "Save the village"),
    ("F11", "Fill the screen"),
];

pub fn show(ui: &mut Ui, desk: &mut Desk) {
    let (is_unlocked, preferences) = (desk.is_unlocked(), &mut *desk.preferences);
    let times = |factor: f32| format!("{factor:.2}×");
    live_slider(
        ui,
        "field of view",
        &mut preferences.field_of_view,
        Preferences::FIELDS_OF_VIEW,
        |degrees| format!("{degrees:.0}°"),
    );
    live_slider(ui, "mouse speed", &mut preferences.sensitivity, Preferences::SENSITIVITIES, times);
    // On letting go, or the slider would move under the pointer.
    let scale = slider(ui, "panel size", preferences.panel_scale, Preferences::PANEL_SCALES, times);
    preferences.panel_scale = scale.unwrap_or(preferences.panel_scale);
    ui.horizontal(|ui| {
        ui.label("Quality");
        let mut quality = *desk.quality;
        choice(
            ui,
            &mut quality,
            [Quality::Low, Quality::Medium, Quality::High].map(|it| (it, format!("{it:?}"))),
        );
        if quality != *desk.quality {
            (*desk.quality, preferences.quality) = (quality, Some(quality));
        }
    });
    mark("invert", ui.checkbox(&mut preferences.inverts_mouse, "Invert the mouse"));
    if is_unlocked {
        ui.checkbox(&mut preferences.is_fullscreen, "Fill the screen");
    }
    if button(ui, "Show the prompts again", "") {
        preferences.prompts_done = 0;
    }
    let section = ui.collapsing("Frame times", |ui| {
        desk.costs.is_wanted = true;
        let [median, worst] = [0.5, 0.99].map(|share| desk.costs.quantile(share).figures());
        Grid::new("costs").min_row_height(0.0).show(ui, |ui| {
            let rows = median
                .into_iter()
                .zip(worst)
                .map(|((name, median), (_, worst))| [name.into(), median, worst]);
            for row in [["", "median", "99th percentile"].map(String::from)].into_iter().chain(rows)
            {
                row.into_iter().for_each(|cell| _ = ui.small(cell));
                ui.end_row();
            }
        });
    });
    mark("Frame times", section.header_response);
    heading(ui, "Keys");
    Grid::new("keys").min_row_height(0.0).spacing([10.0, 3.0]).show(ui, |ui| {
        for (keys, effect) in KEYS {
            ui.label(RichText::new(keys).small().color(theme::OCHRE));
            ui.small(effect);
            ui.end_row();
        }
    });
}
