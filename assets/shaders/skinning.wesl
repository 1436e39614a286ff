// Bones as dual quaternions, for people and for animals.

fn turned(turn: vec4<f32>, point: vec3<f32>) -> vec3<f32> {
    return point + 2.0 * cross(turn.xyz, cross(turn.xyz, point) + turn.w * point);
}

fn moved(real: vec4<f32>, dual: vec4<f32>, point: vec3<f32>) -> vec3<f32> {
    return turned(real, point) + 2.0 * (real.w * dual.xyz - dual.w * real.xyz + cross(real.xyz, dual.xyz));
}
