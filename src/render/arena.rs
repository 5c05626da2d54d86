//! Room for meshes and instances in a few large buffers, so that thousands are drawn with one call.

use crate::gpu::Gpu;
use std::collections::{BTreeMap, BTreeSet};

/// Allocations start at multiples of this many bytes, which an instance, a vertex and an index all divide.
pub const UNIT: u64 = 40;
/// In units: 16 MB.
const PAGE: u32 = 400_000;

/// A run of units in one page.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Allocation {
    units: u32,
    pub page: u32,
    start: u32,
}

impl Allocation {
    /// Where it begins in its page, in bytes.
    pub fn offset(self) -> u64 {
        u64::from(self.start) * UNIT
    }
}

/// A best-fit free list. Neighbouring free ranges are always coalesced.
#[derive(Default)]
struct FreeList {
    by_size: BTreeSet<Allocation>,
    by_place: BTreeMap<(u32, u32), Allocation>,
}

impl FreeList {
    /// Cuts an allocation from the smallest free range that is large enough.
    fn take(&mut self, units: u32) -> Option<Allocation> {
        let found = *self.by_size.range(Allocation { units, page: 0, start: 0 }..).next()?;
        self.remove(found);
        if found.units > units {
            self.give(Allocation { units: found.units - units, start: found.start + units, ..found });
        }
        Some(Allocation { units, ..found })
    }

    /// Frees an allocation, and returns the free range that it is now part of.
    fn give(&mut self, mut allocation: Allocation) -> Allocation {
        let before = self.by_place.range((allocation.page, 0)..(allocation.page, allocation.start)).next_back();
        if let Some((_, &before)) = before.filter(|(_, before)| before.start + before.units == allocation.start) {
            self.remove(before);
            allocation = Allocation { units: before.units + allocation.units, ..before };
        }
        if let Some(&after) = self.by_place.get(&(allocation.page, allocation.start + allocation.units)) {
            self.remove(after);
            allocation.units += after.units;
        }
        self.by_size.insert(allocation);
        self.by_place.insert((allocation.page, allocation.start), allocation);
        allocation
    }

    fn remove(&mut self, allocation: Allocation) {
        self.by_size.remove(&allocation);
        self.by_place.remove(&(allocation.page, allocation.start));
    }
}

pub struct Arena {
    gpu: Gpu,
    pages: Vec<Option<wgpu::Buffer>>,
    free: FreeList,
    /// Bytes written since the last submission, which wait in staging memory.
    staged: u64,
}

impl Arena {
    pub fn new(gpu: &Gpu) -> Self {
        Self { gpu: gpu.clone(), pages: Vec::new(), free: FreeList::default(), staged: 0 }
    }

    /// Stores `parts` end to end. `None` if they are empty, or more than the device can hold in a buffer.
    pub fn store(&mut self, parts: &[&[u8]]) -> Option<Allocation> {
        let bytes = wgpu::BufferSize::new(parts.iter().map(|part| part.len() as u64).sum())?;
        let units = u32::try_from(bytes.get().div_ceil(UNIT)).ok()?;
        let allocation = self.free.take(units).or_else(|| {
            self.add_page(units.max(PAGE));
            self.free.take(units)
        })?;
        if let Some(mut staging) =
            self.gpu.queue.write_buffer_with(self.page(allocation.page), allocation.offset(), bytes)
        {
            let mut at = 0;
            for part in parts {
                staging.slice(at..at + part.len()).copy_from_slice(part);
                at += part.len();
            }
        }
        self.count_staged(bytes.get() as usize);
        Some(allocation)
    }

    /// Counts a write to the queue, of a texture too. Once a page's worth waits it is sent, which frees its staging memory.
    pub fn count_staged(&mut self, bytes: usize) {
        self.staged += bytes as u64;
        if self.staged > u64::from(PAGE) * UNIT {
            self.submit(None);
        }
    }

    pub fn release(&mut self, allocation: Allocation) {
        let free = self.free.give(allocation);
        let is_last = self.pages.iter().flatten().count() == 1;
        if u64::from(free.units) * UNIT == self.page(allocation.page).size() && !is_last {
            self.free.remove(free);
            self.pages[allocation.page as usize] = None;
        }
    }

    /// Sends what was stored to the device, and then `commands`.
    pub fn submit(&mut self, commands: Option<wgpu::CommandBuffer>) -> wgpu::SubmissionIndex {
        self.staged = 0;
        self.gpu.queue.submit(commands)
    }

    pub fn page(&self, page: u32) -> &wgpu::Buffer {
        self.pages[page as usize].as_ref().expect("a page outlives its allocations")
    }

    pub fn bytes(&self) -> u64 {
        self.pages.iter().flatten().map(wgpu::Buffer::size).sum()
    }

    fn add_page(&mut self, units: u32) {
        let size = u64::from(units) * UNIT;
        if size > self.gpu.device.limits().max_buffer_size {
            return;
        }
        let usage = wgpu::BufferUsages::VERTEX | wgpu::BufferUsages::INDEX | wgpu::BufferUsages::COPY_DST;
        let page = self.pages.iter().position(Option::is_none).unwrap_or_else(|| {
            self.pages.push(None);
            self.pages.len() - 1
        });
        self.pages[page] = Some(self.gpu.buffer("meshes", size, usage));
        self.free.give(Allocation { units, page: page as u32, start: 0 });
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn allocations_never_overlap_and_all_room_comes_back() {
        let whole = Allocation { units: 2000, page: 0, start: 0 };
        let mut free = FreeList::default();
        let mut held = Vec::<Allocation>::new();
        let mut used = [false; 2000];
        free.give(whole);
        let mut random = fastrand::Rng::with_seed(3);
        for _ in 0..5000 {
            let units = random.u32(1..90);
            if let Some(allocation) = free.take(units) {
                let cells = &mut used[allocation.start as usize..][..units as usize];
                assert!(!cells.contains(&true));
                cells.fill(true);
                held.push(allocation);
            } else {
                assert!(used.split(|&taken| taken).all(|run| run.len() < units as usize), "room was missed");
                let allocation = held.swap_remove(random.usize(..held.len()));
                used[allocation.start as usize..][..allocation.units as usize].fill(false);
                free.give(allocation);
            }
        }
        held.into_iter().for_each(|allocation| _ = free.give(allocation));
        assert_eq!(Vec::from_iter(free.by_size), [whole]);
    }
}
