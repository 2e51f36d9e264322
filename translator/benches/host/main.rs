//! Times ports of host-heavy programs beside `g++ -O2`: `cargo bench -p cuport-translator --bench host`.
//!
//! Arguments pick programs by name. The time is the least CPU time of several runs, taken in turn.

use std::error::Error;
use std::path::{Path, PathBuf};
use std::process::Command;

const RUNS: usize = 7;

type Outcome<T> = Result<T, Box<dyn Error>>;

fn run(command: &mut Command) -> Outcome<Vec<u8>> {
    let output = command.output()?;
    if !output.status.success() {
        return Err(format!("{command:?}: {}", String::from_utf8_lossy(&output.stderr)).into());
    }
    Ok(output.stdout)
}

/// The CPU time of all children so far, in seconds.
fn children_time() -> f64 {
    // SAFETY: all zeros is a valid `rusage`, and the call writes only that.
    let usage = unsafe {
        let mut usage: libc::rusage = std::mem::zeroed();
        libc::getrusage(libc::RUSAGE_CHILDREN, &mut usage);
        usage
    };
    [usage.ru_utime, usage.ru_stime].iter().map(|time| time.tv_sec as f64 + time.tv_usec as f64 / 1e6).sum()
}

/// The original's executable and the port's.
fn build(source: &Path, name: &str, work: &Path) -> Outcome<[PathBuf; 2]> {
    let (original, port) = (work.join(format!("{name}.original")), work.join(name));
    run(Command::new("g++").args(["-O2", "-x", "c++"]).arg(source).arg("-o").arg(&original))?;
    let _ = std::fs::remove_dir_all(&port);
    let runtime = Path::new(env!("CARGO_MANIFEST_DIR")).join("../runtime");
    let mut translate = Command::new(env!("CARGO_BIN_EXE_cuport"));
    run(translate.arg("translate").arg(source).arg("--out").arg(&port).arg("--runtime").arg(runtime))?;
    let target = work.join("target");
    run(Command::new("cargo")
        .args(["build", "--release"])
        .current_dir(&port)
        .env("CARGO_TARGET_DIR", &target))?;
    Ok([original, target.join("release").join(name)])
}

fn main() -> Outcome<()> {
    let wanted: Vec<String> =
        std::env::args().skip(1).filter(|argument| !argument.starts_with('-')).collect();
    let work = Path::new(env!("CARGO_TARGET_TMPDIR")).join("host");
    std::fs::create_dir_all(&work)?;
    let folder = std::fs::read_dir(Path::new(env!("CARGO_MANIFEST_DIR")).join("benches/host"))?;
    let mut sources = folder.map(|entry| Ok(entry?.path())).collect::<Outcome<Vec<_>>>()?;
    sources.retain(|path| path.extension().is_some_and(|extension| extension == "cu"));
    sources.sort();
    let mut ratios = Vec::new();
    for source in sources {
        let name = source.file_stem().unwrap_or_default().to_string_lossy();
        if !wanted.is_empty() && !wanted.contains(&name.to_string()) {
            continue;
        }
        let executables = build(&source, &name, &work)?;
        let (mut times, mut outputs) = ([f64::INFINITY; 2], [Vec::new(), Vec::new()]);
        for side in (0..2).cycle().take(2 * RUNS) {
            let start = children_time();
            outputs[side] = run(&mut Command::new(&executables[side]))?;
            times[side] = times[side].min(children_time() - start);
        }
        if outputs[0] != outputs[1] {
            return Err(format!("the port of {name} prints something else").into());
        }
        ratios.push(times[1] / times[0]);
        println!("{name:16} g++ {:6.3} s  port {:6.3} s  {:5.2}", times[0], times[1], times[1] / times[0]);
    }
    let geomean = (ratios.iter().map(|ratio| ratio.ln()).sum::<f64>() / ratios.len() as f64).exp();
    println!("port/g++ geomean {geomean:.2}");
    Ok(())
}
