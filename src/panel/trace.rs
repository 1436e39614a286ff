//! With `UBAID_TRACE=FILE`, appends what each frame shows as a line of JSON, for scripts that
//! drive the window.

use std::fs::File;
use std::io::Write;

use bevy::{prelude::*, window::CursorOptions};
use bevy_egui::EguiContexts;
use serde_json::json;

use super::{Desk, pointing, widgets::landmarks};
use crate::{report::narrate, view::Loading};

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
    mut contexts: EguiContexts,
    desk: Desk,
    loading: Option<Res<Loading>>,
    cursor: Option<Single<&CursorOptions>>,
) -> Result {
    let (simulation, context) = (&desk.village.simulation, contexts.ctx_mut()?);
    // The first of each name, in logical pixels.
    let controls = landmarks(context).into_iter().rev().map(|(name, rect)| {
        let rect = rect * context.zoom_factor();
        (name, json!([rect.min.x, rect.min.y, rect.max.x, rect.max.y]))
    });
    let controls = serde_json::Map::from_iter(controls);
    let sliders = ["level", "drain", "critical"]
        .into_iter()
        .filter_map(|name| Some((name.into(), controls.get(name)?.clone())));
    let chosen = desk.chosen();
    let frame = json!({
        "time_s": simulation.now(),
        "state_hash": desk.playback.paused.then(|| simulation.state_hash().to_string()),
        "loading": loading.is_some(),
        "paused": desk.playback.paused,
        "speed": desk.playback.achieved,
        "recording": desk.recorder.is_recording(),
        "touring": desk.director.is_playing(),
        "captured": cursor.is_some_and(|cursor| !cursor.visible),
        "camera": format!("{:?}", desk.rig.outlook()),
        "position": simulation.settlement().locate(desk.visitor.position),
        "surface": desk.visitor.position.surface,
        "yaw": desk.visitor.yaw,
        "pointed": pointing::describe(&desk).map(|(title, ..)| title),
        "population": simulation.population(),
        "villager": desk.selection.0,
        "goal": chosen.and_then(|one| one.goal()).map(|goal| goal.name(simulation.scene())),
        "doing": chosen.map(|one| narrate(simulation, one)),
        "edits": desk.village.changes().count(),
        "said": simulation.residents(desk.quarter()).filter(|one| desk.village.is_answering_visitor(one.id())).find_map(|one| desk.village.speech(one)),
        "notice": desk.notice.text,
        "sliders": serde_json::Map::from_iter(sliders),
        "controls": controls,
    });
    // A trace that cannot be written is no reason to end the visit.
    trace.0.write_all(format!("{frame}\n").as_bytes()).ok();
    Ok(())
}
