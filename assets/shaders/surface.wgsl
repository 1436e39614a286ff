// Ground, walls, plants and things: a vertex colour under a generated finish.
#import bevy_pbr::{mesh_functions, view_transformations::position_world_to_clip}
#import ubaid::scene::{Vertex, daylight, fade, finishes, finish_sampler, noise, PLASTER, BRICK, EARTH, LEAF, GLOW}

fn blown(vertex: Vertex) -> vec3<f32> {
    let place = (mesh_functions::get_world_from_local(vertex.instance) * vec4(vertex.position, 1.0)).xyz;
    let phase = daylight.seconds * 1.4 - place.x * 0.35 - place.z * 0.27;
    let gust = sin(phase) + 0.4 * sin(phase * 2.3 + place.y);
    return place + vec3(0.8, -0.15, 0.6) * gust * vertex.detail.w;
}

#ifdef PREPASS_PIPELINE
#import bevy_pbr::prepass_io::VertexOutput
#import ubaid::shadow::cast_shadow

@vertex
fn vertex(vertex: Vertex) -> VertexOutput {
    return cast_shadow(blown(vertex));
}
#else
#import ubaid::light::{haze_at, incoming, develop}

struct Fragment {
    @builtin(position) clip: vec4<f32>,
    @location(0) position: vec3<f32>,
    @location(1) normal: vec3<f32>,
    @location(2) colour: vec4<f32>,
    @location(3) detail: vec3<f32>,
    @location(4) haze: vec4<f32>,
}

@vertex
fn vertex(vertex: Vertex) -> Fragment {
    var out: Fragment;
    out.position = blown(vertex);
    out.clip = position_world_to_clip(out.position);
    out.normal = mesh_functions::mesh_normal_local_to_world(vertex.normal, vertex.instance);
    out.colour = vertex.colour;
    // The tag marks a shared mesh, such as a prop, as being indoors.
    out.colour.a *= select(1.0, 0.36, mesh_functions::get_tag(vertex.instance) == 1u);
    out.detail = vertex.detail.xyz;
    out.haze = haze_at(out.position);
    return out;
}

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
    let grain = textureSample(finishes, finish_sampler, in.detail.xy, select(finish, BRICK, bare));
    let rim = 1.0 - 0.12 * fade(0.66, 0.68, decay) * f32(bare);

    // Earth carries a second pattern, for where the ground is green.
    let green = select(0.0, saturate((in.colour.g / in.colour.r - 0.8) * 3.0), finish == EARTH);
    let mottle = vec3(0.8, 0.82, 0.84) + vec3(0.4, 0.36, 0.32) * broad.r;
    let albedo = in.colour.rgb * mottle * rim * 2.0 * mix(grain.r, grain.a, green);

    let across = select(vec3(1.0, 0.0, 0.0), vec3(normal.z, 0.0, -normal.x), upright);
    let along = select(vec3(0.0, 0.0, 1.0), vec3(0.0, 1.0, 0.0), upright);
    let slope = grain.gb * 2.0 - 1.0;
    let bumped = normalize(normal - across * slope.x - along * slope.y);

    let wrap = select(0.0, 0.7, finish == LEAF);
    let lit = albedo * incoming(in.position, normal, bumped, in.colour.a, wrap, in.clip.xy);
    let light = select(lit, albedo * 2.2 / daylight.exposure, finish == GLOW);
    return vec4(develop(mix(light, in.haze.rgb, in.haze.a)), 1.0);
}
#endif
