//! What to build next, and when to show it. It has no threads and no clock of its own.

use super::build::Built;
use super::plan::{NEAR, SLACK, plan};
use super::refloods::Refloods;
use super::swaps::{Arrival, Swap, swaps};
use super::{News, Planned, Quality, Totals, Update, View};
use crate::cancel::{Cancel, Cancelled};
use crate::grid::Aabb;
use crate::mesh::{AnyChunk, PieceKey};
use crate::terrain::Terrain;

use rustc_hash::{FxHashMap, FxHashSet};
use std::collections::VecDeque;
use std::sync::Arc;
use std::time::{Duration, Instant};

/// After a jump this long, the land that was on its way is no longer worth finishing.
const LEAP: f64 = 1024.0;
/// The most pieces in a job, and in one that the player waits for. Water, objects and detail tiles stay with the worker,
/// so a larger job would hold up a dig, or leave other workers idle.
const LARGEST_JOB: usize = 32;
const LARGEST_URGENT_JOB: usize = 4;
/// The longest that a new world or edit waits for the one before it to be shown.
const PATIENCE: Duration = Duration::from_secs(1);

/// A terrain, and the number of the load that its blueprint came from.
#[derive(Clone)]
pub struct Source {
    pub terrain: Arc<Terrain>,
    pub load: u64,
    /// Stops its jobs. Whoever offers a later load raises it, and the schedule defers that while it protects this one.
    pub cancel: Cancel,
}

/// Pieces for one worker to build.
pub struct Job {
    pub terrain: Arc<Terrain>,
    pub quality: Quality,
    pub pieces: Vec<Planned>,
    pub cancel: Cancel,
    versions: Vec<Version>,
}

/// All that a piece depends on, besides its key.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
struct Version {
    load: u64,
    edits: u64,
    quality: Quality,
    fell_back: bool,
    is_roadless: bool,
}

struct Shown {
    version: Version,
    bounds: Aabb,
    /// `None` if it is empty.
    totals: Option<Totals>,
}

/// A swap with the count of its pieces that are still to be built.
struct Pending {
    swap: Swap,
    missing: usize,
}

#[derive(Default)]
pub struct Schedule {
    /// What the plan was made for.
    source: Option<Source>,
    view: Option<View>,
    /// What the near land is first built from, if the source's roads are still to be found. Nothing else is built meanwhile.
    roadless: Option<Arc<Terrain>>,
    /// The latest that were asked for, if they have had to wait.
    next_source: Option<Source>,
    next_view: Option<View>,
    /// Until then, a newer terrain waits for the urgent swap. Otherwise a steady run of them would show none.
    protected_until: Option<Instant>,

    shown: FxHashMap<PieceKey, Shown>,
    /// The version of each piece to be shown, and the index of its swap.
    wanted: FxHashMap<PieceKey, (Version, usize)>,
    pending: Vec<Option<Pending>>,
    queue: VecDeque<Planned>,
    /// With their bounds.
    building: FxHashMap<(PieceKey, Version), Aabb>,
    built: FxHashMap<PieceKey, (Version, Built)>,
    refloods: Refloods,

    fell_back: bool,
    near_ready: Option<u64>,
    is_settled: bool,
    news: Vec<News>,
}

impl Schedule {
    pub fn offer(&mut self, source: Source) {
        self.next_source = Some(source);
    }

    pub fn aim(&mut self, view: View) {
        self.next_view = Some(view);
    }

    /// Builds everything again, once, since the CPU's pieces do not exactly meet those of a device that has failed.
    pub fn fall_back(&mut self) {
        if !std::mem::replace(&mut self.fell_back, true) {
            self.replan();
        }
    }

    /// How many pieces are not yet shown as they should be.
    pub fn backlog(&self) -> usize {
        self.wanted.len()
    }

    /// The view that is shown whole, if nothing that was asked for is still to be built.
    pub fn settled_view(&self) -> Option<View> {
        let is_done = self.source.is_some() && self.next_source.is_none() && self.wanted.is_empty();
        self.view.filter(|view| is_done && self.next_view.is_none_or(|next| view.serves(&next)))
    }

    pub fn take_news(&mut self) -> Vec<News> {
        std::mem::take(&mut self.news)
    }

    /// The next pieces to build, at most `batch` of them.
    pub fn take_job(&mut self, batch: usize, now: Instant) -> Option<Job> {
        self.catch_up(now);
        let urgency = |planned: &Planned| {
            self.pending[self.wanted[&planned.key].1].as_ref().is_some_and(|pending| pending.swap.is_urgent)
        };
        // Urgent pieces do not wait in a batch with others.
        let is_urgent = urgency(self.queue.front()?);
        let batch = batch.min(if is_urgent { LARGEST_URGENT_JOB } else { LARGEST_JOB });
        let count = self.queue.iter().take(batch.max(1)).take_while(|planned| urgency(planned) == is_urgent).count();
        let pieces: Vec<_> = self.queue.drain(..count).collect();
        let versions: Vec<_> = pieces.iter().map(|planned| self.wanted[&planned.key].0).collect();
        self.building.extend(pieces.iter().zip(&versions).map(|(it, &version)| ((it.key, version), it.bounds)));
        let Source { terrain, cancel, .. } = self.source.clone()?;
        let terrain = self.roadless.clone().unwrap_or(terrain);
        Some(Job { terrain, cancel, quality: self.view?.quality, pieces, versions })
    }

    pub fn has_jobs(&self) -> bool {
        !self.queue.is_empty()
    }

    /// Takes a job's results, one for each of its pieces. Those that have gone stale are dropped.
    pub fn finish(&mut self, job: &Job, results: Vec<Built>) {
        for ((planned, &version), built) in job.pieces.iter().zip(&job.versions).zip(results) {
            self.building.remove(&(planned.key, version));
            let Some(&(_, index)) = self.wanted.get(&planned.key).filter(|wanted| wanted.0 == version) else {
                continue;
            };
            self.built.insert(planned.key, (version, built));
            if let Some(pending) = &mut self.pending[index] {
                pending.missing -= 1;
            }
            self.show_if_built(index);
        }
        self.announce();
    }

    /// Takes back a job that was cancelled. A later load is on its way, and will be planned next.
    pub fn abandon(&mut self, job: &Job) {
        // The plan can no longer be finished, unless the job is left over from a load before it.
        if self.source.as_ref().is_some_and(|source| source.load == job.versions[0].load) {
            self.protected_until = None;
        }
        for (planned, &version) in job.pieces.iter().zip(&job.versions) {
            self.building.remove(&(planned.key, version));
        }
    }

    fn any_pending(&self, test: impl Fn(&Swap) -> bool) -> bool {
        self.pending.iter().flatten().any(|pending| test(&pending.swap))
    }

    /// Urgent swaps come first, and there is at most one.
    fn is_urgent_pending(&self) -> bool {
        matches!(self.pending.first(), Some(Some(pending)) if pending.swap.is_urgent)
    }

    /// Plans for the latest terrain and view, unless work in hand must be shown first.
    fn catch_up(&mut self, now: Instant) {
        if self.next_source.is_some() {
            let is_busy = self.is_urgent_pending();
            if is_busy && self.protected_until.is_some_and(|until| now < until) {
                return;
            }
            // The first of a run of saves gives way to the second. From then on, each that starts is finished.
            let is_in_a_run = is_busy || self.protected_until.is_some_and(|until| now < until);
            self.protected_until = is_in_a_run.then(|| now + PATIENCE);
            self.source.iter().for_each(|old| old.cancel.defer_until(None));
            let earlier = std::mem::replace(&mut self.source, self.next_source.take());
            let before = earlier.as_ref().map(|source| &*source.terrain);
            self.roadless =
                self.source.as_ref().and_then(|new| new.terrain.until_roads_are_found(before)).map(Arc::new);
            self.source.iter().for_each(|new| new.cancel.defer_until(self.protected_until));
            self.view = self.next_view.take().or(self.view);
            earlier.inspect(|earlier| self.note_floods(earlier));
            self.replan();
        } else if self.next_view.is_some_and(|next| self.should_follow(&next)) {
            self.view = self.next_view.take();
            self.replan();
        }
    }

    /// Finds the pieces, shown or on their way, that the edits since an earlier source have flooded or drained.
    fn note_floods(&mut self, earlier: &Source) {
        let Some(source) = self.source.as_ref().filter(|source| source.load == earlier.load) else { return };
        let shown = self.shown.iter().map(|(&key, shown)| (key, shown.bounds));
        let building = self.building.iter().map(|(&(key, _), &bounds)| (key, bounds));
        let swaps = self.pending.iter().flatten().flat_map(|pending| &pending.swap.arriving);
        let built = swaps.filter(|it| self.built.contains_key(&it.key)).map(|it| (it.key, it.bounds));
        let pieces = shown.chain(building).chain(built);
        // If a later load stops this, it stops the plan that follows too.
        _ = source.cancel.run(|| self.refloods.note([&earlier.terrain, &source.terrain], pieces));
    }

    fn should_follow(&self, next: &View) -> bool {
        let Some(view) = self.view else { return true };
        let moved = view.eye.distance(next.eye);
        // Changes of level are finished before more are begun, or a fast flight would never see one.
        let is_free = || !self.any_pending(|swap| !swap.leaving.is_empty() || swap.is_urgent);
        (view.distance, view.quality) != (next.distance, next.quality)
            || !moved.is_finite()
            || moved > LEAP
            || (moved > SLACK && is_free())
    }

    fn replan(&mut self) {
        let (Some(source), Some(view)) = (self.source.clone(), self.view) else { return };
        let terrain = self.roadless.as_ref().unwrap_or(&source.terrain);
        let planned = match source.cancel.run(|| plan(terrain, &view)) {
            Ok(planned) => planned,
            // Nothing is built or announced until the load that has overtaken this one is taken up.
            Err(Cancelled) => {
                self.source = None;
                self.protected_until = None;
                return self.queue.clear();
            }
        };
        let keys: FxHashSet<_> = planned.iter().map(|planned| planned.key).collect();
        let departures = self.shown.iter().filter(|(key, _)| !keys.contains(key));
        let departures: Vec<_> = departures.map(|(&key, shown)| (key, shown.bounds)).collect();

        let is_building = |key: &PieceKey| self.building.keys().any(|(other, _)| other == key);
        self.refloods.retain(|key| keys.contains(key) || self.shown.contains_key(key) || is_building(key));

        self.wanted.clear();
        let mut arrivals = Vec::new();
        for planned in planned {
            let version = Version {
                load: source.load,
                edits: stamp(&source.terrain, &planned) ^ self.refloods.of(planned.key),
                quality: view.quality,
                fell_back: self.fell_back,
                is_roadless: self.roadless.is_some(),
            };
            let shown = self.shown.get(&planned.key).map(|shown| shown.version);
            if shown != Some(version) {
                // The first object that is placed in a chunk is an edit of what that chunk shows.
                let before = shown.or_else(|| self.shown_under(planned.key));
                let is_edited = before.is_some_and(|before| Version { edits: version.edits, ..before } == version);
                let is_near = planned.distance <= NEAR && self.near_ready != Some(source.load);
                arrivals.push(Arrival { planned, is_new: shown.is_none(), is_urgent: is_edited || is_near });
                self.wanted.insert(planned.key, (version, 0));
            }
        }
        self.built.retain(|key, (version, _)| self.wanted.get(key).is_some_and(|wanted| wanted.0 == *version));
        self.enqueue(swaps(&arrivals, &departures));
        self.announce();
    }

    /// For a piece of placed objects, the version of their chunk that is shown.
    fn shown_under(&self, key: PieceKey) -> Option<Version> {
        let ground = match key {
            PieceKey::Placed(AnyChunk::Chunk(chunk)) => PieceKey::Chunk(chunk),
            PieceKey::Placed(AnyChunk::Prisms(prisms)) => PieceKey::Prisms(prisms),
            _ => return None,
        };
        self.shown.get(&ground).map(|shown| shown.version)
    }

    fn enqueue(&mut self, swaps: Vec<Swap>) {
        self.is_settled &= swaps.is_empty() && self.near_ready == self.source.as_ref().map(|source| source.load);
        self.queue.clear();
        self.pending.clear();
        for (index, swap) in swaps.into_iter().enumerate() {
            let mut missing = 0;
            for planned in &swap.arriving {
                let Some((version, slot)) = self.wanted.get_mut(&planned.key) else { continue };
                *slot = index;
                if !self.built.contains_key(&planned.key) {
                    missing += 1;
                    let is_due = swap.is_urgent || self.roadless.is_none();
                    if is_due && !self.building.contains_key(&(planned.key, *version)) {
                        self.queue.push_back(*planned);
                    }
                }
            }
            self.pending.push(Some(Pending { swap, missing }));
            self.show_if_built(index);
        }
    }

    fn show_if_built(&mut self, index: usize) {
        let Some(Pending { swap, .. }) = self.pending[index].take_if(|pending| pending.missing == 0) else { return };
        let load = self.source.as_ref().map(|source| source.load);
        let is_current = |key: &PieceKey| self.shown.get(key).map(|old| old.version.load) == load;
        let changes_level = !swap.is_urgent
            && swap.leaving.iter().any(|key| !matches!(key, PieceKey::Placed(_)))
            && swap.leaving.iter().all(is_current);
        let mut update = Update { changes_level, ..Update::default() };
        for key in swap.leaving {
            update.remove.extend(self.shown.remove(&key).and_then(|old| old.totals).map(|_| key));
        }
        for Planned { key, bounds, .. } in swap.arriving {
            self.wanted.remove(&key);
            let Some((version, Built { piece, hash })) = self.built.remove(&key) else { continue };
            let totals = piece.as_ref().map(|piece| Totals {
                chunks: usize::from(matches!(key, PieceKey::Chunk(_) | PieceKey::Prisms(_))),
                triangles: piece.ground.triangles() + piece.water.triangles(),
                mesh: hash,
            });
            let old = self.shown.insert(key, Shown { version, bounds, totals });
            match piece {
                Some(piece) => update.insert.push(piece),
                None => update.remove.extend(old.and_then(|old| old.totals).map(|_| key)),
            }
        }
        if update.insert.len() + update.remove.len() > 0 {
            self.news.push(News::Update(update));
        }
    }

    fn announce(&mut self) {
        let (Some(Source { load, cancel, .. }), Some(_)) = (&self.source, self.view) else { return };
        if self.near_ready != Some(*load) && !self.is_urgent_pending() {
            self.near_ready = Some(*load);
            self.news.push(News::NearReady(*load));
            cancel.defer_until(None);
        }
        if !self.is_urgent_pending() && self.roadless.is_some() {
            self.roadless = None;
            return self.replan();
        }
        if self.wanted.is_empty() && self.next_source.is_none() && !self.is_settled {
            self.is_settled = true;
            let add = |sum: Totals, piece: Totals| Totals {
                chunks: sum.chunks + piece.chunks,
                triangles: sum.triangles + piece.triangles,
                mesh: sum.mesh.wrapping_add(piece.mesh),
            };
            let totals = self.shown.values().filter_map(|shown| shown.totals).fold(Totals::default(), add);
            self.news.push(News::Settled(*load, totals));
        }
    }
}

/// A hash of the edits that a piece can feel, through the samples of its apron and the stems of its objects too.
fn stamp(terrain: &Terrain, planned: &Planned) -> u64 {
    let Planned { key, bounds, step, .. } = planned;
    let reach = Aabb { min: bounds.min - 2.0 * step, max: bounds.max + 2.0 * step };
    match key {
        PieceKey::Detail(_) => 0,
        PieceKey::Placed(_) => terrain.edits().stamp(&reach) ^ planned.placed_stamp(terrain).rotate_left(1),
        _ => {
            let with_stems = reach.union(terrain.scatterer().stem_bounds(bounds));
            // In the library's views, a chunk holds its placed objects itself.
            let placed = if terrain.is_for_view() { 0 } else { planned.placed_stamp(terrain).rotate_left(2) };
            terrain.edits().stamp(&with_stems) ^ terrain.edits().removal_stamp(&reach).rotate_left(1) ^ placed
        }
    }
}
