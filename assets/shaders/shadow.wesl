// The output of a vertex shader in the shadow pass.

import bevy_pbr::prepass::io::VertexOutput;
import bevy_pbr::render::view_transformations::position_world_to_clip;

fn cast_shadow(position: vec3<f32>) -> VertexOutput {
    var out: VertexOutput;
    out.world_position = vec4(position, 1.0);
    out.position = position_world_to_clip(position);
    @if(UNCLIPPED_DEPTH_ORTHO_EMULATION) {
        out.unclipped_depth = out.position.z;
        out.position.z = min(out.position.z, 1.0);
    }
    return out;
}
