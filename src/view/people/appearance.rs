//! What a villager's genes make of the shared figure.

use bevy::prelude::*;

use super::{
    body::Outfit,
    figure::{Dye, Morph},
    skeleton::{Proportions, STATURE},
};
use crate::{
    genetics::Sex,
    sim::Villager,
    view::{noise::ramp, sketch::rgb},
};

/// Undyed linen and wool, hide, and ochre, in the order of the `cloth_tint` gene. None is near
/// the colour of skin, which would look like no clothes at all.
const CLOTHS: [u32; 6] = [0x4c4238, 0xd8ccb0, 0xbfa858, 0xded3ba, 0x8c3630, 0xc9bb9a];
const TRIMS: [u32; 5] = [0x9c4630, 0x4a3a2c, 0xb5853c, 0x7d3a2e, 0x6a6e48];

pub struct Appearance {
    pub outfit: Outfit,
    pub scale: f32,
    pub proportions: Proportions,
    /// Colours by [`Dye`], with the strength of each [`Morph`] in `w`.
    pub looks: [Vec4; 6],
}

impl Appearance {
    pub fn of(villager: &Villager) -> Self {
        let factor = |gene| villager.gene(gene).unwrap_or(1.0).clamp(0.6, 1.5);
        let share = |gene| villager.gene(gene).unwrap_or(0.5).clamp(0.0, 1.0);
        let is_woman = villager.sex() == Sex::Female;
        let by_sex = |man: f32, woman: f32| if is_woman { woman } else { man };
        let age = f32::from(villager.age());
        let grown = 0.45.lerp(1.0, (age / 17.0).min(1.0));

        // The gene's leading digit picks the cloth and the next picks the trim, so that a narrow
        // range of it still dresses a village in many colours.
        let tint = share("cloth_tint");
        let pick =
            |colours: &[u32], turns: f32| rgb(colours[(tint * turns) as usize % colours.len()]);
        let beard = by_sex(ramp(0.3, 0.8, share("beard")), 0.0) * f32::from(age > 17.0);
        let hair = rgb(0x1a130f)
            .lerp(rgb(0x4a2f1c), share("hair_shade"))
            .lerp(rgb(0x9a948c), 0.8 * ramp(45.0, 70.0, age));

        let mut looks = [Vec4::new(1.0, 1.0, 1.0, 0.0); 6];
        for (dye, colour) in [
            (Dye::Skin, rgb(0xba8862).lerp(rgb(0x80553a), share("skin_tone"))),
            (Dye::Hair, hair),
            (Dye::Cloth, pick(&CLOTHS, 14.0)),
            (Dye::Trim, pick(&TRIMS, 57.0)),
        ] {
            looks[dye as usize] = colour.extend(0.0);
        }
        for (morph, strength) in [
            (Morph::Nose, factor("nose") - by_sex(1.0, 1.08)),
            (
                Morph::LongHair,
                by_sex(
                    0.65 * ramp(0.35, 1.0, share("hair_length")),
                    0.6 + 0.5 * share("hair_length"),
                ),
            ),
            (Morph::Beard, if beard > 0.0 { 0.4 + 0.6 * beard } else { 0.0 }),
            (Morph::Stubble, f32::from(beard > 0.0)),
        ] {
            looks[morph as usize].w = strength;
        }
        Self {
            outfit: match (is_woman, (tint * 131.0) as u32 % 2) {
                (true, _) => Outfit::Dress,
                (false, 0) => Outfit::Kilt,
                (false, _) => Outfit::Shawl,
            },
            scale: villager.gene("stature").unwrap_or(STATURE).clamp(0.5, 2.5) / STATURE
                * by_sex(1.0, 0.94)
                * grown,
            proportions: Proportions {
                girth: factor("build") * by_sex(1.04, 0.96),
                shoulders: factor("shoulders").sqrt() * by_sex(1.02, 0.93),
                hips: factor("hips").sqrt() * by_sex(0.96, 1.04),
                head: factor("head_size").sqrt() * 1.03 / grown.sqrt(),
                legs: factor("leg_length").sqrt(),
            },
            looks,
        }
    }
}
