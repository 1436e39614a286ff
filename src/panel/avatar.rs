//! A villager whom the visitor has taken over: the visitor says what, and they find the way.

use bevy_egui::egui::{self, Align2, ComboBox, Rect, RichText};

use super::{
    Desk, theme, toolbar,
    widgets::{aside, button, mark},
};
use crate::{
    content::{ActionId, Brief, MINUTE, Tick},
    report::{capitalised, introduce, narrate, recount},
    sim::{Edit, Happening, Villager, VillagerId},
};

/// How many of the nearest people are offered as a partner.
const PARTNERS: usize = 12;

/// Whose options they are, and when they were found. Each takes a search.
type Options = (VillagerId, Tick, Vec<ActionId>);

pub fn show(context: &egui::Context, desk: &mut Desk, free: Rect) -> Option<Rect> {
    let simulation = &desk.village.simulation;
    let is_held = |one: &Villager| one.is_held() && one.is_alive();
    let one = desk
        .chosen()
        .filter(is_held)
        .or_else(|| simulation.residents(desk.quarter()).find(is_held))?;
    let (scene, now, villager, mut edit) = (simulation.scene(), simulation.now(), one.id(), None);
    let foot = free.center_bottom() + egui::vec2(0.0, 4.0);
    let card = theme::card(context, "avatar", (Align2::CENTER_BOTTOM, foot), |ui| {
        ui.set_width(toolbar::WIDTH.min(free.width() - 4.0 * theme::MARGIN));
        ui.label(
            RichText::new(format!("You have taken over {}", one.name()))
                .color(theme::OCHRE)
                .size(15.0),
        );
        ui.horizontal_wrapped(|ui| {
            let place = |one: &Villager| one.body(now.0 as f64).position.point;
            let mut near: Vec<_> = simulation
                .residents(one.quarter())
                .filter(|other| other.is_alive() && other.id() != villager)
                .collect();
            near.sort_by_key(|other| place(other).distance(place(&one)).to_bits());
            let memory = ui.id().with(villager);
            let mut with: Option<VillagerId> = ui.data(|data| data.get_temp(memory)).flatten();
            let partner = near.iter().find(|other| Some(other.id()) == with).copied();

            let actions = ComboBox::from_id_salt("action")
                .selected_text("Choose what to do")
                .width(190.0)
                .height(300.0)
                .show_ui(ui, |ui| {
                    let known = ui.data(|data| data.get_temp::<Options>(memory));
                    let known = known.filter(|&(whose, time, _)| {
                        whose == villager && time.0.abs_diff(now.0) < 10 * MINUTE
                    });
                    let options = known.unwrap_or_else(|| (villager, now, simulation.options(one)));
                    let is_shared = |&&id: &&ActionId| {
                        partner.is_none_or(|other| {
                            scene
                                .objection_to(
                                    Brief::Action(id),
                                    one.role(),
                                    Some((other.role(), other.home() == one.home())),
                                )
                                .is_none()
                        })
                    };
                    let mut fitting: Vec<_> = options
                        .2
                        .iter()
                        .filter(|id| id.index() < scene.actions.len())
                        .filter(is_shared)
                        .collect();
                    fitting.sort_by_key(|&&id| &scene.actions[id].label);
                    for &action in fitting {
                        let label = capitalised(&scene.actions[action].label);
                        if mark(&label, ui.selectable_label(false, &label)).clicked() {
                            edit = Some(Edit::Direct {
                                villager,
                                brief: Brief::Action(action),
                                with: partner.map(|other| other.id()),
                            });
                        }
                    }
                    ui.data_mut(|data| data.insert_temp(memory, options));
                });
            mark("Choose what to do", actions.response);
            let whom = partner
                .map_or("alone, or with anyone".into(), |other| format!("with {}", other.name()));
            ComboBox::from_id_salt("partner").selected_text(whom).width(170.0).show_ui(ui, |ui| {
                ui.selectable_value(&mut with, None, "alone, or with anyone");
                for other in near.iter().take(PARTNERS) {
                    ui.selectable_value(
                        &mut with,
                        Some(other.id()),
                        format!("with {}", introduce(simulation, *other)),
                    );
                }
            });
            ui.data_mut(|data| data.insert_temp(memory, with));
            if button(ui, "Let go", "They go back to their own life") {
                edit = Some(Edit::Hold { villager, is_held: false });
            }
        });
        let last = desk.village.chronicle.diary(villager).next_back().map(|entry| &entry.what);
        let failure = last
            .filter(|what| matches!(what, Happening::PlanFailed { .. }))
            .and_then(|what| recount(simulation, what));
        let failure = failure.map_or(String::new(), |words| format!("{words}, and "));
        aside(ui, format!("{} {failure}{}.", one.name(), narrate(simulation, one)));
    });
    if let Some(edit) = edit {
        desk.edit(edit);
    }
    Some(card)
}
