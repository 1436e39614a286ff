//! Norms: what roles are permitted, forbidden and obliged to do; and venues, which admit some roles.

use serde::{Deserialize, Serialize};

use super::forms::MotiveCurve;
use super::reader::{Fields, Value};
use super::scene::Vocabulary;
use super::table::{ActionId, FactId, GeneId, KindId, NeedId, NormId, RoleId};

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Norm {
    /// It binds these, and the roles that inherit from them.
    pub roles: Vec<RoleId>,
    pub actions: Vec<ActionId>,
    pub force: Force,
    /// It binds nobody for the time being.
    pub is_suspended: bool,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum Force {
    /// Grants the actions, and lifts any prohibition of them.
    Permission,
    /// With no price it is impossible to break.
    Prohibition(Option<Price>),
    /// One of the actions must be done by a deadline.
    Obligation(Obligation),
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Price {
    /// Only a motive stronger than this, times the gene, will break the norm.
    pub intensity: f32,
    pub gene: Option<GeneId>,
    /// Added to the step's cost, so that any lawful way within this time is preferred.
    pub seconds: u32,
    /// What a witness sees.
    pub shows: Option<FactId>,
    /// The obligation that a judgement imposes.
    pub sanction: Option<NormId>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Obligation {
    pub arises: Arises,
    /// From then to the deadline.
    pub seconds: u32,
    /// The will to keep it, from the share of the time that is left.
    pub motive: MotiveCurve,
    pub gene: Option<GeneId>,
    /// Taken from reservoirs when the deadline is missed.
    pub lapse_drains: Vec<(NeedId, f32)>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Arises {
    /// Again at each deadline.
    Regularly,
    /// While the villager knows of an offence that has not been judged.
    OnLearningOfAnOffence,
    AsSanction,
}

impl Norm {
    pub fn price(&self) -> Option<Price> {
        if let Force::Prohibition(price) = self.force { price } else { None }
    }

    pub fn obligation(&self) -> Option<&Obligation> {
        if let Force::Obligation(obligation) = &self.force { Some(obligation) } else { None }
    }

    pub(super) fn read(value: Value, names: &Vocabulary) -> Self {
        let norm = |f: &mut Fields, force| Self {
            roles: f.required("roles").ids(&names.roles),
            actions: f.required("actions").ids(&names.actions),
            force,
            is_suspended: f.optional("suspended").flag(),
        };
        let read = value.variant(&[
            ("Permission", &|f| norm(f, Force::Permission)),
            ("Prohibition", &|f| {
                let price = f
                    .optional("breakable")
                    .given()
                    .map(|price| price.record(|f| Price::read(f, names)));
                norm(f, Force::Prohibition(price))
            }),
            ("Obligation", &|f| {
                let obligation = Obligation::read(f, names);
                norm(f, Force::Obligation(obligation))
            }),
        ]);
        read.unwrap_or(Self {
            roles: Vec::new(),
            actions: Vec::new(),
            force: Force::Permission,
            is_suspended: false,
        })
    }
}

impl Price {
    fn read(f: &mut Fields, names: &Vocabulary) -> Self {
        Self {
            intensity: f.required("price").number(0.0..=100.0),
            gene: f.optional("gene").id(&names.genes),
            seconds: f.required("minutes").minutes(),
            shows: f.optional("shows").id(&names.facts),
            sanction: f.optional("sanction").id(&names.norms),
        }
    }
}

impl Obligation {
    fn read(f: &mut Fields, names: &Vocabulary) -> Self {
        let arises = f.required("arises").variant(&[
            ("Regularly", &|_| Arises::Regularly),
            ("OnLearningOfAnOffence", &|_| Arises::OnLearningOfAnOffence),
            ("AsSanction", &|_| Arises::AsSanction),
        ]);
        Self {
            arises: arises.unwrap_or(Arises::AsSanction),
            seconds: f.required("days").days(),
            motive: MotiveCurve::required(f.required("motive")),
            gene: f.optional("gene").id(&names.genes),
            lapse_drains: f
                .optional("lapse_drains")
                .keyed(&names.needs, |amount| amount.number(0.0..=1.0)),
        }
    }
}

/// What the paper calls a scene: a place, who may enter, and how many.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Venue {
    pub objects: Vec<KindId>,
    /// These, and the roles that inherit from them.
    pub admits: Vec<RoleId>,
    /// The most slots held at once, over all its objects in a quarter, or in a house.
    pub capacity: u16,
}

impl Venue {
    pub(super) fn read(f: &mut Fields, names: &Vocabulary) -> Self {
        Self {
            objects: f.required("objects").ids(&names.objects),
            admits: f.required("admits").ids(&names.roles),
            capacity: f.required("capacity").whole(0..=1000),
        }
    }
}
