//! Choosing whose need to change, and the sliders that change it.

use bevy::prelude::Resource;
use bevy_egui::egui::{Button, Grid, Rect, Slider, SliderClamping, Ui};

use super::needs::{self, Reading};
use crate::content::NeedId;
use crate::report::spoken;
use crate::sim::{Edit, NeedChange, Simulation, VillagerId, Who};

/// The drain slider's end, in reservoirs a day, unless the scene's own drain calls for more.
const FASTEST_DRAIN: f32 = 8.0;

const MOST_IN_ONE_COLUMN: usize = 8;

#[derive(Resource)]
pub struct Tweak {
    who: Who,
    need: NeedId,
    selected: Option<VillagerId>,
    /// Where each slider was last drawn.
    pub sliders: Vec<(&'static str, Rect)>,
}

impl Default for Tweak {
    fn default() -> Self {
        Self { who: Who::Everyone, need: NeedId(0), selected: None, sliders: Vec::new() }
    }
}

impl Tweak {
    /// Choosing a villager turns the sliders to them.
    pub fn follow(&mut self, selected: Option<VillagerId>) {
        if self.selected != selected {
            self.selected = selected;
            self.who = selected.map_or(Who::Everyone, Who::Villager);
        }
    }

    pub fn show(&mut self, ui: &mut Ui, simulation: &Simulation) -> Option<Edit> {
        let scene = simulation.scene();
        ui.horizontal_wrapped(|ui| {
            ui.weak("Needs of");
            let one = self.selected.and_then(|id| simulation.villager(id));
            let one = one.map(|one| (Who::Villager(one.id()), one.name().to_owned()));
            let roles = scene
                .peopled_roles()
                .map(|(role, _)| (Who::Role(role), spoken(scene.roles.name(role))));
            for (who, label) in
                one.into_iter().chain([(Who::Everyone, "everyone".to_owned())]).chain(roles)
            {
                if ui.add(Button::new(label).selected(self.who == who)).clicked() {
                    self.who = who;
                }
            }
        });
        self.sliders.clear();
        let Some(readings) = needs::read(simulation, self.who) else {
            ui.weak("There is nobody alive here to change.");
            return None;
        };
        let columns = if readings.len() > MOST_IN_ONE_COLUMN { 2 } else { 1 };
        ui.columns(columns, |uis| {
            let height = readings.len().div_ceil(columns);
            for (need, &reading) in scene.needs.ids().zip(&readings) {
                let ui = &mut uis[need.index() / height];
                ui.spacing_mut().item_spacing.y = 0.0;
                if needs::bar(ui, scene.needs.name(need), reading, need == self.need)
                    .is_pointer_button_down_on()
                {
                    self.need = need;
                }
            }
        });
        let &reading = readings.get(self.need.index())?;
        ui.weak(format!(
            "Full is content. Change {}, or click another:",
            spoken(scene.needs.name(self.need))
        ));
        let change =
            self.show_sliders(ui, reading, FASTEST_DRAIN.max(scene.needs[self.need].drain))?;
        Some(Edit::Need { who: self.who, need: self.need, change })
    }

    fn show_sliders(&mut self, ui: &mut Ui, reading: Reading, fastest: f32) -> Option<NeedChange> {
        let sliders: [(_, _, _, fn(f32) -> NeedChange, _, _); 3] = [
            ("level", reading.level, 1.0, NeedChange::Level, "", "1 is full and 0 is empty"),
            (
                "drain",
                reading.drain,
                fastest,
                NeedChange::Drain,
                " a day",
                "Reservoirs a day; genes vary it from person to person",
            ),
            (
                "critical",
                reading.critical,
                1.0,
                NeedChange::Critical,
                "",
                "At this level the need raises a goal",
            ),
        ];
        let mut change = None;
        Grid::new("sliders").min_col_width(50.0).show(ui, |ui| {
            for (name, mut value, most, make, unit, meaning) in sliders {
                ui.label(name).on_hover_text(meaning);
                let slider = Slider::new(&mut value, 0.0..=most).clamping(SliderClamping::Edits);
                // A box to type in would write a group's mean back to everyone on losing the focus.
                let response = ui.add(slider.show_value(false));
                ui.label(format!("{value:.2}{unit}"));
                if response.changed() {
                    change = Some(make(value));
                }
                // A slider that kept the focus would take the arrow keys from walking.
                if response.drag_stopped() {
                    response.surrender_focus();
                }
                self.sliders.push((name, response.rect));
                ui.end_row();
            }
        });
        change
    }
}
