//! What the CPU back end costs besides a kernel's own work: a launch, memory, and checked accesses in host code.

use std::hint::black_box;
use std::time::Instant;

use cuport::prelude::*;

const LAUNCHES: u32 = 20_000;
const ELEMENTS: usize = 4096;
const PASSES: usize = 500;

#[kernel]
fn empty() {}

/// Its threads carry a variable across a barrier, and wait for each other at a shuffle.
#[kernel]
fn waiting(sink: PtrMut<u32>) {
    let value = sink[0] + thread_idx().x;
    sync_threads();
    if shfl_xor_sync(FULL_MASK, value, 1) == u32::MAX {
        sink[0] = 0;
    }
}

static SCALE: Global<i32> = Global::new(|| 3);

/// Defines one loop for checked pointers and for slices.
macro_rules! host_loop {
    ($checked:ident, $plain:ident, |$from:ident, $to:ident, $n:ident, $scale:ident| $body:block) => {
        #[host]
        #[inline(never)]
        fn $checked($from: Ptr<i32>, $to: PtrMut<i32>, $n: usize) {
            let $scale = &SCALE;
            $body
        }

        #[inline(never)]
        #[allow(clippy::needless_range_loop)]
        fn $plain($from: &[i32], $to: &mut [i32], $n: usize) {
            let $scale = &&black_box(3);
            $body
        }
    };
}

host_loop!(gather, plain_gather, |from, to, n, _scale| {
    for i in 0..n {
        to[i] = from[from[i] as usize];
    }
});

host_loop!(recurrence, plain_recurrence, |from, to, n, scale| {
    for i in 1..n {
        to[i] = (to[i - 1] * **scale + from[i]) & 0xffff;
    }
});

/// The fewest seconds that one of several runs takes.
fn best(mut run: impl FnMut() -> Result<()>) -> Result<f64> {
    (0..15).try_fold(f64::INFINITY, |best, _| {
        let start = Instant::now();
        run().map(|()| best.min(start.elapsed().as_secs_f64()))
    })
}

fn peak_kilobytes() -> String {
    let status = std::fs::read_to_string("/proc/self/status").unwrap_or_default();
    status.lines().find_map(|line| line.strip_prefix("VmHWM:")).unwrap_or("unknown").trim().into()
}

fn main() -> Result<()> {
    // SAFETY: no other thread has started.
    unsafe { std::env::set_var("CUPORT_DEVICE", "cpu") };
    let sink = Buffer::from_slice(&[1])?;
    for blocks in [1 << 8, 1 << 16] {
        waiting(&sink).launch(blocks, 256)?;
        device_synchronize()?;
        println!("peak memory after {blocks} blocks: {}", peak_kilobytes());
    }
    for (blocks, threads) in [(1, 1), (1, 256), (64, 256)] {
        let seconds = best(|| {
            (0..LAUNCHES).try_for_each(|_| empty().launch(blocks, threads))?;
            device_synchronize()
        })?;
        println!("empty launch of {blocks} x {threads}: {:.2} us", seconds * 1e6 / f64::from(LAUNCHES));
    }

    let plain_from: Vec<_> = (0..ELEMENTS).map(|i| (i * 61 % ELEMENTS) as i32).collect();
    let mut plain_to = vec![0; ELEMENTS];
    let [from, to] = [(); 2].map(|()| Local::<[i32; ELEMENTS]>::zeroed());
    from.ptr().cast::<i32>().write_from(&plain_from)?;
    type Loops = (&'static str, fn(Ptr<i32>, PtrMut<i32>, usize), fn(&[i32], &mut [i32], usize));
    let loops: [Loops; 2] = [("gather", gather, plain_gather), ("recurrence", recurrence, plain_recurrence)];
    for (name, checked, plain) in loops {
        let (from, to) = black_box((from.ptr().cast::<i32>().cast_const(), to.ptr().cast::<i32>()));
        let ours = best(|| {
            (0..PASSES).for_each(|_| checked(from, to, black_box(ELEMENTS)));
            Ok(())
        })?;
        let theirs = best(|| {
            (0..PASSES)
                .for_each(|_| plain(black_box(&plain_from), black_box(&mut plain_to), black_box(ELEMENTS)));
            Ok(())
        })?;
        println!("host {name}, pointers/slices: {:.2}", ours / theirs);
    }
    Ok(())
}
