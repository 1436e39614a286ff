//! Edits: the only way for a front end to change a run. They are data, and they are logged.

use bevy_ecs::prelude::*;
use serde::{Deserialize, Serialize};

use super::breeding::Breeding;
use super::{Simulation, VillagerId};
use crate::content::{
    Amendment, IncidentId, KindId, MAX_DRAIN, MAX_STOCK, NeedId, NormId, RoleId, Scene, Tick,
    TraitId,
};
use crate::settlement::QuarterId;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Edit {
    Need {
        who: Who,
        need: NeedId,
        change: NeedChange,
    },
    /// For every object of a kind.
    Stock {
        kind: KindId,
        change: StockChange,
    },
    Norm {
        norm: NormId,
        is_in_force: bool,
    },
    Incident(IncidentId),
    /// Children of the founders move into houses that have a bed to spare.
    Arrival {
        quarter: QuarterId,
        role: RoleId,
        count: u32,
    },
    /// One of the children that [`Simulation::child`] shows joins the village.
    Birth {
        parents: [VillagerId; 2],
        number: u32,
    },
    /// Everyone keeps their name, kin and life, and is given the genes that these rules breed.
    Breed(Breeding),
    /// In place of those that they have.
    Traits {
        villager: VillagerId,
        traits: Vec<TraitId>,
    },
    /// One from 0 to 1 for each of the scene's lasting goals.
    Priorities {
        villager: VillagerId,
        priorities: Vec<f32>,
    },
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Who {
    Villager(VillagerId),
    Role(RoleId),
    Everyone,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum NeedChange {
    /// From 0 to 1. For the need that measures the store, this adds or removes stored food.
    Level(f32),
    /// Reservoirs a day, before each villager's own gene scales it.
    Drain(f32),
    /// From 0 to 1.
    Critical(f32),
    /// From 0 to 1. It takes effect as no less than a little above the critical mark.
    Satisfied(f32),
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum StockChange {
    /// A share of its capacity.
    Level(f32),
    /// Units a day.
    Regrowth(f32),
}

#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum EditError {
    #[error("the scene has no such {0}")]
    Unknown(&'static str),
    #[error("{value} is not a number from 0 to {most}")]
    OutOfRange { value: f32, most: f32 },
    #[error("the houses here have beds for only {0} more")]
    NoRoom(u32),
    #[error("the parents must be a living woman and a living man, both grown")]
    Parents,
    /// The rules would no longer hold together.
    #[error("{0}")]
    Rules(String),
}

#[derive(Resource, Clone, Default, Serialize, Deserialize)]
pub(super) struct EditLog(Vec<(Tick, Edit)>);

impl Who {
    pub fn includes(self, villager: VillagerId, role: RoleId) -> bool {
        match self {
            Self::Villager(one) => one == villager,
            Self::Role(one) => one == role,
            Self::Everyone => true,
        }
    }
}

impl Edit {
    /// What it changes in the rules themselves.
    fn amendments(&self, scene: &Scene) -> Vec<Amendment> {
        match *self {
            Self::Stock { kind, change: StockChange::Regrowth(units) } => {
                vec![Amendment::new(&["objects", scene.objects.name(kind), "regrowth"], units)]
            }
            Self::Norm { norm, is_in_force } => {
                vec![Amendment::new(&["norms", scene.norms.name(norm), "suspended"], !is_in_force)]
            }
            Self::Breed(ref breeding) => breeding.amendments(&scene.genetics),
            _ => Vec::new(),
        }
    }
}

fn known(what: &'static str, index: usize, count: usize) -> Result<(), EditError> {
    if index < count { Ok(()) } else { Err(EditError::Unknown(what)) }
}

fn within(value: f32, most: f32) -> Result<(), EditError> {
    if (0.0..=most).contains(&value) { Ok(()) } else { Err(EditError::OutOfRange { value, most }) }
}

impl Simulation {
    /// Applies an edit now, or refuses it and changes nothing. Levels change at once; people
    /// respond at the next tick.
    pub fn edit(&mut self, edit: Edit) -> Result<(), EditError> {
        self.check(&edit)?;
        let amendments = edit.amendments(self.scene());
        if !amendments.is_empty() {
            self.amend(&amendments)?;
        }
        self.carry_out(&edit);
        let now = self.now();
        self.world.resource_mut::<EditLog>().0.push((now, edit));
        Ok(())
    }

    /// Every edit so far, with the time at which it was applied. Advancing to each time and
    /// applying its edit repeats the run.
    pub fn edit_log(&self) -> &[(Tick, Edit)] {
        &self.world.resource::<EditLog>().0
    }

    fn check(&self, edit: &Edit) -> Result<(), EditError> {
        let scene = self.scene();
        match *edit {
            Edit::Need { who, need, change } => {
                match who {
                    Who::Villager(id) => known("villager", id.index(), self.headcount())?,
                    Who::Role(role) => known("role", role.index(), scene.roles.len())?,
                    Who::Everyone => {}
                }
                known("need", need.index(), scene.needs.len())?;
                match change {
                    NeedChange::Drain(value) => within(value, MAX_DRAIN),
                    NeedChange::Level(value)
                    | NeedChange::Critical(value)
                    | NeedChange::Satisfied(value) => within(value, 1.0),
                }
            }
            Edit::Stock { kind, change } => {
                known("object", kind.index(), scene.objects.len())?;
                match change {
                    StockChange::Level(share) => within(share, 1.0),
                    StockChange::Regrowth(units) => within(units, MAX_STOCK),
                }
            }
            Edit::Norm { norm, .. } => known("norm", norm.index(), scene.norms.len()),
            Edit::Incident(id) => known("event", id.index(), scene.incidents.len()),
            Edit::Arrival { quarter, role, count } => {
                known("quarter", quarter.index(), self.settlement().quarters.len())?;
                let mut roles = scene.peopled_roles();
                roles.find(|&(id, _)| id == role).ok_or(EditError::Unknown("role"))?;
                self.check_room(quarter, count)
            }
            Edit::Birth { parents, number } => {
                self.child(parents, number)?;
                self.check_room(self.villager(parents[0]).ok_or(EditError::Parents)?.quarter(), 1)
            }
            Edit::Traits { villager, ref traits } => {
                known("villager", villager.index(), self.headcount())?;
                traits.iter().try_for_each(|id| known("trait", id.index(), scene.traits.len()))?;
                scene.genetics.traits.objection(traits).map(EditError::Rules).map_or(Ok(()), Err)
            }
            Edit::Priorities { villager, ref priorities } => {
                known("villager", villager.index(), self.headcount())?;
                if priorities.len() != scene.goals.len() {
                    return Err(EditError::Unknown("list of goals"));
                }
                priorities.iter().try_for_each(|&priority| within(priority, 1.0))
            }
            Edit::Breed(ref breeding) => {
                if breeding.fits(&scene.genetics) {
                    Ok(())
                } else {
                    Err(EditError::Unknown("gene"))
                }
            }
        }
    }

    fn check_room(&self, quarter: QuarterId, wanted: u32) -> Result<(), EditError> {
        let spare = self.spare_beds(quarter);
        if wanted <= spare { Ok(()) } else { Err(EditError::NoRoom(spare)) }
    }
}
