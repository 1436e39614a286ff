//! From what a villager is doing to how they stand, and the easing between one thing and the next.

use bevy::prelude::*;

use super::gait;
use crate::{
    content::ActionId,
    sim::{Doing, Villager},
    view::{Looks, Village, looks::Stance, noise::ramp},
};

/// Seconds on screen that a change of pose takes.
const CHANGE: f32 = 0.6;
/// How quickly a body swings round to a new heading, per second.
const TURN_RATE: f32 = 9.0;

/// What is being done, without how far along it is.
#[derive(Clone, Copy, PartialEq)]
enum Activity {
    Standing,
    Walking,
    Performing(ActionId),
    Dead,
}

/// The stance that an instant of the model calls for.
pub struct Cue {
    activity: Activity,
    stance: Stance,
    /// Its place among the props' meshes.
    pub prop: Option<usize>,
}

impl Cue {
    /// `scale` is the villager's size, which sets the stride.
    pub fn new(
        village: &Village,
        looks: &Looks,
        villager: &Villager,
        doing: &Doing,
        scale: f32,
    ) -> Self {
        let scene = village.simulation.scene();
        // Each keeps their own time, so that a row of workers does not move as one.
        let offset = f64::from(villager.id().0) * 0.618;
        let seconds =
            village.seconds() / village.compression() * (0.9 + 0.2 * offset.fract()) + offset * 7.0;
        let carrying = |stance: Stance, activity| {
            let name = villager.carried().find_map(|(item, _)| scene.items[item].prop.as_deref());
            let prop = name.map(|name| looks.prop(name));
            let stance = prop.map_or(stance, |(_, prop)| {
                with_arms(stance, &looks.pose(&prop.carry).at(seconds))
            });
            Self { activity, stance, prop: prop.map(|prop| prop.0) }
        };
        let mut cue = match *doing {
            Doing::Standing => carrying(looks.pose("stand").at(seconds), Activity::Standing),
            Doing::Walking { metres, .. } => carrying(gait::walk(metres / scale), Activity::Walking),
            Doing::Performing { action: id, .. } => {
                let action = &scene.actions[id];
                let mut offered = action.takes.iter().filter(|_| action.is_trade);
                let name = action
                    .prop
                    .as_deref()
                    .or_else(|| offered.find_map(|(item, _)| scene.items[*item].prop.as_deref()));
                let prop = name.map(|name| looks.prop(name).0);
                Self {
                    activity: Activity::Performing(id),
                    stance: looks.pose(&action.pose).at(seconds),
                    prop,
                }
            }
            Doing::Dead => {
                Self { activity: Activity::Dead, stance: looks.pose("dead").at(0.0), prop: None }
            }
        };
        if seconds % 4.3 < 0.12 {
            cue.stance.eyes = 0.0;
        }
        cue
    }
}

/// Takes the arms that `hold` moves, and leaves the others to swing.
fn with_arms(stance: Stance, hold: &Stance) -> Stance {
    let bob = stance.hips - hold.hips;
    let left_hand = if hold.left_hand == Stance::STANDING.left_hand {
        stance.left_hand
    } else {
        hold.left_hand + bob
    };
    Stance {
        left_hand,
        right_hand: hold.right_hand + bob,
        tool: hold.tool,
        both_hands: hold.both_hands,
        ..stance
    }
}

/// Kept only while a villager is drawn; on coming into view they start settled.
pub struct Motion {
    pub stance: Stance,
    pub turn: Quat,
    activity: Activity,
    /// The stance when the activity changed, and the seconds since.
    leaving: (Stance, f32),
}

impl Motion {
    pub fn settled(cue: &Cue, turn: Quat) -> Self {
        Self { stance: cue.stance, turn, activity: cue.activity, leaving: (cue.stance, CHANGE) }
    }

    pub fn follow(&mut self, cue: &Cue, turn: Quat, seconds: f32) {
        if cue.activity != self.activity {
            (self.activity, self.leaving) = (cue.activity, (self.stance, 0.0));
        }
        self.leaving.1 += seconds;
        self.stance = self.leaving.0.blend(&cue.stance, ramp(0.0, CHANGE, self.leaving.1));
        self.turn.smooth_nudge(&turn, TURN_RATE, seconds);
    }
}
