//! Builds tiles on spare threads before they are wanted. One that is not ready in time is built at
//! once, so no picture depends on how far the threads have got.

use std::{
    collections::BTreeMap,
    sync::{Arc, LazyLock, Mutex},
};

use bevy::tasks::{Task, TaskPool, TaskPoolBuilder};
use rayon::prelude::*;

use super::{
    cover::Cover,
    tile::{Tile, TileMeshes},
};
use crate::view::Quality;

/// In a pool that others use, frames and finished pictures would queue behind tiles.
static THREADS: LazyLock<TaskPool> = LazyLock::new(|| {
    TaskPoolBuilder::new().num_threads(rayon::current_num_threads().div_ceil(2)).build()
});

/// Locked while its tile is being built.
type Bed = Arc<Mutex<Option<TileMeshes>>>;

/// Dropping a task that has not begun cancels it.
#[derive(Default)]
pub struct Nursery(BTreeMap<Tile, (Bed, Task<()>)>);

impl Nursery {
    /// Starts on these tiles, in order, and forgets all others.
    pub fn expect(&mut self, tiles: &[Tile], cover: &Arc<Cover>, quality: Quality) {
        self.0.retain(|tile, _| tiles.contains(tile));
        for &tile in tiles {
            self.0.entry(tile).or_insert_with(|| {
                let (bed, cover) = (Bed::default(), cover.clone());
                let shared = bed.clone();
                let task = THREADS.spawn(async move {
                    if let Ok(mut bed) = shared.lock() {
                        *bed = Some(tile.build(&cover, quality));
                    }
                });
                (bed, task)
            });
        }
    }

    pub fn fetch(&mut self, tiles: &[Tile], cover: &Cover, quality: Quality) -> Vec<TileMeshes> {
        let beds: Vec<_> = tiles.iter().map(|tile| Some(self.0.remove(tile)?.0)).collect();
        let finish = |(tile, bed): (&Tile, Option<Bed>)| {
            let ready = bed.and_then(|bed| bed.lock().ok()?.take());
            ready.unwrap_or_else(|| tile.build(cover, quality))
        };
        tiles.par_iter().zip(beds).map(finish).collect()
    }
}
