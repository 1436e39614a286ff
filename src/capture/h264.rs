//! Encodes H.264 on several threads. Each has an encoder of its own, and takes its turn at the
//! stretch from one key frame to the next.

use std::sync::{
    Arc,
    mpsc::{Receiver, SyncSender, TryRecvError, channel, sync_channel},
};

use openh264::{
    OpenH264API,
    encoder::{
        BitRate, Encoder, EncoderConfig, FrameRate, FrameType, IntraFramePeriod,
        MatrixCoefficients, QpRange, RateControlMode, VuiConfig,
    },
    formats::YUVBuffer,
};

use super::CaptureError;

const BITS_PER_PIXEL: f32 = 0.25;
/// The most bytes of pictures that wait for the threads.
const BACKLOG: usize = 768 << 20;

/// One frame's units, without their start codes.
pub struct Coded {
    pub is_key: bool,
    pub units: Vec<Vec<u8>>,
}

struct Lane {
    pictures: SyncSender<Arc<YUVBuffer>>,
    coded: Receiver<Result<Coded, openh264::Error>>,
}

pub struct Encoders {
    lanes: Vec<Lane>,
    /// Frames from one key frame to the next.
    stretch: usize,
    given: usize,
    taken: usize,
}

impl Encoders {
    pub fn start(size: (u32, u32), fps: u32, kilobits: Option<u32>) -> Result<Self, CaptureError> {
        let (pixels, stretch) = ((size.0 * size.1) as usize, fps.max(2) as usize);
        let bitrate = BITS_PER_PIXEL * pixels as f32 * fps.clamp(24, 60) as f32;
        let (bitrate, mode, coarsest) = match kilobits {
            Some(kilobits) => (kilobits * 1000, RateControlMode::Bitrate, 45),
            None => (bitrate as u32, RateControlMode::Bufferbased, 24),
        };
        let config = EncoderConfig::new()
            .bitrate(BitRate::from_bps(bitrate))
            .rate_control_mode(mode)
            .qp(QpRange::new(16, coarsest))
            .max_frame_rate(FrameRate::from_hz(fps as f32))
            .intra_frame_period(IntraFramePeriod::from_num_frames(stretch as u32))
            .skip_frames(false)
            // Any other key frame would put the turns out of step, and could leave a fragment of
            // one frame, whose length the muxer guesses.
            .scene_change_detect(false)
            // The encoder's own conversion from RGB is BT.601, in the limited range.
            .vui(
                VuiConfig::srgb()
                    .matrix_coefficients(MatrixCoefficients::Smpte170M)
                    .full_range(false),
            );
        // The next thread can start only once the last has been handed its whole stretch.
        let count =
            (BACKLOG / (stretch * pixels * 3 / 2)).clamp(1, 1 + rayon::current_num_threads() / 2);
        let queue = if count > 1 { stretch } else { 1 };
        let lanes = (0..count).map(|_| Lane::start(config, queue)).collect::<Result<_, _>>()?;
        Ok(Self { lanes, stretch, given: 0, taken: 0 })
    }

    /// Waits while the thread whose turn it is has no room.
    pub fn give(&mut self, picture: Arc<YUVBuffer>) {
        // A thread that has died is reported by `take`.
        self.lane_of(self.given).pictures.send(picture).ok();
        self.given += 1;
    }

    /// The next frame in order, if it is ready or worth waiting for.
    pub fn take(&mut self, is_patient: bool) -> Result<Option<Coded>, CaptureError> {
        let coded = &self.lane_of(self.taken).coded;
        let next = if is_patient && self.taken < self.given {
            coded.recv().map_err(Into::into)
        } else {
            coded.try_recv()
        };
        match next {
            Ok(frame) => {
                self.taken += 1;
                Ok(Some(frame?))
            }
            Err(TryRecvError::Empty) => Ok(None),
            Err(TryRecvError::Disconnected) => Err(openh264::Error::msg("it has stopped").into()),
        }
    }

    fn lane_of(&self, frame: usize) -> &Lane {
        &self.lanes[frame / self.stretch % self.lanes.len()]
    }
}

impl Lane {
    fn start(config: EncoderConfig, queue: usize) -> Result<Self, openh264::Error> {
        let mut encoder = Encoder::with_api_config(OpenH264API::from_source(), config)?;
        let (pictures, waiting) = sync_channel::<Arc<YUVBuffer>>(queue);
        let (done, coded) = channel();
        std::thread::spawn(move || {
            waiting.iter().try_for_each(|picture| done.send(encode(&mut encoder, &picture))).ok();
        });
        Ok(Self { pictures, coded })
    }
}

fn encode(encoder: &mut Encoder, picture: &YUVBuffer) -> Result<Coded, openh264::Error> {
    let stream = encoder.encode(picture)?;
    let mut units = Vec::new();
    for layer in (0..stream.num_layers()).filter_map(|index| stream.layer(index)) {
        for unit in (0..layer.nal_count()).filter_map(|index| layer.nal_unit(index)) {
            // A start code is zeros and a one.
            let start = unit.iter().position(|byte| *byte == 1).map_or(0, |at| at + 1);
            units.push(unit[start..].to_vec());
        }
    }
    Ok(Coded { is_key: stream.frame_type() == FrameType::IDR, units })
}
