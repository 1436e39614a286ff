//! All that the panel reads and changes, and the deeds that both a button and a key can do.

use std::{io, path::Path};

use bevy::{ecs::system::SystemParam, prelude::*};
use bevy_egui::egui::TextureId;

use super::{Page, encounter::Encounter, map::Backdrop, overlay::Overlay, pages::Drafts};
use crate::{
    capture::{Director, Errands, Kiosk, Recorder},
    content::{MINUTE, NeedId},
    report::describe_edit,
    report::files,
    run::SAVE_EXTENSION,
    settlement::{Position, QuarterId},
    sim::{Edit, Villager, VillagerId},
    view::{
        Guides, Notice, Onlooker, Outlook, Playback, Pointed, Pointer, Preferences, Quality, Rig,
        Selection, Village, Visitor, portraits::Portraits,
    },
};

#[derive(Resource)]
pub struct State {
    pub is_hidden: bool,
    pub is_folded: bool,
    pub is_map_open: bool,
    /// A person is at the controls, as against a picture being made.
    pub is_attended: bool,
    pub page: Page,
    pub need: NeedId,
    pub overlay: Overlay,
    pub drafts: Drafts,
    pub encounter: Encounter,
    pub backdrops: Vec<Backdrop>,
    pub faces: TextureId,
    pub errands: Errands,
    /// The kiosk's count, when this was made: each visitor there gets a panel of their own.
    fresh_starts: u32,
    /// The selection that the pages last turned to; `None` while a page that was asked for stays open.
    seen: Option<Option<VillagerId>>,
}

impl State {
    pub fn opened_at(page: Option<Page>) -> Self {
        Self {
            is_hidden: false,
            is_folded: false,
            is_map_open: page == Some(Page::Map),
            is_attended: false,
            page: page.filter(|&page| page != Page::Map).unwrap_or(Page::Find),
            need: NeedId(0),
            overlay: Overlay::None,
            drafts: Drafts::default(),
            encounter: Encounter::default(),
            backdrops: Vec::new(),
            faces: TextureId::default(),
            errands: Errands::default(),
            fresh_starts: 0,
            seen: page.is_none().then_some(None),
        }
    }
}

#[derive(SystemParam)]
pub struct Desk<'w, 's> {
    pub state: ResMut<'w, State>,
    pub village: ResMut<'w, Village>,
    pub playback: ResMut<'w, Playback>,
    pub selection: ResMut<'w, Selection>,
    pub visitor: ResMut<'w, Visitor>,
    pub rig: ResMut<'w, Rig>,
    pub notice: ResMut<'w, Notice>,
    pub costs: ResMut<'w, crate::view::Costs>,
    pub preferences: ResMut<'w, Preferences>,
    pub quality: ResMut<'w, Quality>,
    pub recorder: ResMut<'w, Recorder>,
    pub director: ResMut<'w, Director>,
    pub portraits: ResMut<'w, Portraits>,
    pub guides: ResMut<'w, Guides>,
    pub pointer: Res<'w, Pointer>,
    pub pointed: Option<Res<'w, Pointed>>,
    pub kiosk: Option<Res<'w, Kiosk>>,
    pub onlooker: Onlooker<'w, 's>,
}

impl Desk<'_, '_> {
    pub fn chosen(&self) -> Option<Villager<'_>> {
        self.village.simulation.villager(self.selection.0?)
    }

    /// The quarter that the camera is in.
    pub fn quarter(&self) -> QuarterId {
        self.village.simulation.settlement().quarter_at(self.visitor.position.point)
    }

    /// Where the visitor stands, if they are about on foot and not being shown a tour.
    pub fn footing(&self) -> Option<Position> {
        let is_walking =
            self.rig.outlook() == Outlook::Walk && !self.rig.is_flying() && self.visitor.is_afoot();
        (is_walking && !self.director.is_playing() && !self.village.is_awaited())
            .then_some(self.visitor.position)
    }

    /// Whether files may be written and opened.
    pub fn is_unlocked(&self) -> bool {
        self.kiosk.is_none()
    }

    /// Follows what has changed outside the panel.
    pub fn keep_up(&mut self) {
        if let Some(kiosk) =
            self.kiosk.as_ref().filter(|kiosk| kiosk.fresh_starts != self.state.fresh_starts)
        {
            let (faces, is_attended) = (self.state.faces, self.state.is_attended);
            *self.state = State {
                faces,
                is_attended,
                fresh_starts: kiosk.fresh_starts,
                ..State::opened_at(None)
            };
            self.notice.text.clear();
        }
        self.selection.0 = self.chosen().map(|one| one.id());
        self.village.chronicle.watched = self.chosen().map_or(self.quarter(), |one| one.quarter());
        let state = &mut *self.state;
        state.errands.report(&mut self.notice);
        if state.need.index() >= self.village.simulation.scene().needs.len() {
            state.need = NeedId(0);
        }
        let is_new =
            state.seen.replace(self.selection.0).is_some_and(|seen| seen != self.selection.0);
        let is_personal =
            matches!(state.page, Page::Needs | Page::Mind | Page::Character | Page::Life);
        // While parents are picked or shots are made, choosing someone is part of that.
        let is_picking = matches!(state.page, Page::Children | Page::Film);
        match self.selection.0 {
            None if is_personal => state.page = Page::Find,
            Some(_) if is_new && !is_personal && !is_picking => state.page = Page::Needs,
            _ => {}
        }
    }

    /// Keeps a page open that a new selection would turn away from.
    pub fn stay_on(&mut self, page: Page) {
        (self.state.page, self.state.seen) = (page, Some(self.selection.0));
    }

    /// Returns whether it was applied. The visitor is told if it was not.
    pub fn edit(&mut self, edit: Edit) -> bool {
        let refusal = self.village.edit(edit).err();
        refusal.iter().for_each(|why| self.notice.complain(format!("That cannot be done: {why}.")));
        refusal.is_none()
    }

    /// Undoes every change from this place in the log on.
    pub fn rewind(&mut self, from: usize) {
        let mut undone = self.village.changes().filter(|&(place, _)| place >= from);
        let Some((edit, (time, first))) = undone.next() else { return };
        let what = match undone.count() {
            0 => describe_edit(&self.village.simulation, first),
            more => format!("all {} changes", more + 1),
        };
        let done = format!("Undid {what}. It is {time} again.");
        self.playback.skips_to = None;
        self.travel_in_time(|village, notice| village.rewind(edit, done, notice));
    }

    pub fn redo(&mut self) {
        self.travel_in_time(Village::redo);
    }

    /// It may be across a reloading, and so to another site.
    fn travel_in_time(&mut self, go: impl FnOnce(&mut Village, &mut Notice)) {
        let site = self.village.simulation.settlement().clone();
        go(&mut self.village, &mut self.notice);
        self.village.rehouse(&site, &mut self.visitor, &mut self.selection, &mut self.rig);
    }

    pub fn undo(&mut self) {
        let last = self.village.changes().next_back().map_or(0, |(place, _)| place);
        self.rewind(last);
    }

    pub fn step(&mut self) {
        let from = self.playback.skips_to.unwrap_or(self.village.simulation.now());
        (self.playback.paused, self.playback.skips_to) = (true, Some(from + MINUTE));
    }

    pub fn visit(&mut self, id: VillagerId) {
        self.selection.0 = Some(id);
        self.rig.visit(id, &mut self.visitor, &self.village.simulation);
    }

    /// With nobody chosen, following starts with whoever is nearest.
    pub fn look_by(&mut self, outlook: Outlook) {
        let (simulation, here) = (&self.village.simulation, self.visitor.position.point);
        if outlook.needs_subject() && self.selection.0.is_none() {
            let living = simulation.residents(self.quarter()).filter(Villager::is_alive);
            let away =
                |one: &Villager| one.body(self.village.seconds()).position.point.distance(here);
            self.selection.0 =
                living.min_by(|a, b| away(a).total_cmp(&away(b))).map(|one| one.id());
        }
        self.rig.switch(outlook, &mut self.visitor, simulation.settlement());
    }

    pub fn save(&mut self) {
        let run = self.village.fork();
        self.write_file(("ubaid", SAVE_EXTENSION), String::new(), move |file| run.save(file));
    }

    /// Under a new name in the current folder. `remark` follows the news of where it went.
    pub fn write_file(
        &mut self,
        name: (&'static str, &'static str),
        remark: String,
        contents: impl Fn(&mut dyn io::Write) -> io::Result<()> + Send + 'static,
    ) {
        self.state.errands.start(move || match files::add(Path::new("."), name, &contents) {
            Ok(path) => Ok(format!("Saved {}{remark}", path.display())),
            Err(error) => Err(format!("Cannot save in the current folder: {error}")),
        });
    }
}
