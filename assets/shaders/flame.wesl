// Soft things on quads: flames, their glow and smoke, and the shade under people. A vertex's normal
// is the part of its position that turns to the camera; its colour's red is a phase or a strength.

import bevy_pbr::render::mesh_functions;
import bevy_pbr::render::mesh_view_bindings::view;
import bevy_pbr::render::view_transformations::position_world_to_clip;
import package::light::develop;
import package::scene::{Vertex, daylight, fade, noise};

struct Fragment {
    @builtin(position) clip: vec4<f32>,
    // Across from -1 to 1, up from 0 to 1, kind, phase.
    @location(0) detail: vec4<f32>,
}

@vertex
fn vertex(vertex: Vertex) -> Fragment {
    let model = mesh_functions::get_world_from_local(vertex.instance);
    let foot = (model * vec4(vertex.position - vertex.normal, 1.0)).xyz;
    let toward = normalize(vec3(view.world_position.x - foot.x, 0.0001, view.world_position.z - foot.z));
    let right = vec3(toward.z, 0.0, -toward.x);
    let drift = vec3(0.8, 0.0, 0.6) * vertex.detail.w;
    var out: Fragment;
    out.clip = position_world_to_clip(foot + right * vertex.normal.x + vec3(0.0, vertex.normal.y, 0.0) + drift);
    out.detail = vec4(vertex.detail.xyz, vertex.colour.r);
    return out;
}

// Colours are premultiplied by their alpha.
@fragment
fn fragment(in: Fragment) -> @location(0) vec4<f32> {
    let across = in.detail.x;
    let up = in.detail.y;
    let smoky = in.detail.z > 1.5;
    let rise = daylight.seconds * select(0.55, 0.07, smoky);
    let swirl = noise(vec2(across * 0.16 + in.detail.w, up * select(0.25, 0.6, smoky) - rise));
    let middle = saturate(1.0 - length(vec2(across, up * 2.0 - 1.0)));
    if in.detail.z > 2.5 {
        return vec4(0.0, 0.0, 0.0, 0.6 * middle * middle * in.detail.w);
    }
    if smoky {
        let spread = 1.0 - smoothstep(0.0, 0.25 + 0.55 * up, abs(across + (swirl.g - 0.5) * up));
        let density = spread * smoothstep(0.0, 0.1, up) * (1.0 - up) * smoothstep(0.2, 0.8, swirl.r) * 0.8;
        return vec4(develop(daylight.fill * 0.6 + daylight.key * 0.22) * density, density);
    }
    if in.detail.z > 0.5 {
        return vec4(vec3(1.0, 0.33, 0.06) * middle * middle * middle * (0.15 + 0.4 * daylight.night), 0.0);
    }
    let off_centre = abs(across + (swirl.g - 0.5) * 1.4 * up);
    let fuel = (1.0 - up) * (0.55 + swirl.r) - off_centre * off_centre * 1.5 - up * 0.15;
    let heat = saturate(fuel * smoothstep(0.0, 0.1, up) * fade(0.75, 1.0, abs(across)));
    let colour = mix(vec3(1.0, 0.2, 0.01), vec3(1.0, 0.78, 0.22), smoothstep(0.15, 0.7, heat));
    let alpha = smoothstep(0.08, 0.28, heat);
    return vec4(colour * alpha, alpha * 0.7);
}
