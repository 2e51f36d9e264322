//! Communicators and Cartesian grids.

use cuport::memory::Out;
use cuport::prelude::*;
use cuport_native::Handles;
use mpi::ffi::{self, MPI_Comm};

use crate::{Native, known};

// The constants of cuport's `mpi.h`.
const NULL: i32 = 0;
const WORLD: i32 = 1;
const SELF: i32 = 2;
const ANY: i32 = -1;
const NO_PROCESS: i32 = -2;
pub(crate) const UNDEFINED: i32 = -32766;

static COMMUNICATORS: Handles<Native<MPI_Comm>> = Handles::empty();

#[track_caller]
pub(crate) fn native(communicator: i32) -> MPI_Comm {
    // SAFETY: these are constants of the library.
    unsafe {
        match communicator {
            WORLD => ffi::RSMPI_COMM_WORLD,
            SELF => ffi::RSMPI_COMM_SELF,
            _ => known(COMMUNICATORS.get(communicator as u64), "communicator").0,
        }
    }
}

pub(crate) fn native_rank(rank: i32) -> i32 {
    // SAFETY: these are constants of the library.
    unsafe {
        match rank {
            ANY => ffi::RSMPI_ANY_SOURCE,
            NO_PROCESS => ffi::RSMPI_PROC_NULL,
            _ => rank,
        }
    }
}

pub(crate) fn native_tag(tag: i32) -> i32 {
    // SAFETY: it is a constant of the library.
    if tag == ANY { unsafe { ffi::RSMPI_ANY_TAG } } else { tag }
}

pub(crate) fn own_rank(rank: i32) -> i32 {
    [ANY, NO_PROCESS].into_iter().find(|&special| native_rank(special) == rank).unwrap_or(rank)
}

/// The caller's rank, and the number of ranks.
pub(crate) fn rank_and_size(communicator: i32) -> (i32, i32) {
    let (mut rank, mut size) = (0, 0);
    // SAFETY: the communicator is live, and the pointers are to live variables.
    unsafe {
        ffi::MPI_Comm_rank(native(communicator), &mut rank);
        ffi::MPI_Comm_size(native(communicator), &mut size);
    }
    (rank, size)
}

/// Gives a handle to the communicator that `make` stores.
fn create(mut out: impl Out<i32>, make: impl FnOnce(&mut MPI_Comm) -> i32) -> i32 {
    // SAFETY: it is a constant of the library.
    let none = unsafe { ffi::RSMPI_COMM_NULL };
    let mut made = none;
    let code = make(&mut made);
    out.put(if made == none { NULL } else { COMMUNICATORS.insert_numbered(Native(made)) as i32 });
    code
}

pub(crate) fn read_all(array: Ptr<i32>, len: i32) -> Vec<i32> {
    (0..len).map(|index| (array + index).read()).collect()
}

fn write_all(array: PtrMut<i32>, values: &[i32]) {
    values.iter().enumerate().for_each(|(index, &value)| (array + index).write(value));
}

/// `MPI_Comm_rank`.
pub fn mpi_comm_rank(communicator: i32, mut rank: impl Out<i32>) -> i32 {
    rank.put(rank_and_size(communicator).0);
    0
}

/// `MPI_Comm_size`.
pub fn mpi_comm_size(communicator: i32, mut size: impl Out<i32>) -> i32 {
    size.put(rank_and_size(communicator).1);
    0
}

/// `MPI_Abort`.
pub fn mpi_abort(communicator: i32, code: i32) -> i32 {
    // SAFETY: the communicator is live.
    unsafe { ffi::MPI_Abort(native(communicator), code) }
}

/// `MPI_Comm_dup`.
pub fn mpi_comm_dup(communicator: i32, out: impl Out<i32>) -> i32 {
    // SAFETY: the communicator is live, and the pointer is to a live variable.
    create(out, |made| unsafe { ffi::MPI_Comm_dup(native(communicator), made) })
}

/// `MPI_Comm_split`.
pub fn mpi_comm_split(communicator: i32, color: i32, key: i32, out: impl Out<i32>) -> i32 {
    // SAFETY: the communicator is live, and the pointer is to a live variable.
    create(out, |made| unsafe {
        ffi::MPI_Comm_split(
            native(communicator),
            if color == UNDEFINED { ffi::RSMPI_UNDEFINED } else { color },
            key,
            made,
        )
    })
}

/// `MPI_Comm_split_type`, which groups the ranks that share memory.
pub fn mpi_comm_split_type(communicator: i32, kind: i32, key: i32, out: impl Out<i32>) -> i32 {
    // SAFETY: the communicator is live, and the pointer is to a live variable.
    create(out, |made| unsafe {
        let kind = if kind == UNDEFINED { ffi::RSMPI_UNDEFINED } else { ffi::RSMPI_COMM_TYPE_SHARED };
        ffi::MPI_Comm_split_type(native(communicator), kind, key, ffi::RSMPI_INFO_NULL, made)
    })
}

/// `MPI_Comm_free`.
pub fn mpi_comm_free(mut communicator: impl Out<i32>) -> i32 {
    let Native(mut freed) = known(COMMUNICATORS.remove(communicator.current() as u64), "communicator");
    communicator.put(NULL);
    // SAFETY: the communicator is live, and no handle names it any more.
    unsafe { ffi::MPI_Comm_free(&mut freed) }
}

/// `MPI_Dims_create`.
pub fn mpi_dims_create(ranks: i32, dimensions: i32, sizes: PtrMut<i32>) -> i32 {
    let mut own = read_all(sizes.cast_const(), dimensions);
    // SAFETY: the array has an element for each dimension.
    let code = unsafe { ffi::MPI_Dims_create(ranks, dimensions, own.as_mut_ptr()) };
    write_all(sizes, &own);
    code
}

/// `MPI_Cart_create`.
pub fn mpi_cart_create(
    communicator: i32,
    dimensions: i32,
    sizes: Ptr<i32>,
    periods: Ptr<i32>,
    reorder: i32,
    out: impl Out<i32>,
) -> i32 {
    let (sizes, periods) = (read_all(sizes, dimensions), read_all(periods, dimensions));
    // SAFETY: the communicator is live, and each array has an element for each dimension.
    create(out, |made| unsafe {
        ffi::MPI_Cart_create(
            native(communicator),
            dimensions,
            sizes.as_ptr(),
            periods.as_ptr(),
            reorder,
            made,
        )
    })
}

fn dimensions_of(grid: i32) -> i32 {
    let mut dimensions = 0;
    // SAFETY: the communicator is live, and the pointer is to a live variable.
    unsafe { ffi::MPI_Cartdim_get(native(grid), &mut dimensions) };
    dimensions
}

/// `MPI_Cart_coords`.
pub fn mpi_cart_coords(grid: i32, rank: i32, room: i32, coordinates: PtrMut<i32>) -> i32 {
    let mut own = vec![0; dimensions_of(grid) as usize];
    // SAFETY: the communicator is live, and the array has an element for each dimension.
    let code = unsafe { ffi::MPI_Cart_coords(native(grid), rank, own.len() as i32, own.as_mut_ptr()) };
    write_all(coordinates, &own[..own.len().min(room as usize)]);
    code
}

/// `MPI_Cart_rank`.
pub fn mpi_cart_rank(grid: i32, coordinates: Ptr<i32>, mut rank: impl Out<i32>) -> i32 {
    let (own, mut found) = (read_all(coordinates, dimensions_of(grid)), 0);
    // SAFETY: the communicator is live, and the array has an element for each dimension.
    let code = unsafe { ffi::MPI_Cart_rank(native(grid), own.as_ptr(), &mut found) };
    rank.put(found);
    code
}

/// `MPI_Cart_shift`.
pub fn mpi_cart_shift(
    grid: i32,
    dimension: i32,
    distance: i32,
    mut source: impl Out<i32>,
    mut target: impl Out<i32>,
) -> i32 {
    assert!((0..dimensions_of(grid)).contains(&dimension), "the grid has no dimension {dimension}");
    let (mut from, mut to) = (0, 0);
    // SAFETY: the communicator is live, and the pointers are to live variables.
    let code = unsafe { ffi::MPI_Cart_shift(native(grid), dimension, distance, &mut from, &mut to) };
    source.put(own_rank(from));
    target.put(own_rank(to));
    code
}
