//! The output of a `#[buffered]` loop.

use std::cell::Cell;
use std::io::{IsTerminal, Write};
use std::sync::LazyLock;

use super::{Argument, Text, format};

const BLOCK_BYTES: usize = 8192;

/// Writes to standard output in blocks, and the rest when it is dropped. A terminal gets each print at once.
#[derive(Default)]
pub struct Buffered(Cell<Vec<u8>>);

impl Buffered {
    /// `print!`.
    pub fn print(&self, text: std::fmt::Arguments<'_>) {
        let mut bytes = self.0.take();
        bytes.write_fmt(text).expect("a formatting trait returned an error");
        self.keep(bytes);
    }

    /// `printf!`.
    pub fn printf(&self, template: impl Text, arguments: &[Argument]) -> i32 {
        let text = format(&template.to_bytes(), arguments);
        let mut bytes = self.0.take();
        bytes.extend_from_slice(&text);
        self.keep(bytes);
        text.len() as i32
    }

    fn keep(&self, mut bytes: Vec<u8>) {
        static IS_WATCHED: LazyLock<bool> = LazyLock::new(|| std::io::stdout().is_terminal());
        if bytes.len() >= BLOCK_BYTES || *IS_WATCHED {
            write(&bytes);
            bytes.clear();
        }
        self.0.set(bytes);
    }
}

impl Drop for Buffered {
    fn drop(&mut self) {
        write(self.0.get_mut());
    }
}

/// As with C's `printf`, the program goes on if it cannot write.
fn write(bytes: &[u8]) {
    let _ = std::io::stdout().write_all(bytes);
}

/// What the print macros become in a `#[buffered]` loop.
#[doc(hidden)]
#[macro_export]
macro_rules! __buffered {
    ($out:ident, println,) => { $out.print(::core::format_args!("\n")) };
    ($out:ident, print, $($text:tt)*) => { $out.print(::core::format_args!($($text)*)) };
    ($out:ident, println, $($text:tt)*) => { $out.print(::core::format_args!("{}\n", ::core::format_args!($($text)*))) };
    ($out:ident, printf, $format:expr $(, $argument:expr)* $(,)?) => {
        $out.printf($format, &[$($crate::printf::Argument::from($argument)),*])
    };
}
