// Creatures: models whose vertices follow joints. Once skinned, they are placed and shaded as any object is.

// Each matrix is transposed, so that it takes three vectors and not four. See src/render/figures.
@group(2) @binding(4) var<storage, read> sampled_poses: array<mat3x4f>;
@group(2) @binding(5) var<storage, read> live_poses: array<mat3x4f>;

// Marks an index into `live_poses`.
const LIVE_POSE = 0x80000000u;

// Mirrors `SkinnedVertex` in src/render/figures/model.rs.
struct SkinnedVertex {
    @location(0) position: vec3f,
    @location(1) normal: vec4f,
    @location(2) color: vec4f,
    @location(15) uv: vec2f,
    @location(10) joints: vec4u,
    // They sum to 1, and the strongest is first.
    @location(11) weights: vec4f,
}

fn joint_matrix(index: u32) -> mat3x4f {
    if index >= LIVE_POSE {
        return live_poses[index - LIVE_POSE];
    }
    return sampled_poses[index];
}

// Linear blend skinning. `pose` is the index of the figure's first matrix.
fn skin(vertex: SkinnedVertex, pose: u32) -> mat3x4f {
    var sum = joint_matrix(pose + vertex.joints.x) * vertex.weights.x;
    if vertex.weights.y > 0.0 {
        sum += joint_matrix(pose + vertex.joints.y) * vertex.weights.y;
        sum += joint_matrix(pose + vertex.joints.z) * vertex.weights.z;
        sum += joint_matrix(pose + vertex.joints.w) * vertex.weights.w;
    }
    return sum;
}

fn figure_of(vertex: SkinnedVertex, instance: Instance, pose: u32) -> Object {
    let matrix = skin(vertex, pose);
    let normal = vec4f(vertex.normal.xyz, 0.0) * matrix;
    return object_of(vec4f(vertex.position, 1.0) * matrix, normal / max(length(normal), 1e-12), vertex.color, instance);
}

@vertex
fn figure_vertex(vertex: SkinnedVertex, instance: Instance, @location(9) pose: u32) -> Object {
    return figure_of(vertex, instance, pose);
}

@vertex
fn textured_figure_vertex(vertex: SkinnedVertex, instance: Instance, @location(9) pose: u32) -> TexturedObject {
    let object = figure_of(vertex, instance, pose);
    return TexturedObject(object.clip, object.p, object.normal, object.color, object.light, vertex.uv, vertex.uv);
}

@vertex
fn figure_shadow(vertex: SkinnedVertex, instance: Instance, @location(9) pose: u32) -> Pixel {
    let position = vec4f(vertex.position, 1.0) * skin(vertex, pose);
    return Pixel(project * vec4f(place_vertex(position, instance), 1.0), vertex.uv);
}
