//! The village in three dimensions. It reads the model and advances its clock; only edits change
//! anything else in it.

pub mod animals;
pub mod booth;
mod camera;
mod costs;
mod daylight;
pub mod figure;
mod finishes;
mod friezes;
mod grid;
mod lamps;
mod land;
mod lettering;
mod loading;
mod looks;
mod materials;
mod mirror;
mod noise;
mod notice;
mod onlooker;
pub mod palette;
pub mod people;
mod picking;
mod plants;
pub mod portraits;
mod preferences;
mod quality;
mod residents;
mod sight;
mod sketch;
mod town;
mod viewpoints;
mod village;

use std::sync::atomic::{AtomicBool, Ordering};

use bevy::{
    app::PluginGroupBuilder,
    camera::RenderTarget,
    log::{Level, LogPlugin},
    prelude::*,
};
use bevy_egui::{EguiGlobalSettings, EguiPlugin, EguiPrimaryContextPass};

pub use camera::{
    Eye, Heads, MainCamera, Outlook, Pointer, Pose, Rig, Steering, Visitor, is_typing,
};
pub use costs::Costs;
pub use loading::Loading;
pub use looks::{Fineness, Looks, LooksError, Showing, Site, Stance};
pub use notice::Notice;
pub use onlooker::Onlooker;
pub use picking::Pointed;
pub use preferences::Preferences;
pub use quality::{Adapter, Quality};
pub use residents::Guides;
pub use sight::{clearance, is_in_sight};
pub use town::Reading;
pub use viewpoints::{ViewError, Viewpoint, first_moment};
pub use village::{Pace, Playback, Selection, Village, is_resettled};

use crate::run::Run;
use animals::Bestiary;
use figure::Figure;
use people::Headcount;

/// The phases of a frame, in order.
#[derive(SystemSet, Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum ViewSystems {
    /// Keys and mouse are read.
    Control,
    /// A tour sets the camera and the clock.
    Direct,
    /// The model runs on.
    Advance,
    /// The camera moves.
    Look,
    /// Land and quarters are built or dropped by their distance.
    Stream,
    /// People and objects take on the model's state.
    Show,
    /// People are posed and dressed.
    Animate,
    Light,
}

/// What any picture is made from.
pub struct Setting {
    pub run: Run,
    pub looks: Looks,
    pub figure: Figure,
    pub bestiary: Bestiary,
    pub adapter: Adapter,
    pub quality: Quality,
}

impl Setting {
    /// Adds the sky, the light, a camera and the means to draw `headcount` people.
    fn install(self, app: &mut App, target: RenderTarget, headcount: Headcount) {
        use ViewSystems::*;
        app.insert_resource(Village::new(self.run))
            .insert_resource(self.looks)
            .insert_resource(self.figure)
            .insert_resource(self.bestiary)
            .insert_resource(self.quality)
            .insert_resource(self.adapter.anisotropy())
            .insert_resource(headcount)
            .insert_resource(EguiGlobalSettings { auto_create_primary_context: false, ..default() })
            .init_resource::<Eye>()
            .init_schedule(EguiPrimaryContextPass)
            .configure_sets(
                Update,
                (Control, Direct, Advance, Look, Stream, Show, Animate, Light).chain(),
            )
            .add_plugins((
                EguiPlugin::default(),
                lettering::plugin,
                village::plugin,
                costs::plugin,
                materials::plugin,
                daylight::plugin,
                people::plugin,
                animals::drawing_plugin,
            ));
        camera::spawn_camera(app.world_mut(), target);
    }
}

/// Something that can be drawn.
pub trait Spectacle {
    /// Adds it to an app that already has [`engine_plugins`].
    fn install(self, app: &mut App, target: RenderTarget);
}

/// The village, as its first frame shows it.
pub struct Opening {
    pub setting: Setting,
    pub visitor: Visitor,
    pub selection: Selection,
}

impl Opening {
    /// The first half of installing it: the materials, the sky and the land.
    pub fn install_land(self, app: &mut App, target: RenderTarget) {
        let headcount = Headcount::with_room_for(self.setting.run.simulation.headcount());
        self.setting.install(app, target, headcount);
        app.insert_resource(self.visitor).insert_resource(self.selection).add_plugins((
            camera::plugin,
            land::plugin,
            mirror::plugin,
        ));
    }

    /// The second half: all that stands on the land. It may be added to an app that has run.
    pub fn install_village(app: &mut App) {
        town::plugin(app);
        residents::plugin(app);
        animals::plugin(app);
    }
}

impl Spectacle for Opening {
    /// Only a window takes input.
    fn install(self, app: &mut App, target: RenderTarget) {
        let is_window = matches!(target, RenderTarget::Window(_));
        self.install_land(app, target);
        Self::install_village(app);
        if is_window {
            app.add_plugins((camera::controls_plugin, picking::plugin, loading::plugin));
        }
    }
}

/// Bevy's own plugins, as the view needs them.
pub fn engine_plugins() -> PluginGroupBuilder {
    // A process has one logger, however many apps it makes.
    static HAS_LOGGER: AtomicBool = AtomicBool::new(false);
    if HAS_LOGGER.swap(true, Ordering::Relaxed) {
        return DefaultPlugins.build().disable::<LogPlugin>();
    }
    DefaultPlugins.set(LogPlugin {
        level: Level::ERROR,
        // A picture that is still on its way as the window closes is no fault.
        filter: "wgpu_hal=off,bevy_render::view::window::screenshot=off".into(),
        ..default()
    })
}
