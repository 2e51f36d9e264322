//! Reads of memory that was never written.
//!
//! Kernels shift windows through shared memory before they are full. So a value that is only moved there is no
//! problem yet: its new place counts as unwritten too.

use std::ops::Range;
use std::sync::Arc;

use super::access::Access;
use super::conflict::line_of;
use super::route::Route;
use super::stamp::{self, RANK_SHIFT, Stamp};
use super::watch::Watch;
use crate::Dim3;
use crate::check::regions::Region;
use crate::check::report::{self, Problem};
use crate::cpu::thread;
use crate::memory::Space;
use crate::observe::Site;

pub(super) struct BlankRead {
    region: Arc<Region>,
    bytes: Range<usize>,
    stamp: Stamp,
    block: Dim3,
}

impl Watch {
    /// Judges a read of zeros that no kernel wrote; none if something else did, or if its site has been reported.
    pub fn unwritten(&self, access: &Access<'_>) -> Option<BlankRead> {
        let (region, bytes) = (&access.view.region, access.offset..access.offset + access.len);
        (region.was_left_to_kernels(bytes.clone())
            && !(self.expects_zeros && region.space == Space::Kernel)
            && !self.reported.contains(&(0, stamp::origin(access.stamp))))
        .then(|| BlankRead { region: region.clone(), bytes, stamp: access.stamp, block: thread::block_idx() })
    }

    /// Whether this write only puts what the latest such read got into shared memory. If not, reports that read.
    pub fn moves_blank_read(&mut self, route: &Route, bytes: &[u8], site: Site) -> bool {
        let stamp = self.stamp(route);
        let is_moved = |read: &mut BlankRead| {
            route.touched.is_null()
                && read.stamp >> RANK_SHIFT == stamp >> RANK_SHIFT
                && read.bytes.len() == bytes.len()
                && bytes.iter().all(|&byte| byte == 0)
                && stamp::site(read.stamp)
                    .is_some_and(|it| (it.file(), it.line()) == (site.file(), site.line()))
        };
        let moved = self.blank_read.take_if(is_moved);
        self.settle_blank_read();
        moved.is_some()
    }

    pub fn settle_blank_read(&mut self) {
        if let Some(read) = self.blank_read.take() {
            self.report_blank_read(&read);
        }
    }

    pub fn report_blank_read(&mut self, BlankRead { region, bytes, stamp, block }: &BlankRead) {
        self.reported.insert((0, stamp::origin(*stamp)));
        report::problem(Problem::NeverWritten, [line_of(*stamp); 2], || {
            let fix = match region.space {
                Space::Kernel => "write it in each block, and have a barrier between that and the read",
                _ => "fill it, or copy to it, before the launch",
            };
            vec![
                format!("read of memory that was never written: bytes {bytes:?} of {region}"),
                self.launch.describe_access(*stamp, *block),
                self.launch.describe(),
                format!("fix: {fix}"),
            ]
        });
    }
}
