//! The site plan: quarters along the channels, houses on each mound, and districts round them.

use std::f32::consts::{FRAC_PI_2, TAU};
use std::ops::Range;

use glam::{Vec2, vec2};
use rand::RngExt;
use rayon::prelude::*;

use super::furnishing::{Land, furnish};
use super::house::HouseSize;
use super::navigation::Ways;
use super::terrain::BANK_WIDTH;
use super::{
    Building, District, Object, ObjectId, Quarter, QuarterId, Rect, Settlement, SiteError, Surface,
    Terrain,
};
use crate::content::{Scene, Seed, Site, Stream, Whereabouts};

/// The narrowest lane.
const LANE: f32 = 2.4;
/// From the water to the nearest wall: the bank, and room to work on it.
const WATERFRONT: f32 = BANK_WIDTH + 3.0;
/// Open land round each quarter's districts, in which a crowded district can spread.
const COMMON: f32 = 90.0;

/// One quarter's houses, round the origin.
struct Cluster {
    residents: Range<u32>,
    plots: Vec<(HouseSize, Rect)>,
}

impl Cluster {
    /// Each house in turn takes the free plot nearest to the middle.
    fn grow(scene: &Scene, residents: Range<u32>, random: &mut Stream) -> Self {
        let site = &scene.site;
        let central =
            site.districts.iter().filter(|(_, plan)| matches!(plan.at, Whereabouts::Centre));
        let square = central.map(|(_, plan)| plan.radius).fold(0.0, f32::max);
        let grain = random.random_range(0.0..TAU);
        let mut plots: Vec<(HouseSize, Rect)> = Vec::new();
        // Households are smaller where that gives every trade a house.
        let trades = scene.peopled_roles().filter(|(_, role)| role.heads_household).count();
        for _ in 0..residents
            .len()
            .div_ceil(site.household as usize)
            .max(trades.min(residents.len() / 2))
            .max(1)
        {
            let size = HouseSize::random(random);
            let mut best: Option<Rect> = None;
            for _ in 0..20 {
                let bearing = random.random_range(0.0..TAU);
                // Houses keep to one grain, give or take, and turn their doors to the middle.
                let turns = ((bearing - FRAC_PI_2 - grain) / FRAC_PI_2).round();
                let axis =
                    Vec2::from_angle(grain + turns * FRAC_PI_2 + random.random_range(-0.13..0.13));
                let mut plot = Rect { centre: Vec2::ZERO, half: size.half_plot(), axis };
                let is_nearer = |plot: &Rect| {
                    best.is_none_or(|best| plot.centre.length() < best.centre.length())
                };
                while is_nearer(&plot) {
                    plot.centre += 0.7 * Vec2::from_angle(bearing);
                    if plot.nearest(Vec2::ZERO).length() >= square
                        && plots.iter().all(|(_, other)| !plot.grown(LANE).overlaps(other))
                        && is_nearer(&plot)
                    {
                        best = Some(plot);
                        break;
                    }
                }
            }
            plots.extend(best.map(|plot| (size, plot)));
        }
        Self { residents, plots }
    }

    fn corners(&self) -> impl Iterator<Item = Vec2> {
        self.plots.iter().flat_map(|(_, plot)| plot.corners())
    }

    fn radius(&self) -> f32 {
        self.corners().map(Vec2::length).fold(0.0, f32::max)
    }
}

fn lay_out_districts(site: &Site, land: &Land) -> Vec<District> {
    let mut districts: Vec<District> = Vec::new();
    for (id, plan) in site.districts.iter() {
        let mut centre = land.centre;
        match plan.at {
            Whereabouts::Centre => {}
            Whereabouts::Bank { east } => {
                centre.x += east;
                centre.y = land.shore(centre.x) + 0.6 * plan.radius + 2.0;
            }
            Whereabouts::Edge { bearing } => {
                let outward = Vec2::from_angle(bearing.to_radians()).rotate(Vec2::NEG_Y);
                let core = 0.85 * plan.radius;
                let blocks = || land.buildings.iter().flat_map(Building::blocks);
                while blocks().any(|block| block.nearest(centre).distance(centre) < core)
                    || districts
                        .iter()
                        .any(|other| other.centre.distance(centre) < core + 0.85 * other.radius)
                {
                    centre += outward;
                }
                centre.y = centre.y.max(land.shore(centre.x) + plan.radius);
            }
        }
        districts.push(District { id, centre, radius: plan.radius, ground: plan.ground });
    }
    districts
}

impl Settlement {
    /// The same scene always gives the same settlement.
    pub fn generate(scene: &Scene) -> Result<Self, SiteError> {
        let (site, seed) = (&scene.site, scene.seed.named("site"));
        let count = scene.population.div_ceil(site.quarter).max(1);
        let first_resident =
            |quarter| (u64::from(scene.population) * u64::from(quarter) / u64::from(count)) as u32;
        let clusters: Vec<_> = (0..count)
            .into_par_iter()
            .map(|quarter| {
                let mut random = seed.named("houses").numbered(quarter.into()).stream();
                Cluster::grow(
                    scene,
                    first_resident(quarter)..first_resident(quarter + 1),
                    &mut random,
                )
            })
            .collect();

        let widest_cluster = clusters.iter().map(Cluster::radius).fold(0.0, f32::max);
        let widest_district =
            site.districts.iter().map(|(_, plan)| plan.radius).fold(0.0, f32::max);
        let pitch = 2.0 * (widest_cluster + 2.0 * widest_district + COMMON);
        let mut terrain = Terrain::new(seed.named("terrain"), clusters.len(), pitch);
        let mut buildings = Vec::new();
        let mut mounds = Vec::new();
        for (index, cluster) in clusters.iter().enumerate() {
            let east = terrain.quarter_east(index);
            let clearances =
                cluster.corners().map(|at| terrain.shore(index, east + at.x) + WATERFRONT - at.y);
            let centre = vec2(east, clearances.fold(f32::MIN, f32::max));
            terrain.raise_mound(centre, cluster.radius() + 1.0);
            let first = buildings.len();
            buildings.extend(cluster.plots.iter().map(|&(size, plot)| {
                Building::house(size, Rect { centre: centre + plot.centre, ..plot })
            }));
            mounds.push((centre, first..buildings.len()));
        }

        let settle =
            |(index, (cluster, (centre, houses))): (usize, (&Cluster, (Vec2, Range<usize>)))| {
                let land = Land {
                    quarter: QuarterId(index as u32),
                    centre,
                    radius: cluster.radius(),
                    terrain: &terrain,
                    first_building: houses.start,
                    buildings: &buildings[houses],
                };
                Quarter::settle(
                    scene,
                    &land,
                    cluster.residents.clone(),
                    seed.named("objects").numbered(index as u64),
                )
            };
        let settled: Vec<_> = clusters.par_iter().zip(mounds).enumerate().map(settle).collect();
        let (mut quarters, mut objects) = (Vec::new(), Vec::new());
        for outcome in settled {
            let (mut quarter, own) = outcome?;
            quarter.index_objects(&own, objects.len());
            objects.extend(own);
            quarters.push(quarter);
        }
        Ok(Self { terrain, quarters, buildings, objects })
    }
}

impl Quarter {
    fn settle(
        scene: &Scene,
        land: &Land,
        residents: Range<u32>,
        seed: Seed,
    ) -> Result<(Self, Vec<Object>), SiteError> {
        let districts = lay_out_districts(&scene.site, land);
        let mut objects = furnish(scene, land, &districts, residents.len(), &mut seed.stream())?;
        let ways = Ways::survey(land, &mut objects).map_err(|object| SiteError::Unreachable {
            kind: scene.objects.name(object.kind).to_owned(),
            written_at: scene.objects[object.kind].written_at.clone(),
            x: object.position.point.x,
            z: object.position.point.y,
        })?;
        let quarter = Self {
            centre: land.centre,
            radius: land.radius,
            districts,
            buildings: land.first_building..land.first_building + land.buildings.len(),
            objects: 0..0,
            residents,
            outdoors: vec![Vec::new(); scene.objects.len()],
            furniture: vec![Vec::new(); land.buildings.len()],
            ways,
        };
        Ok((quarter, objects))
    }

    /// Notes where this quarter's objects stand in the settlement's list.
    fn index_objects(&mut self, objects: &[Object], first: usize) {
        self.objects = first..first + objects.len();
        for (id, object) in (first as u32..).zip(objects) {
            let entry = (ObjectId(id), object.anchor);
            match object.position.surface {
                Surface::Ground => self.outdoors[object.kind.index()].push(entry),
                Surface::Room(house, _) | Surface::Stairs(house) | Surface::Roof(house) => {
                    self.furniture[house.index() - self.buildings.start].push((object.kind, entry));
                }
            }
        }
    }
}
