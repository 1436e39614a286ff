//! Records the window to a video file, at true speed.

use std::{fs::File, io::ErrorKind, time::Instant};

use bevy::{
    prelude::*,
    render::view::screenshot::{Screenshot, ScreenshotCaptured},
};
use bevy_egui::input::egui_wants_any_keyboard_input;

use super::{CaptureError, Destination, Reel, to_picture};

const FPS: u32 = 30;

pub fn plugin(app: &mut App) {
    app.init_resource::<Recorder>()
        .add_systems(
            Update,
            (toggle_on_key.run_if(not(egui_wants_any_keyboard_input)), film).chain(),
        )
        .add_systems(Last, stop_on_exit.run_if(on_message::<AppExit>));
}

#[derive(Resource, Default)]
pub struct Recorder {
    take: Option<Take>,
    notice: Option<String>,
}

struct Take {
    name: String,
    reel: Reel,
    started: Instant,
    next_frame: u64,
}

impl Recorder {
    pub fn is_recording(&self) -> bool {
        self.take.is_some()
    }

    /// Where the last take went, or why it failed.
    pub fn notice(&self) -> Option<&str> {
        self.notice.as_deref()
    }

    pub fn toggle(&mut self) {
        if self.is_recording() {
            return self.stop();
        }
        match create_unused_file() {
            Ok((name, file)) => {
                let reel = Reel::start(Destination::Video(file), FPS);
                self.take = Some(Take { name, reel, started: Instant::now(), next_frame: 0 });
                self.notice = None;
            }
            Err(error) => self.announce(format!("Cannot record into the current folder: {error}")),
        }
    }

    fn stop(&mut self) {
        let Some(Take { name, reel, .. }) = self.take.take() else {
            return;
        };
        let outcome = reel.finish().and_then(|frames| {
            if frames == 0 {
                std::fs::remove_file(&name)?;
            }
            Ok(frames)
        });
        self.announce(match outcome {
            Ok(0) => "The recording ended before its first frame".into(),
            Ok(frames) => format!("Saved {name} ({:.1} s)", frames as f32 / FPS as f32),
            Err(error) => format!("Cannot write {name}: {error}"),
        });
    }

    fn announce(&mut self, notice: String) {
        tell!("{notice}");
        self.notice = Some(notice);
    }
}

/// The window can also go without a last frame, as when the display is lost.
impl Drop for Recorder {
    fn drop(&mut self) {
        self.stop();
    }
}

fn create_unused_file() -> Result<(String, File), CaptureError> {
    let mut number = 1;
    loop {
        let name = format!("ubaid-{number:03}.mp4");
        match File::create_new(&name) {
            Err(error) if error.kind() == ErrorKind::AlreadyExists => number += 1,
            created => return Ok((name, created?)),
        }
    }
}

fn toggle_on_key(keys: Res<ButtonInput<KeyCode>>, mut recorder: ResMut<Recorder>) {
    if keys.just_pressed(KeyCode::KeyR) {
        recorder.toggle();
    }
}

fn film(mut commands: Commands, mut recorder: ResMut<Recorder>) {
    let Some(take) = &mut recorder.take else {
        return;
    };
    if take.reel.has_failed() {
        return recorder.stop();
    }
    let number = (take.started.elapsed().as_secs_f64() * f64::from(FPS)) as u64;
    if number < take.next_frame {
        return;
    }
    take.next_frame = number + 1;
    // A picture arrives some frames later, by when its take may be over.
    let started = take.started;
    commands.spawn(Screenshot::primary_window()).observe(
        move |captured: On<ScreenshotCaptured>, recorder: Res<Recorder>| {
            if let Some(take) = recorder.take.as_ref().filter(|take| take.started == started)
                && let Ok(picture) = to_picture(captured.image.clone())
            {
                take.reel.offer(number, picture);
            }
        },
    );
}

fn stop_on_exit(mut recorder: ResMut<Recorder>) {
    recorder.stop();
}
