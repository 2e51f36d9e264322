//! Declarations in the style of c2rust.
#![allow(non_camel_case_types, non_upper_case_globals, dead_code)]

use std::ffi::{c_char, c_float, c_int, c_uint, c_ulong, c_void};

pub type size_t = c_ulong;
pub type cudaError_t = c_uint;
pub type cudaMemcpyKind = c_uint;
pub type cudaStream_t = *mut c_void;
pub const cudaMemcpyHostToDevice: cudaMemcpyKind = 1;
pub const cudaMemcpyDeviceToHost: cudaMemcpyKind = 2;

#[derive(Copy, Clone)]
#[repr(C)]
pub struct dim3(pub c_uint, pub c_uint, pub c_uint);

#[link(name = "vectors", kind = "static")]
extern "C" {
    pub fn launchSaxpy(n: c_int, a: c_float, x: *const c_float, y: *mut c_float, stream: cudaStream_t);
    pub fn sum_on_device(begin: *const c_float, end: *const c_float, sum: *mut c_float) -> c_int;
    pub fn zeros(count: c_int) -> *mut c_float;
    pub fn negate();
}

#[link(name = "cudart")]
extern "C" {
    pub fn cudaMalloc(_: *mut *mut c_void, _: size_t) -> cudaError_t;
    pub fn cudaMemcpy(_: *mut c_void, _: *const c_void, _: size_t, _: cudaMemcpyKind) -> cudaError_t;
    /// Frees.
    #[link_name = "cudaFree"]
    pub fn release(_: *mut c_void) -> cudaError_t;
    pub fn cudaStreamCreate(_: *mut cudaStream_t) -> cudaError_t;
    pub fn cudaLaunchKernel(_: *const c_void, _: dim3, _: dim3, _: *mut *mut c_void, _: size_t, _: cudaStream_t) -> cudaError_t;
    pub fn cudaGetErrorString(_: cudaError_t) -> *const c_char;
    pub fn cudaIpcOpenMemHandle() -> cudaError_t;
    pub fn strlen(_: *const c_char) -> size_t;
}
