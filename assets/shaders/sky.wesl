// The sky: sun, clouds, moon and stars, on a dome at infinity.

import bevy_pbr::render::mesh_view_bindings::view;
import package::light::{cloud_layer, sky_colour, develop};
import package::scene::{Vertex, daylight, fade, noise};

struct Fragment {
    @builtin(position) clip: vec4<f32>,
    @location(0) direction: vec3<f32>,
}

@vertex
fn vertex(vertex: Vertex) -> Fragment {
    var out: Fragment;
    out.direction = vertex.position;
    out.clip = view.clip_from_world * vec4(vertex.position, 0.0);
    out.clip.z = 0.0;
    return out;
}

fn scatter(cell: vec3<f32>) -> vec3<f32> {
    var bits = bitcast<vec3<u32>>(vec3<i32>(cell)) * vec3(747796405u, 2891336453u, 277803737u);
    var mixed = bits.x ^ (bits.y >> 3u) ^ (bits.z << 5u) ^ bits.z;
    mixed = (mixed ^ (mixed >> 15u)) * 2246822519u;
    mixed = (mixed ^ (mixed >> 13u)) * 3266489917u;
    return vec3<f32>(vec3(mixed >> 22u, mixed >> 12u, mixed >> 2u) & vec3(1023u)) / 1023.0;
}

// `pixel` is the angle that one pixel covers, which keeps stars from twinkling as the view turns.
fn stars(direction: vec3<f32>, pixel: f32) -> vec3<f32> {
    // They wheel about the pole, which stands as high in the north as the latitude.
    let pole = vec3(0.0, sin(daylight.latitude), -cos(daylight.latitude));
    let turn = daylight.star_turn;
    let fixed = direction * cos(turn) + cross(pole, direction) * sin(turn)
        + pole * dot(pole, direction) * (1.0 - cos(turn));
    let cell = floor(fixed * 46.0);
    let chance = scatter(cell);
    let away = length(fixed - normalize(cell + 0.25 + 0.5 * chance)) / max(pixel * 0.75, 0.0007);
    let rank = fract(chance.x * 37.0 + chance.y * 11.0);
    let band = dot(fixed, vec3(0.62, 0.34, 0.71));
    let galaxy = exp(-band * band * 30.0);
    let tint = mix(vec3(0.75, 0.85, 1.0), vec3(1.0, 0.85, 0.7), chance.z);
    let brightness = 0.6 * pow(rank, 16.0) + (0.02 + 0.05 * galaxy) * rank;
    return tint * exp(-away * away) * brightness + vec3(0.004, 0.0045, 0.006) * galaxy;
}

@fragment
fn fragment(in: Fragment) -> @location(0) vec4<f32> {
    let direction = normalize(in.direction);
    let pixel = length(dpdy(direction));
    let risen = smoothstep(0.0, 0.02, direction.y);
    var light = sky_colour(normalize(vec3(direction.x, max(direction.y, 0.001), direction.z)));

    let from_sun = length(direction - daylight.sun);
    let sun = 14.0 * fade(0.015, 0.019, from_sun) + 1.2 * exp(-from_sun * 22.0);
    light += (daylight.glow + 0.2) * sun * risen * (1.0 - daylight.night);

    let layer = cloud_layer(direction);
    let coarse = noise(layer);
    let fine = noise(layer * 3.7 + coarse.gb * 0.05);
    let wisps = noise(layer * 13.0 + fine.ra * 0.1);
    let lunar = noise((direction - daylight.moon).xy * 11.0);
    if daylight.night > 0.0 {
        let from_moon = length(direction - daylight.moon);
        let disc = fade(0.019, 0.021, from_moon);
        let sea = smoothstep(0.42, 0.62, lunar.r);
        let moon = vec3(1.0, 0.96, 0.85) * disc * (0.62 - 0.36 * sea)
            + vec3(0.035, 0.045, 0.065) * exp(-from_moon * 9.0);
        let clear = smoothstep(0.02, 0.25, direction.y);
        light += (moon * risen + stars(direction, pixel) * clear) * daylight.night;
    }

    let thickness = coarse.r * 0.68 + fine.g * 0.24 + wisps.b * 0.08;
    let cover = smoothstep(0.57, 0.67, thickness) * smoothstep(0.01, 0.2, direction.y);
    let lit = daylight.horizon * 0.95 + daylight.key * 0.25 * (1.0 - 0.7 * daylight.night) + daylight.glow * 0.4 * exp(-from_sun);
    let underside = mix(daylight.zenith, daylight.horizon, 0.65);
    let cloud = mix(lit, underside, smoothstep(0.62, 0.8, thickness));
    light = mix(light, cloud, cover * 0.88);

    // A little grain hides the bands of a smooth gradient.
    let grain = fract(dot(in.clip.xy, vec2(0.7549, 0.5698))) - 0.5;
    return vec4(develop(light * (1.0 + 0.02 * grain)), 1.0);
}
