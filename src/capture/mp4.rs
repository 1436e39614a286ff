//! H.264 in a fragmented MP4, which stays playable up to wherever it is cut short.

use std::{fs::File, io::Write};

use image::{DynamicImage, RgbImage, imageops};
use muxide::fragmented::{FragmentConfig, FragmentedMuxer};
use openh264::{
    OpenH264API,
    encoder::{
        BitRate, Encoder, EncoderConfig, FrameRate, FrameType, IntraFramePeriod,
        MatrixCoefficients, QpRange, RateControlMode, VuiConfig,
    },
    formats::{RgbSliceU8, YUVBuffer},
};

use super::{CaptureError, VIDEO_LIMIT};

/// Units of the file's clock in a frame.
const TICKS_PER_FRAME: u32 = 1000;
const BITS_PER_PIXEL: f32 = 0.25;
const SEQUENCE_PARAMETERS: u8 = 7;
const PICTURE_PARAMETERS: u8 = 8;

pub struct Mp4 {
    file: File,
    fps: u32,
    size: (u32, u32),
    encoder: Encoder,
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
        let bitrate = BITS_PER_PIXEL * (size.0 * size.1) as f32 * fps.clamp(24, 60) as f32;
        let (bitrate, mode, coarsest) = match kilobits {
            Some(kilobits) => (kilobits * 1000, RateControlMode::Bitrate, 45),
            None => (bitrate as u32, RateControlMode::Bufferbased, 24),
        };
        let config = EncoderConfig::new()
            .bitrate(BitRate::from_bps(bitrate))
            .rate_control_mode(mode)
            .qp(QpRange::new(16, coarsest))
            .max_frame_rate(FrameRate::from_hz(fps as f32))
            .intra_frame_period(IntraFramePeriod::from_num_frames(fps.max(2)))
            .skip_frames(false)
            // Two key frames in a row would leave a fragment of one, whose length the muxer guesses.
            .scene_change_detect(false)
            // The encoder's own conversion from RGB is BT.601, in the limited range.
            .vui(
                VuiConfig::srgb()
                    .matrix_coefficients(MatrixCoefficients::Smpte170M)
                    .full_range(false),
            );
        let encoder = Encoder::with_api_config(OpenH264API::from_source(), config)?;
        Ok(Self { file, fps, size, encoder, muxer: None, frames: 0 })
    }

    /// Converts a picture once, however often it is then pushed.
    pub fn prepare(&self, picture: &RgbImage) -> YUVBuffer {
        let (width, height) = self.size;
        let convert = |picture: &RgbImage| {
            YUVBuffer::from_rgb8_source(RgbSliceU8::new(
                picture.as_raw(),
                (width as usize, height as usize),
            ))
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

    pub fn push(&mut self, frame: &YUVBuffer) -> Result<(), CaptureError> {
        let stream = self.encoder.encode(frame)?;
        let is_key = stream.frame_type() == FrameType::IDR;
        let mut config = FragmentConfig::new(self.size.0, self.size.1, self.fps * TICKS_PER_FRAME);
        let mut sample = Vec::new();
        for layer in (0..stream.num_layers()).filter_map(|index| stream.layer(index)) {
            for unit in (0..layer.nal_count()).filter_map(|index| layer.nal_unit(index)) {
                // MP4 puts a length where the encoder puts a start code of zeros and a one.
                let unit = &unit[unit.iter().position(|byte| *byte == 1).map_or(0, |at| at + 1)..];
                match unit.first().map(|header| header & 0x1f) {
                    Some(SEQUENCE_PARAMETERS) => config.sps = unit.to_vec(),
                    Some(PICTURE_PARAMETERS) => config.pps = unit.to_vec(),
                    _ => {
                        sample.extend((unit.len() as u32).to_be_bytes());
                        sample.extend(unit);
                    }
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
    pub fn flush(&mut self) -> Result<(), CaptureError> {
        if let Some(segment) = self.muxer.as_mut().and_then(FragmentedMuxer::flush_segment) {
            self.file.write_all(&segment)?;
        }
        Ok(())
    }
}
