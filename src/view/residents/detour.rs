//! How a walker is drawn going round animals, of which the model knows nothing.

use bevy::prelude::*;

use crate::view::animals::Bulk;

/// Metres from a walker's middle to an animal's flank as they pass.
const CLEARANCE: f32 = 0.3;
/// The same, where they have to squeeze by.
const SQUEEZE: f32 = 0.2;
/// Metres ahead at which they start to go round, and the farthest that they leave their way.
const FORESIGHT: f32 = 2.4;
const WIDEST: f32 = 3.5;
/// They move aside at up to this share of the speed at which they walk.
const SWERVE: f32 = 0.9;
/// How much keeping near their way counts, against keeping to where they are.
const HOMING: f32 = 1.5;

/// A walker, as the model has them.
pub struct Course {
    pub at: Vec2,
    pub heading: Vec2,
    /// Metres of the walk that are left, and metres walked in this frame.
    pub left: f32,
    pub step: f32,
}

impl Course {
    /// The offset to be drawn at in this frame: on the way from the `last` one to the nearest gap
    /// among the animals, or with no `last` one, in that gap.
    pub fn detour(&self, last: Option<Vec2>, animals: &[Bulk]) -> Vec2 {
        let right = self.heading.perp();
        let in_the_way = animals.iter().filter_map(|bulk| {
            let reach = bulk.radius + CLEARANCE;
            let span = |axis: Vec2| {
                let [a, b] = bulk.ends.map(|end| (end - self.at).dot(axis));
                (a.min(b) - reach, a.max(b) + reach)
            };
            let (near, far) = span(self.heading);
            // The ewe that someone has come to milk is not in their way.
            let is_met = far > 0.0 && near < FORESIGHT && near + reach < self.left;
            Some(span(right)).filter(|span| is_met && span.0 < WIDEST && span.1 > -WIDEST)
        });
        let spans: smallvec::SmallVec<_, 16> = in_the_way.collect();
        let now = last.unwrap_or_default().dot(right);
        let is_free = |aside: f32| spans.iter().all(|span| aside <= span.0 || aside >= span.1);
        let is_across = |aside: f32| {
            spans.iter().any(|span| aside.min(now) <= span.0 && aside.max(now) >= span.1)
        };
        let cost = |aside: f32| {
            // Once to one side of an animal, they do not cut across in front of it.
            let crossing = if is_across(aside) { 2.0 * WIDEST } else { 0.0 };
            HOMING * aside.abs() + (aside - now).abs() + crossing
        };
        let edges = spans.iter().flat_map(|span| [span.0, span.1]);
        let gaps = edges.chain([0.0]).filter(|&aside| aside.abs() <= WIDEST && is_free(aside));
        let gap = gaps.min_by(|a, b| cost(*a).total_cmp(&cost(*b))).unwrap_or(now);
        // They are back on their way by its end.
        let goal = right * gap.clamp(-SWERVE * self.left, SWERVE * self.left);
        let offset = last.map_or(goal, |last| last.move_towards(goal, SWERVE * self.step));

        // In a close herd there may be no straight gap, and they slide along its flanks.
        let place = self.at + offset;
        let push = animals.iter().fold(place, push_out) - place;
        (offset + push.clamp_length_max(2.0 * self.step)).clamp_length_max(WIDEST)
    }
}

fn push_out(point: Vec2, bulk: &Bulk) -> Vec2 {
    let spine = Segment2d::new(bulk.ends[0], bulk.ends[1]).closest_point(point);
    let short = bulk.radius + SQUEEZE - spine.distance(point);
    point + (point - spine).normalize_or_zero() * short.max(0.0)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{
        content::{self, HOUR, Tick},
        settlement::Surface,
        sim::{Doing, Simulation},
        view::animals::{Animal, Bestiary, Fauna},
    };

    fn cow(x: f32, y: f32, angle: f32) -> Bulk {
        let (middle, half) = (Vec2::new(x, y), Vec2::from_angle(angle) * 0.65);
        Bulk { ends: [middle - half, middle + half], radius: 0.33 }
    }

    /// Where a walker is drawn on the way from the origin to 14 m along y.
    fn walk(animals: &[Bulk]) -> Vec<Vec2> {
        let (step, mut offset) = (0.04, Vec2::ZERO);
        let drawn = (0..=350).map(|frame| {
            let at = Vec2::Y * step * frame as f32;
            let course = Course { at, heading: Vec2::Y, left: (14.0 - at.y).max(0.0), step };
            offset = course.detour(Some(offset), animals);
            at + offset
        });
        drawn.collect()
    }

    #[test]
    fn a_walker_goes_round_cattle_and_comes_back_to_their_way() {
        for x in [-0.7, -0.1, 0.0, 0.3] {
            for angle in [0.0, 0.7, 1.57, 2.4] {
                let herd = [cow(x, 5.0, angle), cow(x + 1.3, 5.6, 1.4), cow(-x, 9.0, -angle)];
                let drawn = walk(&herd);
                for (at, bulk) in drawn.iter().flat_map(|at| herd.map(|bulk| (*at, bulk))) {
                    let [from, to] = bulk.ends;
                    let gap = Segment2d::new(from, to).closest_point(at).distance(at) - bulk.radius;
                    assert!(gap > 0.2, "{gap} m from a cow at {at}, with {x} and {angle}");
                }
                assert!(drawn[350].x.abs() < 0.01);
            }
        }
    }

    #[test]
    fn an_animal_beside_the_way_or_past_its_end_is_ignored() {
        let drawn = walk(&[cow(1.5, 5.0, 0.0), cow(0.0, 14.6, 0.0)]);
        assert!(drawn.iter().all(|at| at.x == 0.0));
    }

    #[test]
    fn a_morning_s_walkers_are_seldom_drawn_in_a_grazing_animal() {
        let mut village = Simulation::new(content::load("village", &[]).unwrap()).unwrap();
        let bestiary = Bestiary::built_in().unwrap();
        let fauna = Fauna::of(&village.settlement().quarters[0], &village, &bestiary);
        let mut offsets = vec![Vec2::ZERO; village.population()];
        let (mut straight, mut round) = (0, 0);
        for tick in 6 * HOUR..8 * HOUR {
            village.advance_to(Tick(tick));
            let herd = fauna.grazing_at(tick as f64, &village, &bestiary);
            let herd: Vec<_> = herd.iter().map(Animal::bulk).collect();
            let is_inside = |at| herd.iter().any(|bulk| push_out(at, bulk).distance(at) > SQUEEZE);
            for (villager, offset) in village.villagers().zip(&mut offsets) {
                let body = villager.body(tick as f64);
                let (Doing::Walking { metres, pace }, Some(route), Surface::Ground) =
                    (body.doing, villager.route(), body.position.surface)
                else {
                    *offset = Vec2::ZERO;
                    continue;
                };
                let (at, left) = (body.position.point, (route.length() - metres).max(0.0));
                let step = pace * village.scene().walking_speed();
                *offset =
                    Course { at, heading: body.facing, left, step }.detour(Some(*offset), &herd);
                straight += usize::from(is_inside(at));
                round += usize::from(is_inside(at + *offset));
            }
        }
        assert!(straight > 100 && round * 20 < straight, "{round} times, against {straight}");
    }
}
