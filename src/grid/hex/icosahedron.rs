//! The solid that the lattice is drawn on, and the way between its faces and directions.

use super::Column;
use glam::{DMat3, DVec2, DVec3};
use std::sync::LazyLock;

/// The length of the vectors to the vertices, which are rounded to whole numbers. A spoke is at most N = 2²³ times as
/// long, so a sum of up to eight spokes is a whole number within 2⁵³, and exact in an `f64`.
const SCALE: f64 = (1 << 27) as f64;

struct Face {
    /// As columns: the apex, where the face's sides along x and along y meet, and then the other ends of those two.
    vertices: DMat3,
    inverse: DMat3,
    centre: DVec3,
}

/// The four faces of each root, from north to south.
static FACES: LazyLock<[Face; 20]> = LazyLock::new(|| {
    // The vertices between the poles zigzag round the equator, 36° of longitude apart, at latitudes of ±atan(1/2).
    let zigzag = |step: usize| {
        let (east, front) = libm::sincos((36.0 * (step % 10) as f64).to_radians());
        (DVec3::new(east, if step.is_multiple_of(2) { 0.5 } else { -0.5 }, front).normalize() * SCALE).round()
    };
    std::array::from_fn(|index| {
        let [a, b, c, d] = [0, 1, 2, 3].map(|step| zigzag(index / 4 * 2 + step));
        let [apex, along_x, along_y] =
            [[DVec3::Y * SCALE, a, c], [b, c, a], [c, b, d], [DVec3::NEG_Y * SCALE, d, b]][index % 4];
        let vertices = DMat3::from_cols(apex, along_x, along_y);
        Face { vertices, inverse: vertices.inverse(), centre: apex + along_x + along_y }
    })
});

/// The place of a column on the icosahedron, enlarged `n` times: its face's vertices with whole barycentric weights.
///
/// A root is two rhombuses, and the diagonal x + y = n cuts each into two faces. The second is the first turned by
/// half a turn. On an edge the opposite vertex weighs 0, so both faces give the same sum.
pub fn spoke(n: i32, Column { root, at }: Column) -> DVec3 {
    let half = i32::from(at.y > n);
    let x = at.x;
    let y = at.y - half * n;
    let (flipped, x, y) = if x + y > n { (1, n - x, n - y) } else { (0, x, y) };
    let face = &FACES[usize::from(root) * 4 + half as usize * 2 + flipped];
    face.vertices * DVec3::new((n - x - y).into(), x.into(), y.into())
}

/// The root that a direction passes through, and where in its lattice.
pub fn locate(n: i32, direction: DVec3) -> (u8, DVec2) {
    let direction = direction.normalize_or(DVec3::Y);
    // All faces are equally far from the centre, so a ray leaves through the one whose normal is nearest to it.
    let nearness = FACES.iter().map(|face| face.centre.dot(direction)).enumerate();
    let (index, _) = nearness.fold((0, f64::MIN), |best, face| if face.1 > best.1 { face } else { best });
    // Scaled to sum to 1, these are the barycentric weights of the point where it does.
    let weights = (FACES[index].inverse * direction).max(DVec3::ZERO);
    let within = DVec2::new(weights.y, weights.z) / weights.element_sum();
    let within = if index % 2 == 1 { 1.0 - within } else { within };
    ((index / 4) as u8, (within + DVec2::new(0.0, (index / 2 % 2) as f64)) * f64::from(n))
}
