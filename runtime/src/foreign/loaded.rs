//! A foreign kernel in the driver's hands, and its launch.

use std::ffi::{c_int, c_void};
use std::ptr::null_mut;
use std::sync::OnceLock;

use super::Call;
use super::module::needs_gpu;
use crate::Dim3;
use crate::device::DeviceHandle;
use crate::driver::{CUfunction, CUresult, CUstream, Driver, call};
use crate::error::{Code, Error, Result};
use crate::launch::Geometry;

const MAX_DYNAMIC_SHARED_BYTES: c_int = 8;

type GetParameter = unsafe extern "C" fn(CUfunction, usize, *mut usize, *mut usize) -> CUresult;

/// A call whose kernel is loaded and whose arguments fit it.
pub(crate) struct Ready {
    driver: &'static Driver,
    function: CUfunction,
    arguments: Vec<Vec<u8>>,
    /// The target, the source and the length of each copy that comes first.
    uniforms: Vec<(u64, u64, usize)>,
}

impl Ready {
    pub fn new(call: &Call, device: DeviceHandle) -> Result<Ready> {
        let gpu = device.0.gpu().ok_or_else(|| needs_gpu(call.name))?;
        let (module, driver) = (call.module.on(device)?, gpu.enter()?);
        let function = module.function(driver, call.name)?;
        let arguments = call.arguments.clone()?;
        if let Some(sizes) = parameter_sizes(function) {
            let given: Vec<usize> = arguments.iter().map(Vec::len).collect();
            let covers =
                given.len() >= sizes.len() && given.iter().zip(&sizes).all(|(given, size)| given >= size);
            if !covers || (call.is_typed && given != sizes) {
                let cause =
                    format!("kernel `{}` takes arguments of {sizes:?} bytes, not {given:?}", call.name);
                return Err(Error::new(Code::INVALID_VALUE, cause));
            }
        }
        let mut uniforms = Vec::new();
        for (name, symbol) in call.module.uniforms {
            let (target, bytes) = module.variable(driver, name)?;
            let source = device.as_current(|| symbol.locate())?.device_slot();
            let source = source.filter(|_| symbol.size() == bytes).ok_or_else(|| {
                Error::new(
                    Code::INVALID_SYMBOL,
                    format!("`{name}` has {bytes} bytes, and its static has not"),
                )
            })?;
            uniforms.push((target, source.device_address, bytes));
        }
        Ok(Ready { driver, function, arguments, uniforms })
    }

    /// The GPU's context must be current.
    pub fn launch(&self, geometry: Geometry, stream: CUstream) -> Result<()> {
        let (Ready { driver, function, .. }, Geometry { grid: g, block: b, .. }) = (self, geometry);
        let shared = geometry.shared_bytes as u32;
        if shared > self.attribute(MAX_DYNAMIC_SHARED_BYTES)? as u32 {
            // SAFETY: the function is loaded.
            unsafe {
                call!(driver, cuFuncSetAttribute(*function, MAX_DYNAMIC_SHARED_BYTES, shared as c_int))
            }?;
        }
        for &(target, source, bytes) in &self.uniforms {
            // SAFETY: both variables have this length, and live until the process ends.
            unsafe { call!(driver, cuMemcpyAsync(target, source, bytes, stream)) }?;
        }
        let mut list: Vec<*mut c_void> =
            self.arguments.iter().map(|it| it.as_ptr().cast_mut().cast()).collect();
        let list = list.as_mut_ptr();
        // SAFETY: the driver only copies the arguments, for which the maker of the call vouched.
        unsafe {
            if geometry.is_cooperative {
                return call!(
                    driver,
                    cuLaunchCooperativeKernel(*function, g.x, g.y, g.z, b.x, b.y, b.z, shared, stream, list)
                );
            }
            call!(
                driver,
                cuLaunchKernel(*function, g.x, g.y, g.z, b.x, b.y, b.z, shared, stream, list, null_mut())
            )
        }
    }

    pub fn attribute(&self, number: c_int) -> Result<i32> {
        let mut value = 0;
        // SAFETY: the function is loaded, and the pointer is to a live integer.
        unsafe { call!(self.driver, cuFuncGetAttribute(&mut value, number, self.function)) }?;
        Ok(value)
    }

    pub fn blocks_per_multiprocessor(&self, block: Dim3, shared_bytes: usize) -> Result<u32> {
        let (mut blocks, threads) = (0, block.count() as c_int);
        // SAFETY: the function is loaded, and the pointer is to a live integer.
        unsafe {
            call!(
                self.driver,
                cuOccupancyMaxActiveBlocksPerMultiprocessor(
                    &mut blocks,
                    self.function,
                    threads,
                    shared_bytes
                )
            )
        }?;
        Ok(blocks.unsigned_abs())
    }
}

/// None with a driver for CUDA 12.3 or earlier, which does not tell.
fn parameter_sizes(function: CUfunction) -> Option<Vec<usize>> {
    static ENTRY: OnceLock<Option<GetParameter>> = OnceLock::new();
    // SAFETY: the type is that of the symbol in `cuda.h`.
    let get = (*ENTRY.get_or_init(|| unsafe { Driver::get().ok()?.optional("cuFuncGetParamInfo") }))?;
    let size = |index| {
        let (mut offset, mut size) = (0, 0);
        // SAFETY: the function is loaded, and the pointers are to live integers. An index past the end is an error.
        (unsafe { get(function, index, &mut offset, &mut size) }.0 == 0).then_some(size)
    };
    Some((0..).map_while(size).collect())
}
