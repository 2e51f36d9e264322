//! Memory for the nodes of lists, maps and sets. They are cut from shared allocations, which stay.

use std::sync::Mutex;

use cuport::memory::{AnyPtr, PtrMut, Void};

use crate::c::heap::{allocate, free};
use crate::support::lock;

/// Larger nodes have allocations of their own.
const LARGEST_NODE: u64 = 512;
const SLAB_BYTES: u64 = 1 << 18;

/// By size: the addresses of the free nodes, the next to use last.
static SPARE: Mutex<[Vec<u64>; LARGEST_NODE as usize + 1]> = Mutex::new([const { Vec::new() }; _]);

/// Memory for an object of this size. It may hold old bytes.
pub fn allocate_node(bytes: u64) -> PtrMut<Void> {
    if bytes > LARGEST_NODE {
        return allocate(bytes);
    }
    loop {
        if let Some(address) = lock(&SPARE)[bytes as usize].pop() {
            return PtrMut::from_address(address);
        }
        let slab = allocate(SLAB_BYTES).address();
        let nodes = (0..SLAB_BYTES / bytes.max(1)).rev().map(|node| slab + node * bytes);
        lock(&SPARE)[bytes as usize].extend(nodes);
    }
}

/// Takes back what [`allocate_node`] gave for this size.
pub fn free_node(node: impl AnyPtr, bytes: u64) {
    if bytes > LARGEST_NODE { free(node) } else { lock(&SPARE)[bytes as usize].push(node.to_raw().address()) }
}
