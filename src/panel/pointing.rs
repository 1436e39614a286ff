//! A few words on whatever is looked at.

use bevy_egui::egui::{self, Align2, Color32, Rect, RichText};

use super::{Desk, theme, widgets::aside};
use crate::{
    content::Evidence,
    report::{capitalised, narrate, spoken},
    view::Pointed,
};

/// Points.
const WIDTH: f32 = 420.0;
const DEEDS_NAMED: usize = 6;

/// A name, a sentence and the evidence.
pub fn describe<'a>(desk: &'a Desk) -> Option<(String, String, Option<&'a Evidence>)> {
    let simulation = &desk.village.simulation;
    let (scene, settlement) = (simulation.scene(), simulation.settlement());
    Some(match **desk.pointed.as_ref()? {
        Pointed::Nothing => return None,
        Pointed::Villager(id) => {
            let one = simulation.villager(id)?;
            let title = format!("{}, {}", one.name(), spoken(scene.roles.name(one.role())));
            (title, format!("{} {}.", one.name(), narrate(simulation, one)), None)
        }
        Pointed::Object(id) => {
            let kind = settlement.object(id).kind;
            let (rules, state) = (&scene.objects[kind], simulation.object(id));
            let deeds = rules.actions.iter().map(|&action| scene.actions[action].label.as_str());
            let deeds: Vec<_> = deeds.take(DEEDS_NAMED).collect();
            let more = if rules.actions.len() > DEEDS_NAMED { ", and more" } else { "" };
            let mut words = match deeds.join(", ") {
                none if none.is_empty() => "Nothing is done here.".into(),
                deeds => format!("Here people {deeds}{more}."),
            };
            if rules.capacity > 0.0 {
                words += &format!(" It holds {:.0} of {:.0}.", state.stock, rules.capacity);
            }
            (capitalised(&spoken(scene.objects.name(kind))), words, rules.evidence.as_ref())
        }
        Pointed::Building(id) => {
            let (kinds, building) = (&scene.site.buildings, settlement.building(id));
            let neighbours = simulation.residents(settlement.quarter_at(building.outline.centre));
            let words = match neighbours
                .filter(|one| one.is_alive() && one.lodging() == Some(id))
                .count()
            {
                0 => "Nobody lives here. You can walk in.".into(),
                count => {
                    format!("Home to {count}. You can walk in, or take the stairs to the roof.")
                }
            };
            (
                capitalised(&spoken(kinds.name(building.kind))),
                words,
                kinds[building.kind].evidence.as_ref(),
            )
        }
    })
}

pub fn show(context: &egui::Context, desk: &Desk, free: Rect) {
    if desk.director.is_playing() || desk.state.is_map_open {
        return;
    }
    if desk.pointer.is_centred {
        let painter = context.layer_painter(egui::LayerId::background());
        let outline = (1.0, Color32::from_black_alpha(140));
        painter.circle(context.content_rect().center(), 2.5, Color32::WHITE, outline);
    }
    let Some((title, words, evidence)) = describe(desk) else { return };
    let foot = free.center_bottom() + egui::vec2(0.0, 4.0);
    theme::label_card(context, "pointed", (Align2::CENTER_BOTTOM, foot), |ui| {
        ui.set_width(WIDTH.min(free.width() - 4.0 * theme::MARGIN));
        ui.spacing_mut().item_spacing.y = 2.0;
        ui.label(RichText::new(title).color(theme::OCHRE).size(15.0));
        ui.label(words);
        evidence.iter().for_each(|evidence| aside(ui, evidence.to_string()));
    });
}
