//! The places that `--view` can name.

mod moment;
mod named;
mod scout;

use std::{f32::consts::TAU, str::FromStr};

use bevy::prelude::*;
use indexmap::IndexSet;

use super::{Pose, Visitor, camera::EYE_HEIGHT, sight::is_in_sight};
use crate::{
    content::Tick,
    settlement::{Building, Settlement},
    sim::{Simulation, VillagerId},
};
pub use moment::first_moment;
use scout::Scout;

const GENERAL_VIEWS: [&str; 4] = ["aerial", "lane", "interior", "night"];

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
    NoSuchVillager { id: usize, population: usize },
    #[error(
        "a camera is five numbers, x,y,z,yaw,pitch, each within {} of 0, with the pitch from -90 to 90",
        Viewpoint::FARTHEST
    )]
    BadCamera,
}

impl Default for Viewpoint {
    fn default() -> Self {
        Self::Named("lane".into())
    }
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
        let number = |part: &str| {
            part.trim().parse().ok().filter(|value: &f32| value.abs() <= Self::FARTHEST)
        };
        match text.split(',').map(number).collect::<Option<Vec<_>>>().as_deref() {
            Some(&[x, y, z, yaw, pitch]) if pitch.abs() <= 90.0 => {
                Ok(Self::Camera { eye: Vec3::new(x, y, z), yaw, pitch })
            }
            _ => Err(ViewError::BadCamera),
        }
    }
}

impl Viewpoint {
    /// The farthest that a camera may be placed from the origin, in metres.
    pub const FARTHEST: f32 = 100_000.0;

    pub fn is_nocturnal(&self) -> bool {
        matches!(self, Self::Named(name) if name == "night")
    }

    /// When people are next busy where it looks; now, if they will not be for hours.
    pub fn moment(&self, simulation: &Simulation) -> Tick {
        let named = if let Self::Named(name) = self { Some(name) } else { None };
        named.and_then(|name| moment::liveliest(name, simulation)).unwrap_or(simulation.now())
    }

    /// Whether the village has such a view. It is quicker than finding it.
    pub fn check(&self, simulation: &Simulation) -> Result<(), ViewError> {
        match self {
            Self::Villager(id) if simulation.villager(*id).is_none() => {
                Err(ViewError::NoSuchVillager {
                    id: id.index(),
                    population: simulation.headcount(),
                })
            }
            Self::Named(name) => {
                let site = &simulation.scene().site;
                let buildings =
                    shared_buildings(simulation).map(|one| site.buildings.name(one.kind));
                let known: IndexSet<_> = GENERAL_VIEWS
                    .into_iter()
                    .chain(site.districts.names())
                    .chain(buildings)
                    .collect();
                if known.contains(name.as_str()) {
                    return Ok(());
                }
                Err(ViewError::Unknown {
                    name: name.clone(),
                    known: Vec::from_iter(known).join(", "),
                })
            }
            _ => Ok(()),
        }
    }

    pub fn find(&self, simulation: &Simulation) -> Result<Visitor, ViewError> {
        self.check(simulation)?;
        let name = match *self {
            Self::Named(ref name) => name.as_str(),
            Self::Villager(id) => return Ok(beside(simulation, id).expect("it was checked")),
            Self::Camera { eye, yaw, pitch } => {
                return Ok(placed(simulation.settlement(), eye, yaw, pitch));
            }
        };
        let (scout, site) = (Scout::new(simulation), &simulation.scene().site);
        let named =
            || shared_buildings(simulation).filter(|one| site.buildings.name(one.kind) == name);
        let found = match name {
            "aerial" => None,
            "lane" => scout.lane(),
            "interior" => scout.interior(),
            "night" => scout.rooftop(),
            _ if named().next().is_some() => scout.front(named()),
            _ => (scout.quarter.districts.iter())
                .find(|one| site.districts.name(one.id) == name)
                .and_then(|district| scout.district(district)),
        };
        Ok(found.unwrap_or_else(|| scout.aerial()))
    }
}

/// Those of the first quarter that are nobody's home.
fn shared_buildings(simulation: &Simulation) -> impl Iterator<Item = &Building> {
    let settlement = simulation.settlement();
    let quarter = &settlement.quarters[0];
    settlement.buildings[quarter.homes.end..quarter.buildings.end].iter()
}

/// With angles in degrees.
fn placed(settlement: &Settlement, eye: Vec3, yaw: f32, pitch: f32) -> Visitor {
    Visitor::at(settlement, Pose { eye, yaw: yaw.to_radians(), pitch: pitch.to_radians() })
}

/// Where to stand to watch a villager: ahead and to one side, where walls and neighbours allow.
pub(super) fn beside(simulation: &Simulation, id: VillagerId) -> Option<Visitor> {
    let settlement = simulation.settlement();
    let now = simulation.now().0 as f64;
    let body = simulation.villager(id)?.body(now);
    // Low enough that someone who kneels shows above the panel's cards.
    let middle = settlement.locate(body.position) + Vec3::Y * 0.55;
    let neighbours: Vec<_> = simulation
        .residents(settlement.quarter_at(body.position.point))
        .filter(|other| other.id() != id)
        .map(|other| other.body(now).position.point)
        .collect();
    let quarter = settlement.quarter_around(body.position.point);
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
