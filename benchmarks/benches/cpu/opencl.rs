//! As much of OpenCL as it takes to time kernels on PoCL. The library is loaded at run time.

use std::ffi::{CString, c_char, c_void};
use std::path::PathBuf;
use std::ptr::{null, null_mut};

use libloading::Library;

use crate::Result;

const HOW_TO_INSTALL: &str = "\
Install PoCL in one of these ways:
    micromamba create -n pocl -c conda-forge pocl && micromamba activate pocl
    apt-get install pocl-opencl-icd
Outside an active environment, set CUPORT_OPENCL to its lib/libOpenCL.so.1.";

const PLATFORM_NAME: u32 = 0x0902;
const PLATFORM_VERSION: u32 = 0x0901;
const DEVICE_TYPE_CPU: u64 = 1 << 1;
const QUEUE_PROFILING_ENABLE: u64 = 1 << 1;
const MEM_COPY_HOST_PTR: u64 = 1 << 5;
const PROGRAM_BUILD_LOG: u32 = 0x1183;
const PROFILING_COMMAND_START: u32 = 0x1282;
const PROFILING_COMMAND_END: u32 = 0x1283;

type Handle = *mut c_void;

/// Calls a function of the library, and gives its result.
macro_rules! call {
    ($library:expr, $name:ident($($value:expr => $ty:ty),*) -> $result:ty) => {{
        // SAFETY: each use spells the signature in `CL/cl.h`, and passes live handles and buffers.
        unsafe { $library.get::<unsafe extern "C" fn($($ty),*) -> $result>(stringify!($name))?($($value),*) }
    }};
}

/// Calls a function that returns a status.
macro_rules! checked {
    ($library:expr, $name:ident($($value:expr => $ty:ty),*)) => {
        check(stringify!($name), call!($library, $name($($value => $ty),*) -> i32))
    };
}

/// Calls a function that returns an object, and takes a place for its status last.
macro_rules! create {
    ($library:expr, $name:ident($($value:expr => $ty:ty),*)) => {{
        let mut status = 0;
        let object = call!($library, $name($($value => $ty,)* &mut status => *mut i32) -> Handle);
        check(stringify!($name), status).map(|()| object)
    }};
}

fn check(function: &str, status: i32) -> Result<()> {
    if status == 0 { Ok(()) } else { Err(format!("{function} failed with status {status}").into()) }
}

fn text(bytes: &[u8]) -> String {
    String::from_utf8_lossy(bytes).trim_end_matches('\0').into()
}

/// An array on the device. Like the other objects, it lasts until the process ends.
#[derive(Clone, Copy)]
pub struct Memory {
    handle: Handle,
    bytes: usize,
}

/// An argument of a kernel.
#[derive(Clone, Copy)]
pub enum Argument {
    Int(usize),
    Float(f32),
    Array(Memory),
}

/// A kernel with its arguments, and the shape that CUDA would give it.
pub struct Launch {
    kernel: Handle,
    grid: [usize; 2],
    block: [usize; 2],
}

/// PoCL's CPU device, with one program built for it.
pub struct Pocl {
    library: Library,
    context: Handle,
    queue: Handle,
    program: Handle,
    /// What the platform says of itself.
    pub version: String,
}

impl Pocl {
    /// Finds PoCL and builds `source`.
    pub fn open(source: &str) -> Result<Pocl> {
        let mut causes = String::new();
        for path in libraries() {
            match find_platform(&path) {
                Ok((library, platform)) => return Pocl::build(library, platform, source),
                Err(cause) => causes += &format!("    {}: {cause}\n", path.display()),
            }
        }
        Err(format!("PoCL was not found.\n{causes}{HOW_TO_INSTALL}").into())
    }

    fn build(library: Library, platform: Handle, source: &str) -> Result<Pocl> {
        let (mut device, source) = (null_mut(), CString::new(source)?);
        checked!(library, clGetDeviceIDs(platform => Handle, DEVICE_TYPE_CPU => u64, 1 => u32,
            &mut device => *mut Handle, null_mut() => *mut u32))?;
        let context = create!(library, clCreateContext(null() => *const isize, 1 => u32,
            &device => *const Handle, null_mut() => Handle, null_mut() => Handle))?;
        let queue = create!(library,
            clCreateCommandQueue(context => Handle, device => Handle, QUEUE_PROFILING_ENABLE => u64))?;
        let program = create!(library, clCreateProgramWithSource(context => Handle, 1 => u32,
            &source.as_ptr() => *const *const c_char, null() => *const usize))?;
        let built = checked!(library, clBuildProgram(program => Handle, 1 => u32, &device => *const Handle,
            c"".as_ptr() => *const c_char, null_mut() => Handle, null_mut() => Handle));
        if let Err(cause) = built {
            let mut log = vec![0; 1 << 16];
            checked!(library, clGetProgramBuildInfo(program => Handle, device => Handle, PROGRAM_BUILD_LOG => u32,
                log.len() => usize, log.as_mut_ptr() => *mut u8, null_mut() => *mut usize))?;
            return Err(format!("{cause}\n{}", text(&log)).into());
        }
        let version = platform_text(&library, platform, PLATFORM_VERSION)?;
        Ok(Pocl { library, context, queue, program, version })
    }

    /// A copy of `values` on the device.
    pub fn upload<T: Copy>(&self, values: &[T]) -> Result<Memory> {
        let bytes = size_of_val(values);
        let handle = create!(self.library, clCreateBuffer(self.context => Handle, MEM_COPY_HOST_PTR => u64,
            bytes => usize, values.as_ptr() => *const T))?;
        Ok(Memory { handle, bytes })
    }

    /// The 32-bit words of an array, once earlier kernels have finished.
    pub fn download(&self, memory: Memory) -> Result<Vec<u32>> {
        let mut words = vec![0; memory.bytes / 4];
        checked!(self.library, clEnqueueReadBuffer(self.queue => Handle, memory.handle => Handle, 1 => u32,
            0 => usize, words.len() * 4 => usize, words.as_mut_ptr() => *mut u32, 0 => u32,
            null() => *const Handle, null_mut() => *mut Handle))?;
        Ok(words)
    }

    /// Prepares a grid of blocks.
    pub fn launch(
        &self,
        name: &str,
        grid: [usize; 2],
        block: [usize; 2],
        with: &[Argument],
    ) -> Result<Launch> {
        let name = CString::new(name)?;
        let kernel =
            create!(self.library, clCreateKernel(self.program => Handle, name.as_ptr() => *const c_char))?;
        for (position, argument) in with.iter().enumerate() {
            let bytes = match *argument {
                Argument::Int(value) => i32::try_from(value)?.to_ne_bytes().to_vec(),
                Argument::Float(value) => value.to_ne_bytes().to_vec(),
                Argument::Array(memory) => memory.handle.expose_provenance().to_ne_bytes().to_vec(),
            };
            checked!(self.library, clSetKernelArg(kernel => Handle, position as u32 => u32, bytes.len() => usize,
                bytes.as_ptr() => *const u8))?;
        }
        Ok(Launch { kernel, grid, block })
    }

    /// Runs a launch, and gives the microseconds from its start to its end: queueing is left out.
    pub fn run(&self, &Launch { kernel, grid, block }: &Launch) -> Result<f64> {
        let (items, mut event) = ([grid[0] * block[0], grid[1] * block[1]], null_mut());
        checked!(self.library, clEnqueueNDRangeKernel(self.queue => Handle, kernel => Handle, 2 => u32,
            null() => *const usize, items.as_ptr() => *const usize, block.as_ptr() => *const usize, 0 => u32,
            null() => *const Handle, &mut event => *mut Handle))?;
        checked!(self.library, clFinish(self.queue => Handle))?;
        let mut nanoseconds = [0u64; 2];
        for (moment, time) in
            [PROFILING_COMMAND_START, PROFILING_COMMAND_END].into_iter().zip(&mut nanoseconds)
        {
            checked!(self.library, clGetEventProfilingInfo(event => Handle, moment => u32, 8 => usize,
                time => *mut u64, null_mut() => *mut usize))?;
        }
        checked!(self.library, clReleaseEvent(event => Handle))?;
        Ok((nanoseconds[1] - nanoseconds[0]) as f64 / 1e3)
    }
}

/// Where OpenCL's loader may be: as set, else in the active conda environment or the system's folders.
fn libraries() -> Vec<PathBuf> {
    const NAME: &str = "libOpenCL.so.1";
    if let Some(path) = std::env::var_os("CUPORT_OPENCL") {
        return vec![path.into()];
    }
    let in_conda =
        std::env::var_os("CONDA_PREFIX").map(|prefix| PathBuf::from(prefix).join("lib").join(NAME));
    in_conda.into_iter().chain([NAME.into()]).collect()
}

fn find_platform(path: &PathBuf) -> Result<(Library, Handle)> {
    // SAFETY: it is OpenCL's loader, whose initialisers are meant to run in any process.
    let library = unsafe { Library::new(path) }?;
    let (mut platforms, mut count) = ([null_mut(); 16], 0);
    checked!(library, clGetPlatformIDs(16 => u32, platforms.as_mut_ptr() => *mut Handle, &mut count => *mut u32))?;
    for platform in platforms.into_iter().take(count as usize) {
        if platform_text(&library, platform, PLATFORM_NAME)? == "Portable Computing Language" {
            return Ok((library, platform));
        }
    }
    Err("PoCL is not among its platforms".into())
}

fn platform_text(library: &Library, platform: Handle, what: u32) -> Result<String> {
    let mut bytes = [0; 1024];
    checked!(library, clGetPlatformInfo(platform => Handle, what => u32, bytes.len() => usize,
        bytes.as_mut_ptr() => *mut u8, null_mut() => *mut usize))?;
    Ok(text(&bytes))
}
