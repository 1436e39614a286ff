//! The needs of one villager or of many, as bars.

use bevy_egui::egui::{Align2, Rect, Response, Sense, TextStyle, Ui, vec2};

use super::theme;
use crate::report::spoken;
use crate::sim::{Simulation, Who};

/// A large group is judged by this many of its people, so that a town costs no more a frame.
const MOST_AVERAGED: usize = 500;
/// Points.
const ROW_HEIGHT: f32 = 16.0;
const NAME_WIDTH: f32 = 82.0;

/// One need, as a mean over the living people of a group.
#[derive(Clone, Copy, Default)]
pub struct Reading {
    pub level: f32,
    pub drain: f32,
    pub critical: f32,
}

/// A reading for each need; `None` if nobody in the group is alive.
pub fn read(simulation: &Simulation, who: Who) -> Option<Vec<Reading>> {
    let people: Vec<_> = match who {
        Who::Villager(id) => {
            simulation.villager(id).into_iter().filter(|one| one.is_alive()).collect()
        }
        _ => simulation
            .villagers()
            .filter(|one| one.is_alive() && who.includes(one.id(), one.role()))
            .take(MOST_AVERAGED)
            .collect(),
    };
    let mean = |need| {
        let mut sums = [0.0_f64; 3];
        for state in people.iter().map(|one| one.need(need)) {
            for (sum, value) in sums.iter_mut().zip([state.level, state.drain, state.critical]) {
                *sum += f64::from(value);
            }
        }
        let [level, drain, critical] = sums.map(|sum| (sum / people.len() as f64) as f32);
        Reading { level, drain, critical }
    };
    (!people.is_empty()).then(|| simulation.scene().needs.ids().map(mean).collect())
}

/// A need's name and level, with a tick at its critical mark. It can be clicked.
pub fn bar(ui: &mut Ui, name: &str, reading: Reading, is_chosen: bool) -> Response {
    let (row, response) =
        ui.allocate_exact_size(vec2(ui.available_width(), ROW_HEIGHT), Sense::CLICK | Sense::DRAG);
    let painter = ui.painter_at(row);
    if is_chosen || response.hovered() {
        painter.rect_filled(
            row,
            4.0,
            theme::OCHRE.gamma_multiply(if is_chosen { 0.2 } else { 0.1 }),
        );
    }
    let font = TextStyle::Small.resolve(ui.style());
    let ink = if is_chosen { theme::OCHRE } else { theme::BUFF };
    let inset = vec2(5.0, 0.0);
    let name_painter = painter.with_clip_rect(row.with_max_x(row.left() + NAME_WIDTH));
    name_painter.text(row.left_center() + inset, Align2::LEFT_CENTER, spoken(name), font, ink);

    let trough = Rect::from_x_y_ranges(
        row.left() + NAME_WIDTH..=row.right() - inset.x,
        row.shrink(4.0).y_range(),
    );
    let across = |level: f32| trough.left() + level * trough.width();
    painter.rect_filled(trough, 3.0, theme::TROUGH);
    let fill = if reading.level <= reading.critical { theme::EMBER } else { theme::REED };
    painter.rect_filled(trough.with_max_x(across(reading.level)), 3.0, fill);
    painter.vline(across(reading.critical), trough.expand(2.0).y_range(), (1.5, theme::BUFF));
    response.on_hover_text(format!("{:.2}", reading.level))
}
