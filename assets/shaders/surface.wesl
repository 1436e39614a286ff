// Ground, walls, plants and things: a vertex colour under a generated finish.

import bevy_pbr::prepass::io::VertexOutput;
import bevy_pbr::render::mesh_functions;
import bevy_pbr::render::mesh_view_bindings::view;
import bevy_pbr::render::view_transformations::position_world_to_clip;
import package::light::{haze_at, incoming, develop};
import package::scene::{Vertex, daylight, depth_now, fade, finishes, finish_sampler, noise, PLASTER, BRICK, EARTH, LEAF, GLOW, GRIT, SKY};
import package::shadow::cast_shadow;

// The openness to the sky of a room, as in sketch.rs.
const INDOORS: f32 = 0.36;

fn blown(vertex: Vertex) -> vec3<f32> {
    var place = (mesh_functions::get_world_from_local(vertex.instance) * vec4(vertex.position, 1.0)).xyz;
    // A low river is shown by raising its bed.
    place.y = max(place.y, min(-depth_now(-place.y), 0.0));
    let phase = daylight.seconds * 1.4 - place.x * 0.35 - place.z * 0.27;
    let gust = sin(phase) + 0.4 * sin(phase * 2.3 + place.y);
    return place + vec3(0.8, -0.15, 0.6) * gust * max(vertex.detail.w, 0.0);
}

@if(PREPASS_PIPELINE)
@vertex
fn vertex(vertex: Vertex) -> VertexOutput {
    return cast_shadow(blown(vertex));
}

struct Fragment {
    @builtin(position) clip: vec4<f32>,
    @location(0) position: vec3<f32>,
    @location(1) normal: vec3<f32>,
    @location(2) colour: vec4<f32>,
    @location(3) detail: vec4<f32>,
    @location(4) haze: vec4<f32>,
}

@if(!PREPASS_PIPELINE)
@vertex
fn vertex(vertex: Vertex) -> Fragment {
    var out: Fragment;
    out.position = blown(vertex);
    // The mirror looks up from under the river, and must not see what is drowned.
    out.position.y = select(out.position.y, max(out.position.y, 0.0), view.world_position.y < 0.0);
    out.clip = position_world_to_clip(out.position);
    out.normal = mesh_functions::mesh_normal_local_to_world(vertex.normal, vertex.instance);
    out.colour = vertex.colour;
    // The tag marks a shared mesh, such as a prop, as being indoors.
    out.colour.a *= select(1.0, INDOORS, mesh_functions::get_tag(vertex.instance) == 1u);
    out.detail = vertex.detail;
    out.haze = haze_at(out.position);
    return out;
}

@if(!PREPASS_PIPELINE)
@fragment
fn fragment(in: Fragment) -> @location(0) vec4<f32> {
    let finish = i32(in.detail.z + 0.5);
    let normal = normalize(in.normal);
    let broad = noise(in.detail.xy * 0.13);
    let upright = abs(normal.y) < 0.7;

    // Outdoors, plaster has fallen in patches and shows the brick.
    let course = floor(in.detail.y * 16.0);
    let ragged = fract(floor(in.detail.x * 8.0 + course) * 0.618 + course * course * 0.273) - 0.5;
    let decay = select(0.0, (broad.g + 0.045 * ragged) * saturate(in.colour.a * 1.6), finish == PLASTER && upright);
    let bare = decay > 0.66;
    var grain = textureSample(finishes, finish_sampler, in.detail.xy, select(finish, BRICK, bare));
    let rim = 1.0 - 0.16 * fade(0.66, 0.68, decay) * f32(bare);
    @if(MULTISAMPLED) {
        // Above low quality, mud has a finer pattern too, for what is seen from a metre away.
        let grit = textureSample(finishes, finish_sampler, in.detail.xy * 2.7, GRIT) - 0.5;
        grain += grit * select(select(0.0, 0.4, finish == PLASTER), 1.0, finish == EARTH);
    }

    // Turf thins into ragged patches. Earth carries a second pattern, for where it is green.
    let share = max(-in.detail.w, 0.0);
    let turf = saturate(share * 8.0) * smoothstep(0.3, 0.7, share + 1.3 * (grain.a - 0.5) + 0.8 * (broad.b - 0.5));
    let grass = mix(vec3(0.095, 0.145, 0.045), vec3(0.29, 0.27, 0.095), saturate(broad.a + 0.55 - 0.7 * share));
    let green = select(0.0, max(turf, saturate((in.colour.g / in.colour.r - 0.8) * 3.0)), finish == EARTH);
    let mottle = vec3(0.76, 0.79, 0.82) + vec3(0.48, 0.42, 0.36) * broad.r;
    // While the river is low, what is green turns to straw, all but the crowns of trees.
    let fresh = mix(in.colour.rgb, grass, turf);
    let withers = select(green, fade(3.5, 6.0, in.position.y), finish == LEAF);
    let parched = 0.55 * min(daylight.river_fall, 1.5) * withers;
    let albedo = mix(fresh, fresh.g * vec3(1.55, 1.15, 0.5), parched) * mottle * rim * 2.0 * mix(grain.r, grain.a, green);

    let across = select(vec3(1.0, 0.0, 0.0), vec3(normal.z, 0.0, -normal.x), upright);
    let along = select(vec3(0.0, 0.0, 1.0), vec3(0.0, 1.0, 0.0), upright);
    let slope = grain.gb * 2.0 - 1.0;
    let bumped = normalize(normal - across * slope.x - along * slope.y);

    let wrap = select(0.0, 0.7, finish == LEAF);
    let lit = albedo * incoming(in.position, normal, bumped, in.colour.a, wrap, in.clip.xy);
    let light = select(select(lit, daylight.horizon, finish == SKY), albedo * 2.2 / daylight.exposure, finish == GLOW);
    return vec4(develop(mix(light, in.haze.rgb, in.haze.a)), 1.0);
}
