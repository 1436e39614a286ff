//! Beasts and birds. The model knows nothing of them: where each is, and what it does, is worked
//! out afresh every frame from the clock and the site, for those that may be seen.

mod bestiary;
mod birds;
mod companions;
mod draw;
mod fauna;
mod hair;
mod herds;
mod individual;
mod posture;
mod rig;
mod sculpture;
mod stations;
mod trail;

use std::sync::OnceLock;

use bevy::prelude::*;

pub use bestiary::{Bestiary, Species, SpeciesId};
pub(super) use draw::{Cast, RECORD_BYTES, plugin as drawing_plugin};
pub use fauna::Fauna;
pub use individual::{Animal, Individual};
pub use sculpture::Sculpture;
pub(super) use {sculpture::ATTRIBUTES, stations::at_slot};

use super::{Eye, Quality, ViewSystems, Village};

/// Metres from a quarter's middle, at low quality, within which it has animals.
const NEAR: f32 = 260.0;

/// Fills the village with animals.
pub(super) fn plugin(app: &mut App) {
    draw::sculpt_all(app.world_mut());
    let quarters = &app.world().resource::<Village>().simulation.settlement().quarters;
    let faunas = Faunas(quarters.iter().map(|_| OnceLock::new()).collect());
    app.insert_resource(faunas).add_systems(Update, gather.in_set(ViewSystems::Show));
}

/// For each quarter, worked out when first seen from near.
#[derive(Resource)]
struct Faunas(Vec<OnceLock<Fauna>>);

fn gather(
    mut cast: ResMut<Cast>,
    faunas: Res<Faunas>,
    bestiary: Res<Bestiary>,
    village: Res<Village>,
    eye: Res<Eye>,
    quality: Res<Quality>,
) {
    let simulation = &village.simulation;
    let may_see = |centre, radius| draw::may_see(centre, radius, &eye, *quality);
    cast.0.clear();
    for (quarter, fauna) in simulation.settlement().quarters.iter().zip(&faunas.0) {
        if quarter.centre.distance(eye.position.xz()) < NEAR * quality.reach().sqrt() {
            let fauna = fauna.get_or_init(|| Fauna::of(quarter, simulation, &bestiary));
            cast.0.extend(fauna.at(village.seconds(), simulation, &bestiary, &may_see));
        }
    }
}
