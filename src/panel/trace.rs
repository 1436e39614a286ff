//! With `UBAID_TRACE=FILE`, appends what each frame shows as a line of JSON, for scripts that
//! drive the window.

use std::fs::File;
use std::io::Write;

use bevy::prelude::*;
use serde_json::json;

use super::Tweak;
use crate::capture::Recorder;
use crate::view::{Playback, Selection, Village, Visitor};

pub fn plugin(app: &mut App) {
    let Some(path) = std::env::var_os("UBAID_TRACE") else { return };
    match File::options().create(true).append(true).open(&path) {
        Ok(file) => drop(app.insert_resource(Trace(file)).add_systems(Last, write_frame)),
        Err(error) => tell!("Cannot write the trace to {}: {error}", path.display()),
    }
}

#[derive(Resource)]
struct Trace(File);

fn write_frame(
    mut trace: ResMut<Trace>,
    village: Res<Village>,
    visitor: Res<Visitor>,
    playback: Res<Playback>,
    selection: Res<Selection>,
    tweak: Res<Tweak>,
    recorder: Res<Recorder>,
) {
    let (simulation, scene) = (&village.simulation, village.simulation.scene());
    let chosen = selection.0.and_then(|id| simulation.villager(id));
    let sliders = tweak.sliders.iter().map(|(name, rect)| {
        ((*name).to_owned(), json!([rect.min.x, rect.min.y, rect.max.x, rect.max.y]))
    });
    let frame = json!({
        "time_s": simulation.now(),
        "paused": playback.paused,
        "recording": recorder.is_recording(),
        "position": simulation.settlement().locate(visitor.position),
        "yaw": visitor.yaw,
        "villager": selection.0,
        "goal": chosen.and_then(|one| one.goal()).map(|goal| goal.name(scene)),
        "edits": simulation.edit_log().len(),
        "sliders": serde_json::Map::from_iter(sliders),
    });
    // A trace that cannot be written is no reason to end the visit.
    trace.0.write_all(format!("{frame}\n").as_bytes()).ok();
}
