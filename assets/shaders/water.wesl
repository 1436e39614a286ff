// The river. A vertex's colour holds the water's depth and the distance from the bank, in metres.

import bevy_pbr::render::mesh_view_bindings::view;
import bevy_pbr::render::view_transformations::position_world_to_clip;
import package::light::{cloud_layer, sky_colour, haze_at, sun_visibility, lamplight, develop};
import package::scene::{Vertex, daylight, depth_now, fade, finish_sampler, noise};

// What mirror.rs sees from under the water, and its width over its height.
@group(constants::MATERIAL_BIND_GROUP) @binding(5) var mirror: texture_2d<f32>;
const MIRROR_ASPECT: f32 = 2.4;

struct Fragment {
    @builtin(position) clip: vec4<f32>,
    @location(0) position: vec3<f32>,
    @location(1) bed: vec2<f32>,
    @location(2) haze: vec4<f32>,
    @location(3) shoreward: vec2<f32>,
}

@vertex
fn vertex(vertex: Vertex) -> Fragment {
    var out: Fragment;
    out.position = vertex.position;
    out.clip = position_world_to_clip(vertex.position);
    // Nobody uses a northern bank, so no strip is kept there.
    let depth = select(depth_now(vertex.colour.r), vertex.colour.r - daylight.river_fall, vertex.normal.z < 0.0);
    out.bed = vec2(depth, vertex.colour.g);
    out.shoreward = vertex.normal.xz;
    out.haze = haze_at(vertex.position);
    return out;
}

@fragment
fn fragment(in: Fragment) -> @location(0) vec4<f32> {
    let ray = normalize(in.position - view.world_position);
    let swell = noise(in.position.xz * vec2(0.05, 0.08) + daylight.seconds * vec2(-0.012, 0.002));
    let ripple = noise(in.position.xz * vec2(0.3, 0.5) + daylight.seconds * vec2(-0.03, -0.017));
    let slope = (swell.gb - 0.5) * 0.06 + (ripple.ba - 0.5) * 0.15;
    let normal = normalize(vec3(slope.x, 1.0, slope.y));
    var mirrored = reflect(ray, normal);
    mirrored.y = abs(mirrored.y);

    let sun = sun_visibility(in.position, vec3(0.0, 1.0, 0.0), in.clip.xy);
    let light = daylight.fill + daylight.key * sun * max(daylight.key_direction.y, 0.0)
        + lamplight(in.position, normal, 1.0);
    let body = mix(vec3(0.15, 0.125, 0.065), vec3(0.07, 0.115, 0.08), saturate(in.bed.x * 0.9)) * light;

    // A mirrored ray that is still low where it reaches the bank shows reeds instead of sky.
    let approach = max(dot(mirrored.xz, in.shoreward), 0.001);
    let clearance = mirrored.y * in.bed.y / approach;
    let bank = fade(1.5, 4.5, clearance + (ripple.r - 0.5) * 1.2);
    let reeds = vec3(0.05, 0.055, 0.018) * (daylight.fill + daylight.key * 0.3);
    let cloud = smoothstep(0.52, 0.74, noise(cloud_layer(mix(mirrored, ray * vec3(1.0, -1.0, 1.0), 0.8))).r) * smoothstep(0.01, 0.2, mirrored.y);
    let sky = mix(sky_colour(normalize(mirrored + vec3(0.0, 0.06, 0.0))), daylight.horizon * 1.2, 0.8 * cloud);
    let glint = pow(saturate(dot(mirrored, daylight.key_direction)), 350.0) * sun * 2.5;
    var reflected = develop(mix(sky + daylight.key * glint, reeds, bank * 0.88));
    @if(MULTISAMPLED) {
        let seen = (view.view_from_world * vec4(in.position, 1.0)).xyz;
        let picture = seen.xy / -seen.z * view.clip_from_view[1][1] / vec2(MIRROR_ASPECT, 1.0);
        let shaken = 0.5 + 0.5 * picture + slope * vec2(0.14, 0.55) / (1.0 - 0.03 * seen.z);
        let truly = textureSample(mirror, finish_sampler, clamp(shaken, vec2(0.002), vec2(0.998))).rgb;
        // Ditches and flooded plots lie above the river, and so out of the mirror's plane.
        reflected = mix(reflected, truly * 0.9 + daylight.key * glint, daylight.mirrored * fade(0.05, 0.1, in.position.y));
    }

    let grazing = 1.0 - saturate(-dot(ray, normal));
    let colour = mix(develop(body), reflected, 0.16 + 0.72 * grazing * grazing * grazing);
    return vec4(mix(colour, develop(in.haze.rgb), in.haze.a), smoothstep(0.0, 0.1, in.bed.x));
}
