//! The panel: cards round the edges of the picture, for time, cameras, news and tweaks.

mod avatar;
mod charts;
mod clock;
mod desk;
mod encounter;
mod feed;
mod map;
mod overlay;
mod pages;
mod pointing;
mod prompts;
mod pyramid;
mod reloading;
mod shortcuts;
mod theme;
mod toolbar;
mod trace;
mod widgets;

use bevy::prelude::*;
use bevy_egui::{EguiContexts, EguiPrimaryContextPass, EguiTextureHandle, egui};

pub use pages::Page;
pub use reloading::Source;
pub use shortcuts::plugin as window_plugin;

use crate::{
    capture::{FREE_AREA, Recorder, tour},
    view::{Loading, Outlook, portraits},
};
use desk::{Desk, State};

/// Points. In less free room than this, the small map and the news are left out.
const ROOM_FOR_EXTRAS: egui::Vec2 = egui::vec2(820.0, 520.0);

/// Opens at `page`, or else at the selected villager.
pub fn install(app: &mut App, page: Option<Page>) {
    if !app.world().contains_resource::<tour::Director>() {
        app.add_plugins(tour::plugin);
    }
    let panel =
        (theme::install.run_if(run_once), theme::fit, draw.run_if(not(resource_exists::<Loading>)));
    app.insert_resource(State::opened_at(page))
        .init_resource::<Recorder>()
        .add_plugins((portraits::plugin, trace::plugin))
        .add_systems(EguiPrimaryContextPass, panel.chain());
}

fn draw(mut contexts: EguiContexts, mut desk: Desk, source: Option<ResMut<Source>>) -> Result {
    desk.state.faces = contexts.add_image(EguiTextureHandle::Weak(desk.portraits.picture.id()));
    let context = &contexts.ctx_mut()?.clone();
    desk.keep_up();
    widgets::forget_landmarks(context);

    let is_filming = desk.recorder.is_recording();
    let is_unwanted = desk.recorder.is_posing() || is_filming && !desk.preferences.films_panel;
    let is_on_display = desk.kiosk.is_some() && desk.director.is_playing();
    let is_shown = !(desk.state.is_hidden || is_unwanted || is_on_display);
    desk.guides.are_shown =
        is_shown && !desk.director.is_playing() && desk.rig.outlook() != Outlook::Eyes;
    let mut free = context.content_rect();
    if is_shown {
        overlay::paint(context, &desk);
        desk.onlooker.paint_speech(context, &desk.village, &desk.visitor, 14.0, |_| true);
        let side = pages::show(context, &mut desk);
        let clock = clock::show(context, &mut desk);
        free.max.x = side.left();
        if free.width() >= ROOM_FOR_EXTRAS.x && free.height() >= ROOM_FOR_EXTRAS.y {
            let map = map::show_small(context, &mut desk);
            feed::show(context, &mut desk, clock.left_bottom());
            free.min.x = map.right();
        }
        free.max.y = toolbar::show(context, &mut desk, free).top();
        let talk = avatar::show(context, &mut desk, free)
            .or_else(|| encounter::show(context, &mut desk, free));
        free.max.y = talk.map_or(free.max.y, |card| card.top());
        pointing::show(context, &desk, free);
        if desk.state.is_map_open {
            map::show_large(context, &mut desk, free.with_min_y(clock.bottom()));
        }
        context.data_mut(|data| data.insert_temp(FREE_AREA.into(), free));
        free = if free.right() - clock.right() > prompts::WIDTH {
            free.with_min_x(clock.right())
        } else {
            free.with_min_y(clock.bottom())
        };
    } else {
        context.data_mut(|data| data.remove::<egui::Rect>(FREE_AREA.into()));
    }
    // Nothing is said over a picture that is being taken.
    if let Some(mut source) = source {
        source.keep_up(&mut desk);
        if !is_unwanted && !is_filming {
            free.min.y = source.show_fault(context, free).map_or(free.min.y, |card| card.bottom());
        }
    }
    if !is_unwanted && (is_shown || !is_filming) {
        prompts::show(context, &mut desk, free, is_shown && !is_filming);
    }
    Ok(())
}
