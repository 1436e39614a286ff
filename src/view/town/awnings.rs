//! Reeds laid over poles, which shade the narrow lanes and a corner of some roofs.

use bevy::prelude::*;

use crate::{
    content::Id,
    settlement::{Building, BuildingId, Quarter, Rect, Settlement, Slot, Surface},
    view::{
        finishes::Finish,
        grid::Grid,
        noise::Dice,
        sketch::{Paint, Sketch, lift},
    },
};

/// The widest lane that poles can span, in metres.
const LONGEST_SPAN: f32 = 5.0;
/// Metres between the poles of an awning over a lane, and along the side of one on a roof.
const WIDTH: f32 = 2.4;
const ROOF_SIDE: f32 = 3.6;
/// Metres between reeds, and the headroom on a roof.
const PITCH: f32 = 0.085;
const HEADROOM: f32 = 2.15;

/// One sketch for each home.
pub fn raise(settlement: &Settlement, quarter: &Quarter) -> Vec<Sketch> {
    let objects = &settlement.objects[quarter.objects.clone()];
    let around = |index: usize| {
        let house = &settlement.buildings[index];
        let (mut sketch, mut dice) = (Sketch::default(), Dice::at(house.outline.centre + 2.0));
        for other in &settlement.buildings[index + 1..quarter.homes.end] {
            for [near, far] in spans(house, other) {
                let is_clear = objects.iter().filter_map(|object| object.core).all(|core| {
                    !core
                        .grown(WIDTH)
                        .is_crossed(near[0].midpoint(near[1]), far[0].midpoint(far[1]))
                });
                if is_clear && dice.between(0.0, 1.0) < 0.55 {
                    let corners = [near, far].map(|side| side.map(|at| lift(at, house.roof - 0.1)));
                    thatch(&mut sketch, corners, &mut dice);
                }
            }
        }
        if let Some(booth) = booth(settlement, quarter, index) {
            roof_booth(&mut sketch, booth, house.roof, &mut dice);
        }
        sketch
    };
    quarter.homes.clone().map(around).collect()
}

/// The part of a home's roof that is under an awning, whose posts are clear of the sleepers.
pub fn booth(settlement: &Settlement, quarter: &Quarter, index: usize) -> Option<Rect> {
    let (house, objects) =
        (&settlement.buildings[index], &settlement.objects[quarter.objects.clone()]);
    let mut dice = Dice::at(house.outline.centre + 3.0);
    let on_roof = Surface::Roof(BuildingId::new(index));
    let is_free = |point| {
        let mut furniture = objects.iter().filter(|object| object.position.surface == on_roof);
        furniture.all(|object| object.slots.iter().all(|slot| !lying_room(slot).contains(point)))
    };
    let corner = Vec2::new(dice.about(1.0), dice.about(1.0)).signum();
    let outer = corner * (house.outline.half - 0.15);
    let mut booths = (0..6).map(|_| {
        let size = Vec2::new(dice.between(0.7, 1.3), dice.between(0.7, 1.2)) * ROOF_SIDE;
        house.outline.part(outer, outer - corner * size)
    });
    booths.find(|booth| booth.corners().into_iter().all(is_free))
}

/// The ends of each pair of poles that could reach from one house to the other: on this, on that.
fn spans(house: &Building, other: &Building) -> Vec<[[Vec2; 2]; 2]> {
    let corners = house.outline.corners();
    let sides = (0..4).map(|side| (corners[side], corners[(side + 1) % 4]));
    let places = sides.flat_map(|(from, to)| {
        [0.17, 0.5, 0.83].map(|share| (from.lerp(to, share), (to - from).normalize()))
    });
    let across = |(middle, along): (Vec2, Vec2)| {
        let near = [-0.5, 0.5].map(|side| middle + along * side * WIDTH);
        let [one, another] = near.map(|from| {
            let reaches = (1..=(LONGEST_SPAN * 10.0) as u32).map(|step| step as f32 / 10.0);
            let to = reaches
                .map(|metres| from - along.perp() * metres)
                .find(|&to| other.outline.contains(to))?;
            let over_stairs =
                [house, other].map(|one| one.blocks()[1].grown(0.6).is_crossed(from, to));
            (over_stairs == [false; 2]).then_some(to)
        });
        Some([near, [one?, another?]])
    };
    places.filter_map(across).collect()
}

fn lying_room(slot: &Slot) -> Rect {
    Rect { centre: slot.position.point, half: Vec2::new(1.0, 0.45), axis: slot.facing }
}

fn roof_booth(sketch: &mut Sketch, booth: Rect, roof: f32, dice: &mut Dice) {
    let [a, b, c, d] = booth.corners().map(|corner| {
        let top = lift(corner, roof + HEADROOM + dice.about(0.12)) + dice.heading() * 0.08;
        sketch.pole(lift(corner, roof), top + Vec3::Y * 0.2, 0.045, timber());
        top
    });
    thatch(sketch, [[a, b], [d, c]], dice);
}

fn timber() -> Paint {
    Paint::new(0x76603f, Finish::Wood)
}

/// Two poles, each from a `near` corner to its `far` one, under sagging reeds with gaps between.
fn thatch(sketch: &mut Sketch, [near, far]: [[Vec3; 2]; 2], dice: &mut Dice) {
    let at = |side: f32, share: f32| {
        let sag = 0.35 * side * (1.0 - side) + 0.25 * share * (1.0 - share);
        near[0].lerp(near[1], side).lerp(far[0].lerp(far[1], side), share) - Vec3::Y * sag.max(0.0)
    };
    for side in [0.0, 0.5, 1.0] {
        let path = [-0.06, 0.3, 0.7, 1.06].map(|share| at(side, share).extend(0.04));
        sketch.sheet(&Grid::tube(&path, 5), timber());
    }
    let count = near[0].distance(far[0]) / PITCH;
    for reed in 0..count as u32 {
        let share = (reed as f32 + 0.5) / count;
        if dice.between(0.0, 1.0) < 0.16 {
            continue;
        }
        let (skew, radius) = (dice.about(0.03), dice.between(0.018, 0.042));
        let path = [-dice.between(0.04, 0.17), 0.5, dice.between(1.04, 1.17)]
            .map(|side| (at(side, share + skew * (side - 0.5)) + Vec3::Y * 0.06).extend(radius));
        let paint = Paint::new(0xb89f68, Finish::Wood).times(dice.between(0.7, 1.25));
        sketch.sheet(&Grid::tube(&path, 3), paint);
    }
}
