//! Beasts and birds. The model knows nothing of them: where each is, and what it does, is worked
//! out every frame from the clock and the site, for those that may be seen.

mod bestiary;
mod birds;
mod companions;
mod draw;
mod fauna;
mod grazers;
mod hair;
mod herds;
mod individual;
mod memory;
mod posture;
mod rig;
mod sculpture;
mod stations;
mod trail;

use bevy::prelude::*;

pub use bestiary::{Bestiary, Species, SpeciesId};
pub(super) use draw::{Cast, RECORD_BYTES, plugin as drawing_plugin};
pub use fauna::Fauna;
pub use individual::{Animal, Bulk, Individual};
pub use memory::Memory;
pub use sculpture::Sculpture;
pub(super) use {sculpture::ATTRIBUTES, stations::at_slot};

use super::{Eye, LooksError, Quality, ViewSystems, Village, village::is_revised};
use crate::{settlement::Quarter, sim::Simulation};

/// Metres from a quarter's middle, at low quality, within which it has animals.
const NEAR: f32 = 260.0;

/// Fills the village with animals.
pub(super) fn plugin(app: &mut App) {
    draw::sculpt_all(app.world_mut());
    let forget = (|mut faunas: ResMut<Faunas>| faunas.0.clear()).run_if(is_revised);
    app.init_resource::<Faunas>()
        .add_systems(Update, (forget, gather).chain().in_set(ViewSystems::Show));
}

/// For each quarter, worked out when first seen from near.
#[derive(Resource, Default)]
pub(super) struct Faunas(Vec<Option<(Fauna, Memory)>>);

/// Where a quarter's grazing animals stand at the model's present tick, and their heights in metres.
/// It works out the whole quarter's animals, so it is not for every frame.
pub fn grazing(simulation: &Simulation, quarter: &Quarter) -> Result<Vec<(Vec3, f32)>, LooksError> {
    let bestiary = Bestiary::built_in()?;
    let fauna = Fauna::of(quarter, simulation, &bestiary);
    let animals = fauna.grazing_at(simulation.now().0 as f64, simulation, &bestiary);
    Ok(animals.iter().map(|animal| (animal.place.translation, animal.height())).collect())
}

pub(super) fn gather(
    mut cast: ResMut<Cast>,
    mut faunas: ResMut<Faunas>,
    bestiary: Res<Bestiary>,
    village: Res<Village>,
    eye: Res<Eye>,
    quality: Res<Quality>,
) {
    let simulation = &village.simulation;
    let may_see = |centre, radius| draw::may_see(centre, radius, &eye, *quality);
    cast.0.clear();
    faunas.0.resize_with(simulation.settlement().quarters.len(), || None);
    for (quarter, fauna) in simulation.settlement().quarters.iter().zip(&mut faunas.0) {
        if quarter.centre.distance(eye.position.xz()) < NEAR * quality.reach().sqrt() {
            let (fauna, memory) =
                fauna.get_or_insert_with(|| (Fauna::of(quarter, simulation, &bestiary), default()));
            cast.0.extend(fauna.after(memory, village.seconds(), simulation, &bestiary, &may_see));
        }
    }
}
