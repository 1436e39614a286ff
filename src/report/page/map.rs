//! The first quarter from above, with where people walked.

use std::collections::{BTreeMap, BTreeSet};

use glam::{IVec2, Vec2};
use itertools::Itertools;
use maud::{Html, html};

use super::{figure, points, rounded};
use crate::content::Ground;
use crate::report::spoken;
use crate::settlement::{ObjectId, Settlement};
use crate::sim::Simulation;

/// Metres of land shown round the outermost object.
const MARGIN: f32 = 14.0;
/// The least walks a day over a square metre that earn each shade.
const SHADES: [(f32, &str); 5] =
    [(0.0, "#f1d9a6"), (2.0, "#eeb766"), (8.0, "#e2843a"), (32.0, "#bf4524"), (128.0, "#6e1423")];
pub(super) const WATER: &str = "#a9cbe0";
const GREEN: &str = "#d5e2b4";
pub(super) const HOUSE: &str = "#8d7a63";
pub(super) const OTHER: &str = "#4d4337";

/// How many walks crossed each square metre. A walk is taken as the way between two objects.
fn footfall(
    site: &Settlement,
    trips: &BTreeMap<(ObjectId, ObjectId), u32>,
) -> BTreeMap<(i32, i32), u32> {
    let mut counts = BTreeMap::new();
    for (&(from, to), &count) in trips {
        let start = site.object(from).slots[0];
        let route = site.route(start.position, start.via, to, 0, 0.0);
        let steps = (0..=(2.0 * route.length()) as u32)
            .map(|step| route.after(step as f32 / 2.0).0.point.floor().as_ivec2());
        for cell in steps.map(|IVec2 { x, y }| (y, x)).collect::<BTreeSet<_>>() {
            *counts.entry(cell).or_default() += count;
        }
    }
    counts
}

/// A path of square metres, given by row and column in order, with each run of them as one strip.
pub(super) fn strips(cells: impl Iterator<Item = (i32, i32)>) -> String {
    let runs = cells.map(|(row, column)| (row, column, 1)).coalesce(|run, next| {
        if (run.0, run.1 + run.2) == (next.0, next.1) {
            Ok((run.0, run.1, run.2 + 1))
        } else {
            Err((run, next))
        }
    });
    runs.map(|(row, column, length)| format!("M{column} {row}h{length}v1h-{length}z")).collect()
}

pub fn draw(
    simulation: &Simulation,
    trips: &BTreeMap<(ObjectId, ObjectId), u32>,
    days: f32,
) -> Html {
    let (scene, site) = (simulation.scene(), simulation.settlement());
    let quarter = &site.quarters[0];
    let buildings = &site.buildings[quarter.buildings.clone()];
    let places = site.objects[quarter.objects.clone()].iter().map(|object| object.position.point);
    let places = places.chain(buildings.iter().flat_map(|building| building.outline.corners()));
    let (low, high) =
        places.fold((Vec2::MAX, Vec2::MIN), |(low, high), point| (low.min(point), high.max(point)));
    let (low, high) = ((low - MARGIN).floor(), (high + MARGIN).ceil());
    let cells = (low.y as i32..high.y as i32).cartesian_product(low.x as i32..high.x as i32);
    let water = cells.filter(|&(row, column)| {
        site.terrain.shore_distance(IVec2::new(column, row).as_vec2() + 0.5) < 0.0
    });
    let footfall = footfall(site, trips);
    let shade = |count: u32| SHADES.iter().rposition(|shade| count as f32 >= shade.0 * days);
    let (size, letters) = (high - low, (high - low).x / 45.0);
    let picture = html! {
        svg viewBox=(format!("{} {} {} {}", low.x, low.y, size.x, size.y)) style=(format!("font-size:{letters:.1}px")) role="img" {
            @for district in quarter.districts.iter().filter(|one| matches!(one.ground, Ground::Field | Ground::Pasture)) {
                circle cx=(district.centre.x) cy=(district.centre.y) r=(district.radius) fill=(GREEN) {}
            }
            path d=(strips(water)) fill=(WATER) shape-rendering="crispEdges" {}
            @for (rank, (_, fill)) in SHADES.iter().enumerate() {
                @let shaded = footfall.iter().filter(|&(_, &count)| shade(count) == Some(rank)).map(|(&cell, _)| cell);
                path d=(strips(shaded)) fill=(fill) shape-rendering="crispEdges" {}
            }
            @for building in buildings {
                @let corners = building.outline.corners().map(|corner| (corner.x.into(), corner.y.into()));
                polygon points=(points(corners)) fill=(if building.is_home() { HOUSE } else { OTHER }) fill-opacity="0.8" {}
            }
            @for district in &quarter.districts {
                text.halo x=(district.centre.x) y=(district.centre.y) text-anchor="middle" { (spoken(scene.site.districts.name(district.id))) }
            }
            path d=(format!("M{} {}h20", low.x + 3.0, high.y - 3.0)) stroke="#261e17" stroke-width="0.6" {}
            text.halo x=(low.x + 3.0) y=(high.y - 4.5) { "20 m; north is up" }
        }
    };
    let walks =
        SHADES.iter().enumerate().map(|(rank, &(least, fill))| match SHADES.get(rank + 1) {
            Some(&(most, _)) => (fill, format!("{} to {most}", rounded(least.into()))),
            None => (fill, format!("over {least} walks a day")),
        });
    let things = [
        (HOUSE, "house"),
        (OTHER, "other building"),
        (GREEN, "field or pasture"),
        (WATER, "water"),
    ];
    let legend: Vec<_> = walks.chain(things.map(|(fill, name)| (fill, name.into()))).collect();
    let title = if site.quarters.len() > 1 { "Footfall in the first quarter" } else { "Footfall" };
    figure(&format!("{title}, in walks a day over each square metre"), picture, &legend)
}
