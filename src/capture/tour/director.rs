//! Plays a tour: moves the clock, the camera and the selection, and makes the tweaks.

use bevy::prelude::*;
use bevy_egui::EguiPrimaryContextPass;

use super::{Camera, Shot, Tour, Tweak, casting::Casting, path, titles};
use crate::{
    content::{DAY, HOUR, Tick},
    run::Run,
    sim::{Edit, Happening, VillagerId, Who},
    view::{
        Notice, Outlook, Pace, Playback, Pose, Rig, Selection, Steering, ViewSystems, Village,
        Visitor, is_resettled,
    },
};

/// A shot's time that passed less than this long ago is not waited for until tomorrow.
const JUST_PASSED: u64 = 6 * HOUR;

pub fn plugin(app: &mut App) {
    let forget = |mut director: ResMut<Director>, mut playback: ResMut<Playback>| {
        (director.show, playback.is_directed) = (None, false);
    };
    app.init_resource::<Director>()
        .add_systems(
            Update,
            (forget.run_if(is_resettled), direct).chain().in_set(ViewSystems::Direct),
        )
        .add_systems(EguiPrimaryContextPass, titles::write);
}

#[derive(Resource, Default)]
pub struct Director {
    show: Option<Show>,
}

#[derive(Clone, Copy, PartialEq)]
enum Manner {
    /// Nothing interrupts it, and its last shot never ends.
    Filmed,
    /// Any key or click ends it, and leaves the visitor where they are.
    Live,
    /// The same, but it plays on a copy, and everything is put back.
    Preview,
}

struct Show {
    tour: Tour,
    manner: Manner,
    index: usize,
    stage: Stage,
    /// Seconds into the shot.
    elapsed: f64,
    tweaked: usize,
    casting: Casting,
    /// Where the shot began.
    start: Pose,
    set_aside: Option<Box<(Run, Visitor, Option<VillagerId>, Playback)>>,
    must_stop: bool,
}

#[derive(Clone, Copy, PartialEq)]
enum Stage {
    Opening,
    /// The village is running on to the tour's time, or to the shot's, or until there is something to see.
    Starting(Tick),
    Skipping(Tick),
    Waiting(Tick),
    Rolling,
}

impl Director {
    fn begin(&mut self, tour: Tour, manner: Manner) {
        let set_aside = self.show.take().and_then(|show| show.set_aside);
        self.show = (!tour.shots.is_empty()).then(|| Show {
            tour,
            manner,
            index: 0,
            stage: Stage::Opening,
            elapsed: 0.0,
            tweaked: 0,
            casting: Casting::default(),
            start: Pose::default(),
            set_aside,
            must_stop: false,
        });
    }

    /// For a video, from the village's present moment.
    pub fn film(&mut self, tour: Tour) {
        self.begin(Tour { at: None, ..tour }, Manner::Filmed);
    }

    pub fn play(&mut self, tour: Tour) {
        self.begin(tour, Manner::Live);
    }

    pub fn preview(&mut self, tour: Tour) {
        self.begin(tour, Manner::Preview);
    }

    pub fn stop(&mut self) {
        self.show.iter_mut().for_each(|show| show.must_stop = true);
    }

    pub fn is_playing(&self) -> bool {
        self.show.is_some()
    }

    /// Whether the village on show is only a copy.
    pub fn is_previewing(&self) -> bool {
        self.show.as_ref().is_some_and(|show| show.manner == Manner::Preview)
    }

    pub fn is_interruptible(&self) -> bool {
        self.show.as_ref().is_some_and(|show| show.manner != Manner::Filmed)
    }

    /// What the subject of the shot on screen is shown for.
    pub fn moment(&self) -> Option<&Happening> {
        self.show.as_ref()?.casting.moment.as_ref()
    }

    /// The shot on screen, and the seconds into it.
    pub fn shot(&self) -> Option<(&Shot, f32)> {
        let show = self.show.as_ref().filter(|show| show.stage == Stage::Rolling)?;
        Some((&show.tour.shots[show.index], show.elapsed as f32))
    }
}

#[derive(bevy::ecs::system::SystemParam)]
struct Set<'w> {
    village: ResMut<'w, Village>,
    visitor: ResMut<'w, Visitor>,
    rig: ResMut<'w, Rig>,
    selection: ResMut<'w, Selection>,
    playback: ResMut<'w, Playback>,
    notice: ResMut<'w, Notice>,
    pace: Res<'w, Pace>,
}

fn direct(
    mut director: ResMut<Director>,
    mut set: Set,
    (keys, buttons): (Res<ButtonInput<KeyCode>>, Res<ButtonInput<MouseButton>>),
    steering: Res<Steering>,
) {
    let Some(show) = &mut director.show else { return };
    // A tour can be recorded, photographed and shown without the panel.
    let is_harmless =
        |key: &KeyCode| matches!(key, KeyCode::KeyR | KeyCode::KeyP | KeyCode::KeyH | KeyCode::F11);
    let is_touched = !keys.get_just_pressed().all(is_harmless)
        || buttons.get_just_pressed().len() > 0
        || *steering != Steering::default();
    let is_interrupted = is_touched && show.manner != Manner::Filmed;
    if show.must_stop || is_interrupted || !show.go_on(&mut set) {
        show.strike(&mut set);
        director.show = None;
    }
}

impl Show {
    /// Returns whether there is more of it.
    fn go_on(&mut self, set: &mut Set) -> bool {
        if self.stage == Stage::Rolling {
            self.elapsed += set.pace.step;
            // The clock is run here, so that no shot's speed spills into the next.
            let seconds = f64::from(self.tour.shots[self.index].seconds);
            let within = set.pace.step - (self.elapsed - seconds).clamp(0.0, set.pace.step);
            let owed = within * set.village.compression() * f64::from(set.playback.speed);
            set.village.run_for(owed, &set.pace);
        }
        loop {
            let now = set.village.simulation.now();
            self.stage = match self.stage {
                Stage::Opening => {
                    if self.manner == Manner::Preview && self.set_aside.is_none() {
                        let copy = set.village.fork();
                        let own = set.village.swap(copy);
                        self.set_aside =
                            Some(Box::new((own, *set.visitor, set.selection.0, *set.playback)));
                    }
                    set.playback.is_directed = true;
                    let soon = |time| Tick(now.0.saturating_sub(HOUR)).next(time);
                    Stage::Starting(self.tour.at.map_or(now, soon))
                }
                Stage::Starting(moment) | Stage::Skipping(moment) | Stage::Waiting(moment)
                    if !set.village.hurry_to(moment, &set.pace) =>
                {
                    return true;
                }
                Stage::Starting(_) => self.cue(set),
                Stage::Skipping(_) => Stage::Waiting(self.best_moment(set)),
                Stage::Waiting(_) => self.roll(set),
                Stage::Rolling => {
                    let seconds = f64::from(self.tour.shots[self.index].seconds);
                    self.tweak(set);
                    let is_last = self.index + 1 == self.tour.shots.len();
                    // Lengths that add up to a frame's time must not miss it by rounding.
                    if self.elapsed < seconds - 1e-5 || is_last && self.manner == Manner::Filmed {
                        self.aim(set);
                        return true;
                    } else if is_last {
                        return false;
                    }
                    (self.index, self.elapsed, self.tweaked) =
                        (self.index + 1, self.elapsed - seconds, 0);
                    self.cue(set)
                }
            };
        }
    }

    fn cue(&self, set: &Set) -> Stage {
        let now = set.village.simulation.now();
        let moment = self.tour.shots[self.index].at.map(|time| now.next(time));
        Stage::Skipping(moment.filter(|&moment| moment - now < DAY - JUST_PASSED).unwrap_or(now))
    }

    fn best_moment(&mut self, set: &Set) -> Tick {
        let (shot, village) = (&self.tour.shots[self.index], &set.village.simulation);
        let moment = match &shot.camera {
            _ if shot.is_of_highlight() => self.casting.next_highlight(&self.tour, village),
            _ if !shot.waits => None,
            Camera::View(view) => view.as_ref().map(|view| view.moment(village)),
            &Camera::Follow(subject) | &Camera::Eyes(subject) => {
                self.casting.moment(subject, village)
            }
            Camera::Path(_) | Camera::Orbit { .. } => None,
        };
        moment.unwrap_or(village.now())
    }

    fn roll(&mut self, set: &mut Set) -> Stage {
        let (shot, village) = (&self.tour.shots[self.index], &set.village.simulation);
        let outlook = match shot.camera {
            Camera::Follow(_) => Outlook::Follow,
            Camera::Eyes(_) => Outlook::Eyes,
            _ => Outlook::Walk,
        };
        match &shot.camera {
            &Camera::Follow(subject) | &Camera::Eyes(subject) => {
                self.casting.cast(subject, village);
                set.selection.0 = self.casting.subject;
            }
            Camera::View(Some(view)) => *set.visitor = view.find(village).unwrap_or(*set.visitor),
            _ => {}
        }
        set.rig.leave(outlook, shot.fly);
        self.start = set.visitor.pose(village.settlement());
        let lapse = |time| (village.now().next(time) - village.now()) as f32 / shot.seconds;
        let speed = shot.until.map_or(shot.speed, |time| lapse(time) / village.scene().compression);
        *set.playback = Playback { speed, is_directed: true, ..default() };
        Stage::Rolling
    }

    fn tweak(&mut self, set: &mut Set) {
        let shot = &self.tour.shots[self.index];
        let is_due = |tweak: &&Tweak| f64::from(tweak.after * shot.seconds) <= self.elapsed + 1e-5;
        for tweak in shot.tweaks[self.tweaked..].iter().take_while(is_due) {
            self.tweaked += 1;
            let mut edit = tweak.edit.clone();
            if let (Edit::Need { who, .. }, true) = (&mut edit, tweak.is_of_subject) {
                let Some(subject) = self.casting.subject else { continue };
                *who = Who::Villager(subject);
            }
            if let Err(error) = set.village.edit(edit) {
                set.notice.complain(format!("A tweak of the tour was refused: {error}"));
            }
        }
    }

    fn aim(&self, set: &mut Set) {
        let (shot, settlement) =
            (&self.tour.shots[self.index], set.village.simulation.settlement());
        let share = (self.elapsed as f32 / shot.seconds).clamp(0.0, 1.0);
        let pose = match shot.camera {
            Camera::View(_) => path::drifted(settlement, self.start, self.elapsed as f32),
            Camera::Path(ref keys) => path::along(keys, share),
            Camera::Orbit { from, to, pitch } => {
                path::orbiting(settlement, from.lerp(to, share), pitch)
            }
            Camera::Follow(_) | Camera::Eyes(_) => return,
        };
        *set.visitor = Visitor::at(settlement, pose);
    }

    fn strike(&mut self, set: &mut Set) {
        if let Some(set_aside) = self.set_aside.take() {
            let own;
            (own, *set.visitor, set.selection.0, *set.playback) = *set_aside;
            set.village.swap(own);
            set.playback.is_directed = false;
            set.rig.leave(Outlook::Walk, 0.0);
        } else {
            (set.selection.0, *set.playback) = (None, default());
            set.rig.switch(Outlook::Walk, &mut set.visitor, set.village.simulation.settlement());
        }
    }
}
