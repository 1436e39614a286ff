//! The clock, with pause, speed and recording.

use bevy_egui::egui::{Button, RichText, Ui};

use super::theme;
use crate::capture::Recorder;
use crate::sim::Simulation;
use crate::view::Playback;

const SPEEDS: [f32; 5] = [1.0, 4.0, 16.0, 64.0, 256.0];

pub fn show(
    ui: &mut Ui,
    simulation: &Simulation,
    playback: &mut Playback,
    recorder: &mut Recorder,
) {
    let now = simulation.now();
    ui.horizontal(|ui| {
        ui.heading(format!("Day {}  {}", now.day(), now.time_of_day()));
        ui.weak(format!("{} people", simulation.population()));
    });
    ui.horizontal(|ui| {
        let pause =
            Button::new(if playback.paused { "Paused" } else { "Pause" }).selected(playback.paused);
        if ui.add(pause.min_size([60.0, 0.0].into())).clicked() {
            playback.paused = !playback.paused;
        }
        for speed in SPEEDS {
            if ui.add(Button::new(format!("{speed}×")).selected(playback.speed == speed)).clicked()
            {
                *playback = Playback { paused: false, speed };
            }
        }
        let label = if recorder.is_recording() {
            RichText::new("⏹ Stop").color(theme::EMBER)
        } else {
            "⏺ Record".into()
        };
        if ui.button(label).clicked() {
            recorder.toggle();
        }
    });
    if let Some(notice) = recorder.notice() {
        ui.weak(notice);
    }
}
