//! Finding the boxes that touch a box.

use crate::grid::Aabb;
use glam::{DVec3, IVec3};

/// A box whose corners are whole metres, ends included.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct Reach {
    pub min: IVec3,
    pub max: IVec3,
}

impl Reach {
    pub const EMPTY: Self = Self { min: IVec3::MAX, max: IVec3::MIN };

    pub fn covering(min: DVec3, max: DVec3) -> Self {
        Self { min: min.floor().as_ivec3(), max: max.ceil().as_ivec3() }
    }

    pub fn touches(&self, other: &Self) -> bool {
        self.min.cmple(other.max).all() && other.min.cmple(self.max).all()
    }

    pub fn union(self, other: Self) -> Self {
        Self { min: self.min.min(other.min), max: self.max.max(other.max) }
    }
}

impl From<&Aabb> for Reach {
    fn from(bounds: &Aabb) -> Self {
        Self::covering(bounds.min, bounds.max)
    }
}

/// A bounding-volume hierarchy (BVH) over numbered boxes. Each node halves its boxes along its longest side.
#[derive(Clone, Debug)]
pub(super) struct Index {
    /// The children of node `n` are `2n + 1` and `2n + 2`.
    nodes: Vec<Reach>,
    boxes: Vec<(Reach, u16)>,
}

impl Index {
    const LEAF: usize = 8;

    pub fn new(mut boxes: Vec<(Reach, u16)>) -> Self {
        let mut nodes = vec![Reach::EMPTY; boxes.len().div_ceil(Self::LEAF).next_power_of_two() * 2];
        Self::split(&mut nodes, 0, &mut boxes);
        Self { nodes, boxes }
    }

    fn split(nodes: &mut [Reach], node: usize, boxes: &mut [(Reach, u16)]) {
        let all = boxes.iter().fold(Reach::EMPTY, |all, (reach, _)| all.union(*reach));
        nodes[node] = all;
        if boxes.len() > Self::LEAF {
            let axis = (all.max.as_dvec3() - all.min.as_dvec3()).max_position();
            let middle = boxes.len() / 2;
            boxes.select_nth_unstable_by_key(middle, |(reach, _)| reach.min[axis]);
            let (low, high) = boxes.split_at_mut(middle);
            Self::split(nodes, 2 * node + 1, low);
            Self::split(nodes, 2 * node + 2, high);
        }
    }

    /// Calls `found` with the number of each box that touches `area`, in no particular order.
    pub fn search(&self, area: &Reach, found: &mut impl FnMut(u16)) {
        self.descend(0, &self.boxes, area, found);
    }

    fn descend(&self, node: usize, boxes: &[(Reach, u16)], area: &Reach, found: &mut impl FnMut(u16)) {
        if !self.nodes[node].touches(area) {
            return;
        }
        if boxes.len() > Self::LEAF {
            let (low, high) = boxes.split_at(boxes.len() / 2);
            self.descend(2 * node + 1, low, area, found);
            self.descend(2 * node + 2, high, area, found);
        } else {
            boxes.iter().filter(|(reach, _)| reach.touches(area)).for_each(|&(_, number)| found(number));
        }
    }
}
