//! A launch on a GPU allocates nothing.

use std::alloc::{GlobalAlloc, Layout, System};
use std::cell::Cell;

use cuport::prelude::*;

use crate::{on_gpu, turn};

thread_local! {
    static ALLOCATIONS: Cell<usize> = const { Cell::new(0) };
}

struct Counting;

// SAFETY: every call goes to the system's allocator unchanged.
unsafe impl GlobalAlloc for Counting {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        ALLOCATIONS.set(ALLOCATIONS.get() + 1);
        // SAFETY: the caller's promises are those of this call.
        unsafe { System.alloc(layout) }
    }

    unsafe fn dealloc(&self, pointer: *mut u8, layout: Layout) {
        // SAFETY: as for `alloc`.
        unsafe { System.dealloc(pointer, layout) }
    }
}

#[global_allocator]
static ALLOCATOR: Counting = Counting;

#[test]
fn a_launch_that_is_like_an_earlier_one_allocates_nothing() {
    #[kernel]
    fn add(at: i32, scale: f32, from: Ptr<f32>, to: PtrMut<f32>) {
        to[at] += scale * from[at];
    }
    if !on_gpu() {
        return eprintln!("skipped: there is no GPU");
    }
    let _turn = turn();
    let (from, to) = (Buffer::from_slice(&[1.0; 100]).unwrap(), Buffer::zeroed(100).unwrap());
    let sweep = |scale| {
        let before = ALLOCATIONS.get();
        (0..100).for_each(|at| add(at, scale, &from, &to).launch(1, 1).unwrap());
        ALLOCATIONS.get() - before
    };
    assert!(sweep(1.0) > 0);
    assert_eq!(sweep(2.0), 0);
    assert_eq!(to.to_vec().unwrap(), [3.0; 100]);
}
