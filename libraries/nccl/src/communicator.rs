//! Communicators and groups.

use std::cell::RefCell;

use cuport::memory::Out;
use cuport::prelude::*;
use cuport::raw::enter_context;
use cuport_native::{Call, Failure, Handles, Library, Outcome, Statuses, answer, is_on_gpu, opaque, require};

pub(crate) static NCCL: Library = Library::new(&["libnccl.so.2"], "nvidia-nccl-cu13");
pub(crate) static COMMUNICATORS: Handles<Communicator> = Handles::empty();

pub(crate) const STATUS: Statuses =
    Statuses { library: "NCCL", not_initialized: 2, invalid: 4, unsupported: 5, execution_failed: 1 };

opaque!(NcclComm "ncclComm_t");

/// `ncclComm_t`.
pub type Handle = PtrMut<NcclComm>;

/// `ncclUniqueId`.
#[derive(Clone, Copy, Debug, Storable)]
#[repr(C)]
pub struct NcclUniqueId {
    /// Where the ranks meet.
    pub internal: [i8; 128],
}

impl cuport_clib::Object for NcclUniqueId {}

#[derive(Clone, Copy)]
pub(crate) struct Communicator {
    /// Where the library stores its handle. In a group it may do so later, so this is never freed.
    native: usize,
    pub rank: i32,
    pub ranks: i32,
    pub device: DeviceHandle,
}

impl Communicator {
    fn new(rank: i32, ranks: i32, device: DeviceHandle) -> Outcome<Self> {
        require((0..ranks).contains(&rank), "the rank is not among the ranks")?;
        if ranks > 1 && !is_on_gpu(device) {
            return Err(Failure::Unsupported(
                "NCCL needs a GPU for each rank; on the CPU, run one rank".into(),
            ));
        }
        Ok(Communicator { native: Box::into_raw(Box::new(0u64)).expose_provenance(), rank, ranks, device })
    }

    fn slot(self) -> *mut u64 {
        std::ptr::with_exposed_provenance_mut(self.native)
    }

    pub fn native(self) -> u64 {
        // SAFETY: the slot is never freed, and is written only while the communicator is made.
        unsafe { self.slot().read() }
    }
}

thread_local! {
    /// How deep this thread is in groups, and calls that hold their buffers until the outermost ends.
    pub(crate) static GROUP: RefCell<(usize, Vec<Call>)> = const { RefCell::new((0, Vec::new())) };
}

fn uses_library() -> Outcome<bool> {
    let device = DeviceHandle::current()?;
    enter_context(device)?;
    Ok(is_on_gpu(device))
}

/// `ncclGetUniqueId`.
pub fn nccl_get_unique_id(out: impl Out<NcclUniqueId>) -> u32 {
    let make = || {
        let mut id = NcclUniqueId { internal: [0; 128] };
        if uses_library()? {
            // SAFETY: it takes a pointer to an id.
            unsafe { NCCL.call("ncclGetUniqueId", (&raw mut id,)) }?;
        }
        Ok(id)
    };
    STATUS.of(|| answer(out, make))
}

/// `ncclCommInitRank`.
pub fn nccl_comm_init_rank(out: impl Out<Handle>, ranks: i32, id: NcclUniqueId, rank: i32) -> u32 {
    let make = || {
        let communicator = Communicator::new(rank, ranks, DeviceHandle::current()?)?;
        if uses_library()? {
            // SAFETY: these are its parameters, and the slot stays.
            unsafe { NCCL.call("ncclCommInitRank", (communicator.slot(), ranks, id, rank)) }?;
        }
        Ok(COMMUNICATORS.insert(communicator))
    };
    STATUS.of(|| answer(out, make))
}

/// `ncclCommInitAll`.
pub fn nccl_comm_init_all(out: PtrMut<Handle>, ranks: i32, devices: Ptr<i32>) -> u32 {
    STATUS.of(|| {
        let mut id = NcclUniqueId { internal: [0; 128] };
        let passed = |status| {
            if status == 0 { Ok(()) } else { Err(Failure::Status(status, "a rank did not start".into())) }
        };
        passed(nccl_get_unique_id(&mut id))?;
        let current = DeviceHandle::current()?;
        passed(nccl_group_start())?;
        let started = (0..ranks).try_for_each(|rank| {
            cuport::set_device(if devices.is_null() { rank } else { (devices + rank).read() } as usize)?;
            passed(nccl_comm_init_rank(out + rank, ranks, id, rank))
        });
        current.make_current();
        started.and(passed(nccl_group_end()))
    })
}

fn end(name: &str, communicator: Communicator) -> Outcome {
    // SAFETY: each takes a communicator, and this one is live.
    if is_on_gpu(communicator.device) { unsafe { NCCL.call(name, (communicator.native(),)) } } else { Ok(()) }
}

/// `ncclCommFinalize`.
pub fn nccl_comm_finalize(handle: Handle) -> u32 {
    STATUS.of(|| end("ncclCommFinalize", COMMUNICATORS.get(handle.address())?))
}

/// `ncclCommDestroy`.
pub fn nccl_comm_destroy(handle: Handle) -> u32 {
    STATUS.of(|| end("ncclCommDestroy", COMMUNICATORS.remove(handle.address())?))
}

/// `ncclCommCount`.
pub fn nccl_comm_count(handle: Handle, out: impl Out<i32>) -> u32 {
    STATUS.of(|| answer(out, || Ok(COMMUNICATORS.get(handle.address())?.ranks)))
}

/// `ncclCommUserRank`.
pub fn nccl_comm_user_rank(handle: Handle, out: impl Out<i32>) -> u32 {
    STATUS.of(|| answer(out, || Ok(COMMUNICATORS.get(handle.address())?.rank)))
}

/// `ncclGroupStart`.
pub fn nccl_group_start() -> u32 {
    STATUS.of(|| {
        if uses_library()? {
            // SAFETY: it takes nothing.
            unsafe { NCCL.call("ncclGroupStart", ()) }?;
        }
        GROUP.with_borrow_mut(|(depth, _)| *depth += 1);
        Ok(())
    })
}

/// `ncclGroupEnd`.
pub fn nccl_group_end() -> u32 {
    STATUS.of(|| {
        let held = GROUP.with_borrow_mut(|(depth, held)| {
            *depth = depth.checked_sub(1)?;
            Some(if *depth == 0 { std::mem::take(held) } else { Vec::new() })
        });
        let held = held.ok_or(Failure::Status(5, "no group has been started".into()))?;
        // SAFETY: it takes nothing, and the group's buffers are still held.
        let ended = if uses_library()? { unsafe { NCCL.call("ncclGroupEnd", ()) } } else { Ok(()) };
        // The group's work joins its streams only now, and the runtime must know that it uses the buffers.
        held.into_iter().try_for_each(|call| call.enqueue(|| Ok(()), |_| Ok(()))).and(ended)
    })
}

/// `ncclGetErrorString`.
pub fn nccl_get_error_string(status: u32) -> Ptr<i8> {
    text(match status {
        0 => "no error",
        1 => "unhandled cuda error",
        2 => "unhandled system error",
        4 => "invalid argument",
        5 => "invalid usage",
        6 => "remote process exited or there was a network error",
        _ => "internal error",
    })
}
