//! The latest news. A click flies to it.

use bevy_egui::egui::{self, Align2, Pos2, RichText, Ui};

use super::{
    Desk, clock, theme,
    widgets::{link, mark},
};
use crate::{
    report::recount,
    run::{News, Story},
    sim::{Happening, Simulation},
    view::Outlook,
};

const LATEST: usize = 4;

pub fn show(context: &egui::Context, desk: &mut Desk, corner: Pos2) {
    if desk.village.chronicle.news().next().is_some() && !desk.state.is_map_open {
        let corner = corner - egui::vec2(theme::MARGIN, 4.0);
        theme::card(context, "feed", (Align2::LEFT_TOP, corner), |ui| {
            ui.set_width(clock::WIDTH);
            list(ui, desk, LATEST);
        });
    }
}

/// Newest first.
pub fn list(ui: &mut Ui, desk: &mut Desk, most: usize) {
    ui.spacing_mut().item_spacing.y = 1.0;
    let latest: Vec<_> = desk.village.chronicle.news().rev().take(most).cloned().collect();
    for News { time, story } in latest {
        let is_grave = matches!(
            story,
            Story::Incident(_) | Story::Of(_, Happening::Death(_) | Happening::Violation { .. })
        );
        let words = format!("{}  {}", time.time_of_day(), tell(&desk.village.simulation, &story));
        let words =
            RichText::new(words).small().color(if is_grave { theme::OCHRE } else { theme::BUFF });
        if mark("news", link(ui, words)).clicked() {
            desk.state.is_map_open = false;
            go_to(desk, &story);
        }
    }
}

fn tell(simulation: &Simulation, story: &Story) -> String {
    match story {
        Story::Incident(id) => simulation.scene().incidents[*id].news.clone(),
        Story::Of(id, what) => {
            let name = simulation.villager(*id).map_or("Someone", |one| one.name());
            format!("{name} {}", recount(simulation, what).unwrap_or_default())
        }
    }
}

/// To its villager, or to the first thing in this quarter that it befell, or else over everyone.
pub fn go_to(desk: &mut Desk, story: &Story) {
    let id = match *story {
        Story::Of(id, _) => return desk.visit(id),
        Story::Incident(id) => id,
    };
    let settlement = desk.village.simulation.settlement().clone();
    let incident = &desk.village.simulation.scene().incidents[id];
    let kind = incident.visited.first().or(incident.stocks.first().map(|stock| &stock.0));
    match kind.and_then(|&kind| settlement.shared(desk.quarter(), kind).first()) {
        Some(&(object, _)) => {
            desk.rig.inspect(settlement.object(object), &mut desk.visitor, &settlement)
        }
        None => desk.look_by(Outlook::Overview),
    }
}
