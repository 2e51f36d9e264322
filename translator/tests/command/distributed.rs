//! A port that uses MPI gives the same result under `mpirun`, on any number of ranks.

use std::io::Write;
use std::process::Command;

use crate::support::{Scratch, build, repository, stderr};

const SIDE: usize = 24;

/// What `halo.cu` computes, on one grid whose rows wrap round.
fn sequential_result() -> String {
    let mut cells = Vec::from_iter((0..(SIDE * SIDE) as u32).map(|number| number * number % 101));
    for _ in 0..9 {
        let at = |row: usize, column: usize| {
            cells.get(row * SIDE + column % SIDE).map_or(0, |&cell| u64::from(cell))
        };
        let smoothed = |(i, j): (usize, usize)| {
            let above = if i == 0 { 0 } else { at(i - 1, j) };
            (3 * at(i, j) + at(i, j + SIDE - 1) + 5 * at(i, j + 1) + 7 * above + 11 * at(i + 1, j)) as u32
        };
        cells = (0..SIDE * SIDE).map(|index| smoothed((index / SIDE, index % SIDE))).collect();
    }
    let checksum = (1..)
        .step_by(2)
        .zip(&cells)
        .fold(0u32, |sum, (weight, cell)| sum.wrapping_add(cell.wrapping_mul(weight)));
    format!("checksum {checksum}, highest {}", cells.iter().max().unwrap())
}

#[test]
fn a_halo_exchange_gives_the_result_of_one_rank_on_two_and_four() {
    if std::env::var_os("CUPORT_WITHOUT_MPI").is_some() {
        // Straight to stderr, which the test runner does not capture.
        return writeln!(std::io::stderr(), "SKIPPED: there is no MPI to run a port with").unwrap();
    }
    let source = std::fs::read_to_string(repository().join("tests/distributed/halo.cu")).unwrap();
    let scratch = Scratch::with(&[("halo.cu", &source)]);
    scratch.translate("halo.cu --out halo", "");
    let manifest = scratch.read("halo/Cargo.toml");
    assert!(manifest.contains("cuport-mpi") && !manifest.contains("cuport-blas"), "{manifest}");
    let binary = build(&scratch.path("halo")).unwrap_or_else(|errors| panic!("{errors}")).remove(0);
    for ranks in ["1", "2", "4"] {
        let mut mpirun = Command::new("mpirun");
        mpirun.args(["--oversubscribe", "--timeout", "300", "-n", ranks]).arg(&binary);
        mpirun.envs([("OMPI_ALLOW_RUN_AS_ROOT", "1"), ("OMPI_ALLOW_RUN_AS_ROOT_CONFIRM", "1")]);
        mpirun.env("CUPORT_DEVICE", std::env::var_os("CUPORT_DEVICE").unwrap_or("cpu".into()));
        let output = mpirun.output().expect("`mpirun` comes with Open MPI, which scripts/test installs");
        assert!(output.status.success(), "{}", stderr(&output));
        assert_eq!(
            String::from_utf8_lossy(&output.stdout),
            format!("{}\n{ranks} ranks\n", sequential_result())
        );
    }
}

#[test]
fn a_library_call_without_a_mapping_is_named_where_it_stands() {
    let source = "#include <cublas_v2.h>\nint main() {\n    cublasSsymv(0);\n}\n";
    Scratch::with(&[("a.cu", source)]).assert_refused("a.cu --out port", &["a.cu:3:5", "cublasSsymv"]);
}
