//! The distance to the nearest feature, where it does not matter which feature that is.
//!
//! A place may then be compared with features of other tiles than its own: each is a true distance, so none can undercut
//! the nearest. So a batch needs no sorting, and stays in packets from start to end.

use super::places::{Ball, PACKET, Packet};
use super::search::Search;
use super::{Feature, SLACK, nearest_listed};
use crate::field::{Foot, SimdLevel};
use crate::grid::Aabb;
use crate::region::tiling::{Tile, Tiling};
use std::sync::Arc;

/// Each tile looks at every packet. A batch that spreads over more than this many is sorted by tile instead.
const MOST_TILES: usize = 9;

/// With a longer shortlist than this, it pays to sort the places too, so that each half of them can drop most of it.
const MOST_FEATURES: usize = 192;

/// Sifting a feature costs about as much as comparing it with this many packets.
const SIFT_COST: usize = 3;

/// Calls `found(index, distance)` for the feet that [`nearest_listed`] would find a feature for.
pub fn distances_listed<F: Feature>(
    tiling: &Tiling,
    shortlist: impl Fn(Tile) -> Arc<Vec<F>>,
    feet: &[Foot],
    reach: f64,
    mut found: impl FnMut(usize, f64),
) {
    match least_squares(tiling, &shortlist, feet, reach) {
        None => nearest_listed(tiling, shortlist, feet, reach, |index, _, distance| found(index, distance)),
        Some(least) => SimdLevel::active().widen(
            #[inline(always)]
            || {
                for (number, squares) in least.iter().enumerate() {
                    let mut distances = *squares;
                    for distance in &mut distances {
                        *distance = distance.sqrt();
                    }
                    for lane in 0..PACKET.min(feet.len() - number * PACKET) {
                        if squares[lane] < reach * reach {
                            found(number * PACKET + lane, distances[lane]);
                        }
                    }
                }
            },
        ),
    }
}

/// The squared distances of each packet of feet, at most that of the reach, or nothing at all if no feature comes near.
/// `None` if the batch had better be sorted.
fn least_squares<F: Feature>(
    tiling: &Tiling,
    shortlist: &impl Fn(Tile) -> Arc<Vec<F>>,
    feet: &[Foot],
    reach: f64,
) -> Option<Vec<[f64; PACKET]>> {
    if feet.is_empty() {
        return Some(Vec::new());
    }
    let level = SimdLevel::active();
    let (packets, all) = level.widen(
        #[inline(always)]
        || Packet::all(tiling, feet),
    );
    if tiling.under(&all).nth(MOST_TILES).is_some() {
        return None;
    }

    let mut least = Vec::new();
    let mut search = Search::new(reach);
    let mut inside = Vec::with_capacity(packets.len());
    for tile in tiling.under(&all) {
        let Aabb { min, max } = tiling.bounds(tile);
        let shared = Aabb { min: all.min.max(min - SLACK), max: all.max.min(max + SLACK) };
        inside.clear();
        if shared == all {
            inside.extend(0..packets.len());
        } else {
            inside.extend((0..packets.len()).filter(|&index| packets[index].touches(&shared)));
        }
        if inside.is_empty() {
            continue;
        }
        let listed = shortlist(tile);
        if listed.len() > MOST_FEATURES && inside.len() > SIFT_COST {
            return None;
        }
        let features = if inside.len() > SIFT_COST { search.sifted(&listed, &Ball::around(&shared)) } else { &listed };
        if features.is_empty() {
            continue;
        }
        least.resize(packets.len(), [reach * reach; PACKET]);
        level.widen(
            #[inline(always)]
            || {
                for &index in &inside {
                    least[index] = lowered(least[index], &packets[index], features);
                }
            },
        );
    }
    Some(least)
}

/// The least of some squared distances and those from a packet's places to any of the features.
#[inline(always)]
fn lowered<F: Feature>(mut least: [f64; PACKET], packet: &Packet<PACKET>, features: &[F]) -> [f64; PACKET] {
    for feature in features {
        for (lane, least) in least.iter_mut().enumerate() {
            let squared = feature.way_to(packet.foot(lane)).length_squared();
            *least = if squared < *least { squared } else { *least };
        }
    }
    least
}
