//! Finds, loads and calls one of NVIDIA's libraries.

use std::ffi::{OsString, c_void};
use std::path::PathBuf;
use std::sync::OnceLock;

use crate::{Failure, Outcome};

/// A shared library that is loaded at its first call, and never unloaded.
pub struct Library {
    /// Its file names, the preferred one first.
    files: &'static [&'static str],
    /// The PyPI package that holds it.
    package: &'static str,
    loaded: OnceLock<Outcome<libloading::Library>>,
}

impl Library {
    /// The first of `files` that is found. `package` is what to install if none is.
    pub const fn new(files: &'static [&'static str], package: &'static str) -> Self {
        Library { files, package, loaded: OnceLock::new() }
    }

    fn load(&self) -> Outcome<libloading::Library> {
        let folders = folders(self.package, |name| std::env::var_os(name));
        let paths = self.files.iter().flat_map(|file| folders.iter().map(move |folder| folder.join(file)));
        let mut cause = "is not installed".to_owned();
        for path in paths {
            // SAFETY: NVIDIA's libraries are made to be loaded at any time.
            match unsafe { libloading::Library::new(&path) } {
                Ok(library) => return Ok(library),
                Err(error) if path.is_file() => cause = format!("does not load ({error})"),
                Err(_) => {}
            }
        }
        Err(Failure::Missing(format!(
            "{} {cause}: install the CUDA toolkit or run `pip install {}`, or name its folder in CUPORT_LIBRARIES",
            self.files[0], self.package
        )))
    }

    /// Calls a function that returns a status, of which 0 is success.
    ///
    /// # Safety
    ///
    /// The arguments must have the function's C types, and meet its conditions.
    pub unsafe fn call(&self, name: &str, arguments: impl Arguments) -> Outcome {
        let library = self.loaded.get_or_init(|| self.load()).as_ref().map_err(Failure::clone)?;
        // SAFETY: the symbol is read as a plain address.
        let function = unsafe { library.get::<*const c_void>(name.as_bytes()) }.map_err(|_| {
            Failure::Missing(format!("the library has no `{name}`: install a newer {}", self.package))
        })?;
        // SAFETY: the caller vouches for the signature.
        match unsafe { arguments.pass_to(*function) } {
            0 => Ok(()),
            status => Err(Failure::Status(status, format!("`{name}` refused"))),
        }
    }
}

/// Where to look, in order. The empty path is the system loader's search.
fn folders(package: &str, variable: impl Fn(&str) -> Option<OsString>) -> Vec<PathBuf> {
    match variable("CUPORT_LIBRARIES").filter(|list| !list.is_empty()) {
        Some(list) => std::env::split_paths(&list).collect(),
        None => cuport::nvrtc::installed_folders(package.split('-').nth(1).unwrap_or_default(), variable),
    }
}

/// The arguments of a C function, as a tuple.
pub trait Arguments {
    /// Calls the function.
    ///
    /// # Safety
    ///
    /// It must take exactly these types, and return an enum.
    unsafe fn pass_to(self, function: *const c_void) -> u32;
}

macro_rules! tuples {
    () => {
        tuples!(@one);
    };
    ($first:ident $($rest:ident)*) => {
        tuples!(@one $first $($rest)*);
        tuples!($($rest)*);
    };
    (@one $($rest:ident)*) => {
        impl<$($rest: Copy),*> Arguments for ($($rest,)*) {
            #[allow(non_snake_case)]
            unsafe fn pass_to(self, function: *const c_void) -> u32 {
                let ($($rest,)*) = self;
                type Function<$($rest),*> = unsafe extern "C" fn($($rest),*) -> u32;
                // SAFETY: the caller vouches for the signature.
                unsafe { std::mem::transmute::<*const c_void, Function<$($rest),*>>(function)($($rest),*) }
            }
        }
    };
}

tuples!(A B C D E F G H I J K L M N O P Q R S T U V W);

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_missing_library_names_its_package() {
        let library = Library::new(&["libcuport-absent.so.1"], "nvidia-absent");
        // SAFETY: nothing is called.
        let cause = unsafe { library.call("anything", (0,)) }.unwrap_err().cause();
        assert!(
            cause.contains("libcuport-absent.so.1") && cause.contains("pip install nvidia-absent"),
            "{cause}"
        );
    }

    #[test]
    fn named_folders_are_the_only_ones() {
        let found = folders("nvidia-cublas", |name| (name == "CUPORT_LIBRARIES").then(|| "/a:/b".into()));
        assert_eq!(found, ["/a", "/b"].map(PathBuf::from));
    }
}
