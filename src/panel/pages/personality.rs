//! The controls for a personality: a ready-made one, or traits, goals and dimensions one by one.

use bevy_egui::egui::{Button, CollapsingHeader, ComboBox, Ui};

use crate::{
    content::{Dimension, Dimensions, MOST_TRAITS, Personality, Scene, TraitId},
    panel::{
        Desk,
        widgets::{aside, button, heading, mark, slider, toggle},
    },
    report::{capitalised, spoken},
    sim::{Edit, VillagerId},
};

/// The personality as it now is, changed or not.
pub fn show(ui: &mut Ui, scene: &Scene, present: &Personality) -> Personality {
    let (ready_made, mut chosen) = (&scene.genetics.temperaments.ready_made, None);
    if !ready_made.is_empty() {
        let name = |id| capitalised(&spoken(ready_made.name(id)));
        let own = ready_made
            .iter()
            .find(|(_, one)| *one == present)
            .map_or("Ready-made…".into(), |(id, _)| name(id));
        let list = ComboBox::from_id_salt("ready-made").selected_text(own).width(200.0).show_ui(
            ui,
            |ui| {
                for (id, one) in ready_made.iter() {
                    if mark(&name(id), ui.selectable_label(one == present, name(id))).clicked() {
                        chosen = Some(one.clone());
                    }
                }
            },
        );
        mark("Ready-made", list.response);
    }
    let edited = Personality {
        traits: traits(ui, scene, &present.traits),
        priorities: goals(ui, scene, &present.priorities),
        dimensions: dimensions(ui, present.dimensions),
    };
    chosen.unwrap_or(edited)
}

/// For someone who is about to be dropped in. With none, they keep the one that they were bred with.
pub fn show_draft(ui: &mut Ui, desk: &mut Desk) {
    let (scene, draft) = (desk.village.simulation.scene(), &mut desk.state.drafts.newcomer);
    // It may have been drafted for another scene.
    draft.take_if(|draft| {
        draft.priorities.len() != scene.goals.len()
            || draft.traits.iter().any(|id| id.index() >= scene.traits.len())
    });
    let mut is_given = draft.is_some();
    mark("Give a character", ui.checkbox(&mut is_given, "Give the newcomer a character first"));
    let present = draft.take().unwrap_or_else(|| scene.genetics.temperaments.bland());
    *draft = is_given.then(|| show(ui, scene, &present));
}

/// Makes an edit that adds someone, with the drafted personality. Returns whether they came.
pub fn drop_in(desk: &mut Desk, arrival: impl FnOnce(Option<Personality>) -> Edit) -> bool {
    let villager = VillagerId(desk.village.simulation.headcount() as u32);
    let has_come = desk.edit(arrival(desk.state.drafts.newcomer.clone()));
    if has_come {
        desk.visit(villager);
    }
    has_come
}

fn traits(ui: &mut Ui, scene: &Scene, present: &[TraitId]) -> Vec<TraitId> {
    if scene.traits.is_empty() {
        return Vec::new();
    }
    heading(ui, "Traits");
    let name = |id| capitalised(&spoken(scene.traits.name(id)));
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
                    let objection =
                        scene.genetics.temperaments.traits.objection(&[present, &[id]].concat());
                    let option =
                        ui.add_enabled(objection.is_none(), Button::selectable(false, name(id)));
                    let option = option.on_hover_text(&scene.traits[id].about);
                    if option.on_disabled_hover_text(objection.unwrap_or_default()).clicked() {
                        traits.push(id);
                    }
                }
            });
        mark("Add a trait", list.response);
    }
    traits
}

fn goals(ui: &mut Ui, scene: &Scene, present: &[f32]) -> Vec<f32> {
    if scene.goals.is_empty() {
        return Vec::new();
    }
    heading(ui, "Goals");
    let (helpers, mut priorities) = (&scene.genetics.temperaments.helpers, present.to_vec());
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
    priorities
}

fn dimensions(ui: &mut Ui, mut values: Dimensions) -> Dimensions {
    heading(ui, "Dimensions");
    let marked: Vec<_> =
        Dimension::ALL.iter().filter_map(|&one| one.words().end(values[one])).map(spoken).collect();
    ui.label(if marked.is_empty() {
        "Middling in every way.".into()
    } else {
        capitalised(&marked.join(", ")) + "."
    });
    let sliders = CollapsingHeader::new("All sixteen").show_unindented(ui, |ui| {
        for dimension in Dimension::ALL {
            let words = dimension.words();
            let row = ui.scope(|ui| {
                slider(ui, words.name, values[dimension], -1.0..=1.0, |value| {
                    format!("{value:+.2}")
                })
            });
            row.response.on_hover_text(format!(
                "From {} to {}",
                spoken(words.low),
                spoken(words.high)
            ));
            values[dimension] = row.inner.unwrap_or(values[dimension]);
        }
    });
    mark("All sixteen", sliders.header_response);
    values
}
