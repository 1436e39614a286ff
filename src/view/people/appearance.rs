//! What a person's genes, sex, age and standing make of the shared figure.

use bevy::{curve::UnevenSampleAutoCurve, prelude::*};

use super::{Gait, Likeness};
use crate::{
    content::Scene,
    view::{
        figure::{
            Bone, Figure, Frame, Level, Outfit, STATURE, Silhouette, Skeleton, Stuff, Tailoring,
        },
        looks::{Colour, Stance},
        noise::ramp,
        sketch::rgb,
    },
};

/// Height at each age, as a share of a grown person's.
const GROWTH: [(f32, f32); 7] =
    [(0.0, 0.32), (2.0, 0.52), (4.0, 0.62), (8.0, 0.77), (13.0, 0.92), (17.0, 1.0), (80.0, 0.98)];
/// A woman's height, against that of a man with her genes.
const WOMAN: f32 = 0.935;

pub struct Appearance {
    pub frame: Frame,
    pub outfit: Outfit,
    pub silhouette: Silhouette,
    /// Of each morph.
    pub strengths: Vec<f32>,
    /// Skin, hair, three cloths and the iris, as `person.wesl` unpacks them.
    pub(super) colours: [u32; 6],
    /// The figures that `face.wesl` paints the face from.
    pub(super) face: [[f32; 4]; 3],
    /// The smile of their face at rest.
    pub(super) cheer: f32,
    pub(super) favours_left: bool,
    old: f32,
}

impl Appearance {
    pub fn new(who: &Likeness, scene: &Scene, figure: &Figure) -> Self {
        let of = |name: &str| who.trait_named(scene, name);
        let share = |name: &str| 0.5 + 0.5 * of(name);
        let whim = |name: &str| who.whim(name);
        let (age, old, man) = (f32::from(who.age), of("old"), of("man"));

        let strengths = figure.shaping.strengths(&of);
        let mut frame = figure.frame(&strengths);
        let growth = UnevenSampleAutoCurve::new(GROWTH).expect("there are ages enough");
        let height = who.gene(scene, "stature").unwrap_or(STATURE).clamp(0.5, 2.5)
            * growth.sample_clamped(age)
            * 1.0.lerp(WOMAN, of("woman"));
        frame.scale = height / frame.height();
        frame.stoop = old * old * (22.0 - 9.0 * of("posture")) - 3.0 * of("posture");

        let skin = rgb(0xa88160).lerp(rgb(0x7a563f), share("skin_tone"))
            * Vec3::ONE.lerp(Vec3::new(1.04, 0.975, 0.95), of("skin_warmth"));
        let hair = rgb(0x443022).lerp(rgb(0x16110f), share("hair_shade").sqrt())
            + Vec3::new(0.03, 0.006, 0.0) * share("hair_red").powi(2);
        let grey = ramp(42.0, 74.0, age + 12.0 * of("greying"));
        let iris = rgb(0x735428).lerp(rgb(0x2a180f), share("eye_colour").sqrt());
        let pick = |name: &str, colours: &[Colour]| {
            colours[((0.5 + 0.5 * whim(name)) * colours.len() as f32) as usize % colours.len()].0
        };
        let wardrobe = &figure.wardrobe;
        let colours = [
            skin,
            hair.lerp(rgb(0xb0aaa2), grey * grey),
            pick("cloth", &wardrobe.cloths),
            pick("trim", &wardrobe.trims),
            pick("wrap", &wardrobe.wraps),
            iris,
        ];
        let outfit = who.outfit(scene, wardrobe);
        Self {
            frame,
            outfit,
            silhouette: figure.silhouette(outfit),
            strengths,
            colours: colours.map(pack),
            face: [
                [
                    of("eye_opening") + 0.7 * of("child") - 0.9 * old - 0.3 * man,
                    of("eye_tilt") - 0.5 * old,
                    0.7 * of("brow_thickness") + 0.8 * man - 0.5 * of("child") - 0.3,
                    of("brow_arch") + 0.4 * of("woman") - 0.3 * man,
                ],
                [
                    share("lip_colour") * (1.0 - 0.5 * man),
                    man * share("beard"),
                    ((age - 24.0) / 48.0).clamp(0.0, 1.0),
                    share("freckles"),
                ],
                [grey, share("hair_curl"), 0.5 + 0.5 * whim("border"), of("woman")],
            ],
            cheer: 0.42 + 0.5 * whim("cheer") + 0.2 * of("child"),
            favours_left: whim("side") > 0.0,
            old,
        }
    }

    pub fn tailoring(&self, level: Level) -> Tailoring {
        if level < Level::DISTANT {
            Tailoring::Own(level, self.outfit)
        } else {
            Tailoring::Distant(level, self.silhouette)
        }
    }

    /// Metres.
    pub fn height(&self) -> f32 {
        self.frame.height() * self.frame.scale
    }

    /// Where their eyes are as they stand, and the height of their head, in metres.
    pub fn head(&self) -> (Vec3, f32) {
        let eyes = Vec3::from(Skeleton::outlook(&Stance::STANDING, &self.frame).translation);
        let size = 1.3 * (self.frame.height() - self.frame.joint(Bone::HEAD).y);
        (eyes * self.frame.scale, size * self.frame.scale)
    }

    /// The length of their legs in the world, against the modelled ones.
    pub fn legs(&self) -> f32 {
        self.frame.legs() * self.frame.scale
    }

    /// At `speed` metres a second.
    pub fn gait(&self, speed: f32, tiredness: f32) -> Gait {
        Gait::new(speed, self.legs(), self.old, tiredness)
    }

    /// Linear colour.
    pub fn colour(&self, stuff: Stuff) -> Vec3 {
        let bytes = self.colours[(stuff as usize).min(Stuff::Wrap as usize)].to_le_bytes();
        (Vec4::from(bytes.map(f32::from)).xyz() / 255.0).powf(2.0)
    }
}

/// A byte for the square root of each channel, which spends them where the eye can tell.
fn pack(colour: Vec3) -> u32 {
    u32::from_le_bytes((colour.map(f32::sqrt) * 255.0).round().extend(0.0).as_u8vec4().into())
}
