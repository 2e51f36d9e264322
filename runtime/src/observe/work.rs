//! How traces and reports name operations and streams.

use std::fmt;

use super::Site;
use crate::launch::Geometry;
use crate::memory::Space;
use crate::schedule::Kind;
use crate::stream::{Action, Queue};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum WorkKind {
    Kernel,
    Transfer,
    HostFunction,
    Library,
    Graph,
    Free,
    /// What the host itself does to memory.
    Host,
}

#[derive(Clone, Copy)]
pub(crate) struct Work {
    pub kind: WorkKind,
    pub name: &'static str,
    pub site: Site,
    /// What a transfer moves.
    pub bytes: usize,
    pub geometry: Option<Geometry>,
    /// Whether it is a host function that cannot reach other threads in any other way.
    pub shares_only_cells: bool,
}

impl Work {
    pub fn new(kind: WorkKind, name: &'static str, site: Site) -> Work {
        Work { kind, name, site, bytes: 0, geometry: None, shares_only_cells: false }
    }

    pub fn of(action: &Action, site: Site) -> Work {
        let transfer = |name, bytes| Work { bytes, ..Work::new(WorkKind::Transfer, name, site) };
        match action {
            Action::Kernel(kernel) => {
                Work { geometry: Some(kernel.geometry), ..Work::new(WorkKind::Kernel, kernel.name, site) }
            }
            Action::Copy(copy) => {
                let [target, source] = copy.sides();
                let is_device = |space| matches!(space, Space::Device | Space::Managed);
                let name = match (is_device(source.space), is_device(target.space)) {
                    (false, true) => "copy to device",
                    (true, false) => "copy to host",
                    (true, true) => "copy on device",
                    (false, false) => "copy on host",
                };
                transfer(name, target.bytes())
            }
            Action::Fill(fill) => transfer("fill", fill.side().bytes()),
            Action::Host(function) => Work {
                shares_only_cells: function.shares_only_cells,
                ..Work::new(WorkKind::HostFunction, "host function", site)
            },
            Action::Foreign(_) => Work::new(WorkKind::Library, "library call", site),
        }
    }
}

impl fmt::Display for Work {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.kind {
            WorkKind::Kernel => write!(f, "kernel `{}`", self.name),
            _ => write!(f, "the {}", self.name),
        }
    }
}

#[derive(Clone, Copy)]
pub(crate) struct StreamName {
    pub id: u64,
    pub device: usize,
    pub kind: Kind,
}

impl StreamName {
    pub fn of(queue: &Queue) -> StreamName {
        StreamName { id: queue.id, device: queue.device.ordinal, kind: queue.kind }
    }

    pub fn in_prose(self) -> String {
        if self.kind == Kind::Legacy { format!("the {self}") } else { self.to_string() }
    }

    /// Whether the legacy default stream orders its work after the earlier work of `other`.
    pub fn follows(self, other: StreamName) -> bool {
        self.device == other.device
            && matches!(
                (self.kind, other.kind),
                (Kind::Legacy, Kind::Blocking) | (Kind::Blocking, Kind::Legacy)
            )
    }
}

impl fmt::Display for StreamName {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.kind {
            Kind::Legacy => f.write_str("default stream")?,
            _ => write!(f, "stream {}", self.id)?,
        }
        if self.device > 0 { write!(f, " of device {}", self.device) } else { Ok(()) }
    }
}
