//! What stands round a sitter: the ground, a backcloth, and whatever they work at.

use bevy::{light::NotShadowCaster, math::Affine3A, prelude::*};

use crate::{
    content::{ActionId, Placement},
    sim::Simulation,
    view::{
        Looks,
        animals::{self, Animal, Bestiary},
        finishes::Finish,
        grid::Grid,
        looks::{Showing, Site},
        materials::Materials,
        sketch::{Paint, Sketch, lift},
    },
};

/// Metres from the middle of the ground to its edge.
const GROUND: f32 = 400.0;
/// Metres from a sitter to the backcloth, and to the water when they are on a bank.
const BACKCLOTH: f32 = 7.0;
const SHORE: f32 = 0.5;

pub fn lay_ground(
    mut commands: Commands,
    mut meshes: ResMut<Assets<Mesh>>,
    materials: Res<Materials>,
) {
    const CELLS: usize = 16;
    let along = |index: usize| GROUND * (2.0 * index as f32 / CELLS as f32 - 1.0);
    let plane =
        Grid::new(CELLS + 1, CELLS + 1, |east, north| Vec3::new(along(east), 0.0, -along(north)));
    let mut sketch = Sketch::default();
    sketch.sheet(&plane, Paint::new(0xb09a78, Finish::Earth));
    if let Some(mesh) = sketch.mesh() {
        commands.spawn((Mesh3d(meshes.add(mesh)), materials.surface.clone(), NotShadowCaster));
    }
}

pub struct Scenery {
    pub solid: Sketch,
    pub flames: Sketch,
    pub animals: Vec<Animal>,
}

impl Scenery {
    pub fn backcloth(toward: Vec2) -> Self {
        let mut solid = Sketch::default();
        let cloth = Grid::new(2, 2, |column, row| {
            let across = toward.perp() * 40.0 * (column as f32 - 0.5);
            lift(toward * BACKCLOTH + across, 9.0 * row as f32)
        });
        solid.sheet(&cloth, Paint::new(0x55686a, Finish::Plain));
        Self { solid, flames: Sketch::default(), animals: Vec::new() }
    }

    /// Adds the first kind of object at which an action is done, in use, as it stands before
    /// someone at the origin who has its first slot.
    pub fn furnish(
        &mut self,
        action: ActionId,
        facing: Vec2,
        village: &Simulation,
        looks: &Looks,
        bestiary: &Bestiary,
    ) {
        let (kinds, objects) = (&village.scene().objects, village.settlement().objects.iter());
        let offering = objects.filter(|object| kinds[object.kind].actions.contains(&action));
        let Some(object) = offering.min_by_key(|object| object.kind) else { return };
        let (kind, slot) = (&kinds[object.kind], object.slots[0]);
        self.animals = animals::at_slot(&kind.shape, facing, bestiary);
        let turn = Vec2::from_angle(slot.facing.angle_to(facing));
        let origin = lift(turn.rotate(object.position.point - slot.position.point), 0.0);
        let site = Site {
            half: object.footprint.half,
            slots: vec![(Vec2::ZERO, facing)],
            ..Site::level(origin, turn.rotate(object.footprint.axis.perp()))
        };
        for (showing, layer) in looks.model(&kind.shape, &site).layers {
            let (Sketch { vertices, mut triangles }, mut flames) = (layer.solid, layer.flames);
            // Of a stock, only what is close ahead is kept, or a crop would hide its reaper.
            triangles.retain(|triangle| {
                let at = (origin + vertices[triangle[0] as usize].position).xz();
                let is_ahead = at.dot(facing) > 0.55 && at.length() < 1.6;
                is_ahead || !matches!(showing, Showing::Stock(_))
            });
            if showing != Showing::AtNight {
                let place = Affine3A::from_translation(origin);
                self.solid.append(&Sketch { vertices, triangles }, place);
                // A flame's normal is its offset from its foot, which must keep its length.
                let moved = self.flames.append(&flames, place);
                for (vertex, unmoved) in moved.iter_mut().zip(flames.vertices.drain(..)) {
                    vertex.normal = unmoved.normal;
                }
            }
        }
        if kind.placed.iter().all(|place| matches!(place, Placement::Bank { .. })) {
            let water = Grid::new(2, 2, |column, row| {
                let across = facing.perp() * 30.0 * (column as f32 - 0.5);
                lift(facing * (SHORE + 15.0 * row as f32) + across, 0.004)
            });
            self.solid.sheet(&water, Paint::new(0x55788a, Finish::Plain));
        }
    }
}
