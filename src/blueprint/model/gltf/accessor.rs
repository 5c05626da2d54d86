//! Numbers from glTF buffers. The `gltf` crate's own readers and validation panic on damaged files, so these check each
//! index and length.

use super::description::{Buffer, Root, View};
use crate::blueprint::model::{ModelError, damaged};
use glam::{DVec4, Mat4, Vec3, Vec4, Vec4Swizzles};
use gltf::json::accessor::{ComponentType, GenericComponentType};
use gltf::json::validation::{Checked, USize64};
use gltf::json::{self, Index};
use rustc_hash::FxHashMap;
use std::borrow::Cow;

/// The entry of one of a file's lists.
pub(super) fn entry<T>(list: &[T], index: Index<T>) -> Result<&T, ModelError> {
    list.get(index.value()).ok_or_else(|| damaged(format!("index {index} leads nowhere")))
}

pub(super) fn valid<T: Copy>(value: &Checked<T>) -> Result<T, ModelError> {
    match value {
        Checked::Valid(value) => Ok(*value),
        Checked::Invalid => Err(damaged("it names a type that glTF lacks")),
    }
}

fn size(number: USize64) -> usize {
    usize::try_from(number.0).unwrap_or(usize::MAX)
}

/// Some bytes of a buffer.
pub(super) fn slice<'a>(
    buffers: &'a [Option<Buffer>],
    buffer: usize,
    offset: usize,
    length: usize,
) -> Result<&'a [u8], ModelError> {
    let bytes = buffers.get(buffer).and_then(Option::as_ref).ok_or_else(|| damaged("a buffer has no data"))?;
    let bytes = bytes.get(offset..).and_then(|bytes| bytes.get(..length));
    bytes.ok_or_else(|| damaged("a buffer is shorter than its views"))
}

/// A file's description, with its bytes.
pub(super) struct ParsedGltf<'a> {
    pub root: Root,
    /// One that only stands in for compressed views has none.
    pub buffers: Vec<Option<Buffer<'a>>>,
    /// The contents of the compressed views, by their indices.
    pub unpacked: FxHashMap<usize, Vec<u8>>,
}

impl ParsedGltf<'_> {
    fn view_entry(&self, index: Index<json::buffer::View>) -> Result<&View, ModelError> {
        entry(&self.root.buffer_views, Index::new(index.value() as u32))
    }

    pub fn view(&self, index: Index<json::buffer::View>) -> Result<&[u8], ModelError> {
        let view = self.view_entry(index)?;
        match self.unpacked.get(&index.value()) {
            Some(bytes) => Ok(bytes),
            None => slice(&self.buffers, view.buffer, view.byte_offset, view.byte_length),
        }
    }

    pub fn accessor(&self, index: Index<json::Accessor>) -> Result<Accessor<'_>, ModelError> {
        let accessor = entry(&self.root.accessors, index)?;
        let GenericComponentType(component) = valid(&accessor.component_type)?;
        let width = valid(&accessor.type_)?.multiplicity();
        let rows = |view, offset: Option<USize64>, count, component: ComponentType, width: usize| {
            let row = component.size() * width;
            // Early exporters wrote 0 for rows with no gap.
            let stride = self.view_entry(view)?.byte_stride.unwrap_or(0).max(row);
            let length = size(count).saturating_sub(1).saturating_mul(stride).saturating_add(row);
            let bytes = self.view(view)?.get(offset.map_or(0, size)..).and_then(|bytes| bytes.get(..length));
            let bytes = bytes.ok_or_else(|| damaged("an accessor runs past its view"))?;
            Ok(Rows { bytes: bytes.into(), count: size(count), stride, component, width })
        };
        let dense = accessor.buffer_view.map(|view| rows(view, accessor.byte_offset, accessor.count, component, width));
        let sparse =
            accessor.sparse.as_ref().map(|json::accessor::sparse::Sparse { count, indices, values, .. }| {
                let index_type = valid(&indices.component_type)?.0;
                Ok([
                    rows(indices.buffer_view, Some(indices.byte_offset), *count, index_type, 1)?,
                    rows(values.buffer_view, Some(values.byte_offset), *count, component, width)?,
                ])
            });
        let unit = match component {
            ComponentType::I8 if accessor.normalized => 127.0,
            ComponentType::U8 if accessor.normalized => 255.0,
            ComponentType::I16 if accessor.normalized => 32_767.0,
            ComponentType::U16 if accessor.normalized => 65_535.0,
            _ => 1.0,
        };
        Ok(Accessor {
            count: size(accessor.count),
            width,
            unit,
            dense: dense.transpose()?,
            sparse: sparse.transpose()?,
        })
    }
}

pub(super) struct Accessor<'a> {
    pub count: usize,
    /// The numbers in an element.
    pub width: usize,
    /// The stored number that stands for 1.
    unit: f64,
    dense: Option<Rows<'a>>,
    /// Rising indices, and the values that replace the dense ones there.
    sparse: Option<[Rows<'a>; 2]>,
}

impl Accessor<'_> {
    /// The same kind of elements, with other stored numbers: `width` for each.
    pub fn with_numbers(self, numbers: &[f32]) -> Self {
        let bytes = numbers.iter().flat_map(|number| number.to_le_bytes()).collect();
        Self { unit: self.unit, ..Self::packed(bytes, ComponentType::F32, self.width) }
    }

    pub fn of_indices(indices: impl Iterator<Item = u32>) -> Self {
        Self::packed(indices.flat_map(u32::to_le_bytes).collect(), ComponentType::U32, 1)
    }

    fn packed(bytes: Vec<u8>, component: ComponentType, width: usize) -> Self {
        let stride = component.size() * width;
        let count = bytes.len() / stride;
        let rows = Rows { bytes: bytes.into(), count, stride, component, width };
        Self { count, width, unit: 1.0, dense: Some(rows), sparse: None }
    }

    /// The first three numbers of three elements.
    pub fn vectors(&self, indices: [usize; 3]) -> Result<[Vec3; 3], ModelError> {
        Ok(self.triple(indices)?.map(|numbers| numbers.xyz().as_vec3()))
    }

    /// The first four numbers of each element.
    pub fn elements(&self) -> impl Iterator<Item = Vec4> {
        (0..self.count).map(|index| self.numbers(index, 0).as_vec4())
    }

    pub fn matrix(&self, index: usize) -> Result<Mat4, ModelError> {
        if index >= self.count || self.width != 16 {
            return Err(damaged("a joint has no inverse bind matrix"));
        }
        let [x, y, z, w] = [0, 4, 8, 12].map(|first| self.numbers(index, first).as_vec4());
        Ok(Mat4::from_cols(x, y, z, w))
    }

    /// The first four numbers of three elements, with 0 for those that they lack.
    pub fn triple(&self, [a, b, c]: [usize; 3]) -> Result<[DVec4; 3], ModelError> {
        Ok([self.get(a)?, self.get(b)?, self.get(c)?])
    }

    fn get(&self, index: usize) -> Result<DVec4, ModelError> {
        if index >= self.count {
            return Err(damaged("a triangle names a vertex that is not there"));
        }
        Ok(self.numbers(index, 0))
    }

    /// Four numbers of an element that is there, from its `first`.
    fn numbers(&self, index: usize, first: usize) -> DVec4 {
        let replaced = self.sparse.as_ref().and_then(|[indices, values]| Some(values.get(indices.find(index)?, first)));
        replaced.or_else(|| Some(self.dense.as_ref()?.get(index, first))).unwrap_or_default() / self.unit
    }
}

/// Bytes that hold `count` elements.
struct Rows<'a> {
    bytes: Cow<'a, [u8]>,
    count: usize,
    stride: usize,
    component: ComponentType,
    width: usize,
}

impl Rows<'_> {
    fn get(&self, index: usize, first: usize) -> DVec4 {
        let mut numbers = DVec4::ZERO;
        let components = self.bytes[index * self.stride..].chunks_exact(self.component.size());
        for (lane, bytes) in components.take(self.width).skip(first).take(4).enumerate() {
            let bits = bytes.iter().rfold(0, |bits, &byte| bits << 8 | u32::from(byte));
            numbers[lane] = match self.component {
                ComponentType::I8 => f64::from(bits as i8),
                ComponentType::I16 => f64::from(bits as i16),
                ComponentType::F32 => f64::from(f32::from_bits(bits)),
                ComponentType::U8 | ComponentType::U16 | ComponentType::U32 => f64::from(bits),
            };
        }
        numbers
    }

    fn find(&self, value: usize) -> Option<usize> {
        let mut low = 0;
        let mut high = self.count;
        while low < high {
            let middle = low.midpoint(high);
            match (self.get(middle, 0).x as usize).cmp(&value) {
                std::cmp::Ordering::Less => low = middle + 1,
                std::cmp::Ordering::Equal => return Some(middle),
                std::cmp::Ordering::Greater => high = middle,
            }
        }
        None
    }
}
