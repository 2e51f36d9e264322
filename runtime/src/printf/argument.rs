//! What can be passed to a C format.

use std::borrow::Cow;

use super::Decimal;
use crate::memory::{Fault, FnPtr, MemoryCell, Pointer, Ptr, RawPtr, fault};

/// A C string: a literal, or a pointer to characters that end with a zero.
pub trait Text {
    /// At most `limit` bytes, without the zero. A pointer that leaves its allocation first is a fault.
    fn prefix(&self, limit: usize) -> Cow<'_, [u8]>;

    /// All its bytes, without the zero.
    #[track_caller]
    fn to_bytes(&self) -> Cow<'_, [u8]> {
        self.prefix(usize::MAX)
    }
}

impl Text for [u8] {
    fn prefix(&self, limit: usize) -> Cow<'_, [u8]> {
        Cow::Borrowed(&self[..self.iter().take(limit).take_while(|&&byte| byte != 0).count()])
    }
}

impl<const N: usize> Text for [u8; N] {
    fn prefix(&self, limit: usize) -> Cow<'_, [u8]> {
        self.as_slice().prefix(limit)
    }
}

impl Text for str {
    fn prefix(&self, limit: usize) -> Cow<'_, [u8]> {
        self.as_bytes().prefix(limit)
    }
}

impl Text for std::ffi::CStr {
    fn prefix(&self, limit: usize) -> Cow<'_, [u8]> {
        self.to_bytes_with_nul().prefix(limit)
    }
}

impl<T: Text + ?Sized> Text for &T {
    #[track_caller]
    fn prefix(&self, limit: usize) -> Cow<'_, [u8]> {
        (**self).prefix(limit)
    }
}

impl<T, A> Text for Pointer<T, A> {
    #[track_caller]
    fn prefix(&self, limit: usize) -> Cow<'_, [u8]> {
        match read_text(self.raw(), limit) {
            Ok(bytes) => Cow::Owned(bytes),
            Err(cause) => fault(cause),
        }
    }
}

fn read_text(start: RawPtr, limit: usize) -> Result<Vec<u8>, Fault> {
    let bytes = Ptr::<u8>::from_raw(start);
    let cells = bytes.cells(start.remaining().min(limit))?;
    let text: Vec<u8> = cells.iter().map(MemoryCell::get).take_while(|&byte| byte != 0).collect();
    if text.len() == cells.len() && text.len() < limit {
        bytes.cells(text.len() + 1)?;
    }
    Ok(text)
}

/// One of C's variable arguments, promoted.
#[derive(Clone, Debug)]
pub enum Argument<'a> {
    /// An integer, sign-extended if its type is signed.
    Integer(u64),
    /// A floating-point number.
    Float(f64),
    /// A `long double`.
    Decimal(Box<Decimal>),
    /// A string whose bytes are at hand.
    Text(Cow<'a, [u8]>),
    /// A pointer, which `%s` reads through.
    Pointer(RawPtr),
    /// What a GPU recorded.
    Recorded {
        /// The bits of the number or address.
        bits: u64,
        /// What `%s` prints.
        text: &'a [u8],
    },
}

impl Argument<'_> {
    /// Its bits, as an integer conversion takes them.
    pub fn integer(&self) -> u64 {
        match self {
            Argument::Integer(bits) | Argument::Recorded { bits, .. } => *bits,
            Argument::Float(value) => value.to_bits(),
            Argument::Decimal(value) => value.nearest.to_bits(),
            Argument::Text(bytes) => bytes.as_ptr().addr() as u64,
            Argument::Pointer(pointer) => pointer.address(),
        }
    }

    pub(super) fn float(&self) -> f64 {
        f64::from_bits(self.integer())
    }

    pub(super) fn text(&self, limit: usize) -> Cow<'_, [u8]> {
        const NULL: &[u8] = b"(null)";
        let pointer = match self {
            Argument::Text(bytes) => return bytes.prefix(limit),
            Argument::Recorded { text, .. } => return text.prefix(limit),
            Argument::Pointer(pointer) => *pointer,
            _ => RawPtr::from_address(self.integer()),
        };
        if pointer.is_null() {
            return Cow::Borrowed(if limit < NULL.len() { b"" } else { NULL });
        }
        Cow::Owned(read_text(pointer, limit).unwrap_or_else(|cause| fault(cause)))
    }
}

macro_rules! numbers {
    ($variant:ident($promoted:ty): $($ty:ty),*) => {$(
        impl From<$ty> for Argument<'_> {
            fn from(value: $ty) -> Self {
                Argument::$variant(value as $promoted)
            }
        }
    )*};
}

numbers!(Integer(u64): bool, char, i8, i16, i32, i64, isize, u8, u16, u32, u64, usize);
numbers!(Float(f64): f32, f64);

impl<'a, T: Text + ?Sized> From<&'a T> for Argument<'a> {
    fn from(text: &'a T) -> Self {
        Argument::Text(text.to_bytes())
    }
}

impl<T, A> From<Pointer<T, A>> for Argument<'_> {
    fn from(pointer: Pointer<T, A>) -> Self {
        Argument::Pointer(pointer.raw())
    }
}

impl<F> From<FnPtr<F>> for Argument<'_> {
    fn from(function: FnPtr<F>) -> Self {
        Argument::Integer(function.address())
    }
}
