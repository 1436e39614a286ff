//! The chosen villager's family, belongings, standing and diary.

use bevy_egui::egui::{Label, RichText, Ui};

use crate::{
    genetics::Sex,
    panel::{
        Desk, theme,
        widgets::{aside, button, heading},
    },
    report::{capitalised, list_goods, recount, spoken},
    sim::{Simulation, Villager, VillagerId},
};

pub fn show(ui: &mut Ui, desk: &mut Desk, id: VillagerId) {
    let simulation = &desk.village.simulation;
    let (Some(one), scene) = (simulation.villager(id), simulation.scene()) else { return };
    if let Some(evidence) = &scene.roles[one.role()].evidence {
        aside(ui, evidence.to_string());
    }
    heading(ui, "Family");
    if let Some(founders) = one.founders() {
        let [mother, father] = founders.map(|id| &scene.genetics.founders[id].name);
        aside(ui, format!("Of the line of the founders, {mother} and {father}."));
    }
    let mut chosen = None;
    ui.horizontal_wrapped(|ui| {
        ui.style_mut().override_text_style = Some(bevy_egui::egui::TextStyle::Small);
        for other in simulation.residents(one.quarter()).filter(|other| other.id() != id) {
            let Some(tie) = kinship(simulation, one, other) else { continue };
            let cross = if other.is_alive() { "" } else { " (dead)" };
            if button(ui, &format!("{}, {tie}{cross}", other.name()), "") {
                chosen = Some(other.id());
            }
        }
    });

    heading(ui, "Belongings");
    ui.label(format!("Carries {}.", list_goods(scene, one.carried())));
    ui.label(format!("Has in store {}.", list_goods(scene, one.stored())));
    for (norm, deadline) in one.duties() {
        ui.label(format!("Owes {} by {deadline}.", spoken(scene.norms.name(norm))));
    }
    let distrust = 100.0 * (1.0 - simulation.reputation(one));
    if distrust > 0.0 {
        ui.colored_label(theme::EMBER, format!("Distrusted by {distrust:.0}% of the neighbours."));
    }

    heading(ui, "Diary");
    ui.spacing_mut().item_spacing.y = 2.0;
    let mut day = simulation.now().day();
    for entry in desk.village.chronicle.diary(id).rev() {
        let Some(words) = recount(simulation, &entry.what) else { continue };
        if std::mem::replace(&mut day, entry.time.day()) != day {
            aside(ui, format!("Day {day}"));
        }
        ui.horizontal_top(|ui| {
            ui.label(RichText::new(entry.time.time_of_day().to_string()).small().weak());
            ui.add(Label::new(RichText::new(capitalised(&words)).small()).wrap());
        });
    }
    if let Some(id) = chosen {
        desk.visit(id);
    }
}

/// What `other` is to `one`, if anything.
fn kinship(simulation: &Simulation, one: Villager, other: Villager) -> Option<&'static str> {
    let is_child =
        |child: Villager, of: Villager| child.parents().is_some_and(|both| both.contains(&of.id()));
    let anyone = |fits: &dyn Fn(Villager) -> bool| simulation.residents(one.quarter()).any(fits);
    let words = if is_child(one, other) {
        ["mother", "father"]
    } else if is_child(other, one) {
        ["daughter", "son"]
    } else if one.parents().is_some() && one.parents() == other.parents() {
        ["sister", "brother"]
    } else if one.home() != other.home() {
        return None;
    } else if anyone(&|child| is_child(child, one) && is_child(child, other)) {
        ["wife", "husband"]
    } else if anyone(&|parent| is_child(one, parent) && is_child(parent, other)) {
        ["grandmother", "grandfather"]
    } else if anyone(&|parent| is_child(other, parent) && is_child(parent, one)) {
        ["granddaughter", "grandson"]
    } else {
        ["of the house"; 2]
    };
    Some(words[usize::from(other.sex() == Sex::Male)])
}
