//! Messages from one rank to another.

use std::sync::{Arc, Mutex};

use cuport::memory::Out;
use cuport::prelude::*;
use cuport_native::{Handles, lock};
use mpi::ffi::{self, MPI_Request, MPI_Status};

use crate::communicators::{UNDEFINED, native, native_rank, native_tag, own_rank};
use crate::datatypes::Datatype;
use crate::staging::Staged;
use crate::{Native, known};

const NO_REQUEST: i32 = 0;

static REQUESTS: Handles<Arc<Mutex<Request>>> = Handles::empty();

/// `MPI_Status`.
#[derive(Clone, Copy, Debug, Storable)]
pub struct MpiStatus {
    /// The rank that sent the message.
    pub mpi_source: i32,
    /// Its tag.
    pub mpi_tag: i32,
    /// Always success, since a failure stops the program.
    pub mpi_error: i32,
    /// Its size.
    pub bytes: u64,
}

impl cuport_clib::Object for MpiStatus {}

const EMPTY: MpiStatus = MpiStatus { mpi_source: -1, mpi_tag: -1, mpi_error: 0, bytes: 0 };

fn blank_status() -> MPI_Status {
    // SAFETY: a status consists of integers.
    unsafe { std::mem::zeroed() }
}

fn own_status(status: &MPI_Status) -> MpiStatus {
    let mut bytes = 0;
    // SAFETY: the library has filled the status in, and the pointer is to a live variable.
    unsafe { ffi::MPI_Get_elements_x(status, ffi::RSMPI_UINT8_T, &mut bytes) };
    MpiStatus {
        mpi_source: own_rank(status.MPI_SOURCE),
        mpi_tag: status.MPI_TAG.max(-1),
        mpi_error: 0,
        bytes: bytes as u64,
    }
}

/// A message on its way. It is dropped only once the library is done with its copy.
struct Request {
    native: Native<MPI_Request>,
    staged: Staged,
    is_receipt: bool,
}

impl Request {
    #[track_caller]
    fn start(staged: Staged, peer: i32, tag: i32, communicator: i32, way: Way) -> Request {
        let (at, count, basic, peer, on) =
            (staged.address(), staged.count, staged.basic(), native_rank(peer), native(communicator));
        // SAFETY: the copy holds `count` elements, and lives until the request has ended.
        let request = unsafe {
            let mut request = ffi::RSMPI_REQUEST_NULL;
            match way {
                Way::Send => ffi::MPI_Isend(at, count, basic, peer, tag, on, &mut request),
                Way::SendAndMeet => ffi::MPI_Issend(at, count, basic, peer, tag, on, &mut request),
                Way::Receive => ffi::MPI_Irecv(at, count, basic, peer, native_tag(tag), on, &mut request),
            };
            request
        };
        Request { native: Native(request), staged, is_receipt: matches!(way, Way::Receive) }
    }

    /// The status, if the message has arrived or `waits`.
    #[track_caller]
    fn finish(&mut self, waits: bool) -> Option<MpiStatus> {
        let (mut status, mut has_ended) = (blank_status(), i32::from(waits));
        // SAFETY: the request is live or null, and the pointers are to live variables.
        unsafe {
            match waits {
                true => ffi::MPI_Wait(&mut self.native.0, &mut status),
                false => ffi::MPI_Test(&mut self.native.0, &mut has_ended, &mut status),
            }
        };
        if has_ended == 0 || !self.is_receipt {
            return (has_ended != 0).then_some(EMPTY);
        }
        let status = own_status(&status);
        self.staged.deliver(status.bytes as usize);
        Some(status)
    }

    fn keep(self, mut out: impl Out<i32>) -> i32 {
        out.put(REQUESTS.insert_numbered(Arc::new(self.into())) as i32);
        0
    }
}

enum Way {
    Send,
    SendAndMeet,
    Receive,
}

/// `MPI_Send`.
#[track_caller]
pub fn mpi_send(
    buffer: impl AnyPtr,
    count: i32,
    datatype: i32,
    target: i32,
    tag: i32,
    communicator: i32,
) -> i32 {
    Request::start(outgoing(buffer, count, datatype, target), target, tag, communicator, Way::Send)
        .finish(true);
    0
}

/// `MPI_Ssend`.
#[track_caller]
pub fn mpi_ssend(
    buffer: impl AnyPtr,
    count: i32,
    datatype: i32,
    target: i32,
    tag: i32,
    communicator: i32,
) -> i32 {
    Request::start(outgoing(buffer, count, datatype, target), target, tag, communicator, Way::SendAndMeet)
        .finish(true);
    0
}

/// A message to no process reads nothing.
#[track_caller]
fn outgoing(buffer: impl AnyPtr, count: i32, datatype: i32, target: i32) -> Staged {
    Staged::filled(buffer, if target < 0 { 0 } else { count }, datatype)
}

/// `MPI_Recv`.
#[track_caller]
pub fn mpi_recv(
    buffer: impl AnyPtr,
    count: i32,
    datatype: i32,
    source: i32,
    tag: i32,
    communicator: i32,
    mut status: impl Out<MpiStatus>,
) -> i32 {
    let mut request =
        Request::start(Staged::empty(buffer, count, datatype), source, tag, communicator, Way::Receive);
    status.put(request.finish(true).unwrap_or(EMPTY));
    0
}

/// `MPI_Sendrecv`. Each side is a buffer, a count, a datatype, a rank and a tag.
#[track_caller]
pub fn mpi_sendrecv(
    sent: (impl AnyPtr, i32, i32, i32, i32),
    received: (impl AnyPtr, i32, i32, i32, i32),
    communicator: i32,
    status: impl Out<MpiStatus>,
) -> i32 {
    // If receiving stops the program, the library may still be reading this.
    let mut sending = std::mem::ManuallyDrop::new(Request::start(
        outgoing(sent.0, sent.1, sent.2, sent.3),
        sent.3,
        sent.4,
        communicator,
        Way::Send,
    ));
    let code = mpi_recv(received.0, received.1, received.2, received.3, received.4, communicator, status);
    sending.finish(true);
    drop(std::mem::ManuallyDrop::into_inner(sending));
    code
}

/// `MPI_Isend`.
#[track_caller]
pub fn mpi_isend(
    buffer: impl AnyPtr,
    count: i32,
    datatype: i32,
    target: i32,
    tag: i32,
    communicator: i32,
    request: impl Out<i32>,
) -> i32 {
    Request::start(outgoing(buffer, count, datatype, target), target, tag, communicator, Way::Send)
        .keep(request)
}

/// `MPI_Irecv`. The buffer is written when a wait or a test finds the message.
#[track_caller]
pub fn mpi_irecv(
    buffer: impl AnyPtr,
    count: i32,
    datatype: i32,
    source: i32,
    tag: i32,
    communicator: i32,
    request: impl Out<i32>,
) -> i32 {
    Request::start(Staged::empty(buffer, count, datatype), source, tag, communicator, Way::Receive)
        .keep(request)
}

/// Whether the request has ended.
#[track_caller]
fn finish(mut request: impl Out<i32>, mut status: impl Out<MpiStatus>, waits: bool) -> bool {
    let number = request.current();
    let ended = match number {
        NO_REQUEST => Some(EMPTY),
        _ => {
            let pending = known(REQUESTS.get(number as u64), "request");
            lock(&pending).finish(waits)
        }
    };
    if let Some(ended) = ended {
        let _ = REQUESTS.remove(number as u64);
        request.put(NO_REQUEST);
        status.put(ended);
    }
    ended.is_some()
}

/// `MPI_Wait`.
#[track_caller]
pub fn mpi_wait(request: impl Out<i32>, status: impl Out<MpiStatus>) -> i32 {
    finish(request, status, true);
    0
}

/// `MPI_Test`.
#[track_caller]
pub fn mpi_test(request: impl Out<i32>, mut flag: impl Out<i32>, status: impl Out<MpiStatus>) -> i32 {
    flag.put(finish(request, status, false).into());
    0
}

/// `MPI_Waitall`.
#[track_caller]
pub fn mpi_waitall(count: i32, requests: PtrMut<i32>, statuses: PtrMut<MpiStatus>) -> i32 {
    for index in 0..count {
        finish(requests + index, if statuses.is_null() { statuses } else { statuses + index }, true);
    }
    0
}

/// `MPI_Probe`.
#[track_caller]
pub fn mpi_probe(source: i32, tag: i32, communicator: i32, mut status: impl Out<MpiStatus>) -> i32 {
    let mut found = blank_status();
    // SAFETY: the communicator is live, and the pointer is to a live variable.
    let code =
        unsafe { ffi::MPI_Probe(native_rank(source), native_tag(tag), native(communicator), &mut found) };
    status.put(own_status(&found));
    code
}

/// `MPI_Get_count`.
#[track_caller]
pub fn mpi_get_count(status: Ptr<MpiStatus>, datatype: i32, mut count: impl Out<i32>) -> i32 {
    let (bytes, size) = (status.read().bytes, Datatype::of(datatype).size().max(1) as u64);
    count.put(if bytes.is_multiple_of(size) { (bytes / size) as i32 } else { UNDEFINED });
    0
}
