//! Everything that only an edit can change: the scene, and what is derived from it.

use std::sync::Arc;

use bevy_ecs::prelude::*;

use super::cognition::Repertoire;
use super::environment::Sun;
use super::physis::Physis;
use super::{Goal, SetupError, VillagerId};
use crate::content::{
    FactId, ItemId, NeedId, NormId, Obligation, Provisions, RoleId, Scene, Seed, Stream, Tick,
};
use crate::settlement::Settlement;

#[derive(Resource, Clone)]
pub(super) struct Rules {
    pub scene: Arc<Scene>,
    /// As it was before any edit.
    pub original: Arc<Scene>,
    pub settlement: Arc<Settlement>,
    /// One for each role.
    pub repertoires: Arc<[Repertoire]>,
    pub sun: Arc<Sun>,
    pub store_need: Option<(NeedId, Provisions)>,
    /// Items that can wear out or spoil, each with its daily rate of wear, and whether it is
    /// food that spoils in the store.
    pub perishables: Vec<(ItemId, f32, bool)>,
    /// Facts that the imaginative may see when they are not there.
    pub figments: Vec<FactId>,
    chance: Seed,
}

/// What a random draw is for.
#[derive(Clone, Copy)]
pub(super) enum Chance {
    Wear,
    WearInStore,
    WearInGranary,
    Noticing,
    Topic,
    Breakage,
    Partner,
    Novelty,
    Whim,
    Fancy,
    Botch,
    Candour,
    Doubt,
    Imagining,
    Heeding,
    Reflecting,
    Play,
}

impl Rules {
    pub fn new(scene: Arc<Scene>) -> Result<Self, SetupError> {
        let settlement = Arc::new(Settlement::generate(&scene)?);
        Self::on(settlement, scene)
    }

    /// The same site under other rules.
    pub fn under(&self, scene: Arc<Scene>) -> Result<Self, SetupError> {
        Ok(Self { original: self.original.clone(), ..Self::on(self.settlement.clone(), scene)? })
    }

    fn on(settlement: Arc<Settlement>, scene: Arc<Scene>) -> Result<Self, SetupError> {
        let store_need = scene.store_need();
        let perishables = scene.items.iter().filter_map(|(id, item)| {
            let spoils =
                store_need.is_some_and(|(_, provisions)| item.worth(provisions.against) > 0.0);
            item.lasts_days.map(f32::recip).or(spoils.then_some(0.0)).map(|wear| (id, wear, spoils))
        });
        Ok(Self {
            repertoires: scene
                .roles
                .ids()
                .map(|role| Repertoire::new(&scene, role))
                .collect::<Result<_, _>>()?,
            settlement,
            original: scene.clone(),
            sun: Arc::new(Sun::new(&scene)),
            perishables: perishables.collect(),
            figments: scene.facts.ids().filter(|&fact| scene.facts[fact].imagined > 0.0).collect(),
            store_need,
            chance: scene.seed.named("chance"),
            scene,
        })
    }

    /// Whether the norms leave a role a goal.
    pub fn is_open_to(&self, role: RoleId, goal: Goal) -> bool {
        match goal {
            Goal::Duty(norm) => self.obligations(role).any(|(duty, _)| duty == norm),
            Goal::Meeting(part) | Goal::Pleasure(part) => self.scene.roles[role].can(part),
            _ => true,
        }
    }

    /// The obligations that bind a role.
    pub fn obligations(&self, role: RoleId) -> impl Iterator<Item = (NormId, &Obligation)> {
        self.repertoires[role.index()]
            .duties()
            .filter_map(|norm| Some((norm, self.scene.norms[norm].obligation()?)))
    }

    /// The reservoirs a day that someone drains of the need that stores are kept against.
    pub fn appetite(&self, physis: &Physis) -> f64 {
        self.store_need
            .map_or(0.0, |(_, provisions)| physis.reservoir(provisions.against).own_drain().into())
    }

    /// The stream for one purpose, villager and moment.
    pub fn random(&self, purpose: Chance, villager: VillagerId, now: Tick) -> Stream {
        self.chance
            .numbered((purpose as u64) << 32 | u64::from(villager.0))
            .numbered(now.0)
            .stream()
    }
}
