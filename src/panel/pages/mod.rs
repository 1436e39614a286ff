//! The card on the right: its tabs, and the pages under each.

mod character;
mod children;
mod files;
mod film;
mod find;
mod founders;
mod guessing;
mod life;
mod mind;
mod personality;
mod plots;
mod settings;
mod villager;
mod world;

use std::path::PathBuf;

use bevy_egui::egui::{self, Align2, Rect};

pub use film::drop_key;

use super::{
    Desk,
    overlay::Overlay,
    pyramid, theme,
    widgets::{aside, choice, scrolled, toggle},
};
use crate::{
    capture::Tour,
    content::{Personality, RoleId},
    report::spoken,
    sim::{VillagerId, Who},
};

/// Points.
const WIDTH: f32 = 324.0;

#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
pub enum Page {
    Find,
    Needs,
    Mind,
    Character,
    Life,
    Everyone,
    World,
    Plots,
    Founders,
    Children,
    Film,
    Files,
    Settings,
    Map,
}

const TABS: [(&str, &[Page]); 6] = [
    ("Villager", &[Page::Needs, Page::Mind, Page::Character, Page::Life, Page::Find]),
    ("Village", &[Page::Everyone, Page::World, Page::Plots]),
    ("Genetics", &[Page::Founders, Page::Children]),
    ("Film", &[Page::Film]),
    ("Files", &[Page::Files]),
    ("⚙", &[Page::Settings]),
];

/// What the visitor has typed or chosen on each page, and not yet acted on.
#[derive(Default)]
pub struct Drafts {
    pub to_open: Option<PathBuf>,
    pub maps_town: bool,
    query: String,
    /// With none, everyone.
    role: Option<RoleId>,
    tier: usize,
    game: guessing::Game,
    founders: Option<founders::Draft>,
    parents: [Option<VillagerId>; 2],
    brood: u32,
    newcomer: Option<Personality>,
    tour: Tour,
    is_cut: bool,
    saves: files::Listing,
}

pub fn show(context: &egui::Context, desk: &mut Desk) -> Rect {
    let corner = context.content_rect().right_top();
    theme::card(context, "pages", (Align2::RIGHT_TOP, corner), |ui| {
        ui.set_width(WIDTH);
        ui.horizontal(|ui| {
            ui.spacing_mut().item_spacing.x = 4.0;
            for (name, pages) in TABS {
                let is_open = pages.contains(&desk.state.page) && !desk.state.is_folded;
                let tip = if is_open { "Click to fold the card away" } else { name };
                if toggle(ui, is_open, name).on_hover_text(tip).clicked() {
                    let is_nobody = pages[0] == Page::Needs && desk.selection.0.is_none();
                    desk.state.page = if is_nobody { Page::Find } else { pages[0] };
                    desk.state.is_folded = is_open;
                }
            }
        });
        if !desk.state.is_folded {
            ui.separator();
            show_page(ui, desk);
        }
    })
}

fn show_page(ui: &mut egui::Ui, desk: &mut Desk) {
    let siblings = TABS.iter().map(|tab| tab.1).find(|pages| pages.contains(&desk.state.page));
    let siblings = siblings.unwrap_or_default();
    let opened = desk.state.page;
    let is_of_villager = siblings.contains(&Page::Find);
    if is_of_villager {
        villager::show(ui, desk);
    }
    if siblings.len() > 1 && (!is_of_villager || desk.selection.0.is_some()) {
        choice(ui, &mut desk.state.page, siblings.iter().map(|&page| (page, format!("{page:?}"))));
    }
    match (desk.state.page, desk.selection.0) {
        (Page::Needs, Some(id)) => {
            scrolled(ui, "needs", |ui| pyramid::show(ui, desk, Who::Villager(id)))
        }
        (Page::Mind, Some(id)) => scrolled(ui, "mind", |ui| mind::show(ui, desk, id)),
        (Page::Character, Some(id)) => {
            scrolled(ui, "character", |ui| character::show(ui, desk, id))
        }
        (Page::Life, Some(id)) => scrolled(ui, "life", |ui| life::show(ui, desk, id)),
        (Page::Everyone, _) => scrolled(ui, "everyone", |ui| show_everyone(ui, desk)),
        (Page::World, _) => scrolled(ui, "world", |ui| world::show(ui, desk)),
        (Page::Plots, _) => scrolled(ui, "plots", |ui| plots::show(ui, desk)),
        (Page::Founders, _) => founders::show(ui, desk),
        (Page::Children, _) => scrolled(ui, "children", |ui| children::show(ui, desk)),
        (Page::Film, _) => scrolled(ui, "film", |ui| film::show(ui, desk)),
        (Page::Files, _) => scrolled(ui, "files", |ui| files::show(ui, desk)),
        (Page::Settings, _) => scrolled(ui, "settings", |ui| settings::show(ui, desk)),
        _ => find::show(ui, desk, desk.state.page != opened),
    }
}

fn show_everyone(ui: &mut egui::Ui, desk: &mut Desk) {
    let (scene, state) = (desk.village.simulation.scene(), &mut *desk.state);
    ui.horizontal(|ui| {
        ui.label("Overlay");
        choice(
            ui,
            &mut state.overlay,
            Overlay::ALL.map(|overlay| (overlay, format!("{overlay:?}"))),
        );
    });
    aside(ui, state.overlay.key());
    let roles =
        || scene.peopled_roles().map(|(role, _)| (Some(role), spoken(scene.roles.name(role))));
    state.drafts.role.take_if(|&mut role| roles().all(|(other, _)| other != Some(role)));
    choice(ui, &mut state.drafts.role, [(None, "all".into())].into_iter().chain(roles()));
    let who = state.drafts.role.map_or(Who::Everyone, Who::Role);
    pyramid::show(ui, desk, who);
}
