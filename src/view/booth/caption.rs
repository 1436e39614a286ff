//! The words under a picture.

use bevy::prelude::*;
use bevy_egui::{EguiContexts, egui};

use crate::view::palette::{BUFF, FADED, PAINT};

#[derive(Resource, Clone, Default)]
pub struct Caption {
    pub title: String,
    pub detail: String,
}

pub fn write(mut contexts: EguiContexts, caption: Res<Caption>) -> Result {
    let context = contexts.ctx_mut()?;
    let (screen, painter) =
        (context.content_rect(), context.layer_painter(egui::LayerId::background()));
    let size = (screen.width() * 0.062).clamp(10.0, 20.0);
    // A small picture is better without.
    if caption.title.is_empty() || screen.size().min_elem() < 8.0 * size {
        return Ok(());
    }
    let band = screen.with_min_y(screen.bottom() - 1.55 * size);
    painter.rect_filled(band, 0.0, PAINT);
    let text = |at, align, text: &str, share: f32, colour| {
        let font = egui::FontId::proportional(size * share);
        painter.text(at, align, text, font, colour)
    };
    let start = band.left_center() + egui::vec2(0.35 * size, 0.0);
    let title = text(start, egui::Align2::LEFT_CENTER, &caption.title, 1.0, BUFF);
    let after = title.right_center() + egui::vec2(0.45 * size, 0.0);
    text(after, egui::Align2::LEFT_CENTER, &caption.detail, 0.85, FADED);
    Ok(())
}
