//! Who gave what to whom, as arrows between roles.

use std::collections::BTreeMap;
use std::f64::consts::TAU;

use glam::DVec2;
use itertools::Itertools;
use maud::{Html, html};

use super::{colour, figure, points, rounded};
use crate::content::{ItemId, RoleId, Scene};
use crate::report::spoken;

/// The radii of the ring of roles and of one role's disc.
const RING: f64 = 125.0;
const DISC: f64 = 30.0;
/// A flow under this share of the greatest gets an arrow, and no figure.
const LEAST_LABELLED: f64 = 0.08;
const LABEL_ROOM: f64 = 32.0;

pub type Flows = BTreeMap<(RoleId, RoleId, ItemId), u64>;

pub fn draw(scene: &Scene, flows: &Flows, days: f64) -> Html {
    let roles: Vec<_> =
        flows.keys().flat_map(|&(from, to, _)| [from, to]).sorted().dedup().collect();
    let items: Vec<_> = flows.keys().map(|key| key.2).sorted().dedup().collect();
    let place = |role| {
        let rank = roles.binary_search(&role).unwrap_or(0) as f64;
        RING * DVec2::from_angle(TAU * (rank / roles.len() as f64 - 0.25))
    };
    let most = flows.values().copied().max().unwrap_or(1) as f64;
    let between = flows
        .iter()
        .filter(|((from, to, _), _)| from != to)
        .chunk_by(|((from, to, _), _)| (*from, *to));
    let mut labelled: Vec<DVec2> = Vec::new();
    let arrows = between.into_iter().flat_map(|(_, goods)| goods.enumerate()).map(|(lane, (&(from, to, item), &count))| {
        let way = (place(to) - place(from)).normalize();
        // Each way keeps to its own side, and each item to its own lane.
        let aside = way.perp() * (6.0 + 8.0 * lane as f64);
        let (start, tip) = (place(from) + DISC * way + aside, place(to) - DISC * way + aside);
        let width = 0.6 + 6.0 * count as f64 / most;
        let neck = tip - way * (5.0 + width);
        let head = [tip, neck + way.perp() * (2.0 + 0.7 * width), neck - way.perp() * (2.0 + 0.7 * width)];
        let fill = colour(items.binary_search(&item).unwrap_or(0));
        // Wherever along it is clearest of the other figures.
        let spots = [0.1, 0.9, 0.7, 0.3, 0.5].map(|share| start.lerp(neck, share) + 9.0 * way.perp());
        let room = |spot: &DVec2| labelled.iter().map(|other| other.distance(*spot)).fold(LABEL_ROOM, f64::min);
        let label = spots.into_iter().max_by(|a, b| room(a).total_cmp(&room(b))).filter(|_| count as f64 >= LEAST_LABELLED * most);
        labelled.extend(label);
        let arrow = html! {
            polyline points=(points([start, neck].map(Into::into))) stroke=(fill) stroke-width=(rounded(width)) {}
            polygon points=(points(head.map(Into::into))) fill=(fill) {}
        };
        let label = html! {
            @if let Some(label) = label {
                text.halo x=(rounded(label.x)) y=(rounded(label.y + 3.0)) text-anchor="middle" style=(format!("fill:{fill};font-weight:bold")) { (rounded(count as f64 / days)) }
            }
        };
        (arrow, label)
    });
    let (arrows, labels): (Vec<_>, Vec<_>) = arrows.unzip();
    let picture = html! {
        svg viewBox="-200 -165 400 330" role="img" {
            @for part in arrows.into_iter().chain(labels) { (part) }
            @for &role in &roles {
                @let at = place(role);
                circle cx=(rounded(at.x)) cy=(rounded(at.y)) r=(DISC - 3.0) fill="#ebe1c9" stroke="#8d7a63" {}
                text.halo x=(rounded(at.x)) y=(rounded(at.y + 4.0)) text-anchor="middle" { (spoken(scene.roles.name(role))) }
            }
            @if flows.is_empty() { text text-anchor="middle" { "Nothing changed hands." } }
        }
    };
    let legend: Vec<_> = items
        .iter()
        .enumerate()
        .map(|(rank, &item)| (colour(rank), spoken(scene.items.name(item))))
        .collect();
    figure(
        "Trade between roles, in items a day (the table below has the small flows too)",
        picture,
        &legend,
    )
}
