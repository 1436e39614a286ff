//! A near person from frame to frame: easing between poses, planted feet, glances and the face.

use bevy::prelude::*;

use super::{Activity, Appearance, Cue, Gait, Holding, footing, gait::Tread};
use crate::view::{
    Looks,
    figure::{Side, Skeleton},
    looks::{PoseId, Stance},
    noise::{ramp, smooth},
    sketch::turn_to,
};

/// Seconds on screen that a change of pose takes; getting under way is quicker.
const CHANGE: f32 = 0.7;
const SETTING_OFF: f32 = 0.35;
/// How quickly a body swings round to a new heading, and a head to a new sight, per second.
const TURN_RATE: f32 = 8.0;
const GLANCE_RATE: f32 = 6.0;
/// The furthest that the head turns, in degrees: down and to a side.
const NECK_RANGE: Vec2 = Vec2::new(28.0, 58.0);
/// The share of its swing after which a foot has chosen where it comes down.
const AIMED: f32 = 0.8;
/// The furthest that a planted foot is left from where the gait would have it, in metres.
const LONGEST_SLIP: f32 = 0.22;

/// What is being done, without how far along it is.
#[derive(Clone, Copy, PartialEq)]
enum Manner {
    Posed(PoseId),
    Moving(Gait),
}

/// Kept only while someone is near; on coming near they start settled.
pub struct Motion {
    /// Where the eyes look, in radians to the left and up.
    pub gaze: Vec2,
    manner: Manner,
    holding: Holding,
    stance: Option<Stance>,
    /// The stance when the manner changed, and the seconds since.
    leaving: Option<(Stance, f32)>,
    turn: Quat,
    /// Where the head is turned to in degrees, down and to the left, and how fully in `z`.
    glance: Vec3,
    /// For each foot, where in the world it came down, and how far that is from the gait's place.
    footprints: [(Option<Vec3>, Vec3); 2],
}

impl Manner {
    fn of(cue: &Cue, appearance: &Appearance) -> Self {
        match cue.activity {
            Activity::Posed(pose) => Self::Posed(pose),
            Activity::Moving { speed, .. } => Self::Moving(appearance.gait(speed, cue.tiredness)),
        }
    }

    /// A gait is kept to the end of a walk, since a new length of stride would jolt the feet.
    fn goes_on_as(self, other: Self) -> bool {
        match (self, other) {
            (Self::Moving(this), Self::Moving(other)) => this.is_running == other.is_running,
            _ => self == other,
        }
    }
}

impl Motion {
    pub fn settled(cue: &Cue, appearance: &Appearance) -> Self {
        Self {
            gaze: Vec2::ZERO,
            manner: Manner::of(cue, appearance),
            holding: cue.holding,
            stance: None,
            leaving: None,
            turn: turn_to(cue.facing),
            glance: Vec3::ZERO,
            footprints: default(),
        }
    }

    /// The stance and the turn of the body, `seconds` after the last.
    pub fn follow(
        &mut self,
        cue: &Cue,
        appearance: &Appearance,
        looks: &Looks,
        seconds: f32,
    ) -> (Stance, Quat) {
        let manner = Manner::of(cue, appearance);
        if !self.manner.goes_on_as(manner) || self.holding != cue.holding {
            (self.manner, self.holding) = (manner, cue.holding);
            self.leaving = self.stance.map(|stance| (stance, 0.0));
            self.footprints = default();
        }
        self.turn.smooth_nudge(&turn_to(cue.facing), TURN_RATE, seconds);

        let (stance, change) = match (self.manner, cue.activity) {
            (Manner::Moving(gait), Activity::Moving { metres, .. }) => {
                let phase = gait.phase(metres);
                let mut stance = gait.stance(phase);
                let [left, right] = self.slips(
                    Side::BOTH.map(|side| gait.tread(side, phase)),
                    cue.feet,
                    appearance.legs(),
                );
                stance.left_foot += left;
                stance.right_foot += right;
                (stance, SETTING_OFF)
            }
            (Manner::Posed(pose), _) => {
                let stance = looks.pose(pose).at(cue.seconds);
                let is_free = looks.pose(pose).either_way && cue.holding.props == [None; 2];
                (
                    if is_free && appearance.favours_left { stance.mirrored() } else { stance },
                    CHANGE,
                )
            }
            (Manner::Moving(_), _) => unreachable!("the manner follows the cue"),
        };
        let mut stance = cue.holding.bear(stance, looks, cue.seconds);
        if let Some((left, since)) = &mut self.leaving {
            *since += seconds;
            stance = left.blend(&stance, ramp(0.0, change, *since));
        }
        let is_first = self.stance.replace(stance).is_none();

        self.glance(&mut stance, cue, appearance, if is_first { f32::MAX } else { seconds });
        emote(&mut stance, cue, appearance);
        footing::plant(stance, self.turn, cue.slope)
    }

    /// How far each foot must be moved to stay in its footprint through a turn or a sidestep.
    fn slips(&mut self, treads: [Tread; 2], feet: Vec3, legs: f32) -> [Vec3; 2] {
        [0, 1].map(|foot| {
            let (Tread { landing, swung, .. }, (print, slip)) =
                (treads[foot], &mut self.footprints[foot]);
            if swung > 0.0 && swung < AIMED {
                *print = None;
                return *slip * ramp(AIMED, 0.0, swung);
            }
            let here = (feet + self.turn * landing * legs).with_y(0.0);
            let behind = *print.get_or_insert(here) - here;
            *slip = (self.turn.conjugate() * behind / legs).clamp_length_max(LONGEST_SLIP);
            *slip
        })
    }

    /// The eyes go to a sight at once, and the head follows as far as the pose lets it.
    fn glance(&mut self, stance: &mut Stance, cue: &Cue, appearance: &Appearance, seconds: f32) {
        let sight = cue.looking_at.and_then(|point| {
            let local = self.turn.conjugate() * (point - cue.feet) / appearance.frame.scale;
            let toward =
                Skeleton::outlook(stance, &appearance.frame).inverse_transform_point(local);
            let angles =
                Vec2::new((-toward.y).atan2(toward.xz().length()), toward.x.atan2(toward.z));
            // A bowed back's own lift of the head is already in the skeleton.
            let degrees = angles.map(f32::to_degrees) + Vec2::X * 0.85 * appearance.frame.stoop;
            (degrees.y.abs() < NECK_RANGE.y + 30.0).then_some(degrees)
        });
        let wanted = sight.map_or(self.glance.with_z(0.0), |degrees| {
            (degrees * 0.8).clamp(-NECK_RANGE, NECK_RANGE).extend(stance.attention)
        });
        self.glance.smooth_nudge(&wanted, GLANCE_RATE, seconds);
        // Half of the pose's own nodding is kept.
        let turned = self.glance.xy() + stance.head * Vec2::new(0.5, 0.15) * stance.speech.max(0.3);
        stance.head = stance.head.lerp(turned, self.glance.z);

        let wander = |salt| smooth(Vec2::new((cue.seconds * 0.6).floor() as f32, 0.0), salt) - 0.5;
        let idle = Vec2::new(0.25 * stance.head.x + 5.0 * wander(1), 16.0 * wander(2));
        let eyes = sight.map_or(idle, |degrees| idle.lerp(degrees - stance.head, stance.attention));
        self.gaze =
            Vec2::new(eyes.y.clamp(-26.0, 26.0), (-eyes.x).clamp(-16.0, 12.0)).map(f32::to_radians);
    }
}

/// Adds breath, blinks, speech and feeling to a stance.
fn emote(stance: &mut Stance, cue: &Cue, appearance: &Appearance) {
    let (shown, strength) = cue.feeling;
    let awake = stance.eyes;
    stance.eyes *= 1.0 + shown.eyes * strength;
    stance.smile += (shown.smile * strength + appearance.cheer * (1.0 - strength)) * awake;
    stance.frown += shown.frown * strength * awake;
    stance.brows += shown.brows * strength * awake;
    let time = (cue.seconds % 3600.0) as f32;
    let syllables = ramp(0.25, 0.85, smooth(Vec2::new(time * 9.0, 0.0), 3));
    stance.mouth += shown.mouth * strength * awake + 0.55 * stance.speech * syllables;
    stance.eyes *= ramp(0.03, 0.11, (time % 4.3 - 4.1).abs());
}
