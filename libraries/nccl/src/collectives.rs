//! The collectives, and messages between two ranks.

use cuport::driver::CUstream;
use cuport::memory::copy_bytes;
use cuport::prelude::*;
use cuport_clib::cuda::{CudaStream, stream_of};
use cuport_native::{Call, DataType, Failure, Outcome, is_on_gpu, require};

use crate::communicator::{COMMUNICATORS, Communicator, GROUP, Handle, NCCL, STATUS};

type StreamHandle = PtrMut<CudaStream>;

/// The bytes of each `ncclDataType_t`.
const SIZES: [usize; 10] = [1, 1, 4, 4, 8, 8, 2, 4, 8, 2];
/// `ncclAvg`, the last `ncclRedOp_t`.
const LAST_OPERATION: u32 = 4;

/// `parts` gives how many times `count` elements this rank reads and writes. `issue` gets their
/// addresses, and the library's communicator and stream.
fn collective(
    (source, target, count, datatype): (PtrMut<Void>, PtrMut<Void>, u64, u32),
    (handle, stream): (Handle, StreamHandle),
    parts: impl FnOnce(Communicator) -> Outcome<(i32, i32)>,
    issue: impl Fn(u64, u64, u64, CUstream) -> Outcome + Send + Sync + 'static,
) -> u32 {
    STATUS.of(|| {
        let communicator = COMMUNICATORS.get(handle.address())?;
        let size =
            SIZES.get(datatype as usize).ok_or(Failure::Invalid("there is no such data type".into()))?;
        let bytes = |parts: i32| (count as usize).saturating_mul(size * parts as usize);
        let (read, written) = parts(communicator)?;
        let prepare = || -> Outcome<_> {
            let mut call = Call::on(stream_of(stream)?);
            let from = call.operand("sendbuff", source, DataType::I8, bytes(read))?;
            let to = call.operand("recvbuff", target, DataType::I8, bytes(written))?;
            Ok((call, from, to))
        };
        if GROUP.with_borrow(|(depth, _)| *depth > 0) {
            let (held, ..) = prepare()?;
            GROUP.with_borrow_mut(|(_, calls)| calls.push(held));
        }
        let ((call, from, to), copied, native) = (prepare()?, bytes(written), communicator.native());
        call.enqueue(
            move || {
                copy_bytes(to.start, from.start, copied).map_err(|fault| Failure::Memory(fault.to_string()))
            },
            move |stream| issue(from.address, to.address, native, stream),
        )
    })
}

fn checked(communicator: Communicator, operation: u32, root: i32) -> Outcome<Communicator> {
    require(operation <= LAST_OPERATION, "there is no such operation")?;
    require((0..communicator.ranks).contains(&root), "the rank is not among the ranks").map(|()| communicator)
}

/// `ncclAllReduce`.
pub fn nccl_all_reduce(
    source: impl AnyPtr,
    target: impl AnyPtr,
    count: u64,
    datatype: u32,
    operation: u32,
    handle: Handle,
    stream: StreamHandle,
) -> u32 {
    let parts = |communicator| checked(communicator, operation, 0).map(|_| (1, 1));
    // SAFETY: these are its parameters, and the buffers are in bounds.
    collective(
        (source.to_void(), target.to_void(), count, datatype),
        (handle, stream),
        parts,
        move |from, to, on, stream| unsafe {
            NCCL.call("ncclAllReduce", (from, to, count, datatype, operation, on, stream))
        },
    )
}

/// `ncclReduce`.
#[allow(clippy::too_many_arguments)]
pub fn nccl_reduce(
    source: impl AnyPtr,
    target: impl AnyPtr,
    count: u64,
    datatype: u32,
    operation: u32,
    root: i32,
    handle: Handle,
    stream: StreamHandle,
) -> u32 {
    let parts =
        |communicator| checked(communicator, operation, root).map(|own| (1, (own.rank == root).into()));
    // SAFETY: these are its parameters, and the buffers that it uses are in bounds.
    collective(
        (source.to_void(), target.to_void(), count, datatype),
        (handle, stream),
        parts,
        move |from, to, on, stream| unsafe {
            NCCL.call("ncclReduce", (from, to, count, datatype, operation, root, on, stream))
        },
    )
}

/// `ncclReduceScatter`.
pub fn nccl_reduce_scatter(
    source: impl AnyPtr,
    target: impl AnyPtr,
    count: u64,
    datatype: u32,
    operation: u32,
    handle: Handle,
    stream: StreamHandle,
) -> u32 {
    let parts = |communicator| checked(communicator, operation, 0).map(|own| (own.ranks, 1));
    // SAFETY: these are its parameters, and the buffers are in bounds.
    collective(
        (source.to_void(), target.to_void(), count, datatype),
        (handle, stream),
        parts,
        move |from, to, on, stream| unsafe {
            NCCL.call("ncclReduceScatter", (from, to, count, datatype, operation, on, stream))
        },
    )
}

/// `ncclAllGather`.
pub fn nccl_all_gather(
    source: impl AnyPtr,
    target: impl AnyPtr,
    count: u64,
    datatype: u32,
    handle: Handle,
    stream: StreamHandle,
) -> u32 {
    // SAFETY: these are its parameters, and the buffers are in bounds.
    collective(
        (source.to_void(), target.to_void(), count, datatype),
        (handle, stream),
        |own| Ok((1, own.ranks)),
        move |from, to, on, stream| unsafe {
            NCCL.call("ncclAllGather", (from, to, count, datatype, on, stream))
        },
    )
}

/// `ncclBroadcast`.
pub fn nccl_broadcast(
    source: impl AnyPtr,
    target: impl AnyPtr,
    count: u64,
    datatype: u32,
    root: i32,
    handle: Handle,
    stream: StreamHandle,
) -> u32 {
    let parts = |communicator| checked(communicator, 0, root).map(|own| ((own.rank == root).into(), 1));
    // SAFETY: these are its parameters, and the buffers that it uses are in bounds.
    collective(
        (source.to_void(), target.to_void(), count, datatype),
        (handle, stream),
        parts,
        move |from, to, on, stream| unsafe {
            NCCL.call("ncclBroadcast", (from, to, count, datatype, root, on, stream))
        },
    )
}

/// `ncclBcast`.
pub fn nccl_bcast(
    buffer: impl AnyPtr,
    count: u64,
    datatype: u32,
    root: i32,
    handle: Handle,
    stream: StreamHandle,
) -> u32 {
    nccl_broadcast(buffer, buffer, count, datatype, root, handle, stream)
}

fn message(
    name: &'static str,
    buffer: PtrMut<Void>,
    count: u64,
    datatype: u32,
    peer: i32,
    on: (Handle, StreamHandle),
) -> u32 {
    let parts = |communicator: Communicator| match is_on_gpu(communicator.device) {
        true => checked(communicator, 0, peer).map(|_| (1, 1)),
        false => Err(Failure::Unsupported("messages between ranks need GPUs".into())),
    };
    // SAFETY: these are the parameters of both, and the buffer is in bounds.
    collective((buffer, buffer, count, datatype), on, parts, move |at, _, on, stream| unsafe {
        NCCL.call(name, (at, count, datatype, peer, on, stream))
    })
}

/// `ncclSend`.
pub fn nccl_send(
    buffer: impl AnyPtr,
    count: u64,
    datatype: u32,
    peer: i32,
    handle: Handle,
    stream: StreamHandle,
) -> u32 {
    message("ncclSend", buffer.to_void(), count, datatype, peer, (handle, stream))
}

/// `ncclRecv`.
pub fn nccl_recv(
    buffer: impl AnyPtr,
    count: u64,
    datatype: u32,
    peer: i32,
    handle: Handle,
    stream: StreamHandle,
) -> u32 {
    message("ncclRecv", buffer.to_void(), count, datatype, peer, (handle, stream))
}
