//! Accesses that may be misaligned, which x86-64 allows: a packed field, or a number in a buffer of bytes.

use cuport::memory::{Access, Local, MemoryCell, Pointer, PtrMut, Storable, copy_bytes, sizeof};

use crate::support::checked;

/// `*source`, at any address.
#[track_caller]
pub fn read_unaligned<T: Storable, A: Access>(source: Pointer<T, A>) -> T {
    if let Ok([aligned]) = source.cells(1) {
        return aligned.get();
    }
    let copy = Local::<T>::zeroed();
    checked(copy_bytes(copy.ptr().raw(), source.raw(), sizeof::<T>() as usize));
    copy.get()
}

/// `*target = value`, at any address.
#[track_caller]
pub fn write_unaligned<T: Storable>(target: PtrMut<T>, value: T) -> T {
    if target.write_from(&[value]).is_err() {
        checked(copy_bytes(target.raw(), Local::new(value).ptr().raw(), sizeof::<T>() as usize));
    }
    value
}
