// Beasts and birds: shared meshes, skinned and coloured from one record each. animals/draw.rs lays
// the records out, and animals/sculpture.rs the vertices.

import bevy_pbr::prepass::io::VertexOutput;
import bevy_pbr::render::mesh_functions;
import bevy_pbr::render::mesh_view_bindings::view;
import bevy_pbr::render::view_transformations::position_world_to_clip;
import package::light::{haze_at, incoming, develop};
import package::scene::{daylight, fade};
import package::shadow::cast_shadow;
import package::skinning::{moved, turned};

@group(constants::MATERIAL_BIND_GROUP) @binding(3) var<storage, read> records: array<vec4<f32>>;

// Rows of a record. After each colour come its shag, its luck and how pied it is.
const MAIN: u32 = 0u;
const DARK: u32 = 1u;
const PALE: u32 = 2u;
const BONES: u32 = 5u;

struct Vertex {
    @builtin(instance_index) instance: u32,
    @location(0) position: vec3<f32>,
    @location(1) normal: vec3<f32>,
    // The colour of what has no hair, multiplied by its share, and that share.
    @location(2) bare: vec4<f32>,
    // Shares of the dark and the pale colour, brightness, and which row after PALE sizes it.
    @location(3) tone: vec4<f32>,
    @location(4) rig: vec2<u32>,
}

struct Posed {
    position: vec3<f32>,
    normal: vec3<f32>,
}

// Bones are blended as dual quaternions, which keep the volume of a lowered neck.
fn posed(vertex: Vertex, record: u32) -> Posed {
    let growth = records[record + PALE + u32(vertex.tone.w)];
    let root = growth.xyz * vec3(sign(vertex.position.x), 1.0, 1.0);
    let grown = select(vertex.position, mix(root, vertex.position, growth.w), vertex.tone.w > 0.0);

    let weights = unpack4x8unorm(vertex.rig.y);
    let heaviest = records[record + BONES + 2u * (vertex.rig.x & 255u)];
    var real = vec4(0.0);
    var dual = vec4(0.0);
    for (var index = 0u; index < 4u && weights[index] > 0.0; index++) {
        let bone = record + BONES + 2u * ((vertex.rig.x >> (8u * index)) & 255u);
        let turn = records[bone];
        let weight = select(weights[index], -weights[index], dot(turn, heaviest) < 0.0);
        real += turn * weight;
        dual += records[bone + 1u] * weight;
    }
    let size = inverseSqrt(dot(real, real));
    real *= size;
    dual *= size;
    let model = mesh_functions::get_world_from_local(vertex.instance);
    return Posed(
        (model * vec4(moved(real, dual, grown), 1.0)).xyz,
        (model * vec4(turned(real, vertex.normal), 0.0)).xyz,
    );
}

@if(PREPASS_PIPELINE)
@vertex
fn vertex(vertex: Vertex) -> VertexOutput {
    return cast_shadow(posed(vertex, mesh_functions::get_tag(vertex.instance)).position);
}

struct Fragment {
    @builtin(position) clip: vec4<f32>,
    @location(0) position: vec3<f32>,
    @location(1) normal: vec3<f32>,
    // Where it is as modelled, and its brightness.
    @location(2) modelled: vec4<f32>,
    @location(3) coat: vec4<f32>,
    @location(4) patches: vec4<f32>,
    @location(5) bare: vec4<f32>,
    @location(6) haze: vec4<f32>,
}

@if(!PREPASS_PIPELINE)
@vertex
fn vertex(vertex: Vertex) -> Fragment {
    let record = mesh_functions::get_tag(vertex.instance);
    let body = posed(vertex, record);
    let main = records[record + MAIN];
    let dark = records[record + DARK];
    let pale = records[record + PALE];
    var out: Fragment;
    out.position = body.position;
    out.clip = position_world_to_clip(body.position);
    out.normal = body.normal;
    out.modelled = vec4(vertex.position + vec3(8.0 + 16.0 * dark.w, 1.0, 4.0), vertex.tone.z);
    let coat = main.rgb * (1.0 - vertex.tone.x - vertex.tone.y) + dark.rgb * vertex.tone.x + pale.rgb * vertex.tone.y;
    out.coat = vec4(coat, main.w);
    out.patches = pale;
    out.bare = vertex.bare;
    out.haze = haze_at(body.position);
    return out;
}

// Smooth noise from 0 to 1 through a solid, so that a coat has no seam.
fn mottle(place: vec3<f32>) -> f32 {
    let cell = vec3<u32>(floor(place));
    let ease = smoothstep(vec3(0.0), vec3(1.0), fract(place));
    let corners = vec4(0u, 1597u, 51749u, 53346u) + cell.x * 1597u + cell.y * 51749u + cell.z * 9277u;
    let layer = mix(scramble(corners), scramble(corners + 9277u), ease.z);
    let row = mix(layer.xz, layer.yw, ease.x);
    return mix(row.x, row.y, ease.y);
}

fn scramble(seeds: vec4<u32>) -> vec4<f32> {
    let stirred = seeds * 2654435761u;
    return vec4<f32>(((stirred ^ (stirred >> vec4(15u))) * 2246822519u) >> vec4(16u)) / 65535.0;
}

@if(!PREPASS_PIPELINE)
@fragment
fn fragment(in: Fragment) -> @location(0) vec4<f32> {
    let normal = normalize(in.normal);
    let place = in.modelled.xyz;
    let shag = in.coat.w;
    // Long hair hangs down and short hair lies back; either fades out when finer than a pixel.
    let pixel = length(fwidth(place));
    let strands = (mottle(place * mix(vec3(260.0, 260.0, 70.0), vec3(150.0, 26.0, 150.0), shag)) - 0.5) * fade(0.004, 0.014, pixel);
    let tufts = mottle(place * vec3(34.0, 17.0, 30.0)) - 0.5;
    let blotch = mottle(place * 6.5);
    let edge = 0.85 - 0.7 * in.patches.w;
    let pied = smoothstep(edge - 0.02, edge + 0.02, blotch + 0.16 * tufts + 0.08 * strands) * f32(in.patches.w > 0.0);
    let grain = 1.0 + strands * (0.25 + 0.4 * shag) + tufts * (0.1 + 0.35 * shag) + 0.3 * (blotch - 0.5);
    let hair = mix(in.coat.rgb, in.patches.rgb, pied) * grain;
    let albedo = hair * (1.0 - in.bare.a) + in.bare.rgb * (1.0 + 0.3 * tufts);

    // Sampling the shadow a little toward the sun keeps coarse texels off the coat.
    let light = incoming(in.position + daylight.key_direction * 0.06, normal, normal, 1.0, 0.25, in.clip.xy);
    let toward = normalize(view.world_position - in.position);
    let grazing = 1.0 - saturate(dot(normal, toward));
    let glint = pow(saturate(dot(normal, normalize(toward + daylight.key_direction))), 14.0);
    let sheen = (0.035 * glint * (1.0 - 0.8 * shag) + 0.03 * grazing * grazing * grazing) * grain;
    // As for people, a soft light from the visitor's side rounds what is in the shade.
    let facing = saturate(dot(normal, normalize(toward + vec3(0.0, 0.8, 0.0))));
    let modelling = (daylight.fill + daylight.bounce) * 0.35 * facing * facing;
    let lit = (0.88 * light + modelling) * in.modelled.w * (albedo + sheen);
    return vec4(develop(mix(lit, in.haze.rgb, in.haze.a)), 1.0);
}
