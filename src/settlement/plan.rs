//! Puts a settlement together: its mounds, then each one's objects and ways.

use rayon::prelude::*;

use super::furnishing::furnish;
use super::land::Land;
use super::navigation::{CutOff, Ways};
use super::{
    Building, Object, ObjectId, Quarter, QuarterId, Settlement, SiteError, cluster, drawn,
};
use crate::content::{Id, Scene, Seed};

pub(super) fn site_seed(scene: &Scene) -> Seed {
    scene.seed.named("site")
}

impl Settlement {
    /// The same scene always gives the same settlement.
    pub fn generate(scene: &Scene) -> Result<Self, SiteError> {
        let seed = site_seed(scene);
        let (terrain, mounds) = match &scene.site.plan {
            Some(plan) => drawn::lay_out(scene, plan)?,
            None => cluster::lay_out(scene, seed)?,
        };
        let mut lands = Vec::new();
        let mut first_building = 0;
        for (index, mound) in mounds.iter().enumerate() {
            lands.push(Land {
                quarter: QuarterId::new(index),
                terrain: &terrain,
                mound,
                first_building,
            });
            first_building += mound.buildings.len();
        }
        let settle = |land: &Land| {
            Quarter::settle(scene, land, seed.named("objects").numbered(land.quarter.0.into()))
        };
        let settled: Vec<_> = lands.par_iter().map(settle).collect();
        let (mut quarters, mut objects) = (Vec::new(), Vec::new());
        for outcome in settled {
            let (mut quarter, own) = outcome?;
            quarter.index_objects(&own, objects.len());
            objects.extend(own);
            quarters.push(quarter);
        }
        objects.shrink_to_fit();
        let buildings = mounds.into_iter().flat_map(|mound| mound.buildings).collect();
        Ok(Self { terrain, quarters, buildings, objects })
    }
}

impl Quarter {
    fn settle(scene: &Scene, land: &Land, seed: Seed) -> Result<(Self, Vec<Object>), SiteError> {
        let (mound, first) = (land.mound, land.first_building);
        let mut objects = furnish(scene, land, seed)?;
        let ways = Ways::survey(land, &mut objects)
            .map_err(|cut_off| unreachable(scene, land, &objects, cut_off))?;
        let homes = mound.buildings.partition_point(Building::is_home);
        let quarter = Self {
            centre: mound.centre,
            radius: mound.radius,
            districts: mound.districts.clone(),
            buildings: first..first + mound.buildings.len(),
            homes: first..first + homes,
            objects: 0..0,
            residents: mound.residents.clone(),
            shared: vec![Vec::new(); scene.objects.len()],
            furniture: vec![Vec::new(); homes],
            ways,
        };
        Ok((quarter, objects))
    }

    /// Notes where this quarter's objects stand in the settlement's list.
    fn index_objects(&mut self, objects: &[Object], first: usize) {
        self.objects = first..first + objects.len();
        for (id, object) in (first as u32..).zip(objects) {
            let entry = (ObjectId(id), object.anchor);
            let building = object.position.surface.building();
            match building.filter(|building| self.homes.contains(&building.index())) {
                Some(home) => {
                    self.furniture[home.index() - self.homes.start].push((object.kind, entry))
                }
                None => self.shared[object.kind.index()].push(entry),
            }
        }
    }
}

fn unreachable(scene: &Scene, land: &Land, objects: &[Object], cut_off: CutOff) -> SiteError {
    if let Some(error) = scene.site.plan.as_ref().and_then(|plan| drawn::blame(plan, land, cut_off))
    {
        return error;
    }
    let (keys, written_at, point) = match cut_off {
        CutOff::Building(id) => {
            let (&Building { kind, outline, .. }, kinds) =
                (land.building(id), &scene.site.buildings);
            (vec!["site", "buildings", kinds.name(kind)], &kinds[kind].written_at, outline.centre)
        }
        CutOff::Object(index) => {
            let (&Object { kind, position, .. }, kinds) = (&objects[index], &scene.objects);
            (vec!["objects", kinds.name(kind)], &kinds[kind].written_at, position.point)
        }
    };
    let keys = keys.into_iter().map(String::from).collect();
    SiteError::Unreachable { keys, written_at: written_at.clone(), x: point.x, z: point.y }
}
