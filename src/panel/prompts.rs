//! Three prompts for a newcomer, and notices such as where a file went.

use bevy_egui::egui::{self, Align2, Rect, RichText};

use super::{Desk, theme, widgets::button};
use crate::sim::Edit;

/// Points, with the card's margins.
pub const WIDTH: f32 = 380.0;
/// Seconds for which a notice stays, and one of a fault.
const NOTICE_SECONDS: (f32, f32) = (8.0, 16.0);
const PROMPTS: [&str; 3] = [
    "Walk with W A S D, and drag to look. Walk up to anyone to talk, and click them to see what they need.",
    "On the right, drag their hunger to the left, and watch what they do. Undo takes it back.",
    "Press R to start a video, and R again to save it. P takes a photo.",
];

pub fn show(context: &egui::Context, desk: &mut Desk, free: Rect, may_prompt: bool) {
    let is_followed = match desk.preferences.prompts_done {
        _ if desk.director.is_playing() => false,
        0 => desk.selection.0.is_some(),
        1 => desk.village.changes().any(|(_, (_, edit))| matches!(edit, Edit::Need { .. })),
        2 => desk.recorder.is_recording() || !desk.is_unlocked(),
        _ => false,
    };
    desk.preferences.prompts_done += usize::from(is_followed);

    let (notice, done) = (&desk.notice, desk.preferences.prompts_done);
    let lasts = if notice.is_fault { NOTICE_SECONDS.1 } else { NOTICE_SECONDS.0 };
    let offers_redo = notice.offers_redo && desk.village.can_redo();
    // The offer stands for as long as the clock does.
    let is_current = notice.age < lasts || offers_redo && desk.playback.paused;
    let (words, is_prompt) = if desk.village.is_awaited() {
        (RichText::new("Bringing the village…"), false)
    } else if desk.kiosk.is_some() && desk.director.is_playing() {
        (RichText::new("Click, or press any key, to explore for yourself."), false)
    } else if !notice.text.is_empty() && is_current {
        (
            RichText::new(&notice.text).color(if notice.is_fault {
                theme::EMBER
            } else {
                theme::BUFF
            }),
            false,
        )
    } else if let Some(prompt) = PROMPTS.get(done).filter(|_| may_prompt && desk.state.is_attended)
    {
        (RichText::new(format!("{} of {}.  {prompt}", done + 1, PROMPTS.len())), true)
    } else {
        return;
    };
    theme::card(context, "prompt", (Align2::CENTER_TOP, free.center_top()), |ui| {
        ui.set_width(WIDTH - 4.0 * theme::MARGIN);
        ui.horizontal_top(|ui| {
            ui.vertical(|ui| {
                ui.set_width(ui.available_width() - 30.0);
                ui.label(words);
                if !is_prompt && offers_redo && button(ui, "Redo", "Ctrl+Y") {
                    desk.redo();
                }
            });
            if button(ui, "×", "Dismiss") {
                desk.preferences.prompts_done += usize::from(is_prompt);
                desk.notice.text.clear();
            }
        });
    });
}
