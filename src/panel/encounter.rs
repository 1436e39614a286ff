//! The visitor meets a villager: is hailed by them, and chooses among the deeds that fit.

use bevy_egui::egui::{self, Align2, Rect, RichText};

use super::{
    Desk, theme, toolbar,
    widgets::{aside, button, button_if},
};
use crate::{
    content::{DeedId, Goods},
    report::{list_goods, spoken},
    settlement::Position,
    sim::{Edit, Villager, VillagerId},
    view::Outlook,
};

/// The cosine of the angle from straight ahead within which someone is being approached.
const AHEAD: f32 = 0.75;

#[derive(Default)]
pub struct Encounter {
    /// Kept while they are in reach, so that the buttons do not change hands under the pointer.
    with: Option<VillagerId>,
    /// The last that they said to the visitor.
    reply: Option<String>,
}

/// It takes no checkpoint, as there is nothing to undo.
pub fn be_greeted(mut desk: Desk) {
    let from = desk.footing().filter(|_| !desk.playback.paused);
    if let Some(greeting) = from.and_then(|from| desk.village.simulation.greeting(from)) {
        desk.village.repeat(greeting).expect("the model offered it");
    }
}

fn choices(desk: &Desk, one: Villager, from: Position) -> Vec<DeedId> {
    let simulation = &desk.village.simulation;
    let mut fitting = simulation.deeds_that_fit(one, from);
    fitting.retain(|&id| !simulation.scene().visitor.deeds[id].is_unprompted);
    fitting
}

/// Of those in reach: the chosen one, or else the last, or else the nearest who is ahead.
fn partner(desk: &Desk, from: Position) -> Option<VillagerId> {
    let rank = |one: Villager| {
        let offset = one.body(desk.village.seconds()).position.point - from.point;
        let is_ahead = offset.normalize_or_zero().dot(desk.visitor.heading()) > AHEAD;
        let [is_chosen, is_kept] =
            [desk.selection.0, desk.state.encounter.with].map(|id| id == Some(one.id()));
        ((is_ahead || is_chosen) && !choices(desk, one, from).is_empty())
            .then(|| (!is_chosen, !is_kept, offset.length().to_bits(), one.id()))
    };
    desk.village.simulation.residents(desk.quarter()).filter_map(rank).min().map(|best| best.3)
}

pub fn show(context: &egui::Context, desk: &mut Desk, free: Rect) -> Option<Rect> {
    let from = desk.footing().filter(|_| !desk.state.is_map_open);
    let with = from.and_then(|from| partner(desk, from));
    if desk.state.encounter.with != with {
        desk.state.encounter = Encounter { with, reply: None };
    }
    let (simulation, from, villager) = (&desk.village.simulation, from?, with?);
    let (one, scene) = (simulation.villager(villager)?, simulation.scene());
    if desk.village.is_answering_visitor(villager) && desk.state.encounter.reply.is_none() {
        desk.state.encounter.reply = desk.village.speech(one);
    }

    let (fitting, mut edit) = (choices(desk, one, from), None);
    let foot = free.center_bottom() + egui::vec2(0.0, 4.0);
    let card = theme::card(context, "encounter", (Align2::CENTER_BOTTOM, foot), |ui| {
        ui.set_width(toolbar::WIDTH.min(free.width() - 4.0 * theme::MARGIN));
        ui.horizontal_wrapped(|ui| {
            let title = format!("{}, {}", one.name(), spoken(scene.roles.name(one.role())));
            ui.label(RichText::new(title).color(theme::OCHRE).size(15.0));
            desk.state
                .encounter
                .reply
                .iter()
                .for_each(|reply| drop(ui.label(format!("“{reply}”"))));
        });
        ui.horizontal_wrapped(|ui| {
            let either = |goods: &Goods| {
                goods
                    .iter()
                    .map(|&(item, _)| spoken(scene.items.name(item)))
                    .collect::<Vec<_>>()
                    .join(", or else ")
            };
            for (deed, rules) in
                scene.visitor.deeds.iter().filter(|(_, rules)| !rules.is_unprompted)
            {
                let goods = [("You give", &rules.gives), ("You get", &rules.gets)]
                    .into_iter()
                    .filter(|(_, goods)| !goods.is_empty());
                let tip: Vec<_> =
                    goods.map(|(way, goods)| format!("{way} {}.", either(goods))).collect();
                if button_if(ui, fitting.contains(&deed), &rules.label, &tip.join(" ")) {
                    edit = Some(Edit::Deed { deed, villager, from });
                }
            }
            if button(ui, "Take over", "Choose what they do, until you let go") {
                edit = Some(Edit::Hold { villager, is_held: true });
            }
        });
        aside(ui, format!("You carry {}.", list_goods(scene, simulation.visitors_bag())));
    });
    match edit {
        Some(Edit::Hold { .. }) => take_over(desk, villager),
        Some(deed) if desk.edit(deed.clone()) => {
            // The answer reaches their diary even while the clock is stopped.
            let now = desk.village.simulation.now();
            desk.village.advance_to(now);
            desk.state.encounter.reply = None;
        }
        _ => {}
    }
    Some(card)
}

pub fn take_over(desk: &mut Desk, villager: VillagerId) {
    if desk.edit(Edit::Hold { villager, is_held: true }) {
        desk.selection.0 = Some(villager);
        desk.look_by(Outlook::Follow);
    }
}
