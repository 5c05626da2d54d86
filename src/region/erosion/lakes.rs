//! Which of a basin's hollows hold lakes, and how high.

use super::flood::{Flow, Land, Outlet};
use super::{Erosion, chance, mix, yielding};

/// The least depth of the lake that a basin with no sea drains to, and the most, in metres.
const SINK_DEPTHS: [f32; 2] = [3.0, 40.0];
/// With few lakes, those shallower than this many metres are the first to go.
const SHALLOW: f32 = 3.0;

/// A basin whose hollows have been breached as far as they are to drain.
pub struct Hollows {
    pub outlets: Vec<Outlet>,
    /// The nodes' heights, with a channel cut through each breached pass. The sea's are its level.
    pub beds: Vec<f32>,
    pub flow: Flow,
    /// Whether each node is under a lake. Other hollows are left to silt up.
    pub is_lake: Vec<bool>,
}

impl Hollows {
    pub fn of(erosion: &Erosion, land: &Land) -> Self {
        let heights = &land.survey.heights;
        let mut beds: Vec<_> = heights.iter().map(|height| height.max(erosion.sea_level)).collect();
        let fringe = land.members as u32..land.nodes.len() as u32;
        let is_sea = |&node: &u32| heights[node as usize] < erosion.sea_level;
        let mut outlets: Vec<_> = fringe.clone().filter(is_sea).map(|node| (node, erosion.sea_level)).collect();

        // No lake may stand higher than it could without leaking into another basin. Where that one is eroded, its
        // side of the ridge cannot be relied on.
        let leak = |node: u32| {
            let is_firm = is_sea(&node) || land.survey.is_given(node as usize);
            (node, if is_firm { beds[node as usize] } else { erosion.sea_level })
        };
        let mut brims = land.flood(&beds, &fringe.map(leak).collect::<Vec<_>>()).levels;
        if land.members == land.nodes.len() {
            brims.fill(f32::MAX);
        }
        let sink_level = outlets.is_empty().then(|| {
            outlets.push(sink(erosion, land, &mut beds, &brims));
            outlets[0].1
        });

        let flow = land.flood(&beds, &outlets);
        let mut caps = vec![f32::MAX; beds.len()];
        let mut is_lake = vec![false; beds.len()];
        for node in (0..land.members).filter(|&node| flow.levels[node] > beds[node]) {
            let level = flow.levels[node];
            // All of a hollow has one level, and so draws the same lot.
            let kept = (3.0 * erosion.lakes - 2.0 * chance(level.to_bits(), erosion.salt)).clamp(0.0, 1.0);
            is_lake[node] = kept > 0.0 || sink_level == Some(level);
            if sink_level != Some(level) && (kept > 0.0 || yielding(land.survey.strengths[node]) < 1.0) {
                let drawn_down = (1.0 - kept) * (level - beds[node]) + (1.0 - erosion.lakes) * SHALLOW;
                caps[node] = (level - drawn_down).min(brims[node]).max(beds[node]);
            }
        }
        for (node, receiver) in flow.upwards().rev() {
            beds[node] = beds[node].min(caps[node]);
            caps[receiver] = caps[receiver].min(caps[node]);
        }
        let flow = land.flood(&beds, &outlets);
        is_lake.iter_mut().enumerate().for_each(|(node, is_lake)| *is_lake &= flow.levels[node] > beds[node]);
        Self { outlets, beds, flow, is_lake }
    }
}

/// The outlet of a basin with no sea: a lake at its lowest node, which is dug out if it has no room for one.
fn sink(erosion: &Erosion, land: &Land, beds: &mut [f32], brims: &[f32]) -> Outlet {
    let lowest =
        (0..land.members).min_by(|&a, &b| beds[a].total_cmp(&beds[b]).then(land.hashes[a].cmp(&land.hashes[b])));
    let pit = lowest.expect("a basin has members");
    let [least, most] = SINK_DEPTHS;
    let depth = (brims[pit] - beds[pit]).min(most) * mix(0.2, 0.8, erosion.lakes);
    let level = if depth < least / 2.0 { (beds[pit] - 1.0).max(erosion.sea_level) } else { beds[pit] + depth };
    beds[pit] = beds[pit].min(level - least);
    (pit as u32, level)
}
