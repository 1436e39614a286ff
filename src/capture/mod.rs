//! Stills, video and tours, from the window or with none.

mod errands;
mod family;
mod h264;
mod kiosk;
mod mp4;
mod recorder;
mod reel;
mod sheet;
mod studio;
pub mod tour;

use bevy::prelude::*;
use image::RgbImage;

pub use errands::Errands;
pub use kiosk::Kiosk;
pub use recorder::{Recorder, encode, plugin};
pub use reel::{Destination, Reel};
pub use sheet::{Sheet, SheetError};
pub use studio::{Studio, windowless};
pub use tour::{Director, Tour};

/// The name under which the panel leaves, with egui, the part of the screen that it does not cover.
pub const FREE_AREA: &str = "free area";

/// The largest still and the largest video, in pixels.
pub const STILL_LIMIT: UVec2 = UVec2::splat(8192);
pub const VIDEO_LIMIT: UVec2 = UVec2::new(3840, 2160);

#[derive(Debug, thiserror::Error)]
pub enum CaptureError {
    #[error("the renderer failed: {0}")]
    Renderer(String),
    #[error("the video encoder failed: {0}")]
    Encoder(#[from] openh264::Error),
    #[error("the video could not be put together: {0}")]
    Muxer(#[from] muxide::fragmented::FragmentedError),
    #[error(transparent)]
    Picture(#[from] image::ImageError),
    #[error(transparent)]
    File(#[from] std::io::Error),
}

fn to_picture(image: Image) -> Result<RgbImage, CaptureError> {
    match image.try_into_dynamic() {
        Ok(picture) => Ok(picture.into_rgb8()),
        Err(error) => Err(CaptureError::Renderer(error.to_string())),
    }
}
