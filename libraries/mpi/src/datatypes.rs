//! Datatypes: the basic ones, and rows of them with gaps between. Messages carry them without the gaps.

use cuport::memory::Out;
use cuport_native::Handles;
use mpi::ffi::{self, MPI_Datatype};

use crate::{Native, known};

static DERIVED: Handles<Datatype> = Handles::empty();

#[derive(Clone, Copy)]
pub(crate) struct Datatype {
    pub basic: Native<MPI_Datatype>,
    pub basic_bytes: usize,
    pub rows: usize,
    pub row_bytes: usize,
    /// The bytes from the start of one row to the next.
    pub pitch: usize,
}

impl Datatype {
    /// The basic ones are numbered as in cuport's `mpi.h`.
    #[track_caller]
    pub fn of(handle: i32) -> Datatype {
        // SAFETY: these are constants of the library.
        let (basic, bytes) = unsafe {
            match handle {
                1 => (ffi::RSMPI_INT8_T, 1),
                2 => (ffi::RSMPI_UINT8_T, 1),
                3 => (ffi::RSMPI_INT16_T, 2),
                4 => (ffi::RSMPI_UINT16_T, 2),
                5 => (ffi::RSMPI_INT32_T, 4),
                6 => (ffi::RSMPI_UINT32_T, 4),
                7 => (ffi::RSMPI_INT64_T, 8),
                8 => (ffi::RSMPI_UINT64_T, 8),
                9 => (ffi::RSMPI_FLOAT, 4),
                10 => (ffi::RSMPI_DOUBLE, 8),
                11 => (ffi::RSMPI_C_BOOL, 1),
                _ => return known(DERIVED.get(handle as u64), "datatype"),
            }
        };
        Datatype { basic: Native(basic), basic_bytes: bytes, rows: 1, row_bytes: bytes, pitch: bytes }
    }

    /// The bytes of one element in a message.
    pub fn size(self) -> usize {
        self.rows.saturating_mul(self.row_bytes)
    }

    /// The bytes from one element to the next in memory.
    pub fn extent(self) -> usize {
        self.rows
            .checked_sub(1)
            .map_or(0, |gaps| gaps.saturating_mul(self.pitch).saturating_add(self.row_bytes))
    }

    /// How many basic elements `count` of these are.
    #[track_caller]
    pub fn basics(self, count: i32) -> i32 {
        let basics = natural(count).saturating_mul(self.size() / self.basic_bytes);
        i32::try_from(basics).expect("an MPI message has at most 2^31 basic elements")
    }
}

#[track_caller]
pub(crate) fn natural(count: i32) -> usize {
    usize::try_from(count).expect("MPI was given a negative count or stride")
}

/// `MPI_Type_vector`, of a type without gaps.
#[track_caller]
pub fn mpi_type_vector(count: i32, length: i32, stride: i32, element: i32, mut out: impl Out<i32>) -> i32 {
    let element = Datatype::of(element);
    assert!(element.size() == element.extent(), "cuport cannot build an MPI datatype from one with gaps");
    let bytes = |count| natural(count).saturating_mul(element.size());
    let vector = Datatype { rows: natural(count), row_bytes: bytes(length), pitch: bytes(stride), ..element };
    out.put(DERIVED.insert_numbered(vector) as i32);
    0
}

/// `MPI_Type_contiguous`, of a type without gaps.
#[track_caller]
pub fn mpi_type_contiguous(count: i32, element: i32, out: impl Out<i32>) -> i32 {
    mpi_type_vector(1, count, count, element, out)
}

/// `MPI_Type_commit`. A type is ready when it is made.
#[track_caller]
pub fn mpi_type_commit(datatype: impl Out<i32>) -> i32 {
    Datatype::of(datatype.current());
    0
}

/// `MPI_Type_size`.
#[track_caller]
pub fn mpi_type_size(datatype: i32, mut bytes: impl Out<i32>) -> i32 {
    bytes.put(Datatype::of(datatype).size() as i32);
    0
}

/// `MPI_Type_free`.
#[track_caller]
pub fn mpi_type_free(mut datatype: impl Out<i32>) -> i32 {
    known(DERIVED.remove(datatype.current() as u64), "datatype");
    datatype.put(0);
    0
}
