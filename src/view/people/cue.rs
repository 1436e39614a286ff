//! What a person is to be seen doing at one instant.

use bevy::prelude::*;

use crate::view::{
    Looks,
    figure::{Grip, Hold, Level, Outfit, Side},
    looks::{Expression, PoseId, PropId, Stance},
};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Activity {
    Posed(PoseId),
    /// With the metres covered, and the speed in metres a second.
    Moving {
        metres: f32,
        speed: f32,
    },
}

#[derive(Clone)]
pub struct Cue {
    pub level: Level,
    pub feet: Vec3,
    pub facing: Vec2,
    /// Metres of rise for each metre east and south.
    pub slope: Vec2,
    pub indoors: bool,
    /// Lit for a portrait, whatever the hour.
    pub is_floodlit: bool,
    pub activity: Activity,
    /// Their own time, so that a row of workers does not move as one.
    pub seconds: f64,
    pub holding: Holding,
    /// Ornaments that they wear because they own them.
    pub adorned: Outfit,
    pub looking_at: Option<Vec3>,
    /// Their strongest feeling, and its strength from 0 to 1.
    pub feeling: (Expression, f32),
    /// From 0 to 1.
    pub tiredness: f32,
}

impl Cue {
    /// For someone calm, rested and empty-handed, on level ground in the open.
    pub fn plain(level: Level, feet: Vec3, facing: Vec2, activity: Activity, seconds: f64) -> Self {
        Self {
            level,
            feet,
            facing,
            slope: Vec2::ZERO,
            indoors: false,
            is_floodlit: false,
            activity,
            seconds,
            holding: Holding::default(),
            adorned: Outfit::default(),
            looking_at: None,
            feeling: default(),
            tiredness: 0.0,
        }
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Holding {
    /// In the left hand and in the right.
    pub props: [Option<PropId>; 2],
    /// They are being taken somewhere, and not worked with.
    is_carrying: bool,
}

impl Holding {
    pub fn using(prop: Option<PropId>) -> Self {
        Self { props: [None, prop], is_carrying: false }
    }

    /// The first of these, and the next that the other hand can manage beside it.
    pub fn carrying(mut goods: impl Iterator<Item = PropId>, looks: &Looks) -> Self {
        let takes_one_hand = |&prop: &PropId| arms_for(prop, looks, 0.0).both_hands == 0.0;
        let is_on_head = |&prop: &PropId| matches!(carrying_grip(prop, looks), Grip::Head(_));
        let first = goods.next();
        let second = first.filter(takes_one_hand).and_then(|first| {
            goods.find(|other| {
                *other != first
                    && takes_one_hand(other)
                    && !(is_on_head(other) && is_on_head(&first))
            })
        });
        Self { props: [second, first], is_carrying: true }
    }

    /// How large things are against a body that is drawn at `scale`: children have small ones.
    pub(super) fn size(scale: f32) -> f32 {
        1.0 / scale.max(0.85)
    }

    /// For a body that is drawn at `scale`.
    pub fn holds(&self, looks: &Looks, scale: f32) -> [Option<Hold>; 2] {
        let size = Self::size(scale);
        self.props.map(|id| {
            let prop = looks.prop(id?);
            let grip = match if self.is_carrying { carrying_grip(id?, looks) } else { prop.grip } {
                Grip::Fist => Grip::Fist,
                Grip::Palm(base) => Grip::Palm(base * size),
                Grip::Head(base) => Grip::Head(base * size),
            };
            Some(Hold { grip, half_width: prop.half_width * size })
        })
    }

    /// Gives a stance the arms that carry these things, and leaves a free arm as it is.
    pub(super) fn bear(&self, mut stance: Stance, looks: &Looks, seconds: f64) -> Stance {
        let arms = |hand: usize| {
            let prop = self.props[hand].filter(|_| self.is_carrying)?;
            let arms = arms_for(prop, looks, seconds);
            let steady =
                if matches!(carrying_grip(prop, looks), Grip::Head(_)) { 0.0 } else { 1.0 };
            Some((arms, steady))
        };
        let bob = stance.hips - Stance::STANDING.hips;
        if let Some((arms, steady)) = arms(1) {
            (stance.right_hand, stance.right_palm) = (arms.right_hand + bob, arms.right_palm);
            (stance.curl.y, stance.elbows.y) = (arms.curl.y, arms.elbows.y);
            (stance.tool, stance.both_hands) = (arms.tool, arms.both_hands);
            if arms.both_hands > 0.0 {
                (stance.left_hand, stance.elbows.x) = (arms.left_hand + bob, arms.elbows.x);
            }
            stance.head *= steady;
            stance.attention *= steady;
        }
        if let Some((arms, steady)) = arms(0) {
            let mirrored = |of: Vec3| Side::Right.of(of);
            stance.left_hand = mirrored(arms.right_hand) + bob;
            (stance.left_palm, stance.left_tool) = (mirrored(arms.right_palm), mirrored(arms.tool));
            (stance.curl.x, stance.elbows.x) = (arms.curl.y, arms.elbows.y);
            stance.head *= steady;
            stance.attention *= steady;
        }
        stance
    }
}

fn arms_for(prop: PropId, looks: &Looks, seconds: f64) -> Stance {
    looks.pose(looks.pose_named(&looks.prop(prop).carry)).at(seconds)
}

fn carrying_grip(prop: PropId, looks: &Looks) -> Grip {
    looks.prop(prop).carried_by.unwrap_or(looks.prop(prop).grip)
}
