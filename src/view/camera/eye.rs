//! What the rest of the view knows of the camera.

use bevy::prelude::*;

/// Degrees from the top of the picture to the bottom; about 75 across a wide screen.
pub const FIELD_OF_VIEW: f32 = 47.0;

/// Where this frame is seen from.
#[derive(Resource, Clone, Copy, Default)]
pub struct Eye {
    pub position: Vec3,
    pub forward: Vec3,
    /// Metres above whatever is underfoot.
    pub altitude: f32,
    pub indoors: bool,
    /// The cosine and sine of the angle from the middle of the picture to a corner.
    pub(in crate::view) sides: Vec2,
    /// How much larger things look than with the usual field of view.
    pub zoom: f32,
}

impl Eye {
    pub fn new(place: &Transform, lens: &Projection, altitude: f32, indoors: bool) -> Self {
        let (fov, aspect) = match lens {
            Projection::Perspective(lens) => (lens.fov, lens.aspect_ratio),
            _ => (FIELD_OF_VIEW.to_radians(), 1.0),
        };
        let half_height = (fov / 2.0).tan();
        Self {
            position: place.translation,
            forward: *place.forward(),
            altitude,
            indoors,
            sides: Vec2::new(1.0, half_height * aspect.hypot(1.0)).normalize(),
            zoom: (FIELD_OF_VIEW.to_radians() / 2.0).tan() / half_height,
        }
    }

    /// Whether any of a ball may be in the picture.
    pub fn may_see(&self, centre: Vec3, radius: f32) -> bool {
        let offset = centre - self.position;
        let ahead = offset.dot(self.forward);
        let aside = (offset.length_squared() - ahead * ahead).max(0.0).sqrt();
        aside * self.sides.x - ahead * self.sides.y < radius
    }
}
