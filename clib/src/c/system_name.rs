//! `uname`.

use cuport::Storable;
use cuport::memory::{Out, PtrMut, zeroed};

use super::string::strncpy;
use crate::Object;

/// `struct utsname`. Each field is a text ended by a zero.
#[derive(Clone, Copy, Storable)]
pub struct SystemName {
    /// The kernel's name.
    pub sysname: [i8; 65],
    /// The machine's name in the network.
    pub nodename: [i8; 65],
    /// The kernel's release.
    pub release: [i8; 65],
    /// The kernel's build.
    pub version: [i8; 65],
    /// The processor's architecture.
    pub machine: [i8; 65],
}

impl Object for SystemName {}

/// POSIX's `uname`.
pub fn uname(mut out: impl Out<SystemName>) -> i32 {
    // SAFETY: the struct holds only characters, so zeros are valid, and the pointer is to it.
    let (status, name) = unsafe {
        let mut name: libc::utsname = std::mem::zeroed();
        (libc::uname(&mut name), name)
    };
    let field = |text: &[libc::c_char]| {
        std::array::from_fn(|at| if at < 64 { i8::from_ne_bytes(text[at].to_ne_bytes()) } else { 0 })
    };
    out.put(SystemName {
        sysname: field(&name.sysname),
        nodename: field(&name.nodename),
        release: field(&name.release),
        version: field(&name.version),
        machine: field(&name.machine),
    });
    status
}

/// POSIX's `gethostname`.
#[track_caller]
pub fn gethostname(target: PtrMut<i8>, size: u64) -> i32 {
    let mut system: SystemName = zeroed();
    uname(&mut system);
    let name: Vec<u8> =
        system.nodename.iter().map(|&byte| byte as u8).take_while(|&byte| byte != 0).collect();
    strncpy(target, &*name, size.min(name.len() as u64 + 1));
    if size > name.len() as u64 { 0 } else { -1 }
}
