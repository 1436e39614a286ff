//! The six materials. They share one light model, in `light.wesl`, which is cheap enough for a
//! software driver; of Bevy's lighting they use only the shadow maps.

use std::marker::PhantomData;

use bevy::{
    asset::{RenderAssetUsages, uuid::Uuid},
    mesh::{MeshVertexAttribute, MeshVertexBufferLayout, MeshVertexBufferLayoutRef},
    pbr::{MaterialPipeline, MaterialPipelineKey},
    prelude::*,
    render::{
        render_resource::{AsBindGroup, RenderPipelineDescriptor, SpecializedMeshPipelineError},
        storage::ShaderBuffer,
    },
    shader::ShaderRef,
};
use include_dir::{Dir, include_dir};

use super::{
    animals,
    daylight::Daylight,
    figure::{self, Figure},
    finishes,
    people::Headcount,
    quality::Anisotropy,
    sketch,
};

static SHADERS: Dir = include_dir!("$CARGO_MANIFEST_DIR/assets/shaders");

pub fn plugin(app: &mut App) {
    let mut shaders = app.world_mut().resource_mut::<Assets<Shader>>();
    for file in SHADERS.files() {
        let name = file.path().to_string_lossy();
        // Under this path they are one package, and can import each other.
        let path = format!("embedded://ubaid/{name}");
        let shader = Shader::from_wesl(String::from_utf8_lossy(file.contents()), path);
        shaders
            .insert(&shader_handle(&name), shader)
            .expect("a handle made from a UUID is always valid");
    }
    app.add_plugins((
        MaterialPlugin::<SceneMaterial<Surface>>::default(),
        MaterialPlugin::<SceneMaterial<Sky>>::default(),
        MaterialPlugin::<SceneMaterial<Water>>::default(),
        MaterialPlugin::<SceneMaterial<Flame>>::default(),
        MaterialPlugin::<SceneMaterial<Skin>>::default(),
        MaterialPlugin::<SceneMaterial<Hide>>::default(),
    ))
    .init_resource::<Materials>();
}

fn shader_handle(file: &str) -> Handle<Shader> {
    Uuid::from_u128(xxhash_rust::xxh3::xxh3_128(file.as_bytes())).into()
}

/// What sets one material apart from the others.
pub trait Shading: TypePath + Clone + Send + Sync {
    const SHADER: &str;
    const ALPHA: AlphaMode = AlphaMode::Opaque;
    const CASTS_SHADOWS: bool = false;

    /// Fits the pipeline to a kind of mesh, and returns its attributes in the order of their
    /// shader locations.
    fn fit(
        _: &mut RenderPipelineDescriptor,
        _: &MeshVertexBufferLayout,
    ) -> Vec<MeshVertexAttribute> {
        sketch::ATTRIBUTES.into()
    }
}

#[derive(TypePath, Clone)]
pub struct Surface;
impl Shading for Surface {
    const SHADER: &str = "surface.wesl";
    const CASTS_SHADOWS: bool = true;
}

#[derive(TypePath, Clone)]
pub struct Sky;
impl Shading for Sky {
    const SHADER: &str = "sky.wesl";
    // Masked materials are drawn after opaque ones, so only the visible sky is shaded.
    const ALPHA: AlphaMode = AlphaMode::Mask(0.5);
}

#[derive(TypePath, Clone)]
pub struct Water;
impl Shading for Water {
    const SHADER: &str = "water.wesl";
    const ALPHA: AlphaMode = AlphaMode::Blend;
}

#[derive(TypePath, Clone)]
pub struct Flame;
impl Shading for Flame {
    const SHADER: &str = "flame.wesl";
    const ALPHA: AlphaMode = AlphaMode::Premultiplied;
}

#[derive(TypePath, Clone)]
pub struct Skin;
impl Shading for Skin {
    const SHADER: &str = "person.wesl";
    const CASTS_SHADOWS: bool = true;

    fn fit(
        descriptor: &mut RenderPipelineDescriptor,
        layout: &MeshVertexBufferLayout,
    ) -> Vec<MeshVertexAttribute> {
        let (attributes, definitions) = figure::shading_of(layout);
        let definitions = || definitions.iter().map(|&name| name.into());
        descriptor.vertex.shader_defs.extend(definitions());
        if let Some(fragment) = &mut descriptor.fragment {
            fragment.shader_defs.extend(definitions());
            // From close by, the inside of a skirt or a sleeve can be seen.
            if fragment.shader_defs.contains(&"PAINTED".into()) {
                descriptor.primitive.cull_mode = None;
            }
        }
        attributes
    }
}

#[derive(TypePath, Clone)]
pub struct Hide;
impl Shading for Hide {
    const SHADER: &str = "animal.wesl";
    const CASTS_SHADOWS: bool = true;

    fn fit(
        _: &mut RenderPipelineDescriptor,
        _: &MeshVertexBufferLayout,
    ) -> Vec<MeshVertexAttribute> {
        animals::ATTRIBUTES.into()
    }
}

#[derive(Asset, TypePath, AsBindGroup, Clone)]
pub struct SceneMaterial<S: Shading> {
    #[storage(0, read_only)]
    daylight: Handle<ShaderBuffer>,
    #[texture(1, dimension = "2d_array")]
    #[sampler(2)]
    finishes: Handle<Image>,
    #[storage(3, read_only)]
    crowd: Handle<ShaderBuffer>,
    #[storage(4, read_only)]
    nudges: Handle<ShaderBuffer>,
    /// Only water has it, as nothing drawn into it may also read it.
    #[texture(5)]
    pub mirror: Option<Handle<Image>>,
    shading: PhantomData<S>,
}

impl<S: Shading> Material for SceneMaterial<S> {
    fn vertex_shader() -> ShaderRef {
        shader_handle(S::SHADER).into()
    }

    fn fragment_shader() -> ShaderRef {
        Self::vertex_shader()
    }

    fn prepass_vertex_shader() -> ShaderRef {
        Self::vertex_shader()
    }

    fn enable_prepass() -> bool {
        false
    }

    fn enable_shadows() -> bool {
        S::CASTS_SHADOWS
    }

    fn alpha_mode(&self) -> AlphaMode {
        S::ALPHA
    }

    fn specialize(
        _: &MaterialPipeline,
        descriptor: &mut RenderPipelineDescriptor,
        layout: &MeshVertexBufferLayoutRef,
        _: MaterialPipelineKey<Self>,
    ) -> Result<(), SpecializedMeshPipelineError> {
        let attributes: Vec<_> = (0..)
            .zip(S::fit(descriptor, &layout.0))
            .map(|(location, attribute)| attribute.at_shader_location(location))
            .collect();
        descriptor.vertex.buffers = vec![layout.0.get_layout(&attributes)?];
        Ok(())
    }
}

/// A buffer of `bytes` that starts with `rows`. One that keeps its size is rewritten in place, and
/// only the rows are sent.
pub fn buffer_of<Row: bytemuck::NoUninit>(rows: Vec<Row>, bytes: usize) -> ShaderBuffer {
    let mut buffer = ShaderBuffer::new(rows, RenderAssetUsages::RENDER_WORLD);
    buffer.resize_buffer(bytes as u64);
    buffer
}

/// The one instance of each material, and the buffers that are rewritten every frame.
#[derive(Resource)]
pub struct Materials {
    pub daylight: Handle<ShaderBuffer>,
    pub crowd: Handle<ShaderBuffer>,
    pub herds: Handle<ShaderBuffer>,
    pub surface: MeshMaterial3d<SceneMaterial<Surface>>,
    pub sky: MeshMaterial3d<SceneMaterial<Sky>>,
    pub water: MeshMaterial3d<SceneMaterial<Water>>,
    pub flame: MeshMaterial3d<SceneMaterial<Flame>>,
    pub skin: MeshMaterial3d<SceneMaterial<Skin>>,
    pub hide: MeshMaterial3d<SceneMaterial<Hide>>,
}

impl FromWorld for Materials {
    fn from_world(world: &mut World) -> Self {
        fn add<S: Shading>(
            world: &mut World,
            like: &SceneMaterial<Surface>,
        ) -> MeshMaterial3d<SceneMaterial<S>> {
            MeshMaterial3d(world.resource_mut::<Assets<SceneMaterial<S>>>().add(SceneMaterial {
                daylight: like.daylight.clone(),
                finishes: like.finishes.clone(),
                crowd: like.crowd.clone(),
                nudges: like.nudges.clone(),
                mirror: None,
                shading: PhantomData,
            }))
        }

        let texture = finishes::texture(*world.resource::<Anisotropy>());
        let crowd = buffer_of(vec![0_u32], world.resource::<Headcount>().bytes());
        let nudges = world.resource::<Figure>().nudges().to_vec();
        let nudges = ShaderBuffer::new(nudges, RenderAssetUsages::RENDER_WORLD);
        let mut buffers = world.resource_mut::<Assets<ShaderBuffer>>();
        let herds = buffers.add(buffer_of(vec![0_u32], animals::RECORD_BYTES));
        let shared = SceneMaterial {
            daylight: buffers.add(Daylight::default().buffer()),
            crowd: buffers.add(crowd),
            nudges: buffers.add(nudges),
            mirror: None,
            finishes: world.resource_mut::<Assets<Image>>().add(texture),
            shading: PhantomData,
        };
        Self {
            surface: add(world, &shared),
            sky: add(world, &shared),
            water: add(world, &shared),
            flame: add(world, &shared),
            skin: add(world, &shared),
            hide: add(world, &SceneMaterial { crowd: herds.clone(), ..shared.clone() }),
            herds,
            daylight: shared.daylight,
            crowd: shared.crowd,
        }
    }
}
