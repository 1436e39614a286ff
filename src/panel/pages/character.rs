//! The chosen villager's mood, personality and relations, all but the first of which can be changed.

use bevy_egui::egui::{CollapsingHeader, ComboBox, Ui};

use super::personality;
use crate::{
    content::{Relation, Scale},
    panel::{
        Desk, encounter,
        widgets::{aside, button_if, heading, mark, slider},
    },
    report::{capitalised, introduce, name_of, spoken},
    sim::{Edit, Simulation, Villager, VillagerId},
};

pub fn show(ui: &mut Ui, desk: &mut Desk, villager: VillagerId) {
    if super::guessing::show(ui, desk, villager) {
        return;
    }
    let simulation = &desk.village.simulation;
    let (Some(one), scene) = (simulation.villager(villager), simulation.scene()) else { return };
    let mut is_taken = false;
    ui.horizontal(|ui| {
        is_taken = button_if(
            ui,
            one.is_alive() && !one.is_held(),
            "Take over",
            "Choose what they do, until you let go",
        );
        ui.label(format!(
            "Mood: {} ({:+.2})",
            Scale::Mood.words().end(one.mood()).unwrap_or("even"),
            one.mood()
        ));
    });
    for (emotion, cause) in one.haunts() {
        let (emotion, cause) =
            (spoken(scene.emotions.name(emotion)), spoken(scene.facts.name(cause)));
        ui.label(format!("Feels {emotion} near where they saw the {cause}."));
    }
    let personality = Some(personality::show(ui, scene, one.personality()))
        .filter(|new| new != one.personality());
    let bond = relations(ui, simulation, one);
    let edits = [
        personality.map(|personality| Edit::Personality { villager, personality }),
        bond.map(|(other, relation)| Edit::Relation { villager, other, relation }),
    ];
    for edit in edits.into_iter().flatten() {
        desk.edit(edit);
    }
    if is_taken {
        encounter::take_over(desk, villager);
    }
}

/// A bond that has been changed or added.
fn relations(
    ui: &mut Ui,
    simulation: &Simulation,
    one: Villager,
) -> Option<(VillagerId, Relation)> {
    heading(ui, "Relations");
    aside(ui, "Each is their side alone. Open one to change it.");
    let (mut bonds, mut changed) = (one.bonds().to_vec(), None);
    // By name, so that none moves as it is changed.
    bonds.sort_by_key(|&(other, _)| {
        (other != VillagerId::VISITOR, name_of(simulation, other), other)
    });
    for (other, relation) in bonds {
        let ends = [(Scale::Attraction, relation.attraction), (Scale::Status, relation.status)];
        let words = ends.into_iter().filter_map(|(scale, value)| scale.words().end(value));
        let title = words.fold(capitalised(name_of(simulation, other)), |title, word| {
            format!("{title}, {word}")
        });
        let row = CollapsingHeader::new(title).id_salt(other).show(ui, |ui| {
            let [attraction, status] = ends.map(|(scale, value)| {
                slider(ui, scale.words().name, value, -1.0..=1.0, |value| format!("{value:+.2}"))
            });
            if attraction.or(status).is_some() {
                let (attraction, status) =
                    (attraction.unwrap_or(relation.attraction), status.unwrap_or(relation.status));
                changed = Some((other, Relation { attraction, status }));
            }
        });
        mark("relation", row.header_response);
    }
    let list = ComboBox::from_id_salt("relations")
        .selected_text("Add a relation")
        .width(200.0)
        .show_ui(ui, |ui| {
            let others = simulation
                .residents(one.quarter())
                .filter(|other| other.is_alive() && other.id() != one.id());
            let mut unknown: Vec<_> = others
                .map(|other| other.id())
                .chain([VillagerId::VISITOR])
                .filter(|&id| one.relation(id).is_none())
                .collect();
            unknown.sort_by_key(|&id| (id != VillagerId::VISITOR, name_of(simulation, id)));
            for other in unknown {
                let label = simulation
                    .villager(other)
                    .map_or("The visitor".into(), |one| introduce(simulation, one));
                if ui.selectable_label(false, label).clicked() {
                    changed = Some((other, Relation::default()));
                }
            }
        });
    mark("Add a relation", list.response);
    changed
}
