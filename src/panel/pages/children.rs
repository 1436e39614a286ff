//! Picking two parents, seeing the children that they could have, and dropping one in.

use bevy_egui::egui::{ComboBox, Ui};

use super::personality;
use crate::{
    genetics::{ADULTHOOD, Sex},
    panel::{
        Desk, Page,
        widgets::{aside, button, face, heading, mark},
    },
    report::introduce,
    sim::{Edit, Villager, VillagerId},
    view::{people::Likeness, portraits::Portraits},
};

pub fn show(ui: &mut Ui, desk: &mut Desk) {
    let (simulation, quarter) = (&desk.village.simulation, desk.quarter());
    aside(ui, "Pick a mother and a father here, or click them in the picture.");
    for (parent, (sex, title)) in
        desk.state.drafts.parents.iter_mut().zip([(Sex::Female, "Mother"), (Sex::Male, "Father")])
    {
        let fits = |one: &Villager| one.is_alive() && one.sex() == sex && one.age() >= ADULTHOOD;
        let fitting = |id: Option<VillagerId>| simulation.villager(id?).filter(fits);
        let clicked = desk.selection.0.filter(|_| desk.pointer.is_clicked);
        let one = fitting(clicked)
            .or(fitting(*parent))
            .or_else(|| simulation.residents(quarter).find(fits));
        *parent = one.map(|one| one.id());
        let named = |one| introduce(simulation, one);
        ComboBox::from_label(title)
            .width(230.0)
            .selected_text(one.map_or("nobody".into(), named))
            .show_ui(ui, |ui| {
                for one in simulation.residents(quarter).filter(fits) {
                    ui.selectable_value(parent, Some(one.id()), named(one));
                }
            });
    }
    let [Some(mother), Some(father)] = desk.state.drafts.parents else {
        return aside(ui, "It takes a grown woman and a grown man.");
    };

    if let Err(why) = simulation.child([mother, father], 0) {
        return aside(ui, format!("Choose others: {why}."));
    }

    let (parents, first) = ([mother, father], desk.state.drafts.brood * Portraits::MOST as u32);
    let numbers = first..first + Portraits::MOST as u32;
    let brood: Vec<_> = numbers
        .filter_map(|number| Some((number, simulation.child(parents, number).ok()?)))
        .collect();
    desk.portraits
        .show(brood.iter().map(|(_, child)| Likeness::of_newcomer(child, simulation)).collect());
    heading(ui, "Children that they could have");
    let (side, mut chosen) = (ui.available_width() / 2.0 - ui.spacing().item_spacing.x, None);
    for (row, pair) in brood.chunks(2).enumerate() {
        ui.horizontal(|ui| {
            for (place, (number, child)) in (2 * row..).zip(pair) {
                let name = format!("{}, {}", child.person.name, child.person.age);
                if mark("child", face(ui, desk.state.faces, place, side, &name)).clicked() {
                    chosen = Some(*number);
                }
            }
        });
    }
    ui.horizontal(|ui| {
        desk.state.drafts.brood += u32::from(button(ui, "Show others", ""));
        aside(ui, "Click a child to drop them in.");
    });
    personality::show_draft(ui, desk);
    if chosen.is_some_and(|number| {
        personality::drop_in(desk, |personality| Edit::Birth { parents, number, personality })
    }) {
        desk.state.drafts.brood += 1;
        desk.state.page = Page::Life;
    }
}
