//! What only a window has: keys for the panel's deeds, dropped files, and remembered settings.

use bevy::{
    prelude::*,
    window::{FileDragAndDrop, PrimaryWindow, WindowMode},
};

use super::{Desk, Page, State, encounter, pages};
use crate::{
    capture::Kiosk,
    view::{Loading, Notice, Outlook, Preferences, ViewSystems, is_typing},
};

pub fn plugin(app: &mut App) {
    app.world_mut().resource_mut::<State>().is_attended = true;
    let keys = press.run_if(not(is_typing).and_then(not(resource_exists::<Loading>)));
    let unlocked = (catch_dropped_file, remember).run_if(not(resource_exists::<Kiosk>));
    app.add_systems(Update, keys.after(ViewSystems::Direct).before(ViewSystems::Advance))
        .add_systems(
            Update,
            encounter::be_greeted
                .run_if(not(resource_exists::<Loading>))
                .after(ViewSystems::Direct)
                .before(ViewSystems::Advance),
        )
        .add_systems(Update, (fill_screen, unlocked));
}

fn press(mut desk: Desk, keys: Res<ButtonInput<KeyCode>>) {
    use KeyCode::*;
    // A whole chord can come and go within one slow frame.
    let modifiers = [ControlLeft, ControlRight, SuperLeft, SuperRight];
    let is_chord = keys.any_pressed(modifiers) || keys.any_just_released(modifiers);
    for &key in keys.get_just_pressed() {
        let desk = &mut desk;
        match (is_chord, key) {
            (true, KeyZ) if !desk.village.is_awaited() => desk.undo(),
            (true, KeyY) if desk.village.can_redo() => desk.redo(),
            (true, KeyS) if desk.is_unlocked() => desk.save(),
            (true, _) => {}
            (_, Space) => desk.playback.paused ^= true,
            (_, Period) => desk.step(),
            (_, KeyH) => desk.state.is_hidden ^= true,
            (_, KeyM) => desk.state.is_map_open ^= true,
            (_, Escape) => desk.state.is_map_open = false,
            (_, KeyR) if desk.is_unlocked() => desk.recorder.toggle(&mut desk.notice),
            (_, KeyP) if desk.is_unlocked() => desk.recorder.take_photo(),
            (_, KeyK) => pages::drop_key(desk),
            (_, F11) if desk.is_unlocked() => desk.preferences.is_fullscreen ^= true,
            _ => {
                let mut digits =
                    [Digit1, Digit2, Digit3, Digit4, Digit5].into_iter().zip(Outlook::ALL);
                digits
                    .find(|&(digit, _)| digit == key)
                    .into_iter()
                    .for_each(|it| desk.look_by(it.1));
            }
        }
    }
}

fn catch_dropped_file(mut drops: MessageReader<FileDragAndDrop>, mut state: ResMut<State>) {
    for drop in drops.read() {
        if let FileDragAndDrop::DroppedFile { path_buf, .. } = drop {
            (state.page, state.is_folded, state.is_hidden) = (Page::Files, false, false);
            state.drafts.to_open = Some(path_buf.clone());
        }
    }
}

fn fill_screen(
    mut window: Single<&mut Window, With<PrimaryWindow>>,
    preferences: Res<Preferences>,
) {
    let whole = WindowMode::BorderlessFullscreen(MonitorSelection::Current);
    let mode = if preferences.is_fullscreen { whole } else { WindowMode::Windowed };
    if window.mode != mode {
        window.mode = mode;
    }
}

fn remember(
    preferences: Res<Preferences>,
    mut remembered: Local<Option<Preferences>>,
    mut notice: ResMut<Notice>,
    buttons: Res<ButtonInput<MouseButton>>,
) {
    let is_changed = remembered.get_or_insert_with(|| preferences.clone()) != &*preferences;
    if is_changed && !buttons.pressed(MouseButton::Left) {
        *remembered = Some(preferences.clone());
        if let Err(error) = preferences.remember() {
            notice.complain(format!(
                "Cannot keep the settings in {}: {error}",
                Preferences::path().display()
            ));
        }
    }
}
