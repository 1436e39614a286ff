//! A village as a library: run it, change it, and listen to what happens.
//!
//! `cargo run --release --example village`

use std::collections::BTreeMap;

use ubaid::content::{self, DAY};
use ubaid::sim::{Edit, Happening, Simulation};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let mut village = Simulation::new(content::load("village", &["seed=7".parse()?])?)?;
    let scene = village.scene().clone();
    let (drought, comfort) =
        scene.incidents.id("drought").zip(scene.needs.id("comfort")).ok_or("not in this scene")?;

    for day in 1..=8 {
        if day == 3 {
            village.edit(Edit::Incident(drought))?;
        }
        let mut broken = BTreeMap::<&str, u32>::new();
        village.advance_observing(village.now() + DAY, |event| {
            if let Happening::Violation { norm, .. } = event.what {
                *broken.entry(scene.norms.name(norm)).or_default() += 1;
            }
        });
        let workers =
            village.villagers().filter(|one| one.is_alive() && !one.need(comfort).is_absent);
        let stores: Vec<_> = workers.map(|one| one.level(comfort)).collect();
        let full = 100.0 * stores.iter().sum::<f32>() / stores.len() as f32;
        println!("Day {day}: stores are {full:.0}% full; norms broken: {broken:?}");
    }
    Ok(())
}
