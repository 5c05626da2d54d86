//! Keyframes for one property of one bone, and the curves between them, as glTF defines those.

use glam::{Affine3A, Quat, Vec3, Vec4, Vec4Swizzles};

/// From a bone's space to its parent's: a scale, then a rotation, then a translation.
#[derive(Clone, Copy, Debug)]
pub(super) struct Transform {
    pub translation: Vec3,
    pub rotation: Quat,
    pub scale: Vec3,
}

impl Transform {
    pub const IDENTITY: Self = Self { translation: Vec3::ZERO, rotation: Quat::IDENTITY, scale: Vec3::ONE };

    pub fn matrix(&self) -> Affine3A {
        Affine3A::from_scale_rotation_translation(self.scale, self.rotation, self.translation)
    }

    /// `share` of the way to `other`.
    pub fn blended(&self, other: &Self, share: f32) -> Self {
        Self {
            translation: self.translation.lerp(other.translation, share),
            rotation: unit(slerp(self.rotation.into(), other.rotation.into(), share)),
            scale: self.scale.lerp(other.scale, share),
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Property {
    Translation,
    Rotation,
    Scale,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, serde::Deserialize)]
#[serde(rename_all = "UPPERCASE")]
pub(super) enum Interpolation {
    Step,
    #[default]
    Linear,
    /// A cubic Hermite spline.
    CubicSpline,
}

#[derive(Clone, Debug)]
pub(super) struct Channel {
    pub bone: usize,
    pub property: Property,
    pub interpolation: Interpolation,
    /// In seconds. There is at least one, and they never fall.
    pub times: Vec<f32>,
    /// One for each time. A spline has three: the slope before it, the value, and the slope after it.
    pub values: Vec<Vec4>,
}

impl Channel {
    /// Sets its property. Before its first key and after its last, that key holds.
    pub fn apply(&self, seconds: f32, transform: &mut Transform) {
        let value = self.value_at(seconds);
        match self.property {
            Property::Translation => transform.translation = value.xyz(),
            Property::Rotation => transform.rotation = unit(value),
            Property::Scale => transform.scale = value.xyz(),
        }
    }

    fn value_at(&self, seconds: f32) -> Vec4 {
        let is_spline = self.interpolation == Interpolation::CubicSpline;
        let value = |key: usize| self.values[if is_spline { 3 * key + 1 } else { key }];
        let next = self.times.partition_point(|&time| time <= seconds);
        if next == 0 || next == self.times.len() {
            return value(next.saturating_sub(1));
        }
        let last = next - 1;
        let span = self.times[next] - self.times[last];
        let t = (seconds - self.times[last]) / span;
        match self.interpolation {
            Interpolation::Step => value(last),
            Interpolation::Linear if self.property == Property::Rotation => slerp(value(last), value(next), t),
            Interpolation::Linear => value(last).lerp(value(next), t),
            Interpolation::CubicSpline => {
                let slopes = self.values[3 * last + 2] * (1.0 - t) - self.values[3 * next] * t;
                value(last).lerp(value(next), t * t * (3.0 - 2.0 * t)) + slopes * (span * t * (1.0 - t))
            }
        }
    }

    pub fn bytes(&self) -> usize {
        size_of::<Self>() + size_of_val(&self.times[..]) + size_of_val(&self.values[..])
    }
}

fn unit(rotation: Vec4) -> Quat {
    Quat::from_vec4(rotation.normalize_or(Vec4::W))
}

/// Spherical interpolation of unit quaternions, the short way round. The result is not of unit length.
fn slerp(from: Vec4, to: Vec4, t: f32) -> Vec4 {
    let cosine = from.dot(to);
    let to = if cosine < 0.0 { -to } else { to };
    // Over a turn of under 16°, the chord strays from the arc by less than 0.01°.
    if cosine.abs() > 0.99 {
        return from.lerp(to, t);
    }
    let angle = libm::acosf(cosine.abs());
    from * libm::sinf((1.0 - t) * angle) + to * libm::sinf(t * angle)
}
