//! The places that `--view` can name.

mod moment;
mod named;
mod scout;

use std::{f32::consts::TAU, str::FromStr};

use bevy::prelude::*;
use indexmap::IndexSet;

use super::{Visitor, sight::is_in_sight, visitor::EYE_HEIGHT};
use crate::{
    content::Id,
    settlement::{BuildingId, Position, Settlement, Surface},
    sim::{Simulation, VillagerId},
};
use scout::Scout;

const GENERAL_VIEWS: [&str; 4] = ["aerial", "lane", "interior", "night"];
/// The farthest that a camera may be placed from the origin, in metres.
const FARTHEST: f32 = 100_000.0;

#[derive(Clone, Debug, PartialEq)]
pub enum Viewpoint {
    Named(String),
    Villager(VillagerId),
    /// Yaw is degrees clockwise from north, and pitch degrees above the horizon.
    Camera {
        eye: Vec3,
        yaw: f32,
        pitch: f32,
    },
}

#[derive(Debug, thiserror::Error)]
pub enum ViewError {
    #[error(
        "there is no view called `{name}`; use one of {known}, or villager:ID, or x,y,z,yaw,pitch"
    )]
    Unknown { name: String, known: String },
    #[error("a villager is named by number, as in villager:12")]
    BadId,
    #[error("there is no villager {id}; the {population} villagers count from 0")]
    NoSuchVillager { id: usize, population: u32 },
    #[error(
        "a camera is five numbers, x,y,z,yaw,pitch, each within {FARTHEST} of 0, with the pitch from -90 to 90"
    )]
    BadCamera,
}

impl FromStr for Viewpoint {
    type Err = ViewError;

    fn from_str(text: &str) -> Result<Self, ViewError> {
        if let Some(id) = text.strip_prefix("villager:") {
            return id
                .parse()
                .map(|id| Self::Villager(VillagerId(id)))
                .map_err(|_| ViewError::BadId);
        }
        if !text.contains(',') {
            return Ok(Self::Named(text.into()));
        }
        let number =
            |part: &str| part.trim().parse().ok().filter(|value: &f32| value.abs() <= FARTHEST);
        match text.split(',').map(number).collect::<Option<Vec<_>>>().as_deref() {
            Some(&[x, y, z, yaw, pitch]) if pitch.abs() <= 90.0 => {
                Ok(Self::Camera { eye: Vec3::new(x, y, z), yaw, pitch })
            }
            _ => Err(ViewError::BadCamera),
        }
    }
}

impl Viewpoint {
    pub fn is_nocturnal(&self) -> bool {
        matches!(self, Self::Named(name) if name == "night")
    }

    /// Runs on, for some hours at most, until people are busy where a named view looks.
    pub fn await_callers(&self, simulation: &mut Simulation) {
        if let Self::Named(name) = self {
            moment::await_life(name, simulation);
        }
    }

    pub fn find(&self, simulation: &Simulation) -> Result<Visitor, ViewError> {
        let scene = simulation.scene();
        let name = match *self {
            Self::Named(ref name) => name.as_str(),
            Self::Villager(id) => {
                let missing =
                    ViewError::NoSuchVillager { id: id.index(), population: scene.population };
                return beside(simulation, id).ok_or(missing);
            }
            Self::Camera { eye, yaw, pitch } => {
                return Ok(placed(simulation.settlement(), eye, yaw, pitch));
            }
        };
        let scout = Scout::new(simulation);
        let found = match name {
            "aerial" => None,
            "lane" => scout.lane(),
            "interior" => scout.interior(),
            "night" => scout.rooftop(),
            _ => {
                let (site, quarter) = (&scene.site, scout.quarter);
                let others =
                    &simulation.settlement().buildings[quarter.homes.end..quarter.buildings.end];
                let named = || others.iter().filter(|one| site.buildings.name(one.kind) == name);
                let district =
                    quarter.districts.iter().find(|one| site.districts.name(one.id) == name);
                if named().next().is_some() {
                    scout.front(named())
                } else if let Some(district) = district {
                    scout.district(district)
                } else {
                    let buildings = others.iter().map(|one| site.buildings.name(one.kind));
                    let known: IndexSet<_> = GENERAL_VIEWS
                        .into_iter()
                        .chain(site.districts.names())
                        .chain(buildings)
                        .collect();
                    return Err(ViewError::Unknown {
                        name: name.into(),
                        known: Vec::from_iter(known).join(", "),
                    });
                }
            }
        };
        Ok(found.unwrap_or_else(|| scout.aerial()))
    }
}

fn placed(settlement: &Settlement, eye: Vec3, yaw: f32, pitch: f32) -> Visitor {
    let point = eye.xz();
    let mut buildings = (0..).map(BuildingId::new).zip(&settlement.buildings);
    let within = buildings.find_map(|(id, building)| {
        // Anyone whose eyes are under the roof is indoors.
        let feet = if eye.y > building.roof { building.roof } else { building.floor };
        building.surface_at(id, point, feet)
    });
    let position = Position { point, surface: within.unwrap_or(Surface::Ground) };
    Visitor {
        position,
        yaw: yaw.to_radians(),
        pitch: pitch.to_radians(),
        eye_height: eye.y - settlement.locate(position).y,
    }
}

/// Where to stand to watch a villager: ahead and to one side, where walls and neighbours allow.
pub(super) fn beside(simulation: &Simulation, id: VillagerId) -> Option<Visitor> {
    let settlement = simulation.settlement();
    let now = simulation.now().0 as f64;
    let body = simulation.villager(id)?.body(now);
    let middle = settlement.locate(body.position) + Vec3::Y * 0.85;
    let neighbours: Vec<_> = simulation
        .residents(settlement.quarter_at(body.position.point))
        .filter(|&other| other != id.0)
        .filter_map(|other| Some(simulation.villager(VillagerId(other))?.body(now).position.point))
        .collect();
    let quarter = &settlement.quarters[settlement.quarter_at(body.position.point).index()];
    let cores: Vec<_> = settlement.objects[quarter.objects.clone()]
        .iter()
        .filter_map(|object| object.core)
        .collect();
    best(compass(24).map(|outward| {
        let position = settlement.walk(body.position, outward * 3.2);
        let toward = body.position.point - position.point;
        let pitch = (middle.y - settlement.locate(position).y - EYE_HEIGHT).atan2(toward.length());
        let visitor = Visitor::standing(position, toward, pitch);
        let in_the_way = |point: &&Vec2| {
            let share =
                ((**point - position.point).dot(toward) / toward.length_squared()).clamp(0.0, 0.8);
            point.distance(position.point + toward * share) < 0.6
        };
        let score = toward.length()
            - 2.0 * (-toward.normalize_or_zero().dot(body.facing) - 0.7).abs()
            - 1.5 * neighbours.iter().filter(in_the_way).count() as f32
            - 1.5
                * cores
                    .iter()
                    .filter(|core| core.is_crossed(position.point, body.position.point))
                    .count() as f32
            + 10.0 * f32::from(is_in_sight(settlement, visitor.eye(settlement), middle));
        (score, visitor)
    }))
}

fn compass(points: u32) -> impl Iterator<Item = Vec2> {
    (0..points).map(move |point| Vec2::from_angle(TAU * point as f32 / points as f32))
}

fn best(candidates: impl Iterator<Item = (f32, Visitor)>) -> Option<Visitor> {
    candidates.max_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, visitor)| visitor)
}
