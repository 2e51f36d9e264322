//! Directories: listing them, and the current one.

use std::os::unix::ffi::OsStrExt;
use std::os::unix::fs::DirEntryExt;

use cuport::Storable;
use cuport::memory::{PtrMut, sizeof};
use cuport::printf::Text;

use super::errno::{errno, or_errno, status};
use super::heap::{allocate, free};
use crate::Object;
use crate::support::{os_string, store_text};

/// The part of POSIX's `struct dirent` that programs use.
#[derive(Clone, Copy, Debug, Storable)]
pub struct DirectoryEntry {
    /// The file's serial number.
    pub d_ino: u64,
    /// Its kind, such as `DT_DIR`.
    pub d_type: u8,
    /// Its name, ended by a zero.
    pub d_name: [i8; 256],
}

impl Object for DirectoryEntry {}

/// POSIX's `DIR`: the entries as they were when it was opened.
#[derive(Clone, Copy, Debug, Storable)]
pub struct OpenDirectory {
    entries: PtrMut<DirectoryEntry>,
    count: u64,
    next: u64,
}

impl Object for OpenDirectory {}

fn entry(name: &[u8], d_ino: u64, d_type: u8) -> DirectoryEntry {
    let d_name = std::array::from_fn(|at| name.get(at).filter(|_| at < 255).map_or(0, |&byte| byte as i8));
    DirectoryEntry { d_ino, d_type, d_name }
}

/// POSIX's `opendir`. `.` and `..` come first.
pub fn opendir(path: impl Text) -> PtrMut<OpenDirectory> {
    let Some(listing) = or_errno(std::fs::read_dir(os_string(path))) else { return PtrMut::null() };
    let mut found = vec![entry(b".", 1, libc::DT_DIR), entry(b"..", 1, libc::DT_DIR)];
    found.extend(listing.flatten().map(|file| {
        let kind = match file.file_type() {
            Ok(kind) if kind.is_dir() => libc::DT_DIR,
            Ok(kind) if kind.is_file() => libc::DT_REG,
            Ok(kind) if kind.is_symlink() => libc::DT_LNK,
            _ => libc::DT_UNKNOWN,
        };
        entry(file.file_name().as_bytes(), file.ino(), kind)
    }));
    let count = found.len() as u64;
    let entries = allocate(count * sizeof::<DirectoryEntry>()).cast::<DirectoryEntry>();
    found.into_iter().enumerate().for_each(|(index, entry)| (entries + index).write(entry));
    let directory = allocate(sizeof::<OpenDirectory>()).cast::<OpenDirectory>();
    directory.write(OpenDirectory { entries, count, next: 0 });
    directory
}

/// POSIX's `readdir`.
#[track_caller]
pub fn readdir(directory: PtrMut<OpenDirectory>) -> PtrMut<DirectoryEntry> {
    let state = directory.read();
    if state.next >= state.count {
        return PtrMut::null();
    }
    directory.write(OpenDirectory { next: state.next + 1, ..state });
    state.entries + state.next
}

/// POSIX's `closedir`.
#[track_caller]
pub fn closedir(directory: PtrMut<OpenDirectory>) -> i32 {
    free(directory.read().entries);
    free(directory);
    0
}

/// POSIX's `chdir`.
pub fn chdir(path: impl Text) -> i32 {
    status(std::env::set_current_dir(os_string(path)))
}

/// POSIX's `rmdir`.
pub fn rmdir(path: impl Text) -> i32 {
    status(std::fs::remove_dir(os_string(path)))
}

/// POSIX's `getcwd`. As in glibc, a null buffer asks for a new one.
#[track_caller]
pub fn getcwd(buffer: PtrMut<i8>, size: u64) -> PtrMut<i8> {
    let Some(path) = or_errno(std::env::current_dir()) else { return PtrMut::null() };
    let (path, needed) = (path.as_os_str().as_bytes(), path.as_os_str().len() as u64 + 1);
    if size < needed && !(buffer.is_null() && size == 0) {
        errno().write(libc::ERANGE);
        return PtrMut::null();
    }
    let buffer = if buffer.is_null() { allocate(size.max(needed)).cast::<i8>() } else { buffer };
    store_text(buffer, path);
    buffer
}

/// POSIX's `realpath`.
#[track_caller]
pub fn realpath(path: impl Text, buffer: PtrMut<i8>) -> PtrMut<i8> {
    let Some(real) = or_errno(std::fs::canonicalize(os_string(path))) else { return PtrMut::null() };
    let real = real.as_os_str().as_bytes();
    let buffer = if buffer.is_null() { allocate(real.len() as u64 + 1).cast::<i8>() } else { buffer };
    store_text(buffer, real);
    buffer
}
