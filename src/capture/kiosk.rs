//! For an exhibition: when nobody is there, the village starts afresh and a tour plays.

use bevy::{
    input::mouse::{AccumulatedMouseMotion, AccumulatedMouseScroll},
    prelude::*,
};

use super::{Director, Tour};
use crate::{
    run::Run,
    view::{
        Outlook, Pace, Playback, Preferences, Quality, Rig, Selection, Steering, ViewSystems,
        Village, Visitor,
    },
};

/// While it is present, nothing can be saved, recorded or opened.
#[derive(Resource)]
pub struct Kiosk {
    tour: Tour,
    /// Seconds without a touch before the tour starts.
    patience: f64,
    idle: f64,
    was_touring: bool,
    opening: (Run, Visitor, Preferences, Quality),
    pub fresh_starts: u32,
}

impl Kiosk {
    /// The village and the visitor, as the app has them now, are what it goes back to.
    pub fn install(app: &mut App, tour: Tour, patience: f64) {
        let world = app.world();
        let preferences =
            Preferences { prompts_done: 0, ..world.resource::<Preferences>().clone() };
        let opening = (
            world.resource::<Village>().fork(),
            *world.resource::<Visitor>(),
            preferences,
            *world.resource::<Quality>(),
        );
        app.insert_resource(Self {
            tour,
            patience,
            idle: patience,
            was_touring: false,
            opening,
            fresh_starts: 0,
        })
        .add_systems(Update, attend.in_set(ViewSystems::Advance));
    }
}

fn attend(
    mut kiosk: ResMut<Kiosk>,
    mut director: ResMut<Director>,
    (mut village, mut visitor, mut rig): (ResMut<Village>, ResMut<Visitor>, ResMut<Rig>),
    (mut selection, mut playback): (ResMut<Selection>, ResMut<Playback>),
    (mut preferences, mut quality): (ResMut<Preferences>, ResMut<Quality>),
    (keys, buttons): (Res<ButtonInput<KeyCode>>, Res<ButtonInput<MouseButton>>),
    (motion, scroll): (Res<AccumulatedMouseMotion>, Res<AccumulatedMouseScroll>),
    mut pointer: MessageReader<CursorMoved>,
    (steering, pace): (Res<Steering>, Res<Pace>),
) {
    // A tablet or a remote desktop moves the pointer with no raw motion. So does the window's opening.
    let has_pointed = pointer.read().count() > 0 && kiosk.fresh_starts > 0;
    let is_touched = keys.get_pressed().len() + keys.get_just_pressed().len() > 0
        || buttons.get_pressed().len() + buttons.get_just_pressed().len() > 0
        || motion.delta != Vec2::ZERO
        || scroll.delta != Vec2::ZERO
        || has_pointed
        || *steering != Steering::default();
    kiosk.idle = if is_touched { 0.0 } else { kiosk.idle + pace.step };
    let is_deserted = kiosk.idle >= kiosk.patience;
    if director.is_playing() || !is_deserted && !kiosk.was_touring {
        return;
    }
    // Both the tour and each new visitor get the village as it opened.
    let (run, place, settings, fineness) = &kiosk.opening;
    quality.set_if_neq(*fineness);
    village.swap(run.fork());
    village.forget_undoing();
    (*visitor, selection.0, *playback, *preferences) = (*place, None, default(), settings.clone());
    rig.leave(Outlook::Walk, 0.0);
    (kiosk.was_touring, kiosk.fresh_starts) = (is_deserted, kiosk.fresh_starts + 1);
    if is_deserted {
        director.play(kiosk.tour.clone());
    }
}
