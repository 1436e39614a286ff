//! The selected villager's plan, as a dotted way over the ground with a ring at each step.

use bevy::{light::NotShadowCaster, prelude::*};

use super::Guides;
use crate::{
    settlement::{Position, Route, Settlement},
    sim::{Step, Villager, VillagerId},
    view::{
        Selection, Village,
        finishes::Finish,
        grid::Grid,
        materials::Materials,
        sketch::{Paint, Sketch},
    },
};

/// Metres between dots, and above the ground.
const SPACING: f32 = 0.4;
const HOVER: f32 = 0.06;

/// Whose plan is drawn, the steps that were left of it, and whether they were walking.
#[derive(Component, PartialEq)]
pub struct Itinerary(VillagerId, Vec<Step>, bool);

pub fn trace(
    mut commands: Commands,
    mut meshes: ResMut<Assets<Mesh>>,
    drawn: Option<Single<(Entity, &Itinerary)>>,
    (selection, guides, village): (Res<Selection>, Res<Guides>, Res<Village>),
    materials: Res<Materials>,
) {
    let one =
        selection.0.filter(|_| guides.are_shown).and_then(|id| village.simulation.villager(id));
    let wanted = one.map(|one| Itinerary(one.id(), one.plan().1.to_vec(), one.route().is_some()));
    if drawn.as_ref().map(|drawn| drawn.1) == wanted.as_ref() {
        return;
    }
    if let Some(drawn) = drawn {
        commands.entity(drawn.0).despawn();
    }
    if let Some((one, wanted)) = one.zip(wanted) {
        let mut entity = commands.spawn(wanted);
        if let Some(mesh) = sketch(one, &village).mesh() {
            entity.insert((Mesh3d(meshes.add(mesh)), materials.surface.clone(), NotShadowCaster));
        }
    }
}

fn sketch(one: Villager, village: &Village) -> Sketch {
    let (settlement, mut sketch) = (village.simulation.settlement(), Sketch::default());
    let mut at = one.body(village.seconds()).position;
    for (index, step) in one.plan().1.iter().enumerate() {
        let is_there =
            index == 0 && settlement.object(step.object).footprint.grown(0.3).contains(at.point);
        let route = match one.route().filter(|_| index == 0) {
            Some(route) => Some(route.clone()),
            None if is_there => None,
            None => {
                let via = settlement.waypoint_near(one.quarter(), at);
                Some(settlement.route(at, via, step.object, 0, 0.3))
            }
        };
        if let Some(route) = route {
            dot(&mut sketch, settlement, &route);
            at = route.after(route.length()).0;
        }
        ring(&mut sketch, settlement, at, (0.4, 0.46));
    }
    sketch
}

fn dot(sketch: &mut Sketch, settlement: &Settlement, route: &Route) {
    for step in 1..(route.length() / SPACING) as u32 {
        ring(sketch, settlement, route.after(step as f32 * SPACING).0, (0.001, 0.045));
    }
}

fn ring(sketch: &mut Sketch, settlement: &Settlement, at: Position, (inner, outer): (f32, f32)) {
    let middle = settlement.locate(at) + Vec3::Y * HOVER;
    let profile = [(outer, 0.0), (inner.midpoint(outer), 0.004), (inner, 0.004)];
    let sides = if outer > 0.2 { 24 } else { 10 };
    let grid =
        Grid::around(sides, 3, |out, row| middle + out * profile[row].0 + Vec3::Y * profile[row].1);
    sketch.sheet(&grid, Paint::new(0x40d0ff, Finish::Glow).times(0.45));
}
