//! Adds lines and remedies to the faults that stop a kernel whether it is checked or not.

use std::panic::Location;

use super::if_on;
use super::watch::Watch;
use crate::check::is_on;
use crate::check::origins::Line;
use crate::check::report::{self, Problem};
use crate::observe::Site;
use crate::{FaultKind, KernelFault};

/// The caller's access is about to fault.
#[track_caller]
pub(crate) fn note_fault() {
    let line = Line::of(Location::caller());
    if_on(|watch| watch.fault_lines = vec![line]);
}

pub(crate) fn note_panic(place: &Location<'_>) {
    // A panic's place is only lent, and a kernel has one panic that counts.
    if_on(|watch| {
        watch.fault_lines = vec![Line { file: place.file().to_owned().leak(), line: place.line() }]
    });
}

/// Threads of the running block wait at both of these.
pub(crate) fn note_barriers(sites: [Site; 2]) {
    if_on(|watch| watch.fault_lines = sites.map(Line::of).into());
}

/// A kernel on a GPU has faulted on this line.
pub(crate) fn fault_on_gpu(fault: &KernelFault, line: Option<(&'static str, u32)>) {
    if let Some((file, line)) = line.filter(|_| is_on()) {
        report_fault(fault, &[Line { file, line }], None);
    }
}

impl Watch {
    pub fn report_fault(&mut self, fault: &KernelFault) {
        self.settle_blank_read();
        report_fault(fault, &self.fault_lines, Some(self.launch.describe()));
    }
}

fn report_fault(fault: &KernelFault, lines: &[Line<'static>], launch: Option<String>) {
    let (fix, lines) = match fault.kind {
        FaultKind::OutOfBounds { .. } => ("compare the index with the length first, or allocate more", lines),
        FaultKind::Freed => ("free the memory after its last use", lines),
        FaultKind::Null | FaultKind::WrongSpace => ("pass memory that the device can reach", lines),
        FaultKind::Misaligned => ("use an address that is a multiple of the type's alignment", lines),
        FaultKind::DivergentBarrier => {
            ("move the barrier out of the branch, so that all threads reach it", lines)
        }
        FaultKind::WarpDeadlock => ("name only the lanes that make the call in its mask", &[][..]),
        // The others say where they are, and a program may mean them.
        _ => return,
    };
    let key = [lines.first(), lines.last()].map(|line| line.copied().unwrap_or(Line::UNKNOWN));
    report::problem(Problem::Fault, key, || {
        let places = lines.iter().map(|line| format!("at {line}"));
        [fault.to_string()].into_iter().chain(places).chain(launch).chain([format!("fix: {fix}")]).collect()
    });
}
