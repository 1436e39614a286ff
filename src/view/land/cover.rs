//! What covers the land at each point: its colour, and the plants that grow there.

use std::sync::{Arc, OnceLock};

use bevy::prelude::*;

use super::{
    SMALLEST,
    farmland::{self, Crop, Survey},
    outskirts::Outskirts,
    wear::{Marks, Wear},
};
use crate::{
    content::{Ground, Seed},
    settlement::{Settlement, Terrain, WATER_LEVEL},
    view::{
        noise::{ramp, smooth},
        plants::Plant,
        sketch::rgb,
    },
};

/// Larger tiles are too coarse to show paths.
const LAST_WORN_LEVEL: u8 = 3;
/// From this level of tile on, a reed bed is a mass of this height in metres, and not stems.
const MASSED_LEVEL: u8 = 2;
const REED_MASS: f32 = 1.9;
/// Metres over the water at which the grass of the plain gives way to the mound's ashy earth.
const MOUND_FOOT: f32 = 1.2;
/// Metres by which a levee stands over the plain.
const LEVEE: f32 = 0.7;

pub struct Cover {
    settlement: Arc<Settlement>,
    outskirts: Outskirts,
    pub survey: Survey,
    /// Metres by which the seed moves groves and marshes.
    shift: Vec2,
    /// For each quarter, worked out when first seen from near.
    wear: Vec<OnceLock<Wear>>,
}

pub struct Soil {
    pub colour: Vec3,
    /// The share of the sky that it sees.
    pub openness: f32,
    /// The share of it that grass covers.
    pub turf: f32,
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
    marsh: Marsh,
}

#[derive(Clone, Copy)]
struct Marsh {
    /// From 0 on firm land to 1 well inside.
    share: f32,
    /// Its floor, in metres over the water; reeds stand on what is near the surface.
    floor: f32,
}

impl Marsh {
    fn reeds(self) -> f32 {
        ramp(0.55, 0.9, self.share) * ramp(-0.16, 0.0, self.floor)
    }
}

impl Patch {
    fn green(&self, point: Vec2) -> f32 {
        let damp = ramp(130.0, 0.0, self.shore);
        let patchy = 0.5 * smooth(point / 37.0, 1)
            + 0.3 * smooth(point / 9.0, 2)
            + 0.2 * smooth(point / 2.1, 3);
        let lushness = patchy + 0.26 * damp + 0.42 * ramp(9.0, 2.0, self.shore) + 0.2 * self.grove
            - 0.42 * self.settled * (1.0 - 0.8 * self.pasture)
            + 0.5 * self.pasture
            + self.marsh.share;
        ramp(0.3, 1.0, lushness)
            * (1.0 - self.marks.trodden * (1.0 - 0.6 * self.pasture))
            * (1.0 - self.clay)
            * ramp(0.2, 1.5, self.shore)
    }
}

impl Cover {
    pub fn new(settlement: Arc<Settlement>, seed: Seed) -> Self {
        let draw = |name| (seed.named(name).0 % 1000) as f32;
        let (survey, shift) =
            (Survey(draw("fields")), Vec2::new(draw("east"), draw("south")) * 7.0);
        let wear = settlement.quarters.iter().map(|_| OnceLock::new()).collect();
        Self { outskirts: Outskirts::of(&settlement), survey, shift, wear, settlement }
    }

    pub fn terrain(&self) -> &Terrain {
        &self.settlement.terrain
    }

    /// Metres outside all that the villagers use.
    fn beyond(&self, point: Vec2) -> f32 {
        self.outskirts.beyond(self.settlement.quarter_at(point).index(), point)
    }

    /// It lies behind the levee of the far bank, and in basins past the end of the fields.
    fn marsh(&self, point: Vec2, shore: f32) -> Marsh {
        let shifted = point + self.shift;
        let far_bank = f32::from(self.terrain().river_distance(point) < 0.0);
        let basin = smooth(shifted / 260.0, 15) + 0.5 * ramp(70.0, 220.0, shore) - 0.5;
        let lowness = (far_bank * ramp(0.1, 0.3, smooth(shifted / 150.0, 16) + 0.1))
            .max(ramp(0.32, 0.42, basin) * ramp(90.0, 130.0, shore));
        let share = lowness * ramp(12.0, 26.0, shore) * ramp(4.0, 24.0, self.beyond(point));
        let pools = 0.55 * smooth(shifted / 47.0, 17)
            + 0.3 * smooth(point / 17.0, 18)
            + 0.15 * smooth(point / 6.0, 19);
        Marsh { share, floor: (pools - 0.5) * 2.2 }
    }

    fn grove(&self, point: Vec2, shore: f32) -> f32 {
        let damp = 0.16 * ramp(45.0, 10.0, shore) - 0.3 * ramp(70.0, 220.0, shore);
        ramp(0.6, 0.68, smooth((point + self.shift) / 55.0, 5) + damp)
    }

    /// The ground as a tile of this level draws it. Where people go, it is the model's.
    pub fn height(&self, point: Vec2, level: u8) -> f32 {
        let (ground, shore) = (self.terrain().height(point), self.terrain().shore_distance(point));
        // A canal would slip between the vertices of a coarse tile, so there it is drawn wider.
        let widening = 0.45 * SMALLEST / 20.0 * f32::from(1_u16 << level.min(5)) - 1.5;
        if (0.0..widening).contains(&shore)
            && self.terrain().river_distance(point).abs() > shore + 1.0
        {
            return ground.min(WATER_LEVEL - 0.5);
        }
        let free = ramp(1.0, 16.0, self.beyond(point));
        if free == 0.0 || shore < 0.0 {
            return ground;
        }
        let (levee, marsh) =
            (LEVEE * ramp(1.0, 7.0, shore) * ramp(20.0, 9.0, shore), self.marsh(point, shore));
        let mass = if level >= MASSED_LEVEL { REED_MASS * marsh.reeds() } else { 0.0 };
        let tufted = 0.6 + 0.6 * smooth(point / 2.3, 20);
        (ground + levee * free).lerp(marsh.floor.min(0.15), marsh.share) + mass * tufted
    }

    pub fn is_farmable(&self, point: Vec2) -> bool {
        let shore = self.terrain().shore_distance(point);
        (13.0..240.0).contains(&shore)
            && self.beyond(point) > 0.5
            && self.grove(point, shore) < 0.8
            && self.marsh(point, shore).share < 0.05
    }

    pub fn can_carry_canal(&self, point: Vec2) -> bool {
        self.beyond(point) > 3.0
            && self.marsh(point, self.terrain().shore_distance(point)).share < 0.3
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
        let on_mound =
            ramp(MOUND_FOOT, MOUND_FOOT + 1.2, self.terrain().height(point) + 0.15 * ragged);
        Patch {
            shore,
            marks,
            settled: on_mound.max(0.8 * within(Some(Ground::Yard), -1.0)),
            pasture: within(Some(Ground::Pasture), 2.0)
                .max(0.7 * within(Some(Ground::Pasture), 22.0) * (1.0 - on_mound)),
            tilled: within(Some(Ground::Field), -1.0),
            clay: within(Some(Ground::Clay), 0.0),
            outlying,
            grove: self.grove(point, shore),
            marsh: self.marsh(point, shore),
        }
    }

    pub fn soil(&self, point: Vec2, level: u8) -> Soil {
        let patch = self.patch(point, level);
        let green = patch.green(point);
        let dry = rgb(0xb8a07c).lerp(rgb(0xa68a64), smooth(point / 13.0, 9));
        let reeds = rgb(0x34502a)
            .lerp(rgb(0x7c8648), 0.5 * (smooth(point / 2.3, 20) + smooth(point / 21.0, 21)));
        let colour = dry
            .lerp(rgb(0x8c765c).lerp(rgb(0xa89474), smooth(point / 1.7, 14)), patch.settled * 0.8)
            .lerp(rgb(0xc2aa84), patch.marks.trodden * 0.8)
            .lerp(rgb(0x86784c), 0.7 * green)
            .lerp(rgb(0x96804e), patch.tilled * 0.7 * (1.0 - patch.marks.trodden))
            .lerp(rgb(0x85705c), patch.clay * 0.8)
            .lerp(rgb(0x4f5238), ramp(0.5, 1.0, patch.marsh.share))
            .lerp(reeds, patch.marsh.reeds())
            .lerp(rgb(0x5e4e3a), ramp(1.6 + 3.0 * smooth(point / 3.0, 10), 0.2, patch.shore));
        Soil {
            colour: colour * (1.0 - 0.25 * patch.marks.shaded),
            openness: 1.0 - 0.44 * patch.marks.shaded,
            turf: green * (1.0 - 0.8 * patch.tilled) * ramp(0.9, 0.5, patch.marsh.share),
        }
    }

    /// The chance that a possible root bears this plant.
    pub fn abundance(&self, plant: Plant, point: Vec2, level: u8) -> f32 {
        let shore = self.terrain().shore_distance(point);
        let habitat = match plant {
            Plant::Reeds => -2.5..7.0,
            Plant::Sedge => -0.9..1.6,
            Plant::Poplar => 4.0..22.0,
            _ => 1.0..400.0,
        };
        if plant == Plant::Reeds && shore > habitat.end && level <= MASSED_LEVEL {
            return 0.3 * self.marsh(point, shore).reeds();
        }
        if !habitat.contains(&shore) {
            return 0.0;
        }
        match (farmland::crop_at(point, self), plant) {
            (Some(Crop::Ripe), Plant::Barley) | (Some(Crop::Young), Plant::Grass) => return 1.0,
            (Some(_), _) | (None, Plant::Barley) => return 0.0,
            (None, _) => {}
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
                let watered =
                    ramp(7.0, 5.0, self.survey.off_canal(point)) * ramp(200.0, 120.0, shore);
                (0.55 * patch.grove + 0.25 * watered + 0.004)
                    * patch.outlying
                    * ramp(4.0, 8.0, shore)
            }
            Plant::Tamarisk => {
                0.2 * smooth(point / 30.0, 11) * patch.outlying * ramp(300.0, 20.0, shore)
            }
            Plant::Reeds => {
                let bed = smooth(point / 11.0, 12) - 0.25 * (1.0 - patch.outlying);
                ramp(0.25, 0.45, bed)
                    * ramp(1.0, 0.5, (shore - 0.5).abs() / (1.0 + 6.0 * bed.max(0.0)))
                    * (1.0 - patch.clay)
            }
            Plant::Poplar => 0.5 * ramp(0.5, 0.7, smooth(point / 45.0, 13)) * patch.outlying,
            Plant::Sedge => 0.8 * ramp(0.35, 0.6, smooth(point / 2.5, 28)),
            Plant::Thorn => {
                (0.03 + 0.5 * ramp(0.5, 0.8, smooth(point / 12.0, 29)))
                    * (1.0 - patch.pasture)
                    * (1.0 - 0.7 * patch.settled)
            }
            Plant::Grass => 0.9 * patch.green(point).powi(2) + 0.02,
            Plant::Barley => 0.0,
        };
        let in_canal = self.survey.off_canal(point) < 2.0 && self.beyond(point) > 3.0;
        wild * untouched * ramp(0.5, 0.2, patch.marsh.share) * f32::from(!in_canal)
    }
}
