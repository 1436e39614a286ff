//! The panel's look, and its cards.

use bevy::prelude::{Camera, Res, Result, Single, Vec2, With};
use bevy_egui::EguiContexts;
use bevy_egui::egui::{self, Align2, Area, Color32, Id, Pos2, Rect, Stroke, TextStyle, Ui};

pub use crate::view::palette::*;
use crate::view::{MainCamera, Preferences};

/// Points between a card and the screen's edge, and between its edge and its contents.
pub const MARGIN: f32 = 10.0;
/// Points. The cards need this much, so nothing is drawn larger than leaves it.
const LEAST_ROOM: Vec2 = Vec2::new(800.0, 450.0);

pub fn install(mut contexts: EguiContexts) -> Result {
    let context = contexts.ctx_mut()?;
    context.set_theme(egui::Theme::Dark);
    context.options_mut(|options| {
        options.zoom_with_keyboard = false;
        // Where frames are slow, an ordinary click spans a long time.
        options.input_options.max_click_duration = f64::INFINITY;
    });
    context.global_style_mut(|style| {
        // Fades run on real time, which a recording does not follow.
        style.animation_time = 0.0;
        style.interaction.selectable_labels = false;
        style.spacing.item_spacing = egui::vec2(6.0, 5.0);
        style.spacing.button_padding = egui::vec2(7.0, 3.0);
        style.spacing.scroll = egui::style::ScrollStyle::solid();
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
        visuals.extreme_bg_color = PAINT.lerp_to_gamma(Color32::BLACK, 0.35);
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

/// The colour of a chart's first line or a scene's first role, and so on.
pub fn series(rank: usize) -> Color32 {
    let others = [(126, 186, 232), (206, 154, 214), (240, 222, 110)];
    let [sky, mauve, straw] = others.map(|(red, green, blue)| Color32::from_rgb(red, green, blue));
    let colours = [OCHRE, sky, REED, EMBER, mauve, straw, BUFF];
    colours[rank % colours.len()]
}

/// Sizes everything for the picture: as written at 720 pixels high, and nearly in step with larger ones.
pub fn fit(
    mut contexts: EguiContexts,
    camera: Single<&Camera, With<MainCamera>>,
    preferences: Res<Preferences>,
) -> Result {
    let Some(size) = camera.logical_viewport_size() else { return Ok(()) };
    let ratio = (size / Vec2::new(1280.0, 720.0)).min_element();
    let suited = ratio.min(0.25 + 0.75 * ratio).max(0.6);
    let most = (size / LEAST_ROOM).min_element();
    let context = contexts.ctx_mut()?;
    context.set_zoom_factor((suited * preferences.panel_scale).min(most));
    Ok(())
}

/// A card whose corner or side lies a margin in from a point. Returns what it covers.
pub fn card(
    context: &egui::Context,
    name: &str,
    place: (Align2, Pos2),
    contents: impl FnOnce(&mut Ui),
) -> Rect {
    show(context, Area::new(Id::new(name)), place, contents)
}

/// The same, but the pointer passes through it.
pub fn label_card(
    context: &egui::Context,
    name: &str,
    place: (Align2, Pos2),
    contents: impl FnOnce(&mut Ui),
) -> Rect {
    show(context, Area::new(Id::new(name)).interactable(false), place, contents)
}

fn show(
    context: &egui::Context,
    area: Area,
    (pivot, point): (Align2, Pos2),
    contents: impl FnOnce(&mut Ui),
) -> Rect {
    let frame =
        egui::Frame::new().fill(PAINT.gamma_multiply(0.985)).corner_radius(7).inner_margin(MARGIN);
    let area = area
        .pivot(pivot)
        .fixed_pos(point - MARGIN * pivot.to_sign())
        .constrain(false)
        .fade_in(false);
    area.show(context, |ui| frame.show(ui, contents)).response.rect
}
