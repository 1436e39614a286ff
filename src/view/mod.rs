//! The village in three dimensions. It reads the model and advances its clock, and changes nothing
//! else in it.

mod controls;
mod daylight;
mod finishes;
mod grid;
mod land;
mod looks;
mod materials;
mod noise;
mod people;
mod plants;
mod quality;
mod sight;
mod sketch;
mod town;
mod viewpoints;
mod village;
mod visitor;

use bevy::{
    app::PluginGroupBuilder,
    camera::RenderTarget,
    log::{Level, LogPlugin},
    prelude::*,
};
use bevy_egui::{EguiGlobalSettings, EguiPlugin, EguiPrimaryContextPass};

pub use looks::{Looks, LooksError};
pub use quality::{Adapter, Quality};
pub use viewpoints::{ViewError, Viewpoint};
pub use village::{Pace, Playback, Selection, Village};
pub use visitor::Visitor;

use crate::sim::Simulation;
use visitor::Eye;

/// The phases of a frame, in order.
#[derive(SystemSet, Clone, Copy, Debug, PartialEq, Eq, Hash)]
enum ViewSystems {
    /// Keys and mouse move the visitor.
    Control,
    /// The model runs on.
    Advance,
    /// The camera follows the visitor.
    Look,
    /// Land and quarters are built or dropped by their distance.
    Stream,
    /// People and objects take on the model's state.
    Show,
    Light,
}

/// Everything that the first frame is made from.
pub struct Opening {
    pub simulation: Simulation,
    pub looks: Looks,
    pub adapter: Adapter,
    pub quality: Quality,
    pub visitor: Visitor,
    pub selection: Selection,
}

impl Opening {
    /// Adds the view to an app that already has [`engine_plugins`]. Only a window takes input.
    pub fn install(self, app: &mut App, target: RenderTarget) {
        use ViewSystems::*;
        app.insert_resource(Village::new(self.simulation))
            .insert_resource(self.looks)
            .insert_resource(self.quality)
            .insert_resource(self.adapter.anisotropy())
            .insert_resource(self.visitor)
            .insert_resource(self.selection)
            .insert_resource(EguiGlobalSettings { auto_create_primary_context: false, ..default() })
            .init_schedule(EguiPrimaryContextPass)
            .configure_sets(Update, (Control, Advance, Look, Stream, Show, Light).chain())
            .add_plugins((
                EguiPlugin::default(),
                village::plugin,
                materials::plugin,
                visitor::plugin,
                daylight::plugin,
                land::plugin,
                town::plugin,
                people::plugin,
            ));
        if matches!(target, RenderTarget::Window(_)) {
            app.add_plugins(controls::plugin);
        }
        visitor::spawn_camera(app.world_mut(), target);
    }
}

/// Bevy's own plugins, as the view needs them.
pub fn engine_plugins() -> PluginGroupBuilder {
    DefaultPlugins.set(LogPlugin {
        level: Level::ERROR,
        filter: "wgpu_hal=off".into(),
        ..default()
    })
}
