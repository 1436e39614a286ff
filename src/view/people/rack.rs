//! The assembled meshes that are in use, shared by all who are dressed alike.

use bevy::{platform::collections::HashMap, prelude::*};

use crate::view::figure::{Figure, Tailoring};

/// Meshes that nobody wears are dropped each time that this many more have been made.
const SPARE: usize = 128;

#[derive(Resource, Default)]
pub struct Rack {
    meshes: HashMap<Tailoring, Handle<Mesh>>,
    worn: usize,
}

impl Rack {
    pub fn mesh(
        &mut self,
        cut: Tailoring,
        figure: &Figure,
        all: &mut Assets<Mesh>,
    ) -> Handle<Mesh> {
        if self.meshes.len() > self.worn + SPARE {
            self.meshes.retain(|_, handle| match handle {
                Handle::Strong(shared) => std::sync::Arc::strong_count(shared) > 1,
                Handle::Uuid(..) => true,
            });
            self.worn = self.meshes.len();
        }
        let (Tailoring::Own(level, _) | Tailoring::Distant(level, _)) = cut;
        let make = || all.add(figure.assemble(cut).mesh(level));
        self.meshes.entry(cut).or_insert_with(make).clone()
    }
}
