//! The host APIs of cust, RustaCUDA and the CUDA runtime, on cuport's streams and memory.
//!
//! `cuport translate` points a Cargo project here. Its code then runs on a GPU or on the CPU, needs no toolkit to
//! build, and can move to cuport's own API one call at a time.

mod address;
pub mod bridge;
pub mod cudart;
pub mod cust;
pub mod rustacuda;

pub use cuport;
pub use cuport_compat_derive::DeviceCopy;

/// A type for device memory. Buffers take any `Copy` type; this is for code that names the trait.
///
/// # Safety
///
/// The type must hold no reference to the host's memory.
pub unsafe trait DeviceCopy: Copy {}

macro_rules! device_copy {
    ($([$($parameters:tt)*] $ty:ty),*) => {$(
        // SAFETY: it holds only numbers, or what is `DeviceCopy` itself.
        unsafe impl<$($parameters)*> DeviceCopy for $ty {}
    )*};
}

device_copy!([] u8, [] u16, [] u32, [] u64, [] u128, [] usize, [] i8, [] i16, [] i32, [] i64, [] i128, [] isize);
device_copy!([] f32, [] f64, [] bool, [] char, [] (), [T: DeviceCopy, const N: usize] [T; N]);
device_copy!([A: DeviceCopy, B: DeviceCopy] (A, B), [A: DeviceCopy, B: DeviceCopy, C: DeviceCopy] (A, B, C));
device_copy!([T: DeviceCopy] Option<T>, [T] cust::memory::DevicePointer<T>, [T] std::marker::PhantomData<T>);
