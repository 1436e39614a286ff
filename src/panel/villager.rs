//! Who the chosen villager is, what moves them, and what they plan.

use bevy_egui::egui::{Align, Layout, RichText, Ui};

use super::theme::{self, spoken};
use crate::content::{ItemId, Scene};
use crate::sim::{Doing, Goal, Simulation, Step, Villager, VillagerId};
use crate::view::{Selection, Visitor};

pub fn show_heading(
    ui: &mut Ui,
    simulation: &Simulation,
    selection: &mut Selection,
    visitor: &mut Visitor,
) {
    let scene = simulation.scene();
    let chosen = selection.0.and_then(|id| simulation.villager(id));
    ui.horizontal(|ui| {
        ui.heading(chosen.map_or("The village", |one| one.name()));
        ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
            if chosen.is_some() && ui.button("×").on_hover_text("Choose nobody").clicked() {
                selection.0 = None;
            }
            let everyone = scene.population;
            if everyone > 0 && ui.button("Next").on_hover_text("Visit the next villager").clicked()
            {
                let next = VillagerId(chosen.map_or(0, |one| (one.id().0 + 1) % everyone));
                selection.0 = Some(next);
                visitor.go_to(simulation, next);
            }
            if let Some(one) = chosen
                && ui.button("Go to").clicked()
            {
                visitor.go_to(simulation, one.id());
            }
        });
    });
    ui.weak(match chosen {
        Some(one) => format!(
            "{}, {}, aged {}; villager {}",
            spoken(scene.roles.name(one.role())),
            one.sex().name(),
            one.age(),
            one.id().0
        ),
        None => "Click a villager to see their motives and plan.".into(),
    });
}

pub fn show_mind(ui: &mut Ui, simulation: &Simulation, villager: Villager) {
    let scene = simulation.scene();
    if !villager.is_alive() {
        ui.label(format!("{} has died.", villager.name()));
        return;
    }
    let partner = villager
        .partner()
        .and_then(|id| simulation.villager(id))
        .map_or("someone", |other| other.name());
    let motive = match villager.goal() {
        Some(Goal::Need(need)) => format!("Motive: {}", spoken(scene.needs.name(need))),
        Some(Goal::Meeting(_)) => format!("Motive: {partner} asked to trade"),
        Some(Goal::Pastime) | None => "No motive can be served now".into(),
    };
    ui.label(RichText::new(motive).color(theme::OCHRE).size(15.0));
    show_motives(ui, scene, villager);

    let (done, left) = villager.plan();
    let words = |step: &Step| {
        let place = scene.objects.name(simulation.settlement().object(step.object).kind);
        format!("{} at the {}", scene.actions[step.action].label, spoken(place))
    };
    for (index, step) in done.iter().chain(left).enumerate() {
        let line = format!("{}. {}", index + 1, words(step));
        if index < done.len() {
            ui.label(RichText::new(line).weak().strikethrough());
        } else if index > done.len() {
            ui.label(line);
        } else {
            let state = match villager.body(simulation.now().0 as f64).doing {
                Doing::Walking { .. } => "on the way".into(),
                Doing::Standing if villager.partner().is_some() => format!("waiting for {partner}"),
                _ => "now".into(),
            };
            ui.label(RichText::new(format!("{line} ({state})")).color(theme::OCHRE));
        }
    }
    ui.separator();
    ui.weak(format!("Carries {}", list(scene, villager.carried())));
    ui.weak(format!("Stores {}", list(scene, villager.stored())));
}

/// The needs that compete, strongest first.
fn show_motives(ui: &mut Ui, scene: &Scene, villager: Villager) {
    let all = scene.needs.ids().map(|need| (need, villager.need(need).intensity));
    let mut motives: Vec<_> = all.filter(|&(_, intensity)| intensity > 0.0).collect();
    motives.sort_by(|a, b| b.1.total_cmp(&a.1));
    let named: Vec<_> = motives
        .iter()
        .map(|&(need, intensity)| format!("{} {intensity:.2}", spoken(scene.needs.name(need))))
        .collect();
    if !named.is_empty() {
        ui.weak(format!("Intensities: {}", named.join(", ")));
    }
}

fn list(scene: &Scene, goods: impl Iterator<Item = (ItemId, u32)>) -> String {
    let named: Vec<_> =
        goods.map(|(item, count)| format!("{} ×{count}", spoken(scene.items.name(item)))).collect();
    if named.is_empty() { "nothing".into() } else { named.join(", ") }
}
