//! The chosen villager's traits and goals, which can be changed, and whom they like.

use bevy_egui::egui::{ComboBox, Ui};

use crate::{
    content::{MOST_TRAITS, Scene},
    panel::{
        Desk, theme,
        widgets::{aside, bar, button, heading, mark, slider, toggle},
    },
    report::{capitalised, spoken},
    sim::{Edit, VillagerId},
};

/// The strongest likings and dislikings that are shown.
const BONDS_SHOWN: usize = 8;

pub fn show(ui: &mut Ui, desk: &mut Desk, id: VillagerId) {
    if super::guessing::show(ui, desk, id) {
        return;
    }
    let simulation = &desk.village.simulation;
    let (Some(one), scene) = (simulation.villager(id), simulation.scene()) else { return };
    if scene.traits.is_empty() && scene.goals.is_empty() {
        return aside(ui, "This scene has no traits or goals.");
    }
    heading(ui, "Traits");
    let (present, name) = (one.genome().traits(), |id| capitalised(&spoken(scene.traits.name(id))));
    let mut traits = present.to_vec();
    for &id in present {
        ui.horizontal(|ui| {
            if button(ui, "−", "Take it away") {
                traits.retain(|&other| other != id);
            }
            ui.vertical(|ui| {
                ui.spacing_mut().item_spacing.y = 0.0;
                ui.label(name(id));
                aside(ui, &scene.traits[id].about);
            });
        });
    }
    if present.len() < MOST_TRAITS {
        let list = ComboBox::from_id_salt("traits")
            .selected_text("Add a trait")
            .width(200.0)
            .show_ui(ui, |ui| {
                let mut others: Vec<_> =
                    scene.traits.ids().filter(|id| !present.contains(id)).collect();
                others.sort_by_key(|&id| scene.traits.name(id));
                for id in others {
                    let objection = scene.genetics.traits.objection(&[present, &[id]].concat());
                    let option = ui.add_enabled(
                        objection.is_none(),
                        bevy_egui::egui::Button::selectable(false, name(id)),
                    );
                    let option = option.on_hover_text(&scene.traits[id].about);
                    if option.on_disabled_hover_text(objection.unwrap_or_default()).clicked() {
                        traits.push(id);
                    }
                }
            });
        mark("Add a trait", list.response);
    }
    for (emotion, cause) in one.haunts() {
        let (emotion, cause) =
            (spoken(scene.emotions.name(emotion)), spoken(scene.facts.name(cause)));
        ui.label(format!("Feels {emotion} near where they saw the {cause}."));
    }

    let priorities = goals(ui, scene, one.genome().priorities());

    let mut bonds: Vec<_> = one.bonds().iter().filter(|bond| bond.1 != 0.0).collect();
    bonds.sort_by(|a, b| b.1.abs().total_cmp(&a.1.abs()));
    if !bonds.is_empty() {
        heading(ui, "Likes and dislikes");
    }
    for &(other, liking) in bonds.into_iter().take(BONDS_SHOWN) {
        let (colour, word) =
            if liking > 0.0 { (theme::REED, "likes") } else { (theme::EMBER, "dislikes") };
        bar(
            ui,
            simulation.villager(other).map_or("", |other| other.name()),
            liking.abs(),
            colour,
            word,
        );
    }
    if traits != present {
        desk.edit(Edit::Traits { villager: id, traits });
    }
    if let Some(priorities) = priorities {
        desk.edit(Edit::Priorities { villager: id, priorities });
    }
}

/// The new priorities, if they are changed.
fn goals(ui: &mut Ui, scene: &Scene, present: &[f32]) -> Option<Vec<f32>> {
    if scene.goals.is_empty() {
        return None;
    }
    heading(ui, "Goals");
    let (helpers, mut priorities) = (&scene.genetics.helpers, present.to_vec());
    ui.horizontal_wrapped(|ui| {
        for (id, cluster) in helpers.clusters.iter() {
            let name = capitalised(&spoken(helpers.clusters.name(id)));
            if toggle(ui, helpers.nearest(present) == Some(id), &name).clicked() {
                priorities.clone_from(cluster);
            }
        }
    });
    for ((id, about), priority) in scene.goals.iter().zip(&mut priorities) {
        let name = spoken(scene.goals.name(id));
        let row =
            ui.scope(|ui| slider(ui, &name, *priority, 0.0..=1.0, |value| format!("{value:.2}")));
        row.response.on_hover_text(about);
        *priority = row.inner.unwrap_or(*priority);
    }
    (priorities != present).then_some(priorities)
}
