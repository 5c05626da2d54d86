//! The one cache of all that is computed over an area.
//!
//! An entry's key holds a fingerprint of everything that decides it, so no entry is ever stale and none is invalidated.
//! The store outlives loads: a save finds whatever it left alone, and taking the save back finds the rest. Any entry may
//! be evicted at any time, so results never depend on what the store holds.

use crate::cancel;
use glam::I64Vec3;
use parking_lot::Mutex;
use quick_cache::sync::{Cache, GuardResult};
use quick_cache::{OptionsBuilder, Weighter};
use rustc_hash::{FxBuildHasher, FxHashMap};
use std::any::Any;
use std::fmt;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::sync::{Arc, Weak};
use std::time::Duration;

/// What any entry costs besides its contents, in bytes: its key, its slot in the table, and its allocations' headers.
const OVERHEAD: usize = 256;
/// How often a thread that waits for another's entry looks at its own cancel flag.
const WAIT: Duration = Duration::from_millis(2);

/// What an entry holds. Each product has one Rust type.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Product {
    /// A tile's contour lines, as traced.
    Contours,
    /// The same, less what their `where` cuts away.
    Segments,
    /// The segments that can be nearest to a place in a tile.
    Shortlist,
    /// Heights along a tile's stretch of a path.
    PathHeights,
    /// Coarser ones, for a path that keeps a slope.
    Stakes,
    /// The levels along all of a drawn river or path.
    Profiles,
    /// The segments of flowing rivers that reach into a tile.
    Channels,
    /// The discs of their lakes that do.
    Ponds,
    /// The points on a scatter's rows that anchors are chosen from.
    RowSeeds,
    /// The stations of the runs that leave a tile's anchors.
    RowRuns,
    Sites,
    /// A field's values at a tile's sites.
    SiteValues,
    /// Which basin each node of a province belongs to.
    Divides,
    /// A basin's eroded nodes and its rivers.
    Basin,
    /// A tile of eroded land, at one level.
    Relief,
    /// A tile of a blurred field.
    Blur,
    /// The sites of all kinds of structure in and round a tile.
    Candidates,
    /// What a plan has laid out at a site, or why the site is empty.
    Structure,
    /// The pairs of structures whose roads may reach into a tile.
    Links,
    /// A road's way between two structures, as if there were no other.
    Route,
    /// The halves of the roads that lead to one structure, merged.
    Junctions,
    /// The spans of the bridges in a tile.
    Spans,
    /// The places with the best views, from which the start is chosen.
    Vantages,
    /// A decoded image. See [`Store::share`].
    Image,
    /// The surface fields of a stack of chunks.
    Columns,
    /// Those of a globe's patch.
    HexColumns,
    /// Which entry of either a stack or a patch had last.
    LatestColumns,
    /// A chunk's densities.
    Densities,
    /// Which of a slab's prisms are solid.
    Solids,
    /// The densities on a face between two levels of detail.
    SeamDensities,
    /// The slopes of a coarse chunk's surface.
    Slopes,
    /// The materials of a chunk's surface.
    Paint,
    /// A scatter rule's objects in a tile.
    Scatter,
    /// Whether bounds leave room for natural water in a tile.
    FloodBounds,
    /// The columns of a tile in which natural water stands.
    FloodWaters,
    /// The height of the land in a tile that a flood reaches.
    FloodGround,
    /// Which cells of a slab hold neither ground nor natural water.
    FloodBlock,
    /// The cells at which flooding digs touch a tile's water.
    Inlets,
    /// The water that those let in, as last asked for or under certain edits.
    Flood,
    /// All the flooded water in a tile, for point queries.
    FloodedTile,
    /// The places of the members of a group of creatures.
    Members,
    /// What the player's edits do to a set of samples, as last asked for.
    EditReplay,
    /// The same as of an earlier edit, for undo.
    EditCheckpoint,
    /// Which of a tile's scattered objects the edits have taken away, as last asked for or as of an earlier edit.
    EditClearing,
    /// What the edits do to a brick of samples, laid out for point queries.
    EditBrick,
}

impl Product {
    /// Erosion and places have a pool of their own. A view's chunks would push them out, and they cost far more to make again.
    fn pool(self) -> usize {
        usize::from(matches!(
            self,
            Self::Divides | Self::Basin | Self::Relief | Self::Structure | Self::Links | Self::Route | Self::Junctions
        ))
    }
}

const PRODUCTS: usize = Product::EditBrick as usize + 1;

/// The name of an entry.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct StoreKey {
    pub product: Product,
    /// A hash of all that decides the entry, other than its place.
    pub fingerprint: u128,
    /// The level of detail, or the size of the tile as a power of two.
    pub level: u8,
    pub tile: I64Vec3,
}

/// Something that can be stored.
pub trait Stored: Any + Send + Sync {
    /// The memory that it holds on the heap.
    fn bytes(&self) -> usize;
}

impl<T: Copy + Send + Sync + 'static> Stored for Vec<T> {
    fn bytes(&self) -> usize {
        self.capacity() * size_of::<T>()
    }
}

impl Stored for StoreKey {
    fn bytes(&self) -> usize {
        0
    }
}

#[derive(Clone)]
struct Entry {
    value: Arc<dyn Any + Send + Sync>,
    bytes: usize,
}

impl Entry {
    fn new<T: Stored>(value: &Arc<T>) -> Self {
        Self { value: value.clone(), bytes: OVERHEAD + size_of::<T>() + value.bytes() }
    }

    fn into_value<T: Stored>(self) -> Arc<T> {
        self.value.downcast().expect("each product has one type")
    }
}

#[derive(Clone)]
struct ByBytes;

impl Weighter<StoreKey, Entry> for ByBytes {
    fn weight(&self, _: &StoreKey, entry: &Entry) -> u64 {
        entry.bytes as u64
    }
}

/// Results by [`StoreKey`], within a budget of bytes. Share it between threads and loads in an `Arc`.
pub struct Store {
    /// By [`Product::pool`].
    pools: [Cache<StoreKey, Entry, ByBytes, FxBuildHasher>; 2],
    shared: Mutex<FxHashMap<u128, Weak<dyn Any + Send + Sync>>>,
    computed: [AtomicU64; PRODUCTS],
}

impl Default for Store {
    fn default() -> Self {
        Self::with_budget(Self::BUDGET)
    }
}

impl fmt::Debug for Store {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "pools of {:?} bytes", self.pools.each_ref().map(Cache::weight))
    }
}

impl Store {
    /// The most bytes that each pool of a world's store holds.
    pub const BUDGET: u64 = 128 << 20;

    pub fn with_budget(bytes: u64) -> Self {
        // The cache protects entries that were asked for twice. The newest matter as much, so they get half of the room.
        // An entry larger than half of a shard, 8 MiB of the usual budget, is handed over but not kept.
        // Erosion's entries are few and large, so they get fewer shards.
        let pools = [(8, 1 << 14), (1, 1 << 10)].map(|(shards, entries)| {
            let mut options = OptionsBuilder::new();
            options.shards(shards).hot_allocation(0.5).estimated_items_capacity(entries).weight_capacity(bytes);
            let options = options.build().expect("the options are valid");
            Cache::with_options(options, ByBytes, FxBuildHasher, Default::default())
        });
        Self { pools, shared: Mutex::default(), computed: [const { AtomicU64::new(0) }; PRODUCTS] }
    }

    /// An entry, which is computed if it is missing. Threads that want it meanwhile wait, and if the work is cancelled,
    /// one of them takes it over.
    ///
    /// `compute` may ask for entries of earlier layers, but for none of its own, or two threads could wait for each other.
    pub fn get_or_compute<T: Stored>(&self, key: StoreKey, compute: impl FnOnce() -> T) -> Arc<T> {
        loop {
            match self.pools[key.product.pool()].get_value_or_guard(&key, Some(WAIT)) {
                GuardResult::Value(entry) => return entry.into_value(),
                GuardResult::Timeout => cancel::check(),
                GuardResult::Guard(place) => {
                    cancel::check();
                    let value = Arc::new(compute());
                    self.count(key.product);
                    // It fails only if the entry was forgotten meanwhile.
                    _ = place.insert(Entry::new(&value));
                    return value;
                }
            }
        }
    }

    pub fn get<T: Stored>(&self, key: StoreKey) -> Option<Arc<T>> {
        self.pools[key.product.pool()].get(&key).map(Entry::into_value)
    }

    /// Puts in an entry, in place of any with its key.
    pub fn insert<T: Stored>(&self, key: StoreKey, value: &Arc<T>) {
        self.pools[key.product.pool()].insert(key, Entry::new(value));
    }

    pub fn remove(&self, key: StoreKey) {
        self.pools[key.product.pool()].remove(&key);
    }

    /// Drops every entry of some products.
    pub fn forget(&self, products: &[Product]) {
        self.pools.iter().for_each(|pool| pool.retain(|key, _| !products.contains(&key.product)));
    }

    /// The value with this fingerprint if anything still holds it, and otherwise a new one.
    ///
    /// It is for what a blueprint owns and the mods' memory limit pays for, which can be larger than the whole budget.
    /// The last good blueprint lives until the next one does, so a load finds all that they have in common.
    pub fn share<T: Any + Send + Sync, E>(
        &self,
        product: Product,
        fingerprint: u128,
        make: impl FnOnce() -> Result<T, E>,
    ) -> Result<Arc<T>, E> {
        let held = self.shared.lock().get(&fingerprint).and_then(Weak::upgrade);
        if let Some(value) = held.and_then(|value| value.downcast().ok()) {
            return Ok(value);
        }
        let value = Arc::new(make()?);
        self.count(product);
        let mut shared = self.shared.lock();
        shared.retain(|_, value| value.strong_count() > 0);
        shared.insert(fingerprint, Arc::<T>::downgrade(&value));
        Ok(value)
    }

    fn count(&self, product: Product) {
        self.computed[product as usize].fetch_add(1, Relaxed);
    }

    /// How many of a product have been computed so far, evicted ones included.
    pub fn computed(&self, product: Product) -> u64 {
        self.computed[product as usize].load(Relaxed)
    }

    /// The same for all products together.
    pub fn computed_in_all(&self) -> u64 {
        self.computed.iter().map(|count| count.load(Relaxed)).sum()
    }

    /// How many of a product it holds now.
    #[cfg(test)]
    pub fn held(&self, product: Product) -> usize {
        self.pools.iter().flat_map(Cache::iter).filter(|(key, _)| key.product == product).count()
    }

    /// The bytes that the entries of some products hold now. It visits every entry.
    pub fn bytes(&self, products: &[Product]) -> u64 {
        let entries = self.pools.iter().flat_map(Cache::iter).filter(|(key, _)| products.contains(&key.product));
        entries.map(|(_, entry)| entry.bytes as u64).sum()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::cancel::{Cancel, Cancelled};

    fn key(number: i64) -> StoreKey {
        StoreKey { product: Product::Sites, fingerprint: 1, level: 0, tile: I64Vec3::splat(number) }
    }

    #[test]
    fn it_computes_once_and_stays_within_its_budget() {
        let store = Store::with_budget(1 << 20);
        for number in 0..1000 {
            for _ in 0..2 {
                assert_eq!(store.get_or_compute(key(number), || vec![number; 1000])[0], number);
            }
        }
        assert_eq!(store.computed(Product::Sites), 1000);
        assert!((1 << 19..=1 << 20).contains(&store.bytes(&[Product::Sites])));
    }

    #[test]
    fn cancelled_work_leaves_no_entry_and_a_waiter_can_be_cancelled_too() {
        let store = Store::default();
        let cancel = Cancel::default();
        let interrupted = || {
            cancel.cancel();
            let wait = || cancel.run(|| store.get_or_compute(key(0), || vec![2]));
            assert_eq!(std::thread::scope(|scope| scope.spawn(wait).join().unwrap()), Err(Cancelled));
            cancel::check();
            vec![1]
        };
        assert_eq!(cancel.run(|| store.get_or_compute(key(0), interrupted)), Err(Cancelled));
        assert_eq!(*store.get_or_compute(key(0), || vec![3]), [3]);
    }

    #[test]
    fn a_shared_value_lasts_as_long_as_it_is_held() {
        let store = Store::with_budget(0);
        let share = |value: i32| store.share(Product::Image, 1, || Ok::<_, ()>(value)).unwrap();
        let held = share(1);
        assert_eq!(*share(2), 1);
        drop(held);
        assert_eq!((*share(3), store.computed(Product::Image)), (3, 2));
    }
}
