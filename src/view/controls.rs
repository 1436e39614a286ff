//! Keys and mouse: walking, looking, pausing and picking a villager.

use bevy::{
    input::mouse::AccumulatedMouseMotion,
    prelude::*,
    window::{CursorGrabMode, CursorOptions, PrimaryWindow},
};
use bevy_egui::{
    EguiContexts, EguiPrimaryContextPass, egui,
    input::{EguiWantsInput, egui_wants_any_keyboard_input},
};

use super::{
    Pace, Playback, Selection, ViewSystems, Village, Visitor,
    people::Actor,
    residents::Resident,
    sight::is_in_sight,
    visitor::{EYE_HEIGHT, MainCamera},
};

/// Metres a second.
const WALKING: f32 = 2.2;
const RUNNING: f32 = 6.0;
/// Radians a second.
const TURNING: f32 = 1.8;
/// Radians a pixel.
const MOUSE_TURN: f32 = 0.0028;
const STEEPEST: f32 = 1.5;
/// How far from a villager's middle a click still picks them, in metres and in radians.
const PICK_RADIUS: f32 = 0.3;
const PICK_ANGLE: f32 = 0.012;

pub fn plugin(app: &mut App) {
    let by_key = (walk, pause, capture_cursor).run_if(not(egui_wants_any_keyboard_input));
    app.add_systems(Update, (by_key, look, pick).chain().in_set(ViewSystems::Control))
        .add_systems(EguiPrimaryContextPass, draw_crosshair);
}

fn is_captured(cursor: &CursorOptions) -> bool {
    cursor.grab_mode != CursorGrabMode::None
}

fn walk(
    mut visitor: ResMut<Visitor>,
    keys: Res<ButtonInput<KeyCode>>,
    village: Res<Village>,
    pace: Res<Pace>,
) {
    use KeyCode::*;
    // A tap can begin and end within one slow frame.
    let held = |codes: &[KeyCode]| {
        f32::from(codes.iter().any(|&code| keys.pressed(code) || keys.just_pressed(code)))
    };
    let seconds = (pace.step as f32).min(0.4);
    visitor.yaw += (held(&[ArrowRight]) - held(&[ArrowLeft])) * TURNING * seconds;
    let wish =
        Vec2::new(held(&[KeyD]) - held(&[KeyA]), held(&[KeyW, ArrowUp]) - held(&[KeyS, ArrowDown]));
    if let Some(direction) = wish.try_normalize() {
        let speed = WALKING.lerp(RUNNING, held(&[ShiftLeft, ShiftRight]));
        visitor.step(village.simulation.settlement(), direction * speed * seconds);
        // Walking from a view in the air glides down to the ground.
        visitor.eye_height.smooth_nudge(&EYE_HEIGHT, 0.7, seconds);
    }
}

fn pause(mut playback: ResMut<Playback>, keys: Res<ButtonInput<KeyCode>>) {
    if keys.just_pressed(KeyCode::Space) {
        playback.paused = !playback.paused;
    }
}

fn capture_cursor(mut cursor: Single<&mut CursorOptions>, keys: Res<ButtonInput<KeyCode>>) {
    if keys.any_just_pressed([KeyCode::Tab, KeyCode::Escape]) {
        let capture = !is_captured(&cursor) && !keys.just_pressed(KeyCode::Escape);
        cursor.grab_mode = if capture { CursorGrabMode::Locked } else { CursorGrabMode::None };
        cursor.visible = !capture;
    }
}

fn look(
    mut visitor: ResMut<Visitor>,
    mut dragged_from: Local<Option<Vec2>>,
    window: Single<(&Window, &CursorOptions), With<PrimaryWindow>>,
    buttons: Res<ButtonInput<MouseButton>>,
    motion: Res<AccumulatedMouseMotion>,
    egui: Res<EguiWantsInput>,
) {
    let (window, cursor) = *window;
    // A drag follows the pointer itself, because virtual machines misreport raw motion.
    let dragging = buttons.pressed(MouseButton::Right)
        && (dragged_from.is_some() || !egui.wants_any_pointer_input());
    let pointer = window.cursor_position().filter(|_| dragging);
    let dragged = pointer.zip(*dragged_from).map_or(Vec2::ZERO, |(to, from)| to - from);
    *dragged_from = pointer;
    let turn = MOUSE_TURN * if is_captured(cursor) { motion.delta } else { dragged };
    visitor.yaw += turn.x;
    visitor.pitch = (visitor.pitch - turn.y).clamp(-STEEPEST, STEEPEST);
}

fn pick(
    mut selection: ResMut<Selection>,
    window: Single<(&Window, &CursorOptions), With<PrimaryWindow>>,
    camera: Single<(&Camera, &GlobalTransform), With<MainCamera>>,
    actors: Query<(&Resident, &Actor)>,
    buttons: Res<ButtonInput<MouseButton>>,
    egui: Res<EguiWantsInput>,
    village: Res<Village>,
) {
    let ((window, cursor), (camera, place)) = (*window, *camera);
    let pointer = if is_captured(cursor) {
        Some(window.size() / 2.0)
    } else {
        window.cursor_position().filter(|_| !egui.wants_any_pointer_input())
    };
    let clicked = pointer.filter(|_| buttons.just_pressed(MouseButton::Left));
    let Some(ray) = clicked.and_then(|pointer| camera.viewport_to_world(place, pointer).ok())
    else {
        return;
    };
    let is_hit = |point: Vec3| {
        let along = (point - ray.origin).dot(*ray.direction);
        along > 0.0
            && ray.get_point(along).distance(point) < PICK_RADIUS.max(PICK_ANGLE * along)
            && is_in_sight(village.simulation.settlement(), ray.origin, point)
    };
    let hits = actors.iter().filter_map(|(resident, actor)| {
        let point = actor.outline()?.into_iter().find(|&point| is_hit(point))?;
        Some((point.distance(ray.origin), resident.0))
    });
    // A click that misses keeps the selection, so that a near miss does not close the panel.
    if let Some((_, id)) = hits.min_by(|a, b| a.0.total_cmp(&b.0)) {
        selection.0 = Some(id);
    }
}

fn draw_crosshair(mut contexts: EguiContexts, cursor: Single<&CursorOptions>) -> Result {
    let context = contexts.ctx_mut()?;
    // Tab belongs to the cursor. Left alone, egui would focus a widget with it and keep the keys.
    if context.input(|input| input.key_pressed(egui::Key::Tab)) {
        context.memory_mut(|memory| {
            memory.move_focus(egui::FocusDirection::None);
            memory.stop_text_input();
        });
    }
    if is_captured(&cursor) {
        let outline = egui::Stroke::new(1.0, egui::Color32::from_black_alpha(140));
        let painter = context.layer_painter(egui::LayerId::background());
        painter.circle(context.viewport_rect().center(), 3.0, egui::Color32::WHITE, outline);
    }
    Ok(())
}
