//! Records the window to a video file, at true speed, and takes photos of it.

use std::{
    fs::File,
    io::{self, Cursor},
    path::{Path, PathBuf},
    time::Instant,
};

use bevy::{
    prelude::*,
    render::view::screenshot::{Screenshot, ScreenshotCaptured},
    window::PrimaryWindow,
};
use image::{ImageFormat, RgbImage};

use super::{Destination, Errands, Reel, to_picture};
use crate::{report::files, view::Notice};

const FPS: u32 = 30;
/// Frames for which the panel stands aside for a photo, which is taken in the last.
const POSING: u8 = 3;

pub fn plugin(app: &mut App) {
    app.init_resource::<Recorder>().add_systems(Update, (film, photograph, report));
}

#[derive(Resource, Default)]
pub struct Recorder {
    take: Option<Take>,
    posing: u8,
    errands: Errands,
}

struct Take {
    path: PathBuf,
    reel: Reel,
    started: Instant,
    next_frame: u64,
    /// The window's size in pixels, once it is known.
    size: Option<UVec2>,
}

impl Take {
    fn frame_now(&self) -> u64 {
        (self.started.elapsed().as_secs_f64() * f64::from(FPS)) as u64
    }
}

impl Recorder {
    pub fn is_recording(&self) -> bool {
        self.take.is_some()
    }

    pub fn is_posing(&self) -> bool {
        self.posing > 0
    }

    pub fn take_photo(&mut self) {
        self.posing = POSING;
    }

    pub fn toggle(&mut self, notice: &mut Notice) {
        if self.is_recording() {
            return self.stop();
        }
        match files::first_unused(Path::new("."), ("ubaid", "mp4"), |path| File::create_new(path)) {
            Ok((path, file)) => {
                let reel = Reel::start(Destination::Video(file, None), FPS);
                self.take =
                    Some(Take { path, reel, started: Instant::now(), next_frame: 0, size: None });
                *notice = default();
            }
            Err(error) => {
                notice.complain(format!("Cannot record into the current folder: {error}"))
            }
        }
    }

    /// The encoder catches up on a thread, so that the window goes on.
    fn stop(&mut self) {
        let Some(take) = self.take.take() else { return };
        let (end, Take { path, reel, size, .. }) = (take.frame_now(), take);
        self.errands.start(move || {
            reel.hold_until(end);
            let cannot_write =
                |error: &dyn std::fmt::Display| format!("Cannot write {}: {error}", path.display());
            let frames = reel.finish().map_err(|error| cannot_write(&error))?;
            if frames == 0 {
                std::fs::remove_file(&path).map_err(|error| cannot_write(&error))?;
                return Err("The recording ended before its first frame".into());
            }
            let trimmed = size.filter(|size| size % 2 != UVec2::ZERO).map(|size| size - size % 2);
            let trimmed =
                trimmed.map_or(String::new(), |UVec2 { x, y }| format!(", trimmed to {x}x{y}"));
            Ok(format!("Saved {} ({:.1} s{trimmed})", path.display(), frames as f32 / FPS as f32))
        });
    }
}

/// However the window goes, the take is finished.
impl Drop for Recorder {
    fn drop(&mut self) {
        self.stop();
    }
}

fn report(mut recorder: ResMut<Recorder>, mut notice: ResMut<Notice>) {
    recorder.errands.report(&mut notice);
}

fn film(
    mut commands: Commands,
    mut recorder: ResMut<Recorder>,
    mut window: Single<&mut Window, With<PrimaryWindow>>,
) {
    // The title says so, as anything in the picture would be filmed.
    let title = if recorder.is_recording() { "Ubaid (recording; R stops)" } else { "Ubaid" };
    if window.title != title {
        window.title = title.into();
    }
    let is_posing = recorder.is_posing();
    let Some(take) = &mut recorder.take else { return };
    if take.reel.has_failed() {
        return recorder.stop();
    }
    let number = take.frame_now();
    if number < take.next_frame || is_posing {
        return;
    }
    take.next_frame = number + 1;
    take.size.get_or_insert(window.physical_size());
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

fn photograph(mut commands: Commands, mut recorder: ResMut<Recorder>) {
    recorder.posing = recorder.posing.saturating_sub(1);
    if recorder.posing != 1 {
        return;
    }
    commands.spawn(Screenshot::primary_window()).observe(
        |captured: On<ScreenshotCaptured>, mut recorder: ResMut<Recorder>| {
            let picture = to_picture(captured.image.clone());
            recorder.errands.start(|| {
                let saved =
                    picture.map_err(io::Error::other).and_then(|picture| save_photo(&picture));
                let path = saved.map_err(|error| {
                    format!("Cannot save a photo in the current folder: {error}")
                })?;
                Ok(format!("Saved {}", path.display()))
            });
        },
    );
}

fn save_photo(picture: &RgbImage) -> io::Result<PathBuf> {
    let bytes = encode(picture, ImageFormat::Png)?;
    files::add(Path::new("."), ("ubaid", "png"), &|file| file.write_all(&bytes))
}

pub fn encode(picture: &RgbImage, format: ImageFormat) -> io::Result<Vec<u8>> {
    let mut bytes = Cursor::new(Vec::new());
    picture.write_to(&mut bytes, format).map_err(io::Error::other)?;
    Ok(bytes.into_inner())
}
