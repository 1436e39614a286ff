//! Lays out a family tree: a row for each generation, with lines from couples to their children.

use std::collections::BTreeMap;

use bevy::prelude::*;

use super::sheet::{Sheet, portrait, portrait_of};
use crate::{
    content::FounderId,
    sim::{Simulation, Villager, VillagerId},
    view::{
        booth::{Caption, Framing},
        people::Likeness,
    },
};

/// From one cell to the next, across and down, in cells.
const PITCH: Vec2 = Vec2::new(1.08, 1.3);

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Member {
    Founder(FounderId),
    Villager(VillagerId),
}

/// Each member of a tree, with their mother and father.
type Descent = BTreeMap<Member, Option<[Member; 2]>>;

pub fn tree(simulation: &Simulation, subject: Villager) -> Sheet {
    let scene = simulation.scene();
    let mut descent = kin(simulation, subject);
    let mut rows = generations(&descent);
    // A couple from different generations of one line leaves rows with nobody in them.
    rows.retain(|row| !row.is_empty());
    // Everyone without a line above them comes from founders too; it is shown for the first only.
    if let Member::Villager(forebear) = rows[0][0]
        && let Some(pair) = simulation.villager(forebear).and_then(|who| who.founders())
    {
        let founders = pair.map(Member::Founder);
        descent.insert(rows[0][0], Some(founders));
        rows.insert(0, founders.into());
    }
    let widest = rows.iter().map(Vec::len).max().unwrap_or(1);
    let mut places = BTreeMap::new();
    for (row, members) in rows.iter().enumerate() {
        let indent = (widest - members.len()) as f32 / 2.0;
        for (column, &member) in members.iter().enumerate() {
            places.insert(member, Vec2::new(indent + column as f32, row as f32) * PITCH);
        }
    }

    let mut couples = BTreeMap::<_, Vec<_>>::new();
    for (child, parents) in &descent {
        if let &Some(parents) = parents {
            couples.entry(parents).or_default().push(places[child]);
        }
    }
    let mut lines = Vec::new();
    for (index, (parents, children)) in couples.iter().enumerate() {
        let [mother, father] = parents.map(|parent| places[&parent] + Vec2::new(0.5, 1.0));
        let drop = |share: f32| Vec2::Y * (PITCH.y - 1.0) * share;
        let wedded = mother.midpoint(father) + drop(0.22);
        let fork = wedded + drop(0.2 + 0.14 * (index % 3) as f32);
        for (from, by) in [(mother, wedded), (father, wedded)]
            .into_iter()
            .chain(children.iter().map(|child| (child + Vec2::X * 0.5, fork)))
        {
            lines.extend([[from, from.with_y(by.y)], [from.with_y(by.y), by]]);
        }
        lines.push([wedded, fork]);
    }

    let cells = places.iter().filter_map(|(&member, &place)| {
        let sitting = match member {
            Member::Founder(id) => {
                let founder = &scene.genetics.founders[id];
                let caption = Caption { title: founder.name.clone(), detail: "founder".into() };
                portrait(Likeness::of_founder(founder, scene), Framing::Face, caption)
            }
            Member::Villager(id) => {
                portrait_of(&simulation.villager(id)?, simulation, Framing::Face)
            }
        };
        Some((place, sitting))
    });
    let corner = places[&Member::Villager(subject.id())];
    let frame = [Vec2::ZERO, Vec2::X, Vec2::ONE, Vec2::Y, Vec2::ZERO].map(|at| corner + at);
    lines.extend(frame.windows(2).map(|side| [side[0], side[1]]));
    Sheet { cells: cells.collect(), lines, cell: UVec2::new(260, 300), flows: false }
}

/// Everyone whom parents and children lead to from the subject.
fn kin(simulation: &Simulation, subject: Villager) -> Descent {
    let house: Vec<_> = simulation.villagers().filter(|who| who.home() == subject.home()).collect();
    let (mut descent, mut waiting) = (Descent::new(), vec![subject]);
    while let Some(who) = waiting.pop() {
        let parents = who.parents().map(|pair| pair.map(Member::Villager));
        if descent.insert(Member::Villager(who.id()), parents).is_some() {
            continue;
        }
        waiting
            .extend(who.parents().into_iter().flatten().filter_map(|id| simulation.villager(id)));
        let is_child =
            |other: &&Villager| other.parents().is_some_and(|pair| pair.contains(&who.id()));
        waiting.extend(house.iter().filter(is_child));
    }
    descent
}

/// The rows from the eldest down. Couples share a row and stand together, under their parents.
fn generations(descent: &Descent) -> Vec<Vec<Member>> {
    let mut depths: BTreeMap<_, usize> = descent.keys().map(|&member| (member, 0)).collect();
    for _ in 0..descent.len() {
        for (&child, parents) in descent {
            let Some(parents) = parents else { continue };
            let theirs = depths[&parents[0]].max(depths[&parents[1]]);
            depths.extend(parents.map(|parent| (parent, theirs)));
            depths.insert(child, depths[&child].max(theirs + 1));
        }
    }
    let spouses = |member: Member| {
        descent.values().flatten().filter(move |pair| pair.contains(&member)).flatten().copied()
    };
    let mut rows: Vec<Vec<Member>> = Vec::new();
    for depth in 0..=depths.values().copied().max().unwrap_or(0) {
        let mut members: Vec<_> = depths.keys().copied().filter(|at| depths[at] == depth).collect();
        members.sort_by_key(|member| {
            let mother = descent[member].map(|parents| parents[0]);
            let above = rows.last().and_then(|row| row.iter().position(|&at| Some(at) == mother));
            above.unwrap_or(usize::MAX)
        });
        let mut row = Vec::new();
        for member in members.into_iter().flat_map(|at| std::iter::once(at).chain(spouses(at))) {
            if !row.contains(&member) {
                row.push(member);
            }
        }
        rows.push(row);
    }
    rows
}
