//! The private copies that the library reads and writes in place of the program's memory.

use std::ffi::c_void;

use cuport::memory::{Block, RawPtr, Space, copy_bytes};
use cuport::prelude::*;
use cuport::raw::{self, Extent, Pitched};
use mpi::ffi::MPI_Datatype;

use crate::datatypes::{Datatype, natural};

/// The address of `MPI_IN_PLACE`.
const IN_PLACE: u64 = 1;

pub fn is_in_place(buffer: impl AnyPtr) -> bool {
    buffer.to_raw().address() == IN_PLACE
}

/// Elements of the program, and room for them without their gaps.
pub struct Staged {
    start: RawPtr,
    datatype: Datatype,
    /// How many basic elements they are.
    pub count: i32,
    copy: Block,
}

impl Staged {
    /// For elements that will be received.
    #[track_caller]
    pub fn empty(start: impl AnyPtr, count: i32, datatype: i32) -> Staged {
        let datatype = Datatype::of(datatype);
        let count = datatype.basics(count);
        let bytes = natural(count) * datatype.basic_bytes;
        let copy = Block::zeroed(bytes.max(1), Space::Host).expect("there is no memory for an MPI message");
        Staged { start: start.to_raw(), datatype, count, copy }
    }

    /// For elements that will be sent.
    #[track_caller]
    pub fn filled(start: impl AnyPtr, count: i32, datatype: i32) -> Staged {
        let staged = Staged::empty(start, count, datatype);
        staged.transfer(staged.bytes(), false);
        staged
    }

    pub fn bytes(&self) -> usize {
        self.count as usize * self.datatype.basic_bytes
    }

    pub fn basic(&self) -> MPI_Datatype {
        self.datatype.basic.0
    }

    /// Where the library finds `count` basic elements. It stays the same when `self` moves.
    pub fn address(&self) -> *mut c_void {
        std::ptr::with_exposed_provenance_mut(
            self.copy.ptr().host_range(self.copy.len()).expect("the copy is live"),
        )
    }

    /// Gives the program the first bytes of what was received.
    #[track_caller]
    pub fn deliver(&self, bytes: usize) {
        self.transfer(bytes.min(self.bytes()), true);
    }

    #[track_caller]
    fn transfer(&self, bytes: usize, is_delivery: bool) {
        let Datatype { row_bytes, pitch, .. } = self.datatype;
        let (size, extent) = (self.datatype.size(), self.datatype.extent());
        let rows = |own: usize, staged: usize, width: usize, height: usize, pitch: usize| {
            let own = Pitched::rows(self.start.byte_add(own as i64), pitch);
            let staged = Pitched::rows(self.copy.ptr().byte_add(staged as i64), width);
            let (target, source) = if is_delivery { (own, staged) } else { (staged, own) };
            if let Err(cause) = copy_rows(target, source, width, height) {
                panic!("MPI cannot use a buffer: {cause}");
            }
        };
        if size == extent {
            return rows(0, 0, bytes, 1, bytes);
        }
        for (element, done) in (0..bytes).step_by(size.max(1)).enumerate() {
            let (own, part) = (element.saturating_mul(extent), size.min(bytes - done));
            let (whole, rest) = (part / row_bytes, part % row_bytes);
            rows(own, done, row_bytes, whole, pitch);
            rows(own.saturating_add(whole * pitch), done + whole * row_bytes, rest, 1, rest);
        }
    }
}

/// A copy that has ended on return. One between host buffers needs no device.
fn copy_rows(target: Pitched, source: Pitched, width: usize, height: usize) -> Result<(), String> {
    if width == 0 || height == 0 {
        return Ok(());
    }
    if [target, source].iter().all(|side| side.pointer.space() != Ok(Space::Device)) {
        let at = |side: Pitched, row: usize| side.pointer.byte_add(row.saturating_mul(side.pitch) as i64);
        return (0..height)
            .try_for_each(|row| copy_bytes(at(target, row), at(source, row), width))
            .map_err(|fault| fault.to_string());
    }
    let copy = |stream: Stream| {
        raw::copy_pitched(target, source, Extent::rows(width, height), &stream)
            .and_then(|()| stream.synchronize())
    };
    Stream::current().and_then(copy).map_err(|error| error.to_string())
}
