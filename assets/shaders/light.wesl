// The light that every material shares: sky, sun or moon, bounce, fires, haze and the tone curve.

import bevy_pbr::render::mesh_view_bindings::view;
import bevy_pbr::render::shadows::fetch_directional_shadow;
import package::scene::daylight;

// Per metre, for the thin haze of the middle distance; and the metres at which dust closes in.
const HAZE_DENSITY: f32 = 0.0003;
const DUST_DISTANCE: f32 = 1600.0;

// The clear sky, without discs, clouds or stars.
fn sky_colour(direction: vec3<f32>) -> vec3<f32> {
    // Red fades first, so that the sky turns from dust to blue by way of turquoise and not mauve.
    let low = exp(-vec3(10.0, 7.0, 5.5) * max(direction.y, 0.0));
    let sunward = 0.5 + 0.5 * dot(direction, daylight.sun);
    let wide = sunward * sunward * sunward;
    let tight = wide * wide * wide * wide;
    return mix(daylight.zenith, daylight.horizon, low)
        + daylight.glow * (0.6 * wide * low + tight * tight * (0.15 + 0.5 * low));
}

// Where in the noise a ray meets the drifting clouds.
fn cloud_layer(direction: vec3<f32>) -> vec2<f32> {
    return direction.xz / (max(direction.y, 0.0) + 0.14) * vec2(0.075, 0.12) + daylight.seconds * vec2(0.0005, 0.0003);
}

// Colour and amount. Thin haze is blue; thick haze is the horizon's, so that the land has no edge.
fn haze_at(position: vec3<f32>) -> vec4<f32> {
    let ray = position - view.world_position;
    let depth = max(length(ray) - 40.0, 0.0);
    let clear = exp(-depth * (HAZE_DENSITY + depth / (DUST_DISTANCE * DUST_DISTANCE)));
    let level = normalize(ray.xz + 0.001);
    return vec4(sky_colour(normalize(vec3(level.x, 0.001 + 0.12 * clear, level.y))), 1.0 - clear);
}

fn sun_visibility(position: vec3<f32>, normal: vec3<f32>, pixel: vec2<f32>) -> f32 {
    let place = vec4(position, 1.0);
    let depth = (view.view_from_world * place).z;
    return fetch_directional_shadow(0u, place, normal, depth, pixel);
}

fn lamplight(position: vec3<f32>, normal: vec3<f32>, outdoors: f32) -> vec3<f32> {
    var total = vec3(0.0);
    for (var index = 0u; index < daylight.lamp_count; index++) {
        let lamp = daylight.lamps[index];
        let ray = lamp.position - position;
        let squared = dot(ray, ray);
        // A room's walls throw some of it back onto what faces away.
        let facing = max(dot(normal, ray) * inverseSqrt(squared + 0.001) * 0.92 + 0.08, 0.2 * (1.0 - outdoors));
        // Lamps cast no shadows, so each lights only its own room, or only the open air.
        let offset = position.xz - lamp.middle;
        let out = max(abs(dot(offset, lamp.across)), abs(dot(offset, lamp.along)));
        let side = (1.0 - abs(outdoors - lamp.outdoors)) * saturate(5.5 - 4.5 * out);
        total += lamp.colour * facing * side / (0.8 + squared * (1.0 + 0.02 * squared));
    }
    return total;
}

// The light falling on a surface. `openness` is the share of the sky that it sees, under 0.4
// indoors; `wrap` lets the sun reach round leaves and skin.
fn incoming(
    position: vec3<f32>,
    normal: vec3<f32>,
    bumped: vec3<f32>,
    openness: f32,
    wrap: f32,
    pixel: vec2<f32>,
) -> vec3<f32> {
    let outdoors = smoothstep(0.4, 0.55, openness);
    let facing = saturate((dot(bumped, daylight.key_direction) + wrap) / (1.0 + wrap));
    let direct = daylight.key * facing * sun_visibility(position, normal, pixel);
    let open_air = mix(daylight.bounce, daylight.fill, 0.5 + 0.5 * bumped.y);
    // Walls that face away from the sun catch what the sunlit ones throw back.
    let thrown = daylight.bounce * (0.12 + 0.42 * saturate(-dot(bumped.xz, daylight.key_direction.xz)));
    // At night, some of the hall's lamplight reaches every room.
    let room = (daylight.bounce * 0.9 + daylight.fill * 0.55 + daylight.night * vec3(0.12, 0.065, 0.025))
        * (0.85 + dot(bumped, vec3(0.25, 0.3, 0.15)));
    let ambient = mix(room, open_air + thrown, outdoors) * openness;
    return direct + ambient + lamplight(position, bumped, outdoors);
}

// From scene light to the display.
fn develop(light: vec3<f32>) -> vec3<f32> {
    // In the dark the eye loses colour, and what is left looks blue.
    let brightness = dot(light, vec3(0.3, 0.55, 0.15));
    let dim = daylight.night * 0.6 * (1.0 - smoothstep(0.01, 0.07, light.r));
    let seen = mix(light, brightness * vec3(0.6, 1.0, 2.0), dim);
    return filmic(seen * daylight.exposure);
}

// A curve from exposed light to the display.
fn filmic(light: vec3<f32>) -> vec3<f32> {
    let exposed = max(light, vec3(0.0));
    return saturate(exposed * (2.55 * exposed + 0.2) / (exposed * (2.35 * exposed + 0.8) + 0.23));
}
