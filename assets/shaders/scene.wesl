// The bindings that every material shares. `Daylight` and `Lamp` mirror the structs in Rust.

struct Lamp {
    position: vec3<f32>,
    // 1 outdoors and 0 indoors.
    outdoors: f32,
    colour: vec3<f32>,
    // The middle of the room that holds its light in, and that room's axes over its half sizes.
    middle: vec2<f32>,
    across: vec2<f32>,
    along: vec2<f32>,
}

struct Daylight {
    sun: vec3<f32>,
    seconds: f32,
    moon: vec3<f32>,
    night: f32,
    key_direction: vec3<f32>,
    exposure: f32,
    key: vec3<f32>,
    lamp_count: u32,
    zenith: vec3<f32>,
    star_turn: f32,
    horizon: vec3<f32>,
    mirrored: f32,
    glow: vec3<f32>,
    latitude: f32,
    fill: vec3<f32>,
    river_fall: f32,
    bounce: vec3<f32>,
    lamps: array<Lamp, 16>,
}

@group(constants::MATERIAL_BIND_GROUP) @binding(0) var<storage, read> daylight: Daylight;
@group(constants::MATERIAL_BIND_GROUP) @binding(1) var finishes: texture_2d_array<f32>;
@group(constants::MATERIAL_BIND_GROUP) @binding(2) var finish_sampler: sampler;

// Layers of `finishes`, in the order of `Finish`.
const NOISE: i32 = 0;
const PLASTER: i32 = 2;
const BRICK: i32 = 3;
const EARTH: i32 = 4;
const LEAF: i32 = 8;
const GLOW: i32 = 9;
const GRIT: i32 = 14;
const SKY: i32 = 15;

// Four unrelated, tiling noises between 0 and 1.
fn noise(place: vec2<f32>) -> vec4<f32> {
    return textureSample(finishes, finish_sampler, place, NOISE);
}

// Falls smoothly from 1 at `near` to 0 at `far`.
fn fade(near: f32, far: f32, value: f32) -> f32 {
    return 1.0 - smoothstep(near, far, value);
}

// What `Sketch` builds.
struct Vertex {
    @builtin(instance_index) instance: u32,
    @location(0) position: vec3<f32>,
    @location(1) normal: vec3<f32>,
    // Albedo, and openness to the sky.
    @location(2) colour: vec4<f32>,
    // Texture coordinates, finish, and metres of sway in the wind; on the ground, minus its share of turf.
    @location(3) detail: vec4<f32>,
}

// The depth of the river where it is usually `depth`. A low one keeps a strip along the bank, where
// people fish and drink, and shows its mud beyond that.
fn depth_now(depth: f32) -> f32 {
    return depth - daylight.river_fall * smoothstep(0.2, 0.75, depth);
}
