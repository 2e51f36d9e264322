//! Between cuport's checked pointers and the machine's addresses, which are what the other APIs hand around.

use std::collections::BTreeMap;
use std::sync::{PoisonError, RwLock};

use cuport::memory::{Block, MAX_BLOCK_BYTES, RawPtr, Space};
use cuport::{Code, Error, Result};

/// The first byte of each allocation whose address has been given out.
static KNOWN: RwLock<BTreeMap<u64, RawPtr>> = RwLock::new(BTreeMap::new());

/// The machine's address for a pointer, which [`find`] then knows. 0 for one that leads nowhere.
pub fn export(pointer: RawPtr) -> u64 {
    let start = pointer.byte_add(-pointer.offset());
    let on_host = || start.unrestricted().host_range(0).ok().map(|address| address as u64);
    let (Some(address), Ok(bytes)) =
        (start.device_slot().map(|it| it.device_address).or_else(on_host), start.allocation_len())
    else {
        return 0;
    };
    if bytes < MAX_BLOCK_BYTES {
        let mut known = KNOWN.write().unwrap_or_else(PoisonError::into_inner);
        // Whatever lay there before has been freed.
        known.extract_if(address..address + bytes as u64, |_, _| true).for_each(drop);
        known.insert(address, start);
    }
    address.wrapping_add_signed(pointer.offset())
}

/// The pointer for an address in, or just past, a live allocation that was exported.
pub fn find(address: u64) -> Option<RawPtr> {
    let known = KNOWN.read().unwrap_or_else(PoisonError::into_inner);
    let (start, pointer) = known.range(..=address).next_back()?;
    (address - start <= pointer.allocation_len().ok()? as u64)
        .then(|| pointer.byte_add((address - start) as i64))
}

/// The same, where any other address is an error.
pub fn expect(address: u64) -> Result<RawPtr> {
    let unknown =
        || Error::new(Code::INVALID_VALUE, format!("{address:#x} is not in memory that CUDA allocated"));
    find(address).ok_or_else(unknown)
}

/// Frees the allocation that starts at an address.
pub fn free(address: u64, is_pinned: bool) -> Result<()> {
    let pointer = expect(address)?;
    if is_pinned { cuport::raw::free_host(pointer) } else { cuport::raw::free(pointer) }?;
    let mut known = KNOWN.write().unwrap_or_else(PoisonError::into_inner);
    if known.get(&address).is_some_and(|it| it.address() == pointer.address()) {
        known.remove(&address);
    }
    Ok(())
}

/// Lends the host's own memory to cuport for one call. A C pointer has no length, so only the caller bounds it.
#[derive(Default)]
pub struct Loan(Vec<(u64, Block)>);

impl Loan {
    /// The pointer for any address.
    ///
    /// # Safety
    ///
    /// Whatever is done through it, until the loan is dropped, must be allowed through the address itself.
    pub unsafe fn pointer(&mut self, address: u64) -> RawPtr {
        const QUARTER: u64 = MAX_BLOCK_BYTES as u64 / 4;
        if let Some(pointer) = find(address).or((address == 0).then_some(RawPtr::NULL)) {
            return pointer;
        }
        // Pointers into one array have to be into one block, or they could not be compared.
        let reaches = |(base, _): &&(u64, Block)| (*base..base + 2 * QUARTER).contains(&address);
        if !self.0.iter().any(|window| reaches(&window)) {
            let base = (address.saturating_sub(QUARTER) & !255).max(256);
            // SAFETY: the caller bounds every access, and the block's pointers go stale with the loan.
            let block = unsafe { Block::foreign(base as usize, base, MAX_BLOCK_BYTES, Space::Host) };
            self.0.extend(block.map(|block| (base, block)));
        }
        self.0
            .iter()
            .find(reaches)
            .map_or(RawPtr::NULL, |(base, block)| block.ptr().byte_add((address - base) as i64))
    }
}

/// A copy of a slice's bytes that cuport can read.
pub fn staged<T: Copy>(values: &[T]) -> Result<Block> {
    let block = Block::zeroed(size_of_val(values), Space::Host).ok_or(Code::MEMORY_ALLOCATION)?;
    // SAFETY: the new block has the slice's length, and nothing else has it yet.
    unsafe { start_of(&block)?.copy_from_nonoverlapping(values.as_ptr().cast(), block.len()) };
    Ok(block)
}

pub fn start_of(block: &Block) -> Result<*mut u8> {
    Ok(std::ptr::with_exposed_provenance_mut(block.ptr().host_range(block.len())?))
}
