//! `ubaid explore`: the village in a window, in first person.

use std::panic::{self, AssertUnwindSafe};

use bevy::{camera::RenderTarget, prelude::*};

use super::{drawing::DrawingArgs, failure::Failure, scene_args::SceneArgs};
use crate::view::Spectacle;
use crate::{capture, panel, view};

#[derive(clap::Args, Debug)]
pub struct Args {
    #[command(flatten)]
    pub scene: SceneArgs,
    #[command(flatten)]
    pub drawing: DrawingArgs,
}

/// Whether a window could be opened. Windows and macOS always have a desktop.
pub fn has_display() -> bool {
    cfg!(any(windows, target_os = "macos")) || x11rb::connect(None).is_ok()
}

pub fn run(args: Args) -> Result<(), Failure> {
    let size = args.drawing.size.within(capture::STILL_LIMIT, "a window")?;
    if !has_display() {
        return Err(Failure::running(
            "there is no display to open a window on. Run this on a desktop, with DISPLAY set; \
             `ubaid shot`, `ubaid record` and `ubaid simulate` need none.",
        ));
    }
    let opening = args.drawing.open(&args.scene, true)?;
    let mut app = open_window(size)?;
    opening.install(&mut app, RenderTarget::default());
    match app.add_plugins((capture::plugin, panel::plugin)).run() {
        AppExit::Error(code) if code.get() != INTERRUPTED => {
            Err(Failure::running("drawing failed; try `--quality low`, or a newer graphics driver"))
        }
        _ => Ok(()),
    }
}

/// The code with which Bevy leaves on Ctrl-C.
const INTERRUPTED: u8 = 130;

/// The window system's libraries are loaded at run time, and their loaders panic if one is missing.
fn open_window(size: UVec2) -> Result<App, Failure> {
    let window = Window { title: "Ubaid".into(), resolution: size.into(), ..default() };
    let plugins =
        view::engine_plugins().set(WindowPlugin { primary_window: Some(window), ..default() });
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
