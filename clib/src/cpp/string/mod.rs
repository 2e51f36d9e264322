//! `std::string`.

mod edit;
mod numbers;
mod search;

use std::borrow::Cow;
use std::ops::Index;

use cuport::Device;
use cuport::memory::{
    Access, Cell, Elements, Local, MemoryCell, Origin, Pointer, Ptr, PtrMut, RawPtr, ReadOnly, ReadWrite,
    text, zeroed,
};
use cuport::printf::{Text, format};

use super::errors::throw_standard;
use super::range::{Pointers, UpTo};
use super::vector::Vector;
use crate::Object;
use crate::c::heap::free;
use crate::support::{load_bytes, store_text};
pub use edit::StringEdit;
pub use numbers::{Numeral, parse_number, to_string};

/// As many characters as libstdc++ keeps within the object.
const LEAST_CAPACITY: u64 = 15;

/// Lends a `char` as text without allocating.
static EVERY_BYTE: [u8; 256] = {
    let (mut bytes, mut byte) = ([0; 256], 0);
    while byte < bytes.len() {
        bytes[byte] = byte as u8;
        byte += 1;
    }
    bytes
};

/// `std::string`.
#[derive(Clone, Copy, Debug, Device)]
#[storable(cell = CppStringCell)]
pub struct CppString {
    /// Empty, or the characters and a zero.
    bytes: Vector<i8>,
}

/// Anything that C++ adds to or finds in a string: a string, a C string or a `char`.
pub trait Characters {
    /// Its bytes.
    fn characters(&self) -> Cow<'_, [u8]>;

    /// The same where they lie, if it is a string.
    #[inline]
    fn in_place(&self) -> Option<&[Cell<u8>]> {
        None
    }
}

impl Characters for CppString {
    fn characters(&self) -> Cow<'_, [u8]> {
        load_bytes(self.bytes.data, self.bytes.len.saturating_sub(1)).into()
    }

    #[inline(always)]
    fn in_place(&self) -> Option<&[Cell<u8>]> {
        self.bytes.data.cast::<u8>().cells(self.bytes.len.saturating_sub(1) as usize).ok()
    }
}

impl Characters for i8 {
    #[inline]
    fn characters(&self) -> Cow<'_, [u8]> {
        EVERY_BYTE[usize::from(*self as u8)..][..1].into()
    }
}

impl Characters for Vec<u8> {
    fn characters(&self) -> Cow<'_, [u8]> {
        self.into()
    }
}

impl<T: Text + ?Sized> Characters for &T {
    fn characters(&self) -> Cow<'_, [u8]> {
        self.to_bytes()
    }
}

impl<A> Characters for Pointer<i8, A> {
    fn characters(&self) -> Cow<'_, [u8]> {
        self.to_bytes()
    }
}

impl Text for CppString {
    fn prefix(&self, limit: usize) -> Cow<'_, [u8]> {
        self.characters().prefix(limit).into_owned().into()
    }
}

/// The `count` characters at a pointer, zeros too.
#[track_caller]
pub fn characters(start: Ptr<i8>, count: u64) -> Vec<u8> {
    load_bytes(start, count)
}

impl Vector<i8> {
    fn of_text(characters: &[u8]) -> Self {
        let count = characters.len() as u64;
        let mut bytes = Vector::with_capacity(count.max(LEAST_CAPACITY) + 1);
        store_text(bytes.data, characters);
        bytes.len = count + 1;
        bytes
    }
}

impl CppString {
    /// A string of these characters.
    pub fn new(text: impl Characters) -> Self {
        Self::of_bytes(&text.characters())
    }

    fn of_bytes(characters: &[u8]) -> Self {
        if characters.is_empty() { zeroed() } else { CppString { bytes: Vector::of_text(characters) } }
    }

    /// `string(count, character)`.
    pub fn repeat(count: u64, character: i8) -> Self {
        let string = Local::<CppString>::zeroed();
        string.resize(count, character);
        string.get()
    }

    /// `left + right`.
    pub fn concat(left: impl Characters, right: impl Characters) -> Self {
        Self::new([left.characters(), right.characters()].concat())
    }
}

impl Object for CppString {
    fn copy(source: Ptr<Self>) -> Self {
        Self::new(source.read())
    }

    fn take(source: PtrMut<Self>) -> Self {
        let string = source.read();
        source.write(zeroed());
        string
    }

    fn destroy(this: PtrMut<Self>) {
        free(this.bytes.data());
    }
}

/// `compare`: the difference of the first bytes that differ, or else of the lengths.
#[inline]
pub fn compare_text(left: impl Characters, right: impl Characters) -> i32 {
    fn compare<T>(left: &[T], right: &[T], byte: impl Fn(&T) -> u8) -> i32 {
        let mut differences = left.iter().zip(right).map(|(a, b)| i32::from(byte(a)) - i32::from(byte(b)));
        let lengths = (left.len() as i64 - right.len() as i64).clamp(i32::MIN.into(), i32::MAX.into());
        differences.find(|&difference| difference != 0).unwrap_or(lengths as i32)
    }
    match (left.in_place(), right.in_place()) {
        (Some(left), Some(right)) => compare(left, right, MemoryCell::get),
        _ => compare(&left.characters(), &right.characters(), |&byte| byte),
    }
}

impl<A: Access> CppStringCell<A> {
    /// `size()`.
    pub fn len(&self) -> u64 {
        self.bytes.len().saturating_sub(1)
    }

    /// `capacity()`.
    pub fn capacity(&self) -> u64 {
        self.bytes.capacity().saturating_sub(1).max(LEAST_CAPACITY)
    }

    /// `empty()`.
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// `c_str()`.
    pub fn c_str(&self) -> Ptr<i8> {
        if self.bytes.is_empty() { text("") } else { self.bytes.data().cast_const() }
    }

    /// `begin()`.
    pub fn begin(&self) -> PtrMut<i8> {
        self.c_str().cast_mut()
    }

    /// `end()`.
    pub fn end(&self) -> PtrMut<i8> {
        self.begin() + self.len()
    }

    /// Pointers to the characters that it has now.
    pub fn elements(&self) -> Pointers<i8, ReadOnly> {
        self.c_str().up_to(self.end().cast_const())
    }

    /// The same, to change them.
    pub fn elements_mut(&self) -> Pointers<i8, ReadWrite> {
        self.begin().up_to(self.end())
    }

    /// A pointer to the last character.
    pub fn back(&self) -> PtrMut<i8> {
        self.end() - 1
    }

    /// A pointer to a character that must exist.
    #[track_caller]
    pub fn at(&self, index: u64) -> PtrMut<i8> {
        if index >= self.len() {
            let message =
                format!("basic_string::at: __n (which is {index}) >= this->size() (which is {})", self.len());
            throw_standard("out_of_range", &message);
        }
        self.begin() + index
    }

    /// How many of `count` characters from `start` exist.
    #[track_caller]
    fn available(&self, start: u64, count: u64, operation: &str) -> u64 {
        let len = self.len();
        if start > len {
            let message = format!(
                "basic_string::{operation}: __pos (which is {start}) > this->size() (which is {len})"
            );
            throw_standard("out_of_range", &message);
        }
        count.min(len - start)
    }

    /// `substr(start, count)`.
    #[track_caller]
    pub fn substr(&self, start: u64, count: u64) -> CppString {
        CppString::new(characters(self.c_str() + start, self.available(start, count, "substr")))
    }
}

impl<A: Access> Index<usize> for CppStringCell<A> {
    type Output = Cell<i8, A>;

    fn index(&self, index: usize) -> &Cell<i8, A> {
        Pointer::<i8, A>::from_raw(self.origin()).cell_at(index)
    }
}

impl<A: Access> Origin for CppStringCell<A> {
    fn origin(&self) -> RawPtr {
        self.c_str().raw()
    }
}

impl<A: Access> Elements for CppStringCell<A> {
    type Element = i8;
    type Access = A;

    fn first_element(&self, _: RawPtr) -> Pointer<i8, A> {
        Pointer::from_raw(self.origin())
    }
}

/// What `at` says of a bad index.
pub fn range_message(container: impl Text, index: u64, size: u64) -> CppString {
    let template: &[u8] = match &*container.to_bytes() {
        b"array" => b"array::at: __n (which is %zu) >= _Nm (which is %zu)",
        b"deque" => b"deque::_M_range_check: __n (which is %zu)>= this->size() (which is %zu)",
        b"string_view" => b"basic_string_view::substr: __pos (which is %zu) > __size (which is %zu)",
        _ => b"vector::_M_range_check: __n (which is %zu) >= this->size() (which is %zu)",
    };
    CppString::new(format(template, &[index.into(), size.into()]))
}
