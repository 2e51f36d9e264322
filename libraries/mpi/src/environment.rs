//! Starting and ending MPI, and what it knows of the machine.

use cuport::memory::Out;
use cuport::prelude::*;
use mpi::ffi;

/// `MPI_Init_thread`. It always asks for the highest level, since safe code may call from any thread.
pub fn mpi_init_thread(mut provided: impl Out<i32>) -> i32 {
    let mut level = 0;
    // SAFETY: the arguments of `main` may be left out, and the library refuses a second start.
    let code = unsafe {
        ffi::MPI_Init_thread(
            std::ptr::null_mut(),
            std::ptr::null_mut(),
            ffi::RSMPI_THREAD_MULTIPLE,
            &mut level,
        )
    };
    // SAFETY: it is a constant of the library.
    let highest = unsafe { ffi::RSMPI_THREAD_MULTIPLE };
    assert!(level == highest, "this MPI library does not allow calls from several threads");
    provided.put(3);
    code
}

/// `MPI_Init`.
pub fn mpi_init() -> i32 {
    mpi_init_thread(&mut 0)
}

/// `MPI_Finalize`.
pub fn mpi_finalize() -> i32 {
    // SAFETY: it takes nothing, and the library refuses later calls.
    unsafe { ffi::MPI_Finalize() }
}

/// `MPI_Initialized`.
pub fn mpi_initialized(mut flag: impl Out<i32>) -> i32 {
    let mut answer = 0;
    // SAFETY: the pointer is to a live variable.
    let code = unsafe { ffi::MPI_Initialized(&mut answer) };
    flag.put(answer);
    code
}

/// `MPI_Wtime`.
pub fn mpi_wtime() -> f64 {
    mpi::time()
}

/// `MPI_Get_processor_name`.
pub fn mpi_get_processor_name(name: PtrMut<i8>, mut len: impl Out<i32>) -> i32 {
    let own = mpi::environment::processor_name().unwrap_or_default();
    for (index, byte) in own.bytes().chain([0]).enumerate() {
        (name + index).write(byte as i8);
    }
    len.put(own.len() as i32);
    0
}
