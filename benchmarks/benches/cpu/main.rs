//! Times the unedited port of `kernels.cu` on the CPU, beside PoCL with the same kernels in OpenCL.
//!
//! Both use the cores that this process may use, so `taskset` sets their number. An argument names a port
//! that is already built.

mod opencl;
mod port;
mod workloads;

use std::process::ExitCode;

type Result<T> = std::result::Result<T, Box<dyn std::error::Error>>;

/// The two take turns this often, and each kernel's best turn counts.
const ROUNDS: usize = 7;

/// PoCL fuses multiplications with additions, and has a math library of its own.
const TOLERANCE: f64 = 1e-5;

/// One turn of one kernel.
struct Measurement {
    name: String,
    /// The median of five launches.
    microseconds: f64,
    checksum: f64,
}

fn main() -> ExitCode {
    compare().map_or_else(
        |cause| {
            eprintln!("error: {cause}");
            ExitCode::FAILURE
        },
        |()| ExitCode::SUCCESS,
    )
}

fn compare() -> Result<()> {
    let cores = std::thread::available_parallelism()?;
    // SAFETY: no other thread has started. Left alone, PoCL counts the cores that it may not use too.
    unsafe { std::env::set_var("POCL_CPU_MAX_CU_COUNT", cores.to_string()) };
    let pocl = opencl::Pocl::open(include_str!("kernels.cl"))?;
    let given = std::env::args_os().skip(1).find(|argument| argument != "--bench");
    let program = given.map_or_else(port::build, |path| Ok(path.into()))?;

    let mut rows: Vec<(String, f64, f64)> = Vec::new();
    for _ in 0..ROUNDS {
        let (ours, theirs) = (port::measure(&program)?, workloads::measure(&pocl)?);
        check_agreement(&ours, &theirs)?;
        rows.resize(ours.len(), (String::new(), f64::INFINITY, f64::INFINITY));
        for ((row, ours), theirs) in rows.iter_mut().zip(ours).zip(theirs) {
            *row = (ours.name, row.1.min(ours.microseconds), row.2.min(theirs.microseconds));
        }
    }

    println!("cores: {cores}; {}", pocl.version);
    println!("{:<14} {:>10} {:>10} {:>7}", "kernel", "cuport us", "pocl us", "ratio");
    for (name, ours, theirs) in &rows {
        println!("{name:<14} {ours:>10.1} {theirs:>10.1} {:>7.2}", ours / theirs);
    }
    let logarithms: f64 = rows.iter().map(|(_, ours, theirs)| (ours / theirs).ln()).sum();
    println!("cuport/pocl geomean {:.3}", (logarithms / rows.len() as f64).exp());
    Ok(())
}

fn check_agreement(ours: &[Measurement], theirs: &[Measurement]) -> Result<()> {
    if !ours.iter().map(|kernel| &kernel.name).eq(theirs.iter().map(|kernel| &kernel.name)) {
        return Err("kernels.cu and kernels.cl have different kernels".into());
    }
    for (Measurement { name, checksum, .. }, Measurement { checksum: other, .. }) in ours.iter().zip(theirs) {
        let agrees = (checksum - other).abs() <= TOLERANCE * other.abs();
        if !agrees {
            return Err(
                format!("{name} has the checksum {checksum:e} in the port, and {other:e} on PoCL").into()
            );
        }
    }
    Ok(())
}
