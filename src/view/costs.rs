//! What each frame costs: its time, by part, and how much is in view.

use std::any::TypeId;
use std::collections::{HashMap, HashSet, VecDeque};
use std::time::Instant;

use bevy::{camera::visibility::VisibleEntities, prelude::*};
use serde::Serialize;

use super::Village;

/// How many frames are kept, unless more are asked for.
const USUAL_FRAMES: usize = 240;

pub fn plugin(app: &mut App) {
    app.init_resource::<Costs>()
        .add_systems(First, start_frame)
        .add_systems(Last, (weigh_meshes, end_update).chain());
}

/// Times are milliseconds.
#[derive(Clone, Copy, Default, Serialize)]
pub struct Cost {
    pub frame_ms: f32,
    pub model_ms: f32,
    /// The rest of the main world's work: streaming, posing, culling and the panel.
    pub scene_ms: f32,
    /// The rest of the frame: what the update did not overlap of drawing, and any wait for the screen.
    pub drawing_ms: f32,
    /// Of the meshes that a camera sees. Shadow maps are not counted.
    pub triangles: f32,
    /// The different meshes among those, as the copies of one are drawn in one call.
    pub draw_calls: f32,
}

#[derive(Resource, Default)]
pub struct Costs {
    /// Frames are measured only while this is set, and it lasts for one.
    pub is_wanted: bool,
    /// Keeps every frame.
    pub is_unbounded: bool,
    frames: VecDeque<Cost>,
    started: Option<Instant>,
    /// The frame whose drawing is under way.
    updated: Option<Cost>,
    /// The main world has a mesh's triangles only until it is first drawn.
    triangles: HashMap<AssetId<Mesh>, usize>,
}

impl Costs {
    pub fn frames(&self) -> usize {
        self.frames.len()
    }

    /// Of each figure by itself: 0.5 gives the medians.
    pub fn quantile(&self, share: f32) -> Cost {
        let of = |figure: fn(&Cost) -> f32| {
            let mut values: Vec<_> = self.frames.iter().map(figure).collect();
            values.sort_by(f32::total_cmp);
            let rank = (share * values.len() as f32).ceil() as usize;
            values.get(rank.saturating_sub(1)).copied().unwrap_or(0.0)
        };
        Cost {
            frame_ms: of(|cost| cost.frame_ms),
            model_ms: of(|cost| cost.model_ms),
            scene_ms: of(|cost| cost.scene_ms),
            drawing_ms: of(|cost| cost.drawing_ms),
            triangles: of(|cost| cost.triangles),
            draw_calls: of(|cost| cost.draw_calls),
        }
    }

    fn milliseconds_in(&self) -> f32 {
        self.started.map_or(0.0, |started| 1e3 * started.elapsed().as_secs_f32())
    }
}

impl Cost {
    pub fn figures(self) -> [(&'static str, String); 6] {
        let time = |milliseconds: f32| format!("{milliseconds:.1} ms");
        [
            ("frame", time(self.frame_ms)),
            ("model", time(self.model_ms)),
            ("scene update", time(self.scene_ms)),
            ("drawing", time(self.drawing_ms)),
            ("triangles", self.triangles.to_string()),
            ("draw calls", self.draw_calls.to_string()),
        ]
    }
}

fn start_frame(mut costs: ResMut<Costs>) {
    if let Some(cost) = costs.updated.take() {
        let frame_ms = costs.milliseconds_in();
        if costs.frames.len() >= USUAL_FRAMES && !costs.is_unbounded {
            costs.frames.pop_front();
        }
        costs.frames.push_back(Cost {
            frame_ms,
            drawing_ms: frame_ms - cost.model_ms - cost.scene_ms,
            ..cost
        });
    }
    costs.started = Some(Instant::now());
}

fn weigh_meshes(
    mut news: MessageReader<AssetEvent<Mesh>>,
    meshes: Res<Assets<Mesh>>,
    mut costs: ResMut<Costs>,
) {
    for event in news.read() {
        match *event {
            AssetEvent::Added { id } | AssetEvent::Modified { id } => {
                let corners = meshes.get(id).and_then(|mesh| Some(mesh.try_indices().ok()?.len()));
                costs.triangles.extend(corners.map(|corners| (id, corners / 3)));
            }
            AssetEvent::Unused { id } => _ = costs.triangles.remove(&id),
            _ => {}
        }
    }
}

fn end_update(
    mut costs: ResMut<Costs>,
    mut village: ResMut<Village>,
    cameras: Query<(&Camera, &VisibleEntities)>,
    meshes: Query<&Mesh3d>,
) {
    let model_ms = 1e3 * std::mem::take(&mut village.bypass_change_detection().busy).as_secs_f32();
    if !std::mem::take(&mut costs.is_wanted) {
        return;
    }
    let (mut triangles, mut calls) = (0, 0);
    for (_, seen) in cameras.iter().filter(|(camera, _)| camera.is_active) {
        let seen: Vec<_> = meshes
            .iter_many(seen.iter(TypeId::of::<Mesh3d>()))
            .matched()
            .map(|mesh| mesh.id())
            .collect();
        triangles += seen.iter().filter_map(|mesh| costs.triangles.get(mesh)).sum::<usize>();
        calls += seen.into_iter().collect::<HashSet<_>>().len();
    }
    let scene_ms = costs.milliseconds_in() - model_ms;
    costs.updated = Some(Cost {
        model_ms,
        scene_ms,
        triangles: triangles as f32,
        draw_calls: calls as f32,
        ..default()
    });
}
