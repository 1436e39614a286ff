//! A shot's title and caption, over the picture.

use bevy::prelude::*;
use bevy_egui::{
    EguiContexts,
    egui::{self, Align, FontId, Painter, text::LayoutJob},
};

use super::Director;
use crate::{
    report::{narrate, recount, spoken},
    sim::{Happening, Villager},
    view::{
        Onlooker, Selection, Village, Visitor,
        palette::{BUFF, PAINT},
    },
};

/// Seconds over which a title goes. It is there at once, as a first frame is often a video's thumbnail.
const FADE: f32 = 0.6;
/// All but the first are of a shot's subject.
pub const BLANKS: [&str; 5] = ["time", "moment", "doing", "role", "name"];

pub fn write(
    mut contexts: EguiContexts,
    (director, village, selection): (Res<Director>, Res<Village>, Res<Selection>),
    (onlooker, visitor): (Onlooker, Res<Visitor>),
) -> Result {
    let Some((shot, elapsed)) = director.shot() else { return Ok(()) };
    let context = contexts.ctx_mut()?;
    let mut painter =
        context.layer_painter(egui::LayerId::new(egui::Order::Foreground, "titles".into()));
    let (screen, simulation) = (context.content_rect(), &village.simulation);
    // The panel says what it leaves free, and shows speech itself.
    let free = context.data(|data| data.get_temp(egui::Id::new(super::super::FREE_AREA)));
    if shot.has_speech && free.is_none() {
        // A shot of someone is of them and whom they are with.
        let subject = selection.0.and_then(|id| simulation.villager(id));
        let is_heard = |one: Villager| {
            subject.is_none_or(|subject| {
                [Some(subject.id()), subject.partner()].contains(&Some(one.id()))
            })
        };
        onlooker.paint_speech(
            context,
            &village,
            &visitor,
            (screen.height() / 36.0).max(11.0),
            is_heard,
        );
    }
    let free = free.unwrap_or(screen);
    // A deed that is under way is told with its reason and its partner.
    let moment = director
        .moment()
        .filter(|what| !matches!(what, Happening::Action(_)))
        .and_then(|what| recount(simulation, what));
    let filled = |words: &str| {
        let words = words.replace("{time}", &simulation.now().time_of_day().to_string());
        // A village may have nobody for a shot to be of.
        let is_of_subject = BLANKS.iter().any(|blank| words.contains(&format!("{{{blank}}}")));
        let without = if is_of_subject { "" } else { &words };
        selection.0.and_then(|id| simulation.villager(id)).map_or(without.into(), |one| {
            (words.replace("{moment}", moment.as_deref().unwrap_or("{doing}")))
                .replace("{doing}", &narrate(simulation, one))
                .replace("{role}", &spoken(simulation.scene().roles.name(one.role())))
                .replace("{name}", one.name())
        })
    };
    let unit = screen.height() / 100.0;
    let foot = free.center_bottom() - egui::vec2(0.0, 4.0 * unit);
    inscribe(&painter, &filled(&shot.caption), (3.6 * unit).max(11.0), foot, free.width());
    painter.set_opacity(((shot.seconds - elapsed) / FADE).clamp(0.0, 1.0));
    let head = free.center_top() + egui::vec2(0.0, 0.3 * free.height());
    inscribe(&painter, &filled(&shot.title), 9.0 * unit, head, free.width());
    Ok(())
}

/// Centred lines on a dark tablet, whose foot is at `foot`.
fn inscribe(painter: &Painter, words: &str, size: f32, foot: egui::Pos2, width: f32) {
    if words.is_empty() {
        return;
    }
    let job = LayoutJob::simple(words.into(), FontId::proportional(size), BUFF, 0.86 * width);
    let lines = painter.layout_job(LayoutJob { halign: Align::Center, ..job });
    let top = foot - egui::vec2(0.0, lines.size().y);
    let tablet = lines.rect.translate(top.to_vec2()).expand2(egui::vec2(0.6, 0.25) * size);
    painter.rect_filled(tablet, 0.25 * size, PAINT.gamma_multiply(0.85));
    painter.galley(top, lines, BUFF);
}
