//! Reading from a stream.

use cuport::memory::{MemoryCell, Out, PtrMut};

use super::ios::{BADBIT, EOFBIT, FAILBIT, flag};
use super::{IoStream, IoStreamCell};
use crate::c::channel::Channel;
use crate::c::ctype::is_space;
use crate::c::long_double::LongDouble;
use crate::c::numeral::{Real, Whole};
use crate::cpp::PointsTo;
use crate::cpp::string::{CppString, StringEdit};
use crate::support::{store_bytes, store_text};

/// The channel during one operation, and the state that the operation ends in.
pub struct Reader<'a> {
    channel: &'a mut Channel,
    flags: i32,
    state: i32,
}

impl Reader<'_> {
    fn peek(&mut self) -> Option<u8> {
        let byte = self.channel.peek(0);
        self.state |= if byte.is_none() { EOFBIT } else { 0 };
        byte
    }

    fn require(&mut self, holds: bool) {
        self.state |= if holds { 0 } else { FAILBIT };
    }

    fn next(&mut self) -> Option<u8> {
        let byte = self.peek().and_then(|_| self.channel.next_byte());
        self.require(byte.is_some());
        byte
    }

    fn take_while(&mut self, limit: usize, accept: impl Fn(u8) -> bool) -> Vec<u8> {
        let bytes = self.channel.take_while(limit, accept);
        self.peek();
        bytes
    }

    /// A line of at most `limit` bytes, and how many were consumed.
    fn line(&mut self, limit: usize, delimiter: i8) -> (Vec<u8>, usize) {
        let line = self.take_while(limit, |byte| byte != delimiter as u8);
        let is_delimited = self.peek() == Some(delimiter as u8);
        self.channel.advance(is_delimited.into());
        self.require(is_delimited || (self.state & EOFBIT != 0 && !line.is_empty()));
        let count = line.len() + usize::from(is_delimited);
        (line, count)
    }

    fn finish_number(&mut self, length: Option<usize>) {
        self.channel.advance(length.unwrap_or(0));
        self.require(length.is_some());
        self.peek();
    }

    /// An integer, or the nearest in range. A negative one wraps if the range has none.
    fn integer(&mut self, least: i128, most: i128) -> i128 {
        let radix = match self.flags & flag::BASEFIELD {
            flag::HEX => 16,
            flag::OCT => 8,
            0 => 0,
            _ => 10,
        };
        let whole = Whole::read(&mut |at| self.channel.peek(at).unwrap_or(0), radix);
        self.finish_number(whole.map(|whole| whole.length));
        let value = whole.map_or(0, |whole| whole.value);
        let fits = if least == 0 { value.abs() <= most } else { (least..=most).contains(&value) };
        self.require(fits);
        match fits {
            true => value,
            false if value < 0 && least < 0 => least,
            false => most,
        }
    }

    /// Streams know neither `inf`, `nan` nor hexadecimal.
    fn decimal_byte(&mut self, at: usize) -> u8 {
        self.channel.peek(at).filter(|byte| b"0123456789+-.eE".contains(byte)).unwrap_or(0)
    }

    fn real(&mut self) -> Option<Real> {
        let real = Real::read(&mut |at| self.decimal_byte(at));
        self.finish_number(real.map(|real| real.length));
        real
    }
}

/// What `>>` reads.
pub trait Extract: Sized {
    /// The value to store, if there is one.
    #[doc(hidden)]
    fn extract_from(reader: &mut Reader) -> Option<Self>;
}

macro_rules! extract {
    ($($ty:ty),* => |$reader:ident| $body:expr) => {$(
        impl Extract for $ty {
            fn extract_from($reader: &mut Reader) -> Option<Self> {
                $body
            }
        }
    )*};
}

extract!(i8, u8 => |reader| reader.next().map(|byte| byte as Self));
extract!(i16, u16, i32, u32, i64, u64 => |reader| Some(reader.integer(Self::MIN.into(), Self::MAX.into()) as Self));
extract!(f32 => |reader| {
    let value = reader.real().map_or(0.0, |real| real.single);
    reader.require(value.is_finite());
    Some(value.clamp(Self::MIN, Self::MAX))
});
extract!(f64 => |reader| {
    let value = reader.real().map_or(0.0, |real| real.double);
    reader.require(value.is_finite());
    Some(value.clamp(Self::MIN, Self::MAX))
});
extract!(LongDouble => |reader| {
    let number = LongDouble::read(&mut |at| reader.decimal_byte(at));
    reader.finish_number(number.map(|(_, length)| length));
    Some(number.map_or(0.into(), |(value, _)| value))
});
extract!(bool => |reader| {
    if reader.flags & flag::BOOLALPHA == 0 {
        return Some(reader.integer(0, 1) != 0);
    }
    let word: &[u8] = if reader.peek() == Some(b't') { b"true" } else { b"false" };
    let is_whole = word.iter().all(|&letter| reader.peek() == Some(letter) && reader.next().is_some());
    reader.require(is_whole);
    Some(is_whole && word == b"true")
});

impl IoStreamCell {
    /// Runs an operation if the stream is good, and fails otherwise.
    fn reading<R>(&self, operation: impl FnOnce(&mut Reader) -> Option<R>) -> Option<R> {
        let run = |channel: &mut Channel| {
            let mut reader = Reader { channel, flags: self.flags(), state: 0 };
            (operation(&mut reader), reader.state)
        };
        let (result, state) = match self.good() {
            true => self.channel(run).unwrap_or((None, EOFBIT | FAILBIT)),
            false => (None, FAILBIT),
        };
        self.setstate(state);
        result
    }

    /// Runs an operation of `>>`.
    fn formatted<R>(&self, operation: impl FnOnce(&mut Reader) -> Option<R>) -> Option<R> {
        if self.has(flag::SKIPWS) {
            self.skip_space();
        }
        self.reading(operation)
    }

    /// Runs an operation that gives the bytes to count.
    fn counted(&self, operation: impl FnOnce(&mut Reader) -> Vec<u8>) -> Vec<u8> {
        let bytes = self.reading(|reader| Some(operation(reader))).unwrap_or_default();
        self.last_count.set(bytes.len() as i64);
        bytes
    }

    pub(super) fn skip_space(&self) {
        self.reading(|reader| Some(reader.take_while(usize::MAX, is_space)));
    }

    /// A word of at most the width less `reserved` bytes.
    fn word(&self, reserved: i64) -> Option<Vec<u8>> {
        let width = self.set_width(0);
        self.formatted(|reader| {
            let limit = if width > 0 { (width - reserved) as usize } else { usize::MAX };
            let word = reader.take_while(limit, |byte| !is_space(byte));
            reader.require(!word.is_empty());
            Some(word)
        })
    }

    /// `get()`.
    pub fn next_char(&self) -> i32 {
        self.counted(|reader| reader.next().into_iter().collect()).first().map_or(-1, |&byte| byte.into())
    }

    /// `peek()`.
    pub fn peek(&self) -> i32 {
        self.last_count.set(0);
        self.reading(|reader| reader.peek()).map_or(-1, i32::from)
    }
}

/// The input operations, which give a reference to the stream.
pub trait StreamInput: PointsTo<IoStream> {
    /// `>> value`.
    fn extract<T: Extract>(self, mut value: impl Out<T>) -> PtrMut<IoStream> {
        let this = self.target();
        if let Some(found) = this.formatted(T::extract_from) {
            value.put(found);
        }
        this
    }

    /// `>> string`.
    fn extract_word(self, word: PtrMut<CppString>) -> PtrMut<IoStream> {
        let this = self.target();
        this.word(0).map(|found| word.assign(found));
        this
    }

    /// `>> buffer`.
    fn extract_chars(self, buffer: PtrMut<i8>) -> PtrMut<IoStream> {
        let this = self.target();
        this.word(1).inspect(|found| store_text(buffer, found));
        this
    }

    /// `std::getline(stream, line, delimiter)`.
    fn read_line(self, line: PtrMut<CppString>, delimiter: i8) -> PtrMut<IoStream> {
        let this = self.target();
        this.reading(|reader| Some(line.assign(reader.line(usize::MAX, delimiter).0)));
        this
    }

    /// `getline(buffer, size, delimiter)`.
    fn read_line_chars(self, buffer: PtrMut<i8>, size: i64, delimiter: i8) -> PtrMut<IoStream> {
        let this = self.target();
        let limit = size.max(1) as usize - 1;
        let (line, count) = this.reading(|reader| Some(reader.line(limit, delimiter))).unwrap_or_default();
        this.last_count.set(count as i64);
        if size > 0 {
            store_text(buffer, &line);
        }
        this
    }

    /// `read(buffer, count)`.
    #[track_caller]
    fn read_bytes(self, buffer: PtrMut<i8>, count: i64) -> PtrMut<IoStream> {
        let this = self.target();
        let bytes = this.counted(|reader| reader.channel.read(count.max(0) as usize));
        if this.gcount() < count && this.good() {
            this.setstate(EOFBIT | FAILBIT);
        }
        store_bytes(buffer, &bytes);
        this
    }

    /// `get(character)`.
    fn read_char(self, mut character: impl Out<i8>) -> PtrMut<IoStream> {
        let this = self.target();
        if let found @ 0.. = this.next_char() {
            character.put(found as i8);
        }
        this
    }

    /// `putback(character)`, or `unget()` without one.
    fn unread(self, character: Option<i8>) -> PtrMut<IoStream> {
        let this = self.target();
        this.clear(this.rdstate() & !EOFBIT);
        if this.reading(|reader| Some(reader.channel.unread(character.map(i8::cast_unsigned)))) == Some(false)
        {
            this.setstate(BADBIT);
        }
        this
    }

    /// `ignore(count, delimiter)`.
    fn ignore(self, count: i64, delimiter: i32) -> PtrMut<IoStream> {
        let this = self.target();
        this.counted(|reader| {
            let limit = count.max(0) as usize;
            let mut bytes = reader.channel.take_while(limit, |byte| i32::from(byte) != delimiter);
            if bytes.len() < limit && reader.peek().is_some() {
                bytes.extend(reader.next());
            }
            bytes
        });
        this
    }

    /// `seekg(offset, whence)`.
    fn seekg(self, offset: i64, whence: i32) -> PtrMut<IoStream> {
        let this = self.target();
        this.clear(this.rdstate() & !EOFBIT);
        if this.seek(Channel::seek, offset, whence) < 0 {
            this.setstate(FAILBIT);
        }
        this
    }
}

impl<P: PointsTo<IoStream>> StreamInput for P {}
