// People: shared meshes, shaped, skinned and coloured from one record each. people/crowd.rs lays
// the records out, and figure/assembly.rs the vertices. Near people have OWN_SHAPE, and
// the nearest are also PAINTED.

import bevy_pbr::prepass::io::VertexOutput;
import bevy_pbr::render::mesh_functions;
import bevy_pbr::render::mesh_view_bindings::view;
import bevy_pbr::render::view_transformations::position_world_to_clip;
import package::dress::{weave, strands, skin};
import package::face::{Face, Coat, paint_face, sketch_face};
import package::light::{haze_at, incoming, develop, filmic};
import package::scene::daylight;
import package::shadow::cast_shadow;
import package::skinning::{moved, turned};

@group(constants::MATERIAL_BIND_GROUP) @binding(3) var<storage, read> crowd: array<vec4<u32>>;
@group(constants::MATERIAL_BIND_GROUP) @binding(4) var<storage, read> nudges: array<vec4<u32>>;

// Rows of a record.
const FACE: u32 = 2u;
const MORPHS: u32 = 7u;
// As in figure/shaping.rs.
const OFFSET_RANGE: f32 = 0.25;
const BEND_RANGE: f32 = 4.0;

struct Vertex {
    @builtin(instance_index) instance: u32,
    @location(0) position: vec3<f32>,
    @location(1) normal: vec3<f32>,
    @location(2) rig: vec4<u32>,
    @if(OWN_SHAPE) @location(3) pattern: vec4<f32>,
}

struct Posed {
    position: vec3<f32>,
    normal: vec3<f32>,
}

fn row(index: u32) -> vec4<f32> {
    return bitcast<vec4<f32>>(crowd[index]);
}

// Bones are blended as dual quaternions, which keep the volume of a bent knee or a turned wrist.
fn posed(vertex: Vertex, record: u32, bones: u32) -> Posed {
    var position = vertex.position;
    var normal = vertex.normal;
    let first = bones + 2u * (vertex.rig.x & 255u);
    var real = row(first);
    var dual = row(first + 1u);
    @if(OWN_SHAPE) {
        let end = vertex.rig.w + ((vertex.rig.z >> 8u) & 255u);
        for (var index = vertex.rig.w; index < end; index++) {
            let nudge = nudges[index];
            let morph = nudge.w >> 16u;
            let strength = bitcast<f32>(crowd[record + MORPHS + morph / 4u][morph % 4u]);
            position += vec3(unpack2x16snorm(nudge.x), unpack2x16snorm(nudge.y).x) * (OFFSET_RANGE * strength);
            normal += vec3(unpack2x16snorm(nudge.z), unpack2x16snorm(nudge.w).x) * (BEND_RANGE * strength);
        }
        let weights = unpack4x8unorm(vertex.rig.y);
        let heaviest = real;
        var straight = moved(real, dual, position) * weights.x;
        real *= weights.x;
        dual *= weights.x;
        for (var index = 1u; index < 4u && weights[index] > 0.0; index++) {
            let bone = bones + 2u * ((vertex.rig.x >> (8u * index)) & 255u);
            let turn = row(bone);
            let weight = select(weights[index], -weights[index], dot(turn, heaviest) < 0.0);
            real += turn * weight;
            let shift = row(bone + 1u);
            dual += shift * weight;
            straight += moved(turn, shift, position) * weights[index];
        }
        let size = inverseSqrt(dot(real, real));
        real *= size;
        dual *= size;
        position = mix(moved(real, dual, position), straight / dot(weights, vec4(1.0)), unpack4x8unorm(vertex.rig.z).z);
    } @else {
        position = moved(real, dual, position);
    }
    let model = mesh_functions::get_world_from_local(vertex.instance);
    return Posed(
        (model * vec4(position, 1.0)).xyz,
        (model * vec4(turned(real, normal), 0.0)).xyz,
    );
}

@if(PREPASS_PIPELINE)
@vertex
fn vertex(vertex: Vertex) -> VertexOutput {
    let record = mesh_functions::get_tag(vertex.instance);
    return cast_shadow(posed(vertex, record, crowd[record].x).position);
}

// In the order of `Stuff`.
const SKIN: u32 = 0u;
const HAIR: u32 = 1u;
const CLOTH: u32 = 2u;
const TRIM: u32 = 3u;
const WRAP: u32 = 4u;
const HIDE: u32 = 5u;
const SHELL: u32 = 6u;

struct Fragment {
    @builtin(position) clip: vec4<f32>,
    @location(0) position: vec3<f32>,
    @location(1) normal: vec3<f32>,
    // And openness to the sky.
    @location(2) colour: vec4<f32>,
    @location(3) haze: vec4<f32>,
    // Where it is on the figure as modelled, so that what is painted follows every morph.
    @if(OWN_SHAPE) @location(4) modelled: vec3<f32>,
    @if(PAINTED) @location(5) pattern: vec4<f32>,
    // The record and the stuff.
    @if(PAINTED) @location(6) @interpolate(flat) whose: vec2<u32>,
    // A second colour, which shows where the last channel is positive.
    @if(OWN_SHAPE && !PAINTED) @location(5) dye: vec4<f32>,
}

fn unpacked(colour: u32) -> vec3<f32> {
    let root = unpack4x8unorm(colour).rgb;
    return root * root;
}

// Hide, shell and carnelian are the same for everyone.
fn colour_of(record: u32, stuff: u32) -> vec3<f32> {
    let word = 2u + min(stuff, WRAP);
    var colour = unpacked(crowd[record + word / 4u][word % 4u]);
    @if(OWN_SHAPE) {
        var found = array(vec3(0.085, 0.052, 0.03), vec3(0.78, 0.72, 0.6), vec3(0.42, 0.05, 0.02));
        colour = select(colour, found[max(stuff, HIDE) - HIDE], stuff >= HIDE);
    }
    return colour;
}

@if(!PREPASS_PIPELINE)
@vertex
fn vertex(vertex: Vertex) -> Fragment {
    let record = mesh_functions::get_tag(vertex.instance);
    let head = crowd[record].xy;
    let stuff = vertex.rig.z & 255u;
    let body = posed(vertex, record, head.x);
    var out: Fragment;
    out.position = body.position;
    out.clip = position_world_to_clip(body.position);
    out.normal = body.normal;
    out.colour = vec4(colour_of(record, stuff), bitcast<f32>(head.y));
    out.haze = haze_at(body.position);
    @if(PAINTED) {
        out.modelled = vertex.position;
        out.pattern = vertex.pattern;
        out.whose = vec2(record, stuff);
    } @elif(OWN_SHAPE) {
        // Skin takes the colour of the cloth over it, and cloth that of its border.
        let pattern = vertex.pattern;
        let is_skin = stuff == SKIN;
        out.modelled = select(vec3(0.0), vertex.position, is_skin);
        let border = select(-1.0, 0.6 * pattern.z - pattern.y, stuff != HAIR && pattern.z > 0.0);
        out.dye = vec4(colour_of(record, select(TRIM, CLOTH, is_skin)), select(border, pattern.x, is_skin));
        let roots = select(0.0, smoothstep(0.004, -0.004, pattern.y), is_skin);
        out.colour = vec4(mix(out.colour.rgb, colour_of(record, HAIR), roots) * mix(0.3, 1.0, pattern.w), out.colour.a);
    }
    return out;
}

// `pixel` is the metres that a pixel covers.
@if(PAINTED)
fn coat_of(in: Fragment, pixel: f32) -> Coat {
    let record = in.whose.x;
    let stuff = in.whose.y;
    if stuff == SKIN {
        if in.pattern.x > 0.0 {
            let cloth = colour_of(record, select(CLOTH, WRAP, in.pattern.z > 0.5));
            return weave(cloth, cloth, in.modelled, vec3((in.modelled.x + in.modelled.z) * 6.0, 1.0, 0.0), 0.0, false, pixel);
        }
        let bare = skin(in.colour.rgb, colour_of(record, HAIR), in.modelled, in.pattern.y, pixel);
        if in.modelled.y < 1.41 || in.modelled.z < 0.0 {
            return bare;
        }
        let face = Face(
            row(record + FACE), row(record + FACE + 1u), row(record + FACE + 2u), row(record + FACE + 3u),
            row(record + FACE + 4u).w, colour_of(record, HAIR), unpacked(crowd[record + 1u].w),
        );
        return paint_face(bare, face, in.modelled, pixel);
    }
    let dress = row(record + FACE + 4u);
    if stuff == HAIR {
        return strands(in.colour.rgb, in.modelled, in.pattern.xyz, dress.x, dress.y, pixel);
    }
    if stuff < SHELL {
        return weave(in.colour.rgb, colour_of(record, TRIM), in.modelled, in.pattern.xyz, dress.z, stuff == HIDE, pixel);
    }
    return Coat(in.colour.rgb, 0.0, 0.25, 0.0, 0.0);
}

// Soft light from over the visitor's shoulder, without which a body in the shade looks flat.
fn modelling(in: Fragment, normal: vec3<f32>) -> vec3<f32> {
    let facing = saturate(dot(normal, normalize(view.world_from_view[2].xyz + vec3(0.0, 0.8, 0.0) + 0.6 * view.world_from_view[0].xyz)));
    return (daylight.fill + daylight.bounce) * in.colour.a * (0.5 * facing * facing);
}

@if(!PREPASS_PIPELINE)
@fragment
fn fragment(in: Fragment, @builtin(front_facing) is_outside: bool) -> @location(0) vec4<f32> {
    var normal = normalize(in.normal);
    // Sampling the shadow a little toward the sun keeps coarse texels off faces.
    let sampled = in.position + daylight.key_direction * 0.05;
    var lit: vec3<f32>;
    @if(PAINTED) {
        let across = dpdx(in.position);
        let down = dpdy(in.position);
        let coat = coat_of(in, 0.75 * max(length(across), length(down)));
        let tilt = cross(down, normal) * dpdx(coat.relief) + cross(normal, across) * dpdy(coat.relief);
        let area = dot(across, cross(down, normal));
        let bumped = normalize(normal - clamp(tilt * sign(area) / max(abs(area), 1e-12), vec3(-0.8), vec3(0.8)));

        // Light that has been through skin is red, and reaches a little way into the shade.
        let open = in.pattern.w * select(0.6, 1.0, is_outside);
        let shaded = mix(vec3(open), vec3(pow(open, 0.65), pow(open, 0.9), open), coat.flesh);
        if in.colour.a > 1.5 {
            // A portrait, which has its own light.
            let key = saturate(0.2 + 0.8 * dot(bumped, vec3(-0.45, 0.45, 0.77)));
            return vec4(filmic((vec3(0.3, 0.3, 0.34) + vec3(1.0, 0.88, 0.72) * key) * (shaded * coat.albedo + coat.spark)), 1.0);
        }
        let light = incoming(sampled, normal, bumped, in.colour.a, 0.12 + 0.14 * coat.flesh, in.clip.xy) * 0.88 + modelling(in, bumped);
        let sunward = dot(bumped, daylight.key_direction);
        let blush = 1.0 + coat.flesh * vec3(0.1, -0.03, -0.05) * smoothstep(0.45, 0.0, abs(sunward - 0.05));
        let toward = normalize(view.world_position - in.position);
        let glint = pow(saturate(dot(bumped, normalize(toward + daylight.key_direction))), 22.0);
        let grazing = 1.0 - saturate(dot(bumped, toward));
        let sheen = coat.gloss * (glint * 0.5 + 0.02 + 0.35 * grazing * grazing * grazing);
        lit = light * shaded * (coat.albedo * blush + sheen) + coat.spark * light.g;
    } @else {
        var albedo = in.colour.rgb;
        @if(OWN_SHAPE) {
            albedo = select(albedo * sketch_face(in.modelled), in.dye.rgb, in.dye.a > 0.0);
        }
        lit = 0.93 * albedo * (incoming(sampled, normal, normal, in.colour.a, 0.2, in.clip.xy) * 0.88 + modelling(in, normal));
    }
    return vec4(develop(mix(lit, in.haze.rgb, in.haze.a)), 1.0);
}
