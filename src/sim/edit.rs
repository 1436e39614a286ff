//! Edits: the only way for a front end to change a run. They are data, and they are logged.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::breeding::Breeding;
use super::{Simulation, Villager, VillagerId};
use crate::content::{
    Amendment, Brief, DeedId, IncidentId, KindId, MAX_DRAIN, MAX_STOCK, NeedId, NormId,
    Personality, Relation, RoleId, Scene, Tick,
};
use crate::settlement::{Position, QuarterId};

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
        /// In place of the one that each is bred with.
        personality: Option<Personality>,
    },
    /// One of the children that [`Simulation::child`] shows joins the village.
    Birth {
        parents: [VillagerId; 2],
        number: u32,
        personality: Option<Personality>,
    },
    /// Everyone keeps their name, kin and life, and is given the genes that these rules breed.
    Breed(Breeding),
    Personality {
        villager: VillagerId,
        personality: Personality,
    },
    /// What `other`, who may be the visitor, is to the villager.
    Relation {
        villager: VillagerId,
        other: VillagerId,
        relation: Relation,
    },
    /// The visitor, standing at `from`, does one of [`Simulation::deeds_that_fit`].
    Deed {
        deed: DeedId,
        villager: VillagerId,
        from: Position,
    },
    /// Tells someone what to do, and perhaps with whom. They find the way themselves.
    Direct {
        villager: VillagerId,
        brief: Brief,
        with: Option<VillagerId>,
    },
    /// The visitor takes someone over, or lets them go. Meanwhile they only follow directions, unless
    /// they would die of it.
    Hold {
        villager: VillagerId,
        is_held: bool,
    },
    /// A whole scene, as [`Scene::to_ron`] writes it, takes the place of the rules and of every
    /// earlier edit to them. See [`Simulation::can_go_on_under`].
    Rules(Arc<str>),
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
    #[error("{value} is not a number from {least} to {most}")]
    OutOfRange { value: f32, least: f32, most: f32 },
    #[error("it does not fit the moment")]
    Untimely,
    #[error("it takes two different people, of the same quarter")]
    NoPair,
    #[error("the houses here have beds for only {0} more")]
    NoRoom(u32),
    #[error("the parents must be a living woman and a living man, both grown")]
    Parents,
    #[error("they are parent and child, or brother and sister")]
    Kin,
    /// The rules would no longer hold together.
    #[error("{0}")]
    Rules(String),
}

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
    /// Whether it came of the visitor's just being there, and so is nothing that they would undo.
    pub fn is_unprompted(&self, scene: &Scene) -> bool {
        matches!(*self, Self::Deed { deed, .. } if scene.visitor.deeds[deed].is_unprompted)
    }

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

fn between(least: f32, value: f32, most: f32) -> Result<(), EditError> {
    if (least..=most).contains(&value) {
        Ok(())
    } else {
        Err(EditError::OutOfRange { value, least, most })
    }
}

fn within(value: f32, most: f32) -> Result<(), EditError> {
    between(0.0, value, most)
}

fn check_personality(
    scene: &Scene,
    Personality { traits, priorities, dimensions }: &Personality,
) -> Result<(), EditError> {
    traits.iter().try_for_each(|id| known("trait", id.index(), scene.traits.len()))?;
    if priorities.len() != scene.goals.len() {
        return Err(EditError::Unknown("list of goals"));
    }
    priorities.iter().try_for_each(|&priority| within(priority, 1.0))?;
    dimensions.0.iter().try_for_each(|&value| between(-1.0, value, 1.0))?;
    scene.genetics.temperaments.traits.objection(traits).map(EditError::Rules).map_or(Ok(()), Err)
}

impl Simulation {
    /// Applies an edit now, or refuses it and changes nothing. Levels change at once; one
    /// person responds at the next tick, and many within a minute of the clock.
    pub fn edit(&mut self, edit: Edit) -> Result<(), EditError> {
        self.check(&edit)?;
        let old = self.scene().clone();
        let amendments = edit.amendments(&old);
        if let Edit::Rules(text) = &edit {
            self.reform(text)?;
        } else if !amendments.is_empty() {
            self.amend(&amendments)?;
        }
        self.carry_out(&edit, &old);
        let now = self.now();
        self.common.edits.push((now, edit));
        Ok(())
    }

    /// Every edit so far, with the time at which it was applied. Advancing to each time and
    /// applying its edit repeats the run.
    pub fn edit_log(&self) -> &[(Tick, Edit)] {
        &self.common.edits
    }

    /// Where in the log the present rules begin. Ids in earlier edits are those of other rules.
    pub fn first_edit_under_these_rules(&self) -> usize {
        self.edit_log().iter().rposition(|(_, edit)| matches!(edit, Edit::Rules(_))).unwrap_or(0)
    }

    fn check(&self, edit: &Edit) -> Result<(), EditError> {
        let scene = self.scene();
        let find = |id| self.villager(id).ok_or(EditError::Unknown("villager"));
        let pair = |one: Villager, id| {
            Some(find(id)?)
                .filter(|other| other.id() != one.id() && other.quarter() == one.quarter())
                .ok_or(EditError::NoPair)
        };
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
            Edit::Arrival { quarter, role, count, ref personality } => {
                personality.iter().try_for_each(|given| check_personality(scene, given))?;
                known("quarter", quarter.index(), self.settlement().quarters.len())?;
                let mut roles = scene.peopled_roles();
                roles.find(|&(id, _)| id == role).ok_or(EditError::Unknown("role"))?;
                self.check_room(quarter, count)
            }
            Edit::Birth { parents, number, ref personality } => {
                personality.iter().try_for_each(|given| check_personality(scene, given))?;
                self.child(parents, number)?;
                self.check_room(self.villager(parents[0]).ok_or(EditError::Parents)?.quarter(), 1)
            }
            Edit::Personality { villager, ref personality } => {
                find(villager).and(check_personality(scene, personality))
            }
            Edit::Relation { villager, other, relation } => {
                let one = find(villager)?;
                if other != VillagerId::VISITOR {
                    pair(one, other)?;
                }
                between(-1.0, relation.attraction, 1.0).and(between(-1.0, relation.status, 1.0))
            }
            Edit::Deed { deed, villager, from } => {
                known("deed", deed.index(), scene.visitor.deeds.len())?;
                self.deeds_that_fit(find(villager)?, from)
                    .contains(&deed)
                    .then_some(())
                    .ok_or(EditError::Untimely)
            }
            Edit::Direct { villager, brief, with } => {
                let one = find(villager)?;
                let partner = with
                    .map(|id| pair(one, id))
                    .transpose()?
                    .map(|other| (other.role(), other.home() == one.home()));
                scene
                    .objection_to(brief, one.role(), partner)
                    .map(EditError::Rules)
                    .map_or(Ok(()), Err)
            }
            Edit::Hold { villager, .. } => find(villager).map(drop),
            Edit::Rules(_) => Ok(()),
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
