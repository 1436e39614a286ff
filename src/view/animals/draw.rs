//! Puts the cast on screen: a pool of entities, and a record for each in the buffer that
//! `animal.wesl` reads.

use bevy::{
    camera::{primitives::Aabb, visibility::NoAutoAabb},
    mesh::MeshTag,
    prelude::*,
    render::storage::ShaderBuffer,
};
use rayon::prelude::*;

use super::{
    Animal, Bestiary, Sculpture, Species, SpeciesId, bestiary::Part, rig::BONES, sculpture::LEVELS,
};
use crate::view::{
    Eye, Quality, ViewSystems,
    figure::limb::dual_quaternion,
    materials::{Materials, buffer_of},
};

const MOST_DRAWN: usize = 384;
/// A record has three colours, the growth of horns and of udder, and a dual quaternion a bone.
const ROWS: usize = 5 + 2 * BONES;
pub const RECORD_BYTES: usize = MOST_DRAWN * ROWS * size_of::<Vec4>();
/// Metres, at low quality and for an animal of size 1, at which each level of detail ends.
const RANGES: [f32; LEVELS] = [5.0, 16.0, 140.0];
/// The size of the largest that is worth looking for.
const LARGEST: f32 = 2.2;
/// Within this many metres, something just outside the picture may cast a shadow into it.
const SHADOW_RANGE: f32 = 40.0;
const SHADOW_LENGTH: f32 = 5.0;

pub fn plugin(app: &mut App) {
    let species = app.world().resource::<Bestiary>().species.len();
    app.insert_resource(Stock(vec![None; species]))
        .init_resource::<Cast>()
        .add_systems(Update, draw.in_set(ViewSystems::Animate));
}

/// Sculpts every species now, so that no later frame waits for one.
pub fn sculpt_all(world: &mut World) {
    world.resource_scope(|world, mut stock: Mut<Stock>| {
        world.resource_scope(|world, mut meshes: Mut<Assets<Mesh>>| {
            stock.supply(|_| true, world.resource(), &mut meshes);
        });
    });
}

/// The animals that may be in this frame.
#[derive(Resource, Default)]
pub struct Cast(pub Vec<Animal>);

/// Each species' meshes, once it has been wanted.
#[derive(Resource)]
struct Stock(Vec<Option<[Handle<Mesh>; LEVELS]>>);

impl Stock {
    fn supply(
        &mut self,
        is_wanted: impl Fn(SpeciesId) -> bool,
        bestiary: &Bestiary,
        meshes: &mut Assets<Mesh>,
    ) {
        let all = (0..self.0.len()).map(SpeciesId);
        let missing: Vec<_> = all.filter(|&id| self.0[id.0].is_none() && is_wanted(id)).collect();
        let sculpt = |id| (id, Sculpture::levels(bestiary.get(id)).map(|level| level.mesh()));
        for (id, levels) in missing.into_par_iter().map(sculpt).collect::<Vec<_>>() {
            self.0[id.0] = Some(levels.map(|mesh| meshes.add(mesh)));
        }
    }
}

/// An entity that draws whichever animal has its record.
#[derive(Component)]
#[require(
    NoAutoAabb,
    // Wide enough for every species in every posture.
    Aabb::from_min_max(Vec3::new(-0.8, -0.6, -0.8), Vec3::new(0.8, 1.2, 0.8)),
)]
struct Puppet;

/// Whether any animal within a ball, or its shadow, may be in the picture.
pub fn may_see(centre: Vec3, radius: f32, eye: &Eye, quality: Quality) -> bool {
    let distance = centre.distance(eye.position) - radius;
    let shadow = if distance < SHADOW_RANGE { SHADOW_LENGTH } else { 0.0 };
    distance < RANGES[LEVELS - 1] * LARGEST * quality.reach()
        && eye.may_see(centre, radius + shadow)
}

fn draw(
    mut commands: Commands,
    mut puppets: Query<(&MeshTag, &mut Mesh3d, &mut Transform, &mut Visibility), With<Puppet>>,
    mut buffers: ResMut<Assets<ShaderBuffer>>,
    mut meshes: ResMut<Assets<Mesh>>,
    mut stock: ResMut<Stock>,
    cast: Res<Cast>,
    bestiary: Res<Bestiary>,
    materials: Res<Materials>,
    eye: Res<Eye>,
    quality: Res<Quality>,
) {
    let mut drawn: Vec<_> = (cast.0.iter())
        .filter_map(|animal| {
            let (at, size) = (animal.place.translation, animal.who.size);
            let distance = at.distance(eye.position) / (size.max(1.0) * quality.reach() * eye.zoom);
            let level = RANGES.iter().position(|range| distance < *range)?;
            may_see(at, size, &eye, *quality).then_some((animal, level))
        })
        .collect();
    drawn.sort_by_key(|(_, level)| *level);
    drawn.truncate(MOST_DRAWN);
    let is_drawn = |id| drawn.iter().any(|(animal, _)| animal.who.species == id);
    stock.supply(is_drawn, &bestiary, &mut meshes);
    let mesh_of = |&(animal, level): &(&Animal, usize)| {
        let levels = stock.0[animal.who.species.0].as_ref().expect("it has just been supplied");
        Mesh3d(levels[level].clone())
    };

    let mut pooled = 0;
    for (tag, mut mesh, mut transform, mut visibility) in &mut puppets {
        pooled += 1;
        let part = drawn.get(tag.value as usize / ROWS);
        visibility.set_if_neq(part.map_or(Visibility::Hidden, |_| Visibility::Inherited));
        if let Some(part) = part {
            mesh.set_if_neq(mesh_of(part));
            transform.set_if_neq(part.0.place);
        }
    }
    for (index, part) in drawn.iter().enumerate().skip(pooled) {
        let tag = MeshTag::new((index * ROWS) as u32);
        commands.spawn((Puppet, tag, mesh_of(part), part.0.place, materials.hide.clone()));
    }

    if !drawn.is_empty()
        && let Some(mut buffer) = buffers.get_mut(&materials.herds)
    {
        let records =
            drawn.iter().flat_map(|(animal, _)| record(animal, bestiary.get(animal.who.species)));
        let rows: Vec<[f32; 4]> = records.map(Vec4::into).collect();
        *buffer = buffer_of(rows, RECORD_BYTES);
    }
}

fn record(animal: &Animal, species: &Species) -> impl Iterator<Item = Vec4> + use<> {
    let (who, coat) = (animal.who, &species.coats[animal.who.coat]);
    let luck = (who.salt % 256) as f32 / 256.0;
    let looks = [
        (coat.main.0 * (0.85 + 0.3 * luck)).extend(species.shag),
        coat.dark.0.extend(luck),
        coat.pale.0.extend(coat.pied),
        species.root(Part::Horn).extend(who.horns),
        species.root(Part::Udder).extend(who.udder),
    ];
    looks.into_iter().chain(animal.bones(species).into_iter().flat_map(dual_quaternion))
}
