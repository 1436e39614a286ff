// The light that every material shares: sky, sun or moon, bounce, fires, haze and the tone curve.
#define_import_path ubaid::light

#import bevy_pbr::{mesh_view_bindings::view, shadows::fetch_directional_shadow}
#import ubaid::scene::daylight

// Per metre. Half of a thing's colour is left at about 950 m.
const HAZE_DENSITY: f32 = 0.00065;
const FIRE_COLOUR: vec3<f32> = vec3(1.0, 0.42, 0.12);

// The clear sky, without discs, clouds or stars.
fn sky_colour(direction: vec3<f32>) -> vec3<f32> {
    let low = exp(-6.5 * max(direction.y, 0.0));
    let sunward = 0.5 + 0.5 * dot(direction, daylight.sun);
    let wide = sunward * sunward * sunward;
    let tight = wide * wide * wide * wide;
    return mix(daylight.zenith, daylight.horizon, low)
        + daylight.glow * (0.6 * wide * low + tight * tight * (0.15 + 0.5 * low));
}

// Colour and amount. The colour is the horizon's, so that the land has no edge against the sky.
fn haze_at(position: vec3<f32>) -> vec4<f32> {
    let ray = position - view.world_position;
    let level = normalize(vec3(ray.x, 0.001, ray.z));
    let depth = max(length(ray) - 40.0, 0.0) * HAZE_DENSITY;
    return vec4(sky_colour(level), 1.0 - exp(-depth * (1.0 + 0.25 * depth)));
}

fn sun_visibility(position: vec3<f32>, normal: vec3<f32>, pixel: vec2<f32>) -> f32 {
    let place = vec4(position, 1.0);
    let depth = (view.view_from_world * place).z;
    return fetch_directional_shadow(0u, place, normal, depth, pixel);
}

fn firelight(position: vec3<f32>, normal: vec3<f32>, outdoors: f32) -> vec3<f32> {
    var total = 0.0;
    for (var index = 0u; index < daylight.fire_count; index++) {
        let fire = daylight.fires[index];
        let ray = fire.xyz - position;
        let squared = dot(ray, ray);
        // A room's walls throw some of it back onto what faces away.
        let facing = max(dot(normal, ray) * inverseSqrt(squared + 0.001) * 0.8 + 0.2, 0.25 * (1.0 - outdoors));
        // Fires cast no shadows, so each lights only its own side of the walls.
        let side = select(1.0 - outdoors, outdoors, fire.w > 0.0);
        total += abs(fire.w) * facing * side / (0.8 + squared * (1.0 + 0.02 * squared));
    }
    return FIRE_COLOUR * total;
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
    let thrown = daylight.bounce * 0.3 * saturate(-dot(bumped.xz, daylight.key_direction.xz));
    let room = (daylight.bounce * 0.9 + daylight.fill * 0.55)
        * (0.85 + dot(bumped, vec3(0.25, 0.3, 0.15)));
    let ambient = mix(room, open_air + thrown, outdoors) * openness;
    return direct + ambient + firelight(position, bumped, outdoors);
}

// A filmic curve from scene light to the display.
fn develop(light: vec3<f32>) -> vec3<f32> {
    // In the dark the eye loses colour, and what is left looks blue.
    let brightness = dot(light, vec3(0.3, 0.55, 0.15));
    let dim = daylight.night * 0.6 * (1.0 - smoothstep(0.01, 0.07, light.r));
    let seen = mix(light, brightness * vec3(0.6, 1.0, 2.0), dim);
    let exposed = max(seen * daylight.exposure, vec3(0.0));
    return saturate(exposed * (2.55 * exposed + 0.2) / (exposed * (2.35 * exposed + 0.8) + 0.23));
}
