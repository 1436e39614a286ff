// Villagers: shared meshes, shaped, skinned and dyed from one record each.
#import bevy_pbr::{mesh_functions, view_transformations::position_world_to_clip}

// Mirrors the struct in people/mod.rs.
struct Person {
    // Three rows for each of fifteen bones.
    bones: array<vec4<f32>, 45>,
    // Indexed by `Dye`; the last channel is the strength of the `Morph` with the same index.
    looks: array<vec4<f32>, 6>,
    // Openness to the sky, in x.
    setting: vec4<f32>,
}

@group(#{MATERIAL_BIND_GROUP}) @binding(3) var<storage, read> crowd: array<Person>;

struct Vertex {
    @builtin(instance_index) instance: u32,
    @location(0) position: vec3<f32>,
    @location(1) normal: vec3<f32>,
    // Tint, and dye.
    @location(2) colour: vec4<f32>,
    // Offset at full strength, and morph.
    @location(3) morph: vec4<f32>,
    // Three bones, each as its index plus half its weight.
    @location(4) bones: vec3<f32>,
}

struct Posed {
    position: vec3<f32>,
    normal: vec3<f32>,
}

fn bone(person: u32, packed: f32) -> mat3x4<f32> {
    let row = u32(packed) * 3u;
    return mat3x4(crowd[person].bones[row], crowd[person].bones[row + 1u], crowd[person].bones[row + 2u])
        * (fract(packed) * 2.0);
}

fn posed(vertex: Vertex) -> Posed {
    let person = mesh_functions::get_tag(vertex.instance);
    let shaped = vertex.position + vertex.morph.xyz * crowd[person].looks[u32(vertex.morph.w)].w;
    let skin = bone(person, vertex.bones.x) + bone(person, vertex.bones.y) + bone(person, vertex.bones.z);
    let model = mesh_functions::get_world_from_local(vertex.instance);
    return Posed(
        (model * vec4(vec4(shaped, 1.0) * skin, 1.0)).xyz,
        (model * vec4(vec4(vertex.normal, 0.0) * skin, 0.0)).xyz,
    );
}

#ifdef PREPASS_PIPELINE
#import bevy_pbr::prepass_io::VertexOutput
#import ubaid::shadow::cast_shadow

@vertex
fn vertex(vertex: Vertex) -> VertexOutput {
    return cast_shadow(posed(vertex).position);
}
#else
#import bevy_pbr::mesh_view_bindings::view
#import ubaid::scene::{daylight, finishes, finish_sampler, CLOTH}
#import ubaid::light::{haze_at, incoming, develop}

struct Fragment {
    @builtin(position) clip: vec4<f32>,
    @location(0) position: vec3<f32>,
    @location(1) normal: vec3<f32>,
    @location(2) colour: vec4<f32>,
    // Texture coordinates, and how strongly the weave shows.
    @location(3) weave: vec3<f32>,
    @location(4) haze: vec4<f32>,
}

@vertex
fn vertex(vertex: Vertex) -> Fragment {
    let person = mesh_functions::get_tag(vertex.instance);
    let dye = u32(vertex.colour.a);
    let body = posed(vertex);
    var out: Fragment;
    out.position = body.position;
    out.clip = position_world_to_clip(body.position);
    out.normal = body.normal;
    out.colour = vec4(vertex.colour.rgb * crowd[person].looks[dye].rgb, crowd[person].setting.x);
    let around = vertex.position.x + 0.6 * vertex.position.z;
    // Hair is the same weave, drawn out into strands.
    let stretch = select(vec2(2.5), vec2(3.0, 0.15), dye == 2u);
    out.weave = vec3(vec2(around, vertex.position.y) * stretch, select(0.0, 1.0, dye >= 2u));
    out.haze = haze_at(body.position);
    return out;
}

@fragment
fn fragment(in: Fragment) -> @location(0) vec4<f32> {
    let normal = normalize(in.normal);
    let weave = 2.0 * textureSample(finishes, finish_sampler, in.weave.xy, CLOTH).r;
    let albedo = in.colour.rgb * mix(1.0, weave, in.weave.z);
    // Sampling the shadow a little toward the sun keeps coarse texels off faces.
    let sampled = in.position + daylight.key_direction * 0.06;
    let light = incoming(sampled, normal, normal, in.colour.a, 0.2, in.clip.xy);
    let grazing = 1.0 - saturate(dot(normal, normalize(view.world_position - in.position)));
    let sheen = light * (0.003 + 0.02 * grazing * grazing * grazing);
    return vec4(develop(mix(albedo * light + sheen, in.haze.rgb, in.haze.a)), 1.0);
}
#endif
