//! Local light: fires, and the daylight that doors and vents let into a room.

use bevy::{prelude::*, render::render_resource::ShaderType};

use super::{
    Eye, Quality,
    daylight::Daylight,
    noise::{ramp, smooth},
};
use crate::settlement::Rect;

/// The most that give light at any quality; `scene.wesl` repeats the number.
pub const MOST_LAMPS: usize = 16;
/// Metres within which a light on the other side of the walls is worth lighting.
const THROUGH_DOORS: f32 = 11.0;
/// Metres by which a room's light reaches into its walls, so that doorways are lit.
const REVEAL: f32 = 0.15;
const FIRE_COLOUR: Vec3 = Vec3::new(1.0, 0.45, 0.14);

/// Gives light while its entity is visible.
#[derive(Component)]
pub struct Glow {
    pub position: Vec3,
    pub strength: f32,
    pub source: Source,
    /// `None` in the open air.
    pub room: Option<Rect>,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Source {
    Fire,
    Sky,
}

/// Mirrors the struct in `scene.wesl`.
#[derive(ShaderType, Clone, Copy, Default)]
pub struct Lamp {
    position: Vec3,
    outdoors: f32,
    colour: Vec3,
    middle: Vec2,
    across: Vec2,
    along: Vec2,
}

impl Glow {
    fn colour(&self, daylight: &Daylight) -> Vec3 {
        if self.source == Source::Sky {
            return daylight.fill * Vec3::new(1.15, 1.1, 1.0) * self.strength;
        }
        let flicker = 0.8 + 0.4 * smooth(Vec2::new(daylight.seconds * 7.0, self.position.x), 0);
        // Exposure changes far less from night to day than real light does; fires make up the rest.
        let (by_day, by_night) = if self.room.is_some() { (0.3, 0.45) } else { (0.2, 1.0) };
        FIRE_COLOUR * self.strength * flicker * by_day.lerp(by_night, daylight.night)
    }

    fn lamp(&self, colour: Vec3) -> Lamp {
        let open = Lamp { position: self.position, outdoors: 1.0, colour, ..default() };
        self.room.map(|room| room.grown(REVEAL)).map_or(open, |room| Lamp {
            outdoors: 0.0,
            middle: room.centre,
            across: room.axis / room.half.x,
            along: room.axis.perp() / room.half.y,
            ..open
        })
    }
}

pub fn gather(
    mut daylight: ResMut<Daylight>,
    glows: Query<(&Glow, &Visibility)>,
    quality: Res<Quality>,
    eye: Res<Eye>,
) {
    // By day a fire's light is lost a few metres away.
    let range = 20.0.lerp(150.0, daylight.night);
    let focus = eye.position + eye.forward * if eye.indoors { 3.0 } else { 0.1 * range };
    let mut lit: Vec<_> = glows
        .iter()
        .filter(|(glow, visibility)| {
            *visibility != Visibility::Hidden && (glow.source == Source::Fire || eye.indoors)
        })
        .map(|(glow, _)| {
            let distance = if glow.room.is_some() == eye.indoors {
                glow.position.distance(focus)
            } else {
                glow.position.distance(eye.position) * range / THROUGH_DOORS
            };
            (distance, glow)
        })
        .filter(|(distance, _)| *distance < range)
        .collect();
    lit.sort_by(|a, b| a.0.total_cmp(&b.0));
    // Each fades as it nears the distance of the first one left out, so that none blinks off.
    let cut_off = lit.get(quality.lamps()).map_or(range, |glow| glow.0);
    lit.truncate(quality.lamps());
    daylight.lamp_count = lit.len() as u32;
    for (index, (distance, glow)) in lit.into_iter().enumerate() {
        let colour = glow.colour(&daylight) * ramp(cut_off, 0.85 * cut_off, distance);
        daylight.lamps[index] = glow.lamp(colour);
    }
}
