//! Where a quarter's people never go, so that the view is free to flood, bank and farm the land.

use std::f32::consts::TAU;

use bevy::prelude::*;

use crate::{
    content::Ground,
    settlement::{District, Quarter, Settlement},
};

const SECTORS: usize = 24;
/// Metres beyond a district's edge that are still the village's.
const VERGE: f32 = 5.0;
/// The same for a pasture, from which herds stray.
const GRAZING: f32 = 34.0;

/// How far each quarter reaches in each direction.
pub struct Outskirts(Vec<(Vec2, [f32; SECTORS])>);

impl Outskirts {
    pub fn of(settlement: &Settlement) -> Self {
        let outline = |quarter: &Quarter| {
            let objects = settlement.objects[quarter.objects.clone()].iter().map(|it| it.footprint);
            let houses =
                settlement.buildings[quarter.buildings.clone()].iter().map(|it| it.outline);
            let discs = (objects.chain(houses).map(|rect| (rect.centre, rect.half.length())))
                .chain(quarter.districts.iter().map(|at| (at.centre, at.radius + verge(at))));
            // A walk between two places stays within the hull round them all.
            let mut reaches = [0.0_f32; SECTORS];
            for (centre, radius) in discs {
                for (sector, reach) in reaches.iter_mut().enumerate() {
                    *reach = reach.max((centre - quarter.centre).dot(direction(sector)) + radius);
                }
            }
            (quarter.centre, reaches)
        };
        Self(settlement.quarters.iter().map(outline).collect())
    }

    /// Metres outside a quarter; negative within it.
    pub fn beyond(&self, quarter: usize, point: Vec2) -> f32 {
        static DIRECTIONS: std::sync::LazyLock<[Vec2; SECTORS]> =
            std::sync::LazyLock::new(|| std::array::from_fn(direction));
        let (centre, reaches) = &self.0[quarter];
        let past =
            DIRECTIONS.iter().zip(reaches).map(|(out, reach)| (point - centre).dot(*out) - reach);
        past.fold(f32::MIN, f32::max)
    }
}

fn verge(district: &District) -> f32 {
    if district.ground == Ground::Pasture { GRAZING } else { VERGE }
}

fn direction(sector: usize) -> Vec2 {
    Vec2::from_angle(TAU * sector as f32 / SECTORS as f32)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{content, settlement::ObjectId, view::land::cover::Cover};

    #[test]
    fn the_view_leaves_the_ground_alone_wherever_people_walk() {
        for seed in 1..4 {
            let scene = content::load("village", &[format!("seed={seed}").parse().unwrap()]);
            let settlement = std::sync::Arc::new(Settlement::generate(&scene.unwrap()).unwrap());
            let cover = Cover::new(settlement.clone(), content::Seed(seed));
            let count = settlement.objects.len();
            for index in 0..count {
                let (from, to) = (settlement.objects[index].slots[0], (index * 37 + 5) % count);
                let route = settlement.route(from.position, from.via, ObjectId(to as u32), 0, 0.7);
                for metres in 0..route.length() as u32 {
                    let point = route.after(metres as f32).0.point;
                    assert_eq!(cover.height(point, 0), settlement.terrain.height(point));
                    assert!(!cover.is_farmable(point), "seed {seed} farms a path at {point}");
                }
            }
        }
    }
}
