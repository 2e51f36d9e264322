//! Writing to a stream.

use cuport::memory::{AnyPtr, Pointer, Ptr, PtrMut};
use cuport::printf::{Argument, Text, format};

use super::ios::{BADBIT, FAILBIT, Manipulator, action, flag};
use super::{IoStream, IoStreamCell};
use crate::c::channel::Channel;
use crate::c::long_double::LongDouble;
use crate::cpp::PointsTo;
use crate::cpp::string::{Characters, CppString, characters};

/// Fields stop growing here, so that a bad width cannot exhaust memory.
const MAX_WIDTH: i64 = 1 << 24;

/// What `<<` takes.
pub trait Insert {
    /// Writes it as the stream's format says.
    fn insert_into(self, stream: &IoStreamCell);
}

/// The output operations, which give a reference to the stream.
pub trait StreamOutput: PointsTo<IoStream> {
    /// `<< value`.
    fn put(self, value: impl Insert) -> PtrMut<IoStream> {
        let this = self.target();
        value.insert_into(&this);
        this
    }

    /// `<< pointer`.
    fn put_address(self, pointer: impl AnyPtr) -> PtrMut<IoStream> {
        let this = self.target();
        match pointer.to_raw().address() {
            0 => this.emit_field("", b"0"),
            address => this.emit_field("0x", format!("{address:x}").as_bytes()),
        }
        this
    }

    /// `<< source.rdbuf()`.
    fn put_rest_of(self, source: PtrMut<IoStream>) -> PtrMut<IoStream> {
        let this = self.target();
        match source.own_channel(|channel| channel.read(usize::MAX)).unwrap_or_default().as_slice() {
            [] => this.setstate(FAILBIT),
            bytes => this.emit(bytes),
        }
        this
    }

    /// `put(character)`.
    fn write_char(self, character: i8) -> PtrMut<IoStream> {
        let this = self.target();
        this.emit(&[character as u8]);
        this
    }

    /// `write(start, count)`.
    #[track_caller]
    fn write_bytes(self, start: Ptr<i8>, count: i64) -> PtrMut<IoStream> {
        let this = self.target();
        this.emit(&characters(start, count.max(0) as u64));
        this
    }

    /// `seekp(offset, whence)`.
    fn seekp(self, offset: i64, whence: i32) -> PtrMut<IoStream> {
        let this = self.target();
        if this.seek(Channel::seek_output, offset, whence) < 0 {
            this.setstate(FAILBIT);
        }
        this
    }
}

impl<P: PointsTo<IoStream>> StreamOutput for P {}

impl IoStreamCell {
    fn emit(&self, bytes: &[u8]) {
        let write =
            |channel: &mut Channel| channel.write(bytes) && (!self.has(flag::UNITBUF) || channel.flush());
        if self.good() && self.channel(write) != Some(true) {
            self.setstate(BADBIT);
        }
    }

    /// Pads to the width, which it resets. `internal` pads after the prefix.
    fn emit_field(&self, prefix: &str, body: &[u8]) {
        let gap = (self.set_width(0).clamp(0, MAX_WIDTH) as usize).saturating_sub(prefix.len() + body.len());
        let (prefix, padding) = (prefix.as_bytes(), &*vec![self.fill() as u8; gap]);
        let parts = match self.flags() & flag::ADJUSTFIELD {
            flag::LEFT => [prefix, body, padding],
            flag::INTERNAL => [prefix, padding, body],
            _ => [padding, prefix, body],
        };
        self.emit(&parts.concat());
    }

    fn emit_number(&self, prefix: &str, digits: &[u8]) {
        if self.has(flag::UPPERCASE) {
            self.emit_field(&prefix.to_ascii_uppercase(), &digits.to_ascii_uppercase());
        } else {
            self.emit_field(prefix, digits);
        }
    }

    fn sign(&self, is_negative: bool) -> &'static str {
        match is_negative {
            true => "-",
            false if self.has(flag::SHOWPOS) => "+",
            false => "",
        }
    }

    /// Takes the bits of the integer, and its value if its type is signed.
    fn emit_integer(&self, bits: u64, signed: Option<i64>) {
        let base = |mark| if self.has(flag::SHOWBASE) && bits != 0 { mark } else { "" };
        let (prefix, digits) = match (self.flags() & flag::BASEFIELD, signed) {
            (flag::HEX, _) => (base("0x"), format!("{bits:x}")),
            (flag::OCT, _) => ("", format!("{}{bits:o}", base("0"))),
            (_, Some(value)) => (self.sign(value < 0), value.unsigned_abs().to_string()),
            (_, None) => ("", bits.to_string()),
        };
        self.emit_number(prefix, digits.as_bytes());
    }

    fn emit_real(&self, is_negative: bool, magnitude: Argument) {
        let point = if self.has(flag::SHOWPOINT) { "#" } else { "" };
        let precision = self.precision().clamp(-1, MAX_WIDTH);
        let (letter, precision) = match self.flags() & flag::FLOATFIELD {
            flag::FIXED => ('f', precision),
            flag::SCIENTIFIC => ('e', precision),
            flag::FLOATFIELD => ('a', -1),
            _ => ('g', precision),
        };
        let digits = format(format!("%{point}.*{letter}").as_bytes(), &[precision.into(), magnitude]);
        self.emit_number(self.sign(is_negative), &digits);
    }

    fn flush_channel(&self) {
        if self.channel(Channel::flush) == Some(false) {
            self.setstate(BADBIT);
        }
    }
}

macro_rules! integers {
    ($($signed:ty, $unsigned:ty;)*) => {$(
        impl Insert for $signed {
            fn insert_into(self, stream: &IoStreamCell) {
                stream.emit_integer(self.cast_unsigned().into(), Some(self.into()));
            }
        }

        impl Insert for $unsigned {
            fn insert_into(self, stream: &IoStreamCell) {
                stream.emit_integer(self.into(), None);
            }
        }
    )*};
}

integers! { i16, u16; i32, u32; i64, u64; }

impl Insert for bool {
    fn insert_into(self, stream: &IoStreamCell) {
        match stream.has(flag::BOOLALPHA) {
            true => self.to_string().as_str().insert_into(stream),
            false => i32::from(self).insert_into(stream),
        }
    }
}

impl Insert for f64 {
    fn insert_into(self, stream: &IoStreamCell) {
        stream.emit_real(self.is_sign_negative(), self.abs().into());
    }
}

impl Insert for LongDouble {
    fn insert_into(self, stream: &IoStreamCell) {
        stream.emit_real(self.is_sign_negative(), self.abs().into());
    }
}

impl Insert for f32 {
    fn insert_into(self, stream: &IoStreamCell) {
        f64::from(self).insert_into(stream);
    }
}

/// Bytes are characters, as in C++.
impl Insert for u8 {
    fn insert_into(self, stream: &IoStreamCell) {
        stream.emit_field("", &[self]);
    }
}

impl Insert for i8 {
    fn insert_into(self, stream: &IoStreamCell) {
        self.cast_unsigned().insert_into(stream);
    }
}

impl<T: Text + ?Sized> Insert for &T {
    fn insert_into(self, stream: &IoStreamCell) {
        stream.emit_field("", &self.to_bytes());
    }
}

impl<A> Insert for Pointer<i8, A> {
    fn insert_into(self, stream: &IoStreamCell) {
        if self.is_null() { stream.setstate(BADBIT) } else { stream.emit_field("", &self.to_bytes()) }
    }
}

impl Insert for CppString {
    fn insert_into(self, stream: &IoStreamCell) {
        stream.emit_field("", &self.characters());
    }
}

impl Insert for Manipulator {
    fn insert_into(self, stream: &IoStreamCell) {
        match self.action {
            action::SET_WIDTH => _ = stream.set_width(self.value.into()),
            action::SET_PRECISION => _ = stream.set_precision(self.value.into()),
            action::SET_FILL => _ = stream.set_fill(self.value as i8),
            action::END_LINE => {
                stream.emit(b"\n");
                stream.flush_channel();
            }
            action::END_STRING => stream.emit(b"\0"),
            action::FLUSH => stream.flush_channel(),
            action::SKIP_SPACE => stream.skip_space(),
            _ => _ = stream.setf(self.value, self.cleared),
        }
    }
}
