//! Calls that all ranks of a communicator make. A part is a buffer, a count and a datatype.

use cuport::prelude::*;
use mpi::ffi::{self, MPI_Op};

use crate::communicators::{native, rank_and_size, read_all};
use crate::datatypes::Datatype;
use crate::staging::{Staged, is_in_place};

/// They are numbered as in cuport's `mpi.h`.
#[track_caller]
fn native_operation(operation: i32) -> MPI_Op {
    // SAFETY: these are constants of the library.
    unsafe {
        match operation {
            1 => ffi::RSMPI_SUM,
            2 => ffi::RSMPI_PROD,
            3 => ffi::RSMPI_MIN,
            4 => ffi::RSMPI_MAX,
            5 => ffi::RSMPI_LAND,
            6 => ffi::RSMPI_LOR,
            7 => ffi::RSMPI_BAND,
            8 => ffi::RSMPI_BOR,
            9 => ffi::RSMPI_BXOR,
            _ => panic!("MPI was given an operation that does not exist"),
        }
    }
}

/// The elements from `index` on.
fn from_element(buffer: impl AnyPtr, index: i64, datatype: i32) -> PtrMut<Void> {
    buffer.to_void() + index.saturating_mul(Datatype::of(datatype).extent() as i64)
}

/// Room for `count` elements from each of `ranks` ranks, and the basic elements of each.
#[track_caller]
fn from_each(
    (buffer, count, datatype): (impl AnyPtr, i32, i32),
    ranks: i32,
    stage: fn(PtrMut<Void>, i32, i32) -> Staged,
) -> (Staged, i32) {
    let all = count.checked_mul(ranks).expect("an MPI message has at most 2^31 elements");
    (stage(buffer.to_void(), all, datatype), Datatype::of(datatype).basics(count))
}

/// What a rank contributes: its own part, or with `MPI_IN_PLACE` its share of the whole.
#[track_caller]
fn contribution(part: (impl AnyPtr, i32, i32), whole: impl FnOnce() -> (PtrMut<Void>, i32, i32)) -> Staged {
    let (buffer, count, datatype) =
        if is_in_place(part.0) { whole() } else { (part.0.to_void(), part.1, part.2) };
    Staged::filled(buffer, count, datatype)
}

/// `MPI_Barrier`.
#[track_caller]
pub fn mpi_barrier(communicator: i32) -> i32 {
    // SAFETY: the communicator is live.
    unsafe { ffi::MPI_Barrier(native(communicator)) }
}

/// `MPI_Bcast`.
#[track_caller]
pub fn mpi_bcast(buffer: impl AnyPtr, count: i32, datatype: i32, root: i32, communicator: i32) -> i32 {
    let is_root = rank_and_size(communicator).0 == root;
    let staged = if is_root {
        Staged::filled(buffer, count, datatype)
    } else {
        Staged::empty(buffer, count, datatype)
    };
    // SAFETY: the copy holds `count` elements.
    let code =
        unsafe { ffi::MPI_Bcast(staged.address(), staged.count, staged.basic(), root, native(communicator)) };
    staged.deliver(if is_root { 0 } else { usize::MAX });
    code
}

/// Which ranks get what from a reduction.
#[derive(Clone, Copy, Debug)]
pub enum Receivers {
    /// `MPI_Reduce`: this rank gets the total.
    Root(i32),
    /// `MPI_Allreduce`: each gets the total.
    All,
    /// `MPI_Scan`: each gets the total of the ranks up to itself.
    Running,
}

/// `MPI_Reduce`, `MPI_Allreduce` and `MPI_Scan`.
#[track_caller]
pub fn mpi_reduce(
    source: impl AnyPtr,
    target: impl AnyPtr,
    count: i32,
    datatype: i32,
    operation: i32,
    receivers: Receivers,
    communicator: i32,
) -> i32 {
    let own = contribution((source, count, datatype), || (target.to_void(), count, datatype));
    let (result, operation, on) =
        (Staged::empty(target, count, datatype), native_operation(operation), native(communicator));
    let (from, to, count, basic) = (own.address(), result.address(), own.count, own.basic());
    // SAFETY: both copies hold `count` elements.
    let code = unsafe {
        match receivers {
            Receivers::Root(root) => ffi::MPI_Reduce(from, to, count, basic, operation, root, on),
            Receivers::All => ffi::MPI_Allreduce(from, to, count, basic, operation, on),
            Receivers::Running => ffi::MPI_Scan(from, to, count, basic, operation, on),
        }
    };
    if !matches!(receivers, Receivers::Root(root) if root != rank_and_size(communicator).0) {
        result.deliver(usize::MAX);
    }
    code
}

/// `MPI_Gather`, and without a root `MPI_Allgather`.
#[track_caller]
pub fn mpi_gather(
    part: (impl AnyPtr, i32, i32),
    each: (impl AnyPtr, i32, i32),
    root: Option<i32>,
    communicator: i32,
) -> i32 {
    let ((rank, ranks), on) = (rank_and_size(communicator), native(communicator));
    let own = contribution(part, || {
        (from_element(each.0, i64::from(rank) * i64::from(each.1), each.2), each.1, each.2)
    });
    let receives = root.is_none_or(|root| root == rank);
    let (all, count) = from_each(if receives { each } else { (each.0, 0, part.2) }, ranks, Staged::empty);
    // SAFETY: one copy holds a part, and on a rank that receives, the other holds a part for each rank.
    let code = unsafe {
        match root {
            Some(root) => ffi::MPI_Gather(
                own.address(),
                own.count,
                own.basic(),
                all.address(),
                count,
                all.basic(),
                root,
                on,
            ),
            None => ffi::MPI_Allgather(
                own.address(),
                own.count,
                own.basic(),
                all.address(),
                count,
                all.basic(),
                on,
            ),
        }
    };
    all.deliver(usize::MAX);
    code
}

/// `MPI_Scatter`.
#[track_caller]
pub fn mpi_scatter(
    each: (impl AnyPtr, i32, i32),
    part: (impl AnyPtr, i32, i32),
    root: i32,
    communicator: i32,
) -> i32 {
    let (rank, ranks) = rank_and_size(communicator);
    let (all, count) =
        from_each(if rank == root { each } else { (each.0, 0, part.2) }, ranks, Staged::filled);
    let own = if is_in_place(part.0) {
        Staged::empty(part.0, each.1, each.2)
    } else {
        Staged::empty(part.0, part.1, part.2)
    };
    // SAFETY: one copy holds a part, and on the root, the other holds a part for each rank.
    let code = unsafe {
        ffi::MPI_Scatter(
            all.address(),
            count,
            all.basic(),
            own.address(),
            own.count,
            own.basic(),
            root,
            native(communicator),
        )
    };
    own.deliver(if is_in_place(part.0) { 0 } else { usize::MAX });
    code
}

/// `MPI_Alltoall`.
#[track_caller]
pub fn mpi_alltoall(
    sent: (impl AnyPtr, i32, i32),
    received: (impl AnyPtr, i32, i32),
    communicator: i32,
) -> i32 {
    let ranks = rank_and_size(communicator).1;
    let source = if is_in_place(sent.0) {
        (received.0.to_void(), received.1, received.2)
    } else {
        (sent.0.to_void(), sent.1, sent.2)
    };
    let ((from, sent), (to, count)) =
        (from_each(source, ranks, Staged::filled), from_each(received, ranks, Staged::empty));
    // SAFETY: each copy holds a part for each rank.
    let code = unsafe {
        ffi::MPI_Alltoall(
            from.address(),
            sent,
            from.basic(),
            to.address(),
            count,
            to.basic(),
            native(communicator),
        )
    };
    to.deliver(usize::MAX);
    code
}

/// Parts of different sizes: a buffer, each rank's count and displacement, and a datatype.
type Parts<P> = (P, Ptr<i32>, Ptr<i32>, i32);

/// A copy for each rank's part, and one for all of them in a row, with their basic counts and places there.
struct Joined {
    parts: Vec<Staged>,
    row: Vec<u64>,
    counts: Vec<i32>,
    places: Vec<i32>,
}

impl Joined {
    #[track_caller]
    fn new(
        (buffer, counts, places, datatype): Parts<impl AnyPtr>,
        ranks: i32,
        stage: fn(PtrMut<Void>, i32, i32) -> Staged,
    ) -> Joined {
        let given = read_all(counts, ranks).into_iter().zip(read_all(places, ranks));
        let parts = Vec::from_iter(
            given.map(|(count, place)| stage(from_element(buffer, place.into(), datatype), count, datatype)),
        );
        let (counts, mut end) = (Vec::from_iter(parts.iter().map(|part| part.count)), 0i32);
        let mut place = |count| {
            let next = end.checked_add(count).expect("an MPI message has at most 2^31 elements");
            std::mem::replace(&mut end, next)
        };
        let places = counts.iter().map(|&count| place(count)).collect();
        Joined { row: vec![0; parts.iter().map(Staged::bytes).sum::<usize>() / 8 + 1], parts, counts, places }
    }

    /// Copies the parts into the row, or out of it.
    fn shift(&mut self, into_row: bool) {
        let mut at = self.row.as_mut_ptr().cast::<u8>();
        for part in &self.parts {
            let (from, to) = if into_row { (part.address().cast(), at) } else { (at, part.address().cast()) };
            // SAFETY: the row has room for all the parts, and nothing else touches either.
            at = unsafe {
                std::ptr::copy_nonoverlapping(from, to, part.bytes());
                at.add(part.bytes())
            };
        }
    }
}

/// `MPI_Gatherv`, and without a root `MPI_Allgatherv`.
#[track_caller]
pub fn mpi_gatherv(
    part: (impl AnyPtr, i32, i32),
    each: Parts<impl AnyPtr>,
    root: Option<i32>,
    communicator: i32,
) -> i32 {
    let ((rank, ranks), on) = (rank_and_size(communicator), native(communicator));
    let own = contribution(part, || {
        (from_element(each.0, (each.2 + rank).read().into(), each.3), (each.1 + rank).read(), each.3)
    });
    let mut all =
        Joined::new(each, if root.is_none_or(|root| root == rank) { ranks } else { 0 }, Staged::empty);
    let (to, counts, places) = (all.row.as_mut_ptr().cast(), all.counts.as_ptr(), all.places.as_ptr());
    let basic = all.parts.first().unwrap_or(&own).basic();
    // SAFETY: on a rank that receives, the arrays have an element for each rank, and the row has room for all.
    let code = unsafe {
        match root {
            Some(root) => {
                ffi::MPI_Gatherv(own.address(), own.count, own.basic(), to, counts, places, basic, root, on)
            }
            None => ffi::MPI_Allgatherv(own.address(), own.count, own.basic(), to, counts, places, basic, on),
        }
    };
    all.shift(false);
    all.parts.iter().for_each(|part| part.deliver(usize::MAX));
    code
}

/// `MPI_Scatterv`.
#[track_caller]
pub fn mpi_scatterv(
    each: Parts<impl AnyPtr>,
    part: (impl AnyPtr, i32, i32),
    root: i32,
    communicator: i32,
) -> i32 {
    let ((rank, ranks), on) = (rank_and_size(communicator), native(communicator));
    let mut all = Joined::new(each, if rank == root { ranks } else { 0 }, Staged::filled);
    all.shift(true);
    let own = if is_in_place(part.0) {
        Staged::empty(part.0, (each.1 + rank).read(), each.3)
    } else {
        Staged::empty(part.0, part.1, part.2)
    };
    let (from, basic) = (all.row.as_ptr().cast(), all.parts.first().unwrap_or(&own).basic());
    // SAFETY: on the root, the arrays have an element for each rank, and the row holds all the parts.
    let code = unsafe {
        ffi::MPI_Scatterv(
            from,
            all.counts.as_ptr(),
            all.places.as_ptr(),
            basic,
            own.address(),
            own.count,
            own.basic(),
            root,
            on,
        )
    };
    own.deliver(if is_in_place(part.0) { 0 } else { usize::MAX });
    code
}
