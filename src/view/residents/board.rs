//! A game that is being played, as hollows and pebbles on a slab between the players.

use bevy::prelude::*;

use crate::{
    content::Game,
    sim::VillagerId,
    view::{
        Village, Visitor,
        finishes::Finish,
        grid::Grid,
        materials::Materials,
        sketch::{Paint, Sketch},
    },
};

/// Metres between cells, and the height of the slab.
const PITCH: f32 = 0.16;
const SLAB: f32 = 0.07;
const CLAY: u32 = 0xa9825a;
const HOLLOW: u32 = 0x6e5238;
/// The host's, and the guest's.
const PEBBLES: [u32; 2] = [0xf2ead8, 0x26221f];

/// Who hosts each game, and how many moves it has had.
#[derive(Component, PartialEq)]
pub struct Boards(Vec<(VillagerId, usize)>);

pub fn lay(
    mut commands: Commands,
    mut meshes: ResMut<Assets<Mesh>>,
    drawn: Option<Single<(Entity, &Boards)>>,
    (village, visitor, materials): (Res<Village>, Res<Visitor>, Res<Materials>),
) {
    let (simulation, settlement) = (&village.simulation, village.simulation.settlement());
    let hosts = || {
        let near = simulation.residents(settlement.quarter_at(visitor.position.point));
        near.filter_map(|one| Some((one, one.board()?)))
    };
    let wanted = Boards(hosts().map(|(one, (_, moves))| (one.id(), moves.len())).collect());
    if drawn.as_ref().is_some_and(|drawn| *drawn.1 == wanted) {
        return;
    }
    drawn.into_iter().for_each(|drawn| commands.entity(drawn.0).despawn());
    let mut sketch = Sketch::default();
    for (host, (game, moves)) in hosts() {
        let Some(guest) = host.partner().and_then(|id| simulation.villager(id)) else { continue };
        let [from, to] =
            [host, guest].map(|one| settlement.locate(one.body(village.seconds()).position));
        set_out(
            &mut sketch,
            &simulation.scene().games[game],
            moves,
            from.midpoint(to),
            (to - from).with_y(0.0).normalize_or(Vec3::Z),
        );
    }
    let mut entity = commands.spawn(wanted);
    if let Some(mesh) = sketch.mesh() {
        entity.insert((Mesh3d(meshes.add(mesh)), materials.surface.clone()));
    }
}

fn set_out(sketch: &mut Sketch, game: &Game, moves: &[u8], middle: Vec3, ahead: Vec3) {
    let size = Vec2::new(game.columns.into(), game.cells.div_ceil(game.columns).into());
    let mut disc = |centre: Vec3, radius: f32, height: f32, colour| {
        let profile = [(1.0, 0.0), (1.0, 0.55), (0.85, 0.9), (0.6, 1.0), (0.001, 1.0)];
        let grid = Grid::around(16, profile.len(), |out, row| {
            centre + out * radius * profile[row].0 + Vec3::Y * height * profile[row].1
        });
        sketch.sheet(&grid, Paint::new(colour, Finish::Plain));
    };
    disc(middle, 0.62 * PITCH * size.length(), SLAB, CLAY);
    for cell in 0..game.cells {
        let place = (Vec2::new((cell % game.columns).into(), (cell / game.columns).into())
            - (size - 1.0) / 2.0)
            * PITCH;
        let centre =
            middle + ahead.cross(Vec3::Y) * place.x + ahead * place.y + Vec3::Y * (SLAB - 0.004);
        disc(centre, 0.42 * PITCH, 0.008, HOLLOW);
        if let Some(turn) = moves.iter().position(|&claimed| claimed == cell) {
            disc(centre, 0.32 * PITCH, 0.05, PEBBLES[turn % 2]);
        }
    }
}
