// Eyes, brows, lips and lines, drawn on the sculpted head. Measures are millimetres on the head as
// modelled, and must agree with body.ron. Drawn eyes blink and glance at every level of detail,
// and no genome can part them from their lids.

// What a surface is like at one point.
struct Coat {
    albedo: vec3<f32>,
    // Metres that it stands out.
    relief: f32,
    gloss: f32,
    // 1 on skin.
    flesh: f32,
    // The catch of light in an eye.
    spark: f32,
}

struct Face {
    // How open they are, and the gaze in radians to the left and up.
    eyes: vec4<f32>,
    // Mouth, smile, frown and raised brows.
    expression: vec4<f32>,
    // The eyes' opening and tilt, and the brows' thickness and arch, from about -1 to 1.
    features: vec4<f32>,
    // Lip colour, stubble, age and freckles.
    complexion: vec4<f32>,
    womanly: f32,
    hair: vec3<f32>,
    iris: vec3<f32>,
}

const EYE: vec2<f32> = vec2(31.0, 1535.0);
const MOUTH: f32 = 1467.0;

fn hashed(cell: vec2<f32>) -> f32 {
    let bits = vec2<u32>(vec2<i32>(cell)) * vec2(0x9e3779b1u, 0x85ebca6bu);
    let mixed = (bits.x ^ bits.y) * 0xc2b2ae35u;
    return f32(((mixed ^ (mixed >> 15u)) * 0x27d4eb2fu) >> 16u) / 65535.0;
}

// Smooth noise from 0 to 1, with features one unit across. It samples no texture, so it can be
// used in a branch.
fn grain(at: vec2<f32>) -> f32 {
    let cell = floor(at);
    let ease = smoothstep(vec2(0.0), vec2(1.0), at - cell);
    return mix(
        mix(hashed(cell), hashed(cell + vec2(1.0, 0.0)), ease.x),
        mix(hashed(cell + vec2(0.0, 1.0)), hashed(cell + 1.0), ease.x),
        ease.y,
    );
}

// The share of a pixel, `soft` wide, that lies between two values.
fn within(value: f32, low: f32, high: f32, soft: f32) -> f32 {
    return saturate((min(value + soft, high) - max(value - soft, low)) / (2.0 * soft));
}

fn spot(offset: vec2<f32>, radii: vec2<f32>) -> f32 {
    let scaled = offset / radii;
    return exp(-dot(scaled, scaled));
}

fn ridge(offset: f32, width: f32) -> f32 {
    return exp(-offset * offset / (width * width));
}

// The shade of eyes and mouth on a face a few pixels wide.
fn sketch_face(point: vec3<f32>) -> f32 {
    let at = vec2(abs(point.x), point.y) * 1000.0;
    let eye = (at - EYE - vec2(0.0, 6.0)) / vec2(21.0, 15.0);
    let mouth = (at - vec2(0.0, MOUTH)) / vec2(28.0, 10.0);
    return 1.0 - f32(point.z > 0.0) * (0.75 * saturate(1.0 - dot(eye, eye)) + 0.4 * saturate(1.0 - dot(mouth, mouth)));
}

fn paint_face(bare: Coat, face: Face, point: vec3<f32>, pixel: f32) -> Coat {
    let at = vec2(abs(point.x), point.y) * 1000.0;
    let side = select(-1.0, 1.0, point.x > 0.0);
    let soft = max(pixel * 700.0, 0.15);
    var coat = complexion(bare, face, at, side, soft);
    if at.y > 1515.0 {
        coat = brow(eye(coat, face, at - EYE, side, soft), face, at - EYE, soft);
    } else if point.z > 0.06 {
        coat = mouth(coat, face, vec2(at.x, at.y - MOUTH), soft);
    }
    return coat;
}

fn complexion(bare: Coat, face: Face, at: vec2<f32>, side: f32, soft: f32) -> Coat {
    var coat = bare;
    let age = face.complexion.z;
    let flush = 0.8 * spot(at - vec2(44.0, 1503.0), vec2(21.0, 17.0)) + 0.7 * spot(at - vec2(0.0, 1502.0), vec2(15.0, 11.0));
    coat.albedo *= mix(vec3(1.0), vec3(1.06, 0.86, 0.84), flush * bare.flesh);
    let socket = spot(at - EYE - vec2(-2.0, 2.5), vec2(20.0, 11.5));
    coat.albedo *= mix(vec3(1.0), vec3(0.8, 0.74, 0.76), socket * (0.75 + 0.25 * age));

    let close = smoothstep(1.6, 0.6, soft);
    let speck = grain(vec2(at.x * side, at.y) * 0.5);
    let freckled = spot(at - vec2(22.0, 1513.0), vec2(34.0, 15.0)) * smoothstep(0.45, 1.0, face.complexion.w);
    coat.albedo *= 1.0 - vec3(0.25, 0.33, 0.38) * freckled * smoothstep(0.62, 0.85, speck) * close;
    let jaw = smoothstep(4.0, -8.0, at.y - 1486.0 - 0.9 * max(at.x - 42.0, 0.0));
    coat.albedo = mix(coat.albedo, face.hair, jaw * face.complexion.y * (0.1 + 0.2 * speck));

    // The fold from nose to mouth deepens with a smile; the rest come with years.
    let down = 1499.0 - at.y;
    let fold = ridge(at.x - 18.0 - 0.85 * down + 0.0125 * down * down, 2.0 + soft) * within(down, 0.0, 36.0, 7.0);
    let furrows = 0.5 + 0.5 * sin((at.y + 0.003 * at.x * at.x + 2.0 * grain(at * 0.08)) * 0.72);
    let forehead = furrows * furrows * furrows * spot(at - vec2(0.0, 1580.0), vec2(44.0, 14.0));
    let corner = at - EYE - vec2(11.0, 0.0);
    let crow = (0.5 + 0.5 * cos(atan2(corner.y, corner.x) * 13.0)) * spot(corner - vec2(13.0, -1.0), vec2(7.0, 8.0));
    let bag = ridge(length((at - EYE - vec2(2.0, 2.0)) * vec2(0.72, 1.0)) - 14.5, 1.3 + soft) * smoothstep(1531.0, 1525.0, at.y);
    let knit = ridge(at.x - 5.0, 1.3 + soft) * within(at.y, 1548.0, 1565.0, 4.0);
    let lines = fold * (0.1 + 0.9 * age + 0.4 * saturate(face.expression.y))
        + (forehead * (age + 0.5 * face.expression.w) + (crow + 0.7 * bag) * age) * close
        + knit * (0.5 * age + face.expression.z);
    coat.albedo *= 1.0 - vec3(0.2, 0.25, 0.27) * lines * bare.flesh;
    coat.relief -= 0.0007 * lines;
    return coat;
}

// `offset` is from the middle of the eye, with +x toward the ear.
fn eye(skin: Coat, face: Face, offset: vec2<f32>, side: f32, soft: f32) -> Coat {
    var coat = skin;
    let at = vec2(offset.x, offset.y - offset.x * (0.06 + 0.1 * face.features.y));
    let along = at.x / 14.2;
    let arch = max(1.0 - along * along, 0.0);
    let size = 1.0 + 0.17 * clamp(face.features.x, -1.5, 1.5);
    let lower = -0.6 - arch * (1.0 + 0.25 * along) * size * (3.9 - 1.2 * saturate(face.expression.y));
    let open = -0.6 + pow(arch, 0.75) * (1.0 - 0.2 * along) * size * (5.5 - 1.2 * face.expression.z + 5.0 * face.eyes.z);
    let upper = mix(lower + 0.9 * arch, open, face.eyes.x);
    let length_of = within(at.x, -14.2, 14.2, soft);

    let crease = ridge(at.y - 1.6 - 7.2 * pow(max(1.0 - along * along * 0.62, 0.0), 0.7) * size, 0.7 + soft) * within(at.x, -14.0, 17.0, 3.0);
    coat.albedo *= 1.0 - vec3(0.3, 0.36, 0.38) * crease / (0.7 + soft);
    coat.relief += length_of * 0.0007 * (ridge(at.y - upper - 1.4, 1.8) + 0.7 * ridge(at.y - lower + 1.5, 1.8)) - 0.0004 * crease;

    let ball = offset - vec2(face.eyes.y * side, face.eyes.z) * 12.0 - vec2(-0.3, 1.0);
    let out = length(ball);
    let fibres = 0.8 + 0.4 * grain(vec2(atan2(ball.y, ball.x) * 6.0, 0.0));
    let iris = face.iris * fibres * (0.9 - 0.13 * ball.y) * (1.0 - 0.7 * smoothstep(5.0, 6.5, out));
    var white = mix(vec3(0.5, 0.45, 0.4), vec3(0.38, 0.23, 0.19), smoothstep(0.5, 1.0, abs(along - 0.08)));
    white = mix(white, iris, within(out, -9.0, 6.7, soft));
    white = mix(white, vec3(0.004), within(out, -9.0, 2.8, soft));
    white *= 0.4 + 0.6 * smoothstep(0.0, 3.6, upper - at.y);
    let shown = within(at.y, lower, upper, soft) * length_of * saturate(face.eyes.x * 6.0);
    coat.albedo = mix(coat.albedo, white, shown);
    coat.flesh *= 1.0 - shown;
    coat.gloss *= 1.0 - shown;
    let catch_at = vec2(ball.x * side, ball.y) - vec2(-1.9, 1.7);
    coat.spark = shown * 0.55 * spot(catch_at, vec2(0.75 + 0.5 * soft)) / (0.7 + soft * soft);

    let lash = (1.0 + 0.5 * face.womanly) * (1.0 + 0.35 * along);
    let lashes = within(at.y, upper - 0.25, upper + lash, soft) * within(at.x, -13.6, 15.4 + face.womanly, soft + 0.6)
        + 0.45 * within(at.y, lower - 0.6, lower + 0.1, soft) * within(at.x, -9.0, 14.4, 3.0);
    coat.albedo = mix(coat.albedo, vec3(0.014, 0.009, 0.007), saturate(lashes) * 0.93);
    return coat;
}

fn brow(skin: Coat, face: Face, offset: vec2<f32>, soft: f32) -> Coat {
    var coat = skin;
    // From 0 by the nose to 1 at the temple.
    let along = (offset.x + 19.0 + 1.5 * face.features.z) / (43.0 + 2.0 * face.features.z);
    let curve = 1.0 - pow(abs(along - 0.58) / select(0.58, 0.44, along > 0.58), 2.0);
    let middle = 14.8 + curve * (3.3 + 1.7 * face.features.w) + (1.0 - along) * (2.0 * face.expression.w - 4.0 * face.expression.z);
    let half = (2.6 + 0.95 * face.features.z) * (1.0 - 0.72 * smoothstep(0.45, 1.0, along));
    let hairs = mix(0.5, grain(vec2(offset.x - offset.y * (0.4 + 2.2 * along), offset.y * 0.1) * 1.1), smoothstep(1.4, 0.5, soft));
    let shown = within(offset.y + (hairs - 0.5) * 1.3, middle - half, middle + half, soft + 0.6) * within(along, 0.03, 0.98, 0.07);
    coat.albedo = mix(coat.albedo, face.hair * 0.6, shown * (0.72 + 0.28 * hairs));
    coat.gloss *= 1.0 - shown;
    return coat;
}

// `at` is from where the lips meet.
fn mouth(skin: Coat, face: Face, at: vec2<f32>, soft: f32) -> Coat {
    var coat = skin;
    let along = at.x / 23.5;
    let full = max(1.0 - along * along, 0.0);
    let parting = -0.55 * ridge(at.x, 4.0) + 0.35 * ridge(at.x - 8.0, 5.0) + 1.2 * face.expression.y * along * along;
    let gap = 3.2 * saturate(face.expression.x) * sqrt(max(1.0 - 1.5 * along * along, 0.0));
    let top = parting + 6.6 * pow(full, 0.9) - 1.3 * ridge(at.x, 3.2);
    let bottom = parting - 8.4 * pow(max(1.0 - 1.1 * along * along, 0.0), 0.7) - 0.5 * gap;
    let lips = within(at.y, bottom, top, soft + 0.55) * f32(along < 1.0);
    let tint = mix(vec3(0.9, 0.68, 0.68), vec3(0.8, 0.47, 0.5), face.complexion.x) * select(1.04, 0.88, at.y > parting);
    coat.albedo *= mix(vec3(1.0), tint, lips);
    coat.gloss += 0.12 * lips;

    let inside = within(at.y, parting - gap - 0.42, parting + 0.42 + 0.25 * gap, soft + 0.1) * within(at.x, -9.0, 24.5, 1.5);
    let teeth = within(at.y, parting - 0.45 * gap, parting + 0.2 * gap, soft) * smoothstep(15.0, 9.0, at.x) * smoothstep(0.8, 1.8, gap);
    coat.albedo = mix(coat.albedo, mix(vec3(0.04, 0.011, 0.009), vec3(0.5, 0.45, 0.38), teeth), inside * 0.92);
    coat.gloss *= 1.0 - inside;
    coat.relief -= 0.0009 * ridge(at.y - parting, 1.8 + soft) * within(at.x, -9.0, 26.0, 3.0);

    let nostril = smoothstep(0.25, 0.6, spot(at - vec2(8.2, 26.6), vec2(4.6, 2.0)));
    coat.albedo *= 1.0 - vec3(0.7, 0.8, 0.8) * nostril;
    return coat;
}
