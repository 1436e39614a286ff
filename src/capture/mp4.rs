//! H.264 in a fragmented MP4, which stays playable up to wherever it is cut short.

use std::{fs::File, io::Write, sync::Arc};

use image::{DynamicImage, RgbImage, imageops};
use muxide::fragmented::{FragmentConfig, FragmentedMuxer};
use openh264::formats::{RgbSliceU8, YUVBuffer};

use super::{
    CaptureError, VIDEO_LIMIT,
    h264::{Coded, Encoders},
};

/// Units of the file's clock in a frame.
const TICKS_PER_FRAME: u32 = 1000;
const SEQUENCE_PARAMETERS: u8 = 7;
const PICTURE_PARAMETERS: u8 = 8;

pub struct Mp4 {
    file: File,
    fps: u32,
    size: (u32, u32),
    encoders: Encoders,
    /// Made from the parameter sets that come with the first frame.
    muxer: Option<FragmentedMuxer>,
    frames: u64,
}

impl Mp4 {
    /// The video is as near to `size` as the limit and H.264's even sides allow.
    pub fn new(
        file: File,
        size: (u32, u32),
        fps: u32,
        kilobits: Option<u32>,
    ) -> Result<Self, CaptureError> {
        let shrink = (VIDEO_LIMIT.x as f32 / size.0 as f32)
            .min(VIDEO_LIMIT.y as f32 / size.1 as f32)
            .min(1.0);
        let fit = |side: u32| ((side as f32 * shrink) as u32 & !1).max(16);
        let size = (fit(size.0), fit(size.1));
        let encoders = Encoders::start(size, fps, kilobits)?;
        Ok(Self { file, fps, size, encoders, muxer: None, frames: 0 })
    }

    /// Converts a picture once, however often it is then pushed.
    pub fn prepare(&self, picture: &RgbImage) -> Arc<YUVBuffer> {
        let (width, height) = self.size;
        let convert = |picture: &RgbImage| {
            let pixels = RgbSliceU8::new(picture.as_raw(), (width as usize, height as usize));
            Arc::new(YUVBuffer::from_rgb8_source(pixels))
        };
        if picture.dimensions() == self.size {
            convert(picture)
        } else if (picture.width() & !1, picture.height() & !1) == self.size {
            convert(&imageops::crop_imm(picture, 0, 0, width, height).to_image())
        } else {
            // A window that was resized fills the frame, and keeps its proportions.
            let picture = DynamicImage::from(picture.clone());
            convert(
                &picture.resize_to_fill(width, height, imageops::FilterType::Triangle).into_rgb8(),
            )
        }
    }

    pub fn push(&mut self, frame: &Arc<YUVBuffer>) -> Result<(), CaptureError> {
        self.encoders.give(frame.clone());
        while let Some(coded) = self.encoders.take(false)? {
            self.write(coded)?;
        }
        Ok(())
    }

    pub fn finish(mut self) -> Result<(), CaptureError> {
        while let Some(coded) = self.encoders.take(true)? {
            self.write(coded)?;
        }
        self.flush()
    }

    fn write(&mut self, Coded { is_key, units }: Coded) -> Result<(), CaptureError> {
        let mut config = FragmentConfig::new(self.size.0, self.size.1, self.fps * TICKS_PER_FRAME);
        let mut sample = Vec::new();
        for unit in units {
            match unit.first().map(|header| header & 0x1f) {
                Some(SEQUENCE_PARAMETERS) => config.sps = unit,
                Some(PICTURE_PARAMETERS) => config.pps = unit,
                _ => {
                    sample.extend((unit.len() as u32).to_be_bytes());
                    sample.extend(unit);
                }
            }
        }
        if is_key {
            self.flush()?;
        }
        let muxer = match &mut self.muxer {
            Some(muxer) => muxer,
            None => {
                let muxer = self.muxer.insert(FragmentedMuxer::new(config)?);
                self.file.write_all(&muxer.init_segment())?;
                muxer
            }
        };
        let time = self.frames * u64::from(TICKS_PER_FRAME);
        self.frames += 1;
        Ok(muxer.write_video(time, time, &sample, is_key)?)
    }

    /// Writes out the frames since the last key frame.
    fn flush(&mut self) -> Result<(), CaptureError> {
        if let Some(segment) = self.muxer.as_mut().and_then(FragmentedMuxer::flush_segment) {
            self.file.write_all(&segment)?;
        }
        Ok(())
    }
}
