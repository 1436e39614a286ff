//! What those near the visitor are saying, in bubbles over their heads.

use bevy_egui::egui::{self, Align2, FontId, Rect, Shape, Stroke, vec2};

use super::{Desk, overlay::heads, theme};

/// Metres.
const EARSHOT: f32 = 14.0;
/// Points: the longest row of words, and the height of a tail, which also clears a badge.
const WIDTH: f32 = 190.0;
const TAIL: f32 = 9.0;

/// Where two would overlap, the nearer is heard.
pub fn paint(context: &egui::Context, desk: &Desk) {
    let painter = context.layer_painter(egui::LayerId::background());
    let mut taken: Vec<Rect> = Vec::new();
    for (_, head, one) in heads(context, desk, EARSHOT) {
        let Some(line) = desk.village.speech(one) else { continue };
        let words = painter.layout(line, FontId::proportional(14.0), theme::PAINT, WIDTH);
        let tip = head - vec2(0.0, TAIL);
        let rect = Align2::CENTER_BOTTOM.anchor_size(tip - vec2(0.0, TAIL + 4.0), words.size());
        let bubble = rect.expand2(vec2(8.0, 4.0));
        if taken.iter().any(|other| other.intersects(bubble)) {
            continue;
        }
        taken.push(bubble);
        let tail = [-5.0, 5.0].map(|across| tip + vec2(across, -TAIL - 1.0));
        painter.add(Shape::convex_polygon(vec![tail[0], tail[1], tip], theme::BUFF, Stroke::NONE));
        painter.rect_filled(bubble, 8.0, theme::BUFF);
        painter.galley(rect.min, words, theme::PAINT);
    }
}
