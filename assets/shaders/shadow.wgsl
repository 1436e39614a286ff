// The output of a vertex shader in the shadow pass.
#define_import_path ubaid::shadow

#import bevy_pbr::{prepass_io::VertexOutput, view_transformations::position_world_to_clip}

fn cast_shadow(position: vec3<f32>) -> VertexOutput {
    var out: VertexOutput;
    out.world_position = vec4(position, 1.0);
    out.position = position_world_to_clip(position);
#ifdef UNCLIPPED_DEPTH_ORTHO_EMULATION
    out.unclipped_depth = out.position.z;
    out.position.z = min(out.position.z, 1.0);
#endif
    return out;
}
