//! What covers the land at each point: its colour, and the plants that grow there.

use std::sync::{Arc, OnceLock};

use bevy::prelude::*;

use super::wear::{Marks, Wear};
use crate::{
    content::Ground,
    settlement::{Settlement, Terrain},
    view::{
        noise::{lattice, ramp, smooth},
        plants::Plant,
        sketch::rgb,
    },
};

/// Larger tiles are too coarse to show paths.
const LAST_WORN_LEVEL: u8 = 3;
/// The sides of an outlying plot, in metres.
const PLOT: Vec2 = Vec2::new(34.0, 23.0);

pub struct Cover {
    settlement: Arc<Settlement>,
    /// For each quarter, worked out when first seen from near.
    wear: Vec<OnceLock<Wear>>,
}

/// Shares from 0 to 1, except for `shore`.
struct Patch {
    /// Metres from the water.
    shore: f32,
    marks: Marks,
    /// The mound and its yards.
    settled: f32,
    pasture: f32,
    tilled: f32,
    clay: f32,
    /// Far enough from the village for scenery that the model knows nothing of.
    outlying: f32,
    grove: f32,
    /// How far inside an outlying plot, and which crop it bears.
    plot: (f32, f32),
}

impl Patch {
    fn green(&self, point: Vec2) -> f32 {
        let damp = ramp(130.0, 0.0, self.shore);
        let patchy = 0.5 * smooth(point / 37.0, 1)
            + 0.3 * smooth(point / 9.0, 2)
            + 0.2 * smooth(point / 2.1, 3);
        let lushness = patchy + 0.26 * damp + 0.3 * ramp(9.0, 2.0, self.shore) + 0.2 * self.grove
            - 0.55 * self.settled
            + 0.5 * self.pasture;
        ramp(0.48, 0.8, lushness)
            * (1.0 - self.marks.trodden)
            * (1.0 - self.clay)
            * ramp(0.2, 1.5, self.shore)
    }
}

impl Cover {
    pub fn new(settlement: Arc<Settlement>) -> Self {
        Self { wear: settlement.quarters.iter().map(|_| OnceLock::new()).collect(), settlement }
    }

    pub fn terrain(&self) -> &Terrain {
        &self.settlement.terrain
    }

    fn patch(&self, point: Vec2, level: u8) -> Patch {
        let index = self.settlement.quarter_at(point).index();
        let quarter = &self.settlement.quarters[index];
        let shore = self.terrain().shore_distance(point);
        let from_centre = point.distance(quarter.centre);
        let is_near = from_centre < Wear::reach(quarter);
        let marks = if is_near && level <= LAST_WORN_LEVEL {
            self.wear[index].get_or_init(|| Wear::of(&self.settlement, quarter)).at(point)
        } else {
            Marks::default()
        };
        let ragged = 5.0 * (smooth(point / 6.0, 4) - 0.5);
        let within = |ground: Option<Ground>, margin: f32| {
            let districts = quarter.districts.iter().filter(|district| {
                is_near && ground.is_none_or(|ground| district.ground == ground)
            });
            districts
                .map(|district| {
                    ramp(
                        margin + 3.0,
                        margin - 3.0,
                        point.distance(district.centre) - district.radius + ragged,
                    )
                })
                .fold(0.0, f32::max)
        };
        // Across the river nothing belongs to the village.
        let far_bank = shore > 0.0
            && point.y < quarter.centre.y
            && self.terrain().shore_distance(point + Vec2::Y) < shore
            && from_centre > quarter.radius;
        let outlying = if far_bank {
            1.0
        } else {
            ramp(6.0, 14.0, from_centre - quarter.radius) * (1.0 - within(None, 7.0))
        };
        let grove = ramp(
            0.56,
            0.66,
            smooth(point / 55.0, 5) + 0.16 * ramp(45.0, 10.0, shore)
                - 0.3 * ramp(70.0, 220.0, shore),
        );

        let warped = Vec2::from_angle(0.3).rotate(point) / PLOT + 0.7 * smooth(point / 90.0, 6);
        let row = warped + Vec2::X * lattice(IVec2::new(0, warped.y.floor() as i32), 7);
        let from_bank = ((0.5 - (row.fract_gl() - 0.5).abs()) * PLOT).min_element();
        let crop = lattice(row.floor().as_ivec2(), 8);
        let farmed = ramp(14.0, 18.0, shore)
            * ramp(260.0, 200.0, shore)
            * outlying
            * (1.0 - grove)
            * f32::from(crop < 0.75);
        Patch {
            shore,
            marks,
            settled: ramp(4.0, -6.0, from_centre - quarter.radius + ragged)
                .max(0.8 * within(Some(Ground::Yard), -1.0)),
            pasture: within(Some(Ground::Pasture), 2.0),
            tilled: within(Some(Ground::Field), -1.0),
            clay: within(Some(Ground::Clay), 0.0),
            outlying,
            grove,
            plot: (farmed * ramp(0.6, 2.2, from_bank), crop),
        }
    }

    /// Albedo, and openness to the sky.
    pub fn colour(&self, point: Vec2, level: u8) -> (Vec3, f32) {
        let patch = self.patch(point, level);
        let dry = rgb(0xb8a07c).lerp(rgb(0xa68a64), smooth(point / 13.0, 9));
        let grass = rgb(0x5c7640)
            .lerp(rgb(0x929456), 0.5 * (smooth(point / 7.0, 10) + smooth(point / 1.3, 13)));
        let crop =
            [0x789648, 0xc8aa62, 0x5f8240, 0xaca456, 0x8f7654][(patch.plot.1 / 0.15) as usize % 5];
        let colour = dry
            .lerp(rgb(0x94795a).lerp(rgb(0xb09872), smooth(point / 1.7, 14)), patch.settled * 0.8)
            .lerp(rgb(0xc2aa84), patch.marks.trodden * 0.8)
            .lerp(grass, patch.green(point))
            .lerp(rgb(0x96804e), patch.tilled * 0.7 * (1.0 - patch.marks.trodden))
            .lerp(rgb(0x85705c), patch.clay * 0.8)
            .lerp(rgb(crop), patch.plot.0)
            .lerp(rgb(0x6b5843), ramp(2.4, 0.2, patch.shore));
        (colour * (1.0 - 0.22 * patch.marks.shaded), 1.0 - 0.42 * patch.marks.shaded)
    }

    /// The chance that a possible root bears this plant.
    pub fn abundance(&self, plant: Plant, point: Vec2, level: u8) -> f32 {
        let shore = self.terrain().shore_distance(point);
        let habitat = if plant == Plant::Reeds { -2.5..7.0 } else { 1.0..400.0 };
        if !habitat.contains(&shore) {
            return 0.0;
        }
        let patch = self.patch(point, level);
        let untouched = ramp(0.5, 0.1, patch.marks.built) * ramp(0.5, 0.15, patch.marks.trodden);
        let indoors = patch.marks.built > 0.99;
        let wild = match plant {
            Plant::Litter if indoors => return 0.0,
            Plant::Litter => {
                return (0.15 + 0.7 * patch.settled)
                    * (1.0 - patch.green(point))
                    * (1.0 - 0.6 * patch.marks.trodden);
            }
            Plant::Palm => {
                (0.55 * patch.grove + 0.008)
                    * patch.outlying
                    * ramp(4.0, 8.0, shore)
                    * (1.0 - patch.plot.0)
            }
            Plant::Tamarisk => {
                0.2 * smooth(point / 30.0, 11)
                    * patch.outlying
                    * (1.0 - patch.plot.0)
                    * ramp(300.0, 20.0, shore)
            }
            Plant::Reeds => {
                let bed = smooth(point / 11.0, 12) - 0.25 * (1.0 - patch.outlying);
                ramp(0.25, 0.45, bed)
                    * ramp(1.0, 0.5, (shore - 0.5).abs() / (1.0 + 6.0 * bed.max(0.0)))
                    * (1.0 - patch.clay)
            }
            Plant::Grass => (0.75 * patch.green(point) + 0.015) * (1.0 - patch.plot.0),
            Plant::Barley => patch.plot.0 * f32::from(patch.plot.1 < 0.6),
        };
        wild * untouched
    }
}
