//! The few kinds of control that every page is made of.

use std::ops::RangeInclusive;

use bevy_egui::egui::{
    self, Align, Align2, Button, Color32, Id, Label, Layout, Rect, Response, RichText, ScrollArea,
    Sense, Slider, SliderClamping, TextStyle, TextureId, Ui, WidgetText, pos2, vec2,
};

use super::theme;
use crate::view::portraits::Portraits;

/// Points for the name before a slider or a bar, and the figure after it.
const NAME_WIDTH: f32 = 108.0;
const FIGURE_WIDTH: f32 = 66.0;
const ROW_HEIGHT: f32 = 18.0;
const LANDMARKS: &str = "landmarks";

/// Where each named control was last drawn, in points, for the trace.
pub fn landmarks(context: &egui::Context) -> Vec<(String, Rect)> {
    context.data(|data| data.get_temp(LANDMARKS.into())).unwrap_or_default()
}

pub fn forget_landmarks(context: &egui::Context) {
    context.data_mut(|data| data.remove::<Vec<(String, Rect)>>(LANDMARKS.into()));
}

pub fn mark(name: &str, response: Response) -> Response {
    response.ctx.data_mut(|data| {
        let marks: &mut Vec<(String, Rect)> = data.get_temp_mut_or_default(LANDMARKS.into());
        marks.push((name.into(), response.rect));
    });
    response
}

pub fn button(ui: &mut Ui, label: &str, tip: &str) -> bool {
    button_if(ui, true, label, tip)
}

pub fn button_if(ui: &mut Ui, is_enabled: bool, label: &str, tip: &str) -> bool {
    let response = mark(label, ui.add_enabled(is_enabled, Button::new(label)));
    if tip.is_empty() { response } else { response.on_hover_text(tip) }.clicked()
}

/// A button that is lit while `is_on`.
pub fn toggle(ui: &mut Ui, is_on: bool, label: &str) -> Response {
    mark(label, ui.add(Button::new(label).selected(is_on)))
}

/// A row of buttons, of which one is lit.
pub fn choice<T: PartialEq>(
    ui: &mut Ui,
    value: &mut T,
    options: impl IntoIterator<Item = (T, impl AsRef<str>)>,
) {
    ui.horizontal_wrapped(|ui| {
        for (option, label) in options {
            if toggle(ui, *value == option, label.as_ref()).clicked() {
                *value = option;
            }
        }
    });
}

pub fn heading(ui: &mut Ui, words: &str) {
    ui.add_space(4.0);
    ui.label(RichText::new(words).color(theme::OCHRE));
}

pub fn aside(ui: &mut Ui, words: impl Into<String>) {
    ui.add(Label::new(RichText::new(words).small().weak()).wrap());
}

/// A line of text that can be clicked.
pub fn link(ui: &mut Ui, words: impl Into<WidgetText>) -> Response {
    ui.add(Button::new(words).frame_when_inactive(false).small().wrap())
}

/// The rest of a page, which scrolls if it would leave the screen.
pub fn scrolled(ui: &mut Ui, name: &str, contents: impl FnOnce(&mut Ui)) {
    let room = ui.ctx().content_rect().bottom() - ui.cursor().top() - 2.0 * theme::MARGIN;
    let area = ScrollArea::vertical().id_salt(name).auto_shrink([false, true]);
    area.max_height(room).min_scrolled_height(room).show(ui, contents);
}

fn name_cell(ui: &mut Ui, name: &str) {
    let size = vec2(NAME_WIDTH, ROW_HEIGHT);
    ui.allocate_ui_with_layout(size, Layout::left_to_right(Align::Center), |ui| {
        ui.set_min_size(size);
        ui.add(Label::new(name).truncate());
    });
}

/// A named slider that changes `value` as it is dragged. `figure` words a value.
pub fn live_slider(
    ui: &mut Ui,
    name: &str,
    value: &mut f32,
    range: RangeInclusive<f32>,
    figure: impl Fn(f32) -> String,
) -> Response {
    let row = ui.horizontal(|ui| {
        name_cell(ui, name);
        ui.spacing_mut().slider_width = ui.available_width() - FIGURE_WIDTH;
        // A box to type in would write a group's mean back to everyone on losing the focus.
        let slider =
            Slider::new(value, range.clone()).clamping(SliderClamping::Edits).show_value(false);
        let mut response = mark(name, ui.add(slider));
        // A slider takes only drags, and a tap can be over within one frame.
        let tap = ui.input(|input| {
            input
                .pointer
                .interact_pos()
                .filter(|_| input.pointer.primary_pressed() && input.pointer.primary_released())
        });
        if let Some(tap) = tap.filter(|_| response.contains_pointer()) {
            *value = egui::remap_clamp(tap.x, response.rect.x_range().shrink(7.0), range);
            response.mark_changed();
        }
        // A slider that kept the focus would take the arrow keys from walking.
        response.surrender_focus();
        ui.add(Label::new(RichText::new(figure(*value)).small()).truncate());
        response
    });
    row.inner
}

/// The same, but it gives one value, when the drag ends.
pub fn slider(
    ui: &mut Ui,
    name: &str,
    present: f32,
    range: RangeInclusive<f32>,
    figure: impl Fn(f32) -> String,
) -> Option<f32> {
    let id = ui.id().with(name);
    let mut value = held(ui, id).unwrap_or(present);
    let response = live_slider(ui, name, &mut value, range, figure);
    let is_down = response.is_pointer_button_down_on() || response.dragged();
    release(ui, id, is_down, value).or((!is_down && response.changed()).then_some(value))
}

/// The value that a control has been dragged to, so far.
pub fn held(ui: &Ui, id: Id) -> Option<f32> {
    ui.data(|data| data.get_temp(id))
}

/// Keeps `value` while the control is held, and returns it once as it is let go.
pub fn release(ui: &Ui, id: Id, is_held: bool, value: f32) -> Option<f32> {
    ui.data_mut(|data| {
        let was_held = data.remove_temp::<f32>(id).is_some();
        if is_held {
            data.insert_temp(id, value);
        }
        (was_held && !is_held).then_some(value)
    })
}

/// A named bar, filled to a share.
pub fn bar(ui: &mut Ui, name: &str, share: f32, colour: Color32, figure: &str) {
    ui.horizontal(|ui| {
        name_cell(ui, name);
        let size = vec2(ui.available_width() - FIGURE_WIDTH, 9.0);
        let (trough, _) = ui.allocate_exact_size(size, Sense::hover());
        ui.painter().rect_filled(trough, 3.0, theme::TROUGH);
        let filled = trough.with_max_x(trough.left() + share.clamp(0.0, 1.0) * trough.width());
        ui.painter().rect_filled(filled, 3.0, colour);
        ui.small(figure);
    });
}

/// One of the faces that [`Portraits`] shows, with a name across its foot.
pub fn face(ui: &mut Ui, faces: TextureId, place: usize, side: f32, name: &str) -> Response {
    let [left, right] = [place, place + 1].map(|edge| edge as f32 / Portraits::MOST as f32);
    let image = egui::Image::new((faces, vec2(side, side))).corner_radius(5).sense(Sense::click());
    let response = ui.add(image.uv(Rect::from_min_max(pos2(left, 0.0), pos2(right, 1.0))));
    if !name.is_empty() {
        let band = response.rect.with_min_y(response.rect.bottom() - 16.0);
        let (painter, font) = (ui.painter_at(band), TextStyle::Small.resolve(ui.style()));
        painter.rect_filled(band, 0.0, theme::PAINT.gamma_multiply(0.92));
        painter.text(band.center(), Align2::CENTER_CENTER, name, font, theme::BUFF);
    }
    response
}
