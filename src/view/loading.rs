//! The notice that covers the window until the first picture is whole.

use std::sync::{
    Arc,
    atomic::{AtomicBool, Ordering},
};

use bevy::{
    prelude::*,
    render::{Render, RenderApp, RenderSystems, render_resource::PipelineCache},
};
use bevy_egui::{EguiContexts, EguiPrimaryContextPass, egui};

use super::{ViewSystems, palette};

/// Frames in a row with no shader to wait for: to show the notice, and then to show the village.
const SETTLED: u32 = 3;

/// Whether the renderer is waiting for a shader.
#[derive(Resource, Clone, Default)]
pub struct Compiling(Arc<AtomicBool>);

impl Compiling {
    pub fn is_under_way(&self) -> bool {
        self.0.load(Ordering::Relaxed)
    }
}

/// Present until the village shows.
#[derive(Resource, Default)]
pub struct Loading {
    is_building: bool,
    settled: u32,
}

pub fn plugin(app: &mut App) {
    use ViewSystems::*;
    let compiling = Compiling::default();
    let watch = |cache: Res<PipelineCache>, compiling: Res<Compiling>| {
        compiling.0.store(cache.waiting_pipelines().next().is_some(), Ordering::Relaxed);
    };
    (app.sub_app_mut(RenderApp).insert_resource(compiling.clone()))
        .add_systems(Render, watch.in_set(RenderSystems::Cleanup));
    let may_build = |loading: Option<Res<Loading>>| loading.is_none_or(|it| it.is_building);
    app.insert_resource(compiling)
        .init_resource::<Loading>()
        .configure_sets(Update, (Control, Direct, Advance).run_if(not(resource_exists::<Loading>)))
        .configure_sets(Update, (Stream, Show).run_if(may_build))
        .add_systems(EguiPrimaryContextPass, cover.run_if(resource_exists::<Loading>));
}

fn cover(
    mut commands: Commands,
    mut contexts: EguiContexts,
    mut loading: ResMut<Loading>,
    compiling: Res<Compiling>,
) -> Result {
    loading.settled = if compiling.is_under_way() { 0 } else { loading.settled + 1 };
    if loading.settled > SETTLED && loading.is_building {
        commands.remove_resource::<Loading>();
    } else if loading.settled > SETTLED {
        *loading = Loading { is_building: true, settled: 0 };
    }
    let context = contexts.ctx_mut()?;
    let painter = context.layer_painter(egui::LayerId::new(egui::Order::Debug, "loading".into()));
    let screen = context.content_rect();
    painter.rect_filled(screen, 0.0, palette::PAINT);
    for (words, size, rise) in
        [("Ubaid", 54.0, 30.0), ("Raising the walls, waking the village…", 17.0, -25.0)]
    {
        let (at, font) =
            (screen.center() - egui::vec2(0.0, rise), egui::FontId::proportional(size));
        painter.text(at, egui::Align2::CENTER_CENTER, words, font, palette::BUFF);
    }
    Ok(())
}
