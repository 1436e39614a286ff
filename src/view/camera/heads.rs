//! Where villagers' heads are, as they are drawn.

use bevy::{ecs::system::SystemParam, prelude::*};

use super::EYE_HEIGHT;
use crate::{
    sim::{Doing, VillagerId},
    view::{
        Looks, Stance,
        figure::Skeleton,
        people::Actor,
        residents::{Repertoire, Resident},
    },
};

#[derive(SystemParam)]
pub struct Heads<'w, 's> {
    actors: Query<'w, 's, (&'static Resident, &'static Actor)>,
    repertoire: Option<Res<'w, Repertoire>>,
    looks: Res<'w, Looks>,
}

impl Heads<'_, '_> {
    fn actor(&self, id: VillagerId) -> Option<&Actor> {
        self.actors.iter().find(|(resident, _)| resident.0 == id).map(|(_, actor)| actor)
    }

    /// Where someone is drawn, which may be a step from where the model has them.
    pub fn feet(&self, id: VillagerId) -> Option<Vec3> {
        Some(self.actor(id)?.cue.as_ref()?.feet)
    }

    /// Where someone's eyes are against their feet, and the pitch of their gaze. It is that of the
    /// pose at one moment, so that what follows it does not bob.
    pub fn eyes(&self, id: VillagerId, doing: Doing) -> (Vec3, f32) {
        let Some((actor, repertoire)) = self.actor(id).zip(self.repertoire.as_ref()) else {
            return (Vec3::Y * EYE_HEIGHT, 0.0);
        };
        let stance = match doing {
            Doing::Performing { action, .. } => {
                let pose = self.looks.pose(repertoire.habit(action, id));
                pose.at(pose.telling.into())
            }
            Doing::Dead | Doing::Buried => self.looks.pose(repertoire.dead).at(0.0),
            _ => Stance::STANDING,
        };
        let frame = &actor.appearance().frame;
        let outlook = Skeleton::outlook(&stance, frame);
        let pitch = (outlook.rotation * Vec3::Z).y.clamp(-0.75, 0.6).asin();
        (Vec3::from(outlook.translation) * frame.scale, pitch - 0.12)
    }
}
