//! Events, resources, norms and newcomers.

use bevy_egui::egui::Ui;

use super::personality;
use crate::{
    content::{Force, MAX_STOCK, Norm, Scene},
    panel::{
        Desk, feed,
        widgets::{aside, button, button_if, heading, mark, slider},
    },
    report::{capitalised, counted, spoken},
    run::Story,
    sim::{Edit, StockChange},
};

pub fn show(ui: &mut Ui, desk: &mut Desk) {
    let scene = desk.village.simulation.scene().clone();
    heading(ui, "Events");
    ui.horizontal_wrapped(|ui| {
        for (id, incident) in scene.incidents.iter() {
            let name = capitalised(&spoken(scene.incidents.name(id)));
            if button(ui, &name, &incident.news) && desk.edit(Edit::Incident(id)) {
                desk.notice.say(incident.news.clone());
                if !incident.visited.is_empty() {
                    feed::go_to(desk, &Story::Incident(id));
                }
            }
        }
    });

    let quarter = desk.quarter();
    let spare = desk.village.simulation.spare_beds(quarter);
    heading(ui, &format!("Add a person ({} free)", counted(spare as usize, "bed")));
    ui.horizontal_wrapped(|ui| {
        for (role, _) in scene.peopled_roles() {
            let label = format!("+ {}", spoken(scene.roles.name(role)));
            if button_if(ui, spare > 0, &label, "")
                && personality::drop_in(desk, |personality| Edit::Arrival {
                    quarter,
                    role,
                    count: 1,
                    personality,
                })
            {
                desk.stay_on(desk.state.page);
            }
        }
    });

    personality::show_draft(ui, desk);

    if !scene.norms.is_empty() {
        heading(ui, "Norms in force");
        ui.horizontal_wrapped(|ui| {
            for (norm, rules) in scene.norms.iter() {
                let name = format!("{} ({})", spoken(scene.norms.name(norm)), wording(rules).0);
                let mut is_in_force = !rules.is_suspended;
                let response = mark(&name, ui.checkbox(&mut is_in_force, &name));
                if response.on_hover_text(meaning(&scene, rules)).changed() {
                    desk.edit(Edit::Norm { norm, is_in_force });
                }
            }
        });
    }

    heading(ui, "Resources");
    aside(ui, "How full each is, and how much it regrows.");
    for (kind, rules) in scene.objects.iter() {
        let Some(share) = desk.village.simulation.stock_share(kind) else { continue };
        let name = spoken(scene.objects.name(kind));
        let level =
            slider(ui, &name, share, 0.0..=1.0, |share| format!("{:.0}% full", 100.0 * share));
        // Against the scene's own rate, so that the end does not run away from the handle.
        let kinds = &desk.village.simulation.original_scene().objects;
        let usual = kinds
            .id(scene.objects.name(kind))
            .map_or(rules.capacity, |first| kinds[first].regrowth);
        let range = 0.0..=(3.0 * usual).max(rules.capacity).min(MAX_STOCK);
        let figure = |units: f32| format!("{units:.0} a day");
        let rate = ui.push_id(kind, |ui| slider(ui, "    regrowth", rules.regrowth, range, figure));
        if let Some(change) =
            level.map(StockChange::Level).or(rate.inner.map(StockChange::Regrowth))
        {
            desk.edit(Edit::Stock { kind, change });
        }
    }
}

fn meaning(scene: &Scene, norm: &Norm) -> String {
    let roles: Vec<_> = norm.roles.iter().map(|&role| spoken(scene.roles.name(role))).collect();
    let deeds: Vec<_> = norm.actions.iter().map(|&id| scene.actions[id].label.as_str()).collect();
    let force = wording(norm).1;
    format!("Each {} {force} {}.", roles.join(" and "), deeds.join(", or "))
}

/// What a norm is, and its verb.
fn wording(norm: &Norm) -> (&'static str, &'static str) {
    match norm.force {
        Force::Permission => ("right", "may"),
        Force::Prohibition(_) => ("ban", "must not"),
        Force::Obligation(_) => ("duty", "must"),
    }
}
