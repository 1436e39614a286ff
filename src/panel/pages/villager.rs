//! Who the chosen villager is, and what they are about.

use bevy_egui::egui::{Align, Label, Layout, RichText, Ui};

use crate::{
    content::Id,
    panel::{
        Desk, theme,
        widgets::{aside, button, face},
    },
    report::{capitalised, narrate, spoken},
    sim::VillagerId,
    view::people::Likeness,
};

/// Points.
const FACE: f32 = 74.0;

pub fn show(ui: &mut Ui, desk: &mut Desk) {
    let Some(one) = desk.chosen() else { return };
    let (simulation, id) = (&desk.village.simulation, one.id());
    let role = spoken(simulation.scene().roles.name(one.role()));
    let facts =
        format!("{}, {}, {}; number {}", capitalised(&role), one.sex().name(), one.age(), id.0);
    let (name, story) = (one.name().to_owned(), capitalised(&narrate(simulation, one)) + ".");
    let next = VillagerId::new((id.index() + 1) % simulation.headcount());
    let likeness = Likeness::of(&one, simulation);
    desk.portraits.show(vec![likeness]);
    ui.horizontal_top(|ui| {
        face(ui, desk.state.faces, 0, FACE, "");
        ui.vertical(|ui| {
            ui.spacing_mut().item_spacing = [4.0, 1.0].into();
            ui.horizontal(|ui| {
                ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
                    if button(ui, "✖", "Choose nobody") {
                        desk.selection.0 = None;
                    }
                    if button(ui, "Next", "Visit the next villager") {
                        desk.visit(next);
                    }
                    if button(ui, "Go to", "Fly to them") {
                        desk.visit(id);
                    }
                    ui.with_layout(Layout::left_to_right(Align::Center), |ui| {
                        ui.add(Label::new(RichText::new(name).size(17.0)).truncate());
                    });
                });
            });
            aside(ui, facts);
            // Room for three lines, so that the bars below stay where they are as it changes.
            ui.allocate_ui([ui.available_width(), 48.0].into(), |ui| {
                ui.set_min_height(48.0);
                ui.add(Label::new(RichText::new(story).color(theme::OCHRE)).wrap());
            });
        });
    });
}
