//! A generated site: quarters along the channels, each a cluster of houses on its own mound.

use std::f32::consts::{FRAC_PI_2, TAU};
use std::ops::Range;

use glam::{Vec2, vec2};
use rand::RngExt;
use rayon::prelude::*;

use super::house::HouseSize;
use super::land::Mound;
use super::terrain::BANK_WIDTH;
use super::{Building, Rect, SiteError, Terrain};
use crate::content::{Scene, Seed, Stream, Whereabouts};

/// The narrowest lane.
pub(super) const LANE: f32 = 1.9;
/// In radians, how far the grain of the houses wanders, and how far one house is askew of it.
const WANDER: f32 = 0.42;
const SKEW: f32 = 0.17;
/// From the water to the nearest wall: the bank, and a path along its top.
const WATERFRONT: f32 = BANK_WIDTH + 1.5;
/// Open land round each quarter's districts, in which a crowded district can spread.
const COMMON: f32 = 90.0;

/// One quarter's houses, round the origin.
struct Cluster {
    residents: Range<u32>,
    plots: Vec<(HouseSize, Rect)>,
}

impl Cluster {
    /// Each house in turn takes the free plot nearest to the middle.
    fn grow(
        scene: &Scene,
        usual: Vec2,
        (residents, more_houses): (Range<u32>, usize),
        random: &mut Stream,
    ) -> Self {
        let site = &scene.site;
        let central =
            site.districts.iter().filter(|(_, plan)| matches!(plan.at, Whereabouts::Centre));
        let square = central.map(|(_, plan)| plan.radius).fold(0.0, f32::max);
        let [grain, sway] = [(); 2].map(|()| random.random_range(0.0..TAU));
        let mut plots: Vec<(HouseSize, Rect)> = Vec::new();
        // Households are smaller where that gives every trade a house.
        let trades = scene.peopled_roles().filter(|(_, role)| role.heads_household).count();
        let houses =
            residents.len().div_ceil(site.household as usize).max(trades.min(residents.len() / 2));
        for _ in 0..(houses + more_houses).max(1) {
            let size = HouseSize::random(usual, random);
            let mut best: Option<Rect> = None;
            for _ in 0..32 {
                let bearing = random.random_range(0.0..TAU);
                // Neighbours share a grain, which wanders round the mound. Doors look inward.
                let grain = grain + WANDER * libm::sinf(2.0 * bearing + sway);
                let turns = ((bearing - FRAC_PI_2 - grain) / FRAC_PI_2).round();
                let axis =
                    Vec2::from_angle(grain + turns * FRAC_PI_2 + random.random_range(-SKEW..SKEW));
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

pub(super) fn lay_out(scene: &Scene, seed: Seed) -> Result<(Terrain, Vec<Mound>), SiteError> {
    let site = &scene.site;
    let home = site.home_kind().expect("a scene with no kind of house does not load");
    let count = scene.population.div_ceil(site.quarter).max(1);
    let first_resident =
        |quarter| (u64::from(scene.population) * u64::from(quarter) / u64::from(count)) as u32;
    let grow = |quarter: u32| {
        let mut random = seed.named("houses").numbered(quarter.into()).stream();
        let residents = first_resident(quarter)..first_resident(quarter + 1);
        let for_cast = if quarter == 0 { scene.cast.houses } else { 0 };
        Cluster::grow(scene, site.buildings[home].size, (residents, for_cast), &mut random)
    };
    let clusters: Vec<_> = (0..count).into_par_iter().map(grow).collect();

    let widest_cluster = clusters.iter().map(Cluster::radius).fold(0.0, f32::max);
    let widest_district = site.districts.iter().map(|(_, plan)| plan.radius).fold(0.0, f32::max);
    let pitch = 2.0 * (widest_cluster + 2.0 * widest_district + COMMON);
    let mut terrain = Terrain::new(seed.named("terrain"), clusters.len(), pitch);
    let build = |(index, cluster): (usize, &Cluster)| {
        let (east, shore) = (terrain.waterways.quarter_east(index), |x| terrain.shore(index, x));
        let clearances = cluster.corners().map(|at| shore(east + at.x) + WATERFRONT - at.y);
        let centre = vec2(east, clearances.fold(f32::MIN, f32::max));
        let houses = cluster.plots.iter().map(|&(size, plot)| {
            Building::house(home, size, size.outline(Rect { centre: centre + plot.centre, ..plot }))
        });
        let mut mound = Mound {
            centre,
            radius: cluster.radius(),
            residents: cluster.residents.clone(),
            buildings: houses.collect(),
            districts: Vec::new(),
        };
        mound.lay_out_districts(site, centre, shore);
        let mut random = seed.named("buildings").numbered(index as u64).stream();
        mound.build_beside_districts(site, shore, &mut random).map(|()| mound)
    };
    // Gathered before any is looked at, so that the first error is the same on any thread.
    let built: Vec<_> = clusters.par_iter().enumerate().map(build).collect();
    let mounds: Vec<_> = built.into_iter().collect::<Result<_, _>>()?;
    mounds.iter().for_each(|mound| terrain.raise(mound, Vec::new()));
    Ok((terrain, mounds))
}
