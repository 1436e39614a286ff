//! `ubaid explore`: the village in a window, in first person.

use std::panic::{self, AssertUnwindSafe};
use std::sync::LazyLock;

use bevy::{camera::RenderTarget, prelude::*};
use x11rb::rust_connection::RustConnection;

use super::{
    drawing::{DrawingArgs, MORNING},
    failure::Failure,
    scene_args::SceneArgs,
};
use crate::capture::{Director, Kiosk, Tour, tour::busy_morning};
use crate::view::{Outlook, Preferences, Rig, Spectacle};
use crate::{capture, panel, view};

#[derive(clap::Args, Debug)]
pub struct Args {
    #[command(flatten)]
    pub scene: SceneArgs,
    #[command(flatten)]
    pub drawing: DrawingArgs,
    /// Open with a tour: overview, day, crafts, highlights, or a .ron file
    #[arg(long, value_name = "NAME")]
    pub tour: Option<String>,
    /// For an exhibition: fill the screen, loop the tour when idle, and allow no saving or closing
    #[arg(long)]
    pub kiosk: bool,
    /// Seconds without a touch after which the kiosk starts afresh
    #[arg(long, value_name = "S", default_value_t = 60, requires = "kiosk", value_parser = clap::value_parser!(u32).range(1..))]
    pub idle: u32,
}

/// Whether a window could be opened. Windows and macOS always have a desktop.
pub fn has_display() -> bool {
    // It is kept open: an X server that loses its last client restarts, and meanwhile refuses others.
    static CONNECTION: LazyLock<Option<(RustConnection, usize)>> =
        LazyLock::new(|| x11rb::connect(None).ok());
    cfg!(any(windows, target_os = "macos")) || CONNECTION.is_some()
}

pub fn run(args: Args) -> Result<(), Failure> {
    let size = args.drawing.size.within(capture::STILL_LIMIT, "a window")?;
    if !has_display() {
        return Err(Failure::running(
            "there is no display to open a window on. Run this on a desktop, with DISPLAY set; \
             `ubaid shot`, `ubaid record` and `ubaid simulate` need none.",
        ));
    }
    let preferences = Preferences::recall().unwrap_or_else(|error| {
        tell!("The settings in {} are passed over: {error}", Preferences::path().display());
        default()
    });
    tell!("Opening {}…", args.scene.scene);
    let mut rehearsal = args.drawing.rehearse(&args.scene)?;
    let is_led = rehearsal.lead().is_some();
    let is_welcomed = args.drawing.view.is_none()
        && args.scene.day.is_none()
        && rehearsal.is_untimed()
        && !is_led;
    let name = args.tour.as_deref().or(args.kiosk.then_some("overview"));
    let name = name.or(is_welcomed.then_some("welcome"));
    let tour = name.map(|name| Tour::load(name, &rehearsal.run.simulation)).transpose();
    let tour = tour.map_err(Failure::input)?;
    if is_welcomed && args.tour.is_none() {
        rehearsal.run_to(MORNING)?;
        rehearsal.run.advance_to(busy_morning(&rehearsal.run.simulation));
    } else if let Some(start) = tour.as_ref().and_then(|tour| tour.at) {
        rehearsal.run_to(start)?;
    } else {
        rehearsal.await_view()?;
    }
    let source = (!args.kiosk && !args.scene.is_save()).then(|| {
        let scene = args.scene.clone();
        panel::Source::new(&args.scene.scene, &rehearsal.run, move || {
            scene.load().map_err(|failure| failure.to_string())
        })
    });
    let opening = rehearsal.open(true, preferences.quality)?;

    let mut app = open_window(size, args.kiosk)?;
    let is_fullscreen = preferences.is_fullscreen || args.kiosk;
    app.insert_resource(Preferences { is_fullscreen, ..preferences });
    opening.install(&mut app, RenderTarget::default());
    panel::install(app.add_plugins(capture::plugin), None);
    app.add_plugins(panel::window_plugin);
    source.into_iter().for_each(|source| _ = app.insert_resource(source));
    match tour {
        Some(tour) if args.kiosk => Kiosk::install(&mut app, tour, args.idle.into()),
        Some(tour) => app.world_mut().resource_mut::<Director>().play(Tour { at: None, ..tour }),
        None if is_led => app.world_mut().resource_mut::<Rig>().leave(Outlook::Follow, 0.0),
        None => {}
    }
    match app.run() {
        AppExit::Error(code) if code.get() != INTERRUPTED => {
            Err(Failure::running("drawing failed; try `--quality low`, or a newer graphics driver"))
        }
        _ => Ok(()),
    }
}

/// The code with which Bevy leaves on Ctrl-C.
const INTERRUPTED: u8 = 130;

/// The window system's libraries are loaded at run time, and their loaders panic if one is missing.
fn open_window(size: UVec2, is_locked: bool) -> Result<App, Failure> {
    let window = Window { title: "Ubaid".into(), resolution: size.into(), ..default() };
    let plugins = view::engine_plugins().set(WindowPlugin {
        primary_window: Some(window),
        close_when_requested: !is_locked,
        ..default()
    });
    let mut app = App::new();
    let usual_hook = panic::take_hook();
    panic::set_hook(Box::new(|_| {}));
    let outcome = panic::catch_unwind(AssertUnwindSafe(|| {
        app.add_plugins(plugins);
    }));
    panic::set_hook(usual_hook);
    outcome.map(|()| app).map_err(|cause| {
        let cause = cause.downcast_ref::<String>().map_or("no cause was given", String::as_str);
        Failure::running(format!(
            "the window could not be opened: {cause}\nOn Debian and Ubuntu it needs \
             `sudo apt install libxcursor1 libxi6 libxkbcommon-x11-0`."
        ))
    })
}
