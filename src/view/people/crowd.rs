//! The buffer of records that `person.wesl` draws people from, rewritten every frame.

use bevy::{platform::collections::HashMap, prelude::*, render::storage::ShaderBuffer};

use super::{Activity, Appearance, Cue, Gait};
use crate::view::{
    Looks, Village,
    figure::{Bone, Figure, Frame, Skeleton, limb::dual_quaternion},
    looks::{PoseId, Stance},
    materials::buffer_of,
    portraits::Portraits,
    sketch::INDOORS,
};

/// The most people with a shape of their own, and the most drawn at all.
pub const MOST_NEAR: usize = 512;
const MOST_DRAWN: usize = 32_768;
/// The moments in a loop at which distant people are seen, and the most such poses in a frame.
const MOMENTS: f32 = 24.0;
const MOST_SHARED: usize = 2048;

/// An openness that `person.wesl` takes for a light of its own.
const FLOODLIT: f32 = 2.0;

/// Sixteen bytes, which is what the shader reads at a time.
type Row = [u32; 4];
/// A record starts with its bones' place, its openness and its colours. A near one goes on with
/// the face, and then the strengths of the morphs.
const COLOUR_ROWS: usize = 2;
const FACE_ROWS: usize = 5;
const MORPH_ROWS: usize = 20;
/// A bone is a dual quaternion.
const BONE_ROWS: usize = 2;

/// The most people that there can be to draw.
#[derive(Resource, Clone, Copy)]
pub struct Headcount(pub usize);

/// Enlarges the buffer when the village has outgrown it.
pub fn make_room(mut headcount: ResMut<Headcount>, village: Res<Village>) {
    let people = village.simulation.headcount();
    if people + Portraits::MOST > headcount.0 {
        *headcount = Headcount::with_room_for(people);
    }
}

impl Headcount {
    /// With some to spare, for newcomers and portraits.
    pub fn with_room_for(people: usize) -> Self {
        Self(people + 32)
    }

    fn rows(self) -> usize {
        let at_most = |most: usize| self.0.clamp(1, most);
        at_most(MOST_DRAWN) * COLOUR_ROWS
            + at_most(MOST_NEAR) * (FACE_ROWS + MORPH_ROWS + Bone::COUNT * BONE_ROWS)
            + at_most(MOST_SHARED) * Bone::MAJOR * BONE_ROWS
    }

    pub(in crate::view) fn bytes(self) -> usize {
        self.rows() * size_of::<Row>()
    }
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Clip {
    Pose(PoseId),
    Walk,
    Run,
}

pub struct Crowd {
    rows: Vec<Row>,
    room: usize,
    /// The row at which each moment of a clip has its bones.
    shared: HashMap<(Clip, u8), u32>,
    /// The morphs that are named for the mouth, the smile, the frown and the brows of a stance.
    expressive: [Option<usize>; 4],
}

impl Crowd {
    pub fn new(headcount: Headcount, figure: &Figure) -> Self {
        assert!(figure.shaping.0.len() <= MORPH_ROWS * 4, "there are too many morphs");
        Self {
            rows: Vec::with_capacity(headcount.rows()),
            room: headcount.rows(),
            shared: HashMap::new(),
            expressive: ["mouth", "smile", "frown", "brows"]
                .map(|name| figure.shaping.0.get_index_of(name)),
        }
    }

    /// Returns the record's row, or `None` if the buffer is full.
    pub fn add_near(
        &mut self,
        cue: &Cue,
        appearance: &Appearance,
        skeleton: &Skeleton,
        stance: &Stance,
        gaze: Vec2,
    ) -> Option<u32> {
        let bones = self.add_bones(&skeleton.bones);
        let record = self.add_colours(cue, appearance, bones);
        let expression = [stance.mouth, stance.smile, stance.frown, stance.brows];
        let [features, complexion, dress] = appearance.face;
        let face: [[f32; 4]; FACE_ROWS] =
            [[stance.eyes, gaze.x, gaze.y, 0.0], expression, features, complexion, dress];
        let mut strengths = [0.0; MORPH_ROWS * 4];
        strengths[..appearance.strengths.len()].copy_from_slice(&appearance.strengths);
        for (morph, strength) in self.expressive.into_iter().zip(expression) {
            morph.into_iter().for_each(|morph| strengths[morph] += strength.clamp(-1.0, 1.0));
        }
        self.rows.extend_from_slice(bytemuck::cast_slice(&face));
        self.rows.extend_from_slice(bytemuck::cast_slice(&strengths));
        (self.rows.len() <= self.room).then_some(record)
    }

    pub fn add_distant(
        &mut self,
        cue: &Cue,
        appearance: &Appearance,
        looks: &Looks,
    ) -> Option<u32> {
        let (clip, phase) = match cue.activity {
            Activity::Posed(pose) => {
                let loops = cue.seconds / f64::from(looks.pose(pose).seconds);
                (Clip::Pose(pose), loops.rem_euclid(1.0) as f32)
            }
            Activity::Moving { metres, speed } => {
                let gait = appearance.gait(speed, 0.0);
                (if gait.is_running { Clip::Run } else { Clip::Walk }, gait.phase(metres))
            }
        };
        let moment = (phase * MOMENTS) as u8;
        let bones = self.shared.get(&(clip, moment)).copied().unwrap_or_else(|| {
            let phase = f32::from(moment) / MOMENTS;
            let stance = match clip {
                Clip::Pose(pose) => looks.pose(pose).at((phase * looks.pose(pose).seconds).into()),
                Clip::Walk | Clip::Run => Gait::plain(clip == Clip::Run).stance(phase),
            };
            let skeleton = Skeleton::new(&stance, &Frame::modelled(), [None; 2]);
            let bones = self.add_bones(&skeleton.bones[..Bone::MAJOR]);
            self.shared.insert((clip, moment), bones);
            bones
        });
        let record = self.add_colours(cue, appearance, bones);
        (self.rows.len() <= self.room).then_some(record)
    }

    fn add_bones(&mut self, bones: &[Isometry3d]) -> u32 {
        let first = self.rows.len() as u32;
        let parts = bones.iter().copied().flat_map(dual_quaternion);
        self.rows.extend(parts.map(|part| part.to_array().map(f32::to_bits)));
        first
    }

    fn add_colours(&mut self, cue: &Cue, appearance: &Appearance, bones: u32) -> u32 {
        let openness = match (cue.is_floodlit, cue.indoors) {
            (true, _) => FLOODLIT,
            (_, true) => INDOORS,
            _ => 1.0,
        };
        let [skin, hair, cloth, trim, wrap, iris] = appearance.colours;
        self.rows.extend([[bones, openness.to_bits(), skin, hair], [cloth, trim, wrap, iris]]);
        (self.rows.len() - COLOUR_ROWS) as u32
    }

    pub fn into_buffer(self) -> ShaderBuffer {
        buffer_of(self.rows, self.room * size_of::<Row>())
    }
}
