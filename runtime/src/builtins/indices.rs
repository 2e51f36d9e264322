//! Where and when a thread runs.

use std::sync::LazyLock;
use std::time::{Duration, Instant};

use cuport_macros::intrinsic;

use super::Uint3;
use crate::cpu::{self, thread};
use crate::memory::{PtrMut, Storable, in_kernel};
use crate::{Dim3, FaultKind};

/// The number of lanes in a warp, on both devices.
pub const WARP_SIZE: u32 = 32;

/// The thread's index in its block: `threadIdx`.
#[intrinsic("{R}{threadIdx.x, threadIdx.y, threadIdx.z}", pure, means = ThreadIndex)]
#[inline(always)]
pub fn thread_idx() -> Uint3 {
    let Dim3 { x, y, z } = thread::thread_idx();
    Uint3 { x, y, z }
}

/// The block's index in the grid: `blockIdx`.
#[intrinsic("{R}{blockIdx.x, blockIdx.y, blockIdx.z}", pure, means = BlockIndex)]
#[inline(always)]
pub fn block_idx() -> Uint3 {
    let Dim3 { x, y, z } = thread::block_idx();
    Uint3 { x, y, z }
}

/// The shape of a block: `blockDim`.
#[intrinsic("{R}{blockDim.x, blockDim.y, blockDim.z}", pure, means = BlockShape)]
#[inline(always)]
pub fn block_dim() -> Dim3 {
    thread::block_dim()
}

/// The shape of the grid: `gridDim`.
#[intrinsic("{R}{gridDim.x, gridDim.y, gridDim.z}", pure, means = GridShape)]
#[inline(always)]
pub fn grid_dim() -> Dim3 {
    thread::grid_dim()
}

/// The thread's position in its warp.
#[intrinsic("((threadIdx.x + blockDim.x * (threadIdx.y + blockDim.y * threadIdx.z)) & 31u)", pure, means = Lane)]
#[inline(always)]
pub fn lane_id() -> u32 {
    thread::lane()
}

/// Whether this code runs in a kernel, be it on the CPU: `#ifdef __CUDA_ARCH__`.
#[intrinsic("true", pure)]
#[inline(always)]
pub fn on_device() -> bool {
    in_kernel()
}

/// The shared memory that the launch asked for: `extern __shared__`. It starts as zero in each block.
#[intrinsic(lower = crate::lang::twins::lower_dynamic_shared)]
#[inline]
pub fn dynamic_shared<T: Storable>() -> PtrMut<T> {
    PtrMut::from_raw(cpu::dynamic_bytes())
}

/// A counter that rises with time: cycles on a GPU, nanoseconds on the CPU.
#[intrinsic("clock64()", yields)]
pub fn clock64() -> i64 {
    static START: LazyLock<Instant> = LazyLock::new(Instant::now);
    START.elapsed().as_nanos() as i64
}

/// Lets other threads run for about this many nanoseconds, and at most a millisecond.
#[intrinsic("__nanosleep({0})", yields)]
pub fn nanosleep_for(nanoseconds: u32) {
    let end = Instant::now() + Duration::from_nanos(nanoseconds.min(1_000_000).into());
    thread::give_turn();
    while Instant::now() < end {
        thread::give_turn();
    }
}

/// Stops the kernel with a fault.
#[intrinsic("__trap()")]
pub fn trap() {
    cpu::fail(FaultKind::Trap);
}

/// Nanoseconds since some moment, by a clock that the whole device shares: `%globaltimer`.
#[intrinsic(
    "global_nanoseconds()",
    yields,
    helper = r#"__device__ inline unsigned long long global_nanoseconds() {
    unsigned long long now;
    asm volatile("mov.u64 %0, %%globaltimer;" : "=l"(now));
    return now;
}"#
)]
#[inline]
pub fn global_timer() -> u64 {
    clock64().cast_unsigned()
}
