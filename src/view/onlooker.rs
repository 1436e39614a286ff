//! Who is in sight of the camera, where their heads are on the screen, and what they are saying.

use bevy::{ecs::system::SystemParam, prelude::*};
use bevy_egui::egui::{self, Align2, Color32, FontId, Pos2, Shape, Stroke, pos2, vec2};

use super::{Heads, MainCamera, Village, Visitor, is_in_sight};
use crate::sim::Villager;

/// Metres above the ground from which people under a roof are seen too.
const OVERHEAD: f32 = 15.0;
/// Metres within which a head is found where it is drawn, and the height of the eyes of anyone
/// farther off.
const NEAR: f32 = 22.0;
const FAR_EYES: f32 = 1.5;
/// Metres from the eyes to just over the head.
const CROWN: f32 = 0.26;
const EARSHOT: f32 = 14.0;
const PAPER: Color32 = Color32::from_rgb(246, 238, 218);
const INK: Color32 = Color32::from_rgb(30, 24, 18);

#[derive(SystemParam)]
pub struct Onlooker<'w, 's> {
    heads: Heads<'w, 's>,
    camera: Single<'w, 's, (&'static Camera, &'static Transform), With<MainCamera>>,
}

impl Onlooker<'_, '_> {
    /// Those in sight within `range` metres, nearest first: how far off, and the point over their head.
    pub fn heads<'a>(
        &self,
        context: &egui::Context,
        village: &'a Village,
        visitor: &Visitor,
        range: f32,
    ) -> Vec<(f32, Pos2, Villager<'a>)> {
        let (simulation, (camera, place)) = (&village.simulation, *self.camera);
        let (settlement, eye, here) =
            (simulation.settlement(), place.translation, visitor.position.point);
        let is_overhead = eye.y - settlement.terrain.height(here) > OVERHEAD;
        let mut heads: Vec<_> = (simulation.residents(settlement.quarter_at(here)))
            .filter_map(|one| {
                let body = one.body(village.seconds());
                let feet = settlement.locate(body.position);
                let metres = Some(feet.distance(eye)).filter(|&metres| metres < range)?;
                let eyes = if metres < NEAR {
                    self.heads.feet(one.id()).unwrap_or(feet)
                        + Vec3::Y * self.heads.eyes(one.id(), body.doing).0.y
                } else {
                    feet + Vec3::Y * FAR_EYES
                };
                let at = camera
                    .world_to_viewport(&GlobalTransform::from(*place), eyes + Vec3::Y * CROWN)
                    .ok()?;
                let is_seen =
                    is_overhead && body.position.is_indoors() || is_in_sight(settlement, eye, eyes);
                is_seen.then(|| (metres, pos2(at.x, at.y) / context.zoom_factor(), one))
            })
            .collect();
        heads.sort_by(|a, b| a.0.total_cmp(&b.0));
        heads
    }

    /// In letters of `size` points. Where two bubbles would overlap, the nearer is heard.
    pub fn paint_speech(
        &self,
        context: &egui::Context,
        village: &Village,
        visitor: &Visitor,
        size: f32,
        is_heard: impl Fn(Villager) -> bool,
    ) {
        let (painter, screen) =
            (context.layer_painter(egui::LayerId::background()), context.content_rect());
        let (mut taken, tail) = (Vec::<egui::Rect>::new(), 0.65 * size);
        for (_, head, one) in self.heads(context, village, visitor, EARSHOT) {
            let Some(line) =
                village.speech(one).filter(|_| screen.x_range().contains(head.x) && is_heard(one))
            else {
                continue;
            };
            let words = painter.layout(line, FontId::proportional(size), INK, 13.5 * size);
            // Clear of a badge, and on the screen even if the head is too near to be.
            let tip = pos2(head.x, (head.y - tail).max(words.size().y + 3.0 * tail));
            let rect = Align2::CENTER_BOTTOM.anchor_size(tip - vec2(0.0, 1.4 * tail), words.size());
            let bubble = rect.expand2(vec2(0.6, 0.3) * size);
            if taken.iter().any(|other| other.intersects(bubble)) {
                continue;
            }
            taken.push(bubble);
            let [left, right] = [-0.55, 0.55].map(|across| tip + vec2(across, -1.1) * tail);
            painter.add(Shape::convex_polygon(vec![left, right, tip], PAPER, Stroke::NONE));
            painter.rect_filled(bubble, 0.6 * size, PAPER);
            painter.galley(rect.min, words, INK);
        }
    }
}
