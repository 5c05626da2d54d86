//! An erosion's reaches and lakes, as a network of rivers.

use super::Erosion;
use super::basin::{Basin, Finder};
use super::reach::Reach;
use crate::field::Foot;
use crate::grid::Aabb;
use crate::region::{Ending, Fingerprint, Network, Pond, Stretch, Waypoint};
use glam::DVec3;
use std::sync::Arc;

/// The most cells from a node to any part of the river that leaves it, along any axis.
pub const REACH: f64 = 2.5;
/// A river that drains this many cells is as large as any.
const LARGEST: f32 = 8000.0;
/// Lakes are left out of an area that is wider than this many cells, and rivers too.
const WIDEST_AREA: f64 = 1024.0;

/// The reaches that drain at least some km².
#[derive(Debug)]
struct Rivers {
    erosion: Arc<Erosion>,
    catchment: f32,
}

impl Erosion {
    /// Its rivers, from where they drain `catchment` km², and all its lakes.
    pub fn rivers(self: &Arc<Self>, catchment: f32) -> Arc<dyn Network> {
        Arc::new(Rivers { erosion: self.clone(), catchment })
    }

    /// Calls `found` with each reach that may come within `margin` cells of a box, and with its basin.
    pub(super) fn for_each_reach(&self, area: &Aabb, margin: f64, mut found: impl FnMut(&Arc<Basin>, &Reach)) {
        let mut finder = Finder::new(self);
        let margin = (REACH + margin) * self.nodes.side;
        for node in self.nodes.under(&Aabb { min: area.min - margin, max: area.max + margin }) {
            if let Some((basin, node)) = finder.find(node)
                && let Some(reach) = basin.reach(node)
            {
                found(basin, reach);
            }
        }
    }

    /// Every pond that may come within some metres of a box.
    pub(super) fn ponds(&self, area: &Aabb, metres: f64) -> Vec<Pond> {
        let mut finder = Finder::new(self);
        let margin = self.nodes.side + metres;
        let nodes = self.nodes.under(&Aabb { min: area.min - margin, max: area.max + margin });
        nodes.filter_map(|node| Some(self.pond(node, finder.find(node)?.1.lake?))).collect()
    }
}

impl Rivers {
    /// Every `stride`th waypoint of a reach, with its last.
    fn waypoints(&self, reach: &Reach, stride: usize) -> Vec<Waypoint> {
        let space = self.erosion.nodes.space;
        let segments = self.erosion.segments();
        let left = reach.left(space);
        (0..=segments).step_by(stride).map(|segment| reach.waypoint(space, left, segment, segments)).collect()
    }

    fn is_too_wide(&self, area: &Aabb) -> bool {
        (area.max - area.min).max_element() > WIDEST_AREA * self.erosion.nodes.side
    }
}

impl Network for Rivers {
    fn stretches(&self, area: &Aabb, pitch: f64) -> Vec<Stretch> {
        let segments = self.erosion.segments();
        let stride = 1 << ((pitch * segments as f64 / self.erosion.nodes.side) as usize).clamp(1, segments).ilog2();
        let mut stretches = Vec::new();
        if self.is_too_wide(area) {
            return stretches;
        }
        self.erosion.for_each_reach(area, 0.0, |_, reach| {
            // A reach strays from its middle by less than its length.
            let is_near = area.gap(reach.ends[0].midpoint(reach.ends[1])).length() <= reach.length().into();
            if reach.catchments[0] >= self.catchment && is_near {
                let is_source = reach.inflow < self.catchment.max(self.erosion.least_catchment());
                stretches.push(Stretch { waypoints: self.waypoints(reach, stride), is_source });
            }
        });
        stretches
    }

    fn ponds(&self, area: &Aabb) -> Vec<Pond> {
        if self.is_too_wide(area) { Vec::new() } else { self.erosion.ponds(area, 0.0) }
    }

    fn downstream(&self, from: Foot, reach: f64) -> Option<(Vec<Waypoint>, Ending)> {
        let mut nearest = None;
        let mut least = reach;
        self.erosion.for_each_reach(&Aabb::around(from, DVec3::splat(reach)), 0.0, |basin, reach| {
            if reach.catchments[0] >= self.catchment
                && reach.ends[0].distance(from) < least + 2.0 * f64::from(reach.length())
            {
                // The last waypoint is the next reach's first, and a course has at least two.
                for (index, waypoint) in self.waypoints(reach, 1).into_iter().enumerate().rev().skip(1) {
                    if waypoint.foot.distance(from) < least {
                        least = waypoint.foot.distance(from);
                        nearest = Some((basin.clone(), *reach, index));
                    }
                }
            }
        });
        let (basin, mut reach, index) = nearest?;
        let mut course = self.waypoints(&reach, 1).split_off(index);
        loop {
            match reach.next {
                Ok(next) => reach = basin.reaches[next as usize],
                Err(ending) => return Some((course, ending)),
            }
            course.pop();
            course.extend(self.waypoints(&reach, 1));
        }
    }

    fn catchments(&self) -> [f32; 2] {
        let least = self.catchment.max(self.erosion.least_catchment());
        [least, (LARGEST * self.erosion.cell_area()).max(16.0 * least)]
    }

    fn fingerprint(&self) -> u128 {
        let Erosion { nodes, basins, .. } = &*self.erosion;
        Fingerprint::new("rivers", nodes.space).with(basins.fingerprint).numbers([self.catchment]).finish()
    }
}
