//! What the ported CUDA sources of a Cargo project are reached through. `cuport translate` writes the calls.

use std::ffi::{CStr, c_void};
use std::fmt::Display;
use std::path::Path;

use cuport::call::Leaf;
use cuport::memory::{Ptr, RawPtr, sizeof};
use cuport::{Code, Device, Error, Launch, Result, Symbol};

use crate::address::{self, Loan};
use crate::cust::error::CudaResult;
use crate::cust::module::{Module, ModuleJitOption};

/// What stands where a project had the PTX of a source that is now ported. The source's stem follows.
const PLACEHOLDER: &str = "// cuport: ";

/// A ported kernel.
pub struct Kernel {
    /// Its name in C++, without namespaces.
    pub name: &'static str,
    /// Calls it.
    pub call: fn(&Arguments<'_>) -> Result<Launch>,
}

/// The port of a `.cu` file.
pub struct Source {
    /// The file's name without its extension.
    pub stem: &'static str,
    /// Its kernels.
    pub kernels: &'static [&'static Kernel],
    /// Its `__device__` and `__constant__` variables.
    pub variables: &'static [(&'static str, &'static Symbol)],
}

/// All of a package's. Its methods stand for `Module`'s constructors, and load other code as those do.
pub struct Modules(pub &'static [Source]);

#[expect(missing_docs, reason = "these are the names of `Module`'s constructors")]
impl Modules {
    fn with_stem(&self, stem: &[u8]) -> Option<Module> {
        self.0.iter().find(|source| source.stem.as_bytes() == stem).map(Module::ported)
    }

    pub fn from_cubin(&self, image: impl AsRef<[u8]>, options: &[ModuleJitOption]) -> CudaResult<Module> {
        let stem = image
            .as_ref()
            .strip_prefix(PLACEHOLDER.as_bytes())
            .and_then(|it| it.split(|&byte| byte == 0).next());
        stem.and_then(|stem| self.with_stem(stem))
            .map_or_else(|| Module::from_cubin(image.as_ref(), options), Ok)
    }

    pub fn from_fatbin(&self, image: impl AsRef<[u8]>, options: &[ModuleJitOption]) -> CudaResult<Module> {
        self.from_cubin(image, options)
    }

    pub fn from_ptx(&self, text: impl AsRef<str>, options: &[ModuleJitOption]) -> CudaResult<Module> {
        self.from_cubin(text.as_ref(), options)
    }

    pub fn from_ptx_cstr(&self, text: &CStr, options: &[ModuleJitOption]) -> CudaResult<Module> {
        self.from_cubin(text.to_bytes(), options)
    }

    pub fn from_str(&self, text: impl AsRef<str>) -> CudaResult<Module> {
        self.from_ptx(text, &[])
    }

    pub fn load_from_string(&self, text: &CStr) -> CudaResult<Module> {
        self.from_ptx_cstr(text, &[])
    }

    pub fn from_file(&self, path: impl AsRef<Path>) -> CudaResult<Module> {
        let ported = path.as_ref().file_stem().and_then(|stem| self.with_stem(stem.as_encoded_bytes()));
        ported.map_or_else(|| Module::from_file(path), Ok)
    }

    pub fn load_from_file(&self, path: &CStr) -> CudaResult<Module> {
        self.from_file(&*path.to_string_lossy())
    }
}

/// The untyped arguments of a launch.
pub struct Arguments<'a>(Given<'a>);

enum Given<'a> {
    Bytes(&'a [Vec<u8>]),
    Pointers(*mut *mut c_void),
}

impl<'a> Arguments<'a> {
    pub(crate) fn of_bytes(arguments: &'a [Vec<u8>]) -> Self {
        Arguments(Given::Bytes(arguments))
    }

    /// # Safety
    ///
    /// `list` must point to a pointer to each of the kernel's arguments.
    pub(crate) unsafe fn of_pointers(list: *mut *mut c_void) -> Self {
        Arguments(Given::Pointers(list))
    }

    /// The argument at a position, read as the driver would: from its first bytes. Addresses become checked pointers.
    pub fn get<T: Device>(&self, position: usize) -> Result<T> {
        let size = sizeof::<T>() as usize;
        let bytes = match self.0 {
            Given::Bytes(list) => list.get(position).and_then(|bytes| bytes.get(..size)),
            Given::Pointers(list) => {
                // SAFETY: the maker of the list vouched that the kernel's arguments are there.
                Some(unsafe { std::slice::from_raw_parts((*list.add(position)).cast(), size) })
            }
        };
        let short = || {
            Error::new(
                Code::INVALID_VALUE,
                format!("the kernel takes {size} bytes as argument {}", position + 1),
            )
        };
        let staged = address::staged(bytes.ok_or_else(short)?)?;
        let mut value = Ptr::<T>::from_raw(staged.ptr()).read();
        value.visit_leaves(&mut |leaf| {
            if let Leaf::Pointer(pointer) = leaf {
                *pointer = address::find(pointer.address()).unwrap_or(RawPtr::NULL);
            }
        });
        Ok(value)
    }
}

/// One call of a ported C function. Pointers cross as the integers that a port casts them from and to.
#[derive(Default)]
pub struct Call(Loan);

impl Call {
    /// A pointer argument. One into the host's own memory is good until the call is dropped.
    ///
    /// # Safety
    ///
    /// The function must use the pointer only as the C function was allowed to.
    pub unsafe fn argument(&mut self, pointer: *mut c_void) -> u64 {
        // SAFETY: the caller's promise.
        unsafe { self.0.pointer(pointer.expose_provenance() as u64) }.address()
    }

    /// A pointer that the function returned.
    pub fn result(&self, pointer: u64) -> *mut c_void {
        std::ptr::with_exposed_provenance_mut(address::export(RawPtr::from_address(pointer)) as usize)
    }
}

/// What a ported function gives for a result of type `T`.
pub trait Returned<T> {
    /// The result. Where the C function ended the process on an error, so does this.
    fn value(self) -> T;
}

impl<T> Returned<T> for T {
    fn value(self) -> T {
        self
    }
}

impl<T, E: Display> Returned<T> for std::result::Result<T, E> {
    fn value(self) -> T {
        self.unwrap_or_else(|error| {
            eprintln!("{error}");
            std::process::exit(1)
        })
    }
}
