//! Room for meshes and instances in a few large buffers, so that thousands are drawn with one call.

use crate::gpu::Gpu;
use std::collections::{BTreeMap, BTreeSet};

/// Blocks start at multiples of this many bytes, which an instance, a vertex and an index all divide.
const UNIT: u64 = 40;
/// In units: 16 MB.
const PAGE: u32 = 400_000;

/// A run of units in one page.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Block {
    units: u32,
    pub page: u32,
    start: u32,
}

impl Block {
    /// Where it begins in its page, in bytes.
    pub fn offset(self) -> u64 {
        u64::from(self.start) * UNIT
    }
}

/// Unused room. Neighbouring blocks are always joined.
#[derive(Default)]
struct FreeList {
    by_size: BTreeSet<Block>,
    by_place: BTreeMap<(u32, u32), Block>,
}

impl FreeList {
    /// Cuts a block from the smallest that is large enough.
    fn take(&mut self, units: u32) -> Option<Block> {
        let found = *self.by_size.range(Block { units, page: 0, start: 0 }..).next()?;
        self.remove(found);
        if found.units > units {
            self.give(Block { units: found.units - units, start: found.start + units, ..found });
        }
        Some(Block { units, ..found })
    }

    /// Returns the free block that `block` is now part of.
    fn give(&mut self, mut block: Block) -> Block {
        let before = self.by_place.range((block.page, 0)..(block.page, block.start)).next_back();
        if let Some((_, &before)) = before.filter(|(_, before)| before.start + before.units == block.start) {
            self.remove(before);
            block = Block { units: before.units + block.units, ..before };
        }
        if let Some(&after) = self.by_place.get(&(block.page, block.start + block.units)) {
            self.remove(after);
            block.units += after.units;
        }
        self.by_size.insert(block);
        self.by_place.insert((block.page, block.start), block);
        block
    }

    fn remove(&mut self, block: Block) {
        self.by_size.remove(&block);
        self.by_place.remove(&(block.page, block.start));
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
    pub fn store(&mut self, parts: &[&[u8]]) -> Option<Block> {
        let bytes = wgpu::BufferSize::new(parts.iter().map(|part| part.len() as u64).sum())?;
        let units = u32::try_from(bytes.get().div_ceil(UNIT)).ok()?;
        let block = self.free.take(units).or_else(|| {
            self.add_page(units.max(PAGE));
            self.free.take(units)
        })?;
        if let Some(mut staging) = self.gpu.queue.write_buffer_with(self.page(block.page), block.offset(), bytes) {
            let mut at = 0;
            for part in parts {
                staging.slice(at..at + part.len()).copy_from_slice(part);
                at += part.len();
            }
        }
        self.staged += bytes.get();
        if self.staged > u64::from(PAGE) * UNIT {
            self.submit(None);
        }
        Some(block)
    }

    pub fn release(&mut self, block: Block) {
        let free = self.free.give(block);
        let is_last = self.pages.iter().flatten().count() == 1;
        if u64::from(free.units) * UNIT == self.page(block.page).size() && !is_last {
            self.free.remove(free);
            self.pages[block.page as usize] = None;
        }
    }

    /// Sends what was stored to the device, and then `commands`.
    pub fn submit(&mut self, commands: Option<wgpu::CommandBuffer>) -> wgpu::SubmissionIndex {
        self.staged = 0;
        self.gpu.queue.submit(commands)
    }

    pub fn page(&self, page: u32) -> &wgpu::Buffer {
        self.pages[page as usize].as_ref().expect("a page outlives its blocks")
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
        self.free.give(Block { units, page: page as u32, start: 0 });
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn blocks_never_overlap_and_all_room_comes_back() {
        let whole = Block { units: 2000, page: 0, start: 0 };
        let (mut free, mut held, mut used) = (FreeList::default(), Vec::<Block>::new(), [false; 2000]);
        free.give(whole);
        let mut random = fastrand::Rng::with_seed(3);
        for _ in 0..5000 {
            let units = random.u32(1..90);
            if let Some(block) = free.take(units) {
                let cells = &mut used[block.start as usize..][..units as usize];
                assert!(!cells.contains(&true));
                cells.fill(true);
                held.push(block);
            } else {
                assert!(used.split(|&taken| taken).all(|run| run.len() < units as usize), "room was missed");
                let block = held.swap_remove(random.usize(..held.len()));
                used[block.start as usize..][..block.units as usize].fill(false);
                free.give(block);
            }
        }
        held.into_iter().for_each(|block| _ = free.give(block));
        assert_eq!(Vec::from_iter(free.by_size), [whole]);
    }
}
