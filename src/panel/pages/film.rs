//! Playing tours, and making one by dropping keyframes.

use bevy_egui::egui::{TextEdit, Ui};

use crate::{
    capture::{
        Tour,
        tour::{Camera, Shot, Subject, built_in_tours},
    },
    panel::{
        Desk, Page,
        widgets::{aside, button, button_if, heading, live_slider},
    },
    report::{capitalised, counted},
    view::Outlook,
};

/// Seconds that each keyframe adds to its shot, and that a follow shot lasts at first.
const KEY_SECONDS: f32 = 3.0;
const FOLLOW_SECONDS: f32 = 6.0;

/// Adds where the camera is to the last path, or starts one.
pub fn drop_key(desk: &mut Desk) {
    let (simulation, state) = (&desk.village.simulation, &mut *desk.state);
    let (pose, drafts) = (desk.visitor.pose(simulation.settlement()), &mut state.drafts);
    (state.page, state.is_folded) = (Page::Film, false);
    drafts.tour.at.get_or_insert(simulation.now().time_of_day());
    match drafts.tour.shots.last_mut().filter(|_| !drafts.is_cut) {
        Some(Shot { camera: Camera::Path(keys), seconds, .. }) => {
            *seconds += KEY_SECONDS * f32::from(keys.len() > 1);
            keys.push(pose);
        }
        _ => drafts.tour.shots.push(Shot::new(KEY_SECONDS, Camera::Path(vec![pose]))),
    }
    drafts.is_cut = false;
}

pub fn show(ui: &mut Ui, desk: &mut Desk) {
    if desk.is_unlocked() {
        aside(
            ui,
            "R starts and stops a video, and P takes a photo. Both go to the current folder.",
        );
        ui.checkbox(&mut desk.preferences.films_panel, "Show the panel in videos");
    }
    heading(ui, "Watch a tour");
    ui.horizontal_wrapped(|ui| {
        for name in built_in_tours() {
            if button(ui, &capitalised(name), "It plays on a copy, and any key ends it") {
                play(desk, name);
            }
        }
    });

    if desk.is_unlocked() {
        aside(ui, "For a copy whose words you can change, run: ubaid new lesson --tour day");
    }

    heading(ui, "Make a tour");
    aside(
        ui,
        "Walk or fly to a place, and press K there. The camera will glide through each in turn.",
    );
    ui.horizontal_wrapped(|ui| {
        if button(ui, "Keyframe", "K") {
            drop_key(desk);
        }
        let drafts = &mut desk.state.drafts;
        let may_cut = !drafts.is_cut && !drafts.tour.shots.is_empty();
        drafts.is_cut |= button_if(ui, may_cut, "Cut", "The next keyframe starts a new shot");
        let chosen = desk.selection.0;
        if let (true, Some(id)) =
            (button_if(ui, chosen.is_some(), "Follow shot", "Of the chosen villager"), chosen)
        {
            let shot = Shot::new(FOLLOW_SECONDS, Camera::Follow(Subject::Villager(id)));
            drafts.tour.at.get_or_insert(desk.village.simulation.now().time_of_day());
            drafts.tour.shots.push(Shot { caption: "{name} {doing}.".into(), ..shot });
        }
    });
    if desk.state.drafts.tour.shots.is_empty() {
        return desk.state.drafts.tour.at = None;
    }
    ui.horizontal(|ui| {
        let tour = desk.state.drafts.tour.clone();
        if button(ui, "Preview", "Any key ends it") {
            desk.director.preview(Tour { at: None, ..tour.clone() });
        }
        if button_if(
            ui,
            desk.is_unlocked(),
            "Save tour",
            "As a .ron file, for `ubaid record --tour`",
        ) {
            let scene = desk.village.base.as_deref().unwrap_or("SCENE");
            let seed = desk.village.simulation.scene().seed.0;
            let remark = format!(". Film it with R during Preview, or: ubaid record {scene} --seed {seed} --tour FILE");
            desk.write_file(("tour", "ron"), remark, move |file| {
                file.write_all(tour.to_ron().as_bytes())
            });
        }
    });
    let mut index = 0;
    while index < desk.state.drafts.tour.shots.len() {
        let is_kept = ui.push_id(index, |ui| show_shot(ui, desk, index)).inner;
        if is_kept {
            index += 1;
        } else {
            desk.state.drafts.tour.shots.remove(index);
            break;
        }
    }
}

/// A built-in tour or a file.
pub fn play(desk: &mut Desk, name: &str) {
    match Tour::load(name, &desk.village.simulation) {
        Ok(tour) => desk.director.preview(tour),
        Err(error) => desk.notice.complain(error.to_string()),
    }
}

/// Returns whether it is to be kept.
fn show_shot(ui: &mut Ui, desk: &mut Desk, index: usize) -> bool {
    let (shot, mut is_kept) = (&mut desk.state.drafts.tour.shots[index], true);
    ui.separator();
    ui.horizontal(|ui| {
        if let Camera::Path(keys) = &mut shot.camera {
            ui.label(format!("Shot {}: {}", index + 1, counted(keys.len(), "key")));
            if button(ui, "Last key", "Go there") {
                desk.rig.leave(Outlook::Fly, 1.0);
                *desk.visitor = crate::view::Visitor::at(
                    desk.village.simulation.settlement(),
                    keys[keys.len() - 1],
                );
            }
            if button_if(ui, keys.len() > 1, "− key", "Remove the last key") {
                keys.pop();
            }
        } else {
            ui.label(format!("Shot {}: follow", index + 1));
        }
        is_kept = !button(ui, "Delete", "");
    });
    live_slider(ui, "length", &mut shot.seconds, 1.0..=60.0, |seconds| format!("{seconds:.1} s"));
    let mut doublings = shot.speed.log2();
    if live_slider(ui, "time-lapse", &mut doublings, 0.0..=12.0, |power| {
        format!("{:.0}×", power.exp2())
    })
    .changed()
    {
        shot.speed = doublings.exp2().round();
    }
    for (words, hint) in [(&mut shot.title, "Title"), (&mut shot.caption, "Caption")] {
        ui.add(TextEdit::singleline(words).hint_text(hint).desired_width(f32::INFINITY));
    }
    is_kept
}
