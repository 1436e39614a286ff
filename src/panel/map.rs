//! The map: small in a corner, or large. It shows everyone, and a click jumps there.

use std::sync::Arc;

use bevy::prelude::{FloatExt, Vec2};
use bevy_egui::egui::{
    self, Align2, Color32, ColorImage, FontId, Painter, Pos2, Rect, Sense, Shape, Stroke,
    TextureHandle, Ui, pos2, vec2,
};
use rayon::prelude::*;

use super::{Desk, feed, theme, widgets};
use crate::{
    content::Ground,
    report::spoken,
    settlement::{Quarter, Settlement},
    sim::{Doing, Villager},
};

/// Points along the small map's side, and across the list of news beside the large one.
const SMALL: f32 = 132.0;
const NEWS_WIDTH: f32 = 280.0;
const TEXELS: usize = 320;
/// Points from a person within which a click chooses them.
const REACH: f32 = 6.0;

/// A square of the land, in metres.
#[derive(Clone, Copy, PartialEq)]
struct Extent {
    middle: Vec2,
    half: f32,
}

/// The land of one extent, as a picture.
pub struct Backdrop(Arc<Settlement>, Extent, TextureHandle);

impl Extent {
    fn of(quarters: &[Quarter]) -> Self {
        let discs = quarters.iter().flat_map(|quarter| {
            let districts = quarter.districts.iter().map(|one| (one.centre, one.radius + 8.0));
            districts.chain([(quarter.centre, quarter.radius + 22.0)])
        });
        let (low, high) = discs.fold((Vec2::MAX, Vec2::MIN), |(low, high), (at, radius)| {
            (low.min(at - radius), high.max(at + radius))
        });
        Self { middle: low.midpoint(high), half: (high - low).max_element() / 2.0 }
    }

    /// From a share of the way east and south.
    fn point(self, share: Vec2) -> Vec2 {
        self.middle + (2.0 * share - 1.0) * self.half
    }

    fn place(self, point: Vec2, frame: Rect) -> Pos2 {
        let offset = (point - self.middle) / self.half * frame.width() / 2.0;
        frame.center() + vec2(offset.x, offset.y)
    }
}

fn land_colour(settlement: &Settlement, point: Vec2) -> Color32 {
    if settlement.terrain.shore_distance(point) < 0.0 {
        return Color32::from_rgb(78, 118, 140);
    }
    let districts = &settlement.quarter_around(point).districts;
    let within = districts.iter().find(|one| one.centre.distance(point) < one.radius);
    match within.map(|district| district.ground) {
        Some(Ground::Pasture) => Color32::from_rgb(112, 138, 78),
        Some(Ground::Field) => Color32::from_rgb(184, 164, 84),
        Some(Ground::Clay) => Color32::from_rgb(132, 112, 92),
        _ => {
            let raised =
                f32::inverse_lerp(1.0, 3.2, settlement.terrain.height(point)).clamp(0.0, 1.0);
            Color32::from_rgb(136, 136, 92).lerp_to_gamma(Color32::from_rgb(190, 168, 128), raised)
        }
    }
}

fn backdrop(context: &egui::Context, desk: &mut Desk, extent: Extent) -> egui::TextureId {
    let (site, kept) = (desk.village.simulation.settlement(), &mut desk.state.backdrops);
    kept.retain(|backdrop| Arc::ptr_eq(&backdrop.0, site));
    if let Some(found) = kept.iter().find(|backdrop| backdrop.1 == extent) {
        return found.2.id();
    }
    let texels = (0..TEXELS * TEXELS).into_par_iter().map(|index| {
        let share =
            (Vec2::new((index % TEXELS) as f32, (index / TEXELS) as f32) + 0.5) / TEXELS as f32;
        land_colour(site, extent.point(share))
    });
    let image = ColorImage::new([TEXELS; 2], texels.collect());
    let texture = context.load_texture("map", image, egui::TextureOptions::LINEAR);
    // One for the small map and one for the large.
    kept.truncate(1);
    kept.insert(0, Backdrop(site.clone(), extent, texture));
    kept[0].2.id()
}

pub fn show_small(context: &egui::Context, desk: &mut Desk) -> Rect {
    let corner = context.content_rect().left_bottom();
    theme::card(context, "small map", (Align2::LEFT_BOTTOM, corner), |ui| {
        draw(ui, desk, SMALL, false)
    })
}

pub fn show_large(context: &egui::Context, desk: &mut Desk, free: Rect) {
    let room = free.size() - vec2(4.0, 4.0) * theme::MARGIN;
    let has_news = room.x > 2.0 * NEWS_WIDTH;
    let side = room.y.min(room.x - f32::from(has_news) * (NEWS_WIDTH + theme::MARGIN)).max(SMALL);
    theme::card(context, "large map", (Align2::CENTER_CENTER, free.center()), |ui| {
        ui.horizontal_top(|ui| {
            let is_town = desk.village.simulation.settlement().quarters.len() > 1;
            draw(ui, desk, side, is_town && desk.state.drafts.maps_town);
            ui.vertical(|ui| {
                ui.set_width(f32::from(has_news) * NEWS_WIDTH);
                if is_town {
                    widgets::choice(
                        ui,
                        &mut desk.state.drafts.maps_town,
                        [(false, "Quarter"), (true, "Town")],
                    );
                }
                if has_news {
                    widgets::aside(ui, "Click a place to go there, or a person to choose them.");
                    widgets::heading(ui, "News");
                    let room = side - ui.min_rect().height() - 8.0;
                    let list =
                        egui::ScrollArea::vertical().max_height(room).min_scrolled_height(room);
                    list.show(ui, |ui| feed::list(ui, desk, usize::MAX));
                }
            });
        });
    });
}

fn draw(ui: &mut Ui, desk: &mut Desk, side: f32, is_whole_town: bool) {
    let (site, here) = (desk.village.simulation.settlement().clone(), desk.quarter());
    let quarters =
        if is_whole_town { &site.quarters } else { &site.quarters[here.index()..=here.index()] };
    let (extent, is_large) = (Extent::of(quarters), side > SMALL);
    let (frame, response) = ui.allocate_exact_size(vec2(side, side), Sense::click());
    let (painter, place) = (ui.painter_at(frame), |point| extent.place(point, frame));
    let whole = Rect::from_min_max(Pos2::ZERO, pos2(1.0, 1.0));
    painter.image(backdrop(ui.ctx(), desk, extent), frame, whole, Color32::WHITE);
    for building in quarters.iter().flat_map(|quarter| &site.buildings[quarter.buildings.clone()]) {
        let fill = if building.is_home() { Color32::from_rgb(140, 108, 76) } else { theme::BUFF };
        painter.add(Shape::convex_polygon(
            building.outline.corners().map(place).into(),
            fill,
            Stroke::NONE,
        ));
    }

    let (simulation, now) = (&desk.village.simulation, desk.village.seconds());
    let everyone: Vec<_> = match is_whole_town {
        true => simulation.villagers().collect(),
        false => simulation.residents(here).collect(),
    };
    let spot = |one: &Villager| place(one.body(now).position.point);
    let radius = if is_large && !is_whole_town { 3.0 } else { 1.3 };
    for one in &everyone {
        let badge = desk.state.overlay.badge(desk, *one).filter(|_| !is_whole_town);
        if let Some(badge) = badge.filter(|_| is_large) {
            badge.paint(&painter, spot(one), false);
        } else if one.body(now).doing == Doing::Buried {
            painter.circle_stroke(spot(one), radius, (1.0, theme::PAINT));
        } else {
            painter.circle_filled(spot(one), radius, theme::PAINT);
        }
    }
    for district in quarters[0].districts.iter().filter(|_| is_large && !is_whole_town) {
        let name = spoken(simulation.scene().site.districts.name(district.id));
        label(&painter, place(district.centre), &name);
    }
    if let Some(chosen) = desk.chosen() {
        painter.circle_stroke(spot(&chosen), radius + 3.5, (2.0, theme::OCHRE));
    }
    let (at, ahead) =
        (frame.shrink(5.0).clamp(place(desk.visitor.position.point)), desk.visitor.heading());
    let arrow = [ahead * 8.0, ahead.perp() * 4.5 - ahead * 4.0, ahead.perp() * -4.5 - ahead * 4.0];
    let arrow = arrow.map(|corner| at + vec2(corner.x, corner.y));
    painter.add(Shape::convex_polygon(arrow.into(), Color32::WHITE, (1.2, theme::EMBER)));

    let response = widgets::mark(if is_large { "large map" } else { "small map" }, response);
    let Some(click) = response.interact_pointer_pos().filter(|_| response.clicked()) else {
        return;
    };
    let near = everyone.iter().filter(|one| radius > 2.0 && spot(one).distance(click) < REACH);
    let person = near.min_by(|a, b| spot(a).distance(click).total_cmp(&spot(b).distance(click)));
    desk.state.is_map_open = false;
    match person.map(Villager::id) {
        Some(id) => desk.visit(id),
        None => {
            let share = (click - frame.min) / side;
            desk.rig.jump(extent.point(Vec2::new(share.x, share.y)), &mut desk.visitor, &site);
        }
    }
}

fn label(painter: &Painter, at: Pos2, words: &str) {
    let words = painter.layout_no_wrap(words.into(), FontId::proportional(11.5), theme::BUFF);
    let tablet = Align2::CENTER_CENTER.anchor_size(at, words.size());
    painter.rect_filled(tablet.expand2(vec2(3.0, 0.0)), 3.0, theme::PAINT.gamma_multiply(0.65));
    painter.galley(tablet.min, words, theme::BUFF);
}
