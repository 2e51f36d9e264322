//! Kernels, the shapes of their launches, and `launch!`.

use std::marker::PhantomData;

use cuport::{Backend, DeviceHandle, Dim3, Launch, foreign};

use super::context::{CacheConfig, SharedMemoryConfig};
use super::device::DeviceAttribute;
use super::error::{CudaError, CudaResult};
use super::module::Module;
use super::stream::Stream;
use crate::bridge::{Arguments, Kernel};

macro_rules! shapes {
    ($($name:ident)*) => {$(
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub struct $name { pub x: u32, pub y: u32, pub z: u32 }

        impl $name {
            pub fn x(x: u32) -> Self { Self::xyz(x, 1, 1) }
            pub fn xy(x: u32, y: u32) -> Self { Self::xyz(x, y, 1) }
            pub fn xyz(x: u32, y: u32, z: u32) -> Self { Self { x, y, z } }
        }

        impl From<u32> for $name {
            fn from(x: u32) -> Self { Self::x(x) }
        }

        impl From<(u32, u32)> for $name {
            fn from((x, y): (u32, u32)) -> Self { Self::xy(x, y) }
        }

        impl From<(u32, u32, u32)> for $name {
            fn from((x, y, z): (u32, u32, u32)) -> Self { Self::xyz(x, y, z) }
        }

        impl From<&$name> for $name {
            fn from(shape: &$name) -> Self { *shape }
        }

        impl From<$name> for Dim3 {
            fn from(shape: $name) -> Dim3 { Dim3::new(shape.x, shape.y, shape.z) }
        }
    )*};
}

shapes!(GridSize BlockSize);

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum FunctionAttribute {
    MaxThreadsPerBlock,
    SharedMemorySizeBytes,
    ConstSizeBytes,
    LocalSizeBytes,
    NumRegisters,
    PtxVersion,
    BinaryVersion,
}

pub struct Function<'a>(Target, PhantomData<&'a Module>);

pub(super) enum Target {
    Ported(&'static Kernel),
    Foreign(&'static foreign::Module, &'static str),
}

impl Function<'_> {
    pub(super) fn new(target: Target) -> CudaResult<Self> {
        if let Target::Foreign(module, name) = target {
            module.expect_kernel(name)?;
        }
        Ok(Function(target, PhantomData))
    }

    /// # Safety
    ///
    /// A foreign kernel is launched only with arguments that it is safe with.
    unsafe fn call(&self, arguments: Vec<Vec<u8>>) -> cuport::Result<Launch> {
        match self.0 {
            Target::Ported(kernel) => (kernel.call)(&Arguments::of_bytes(&arguments)),
            // SAFETY: the caller's promise.
            Target::Foreign(module, name) => Ok(unsafe { module.call_untyped(name, arguments) }),
        }
    }

    /// A call to ask questions of, with zeros for the arguments of any kernel.
    fn specimen(&self) -> cuport::Result<Launch> {
        // SAFETY: it is never launched.
        unsafe { self.call(vec![vec![0; 4096]; 64]) }
    }

    /// On the CPU, the limit of threads is the device's, and the rest are 0.
    pub fn get_attribute(&self, attribute: FunctionAttribute) -> CudaResult<i32> {
        match self.specimen()?.attribute(attribute as i32)? {
            None if attribute == FunctionAttribute::MaxThreadsPerBlock => {
                Ok(DeviceHandle::current()?.attribute(DeviceAttribute::MaxThreadsPerBlock as i32)?)
            }
            value => Ok(value.unwrap_or(0)),
        }
    }

    /// A hint, which is not followed.
    pub fn set_cache_config(&mut self, _: CacheConfig) -> CudaResult<()> {
        Ok(())
    }

    /// Current GPUs have one bank size.
    pub fn set_shared_memory_config(&mut self, _: SharedMemoryConfig) -> CudaResult<()> {
        Ok(())
    }

    pub fn max_active_blocks_per_multiprocessor(
        &self,
        block: BlockSize,
        shared_bytes: usize,
    ) -> CudaResult<u32> {
        Ok(self.specimen()?.shared_bytes(shared_bytes).blocks_per_multiprocessor(block)?)
    }

    /// The grid that fills the device, and the largest block among those that put most threads on a multiprocessor.
    pub fn suggested_launch_configuration(
        &self,
        shared_bytes: usize,
        limit: BlockSize,
    ) -> CudaResult<(u32, u32)> {
        let device = DeviceHandle::current()?;
        let most = self.get_attribute(FunctionAttribute::MaxThreadsPerBlock)? as u32;
        let most =
            Some(limit.x * limit.y * limit.z).filter(|limit| (1..most).contains(limit)).unwrap_or(most);
        // A ported kernel is compiled for each shape that it is asked about, and fits the largest.
        let is_searched = matches!(self.0, Target::Foreign(..)) && device.backend() != Backend::Cpu;
        let smaller = (1..most.div_ceil(32)).filter(|_| is_searched).map(|warps| 32 * warps);
        let sizes = smaller.chain([most]).map(|threads| {
            Ok((self.max_active_blocks_per_multiprocessor(threads.into(), shared_bytes)?, threads))
        });
        let best = sizes
            .collect::<CudaResult<Vec<_>>>()?
            .into_iter()
            .max_by_key(|(blocks, threads)| blocks * threads);
        let (blocks, threads) = best.ok_or(CudaError::InvalidValue)?;
        Ok((blocks * device.properties()?.multiprocessors, threads))
    }

    /// What `launch!` calls.
    #[doc(hidden)]
    pub unsafe fn __launch(
        &self,
        (grid, block): (impl Into<GridSize>, impl Into<BlockSize>),
        shared_bytes: u32,
        stream: &Stream,
        arguments: Vec<Vec<u8>>,
    ) -> CudaResult<()> {
        // SAFETY: the caller vouches for the arguments.
        let launch = unsafe { self.call(arguments) }?;
        Ok(launch
            .shared_bytes(shared_bytes as usize)
            .on(stream.native())
            .launch(grid.into(), block.into())?)
    }
}

impl std::fmt::Debug for Function<'_> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let (Target::Ported(Kernel { name, .. }) | Target::Foreign(_, name)) = &self.0;
        write!(f, "Function({name})")
    }
}

/// The bytes of an argument.
#[doc(hidden)]
pub fn __bytes<T: Copy>(value: &T) -> Vec<u8> {
    let mut bytes = vec![0u8; size_of::<T>()];
    // SAFETY: both have the size of `T`.
    unsafe { bytes.as_mut_ptr().copy_from_nonoverlapping(std::ptr::from_ref(value).cast(), bytes.len()) };
    bytes
}

/// `launch!(kernel<<<grid, block, shared_bytes, stream>>>(arguments))`, where `kernel` is a `Function` or
/// `module.name`. It needs an `unsafe` block.
#[macro_export]
macro_rules! launch {
    ($module:ident . $name:ident <<<$grid:expr, $block:expr, $shared:expr, $stream:ident>>>($($argument:expr),* $(,)?)) => {
        match $module.get_function(stringify!($name)) {
            Ok(function) => $crate::launch!(function<<<$grid, $block, $shared, $stream>>>($($argument),*)),
            Err(error) => Err(error),
        }
    };
    ($function:ident <<<$grid:expr, $block:expr, $shared:expr, $stream:ident>>>($($argument:expr),* $(,)?)) => {
        $function.__launch(($grid, $block), $shared, &$stream, vec![$($crate::cust::function::__bytes(&$argument)),*])
    };
}
