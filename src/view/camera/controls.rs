//! Keys and mouse, as a wish to move and a place that is pointed at.

use bevy::{
    input::mouse::{AccumulatedMouseMotion, AccumulatedMouseScroll, MouseScrollUnit},
    prelude::*,
    window::{CursorGrabMode, CursorOptions, PrimaryWindow, WindowFocused},
};
use bevy_egui::{EguiContexts, EguiPrimaryContextPass, egui, input::EguiWantsInput};

use crate::view::{Pace, Preferences, ViewSystems};

/// Radians a second.
const TURNING: f32 = 1.8;
/// Radians a pixel.
const MOUSE_TURN: f32 = 0.0028;
/// Pixels that a press may stray and still be a click.
const CLICK_SLOP: f32 = 6.0;
/// The logarithm of the factor on a distance, for a notch of the wheel and for a second of a key.
const ZOOM: (f32, f32) = (0.14, 1.2);
const PIXELS_A_NOTCH: f32 = 50.0;

pub fn plugin(app: &mut App) {
    let by_key = (read_keys, capture_cursor).run_if(not(is_typing));
    app.add_systems(
        Update,
        (read_mouse, by_key, release_cursor).chain().in_set(ViewSystems::Control),
    )
    .add_systems(EguiPrimaryContextPass, keep_tab_from_the_panel);
}

/// Whether the keys belong to the panel.
pub fn is_typing(egui: Res<EguiWantsInput>) -> bool {
    egui.wants_any_keyboard_input()
}

/// What the visitor asks of the camera in this frame.
#[derive(Resource, Default, PartialEq)]
pub struct Steering {
    /// To the right, up and ahead; no longer than 1.
    pub wish: Vec3,
    pub is_hurried: bool,
    /// Radians of yaw and pitch.
    pub turn: Vec2,
    /// The logarithm of a factor on the distance.
    pub zoom: f32,
}

#[derive(Resource, Default)]
pub struct Pointer {
    /// In logical pixels: the pointer while it is over the village, or the middle of the picture
    /// while the mouse is captured or keys are steering.
    pub aim: Option<Vec2>,
    pub is_centred: bool,
    pub is_clicked: bool,
    /// Of a press that began over the village: how far it has strayed.
    drag: Option<f32>,
    last: Option<Vec2>,
}

fn is_captured(cursor: &CursorOptions) -> bool {
    cursor.grab_mode != CursorGrabMode::None
}

fn read_mouse(
    mut steering: ResMut<Steering>,
    mut pointer: ResMut<Pointer>,
    mut contexts: EguiContexts,
    window: Single<(&Window, &CursorOptions), With<PrimaryWindow>>,
    buttons: Res<ButtonInput<MouseButton>>,
    (motion, scroll): (Res<AccumulatedMouseMotion>, Res<AccumulatedMouseScroll>),
    preferences: Res<Preferences>,
) -> Result {
    let ((window, cursor), context) = (*window, contexts.ctx_mut()?);
    let (at, is_captured) = (window.cursor_position(), is_captured(cursor));
    // The panel is asked about this very place, as the pointer may have jumped since it was drawn.
    let is_over_panel = |at: &Vec2| {
        let layer = context.layer_id_at((*at / context.zoom_factor()).to_array().into());
        layer.is_some_and(|layer| layer.order != egui::Order::Background)
            || context.egui_is_using_pointer()
    };
    let over_village = at.filter(|at| is_captured || !is_over_panel(at));
    // A drag follows the pointer itself, because virtual machines misreport raw motion.
    let moved = at.zip(pointer.last).map_or(Vec2::ZERO, |(to, from)| to - from);
    let dragged = pointer.drag.as_mut().map_or(Vec2::ZERO, |strayed| {
        *strayed += moved.length();
        if *strayed > CLICK_SLOP { moved } else { Vec2::ZERO }
    });
    let either = [MouseButton::Left, MouseButton::Right];
    if buttons.any_just_pressed(either) && over_village.is_some() {
        pointer.drag = Some(0.0);
    }
    let is_still = pointer.drag.is_some_and(|strayed| strayed <= CLICK_SLOP || is_captured);
    pointer.is_clicked = is_still && buttons.just_released(MouseButton::Left);
    pointer.drag.take_if(|_| !buttons.any_pressed(either));
    pointer.is_centred =
        is_captured || pointer.is_centred && moved == Vec2::ZERO && !pointer.is_clicked;
    pointer.aim = if pointer.is_centred { Some(window.size() / 2.0) } else { over_village };
    pointer.last = at;

    let up = if preferences.inverts_mouse { 1.0 } else { -1.0 };
    let pixels = if is_captured { motion.delta } else { dragged };
    let notches = match scroll.unit {
        MouseScrollUnit::Line => scroll.delta.y,
        MouseScrollUnit::Pixel => scroll.delta.y / PIXELS_A_NOTCH,
    };
    *steering = Steering {
        turn: pixels * Vec2::new(1.0, up) * MOUSE_TURN * preferences.sensitivity,
        zoom: over_village.map_or(0.0, |_| -ZOOM.0 * notches),
        ..default()
    };
    Ok(())
}

fn read_keys(
    mut steering: ResMut<Steering>,
    mut pointer: ResMut<Pointer>,
    keys: Res<ButtonInput<KeyCode>>,
    pace: Res<Pace>,
) {
    use KeyCode::*;
    // A tap can begin and end within one slow frame.
    let held =
        |codes: &[KeyCode]| codes.iter().any(|&code| keys.pressed(code) || keys.just_pressed(code));
    if held(&[ControlLeft, ControlRight, SuperLeft, SuperRight]) {
        return;
    }
    let axis = |more: &[KeyCode], less: &[KeyCode]| f32::from(held(more)) - f32::from(held(less));
    let seconds = (pace.step as f32).min(super::rig::LONGEST_STEP);
    let turn = Vec2::new(axis(&[ArrowRight], &[ArrowLeft]), 0.6 * axis(&[PageUp], &[PageDown]));
    let ahead = axis(&[KeyW, ArrowUp], &[KeyS, ArrowDown]);
    steering.wish =
        Vec3::new(axis(&[KeyD], &[KeyA]), axis(&[KeyE], &[KeyQ]), ahead).normalize_or_zero();
    steering.is_hurried = steering.wish != Vec3::ZERO && held(&[ShiftLeft, ShiftRight]);
    steering.turn += turn * TURNING * seconds;
    steering.zoom += ZOOM.1 * seconds * axis(&[Minus, NumpadSubtract], &[Equal, NumpadAdd]);
    pointer.is_centred |= pointer.drag.is_none() && (turn != Vec2::ZERO || ahead != 0.0);
}

fn set_captured(cursor: &mut CursorOptions, is_captured: bool) {
    cursor.grab_mode = if is_captured { CursorGrabMode::Locked } else { CursorGrabMode::None };
    cursor.visible = !is_captured;
}

fn capture_cursor(mut cursor: Single<&mut CursorOptions>, keys: Res<ButtonInput<KeyCode>>) {
    let is_switching_window = keys.any_pressed([KeyCode::AltLeft, KeyCode::SuperLeft]);
    if keys.just_pressed(KeyCode::Tab) && !is_switching_window {
        let was_captured = is_captured(&cursor);
        set_captured(&mut cursor, !was_captured);
    }
}

fn release_cursor(
    mut cursor: Single<&mut CursorOptions>,
    mut focus: MessageReader<WindowFocused>,
    keys: Res<ButtonInput<KeyCode>>,
) {
    if focus.read().filter(|change| !change.focused).count() > 0
        || keys.just_pressed(KeyCode::Escape)
    {
        set_captured(&mut cursor, false);
    }
}

/// Tab belongs to the cursor. Left alone, egui would focus a widget with it and keep the keys.
fn keep_tab_from_the_panel(mut contexts: EguiContexts) -> Result {
    let context = contexts.ctx_mut()?;
    if context.input(|input| input.key_pressed(egui::Key::Tab)) {
        context.memory_mut(|memory| {
            memory.move_focus(egui::FocusDirection::None);
            memory.stop_text_input();
        });
    }
    Ok(())
}
