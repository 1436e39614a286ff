//! Ground, river, marsh, fields and wild plants, in square tiles that are smaller the nearer they are.

mod cover;
mod farmland;
mod nursery;
mod outskirts;
mod tile;
mod wear;

use std::{collections::BTreeMap, sync::Arc};

use bevy::{camera::visibility::RenderLayers, light::NotShadowCaster, prelude::*};
use itertools::Itertools;

use super::{
    Eye, Quality, ViewSystems, Village, is_resettled, materials::Materials, mirror::WATER_LAYER,
};
use crate::settlement::WATER_LEVEL;
use cover::Cover;
use nursery::Nursery;
use tile::Tile;

/// The side of the smallest tile, in metres; each level doubles it.
const SMALLEST: f32 = 16.0;
const TOP_LEVEL: u8 = 7;
/// Largest tiles on each side of the visitor's own. Haze hides everything beyond them.
const SURROUND: i32 = 2;
/// Metres that the eye moves before the tiles are chosen again.
const SLACK: f32 = 3.0;
/// Tiles are made ready for this many more moves like the last, unless it was a jump of more metres.
const FORESEEN_MOVES: u8 = 6;
const JUMP: f32 = 50.0;

pub fn plugin(app: &mut App) {
    let land = Land::new(app.world().resource());
    let is_outdated =
        is_resettled.or_eager(|quality: Res<Quality>| quality.is_changed() && !quality.is_added());
    app.insert_resource(land).add_systems(
        Update,
        (clear.run_if(is_outdated), lay_tiles).chain().in_set(ViewSystems::Stream),
    );
}

#[derive(Resource)]
pub struct Land {
    cover: Arc<Cover>,
    tiles: BTreeMap<Tile, Entity>,
    nursery: Nursery,
    chosen_from: Option<Eye>,
}

impl Land {
    fn new(village: &Village) -> Self {
        let simulation = &village.simulation;
        let cover = Cover::new(simulation.settlement().clone(), simulation.scene().seed);
        Self { cover: cover.into(), tiles: default(), nursery: default(), chosen_from: None }
    }

    /// The metres by which a levee or a marsh raises someone over the model's ground.
    pub fn rise(&self, point: Vec2) -> f32 {
        let ground = self.cover.terrain().height(point);
        self.cover.height(point, 0).max(ground.min(WATER_LEVEL)) - ground
    }
}

fn clear(mut commands: Commands, mut land: ResMut<Land>, village: Res<Village>) {
    land.tiles.values().for_each(|&tile| commands.entity(tile).despawn());
    *land = Land::new(&village);
}

/// Splits each tile that is near for its size.
fn choose(eye: &Eye, quality: Quality) -> Vec<Tile> {
    let home = (eye.position.xz() / (SMALLEST * f32::from(1_u16 << TOP_LEVEL))).floor().as_ivec2();
    let around = || -SURROUND..=SURROUND;
    let mut open: Vec<_> = around()
        .flat_map(|x| {
            around().map(move |z| Tile { level: TOP_LEVEL, x: home.x + x, z: home.y + z })
        })
        .collect();
    // From the air, far land fills more of the picture.
    let reach = quality.reach() * (0.55 + (eye.altitude / 80.0).clamp(0.0, 0.4));
    let mut chosen = Vec::new();
    while let Some(tile) = open.pop() {
        let nearest = eye.position.xz().clamp(tile.corner(), tile.corner() + tile.size());
        let distance = nearest.distance(eye.position.xz()).hypot(eye.altitude);
        if tile.level > 0 && distance < tile.size() * reach {
            open.extend(tile.quarters());
        } else {
            chosen.push(tile);
        }
    }
    chosen.sort();
    chosen
}

/// The tiles that the eye will want if it goes on as it has come, soonest first.
fn foresee(before: &Eye, now: &Eye, quality: Quality) -> Vec<Tile> {
    if before.position.distance(now.position) > JUMP {
        return Vec::new();
    }
    let after = |moves: u8| {
        let on = 1.0 + f32::from(moves);
        let altitude = before.altitude.lerp(now.altitude, on).max(0.0);
        Eye { position: before.position.lerp(now.position, on), altitude, ..*now }
    };
    (1..=FORESEEN_MOVES).flat_map(|moves| choose(&after(moves), quality)).unique().collect()
}

fn lay_tiles(
    mut commands: Commands,
    mut land: ResMut<Land>,
    mut meshes: ResMut<Assets<Mesh>>,
    materials: Res<Materials>,
    eye: Res<Eye>,
    quality: Res<Quality>,
) {
    let land = &mut *land;
    if land.chosen_from.is_some_and(|from| from.position.distance(eye.position) < SLACK) {
        return;
    }
    let before = land.chosen_from.replace(*eye);
    let mut wanted = choose(&eye, *quality);
    for (_, entity) in land.tiles.extract_if(.., |tile, _| wanted.binary_search(tile).is_err()) {
        commands.entity(entity).despawn();
    }
    wanted.retain(|tile| !land.tiles.contains_key(tile));
    let built = land.nursery.fetch(&wanted, &land.cover, *quality);
    for (tile, parts) in wanted.into_iter().zip(built) {
        let mut root = commands.spawn((Transform::IDENTITY, Visibility::Inherited));
        if let Some(mesh) = parts.flat {
            root.with_child((Mesh3d(meshes.add(mesh)), materials.surface.clone(), NotShadowCaster));
        }
        if let Some(mesh) = parts.tall {
            root.with_child((Mesh3d(meshes.add(mesh)), materials.surface.clone()));
        }
        if let Some(mesh) = parts.water {
            root.with_child((
                Mesh3d(meshes.add(mesh)),
                materials.water.clone(),
                RenderLayers::layer(WATER_LAYER),
            ));
        }
        land.tiles.insert(tile, root.id());
    }
    let mut coming = before.map(|before| foresee(&before, &eye, *quality)).unwrap_or_default();
    coming.retain(|tile| !land.tiles.contains_key(tile));
    land.nursery.expect(&coming, &land.cover, *quality);
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_steady_flight_is_foreseen_and_a_jump_is_not() {
        let eye =
            |metres: f32| Eye { position: Vec3::splat(metres), altitude: metres, ..default() };
        let coming = foresee(&eye(4.0), &eye(8.0), Quality::Medium);
        let (now, soon) = (choose(&eye(8.0), Quality::Medium), choose(&eye(24.0), Quality::Medium));
        assert!(soon != now && soon.iter().all(|tile| coming.contains(tile)));
        assert!(foresee(&eye(4.0), &eye(400.0), Quality::Medium).is_empty());
    }

    #[test]
    fn tiles_cover_the_land_once_and_are_finest_underfoot() {
        let eye = Eye { position: Vec3::new(-37.0, 3.0, 912.0), altitude: 1.6, ..default() };
        let tiles = choose(&eye, Quality::Medium);
        let area: f64 = tiles.iter().map(|tile| f64::from(tile.size()).powi(2)).sum();
        assert_eq!(area, (5.0 * 2048.0_f64).powi(2));
        let underfoot = |tile: &&Tile| {
            Rect::from_corners(tile.corner(), tile.corner() + tile.size())
                .contains(eye.position.xz() + 0.5)
        };
        assert_eq!(tiles.iter().filter(underfoot).map(|tile| tile.level).collect::<Vec<_>>(), [0]);
    }
}
