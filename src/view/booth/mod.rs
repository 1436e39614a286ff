//! A bare plane under the village's sky, where people are drawn apart from the village.

mod caption;
mod scenery;
mod sitting;

use bevy::{camera::RenderTarget, prelude::*};
use bevy_egui::EguiPrimaryContextPass;

pub use caption::Caption;
pub use sitting::{Act, Framing, Sitting};

use super::{Eye, Setting, Spectacle, ViewSystems, people::Headcount, residents::Repertoire};

pub struct Booth {
    pub setting: Setting,
    /// The most people that it will hold.
    pub headcount: usize,
}

impl Spectacle for Booth {
    fn install(self, app: &mut App, target: RenderTarget) {
        self.setting.install(app, target, Headcount(self.headcount));
        app.init_resource::<Repertoire>()
            .init_resource::<Caption>()
            .add_systems(Startup, scenery::lay_ground)
            .add_systems(Update, follow_camera.in_set(ViewSystems::Look))
            .add_systems(EguiPrimaryContextPass, caption::write);
    }
}

fn follow_camera(camera: Single<(&Transform, &Projection), With<Camera3d>>, mut eye: ResMut<Eye>) {
    let (place, lens) = *camera;
    *eye = Eye::new(place, lens, place.translation.y, false);
}
