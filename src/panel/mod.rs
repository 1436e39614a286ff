//! The panel: the clock, a villager's needs, motive and plan, and sliders that edit needs.

mod clock;
mod hints;
mod needs;
mod theme;
mod trace;
mod tweak;
mod villager;

use bevy::prelude::*;
use bevy_egui::{EguiContexts, EguiPrimaryContextPass, egui};

use crate::capture::Recorder;
use crate::view::{Playback, Selection, Village, Visitor};
use tweak::Tweak;

/// Points.
const CARD_WIDTH: f32 = 305.0;

const ROOM_FOR_HINTS: f32 = 720.0;

pub fn plugin(app: &mut App) {
    app.init_resource::<Tweak>()
        .init_resource::<Showing>()
        .add_systems(EguiPrimaryContextPass, (theme::install.run_if(run_once), draw).chain())
        .add_plugins(trace::plugin);
}

#[derive(Resource, Default)]
struct Showing {
    hidden: bool,
}

fn draw(
    mut contexts: EguiContexts,
    mut showing: ResMut<Showing>,
    mut village: ResMut<Village>,
    mut playback: ResMut<Playback>,
    mut selection: ResMut<Selection>,
    mut visitor: ResMut<Visitor>,
    mut tweak: ResMut<Tweak>,
    mut recorder: ResMut<Recorder>,
) -> Result {
    let context = &contexts.ctx_mut()?.clone();
    if !context.text_edit_focused() && context.input(|input| input.key_pressed(egui::Key::H)) {
        showing.hidden = !showing.hidden;
    }
    if showing.hidden {
        return Ok(());
    }
    let simulation = &village.simulation;
    theme::card(context, "clock", egui::Align2::LEFT_TOP, |ui| {
        clock::show(ui, simulation, &mut playback, &mut recorder);
    });
    if context.content_rect().width() >= ROOM_FOR_HINTS {
        theme::card(context, "hints", egui::Align2::LEFT_BOTTOM, hints::show);
    }

    let edit = theme::card(context, "needs", egui::Align2::RIGHT_TOP, |ui| {
        ui.set_width(CARD_WIDTH);
        let height = context.content_rect().height() - theme::CARD_SURROUND;
        let scroll = egui::ScrollArea::vertical().max_height(height).min_scrolled_height(height);
        let contents = scroll.show(ui, |ui| {
            villager::show_heading(ui, simulation, &mut selection, &mut visitor);
            tweak.follow(selection.0);
            ui.separator();
            let edit = tweak.show(ui, simulation);
            if let Some(villager) = selection.0.and_then(|id| simulation.villager(id)) {
                ui.separator();
                villager::show_mind(ui, simulation, villager);
            }
            edit
        });
        contents.inner
    });
    if let Some(edit) = edit {
        village.simulation.edit(edit)?;
    }
    Ok(())
}
