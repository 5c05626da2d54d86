//! The queue of creatures that wait for a search.
//!
//! There are two lanes, each with a budget for the tick. Every search starts in the short one, and only one that runs out
//! of nodes there waits for the long one. So a goal that cannot be reached holds up no walk round a house.

use super::agent::Agent;
use super::geometry::way;
use super::ground::{Ground, Tiles};
use super::order::Wait;
use super::search::Search;
use parking_lot::Mutex;
use std::sync::Arc;

/// The [work](Ground::work) of a lane in one tick: the most, less some for each creature that is awake, down to the least.
const MOST_WORK: u64 = 14_000;
const WORK_OF_A_CREATURE: u64 = 20;
const LEAST_WORK: u64 = 4000;

/// The work of starting a search.
const START: u64 = 200;

/// The most nodes of a search. Four cover a square metre.
const SHORT: usize = 2500;
const LONG: [f64; 2] = [50_000.0, 300_000.0];

#[derive(Clone, Default)]
pub struct Searches {
    lanes: [Option<Job>; 2],
}

#[derive(Clone)]
struct Job {
    creature: u64,
    wait: Wait,
    /// Copies of the creatures share it, since it can be large.
    search: Arc<Mutex<Search>>,
    /// The work that this copy has granted it.
    allowance: u64,
    /// Whether it is worth a long search if it runs out of nodes.
    may_go_on: bool,
}

impl Searches {
    /// `agents` rise by id.
    pub fn run(&mut self, tiles: &Arc<Tiles>, agents: &mut [&mut Agent]) {
        for (lane, is_long) in self.lanes.iter_mut().zip([false, true]) {
            let mut budget = MOST_WORK.saturating_sub(WORK_OF_A_CREATURE * agents.len() as u64).max(LEAST_WORK);
            while budget > START {
                let waiting = |job: &Job| {
                    let index = agents.binary_search_by_key(&job.creature, |agent| agent.creature.id).ok()?;
                    (agents[index].wait() == Some(job.wait)).then_some(index)
                };
                let running = lane.take().and_then(|job| Some((waiting(&job)?, job)));
                let Some((index, mut job)) = running.or_else(|| next_job(tiles, agents, is_long)) else { break };
                job.allowance += budget - START;
                let outcome = job.search.lock().run(job.allowance);
                let Some((found, work)) = outcome else {
                    *lane = Some(job);
                    break;
                };
                budget = (job.allowance - work).min(budget - START);
                if found.was_cut_short && job.may_go_on {
                    agents[index].wait_for(Wait { is_long: true, ..job.wait });
                } else {
                    agents[index].take_way(found);
                }
            }
        }
    }
}

/// The search of the creature that has waited longest for a lane, with that one's index.
fn next_job(tiles: &Arc<Tiles>, agents: &[&mut Agent], is_long: bool) -> Option<(usize, Job)> {
    let waits = agents.iter().enumerate().filter_map(|(index, agent)| Some((index, agent.wait()?)));
    let (index, wait) = waits.filter(|(_, wait)| wait.is_long == is_long).min_by_key(|(_, wait)| wait.since)?;
    let agent = &agents[index];
    let ground = Ground::new(tiles);
    let (goal, has_room) = ground.destination(&agent.body, wait.goal);
    let distance = way(ground.space, agent.footing.at, goal).1;
    let most_nodes = if is_long { (LONG[0] + 8.0 * distance * distance).min(LONG[1]) as usize } else { SHORT };
    let search = Arc::new(Mutex::new(Search::new(tiles.clone(), agent.body, agent.footing, goal, most_nodes)));
    // A `think` that picks places at random will pick many in water or on cliffs. Near enough will do for those.
    let may_go_on = !is_long && (has_room || agent.is_commanded());
    Some((index, Job { creature: agent.creature.id, wait, search, allowance: 0, may_go_on }))
}
