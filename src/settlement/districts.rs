//! Where a quarter's districts lie, and the buildings that stand beside them.

use std::f32::consts::TAU;

use glam::Vec2;
use rand::RngExt;

use super::cluster::LANE;
use super::geometry::bearing;
use super::land::Mound;
use super::terrain::BANK_WIDTH;
use super::{Building, District, Rect, SiteError};
use crate::content::{BuildingKindId, Site, Siting, Stream, Whereabouts};

/// The share of a district's radius that buildings keep out of.
const HEART: f32 = 0.55;
/// Metres from a district's middle to the farthest door of a building that belongs to it.
const FARTHEST: u32 = 70;
/// The depth of open ground before the entrance of a building beside a district.
pub(super) const APRON: f32 = 3.2;

impl Mound {
    /// `shore` gives the z of the water's edge at an x. Points are measured from `origin`.
    pub fn lay_out_districts(&mut self, site: &Site, origin: Vec2, shore: impl Fn(f32) -> f32) {
        let blocks: Vec<_> = self.buildings.iter().flat_map(Building::blocks).collect();
        for (id, plan) in site.districts.iter() {
            let mut centre = self.centre;
            match plan.at {
                Whereabouts::Centre => {}
                Whereabouts::Point(point) => centre = origin + point,
                Whereabouts::Bank { east } => {
                    centre.x += east;
                    centre.y = shore(centre.x) + 0.6 * plan.radius + 2.0;
                }
                Whereabouts::Edge { bearing: degrees } => {
                    let core = 0.85 * plan.radius;
                    while blocks.iter().any(|block| block.distance(centre) < core)
                        || (self.districts.iter())
                            .any(|other| other.centre.distance(centre) < core + 0.85 * other.radius)
                    {
                        centre += bearing(degrees);
                    }
                    centre.y = centre.y.max(shore(centre.x) + plan.radius);
                }
            }
            self.districts.push(District { id, centre, radius: plan.radius, ground: plan.ground });
        }
    }

    /// Adds the buildings that are not homes.
    pub fn build_beside_districts(
        &mut self,
        site: &Site,
        shore: impl Fn(f32) -> f32,
        random: &mut Stream,
    ) -> Result<(), SiteError> {
        for (kind, rules) in site.buildings.iter() {
            for &siting in &rules.placed {
                for _ in 0..siting.count {
                    let found = self.find_plot(site, kind, siting, &shore, random);
                    self.buildings.push(found.ok_or_else(|| SiteError::NoPlot {
                        kind: site.buildings.name(kind).to_owned(),
                        written_at: rules.written_at.clone(),
                        district: site.districts.name(siting.district).to_owned(),
                    })?);
                }
            }
        }
        Ok(())
    }

    /// The building with its entrance as near to the district as there is room for, and of those
    /// places the one nearest to the houses.
    fn find_plot(
        &self,
        site: &Site,
        kind: BuildingKindId,
        siting: Siting,
        shore: impl Fn(f32) -> f32,
        random: &mut Stream,
    ) -> Option<Building> {
        const BEARINGS: u32 = 36;
        let rules = &site.buildings[kind];
        let at_origin = Rect { centre: Vec2::ZERO, half: rules.size / 2.0, axis: Vec2::X };
        let pattern = Building::new(kind, rules.form, at_origin);
        let (entrance, _) = pattern.entrances().next()?;
        let taken: Vec<_> = (self.buildings.iter().flat_map(Building::blocks))
            .map(|block| block.grown(LANE))
            .collect();
        let is_free = |block: Rect| {
            !taken.iter().any(|taken| taken.overlaps(&block))
                && self.districts.iter().all(|one| block.distance(one.centre) > HEART * one.radius)
                && block.corners().iter().all(|at| at.y - shore(at.x) > BANK_WIDTH + 0.5)
        };
        let (middle, start) =
            (self.districts[siting.district.index()].centre, random.random_range(0.0..TAU));
        let outline = (1..=FARTHEST).find_map(|metres| {
            let outlines = (0..BEARINGS).map(|step| {
                let outward = Vec2::from_angle(start + TAU * step as f32 / BEARINGS as f32);
                let axis = siting.facing.map_or(-outward, bearing).perp();
                let centre = middle + outward * metres as f32 - axis.rotate(entrance);
                Rect { centre, axis, ..at_origin }
            });
            let fits = |outline: &Rect| {
                pattern.blocks().into_iter().all(|block| {
                    is_free(Rect {
                        centre: outline.to_world(block.centre),
                        half: block.half,
                        axis: outline.axis,
                    })
                })
            };
            outlines
                .filter(fits)
                .min_by_key(|outline| outline.centre.distance(self.centre).to_bits())
        })?;
        Some(Building::new(kind, rules.form, outline))
    }
}
