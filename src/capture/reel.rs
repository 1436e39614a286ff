//! Takes numbered frames and writes them on a thread of its own, behind a short queue.

use std::{
    fs::File,
    path::{Path, PathBuf},
    sync::mpsc::{Receiver, SyncSender, sync_channel},
    thread::JoinHandle,
};

use image::RgbImage;

use super::{CaptureError, mp4::Mp4};

/// Frames that may wait for the encoder.
const QUEUE: usize = 6;

pub enum Destination {
    /// With the kilobits a second to keep to, or else an even, high quality.
    Video(File, Option<u32>),
    /// A folder, which gets one numbered PNG for each frame.
    Frames(PathBuf),
}

/// With no picture, the last one lasts until this number.
type Frame = (u64, Option<RgbImage>);

pub struct Reel {
    queue: SyncSender<Frame>,
    writer: JoinHandle<Result<u64, CaptureError>>,
}

impl Reel {
    pub fn start(destination: Destination, fps: u32) -> Self {
        let (queue, frames) = sync_channel(QUEUE);
        let writer = std::thread::spawn(move || match destination {
            Destination::Video(file, kilobits) => write_video(file, fps, kilobits, frames),
            Destination::Frames(folder) => write_frames(&folder, frames),
        });
        Self { queue, writer }
    }

    /// Waits for room in the queue.
    pub fn push(&self, number: u64, picture: RgbImage) {
        // A writer that has failed reports it through `has_failed` and `finish`.
        self.queue.send((number, Some(picture))).ok();
    }

    /// Drops the frame when the queue is full.
    pub fn offer(&self, number: u64, picture: RgbImage) {
        self.queue.try_send((number, Some(picture))).ok();
    }

    /// Makes the last picture last up to a frame, however many before it were dropped.
    pub fn hold_until(&self, number: u64) {
        self.queue.send((number, None)).ok();
    }

    pub fn has_failed(&self) -> bool {
        self.writer.is_finished()
    }

    /// Returns the number of frames written.
    pub fn finish(self) -> Result<u64, CaptureError> {
        drop(self.queue);
        self.writer.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))
    }
}

fn write_frames(folder: &Path, frames: Receiver<Frame>) -> Result<u64, CaptureError> {
    let path = |number: u64| folder.join(format!("frame_{number:05}.png"));
    let mut count = 0;
    for (number, picture) in frames.iter().filter_map(|(number, picture)| Some((number, picture?)))
    {
        picture.save(path(number))?;
        count += 1;
    }
    // The tail of a longer, earlier take would pass for part of this one.
    for stale in (count..).map(path).take_while(|path| path.exists()) {
        std::fs::remove_file(stale)?;
    }
    Ok(count)
}

/// A gap in the numbers is filled with the frame before it, so that the video keeps true time.
fn write_video(
    file: File,
    fps: u32,
    kilobits: Option<u32>,
    frames: Receiver<Frame>,
) -> Result<u64, CaptureError> {
    let Ok((first, Some(picture))) = frames.recv() else {
        return Ok(0);
    };
    let mut video = Mp4::new(file, picture.dimensions(), fps, kilobits)?;
    let mut shown = video.prepare(&picture);
    video.push(&shown)?;
    let mut next = first + 1;
    for (number, picture) in frames {
        if number < next {
            continue;
        }
        for _ in next..number {
            video.push(&shown)?;
        }
        if let Some(picture) = picture {
            shown = video.prepare(&picture);
        }
        video.push(&shown)?;
        next = number + 1;
    }
    video.finish()?;
    Ok(next - first)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn dropped_frames_are_filled_and_late_or_resized_ones_do_no_harm() {
        let reel = Reel::start(Destination::Video(tempfile::tempfile().unwrap(), None), 30);
        for (number, width) in [(3, 64), (4, 64), (9, 65), (7, 64), (12, 200)] {
            reel.push(number, RgbImage::new(width, 48));
        }
        reel.hold_until(14);
        assert_eq!(reel.finish().unwrap(), 12);
    }
}
