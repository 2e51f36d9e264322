//! Times reduce, scan and radix sort against CUB's, on 2^26 random `u32`s. Needs a GPU and `nvcc`.

use std::error::Error;
use std::process::Command;

use cuport::Backend;
use cuport::prelude::*;
use cuport_kernels::{RadixSort, exclusive_scan, reduce_into, tabulate};

// As in `cub.cu`.
const ELEMENTS: usize = 1 << 26;
const ROUNDS: usize = 6;
const CALLS: usize = 5;

#[device]
fn scramble(index: usize) -> u32 {
    let mut x = index as u32 * 0x9e37_79b1;
    x = (x ^ x >> 15) * 0x85eb_ca6b;
    x ^ x >> 13
}

/// The least milliseconds of a call, temporary memory included.
fn measure(call: impl Fn() -> Result<()>) -> Result<f64> {
    let (stream, mut least) = (Stream::current()?, f64::INFINITY);
    for _ in 0..ROUNDS {
        let timing = stream.timed(|| (0..CALLS).try_for_each(|_| call()))?;
        least = least.min(timing.duration()?.as_secs_f64() * 1e3 / CALLS as f64);
        stream.synchronize()?;
    }
    Ok(least)
}

fn output_of(command: &mut Command) -> Result<String, Box<dyn Error>> {
    let output = command.output().map_err(|error| format!("{command:?}: {error}"))?;
    if !output.status.success() {
        return Err(format!("{command:?}: {}", String::from_utf8_lossy(&output.stderr)).into());
    }
    Ok(String::from_utf8(output.stdout)?)
}

/// Lines of a name and its milliseconds.
fn times_of_cub() -> Result<String, Box<dyn Error>> {
    let folder = tempfile::tempdir()?;
    std::fs::write(folder.path().join("cub.cu"), include_str!("cub.cu"))?;
    output_of(
        Command::new("nvcc").args(["-O3", "-arch=native", "cub.cu", "-o", "cub"]).current_dir(&folder),
    )?;
    output_of(&mut Command::new(folder.path().join("cub")))
}

fn main() -> Result<(), Box<dyn Error>> {
    let device = DeviceHandle::current()?;
    if device.backend() == Backend::Cpu {
        println!("SKIPPED: the comparison with CUB needs a GPU");
        return Ok(());
    }
    let theirs = times_of_cub()?;
    let buffer = || Buffer::<u32>::zeroed(ELEMENTS);
    let (keys, out, values, values_out) = (buffer()?, buffer()?, buffer()?, buffer()?);
    for input in [&keys, &values] {
        tabulate(input, closure!(|index: usize| scramble(index)))?;
    }
    let (add, sort, first) = (closure!(|a: u32, b: u32| a + b), RadixSort::default(), out.slice(..1)?);

    println!("{}\n{:<12}{:>10}{:>10}{:>8}", device.properties()?.name, "ms", "cuport", "CUB", "ratio");
    for (name, time) in theirs.lines().filter_map(|line| line.split_once(' ')) {
        let own = match name {
            "reduce" => measure(|| reduce_into(&keys, &first, Some(0), add)),
            "scan" => measure(|| exclusive_scan(&keys, &out, 0, add)),
            "sort" => measure(|| sort.keys(&keys, &out)),
            _ => measure(|| sort.pairs(&keys, &out, &values, &values_out)),
        }?;
        let cub: f64 = time.parse()?;
        println!("{name:<12}{own:>10.3}{cub:>10.3}{:>8.2}", own / cub);
    }
    Ok(())
}
