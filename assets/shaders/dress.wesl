// The surfaces of people: skin, hair and cloth. Points are on the figure as modelled, in metres.

import package::face::{Coat, grain, within};

// `hair` is the distance to the nearest hair, whose roots darken the skin.
fn skin(colour: vec3<f32>, hair_colour: vec3<f32>, at: vec3<f32>, hair: f32, pixel: f32) -> Coat {
    let mottle = grain(vec2(at.x + at.z, at.y) * 45.0);
    var albedo = colour * (vec3(0.97, 0.95, 0.94) + vec3(0.06, 0.1, 0.12) * mottle);
    // Dust on bare feet.
    albedo = mix(albedo, vec3(0.4, 0.3, 0.2), 0.45 * smoothstep(0.09, 0.0, at.y));
    let ragged = mix(0.5, grain(vec2(at.x + at.z, at.y * 0.3) * 800.0), smoothstep(0.002, 0.0008, pixel));
    let roots = smoothstep(0.0075, -0.002, hair + 0.006 * (ragged - 0.5));
    return Coat(mix(albedo, hair_colour * 0.8, roots), 0.0, 0.1 * (1.0 - roots), 1.0 - roots, 0.0);
}

// `pattern` is the angle round the hair's grain, the share of the way along it, and its depth.
fn strands(colour: vec3<f32>, at: vec3<f32>, pattern: vec3<f32>, grey: f32, curl: f32, pixel: f32) -> Coat {
    let side = select(0.0, 31.0, at.x > 0.0);
    let wave = curl * curl * 0.035 * sin(pattern.y * 42.0 + 5.0 * grain(vec2(pattern.x * 6.0, side)));
    let round = pattern.x + wave + side;
    let locks = grain(vec2(round * 20.0, pattern.y * 3.0));
    let fine = mix(0.5, grain(vec2(round * 75.0, pattern.y * 7.0)), smoothstep(0.003, 0.001, pixel));
    let streak = 0.55 * locks + 0.45 * fine;
    let greying = 2.0 * grey * (1.0 - grey) * smoothstep(0.5, 0.8, streak);
    let albedo = mix(colour * (0.45 + 1.1 * streak), vec3(0.36, 0.34, 0.32), greying);
    return Coat(albedo, 0.0011 * locks + 0.0003 * fine, 0.11 * streak * streak + 0.005, 0.0, 0.0);
}

// `pattern` is the angle round the cloth's grain, the distance from its edge, and the width of its
// border. `taste`, from 0 to 1, picks the border's motif.
fn weave(
    colour: vec3<f32>,
    trim: vec3<f32>,
    at: vec3<f32>,
    pattern: vec3<f32>,
    taste: f32,
    is_hide: bool,
    pixel: f32,
) -> Coat {
    let flat = vec2(pattern.x * 0.16, at.y);
    let worn = grain(vec2(at.x + at.z, at.y) * 16.0);
    if is_hide {
        let fur = grain(flat * vec2(230.0, 30.0));
        return Coat(colour * (0.55 + 0.55 * worn + 0.45 * fur), 0.0008 * fur, 0.01, 0.0, 0.0);
    }
    let threads = 0.5 * (grain(flat * vec2(520.0, 35.0)) + grain(flat * vec2(35.0, 520.0)));
    let fine = mix(0.5, threads, smoothstep(0.004, 0.0015, pixel));
    let creases = grain(vec2(flat.x * 55.0 + 1.5 * worn, at.y * 5.0));

    // From 0 at the edge to 1 at the inner side of the border.
    let width = max(pattern.z, 0.0001);
    let inward = pattern.y / width;
    let soft = pixel / width;
    let tooth = abs(fract(flat.x / (0.9 * width)) - 0.5) * 2.0;
    let rules = within(inward, 0.1, 0.26, soft) + within(inward, 0.88, 1.0, soft);
    var painted = within(inward, 0.12, 1.0, soft);
    if width > 0.03 {
        if taste < 0.25 {
            painted = rules + within(inward - 0.32 * tooth, 0.34, 0.48, soft);
        } else if taste < 0.5 {
            painted = within(inward, 0.1, 0.4 + 0.6 * tooth, soft);
        } else if taste < 0.8 {
            painted = rules + within(inward, 0.42, 0.72, soft);
        }
    }
    let dyed = mix(colour, trim, 0.92 * saturate(painted) * f32(pattern.z > 0.0));
    let dusty = mix(dyed, vec3(0.42, 0.31, 0.19), 0.3 * worn * smoothstep(0.75, 0.2, at.y));
    return Coat(dusty * (0.74 + 0.12 * worn + 0.3 * fine), 0.003 * creases, 0.0, 0.0, 0.0);
}
