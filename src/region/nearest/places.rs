//! The places that a search is made from: in groups that share a tile, in balls, and in packets for SIMD.

use crate::field::{Foot, SimdLevel};
use crate::grid::{Aabb, Space};
use crate::region::tiling::{Tile, Tiling};
use glam::DVec3;
use rustc_hash::FxHashMap;

/// A foot at altitude 0, and its index in the caller's batch.
#[derive(Clone, Copy, Default)]
pub struct Place {
    pub foot: Foot,
    pub index: usize,
}

impl Place {
    /// One for each of some feet, which a warp may have moved off the surface.
    pub fn all(tiling: &Tiling, feet: &[Foot]) -> Vec<Self> {
        feet.iter().enumerate().map(|(index, &foot)| Self { foot: tiling.project(foot), index }).collect()
    }
}

/// The least box round some places.
pub fn bounds(places: &[Place]) -> Aabb {
    Aabb::enclosing(places.iter().map(|place| place.foot))
}

/// Calls `visit` once for each tile that holds any of the places, with those places and their [`bounds`].
///
/// It is a counting sort, so it takes the same time in whatever order they come.
pub fn for_each_tile(tiling: &Tiling, mut places: Vec<Place>, mut visit: impl FnMut(Tile, &mut [Place], &Aabb)) {
    if places.is_empty() {
        return;
    }
    let all = bounds(&places);
    let mut tiles = tiling.under(&all);
    if let (Some(tile), None) = (tiles.next(), tiles.next()) {
        return visit(tile, &mut places, &all);
    }

    // Each tile with how many places it holds, and for each place the number of its tile in that list.
    let mut groups: Vec<(Tile, usize)> = Vec::new();
    let mut numbers = vec![0; places.len()];
    SimdLevel::active().widen(
        #[inline(always)]
        || {
            let mut known = FxHashMap::default();
            let mut latest = 0;
            for (place, number) in places.iter().zip(&mut numbers) {
                let tile = tiling.containing(place.foot);
                if groups.get(latest).is_none_or(|group| group.0 != tile) {
                    latest = *known.entry(tile).or_insert_with(|| {
                        groups.push((tile, 0));
                        groups.len() - 1
                    });
                }
                groups[latest].1 += 1;
                *number = latest;
            }
        },
    );

    // Each count becomes where its group starts, and then, as the group is filled, where it ends.
    groups.iter_mut().fold(0, |start, group| start + std::mem::replace(&mut group.1, start));
    let mut sorted = vec![Place::default(); places.len()];
    for (&place, &number) in places.iter().zip(&numbers) {
        sorted[groups[number].1] = place;
        groups[number].1 += 1;
    }
    let mut start = 0;
    for (tile, end) in groups {
        let group = &mut sorted[start..end];
        let feet = bounds(group);
        visit(tile, group, &feet);
        start = end;
    }
}

/// A ball that holds some places.
pub struct Ball {
    pub centre: DVec3,
    pub radius: f64,
    pub longest_axis: usize,
}

impl Ball {
    pub fn around(feet: &Aabb) -> Self {
        let size = feet.max - feet.min;
        Self { centre: (feet.min + feet.max) / 2.0, radius: size.length() / 2.0, longest_axis: size.max_position() }
    }

    /// Two groups, neither empty as long as the ball is wider than rounding.
    pub fn halve<'a>(&self, places: &'a mut [Place]) -> [&'a mut [Place]; 2] {
        let mut lower = 0;
        for index in 0..places.len() {
            let is_lower = places[index].foot[self.longest_axis] < self.centre[self.longest_axis];
            places.swap(lower, index);
            lower += usize::from(is_lower);
        }
        places.split_at_mut(lower).into()
    }
}

/// How many places go in a full [`Packet`]: the widest vector of `f64`.
pub const PACKET: usize = 8;

/// The feet of `N` places, by axis, so that a loop over its lanes compiles to vector instructions.
pub struct Packet<const N: usize>([[f64; N]; 3]);

impl<const N: usize> Packet<N> {
    /// Takes from 1 to `N` places. Spare lanes repeat the last.
    #[inline(always)]
    pub fn new(places: &[Place]) -> Self {
        let mut axes = [[0.0; N]; 3];
        for lane in 0..N {
            [axes[0][lane], axes[1][lane], axes[2][lane]] = places[lane.min(places.len() - 1)].foot.to_array();
        }
        Self(axes)
    }

    /// Takes from 1 to `N` feet, and projects them onto a space. Spare lanes repeat the last.
    #[inline(always)]
    fn projected(space: Space, feet: &[Foot]) -> Self {
        let mut axes = [[0.0; N]; 3];
        for lane in 0..N {
            [axes[0][lane], axes[1][lane], axes[2][lane]] = space.project(feet[lane.min(feet.len() - 1)]).to_array();
        }
        Self(axes)
    }

    /// The places of some feet, of which there is at least one, and the least box round them.
    #[inline(always)]
    pub fn all(tiling: &Tiling, feet: &[Foot]) -> (Vec<Self>, Aabb) {
        let mut packets = Vec::with_capacity(feet.len().div_ceil(N));
        let mut rest = feet;
        // Whole packets on a plane have a loop of their own, which has no branch.
        while let (Space::Flat, Some((whole, after))) = (tiling.space, rest.split_first_chunk::<N>()) {
            packets.push(Self::projected(Space::Flat, whole));
            rest = after;
        }
        packets.extend(rest.chunks(N).map(|feet| Self::projected(tiling.space, feet)));

        let [x, y, z] = [Self::span(&packets, 0), Self::span(&packets, 1), Self::span(&packets, 2)];
        (packets, Aabb { min: DVec3::new(x[0], y[0], z[0]), max: DVec3::new(x[1], y[1], z[1]) })
    }

    /// The least and greatest coordinate along an axis.
    #[inline(always)]
    fn span(packets: &[Self], axis: usize) -> [f64; 2] {
        let mut lows = packets[0].0[axis];
        let mut highs = lows;
        for packet in packets {
            for (lane, &metres) in packet.0[axis].iter().enumerate() {
                lows[lane] = if metres < lows[lane] { metres } else { lows[lane] };
                highs[lane] = if metres > highs[lane] { metres } else { highs[lane] };
            }
        }
        [lows.into_iter().fold(f64::MAX, f64::min), highs.into_iter().fold(f64::MIN, f64::max)]
    }

    /// Whether any of its places is in a box.
    #[inline]
    pub fn touches(&self, area: &Aabb) -> bool {
        let mut touches = false;
        for lane in 0..N {
            let is_within =
                |axis: usize| (area.min[axis] <= self.0[axis][lane]) & (self.0[axis][lane] <= area.max[axis]);
            touches |= is_within(0) & is_within(1) & is_within(2);
        }
        touches
    }

    #[inline(always)]
    pub fn foot(&self, lane: usize) -> Foot {
        Foot::new(self.0[0][lane], self.0[1][lane], self.0[2][lane])
    }
}
