//! The cameras, the map and the recorder, over a line that names the controls.

use bevy_egui::egui::{self, Align2, Rect, RichText, TextFormat, TextStyle, text::LayoutJob};

use super::{
    Desk, theme,
    widgets::{button, mark, toggle},
};
use crate::view::Outlook;

/// Points.
pub const WIDTH: f32 = 560.0;

fn controls(outlook: Outlook) -> &'static [(&'static str, &'static str)] {
    match outlook {
        Outlook::Walk => {
            &[("W A S D", "walk"), ("Shift", "run"), ("Drag, ← →", "look"), ("Tab", "mouse look")]
        }
        Outlook::Fly => {
            &[("W A S D", "fly"), ("E Q", "up, down"), ("Drag, ← →", "look"), ("Shift", "faster")]
        }
        Outlook::Overview => &[("Drag, ← →", "orbit"), ("Scroll, + −", "zoom"), ("W A S D", "pan")],
        Outlook::Follow => {
            &[("Drag, ← →", "circle"), ("Scroll, + −", "distance"), ("W A S D", "walk off")]
        }
        Outlook::Eyes => &[("Drag, ← →", "glance"), ("W A S D", "walk off")],
    }
}

pub fn show(context: &egui::Context, desk: &mut Desk, free: Rect) -> Rect {
    theme::card(context, "toolbar", (Align2::CENTER_BOTTOM, free.center_bottom()), |ui| {
        ui.set_width(WIDTH.min(free.width() - 4.0 * theme::MARGIN));
        ui.horizontal_wrapped(|ui| {
            for (key, outlook) in (1..).zip(Outlook::ALL) {
                let response = toggle(ui, desk.rig.outlook() == outlook, &format!("{outlook:?}"));
                if response.on_hover_text(format!("Key {key}")).clicked() {
                    desk.look_by(outlook);
                }
            }
            ui.add_space(8.0);
            desk.state.is_map_open ^=
                toggle(ui, desk.state.is_map_open, "Map").on_hover_text("M").clicked();
            desk.state.is_hidden |= button(ui, "Hide", "H hides the panel, and brings it back");
            if desk.is_unlocked() {
                ui.add_space(8.0);
                if button(ui, "Photo", "P") {
                    desk.recorder.take_photo();
                }
                let label = if desk.recorder.is_recording() {
                    RichText::new("⏹ Stop").color(theme::EMBER)
                } else {
                    "⏺ Record".into()
                };
                if mark("Record", ui.button(label)).on_hover_text("R").clicked() {
                    desk.recorder.toggle(&mut desk.notice);
                }
            }
        });
        let (mut job, font) = (LayoutJob::default(), TextStyle::Small.resolve(ui.style()));
        let touring = [("Any key", "takes over from the tour")];
        let hints =
            if desk.director.is_interruptible() { &touring } else { controls(desk.rig.outlook()) };
        for (keys, effect) in hints.iter().chain(&[("Click", "choose"), ("H", "hide")]) {
            // A hint is never broken across lines.
            let unbroken = |words: &str| words.replace(' ', "\u{a0}");
            job.append(&unbroken(keys), 0.0, TextFormat::simple(font.clone(), theme::OCHRE));
            job.append(
                &(unbroken(&format!(" {effect}")) + "     "),
                0.0,
                TextFormat::simple(font.clone(), theme::BUFF),
            );
        }
        ui.add(egui::Label::new(job).wrap());
        if desk.state.is_hidden {
            desk.notice.say("H brings the panel back.".into());
        }
    })
}
