//! A badge over each head, for role, need or mood. Each says in letters what it says in colour.

use bevy_egui::egui::{self, Align2, Color32, FontId, Painter, Pos2, vec2};

use super::{Desk, theme};
use crate::{
    report::{capitalised, spoken},
    sim::{FELT, Villager},
};

/// Metres within which a badge has whole words, and within which there is one at all.
const WORDS_WITHIN: f32 = 22.0;
const RANGE: f32 = 260.0;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Overlay {
    None,
    Role,
    /// The need that is chosen in the pyramid.
    Need,
    Mood,
}

pub struct Badge {
    colour: Color32,
    short: String,
    long: String,
}

impl Overlay {
    pub const ALL: [Self; 4] = [Self::None, Self::Role, Self::Need, Self::Mood];

    pub fn badge(self, desk: &Desk, one: Villager) -> Option<Badge> {
        let scene = desk.village.simulation.scene();
        let (colour, short, long) = match self {
            _ if !one.is_alive() => return None,
            Self::None => return None,
            Self::Role => {
                let rank = scene.peopled_roles().position(|(role, _)| role == one.role())?;
                let name = spoken(scene.roles.name(one.role()));
                (theme::series(rank), capitalised(&name).chars().take(2).collect(), name)
            }
            Self::Need => {
                let state = Some(one.need(desk.state.need)).filter(|state| !state.is_absent)?;
                let percent = format!("{:.0}", 100.0 * state.level);
                let long = format!("{} {percent}%", spoken(scene.needs.name(desk.state.need)));
                (
                    if state.level <= state.critical { theme::EMBER } else { theme::REED },
                    percent,
                    long,
                )
            }
            Self::Mood => {
                let (colour, sign, word) = mood(desk, one);
                (colour, sign.into(), format!("{sign} {word}"))
            }
        };
        Some(Badge { colour, short, long })
    }

    pub fn key(self) -> &'static str {
        match self {
            Self::None => "Badges over heads, and on the large map.",
            Self::Role => "From afar, the first two letters of each role.",
            Self::Need => {
                "The level of the need chosen below, from 0 to 100; red at its critical mark."
            }
            Self::Mood => "+ content, ~ wanting, − wretched, ♥ a good feeling, ! a bad one.",
        }
    }
}

/// Their strongest feeling, or else how hard their needs press them.
pub fn mood(desk: &Desk, one: Villager) -> (Color32, &'static str, String) {
    let scene = desk.village.simulation.scene();
    let felt = scene.emotions.ids().filter(|&emotion| one.feeling(emotion) > FELT);
    if let Some(emotion) = felt.max_by(|a, b| one.feeling(*a).total_cmp(&one.feeling(*b))) {
        let (colour, sign) = if scene.emotions[emotion].valence > 0.0 {
            (theme::series(1), "♥")
        } else {
            (theme::series(4), "!")
        };
        return (colour, sign, spoken(scene.emotions.name(emotion)));
    }
    match scene.needs.ids().map(|need| one.need(need).intensity).fold(0.0, f32::max) {
        ..0.6 => (theme::REED, "+", "content".into()),
        ..1.4 => (theme::OCHRE, "~", "wanting".into()),
        _ => (theme::EMBER, "−", "wretched".into()),
    }
}

impl Badge {
    pub fn paint(&self, painter: &Painter, at: Pos2, is_near: bool) {
        let (words, size) = if is_near { (&self.long, 13.0) } else { (&self.short, 10.0) };
        let words =
            painter.layout_no_wrap(words.clone(), FontId::proportional(size), Color32::BLACK);
        let rect = Align2::CENTER_CENTER.anchor_size(at, words.size());
        let tablet = rect.expand2(vec2(0.3 * size, 0.0));
        painter.rect(
            tablet,
            0.5 * size,
            self.colour,
            (0.7, theme::PAINT),
            egui::StrokeKind::Outside,
        );
        painter.galley(rect.min, words, Color32::BLACK);
    }
}

pub fn paint(context: &egui::Context, desk: &Desk) {
    if desk.state.overlay == Overlay::None {
        return;
    }
    let painter = context.layer_painter(egui::LayerId::background());
    for (metres, at, one) in
        desk.onlooker.heads(context, &desk.village, &desk.visitor, RANGE).into_iter().rev()
    {
        if let Some(badge) = desk.state.overlay.badge(desk, one) {
            badge.paint(&painter, at, metres < WORDS_WITHIN);
        }
    }
}
