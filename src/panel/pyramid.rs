//! The needs of one villager or of many, as a pyramid of bars that can be dragged.

use bevy_egui::egui::{Align2, CursorIcon, FontId, Rect, Sense, StrokeKind, Ui, pos2, vec2};
use indexmap::IndexMap;

use super::{
    Desk, theme,
    widgets::{aside, heading, held, mark, release, slider},
};
use crate::{
    content::{NeedId, Scene},
    report::{capitalised, spoken},
    sim::{Edit, NeedChange, Simulation, Who},
};

/// A large group is judged by this many of its people, so that a town costs no more a frame.
const MOST_AVERAGED: usize = 500;
/// The drain slider's end, in reservoirs a day, unless the scene's own drain calls for more.
const FASTEST_DRAIN: f32 = 8.0;
/// Points: the height of a bar, its least width, and the gap between two.
const HEIGHT: f32 = 18.0;
const NARROWEST: f32 = 96.0;
const GAP: f32 = 2.0;
/// The width of the top tier, against the bottom's.
const SUMMIT: f32 = 0.63;

/// The mean level, drain, critical mark and satisfied mark.
type Reading = [f32; 4];

/// For each need, over the living of a group who have it.
fn read(simulation: &Simulation, who: Who) -> Vec<Option<Reading>> {
    let people: Vec<_> = match who {
        Who::Villager(id) => {
            simulation.villager(id).into_iter().filter(|one| one.is_alive()).collect()
        }
        _ => (simulation
            .villagers()
            .filter(|one| one.is_alive() && who.includes(one.id(), one.role())))
        .take(MOST_AVERAGED)
        .collect(),
    };
    let mean = |need| {
        let (mut sums, mut count) = ([0.0_f64; 4], 0.0);
        for state in people.iter().map(|one| one.need(need)).filter(|state| !state.is_absent) {
            let values = [state.level, state.drain, state.critical, state.satisfied];
            sums.iter_mut().zip(values).for_each(|(sum, value)| *sum += f64::from(value));
            count += 1.0;
        }
        (count > 0.0).then(|| sums.map(|sum| (sum / count) as f32))
    };
    simulation.scene().needs.ids().map(mean).collect()
}

/// The needs of each tier, lowest first. A tier stands where its last need does.
pub fn tiers(scene: &Scene) -> IndexMap<&str, Vec<NeedId>> {
    let mut tiers = IndexMap::<_, Vec<_>>::new();
    for (id, need) in scene.needs.iter() {
        tiers.entry(need.tier.as_str()).or_default().push(id);
    }
    tiers.sorted_by(|_, a, _, b| a.last().cmp(&b.last())).collect()
}

pub fn show(ui: &mut Ui, desk: &mut Desk, who: Who) {
    let scene = desk.village.simulation.scene().clone();
    let readings = read(&desk.village.simulation, who);
    if readings.iter().all(Option::is_none) {
        return aside(ui, "There is nobody alive here to change.");
    }
    let (tiers, full) = (tiers(&scene), ui.available_width());
    let mut edit = None;
    for (rank, (tier, needs)) in tiers.iter().enumerate().rev() {
        let width = full * (1.0 - (1.0 - SUMMIT) * rank as f32 / (tiers.len() - 1).max(1) as f32);
        let across = ((width / NARROWEST) as usize).max(1);
        let rows: Vec<_> = needs.rchunks(across).rev().collect();
        let size = vec2(full, rows.len() as f32 * (HEIGHT + GAP) - GAP);
        let (band, response) = ui.allocate_exact_size(size, Sense::hover());
        if !tier.is_empty() {
            response.on_hover_text(capitalised(&spoken(tier)));
        }
        for (row, needs) in rows.into_iter().enumerate() {
            let each = width / across as f32;
            for (place, &need) in needs.iter().enumerate() {
                let left = band.center().x + each * (place as f32 - needs.len() as f32 / 2.0);
                let corner = pos2(left + GAP / 2.0, band.top() + row as f32 * (HEIGHT + GAP));
                let cell = Rect::from_min_size(corner, vec2(each - GAP, HEIGHT));
                let level = bar(
                    ui,
                    cell,
                    (need, scene.needs.name(need)),
                    readings[need.index()],
                    &mut desk.state.need,
                );
                edit = edit.or(level.map(|level| (need, NeedChange::Level(level))));
            }
        }
    }
    aside(ui, "A full bar is a need that is met. Drag one to change it.");

    let need = desk.state.need;
    if let Some(reading) = readings[need.index()] {
        heading(ui, &capitalised(&spoken(scene.needs.name(need))));
        let sliders: [(_, _, _, fn(f32) -> NeedChange); 4] = [
            ("level", 1.0, "", NeedChange::Level),
            ("drain", FASTEST_DRAIN.max(scene.needs[need].drain), " a day", NeedChange::Drain),
            ("critical", 1.0, "", NeedChange::Critical),
            ("satisfied", 1.0, "", NeedChange::Satisfied),
        ];
        for ((name, most, unit, make), present) in sliders.into_iter().zip(reading) {
            let value = slider(ui, name, present, 0.0..=most, |value| format!("{value:.2}{unit}"));
            edit = edit.or(value.map(|value| (need, make(value))));
        }
    }
    if let Some((need, change)) = edit {
        desk.edit(Edit::Need { who, need, change });
    }
}

/// A press chooses the need, and a drag gives a level as it ends.
fn bar(
    ui: &mut Ui,
    cell: Rect,
    (need, name): (NeedId, &str),
    reading: Option<Reading>,
    chosen: &mut NeedId,
) -> Option<f32> {
    let (painter, font) = (ui.painter_at(cell.expand(1.0)), FontId::proportional(11.5));
    let write = |ink| {
        painter.text(
            cell.left_center() + vec2(5.0, 0.0),
            Align2::LEFT_CENTER,
            spoken(name),
            font.clone(),
            ink,
        )
    };
    let Some([present, _, critical, _]) = reading else {
        painter.rect_stroke(cell, 3.0, (1.0, theme::TROUGH), StrokeKind::Inside);
        write(theme::FADED.gamma_multiply(0.6));
        return None;
    };
    let id = ui.id().with(name);
    let response = mark(name, ui.interact(cell, id, Sense::CLICK | Sense::DRAG));
    let response = response.on_hover_cursor(CursorIcon::ResizeHorizontal);
    if response.is_pointer_button_down_on() || response.clicked() {
        *chosen = need;
    }
    // A long press that goes nowhere is no drag.
    let is_dragged =
        response.dragged() && (held(ui, id).is_some() || response.drag_delta().x != 0.0);
    let pointed = response.interact_pointer_pos().filter(|_| is_dragged || held(ui, id).is_some());
    let pointed = pointed.map(|at| ((at.x - cell.left()) / cell.width()).clamp(0.0, 1.0));
    let level = pointed.or(held(ui, id)).unwrap_or(present);

    let across = |level: f32| cell.left() + level * cell.width();
    let is_low = level <= critical;
    let trough = theme::TROUGH.lerp_to_gamma(theme::EMBER, if is_low { 0.2 } else { 0.0 });
    painter.rect_filled(cell, 3.0, trough);
    let fill = if is_low { theme::EMBER } else { theme::REED }.lerp_to_gamma(theme::PAINT, 0.38);
    painter.rect_filled(cell.with_max_x(across(level)), 3.0, fill);
    painter.vline(across(critical), cell.bottom() - 2.5..=cell.bottom(), (1.5, theme::BUFF));
    write(theme::BUFF);
    if is_low {
        painter.text(
            cell.right_center() - vec2(4.0, 0.0),
            Align2::RIGHT_CENTER,
            "!",
            font,
            theme::EMBER,
        );
    }
    if need == *chosen || response.hovered() {
        painter.rect_stroke(cell, 3.0, (1.2, theme::OCHRE), StrokeKind::Inside);
    }
    release(ui, id, is_dragged, level)
}
