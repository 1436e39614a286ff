//! What a person's genes, sex, age and standing make of the shared figure.

use bevy::{math::curve::UnevenSampleAutoCurve, prelude::*};
use rand::RngExt;

use super::Gait;
use crate::{
    content::{Founder, RoleId, Scene, Seed},
    genetics::{Genome, Sex},
    sim::Villager,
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
/// The age at which founders are drawn.
const PRIME: u8 = 30;

/// All that someone's looks come from.
#[derive(Clone)]
pub struct Likeness {
    pub genome: Genome,
    pub sex: Sex,
    /// Years.
    pub age: u8,
    pub role: Option<RoleId>,
    /// From 0 to 1.
    pub standing: f32,
    /// Decides their taste in dress.
    pub taste: Seed,
}

impl Likeness {
    /// Standing comes with years, and in part by chance of birth that a household shares.
    pub fn of(villager: &Villager, scene: &Scene) -> Self {
        let house = scene.seed.named("standing").numbered(villager.home().0.into());
        let years = ramp(15.0, 65.0, villager.age().into());
        Self {
            genome: villager.genome().clone(),
            sex: villager.sex(),
            age: villager.age(),
            role: Some(villager.role()),
            standing: years.midpoint(house.stream().random()),
            taste: scene.seed.named("taste").numbered(villager.id().0.into()),
        }
    }

    pub fn of_founder(founder: &Founder, scene: &Scene) -> Self {
        Self {
            genome: Genome::of(founder),
            sex: founder.sex,
            age: PRIME,
            role: None,
            standing: 1.0,
            taste: scene.seed.named("taste").named(&founder.name),
        }
    }

    fn gene(&self, scene: &Scene, name: &str) -> Option<f32> {
        scene.genetics.genes.id(name).map(|gene| self.genome.value(gene))
    }

    /// A trait by the name that the files of looks use: a gene from -1 to 1, or else from 0 to 1.
    fn trait_named(&self, scene: &Scene, name: &str) -> f32 {
        let (age, male) = (f32::from(self.age), f32::from(self.sex == Sex::Male));
        match name {
            "always" => 1.0,
            "male" => male,
            "female" => 1.0 - male,
            "man" => male * ramp(12.0, 21.0, age),
            "woman" => (1.0 - male) * ramp(11.0, 19.0, age),
            "child" => ((17.0 - age) / 13.0).max(0.0),
            "old" => ramp(35.0, 76.0, age),
            "standing" => self.standing,
            _ => match name.strip_prefix("role:") {
                Some(role) => f32::from(self.role.is_some_and(|own| scene.roles.name(own) == role)),
                None => self.gene(scene, name).map_or(0.0, |at| (2.0 * at - 1.0).clamp(-1.0, 1.0)),
            },
        }
    }
}

pub struct Appearance {
    pub frame: Frame,
    pub outfit: Outfit,
    pub silhouette: Silhouette,
    /// Of each morph.
    pub strengths: Vec<f32>,
    /// Skin, hair, three cloths and the iris, as `person.wgsl` unpacks them.
    pub(super) colours: [u32; 6],
    /// The figures that `face.wgsl` paints the face from.
    pub(super) face: [[f32; 4]; 3],
    /// The smile of their face at rest.
    pub(super) cheer: f32,
    old: f32,
}

impl Appearance {
    pub fn new(who: &Likeness, scene: &Scene, figure: &Figure) -> Self {
        let of = |name: &str| who.trait_named(scene, name);
        let share = |name: &str| 0.5 + 0.5 * of(name);
        let whim = |name: &str| who.taste.named(name).stream().random_range(-1.0..1.0_f32);
        let (age, old, man) = (f32::from(who.age), of("old"), of("man"));

        let strengths = figure.shaping.strengths(&of);
        let mut frame = figure.frame(&strengths);
        let growth = UnevenSampleAutoCurve::new(GROWTH).expect("there are ages enough");
        let height = who.gene(scene, "stature").unwrap_or(STATURE).clamp(0.5, 2.5)
            * growth.sample_clamped(age)
            * 1.0.lerp(WOMAN, of("woman"));
        frame.scale = height / frame.height();
        frame.stoop = old * old * (22.0 - 9.0 * of("posture")) - 3.0 * of("posture");

        let skin = rgb(0xad8664).lerp(rgb(0x79553e), share("skin_tone"))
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
        let outfit = wardrobe.choose(&of, whim);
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
                    old,
                    share("freckles"),
                ],
                [grey, share("hair_curl"), 0.5 + 0.5 * whim("border"), of("woman")],
            ],
            cheer: 0.3 + 0.25 * whim("cheer"),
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
