//! Files with names that no other has.

use std::ffi::OsStr;
use std::hash::{BuildHasher, RandomState};
use std::os::unix::ffi::OsStrExt;

use cuport::memory::PtrMut;
use cuport::printf::Text;

use super::errno::errno;
use super::stdio::{CFile, fdopen};
use crate::support::store_text;

const BLANK: &[u8] = b"XXXXXX";

/// Fills in the end of a path, and creates that file for its owner alone.
fn create(path: &mut [u8]) -> i32 {
    if !path.ends_with(BLANK) {
        errno().write(libc::EINVAL);
        return -1;
    }
    loop {
        let digits = format!("{:016x}", RandomState::new().hash_one(()));
        path.iter_mut().rev().zip(digits.bytes()).take(BLANK.len()).for_each(|(place, digit)| *place = digit);
        let descriptor = crate::open!(&*path, libc::O_RDWR | libc::O_CREAT | libc::O_EXCL, 0o600);
        if descriptor >= 0 || errno().read() != libc::EEXIST {
            return descriptor;
        }
    }
}

/// POSIX's `mkstemp`.
#[track_caller]
pub fn mkstemp(template: PtrMut<i8>) -> i32 {
    let mut path = template.to_bytes().into_owned();
    let descriptor = create(&mut path);
    store_text(template, &path);
    descriptor
}

/// C's `tmpfile`.
pub fn tmpfile() -> PtrMut<CFile> {
    let mut path = std::env::temp_dir().join("tmpXXXXXX").as_os_str().as_bytes().to_vec();
    let descriptor = create(&mut path);
    if descriptor >= 0 {
        _ = std::fs::remove_file(OsStr::from_bytes(&path));
    }
    fdopen(descriptor, "w+")
}
