//! The kernel language: numeric bounds, closures, and what the macros' output calls.

mod closure;
mod float;
mod indexes;
mod integer;
pub(crate) mod kernel;
#[doc(hidden)]
pub mod namesakes;
mod number;
#[doc(hidden)]
pub mod operators;
#[doc(hidden)]
pub mod places;
mod progression;
mod shared_variables;
#[doc(hidden)]
pub mod twins;
#[doc(hidden)]
pub mod wrapping;

pub use closure::Closure;
#[doc(hidden)]
pub use cuport_macros::mark_the_called_function_with_device;
pub use float::{Float, FloatMethods};
pub use integer::{Integer, IntegerMethods};
pub(crate) use kernel::ParameterType;
#[doc(hidden)]
pub use kernel::launch;
pub use number::{Arithmetic, Number, NumberMethods};
pub use progression::{Halving, Progression};
pub use shared_variables::shared;
#[doc(hidden)]
pub use shared_variables::shared_here;

/// `panic!` in device code.
#[doc(hidden)]
#[macro_export]
macro_rules! __device_panic {
    ($($format:tt)*) => {
        $crate::lang::fail(::std::format_args!($($format)*), ::std::file!(), ::std::line!())
    };
}

/// `print!` in device code.
#[doc(hidden)]
#[macro_export]
macro_rules! __device_print {
    ($($format:tt)*) => {
        $crate::cpu::print(::std::format!($($format)*).as_bytes())
    };
}

/// `println!` in device code.
#[doc(hidden)]
#[macro_export]
macro_rules! __device_println {
    () => {
        $crate::cpu::print(b"\n")
    };
    ($($format:tt)*) => {
        $crate::cpu::print((::std::format!($($format)*) + "\n").as_bytes())
    };
}

/// Stops the kernel with a failed assertion.
#[doc(hidden)]
#[cold]
#[track_caller]
pub fn fail(message: std::fmt::Arguments<'_>, file: &str, line: u32) -> ! {
    crate::cpu::fail(crate::FaultKind::Assertion {
        message: message.to_string(),
        place: format!("{file}:{line}"),
    })
}
