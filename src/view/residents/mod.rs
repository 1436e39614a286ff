//! Villagers in the picture: from what the model says of each to a cue for their figure.
//!
//! Only the residents of nearby quarters have entities, and only those in view are cued.

mod board;
mod company;
mod detour;
mod itinerary;
mod marker;
mod repertoire;

use bevy::prelude::*;

pub(super) use repertoire::Repertoire;

use super::{
    Eye, Looks, Outlook, Quality, Rig, Selection, ViewSystems, Village, animals,
    figure::{Figure, Level},
    is_resettled,
    noise::ramp,
    people::{self, Activity, Actor, Appearance, Cue, Holding, Likeness},
};
use crate::{
    settlement::{Position, QuarterId, Settlement, Surface},
    sim::{Doing, Simulation, Villager, VillagerId},
};

/// Someone who walks this near to the eye is not drawn, which would show them from inside.
const PERSONAL_SPACE: f32 = 0.35;

pub fn plugin(app: &mut App) {
    app.init_resource::<Repertoire>()
        .init_resource::<Guides>()
        .add_systems(Startup, marker::spawn)
        .add_systems(
            Update,
            relearn.run_if(is_resettled).after(ViewSystems::Advance).before(ViewSystems::Look),
        )
        .add_systems(
            Update,
            (people::make_room, itinerary::trace, board::lay).in_set(ViewSystems::Show),
        )
        .add_systems(
            Update,
            (cue, company::mingle.after(animals::gather)).chain().in_set(ViewSystems::Show),
        )
        .add_systems(Update, marker::hover.in_set(ViewSystems::Light));
}

/// The marker over the selected villager, and their plan on the ground.
#[derive(Resource, Default)]
pub struct Guides {
    pub are_shown: bool,
}

fn relearn(world: &mut World) {
    let repertoire = Repertoire::from_world(world);
    world.insert_resource(repertoire);
}

#[derive(Component)]
#[require(company::Leeway)]
pub struct Resident(pub VillagerId);

pub fn spawn(
    parent: &mut ChildSpawnerCommands,
    simulation: &Simulation,
    quarter: QuarterId,
    figure: &Figure,
) {
    let scene = simulation.scene();
    for villager in simulation.residents(quarter) {
        let appearance = Appearance::new(&Likeness::of(&villager, simulation), scene, figure);
        parent.spawn((Resident(villager.id()), Actor::new(appearance)));
    }
}

fn cue(
    mut residents: Query<(&Resident, &mut Actor)>,
    village: Res<Village>,
    repertoire: Res<Repertoire>,
    looks: Res<Looks>,
    eye: Res<Eye>,
    quality: Res<Quality>,
    (rig, selection): (Res<Rig>, Res<Selection>),
) {
    let inhabited = selection.0.filter(|_| rig.outlook() == Outlook::Eyes);
    let settlement = village.simulation.settlement();
    let speed = village.simulation.scene().walking_speed() * village.compression() as f32;
    for (&Resident(id), mut actor) in &mut residents {
        actor.cue = village.simulation.villager(id).and_then(|villager| {
            let body = villager.body(village.seconds());
            let feet = settlement.locate(body.position);
            let indoors = body.position.is_indoors();
            let level = people::level_at(feet, &eye, *quality)?;
            let is_distant = level >= Level::DISTANT;
            if indoors && is_distant
                || inhabited == Some(id)
                || (feet + Vec3::Y * 1.3).distance(eye.position) < PERSONAL_SPACE
            {
                return None;
            }
            let activity = match body.doing {
                Doing::Standing => Activity::Posed(repertoire.standing),
                Doing::Walking { metres, pace } => Activity::Moving { metres, speed: speed * pace },
                Doing::Performing { action, .. } => Activity::Posed(repertoire.habit(action, id)),
                Doing::Dead => Activity::Posed(repertoire.dead),
                Doing::Buried => return None,
            };
            let own = f64::from(id.0) * 0.618;
            let seconds =
                village.seconds() / village.compression() * (0.9 + 0.2 * own.fract()) + own * 7.0;
            let mut cue =
                Cue { indoors, ..Cue::plain(level, feet, body.facing, activity, seconds) };
            if !is_distant {
                cue.slope = slope(settlement, body.position);
                show_state(&mut cue, &villager, body.doing, &repertoire, &looks);
            }
            Some(cue)
        });
    }
}

/// What they hold, own and feel, which shows only from near.
fn show_state(cue: &mut Cue, who: &Villager, doing: Doing, repertoire: &Repertoire, looks: &Looks) {
    let items = || who.carried().map(|(item, _)| item);
    cue.holding = match doing {
        Doing::Standing | Doing::Walking { .. } => {
            Holding::carrying(items().filter_map(|item| repertoire.carried(item)), looks)
        }
        Doing::Performing { action, .. } => Holding::using(repertoire.prop(action)),
        Doing::Dead | Doing::Buried => return,
    };
    cue.adorned = repertoire.worn(items());
    let felt = repertoire.feelings.iter().map(|&(emotion, face)| (face, who.feeling(emotion)));
    let (face, strength) = felt.max_by(|a, b| a.1.total_cmp(&b.1)).unwrap_or_default();
    cue.feeling = (face, ramp(0.05, 0.5, strength));
    let lowest = repertoire.tiring.iter().map(|&need| who.level(need)).fold(1.0, f32::min);
    cue.tiredness = ramp(0.5, 0.1, lowest);
}

/// Metres of rise for each metre east and south.
fn slope(settlement: &Settlement, position: Position) -> Vec2 {
    if position.surface != Surface::Ground {
        return Vec2::ZERO;
    }
    let height = |offset: Vec2| settlement.terrain.height(position.point + offset);
    Vec2::from([Vec2::X, Vec2::Y].map(|axis| height(axis * 0.5) - height(axis * -0.5)))
}
