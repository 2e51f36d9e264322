//! The generated kernels, and what they call. `build.rs` writes them to `kernels.rs` in cargo's `OUT_DIR`.

use cuport::prelude::*;

pub struct Kernel {
    pub seed: u64,
    pub call: fn(&Arguments) -> Launch,
}

/// What every kernel takes. Each casts the buffers of bytes to types of its own.
pub struct Arguments {
    pub n: i32,
    pub m: i32,
    pub wide: i64,
    pub keys: Ptr<u8>,
    pub a: Ptr<u8>,
    pub b: Ptr<u8>,
    pub c: Ptr<u8>,
    pub marks: PtrMut<u8>,
    pub sums: PtrMut<u8>,
    /// An element for each thread. The two may be one buffer.
    pub own: PtrMut<u64>,
    pub twin: PtrMut<u64>,
}

#[derive(Clone, Copy, Device)]
struct View<T: Number> {
    data: Ptr<T>,
    stride: i32,
}

#[device]
impl<T: Number> View<T> {
    fn at(&self, row: i32, column: i32) -> T {
        self.data[row * self.stride + column]
    }
}

pub use generated::KERNELS;

#[allow(unused, arithmetic_overflow, unconditional_panic, clippy::all)]
mod generated {
    use super::*;

    #[device]
    fn advance(counter: &mut i32, step: i32) {
        *counter += step;
    }

    #[device]
    fn twice(mut action: impl FnMut()) {
        action();
        action();
    }

    include!(concat!(env!("OUT_DIR"), "/kernels.rs"));
}
