//! The panel's look: buff and ochre on the brown-black of Ubaid paint.

use bevy::prelude::Result;
use bevy_egui::EguiContexts;
use bevy_egui::egui::{self, Align2, Color32, Stroke, TextStyle};

pub const BUFF: Color32 = Color32::from_rgb(238, 226, 198);
pub const FADED: Color32 = Color32::from_rgb(178, 163, 136);
pub const OCHRE: Color32 = Color32::from_rgb(226, 168, 84);
pub const REED: Color32 = Color32::from_rgb(140, 172, 104);
pub const EMBER: Color32 = Color32::from_rgb(226, 104, 72);
pub const TROUGH: Color32 = Color32::from_rgb(72, 59, 46);
const PAINT: Color32 = Color32::from_rgb(38, 30, 23);

/// Points between a card and the screen's edge, and between its edge and its contents.
const MARGIN: f32 = 10.0;
/// The height that a card takes beyond its contents.
pub const CARD_SURROUND: f32 = 4.0 * MARGIN;

pub fn install(mut contexts: EguiContexts) -> Result {
    let context = contexts.ctx_mut()?;
    context.set_theme(egui::Theme::Dark);
    context.global_style_mut(|style| {
        // Fades run on real time, which a recording does not follow.
        style.animation_time = 0.0;
        style.interaction.selectable_labels = false;
        style.spacing.item_spacing = egui::vec2(6.0, 5.0);
        style.spacing.button_padding = egui::vec2(7.0, 3.0);
        style.spacing.scroll = egui::style::ScrollStyle::solid();
        style.spacing.slider_width = 130.0;
        for (text, size) in [
            (TextStyle::Small, 11.5),
            (TextStyle::Body, 13.5),
            (TextStyle::Button, 13.5),
            (TextStyle::Heading, 19.0),
        ] {
            style.text_styles.insert(text, egui::FontId::proportional(size));
        }
        let visuals = &mut style.visuals;
        visuals.window_fill = PAINT;
        visuals.weak_text_color = Some(FADED);
        visuals.slider_trailing_fill = true;
        visuals.selection.bg_fill = OCHRE;
        visuals.selection.stroke.color = PAINT;
        let widgets = &mut visuals.widgets;
        widgets.noninteractive.bg_stroke = Stroke::new(1.0, TROUGH);
        widgets.noninteractive.fg_stroke.color = BUFF;
        let lit = TROUGH.lerp_to_gamma(OCHRE, 0.3);
        for (widget, fill) in [
            (&mut widgets.inactive, TROUGH),
            (&mut widgets.hovered, lit),
            (&mut widgets.active, lit),
            (&mut widgets.open, lit),
        ] {
            (widget.bg_fill, widget.weak_bg_fill, widget.fg_stroke.color) = (fill, fill, BUFF);
        }
    });
    Ok(())
}

/// A card in one corner of the screen.
pub fn card<R>(
    context: &egui::Context,
    name: &str,
    corner: Align2,
    contents: impl FnOnce(&mut egui::Ui) -> R,
) -> R {
    let frame =
        egui::Frame::new().fill(PAINT.gamma_multiply(0.94)).corner_radius(7).inner_margin(MARGIN);
    let area = egui::Area::new(egui::Id::new(name))
        .anchor(corner, -MARGIN * corner.to_sign())
        .fade_in(false);
    area.show(context, |ui| frame.show(ui, contents).inner).inner
}
