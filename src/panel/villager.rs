//! Who the chosen villager is, what moves them, and what they plan.

use bevy_egui::egui::{Align, Label, Layout, RichText, Ui};

use super::theme;
use crate::content::{ItemId, Scene};
use crate::report::{Reasons, spoken};
use crate::sim::{Doing, Goal, Simulation, Step, Villager, VillagerId};
use crate::view::{Selection, Visitor};

const MOTIVES_SHOWN: usize = 4;
/// Points for each depth of a reason.
const INDENT: f32 = 9.0;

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
            if chosen.is_some() && ui.button("×").on_hover_text("Choose nobody").clicked() {
                selection.0 = None;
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
    if let Some(evidence) = chosen.and_then(|one| scene.roles[one.role()].evidence.as_ref()) {
        ui.add(Label::new(RichText::new(evidence.to_string()).small().weak()).wrap());
    }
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
        Some(Goal::Meeting(_)) => format!("Motive: {partner} invited them"),
        Some(Goal::Pastime) | None => "No motive can be served now".into(),
        Some(goal) => format!("Motive: {}", spoken(goal.name(scene))),
    };
    ui.label(RichText::new(motive).color(theme::OCHRE).size(15.0));
    let reasons = Reasons::new(simulation, villager.id(), None);
    let motives = reasons.iter().flat_map(|reasons| &reasons.motives).take(MOTIVES_SHOWN);
    if simulation.edit_log().last().is_some_and(|&(time, _)| time == simulation.now()) {
        ui.weak("They will respond to the change once time moves on.");
    }
    let named: Vec<_> =
        motives.map(|motive| format!("{} {:.2}", spoken(&motive.name), motive.intensity)).collect();
    if !named.is_empty() {
        ui.weak(format!("Strongest: {}", named.join(", ")))
            .on_hover_text("A plan under way yields only to a clearly stronger motive");
    }

    let (done, left) = villager.plan();
    let words = |step: &Step| {
        let place = scene.objects.name(simulation.settlement().object(step.object).kind);
        format!("{} · {}", scene.actions[step.action].label, spoken(place))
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
    if let Some(reasons) = reasons {
        show_lines(ui, "Why?", reasons.why_lines());
        show_lines(ui, "Why not?", reasons.why_not_lines());
    }
    ui.separator();
    for (norm, deadline) in villager.duties() {
        ui.weak(format!("Owes {} by {deadline}", spoken(scene.norms.name(norm))));
    }
    let reputation = simulation.reputation(villager);
    if reputation < 1.0 {
        ui.label(
            RichText::new(format!(
                "Distrusted by {:.0}% of the neighbours",
                100.0 * (1.0 - reputation)
            ))
            .color(theme::EMBER),
        );
    }
    ui.weak(format!("Carries {}", list(scene, villager.carried())));
    ui.weak(format!("Stores {}", list(scene, villager.stored())));
}

fn show_lines(ui: &mut Ui, heading: &str, lines: Vec<(usize, String)>) {
    ui.collapsing(heading, |ui| {
        if lines.is_empty() {
            ui.weak("There is no other way.");
        }
        for (depth, line) in lines {
            ui.horizontal_top(|ui| {
                ui.add_space(INDENT * depth as f32);
                ui.add(Label::new(RichText::new(line).small()).wrap());
            });
        }
    });
}

fn list(scene: &Scene, goods: impl Iterator<Item = (ItemId, u32)>) -> String {
    let named: Vec<_> =
        goods.map(|(item, count)| format!("{} ×{count}", spoken(scene.items.name(item)))).collect();
    if named.is_empty() { "nothing".into() } else { named.join(", ") }
}
