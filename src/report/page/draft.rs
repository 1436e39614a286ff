//! A drawn site plan as it is written, with its names and a grid, to check against the drawing.

use glam::Vec2;
use maud::html;

use super::map::{HOUSE, OTHER, WATER, strips};
use super::points;
use crate::content::{Scene, SitePlan};
use crate::settlement::{BANK_WIDTH, Draft, Rect};

/// Metres between lines of the grid, and of land shown round the outermost thing.
const GRID: i32 = 10;
const MARGIN: f32 = 30.0;
const BANK: &str = "#e9dfc0";
const OBJECT: &str = "#d55e00";

/// An SVG file.
pub fn draw_plan(scene: &Scene, plan: &SitePlan) -> String {
    let Draft { terrain, buildings, objects } = Draft::new(scene, plan);
    let shapes = buildings.iter().flat_map(|one| one.blocks()).chain(objects.iter().copied());
    let (low, high) = (shapes.flat_map(|shape| shape.corners()))
        .fold((Vec2::MAX, Vec2::MIN), |(low, high), at| (low.min(at), high.max(at)));
    let [low, high] =
        [low - MARGIN, high + MARGIN].map(|at| (at / GRID as f32).round().as_ivec2() * GRID);
    let within = |metres: f32| {
        let cells = itertools::iproduct!(low.y..high.y, low.x..high.x);
        strips(cells.filter(|&(row, column)| {
            terrain.shore_distance(Vec2::new(column as f32, row as f32) + 0.5) < metres
        }))
    };
    let corners = |shape: &Rect| points(shape.corners().map(|at| (at.x.into(), at.y.into())));
    let names = plan.buildings.iter().map(|(one, _)| (&one.name, one.at));
    let names = names.chain(plan.objects.iter().map(|one| (&one.name, one.at)));
    let (size, letters) = (high - low, (high - low).max_element() as f32 / 70.0);
    let picture = html! {
        svg xmlns="http://www.w3.org/2000/svg" viewBox=(format!("{} {} {} {}", low.x, low.y, size.x, size.y))
            font-family="sans-serif" font-size=(letters) {
            rect x=(low.x) y=(low.y) width=(size.x) height=(size.y) fill="#fffdf7" {}
            @for (metres, fill) in [(BANK_WIDTH, BANK), (0.0, WATER)] {
                path d=(within(metres)) fill=(fill) shape-rendering="crispEdges" {}
            }
            @for x in (low.x + GRID..high.x).step_by(GRID as usize) {
                path d=(format!("M{x} {}V{}", low.y, high.y)) stroke="#0002" stroke-width="0.1" {}
                text x=(x) y=(low.y as f32 + letters) text-anchor="middle" { (x) }
            }
            @for y in (low.y + GRID..high.y).step_by(GRID as usize) {
                path d=(format!("M{} {y}H{}", low.x, high.x)) stroke="#0002" stroke-width="0.1" {}
                text x=(low.x) y=(y) { (y) }
            }
            @for building in &buildings {
                @for block in building.blocks().iter().chain([&building.outline]) {
                    polygon points=(corners(block)) fill=(if building.is_home() { HOUSE } else { OTHER }) fill-opacity="0.35" {}
                }
                @for (door, _) in building.entrances() { circle cx=(door.x) cy=(door.y) r="0.5" {} }
            }
            @for object in &objects { polygon points=(corners(object)) fill=(OBJECT) fill-opacity="0.6" {} }
            @for (name, at) in names {
                text x=(at.x) y=(at.y) text-anchor="middle" stroke="#fffdf7" stroke-width=(letters / 5.0) paint-order="stroke" { (name) }
            }
            text x=(low.x + 1) y=(high.y - 1) {
                "Metres east and south; north is up. Dots are doors and stairs. Nothing is built on the shaded bank."
            }
        }
    };
    picture.into_string()
}
