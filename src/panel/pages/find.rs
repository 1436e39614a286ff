//! Finding someone by name, role or what they are doing.

use bevy_egui::egui::{RichText, TextEdit, Ui};

use crate::{
    panel::{
        Desk, Page,
        widgets::{aside, link, mark, scrolled},
    },
    report::{search, spoken},
};

const MOST_LISTED: usize = 40;
/// With nothing typed, only a few are listed, which leaves the view free.
const NEAREST: usize = 5;

/// Someone who has just asked for the page means to type in it.
pub fn show(ui: &mut Ui, desk: &mut Desk, is_asked_for: bool) {
    let field = TextEdit::singleline(&mut desk.state.drafts.query)
        .hint_text("Search by name, role, trait or activity");
    let field = mark("search", ui.add(field.desired_width(f32::INFINITY)));
    if is_asked_for {
        field.request_focus();
    }
    super::guessing::offer(ui, desk, "Guess a character");
    let (simulation, query) = (&desk.village.simulation, desk.state.drafts.query.trim());
    let found: Vec<_> = if query.is_empty() {
        aside(ui, "Click a villager in the picture, or one of the nearest:");
        let mut near: Vec<_> =
            simulation.residents(desk.quarter()).filter(|one| one.is_alive()).collect();
        let here = desk.visitor.position.point;
        near.sort_by_cached_key(|one| {
            one.body(desk.village.seconds()).position.point.distance(here) as u32
        });
        near.truncate(NEAREST);
        // By number, so that they do not change places under the pointer.
        near.sort_by_key(|one| one.id());
        near
    } else {
        let found: Vec<_> = search(simulation, query).take(MOST_LISTED + 1).collect();
        match found.len() {
            0 => aside(ui, "Nobody fits that."),
            1..=MOST_LISTED => {}
            _ => aside(ui, format!("The first {MOST_LISTED} who fit:")),
        }
        found
    };
    let (scene, mut chosen) = (simulation.scene(), None);
    scrolled(ui, "found", |ui| {
        ui.spacing_mut().item_spacing.y = 2.0;
        for one in found.into_iter().take(MOST_LISTED) {
            let deed = one.plan().1.first().map(|step| scene.actions[step.action].label.as_str());
            let deed = deed.unwrap_or(if one.is_alive() { "idle" } else { "dead" });
            let words = format!("{}, {}: {deed}", one.name(), spoken(scene.roles.name(one.role())));
            if mark("found", link(ui, RichText::new(words))).clicked() {
                chosen = Some(one.id());
            }
        }
    });
    if let Some(id) = chosen {
        desk.visit(id);
        desk.state.page = Page::Needs;
        desk.state.drafts.query.clear();
    }
}
