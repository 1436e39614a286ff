//! Contact sheets: who is on them, doing what, and where each picture goes.

use bevy::prelude::*;
use image::{Rgb, RgbImage, imageops};

use super::{CaptureError, Studio, family};
use crate::{
    content::{ActionId, unknown},
    sim::{Simulation, Villager, VillagerId},
    view::{
        Looks, Setting,
        booth::{Act, Booth, Caption, Framing, Sitting},
        palette::{OCHRE, PAINT},
        people::Likeness,
    },
};

const PAPER: Rgb<u8> = Rgb([PAINT.r(), PAINT.g(), PAINT.b()]);
const INK: Rgb<u8> = Rgb([OCHRE.r(), OCHRE.g(), OCHRE.b()]);
/// The shortest side of one picture on a sheet, in pixels.
const SMALLEST_CELL: u32 = 16;
/// Metres a second.
const WALKING: f32 = 1.3;
const RUNNING: f32 = 2.9;
/// The pictures in a strip of one pose, and the seconds between those of a gait.
const MOMENTS: usize = 8;
const GAIT_STEP: f64 = 0.1;

#[derive(Debug, thiserror::Error)]
pub enum SheetError {
    #[error("there is no villager {0}: the scene has {1}, counted from 0")]
    NoSuchVillager(u32, usize),
    #[error("--count {0} is more than the {1} people of the scene; raise --population")]
    TooFewPeople(usize, usize),
    #[error("the scene has nobody to draw")]
    Nobody,
    #[error("{0}")]
    UnknownPose(String),
    #[error("{0} pictures do not fit on a sheet of {w}x{h}; raise --size or draw fewer", w = .1.x, h = .1.y)]
    Crowded(usize, UVec2),
}

pub struct Sheet {
    /// Each with the place of its corner, in cells.
    pub(super) cells: Vec<(Vec2, Sitting)>,
    /// Level and upright lines, in cells.
    pub(super) lines: Vec<[Vec2; 2]>,
    /// The pixels of one cell, unless the sheet is given a size.
    pub(super) cell: UVec2,
    /// The cells are in reading order, so they can be set in any number of columns.
    pub(super) flows: bool,
}

pub(super) fn portrait(sitter: Likeness, framing: Framing, caption: Caption) -> Sitting {
    let (act, turn) = (Act::Standing, 18.0);
    Sitting { sitter, act, moment: None, partner: None, framing, turn, caption }
}

pub(super) fn portrait_of(who: &Villager, simulation: &Simulation, framing: Framing) -> Sitting {
    let scene = simulation.scene();
    let title = format!("{} {}", who.id().0, who.name());
    let detail = format!("{}, {}", scene.roles.name(who.role()).replace('_', " "), who.age());
    let sitting = portrait(Likeness::of(who, simulation), framing, Caption { title, detail });
    // Whole figures are caught at different moments of their standing.
    Sitting {
        moment: (framing == Framing::Figure).then_some(f64::from(who.id().0 % 3 * 3)),
        ..sitting
    }
}

impl Sheet {
    fn flowing(sittings: impl Iterator<Item = Sitting>, cell: UVec2) -> Self {
        let cells = sittings.map(|sitting| (Vec2::ZERO, sitting)).collect();
        Self { cells, lines: Vec::new(), cell, flows: true }
    }

    /// The first `count` villagers, whole or as faces.
    pub fn people(simulation: &Simulation, count: usize, faces: bool) -> Result<Self, SheetError> {
        let population = simulation.villagers().count();
        if population == 0 || count > population {
            return Err(if population == 0 {
                SheetError::Nobody
            } else {
                SheetError::TooFewPeople(count, population)
            });
        }
        let (framing, cell) = if faces {
            (Framing::Face, UVec2::new(240, 280))
        } else {
            (Framing::Figure, UVec2::new(240, 480))
        };
        let people = simulation.villagers().take(count);
        Ok(Self::flowing(people.map(|who| portrait_of(&who, simulation, framing)), cell))
    }

    /// A villager's kin, a row for each generation, under the founders.
    pub fn family(simulation: &Simulation, id: VillagerId) -> Result<Self, SheetError> {
        let missing = || SheetError::NoSuchVillager(id.0, simulation.villagers().count());
        Ok(family::tree(simulation, simulation.villager(id).ok_or_else(missing)?))
    }

    /// The gaits, the ways of carrying, and each pose that an action has, up to `most` of them.
    pub fn poses(simulation: &Simulation, most: usize, looks: &Looks) -> Result<Self, SheetError> {
        let poses =
            every_pose(simulation, looks)?.into_iter().take(most).map(|(_, sitting)| sitting);
        Ok(Self::flowing(poses, UVec2::new(320, 320)))
    }

    /// Moments of one pose or gait, in order.
    pub fn strip(simulation: &Simulation, name: &str, looks: &Looks) -> Result<Self, SheetError> {
        let poses = every_pose(simulation, looks)?;
        let names = || poses.iter().map(|pose| pose.0.as_str());
        let (_, sitting) = (poses.iter().find(|pose| pose.0 == name))
            .ok_or_else(|| SheetError::UnknownPose(unknown("pose", name, names())))?;
        let (step, turn) = match sitting.act {
            Act::Going(speed, _) => (GAIT_STEP * f64::from(WALKING / speed), 90.0),
            _ => (
                f64::from(looks.pose(looks.pose_named(name)).seconds) / MOMENTS as f64,
                sitting.turn,
            ),
        };
        let moments = (0..MOMENTS).map(|index| {
            let seconds = step * index as f64;
            let caption = Caption { detail: format!("{seconds:.2} s"), ..sitting.caption.clone() };
            Sitting { moment: Some(seconds), turn, caption, ..sitting.clone() }
        });
        Ok(Self::flowing(moments, UVec2::new(400, 400)))
    }

    /// Turns everyone further to their left, in degrees.
    pub fn turn(&mut self, degrees: f32) {
        self.cells.iter_mut().for_each(|(_, sitting)| sitting.turn += degrees);
    }

    /// Lays the cells out on a sheet of `size`, or of their own size within `limit`. Returns the
    /// sheet's.
    pub fn fit(&mut self, size: Option<UVec2>, limit: UVec2) -> Result<UVec2, SheetError> {
        let (count, natural) = (self.cells.len(), self.cell.as_vec2());
        if self.flows {
            let shape = size.map_or(Vec2::new(8.0, 7.0), |size| size.as_vec2());
            let span = |columns: usize| Vec2::new(columns as f32, count.div_ceil(columns) as f32);
            let room = |columns: &usize| (shape / (span(*columns) * natural)).min_element();
            let columns = (1..=count).max_by(|a, b| room(a).total_cmp(&room(b))).unwrap_or(1);
            let columns = count.div_ceil(count.div_ceil(columns));
            for (index, (place, _)) in self.cells.iter_mut().enumerate() {
                *place = Vec2::new((index % columns) as f32, (index / columns) as f32);
            }
        }
        let room = size.unwrap_or(limit);
        let scale = (room.as_vec2() / (self.span() * natural)).min_element();
        self.cell = (natural * if size.is_some() { scale } else { scale.min(1.0) }).as_uvec2();
        if self.cell.min_element() < SMALLEST_CELL {
            return Err(SheetError::Crowded(count, room));
        }
        Ok(size.unwrap_or((self.span() * self.cell.as_vec2()).as_uvec2()))
    }

    /// In cells.
    fn span(&self) -> Vec2 {
        self.cells.iter().fold(Vec2::ONE, |span, (place, _)| span.max(place + 1.0))
    }

    /// On a sheet of the size that [`Self::fit`] gave. `tick` is called after each picture.
    pub fn draw(
        &self,
        setting: Setting,
        size: UVec2,
        tick: impl Fn(),
    ) -> Result<RgbImage, CaptureError> {
        let gutter = self.cell.min_element() / 100;
        let mut studio =
            Studio::open(Booth { setting, headcount: 2 }, self.cell - 2 * gutter, |_| ())?;
        let mut sheet = RgbImage::from_pixel(size.x, size.y, PAPER);
        let margin = (size.as_vec2() - self.span() * self.cell.as_vec2()) / 2.0;
        let pixel = |place: Vec2| (margin + place * self.cell.as_vec2()).as_i64vec2();
        for line in &self.lines {
            let [from, to] = line.map(pixel);
            let (corner, reach) = (from.min(to) - 1, (from - to).abs().as_uvec2() + 3);
            imageops::replace(
                &mut sheet,
                &RgbImage::from_pixel(reach.x, reach.y, INK),
                corner.x,
                corner.y,
            );
        }
        for (place, sitting) in &self.cells {
            sitting.arrange(studio.world_mut());
            studio.settle()?;
            let corner = pixel(*place) + i64::from(gutter);
            imageops::replace(&mut sheet, &studio.frame(0.0)?, corner.x, corner.y);
            tick();
        }
        Ok(sheet)
    }

    pub fn pictures(&self) -> usize {
        self.cells.len()
    }
}

/// Each with its name, and shown by someone whose role may do it.
fn every_pose(
    simulation: &Simulation,
    looks: &Looks,
) -> Result<Vec<(String, Sitting)>, SheetError> {
    let scene = simulation.scene();
    let everyone: Vec<_> = simulation.villagers().take(200).collect();
    if everyone.is_empty() {
        return Err(SheetError::Nobody);
    }
    let cast = |turn: usize, action: Option<ActionId>| {
        let may =
            |who: &&Villager| action.is_none_or(|it| scene.roles[who.role()].may.contains(&it));
        let is_grown = |who: &&Villager| (16..56).contains(&who.age());
        let (later, earlier) = everyone.split_at(turn * 7 % everyone.len());
        let able = earlier.iter().chain(later).filter(may);
        Likeness::of(
            able.clone().find(is_grown).or(able.clone().next()).unwrap_or(&everyone[0]),
            simulation,
        )
    };
    let mut acts = vec![
        ("walk".to_owned(), Act::Going(WALKING, None)),
        ("run".to_owned(), Act::Going(RUNNING, None)),
    ];
    for (id, item) in scene.items.iter() {
        acts.extend(
            item.prop.as_ref().map(|prop| (format!("carry_{prop}"), Act::Going(WALKING, Some(id)))),
        );
    }
    for (id, action) in scene.actions.iter() {
        let pose = looks.pose_named(&action.pose);
        acts.push((action.pose.clone(), Act::Doing(id, pose)));
        for &other in looks.pose(pose).or.iter().filter(|_| action.prop.is_none()) {
            acts.push((looks.name_of_pose(other).to_owned(), Act::Doing(id, other)));
        }
    }

    let mut poses: Vec<(String, Sitting)> = Vec::new();
    for (name, act) in acts {
        if poses.iter().all(|pose| pose.0 != name) {
            let action = if let Act::Doing(action, _) = act { Some(action) } else { None };
            let caption = Caption { title: name.replace('_', " "), ..default() };
            let sitting = portrait(cast(poses.len(), action), Framing::Work, caption);
            let partner = Some(cast(poses.len() + 1, None));
            poses.push((name, Sitting { act, partner, turn: 66.0, ..sitting }));
        }
    }
    Ok(poses)
}
