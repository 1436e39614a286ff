//! A tour's RON, read against the village that it is to be played on, and written from a draft.

use std::fmt::Write;

use bevy::prelude::Vec3;
use include_dir::{Dir, include_dir};

use super::{Camera, FASTEST, LONGEST_SECONDS, Shot, Subject, Tour, Tweak, casting};
use crate::{
    content::{Fields, MAX_DRAIN, MAX_STOCK, SceneError, Value, read_document, unknown},
    sim::{Edit, NeedChange, Simulation, StockChange, VillagerId, Who},
    view::{Pose, Viewpoint},
};

static TOURS: Dir = include_dir!("$CARGO_MANIFEST_DIR/assets/tours");

pub fn built_in_tours() -> impl Iterator<Item = &'static str> {
    TOURS.files().filter_map(|file| file.path().file_stem()?.to_str())
}

/// A built-in tour, as it is written.
pub fn tour_text(name: &str) -> Result<&'static str, SceneError> {
    let text = TOURS.get_file(format!("{name}.ron")).and_then(|file| file.contents_utf8());
    text.ok_or_else(|| SceneError::Unreadable(unknown("tour", name, built_in_tours())))
}

impl Tour {
    /// A built-in tour by name, or a file by its path.
    pub fn load(name: &str, village: &Simulation) -> Result<Self, SceneError> {
        let built_in = (!name.contains('.')).then(|| tour_text(name)).transpose()?;
        read_document(name, built_in, |f| {
            let written = f.required("shots");
            let shots = written.list().filter_map(|shot| shot.record(|f| read_shot(f, village)));
            let tour = Self { shots: shots.collect(), at: f.optional("at").time_of_day() };
            if written.all_sound() && !(0.01..=LONGEST_SECONDS.into()).contains(&tour.seconds()) {
                written.reject(format!(
                    "a tour has a shot, and lasts at most {LONGEST_SECONDS} seconds"
                ));
            }
            tour
        })
    }

    /// What the window's editor can make: paths and follow shots, with their words and speed.
    pub fn to_ron(&self) -> String {
        let mut text = String::from("(\n");
        let mut line = |depth, words: &str| {
            writeln!(text, "{}{words}", "    ".repeat(depth)).expect("a string takes any text");
        };
        self.at.into_iter().for_each(|time| line(1, &format!("at: \"{time}\",")));
        line(1, "shots: [");
        for shot in &self.shots {
            line(2, "(");
            line(3, &format!("seconds: {}, speed: {},", shot.seconds, shot.speed));
            for (field, words) in [("title", &shot.title), ("caption", &shot.caption)] {
                line(3, &format!("{field}: {},", ron::to_string(words).expect("it is text")));
            }
            match &shot.camera {
                Camera::Path(keys) => {
                    line(3, "camera: Path(keys: [");
                    for &Pose { eye, yaw, pitch } in keys {
                        let (yaw, pitch) = (yaw.to_degrees().rem_euclid(360.0), pitch.to_degrees());
                        let Vec3 { x, y, z } = eye;
                        line(4, &format!("({x:.2}, {y:.2}, {z:.2}, {yaw:.1}, {pitch:.1}),"));
                    }
                    line(3, "]),");
                }
                Camera::Follow(Subject::Villager(VillagerId(id))) => {
                    line(3, &format!("camera: Follow(who: Villager(id: {id})),"));
                }
                _ => {}
            }
            line(2, "),");
        }
        line(1, "],");
        text + ")\n"
    }
}

/// `None` for an optional shot of something that this village lacks.
fn read_shot(f: &mut Fields, village: &Simulation) -> Option<Shot> {
    let written = f.optional("camera");
    let camera = read_camera(written, village).unwrap_or(Camera::View(None));
    let seconds = f.required("seconds").number(0.1..=LONGEST_SECONDS);
    let tweaks =
        f.optional("tweaks").list().filter_map(|tweak| read_tweak(tweak, seconds, village));
    let mut shot = Shot {
        tweaks: tweaks.collect(),
        at: f.optional("at").time_of_day(),
        waits: f.optional("wait").flag(),
        speed: f.optional("speed").number_or(1.0, 0.0..=FASTEST),
        until: f.optional("until").time_of_day(),
        fly: f.optional("fly").number(0.0..=seconds),
        title: f.optional("title").text(),
        caption: f.optional("caption").text(),
        has_speech: f.optional("speech").flag(),
        ..Shot::new(seconds, camera)
    };
    shot.tweaks.sort_by(|a, b| a.after.total_cmp(&b.after));
    let lack = match &shot.camera {
        Camera::View(Some(view)) => view.check(village).err().map(|error| error.to_string()),
        &Camera::Follow(subject) | &Camera::Eyes(subject) => casting::lack(subject, village),
        _ => None,
    };
    let is_optional = f.optional("optional").flag();
    lack.iter().filter(|_| !is_optional).for_each(|lack| written.reject(lack));
    lack.is_none().then_some(shot)
}

fn read_camera(value: Value, village: &Simulation) -> Option<Camera> {
    let subject =
        |f: &mut Fields| read_subject(f.required("who"), village).unwrap_or(Subject::Same);
    let key = |key: Value| {
        let far = || -Viewpoint::FARTHEST..=Viewpoint::FARTHEST;
        let ranges = [far(), far(), far(), -720.0..=720.0, -90.0..=90.0];
        let [x, y, z, yaw, pitch] = key.numbers("(x, y, z, yaw, pitch)", ranges);
        Pose { eye: Vec3::new(x, y, z), yaw: yaw.to_radians(), pitch: pitch.to_radians() }
    };
    value.variant(&[
        ("View", &|f| {
            let name = f.required("name");
            let view = name.name().map(str::parse::<Viewpoint>);
            Camera::View(
                view.and_then(|view| view.map_err(|error| name.reject(error.to_string())).ok()),
            )
        }),
        ("Path", &|f| {
            let written = f.required("keys");
            let keys: Vec<_> = written.list().map(key).collect();
            if keys.is_empty() && written.all_sound() {
                written.reject("a path needs at least one key");
            }
            Camera::Path(keys)
        }),
        ("Orbit", &|f| Camera::Orbit {
            from: f.required("from").number(-720.0..=720.0),
            to: f.required("to").number(-720.0..=720.0),
            pitch: f.optional("pitch").number_or(-20.0, -89.0..=-8.0),
        }),
        ("Follow", &|f| Camera::Follow(subject(f))),
        ("Eyes", &|f| Camera::Eyes(subject(f))),
    ])
}

fn read_subject(value: Value, village: &Simulation) -> Option<Subject> {
    let subject = value.variant(&[
        ("Same", &|_| Some(Subject::Same)),
        ("Villager", &|f| {
            Some(Subject::Villager(VillagerId(f.required("id").whole(0..=u32::MAX))))
        }),
        ("Role", &|f| f.required("name").id_in(&village.scene().roles, "role").map(Subject::Role)),
        ("Crafter", &|f| Some(Subject::Crafter(f.required("craft").whole(0..=1000)))),
        ("Trader", &|_| Some(Subject::Trader)),
        ("Highlight", &|_| Some(Subject::Highlight)),
    ]);
    subject.flatten()
}

fn read_tweak(value: Value, seconds: f32, village: &Simulation) -> Option<Tweak> {
    let scene = village.scene();
    let tweak = |f: &mut Fields, edit: Option<Edit>, is_of_subject| {
        let after = f.optional("after").number(0.0..=seconds) / seconds;
        Some(Tweak { after, edit: edit?, is_of_subject })
    };
    let tweak = value.variant(&[
        ("Need", &|f| {
            let kinds: [(_, _, fn(f32) -> NeedChange); 4] = [
                ("level", 1.0, NeedChange::Level),
                ("drain", MAX_DRAIN, NeedChange::Drain),
                ("critical", 1.0, NeedChange::Critical),
                ("satisfied", 1.0, NeedChange::Satisfied),
            ];
            let change = read_one_of(f, kinds);
            let written = f.optional("who");
            let subject = read_subject(written, village);
            let who = match subject {
                Some(Subject::Villager(id)) if id.index() < village.headcount() => {
                    Who::Villager(id)
                }
                Some(Subject::Role(role)) => Who::Role(role),
                Some(Subject::Same) | None => Who::Everyone,
                Some(_) => {
                    written
                        .reject("a tweak is for `Same`, a `Role`, or a `Villager` of this village");
                    Who::Everyone
                }
            };
            let need = f.required("name").id_in(&scene.needs, "need");
            let edit = need.zip(change).map(|(need, change)| Edit::Need { who, need, change });
            tweak(f, edit, subject == Some(Subject::Same))
        }),
        ("Stock", &|f| {
            let kinds: [(_, _, fn(f32) -> StockChange); 2] = [
                ("level", 1.0, StockChange::Level),
                ("regrowth", MAX_STOCK, StockChange::Regrowth),
            ];
            let (change, kind) =
                (read_one_of(f, kinds), f.required("name").id_in(&scene.objects, "object"));
            tweak(f, kind.zip(change).map(|(kind, change)| Edit::Stock { kind, change }), false)
        }),
        ("Norm", &|f| {
            let (is_in_force, norm) =
                (f.required("on").flag(), f.required("name").id_in(&scene.norms, "norm"));
            tweak(f, norm.map(|norm| Edit::Norm { norm, is_in_force }), false)
        }),
        ("Event", &|f| {
            let incident = f.required("name").id_in(&scene.incidents, "event");
            tweak(f, incident.map(Edit::Incident), false)
        }),
    ]);
    tweak.flatten()
}

/// The change that the one given field makes. Each field has its greatest value.
fn read_one_of<T, const N: usize>(
    f: &mut Fields,
    kinds: [(&'static str, f32, fn(f32) -> T); N],
) -> Option<T> {
    let mut given: Vec<_> = (kinds.iter())
        .filter_map(|&(name, most, make)| Some(make(f.optional(name).given()?.number(0.0..=most))))
        .collect();
    if given.len() != 1 {
        f.whole.reject(format!("give exactly one of `{}`", kinds.map(|kind| kind.0).join("`, `")));
    }
    given.pop()
}
