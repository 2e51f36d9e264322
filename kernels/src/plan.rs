//! How a range is divided among blocks, on each kind of device.

use std::cell::Cell;

use cuport::Backend;
use cuport::prelude::*;

/// The threads of a block on a GPU.
pub const BLOCK: u32 = 256;

/// A chunk on a GPU is a whole number of these, so that its threads can load in batches of 16.
pub const TILE: u32 = 16 * BLOCK;

/// Several waves of blocks on the largest GPUs, so that the last wave matters little.
const MAX_GPU_CHUNKS: u32 = 4096;
const MAX_CPU_CHUNKS: u32 = 256;

thread_local! {
    static ACTS_AS_GPU: Cell<bool> = const { Cell::new(false) };
}

/// Makes the CPU run the algorithms of a GPU during `body`, so that tests cover them without one.
pub fn with_gpu_algorithms<R>(body: impl FnOnce() -> R) -> R {
    let outer = ACTS_AS_GPU.replace(true);
    let result = body();
    ACTS_AS_GPU.set(outer);
    result
}

/// Whether threads should work together. On the CPU a barrier costs more than the work around it.
pub fn is_gpu() -> Result<bool> {
    Ok(ACTS_AS_GPU.get() || Stream::current()?.device().backend() != Backend::Cpu)
}

/// One stretch of elements for each block. On the CPU a block is one thread.
#[derive(Clone, Copy)]
pub struct Chunks {
    pub count: u32,
    /// The elements of each but the last.
    pub len: u32,
    pub threads: u32,
}

impl Chunks {
    /// Even no elements get a chunk.
    pub fn of(len: u32) -> Result<Chunks> {
        let (most, threads) = if is_gpu()? { (MAX_GPU_CHUNKS, BLOCK) } else { (MAX_CPU_CHUNKS, 1) };
        let each = len.div_ceil(most).max(1).next_multiple_of(TILE);
        Ok(Chunks { count: len.div_ceil(each).max(1), len: each, threads })
    }

    /// On a GPU each chunk is one tile. Blocks that run together then have neighbouring tiles, and the cache lines
    /// that they each write a part of are full before they leave the cache.
    pub fn for_scattering(len: u32) -> Result<Chunks> {
        let tiles = Chunks { count: len.div_ceil(TILE).max(1), len: TILE, threads: BLOCK };
        if is_gpu()? { Ok(tiles) } else { Chunks::of(len) }
    }

    pub fn launch(self, kernel: Launch) -> Result<()> {
        kernel.launch(self.count, self.threads)
    }
}

/// Launches a thread for each of `count` indexes, and up to a block more.
pub fn launch_each(kernel: Launch, count: usize) -> Result<()> {
    // The CPU's workers claim whole blocks, and a few threads may each have much to do.
    let block = if count <= 4096 && !is_gpu()? { 1 } else { BLOCK };
    if count == 0 { Ok(()) } else { kernel.launch(count.div_ceil(block as usize), block) }
}

/// The index of a thread of [`launch_each`].
#[device]
pub fn index() -> u32 {
    block_idx().x * block_dim().x + thread_idx().x
}

/// The same, for ranges of any length.
#[device]
pub fn wide_index() -> usize {
    block_idx().x as usize * block_dim().x as usize + thread_idx().x as usize
}
