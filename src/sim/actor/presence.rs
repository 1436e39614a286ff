//! Where a villager's body is, and what it is doing.

use bevy_ecs::prelude::*;
use glam::Vec2;
use serde::{Deserialize, Serialize};

use crate::content::{ActionId, Scene, Tick};
use crate::settlement::{BuildingId, Position, QuarterId, Route, Slot, Waypoint};
use crate::sim::Step;
use crate::sim::environment::Seat;
use crate::sim::rules::Rules;

#[derive(Component, Clone, Serialize, Deserialize)]
pub(in crate::sim) struct Presence {
    /// Where they are, or where the present walk began.
    pub position: Position,
    pub facing: Vec2,
    /// A waypoint in sight of `position`.
    pub via: Waypoint,
    /// The slot that they occupy, or are walking to.
    pub seat: Option<Seat>,
    /// The house whose beds and mats they may use: their own, or one that has taken them in.
    pub lodging: Option<BuildingId>,
    pub activity: Activity,
    /// An interrupted step, with the seconds of it that are left.
    pub unfinished: Option<(Step, u32)>,
}

#[derive(Clone, Serialize, Deserialize)]
pub(in crate::sim) enum Activity {
    /// Between steps, or waiting for a partner.
    Standing,
    Walking {
        route: Route,
        /// Metres a clock second.
        speed: f32,
        since: Tick,
        until: Tick,
    },
    /// With no `until`, it lasts until the goal's need is satisfied.
    Performing {
        action: ActionId,
        since: Tick,
        until: Option<Tick>,
    },
    Dead,
    /// In this plot of their quarter's graveyard.
    Buried {
        plot: u32,
    },
}

impl Activity {
    pub fn end(&self) -> Option<Tick> {
        match *self {
            Self::Walking { until, .. } => Some(until),
            Self::Performing { until, .. } => until,
            Self::Standing | Self::Dead | Self::Buried { .. } => None,
        }
    }
}

impl Presence {
    pub fn at(slot: Slot, seat: Option<Seat>, lodging: Option<BuildingId>) -> Self {
        Self {
            position: slot.position,
            facing: slot.facing,
            via: slot.via,
            seat,
            lodging,
            activity: Activity::Standing,
            unfinished: None,
        }
    }

    pub fn is_alive(&self) -> bool {
        !matches!(self.activity, Activity::Dead | Activity::Buried { .. })
    }

    pub fn is_awake(&self, scene: &Scene) -> bool {
        self.is_alive()
            && !matches!(self.activity, Activity::Performing { action, .. } if scene.actions[action].asleep)
    }

    /// Position, facing and metres walked at a time that may fall between ticks.
    pub fn place(&self, seconds: f64) -> (Position, Vec2, f32) {
        let Activity::Walking { route, speed, since, .. } = &self.activity else {
            return (self.position, self.facing, 0.0);
        };
        let metres = ((seconds - since.0 as f64) as f32 * speed).clamp(0.0, route.length());
        let (position, heading) = route.after(metres);
        (position, heading, metres)
    }

    /// Where a new journey would join the ways.
    pub fn waypoint(&self, rules: &Rules, quarter: QuarterId, now: Tick) -> Waypoint {
        match self.activity {
            Activity::Walking { .. } => {
                rules.settlement.waypoint_near(quarter, self.place(now.0 as f64).0)
            }
            _ => self.via,
        }
    }
}
